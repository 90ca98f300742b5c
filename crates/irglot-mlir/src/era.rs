//! The syntaxes that MLIR has had.

/// A syntax of MLIR. All are read into today's IR, so printing an old one upgrades it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Era {
    /// That of LLVM 22.
    #[default]
    Current,
    /// That of 2020 and 2021, with `func` and the `std` dialect.
    V2020,
    /// That of July 2018, with `cfgfunc` and `mlfunc`.
    V2018,
}

impl Era {
    /// The syntax that `text` shows signs of.
    pub fn detect(text: &str) -> Era {
        let mut era = Era::Current;
        for line in text.lines().map(str::trim_start) {
            let (target, value) = line.split_once(" = ").unwrap_or(("", line));
            let word = value.split([' ', '\t', '(']).next().unwrap_or_default();
            if matches!(word, "func.func" | "\"func.func\"") || word.starts_with("arith.") {
                return Era::Current;
            }
            if line.starts_with("//") {
                continue;
            }
            let is_bare_map = target.starts_with('#') && value.starts_with('(') && value.contains("-> (");
            if matches!(line.split_whitespace().next(), Some("extfunc" | "cfgfunc" | "mlfunc")) {
                return Era::V2018;
            } else if line.starts_with("func ")
                || word.starts_with("\"std.")
                || matches!(word, "\"func\"" | "\"module\"")
                || (target.starts_with('!') && word == "type")
                || (target.starts_with('%') && crate::parser::is_standard_op(word))
            {
                era = Era::V2020;
            } else if is_bare_map && era == Era::Current {
                era = Era::V2018;
            }
        }
        era
    }
}

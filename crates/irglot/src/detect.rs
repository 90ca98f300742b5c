//! Tells the languages apart. Each language finds its own older syntaxes.

use std::path::Path;
use std::sync::Arc;

use irglot_syntax::Source;

use crate::{Language, split};

/// Lines of code that are looked at before giving up.
const LINES: usize = 200;

impl Language {
    /// The language of a source in today's syntax, from its content and else its extension.
    /// `None` means that it does not look like IR.
    pub fn detect(source: &Source) -> Option<Language> {
        if starts_as_ir(source.text()) {
            return as_it_stands(source);
        }
        as_it_stands(&split::main_part(&Arc::new(source.clone())).source)
    }

    /// The language that a path's extension stands for, before any `.gz` or `.zst`.
    pub fn from_extension(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()? {
            "mlir" => Some(Self::Mlir),
            "hlo" => Some(Self::Hlo),
            "relay" | "rly" => Some(Self::Relay),
            "opt" => Some(Self::Alive),
            "gz" | "zst" => Self::from_extension(Path::new(path.file_stem()?)),
            _ => None,
        }
    }
}

/// As [`Language::detect`], for a text that is known not to be pasted.
pub(crate) fn as_it_stands(source: &Source) -> Option<Language> {
    if crate::languages::bytecode::is_bytecode(source) {
        return Some(Language::Mlir);
    }
    if irglot_hlo::is_protobuf(source) {
        return Some(Language::Hlo);
    }
    let mut lines = code_lines(source.text()).take(LINES);
    let by_extension = Language::from_extension(Path::new(source.name()));
    let certain = lines.clone().next().and_then(by_header);
    certain
        .or(by_extension)
        .or_else(|| lines.clone().find_map(by_header))
        .or_else(|| lines.find_map(by_style))
}

/// Whether a line is neither blank nor a comment.
pub(crate) fn is_code(line: &str) -> bool {
    let line = line.trim_start();
    !(line.is_empty() || line.starts_with("//") || line.starts_with(';'))
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let text = text.trim_start();
    let after_licence = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/"));
    let lines = split::lines(after_licence.map_or(text, |(_, rest)| rest)).map(|(_, line)| line);
    lines.filter(|line| is_code(line)).map(str::trim)
}

/// Whether a line, without the space before it, looks like one of IR.
pub(crate) fn looks_like_ir(line: &str) -> bool {
    !line.starts_with([' ', '\t']) && by_header(line).or_else(|| by_style(line)).is_some()
}

/// Whether the very first line of code looks like IR. A script or a report has such lines only further down.
pub(crate) fn starts_as_ir(text: &str) -> bool {
    match code_lines(text).next().and_then(|line| by_header(line).or_else(|| by_style(line))) {
        // A package's description starts with `Name:` too.
        Some(Language::Alive) => has_alive_arrow(text),
        language => language.is_some(),
    }
}

/// Whether the text has the line that stands in the middle of each Alive transformation.
pub(crate) fn has_alive_arrow(text: &str) -> bool {
    code_lines(text).any(|line| line.starts_with("=>"))
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

/// Lines that only one language has.
fn by_header(line: &str) -> Option<Language> {
    if starts_with_any(line, &["HloModule ", "ENTRY ", "ROOT "]) {
        Some(Language::Hlo)
    } else if starts_with_any(
        line,
        &["#[version", "v0.0.4", "def @", "extern type ", "free_var %", "let %", "fn (", "fn("],
    ) {
        Some(Language::Relay)
    } else if line == "=>" || starts_with_any(line, &["Name:", "Pre:"]) {
        Some(Language::Alive)
    } else if starts_with_any(line, &["module {", "module @", "module attributes", "func.func ", "func @"])
        || starts_with_any(line, &["\"builtin.module\"", "extfunc @", "cfgfunc @", "mlfunc @"])
    {
        Some(Language::Mlir)
    } else {
        None
    }
}

/// The look of an instruction, for a fragment without a header.
fn by_style(line: &str) -> Option<Language> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let is_target =
        |text: &str| text.split(',').all(|name| !name.trim().contains(['(', '{', '<', ' ', '`', ']']));
    let (target, operation) = match line.split_once(" = ") {
        Some((target, operation)) if is_target(target) => (target, operation),
        _ => ("", line),
    };
    let operation = operation.trim_start_matches('(');
    let (word, rest) = operation.split_at(operation.find(|c| !is_name(c)).unwrap_or(operation.len()));
    let is_element_type =
        matches!(word, "pred" | "token" | "opaque") || word.contains(|c: char| c.is_ascii_digit());
    if !target.is_empty() && is_element_type && rest.starts_with('[') {
        Some(Language::Hlo)
    } else if line.ends_with(';') && target.starts_with('%') {
        Some(Language::Relay)
    } else if target.starts_with(['%', '#', '!'])
        || (operation.starts_with('"') && operation.contains("\"("))
        || (word.trim_matches('.').contains('.') && starts_with_any(rest, &[" @", " %", " {"]))
    {
        Some(Language::Mlir)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_decides_and_the_extension_helps() {
        let detect = |name, text| Language::detect(&Source::new(name, text));
        assert_eq!(detect("a.mlir", "// dump\nHloModule m"), Some(Language::Hlo));
        assert_eq!(detect("a.txt", "%r = add i8 %a, %a\n=>\n%r = %a"), Some(Language::Alive));
        assert_eq!(detect("a.txt", "a = f32[2] parameter(0)"), Some(Language::Hlo));
        assert_eq!(detect("a.txt", "%0 = arith.constant 1 : i32"), Some(Language::Mlir));
        assert_eq!(detect("a.txt", "\"t.op\"() {a = [1]} : () -> ()"), Some(Language::Mlir));
        assert_eq!(detect("a.relay", "1 + 2"), Some(Language::Relay));
        assert_eq!(detect("a.relay.gz", "1 + 2"), Some(Language::Relay));
        assert_eq!(detect("a.py", "# a = b\nfirst = items[0]"), None);
        assert_eq!(detect("notes.txt", "Nothing to see here."), None);
    }
}

//! What the line before a dump, or the name of its file, says of it.

use irglot_tools::{Heading, Moment, Stage};

/// banner ::= `IR Dump` (`Before` | `After`) pass `Failed`? (`(` flag `)` | `:` flag options)? scope?
pub(super) fn of_mlir(line: &str) -> Option<Heading> {
    let (frame, rest) = line.split_once("IR Dump ")?;
    let (when, rest) =
        rest.split_once(' ').filter(|_| frame.ends_with("-----// ") || frame.ends_with("*** "))?;
    let rest = rest.trim_end().trim_end_matches([' ', '/', '-', '*']);
    let (rest, scope) = rest.rsplit_once(" ('").map_or((rest, None), |(rest, scope)| (rest, Some(scope)));
    let scope =
        scope.and_then(|scope| Some(scope.split_once("operation: ")?.1.strip_suffix(')')?.to_owned()));
    let (name, flag) = match rest.split_once(": ") {
        Some((name, flag)) => (name, flag.split('{').next().unwrap_or_default()),
        None => rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).unwrap_or((rest, "")),
    };
    let has_failed = name.ends_with(" Failed") || flag.ends_with(" Failed") || rest.ends_with("} Failed");
    let moment = match when {
        "Before" => Moment::Before,
        "After" if has_failed => Moment::Failed,
        "After" => Moment::After,
        _ => return None,
    };
    let pass = if flag.is_empty() { name } else { flag };
    Some(Heading { scope, ..Heading::new(pass.trim_end_matches(" Failed"), moment) })
}

/// A line of XLA's such as `After flatten call graph:`, or the name of a file that was dumped to the log.
pub(super) fn of_xla(line: &str) -> Option<Heading> {
    if let Some(file) = line.trim_end().strip_prefix("*** Begin ").and_then(|rest| rest.strip_suffix(" ***"))
    {
        return of_xla_file(file);
    }
    let words: Vec<&str> = line.trim_end().trim_end_matches(':').split_whitespace().collect();
    let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
    let at = words.iter().position(|word| is(word, "before") || is(word, "after"))?;
    let moment = if is(words[at], "before") { Moment::Before } else { Moment::After };
    let pass = if at + 1 < words.len() { &words[at + 1..] } else { &words[..at] };
    Some(Heading::new(pass.join(" "), moment))
}

/// A line from one of TVM's printing instruments, or from the one in its manual. The pass may be on the next line.
pub(super) fn of_tvm(line: &str) -> Option<Heading> {
    const OPENERS: [(&str, Moment); 6] = [
        ("Running pass:", Moment::Before),
        ("Before Running Pass:", Moment::Before),
        ("After Running Pass:", Moment::After),
        ("Print IR before:", Moment::Before),
        ("Print IR after:", Moment::After),
        ("PrintIR(", Moment::After),
    ];
    let (rest, moment) =
        OPENERS.iter().find_map(|&(opener, moment)| Some((line.strip_prefix(opener)?, moment)))?;
    let name = rest.split_once("pass name: ").map_or(rest, |(_, name)| name);
    let name = name.split("opt_level").next().unwrap_or_default().trim().trim_end_matches(',');
    let pass = if line.starts_with("PrintIR(") { name.strip_suffix("):")? } else { name };
    Some(Heading { program: Some("module".to_owned()), ..Heading::new(pass, moment) })
}

pub(super) fn without_compression(file: &str) -> &str {
    file.strip_suffix(".gz").or(file.strip_suffix(".zst")).unwrap_or(file)
}

/// A name such as `module_0001.jit_f.0007.pipeline.after_algsimp.before_dce.txt`.
pub(super) fn of_xla_file(file: &str) -> Option<Heading> {
    const XLA_EXTENSIONS: [&str; 5] = [".txt", ".hlo.pb", ".hlo.pbtxt", ".pb", ".pbtxt"];
    let stem = without_compression(file);
    let parts: Vec<&str> =
        XLA_EXTENSIONS.iter().find_map(|it| stem.strip_suffix(it)).unwrap_or(stem).split('.').collect();
    let (&last, before) = parts.split_last()?;
    let heading = |module: &[&str], pass: &str, stage| Heading {
        program: Some(module.join(".")),
        stage: Some(stage),
        ..Heading::new(pass, Moment::After)
    };
    if last == "before_optimizations" {
        return Some(heading(before, last, Stage::default()));
    } else if last.ends_with("after_optimizations") {
        // A target such as `sm_8.0_gpu` has a dot of its own.
        let module =
            before.iter().position(|part| part.starts_with("sm_")).map_or(before, |at| &before[..at]);
        return Some(heading(module, "after_optimizations", Stage::default()));
    }
    let at =
        parts.iter().rposition(|part| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_digit()))?;
    let pipeline = parts.get(at + 1)?.replace(' ', "_");
    let after =
        |word| parts[at + 2..].iter().find_map(|part| part.strip_prefix(word)?.strip_prefix(['_', ' ']));
    let (pass, next) =
        (after("after")?.replace(' ', "_"), after("before").map(|next| next.replace(' ', "_")));
    let is_start = pass == "pipeline-start";
    let pass = if is_start { format!("start of {pipeline}") } else { pass };
    Some(heading(&parts[..at], &pass, Stage { number: parts[at].parse().ok(), pipeline, is_start, next }))
}

/// A name with a number in it, and that number: Shardy's `02.after_propagation.mlir`, IREE's `model.7.flow.mlir`, or
/// Mosaic's `1718000000000000000-post-canonicalize.txt`.
pub(super) fn of_numbered_file(file: &str) -> Option<(Vec<u128>, Heading)> {
    let (stem, _) = without_compression(file)
        .rsplit_once('.')
        .filter(|(_, it)| matches!(*it, "mlir" | "mlirbc" | "txt" | "relay" | "hlo"))?;
    let is_number = |word: &&str| word.trim_end_matches(['.', '-', '_']).parse::<u128>().is_ok();
    // IREE's prefix may have a number of its own, but none between dots.
    let has_dotted = stem.split_inclusive('.').any(|word| is_number(&word) && word.ends_with('.'));
    let separators: &[char] = if has_dotted { &['.'] } else { &['-', '_'] };
    let words: Vec<&str> = stem.split_inclusive(separators).collect();
    let (prefix, rest) = words.split_at(words.iter().position(is_number)?);
    let (numbers, name) = rest.split_at(rest.iter().position(|word| !is_number(word))?);
    let numbers = numbers.iter().filter_map(|word| word.trim_end_matches(separators).parse().ok()).collect();

    let name = name.concat();
    let name = name.strip_prefix("mosaic-dump-").unwrap_or(&name);
    let after =
        |words: &[&str]| words.iter().find_map(|word| name.strip_prefix(word)?.strip_prefix(['-', '_']));
    let (pass, moment) = match (after(&["before"]), after(&["after", "post"])) {
        (Some(pass), _) => (pass, Moment::Before),
        (_, pass) => (pass.unwrap_or(name), Moment::After),
    };
    let program = Some(prefix.concat().trim_end_matches(separators).to_owned());
    Some((numbers, Heading { program, ..Heading::new(pass, moment) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_banner() {
        for (line, pass, moment, scope) in [
            ("// -----// IR Dump After CSE (cse) //----- //", "cse", Moment::After, None),
            ("// *** IR Dump Before CSE ***", "CSE", Moment::Before, None),
            (
                "// *** IR Dump After a::(anonymous namespace)::B ***",
                "a::(anonymous namespace)::B",
                Moment::After,
                None,
            ),
            (
                "// -----// IR Dump After (anonymous namespace)::B () //----- //",
                "(anonymous namespace)::B",
                Moment::After,
                None,
            ),
            (
                "// -----// IR Dump After Tile Failed (tile) ('func.func' operation: @f) //----- //",
                "tile",
                Moment::Failed,
                Some("@f"),
            ),
            ("// -----// IR Dump After TilePass: tile{size=4} //----- //", "tile", Moment::After, None),
        ] {
            let heading = of_mlir(line).unwrap();
            assert_eq!(
                (heading.pass.as_str(), heading.moment, heading.scope.as_deref()),
                (pass, moment, scope)
            );
        }
        assert!(of_mlir("the IR Dump After it").is_none());
    }

    #[test]
    fn reads_numbered_files() {
        for (file, number, program, pass, moment) in [
            ("01.before_propagation.mlir", 1, "", "propagation", Moment::Before),
            ("resnet_50.10.executable-targets.mlir", 10, "resnet_50", "executable-targets", Moment::After),
            (
                "1718000000123-mosaic-dump-post-canonicalize.txt",
                1_718_000_000_123,
                "",
                "canonicalize",
                Moment::After,
            ),
        ] {
            let (numbers, heading) = of_numbered_file(file).unwrap();
            assert_eq!((numbers[0], heading.program.unwrap().as_str()), (number, program));
            assert_eq!((heading.pass.as_str(), heading.moment), (pass, moment));
        }
        assert!(of_numbered_file("notes.txt").is_none());
    }
}

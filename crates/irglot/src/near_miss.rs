//! Files that are almost what irglot reads. They get one error that names the cause and the way
//! out, in place of a parser's many.

use irglot_syntax::{Diagnostic, Source, Span, Stage, is_binary};

use crate::detect;

irglot_syntax::codes! {
    /// The file is not IR text.
    NOT_IR = "input/not-ir";
    /// The file holds many dumps.
    PASS_LOG = "input/pass-log";
    /// The file holds no IR at all.
    EMPTY = "input/empty";
    /// A Markdown file has more than one block of IR.
    SKIPPED_BLOCK = "input/skipped-block";
}

/// The kind of a file shows within this many bytes.
const HEAD: usize = 64 << 10;

const UNPACK: &str = "unpack it first; gzip and zstd open as they are";

/// The first bytes of a format, its name, and the way out.
const BINARY_FORMATS: [(&[u8], &str, &str); 6] = [
    (
        b"ML\xEFR",
        "MLIR bytecode",
        "`mlir-opt FILE` prints it as text; for StableHLO, `stablehlo-translate --deserialize`",
    ),
    (b"BC\xC0\xDE", "LLVM bitcode", "`llvm-dis` and then `mlir-translate --import-llvm` make MLIR of it"),
    (b"\x7FELF", "a compiled program", "give the IR that it was compiled from"),
    (b"\xFD7zXZ", "an xz archive", UNPACK),
    (b"BZh", "a bzip2 archive", UNPACK),
    (b"PK\x03\x04", "a zip archive", UNPACK),
];

fn head(source: &Source) -> &str {
    &source.text()[..source.text().floor_char_boundary(HEAD)]
}

/// The lines in the head of the source that `is_match` holds for.
fn lines_where<'s>(
    source: &'s Source,
    is_match: impl Fn(&str) -> bool + 's,
) -> impl Iterator<Item = Span> + 's {
    let mut at = 0;
    head(source).split_inclusive('\n').filter_map(move |line| {
        at += line.len();
        is_match(line).then(|| Span::new(at - line.len(), at - line.len() + line.trim_end().len()))
    })
}

/// The error for a file that no parser should be given.
pub(crate) fn before_parsing(source: &Source) -> Option<Diagnostic> {
    let not_text = |what: &str, help: &str| {
        Diagnostic::syntax(NOT_IR, Span::at(0), format!("this is {what}, and irglot reads IR text"))
            .with_help(help)
    };
    let first_bytes = source.raw_bytes(source.text().as_bytes()[..source.text().len().min(256)].into());
    if let Some((_, what, help)) = BINARY_FORMATS.iter().find(|(magic, ..)| first_bytes.starts_with(magic)) {
        return Some(not_text(what, help));
    }
    if is_binary(&first_bytes) {
        // A module's message starts with field 1, which has a length: its name, or the module itself.
        return Some(match first_bytes.first() {
            Some(b'\n') => {
                not_text("a binary protobuf, such as an HLO module", "dump it with `--xla_dump_hlo_as_text`")
            }
            _ => not_text("a binary file", "give the IR as text"),
        });
    }
    let mut banners = lines_where(source, is_pass_banner);
    banners.nth(1).map(pass_log)
}

fn is_pass_banner(line: &str) -> bool {
    line.starts_with("// -----// IR Dump ") || line.starts_with("*** IR Dump ")
}

fn pass_log(span: Span) -> Diagnostic {
    Diagnostic::syntax(PASS_LOG, span, "this is a log with a dump for each pass, not one module")
        .with_help("`irglot passes FILE` lists the dumps, and `--show N` prints one")
}

/// The error for a text in a format that lies beside IR and is none.
fn other_text(source: &Source) -> Option<Diagnostic> {
    let line_with = |starts: &'static [&str]| {
        lines_where(source, |line| starts.iter().any(|start| line.starts_with(start))).next()
    };
    let error = |line, message: &str, help: &str| Diagnostic::syntax(NOT_IR, line, message).with_help(help);
    if let Some(line) = line_with(&["; ModuleID", "target triple", "define ", "source_filename"]) {
        let help = "`mlir-translate --import-llvm` makes MLIR's `llvm` dialect of it";
        return Some(error(line, "this is LLVM IR, which irglot does not read", help));
    }
    if let Some(line) = line_with(&["entry_computation_name:", "hlo_module {"]) {
        let help = "dump it with `--xla_dump_hlo_as_text`";
        return Some(error(line, "this is an HLO protobuf in its text format, not HLO", help));
    }
    let line = line_with(&["BufferAssignment:", "Total bytes used:", "HloLiveRange", "Memory Space:"])?;
    let help = "the module is beside it, in `*after_optimizations.txt`";
    Some(error(line, "this is one of XLA's reports on memory, not HLO", help))
}

/// The error for a file that is no module, for a tool that does not parse. A string may hold
/// lines of any format, so a file that starts as IR is left alone.
pub(crate) fn without_parsing(source: &Source) -> Option<Diagnostic> {
    before_parsing(source).or_else(|| other_text(source).filter(|_| !detect::starts_as_ir(source)))
}

/// The lines that start with `word`, as spans of that word.
fn line_starts<'s>(source: &'s Source, word: &'static str) -> impl Iterator<Item = Span> + 's {
    let text = source.text();
    let all = memchr::memmem::find_iter(text.as_bytes(), word);
    all.filter(|&at| at == 0 || text[..at].ends_with('\n')).map(|at| Span::new(at, at + word.len()))
}

const MLIR_DUMP: &str = "// -----// IR Dump ";
const HLO_DUMP: &str = "HloModule ";

/// Whether there are several dumps, other than as the parts of a test file.
pub(crate) fn is_pass_log(source: &Source) -> bool {
    let has_several = |word| line_starts(source, word).nth(1).is_some();
    lines_where(source, is_pass_banner).nth(1).is_some()
        || has_several(MLIR_DUMP)
        || (has_several(HLO_DUMP) && line_starts(source, "// -----").next().is_none())
}

/// The one cause of a file's syntax errors, if it is not IR that irglot reads.
pub(crate) fn after_errors(source: &Source, first_error: Span) -> Option<Diagnostic> {
    let second = |word| line_starts(source, word).nth(1);
    let after_noise = |word| line_starts(source, word).next().filter(|start| first_error < *start);
    other_text(source).or_else(|| {
        let dump = second(MLIR_DUMP).or_else(|| after_noise(MLIR_DUMP)).or_else(|| second(HLO_DUMP));
        let dump = dump.or_else(|| after_noise(HLO_DUMP).filter(|_| !detect::starts_as_ir(source)))?;
        Some(pass_log(source.line_at(dump.start())))
    })
}

/// Warnings about what the source leaves unread, or lacks.
pub(crate) fn warnings(source: &Source) -> Vec<Diagnostic> {
    let skipped = |span| {
        Diagnostic::syntax(SKIPPED_BLOCK, span, "this code block was not read; the largest block of IR was")
            .with_help("put each module into a file of its own")
    };
    let is_comment = |line: &str| line.is_empty() || line.starts_with("//") || line.starts_with(';');
    let is_empty = source.text().lines().all(|line| is_comment(line.trim()));
    let empty = is_empty.then(|| Diagnostic::syntax(EMPTY, Span::at(0), "there is no IR here"));
    source.skipped_blocks().map(skipped).chain(empty).map(Diagnostic::into_warning).collect()
}

/// Adds the likely cause to a syntax error at the very end of the source.
pub(crate) fn explain_cut(source: &Source, found: Diagnostic) -> Diagnostic {
    let is_at_end = found.span().end() >= source.text().trim_end().len() && found.span().end() > 0;
    let is_cut = is_at_end && (found.span().is_empty() || !source.text().ends_with('\n'));
    if is_cut && found.is_error() && found.stage() == Stage::Syntax && found.help().is_none() {
        return found
            .with_help("the input may have been cut short, as when its writer crashes or the disk fills");
    }
    found
}

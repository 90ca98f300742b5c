//! Files that are almost what irglot reads. They get one error that names the cause and the way
//! out, in place of a parser's many.

use irglot_syntax::{Diagnostic, Format, Source, Span, Stage};

use crate::detect;
use crate::languages::bytecode::is_bytecode;

irglot_syntax::codes! {
    /// The file is not IR text.
    NOT_IR = "input/not-ir";
    /// The file holds many dumps.
    PASS_LOG = "input/pass-log";
    /// The file holds no IR at all.
    pub(crate) EMPTY = "input/empty";
}

/// The kind of a file shows within this many bytes.
const HEAD: usize = 64 << 10;

/// The name of a format that no reader takes, and the way out.
fn unread(format: Format) -> Option<(&'static str, &'static str)> {
    const UNPACK: &str = "unpack it first; gzip and zstd open as they are";
    Some(match format {
        Format::Text | Format::Utf16 => return None,
        Format::LlvmBitcode => {
            ("LLVM bitcode", "`llvm-dis` and then `mlir-translate --import-llvm` make MLIR of it")
        }
        Format::Elf => ("a compiled program", "give the IR that it was compiled from"),
        Format::Xz => ("an xz archive", UNPACK),
        Format::Bzip2 => ("a bzip2 archive", UNPACK),
        Format::Zip => ("a zip archive", UNPACK),
        Format::Protobuf => {
            ("a protobuf without an HLO module", "of protobufs, XLA's modules and snapshots open")
        }
        _ => (
            "a binary file",
            "of binary files, MLIR's bytecode, `jax.export` and XLA's protobufs open; text is UTF-8, or UTF-16 with a byte-order mark",
        ),
    })
}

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

/// The error for bytecode, for a tool that edits text.
pub(crate) fn bytecode(source: &Source) -> Option<Diagnostic> {
    let error =
        || Diagnostic::syntax(NOT_IR, Span::at(0), "this is MLIR bytecode, which has no text to change");
    is_bytecode(source).then(|| error().with_help("`irglot print` gives its text"))
}

/// The error for a file that no parser should be given.
pub(crate) fn before_parsing(source: &Source) -> Option<Diagnostic> {
    if let Some((what, help)) = unread(source.content().format()).filter(|_| !is_bytecode(source)) {
        let message = format!("this is {what}, which irglot does not read");
        return Some(Diagnostic::syntax(NOT_IR, Span::at(0), message).with_help(help));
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
    if is_python_string(head(source).trim()) {
        let help = "in Python, `print` the string instead of showing its `repr`";
        return Some(error(
            Span::at(0),
            "this is a string as Python quotes it, with `\\n` for each line break",
            help,
        ));
    }
    let line = line_with(&["BufferAssignment:", "Total bytes used:", "HloLiveRange", "Memory Space:"])?;
    let help = "the module is beside it, in `*after_optimizations.txt`";
    Some(error(line, "this is one of XLA's reports on memory, not HLO", help))
}

fn is_python_string(text: &str) -> bool {
    let inside = text.trim_start_matches('b').strip_prefix(['\'', '"']);
    let first_line = inside.filter(|_| !text.contains('\n')).and_then(|inside| inside.split_once("\\n"));
    first_line.is_some_and(|(line, _)| detect::looks_like_ir(line))
}

/// The error for a file that is no module, for a tool that does not parse. A string may hold
/// lines of any format, so a file that starts as IR is left alone.
pub(crate) fn without_parsing(source: &Source) -> Option<Diagnostic> {
    if irglot_hlo::is_protobuf(source) {
        let error = Diagnostic::syntax(NOT_IR, Span::at(0), "this is an HLO protobuf, not HLO's text");
        return Some(error.with_help("`irglot print` gives the text"));
    }
    let cause = bytecode(source).or_else(|| before_parsing(source));
    cause.or_else(|| other_text(source).filter(|_| !detect::starts_as_ir(source.text())))
}

/// The lines that start with `word`, as spans of that word. In a log it may follow a margin.
fn line_starts<'s>(source: &'s Source, word: &'static str) -> impl Iterator<Item = Span> + 's {
    let text = source.text();
    let all = memchr::memmem::find_iter(text.as_bytes(), word);
    let before: &[char] = if detect::starts_as_ir(text) { &['\n'] } else { &['\n', ' '] };
    all.filter(move |&at| at == 0 || text[..at].ends_with(before)).map(|at| Span::new(at, at + word.len()))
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
        let dump = dump.or_else(|| after_noise(HLO_DUMP).filter(|_| !detect::starts_as_ir(source.text())))?;
        Some(pass_log(source.line_at(dump.start())))
    })
}

/// The warning for a source without any code.
pub(crate) fn empty(source: &Source) -> Option<Diagnostic> {
    // A line of weights is not read to its end to see that it is code.
    let is_empty = !detect::is_code(source.text()) && !source.text().lines().any(detect::is_code);
    is_empty.then(|| Diagnostic::syntax(EMPTY, Span::at(0), "there is no IR here").into_warning())
}

/// Adds the likely cause to a syntax error at the very end of the source.
pub(crate) fn explain_cut(source: &Source, found: Diagnostic) -> Diagnostic {
    let is_at_end = found.span().end() >= source.text().trim_end().len() && found.span().end() > 0;
    let is_cut = is_at_end && (found.span().is_empty() || !source.text().ends_with('\n'));
    if is_cut && found.is_error() && found.stage() == Stage::Syntax && found.help().is_none() {
        return found.with_help("the input may have been cut short");
    }
    found
}

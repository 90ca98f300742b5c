//! Rewrites MLIR for a later release of LLVM.

use std::sync::Arc;

use irglot_syntax::{Diagnostic, Source, Span};

use crate::{Document, Options, Release};

/// The edits that make a file one of a later release. Comments, names and layout stay.
///
/// ```
/// use irglot::{Options, Release, Source, Upgrade};
///
/// let old = "func.func @f(%a: f32) {\n  %most = arith.maxf %a, %a : f32 // why\n  return\n}\n";
/// let upgrade = Upgrade::of(Source::new("a.mlir", old), &Options::new(), Release::TODAY);
/// assert_eq!(upgrade.apply(), old.replace("maxf", "maximumf").as_bytes());
/// ```
#[derive(Debug)]
pub struct Upgrade {
    source: Arc<Source>,
    edits: Vec<(Span, String)>,
    diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// The release of LLVM that it was read as, if it is MLIR.
    pub fn release(&self) -> Option<Release> {
        self.mlir_program().filter(|program| !program.is_of_2018()).map(irglot_mlir::Program::release)
    }
}

impl Upgrade {
    /// Upgrades each part of a file to LLVM 22 or 24. A part with errors, or in another language, stays as it is.
    pub fn of(source: impl Into<Arc<Source>>, options: &Options, to: Release) -> Self {
        let source = source.into();
        if let Some(error) = crate::near_miss::bytecode(&source) {
            return Self { source, edits: Vec::new(), diagnostics: vec![error] };
        }
        let first_line = source.content().bytes().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line_break = if first_line.contains(&b'\r') { "\r\n" } else { "\n" };
        let (mut edits, mut diagnostics) = (Vec::new(), Vec::new());
        for part in Document::parse_parts(Arc::clone(&source), options) {
            let Some(program) = part.mlir_program() else { continue };
            let in_file = |span: Span| {
                let saved = part.source().saved_span(span);
                Span::new(source.offset_of_saved(saved.start()), source.offset_of_saved(saved.end()))
            };
            let mut found = part.diagnostics().to_vec();
            match (!part.has_errors()).then(|| program.upgrade(to)) {
                Some(Ok(upgraded)) => {
                    let in_lines = |text: String| text.replace("\r\n", "\n").replace('\n', line_break);
                    edits.extend(
                        upgraded.edits.into_iter().map(|(span, text)| (in_file(span), in_lines(text))),
                    );
                    found.extend(upgraded.warnings);
                }
                Some(Err(error)) => found.push(error),
                None => {}
            }
            diagnostics.extend(found.into_iter().map(|found| found.with_spans(in_file)));
        }
        Self { source, edits, diagnostics }
    }

    /// The file.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Each span of the source to replace, with its new text, in order.
    pub fn edits(&self) -> impl ExactSizeIterator<Item = (Span, &str)> {
        self.edits.iter().map(|(span, text)| (*span, text.as_str()))
    }

    /// The release that each part was read as, why a part was left alone, and what the later release will refuse.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The upgraded file, in the encoding and with the line endings that it was saved with.
    pub fn apply(&self) -> Vec<u8> {
        self.source.edited(self.edits())
    }
}

//! Reads each part of a file.

use std::sync::Arc;

use irglot_syntax::{Source, Span};

use super::markers::{Splitting, chunks, split_at_markers, split_files};
use super::{Part, pasted};
use crate::expectations::Test;
use crate::{Document, Options, near_miss};

impl Document {
    /// Parses and verifies each program in a file, as the command line does: the code blocks of a Markdown text,
    /// and the parts of a test between `// -----` or `split-file`'s lines. There is at least one.
    ///
    /// An error on a line that an `expected-error` comment names is none, and is found among the
    /// [expected errors](Self::expected_errors).
    ///
    /// ```
    /// use irglot::{Document, Options, Source};
    ///
    /// let text = "func.func private @f()\n// -----\nfunc.func private @f()\n";
    /// let parts = Document::parse_parts(Source::new("test.mlir", text), &Options::new());
    /// assert!(parts.len() == 2 && !parts.iter().any(Document::has_errors));
    /// ```
    pub fn parse_parts(source: impl Into<Arc<Source>>, options: &Options) -> Vec<Self> {
        let mut documents = Vec::new();
        for block in pasted(&source.into()) {
            let (splitting, test) = (Splitting::of(&block.source), Test::of(&block.source));
            for file in block.split(&split_files(&block.source)) {
                documents.extend(read_file(&file, splitting, test, options));
            }
        }
        // A test's first part is often just its `RUN` lines.
        if documents.iter().any(|document| near_miss::empty(document.source()).is_none()) {
            for document in &mut documents {
                document.diagnostics.retain(|found| found.code() != near_miss::EMPTY);
            }
        }
        documents
    }
}

/// Unless a `RUN` line says that the markers split the file, they may be mere rules between things that refer to
/// each other. Then the reading with fewer errors counts.
fn read_file(file: &Part, splitting: Splitting, test: Test, options: &Options) -> Vec<Document> {
    let read = |spans: &[Span]| -> Vec<Document> {
        let parts = file.split(spans).into_iter();
        parts.map(|part| test.judge(Document::of_part(part, options), options.verify_diagnostics)).collect()
    };
    let errors = |documents: &[Document]| {
        documents.iter().flat_map(Document::diagnostics).filter(|found| found.is_error()).count()
    };
    let whole = vec![Span::new(0, file.source.text().len())];
    let split = || split_at_markers(&file.source, options.language);
    let likely = match splitting {
        _ if options.split_input_file => return read(&chunks(&file.source)),
        Splitting::Certain => return read(&split()),
        Splitting::Likely => split(),
        Splitting::Unlikely => whole.clone(),
    };
    let documents = read(&likely);
    if errors(&documents) == 0 {
        return documents;
    }
    let other = if splitting == Splitting::Likely { whole } else { split() };
    let others = (other != likely).then(|| read(&other));
    others.filter(|others| errors(others) < errors(&documents)).unwrap_or(documents)
}

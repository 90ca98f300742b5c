//! Reads each part of a file.

use std::sync::Arc;

use irglot_syntax::{Source, Span, limits};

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
        let mut documents: Vec<Self> =
            Self::each_part(source, options).take(limits::HELD_PARTS + 1).collect();
        if let Some(too_many) = documents.get_mut(limits::HELD_PARTS) {
            let error = limits::exceeded(Span::at(0), "parts of one file", limits::HELD_PARTS);
            too_many.diagnostics.insert(0, error.with_help("`irglot check` reads any number of them"));
        }
        documents
    }

    /// As [`parse_parts`](Self::parse_parts), one part at a time, and so with no limit on their number.
    pub fn each_part(source: impl Into<Arc<Source>>, options: &Options) -> impl Iterator<Item = Self> {
        let blocks = pasted(&source.into());
        let has_code = blocks.iter().any(|block| near_miss::empty(&block.source).is_none());
        let documents = blocks.into_iter().flat_map(move |block| {
            let (splitting, test) = (Splitting::of(&block.source), Test::of(&block.source));
            let files = block.split(&split_files(&block.source)).into_iter();
            files.flat_map(move |file| read_file(&file, splitting, test, options))
        });
        documents.map(move |mut document| {
            // A test's first part is often just its `RUN` lines.
            if has_code && document.diagnostics.iter().any(|found| found.code() == near_miss::EMPTY) {
                let is_about_emptiness = [near_miss::EMPTY, irglot_hlo::codes::EMPTY];
                document.diagnostics.retain(|found| !is_about_emptiness.contains(&found.code()));
            }
            document
        })
    }
}

type Documents<'o> = Box<dyn Iterator<Item = Document> + 'o>;

/// Unless a `RUN` line says that the markers split the file, they may be mere rules between things that refer to
/// each other. Then the reading with fewer errors counts.
fn read_file<'o>(file: &Part, splitting: Splitting, test: Test, options: &'o Options) -> Documents<'o> {
    let read = |spans: &[Span]| -> Documents<'o> {
        let judged = move |part| test.judge(Document::of_part(part, options), options.verify_diagnostics);
        Box::new(file.split(spans).into_iter().map(judged))
    };
    let errors = |document: &Document| document.diagnostics.iter().filter(|found| found.is_error()).count();
    let tried = |spans: &[Span]| -> (usize, Documents<'o>) {
        if spans.len() > limits::HELD_PARTS {
            return (read(spans).map(|document| errors(&document)).sum(), read(spans));
        }
        let documents: Vec<Document> = read(spans).collect();
        (documents.iter().map(errors).sum(), Box::new(documents.into_iter()))
    };
    let whole = vec![Span::new(0, file.source.text().len())];
    let split = || split_at_markers(&file.source, options.language);
    let likely = match splitting {
        _ if options.split_input_file => return read(&chunks(&file.source)),
        Splitting::Certain => return read(&split()),
        Splitting::Likely => split(),
        Splitting::Unlikely => whole.clone(),
    };
    let (count, documents) = tried(&likely);
    if count == 0 {
        return documents;
    }
    let other = if splitting == Splitting::Likely { whole } else { split() };
    let others = (other != likely).then(|| tried(&other));
    others.filter(|(fewer, _)| *fewer < count).map_or(documents, |(_, others)| others)
}

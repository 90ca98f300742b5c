//! An open file, with what was read from it.
//!
//! Spans are in the clean text of a [`Source`], as for the command line, and not in the editor's,
//! which may have carriage returns or log prefixes. The methods here translate.

use std::cell::OnceCell;
use std::sync::Arc;

use irglot::{Document, Language, Options, Source, Span};
use serde_json::{Value, json};

use crate::Settings;
use crate::project::Project;
use crate::symbols::{self, Symbol};
use crate::text::Text;

/// From this size on a text is taken for a dump, on which no work is done in vain.
pub const LARGE: usize = 1 << 20;

pub struct File {
    pub uri: String,
    pub text: Text,
    pub version: Value,
    pub project: Project,
    /// Whether the editor has the diagnostics of this text.
    pub is_published: bool,
    options: Options,
    /// The language that the command line asks for, and the one that the editor takes the file for.
    forced: Option<Language>,
    declared: Option<Language>,
    /// Both are made when first needed, so that a burst of changes costs one parse.
    source: OnceCell<Arc<Source>>,
    parts: OnceCell<Vec<Part>>,
}

/// One program of a file. The document's spans count from its start.
pub struct Part {
    pub document: Document,
    symbols: OnceCell<Vec<Symbol>>,
}

impl Part {
    fn new(document: Document) -> Self {
        Self { document, symbols: OnceCell::new() }
    }

    /// A span of the document as one of the editor's text.
    pub fn in_file(&self, span: Span) -> Span {
        self.document.source().saved_span(span)
    }

    /// An offset in the editor's text as the nearest one in the document.
    pub fn offset_of(&self, offset: usize) -> usize {
        self.document.source().offset_of_saved(offset)
    }

    pub fn text(&self) -> &str {
        self.document.source().text()
    }

    pub fn slice(&self, span: Span) -> &str {
        self.document.source().slice(span)
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.text().len())
    }

    /// Its language, whatever the year of its syntax.
    pub fn language(&self) -> Language {
        self.document.language().current()
    }

    /// What it defines, in source order.
    pub fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| symbols::defined_in(self))
    }
}

impl File {
    pub fn new(item: &Value, text: Text, settings: &Settings) -> Self {
        let uri = item["uri"].as_str().unwrap_or_default().to_owned();
        Self {
            project: Project::of(&uri, &settings.dialects),
            uri,
            text,
            version: item["version"].clone(),
            is_published: false,
            options: settings.options.clone(),
            forced: settings.language,
            declared: item["languageId"].as_str().and_then(|name| name.parse().ok()),
            source: OnceCell::new(),
            parts: OnceCell::new(),
        }
    }

    pub fn change(&mut self, params: &Value) {
        for change in params["contentChanges"].as_array().into_iter().flatten() {
            self.text.change(change);
        }
        self.version = params["textDocument"]["version"].clone();
        self.forget();
    }

    /// Loads the dialects again if their files have changed.
    pub fn follow_project(&mut self, settings: &Settings) {
        if !self.project.is_current(&self.uri) {
            self.project = Project::of(&self.uri, &settings.dialects);
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.parts.take();
        self.source.take();
        self.is_published = false;
    }

    pub fn is_large(&self) -> bool {
        self.text.as_str().len() > LARGE
    }

    /// Whether [`parts`](Self::parts) would take a noticeable time.
    pub fn is_slow_to_read(&self) -> bool {
        self.is_large() && self.parts.get().is_none()
    }

    pub fn source(&self) -> &Arc<Source> {
        self.source.get_or_init(|| {
            // This fails only past the size limit, or for text that looks compressed.
            let source = Source::from_bytes(&self.uri, self.text.as_str().into());
            Arc::new(source.unwrap_or_else(|_| Source::new(&self.uri, "")))
        })
    }

    pub fn language(&self) -> Language {
        self.forced.or_else(|| Language::detect(self.source())).or(self.declared).unwrap_or(Language::Mlir)
    }

    fn options(&self, language: Option<Language>) -> Options {
        self.options.clone().language(language).dialects(self.project.dialects.clone())
    }

    pub fn parts(&self) -> &[Part] {
        self.parts.get_or_init(|| {
            let source = self.source();
            // A detected language is left to each part, which may be in an older syntax.
            let declared = self.declared.filter(|_| Language::detect(source).is_none());
            let options = self.options(self.forced.or(declared));
            Document::parse_parts(Arc::clone(source), &options).into_iter().map(Part::new).collect()
        })
    }

    /// What a part would be with `new` in place of each of `spans`, which are in order.
    pub fn edited(&self, part: &Part, spans: &[Span], new: &str) -> Part {
        let (mut text, mut at) = (String::with_capacity(part.text().len()), 0);
        for span in spans {
            text.extend([&part.text()[at..span.start()], new]);
            at = span.end();
        }
        text.push_str(&part.text()[at..]);
        let options = self.options(Some(part.document.language()));
        Part::new(Document::parse(Source::new(&self.uri, text), &options))
    }

    /// The span of the file that the editor means by a range.
    pub fn span(&self, range: &Value) -> Span {
        Span::new(self.offset(&range["start"]), self.offset(&range["end"]))
    }

    fn offset(&self, position: &Value) -> usize {
        self.source().offset_of_saved(self.text.offset(position))
    }

    /// The part at the position that a request is about, and the offset in that part.
    pub fn part_at(&self, params: &Value) -> Option<(&Part, usize)> {
        let offset = self.text.offset(&params["position"]);
        let part = self.parts().iter().find(|part| touches(part.in_file(part.whole()), offset))?;
        Some((part, part.offset_of(offset)))
    }

    /// A span of a part as a range for the editor.
    pub fn range(&self, part: &Part, span: Span) -> Value {
        self.text.range(part.in_file(span))
    }

    pub fn location(&self, part: &Part, span: Span) -> Value {
        json!({"uri": self.uri, "range": self.range(part, span)})
    }
}

/// Whether a cursor at `offset` is in the span or at one of its ends.
pub fn touches(span: Span, offset: usize) -> bool {
    (span.start()..=span.end()).contains(&offset)
}

//! An open file, with what was read from it.
//!
//! Spans are in the clean text of a [`Source`], as for the command line, and not in the editor's,
//! which may have carriage returns or log prefixes. The methods here translate.

use std::cell::OnceCell;
use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, Location, Position, Range, TextDocumentContentChangeEvent as Change,
    TextDocumentItem, Uri,
};
use irglot::naming::Naming;
use irglot::{Document, Language, Options, Source, Span, Token};

use crate::Settings;
use crate::project::Project;
use crate::symbols::{self, Symbol};
use crate::text::{Text, Unit};

/// From this size on a text is taken for a dump, on which no work is done in vain.
pub const LARGE: usize = 1 << 20;

pub struct File {
    pub uri: Uri,
    pub text: Text,
    pub version: i32,
    pub project: Project,
    /// Whether the editor has the diagnostics of this text.
    pub is_published: bool,
    syntax_only: bool,
    strict: bool,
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

    pub fn naming(&self) -> &'static dyn Naming {
        self.language().naming()
    }

    pub fn tokens(&self, span: Span) -> impl Iterator<Item = Token> + Clone {
        self.language().tokens(self.text(), span)
    }

    /// What it defines, in source order.
    pub fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| symbols::defined_in(self))
    }
}

impl File {
    pub fn new(item: TextDocumentItem, unit: Unit, settings: &Settings) -> Self {
        Self {
            project: Project::of(&item.uri, &settings.dialects),
            uri: item.uri,
            text: Text::new(&item.text, unit),
            version: item.version,
            is_published: false,
            syntax_only: settings.syntax_only,
            strict: settings.strict,
            forced: settings.language,
            declared: item.language_id.to_string().parse().ok(),
            source: OnceCell::new(),
            parts: OnceCell::new(),
        }
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        for change in params.content_changes {
            let (span, new) = match change {
                Change::TextDocumentContentChangePartial(change) => {
                    (self.text.span(change.range), change.text)
                }
                Change::TextDocumentContentChangeWholeDocument(change) => (self.text.whole(), change.text),
            };
            self.text.replace(span, &new);
        }
        self.version = params.text_document.version;
        self.forget();
    }

    /// Loads the dialects again if their files have changed.
    pub fn follow_project(&mut self, settings: &Settings) {
        if !self.project.is_current() {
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
        self.text.whole().len() > LARGE
    }

    /// Whether [`parts`](Self::parts) would take a noticeable time.
    pub fn is_slow_to_read(&self) -> bool {
        self.is_large() && self.parts.get().is_none()
    }

    pub fn source(&self) -> &Arc<Source> {
        self.source.get_or_init(|| {
            // This fails only past the size limit, or for text that looks compressed.
            let source = Source::from_bytes(self.uri.as_ref(), self.text.to_bytes());
            Arc::new(source.unwrap_or_else(|_| Source::new(self.uri.as_ref(), "")))
        })
    }

    /// The language to read it as, unless each part is to show its own.
    pub fn language(&self) -> Option<Language> {
        self.forced.or(self.declared.filter(|_| Language::detect(self.source()).is_none()))
    }

    fn options(&self, language: Option<Language>) -> Options {
        let options =
            self.project.options.clone().language(language).syntax_only(self.syntax_only).strict(self.strict);
        if self.forced.is_some() { options } else { options.of_any_release() }
    }

    pub fn parts(&self) -> &[Part] {
        self.parts.get_or_init(|| {
            let documents = Document::parse_parts(Arc::clone(self.source()), &self.options(self.language()));
            documents.into_iter().map(Part::new).collect()
        })
    }

    /// Another text, read as `part` was.
    pub fn read_like(&self, part: &Part, text: String) -> Part {
        let options = self.options(Some(part.document.language()));
        Part::new(Document::parse(Source::new(self.uri.as_ref(), text), &options))
    }

    /// What a part would be with `new` in place of each of `spans`, which are in order.
    pub fn edited(&self, part: &Part, spans: &[Span], new: &str) -> Part {
        let (mut text, mut at) = (String::with_capacity(part.text().len()), 0);
        for span in spans {
            text.extend([&part.text()[at..span.start()], new]);
            at = span.end();
        }
        text.push_str(&part.text()[at..]);
        self.read_like(part, text)
    }

    /// The part at a position, and the offset in that part.
    pub fn part_at(&self, position: Position) -> Option<(&Part, usize)> {
        let offset = self.text.offset(position);
        let part = self.parts().iter().find(|part| touches(part.in_file(part.whole()), offset))?;
        Some((part, part.offset_of(offset)))
    }

    /// A span of a part as a range for the editor.
    pub fn range(&self, part: &Part, span: Span) -> Range {
        self.text.range(part.in_file(span))
    }

    pub fn location(&self, part: &Part, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(part, span))
    }
}

/// Whether a cursor at `offset` is in the span or at one of its ends.
pub fn touches(span: Span, offset: usize) -> bool {
    (span.start()..=span.end()).contains(&offset)
}

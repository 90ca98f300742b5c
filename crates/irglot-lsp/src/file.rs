//! An open file, with what was read from it.

use std::cell::OnceCell;
use std::path::PathBuf;

use irglot::{Dialects, Document, Language, LoadError, Options, Severity, Source, Span};
use serde_json::{Value, json};

use crate::text::Text;

pub struct File {
    pub uri: String,
    pub text: Text,
    pub version: Value,
    /// Whether the editor has the diagnostics of this text.
    pub is_published: bool,
    /// The language that the editor takes it for.
    declared: Option<Language>,
    options: Options,
    /// Why the project's dialects are missing, if they are.
    project_fault: Option<LoadError>,
    /// Read when first needed, so that a burst of changes costs one parse.
    parts: OnceCell<Vec<Part>>,
}

/// The text between two `// -----` lines. The document's spans count from its start.
pub struct Part {
    pub span: Span,
    pub document: Document,
}

impl Part {
    /// A span of the document as one of the file.
    pub fn in_file(&self, span: Span) -> Span {
        Span::new(self.span.start() + span.start(), self.span.start() + span.end())
    }

    pub fn text(&self) -> &str {
        self.document.source().text()
    }
}

/// The path of a `file:` URI.
fn path_of(uri: &str) -> Option<PathBuf> {
    let mut pieces = uri.strip_prefix("file://")?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend_from_slice(&piece.as_bytes()[2..]);
    }
    let path = String::from_utf8(bytes).ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/').into() } else { path.into() })
}

impl File {
    pub fn new(item: &Value, text: Text, options: &Options) -> Self {
        let mut file = Self {
            uri: item["uri"].as_str().unwrap_or_default().to_owned(),
            text,
            version: item["version"].clone(),
            is_published: false,
            declared: item["languageId"].as_str().and_then(|name| name.parse().ok()),
            options: options.clone(),
            project_fault: None,
            parts: OnceCell::new(),
        };
        file.load_project();
        file
    }

    /// Reads the nearest `irglot.toml` and its definitions, again if they were read before.
    pub fn load_project(&mut self) {
        let Some(project) = path_of(&self.uri).and_then(|path| Dialects::project_file(&path)) else { return };
        let mut dialects = Dialects::new();
        self.project_fault = Dialects::listed_in(&project).and_then(|files| dialects.load(&files)).err();
        self.options = self.options.clone().dialects(dialects);
        self.touch();
    }

    /// Drops what was read from the text.
    pub fn touch(&mut self) {
        self.parts.take();
        self.is_published = false;
    }

    pub fn source(&self) -> Source {
        Source::new(self.uri.clone(), self.text.as_str())
    }

    pub fn language(&self, source: &Source) -> Language {
        Language::detect(source).or(self.declared).unwrap_or(Language::Mlir)
    }

    pub fn parts(&self) -> &[Part] {
        self.parts.get_or_init(|| {
            let source = self.source();
            // A detected language is left to each part, which may be in an older syntax.
            let options = match Language::detect(&source) {
                Some(_) => self.options.clone(),
                None => self.options.clone().language(self.declared),
            };
            match irglot::chunks(&source).as_slice() {
                &[span] => vec![Part { span, document: Document::parse(source, &options) }],
                chunks => chunks
                    .iter()
                    .map(|&span| Part { span, document: Document::parse(source.part(span), &options) })
                    .collect(),
            }
        })
    }

    /// What a part would be after these edits.
    pub fn parse_edited<'e>(&self, part: &Part, edits: impl Iterator<Item = (Span, &'e str)>) -> Document {
        let text = String::from_utf8_lossy(&part.document.source().edited(edits)).into_owned();
        Document::parse(
            Source::new(self.uri.clone(), text),
            &self.options.clone().language(part.document.language()),
        )
    }

    /// The part at the position that a request is about, and the offset in that part.
    pub fn part_at(&self, params: &Value) -> Option<(&Part, usize)> {
        let offset = self.text.offset(&params["position"]);
        let part =
            self.parts().iter().find(|part| (part.span.start()..=part.span.end()).contains(&offset))?;
        Some((part, offset - part.span.start()))
    }

    pub fn range(&self, part: &Part, span: Span) -> Value {
        self.text.range(part.in_file(span))
    }

    pub fn location(&self, part: &Part, span: Span) -> Value {
        json!({"uri": self.uri, "range": self.range(part, span)})
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        let of_project = self.project_fault.iter().map(|fault| {
            json!({"range": self.text.range(Span::default()), "severity": 1, "source": "irglot", "message": fault.to_string()})
        });
        let found = self
            .parts()
            .iter()
            .flat_map(|part| part.document.diagnostics().iter().map(move |found| (part, found)));
        let of_text = found.map(|(part, found)| {
            let notes = found.notes().iter().map(|note| json!({"location": self.location(part, note.span), "message": note.message}));
            json!({
                "range": self.range(part, found.span()),
                "severity": if found.severity() == Severity::Error { 1 } else { 2 },
                "code": found.code().as_str(),
                "source": "irglot",
                "message": found.help().map_or_else(|| found.message().to_owned(), |help| format!("{}\n{help}", found.message())),
                "relatedInformation": notes.collect::<Vec<_>>(),
            })
        });
        of_project.chain(of_text).collect()
    }
}

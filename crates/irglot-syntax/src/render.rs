//! Shows a diagnostic with its source lines.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, Source, Span};

/// Bytes of a long line that are kept before and after the start of a span.
const BEFORE: usize = 80;
const AFTER: usize = 120;

/// The part of a line around a span. A dump can have a line of 32 MB.
struct Window {
    line: usize,
    text: String,
    marked: Range<usize>,
}

impl Window {
    fn around(source: &Source, span: Span) -> Self {
        let all = source.text();
        let start = all.floor_char_boundary(span.start());
        let line = source.line_at(start);
        let from = all.floor_char_boundary(start.saturating_sub(BEFORE).max(line.start()));
        let to = all.ceil_char_boundary((start + AFTER).min(line.end()));
        let end = all.ceil_char_boundary(span.end().clamp(start, to));
        if line.len() <= BEFORE + AFTER {
            let marked = start - line.start()..end - line.start();
            let text = source.slice(line).to_owned();
            return Self { line: source.line_number(start), text, marked };
        }
        let head = if from > line.start() { "..." } else { "" };
        let tail = if to < line.end() { "..." } else { "" };
        Self {
            line: source.line_number(start),
            text: format!("{head}{}{tail}", &all[from..to]),
            marked: head.len() + start - from..head.len() + end - from,
        }
    }

    fn snippet<'a>(&'a self, kind: AnnotationKind) -> Snippet<'a, Annotation<'a>> {
        let annotation = kind.span(self.marked.clone());
        Snippet::source(&self.text).line_start(self.line).fold(false).annotation(annotation)
    }
}

impl Diagnostic {
    /// The diagnostic with the lines it is about, in the style of rustc.
    pub fn render(&self, source: &Source, colour: bool) -> String {
        let primary = Window::around(source, self.span());
        let notes: Vec<Window> = self.notes().iter().map(|note| Window::around(source, note.span)).collect();

        let level = match self.severity() {
            crate::Severity::Error => Level::ERROR,
            crate::Severity::Warning => Level::WARNING,
            crate::Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(self.message()).id(self.code().as_str());
        let mut main =
            Group::with_title(title).element(primary.snippet(AnnotationKind::Primary).path(source.name()));
        if let Some(help) = self.help() {
            main = main.element(Level::HELP.message(help));
        }

        let mut groups = vec![main];
        for (note, window) in self.notes().iter().zip(&notes) {
            let title = Level::NOTE.primary_title(&note.message);
            groups.push(Group::with_title(title).element(window.snippet(AnnotationKind::Context)));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.term_width(BEFORE + AFTER + 40).render(&groups);

        // The renderer counts the column in the window, which may be cut or cleaned, not in the user's line.
        let place = |column: usize| format!(":{}:{column}\n", primary.line);
        let counted = primary.text[..primary.marked.start].chars().count() + 1;
        text.replacen(&place(counted), &place(source.position(self.span().start()).column), 1)
    }

    /// The diagnostic on one line, as `file:line:column: error[code]: message`.
    pub fn render_short(&self, source: &Source) -> String {
        let position = source.position(self.span().start());
        let place = format!("{}:{}:{}", source.name(), position.line, position.column);
        match self.help() {
            Some(help) => format!("{place}: {self} ({help})"),
            None => format!("{place}: {self}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Diagnostic, Source, Span, limits};

    #[test]
    fn a_long_line_is_cut_and_keeps_its_column() {
        let source = Source::new("big.mlir", format!("{}?{}", "a".repeat(100_000), "b".repeat(100_000)));
        let text =
            Diagnostic::syntax(limits::LIMIT, Span::new(100_000, 100_001), "here").render(&source, false);
        assert!(text.contains("big.mlir:1:100001"), "{text}");
        assert!(text.contains("aaa?bbb") && text.len() < 500, "{text}");
    }

    #[test]
    fn the_end_of_an_empty_source_renders() {
        let text =
            Diagnostic::syntax(limits::LIMIT, Span::at(0), "here").render(&Source::new("e", ""), false);
        assert!(text.starts_with("error[limit]: here"), "{text}");
    }
}

//! A rough scanner that fits every language, for text that the IR does not describe.

use irglot_ir::Op;
use irglot_syntax::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'s> {
    pub text: &'s str,
    pub span: Span,
}

impl Token<'_> {
    /// Whether it names a value or a block.
    pub fn is_local_name(self) -> bool {
        self.text.len() > 1 && self.text.starts_with(['%', '^'])
    }

    /// How it changes the depth of round, square and curly brackets.
    pub fn nesting(self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$') || !byte.is_ascii()
}

fn string_len(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
        if bytes[at + found] != b'\\' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

/// The length of a word from `start` on, with the hyphens inside it.
fn word_len(bytes: &[u8], start: usize, also: u8) -> usize {
    let continues = |at: usize| {
        let joins =
            (bytes[at] == b'-' || bytes[at] == also) && bytes.get(at + 1).is_some_and(|&next| is_word(next));
        is_word(bytes[at]) || joins
    };
    (start..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

/// The words, names, strings and punctuation in a span of `text`, without comments.
pub(crate) fn tokens<'s>(text: &'s str, span: Span, comment: &'s str) -> impl Iterator<Item = Token<'s>> {
    let mut rest = text.get(span.range()).unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        while rest.starts_with(comment) {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_ascii_start());
        }
        let bytes = rest.as_bytes();
        let length = match *bytes.first()? {
            b'"' => string_len(bytes),
            b'@' if bytes.get(1) == Some(&b'"') => 1 + string_len(&bytes[1..]),
            b'%' => word_len(bytes, 1, b'#'),
            b'^' | b'@' | b'#' | b'!' => word_len(bytes, 1, b'-'),
            byte if is_word(byte) => word_len(bytes, 1, b'-'),
            _ => 1,
        };
        let start = span.end() - rest.len();
        let token = Token { text: &rest[..length], span: Span::new(start, start + length) };
        rest = &rest[length..];
        Some(token)
    })
}

/// The parts of an op's text that are outside its regions.
pub(crate) fn own_spans(op: Op<'_>) -> Vec<Span> {
    let whole = op.span();
    let mut regions: Vec<Span> =
        op.regions().map(|region| region.span()).filter(|span| !span.is_empty()).collect();
    regions.sort();
    let (mut spans, mut at) = (Vec::new(), whole.start());
    for region in regions {
        spans.push(Span::new(at, region.start().min(whole.end())));
        at = at.max(region.end());
    }
    spans.push(Span::new(at, whole.end()));
    spans
}

/// The tokens of an op outside its regions.
pub(crate) fn own_tokens<'m>(op: Op<'m>, comment: &'m str) -> impl Iterator<Item = Token<'m>> {
    let source: &Source = op.module().source();
    own_spans(op).into_iter().flat_map(move |span| tokens(source.text(), span, comment))
}

/// Leaves out `loc(…)`, which says where an op came from.
pub(crate) fn without_locations<'s>(
    tokens: impl Iterator<Item = Token<'s>>,
) -> impl Iterator<Item = Token<'s>> {
    let mut tokens = tokens.peekable();
    std::iter::from_fn(move || {
        loop {
            let token = tokens.next()?;
            let next =
                tokens.peek().filter(|next| next.span.start() == token.span.end()).map(|next| next.text);
            if (token.text, next) != ("loc", Some("(")) {
                return Some(token);
            }
            let mut depth = 0;
            tokens.find(|inner| {
                depth += inner.nesting();
                depth <= 0
            });
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_names_and_strings_and_drops_locations() {
        let text = r#"%a#1 = all-reduce @"x y" "q\"//" -> !t loc(f("a")) // gone"#;
        let found: Vec<_> =
            without_locations(tokens(text, Span::new(0, text.len()), "//")).map(|it| it.text).collect();
        assert_eq!(found, ["%a#1", "=", "all-reduce", r#"@"x y""#, r#""q\"//""#, "-", ">", "!t"]);
    }
}

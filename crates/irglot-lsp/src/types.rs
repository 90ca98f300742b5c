//! The type of a value, also where the IR lacks it: in an opaque function, or in one that an error kept out.

use irglot::ir::{TypeKind, Value};
use irglot::{Span, Token, TokenKind};

use crate::file::{File, Part};
use crate::scopes::defined_by;

/// A type is written within this many bytes.
const LONGEST: usize = 4096;

fn is_known(value: &Value<'_>) -> bool {
    !matches!(value.ty().kind(), TypeKind::Unknown)
}

/// The type of the value that is defined at `name`. `value` is what the IR has of it.
pub fn of(file: &File, part: &Part, name: Span, value: Option<Value<'_>>) -> Option<String> {
    match value {
        Some(value) if is_known(&value) => Some(part.document.type_text(value.ty())),
        Some(value) if let Some(op) = value.defining_op() => {
            let is_only_result = op.results().len() == 1 && op.regions().len() == 0;
            after_arrow(part, op.span()).filter(|_| is_only_result)
        }
        _ => annotated(part, name).or_else(|| of_line_alone(file, part, name)),
    }
}

/// Each token of `span` but for comments, and whether it is outside the brackets that open there.
fn levelled(part: &Part, span: Span) -> impl Iterator<Item = (Token, bool)> {
    let span = Span::new(span.start(), span.end().min(span.start() + LONGEST));
    let mut depth = 0usize;
    part.tokens(span).filter(|token| token.kind != TokenKind::Comment).map(move |token| {
        let is_outside = depth == 0;
        match part.slice(token.span) {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth = depth.saturating_sub(1),
            _ => {}
        }
        (token, is_outside)
    })
}

/// The type that `span` starts with, up to whatever may follow one.
fn written(part: &Part, span: Span) -> Option<String> {
    let is_after = |&(token, is_outside): &(Token, bool)| {
        is_outside
            && matches!(
                part.slice(token.span),
                "," | ")" | "]" | "{" | "}" | "=" | ";" | "loc" | "attributes"
            )
    };
    let spans = levelled(part, span).take_while(|token| !is_after(token)).map(|(token, _)| token.span);
    Some(part.slice(spans.reduce(Span::to)?).to_owned())
}

/// `%x: type`
fn annotated(part: &Part, name: Span) -> Option<String> {
    let rest = Span::new(name.end(), part.document.source().line_at(name.end()).end());
    let after_colon = part.slice(rest).trim_start().strip_prefix(':')?;
    // `%x:2` counts results.
    let is_type = !after_colon.starts_with(char::is_numeric);
    written(part, Span::new(rest.end() - after_colon.len(), rest.end())).filter(|_| is_type)
}

/// `… -> type` at the end of an op.
fn after_arrow(part: &Part, op: Span) -> Option<String> {
    let arrows =
        levelled(part, op).filter(|&(token, is_outside)| is_outside && part.slice(token.span) == "->");
    written(part, Span::new(arrows.last()?.0.span.end(), op.end()))
}

/// An op's line says the types of its results, though its operands are not defined there.
fn of_line_alone(file: &File, part: &Part, name: Span) -> Option<String> {
    let line = part.document.source().line_at(name.start());
    let alone = file.read_like(part, part.slice(line).get(..line.len().min(LONGEST))?.to_owned());
    let mut values = alone.document.ir().walk().flat_map(defined_by);
    let value = values.find(|value| value.span().start() + line.start() == name.start())?;
    value.defining_op().and_then(|_| of(file, &alone, value.span(), Some(value)))
}

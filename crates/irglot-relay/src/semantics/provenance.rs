//! The spans that TVM prints in the comment after an expression.

use irglot_ir::Op;
use irglot_ir::semantics::{Frame, Frames, Provenance};

use super::Semantics;

/// comment ::= '/*' ('ty=' type)? 'span=' name ':' line ':' column '*/'
fn span_after(op: Op<'_>) -> Option<&str> {
    let rest = op.module().source().text().get(op.span().end()..)?;
    let (comment, _) = rest.trim_start_matches(' ').strip_prefix("/*")?.split_once("*/")?;
    Some(comment.split_once(" span=")?.1.trim_end())
}

impl Provenance for Semantics {
    fn location_text(&self, op: Op<'_>) -> Option<String> {
        span_after(op).map(str::to_owned)
    }

    fn frames<'m>(&'m self, op: Op<'m>) -> Frames<'m> {
        let frame = span_after(op).and_then(|span| {
            let (place, _column) = span.rsplit_once(':')?;
            let (name, line) = place.rsplit_once(':')?;
            Some(Frame { file: name.into(), line: line.parse().unwrap_or(0), function: None })
        });
        Box::new(frame.into_iter())
    }
}

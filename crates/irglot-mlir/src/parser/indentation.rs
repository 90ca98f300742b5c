//! Finds where a `}` is missing, by the indentation of the lines around it.

use crate::lexical::string_len;

/// A `{` that is not closed.
pub(super) struct Gap {
    pub open: usize,
    /// The end of the code after which its `}` belongs.
    pub at: usize,
}

/// A `{` that is still open.
struct Brace {
    offset: usize,
    /// That of its line.
    indent: usize,
    /// That of the first op after it.
    body_indent: Option<usize>,
}

/// The first region whose ops are set in, and which a line leaves without closing it.
pub(super) fn first_gap(text: &str) -> Option<Gap> {
    let (mut open, mut start, mut code_end) = (Vec::<Brace>::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let code = line.trim_ascii_start();
        let indent = line.len() - code.len();
        if let Some(brace) = open.last_mut().filter(|_| !code.is_empty() && !code.starts_with(['/', '^'])) {
            let closes = code.starts_with('}');
            let is_set_in = *brace.body_indent.get_or_insert(indent) > brace.indent;
            if is_set_in && (indent < brace.indent || (indent == brace.indent && !closes)) {
                return Some(Gap { open: brace.offset, at: code_end });
            }
        }
        let mut at = indent;
        while let Some(rest) = line.as_bytes().get(at..).filter(|it| !it.is_empty() && !it.starts_with(b"//"))
        {
            match rest[0] {
                b'{' => open.push(Brace { offset: start + at, indent, body_indent: None }),
                b'}' => drop(open.pop()),
                _ => {}
            }
            at += if rest[0] == b'"' { string_len(rest) } else { 1 };
            if !rest[0].is_ascii_whitespace() {
                code_end = start + at;
            }
        }
        start += line.len();
    }
    None
}

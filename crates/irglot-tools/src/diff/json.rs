//! A diff as JSON, one change at a time. It can be twice as long as both programs, and `serde_json` would take
//! longer to escape that than all else takes.

use std::io::{self, Write};

use irglot_syntax::positions;

use super::{Change, Excerpt};

impl Change {
    /// Writes what its `Serialize` gives as JSON, but faster.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"{\"kind\":\"")?;
        out.write_all(self.kind.as_str().as_bytes())?;
        out.write_all(b"\",\"op\":")?;
        write_string(out, &self.op)?;
        out.write_all(b",\"ops\":")?;
        write_number(out, self.ops)?;
        out.write_all(b",\"before\":")?;
        write_optional(out, self.before.as_ref(), write_excerpt)?;
        out.write_all(b",\"after\":")?;
        write_optional(out, self.after.as_ref(), write_excerpt)?;
        out.write_all(b",\"details\":")?;
        write_list(out, &self.details, |out, detail| write_string(out, detail))?;
        out.write_all(b",\"source\":")?;
        write_optional(out, self.source.as_deref(), write_string)?;
        out.write_all(b"}")
    }
}

fn write_excerpt(out: &mut impl Write, excerpt: &Excerpt) -> io::Result<()> {
    out.write_all(b"{\"line\":")?;
    write_number(out, excerpt.line)?;
    out.write_all(b",\"text\":")?;
    write_string(out, &excerpt.text)?;
    out.write_all(b",\"marks\":")?;
    write_list(out, &excerpt.marks, |out, mark| write!(out, "[{},{}]", mark.start, mark.end))?;
    out.write_all(b"}")
}

fn write_optional<W: Write, T>(
    out: &mut W,
    value: Option<T>,
    write: impl FnOnce(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    match value {
        Some(value) => write(out, value),
        None => out.write_all(b"null"),
    }
}

fn write_list<W: Write, T>(
    out: &mut W,
    items: &[T],
    write: impl Fn(&mut W, &T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        write(out, item)?;
    }
    out.write_all(b"]")
}

fn write_number(out: &mut impl Write, number: usize) -> io::Result<()> {
    out.write_all(itoa::Buffer::new().format(number).as_bytes())
}

fn write_string(out: &mut impl Write, text: &str) -> io::Result<()> {
    out.write_all(b"\"")?;
    let (bytes, mut written) = (text.as_bytes(), 0);
    for at in positions(bytes, |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        out.write_all(&bytes[written..at])?;
        match bytes[at] {
            byte @ (b'"' | b'\\') => out.write_all(&[b'\\', byte])?,
            b'\n' => out.write_all(b"\\n")?,
            byte => write!(out, "\\u{byte:04x}")?,
        }
        written = at + 1;
    }
    out.write_all(&bytes[written..])?;
    out.write_all(b"\"")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ChangeKind;

    #[test]
    fn it_is_the_value_that_serde_gives() {
        let text: String = (0..=0x80).map(char::from).chain("\"é\u{2028}\\".chars()).collect();
        let excerpt = |marks| Some(Excerpt { line: 70, text: text.clone(), marks });
        let (kind, op) = (ChangeKind::Changed, text.clone());
        let (before, after) = (excerpt(vec![]), excerpt(vec![1..2, 30..400]));
        let details = vec![text.clone(), String::new()];
        let full = Change { kind, op, ops: 12, before, after, details, source: Some(text.clone()) };
        let bare =
            Change { kind: ChangeKind::Added, before: None, details: vec![], source: None, ..full.clone() };
        for change in [full, bare] {
            let mut json = Vec::new();
            change.write_json(&mut json).unwrap();
            let read: serde_json::Value = serde_json::from_slice(&json).unwrap();
            assert_eq!(read, serde_json::to_value(&change).unwrap());
        }
    }
}

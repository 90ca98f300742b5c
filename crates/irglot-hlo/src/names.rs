//! Makes names unique as XLA does: the second `p` becomes `p.1`.

use std::fmt;

use foldhash::HashMap;

/// A name: its text, or a stem with the number to put after it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Name<'s> {
    text: &'s str,
    number: Option<i64>,
}

impl<'s> Name<'s> {
    pub fn as_written(text: &'s str) -> Self {
        Self { text, number: None }
    }

    /// Whether the name that was claimed as `written` was granted as it is.
    pub fn is(self, written: &str) -> bool {
        self.number.is_none() && self.text == written
    }

    #[inline]
    pub fn write(self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str(self.text)?;
        self.number.map_or(Ok(()), |number| {
            out.write_char('.')?;
            out.write_str(itoa::Buffer::new().format(number))
        })
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

/// A name as a stem and the number after its last dot.
fn split(name: &str) -> (&str, Option<i64>) {
    let dot = name.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0);
    match dot.and_then(|dot| Some((dot, name[dot + 1..].parse().ok()?))) {
        Some((dot, number)) => (&name[..dot], Some(number)),
        None => (name, None),
    }
}

/// A name without a number uses 0.
#[derive(Default)]
pub(crate) struct UniqueNames<'s> {
    stems: HashMap<&'s str, Stem>,
    /// For a stem's index and a multiple of 64, a bit for each number in use from there on.
    blocks: HashMap<(u32, i64), u64>,
}

struct Stem {
    index: u32,
    /// All numbers from 0 up to this are in use.
    next: u32,
    /// The bits of the first block, as most stems have no other.
    first_block: u64,
}

impl<'s> UniqueNames<'s> {
    /// `name`, or if that is taken, its stem with the lowest free number.
    pub fn claim(&mut self, name: &'s str) -> Name<'s> {
        let ((text, number), index) = (split(name), self.stems.len() as u32);
        let stem = self.stems.entry(text).or_insert(Stem { index, next: 0, first_block: 0 });
        let mut take = |number: i64| {
            let block = match number & !63 {
                0 => &mut stem.first_block,
                base => self.blocks.entry((stem.index, base)).or_default(),
            };
            let bit = 1 << (number & 63);
            std::mem::replace(block, *block | bit) & bit == 0
        };
        if take(number.unwrap_or(0)) {
            // XLA prints `p.01` as `p.1`.
            let is_padded = matches!(name.as_bytes()[text.len()..], [b'.', b'0' | b'-', _, ..]);
            return if is_padded { Name { text, number } } else { Name { text: name, number: None } };
        }
        while !take(stem.next.into()) {
            stem.next += 1;
        }
        Name { text, number: Some(stem.next.into()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_name_gets_the_lowest_free_number() {
        let mut unique = UniqueNames::default();
        let names = ["p", "p.0", "p.02", "p", "q.70", "r.70", "q.70", "q.-1", "q.63", "q.x"];
        let granted = names.map(|name| unique.claim(name).to_string());
        assert_eq!(granted, ["p", "p.1", "p.2", "p.3", "q.70", "r.70", "q.0", "q.-1", "q.63", "q.x"]);
    }
}

//! Makes names unique as XLA does: the second `p` becomes `p.1`.

use std::fmt;

use foldhash::{HashMap, HashSet};

/// A name as a stem and the number after its last dot.
#[derive(Clone, Copy, Default)]
pub(crate) struct Name<'s> {
    pub stem: &'s str,
    pub number: Option<i64>,
}

impl<'s> Name<'s> {
    fn split(name: &'s str) -> Self {
        let dot = name.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0);
        match dot.and_then(|dot| Some((dot, name[dot + 1..].parse().ok()?))) {
            Some((dot, number)) => Self { stem: &name[..dot], number: Some(number) },
            None => Self { stem: name, number: None },
        }
    }

    pub fn write(self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str(self.stem)?;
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

#[derive(Default)]
pub(crate) struct UniqueNames<'s> {
    stems: HashMap<&'s str, Numbers>,
}

/// The numbers in use after one stem. A name without a number uses 0.
#[derive(Default)]
struct Numbers {
    /// A bit for each number below 64, as most stems have no other.
    low: u64,
    high: HashSet<i64>,
    /// All numbers from 0 up to this are in use.
    next: i64,
}

impl Numbers {
    fn insert(&mut self, number: i64) -> bool {
        if !(0..64).contains(&number) {
            return self.high.insert(number);
        }
        let is_new = self.low >> number & 1 == 0;
        self.low |= 1 << number;
        is_new
    }
}

impl<'s> UniqueNames<'s> {
    /// `name`, or if that is taken, its stem with the lowest free number.
    pub fn claim(&mut self, name: &'s str) -> Name<'s> {
        let name = Name::split(name);
        let numbers = self.stems.entry(name.stem).or_default();
        if numbers.insert(name.number.unwrap_or(0)) {
            return name;
        }
        while !numbers.insert(numbers.next) {
            numbers.next += 1;
        }
        Name { number: Some(numbers.next), ..name }
    }
}

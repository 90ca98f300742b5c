//! Fills the schema's structs from either form of a protobuf.

use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;

use bytes::Bytes;
use irglot_syntax::limits;

/// What is wrong at an offset in the file.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) fn fault(offset: usize, message: impl Into<String>) -> Fault {
    Fault { offset, message: message.into() }
}

/// A field as the binary form names it, or as the text does.
#[derive(Clone, Copy)]
pub(super) enum Key<'f> {
    Number(u32),
    Name(&'f str),
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => write!(f, "`{}`", crate::text::brief(name)),
        }
    }
}

/// The cases of an enum.
pub(super) type Cases = &'static [(&'static str, i64)];

/// One form of a protobuf. After a key, exactly one of the methods that read a value must be called.
pub(super) trait Reader<'f> {
    fn offset(&self) -> usize;

    /// The next field of the innermost open message. At its end the message is closed.
    fn next_key(&mut self) -> Result<Option<Key<'f>>>;

    /// Opens a message.
    fn enter(&mut self) -> Result<()>;

    /// Passes over a message, and gives the offset for [`return_to`](Self::return_to).
    fn skip_message(&mut self) -> Result<usize>;

    /// Makes a skipped message the next value, once all others are closed.
    fn return_to(&mut self, offset: usize);

    /// One integer, truth value or case, or a packed list of them.
    fn integers(&mut self, cases: Cases, each: &mut dyn FnMut(i64)) -> Result<()>;

    /// One float of `size` bytes or a packed list of them, little end first.
    fn floats(&mut self, size: usize) -> Result<Bytes>;

    fn bytes(&mut self) -> Result<Bytes>;

    fn skip(&mut self) -> Result<()>;
}

pub(super) struct Decoder<'f> {
    reader: Box<dyn Reader<'f> + 'f>,
    depth: usize,
    /// What the file holds that the module will not.
    pub left_out: BTreeSet<String>,
}

impl<'f> Decoder<'f> {
    pub fn new(reader: impl Reader<'f> + 'f) -> Self {
        Self { reader: Box::new(reader), depth: 0, left_out: BTreeSet::new() }
    }

    /// The message that the reader starts in.
    pub fn root<M: Message>(&mut self) -> Result<M> {
        let mut message = M::default();
        self.fields(&mut message).map(|()| message)
    }

    pub fn read<M: Message>(&mut self, later: &Later<M>) -> Result<M> {
        self.reader.return_to(later.offset);
        let mut message = M::default();
        self.message(&mut message).map(|()| message)
    }

    pub fn leave_out(&mut self, what: String) {
        if self.left_out.len() < limits::DIAGNOSTICS {
            self.left_out.insert(what);
        }
    }

    pub fn message(&mut self, message: &mut dyn Fields) -> Result<()> {
        if self.depth >= limits::PROTOBUF_NESTING {
            let message = format!("past the limit of {} levels of messages", limits::PROTOBUF_NESTING);
            return Err(fault(self.reader.offset(), message));
        }
        self.reader.enter()?;
        self.depth += 1;
        self.fields(message)?;
        self.depth -= 1;
        Ok(())
    }

    fn fields(&mut self, message: &mut dyn Fields) -> Result<()> {
        message.set_offset(self.reader.offset());
        while let Some(key) = self.reader.next_key()? {
            if let Some(field) = message.field(key) {
                field.merge(self)?;
                continue;
            }
            self.reader.skip()?;
            self.leave_out(format!("the unknown field {key} of `{}`", message.name()));
        }
        Ok(())
    }

    /// The name of an enum's case.
    pub fn case(&mut self, name: &str, cases: Cases, mut each: impl FnMut(&'static str)) -> Result<()> {
        let (offset, mut unknown) = (self.reader.offset(), None);
        self.reader.integers(cases, &mut |number| match cases.iter().find(|case| case.1 == number) {
            Some(case) => each(case.0),
            None => unknown = Some(number),
        })?;
        let message =
            |number| format!("no `{name}` has the number {number}; a later XLA may have written it");
        unknown.map_or(Ok(()), |number| Err(fault(offset, message(number))))
    }
}

/// A struct with a member for each field of a message.
pub(super) trait Fields {
    fn name(&self) -> &'static str;
    fn set_offset(&mut self, offset: usize);
    fn field(&mut self, key: Key<'_>) -> Option<&mut dyn Field>;
}

pub(super) trait Message: Fields + Default {}

/// The type of a member.
pub(super) trait Field {
    /// Reads the value after its key. A scalar is replaced, a list grows, and a message is merged.
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()>;
}

/// Declares messages: `Name { number field: Type, … }`. Each also has its `offset_in_file`.
macro_rules! messages {
    ($($name:ident { $($number:literal $field:ident: $ty:ty),* $(,)? })*) => {$(
        #[derive(Default)]
        pub(super) struct $name {
            pub offset_in_file: usize,
            $(pub $field: $ty,)*
        }

        impl Message for $name {}

        impl Fields for $name {
            fn name(&self) -> &'static str {
                stringify!($name)
            }

            fn set_offset(&mut self, offset: usize) {
                self.offset_in_file = offset;
            }

            fn field(&mut self, key: Key<'_>) -> Option<&mut dyn Field> {
                let number = match key {
                    Key::Number(number) => number,
                    $(Key::Name(name) if name == const { plain_name(stringify!($field)) } => $number,)*
                    Key::Name(_) => return None,
                };
                match number {
                    $($number => Some(&mut self.$field),)*
                    _ => None,
                }
            }
        }

        impl Field for $name {
            fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
                decoder.message(self)
            }
        }
    )*};
}

/// Declares enums: `Name { CASE = number, … }`, with the default first. A value is the name of its case.
macro_rules! enums {
    ($($name:ident { $($case:ident = $number:literal),* $(,)? })*) => {$(
        #[derive(Clone, Copy)]
        pub(super) struct $name(pub &'static str);

        impl Enum for $name {
            const NAME: &str = stringify!($name);
            const CASES: Cases = &[$((stringify!($case), $number)),*];

            fn of(case: &'static str) -> Self {
                Self(case)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self(Self::CASES[0].0)
            }
        }

        impl Field for $name {
            fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
                decoder.case(Self::NAME, Self::CASES, |case| *self = Self(case))
            }
        }
    )*};
}

pub(super) use {enums, messages};

/// A member's name without the `r#` of a keyword.
pub(super) const fn plain_name(name: &str) -> &str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

pub(super) trait Enum {
    const NAME: &str;
    const CASES: Cases;

    fn of(case: &'static str) -> Self;
}

/// A repeated enum.
#[derive(Default)]
pub(super) struct Enums<E>(pub Vec<E>);

impl<E: Enum> Field for Enums<E> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.case(E::NAME, E::CASES, |case| self.0.push(E::of(case)))
    }
}

const TRUTH: Cases = &[("false", 0), ("False", 0), ("f", 0), ("true", 1), ("True", 1), ("t", 1)];

impl Field for i64 {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.integers(&[], &mut |value| *self = value)
    }
}

impl Field for Vec<i64> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.integers(&[], &mut |value| self.push(value))
    }
}

impl Field for bool {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.integers(TRUTH, &mut |value| *self = value != 0)
    }
}

impl Field for Vec<bool> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.integers(TRUTH, &mut |value| self.push(value != 0))
    }
}

impl Field for f32 {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        *self = decoder.reader.floats(4)?.last_chunk().map_or(*self, |&bytes| Self::from_le_bytes(bytes));
        Ok(())
    }
}

impl Field for f64 {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        *self = decoder.reader.floats(8)?.last_chunk().map_or(*self, |&bytes| Self::from_le_bytes(bytes));
        Ok(())
    }
}

impl Field for Bytes {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.bytes().map(|bytes| *self = bytes)
    }
}

impl Field for Vec<Bytes> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.bytes().map(|bytes| self.push(bytes))
    }
}

impl<F: Field + Default> Field for Option<F> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        self.get_or_insert_default().merge(decoder)
    }
}

impl<F: Field> Field for Box<F> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        F::merge(self, decoder)
    }
}

impl<M: Message> Field for Vec<M> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        let mut message = M::default();
        decoder.message(&mut message).map(|()| self.push(message))
    }
}

/// A message that is read when it is needed, as all of its kind at once would take many times the file's size.
pub(super) struct Later<M> {
    offset: usize,
    message: PhantomData<M>,
}

impl<M> Field for Vec<Later<M>> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.skip_message().map(|offset| self.push(Later { offset, message: PhantomData }))
    }
}

/// A field that is known, and that HLO's text has no place for.
#[derive(Default)]
pub(super) struct Unused;

impl Field for Unused {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.skip()
    }
}

/// A list of floats of `SIZE` bytes. A packed one stays in the file.
#[derive(Default)]
pub(super) struct Floats<const SIZE: usize> {
    first: Bytes,
    rest: Vec<u8>,
}

impl<const SIZE: usize> Floats<SIZE> {
    pub fn bytes(&self) -> Bytes {
        if self.rest.is_empty() { self.first.clone() } else { [&self.first, &self.rest[..]].concat().into() }
    }
}

impl<const SIZE: usize> Field for Floats<SIZE> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        match decoder.reader.floats(SIZE)? {
            bytes if self.first.is_empty() => self.first = bytes,
            bytes => self.rest.extend_from_slice(&bytes),
        }
        Ok(())
    }
}

/// A list of integers, with `SIZE` bytes for each, little end first.
#[derive(Default)]
pub(super) struct Integers<const SIZE: usize>(pub Vec<u8>);

impl<const SIZE: usize> Field for Integers<SIZE> {
    fn merge(&mut self, decoder: &mut Decoder<'_>) -> Result<()> {
        decoder.reader.integers(TRUTH, &mut |value| self.0.extend_from_slice(&value.to_le_bytes()[..SIZE]))
    }
}

//! The one expression language in which constraints, type relations, traits and defaults are written.

use std::fmt;

/// An expression, before anything has given it a meaning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expr {
    /// `name` or `name(a, b)`. A dialect type keeps its sigil (`!llvm.ptr`), as does an attribute.
    Call(String, Vec<Expr>),
    /// `$name`: a part of the op.
    Variable(String),
    /// `-3`
    Integer(i64),
    /// `1..4`, `1..` or `..4`, with both ends included.
    Range(Option<i64>, Option<i64>),
    /// `"text"`
    String(String),
    /// A type or an attribute in MLIR's own syntax, between backticks.
    Literal(String),
    /// `a & b`
    All(Vec<Expr>),
    /// `a | b`
    Any(Vec<Expr>),
    /// `a == b == c`
    Equal(Vec<Expr>),
}

impl Expr {
    /// A name without arguments.
    pub fn name(name: impl Into<String>) -> Self {
        Self::Call(name.into(), Vec::new())
    }

    /// A name with arguments.
    pub fn call(name: impl Into<String>, arguments: impl IntoIterator<Item = Expr>) -> Self {
        Self::Call(name.into(), arguments.into_iter().collect())
    }

    /// The name and the arguments, if this is a name or a call.
    pub fn as_call(&self) -> Option<(&str, &[Expr])> {
        match self {
            Self::Call(name, arguments) => Some((name, arguments)),
            _ => None,
        }
    }

    /// The text of a bare name or of a string.
    pub fn as_word(&self) -> Option<&str> {
        match self {
            Self::Call(name, arguments) if arguments.is_empty() => Some(name),
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> &[Expr] {
        match self {
            Self::Call(_, children) | Self::All(children) | Self::Any(children) | Self::Equal(children) => {
                children
            }
            _ => &[],
        }
    }

    /// A bare name if `text` can be written as one, else a string.
    pub fn word(text: &str) -> Self {
        if is_name(text) { Self::name(text) } else { Self::String(text.to_owned()) }
    }

    fn binding_power(&self) -> u8 {
        match self {
            Self::Equal(_) => 0,
            Self::Any(_) => 1,
            Self::All(_) => 2,
            _ => 3,
        }
    }

    fn write_chain(&self, f: &mut fmt::Formatter<'_>, operator: &str) -> fmt::Result {
        for (index, operand) in self.children().iter().enumerate() {
            if index > 0 {
                write!(f, " {operator} ")?;
            }
            if operand.binding_power() <= self.binding_power() {
                write!(f, "({operand})")?;
            } else {
                write!(f, "{operand}")?;
            }
        }
        Ok(())
    }
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(is_name_byte)
}

/// Writes `items` with commas between them.
pub(crate) fn write_list<T: fmt::Display>(f: &mut fmt::Formatter<'_>, items: &[T]) -> fmt::Result {
    for (index, item) in items.iter().enumerate() {
        write!(f, "{}{item}", if index > 0 { ", " } else { "" })?;
    }
    Ok(())
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(name, arguments) if arguments.is_empty() => f.write_str(name),
            Self::Call(name, arguments) => {
                write!(f, "{name}(")?;
                write_list(f, arguments)?;
                f.write_str(")")
            }
            Self::Variable(name) => write!(f, "${name}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Range(low, high) => {
                let end = |end: &Option<i64>| end.map(|value| value.to_string()).unwrap_or_default();
                write!(f, "{}..{}", end(low), end(high))
            }
            Self::String(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Self::Literal(text) => write!(f, "`{text}`"),
            Self::All(_) => self.write_chain(f, "&"),
            Self::Any(_) => self.write_chain(f, "|"),
            Self::Equal(_) => self.write_chain(f, "=="),
        }
    }
}

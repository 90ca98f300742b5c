//! Why a rule refused its arguments.

use std::fmt;

/// The outcome of a shape rule.
pub type Result<T> = std::result::Result<T, ShapeError>;

/// A broken shape rule, as a lower-case sentence that names the offending values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShapeError {
    message: String,
}

impl ShapeError {
    /// An error for a rule that a language adds to the shared ones.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn overflow() -> Self {
        Self::new("a size does not fit in 64 bits")
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ShapeError {}

impl From<ShapeError> for String {
    fn from(error: ShapeError) -> String {
        error.message
    }
}

/// Returns a [`ShapeError`] with the formatted message unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::ShapeError::new(format!($($message)+)).into());
        }
    };
}

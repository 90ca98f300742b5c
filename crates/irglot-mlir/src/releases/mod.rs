//! The releases of LLVM.
//!
//! There is one IR, that of [`Release::TODAY`]. A file of another release is parsed with the definitions as of that
//! release, and an older one is then [migrated](migrate) to today's ops. [`detect`] finds the release, and
//! [`upgrade`] turns the difference into edits of the text.

mod detect;
mod merge;
pub(crate) mod migrate;
mod parts;
mod upgrade;

use std::fmt;
use std::str::FromStr;

use irglot_syntax::Span;
pub use upgrade::Upgraded;

/// A major release of LLVM that irglot reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u8);

impl Release {
    /// LLVM 13.
    pub const OLDEST: Self = Self(13);
    /// LLVM 22, whose ops the IR has.
    pub const TODAY: Self = Self(22);
    /// LLVM 24.
    pub const NEWEST: Self = Self(24);

    pub(crate) const COUNT: usize = (Self::NEWEST.0 - Self::OLDEST.0 + 1) as usize;

    /// The release with this number, if irglot reads it.
    pub fn new(number: u32) -> Option<Self> {
        Self::all().find(|release| release.number() == number)
    }

    /// Every release, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (Self::OLDEST.0..=Self::NEWEST.0).map(Self)
    }

    /// Its number.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    pub(crate) const fn llvm(number: u8) -> Self {
        Self(number)
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0 - Self::OLDEST.0)
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::TODAY
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {}", self.0)
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = || format!("irglot reads LLVM {} to {}", Self::OLDEST.0, Self::NEWEST.0);
        text.parse().ok().and_then(Self::new).ok_or_else(unknown)
    }
}

/// A piece of text that is not of the release that it was expected to be of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sign {
    pub span: Span,
    /// The newest release that has it.
    pub release: Release,
}

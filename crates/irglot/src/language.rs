//! The names of the languages.

use std::fmt;
use std::str::FromStr;

/// One syntax that irglot reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Today's MLIR.
    Mlir,
    /// MLIR of July 2018.
    Mlir2018,
    /// MLIR of 2020.
    Mlir2020,
    /// Today's XLA HLO.
    Hlo,
    /// XLA HLO of 2018.
    Hlo2018,
    /// TVM Relay.
    Relay,
    /// Alive transformations.
    Alive,
}

impl Language {
    /// Every language.
    pub const ALL: &[Language] =
        &[Self::Mlir, Self::Mlir2018, Self::Mlir2020, Self::Hlo, Self::Hlo2018, Self::Relay, Self::Alive];

    /// The name on the command line, such as `mlir-2018`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mlir => "mlir",
            Self::Mlir2018 => "mlir-2018",
            Self::Mlir2020 => "mlir-2020",
            Self::Hlo => "hlo",
            Self::Hlo2018 => "hlo-2018",
            Self::Relay => "relay",
            Self::Alive => "alive",
        }
    }

    /// Today's syntax of the same language.
    pub fn current(self) -> Language {
        match self {
            Self::Mlir2018 | Self::Mlir2020 => Self::Mlir,
            Self::Hlo2018 => Self::Hlo,
            current => current,
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(name: &str) -> Result<Self, UnknownLanguage> {
        Self::ALL.iter().copied().find(|language| language.name() == name).ok_or(UnknownLanguage(()))
    }
}

/// A name that is no [`Language`]'s.
#[derive(Debug)]
pub struct UnknownLanguage(());

impl fmt::Display for UnknownLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = Language::ALL.iter().map(|language| language.name()).collect();
        write!(f, "the languages are {}", names.join(", "))
    }
}

impl std::error::Error for UnknownLanguage {}

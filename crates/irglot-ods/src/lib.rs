//! Imports MLIR dialects from ODS, by way of the JSON that `llvm-tblgen --dump-json` writes.
//!
//! Only facts are carried over. C++ snippets become expressions of the notation where they have a known
//! shape; every other one is left out or marked `unchecked`, and listed in [`Import::omissions`].

mod classes;
mod constraint;
mod cpp;
mod defaults;
mod enums;
mod guesses;
mod importer;
mod op;
mod parameter;
mod predicate;
mod records;
mod relation;
mod traits;

use std::fmt;

use irglot_notation::Dialect;

pub use records::Records;

/// An imported dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The definition. Its `Display` is the text of a `.dialect` file.
    pub dialect: Dialect,
    /// What could not be carried over, sorted.
    pub omissions: Vec<Omission>,
}

/// Something that ODS leaves to C++.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Omission {
    /// What kind of thing is missing.
    pub kind: OmissionKind,
    /// The item that needs it, such as `op scf.for`.
    pub item: String,
    /// The directive's name or the C++ text, if there is one.
    pub detail: String,
}

/// The kinds of [`Omission`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OmissionKind {
    /// The whole item, or one of its parameters, is parsed in C++.
    Parser,
    /// The format uses a custom directive.
    Directive,
    /// A verifier is written in C++.
    Verifier,
    /// A constraint, relation or trait is not checked.
    Constraint,
    /// A default value is computed in C++.
    Default,
}

impl fmt::Display for OmissionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Parser => "C++ parser",
            Self::Directive => "custom directive",
            Self::Verifier => "C++ verifier",
            Self::Constraint => "unchecked constraint",
            Self::Default => "computed default",
        })
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.item, self.kind)?;
        if self.detail.is_empty() { Ok(()) } else { write!(f, " {}", self.detail) }
    }
}

/// The input is not what `llvm-tblgen --dump-json` writes, or lacks the dialect asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Imports the dialect `name` from the records of one or more TableGen files. Where C++ usually does the usual
/// thing, as in the syntax of a function, the definition guesses so.
pub fn import(name: &str, files: &[Records]) -> Result<Import, Error> {
    run(name, files, true)
}

/// As [`import`], without guesses, for a dialect that gets hooks for its C++.
pub fn import_for_hooks(name: &str, files: &[Records]) -> Result<Import, Error> {
    run(name, files, false)
}

fn run(name: &str, files: &[Records], guesses: bool) -> Result<Import, Error> {
    if !files.iter().any(|records| records.dialects().contains(&name)) {
        return Err(Error(format!("these records define no op, type or attribute of a dialect `{name}`")));
    }
    Ok(importer::Importer::new(name, files, guesses).run())
}

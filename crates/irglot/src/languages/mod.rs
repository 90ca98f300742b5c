//! Connects each language's crate to [`Document`](crate::Document), one file for each.

mod alive;
pub(crate) mod bytecode;
pub(crate) mod hlo;
pub(crate) mod mlir;
mod relay;

use std::any::Any;
use std::io;
use std::sync::Arc;

use irglot_ir::semantics::{Cost, Semantics};
use irglot_syntax::{Diagnostics, Source};

use crate::{Language, Options, PrintError, PrintOptions, detect};

/// What a language reads from a source.
pub(crate) trait Program: Any + Send + Sync {
    /// The syntax that it was read as.
    fn language(&self) -> Language;

    /// The program in the shared IR, with what the tools need to know of it.
    /// A language that keeps a tree builds this on the first call.
    fn semantics(&self) -> &dyn Semantics;

    /// The text of a binary file, if that is made only when it is asked for.
    fn text(&self) -> Option<&Arc<Source>> {
        None
    }

    /// What the ops of [`semantics`](Self::semantics) cost.
    fn cost(&self) -> Box<dyn Cost + '_>;

    /// The names of the language's ops: at least those that start with `prefix`.
    fn op_names(&self, prefix: &str) -> Vec<String>;

    /// Writes the canonical text in large pieces. It is called only on a program without errors.
    fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError>;
}

/// Parses and, unless the options say not to, verifies. When `options.language` is `None`, the
/// language's own module finds out which of its syntaxes the source has.
pub(crate) fn parse(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    parse_as(language_of(source, options), source, options, diagnostics)
}

/// The source with each byte that is no UTF-8 written as its language escapes one in a string.
pub(crate) fn readable(source: Arc<Source>, options: &Options) -> Arc<Source> {
    let escaped = source.with_escapes(match language_of(&source, options).current() {
        Language::Hlo => |byte| format!("\\{byte:03o}"),
        Language::Relay => |byte| format!("\\x{byte:02X}"),
        _ => |byte| format!("\\{byte:02X}"),
    });
    escaped.map_or(source, Arc::new)
}

fn language_of(source: &Source, options: &Options) -> Language {
    options.language.or_else(|| detect::as_it_stands(source)).unwrap_or(Language::Mlir)
}

fn parse_as(
    language: Language,
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    match language {
        Language::Mlir | Language::Mlir2018 | Language::Mlir2020 => mlir::parse(source, options, diagnostics),
        Language::Hlo | Language::Hlo2018 => hlo::parse(source, options, diagnostics),
        Language::Relay => relay::parse(source, options, diagnostics),
        Language::Alive => alive::parse(source, options, diagnostics),
    }
}

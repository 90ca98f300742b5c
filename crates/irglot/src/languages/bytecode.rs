//! MLIR's bytecode as a document, alone or in a file of `jax.export`.

use std::sync::Arc;

use irglot_mlir::bytecode::{Bytecode, Input};
use irglot_syntax::{Diagnostics, Format, Source};

use super::Program;
use super::mlir::{Mlir, config};
use crate::{Options, jax_export};

/// Whether the file, or its head, is one that [`read`] takes.
pub(crate) fn is_bytecode(source: &Source) -> bool {
    match source.content().format() {
        Format::MlirBytecode => true,
        Format::Binary => jax_export::is_export(source.content().bytes()),
        _ => false,
    }
}

pub(crate) fn read(
    source: &Arc<Source>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Box<dyn Program> {
    let (bytes, config) = (source.content().bytes(), config(options));
    let module = match source.content().format() {
        Format::MlirBytecode if options.vjp == 0 => Ok((0..bytes.len(), None)),
        _ => jax_export::module(bytes, options.vjp),
    };
    let (range, note) = match module {
        Ok(module) => module,
        Err(error) => {
            diagnostics.push(error);
            return Mlir::of_bytecode(Bytecode::empty(source, &config), true);
        }
    };
    let verifies = !options.syntax_only;
    let input = Input {
        source,
        range,
        config: &config,
        encodings: irglot_dialects::encodings(),
        verifies,
        elides_constants: options.lazy_text,
    };
    let bytecode = Bytecode::open(&input, diagnostics);
    if !options.lazy_text {
        diagnostics.extend(bytecode.text_error().cloned());
    }
    diagnostics.extend(note);
    Mlir::of_bytecode(bytecode, verifies)
}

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
    let bytes = source.content().bytes();
    let mut input = Input {
        source: Arc::clone(source),
        range: 0..bytes.len(),
        config: config(options),
        encodings: irglot_dialects::encodings(),
        verifies: !options.syntax_only,
        is_lazy: options.lazy_text,
    };
    if source.content().format() != Format::MlirBytecode || options.vjp > 0 {
        match jax_export::module(bytes, options.vjp) {
            Ok((range, note)) => {
                input.range = range;
                diagnostics.extend(note);
            }
            Err(error) => {
                diagnostics.push(error);
                return Mlir::of_bytecode(Bytecode::empty(input), true);
            }
        }
    }
    let bytecode = Bytecode::open(input, diagnostics);
    if !options.lazy_text {
        diagnostics.extend(bytecode.text_error().cloned());
    }
    Mlir::of_bytecode(bytecode, !options.syntax_only)
}

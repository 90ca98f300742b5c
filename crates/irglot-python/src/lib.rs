//! The native half of the Python package. `python/irglot` has the other half, and the type stubs.

mod attributes;
mod document;
mod ir;
mod proofs;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and gives its exit status.
#[pyfunction]
fn run_command(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| irglot_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::document::{Diagnostic, Document, diff, parse_bytes, parse_file, stats};
    #[pymodule_export]
    use crate::ir::{Block, Op, Type, Value};
    #[pymodule_export]
    use crate::proofs::{Proof, prove};
    #[pymodule_export]
    use crate::run_command;
}

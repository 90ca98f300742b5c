//! The native half of the Python package. `python/irglot` has the other half, and the type stubs.

mod attributes;
mod constants;
mod document;
mod ir;
mod proofs;
mod running;
mod threads;
mod tools;

use std::ffi::OsString;

use pyo3::prelude::*;

type Object<'py> = Bound<'py, PyAny>;

/// One of the classes that are written in Python, so that they can be pickled and compared.
fn record<'py>(python: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    python.import("irglot._records")?.getattr(name)
}

/// Runs the command line, and gives its exit status.
#[pyfunction]
fn run_command(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| irglot_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::document::{Document, parse_bytes, parse_file};
    #[pymodule_export]
    use crate::ir::{Block, Op, Type, Value};
    #[pymodule_export]
    use crate::proofs::prove;
    #[pymodule_export]
    use crate::run_command;
    #[pymodule_export]
    use crate::running::{probe, to_stablehlo};
    #[pymodule_export]
    use crate::tools::{
        PassLog, diff, dumped_modules, find, format, load_buffer_assignment, memory, op_at, open_passes,
        slice, stats, upgrade,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

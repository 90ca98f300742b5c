//! Every limit that irglot puts on its input. `docs/limits.md` has them as a table.

use crate::{Diagnostic, Span};

crate::codes! {
    /// The input is past one of the limits in this module.
    pub LIMIT = "limit";
}

/// The size of one source in bytes, so that offsets fit in 32 bits.
pub const SOURCE_BYTES: usize = u32::MAX as usize - 1;

/// The parts of one file that are held in memory at once. Each takes 100 KB at least.
pub const HELD_PARTS: usize = 2048;

/// How deep regions, types, attributes and expressions may nest.
pub const NESTING: usize = 4096;

/// The number of parts in one type or attribute once its aliases are written out.
pub const EXPANSION: usize = 1 << 22;

/// The bytes in one printed line, beyond four times the size of the source.
pub const PRINTED_LINE: usize = 64 << 20;

/// The bytes in a whole print, beyond 64 times the size of the source.
pub const PRINTED_BYTES: usize = 256 << 20;

/// The bytes that a listed constant may take for each byte of its text, beyond the first 4 MiB.
pub const CONSTANT_GROWTH: usize = 16;

/// The bytes of strings and affine maps that bytecode may stand for, for each of its own, beyond the first 16 MiB.
pub const BYTECODE_GROWTH: usize = 64;

/// The number of digits in one integer literal. Reading decimal digits takes quadratic time.
pub const INTEGER_DIGITS: usize = 100_000;

/// The number of axes or tuple fields that a number in a Relay call may ask for.
pub const RELAY_INFERRED_COUNT: usize = 1 << 16;

/// The elements of one tensor that is converted to StableHLO.
pub const CONVERTED_ELEMENTS: u64 = 1 << 40;

/// The devices of a counted HLO sharding that XLA's normal form has to list one by one.
pub const LISTED_DEVICES: usize = 1 << 16;

/// How deep the messages of an HLO protobuf may nest, as in protobuf's own readers.
pub const PROTOBUF_NESTING: usize = 100;

/// The bytes of names, configs and numbers that an HLO protobuf may stand for, for each of its own, beyond 4 MiB.
pub const PROTOBUF_GROWTH: usize = 64;

/// The number of axes in an HLO mesh.
pub const MESH_AXES: usize = 256;

/// How deep expressions, formats and named constraints may nest in a dialect definition.
pub const DEFINITION_NESTING: usize = 64;

/// The number of operand groups, attributes, parameters or other fields of one kind in a defined item.
pub const DEFINITION_FIELDS: usize = 250;

/// The number of uses of named constraints in one of them, once they are written out.
pub const CONSTRAINT_NAMES: usize = 4096;

/// The most values that are traced to show that one is no affine dimension or symbol.
pub const AFFINE_TRACE: usize = 256;

/// The number of errors, and of warnings, reported for one source.
pub const DIAGNOSTICS: usize = 100;

/// The width of an integer type in Alive, as in Alive2.
pub const ALIVE_WIDTH: usize = 4096;

/// The steps taken to find the next typing of an Alive transformation.
pub const TYPING_STEPS: usize = 1 << 22;

/// The typings of one transformation that are proved.
pub const PROOF_TYPINGS: usize = 100_000;

/// The elements of a vector or an aggregate in a proof.
pub const PROOF_LANES: usize = 1024;

/// The values of a function in a proof.
pub const PROOF_VALUES: usize = 1 << 14;

/// How deep types, constants and `scf.if` may nest in a function in a proof.
pub const PROOF_NESTING: usize = 64;

/// The terms in the proof of one typing.
pub const PROOF_TERMS: usize = 1 << 21;

/// How deep the case splits of a proof may nest.
pub const PROOF_SPLITS: usize = 200;

/// The unknown bits of a formula that is decided without a solver, by trying every value.
pub const ENUMERATED_BITS: usize = 22;

/// The size of one answer from an SMT solver in bytes.
pub const SOLVER_ANSWER_BYTES: usize = 16 << 20;

/// The devices that `stats` lists for one collective.
pub const SHOWN_DEVICES: usize = 256;

/// The size of a convolution's kernel along one dimension, times the input's dilation, that `stats` counts.
pub const COUNTED_KERNEL: usize = 1 << 16;

/// The parts of one MLIR location that are searched for the frames of its stack.
pub const LOCATION_PARTS: usize = 4096;

/// The lines of one pass's diff on a page of `view`.
pub const SHOWN_CHANGES: usize = 5000;

/// The bytes of dumps on a page of `view`, besides the last dump.
pub const SHOWN_DUMP_BYTES: usize = 256 << 20;

/// The error for input at `span` that has more `what` than `limit` allows.
pub fn exceeded(span: Span, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::syntax(LIMIT, span, format!("past the limit of {limit} {what}"))
}

/// The error for nesting deeper than [`NESTING`].
pub fn too_deep(span: Span) -> Diagnostic {
    exceeded(span, "levels of nesting", NESTING)
}

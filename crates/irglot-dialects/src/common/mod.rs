//! Syntax and rules that several dialects share, and that anyone's own dialect may use.

pub(crate) mod big_integer;
pub mod branch;
mod either;
pub mod function;
mod guesses;
pub mod index_list;
pub(crate) mod iterators;
pub mod loops;
pub(crate) mod reassociation;
pub mod shaped;
pub(crate) mod slice;
pub(crate) mod switch;

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};
use irglot_syntax::counted;

/// The directives that [`register`] supplies.
pub(crate) const DIRECTIVES: [&str; 3] = ["DynamicIndexList", "Either", "ArrowTypes"];

/// Registers the custom directives that MLIR itself provides.
pub fn register(hooks: &mut Hooks) {
    hooks.directive("DynamicIndexList", index_list::parse_directive, index_list::print_directive);
    hooks.directive("Either", either::parse, either::print);
    hooks.directive("ArrowTypes", loops::parse_arrow_types, loops::print_arrow_types);
    guesses::register(hooks);
}

/// Checks that the `noun`s of an op have the types that `other` asks for.
///
/// The errors read "has 2 operands, but its function returns 1" and "has `f32` as operand 0, but its function
/// returns `i32`", for the noun "operand" and `other` "its function returns".
pub fn verify_types<'a, 'b>(
    op: &OpView<'_>,
    noun: &str,
    actual: impl ExactSizeIterator<Item = Type<'a>>,
    other: &str,
    wanted: impl ExactSizeIterator<Item = Type<'b>>,
) -> Result {
    ensure!(
        op,
        actual.len() == wanted.len(),
        "has {}, but {other} {}",
        counted(actual.len(), noun),
        wanted.len()
    );
    for (index, (actual, wanted)) in actual.zip(wanted).enumerate() {
        let agree =
            actual.id() == wanted.id() || op.env().doubts_part_of(actual) || op.env().doubts_part_of(wanted);
        ensure!(op, agree, "has {} as {noun} {index}, but {other} {}", op.show(actual), op.show(wanted));
    }
    Ok(())
}

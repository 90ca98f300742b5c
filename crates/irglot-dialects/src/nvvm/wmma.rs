//! Loading, multiplying and storing the fragments of a matrix that a warp holds.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::mma::register_for;
use super::{case, shape_of, space, space_of, verify_case, verify_result};
use crate::common::verify_types;
use crate::llvm::types::struct_type;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["wmma.load", "wmma.store"]).verify(|op| {
        let is_reachable = matches!(space_of(op, "ptr"), space::GENERIC | space::GLOBAL | space::SHARED);
        ensure!(op, is_reachable, "needs a pointer into address space 0, 1 or 3");
        Ok(())
    });
    hooks.op("wmma.load").verify(|op| {
        let registers = fragment(op, "eltype", case(op, "frag"))?;
        let is_scalar = registers.len() == 1 && registers[0].is_float();
        verify_result(op, if is_scalar { registers[0] } else { struct_type(op.context(), registers) })
    });
    hooks.op("wmma.store").verify(|op| verify_arguments(op, fragment(op, "eltype", "c")?));
    hooks.op("wmma.mma").verify(|op| {
        let sums = fragment(op, "eltypeB", "c")?;
        verify_arguments(
            op,
            [fragment(op, "eltypeA", "a")?, fragment(op, "eltypeA", "b")?, sums.clone()].concat(),
        )?;
        verify_result(op, struct_type(op.context(), sums))
    });
    hooks.op("ldmatrix").verify(verify_matrix_load);
    hooks.op("stmatrix").verify(verify_matrix_store);
}

/// The registers of the fragment `a`, `b` or `c` in each thread.
fn fragment<'m>(op: &OpView<'m>, attribute: &str, role: &str) -> Result<Vec<Type<'m>>> {
    let (ptx_type, shape) = (case(op, attribute), ["m", "n", "k"].map(|size| op.i64(size).unwrap_or(0)));
    let is_common = matches!(shape, [16, 16, 16] | [32, 8, 16] | [8, 32, 16]);
    let count = match (ptx_type, role, shape) {
        ("f16", "a" | "b", _) | ("f32" | "s32", "c", _) if is_common => 8,
        ("f16", "c", _) if is_common => 4,
        ("s8" | "u8", "a", [length, ..]) | ("s8" | "u8", "b", [_, length, _]) if is_common => {
            length as usize / 8
        }
        ("tf32", "a" | "b", [16, 16, 8]) => 4,
        ("f32", "c", [16, 16, 8]) => 8,
        ("f64", "a" | "b", [8, 8, 4]) => 1,
        ("f64", "c", [8, 8, 4]) => 2,
        (.., [m, n, k]) => {
            return Err(op.error(format_args!("has no fragment `{role}` of `{ptx_type}` for {m}x{n}x{k}")));
        }
    };
    Ok(vec![register_for(op.context(), ptx_type); count])
}

fn verify_arguments<'m>(op: &OpView<'m>, registers: Vec<Type<'m>>) -> Result {
    verify_types(op, "argument", op.types("args"), "its fragments have", registers.into_iter())
}

fn verify_matrix_load(op: &OpView<'_>) -> Result {
    let (elements, layouts, registers): (&[&str], &[&str], i64) = match shape_of(op) {
        [8, 8, _] => (&["b16"], &["row", "col"], 1),
        [8, 16, _] => (&["b8x16.b4x16_p64", "b8x16.b6x16_p32"], &["row"], 1),
        [16, 16, _] => (&["b8", "b8x16.b4x16_p64", "b8x16.b6x16_p32"], &["col"], 2),
        _ => return Err(op.error("needs the shape 8x8, 8x16 or 16x16")),
    };
    verify_case(op, "eltType", elements)?;
    verify_case(op, "layout", layouts)?;
    let word = op.context().integer_type(32);
    match op.i64("num").unwrap_or(0) * registers {
        1 => verify_result(op, word),
        count @ (2 | 4) => verify_result(op, struct_type(op.context(), vec![word; count as usize])),
        _ => Err(op.error("must fill 1, 2 or 4 registers")),
    }
}

fn verify_matrix_store(op: &OpView<'_>) -> Result {
    ensure!(op, matches!(op.values("sources").len(), 1 | 2 | 4), "must store 1, 2 or 4 registers");
    match shape_of(op) {
        [8, 8, _] => verify_case(op, "eltType", &["b16"]),
        [16, 8, _] => verify_case(op, "eltType", &["b8"]).and_then(|()| verify_case(op, "layout", &["col"])),
        _ => Err(op.error("needs the shape 8x8 or 16x8")),
    }
}

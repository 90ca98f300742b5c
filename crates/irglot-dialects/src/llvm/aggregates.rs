//! Ops that take apart and put together structs, arrays and vectors.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Result};

use super::types;

/// LLVM's limit on the vectors of `vector.insert` and `vector.extract`.
const LARGEST_VECTOR_BITS: u64 = 1 << 17;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("InsertExtractValueElementType", infer_member, |_, _, _| {});
    hooks.op("extractvalue").verify(|op| verify_member(op, "res"));
    hooks.op("insertvalue").verify(|op| verify_member(op, "value"));
    hooks.directive("ShuffleType", infer_shuffled, |_, _, _| {});
    hooks.op("shufflevector").verify(|op| {
        let is_splat = op.i64s("mask").iter().all(|&lane| lane == 0);
        ensure!(op, is_splat || !op.ty("v1").is_scalable(), "can only splat a scalable vector");
        Ok(())
    });
    hooks.ops(&["intr.vector.insert", "intr.vector.extract"]).verify(|op| {
        for ty in op.operands().types().chain(op.results().types()) {
            let width = u64::from(ty.element_or_self().bit_width().unwrap_or(0));
            let bits = ty.element_count().unwrap_or(u64::MAX).saturating_mul(width);
            ensure!(op, bits <= LARGEST_VECTOR_BITS, "allows no vector of over {LARGEST_VECTOR_BITS} bits");
        }
        Ok(())
    });
    hooks.op("intr.vector.interleave2").verify(|op| {
        let (half, whole) = (op.ty("vec1"), op.ty("res"));
        let is_double = half.element_count().and_then(|it| it.checked_mul(2)) == whole.element_count();
        ensure!(
            op,
            is_double && half.is_scalable() == whole.is_scalable(),
            "must give twice as many elements"
        );
        Ok(())
    });
    hooks.op("intr.sincos").verify(|op| {
        let is_pair = types::members(op.ty("res")).is_some_and(|members| members == [op.ty("val"); 2]);
        ensure!(op, is_pair, "must give a struct of two {}", op.show(op.ty("val")));
        Ok(())
    });
}

/// The type at a position in structs and arrays, or the type that the position leads out of.
fn type_at<'c>(container: Type<'c>, position: &[i64]) -> Result<Type<'c>, Type<'c>> {
    position.iter().try_fold(container, |ty, &index| match types::as_array(ty) {
        _ if ty.is_unknown() => Ok(ty.context().unknown_type()),
        Some((element, length)) if u64::try_from(index).is_ok_and(|index| index < length) => Ok(element),
        _ => types::member(ty, index).filter(|_| ty.is("llvm.struct")).ok_or(ty),
    })
}

fn infer_member<'c>(_: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let Some(container) = op.ty(arguments[1]) else { return Ok(()) };
    match type_at(container, op.get(arguments[2]).and_then(Attr::as_i64s).unwrap_or_default()) {
        Ok(member) => op.add_type(arguments[0], member),
        Err(ty) => return Err(op.error(format_args!("has a position that {} lacks", op.show(ty)))),
    }
    Ok(())
}

fn verify_member(op: &OpView<'_>, name: &str) -> Result {
    let member = type_at(op.ty("container"), op.i64s("position"))
        .map_err(|ty| op.error(format_args!("has a position that {} lacks", op.show(ty))))?;
    let agree = member == op.ty(name) || op.env().doubts_part_of(member);
    ensure!(op, agree, "has {}, but the member is {}", op.show(op.ty(name)), op.show(member));
    Ok(())
}

fn infer_shuffled<'c>(_: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let Some(input) = op.ty("v1") else { return Ok(()) };
    let lanes = op.get("mask").and_then(Attr::as_i64s).unwrap_or_default().len();
    ensure!(
        op,
        input.is_unknown() || (input.is_vector() && lanes > 0),
        "needs vectors, and a mask with a lane"
    );
    let shuffled = op.context().vector_type(&[lanes as i64], &[input.is_scalable()], input.element_or_self());
    op.add_type("res", if input.is_unknown() { op.context().unknown_type() } else { shuffled });
    Ok(())
}

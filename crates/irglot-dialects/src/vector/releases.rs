//! Older ops of `vector`.

use irglot_ir::{Attr, DYNAMIC};
use irglot_mlir::Result;
use irglot_mlir::engine::{Draft, Hooks, OpBuilder};
use irglot_syntax::Float;

use super::{dimensions, vector_of};
use crate::releases::case_number;

/// The numbers that the definition gives the former `min` and `max`.
const MIN: i64 = 100;
const MAX: i64 = 101;

pub(crate) fn register(hooks: &mut Hooks, release: u32) {
    if release <= 17 {
        hooks.op("extract").infer(infer_extracted);
    }
    hooks.upgrade("ElementAccess", access_by_position);
    hooks.upgrade("NeutralAccumulator", add_accumulator);
    hooks.upgrade("KindByName", |op| set_kind(op, op.get("kind")?.as_str()?));
    hooks.upgrade("KindByType", |op| match case_number(op.get("kind"))? {
        MIN => set_kind(op, "min"),
        MAX => set_kind(op, "max"),
        _ => None,
    });
    hooks.upgrade("InBounds", |op| {
        let rank = op
            .get("permutation_map")
            .filter(|_| op.get("in_bounds").is_none())?
            .as_affine_map()?
            .results()
            .len();
        op.set("in_bounds", op.context().array_attr(vec![op.context().bool_attr(false); rank]));
        Some(())
    });
    hooks.upgrade("ContractionMasks", |op| match op.operands().len() {
        5 => op.give_up("a contraction has no masks of its own today"),
        _ => None,
    });
    hooks.upgrade("NoIndexElements", |op| match op.result()?.element_or_self().is_index() {
        true => op.give_up("its successor is an intrinsic of LLVM, which has no `index`"),
        false => None,
    });
    hooks.upgrade("ScalableShuffle", |op| match op.operand(0)?.ty().is_scalable() {
        true => op.give_up("scalable vectors cannot be shuffled today"),
        false => None,
    });
}

fn infer_extracted(op: &mut OpBuilder<'_>) -> Result {
    let taken = op.get("static_position").and_then(Attr::as_i64s).map_or(0, <[i64]>::len);
    let source = op.ty("source").filter(|ty| ty.is_vector()).ok_or_else(|| op.error("needs a vector"))?;
    let (element, rest) = (source.element_or_self(), dimensions(source));
    op.add_type(
        "result",
        match rest.get(taken..) {
            None | Some([]) => element,
            Some(rest) => vector_of(op.context(), rest, element),
        },
    );
    Ok(())
}

/// Turns `extractelement` into `extract`, and `insertelement` into `insert`.
fn access_by_position(op: &mut Draft<'_>) -> Option<()> {
    let (name, others) =
        if op.name() == "vector.extractelement" { ("vector.extract", 1) } else { ("vector.insert", 2) };
    let (index, position) = (op.context().index_type(), op.operand(others));
    if let Some(position) = position.filter(|position| position.ty() != index) {
        op.operands_mut()[others] = op.add_op("arith.index_castui", &[position], &[], index);
    }
    op.rename(name);
    op.set("static_position", op.context().dense_array_attr(64, position.map(|_| DYNAMIC).as_slice()));
    Some(())
}

fn set_kind(op: &mut Draft<'_>, name: &str) -> Option<()> {
    let is_float = op.result()?.element_or_self().is_float();
    let case = match name {
        "minf" => "minimumf",
        "maxf" => "maximumf",
        "min" => {
            if is_float {
                "minimumf"
            } else {
                "minsi"
            }
        }
        "max" => {
            if is_float {
                "maximumf"
            } else {
                "maxsi"
            }
        }
        other => other,
    };
    op.set("kind", op.env().enum_attr("vector.kind", case)?);
    Some(())
}

/// Gives `multi_reduction` the accumulator that changes nothing.
fn add_accumulator(op: &mut Draft<'_>) -> Option<()> {
    let (context, ty) = (op.context(), op.result().filter(|_| op.operands().len() == 1)?);
    let (element, kind) = (ty.element_or_self(), op.env().case(op.get("kind")?)?);
    let highest = || Some(i64::MAX >> 64_u32.checked_sub(element.bit_width().unwrap_or(64))?);
    let neutral = match (element.as_float(), kind) {
        (Some(format), "add") => context.float_attr(Float::from_f64(format, -0.0)),
        (Some(format), "mul") => context.float_attr(Float::from_f64(format, 1.0)),
        (Some(format), "minimumf") => context.float_attr(Float::from_f64(format, f64::INFINITY)),
        (Some(format), "maximumf") => context.float_attr(Float::from_f64(format, f64::NEG_INFINITY)),
        (None, "add" | "or" | "xor" | "maxui") => context.integer_attr(0_i64, element),
        (None, "mul") => context.integer_attr(1_i64, element),
        (None, "and" | "minui") => context.integer_attr(-1_i64, element),
        (None, "minsi") => context.integer_attr(highest()?, element),
        (None, "maxsi") => context.integer_attr(!highest()?, element),
        _ => return op.give_up("it has no accumulator, and its kind has no neutral one"),
    };
    let mut accumulator = op.add_op("arith.constant", &[], &[("value", neutral)], element);
    if ty != element {
        accumulator = op.add_op("vector.broadcast", &[accumulator], &[], ty);
    }
    op.operands_mut().push(accumulator);
    Some(())
}

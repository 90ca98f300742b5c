//! Shapes, ranks and permutations.

use irglot_ir::DYNAMIC;
use irglot_mlir::engine::{Draft, DraftValue, Hooks};

/// How TOSA writes a size that is not known.
const UNKNOWN_SIZE: i64 = -1;

/// No shape has more entries.
const MOST_SIZES: u64 = 1024;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.upgrade("ShapeOperands", add_shape_operands);
    hooks.upgrade("EqualRanks", equalize_ranks);
    hooks.upgrade("Permutation", |op| {
        let Some(order) = constant_integers(op.operand(1)?) else {
            return op.give_up("its permutation is no constant");
        };
        op.operands_mut().truncate(1);
        op.set("perms", op.context().dense_array_attr(32, &order));
        Some(())
    });
    hooks.upgrade("VariableShape", |op| {
        let (context, ty) =
            (op.context(), op.get("type").filter(|_| op.get("var_shape").is_none())?.as_type()?);
        let sizes = written(ty.shape()?);
        let sizes_type = context.tensor_type(&[sizes.len() as i64], context.index_type());
        op.set("var_shape", context.dense_integers_attr(sizes_type, &sizes));
        op.set("type", context.type_attr(ty.element()?));
        Some(())
    });
    hooks.upgrade("EarlyTransposedConvolution", |op| {
        let is_dilated = op.integers("dilation").is_some_and(|steps| steps.iter().any(|&step| step != 1));
        if is_dilated || op.integers("out_pad")?.len() == 2 {
            return op.give_up("its dilation or its padding has no equivalent today");
        }
        op.take("dilation").map(drop)
    });
}

fn written(sizes: &[i64]) -> Vec<i64> {
    sizes.iter().map(|&size| if size == DYNAMIC { UNKNOWN_SIZE } else { size }).collect()
}

pub(super) fn constant_integers(value: DraftValue<'_>) -> Option<Vec<i64>> {
    value.constant()?.as_dense().filter(|dense| dense.count() <= MOST_SIZES)?.to_i64s()
}

/// Adds a `tosa.const_shape`.
pub(super) fn shape<'m>(op: &mut Draft<'m>, sizes: &[i64]) -> DraftValue<'m> {
    let (context, rank) = (op.context(), sizes.len() as i64);
    let values = context.dense_integers_attr(context.tensor_type(&[rank], context.index_type()), sizes);
    let ty = context.dialect_type("tosa.shape", [Some(context.integer_attr(rank, context.integer_type(32)))]);
    op.add_op("tosa.const_shape", &[], &[("values", values)], ty)
}

/// Adds the shape for a `tosa.reshape`, which can work out one size.
pub(super) fn new_shape<'m>(op: &mut Draft<'m>, sizes: &[i64]) -> Option<DraftValue<'m>> {
    if sizes.iter().filter(|&&size| size == DYNAMIC).count() > 1 {
        return op.give_up("it would need a `tosa.reshape` to several dynamic sizes");
    }
    Some(shape(op, &written(sizes)))
}

pub(super) fn reshape<'m>(
    op: &mut Draft<'m>,
    value: DraftValue<'m>,
    sizes: &[i64],
) -> Option<DraftValue<'m>> {
    let shape = new_shape(op, sizes)?;
    Some(op.add_op("tosa.reshape", &[value, shape], &[], value.ty().with_shape(sizes)))
}

fn add_shape_operands(op: &mut Draft<'_>) -> Option<()> {
    let names: &[&str] = match op.name() {
        _ if op.operands().len() != 1 => &[],
        "tosa.resize" if op.get("output_size").is_some() => {
            return op.give_up("it samples by another rule than today's");
        }
        "tosa.resize" => &["scale", "offset", "border"],
        "tosa.slice" => &["start", "size"],
        "tosa.tile" => &["multiples"],
        _ => &["new_shape"],
    };
    for name in names {
        let sizes = written(&op.integers(name)?);
        op.take(name);
        let shape = shape(op, &sizes);
        op.operands_mut().push(shape);
    }
    Some(())
}

/// An operand of a lower rank was broadcast as if it had leading dimensions of size 1.
fn equalize_ranks(op: &mut Draft<'_>) -> Option<()> {
    let inputs = if op.name() == "tosa.mul" { op.operands().get(..2)? } else { op.operands() }.to_vec();
    let rank = inputs.iter().map(|input| input.ty()).chain(op.result()).filter_map(|ty| ty.rank()).max()?;
    for (index, input) in inputs.into_iter().enumerate() {
        if let Some(sizes) = input.ty().shape().filter(|sizes| sizes.len() < rank) {
            op.operands_mut()[index] = reshape(op, input, &[&vec![1; rank - sizes.len()], sizes].concat())?;
        }
    }
    Some(())
}

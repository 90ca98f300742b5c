//! The traits that compare all the types of an op.

use irglot_ir::{DYNAMIC, Op, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TypeRule {
    SameType,
    SameOperandType,
    SameElementType,
    SameOperandElementType,
    SameShape,
    SameOperandShape,
    SameRank,
    Elementwise,
    Broadcastable,
}

impl TypeRule {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "same_type" => Self::SameType,
            "same_operand_type" => Self::SameOperandType,
            "same_element_type" => Self::SameElementType,
            "same_operand_element_type" => Self::SameOperandElementType,
            "same_shape" => Self::SameShape,
            "same_operand_shape" => Self::SameOperandShape,
            "same_rank" => Self::SameRank,
            "elementwise" => Self::Elementwise,
            "broadcastable" => Self::Broadcastable,
            _ => return None,
        })
    }

    /// What the op needs and does not have.
    pub fn unmet_need(self, op: Op<'_>) -> Option<&'static str> {
        let operands = op.operands().types();
        let all = operands.clone().chain(op.results().types());
        let has_operands = !op.operands().is_empty();
        let has_both = has_operands && !op.results().is_empty();
        // Every rule holds of one type, as most elementwise ops have.
        if has_both && all_equal(all.clone()) {
            return None;
        }
        let (holds, need) = match self {
            Self::SameType => (
                has_both
                    && all_equal(all.clone().map(Type::element_or_self))
                    && all_equal(all.clone().filter(|ty| ty.shape().is_some()).map(Type::encoding))
                    && have_compatible_shapes(all),
                "one type for all its operands and results",
            ),
            Self::SameOperandType => (all_equal(operands), "one type for all its operands"),
            Self::SameElementType => (
                has_both && all_equal(all.map(Type::element_or_self)),
                "one element type for all its operands and results",
            ),
            Self::SameOperandElementType => (
                has_operands && all_equal(operands.map(Type::element_or_self)),
                "one element type for all its operands",
            ),
            Self::SameShape => {
                (has_both && have_compatible_shapes(all), "one shape for all its operands and results")
            }
            Self::SameOperandShape => {
                (has_operands && have_compatible_shapes(operands), "one shape for all its operands")
            }
            Self::SameRank => {
                (all_equal(all.filter_map(Type::rank)), "one rank for all its operands and results")
            }
            Self::Elementwise => {
                (is_elementwise(op), "its vectors or tensors to be of one kind and shape, as all its results")
            }
            Self::Broadcastable => (broadcasts(op), "operands that broadcast to the shape of its results"),
        };
        (!holds).then_some(need)
    }
}

fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}

/// Whether none of the types is shaped, or all are and could have the same shape at run time.
fn have_compatible_shapes<'c>(types: impl Iterator<Item = Type<'c>> + Clone) -> bool {
    let shapes = types.clone().filter_map(Type::shape);
    let rank = shapes.clone().next().map_or(0, <[i64]>::len);
    all_equal(types.clone().map(Type::is_shaped))
        && all_equal(types.map(Type::is_scalable))
        && shapes.clone().all(|shape| shape.len() == rank)
        && (0..rank)
            .all(|axis| all_equal(shapes.clone().map(|shape| shape[axis]).filter(|&size| size != DYNAMIC)))
}

fn is_elementwise(op: Op<'_>) -> bool {
    let is_mapped = |ty: &Type<'_>| ty.is_vector() || ty.is_tensor();
    let (operands, results) = (op.operands().types().filter(is_mapped), op.results().types());
    if operands.clone().next().is_none() {
        return !results.clone().any(|ty| is_mapped(&ty));
    }
    let mapped = operands.chain(results.clone());
    results.len() > 0
        && mapped.clone().all(|ty| is_mapped(&ty))
        && all_equal(mapped.clone().map(|ty| (ty.is_vector(), ty.shape().is_some())))
        && have_compatible_shapes(mapped)
}

fn broadcasts(op: Op<'_>) -> bool {
    let all = op.operands().types().chain(op.results().types());
    if all.clone().any(Type::is_tensor) && all.clone().any(Type::is_vector) {
        return false;
    }
    // Reversed, since shapes are aligned at their last dimension.
    let mut common: Vec<i64> = Vec::new();
    let mut shapes = op.operands().types().filter_map(Type::shape).peekable();
    if shapes.peek().is_none() {
        return true;
    }
    for shape in shapes {
        common.resize(common.len().max(shape.len()), 1);
        for (known, &size) in common.iter_mut().zip(shape.iter().rev()) {
            match (*known, size) {
                (1, _) => *known = size,
                (_, 1 | DYNAMIC) => {}
                (DYNAMIC, _) => *known = size,
                _ if *known != size => return false,
                _ => {}
            }
        }
    }
    op.results().types().filter_map(Type::shape).all(|shape| {
        let agrees = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
        shape.len() >= common.len() && shape.iter().rev().zip(&common).all(agrees)
    })
}

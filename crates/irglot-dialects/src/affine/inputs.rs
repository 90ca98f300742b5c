//! Which values may be the dimensions and the symbols of a map.
//!
//! A symbol does not change within its affine scope, such as a function. A dimension may also be an affine
//! function of the induction variables of affine loops.

use irglot_ir::{Block, DYNAMIC, Op, Value, Values};
use irglot_mlir::engine::{Key, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_syntax::{counted, limits};

use super::map_of;
use crate::common::loops::constant_integer;
use crate::common::shaped::shape_of;

/// Follows a value that `user` takes back to where it comes from.
struct Trace<'a, 'm> {
    user: &'a OpInContext<'m>,
    steps_left: usize,
}

impl<'a, 'm> Trace<'a, 'm> {
    fn new(user: &'a OpInContext<'m>) -> Self {
        Self { user, steps_left: limits::AFFINE_TRACE }
    }

    /// Counts a step, and says whether the value gets the benefit of the doubt.
    fn gives_up(&mut self, value: Value<'m>) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left == 0 || value.ty().is_unknown() || value.defining_op().is_some_and(Op::is_opaque)
    }

    fn is_scope(&self, op: Op<'m>) -> bool {
        !matches!(op.name(), "affine.for" | "affine.if")
            && (op.is_opaque() || self.user.env().has_trait(op, "AffineScope"))
    }

    /// Whether the value is defined directly in the user's scope, or outside it.
    fn is_from_outside(&self, value: Value<'m>) -> bool {
        let Some(owner) = value.block().and_then(Block::parent_op) else { return true };
        let stop = self.user.ancestors().find(|&op| op.id() == owner.id() || self.is_scope(op));
        stop.is_none_or(|op| self.is_scope(op))
    }

    fn is_top_level(&self, value: Value<'m>) -> bool {
        value.block().and_then(Block::parent_op).is_none_or(|owner| self.is_scope(owner))
    }

    fn is_dimension(&mut self, value: Value<'m>) -> bool {
        if self.gives_up(value) || is_induction_variable(value) {
            return true;
        }
        match value.defining_op() {
            Some(source) if is_affine_function(source) => {
                self.is_from_outside(value) || source.operands().all(|operand| self.is_dimension(operand))
            }
            _ => self.is_symbol(value),
        }
    }

    fn is_symbol(&mut self, value: Value<'m>) -> bool {
        if self.gives_up(value) {
            return true;
        }
        value.ty().is_index()
            && (self.is_from_outside(value)
                || value.defining_op().is_some_and(|source| self.gives_symbol(source)))
    }

    fn gives_symbol(&mut self, source: Op<'m>) -> bool {
        let env = self.user.env();
        if env.has_trait(source, "ShapedDimOpInterface") {
            return self.is_size_symbol(source).unwrap_or(false);
        }
        let is_pure =
            ["constant", "pure", "recursive_effects"].iter().any(|name| env.has_trait(source, name));
        is_pure && source.operands().all(|operand| self.is_symbol(operand))
    }

    /// Whether the size that an op like `memref.dim` asks for is a symbol.
    fn is_size_symbol(&mut self, query: Op<'m>) -> Option<bool> {
        let mut container = query.operands().get(0)?;
        if self.is_top_level(container) || self.gives_up(container) {
            return Some(true);
        }
        let axis = usize::try_from(constant_integer(self.user, query.operands().get(1)?)?).ok()?;
        while let Some(cast) = container.defining_op().filter(|op| op.name() == "memref.cast") {
            container = cast.operands().get(0).filter(|source| source.ty().rank().is_some())?;
            if self.gives_up(container) {
                return Some(true);
            }
        }
        let source = self.user.view(container.defining_op()?)?;
        let sizes = match source.name() {
            "memref.alloc" => source.values("dynamicSizes"),
            "memref.view" | "memref.subview" => source.values("sizes"),
            _ => return None,
        };
        let shape = shape_of(container.ty());
        if *shape.get(axis)? != DYNAMIC {
            return Some(true);
        }
        let position = shape[..axis].iter().filter(|&&size| size == DYNAMIC).count();
        Some(self.is_symbol(sizes.get(position)?))
    }
}

fn is_induction_variable(value: Value<'_>) -> bool {
    match value.argument_of().and_then(Block::parent_op).map(Op::name) {
        Some("affine.for") => value.index() == 0,
        Some("affine.parallel") => true,
        _ => false,
    }
}

fn is_affine_function(op: Op<'_>) -> bool {
    matches!(op.name(), "affine.apply" | "affine.delinearize_index" | "affine.linearize_index")
}

pub(super) fn verify_count(op: &OpView<'_>, wanted: usize, count: usize) -> Result {
    ensure!(
        op,
        count == wanted,
        "needs {} for its dimensions and symbols, but has {count}",
        counted(wanted, "value")
    );
    Ok(())
}

/// Checks that the first `dimension_count` of `values` are dimensions, and the rest symbols.
pub(super) fn verify<'m>(op: &OpInContext<'m>, values: Values<'m>, dimension_count: usize) -> Result {
    for (position, value) in values.enumerate() {
        let mut trace = Trace::new(op);
        let (role, is_valid) = if position < dimension_count {
            ("dimension", trace.is_dimension(value))
        } else {
            ("symbol", trace.is_symbol(value))
        };
        if !is_valid {
            let error = op.error(format_args!("cannot use `{}` as an affine {role}", value.name()));
            return Err(error.with_note(value.span(), "it is defined here"));
        }
    }
    Ok(())
}

/// Checks that `values` are the inputs of the op's map `key`.
pub(super) fn verify_map<'m>(op: &OpInContext<'m>, key: Key<'_>, values: Values<'m>) -> Result {
    let map = map_of(op, key)?;
    verify_count(op, map.input_count(), values.len())?;
    verify(op, values, map.dimension_count())
}

/// `affine.apply` takes any values, as long as it does not pass a dimension off as a symbol.
pub(super) fn verify_apply<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    for value in op.operands().skip(map_of(op, "map")?.dimension_count()) {
        let mut trace = Trace::new(op);
        let is_dimension =
            !Trace::new(op).is_symbol(value) && trace.is_dimension(value) && trace.steps_left > 0;
        ensure!(op, !is_dimension, "cannot use the dimension `{}` as a symbol", value.name());
    }
    Ok(())
}

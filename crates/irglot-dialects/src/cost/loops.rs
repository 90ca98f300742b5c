//! How often ops run their regions.

use irglot_ir::semantics::{Runs, constant_scalar};
use irglot_ir::{Attr, DYNAMIC, Op, Value};
use irglot_mlir::engine::Env;
use irglot_shapes::{Comparison, Scalar, WhileLoop, trip_count};

use super::integers;
use super::opaque::{attribute, leading_attribute};

pub(super) fn runs<'m>(op: Op<'m>, is_first_region: bool, env: Env<'m>) -> Runs {
    let name = op.name().split_once('.').map_or(op.name(), |(_, name)| name);
    match (op.dialect(), name) {
        (_, "if" | "case" | "index_switch") => Runs::Maybe,
        ("scf", "for") => Runs::of_loop(counted(op, 1), false),
        ("scf", "parallel") => {
            Runs::of_loop(op.body().and_then(|body| counted(op, body.arguments().len())), false)
        }
        ("scf", "forall") => Runs::of_loop(forall_trips(op), false),
        ("affine", "for") => Runs::of_loop(affine_trips(op), false),
        ("stablehlo" | "mhlo", "while") => Runs::of_loop(While { op, env }.trips(), is_first_region),
        (
            _,
            "execute_region" | "alloca_scope" | "manual_computation" | "named_computation" | "async_start"
            | "fusion",
        ) => Runs::Times(1),
        _ => Runs::Unknown,
    }
}

fn product(mut trips: impl Iterator<Item = Option<u128>>) -> Option<u128> {
    trips.try_fold(1u128, |product, trips| Some(product.saturating_mul(trips?)))
}

/// A nest of `depth` loops, whose operands are the lower bounds, the upper bounds and the steps.
fn counted(op: Op<'_>, depth: usize) -> Option<u128> {
    let bound = |index: usize| {
        let constant =
            op.operands().get(index)?.defining_op().filter(|it| it.name().ends_with(".constant"))?;
        match constant_scalar::<()>(constant.attr("value")?, op.attr("unsignedCmp").is_some())? {
            Scalar::Constant(value, _) if !op.is_opaque() => Some(value),
            _ => None,
        }
    };
    product(
        (0..depth).map(|index| trip_count(bound(index)?, bound(depth + index)?, bound(2 * depth + index)?)),
    )
}

fn forall_trips(op: Op<'_>) -> Option<u128> {
    let list = |name| integers(op.attr(name)?).filter(|list| !list.contains(&DYNAMIC));
    let bounds =
        list("staticLowerBound")?.into_iter().zip(list("staticUpperBound")?).zip(list("staticStep")?);
    product(bounds.map(|((start, limit), step)| trip_count(start.into(), limit.into(), step.into())))
}

fn affine_trips(op: Op<'_>) -> Option<u128> {
    let bound = |name| match op.attr(name)?.as_affine_map()?.results() {
        [bound] => bound.as_constant().map(i128::from),
        _ => None,
    };
    trip_count(bound("lowerBoundMap")?, bound("upperBoundMap")?, op.attr("step")?.as_i64()?.into())
}

struct While<'m> {
    op: Op<'m>,
    env: Env<'m>,
}

impl<'m> While<'m> {
    fn returned(&self, region: usize, index: usize) -> Option<Value<'m>> {
        self.op.region(region)?.entry()?.last_op()?.operands().get(index)
    }

    fn direction(&self, compare: Op<'m>) -> Option<&'m str> {
        match compare.is_opaque() {
            true => after_name(compare)?.split(',').next(),
            false => self.env.case(attribute(compare, "comparison_direction", self.env)?),
        }
    }

    fn literal(&self, constant: Op<'m>) -> Option<Attr<'m>> {
        constant.attr("value").or_else(|| leading_attribute(after_name(constant)?, self.env))
    }
}

/// The custom syntax of an op without a definition.
fn after_name(op: Op<'_>) -> Option<&str> {
    Some(op.text().split_once(op.name())?.1.trim_start())
}

impl<'m> WhileLoop for While<'m> {
    type Value = Value<'m>;

    fn test(&self) -> Option<Value<'m>> {
        self.returned(0, 0)
    }

    fn initial(&self, index: usize) -> Option<Value<'m>> {
        self.op.operands().get(index)
    }

    fn next(&self, index: usize) -> Option<Value<'m>> {
        self.returned(1, index)
    }

    fn scalar(&self, value: Value<'m>) -> Option<Scalar<Value<'m>>> {
        let Some(op) = value.defining_op() else {
            return (value.argument_of()?.parent_op() == Some(self.op)).then(|| Scalar::State(value.index()));
        };
        let (left, right) = (op.operands().get(0), op.operands().get(1));
        Some(match op.name().split_once('.')?.1 {
            "constant" => constant_scalar(self.literal(op)?, false)?,
            "add" => Scalar::Add(left?, right?),
            "subtract" => Scalar::Subtract(left?, right?),
            "compare" => Scalar::Compare(Comparison::named(self.direction(op)?)?, left?, right?),
            _ => return None,
        })
    }
}

//! The constraints of StableHLO's specification that its ODS does not hold.

mod calls;
mod collective;
mod contraction;
mod control_flow;
mod dynamic;
mod elementwise;
mod indexing;
mod movement;
mod quantization;
mod reduction;

use irglot_ir::{Attr, Region, Type, Value, Values};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, Parameters, ensure};
use irglot_shapes::{Dim, WindowDim};

use super::types::{checked, verify_dims, verify_element};

pub(super) fn register(hooks: &mut Hooks) {
    elementwise::register(hooks);
    movement::register(hooks);
    indexing::register(hooks);
    dynamic::register(hooks);
    contraction::register(hooks);
    reduction::register(hooks);
    control_flow::register(hooks);
    collective::register(hooks);
    calls::register(hooks);
    quantization::register(hooks);
}

/// The type of an op's only result.
fn result<'m>(op: &OpView<'m>) -> Type<'m> {
    op.result(0).ty()
}

/// Checks the only result against the dimensions that a shape rule gives, and the elements of `like`.
fn verify_result<'m>(op: &OpView<'m>, wanted: irglot_shapes::Result<Vec<Dim>>, like: Type<'m>) -> Result {
    verify_dims(op, result(op), &checked(op, wanted)?)?;
    verify_element(op, result(op), like)
}

/// The dimension that an integer attribute names.
fn axis(op: &OpView<'_>, name: &str, ty: Type<'_>) -> Result<usize> {
    checked(op, irglot_shapes::axis(name, op.i64(name).unwrap_or(0), ty.rank().unwrap_or(0)))
}

fn is_set(op: &OpView<'_>, name: &str) -> bool {
    op.get(name).and_then(Attr::as_bool) == Some(true)
}

/// The parameters of an attribute, unless it is absent.
fn parameters<'m>(op: &OpView<'m>, name: &str) -> Option<Parameters<'m>> {
    op.env().attr_parameters(op.get(name)?)
}

/// The integers that a value holds, if a constant defines it.
fn constant_integers(op: &OpView<'_>, value: Value<'_>) -> Option<Vec<i64>> {
    let definer = value.defining_op().filter(|&it| op.env().has_trait(it, "constant"))?;
    definer.attr("value")?.as_dense()?.to_i64s()
}

fn is_scalar_predicate(ty: Type<'_>) -> bool {
    ty.rank() == Some(0) && ty.element_or_self().is_signless(1)
}

/// The bits in a tensor's element.
fn element_bits(ty: Type<'_>) -> u32 {
    let element = ty.element_or_self();
    match (element.as_complex(), crate::quant::Uniform::of(element)) {
        (Some(part), _) => 2 * part.bit_width().unwrap_or(0),
        (_, Some(uniform)) => uniform.storage.bit_width().unwrap_or(0),
        _ => element.bit_width().unwrap_or(0),
    }
}

/// What the one block of a region takes and returns.
struct Body<'m> {
    arguments: Values<'m>,
    returned: Values<'m>,
}

impl<'m> Body<'m> {
    /// `None` if any of that is unknown, or if the block lacks the terminator that other rules ask for.
    fn of(op: &OpView<'m>, region: Region<'m>) -> Option<Self> {
        let terminator = region.entry()?.last_op().filter(|it| it.name() == "stablehlo.return")?;
        let (arguments, returned) = (region.arguments(), terminator.operands());
        let is_doubtful = arguments.types().chain(returned.types()).any(|ty| op.env().doubts_part_of(ty));
        (!is_doubtful).then_some(Self { arguments, returned })
    }

    fn expect_counts(&self, op: &OpView<'m>, arguments: usize, returned: usize) -> Result {
        let actual = (self.arguments.len(), self.returned.len());
        ensure!(
            op,
            actual == (arguments, returned),
            "needs a region that takes {arguments} and returns {returned}, but it takes {} and returns {}",
            actual.0,
            actual.1
        );
        Ok(())
    }

    fn expect_predicate(&self, op: &OpView<'m>) -> Result {
        let returns_predicate = self.returned.len() == 1 && self.returned.types().all(is_scalar_predicate);
        ensure!(op, returns_predicate, "needs a region that returns one `tensor<i1>`");
        Ok(())
    }
}

/// The values of a `padding` attribute, low and high in turn.
fn padding(op: &OpView<'_>) -> Result<Vec<i64>> {
    let Some(padding) = op.get("padding").and_then(Attr::as_dense) else { return Ok(Vec::new()) };
    ensure!(
        op,
        matches!(padding.ty().shape(), Some([_, 2])),
        "needs two numbers in each row of its `padding`"
    );
    Ok(padding.to_i64s().unwrap_or_default())
}

/// A window of these sizes. `dilations` names the attributes for its base and for itself, if the op has them.
fn window(
    op: &OpView<'_>,
    sizes: &[Dim],
    padding: &[i64],
    dilations: Option<[&str; 2]>,
) -> Result<Vec<WindowDim>> {
    let count = sizes.len();
    let list = |name: &str| {
        let list = op.i64s(name);
        ensure!(op, list.is_empty() || list.len() == count, "needs {count} `{name}`, not {}", list.len());
        Ok(list)
    };
    let strides = list("window_strides")?;
    let (base, own) = match dilations {
        Some([base, own]) => (list(base)?, list(own)?),
        None => Default::default(),
    };
    let rows = padding.len() / 2;
    ensure!(op, rows == 0 || rows == count, "needs {count} rows of padding, not {rows}");
    Ok(WindowDim::from_lists(sizes, strides, padding, base, own))
}

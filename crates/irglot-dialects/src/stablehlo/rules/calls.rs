//! Custom calls and composites.

use std::collections::HashSet;

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_syntax::limits;

use crate::common::{function, verify_types};
use crate::stablehlo::attributes::integers;
use crate::stablehlo::types::{checked, compatible_shapes};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("custom_call").verify(verify_configuration).verify(verify_all_layouts).verify(verify_aliases);
    hooks.op("composite").verify(verify_composite_name).verify_symbols(verify_decomposition);
}

fn verify_configuration(op: &OpView<'_>) -> Result {
    let is_typed = op.case("api_version") == Some("API_VERSION_TYPED_FFI");
    let fits = op.get("backend_config").is_none_or(|config| config.as_dictionary().is_some() == is_typed);
    let wanted = if is_typed { "a dictionary" } else { "a string" };
    ensure!(op, fits, "needs {wanted} as its `backend_config` in this API version");
    Ok(())
}

/// The results as one type: a tuple, unless there is only one.
fn output<'m>(op: &OpView<'m>) -> Type<'m> {
    if op.results().len() == 1 { op.result(0).ty() } else { op.context().tuple_type(op.results().types()) }
}

fn verify_all_layouts(op: &OpView<'_>) -> Result {
    let has_layouts = op.has("operand_layouts");
    ensure!(
        op,
        has_layouts == op.has("result_layouts"),
        "needs layouts for both operands and results, or neither"
    );
    verify_layouts(op, "operand_layouts", op.operands().types())?;
    match output(op).as_tuple() {
        Some(members) => verify_layouts(op, "result_layouts", members),
        None => verify_layouts(op, "result_layouts", op.results().types()),
    }
}

fn verify_layouts<'m>(op: &OpView<'m>, name: &str, types: impl ExactSizeIterator<Item = Type<'m>>) -> Result {
    let Some(layouts) = op.get(name).and_then(Attr::as_array) else { return Ok(()) };
    ensure!(op, layouts.len() == types.len(), "needs {} `{name}`, not {}", types.len(), layouts.len());
    for (layout, ty) in layouts.zip(types) {
        ensure!(op, ty.as_tuple().is_none(), "cannot give a layout to the tuple {}", op.show(ty));
        let rank = if ty.is_shaped() { ty.rank() } else { Some(0) };
        let Some((axes, rank)) = layout.as_dense().and_then(|it| it.to_i64s()).zip(rank) else { continue };
        ensure!(op, axes.len() == rank, "needs a layout of {rank} dimensions for {}", op.show(ty));
        checked(op, irglot_shapes::distinct_axes("a layout", &axes, rank))?;
    }
    Ok(())
}

/// The part of nested tuples that a path of indices leads to.
fn member<'c>(ty: Type<'c>, path: &[i64]) -> Option<Type<'c>> {
    path.iter().try_fold(ty, |ty, &index| ty.as_tuple()?.nth(index.try_into().ok()?))
}

/// The number of memrefs in nested tuples. Aliases can make those huge, so only the first parts count.
fn count_buffers(ty: Type<'_>) -> usize {
    let mut pending = vec![ty];
    let parts = std::iter::from_fn(|| {
        pending.pop().inspect(|ty| pending.extend(ty.as_tuple().into_iter().flatten()))
    });
    parts.take(limits::EXPANSION).filter(|ty| ty.is_memref()).count()
}

fn verify_aliases(op: &OpView<'_>) -> Result {
    let mut outputs = HashSet::new();
    let aliases = op.get("output_operand_aliases").and_then(Attr::as_array).into_iter().flatten();
    let output = output(op);
    for alias in aliases.filter_map(|alias| op.env().attr_parameters(alias)) {
        let index = alias.i64("operandIndex").unwrap_or(0);
        let (from, to) = (integers(&alias, "operandTupleIndices"), integers(&alias, "outputTupleIndices"));
        let operand = usize::try_from(index).ok().and_then(|index| op.operands().get(index));
        let Some((given, made)) = operand.and_then(|it| member(it.ty(), from)).zip(member(output, to)) else {
            return Err(op.error("has an alias whose indices lead to no operand or no result"));
        };
        ensure!(op, given == made, "cannot alias {} with {}", op.show(made), op.show(given));
        outputs.extend(given.is_memref().then_some(to));
    }
    let operands: Vec<_> = op.operands().types().collect();
    let is_like = |ty: Type<'_>| {
        compatible_shapes(ty, output) && ty.element().map(Type::id) == output.element().map(Type::id)
    };
    let (holds, need) = match op.get("call_target_name").and_then(Attr::as_str) {
        Some("CreateBuffer") => {
            (operands.is_empty() && output.is_memref(), "must make one buffer of nothing")
        }
        Some("Pin") => (
            matches!(operands[..], [it] if it.is_tensor() && output.is_memref() && is_like(it)),
            "must turn one tensor into a buffer like it",
        ),
        Some("Unpin") => (
            matches!(operands[..], [it] if it.is_memref() && output.is_tensor() && is_like(it)),
            "must turn one buffer into a tensor like it",
        ),
        _ => (count_buffers(output) <= outputs.len(), "must alias each buffer that it gives with an operand"),
    };
    ensure!(op, holds, "{need}");
    Ok(())
}

fn verify_composite_name(op: &OpView<'_>) -> Result {
    let name = op.get("name").and_then(Attr::as_str).unwrap_or_default();
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "_$".contains(it))
    };
    let is_valid = name.split_once('.').is_some_and(|(namespace, _)| !namespace.contains('$'))
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.split('.').all(is_word);
    ensure!(op, is_valid, "needs a name with a namespace, such as `my_library.my_op`");
    Ok(())
}

fn verify_decomposition<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let target = function::resolve(op, verifier, "decomposition", "func.func")?;
    let Some((inputs, results)) = target.and_then(function::type_of).and_then(Type::as_function) else {
        return Ok(());
    };
    verify_types(op, "operand", op.operands().types(), "its decomposition takes", inputs)?;
    verify_types(op, "result", op.results().types(), "its decomposition returns", results)
}

//! The rules of the transformations that hold other ops.

use irglot_ir::{Attr, Block, Op};
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{OpTraits, Result, Verifier};

use super::SINCE;
use super::handles::{Kind, kind_of, may_be, verify_kinds, verify_single_consumers};
use crate::common::loops;
use crate::common::shaped::verify_type;

const YIELD: &str = "transform.yield";
const TOP_LEVEL: &str = "PossibleTopLevelTransformOpTrait";

/// The dialects that can be converted to LLVM's.
const CONVERTIBLE: [&str; 17] = [
    "amx",
    "arith",
    "cf",
    "complex",
    "func",
    "gpu",
    "index",
    "math",
    "memref",
    "mpi",
    "nvvm",
    "omp",
    "ptr",
    "ub",
    "vector",
    "x86vector",
    "xevm",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with(TOP_LEVEL).since(SINCE).verify_in_context(verify_scope);
    hooks.op("sequence").since(SINCE).verify_regions(verify_sequence);
    hooks
        .ops(&["alternatives", "tune.alternatives"])
        .since(SINCE)
        .verify_in_context(|op, _| loops::verify_yields(op, YIELD));
    hooks.op("alternatives").since(SINCE).verify(|op| {
        let mut arguments = op.region_arguments("alternatives");
        ensure!(
            op,
            !op.has("scope") || arguments.all(|it| it.len() == 1),
            "passes only its scope to each region"
        );
        Ok(())
    });
    hooks.op("tune.alternatives").verify_in_context(|op, _| {
        let count = op.regions().len() as i64;
        let fits = op.i64("selected_region_attr").is_none_or(|index| (0..count).contains(&index));
        ensure!(op, fits, "must select one of its {count} regions");
        Ok(())
    });
    hooks.op("foreach").since(SINCE).verify_in_context(|op, _| {
        verify_kinds(
            op,
            ["operands", "block arguments"],
            op.operands().types(),
            op.region_of("body").arguments().types(),
        )?;
        let Some(end) = loops::terminator(op, op.region_of("body"), YIELD)? else { return Ok(()) };
        verify_kinds(op, ["results", "yielded values"], op.results().types(), end.operands().types())
    });
    hooks.op("with_pdl_patterns").since(SINCE).verify_in_context(verify_patterns);
    hooks
        .op("apply_patterns")
        .since(SINCE)
        .verify_in_context(|op, _| verify_region(op, 0, "PatternDescriptorOpInterface"));
    hooks.op("apply_conversion_patterns").since(SINCE).verify_in_context(verify_conversion);
    hooks.op("apply_conversion_patterns.dialect_to_llvm").since(22).verify_in_context(|op, verifier| {
        let name = op.get("dialect_name").and_then(Attr::as_str).unwrap_or_default();
        // A project's own dialect may well have patterns.
        let is_foreign = !crate::is_built_in(name) && !verifier.is_strict();
        ensure!(op, is_foreign || CONVERTIBLE.contains(&name), "has no patterns that convert `{name}`");
        Ok(())
    });
    hooks.op("func.cast_and_call").since(SINCE).verify_in_context(|op, _| {
        ensure!(
            op,
            op.has("function") != op.has("function_name"),
            "needs either a handle to a function or its name"
        );
        verify_region(op, 0, "TypeConverterBuilderOpInterface")
    });
    hooks.op("structured.replace").since(SINCE).verify_in_context(verify_replacement);
    hooks.op("irdl.collect_matching").verify_in_context(|op, _| {
        let children = || op.body().into_iter().flat_map(Block::ops);
        let dialect = children().next().filter(|it| it.name() == "irdl.dialect" && it.next().is_none());
        let definitions = || dialect.and_then(Op::body).into_iter().flat_map(Block::ops).map(Op::name);
        let fits = definitions().filter(|&name| name == "irdl.operation").count() == 1
            && !definitions().any(|name| matches!(name, "irdl.type" | "irdl.attribute"));
        ensure!(op, fits, "must hold one `irdl.dialect`, with one op and no types or attributes");
        Ok(())
    });
    hooks.op("smt.constrain_params").verify_in_context(verify_constraints);
}

/// Checks that the ops of a block, but for its terminator, implement an interface.
pub(super) fn verify_children<'m>(op: &OpInContext<'m>, body: Block<'m>, interface: &str) -> Result {
    let fits = |child: Op<'m>| {
        let is_defined = op.view(child).is_some() && !child.is_opaque();
        !is_defined || op.env().has_trait(child, interface) || op.env().has_trait(child, "terminator")
    };
    match body.ops().find(|&child| !fits(child)) {
        Some(stray) => Err(op
            .error(format_args!("cannot hold `{}`, which is no `{interface}`", stray.name()))
            .with_note(stray.name_span(), "it is here")),
        None => Ok(()),
    }
}

fn verify_region(op: &OpInContext<'_>, index: usize, interface: &str) -> Result {
    op.region(index)
        .and_then(|region| region.entry())
        .map_or(Ok(()), |body| verify_children(op, body, interface))
}

/// The body takes the op's operands. At the top level there are none, and the interpreter gives the handles.
fn verify_scope<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let mut arguments = op.body().into_iter().flat_map(|body| body.arguments().types());
    let root = arguments.next().filter(|&ty| may_be(op, ty, Kind::Ops));
    let root = root.ok_or_else(|| op.error("needs a body whose first argument is a handle to ops"))?;
    if let Some(operand) = op.operands().next() {
        verify_type(op, "first block argument", root, operand.ty())?;
    }
    let mut count = 1;
    for ty in arguments {
        ensure!(
            op,
            ty.is_unknown() || kind_of(op, ty).is_some(),
            "takes handles and parameters, not {}",
            op.show(ty)
        );
        count += 1;
    }
    let is_nested = op.ancestors().any(|it| op.env().has_trait(it, TOP_LEVEL));
    ensure!(
        op,
        !is_nested || op.operands().len() == count,
        "is nested, so it needs an operand for each block argument"
    );
    Ok(())
}

fn verify_sequence<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    ensure!(op, op.has("root") || !op.has("extra_bindings"), "needs a root to have further operands");
    let Some(body) = op.body() else { return Ok(()) };
    verify_children(op, body, "TransformOpInterface")?;
    verify_single_consumers(op, body, verifier)?;
    loops::verify_yields(op, YIELD)
}

fn verify_patterns<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let is_nested = op.ancestors().any(|it| it.name() == op.name());
    ensure!(op, !is_nested, "cannot stand in another");
    let mut others = op.body().into_iter().flat_map(Block::ops).filter(|it| it.name() != "pdl.pattern");
    let is_top_level = |it: Op<'m>| verifier.definition(it).is_none() || op.env().has_trait(it, TOP_LEVEL);
    let fits = others.next().is_some_and(is_top_level) && others.next().is_none();
    ensure!(op, fits, "must hold patterns and one top-level transformation, such as `transform.sequence`");
    Ok(())
}

fn verify_conversion<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    ensure!(op, op.regions().len() <= 2, "has one or two regions");
    verify_region(op, 0, "ConversionPatternDescriptorOpInterface")?;
    let Some(converters) = op.region(1) else { return Ok(()) };
    ensure!(op, converters.blocks().flat_map(Block::ops).count() == 1, "needs one type converter");
    verify_region(op, 1, "TypeConverterBuilderOpInterface")
}

fn verify_replacement<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let replacement = op.body().and_then(Block::first_op).filter(|first| first.next().is_none());
    let replacement = replacement.ok_or_else(|| op.error("needs one op as the replacement"))?;
    let is_isolated =
        replacement.regions().len() == 0 || verifier.may_have_trait(replacement, OpTraits::ISOLATED);
    if replacement.operands().is_empty() && is_isolated {
        return Ok(());
    }
    Err(verifier.error(replacement, "is a replacement, so it can have no operands and must be isolated"))
}

fn verify_constraints<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(end) = loops::terminator(op, op.region_of("body"), "smt.yield")? else { return Ok(()) };
    ensure!(op, end.block().ops().all(|it| it.dialect() == "smt"), "can hold only ops of `smt`");
    let sorts = op.region_of("body").arguments().types().chain(end.operands().types());
    let counts = (op.region_of("body").arguments().len(), end.operands().len());
    ensure!(
        op,
        counts == (op.operands().len(), op.results().len()),
        "needs a block argument for each operand, and a yielded value for each result"
    );
    for (sort, parameter) in sorts.zip(op.operands().types().chain(op.results().types())) {
        let held = parameter.parameter(0).and_then(Attr::as_type).filter(|_| parameter.is("transform.param"));
        let width = held.and_then(|ty| Some(i64::from(ty.as_integer()?.0)));
        let fits = match sort.name() {
            _ if parameter.is("transform.any_param") => {
                sort.name().is_some_and(|name| name.starts_with("smt."))
            }
            Some("smt.int") => width.is_some(),
            Some("smt.bool") => width == Some(1),
            Some("smt.bv") => width == sort.parameter(0).and_then(Attr::as_i64),
            _ => false,
        };
        ensure!(
            op,
            fits || sort.is_unknown() || parameter.is_unknown(),
            "cannot model {} by {}",
            op.show(parameter),
            op.show(sort)
        );
    }
    Ok(())
}

//! The FLOPs, collectives and trip counts of the dialects that models are written in.

use irglot_ir::semantics::{
    Collective, Cost, Runs, Sweep, Work, byte_size, product, total_bytes, trip_count,
};
use irglot_ir::{Attr, Op, Region, Value};

use crate::Program;

impl Cost for Program {
    fn work(&self, op: Op<'_>) -> Option<Work> {
        work(op)
    }

    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        runs(op, body)
    }
}

const NO_RULE: Work = Work::Unknown("there is no rule for its FLOPs");

fn work(op: Op<'_>) -> Option<Work> {
    let (dialect, name) = op.name().split_once('.')?;
    let counted = |count: fn(Op<'_>) -> Option<Work>| match op.is_opaque() {
        true => Work::Unknown("it was read without a definition"),
        false => count(op).unwrap_or(Work::DYNAMIC),
    };
    Some(match (dialect, name) {
        (_, "constant" | "const") => Work::Constant(total_bytes(op.results())?),
        (_, "global") => Work::Constant(byte_size(op.attr("initial_value").or(op.attr("value"))?.ty()?)?),
        ("stablehlo" | "mhlo", _) => match name {
            "dot_general" if op.attr("dot_dimension_numbers").is_some_and(Attr::is_unknown) => NO_RULE,
            "convolution" if op.attr("dimension_numbers").is_some_and(Attr::is_unknown) => NO_RULE,
            "dot_general" => counted(dot_general),
            "dot" => counted(last_dimension_dot),
            "convolution" => counted(convolution),
            "all_reduce"
            | "all_gather"
            | "all_to_all"
            | "reduce_scatter"
            | "collective_permute"
            | "collective_broadcast" => counted(collective),
            "dynamic_conv" | "einsum" | "ragged_dot" => NO_RULE,
            "custom_call" if !is_annotation(op) => Work::Unknown("what a custom call does is not known"),
            _ => return None,
        },
        ("linalg", "generic") if op.is_opaque() || has_multiply_add(op) => counted(structured_dot),
        ("linalg", "dot" | "contract" | "mmt4d" | "batch_mmt4d") => counted(structured_dot),
        ("linalg", _) if ["matmul", "matvec", "vecmat"].iter().any(|kind| name.contains(kind)) => {
            counted(structured_dot)
        }
        ("linalg", _) if name.contains("conv_") => linalg_convolution(op, name).unwrap_or(NO_RULE),
        ("vector", "contract") => counted(structured_dot),
        ("tosa", "matmul") | ("tt", "dot") => counted(last_dimension_dot),
        ("tosa", _) if name.contains("conv") => NO_RULE,
        ("chlo", "ragged_dot") => NO_RULE,
        _ => return None,
    })
}

fn is_annotation(custom_call: Op<'_>) -> bool {
    let target = custom_call.attr("call_target_name").and_then(Attr::as_str).unwrap_or_default();
    target == "Sharding" || target.starts_with("SPMD") || target.starts_with("xla.sdy.")
}

fn integers(attr: Attr<'_>) -> Option<Vec<i64>> {
    match (attr.as_i64s(), attr.as_array()) {
        (Some(values), _) => Some(values.to_vec()),
        (_, Some(items)) => items.map(Attr::as_i64).collect(),
        _ => attr.as_dense()?.to_i64s(),
    }
}

fn operand_shape(op: Op<'_>, index: usize) -> Option<&[i64]> {
    op.operands().get(index)?.ty().shape()
}

fn result_shape(op: Op<'_>) -> Option<&[i64]> {
    op.results().next()?.ty().shape()
}

fn size(shape: &[i64], dimension: i64) -> Option<i64> {
    shape.get(usize::try_from(dimension).ok()?).copied().filter(|&size| size >= 0)
}

fn dot_general(op: Op<'_>) -> Option<Work> {
    const LHS_CONTRACTING: usize = 2;
    let contracted =
        op.attr("dot_dimension_numbers")?.parameter(LHS_CONTRACTING).map_or(Some(Vec::new()), integers)?;
    let lhs = operand_shape(op, 0)?;
    let sizes: Vec<i64> = contracted.iter().map(|&dimension| size(lhs, dimension)).collect::<Option<_>>()?;
    Some(Work::Dot(product(result_shape(op)?.iter().chain(&sizes))?))
}

fn last_dimension_dot(op: Op<'_>) -> Option<Work> {
    Some(Work::Dot(product(result_shape(op)?.iter().chain(operand_shape(op, 0)?.last()))?))
}

/// Whether a `linalg.generic` is a contraction: it reduces, and its body only multiplies and adds.
fn has_multiply_add(op: Op<'_>) -> bool {
    let Some(body) = op.body() else { return false };
    let mut steps = body.ops().map(Op::name).filter(|name| !name.starts_with("arith.ext"));
    let output_map = op.attr("indexing_maps").and_then(Attr::as_array).and_then(|mut maps| maps.next_back());
    matches!(steps.next(), Some("arith.mulf" | "arith.muli"))
        && matches!(steps.next(), Some("arith.addf" | "arith.addi"))
        && steps.next() == Some("linalg.yield")
        && output_map
            .and_then(Attr::as_affine_map)
            .is_some_and(|map| map.results().len() < map.dimension_count())
}

/// One multiply-add for each point of the loop nest.
fn structured_dot(op: Op<'_>) -> Option<Work> {
    let Some(maps) = op.attr("indexing_maps").and_then(Attr::as_array) else {
        // Each loop of a named product indexes two of the three operands, and a batch loop all three.
        let (lhs, output) = (operand_shape(op, 0)?, op.operands().next_back()?.ty().shape()?);
        let batch =
            if op.name().contains("batch") && !op.name().contains("reduce") { lhs.get(..1)? } else { &[] };
        let all = product(lhs.iter().chain(operand_shape(op, 1)?).chain(output))?;
        return Some(Work::Dot(all.checked_div(product(batch)?).unwrap_or(0).isqrt()));
    };
    let mut loops = foldhash::HashMap::default();
    for (map, operand) in maps.zip(op.operands()) {
        for (index, &size) in map.as_affine_map()?.results().iter().zip(operand.ty().shape().unwrap_or(&[])) {
            if let (Some(position), 0..) = (index.as_dimension(), size) {
                loops.insert(position, size);
            }
        }
    }
    let count = op.attr("indexing_maps")?.as_array()?.next()?.as_affine_map()?.dimension_count();
    product(loops.values()).filter(|_| loops.len() == count).map(Work::Dot)
}

/// The name gives the layouts, as in `conv_2d_nhwc_hwcf`. These ops have no padding.
fn linalg_convolution(op: Op<'_>, name: &str) -> Option<Work> {
    let (kernel, output) = (operand_shape(op, 1)?, op.operands().next_back()?.ty().shape()?);
    let layout = name.trim_end_matches("_q").rsplit('_').next()?;
    let kept = if name.starts_with("depthwise") { "cm" } else { "fg" };
    let is_summed = |index: usize| layout.len() != kernel.len() || !kept.contains(&layout[index..=index]);
    let summed = kernel.iter().enumerate().filter(|&(index, _)| is_summed(index)).map(|(_, size)| size);
    Some(Work::Convolution { depth: product(output.iter().chain(summed))?, sweeps: Vec::new() })
}

fn convolution(op: Op<'_>) -> Option<Work> {
    let (input, kernel, output) = (operand_shape(op, 0)?, operand_shape(op, 1)?, result_shape(op)?);
    let numbers = op.attr("dimension_numbers")?;
    let size_at = |shape, parameter| size(shape, numbers.parameter(parameter)?.as_i64()?);
    let spatial = |parameter| numbers.parameter(parameter).and_then(integers).unwrap_or_default();
    let setting = |name, index: usize, default| {
        op.attr(name).and_then(integers).and_then(|values| values.get(index).copied()).unwrap_or(default)
    };
    // The parameters are two dimensions and a list of spatial ones, for input, kernel and output.
    let depth = product(&[size_at(kernel, 3)?, size_at(output, 6)?, size_at(output, 7)?])?;
    let dimensions = spatial(2).into_iter().zip(spatial(5)).zip(spatial(8)).enumerate();
    let sweeps = dimensions.map(|(index, ((of_input, of_kernel), of_output))| {
        Some(Sweep {
            input: size(input, of_input)?,
            kernel: size(kernel, of_kernel)?,
            output: size(output, of_output)?,
            stride: setting("window_strides", index, 1),
            padding_low: setting("padding", 2 * index, 0),
            input_dilation: setting("lhs_dilation", index, 1),
            kernel_dilation: setting("rhs_dilation", index, 1),
        })
    });
    Some(Work::Convolution { depth, sweeps: sweeps.collect::<Option<_>>()? })
}

fn collective(op: Op<'_>) -> Option<Work> {
    let table = op.attr("replica_groups").or(op.attr("source_target_pairs")).and_then(Attr::as_dense);
    let width = table.and_then(|table| size(table.ty().shape()?, 1)).unwrap_or(0) as usize;
    let devices = table.and_then(|table| table.to_i64s()).unwrap_or_default();
    // Groups of different sizes are padded with -1.
    let size = (!devices.contains(&-1)).then_some(width as u64);
    let groups =
        devices.chunks(width.max(1)).map(|group| group.iter().copied().filter(|&device| device >= 0));
    let (kind, count) = (op.name().split_once('.')?.1, groups.len() as u64);
    Some(Work::Collective(Collective::new(kind, total_bytes(op.operands()), (count, size), groups)))
}

fn runs(op: Op<'_>, body: Region<'_>) -> Runs {
    let times = |count: Option<u128>| count.map_or(Runs::Unknown, Runs::Times);
    let name = op.name().split_once('.').map_or(op.name(), |(_, name)| name);
    match (op.dialect(), name) {
        _ if body.parent_op() != Some(op) => Runs::Times(1),
        (_, "if" | "case" | "index_switch") => Runs::Maybe,
        ("scf", "for") => {
            let bound = |index| constant(op.operands().get(index)?);
            times((|| trip_count(bound(0)?, bound(1)?, bound(2)?))())
        }
        ("scf", "forall") => times(forall_trips(op)),
        ("affine", "for") => times(affine_trips(op)),
        ("stablehlo" | "mhlo", "while") => {
            let is_condition = op.region(0) == Some(body);
            times(while_trips(op).map(|trips| trips + u128::from(is_condition)))
        }
        (
            _,
            "execute_region" | "alloca_scope" | "manual_computation" | "named_computation" | "async_start",
        ) => Runs::Times(1),
        _ => Runs::Unknown,
    }
}

fn constant(value: Value<'_>) -> Option<i64> {
    let attr = value.defining_op().filter(|op| op.name().ends_with(".constant"))?.attr("value")?;
    attr.as_i64().or_else(|| attr.as_dense().filter(|dense| dense.count() == 1)?.to_i64s()?.pop())
}

fn forall_trips(op: Op<'_>) -> Option<u128> {
    let list = |name| op.attr(name)?.as_i64s().filter(|_| !op.is_opaque());
    let bounds = list("staticLowerBound")?.iter().zip(list("staticUpperBound")?).zip(list("staticStep")?);
    bounds.into_iter().try_fold(1u128, |trips, ((&start, &limit), &step)| {
        let is_static = start != irglot_ir::DYNAMIC && limit != irglot_ir::DYNAMIC;
        Some(trips.saturating_mul(trip_count(start, limit, step).filter(|_| is_static)?))
    })
}

fn affine_trips(op: Op<'_>) -> Option<u128> {
    let bound = |name| match op.attr(name)?.as_affine_map()?.results() {
        [bound] => bound.as_constant(),
        _ => None,
    };
    trip_count(bound("lowerBoundMap")?, bound("upperBoundMap")?, op.attr("step")?.as_i64()?)
}

/// The turns of a loop that adds a constant to a counter while it is below another.
fn while_trips(op: Op<'_>) -> Option<u128> {
    let (condition, body) = (op.region(0)?.entry()?, op.region(1)?.entry()?);
    let test = condition.last_op()?.operands().next()?.defining_op()?;
    let direction = test.attr("comparison_direction")?;
    let counter = test.operands().next().filter(|counter| counter.argument_of() == Some(condition))?.index();
    let next = body.last_op()?.operands().get(counter)?.defining_op()?;
    if !is_less_than(direction)
        || !next.name().ends_with(".add")
        || next.operands().next() != body.arguments().get(counter)
    {
        return None;
    }
    let second = |op: Op<'_>| constant(op.operands().get(1)?);
    trip_count(constant(op.operands().get(counter)?)?, second(test)?, second(next)?)
}

fn is_less_than(direction: Attr<'_>) -> bool {
    const LT: i64 = 5;
    match direction.kind() {
        irglot_ir::AttrKind::Opaque { body, .. } => body.ends_with(" LT"),
        _ => direction
            .parameter(0)
            .is_some_and(|case| case.as_i64() == Some(LT) || case.as_str() == Some("LT")),
    }
}

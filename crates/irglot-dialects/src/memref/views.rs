//! The ops that give another view of the same memory.

use std::collections::HashMap;

use irglot_ir::{AffineExpr, Attr, AttrKind, DYNAMIC, Type, add_sizes, multiply_sizes};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{has_identity_layout, verify_identity_layout, verify_same_space};
use crate::common::shaped::{
    self, all_agree, shape_of, show_sizes, sizes_agree, verify_same_element, verify_type,
};
use crate::common::{index_list, reassociation, slice};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "BareMap",
        |parser, op, arguments| {
            op.set(arguments[0], op.context().affine_map_attr(parser.affine_map()?));
            Ok(())
        },
        |printer, op, arguments| {
            printer.commas(op.get(arguments[0]).and_then(Attr::as_affine_map), |printer, map| {
                printer.affine_map(map)
            });
        },
    );
    hooks.op("cast").verify(verify_cast);
    hooks.op("memory_space_cast").verify(|op| {
        let (from, to) = (op.ty("source"), op.ty("dest"));
        let agree = (from.shape(), from.layout()) == (to.shape(), to.layout());
        ensure!(op, agree, "can change only the memory space of {}", op.show(from));
        Ok(())
    });
    hooks.op("reinterpret_cast").verify(verify_reinterpret_cast);
    hooks.op("reshape").verify(shaped::verify_reshape).verify(|op| {
        verify_identity_layout(op, op.ty("source"))?;
        verify_identity_layout(op, op.ty("result"))
    });
    hooks.op("view").verify(|op| {
        let (from, to) = (op.ty("source"), op.ty("result0"));
        verify_identity_layout(op, from)?;
        verify_identity_layout(op, to)?;
        verify_same_space(op, from, to)?;
        shaped::verify_dynamic_sizes(op, "sizes")
    });
    hooks.op("subview").verify(verify_subview);
    hooks.op("transpose").verify(verify_transpose);
    hooks.op("expand_shape").verify(verify_expand);
    hooks.op("collapse_shape").verify(verify_collapse);
    hooks.op("extract_strided_metadata").verify(verify_metadata);
}

/// The strides and the offset of a memref; `None` if they cannot be known.
fn strides_of(op: &OpView<'_>, ty: Type<'_>) -> Result<Option<(Vec<i64>, i64)>> {
    // An unknown attribute that was taken for the memory space may be a layout.
    if ty.layout().is_none() && ty.memory_space().is_some_and(Attr::is_unknown) {
        return Ok(None);
    }
    let strides = ty.strides();
    let is_foreign = ty.layout().is_some_and(|layout| layout.as_affine_map().is_none());
    ensure!(op, strides.is_some() || is_foreign, "needs a strided layout, which {} lacks", op.show(ty));
    Ok(strides)
}

fn layout_error(op: &OpView<'_>, strides: &[i64], offset: i64) -> irglot_syntax::Diagnostic {
    let offset = if offset == DYNAMIC { "?".to_owned() } else { offset.to_string() };
    op.error(format_args!(
        "needs its result to have the layout `strided<{}, offset: {offset}>`",
        show_sizes(strides)
    ))
}

/// Checks the layout of the result, however it is spelled.
fn verify_strides(op: &OpView<'_>, strides: &[i64], offset: i64) -> Result {
    match strides_of(op, op.result(0).ty())? {
        Some(actual) if (&actual.0[..], actual.1) != (strides, offset) => {
            Err(layout_error(op, strides, offset))
        }
        _ => Ok(()),
    }
}

/// Checks that the layout of the result is spelled as `strided<…>`, with these numbers.
fn verify_strided_layout(op: &OpView<'_>, strides: &[i64], offset: i64) -> Result {
    let ty = op.result(0).ty();
    let is_spelled = matches!(ty.layout().map(Attr::kind), Some(AttrKind::Strided { .. }));
    if is_spelled || op.env().predates(16) {
        verify_strides(op, strides, offset)
    } else {
        Err(layout_error(op, strides, offset))
    }
}

fn verify_cast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("source"), op.ty("dest"));
    verify_same_element(op, from, to)?;
    verify_same_space(op, from, to)?;
    ensure!(op, from.rank().or(to.rank()).is_some(), "cannot cast between unranked memrefs");
    if from.rank().is_none() || to.rank().is_none() || from.layout() == to.layout() {
        return Ok(());
    }
    let Some((old, new)) = strides_of(op, from)?.zip(strides_of(op, to)?) else { return Ok(()) };
    let agree = all_agree(&old.0, &new.0) && sizes_agree(old.1, new.1);
    ensure!(op, agree, "cannot give {} the layout of {}", op.show(from), op.show(to));
    Ok(())
}

fn verify_reinterpret_cast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("source"), op.ty("result"));
    slice::verify_lists(op, 1, shape_of(to).len())?;
    verify_same_space(op, from, to)?;
    verify_same_element(op, from, to)?;
    let verify_claim = |noun: &str, claimed: &[i64], list: &str| {
        let holds = claimed
            .iter()
            .zip(op.i64s(list))
            .all(|(&claimed, &given)| claimed == DYNAMIC || claimed == given);
        ensure!(op, holds, "has the {noun} {}, unlike its result {}", show_sizes(op.i64s(list)), op.show(to));
        Ok(())
    };
    verify_claim("sizes", shape_of(to), "static_sizes")?;
    let Some((strides, offset)) = strides_of(op, to)? else { return Ok(()) };
    verify_claim("offset", &[offset], "static_offsets")?;
    verify_claim("strides", &strides, "static_strides")
}

fn verify_subview(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("source"), op.ty("result"));
    slice::verify(op, from, to)?;
    verify_same_space(op, from, to)?;
    let Some(((base, base_offset), (claimed, claimed_offset))) =
        strides_of(op, from)?.zip(strides_of(op, to)?)
    else {
        return Ok(());
    };
    let scaled = |(&entry, &stride)| multiply_sizes(entry, stride);
    let offset = op.i64s("static_offsets").iter().zip(&base).map(scaled).fold(base_offset, add_sizes);
    let mut strides: Vec<i64> = op.i64s("static_strides").iter().zip(&base).map(scaled).collect();
    if strides.len() > claimed.len() {
        strides = without_dropped(&strides, op.i64s("static_sizes"), &claimed);
    }
    // Up to LLVM 17, the layout of a result was compared only where the rank stayed, and then loosely.
    if (&claimed, claimed_offset) == (&strides, offset) || op.env().predates(18) {
        Ok(())
    } else {
        Err(layout_error(op, &strides, offset))
    }
}

/// The strides of the dimensions that a subview keeps. Which of size 1 it drops shows only in those it `claims`.
fn without_dropped(strides: &[i64], sizes: &[i64], claimed: &[i64]) -> Vec<i64> {
    let mut surplus = HashMap::<i64, isize>::new();
    strides.iter().for_each(|&stride| *surplus.entry(stride).or_default() += 1);
    claimed.iter().for_each(|&stride| *surplus.entry(stride).or_default() -= 1);
    let (mut kept, mut to_drop) = (Vec::new(), strides.len().saturating_sub(claimed.len()));
    for (&stride, &size) in strides.iter().zip(sizes) {
        match surplus.get_mut(&stride) {
            Some(count @ 1..) if size == 1 && to_drop > 0 => (*count, to_drop) = (*count - 1, to_drop - 1),
            _ => kept.push((stride, size)),
        }
    }
    // No choice fits the claim then, so any will do for the message.
    kept.extract_if(.., |&mut (_, size)| size == 1).take(to_drop).for_each(drop);
    kept.into_iter().map(|(stride, _)| stride).collect()
}

fn verify_transpose(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("in"), op.ty("result0"));
    let Some(map) = op.get("permutation").and_then(Attr::as_affine_map) else { return Ok(()) };
    let is_permutation = map.is_permutation() && map.dimension_count() == shape_of(from).len();
    ensure!(op, is_permutation, "needs a permutation of the dimensions of {}", op.show(from));
    let permuted = |list: &[i64]| -> Vec<i64> {
        map.results()
            .iter()
            .filter_map(AffineExpr::as_dimension)
            .filter_map(|axis| list.get(axis).copied())
            .collect()
    };
    let shape = permuted(shape_of(from));
    ensure!(op, shape == shape_of(to), "needs its result to have the sizes {}", show_sizes(&shape));
    verify_same_element(op, from, to)?;
    verify_same_space(op, from, to)?;
    let strides = strides_of(op, from)?.filter(|_| !op.env().predates(16));
    strides.map_or(Ok(()), |(strides, offset)| verify_strides(op, &permuted(&strides), offset))
}

/// The rules that expanding and collapsing share. Gives the source's strides and offset, if it has a layout.
fn verify_regrouped<'m>(
    op: &OpView<'m>,
    collapsed: Type<'m>,
    expanded: Type<'m>,
) -> Result<Option<(Vec<i64>, i64)>> {
    let keeps_count = collapsed.rank() != Some(0) || shape_of(expanded).iter().all(|&size| size == 1);
    ensure!(op, keeps_count, "needs every size of {} to be 1", op.show(expanded));
    let (from, to) = (op.ty("src"), op.ty("result"));
    verify_same_space(op, from, to)?;
    match strides_of(op, from)? {
        Some(_) if has_identity_layout(from) => {
            ensure!(op, to.layout().is_none(), "needs a result without a layout, not {}", op.show(to));
            Ok(None)
        }
        strides => Ok(strides),
    }
}

fn verify_expand(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("src"), op.ty("result"));
    let (groups, shape) = (reassociation::verify(op, from, to)?, shape_of(to));
    index_list::verify(op, "output_shape", "static_output_shape", Some(shape.len()))?;
    let mut sizes = shape.iter().zip(op.i64s("static_output_shape"));
    let agree = sizes.all(|(&size, &given)| size == DYNAMIC || size == given);
    ensure!(op, agree, "needs its `output_shape` to have the static sizes of {}", op.show(to));
    let Some((outer, offset)) = verify_regrouped(op, from, to)? else { return Ok(()) };
    let mut strides = vec![1; shape.len()];
    for (group, mut stride) in groups.into_iter().zip(outer) {
        for axis in group.rev() {
            strides[axis] = stride;
            stride = multiply_sizes(stride, shape[axis]);
        }
    }
    verify_strided_layout(op, &strides, offset)
}

fn verify_collapse(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("src"), op.ty("result"));
    let groups = reassociation::verify(op, to, from)?;
    let Some((inner, offset)) = verify_regrouped(op, to, from)? else { return Ok(()) };
    let mut strides = Vec::new();
    for group in groups {
        let stride = inner.get(group.clone()).and_then(|inner| joined_stride(&shape_of(from)[group], inner));
        strides.push(stride.ok_or_else(|| op.error("cannot join dimensions that are not contiguous"))?);
    }
    verify_strided_layout(op, &strides, offset)
}

/// The stride of several dimensions as one, unless they are known not to be contiguous.
fn joined_stride(sizes: &[i64], strides: &[i64]) -> Option<i64> {
    let innermost = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    // At run time a dynamic size may be 1, and then its stride means nothing.
    let joined =
        if innermost > 0 && sizes[innermost] == DYNAMIC { DYNAMIC } else { *strides.get(innermost)? };
    let mut wanted = joined;
    for axis in (1..sizes.len()).rev() {
        wanted = multiply_sizes(wanted, sizes[axis]);
        if sizes[axis - 1] != 1 && !sizes_agree(wanted, strides[axis - 1]) {
            return None;
        }
    }
    Some(joined)
}

fn verify_metadata(op: &OpView<'_>) -> Result {
    let source = op.ty("source");
    let base = op.context().memref_type(Some(&[]), source.element_or_self(), None, source.memory_space());
    verify_type(op, "base buffer", op.ty("base_buffer"), base)?;
    let fits = Some(op.values("sizes").len()) == source.rank();
    ensure!(op, fits, "needs a size and a stride for each dimension of {}", op.show(source));
    Ok(())
}

//! The rules of the ops that compute with elements.

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::VERSION_1;
use super::operands::{
    agree_beside, has_width, scalar, stored, unify, verify_elements, verify_ranks, verify_size,
    verify_storage, verify_zero_point,
};
use crate::common::shaped::{shape_of, shapes_agree, sizes_agree, verify_type};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("const").since(VERSION_1).verify(|op| {
        let Some(values) = op.get("values").and_then(|it| op.env().type_of(it)) else { return Ok(()) };
        ensure!(op, values.is_tensor(), "needs a tensor of values, not {}", op.show(values));
        verify_type(op, "values' element", values.element_or_self(), stored(op.ty("output")))
    });
    hooks.op("clamp").since(VERSION_1).verify(verify_clamp);
    hooks.op("select").since(VERSION_1).verify(|op| verify_elements(op, &["input2", "input3"]));
    hooks.op("table").since(VERSION_1).verify(verify_table);
    hooks.op("mul").since(VERSION_1).verify(verify_product).verify_in_context(|op, _| {
        let is_shifted = scalar(op, "shift", true).is_some_and(|shift| shift != 0);
        ensure!(op, !is_shifted || !op.ty("output").element_or_self().is_float(), "cannot shift floats");
        Ok(())
    });
    hooks
        .op("negate")
        .since(VERSION_1)
        .verify(|op| {
            verify_storage(op, "input1", "output")?;
            verify_shapes(op, "input1", "output")
        })
        .verify_in_context(|op, _| {
            verify_zero_point(op, "input1", "input1_zp")?;
            verify_zero_point(op, "output", "output_zp")
        });
    hooks.op("matmul").since(VERSION_1).verify(verify_factors).verify_in_context(|op, _| {
        verify_zero_point(op, "a", "a_zp")?;
        verify_zero_point(op, "b", "b_zp")
    });
    hooks.op("rescale").since(VERSION_1).verify(verify_rescale).verify_in_context(verify_rescaled_points);
    hooks.ops(&["fft2d", "rfft2d"]).since(VERSION_1).verify(verify_fourier);
    hooks.op("rfft2d").since(VERSION_1).verify(|op| {
        verify_shapes(op, "output_real", "output_imag")?;
        match unify(op, &[("input_real", "NHW"), ("output_real", "NH_")])?('W') {
            DYNAMIC => Ok(()),
            width => verify_size(op, "output_real", 2, (width / 2 + 1).into()),
        }
    });
    hooks.ops(&["cast_from_block_scaled", "cast_to_block_scaled"]).verify(|op| {
        verify_shapes(op, "input_data", "output_data")?;
        verify_blocks(
            op,
            "input_data",
            if op.declares("input_scale") { "input_scale" } else { "output_scale" },
        )
    });
    hooks.op("matmul_t_block_scaled").verify(verify_scaled_product);
}

fn verify_shapes(op: &OpView<'_>, first: &str, second: &str) -> Result {
    ensure!(
        op,
        shapes_agree(op.ty(first), op.ty(second)),
        "needs one shape for its `{first}` and its `{second}`"
    );
    Ok(())
}

fn verify_clamp(op: &OpView<'_>) -> Result {
    let (element, Some(least), Some(most)) = (stored(op.ty("input")), op.get("min_val"), op.get("max_val"))
    else {
        return Ok(());
    };
    let is_unsigned = element.is_unsigned() || has_width(element, 1);
    let are_elements = [least, most].iter().all(|bound| bound.ty() == Some(element));
    ensure!(op, are_elements, "needs bounds of {}", op.show(element));
    let integer = |bound: Attr<'_>| {
        Some(bound.as_integer()?.clone().wrapped(element.bit_width()?, !is_unsigned).to_big())
    };
    let is_ordered = match least.as_float().zip(most.as_float()) {
        Some((least, most)) => least.to_f64() <= most.to_f64(),
        None => integer(least) <= integer(most),
    };
    ensure!(op, is_ordered, "needs numbers as bounds, and a `min_val` no greater than its `max_val`");
    Ok(())
}

fn verify_table(op: &OpView<'_>) -> Result {
    verify_ranks(op, "input1", "output")?;
    let mut sizes = shape_of(op.ty("input1")).iter().zip(shape_of(op.ty("output")));
    ensure!(op, sizes.all(|(from, &to)| to == DYNAMIC || *from == to), "must give the shape of its input");
    Ok(())
}

fn verify_product(op: &OpView<'_>) -> Result {
    let [left, right, result] = ["input1", "input2", "output"].map(|name| op.ty(name).element_or_self());
    let widens = left.is_integer() && result.is_integer() && left.bit_width() <= result.bit_width();
    let fits = left == right && (left == result || widens);
    ensure!(op, fits, "cannot multiply {} by {} to give {}", op.show(left), op.show(right), op.show(result));
    verify_ranks(op, "input1", "input2")?;
    verify_ranks(op, "input1", "output")?;
    verify_ranks(op, "input2", "output")?;
    let mut sizes = shape_of(op.ty("input1")).iter().zip(shape_of(op.ty("input2")));
    ensure!(
        op,
        sizes.all(|(&a, &b)| a == 1 || b == 1 || sizes_agree(a, b)),
        "cannot broadcast its factors to one shape"
    );
    Ok(())
}

fn verify_factors(op: &OpView<'_>) -> Result {
    let [a, b] = ["a", "b"].map(|name| op.ty(name).element_or_self());
    let quantized_width = |ty: Type<'_>| ty.is("quant.uniform").then(|| stored(ty).bit_width());
    ensure!(
        op,
        quantized_width(a) == quantized_width(b),
        "needs both factors quantized to one width, or neither"
    );
    Ok(())
}

fn verify_rescale(op: &OpView<'_>) -> Result {
    for (value, point) in [("input", "input_zp"), ("output", "output_zp")] {
        let [element, zero] = [value, point].map(|name| stored(op.ty(name)));
        let fits = element.is_integer() && zero.is_integer() && element.bit_width() == zero.bit_width();
        ensure!(op, fits, "needs integers of one width in its `{value}` and its `{point}`");
    }
    let width = if op.get("scale32").and_then(Attr::as_bool) == Some(true) { 32 } else { 16 };
    let fits = has_width(op.ty("multiplier").element_or_self(), width);
    ensure!(op, fits, "needs multipliers of {width} bits for its `scale32`");
    verify_shapes(op, "input", "output")?;
    let Some(shape) = op.ty("input").shape() else { return Ok(()) };
    let channels = match op.get("per_channel").and_then(Attr::as_bool) {
        Some(true) => *shape.last().ok_or_else(|| op.error("needs a dimension to scale `per_channel`"))?,
        _ => 1,
    };
    ["multiplier", "shift"].into_iter().try_for_each(|part| verify_size(op, part, 0, channels.into()))
}

fn verify_rescaled_points<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    for (point, sign) in [("input_zp", "input_unsigned"), ("output_zp", "output_unsigned")] {
        let (ty, is_unsigned) =
            (op.ty(point).element_or_self(), op.get(sign).and_then(Attr::as_bool) == Some(true));
        let is_allowed = match scalar(op, point, !is_unsigned) {
            None | Some(0) => true,
            Some(zero) => has_width(ty, 8) || (has_width(ty, 16) && is_unsigned && zero == 1 << 15),
        };
        ensure!(
            op,
            is_allowed,
            "needs its `{point}` to be 0, unless it has 8 bits or is the unsigned 16-bit 32768"
        );
    }
    Ok(())
}

fn verify_fourier(op: &OpView<'_>) -> Result {
    ensure!(op, op.ty("output_real").element_or_self().is_float(), "needs floats");
    for &size in shape_of(op.ty("input_real")).iter().skip(1) {
        ensure!(
            op,
            size == DYNAMIC || size.count_ones() == 1,
            "needs powers of two as its height and width, not {size}"
        );
    }
    Ok(())
}

/// Checks that `scales` has one scale for each block in the last dimension of `data`.
fn verify_blocks(op: &OpView<'_>, data: &str, scales: &str) -> Result {
    let block = op.get("block_size").and_then(|it| it.parameter(0)?.as_i64()).unwrap_or(1).max(1);
    let Some((&last, outer)) = shape_of(op.ty(data)).split_last() else { return Ok(()) };
    let agree = agree_beside(outer.len(), op.ty(data), op.ty(scales));
    ensure!(op, agree, "needs its `{scales}` to have the outer sizes of its `{data}`");
    if last == DYNAMIC {
        return Ok(());
    }
    ensure!(op, last % block == 0, "cannot cut {last} elements into blocks of {block}");
    verify_size(op, scales, outer.len(), (last / block).into())
}

fn verify_scaled_product(op: &OpView<'_>) -> Result {
    verify_storage(op, "a_data", "b_data")?;
    let parts = [
        ("a_data", "NHC"),
        ("a_scale", "NHB"),
        ("b_data", "DWC"),
        ("b_scale", "DWB"),
        ("output_data", "NHW"),
    ];
    let size = unify(op, &parts)?;
    ensure!(op, size('D') == 1 || sizes_agree(size('D'), size('N')), "needs one matrix B, or one for each A");
    verify_blocks(op, "a_data", "a_scale")?;
    verify_blocks(op, "b_data", "b_scale")
}

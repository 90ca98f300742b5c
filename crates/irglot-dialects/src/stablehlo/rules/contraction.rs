//! Products, convolutions and other linear algebra.

use irglot_ir::Attr;
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};
use irglot_shapes::{self as shapes, Convolution, Dim, DotDimensions, FftKind};

use super::{constant_integers, is_set, padding, parameters, result, verify_result, window};
use crate::quant::Uniform;
use crate::stablehlo::dimensions;
use crate::stablehlo::types::{
    checked, compatible_elements, dims, verify_alike, verify_dims, verify_results,
};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["dot", "dot_general", "convolution", "dynamic_conv"]).verify(|op| {
        ensure!(op, precisions(op).count() <= 2, "takes one precision for each of its two operands");
        Ok(())
    });
    hooks.op("dot").verify(verify_dot);
    hooks.op("dot_general").verify(verify_dot_general);
    hooks.op("convolution").verify(|op| match convolve(op, &padding(op)?)? {
        Some(wanted) => verify_dims(op, result(op), &wanted),
        None => Ok(()),
    });
    hooks.op("dynamic_conv").verify_in_context(verify_dynamic_convolution);
    hooks.op("cholesky").verify(|op| {
        checked(op, shapes::cholesky(&dims(op.ty("a"))))?;
        verify_results(op, [op.ty("a")])
    });
    hooks.op("triangular_solve").verify(|op| {
        ensure!(op, op.case("transpose_a") != Some("TRANSPOSE_INVALID"), "needs a valid `transpose_a`");
        checked(op, shapes::triangular_solve(&dims(op.ty("a")), &dims(op.ty("b")), is_set(op, "left_side")))?;
        verify_results(op, [op.ty("b")])
    });
    hooks.op("fft").verify(verify_fft);
}

fn precisions<'m>(op: &OpView<'m>) -> impl Iterator<Item = Attr<'m>> {
    op.get("precision_config").and_then(Attr::as_array).into_iter().flatten()
}

fn verify_dot(op: &OpView<'_>) -> Result {
    let (lhs, rhs) = (dims(op.ty("lhs")), dims(op.ty("rhs")));
    ensure!(op, matches!((lhs.len(), rhs.len()), (1 | 2, 1 | 2)), "multiplies only vectors and matrices");
    let lhs_contracting = vec![lhs.len() as i64 - 1];
    let numbers = DotDimensions { lhs_contracting, rhs_contracting: vec![0], ..Default::default() };
    verify_dims(op, result(op), &checked(op, shapes::dot(&lhs, &rhs, &numbers))?)
}

fn verify_dot_general(op: &OpView<'_>) -> Result {
    let is_default = precisions(op).all(|precision| op.env().case(precision) == Some("DEFAULT"));
    ensure!(op, is_default || !op.has("algorithm"), "needs the default precision if it has an algorithm");
    let Some(numbers) = parameters(op, "dot_dimension_numbers") else { return Ok(()) };
    let numbers = dimensions::dot(&numbers);
    verify_dims(
        op,
        result(op),
        &checked(op, shapes::dot(&dims(op.ty("lhs")), &dims(op.ty("rhs")), &numbers))?,
    )
}

/// Checks a convolution's operands and attributes, and gives the dimensions of its result.
fn convolve(op: &OpView<'_>, padding: &[i64]) -> Result<Option<Vec<Dim>>> {
    let operands = [op.ty("lhs"), op.ty("rhs")];
    if operands.into_iter().all(|ty| Uniform::of(ty).is_none()) {
        verify_alike(op, operands.into_iter(), "element types", compatible_elements)?;
    }
    let Some(numbers) = parameters(op, "dimension_numbers") else { return Ok(None) };
    let dimensions = dimensions::convolution(&numbers);
    let (count, reversals) = (dimensions.input_spatial.len(), op.i64s("window_reversal").len());
    ensure!(op, reversals == 0 || reversals == count, "needs {count} `window_reversal`, not {reversals}");
    let convolution = Convolution {
        dimensions,
        window: window(op, &vec![Dim::Unknown; count], padding, Some(["lhs_dilation", "rhs_dilation"]))?,
        feature_groups: op.i64("feature_group_count").unwrap_or(1),
        batch_groups: op.i64("batch_group_count").unwrap_or(1),
    };
    let [input, kernel] = operands.map(dims);
    checked(op, shapes::convolution(&input, &kernel, &convolution)).map(Some)
}

fn verify_dynamic_convolution<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let padding = op.value("padding");
    convolve(op, &constant_integers(op, padding).unwrap_or_default())?;
    let rows = dims(op.ty("lhs")).len() as i64 - 2;
    ensure!(
        op,
        padding.ty().shape() == Some(&[rows, 2]),
        "needs {rows}x2 padding, not {}",
        op.show(padding.ty())
    );
    Ok(())
}

fn verify_fft(op: &OpView<'_>) -> Result {
    let operand = op.ty("operand");
    let element = operand.element_or_self();
    let (kind, produced) = match (op.case("fft_type"), element.as_complex()) {
        (Some("RFFT"), None) if matches!(element.bit_width(), Some(32 | 64)) => {
            (FftKind::Real, op.context().complex_type(element))
        }
        (Some("IRFFT"), Some(part)) => (FftKind::InverseReal, part),
        (Some("FFT"), Some(_)) => (FftKind::Forward, element),
        (Some("IFFT"), Some(_)) => (FftKind::Inverse, element),
        (case, _) => {
            let case = case.unwrap_or_default();
            return Err(op.error(format_args!("cannot apply {case} to elements of {}", op.show(element))));
        }
    };
    verify_result(op, shapes::fft(&dims(operand), kind, op.i64s("fft_length")), produced)
}

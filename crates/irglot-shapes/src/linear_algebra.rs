//! Batched matrix operations and Fourier transforms.

use crate::{Dim, Result, compatible, require, show};

/// The batch dimensions and the order of a batch of square matrices.
fn square(dims: &[Dim]) -> Result<(&[Dim], Dim)> {
    require!(dims.len() >= 2, "a matrix needs rank 2 or more, but the operand is {}", show(dims));
    let (batch, matrix) = dims.split_at(dims.len() - 2);
    require!(matrix[0].is_compatible(matrix[1]), "the last two dimensions of {} must be equal", show(dims));
    Ok((batch, matrix[0].merge(matrix[1]).unwrap_or(Dim::Unknown)))
}

/// Checks a Cholesky decomposition, whose result has the operand's dimensions.
pub fn cholesky(operand: &[Dim]) -> Result<()> {
    square(operand).map(|_| ())
}

/// Checks the solution of `a x = b` (`left_side`) or `x a = b`, which has the dimensions of `b`.
pub fn triangular_solve(a: &[Dim], b: &[Dim], left_side: bool) -> Result<()> {
    let (batch, order) = square(a)?;
    require!(a.len() == b.len(), "the operands {} and {} differ in rank", show(a), show(b));
    let shared = b[batch.len() + usize::from(!left_side)];
    require!(
        order.is_compatible(shared),
        "the matrix has order {order}, but the right-hand side has {shared} {}",
        if left_side { "rows" } else { "columns" }
    );
    require!(
        compatible(batch, &b[..batch.len()]),
        "the operands {} and {} differ in their batch dimensions",
        show(a),
        show(b)
    );
    Ok(())
}

/// The four Fourier transforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FftKind {
    /// Complex to complex (`FFT`).
    Forward,
    /// Complex to complex (`IFFT`).
    Inverse,
    /// Real to complex, keeping half of the last dimension (`RFFT`).
    Real,
    /// The inverse of `Real` (`IRFFT`).
    InverseReal,
}

/// The result of a Fourier transform over the last `lengths.len()` dimensions.
pub fn fft(operand: &[Dim], kind: FftKind, lengths: &[i64]) -> Result<Vec<Dim>> {
    let count = lengths.len();
    require!((1..=3).contains(&count), "fft_length must have 1 to 3 entries, but has {count}");
    require!(count <= operand.len(), "fft_length has {count} entries, but the operand is {}", show(operand));
    require!(lengths.iter().all(|&length| length >= 0), "fft_length {} has a negative entry", show(lengths));
    let last = lengths[count - 1];
    let half = if last == 0 { 0 } else { last / 2 + 1 };
    let (before, after) = match kind {
        FftKind::Forward | FftKind::Inverse => return Ok(operand.to_vec()),
        FftKind::Real => (last, half),
        FftKind::InverseReal => (half, last),
    };
    let mut expected = crate::known(lengths);
    expected[count - 1] = Dim::Known(before);
    require!(
        compatible(&operand[operand.len() - count..], &expected),
        "with fft_length {} the operand must end in the dimensions {}, but is {}",
        show(lengths),
        show(&expected),
        show(operand)
    );
    let mut result = operand.to_vec();
    result[operand.len() - 1] = Dim::Known(after);
    Ok(result)
}

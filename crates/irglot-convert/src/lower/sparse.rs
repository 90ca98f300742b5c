//! Operators on a sparse matrix, which travels as values, their columns, and where each row starts among them.

use super::Lowered;
use crate::Result;
use crate::call::Call;
use crate::program::Item;
use crate::stablehlo::Tensor;

/// The row of each stored value.
fn rows<'b>(columns: Tensor<'b>, starts: Tensor<'b>) -> Tensor<'b> {
    let places = columns.positions(0).reshape_axes(1..1, &[1]);
    starts.cast(places.element()).compare("LE", places).cast(places.element()).reduce("add", &[1]) - 1
}

pub(super) fn add<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [dense, values, columns, starts] = call.args()?;
    Ok(dense.scatter(&[rows(columns, starts), columns], values, Some("add")))
}

/// The sparse matrix times the transposed dense one, or the transpose of that. Single values are blocks of 1 by 1.
pub(super) fn dense<'b>(call: &Call<'_, 'b>) -> Lowered<'b> {
    let [dense, values, columns, starts] = call.args()?;
    let (height, width, count) = (values.size(1), values.size(2).max(1), dense.size(0));
    let met = dense.transpose(&[1, 0]).reshape(&[dense.size(1) / width, 1, width, count]).take(0, columns);
    let products = (values.reshape(&[values.size(0), height, width, 1]) * met).reduce("add", &[2]);
    let zeros = dense.scalar(0.0).broadcast_to(&[(starts.size(0) - 1).max(0), height, count]);
    let product = zeros.scatter(&[rows(columns, starts)], products, Some("add")).merge_axes(0..2);
    Ok(if call.flag("sparse_lhs")? { product } else { product.transpose(&[1, 0]) })
}

/// Of a square matrix.
pub(super) fn transpose<'b>(call: &Call<'_, 'b>) -> Result<Item<'b>> {
    let [values, columns, starts] = call.args()?;
    let [_, order] = columns.sort(0, true);
    let is_before =
        columns.compare("LT", starts.positions(0).cast(columns.element()).reshape_axes(1..1, &[1]));
    Ok(Item::tuple([
        values.take(0, order),
        rows(columns, starts).take(0, order).cast(columns.element()),
        is_before.cast(starts.element()).reduce("add", &[1]),
    ]))
}

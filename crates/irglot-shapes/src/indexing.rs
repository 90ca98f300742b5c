//! Gather and scatter, which mirror each other.

use crate::axes::{ascending, disjoint_axes, one_for_each_dimension, others};
use crate::{Dim, Result, distinct_axes, require, show};

/// The dimension numbers of a gather, under the names that HLO and StableHLO give them.
#[derive(Clone, Copy, Debug, Default)]
pub struct GatherDimensions<'a> {
    /// The result's dimensions that run within a slice.
    pub offset_dims: &'a [i64],
    /// The operand's dimensions that a slice drops.
    pub collapsed_slice_dims: &'a [i64],
    /// The operand's dimensions that are paired with `start_indices_batching_dims`.
    pub operand_batching_dims: &'a [i64],
    /// The dimensions of the indices that are paired with `operand_batching_dims`.
    pub start_indices_batching_dims: &'a [i64],
    /// The operand dimension that each element of an index vector moves along.
    pub start_index_map: &'a [i64],
    /// The dimension of the indices that holds index vectors; their rank if the vectors are scalars.
    pub index_vector_dim: i64,
}

/// The dimension numbers of a scatter, under the names that HLO and StableHLO give them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScatterDimensions<'a> {
    /// The dimensions of the updates that run within a window.
    pub update_window_dims: &'a [i64],
    /// The operand's dimensions that a window lacks.
    pub inserted_window_dims: &'a [i64],
    /// The operand's dimensions that are paired with `scatter_indices_batching_dims`.
    pub input_batching_dims: &'a [i64],
    /// The dimensions of the indices that are paired with `input_batching_dims`.
    pub scatter_indices_batching_dims: &'a [i64],
    /// The operand dimension that each element of an index vector moves along.
    pub scatter_dims_to_operand_dims: &'a [i64],
    /// The dimension of the indices that holds index vectors; their rank if the vectors are scalars.
    pub index_vector_dim: i64,
}

type Named<'a> = (&'static str, &'a [i64]);

/// What gather and scatter have in common, with each list under its name in the op at hand.
struct Indexing<'a> {
    window: Named<'a>,
    dropped: Named<'a>,
    operand_batching: Named<'a>,
    index_batching: Named<'a>,
    index_map: Named<'a>,
    index_vector_dim: i64,
}

/// The dimensions of a gather's result or of a scatter's updates.
struct Slices {
    /// Marks the operand's dimensions that a slice lacks.
    dropped: Vec<bool>,
    /// The sizes of the indices, without the index vector.
    batch: Vec<Dim>,
    /// Marks the dimensions that run within a slice; the others run over `batch`.
    in_window: Vec<bool>,
}

impl Indexing<'_> {
    fn check(&self, operand: &[Dim], indices: &[Dim]) -> Result<Slices> {
        let batch = self.batch(indices)?;
        ascending(self.window.0, self.window.1)?;
        ascending(self.dropped.0, self.dropped.1)?;
        let in_window = distinct_axes(self.window.0, self.window.1, batch.len() + self.window.1.len())?;
        let dropped = disjoint_axes(self.dropped, self.operand_batching, operand.len())?;
        // XLA lets an index move along a batching dimension; StableHLO adds a rule against that.
        distinct_axes(self.index_map.0, self.index_map.1, operand.len())?;
        let accounted = self.window.1.len() + self.dropped.1.len() + self.operand_batching.1.len();
        require!(
            accounted == operand.len(),
            "{}, {} and {} list {accounted} dimensions together, but the operand {} has rank {}",
            self.window.0,
            self.dropped.0,
            self.operand_batching.0,
            show(operand),
            operand.len()
        );
        self.check_batching(operand, indices)?;
        Ok(Slices { dropped, batch, in_window })
    }

    fn batch(&self, indices: &[Dim]) -> Result<Vec<Dim>> {
        let (vector_dim, rank) = (self.index_vector_dim, indices.len() as i64);
        require!(
            (0..=rank).contains(&vector_dim),
            "index_vector_dim must be from 0 to {rank}, the rank of the indices, but is {vector_dim}"
        );
        let mut batch = indices.to_vec();
        let vector = if vector_dim < rank { batch.remove(vector_dim as usize) } else { Dim::Known(1) };
        let (name, map) = self.index_map;
        require!(
            vector.may(|size| size == map.len() as i64),
            "{name} has length {}, but an index vector has length {vector}",
            map.len()
        );
        Ok(batch)
    }

    fn check_batching(&self, operand: &[Dim], indices: &[Dim]) -> Result<()> {
        let ((operand_name, in_operand), (index_name, in_indices)) =
            (self.operand_batching, self.index_batching);
        distinct_axes(index_name, in_indices, indices.len())?;
        require!(!in_indices.contains(&self.index_vector_dim), "{index_name} includes index_vector_dim");
        require!(in_operand.len() == in_indices.len(), "{operand_name} and {index_name} differ in length");
        for (&left, &right) in in_operand.iter().zip(in_indices) {
            let (a, b) = (operand[left as usize], indices[right as usize]);
            require!(
                a.is_compatible(b),
                "batching dimension {left} of the operand has size {a}, \
                 but dimension {right} of the indices has size {b}"
            );
        }
        Ok(())
    }
}

/// The result of a gather. A slice size that is chosen at run time is [`Dim::Unknown`].
pub fn gather(
    operand: &[Dim],
    indices: &[Dim],
    numbers: &GatherDimensions<'_>,
    slice_sizes: &[Dim],
) -> Result<Vec<Dim>> {
    let indexing = Indexing {
        window: ("offset_dims", numbers.offset_dims),
        dropped: ("collapsed_slice_dims", numbers.collapsed_slice_dims),
        operand_batching: ("operand_batching_dims", numbers.operand_batching_dims),
        index_batching: ("start_indices_batching_dims", numbers.start_indices_batching_dims),
        index_map: ("start_index_map", numbers.start_index_map),
        index_vector_dim: numbers.index_vector_dim,
    };
    one_for_each_dimension("slice_sizes", slice_sizes.len(), operand)?;
    let slices = indexing.check(operand, indices)?;
    for (index, (&size, &whole)) in slice_sizes.iter().zip(operand).enumerate() {
        require!(
            size.may(|size| size >= 0 && whole.may(|whole| size <= whole)),
            "the slice size in dimension {index} must be from 0 to {whole}, but is {size}"
        );
        require!(
            !slices.dropped[index] || size.may(|size| size <= 1),
            "dimension {index} is collapsed or batched, so its slice size must be 0 or 1, but is {size}"
        );
    }
    let mut offsets = others(slice_sizes, &slices.dropped);
    let mut batch = slices.batch.iter().copied();
    let next = |&in_window: &bool| if in_window { offsets.next() } else { batch.next() };
    Ok(slices.in_window.iter().filter_map(next).collect())
}

/// Checks a scatter, whose result has the operand's dimensions.
pub fn scatter(
    operand: &[Dim],
    indices: &[Dim],
    updates: &[Dim],
    numbers: &ScatterDimensions<'_>,
) -> Result<()> {
    let indexing = Indexing {
        window: ("update_window_dims", numbers.update_window_dims),
        dropped: ("inserted_window_dims", numbers.inserted_window_dims),
        operand_batching: ("input_batching_dims", numbers.input_batching_dims),
        index_batching: ("scatter_indices_batching_dims", numbers.scatter_indices_batching_dims),
        index_map: ("scatter_dims_to_operand_dims", numbers.scatter_dims_to_operand_dims),
        index_vector_dim: numbers.index_vector_dim,
    };
    let slices = indexing.check(operand, indices)?;
    let rank = slices.in_window.len();
    require!(updates.len() == rank, "the updates must have rank {rank}, but are {}", show(updates));
    for (&number, whole) in numbers.update_window_dims.iter().zip(others(operand, &slices.dropped)) {
        let size = updates[number as usize];
        require!(
            size.may(|size| whole.may(|whole| size <= whole)),
            "window dimension {number} of the updates has size {size}, more than the operand's {whole}"
        );
    }
    let scattered: Vec<Dim> = others(updates, &slices.in_window).collect();
    require!(
        crate::compatible(&scattered, &slices.batch),
        "outside their window the updates have the dimensions {}, but the indices have {}",
        show(&scattered),
        show(&slices.batch)
    );
    Ok(())
}

//! Opcodes that move elements without computing new ones.

use irglot_shapes::{self as shapes, Dim, GatherDimensions, Result, require};

use super::rule::{Rule, common_element, fail};
use crate::shape::{Array, Layout};
use crate::{Attribute, ElementType, Opcode, Shape};

impl Rule<'_> {
    pub(super) fn broadcast(&self) -> Result<Shape> {
        let (operand, dimensions) = (self.array(0)?, self.integers("dimensions"));
        let dims = match self.written {
            Some(_) => self.written_array()?.dims.clone(),
            // With no shape written, XLA takes the list as sizes to put in front.
            None => {
                require!(dimensions.iter().all(|&size| size >= 0), "a size is negative");
                return Ok(operand.with_dims([&shapes::known(dimensions), &operand.dims[..]].concat()));
            }
        };
        shapes::broadcast_in_dim(&operand.dims, &dims, dimensions, false)?;
        Ok(operand.with_dims(dims))
    }

    pub(super) fn reshape(&self) -> Result<Shape> {
        let (operand, result) = (self.array(0)?, self.written_array()?);
        shapes::reshape(&operand.dims, &result.dims)?;
        if self.opcode == Opcode::DynamicReshape {
            let (sizes, rank) = (self.operands.len() - 1, result.rank());
            require!(sizes == rank, "the result has rank {rank}, but {sizes} sizes are given");
            for (index, size) in (1..).zip(self.arrays(1..sizes + 1)?) {
                require!(
                    size.element == ElementType::S32,
                    "operand {index} must hold s32, but holds {}",
                    size.element
                );
            }
        }
        Ok(operand.with_dims(result.dims.clone()))
    }

    /// The inferred layout keeps the elements where they are.
    pub(super) fn transpose(&self) -> Result<Shape> {
        let (operand, permutation) = (self.array(0)?, self.integers("dimensions"));
        let dims = shapes::transpose(&operand.dims, permutation)?;
        let mut inverse = vec![0; permutation.len()];
        (0..).zip(permutation).for_each(|(to, &from)| inverse[from as usize] = to);
        let minor_to_major = operand.minor_to_major().iter().map(|&from| inverse[from as usize]).collect();
        let layout = Layout { minor_to_major, ..operand.layout.as_deref().cloned().unwrap_or_default() };
        Ok(Array::new(operand.element, dims, Some(layout)).into())
    }

    pub(super) fn reorder(&self) -> Result<Shape> {
        let dimensions = self.integers("dimensions");
        shapes::distinct_axes("`dimensions`", dimensions, self.array(0)?.rank())?;
        if self.opcode == Opcode::Shuffle {
            require!(!dimensions.is_empty(), "`dimensions` cannot be empty");
            require!(
                self.integers("shifts").len() == dimensions.len(),
                "`shifts` and `dimensions` differ in length"
            );
        }
        Ok(self.operands[0].clone())
    }

    pub(super) fn concatenate(&self) -> Result<Shape> {
        let arrays = self.arrays(0..self.operands.len())?;
        let element = arrays
            .iter()
            .try_fold(arrays[0].element, |element, array| common_element(element, array.element))?;
        let dims: Vec<&[Dim]> = arrays.iter().map(|array| array.dims.as_slice()).collect();
        Ok(Shape::array(element, shapes::concatenate(&dims, self.dimension()?)?))
    }

    pub(super) fn pad(&self) -> Result<Shape> {
        let (operand, value) = (self.array(0)?, self.array(1)?);
        require!(
            value.dims.is_empty(),
            "the padding value must be a scalar, but is {}",
            self.operands[1].brief()
        );
        let Some(Attribute::Padding(padding)) = self.attributes.get("padding") else {
            return fail("`padding` is missing");
        };
        Ok(Shape::array(
            common_element(operand.element, value.element)?,
            shapes::pad(&operand.dims, padding)?,
        ))
    }

    pub(super) fn slice(&self) -> Result<Shape> {
        let operand = self.array(0)?;
        let Some(Attribute::Slice(ranges)) = self.attributes.get("slice") else {
            return fail("`slice` is missing");
        };
        Ok(operand.with_dims(shapes::slice(&operand.dims, ranges)?))
    }

    pub(super) fn dynamic_slice(&self) -> Result<Shape> {
        let operand = self.array(0)?;
        self.start_indices(1, operand.rank())?;
        Ok(operand.with_dims(shapes::dynamic_slice(&operand.dims, self.integers("dynamic_slice_sizes"))?))
    }

    pub(super) fn dynamic_update_slice(&self) -> Result<Shape> {
        let (operand, update) = (self.array(0)?, self.array(1)?);
        self.start_indices(2, operand.rank())?;
        common_element(operand.element, update.element)?;
        shapes::dynamic_update_slice(&operand.dims, &update.dims)?;
        Ok(self.operands[0].clone())
    }

    /// The operands from `first` on: a scalar for each dimension, or as in 2018 one vector.
    fn start_indices(&self, first: usize, rank: usize) -> Result<()> {
        let count = self.operands.len() - first;
        if count == 1 && self.indices(first)?.rank() == 1 {
            let length = self.indices(first)?.dims[0];
            require!(
                length.may(|length| length == rank as i64),
                "there are {length} start indices, but the rank is {rank}"
            );
            return Ok(());
        }
        require!(count == rank, "there are {count} start indices, but the rank is {rank}");
        (first..self.operands.len())
            .try_for_each(|index| self.require_operand(index, &Shape::scalar(self.indices(first)?.element)))
    }

    pub(super) fn gather(&self) -> Result<Shape> {
        let (operand, indices) = (self.array(0)?, self.indices(1)?);
        let numbers = GatherDimensions {
            offset_dims: self.integers("offset_dims"),
            collapsed_slice_dims: self.integers("collapsed_slice_dims"),
            operand_batching_dims: self.integers("operand_batching_dims"),
            start_indices_batching_dims: self.integers("start_indices_batching_dims"),
            start_index_map: self.integers("start_index_map"),
            index_vector_dim: self.integer("index_vector_dim"),
        };
        let slice_sizes = shapes::known(self.integers("slice_sizes"));
        Ok(operand.with_dims(shapes::gather(&operand.dims, &indices.dims, &numbers, &slice_sizes)?))
    }

    pub(super) fn dimension_size(&self) -> Result<Shape> {
        let mut result = self.array(0)?.clone();
        let index = shapes::axis("`dimensions`", self.dimension()?, result.rank())?;
        let size = Shape::scalar(ElementType::S32);
        require!(
            result.dims[index].may(|size| size <= i32::MAX.into()),
            "the dimension's size does not fit in s32"
        );
        if self.opcode == Opcode::GetDimensionSize {
            return Ok(size);
        }
        self.require_operand(1, &size)?;
        result.dims[index] = result.dims[index].size().map_or(Dim::Unknown, Dim::Bounded);
        Ok(result.into())
    }

    pub(super) fn tuple_element(&self) -> Result<Shape> {
        let (tuple, index) = (self.operands[0], self.integer("index"));
        match tuple.at(&[index]) {
            Some(member) => Ok(member.clone()),
            None => fail(format!("the operand {} has no member {index}", tuple.brief())),
        }
    }

    pub(super) fn tuple_select(&self) -> Result<Shape> {
        self.require_operand(0, &Shape::scalar(ElementType::Pred))?;
        self.require_operand(2, self.operands[1])?;
        Ok(self.operands[1].clone())
    }

    pub(super) fn top_k(&self) -> Result<Shape> {
        let (operand, k) = (self.array(0)?, self.integer("k"));
        let mut dims = operand.dims.clone();
        let Some(last) = dims.last_mut() else { return fail("the operand cannot be a scalar") };
        require!(k >= 0 && last.may(|size| k <= size), "`k` must be from 0 to {last}, but is {k}");
        *last = Dim::Known(k);
        Ok(Shape::tuple([operand.with_dims(dims.clone()), Shape::array(ElementType::S32, dims)]))
    }
}

//! Dots, convolutions and the rest of linear algebra.

use irglot_shapes::{self as shapes, Dim, FftKind, Result, ShapeError, require, show};

use super::rule::{Rule, common_element, fail};
use crate::shape::Array;
use crate::{ElementType, Opcode, Shape};

const SIDES: [&str; 2] = ["lhs", "rhs"];

impl<'a> Rule<'a> {
    /// A product may have any element type that is written.
    fn product(&self, dims: Vec<Dim>) -> Result<Shape> {
        let element = match self.written {
            Some(_) => self.written_array()?.element,
            None => self.array(0)?.element.wider(self.array(1)?.element),
        };
        Ok(Shape::array(element, dims))
    }

    /// The dimensions of both factors, with a sparse one as if it were dense.
    fn dense_factors(&self) -> Result<[Vec<Dim>; 2]> {
        let mut factors = [self.array(0)?.dims.clone(), self.array(1)?.dims.clone()];
        let mut is_used = vec![false; self.operands.len()];
        for (side, dims) in SIDES.into_iter().zip(&mut factors) {
            let [sparsity, scaling] = ["sparsity_config", "block_scaling_config"]
                .map(|name| self.attributes.fields(name)?.fields(side));
            for (config, name) in [(sparsity, "idx"), (scaling, "scale_idx"), (scaling, "zero_idx")] {
                let Some(index) = config.and_then(|config| config.integer(name)) else { continue };
                require!(
                    (2..is_used.len() as i64).contains(&index),
                    "`{name}={index}` is not an operand after the factors"
                );
                self.array(index as usize)?;
                is_used[index as usize] = true;
            }
            if let Some(index) = scaling.and_then(|config| config.integer("scale_idx")) {
                let scale = self.array(index as usize)?;
                require!(scale.rank() == dims.len(), "the scale {scale:#} must have the rank of `{side}`");
            }
            if let Some(sparsity) = sparsity {
                let index =
                    shapes::axis("the sparsity", sparsity.integer("dimension").unwrap_or(0), dims.len())?;
                let &[kept @ 1..=i64::MAX, block @ 1..=i64::MAX] = sparsity.integers("sparsity") else {
                    return fail("a sparsity is two positive numbers, as in `2x4`");
                };
                require!(sparsity.integer("idx").is_some(), "the sparsity of `{side}` needs `idx`");
                dims[index] = dims[index].map(|size| Some(size.checked_mul(block)? / kept))?;
            }
        }
        match (2..is_used.len()).find(|&index| !is_used[index]) {
            Some(index) => {
                fail(format!("neither `sparsity_config` nor `block_scaling_config` uses operand {index}"))
            }
            None => Ok(factors),
        }
    }

    pub(super) fn dot(&self) -> Result<Shape> {
        let [lhs, rhs] = self.dense_factors()?;
        self.product(shapes::dot(&lhs, &rhs, &self.attributes.dot_dimensions())?)
    }

    pub(super) fn scaled_dot(&self) -> Result<Shape> {
        let arrays = self.arrays(0..4)?;
        let is_unscaled =
            |factor: &Array, scale: &Array| factor.element == ElementType::BF16 && scale.rank() == 0;
        require!(arrays[2].rank() + arrays[3].rank() > 0, "at least one scale must not be a scalar");
        for (factor, scale) in [(arrays[0], arrays[2]), (arrays[1], arrays[3])] {
            let divides = |(whole, part): (&Dim, &Dim)| {
                whole.may(|whole| part.may(|part| part > 0 && whole % part == 0))
            };
            require!(
                is_unscaled(factor, scale)
                    || (factor.rank() == scale.rank() && factor.dims.iter().zip(&scale.dims).all(divides)),
                "the scale's dimensions {} must divide the factor's {}",
                show(&scale.dims),
                show(&factor.dims)
            );
        }
        self.product(shapes::dot(&arrays[0].dims, &arrays[1].dims, &self.attributes.dot_dimensions())?)
    }

    /// One dimension of the left operand is cut into groups, whose sizes the third operand holds.
    pub(super) fn ragged_dot(&self) -> Result<Shape> {
        let (lhs, rhs, sizes, numbers) =
            (self.array(0)?, self.array(1)?, self.array(2)?, self.attributes.dot_dimensions());
        let &[ragged] = self.integers("lhs_ragged_dims") else {
            return fail("`lhs_ragged_dims` must have one entry");
        };
        shapes::axis("`lhs_ragged_dims`", ragged, lhs.rank())?;
        let Some(&groups) = sizes.dims.last() else { return fail("the group sizes cannot be a scalar") };
        let mut dims = shapes::dot(&lhs.dims, &rhs.dims, &numbers)?;
        let is_contracting = numbers.lhs_contracting.contains(&ragged);
        let is_free = !is_contracting && !numbers.lhs_batch.contains(&ragged);
        if sizes.rank() > 1 {
            let is_unpaired =
                |it: &i64| !numbers.lhs_batch.contains(it) && !numbers.lhs_contracting.contains(it);
            let of_its_kind = match is_free {
                true => (0..lhs.rank() as i64).filter(is_unpaired).collect(),
                false => numbers.lhs_contracting.clone(),
            };
            // Each position in the dimensions before the ragged one has groups of its own.
            let before = numbers.lhs_batch.iter().chain(&of_its_kind).take_while(|&&number| number != ragged);
            let expected: Vec<Dim> =
                before.map(|&number| lhs.dims[number as usize]).chain([groups]).collect();
            require!(
                shapes::compatible(&sizes.dims, &expected),
                "the group sizes must have the dimensions {}, but have {}",
                show(&expected),
                show(&sizes.dims)
            );
        }
        match *self.integers("rhs_group_dims") {
            [] if is_contracting => dims.insert(0, groups),
            [] if !is_free => {}
            [group] if is_free => {
                let index = shapes::axis("`rhs_group_dims`", group, rhs.rank())?;
                let is_paired = |number: &i64| {
                    numbers.rhs_batch.contains(number) || numbers.rhs_contracting.contains(number)
                };
                require!(!is_paired(&group), "the group dimension is also a batch or contracting dimension");
                require!(
                    rhs.dims[index].is_compatible(groups),
                    "there are {groups} group sizes for {} groups",
                    rhs.dims[index]
                );
                let free_after = (group + 1..rhs.rank() as i64).filter(|number| !is_paired(number)).count();
                dims.remove(dims.len() - 1 - free_after);
            }
            _ => {
                return fail(
                    "`rhs_group_dims` has one entry if the ragged dimension is a free one, and else none",
                );
            }
        }
        self.product(dims)
    }

    pub(super) fn convolution(&self) -> Result<Shape> {
        let Some(convolution) = self.attributes.convolution() else { return fail("`dim_labels` is missing") };
        let [input, kernel] = self.dense_factors()?;
        self.product(shapes::convolution(&input, &kernel, &convolution)?)
    }

    pub(super) fn fft(&self) -> Result<Shape> {
        let (operand, from) = (self.array(0)?, self.array(0)?.element);
        let complex = Some(from).filter(|from| from.is_complex());
        let (kind, element) = match self.attributes.word("fft_type") {
            Some("RFFT") => (FftKind::Real, from.complex()),
            Some("IRFFT") => (FftKind::InverseReal, complex.map(ElementType::real_part)),
            Some("IFFT") => (FftKind::Inverse, complex),
            _ => (FftKind::Forward, complex),
        };
        let wanted = if kind == FftKind::Real { "f32 or f64" } else { "complex" };
        let element = element
            .ok_or_else(|| ShapeError::new(format!("the elements must be {wanted}, but are {from}")))?;
        Ok(Shape::array(element, shapes::fft(&operand.dims, kind, self.integers("fft_length"))?))
    }

    fn matrix(&self, index: usize) -> Result<&'a Array> {
        let array = self.array(index)?;
        require!(
            array.element.real_part().is_float(),
            "the elements must be floating-point or complex, but are {}",
            array.element
        );
        Ok(array)
    }

    pub(super) fn cholesky(&self) -> Result<Shape> {
        shapes::cholesky(&self.matrix(0)?.dims).map(|()| self.operands[0].clone())
    }

    pub(super) fn triangular_solve(&self) -> Result<Shape> {
        let (a, b) = (self.matrix(0)?, self.matrix(1)?);
        require!(a.element == b.element, "the element types {} and {} differ", a.element, b.element);
        shapes::triangular_solve(&a.dims, &b.dims, self.attributes.flag("left_side"))?;
        require!(
            self.attributes.word("transpose_a").is_some(),
            "`transpose_a` must be NO_TRANSPOSE, TRANSPOSE or ADJOINT"
        );
        Ok(self.operands[1].clone())
    }

    /// All operands but the data, and the gradient of `batch-norm-grad`, have one entry for each feature.
    pub(super) fn batch_norm(&self) -> Result<Shape> {
        let data = self.array(0)?;
        require!(data.element.is_float(), "the elements must be floating-point, but are {}", data.element);
        let features =
            data.dims[shapes::axis("`feature_index`", self.integer("feature_index"), data.rank())?];
        let per_feature = data.with_dims(vec![features]);
        for (index, operand) in self.operands.iter().enumerate().skip(1) {
            let expected = if self.opcode == Opcode::BatchNormGrad && index == 4 {
                self.operands[0]
            } else {
                &per_feature
            };
            common_element(data.element, self.array(index)?.element)?;
            require!(
                operand.is_like(expected),
                "operand {index} must be {}, but is {}",
                expected.brief(),
                operand.brief()
            );
        }
        Ok(match self.opcode {
            Opcode::BatchNormInference => self.operands[0].clone(),
            _ => Shape::tuple([self.operands[0].clone(), per_feature.clone(), per_feature]),
        })
    }
}

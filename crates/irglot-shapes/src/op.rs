//! What an op does, in terms that all languages share, and the FLOPs that follow from it.

use crate::axes::others;
use crate::{Collective, Convolution, Dim, DotDimensions, WindowDim, distinct_axes};

/// The most positions of a kernel, times the dilation of its input, that are counted one by one.
const COUNTED_KERNEL: i128 = irglot_syntax::limits::COUNTED_KERNEL as i128;

/// An op that costs something. Operands have the dimensions that the computation sees, which a language may
/// store otherwise: broadcast, blocked or grouped.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum TensorOp {
    /// A matrix product.
    Dot { lhs: Vec<Dim>, rhs: Vec<Dim>, dimensions: DotDimensions },
    /// A convolution.
    Convolution { input: Vec<Dim>, kernel: Vec<Dim>, output: Vec<Dim>, convolution: Box<Convolution> },
    /// One multiply-add at each point of a loop nest, as in linalg.
    LoopNest { bounds: Vec<Dim>, is_convolution: bool },
    /// An exchange between devices.
    Collective(Box<Collective>),
    /// A kernel that states its own cost.
    Kernel { flops: u128 },
    /// Work that cannot be described, and why.
    Unknown(&'static str),
}

/// Counts of floating-point or integer operations, two for each multiply-add. They stop at `u128::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flops {
    /// In matrix products.
    pub dot: u128,
    /// In convolutions. As in XLA's cost analysis, padding and the holes of a dilated input are free.
    pub convolution: u128,
    /// What kernels state of themselves.
    pub declared: u128,
}

impl Flops {
    /// The cost of so many runs.
    #[must_use]
    pub fn times(self, runs: u128) -> Self {
        Self {
            dot: self.dot.saturating_mul(runs),
            convolution: self.convolution.saturating_mul(runs),
            declared: self.declared.saturating_mul(runs),
        }
    }

    /// The cost of both.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            dot: self.dot.saturating_add(other.dot),
            convolution: self.convolution.saturating_add(other.convolution),
            declared: self.declared.saturating_add(other.declared),
        }
    }

    /// All kinds together.
    pub fn total(self) -> u128 {
        self.dot.saturating_add(self.convolution).saturating_add(self.declared)
    }
}

/// A count, or why there is none.
type Count = Result<u128, &'static str>;

impl TensorOp {
    /// Why the cost of an op with dynamic dimensions is not known.
    pub const DYNAMIC: &str = "its shapes are not static";
    /// Why the cost of an invalid op is not known.
    pub const INVALID: &str = "its attributes do not fit its operands";
    /// Work for which nobody has written a description.
    pub const NO_RULE: Self = Self::Unknown("there is no rule for its FLOPs");

    /// The product of two matrices, or of two batches of them.
    pub fn matmul(lhs: Vec<Dim>, rhs: Vec<Dim>) -> Self {
        let batch: Vec<i64> = (0..lhs.len().min(rhs.len()) as i64 - 2).collect();
        let dimensions = DotDimensions {
            lhs_contracting: vec![lhs.len() as i64 - 1],
            rhs_contracting: vec![batch.len() as i64],
            lhs_batch: batch.clone(),
            rhs_batch: batch,
        };
        Self::Dot { lhs, rhs, dimensions }
    }

    /// A product in which each row meets just one of the matrices that `rhs` stacks along `rhs_groups`.
    pub fn ragged_dot(
        lhs: Vec<Dim>,
        mut rhs: Vec<Dim>,
        dimensions: DotDimensions,
        rhs_groups: &[i64],
    ) -> Self {
        for &group in rhs_groups {
            match usize::try_from(group).ok().and_then(|group| rhs.get_mut(group)) {
                Some(dim) => *dim = Dim::Known(1),
                None => return Self::Unknown(Self::INVALID),
            }
        }
        Self::Dot { lhs, rhs, dimensions }
    }

    /// What one run costs.
    ///
    /// # Errors
    /// The reason why that is not known.
    pub fn flops(&self) -> Result<Flops, &'static str> {
        let none = Flops::default();
        let in_dots = |steps| Flops { dot: steps, ..none }.times(2);
        let in_convolutions = |steps| Flops { convolution: steps, ..none }.times(2);
        match self {
            Self::Dot { lhs, rhs, dimensions } => dot_steps(lhs, rhs, dimensions).map(in_dots),
            Self::Convolution { input, kernel, output, convolution } => {
                convolution_steps(input, kernel, output, convolution).map(in_convolutions)
            }
            Self::LoopNest { bounds, is_convolution: false } => product(bounds.clone()).map(in_dots),
            Self::LoopNest { bounds, is_convolution: true } => product(bounds.clone()).map(in_convolutions),
            Self::Collective(_) => Ok(none),
            Self::Kernel { flops } => Ok(Flops { declared: *flops, ..none }),
            Self::Unknown(reason) => Err(reason),
        }
    }
}

fn size(dim: Dim) -> Count {
    dim.size().and_then(|size| size.try_into().ok()).ok_or(TensorOp::DYNAMIC)
}

fn product(dims: impl IntoIterator<Item = Dim>) -> Count {
    dims.into_iter().try_fold(1u128, |product, dim| Ok(product.saturating_mul(size(dim)?)))
}

fn at(dims: &[Dim], number: i64) -> Result<Dim, &'static str> {
    usize::try_from(number).ok().and_then(|index| dims.get(index).copied()).ok_or(TensorOp::INVALID)
}

/// The product of the dimensions that `numbers` does not name.
fn product_without(dims: &[Dim], numbers: &[i64]) -> Count {
    product(others(dims, &distinct_axes("", numbers, dims.len()).or(Err(TensorOp::INVALID))?))
}

fn dot_steps(lhs: &[Dim], rhs: &[Dim], numbers: &DotDimensions) -> Count {
    let lhs_paired = [&numbers.lhs_batch[..], &numbers.lhs_contracting].concat();
    let rhs_paired = [&numbers.rhs_batch[..], &numbers.rhs_contracting].concat();
    if lhs_paired.len() != rhs_paired.len() {
        return Err(TensorOp::INVALID);
    }
    let mut steps = product_without(lhs, &lhs_paired)?.saturating_mul(product_without(rhs, &rhs_paired)?);
    for (&left, &right) in lhs_paired.iter().zip(&rhs_paired) {
        let (left, right) = (size(at(lhs, left)?), size(at(rhs, right)?));
        // The sizes differ if one factor is sparse, and then its zeros are free.
        steps = steps.saturating_mul(left.or(right)?.min(right.or(left)?));
    }
    Ok(steps)
}

fn convolution_steps(input: &[Dim], kernel: &[Dim], output: &[Dim], convolution: &Convolution) -> Count {
    let numbers = &convolution.dimensions;
    let features = product_without(kernel, &numbers.kernel_spatial)?;
    let mut steps = features.saturating_mul(size(at(output, numbers.output_batch)?)?);
    let spatial = numbers.input_spatial.iter().zip(&numbers.kernel_spatial).zip(&numbers.output_spatial);
    for (index, ((&of_input, &of_kernel), &of_output)) in spatial.enumerate() {
        let window = convolution.window.get(index).ok_or(TensorOp::INVALID)?;
        let window = WindowDim { size: at(kernel, of_kernel)?, ..*window };
        steps = steps.saturating_mul(meetings(&window, at(input, of_input)?, at(output, of_output)?)?);
    }
    Ok(steps)
}

/// The pairs of an output position and a kernel position that fall on an element of the input.
fn meetings(window: &WindowDim, input: Dim, output: Dim) -> Count {
    let (input, kernel, output) = (size(input)? as i128, size(window.size)? as i128, size(output)? as i128);
    let [stride, holes, spread] =
        [window.stride, window.base_dilation, window.window_dilation].map(i128::from);
    if stride < 1 || holes < 1 {
        return Err(TensorOp::INVALID);
    } else if kernel * holes > COUNTED_KERNEL {
        return Err("its kernel is too large to count");
    }
    let last_element = (input - 1) * holes;
    let for_tap = |tap: i128| {
        // Output `o` reads the dilated input at `o * stride + offset`.
        let offset = tap * spread - i128::from(window.padding_low);
        let first = (stride - 1 - offset).div_euclid(stride).max(0);
        let last = (last_element - offset).div_euclid(stride).min(output - 1);
        // Whether that is an element repeats every `holes` outputs.
        let hits =
            (first..=last.min(first + holes - 1)).filter(|output| (output * stride + offset) % holes == 0);
        hits.map(|output| (last - output) / holes + 1).sum::<i128>()
    };
    Ok((0..kernel).map(for_tap).sum::<i128>() as u128)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meetings_agree_with_trying_every_pair() {
        for case in 0..4 * 3 * 3 * 4 * 3 * 2 {
            let mut digits = [4, 3, 3, 4, 3, 2].into_iter().scan(case, |rest, base| {
                let digit = *rest % base;
                *rest /= base;
                Some(digit + 1)
            });
            let [input, kernel, stride, padding, base_dilation, window_dilation] =
                [(); 6].map(|()| digits.next().unwrap());
            let (size, padding_low) = (Dim::Known(kernel), padding - 2);
            let window =
                WindowDim { size, stride, padding_low, padding_high: 0, base_dilation, window_dilation };
            let places = (0..5)
                .flat_map(|at| (0..kernel).map(move |tap| at * stride + tap * window_dilation - padding_low));
            let expected = places
                .filter(|place| place % base_dilation == 0 && (0..input).contains(&(place / base_dilation)));
            assert_eq!(meetings(&window, input.into(), 5.into()), Ok(expected.count() as u128), "{window:?}");
        }
    }
}

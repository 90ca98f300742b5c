//! Dot products and convolutions.

use crate::axes::{disjoint_axes, others};
use crate::{Dim, Result, ShapeError, WindowDim, distinct_axes, require, show};

/// Which dimensions of a dot's operands are paired.
#[derive(Clone, Debug, Default)]
pub struct DotDimensions {
    /// Dimensions of the left operand that are kept, and paired with `rhs_batch`.
    pub lhs_batch: Vec<i64>,
    /// Dimensions of the right operand that are kept, and paired with `lhs_batch`.
    pub rhs_batch: Vec<i64>,
    /// Dimensions of the left operand that are summed over.
    pub lhs_contracting: Vec<i64>,
    /// Dimensions of the right operand that are summed over.
    pub rhs_contracting: Vec<i64>,
}

/// The result of a general dot: the batch dimensions, then what is left of `lhs`, then of `rhs`.
pub fn dot(lhs: &[Dim], rhs: &[Dim], numbers: &DotDimensions) -> Result<Vec<Dim>> {
    let lhs_paired = disjoint_axes(
        ("the left batch list", &numbers.lhs_batch),
        ("the left contracting list", &numbers.lhs_contracting),
        lhs.len(),
    )?;
    let rhs_paired = disjoint_axes(
        ("the right batch list", &numbers.rhs_batch),
        ("the right contracting list", &numbers.rhs_contracting),
        rhs.len(),
    )?;
    paired("contracting", (lhs, &numbers.lhs_contracting), (rhs, &numbers.rhs_contracting))?;
    let mut result = paired("batch", (lhs, &numbers.lhs_batch), (rhs, &numbers.rhs_batch))?;
    result.extend(others(lhs, &lhs_paired).chain(others(rhs, &rhs_paired)));
    Ok(result)
}

/// The common sizes of two lists of dimensions, whose numbers are known to be in range.
fn paired(kind: &str, lhs: (&[Dim], &[i64]), rhs: (&[Dim], &[i64])) -> Result<Vec<Dim>> {
    require!(
        lhs.1.len() == rhs.1.len(),
        "the {kind} dimensions {} and {} differ in number",
        show(lhs.1),
        show(rhs.1)
    );
    let pair = |(&left, &right): (&i64, &i64)| {
        let (a, b) = (lhs.0[left as usize], rhs.0[right as usize]);
        a.merge(b).ok_or_else(|| {
            ShapeError::new(format!(
                "{kind} dimension {left} of the left operand has size {a}, \
                 but dimension {right} of the right operand has size {b}"
            ))
        })
    };
    lhs.1.iter().zip(rhs.1).map(pair).collect()
}

/// The role of each dimension of a convolution's input, kernel and output.
#[derive(Clone, Debug, Default)]
pub struct ConvolutionDimensions {
    /// The input's `b`.
    pub input_batch: i64,
    /// The input's `f`.
    pub input_feature: i64,
    /// The input's `0`, `1`, ….
    pub input_spatial: Vec<i64>,
    /// The kernel's `i`.
    pub kernel_input_feature: i64,
    /// The kernel's `o`.
    pub kernel_output_feature: i64,
    /// The kernel's `0`, `1`, ….
    pub kernel_spatial: Vec<i64>,
    /// The output's `b`.
    pub output_batch: i64,
    /// The output's `f`.
    pub output_feature: i64,
    /// The output's `0`, `1`, ….
    pub output_spatial: Vec<i64>,
}

impl ConvolutionDimensions {
    /// `bf01_oi01->bf01`, with so many spatial dimensions.
    pub fn channels_first(spatial: usize) -> Self {
        let spatial: Vec<i64> = (2..spatial as i64 + 2).collect();
        Self {
            input_feature: 1,
            input_spatial: spatial.clone(),
            kernel_input_feature: 1,
            kernel_spatial: spatial.clone(),
            output_feature: 1,
            output_spatial: spatial,
            ..Self::default()
        }
    }
}

/// Everything about a convolution but its operands.
#[derive(Clone, Debug)]
pub struct Convolution {
    /// The role of each dimension.
    pub dimensions: ConvolutionDimensions,
    /// One entry for each spatial dimension. A size of [`Dim::Unknown`] is taken from the kernel.
    pub window: Vec<WindowDim>,
    /// The number of groups into which the input's features are split.
    pub feature_groups: i64,
    /// The number of groups into which the input's batch is split.
    pub batch_groups: i64,
}

/// The result of a convolution.
pub fn convolution(input: &[Dim], kernel: &[Dim], convolution: &Convolution) -> Result<Vec<Dim>> {
    let Convolution { dimensions: ref numbers, ref window, batch_groups, .. } = *convolution;
    let spatial = numbers.input_spatial.len();
    let rank = spatial + 2;
    for (what, dims) in [("input", input), ("kernel", kernel)] {
        require!(
            dims.len() == rank,
            "with {spatial} spatial dimensions the {what} must have rank {rank}, but it is {}",
            show(dims)
        );
    }
    let roles = [
        ("the input", [numbers.input_batch, numbers.input_feature], &numbers.input_spatial),
        (
            "the kernel",
            [numbers.kernel_input_feature, numbers.kernel_output_feature],
            &numbers.kernel_spatial,
        ),
        ("the output", [numbers.output_batch, numbers.output_feature], &numbers.output_spatial),
    ];
    for (what, plain, own_spatial) in roles {
        let count = own_spatial.len();
        require!(count == spatial, "{what} has {count} spatial dimensions, but the input has {spatial}");
        distinct_axes(what, &[&plain, &own_spatial[..]].concat(), rank)?;
    }
    require!(
        window.len() == spatial,
        "the window has {} dimensions, but there are {spatial} spatial dimensions",
        window.len()
    );
    check_groups(input, kernel, convolution)?;

    let mut result = vec![Dim::Unknown; rank];
    result[numbers.output_batch as usize] =
        input[numbers.input_batch as usize].map(|batch| Some(batch / batch_groups))?;
    result[numbers.output_feature as usize] = kernel[numbers.kernel_output_feature as usize];
    for (index, window) in window.iter().enumerate() {
        let in_kernel = kernel[numbers.kernel_spatial[index] as usize];
        let size = window.size.merge(in_kernel).ok_or_else(|| {
            let size = window.size;
            ShapeError::new(format!(
                "in spatial dimension {index} the window has size {size}, but the kernel has size {in_kernel}"
            ))
        })?;
        let base = input[numbers.input_spatial[index] as usize];
        result[numbers.output_spatial[index] as usize] = WindowDim { size, ..*window }.positions(base)?;
    }
    Ok(result)
}

fn check_groups(input: &[Dim], kernel: &[Dim], convolution: &Convolution) -> Result<()> {
    let Convolution { dimensions: ref numbers, feature_groups, batch_groups, .. } = *convolution;
    let input_features = input[numbers.input_feature as usize];
    let kernel_inputs = kernel[numbers.kernel_input_feature as usize];
    let kernel_outputs = kernel[numbers.kernel_output_feature as usize];
    let splits = [
        ("feature", feature_groups, "the input's features", input_features),
        ("feature", feature_groups, "the kernel's output features", kernel_outputs),
        ("batch", batch_groups, "the input's batch", input[numbers.input_batch as usize]),
        ("batch", batch_groups, "the kernel's output features", kernel_outputs),
    ];
    for (kind, groups, what, dim) in splits {
        require!(groups > 0, "the {kind} group count must be positive, but is {groups}");
        require!(dim.may(|size| size % groups == 0), "{what} ({dim}) cannot be split into {groups} groups");
    }
    require!(
        feature_groups == 1 || batch_groups == 1,
        "the feature group count ({feature_groups}) and the batch group count ({batch_groups}) both exceed 1"
    );
    let per_group = input_features.map(|size| Some(size / feature_groups))?;
    require!(
        per_group.is_compatible(kernel_inputs),
        "the input has {per_group} features{}, but the kernel takes {kernel_inputs}",
        if feature_groups > 1 { " in each group" } else { "" }
    );
    Ok(())
}

//! Windows, and the roles of the dimensions in convolutions and dots.

use std::fmt;

use irglot_shapes::{Convolution, ConvolutionDimensions, DotDimensions, WindowDim};

use super::{Attribute, Attributes};
use crate::text::joined;

/// How a window moves over an operand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub(crate) dims: Vec<WindowDim>,
    pub(crate) reversed: Vec<bool>,
}

impl Window {
    /// The window in each dimension.
    pub fn dims(&self) -> &[WindowDim] {
        &self.dims
    }

    /// For each dimension, whether the kernel is read backwards.
    pub fn reversed(&self) -> &[bool] {
        &self.reversed
    }

    fn write_steps(
        &self,
        f: &mut fmt::Formatter<'_>,
        name: &str,
        step: fn(&WindowDim) -> i64,
    ) -> fmt::Result {
        if self.dims.iter().all(|dim| step(dim) == 1) {
            return Ok(());
        }
        write!(f, " {name}={}", joined(self.dims.iter().map(step), "x"))
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dims.is_empty() {
            return f.write_str("{}");
        }
        write!(f, "{{size={}", joined(self.dims.iter().map(|dim| dim.size), "x"))?;
        self.write_steps(f, "stride", |dim| dim.stride)?;
        if self.dims.iter().any(|dim| dim.padding_low != 0 || dim.padding_high != 0) {
            let padding = self.dims.iter().map(|dim| format!("{}_{}", dim.padding_low, dim.padding_high));
            write!(f, " pad={}", joined(padding, "x"))?;
        }
        self.write_steps(f, "lhs_dilate", |dim| dim.base_dilation)?;
        self.write_steps(f, "rhs_dilate", |dim| dim.window_dilation)?;
        if self.reversed.contains(&true) {
            write!(f, " rhs_reversal={}", joined(self.reversed.iter().map(|&is| u8::from(is)), "x"))?;
        }
        f.write_str("}")
    }
}

/// The role of each dimension in a convolution: `b01f_01io->b01f`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DimensionLabels {
    input: Labels,
    kernel: Labels,
    output: Labels,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Labels {
    text: String,
    lettered: [i64; 2],
    spatial: Vec<i64>,
}

impl Labels {
    fn new(text: &str, letters: [char; 2], spatial_count: usize, what: &str) -> Result<Self, String> {
        let wanted = || letters.into_iter().chain(('0'..='9').take(spatial_count));
        let positions: Option<Vec<i64>> = wanted().map(|label| Some(text.find(label)? as i64)).collect();
        match positions {
            Some(positions) if positions.len() == text.len() - text.matches('?').count() => Ok(Self {
                // XLA knows the dimensions only up to the last that has a role.
                text: text.trim_end_matches('?').to_owned(),
                lettered: [positions[0], positions[1]],
                spatial: positions[2..].to_vec(),
            }),
            _ => Err(format!("the {what}'s labels must have each of `{}` once", String::from_iter(wanted()))),
        }
    }
}

impl DimensionLabels {
    pub(crate) fn new(input: &str, kernel: &str, output: &str) -> Result<Self, String> {
        let spatial_count = input.bytes().filter(u8::is_ascii_digit).count();
        Ok(Self {
            input: Labels::new(input, ['b', 'f'], spatial_count, "input")?,
            kernel: Labels::new(kernel, ['i', 'o'], spatial_count, "kernel")?,
            output: Labels::new(output, ['b', 'f'], spatial_count, "output")?,
        })
    }

    /// The dimension that each label stands at.
    pub fn numbers(&self) -> ConvolutionDimensions {
        ConvolutionDimensions {
            input_batch: self.input.lettered[0],
            input_feature: self.input.lettered[1],
            input_spatial: self.input.spatial.clone(),
            kernel_input_feature: self.kernel.lettered[0],
            kernel_output_feature: self.kernel.lettered[1],
            kernel_spatial: self.kernel.spatial.clone(),
            output_batch: self.output.lettered[0],
            output_feature: self.output.lettered[1],
            output_spatial: self.output.spatial.clone(),
        }
    }
}

impl fmt::Display for DimensionLabels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}->{}", self.input.text, self.kernel.text, self.output.text)
    }
}

impl Attributes {
    /// The window, labels and groups of a convolution, or of a custom call that stands for one.
    pub(crate) fn convolution(&self) -> Option<Convolution> {
        let Attribute::DimensionLabels(labels) = self.get("dim_labels")? else { return None };
        Some(Convolution {
            dimensions: labels.numbers(),
            window: self.window("window").map(|window| window.dims.clone()).unwrap_or_default(),
            feature_groups: self.integer("feature_group_count").unwrap_or(1),
            batch_groups: self.integer("batch_group_count").unwrap_or(1),
        })
    }

    pub(crate) fn dot_dimensions(&self) -> DotDimensions {
        DotDimensions {
            lhs_batch: self.integers("lhs_batch_dims").to_vec(),
            rhs_batch: self.integers("rhs_batch_dims").to_vec(),
            lhs_contracting: self.integers("lhs_contracting_dims").to_vec(),
            rhs_contracting: self.integers("rhs_contracting_dims").to_vec(),
        }
    }
}

//! Sliding windows, as in pooling and convolution.

use crate::axes::one_for_each_dimension;
use crate::{Dim, Result, ShapeError, require};

/// How a window moves along one dimension. The default is a window of 1 that visits every element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WindowDim {
    /// The number of elements in the window.
    pub size: Dim,
    /// The distance between two positions of the window.
    pub stride: i64,
    /// Elements added before the operand, or removed if negative.
    pub padding_low: i64,
    /// Elements added after the operand, or removed if negative.
    pub padding_high: i64,
    /// The distance between the operand's elements (`lhs_dilate`).
    pub base_dilation: i64,
    /// The distance between the window's elements (`rhs_dilate`).
    pub window_dilation: i64,
}

impl Default for WindowDim {
    fn default() -> Self {
        let size = Dim::Known(1);
        Self { size, stride: 1, padding_low: 0, padding_high: 0, base_dilation: 1, window_dilation: 1 }
    }
}

impl WindowDim {
    /// A window from a list for each setting, in which what is missing has its default. `padding` is low and
    /// high in turn.
    pub fn from_lists(
        sizes: &[Dim],
        strides: &[i64],
        padding: &[i64],
        base_dilations: &[i64],
        window_dilations: &[i64],
    ) -> Vec<Self> {
        let dimension = |(index, &size): (usize, &Dim)| Self {
            size,
            stride: strides.get(index).copied().unwrap_or(1),
            padding_low: padding.get(2 * index).copied().unwrap_or(0),
            padding_high: padding.get(2 * index + 1).copied().unwrap_or(0),
            base_dilation: base_dilations.get(index).copied().unwrap_or(1),
            window_dilation: window_dilations.get(index).copied().unwrap_or(1),
        };
        sizes.iter().enumerate().map(dimension).collect()
    }

    /// The number of positions that the window takes along a dimension: 0 if it does not fit.
    pub fn positions(&self, base: Dim) -> Result<Dim> {
        require!(self.size.may(|size| size > 0), "a window's size must be positive, but is {}", self.size);
        let steps = [
            ("stride", self.stride),
            ("base dilation", self.base_dilation),
            ("dilation", self.window_dilation),
        ];
        for (what, step) in steps {
            require!(step > 0, "a window's {what} must be positive, but is {step}");
        }
        let Some(size) = self.size.size() else { return Ok(Dim::Unknown) };
        let extent = dilated(size, self.window_dilation).ok_or_else(ShapeError::overflow)?;
        base.map(|base| {
            let padding = self.padding_low.checked_add(self.padding_high)?;
            let padded = dilated(base, self.base_dilation)?.checked_add(padding)?;
            Some(if padded < extent { 0 } else { (padded - extent) / self.stride + 1 })
        })
    }
}

fn dilated(size: i64, dilation: i64) -> Option<i64> {
    if size <= 0 { Some(0) } else { (size - 1).checked_mul(dilation)?.checked_add(1) }
}

/// The result of sliding a window over every dimension of an operand.
pub fn window(operand: &[Dim], window: &[WindowDim]) -> Result<Vec<Dim>> {
    one_for_each_dimension("the window", window.len(), operand)?;
    window.iter().zip(operand).map(|(window, &base)| window.positions(base)).collect()
}

//! Data layouts such as `NHWC` and `NCHW8c`, and moving a shape from one to another.

use std::fmt;

use irglot_shapes::{Result, ShapeError, require};
use smallvec::SmallVec;

use crate::tree::{Dim, Shape};

/// The meaning of each axis. `8c` holds blocks of 8 that were split off the axis `C`.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    axes: SmallVec<[Axis; 6]>,
}

/// One axis of a layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// Always in upper case.
    pub letter: u8,
    /// The size of the blocks, if it runs within one.
    pub block: Option<i64>,
}

impl Layout {
    /// Reads a layout.
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self { axes: SmallVec::new() };
        let mut number = 0i64;
        for byte in text.bytes() {
            let block = match byte {
                b'0'..=b'9' if number < 1 << 31 => {
                    number = number * 10 + i64::from(byte - b'0');
                    continue;
                }
                b'A'..=b'Z' if number == 0 => None,
                b'a'..=b'z' if number > 0 => Some(std::mem::take(&mut number)),
                _ => return Err(ShapeError::new(format!("{text:?} is not a layout"))),
            };
            let letter = byte.to_ascii_uppercase();
            let repeated =
                if block.is_some() { layout.is_split(letter) } else { layout.position(letter).is_some() };
            require!(!repeated, "the layout {text:?} names the axis {} twice", byte as char);
            layout.axes.push(Axis { letter, block });
        }
        let complete = layout.axes.iter().all(|axis| layout.position(axis.letter).is_some());
        require!(complete && number == 0 && !text.is_empty(), "{text:?} is not a layout");
        Ok(layout)
    }

    /// Two leading axes, then `spatial` of depth, height and width: `NCHW` for `("NC", 2)`.
    pub fn standard(leading: &str, spatial: usize) -> Self {
        let letters = leading.bytes().chain(spatial_letters(spatial).iter().copied());
        Self { axes: letters.map(|letter| Axis { letter, block: None }).collect() }
    }

    /// The same order without blocks: `NCHW` for `NCHW8c`.
    #[must_use]
    pub fn unsplit(&self) -> Self {
        Self { axes: self.axes.iter().copied().filter(|axis| axis.block.is_none()).collect() }
    }

    /// The axes, in order.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The number of axes.
    pub fn rank(&self) -> usize {
        self.axes.len()
    }

    /// Where the upper-case axis `letter` stands.
    pub fn position(&self, letter: u8) -> Option<usize> {
        self.axes.iter().position(|axis| axis.letter == letter && axis.block.is_none())
    }

    /// Whether blocks were split off an axis.
    pub fn is_split(&self, letter: u8) -> bool {
        self.block(letter).is_some()
    }

    /// The size of the blocks that were split off an axis.
    pub fn block(&self, letter: u8) -> Option<i64> {
        self.axes.iter().filter(|axis| axis.letter == letter).find_map(|axis| axis.block)
    }

    /// The shape in `target` of data that has `shape` in this layout.
    pub fn convert(&self, shape: &[Dim], target: &Self) -> Result<Shape> {
        let covers =
            |one: &Self, other: &Self| other.axes.iter().all(|axis| one.position(axis.letter).is_some());
        require!(covers(self, target) && covers(target, self), "the layout {self} cannot become {target}");
        require!(
            shape.len() == self.rank(),
            "the layout {self} needs rank {}, not {}",
            self.rank(),
            shape.len()
        );
        for (axis, dim) in self.axes.iter().zip(shape) {
            let fits = axis.block.is_none_or(|block| dim.may_equal(block));
            require!(fits, "an extent of {dim} does not fit the blocks of the layout {self}");
        }
        let extent = |(index, axis): (usize, &Axis)| match (axis.block, self.position(axis.letter)) {
            (Some(block), _) => block.into(),
            // TVM keeps a `?` at its old position as well as moving it. That is vague but never wrong.
            (None, Some(from)) if shape.get(index) != Some(&Dim::Any) => {
                let whole = shape[from] * self.block(axis.letter).unwrap_or(1);
                whole.ceil_div(target.block(axis.letter).unwrap_or(1))
            }
            (None, _) => Dim::Any,
        };
        Ok(target.axes.iter().enumerate().map(extent).collect())
    }
}

/// The last `count` of depth, height and width.
pub fn spatial_letters(count: usize) -> &'static [u8] {
    &b"DHW"[3 - count..]
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.axes.iter().try_for_each(|axis| match axis.block {
            Some(block) => write!(f, "{block}{}", axis.letter.to_ascii_lowercase() as char),
            None => write!(f, "{}", axis.letter as char),
        })
    }
}

//! When each buffer of a scheduled program is in use.

use std::ops::RangeInclusive;

use crate::{OpId, TypeId};

/// The buffers of one run on one device.
#[derive(Clone, Debug, Default)]
pub struct Liveness {
    /// The ops in the order in which they run, with those of a loop or a callee once, before the op itself.
    pub schedule: Vec<OpId>,
    /// The buffers.
    pub buffers: Vec<Buffer>,
    /// The bytes that the compiler set aside, if its assignment of buffers is known.
    pub allocated_bytes: Option<u128>,
    /// What is left out, for people to read.
    pub notes: Vec<String>,
}

/// An array in memory.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// The op that makes it.
    pub op: OpId,
    /// The tuple indices that lead to it in the op's result.
    pub path: Vec<i64>,
    /// Its type.
    pub ty: TypeId,
    /// The bytes that it takes, with the padding of its layout.
    pub padded_bytes: u128,
    /// `parameter`, `output`, `constant` or `temporary`.
    pub kind: &'static str,
    /// The positions in the schedule at which it is in use.
    pub live: RangeInclusive<usize>,
}

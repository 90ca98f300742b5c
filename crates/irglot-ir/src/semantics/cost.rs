//! The terms in which a language says what its ops cost. Counts saturate.

use crate::{Op, Region, Type, Value};

/// What the ops of a program cost.
#[allow(unused_variables)]
pub trait Cost {
    /// What one run of an op costs, without its regions and callees.
    fn work(&self, op: Op<'_>) -> Option<Work> {
        None
    }

    /// How often one run of `op` runs `body`, which is a region of its own or of a callee.
    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        Runs::Times(1)
    }
}

/// What one run of an op costs.
#[derive(Clone, Debug)]
pub enum Work {
    /// A matrix product of this many multiply-adds.
    Dot(u128),
    /// A convolution.
    Convolution {
        /// The multiply-adds for each place where the kernel meets the input.
        depth: u128,
        /// Its spatial dimensions.
        sweeps: Vec<Sweep>,
    },
    /// An exchange between devices.
    Collective(Collective),
    /// A constant of this many bytes.
    Constant(u128),
    /// Work that cannot be counted, and why.
    Unknown(&'static str),
}

impl Work {
    /// Work whose size is not known before it runs.
    pub const DYNAMIC: Self = Self::Unknown("its shapes are not static");
}

/// How a convolution's kernel moves along one dimension.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Sweep {
    pub input: i64,
    pub kernel: i64,
    pub output: i64,
    pub stride: i64,
    pub padding_low: i64,
    pub input_dilation: i64,
    pub kernel_dilation: i64,
}

/// An exchange between devices.
#[derive(Clone, Debug)]
pub struct Collective {
    /// What it does, such as `all-reduce`.
    pub kind: String,
    /// The bytes that each device puts in.
    pub bytes: Option<u128>,
    /// The number of groups of devices, if they are given.
    pub group_count: Option<u64>,
    /// The devices in each group, if that is the same for all.
    pub group_size: Option<u64>,
    /// The first devices of the first groups, up to [`limits::SHOWN_DEVICES`](irglot_syntax::limits::SHOWN_DEVICES).
    pub groups: Vec<Vec<i64>>,
}

impl Collective {
    /// An exchange within `count` groups, which are listed only as far as they are shown.
    pub fn new(
        kind: &str,
        bytes: Option<u128>,
        (count, size): (u64, Option<u64>),
        groups: impl Iterator<Item = impl Iterator<Item = i64>>,
    ) -> Self {
        let mut room = irglot_syntax::limits::SHOWN_DEVICES;
        let groups = groups.map_while(|group| {
            let shown: Vec<i64> = group.take(room).collect();
            room -= shown.len();
            (!shown.is_empty()).then_some(shown)
        });
        Self {
            kind: kind.replace('_', "-"),
            bytes,
            group_count: Some(count).filter(|&count| count > 0),
            group_size: size.filter(|_| count > 0),
            groups: groups.collect(),
        }
    }
}

/// How often an op runs a region or a callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    /// Just so often.
    Times(u128),
    /// Once or not at all.
    Maybe,
    /// Any number of times.
    Unknown,
}

/// The product of sizes, unless one is dynamic.
pub fn product<'s>(sizes: impl IntoIterator<Item = &'s i64>) -> Option<u128> {
    sizes.into_iter().try_fold(1u128, |product, &size| Some(product.saturating_mul(size.try_into().ok()?)))
}

/// The bytes in a number or an array of static shape. An element takes at least a byte.
pub fn byte_size(ty: Type<'_>) -> Option<u128> {
    let count = if ty.is_shaped() { product(ty.shape()?)? } else { 1 };
    Some(count.saturating_mul(ty.element_or_self().storage_bytes()? as u128))
}

/// The bytes in all of `values`, each of which may be a flat tuple.
pub fn total_bytes<'m>(values: impl Iterator<Item = Value<'m>>) -> Option<u128> {
    let add = |sum: u128, ty: Type<'_>| Some(sum.saturating_add(byte_size(ty)?));
    values.map(Value::ty).try_fold(0, |sum, ty| match ty.as_tuple() {
        Some(mut members) => members.try_fold(sum, add),
        None => add(sum, ty),
    })
}

/// The turns of a loop that counts from `start` while below `limit`.
pub fn trip_count(start: i64, limit: i64, step: i64) -> Option<u128> {
    let step = u128::try_from(step).ok().filter(|&step| step > 0)?;
    Some(u128::try_from(i128::from(limit) - i128::from(start)).unwrap_or(0).div_ceil(step))
}

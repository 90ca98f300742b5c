//! How a value is spread over devices.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::{Axis, Devices, Mesh, numbered};
use crate::text::joined;

/// An instruction's `sharding`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sharding {
    pub(crate) placement: Placement,
    /// `shard_as` or `shard_like`, with the group's number.
    pub(crate) group: Option<(&'static str, i64)>,
    /// The inside of each `{…}`, as XLA prints it.
    pub(crate) metadata: Vec<String>,
}

/// Where the parts of a value are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// Every device has all of it.
    Replicated,
    /// The program itself sees to it.
    Manual,
    /// Every device has a term of a sum.
    Unreduced,
    /// The compiler decides.
    Unknown,
    /// This device has all of it.
    Maximal(i64),
    /// It is cut into tiles.
    Tiled(Tiling),
    /// Its dimensions are cut along the axes of a mesh.
    Mesh(MeshSharding),
    /// One for each leaf of a tuple.
    Tuple(Vec<Arc<Sharding>>),
}

/// What the devices that share a tile hold. The order is the one that XLA puts them in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Subgroup {
    /// Whatever the program puts there.
    Manual,
    /// Terms of a sum.
    Unreduced,
    /// Copies.
    Replicated,
}

/// A grid of tiles with a device for each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiling {
    /// The number of tiles along each of the value's dimensions.
    pub tiles: Vec<i64>,
    /// Further dimensions of the grid, with their sizes, along which the tile stays the same.
    pub subgroups: Vec<(Subgroup, i64)>,
    /// The devices in row-major order.
    pub devices: Devices,
}

/// A sharding in terms of a mesh.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshSharding {
    /// The mesh.
    pub mesh: Mesh,
    /// For each dimension, the axes that cut it, and whether more may be added (`?`).
    /// `None` if one word stands for the whole mesh.
    pub dims: Option<Vec<(Vec<Axis>, bool)>>,
    /// The axes along which the value is replicated, unreduced or manual.
    pub subgroups: Vec<(Subgroup, Vec<Axis>)>,
    /// How unreduced terms combine, unless by a sum.
    pub reduction: Option<&'static str>,
    /// The device of a mesh that has just one and no axes.
    pub single_device: Option<i64>,
}

impl Sharding {
    pub(crate) fn new(placement: Placement) -> Self {
        Self { placement, group: None, metadata: Vec::new() }
    }

    /// Where the parts of the value are.
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// Whether both put the same parts on the same devices, however they are written.
    pub(crate) fn places_like(&self, other: &Sharding) -> bool {
        match (&self.placement, &other.placement) {
            (Placement::Tuple(a), Placement::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.places_like(b))
            }
            (Placement::Tiled(a), Placement::Tiled(b)) => {
                let is_listed = a.devices.as_listed().or(b.devices.as_listed()).is_some();
                let same_devices =
                    if is_listed { a.devices.iter().eq(b.devices.iter()) } else { a.devices == b.devices };
                (&a.tiles, &a.subgroups) == (&b.tiles, &b.subgroups) && same_devices
            }
            // A mesh may say the same as tiles do, or as another mesh.
            (Placement::Mesh(_), _) | (_, Placement::Mesh(_)) => true,
            (a, b) => a == b,
        }
    }
}

impl Subgroup {
    pub(crate) const ALL: [Subgroup; 3] = [Self::Replicated, Self::Unreduced, Self::Manual];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Manual => "manual",
            Self::Unreduced => "unreduced",
            Self::Replicated => "replicated",
        }
    }
}

impl Tiling {
    /// XLA's normal form: subgroups in order, merged and none of size 1, with copies in ascending order.
    /// `None` if it would list too many devices.
    pub(crate) fn normalized(self) -> Option<Placement> {
        let rank = self.tiles.len();
        let mut order: Vec<usize> =
            (0..self.subgroups.len()).filter(|&at| self.subgroups[at].1 > 1).collect();
        order.sort_by_key(|&at| self.subgroups[at].0);
        let mut subgroups: Vec<(Subgroup, i64)> = Vec::new();
        for (kind, size) in order.iter().map(|&at| self.subgroups[at]) {
            match subgroups.last_mut() {
                Some(last) if last.0 == kind => last.1 *= size,
                _ => subgroups.push((kind, size)),
            }
        }
        let is_one_tile = self.tiles.iter().all(|&count| count == 1);
        match subgroups[..] {
            _ if self.subgroups.is_empty() => return Some(Placement::Tiled(self)),
            [] | [(Subgroup::Replicated, _)] if is_one_tile => return Some(Placement::Replicated),
            [(Subgroup::Manual, _)] if is_one_tile => return Some(Placement::Manual),
            [(Subgroup::Unreduced, _)] if is_one_tile => return Some(Placement::Unreduced),
            _ => {}
        }
        let copies = order.iter().filter(|&&at| self.subgroups[at].0 == Subgroup::Replicated).count();
        let devices = if copies == 0 && order.is_sorted() {
            self.devices.clone()
        } else {
            let permutation: Vec<usize> = (0..rank).chain(order.iter().map(|at| rank + at)).collect();
            self.devices.rearranged(&self.grid().collect::<Vec<_>>(), &permutation, copies)?
        };
        Some(Placement::Tiled(Self { tiles: self.tiles, subgroups, devices }))
    }

    fn grid(&self) -> impl Iterator<Item = i64> + Clone {
        self.tiles.iter().copied().chain(self.subgroups.iter().map(|(_, size)| *size))
    }
}

impl Display for Tiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = if self.devices.as_listed().is_some() { "" } else { "<=" };
        write!(f, "devices=[{}]{arrow}{}", joined(self.grid(), ","), self.devices)?;
        match &self.subgroups[..] {
            [] => Ok(()),
            [(Subgroup::Replicated, _)] => f.write_str(" last_tile_dim_replicate"),
            all => write!(f, " last_tile_dims={{{}}}", joined(all.iter().map(|(kind, _)| kind.name()), ", ")),
        }
    }
}

impl Display for MeshSharding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(device) = self.single_device {
            return write!(f, "single_device[device_id={device}]");
        }
        self.mesh.fmt(f)?;
        if let Some(dims) = &self.dims {
            let shown = |(axes, is_open): &(Vec<Axis>, bool)| {
                let items = axes.iter().map(Axis::to_string).chain(is_open.then(|| "?".to_owned()));
                format!("{{{}}}", joined(items, ", "))
            };
            write!(f, ", [{}]", joined(dims.iter().map(shown), ", "))?;
        }
        for (kind, axes) in &self.subgroups {
            let reduction = self.reduction.filter(|_| *kind == Subgroup::Unreduced);
            write!(f, ", {}", kind.name())?;
            if self.dims.is_some() || reduction.is_some() {
                write!(f, "={}", reduction.unwrap_or_default())?;
            }
            if self.dims.is_some() {
                write!(f, "{{{}}}", joined(axes, ", "))?;
            }
        }
        Ok(())
    }
}

impl Display for Sharding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        match &self.placement {
            Placement::Replicated => f.write_str("replicated"),
            Placement::Manual => f.write_str("manual"),
            Placement::Unreduced => f.write_str("unreduced"),
            Placement::Unknown => f.write_str("unknown"),
            Placement::Maximal(device) => write!(f, "maximal device={device}"),
            Placement::Tiled(tiling) => tiling.fmt(f),
            Placement::Mesh(sharding) => sharding.fmt(f),
            Placement::Tuple(leaves) => numbered(leaves).fmt(f),
        }?;
        if let Some((kind, number)) = self.group {
            write!(f, " {kind} {number}")?;
        }
        let is_mesh = matches!(self.placement, Placement::Mesh(_));
        match &self.metadata[..] {
            [] => {}
            [one] if !is_mesh => write!(f, " metadata={{{one}}}")?,
            all => write!(f, "{} metadata={{{{{}}}}}", if is_mesh { "," } else { "" }, all.join("}, {"))?,
        }
        f.write_str("}")
    }
}

//! Orders of devices, meshes, and the replica groups made from them.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use irglot_shapes::{DeviceLoop as Loop, MeshAxis};
use irglot_syntax::limits;

use super::braced;
use crate::text::joined;

/// Device numbers in some order: written out, or as a transposed count from 0 (`[2,4]T(1,0)`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Devices(Order);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Order {
    Listed(Vec<i64>),
    /// Nested loops, outermost first, whose steps add up to the device number.
    Counted(Vec<Loop>),
}

impl Devices {
    pub(crate) fn listed(numbers: Vec<i64>) -> Self {
        Self(Order::Listed(numbers))
    }

    /// `0, 1, …` as an array of `sizes`, transposed. `None` unless the sizes and permutation are valid.
    pub(crate) fn counted(sizes: &[i64], permutation: &[i64]) -> Option<Self> {
        Loop::device_count(sizes)?;
        irglot_shapes::distinct_axes("", permutation, sizes.len()).ok()?;
        let loops = Loop::row_major(sizes);
        let transposed = permutation.iter().map(|&index| loops[index as usize]);
        (permutation.len() == sizes.len()).then(|| Self::from_loops(transposed))
    }

    /// Uses the fewest loops, as XLA does.
    fn from_loops(loops: impl IntoIterator<Item = Loop>) -> Self {
        let mut merged: Vec<Loop> = Vec::new();
        for inner in loops.into_iter().filter(|inner| inner.count > 1) {
            match merged.last_mut() {
                Some(outer) if outer.step == inner.count * inner.step => {
                    *outer = Loop { count: outer.count * inner.count, step: inner.step };
                }
                _ => merged.push(inner),
            }
        }
        Self(Order::Counted(merged))
    }

    /// The number of devices.
    pub fn count(&self) -> i64 {
        match &self.0 {
            Order::Listed(numbers) => numbers.len() as i64,
            Order::Counted(loops) => loops.iter().map(|each| each.count).product(),
        }
    }

    /// The device numbers, in order.
    pub fn iter(&self) -> impl Iterator<Item = i64> {
        (0..self.count()).map(|position| self.at(position))
    }

    fn at(&self, position: i64) -> i64 {
        match &self.0 {
            Order::Listed(numbers) => numbers[position as usize],
            Order::Counted(loops) => Loop::position(loops, position),
        }
    }

    pub(crate) fn as_listed(&self) -> Option<&[i64]> {
        match &self.0 {
            Order::Listed(numbers) => Some(numbers),
            Order::Counted(_) => None,
        }
    }

    /// The same devices as an array of `sizes`, with its dimensions in the order of `permutation`, and
    /// each run of the last `sorted` dimensions in ascending order. `None` if that takes too long a list.
    pub(crate) fn rearranged(&self, sizes: &[i64], permutation: &[usize], sorted: usize) -> Option<Self> {
        let (outer, inner) = permutation.split_at(permutation.len() - sorted);
        if let Some(by_dimension) = self.loops_by_dimension(sizes) {
            let loops =
                |dims: &[usize]| dims.iter().flat_map(|&dim| by_dimension[dim].clone()).collect::<Vec<_>>();
            let mut inner = loops(inner);
            inner.sort_by_key(|each| Reverse(each.step));
            return Some(Self::from_loops(loops(outer).into_iter().chain(inner)));
        }
        if self.as_listed().is_none() && self.count() > limits::LISTED_DEVICES as i64 {
            return None;
        }
        let loops = Loop::row_major(sizes);
        let transposed: Vec<Loop> =
            permutation.iter().map(|&dim| loops[dim]).filter(|each| each.count > 1).collect();
        let mut numbers: Vec<i64> =
            (0..self.count()).map(|at| self.at(Loop::position(&transposed, at))).collect();
        let run_length: i64 = inner.iter().map(|&dim| sizes[dim]).product();
        numbers.chunks_mut(run_length as usize).for_each(<[i64]>::sort_unstable);
        Some(Self::listed(numbers))
    }

    /// Splits the loops so that each dimension of an array of `sizes` has its own, if they divide that way.
    fn loops_by_dimension(&self, sizes: &[i64]) -> Option<Vec<Vec<Loop>>> {
        let Order::Counted(loops) = &self.0 else { return None };
        let mut pending: Vec<Loop> = loops.iter().rev().copied().collect();
        let take = |&size: &i64| {
            let (mut own, mut wanted) = (Vec::new(), size);
            while wanted > 1 {
                let Loop { count, step } = pending.pop()?;
                if wanted % count == 0 {
                    own.push(Loop { count, step });
                    wanted /= count;
                } else if count % wanted == 0 {
                    own.push(Loop { count: wanted, step: count / wanted * step });
                    pending.push(Loop { count: count / wanted, step });
                    wanted = 1;
                } else {
                    return None;
                }
            }
            Some(own)
        };
        sizes.iter().map(take).collect()
    }
}

impl Display for Devices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Order::Listed(numbers) => joined(numbers, ",").fmt(f),
            Order::Counted(loops) if loops.len() <= 1 => write!(f, "[{}]", self.count()),
            Order::Counted(loops) => {
                let mut by_step = loops.clone();
                by_step.sort_by_key(|each| Reverse(each.step));
                let permutation =
                    loops.iter().filter_map(|each| by_step.iter().position(|other| other == each));
                let sizes = by_step.iter().map(|each| each.count);
                write!(f, "[{}]T({})", joined(sizes, ","), joined(permutation, ","))
            }
        }
    }
}

/// Devices as an array with named axes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mesh {
    /// The name and size of each axis.
    pub axes: Vec<(String, i64)>,
    /// The devices in row-major order, unless they count up from 0.
    pub devices: Option<Devices>,
}

impl Mesh {
    pub(crate) fn device_count(&self) -> i64 {
        self.axes.iter().map(|(_, size)| size).product()
    }
}

impl Display for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mesh[{}]", joined(self.axes.iter().map(|(name, size)| format!("'{name}'={size}")), ","))?;
        match &self.devices {
            Some(devices) => write!(f, ", device_ids=({devices})"),
            None => Ok(()),
        }
    }
}

/// An axis of a mesh, or a part of one: `'x'`, `'x':(2)4`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// The axis's name.
    pub name: String,
    /// Its position in the mesh.
    pub index: usize,
    /// For a part: the product of the sizes of the parts before it, and its own size.
    pub part: Option<(i64, i64)>,
}

impl Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", self.name)?;
        self.part.map_or(Ok(()), |(before, size)| write!(f, ":({before}){size}"))
    }
}

/// The groups of devices within which a collective runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplicaGroups {
    /// `{{0,1},{2,3}}`. No group at all means one group of every device.
    Listed(Vec<Vec<i64>>),
    /// `[2,2]<=[4]`: the devices, cut into groups of this size.
    Counted(Devices, i64),
    /// `mesh['x'=2,'y'=2] {'y'}`: the devices that differ only along these axes.
    Mesh(Mesh, Vec<Axis>),
}

impl Default for ReplicaGroups {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl ReplicaGroups {
    /// The number of devices in all groups.
    pub fn device_count(&self) -> i64 {
        match self {
            Self::Listed(groups) => groups.iter().map(|group| group.len() as i64).sum(),
            Self::Counted(devices, _) => devices.count(),
            Self::Mesh(mesh, _) => mesh.device_count(),
        }
    }

    /// The number of devices in the first group, if there is one.
    pub fn group_size(&self) -> Option<i64> {
        match self {
            Self::Listed(groups) => groups.first().map(|group| group.len() as i64),
            Self::Counted(_, size) => Some(*size),
            Self::Mesh(mesh, axes) => Some(axes.iter().map(|axis| axis.bounds(mesh).1).product()),
        }
    }

    /// The devices in each group, worked out as they are asked for.
    pub fn groups(&self) -> impl Iterator<Item = impl Iterator<Item = i64>> {
        let size = self.group_size().unwrap_or(0);
        let (count, loops) = match self {
            Self::Listed(groups) => (groups.len() as i64, Vec::new()),
            Self::Counted(..) => (self.device_count() / size.max(1), Vec::new()),
            Self::Mesh(mesh, axes) => (self.device_count() / size.max(1), grouping_loops(mesh, axes)),
        };
        (0..count).map(move |group| {
            let loops = loops.clone();
            let length =
                if let Self::Listed(groups) = self { groups[group as usize].len() as i64 } else { size };
            (0..length).map(move |member| match self {
                Self::Listed(groups) => groups[group as usize][member as usize],
                Self::Counted(devices, _) => devices.at(group * size + member),
                Self::Mesh(mesh, _) => {
                    let position = Loop::position(&loops, group * size + member);
                    mesh.devices.as_ref().map_or(position, |devices| devices.at(position))
                }
            })
        })
    }
}

impl Axis {
    /// Its `part`, where a whole axis is its own only part.
    pub(crate) fn bounds(&self, mesh: &Mesh) -> (i64, i64) {
        self.part.unwrap_or((1, mesh.axes[self.index].1))
    }
}

/// Loops over the positions in a mesh, with those along `axes` innermost.
fn grouping_loops(mesh: &Mesh, axes: &[Axis]) -> Vec<Loop> {
    let part = |axis: &Axis| {
        let (pre_size, size) = axis.bounds(mesh);
        MeshAxis { index: axis.index, pre_size, size }
    };
    let sizes: Vec<i64> = mesh.axes.iter().map(|(_, size)| *size).collect();
    let parts: Vec<MeshAxis> = axes.iter().map(part).collect();
    Loop::grouping(&sizes, &parts).unwrap_or_else(|| Loop::row_major(&sizes))
}

impl Display for ReplicaGroups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(groups) => {
                write!(f, "{{{}}}", joined(groups.iter().map(|group| braced(group)), ","))
            }
            Self::Counted(devices, size) => write!(f, "[{},{size}]<={devices}", devices.count() / size),
            Self::Mesh(mesh, axes) => write!(f, "{mesh} {}", braced(axes)),
        }
    }
}

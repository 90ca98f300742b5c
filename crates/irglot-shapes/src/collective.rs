//! Exchanges between devices, and the orders in which devices are grouped.

use std::cmp::Reverse;

use irglot_syntax::limits;

/// An exchange between devices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Collective {
    /// What it does, such as `all-reduce`.
    pub kind: String,
    /// The bytes that each device puts in, if they are static.
    pub bytes: Option<u128>,
    /// The bytes that each device gets out.
    pub result_bytes: Option<u128>,
    /// Who takes part. `None` if that could not be read.
    pub groups: Option<Groups>,
}

/// Groups of devices, or the pairs of a permutation. With no group at all, every device is in one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Groups {
    /// The number of groups.
    pub count: u64,
    /// The devices in each group, if that is the same for all.
    pub size: Option<u64>,
    /// The first groups, up to [`limits::SHOWN_DEVICES`] devices.
    pub shown: Vec<Vec<i64>>,
    /// The axes of a mesh along which the devices of a group differ, if the program names them.
    pub mesh_axes: Vec<String>,
}

impl Groups {
    /// Groups that are written out.
    pub fn listed(groups: &[Vec<i64>]) -> Self {
        let size =
            groups.first().map(Vec::len).filter(|&size| groups.iter().all(|group| group.len() == size));
        let members = groups.iter().map(|group| group.iter().copied());
        Self::new(groups.len() as u64, size.map(|size| size as u64), members)
    }

    /// `count` groups, which are worked out only as far as they are shown.
    pub fn new(
        count: u64,
        size: Option<u64>,
        groups: impl Iterator<Item = impl Iterator<Item = i64>>,
    ) -> Self {
        let mut room = limits::SHOWN_DEVICES;
        let shown = groups.map_while(|group| {
            let members: Vec<i64> = group.take(room).collect();
            room -= members.len();
            (!members.is_empty()).then_some(members)
        });
        Self { count, size, shown: shown.collect(), mesh_axes: Vec::new() }
    }
}

/// One of the nested loops whose steps add up to the position of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct DeviceLoop {
    pub count: i64,
    pub step: i64,
}

/// An axis of a mesh, or a part of one.
#[derive(Clone, Copy, Debug)]
pub struct MeshAxis {
    /// Its position in the mesh.
    pub index: usize,
    /// The product of the sizes of the parts before it.
    pub pre_size: i64,
    /// Its own size.
    pub size: i64,
}

impl DeviceLoop {
    /// The number of devices in an array of these sizes, if they are all positive and it fits.
    pub fn device_count(sizes: &[i64]) -> Option<i64> {
        sizes.iter().try_fold(1i64, |product, &size| product.checked_mul(size).filter(|_| size > 0))
    }

    /// The loops that read a row-major array, which must have a [`device_count`](Self::device_count).
    pub fn row_major(sizes: &[i64]) -> Vec<Self> {
        let mut step: i64 = sizes.iter().product();
        let next = |&count: &i64| {
            step /= count;
            Self { count, step }
        };
        sizes.iter().map(next).collect()
    }

    /// Where the loops are in their turn of this number.
    pub fn position(loops: &[Self], mut turn: i64) -> i64 {
        let mut sum = 0;
        for Self { count, step } in loops.iter().rev() {
            sum += turn % count * step;
            turn /= count;
        }
        sum
    }

    /// Loops over the positions in a mesh, with those along `axes` innermost. `None` unless the axes are
    /// separate parts of the mesh.
    pub fn grouping(mesh: &[i64], axes: &[MeshAxis]) -> Option<Vec<Self>> {
        let (mut above, whole) = (Self::device_count(mesh)?, Self::row_major(mesh));
        let along = |axis: &MeshAxis| {
            let (whole, extent) = (whole.get(axis.index)?, Self::device_count(&[axis.pre_size, axis.size])?);
            (whole.count % extent == 0)
                .then(|| Self { count: axis.size, step: whole.count / extent * whole.step })
        };
        let mut inner: Vec<Self> = axes.iter().map(along).collect::<Option<_>>()?;
        inner.retain(|each| each.count > 1);
        let mut by_step = inner.clone();
        by_step.sort_by_key(|each| Reverse(each.step));
        let mut loops = Vec::new();
        for each in by_step.into_iter().chain([Self { count: 1, step: 1 }]) {
            let step = each.count * each.step;
            loops.push((above % step == 0).then_some(Self { count: above / step, step })?);
            above = each.step;
        }
        loops.extend(inner);
        Some(loops)
    }
}

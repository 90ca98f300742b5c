//! Meshes, the groups of collectives, and whether a program's shapes are global or those of one device.

use foldhash::HashMap;
use irglot_ir::{Attr, Module, Op};
use irglot_mlir::engine::Env;
use irglot_shapes::{CustomCall, DeviceLoop, Groups, MeshAxis};

use super::integers;
use super::opaque::attribute;
use super::stablehlo::target;

pub(super) struct Devices<'m> {
    env: Env<'m>,
    /// What each `sdy.mesh` defines.
    meshes: HashMap<&'m str, Attr<'m>>,
    partitions: Option<i64>,
    pub is_partitioned: bool,
}

struct Mesh<'m> {
    names: Vec<&'m str>,
    sizes: Vec<i64>,
    /// In row-major order, or empty if they count up from 0.
    device_ids: Vec<i64>,
}

impl Mesh<'_> {
    fn position(&self, axis: &str) -> Option<usize> {
        self.names.iter().position(|&name| name == axis)
    }
}

impl<'m> Devices<'m> {
    pub fn of(module: &'m Module, env: Env<'m>) -> Self {
        let root = module.body().first_op();
        let globals = || root.and_then(Op::body).into_iter().flat_map(|body| body.ops());
        let meshes = globals().filter(|op| op.name() == "sdy.mesh");
        let meshes = meshes.filter_map(|op| Some((op.symbol_name()?, op.attr("mesh")?))).collect();
        let setting = |name| root?.attr(name);
        let partitions = setting("mhlo.num_partitions").and_then(Attr::as_i64);
        let mut devices = Self { env, meshes, partitions, is_partitioned: true };

        let is_spread =
            |&mesh: &Attr<'m>| devices.mesh(mesh).is_some_and(|mesh| mesh.sizes.iter().any(|&size| size > 1));
        let is_sharded = devices.meshes.values().any(is_spread)
            || (partitions.is_some_and(|count| count > 1) && module.walk().any(has_sharding));
        // XLA's partitioner leaves these behind.
        let was_partitioned =
            setting("mhlo.spmd_output_sharding").or(setting("mhlo.spmd_parameters_shardings"));
        devices.is_partitioned = !is_sharded || was_partitioned.is_some();
        devices
    }

    /// A mesh of StableHLO or Shardy, or the name of one.
    fn mesh(&self, attr: Attr<'m>) -> Option<Mesh<'m>> {
        let mesh = attr.as_symbol().map_or(Some(attr), |name| self.meshes.get(name).copied())?;
        let axes = || self.list(mesh, "axes");
        Some(Mesh {
            names: axes()
                .map(|axis| self.env.attr_parameter(axis, "name")?.as_str())
                .collect::<Option<_>>()?,
            sizes: axes().map(|axis| self.number(axis, "size")).collect::<Option<_>>()?,
            device_ids: self.env.attr_parameter(mesh, "device_ids").map_or(Some(Vec::new()), integers)?,
        })
    }

    fn list(&self, attr: Attr<'m>, name: &str) -> impl Iterator<Item = Attr<'m>> + use<'m> {
        self.env.attr_parameter(attr, name).and_then(Attr::as_array).into_iter().flatten()
    }

    fn number(&self, attr: Attr<'m>, name: &str) -> Option<i64> {
        self.env.attr_parameter(attr, name)?.as_i64()
    }

    pub fn groups(&self, collective: Op<'m>) -> Option<Groups> {
        let groups = collective.attr("replica_groups").or(collective.attr("source_target_pairs"))?;
        let Some(table) = groups.as_dense() else { return self.mesh_groups(groups) };
        let width = usize::try_from(*table.ty().shape()?.last()?).ok()?.max(1);
        // Groups of different sizes are padded with -1.
        let members = |row: &[i64]| row.iter().copied().filter(|&device| device >= 0).collect();
        Some(Groups::listed(&integers(groups)?.chunks(width).map(members).collect::<Vec<_>>()))
    }

    fn mesh_groups(&self, groups: Attr<'m>) -> Option<Groups> {
        let mesh = self.mesh(self.env.attr_parameter(groups, "mesh")?)?;
        let (mut axes, mut mesh_axes) = (Vec::new(), Vec::new());
        for axis in self.list(groups, "axes") {
            let name = self.env.attr_parameter(axis, "name")?.as_str()?;
            let index = mesh.position(name)?;
            let (pre_size, size) = match self.env.attr_parameter(axis, "sub_axis_info") {
                Some(part) => (self.number(part, "pre_size")?, self.number(part, "size")?),
                None => (1, mesh.sizes[index]),
            };
            axes.push(MeshAxis { index, pre_size, size });
            mesh_axes.push(name.to_owned());
        }
        let loops = &DeviceLoop::grouping(&mesh.sizes, &axes)?;
        let size: i64 = axes.iter().map(|axis| axis.size).product();
        let count = DeviceLoop::device_count(&mesh.sizes)? / size;
        let device = |turn: i64| {
            let position = DeviceLoop::position(loops, turn);
            mesh.device_ids.get(position as usize).copied().unwrap_or(position)
        };
        let members = (0..count).map(|group| (group * size..(group + 1) * size).map(device));
        Some(Groups { mesh_axes, ..Groups::new(count as u64, Some(size as u64), members) })
    }

    /// The devices that each run an op on a part of their own.
    pub fn manual(&self, op: Op<'m>) -> Option<i64> {
        match op.name() {
            "sdy.manual_computation" => {
                let shardings =
                    ["in_shardings", "out_shardings"].into_iter().filter_map(|name| op.attr(name));
                let sharding = shardings.flat_map(|per_value| self.list(per_value, "shardings")).next()?;
                let mesh = self.mesh(self.env.attr_parameter(sharding, "mesh_or_ref")?)?;
                let size = |axis: Attr<'_>| Some(mesh.sizes[mesh.position(axis.as_str()?)?]);
                let sizes: Vec<i64> =
                    self.list(op.attr("manual_axes")?, "value").map(size).collect::<Option<_>>()?;
                DeviceLoop::device_count(&sizes)
            }
            // Without Shardy, `shard_map` is a call on the results of a custom call.
            "func.call" => {
                let mut inputs = op.operands().filter_map(|operand| operand.defining_op());
                match inputs.find(|&input| CustomCall::starts_manual_sharding(target(input))) {
                    Some(input) => self.partitions.filter(|_| {
                        attribute(input, "mhlo.sharding", self.env).and_then(Attr::as_str) == Some("{manual}")
                    }),
                    None => Some(1),
                }
            }
            _ => Some(1),
        }
    }
}

fn has_sharding(op: Op<'_>) -> bool {
    let lists = ["arg_attrs", "res_attrs"].into_iter().filter_map(|name| op.attr(name)?.as_array());
    let mut dictionaries = lists.flatten().filter_map(Attr::as_dictionary).chain([op.attributes()]);
    dictionaries.any(|entries| entries.get("mhlo.sharding").is_some())
}

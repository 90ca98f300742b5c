//! Whether a module's shapes are global or those of one device.

use irglot_shapes::CustomCall;

use super::cost::custom_call_target;
use crate::{Instruction, Module, Opcode, Placement, Sharding, Subgroup};

pub(super) struct Partitioning<'m> {
    /// Whether all shapes are those of one device.
    pub is_done: bool,
    device_count: Option<i64>,
    /// Shardy's meshes, as the MLIR text that HLO carries along.
    meshes: &'m str,
}

impl<'m> Partitioning<'m> {
    pub fn of(module: &'m Module) -> Self {
        let mut entries = module.header().strings("frontend_attributes").into_iter().flatten();
        let meshes = entries.find(|(key, _)| key == "xla.sdy.meshes");
        let meshes = meshes.and_then(|(_, text)| str::from_utf8(text).ok()).unwrap_or_default();
        // The partitioner marks the entry's name, and leaves the shardings of its parameters.
        if module.is_scheduled() || module.entry().is_some_and(|entry| entry.name().contains("_spmd")) {
            return Self { is_done: true, device_count: None, meshes };
        }
        let shardings =
            || module.lists.iter().filter_map(|list| list.attributes.sharding("sharding")).flat_map(leaves);
        let spread = shardings().find_map(|placement| match placement {
            Placement::Tiled(tiling) => Some(tiling.devices.count()),
            Placement::Mesh(sharding) => Some(sharding.mesh.device_count()),
            _ => None,
        });
        let device_count = module.header().integer("num_partitions").or(spread);
        let is_sharded = spread.is_some_and(|count| count > 1)
            || meshes.contains("\"=")
            || shardings().any(|placement| *placement == Placement::Manual);
        Self { is_done: !is_sharded, device_count, meshes }
    }

    /// A manual computation is a call at first. Later each of its instructions has a manual sharding.
    pub fn manual_devices(&self, instruction: Instruction<'_>) -> Option<u128> {
        let count = match instruction.called_computations().next().and_then(|callee| callee.root()) {
            Some(root) if instruction.opcode() == Opcode::Call && self.manual_size(root) == Some(1) => {
                manual_input(instruction).map_or(Some(1), |marker| self.devices_of_marker(marker))
            }
            Some(_) if matches!(instruction.opcode(), Opcode::Call | Opcode::While | Opcode::Conditional) => {
                Some(1)
            }
            _ => self.manual_size(instruction),
        };
        count?.try_into().ok()
    }

    fn manual_size(&self, instruction: Instruction<'_>) -> Option<i64> {
        match instruction.sharding().and_then(|sharding| leaves(sharding).next()) {
            Some(Placement::Manual) => self.device_count,
            Some(Placement::Tiled(tiling)) => Some(
                tiling
                    .subgroups
                    .iter()
                    .find(|(kind, _)| *kind == Subgroup::Manual)
                    .map_or(1, |(_, size)| *size),
            ),
            Some(Placement::Mesh(sharding)) => {
                let manual = sharding.subgroups.iter().filter(|(kind, _)| *kind == Subgroup::Manual);
                let mut sizes = manual.flat_map(|(_, axes)| axes).map(|axis| axis.bounds(&sharding.mesh).1);
                sizes.try_fold(1, i64::checked_mul)
            }
            _ => Some(1),
        }
    }

    fn devices_of_marker(&self, marker: Instruction<'_>) -> Option<i64> {
        let Some(axes) = marker.frontend_attribute("xla.sdy.manual_axes") else {
            return marker.sharding().and_then(|_| self.manual_size(marker));
        };
        let size = |axis: &str| {
            let (_, rest) = self.meshes.split_once(&format!("\"{axis}\"="))?;
            rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        };
        let mut names = str::from_utf8(axes).ok()?.split('"').skip(1).step_by(2);
        names.try_fold(1i64, |count, name| count.checked_mul(size(name)?))
    }
}

fn leaves(sharding: &Sharding) -> impl Iterator<Item = &Placement> {
    let (whole, members) = match sharding.placement() {
        Placement::Tuple(members) => (None, &members[..]),
        whole => (Some(whole), &[][..]),
    };
    whole.into_iter().chain(members.iter().map(|member| member.placement()))
}

/// The custom call that cuts a call's operands into the parts of single devices.
pub(crate) fn manual_input(call: Instruction<'_>) -> Option<Instruction<'_>> {
    let is_member = |operand: Instruction<'_>| operand.opcode() == Opcode::GetTupleElement;
    let mut sources = call
        .operands()
        .filter_map(|operand| if is_member(operand) { operand.operand(0) } else { Some(operand) });
    sources.find(|&source| CustomCall::starts_manual_sharding(custom_call_target(source)))
}

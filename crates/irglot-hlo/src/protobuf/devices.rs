//! Shardings and replica groups, as HLO's text spells them.

use super::schema::{
    AxisRefProto, HloInstructionProto, IotaReplicaGroupListProto, MeshProto, NamedShardingProto, OpMetadata,
    OpSharding,
};
use crate::attribute::braced;
use crate::text::{joined, quoted};

fn counted(sizes: &[i64], permutation: &[i64]) -> String {
    match sizes {
        [size] => format!("[{size}]"),
        _ => format!("[{}]T({})", joined(sizes, ","), joined(permutation, ",")),
    }
}

fn metadata_list(all: &[OpMetadata]) -> Option<String> {
    let each: Vec<String> = all.iter().map(|metadata| metadata.text(&[])).collect();
    (!each.is_empty()).then(|| format!("metadata={}", braced(&each)))
}

impl OpSharding {
    pub fn text(&self) -> String {
        if let Some(named) = &self.named_sharding {
            return named.text();
        }
        let mut items = vec![match self.r#type.0 {
            "TUPLE" => {
                return braced(&self.tuple_shardings.iter().map(Self::text).collect::<Vec<_>>()).to_string();
            }
            "MAXIMAL" | "OTHER" if self.tile_assignment_devices.len() == 1 => {
                format!("maximal device={}", self.tile_assignment_devices[0])
            }
            "OTHER" => self.tiling(),
            word => word.to_lowercase(),
        }];
        if self.is_shard_group {
            items.push(format!("shard_{} {}", self.shard_group_type.0.to_lowercase(), self.shard_group_id));
        }
        items.extend(metadata_list(&self.metadata));
        format!("{{{}}}", items.join(" "))
    }

    fn tiling(&self) -> String {
        let devices = match &self.iota_reshape_dims[..] {
            [] => joined(&self.tile_assignment_devices, ",").to_string(),
            sizes => format!("<={}", counted(sizes, &self.iota_transpose_perm)),
        };
        let kinds: Vec<String> = self.last_tile_dims.0.iter().map(|kind| kind.0.to_lowercase()).collect();
        let subgroups = match &kinds[..] {
            [] if self.replicate_on_last_tile_dim => " last_tile_dim_replicate".to_owned(),
            [] => String::new(),
            _ => format!(" last_tile_dims={}", braced(&kinds)),
        };
        format!("devices=[{}]{devices}{subgroups}", joined(&self.tile_assignment_dimensions, ","))
    }
}

impl NamedShardingProto {
    fn text(&self) -> String {
        let mesh = &self.mesh;
        let mut items = vec![match mesh.device_ids[..] {
            [device] if mesh.axes.is_empty() => format!("single_device[device_id={device}]"),
            _ => mesh.text(),
        }];
        let dims = self.dim_shardings.iter().map(|dim| {
            let axes = dim.axes.iter().map(AxisRefProto::text);
            format!("{{{}}}", joined(axes.chain((!dim.is_closed).then(|| "?".to_owned())), ","))
        });
        if !self.dim_shardings.is_empty() {
            items.push(format!("[{}]", joined(dims, ",")));
        }
        let unreduced = format!("unreduced={}", self.reduction_op.0.to_lowercase());
        let subgroups = [
            ("replicated=", &self.replicated_axes),
            (&unreduced, &self.unreduced_axes),
            ("manual=", &self.manual_axes),
        ];
        for (key, axes) in subgroups.into_iter().filter(|(_, axes)| !axes.is_empty()) {
            let is_whole_mesh = self.dim_shardings.is_empty()
                && axes.len() == mesh.axes.len()
                && axes.iter().all(|axis| axis.sub_axis_info.is_none());
            items.push(match is_whole_mesh {
                true => key.trim_end_matches('=').to_owned(),
                false => format!("{key}{}", axis_list(axes)),
            });
        }
        items.extend(metadata_list(&self.metadata));
        format!("{{{}}}", items.join(", "))
    }
}

impl MeshProto {
    fn text(&self) -> String {
        let axes = self.axes.iter().map(|axis| format!("{}={}", quoted(&axis.name), axis.size));
        let devices = match &self.iota_transform {
            Some(iota) if iota.reshape_dims.len() > 1 => counted(&iota.reshape_dims, &iota.transpose_perm),
            _ => joined(&self.device_ids, ",").to_string(),
        };
        let devices = if devices.is_empty() { devices } else { format!(", device_ids=({devices})") };
        format!("mesh[{}]{devices}", joined(axes, ","))
    }
}

impl AxisRefProto {
    /// The parser takes an axis's position in place of its name.
    fn text(&self) -> String {
        let part = self.sub_axis_info.as_ref().map(|part| format!(":({}){}", part.pre_size, part.size));
        format!("'{}'{}", self.mesh_axis_index, part.unwrap_or_default())
    }
}

fn axis_list(axes: &[AxisRefProto]) -> String {
    format!("{{{}}}", joined(axes.iter().map(AxisRefProto::text), ","))
}

impl IotaReplicaGroupListProto {
    fn text(&self) -> String {
        let devices = counted(&self.iota_reshape_dims, &self.iota_transpose_perm);
        format!("[{},{}]<={devices}", self.num_replica_groups, self.num_devices_per_group)
    }
}

impl HloInstructionProto {
    /// Its groups, from whichever field its release kept them in.
    pub fn replica_groups_text(&self) -> String {
        let list = self.collective_device_list.as_deref();
        let old_iota = list.and_then(|list| list.iota_replica_group_list.as_deref());
        if let Some(iota) = self.iota_collective_device_list.as_deref().or(old_iota) {
            return iota.text();
        } else if let Some(groups) = &self.mesh_axes_replica_group_list {
            return format!("{} {}", groups.mesh.text(), axis_list(&groups.axes));
        }
        let listed = list.map(|list| &list.replica_groups).filter(|groups| !groups.is_empty());
        let groups = listed.unwrap_or(&self.replica_groups).iter().map(|group| braced(&group.replica_ids));
        format!("{{{}}}", joined(groups, ","))
    }
}

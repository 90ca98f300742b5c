//! Opcodes that talk to other devices or to the host.

use foldhash::HashMap;
use irglot_shapes::{self as shapes, Dim, Result, require};

use irglot_syntax::with_stack;

use super::rule::{Rule, fail};
use crate::{Attribute, ElementType, Opcode, ReplicaGroups, Shape};

impl Rule<'_> {
    /// Checks `replica_groups`, and gives the number of devices that one group joins.
    fn group_size(&self) -> Result<i64> {
        use Opcode::*;
        let [replicas, partitions] =
            ["replica_count", "num_partitions"].map(|name| self.module.header().integer(name).unwrap_or(1));
        let has_channel = self.attributes.integer("channel_id").is_some_and(|channel| channel != 0);
        let is_global = self.attributes.flag("use_global_device_ids");
        require!(has_channel || !is_global, "`use_global_device_ids` needs a `channel_id`");
        let (what, available, copies) = match self.opcode {
            _ if is_global => ("devices", replicas.saturating_mul(partitions), 1),
            _ if !has_channel => ("replicas", replicas, 1),
            AllToAll | RaggedAllToAll | CollectiveBroadcast => ("partitions", partitions, 1),
            _ => ("replicas", replicas, partitions),
        };
        let Some((groups, size)) = self
            .attributes
            .replica_groups("replica_groups")
            .and_then(|groups| Some((groups, groups.group_size()?)))
        else {
            require!(!is_global, "`use_global_device_ids` needs `replica_groups`");
            return Ok(available.saturating_mul(copies));
        };
        let count = groups.device_count();
        if let ReplicaGroups::Listed(lists) = groups {
            require!(
                self.opcode == CollectiveBroadcast || lists.iter().all(|list| !list.is_empty()),
                "a replica group is empty"
            );
            let may_differ =
                matches!(self.opcode, AllReduce | AllReduceStart | CollectiveBroadcast | CollectiveReduce);
            require!(
                may_differ || lists.iter().all(|list| list.len() as i64 == size),
                "the replica groups differ in size"
            );
            let mut seen = vec![false; count as usize];
            for &id in lists.iter().flatten().filter(|_| self.opcode != CollectiveBroadcast) {
                require!((0..count).contains(&id), "the groups have {count} members, so {id} cannot be one");
                require!(!std::mem::replace(&mut seen[id as usize], true), "the groups have {id} twice");
            }
        }
        let is_complete = available == 1 || count == available || self.opcode == CollectiveBroadcast;
        require!(is_complete, "the groups have {count} members, but the module has {available} {what}");
        Ok(size.saturating_mul(copies))
    }

    fn operand_shapes(&self) -> Vec<Shape> {
        self.operands.iter().copied().cloned().collect()
    }

    /// One dimension grows or shrinks by the size of a group.
    pub(super) fn gather_or_scatter_across_devices(&self) -> Result<Shape> {
        let (group_size, dimension) = (self.group_size()?, self.dimension()?);
        let arrays = self.arrays(0..self.operands.len().max(1))?;
        let written = if self.opcode == Opcode::AllGatherStart {
            self.written()?.at(&[1])
        } else {
            Some(self.written()?)
        };
        let index = shapes::axis("`dimensions`", dimension, arrays[0].rank())?;
        let first_result = written.and_then(|written| written.leaves().next()?.dims()?.get(index)?.size());
        let (before, after) = (arrays[0].dims[index].size().unwrap_or(0), first_result.unwrap_or(0));
        let is_scatter = self.opcode == Opcode::ReduceScatter;
        let (part, whole) = if is_scatter { (after, before) } else { (before, after) };
        // Without groups or counts in the header, the number of devices is whatever the shapes say.
        let factor = if group_size == 1 { whole.checked_div(part).unwrap_or(1).max(1) } else { group_size };
        require!(factor > 0, "the module's number of devices must be positive");
        let mut results = Vec::new();
        for array in arrays {
            let mut dims = array.dims.clone();
            let dim = &mut dims[shapes::axis("`dimensions`", dimension, array.rank())?];
            require!(
                !is_scatter || dim.may(|size| size % factor == 0),
                "a dimension of {dim} does not split among {factor} devices"
            );
            *dim = dim.map(|size| if is_scatter { Some(size / factor) } else { size.checked_mul(factor) })?;
            results.push(array.with_dims(dims));
        }
        let result = Shape::one_or_tuple(results);
        Ok(match self.opcode {
            Opcode::AllGatherStart => Shape::tuple([Shape::one_or_tuple(self.operand_shapes()), result]),
            _ => result,
        })
    }

    pub(super) fn shape_keeping_collective(&self) -> Result<Shape> {
        self.group_size()?;
        let mut shapes = self.operand_shapes();
        if self.attributes.flag("has_dynamic_root") && shapes.len() > 1 {
            shapes.pop();
        } else if self.opcode == Opcode::CollectiveBroadcast {
            shapes.truncate(1);
        } else {
            require!(
                !self.attributes.flag("has_dynamic_root"),
                "a dynamic root is one more operand after the data"
            );
        }
        self.arrays(0..shapes.len())?;
        Ok(Shape::one_or_tuple(shapes))
    }

    pub(super) fn all_to_all(&self) -> Result<Shape> {
        let group_size = self.group_size()?;
        if self.attributes.get("dimensions").is_none() {
            let count = self.operands.len();
            require!(
                count as i64 == group_size,
                "a group has {group_size} devices, but there are {count} operands"
            );
            self.operands
                .iter()
                .enumerate()
                .try_for_each(|(index, _)| self.require_operand(index, self.operands[0]))?;
            return Ok(Shape::tuple(self.operand_shapes()));
        }
        require!(self.operands.len() == 1, "with `dimensions` there must be one operand");
        let operand = self.array(0)?;
        let dim: Dim = operand.dims[shapes::axis("`dimensions`", self.dimension()?, operand.rank())?];
        let splits = dim.may(|size| group_size > 0 && size % group_size == 0);
        require!(splits, "a dimension of {dim} does not split among {group_size} devices");
        Ok(self.operands[0].clone())
    }

    /// Its operands are the input, the output, and four arrays of offsets and sizes.
    pub(super) fn ragged_all_to_all(&self) -> Result<Shape> {
        self.group_size()?;
        require!(self.operands.len() == 6, "there must be 6 operands, not {}", self.operands.len());
        let offsets = self.array(2)?;
        require!(matches!(offsets.rank(), 1 | 2), "operand 2 must have rank 1 or 2");
        (3..6).try_for_each(|index| self.require_operand(index, self.operands[2]))?;
        Ok(self.operands[1].clone())
    }

    pub(super) fn collective_permute(&self) -> Result<Shape> {
        let is_in_place = self.attributes.get("slice_sizes").is_some();
        let result =
            if is_in_place { self.permute_in_place()? } else { Shape::one_or_tuple(self.operand_shapes()) };
        // In place, a device may send one slice for each of its offsets.
        let most = |index: usize| match self.operands.get(index).filter(|_| is_in_place) {
            Some(offsets) => offset_count(offsets),
            None => 1,
        };
        let pairs = self.attributes.integer_lists("source_target_pairs").unwrap_or_default();
        require!(
            pairs.iter().all(|pair| pair.len() == 2),
            "each of `source_target_pairs` must have two entries"
        );
        for (side, role) in ["source", "target"].into_iter().enumerate() {
            let mut counts: HashMap<i64, usize> = HashMap::default();
            for device in pairs.iter().map(|pair| pair[side]) {
                require!(device >= 0, "the {role} {device} is negative");
                let count = counts.entry(device).or_default();
                *count += 1;
                require!(*count <= most(2 + side), "device {device} is a {role} too often");
            }
        }
        if self.opcode == Opcode::CollectivePermute {
            return Ok(result);
        }
        let sent = if is_in_place { self.operands[0].clone() } else { result.clone() };
        let context = self.written()?.members().and_then(|members| members.get(2..)).unwrap_or_default();
        Ok(Shape::tuple([sent, result].into_iter().chain(context.iter().cloned())))
    }

    /// Its operands are the input, the output, and the offsets into each.
    fn permute_in_place(&self) -> Result<Shape> {
        let &[input, output, input_offsets, output_offsets] = self.operands else {
            return fail("with `slice_sizes` there must be 4 operands");
        };
        for (buffers, offsets) in [(input, input_offsets), (output, output_offsets)] {
            let Some(lists) = offsets.members() else { return fail("the offsets must be tuples") };
            let is_matched = buffers.members().is_none_or(|buffers| buffers.len() == lists.len());
            require!(is_matched, "each buffer needs its own offsets");
        }
        Ok(output.clone())
    }

    pub(super) fn done(&self) -> Result<Shape> {
        let path: &[i64] = match self.opcode {
            Opcode::AllReduceDone => &[],
            Opcode::CopyDone => &[0],
            _ => &[1],
        };
        let start = self.operands[0];
        start
            .at(path)
            .cloned()
            .map_or_else(|| fail(format!("the operand {} is not the tuple of a start", start.brief())), Ok)
    }

    pub(super) fn ordered_by_tokens(&self) -> Result<Shape> {
        let (token, context) = (Shape::token(), Shape::scalar(ElementType::U32));
        let first_member = |shape: &Shape| {
            shape.at(&[0]).cloned().map_or_else(|| fail(format!("{} must be a tuple", shape.brief())), Ok)
        };
        if matches!(self.opcode, Opcode::AddDependency | Opcode::Infeed | Opcode::Outfeed) {
            self.require_operand(self.operands.len() - 1, &token)?;
        }
        if let Some(Attribute::Shape(shape)) = self.attributes.get("outfeed_shape") {
            self.require_operand(0, shape)?;
        }
        Ok(match self.opcode {
            Opcode::AddDependency => self.operands[0].clone(),
            Opcode::Infeed => Shape::tuple([first_member(self.written()?)?, token]),
            Opcode::Send => Shape::tuple([self.operands[0].clone(), context, token]),
            Opcode::Recv => Shape::tuple([first_member(self.written()?)?, context, token]),
            Opcode::RecvDone => Shape::tuple([first_member(self.operands[0])?, token]),
            _ => token,
        })
    }
}

/// An offset is a tuple of scalars, and this counts those in a nest of tuples.
fn offset_count(offsets: &Shape) -> usize {
    match offsets.members() {
        Some(members @ [first, ..]) if first.members().is_some() => {
            with_stack(|| members.iter().map(offset_count).sum())
        }
        _ => 1,
    }
}

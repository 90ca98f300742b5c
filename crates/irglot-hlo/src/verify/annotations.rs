//! The attributes that any instruction may have, against its shape.

use irglot_shapes::{Result, require};
use irglot_syntax::with_stack;

use super::rule::fail;
use crate::{Attribute, Instruction, Opcode, Origin, Placement, Shape, Sharding};

pub(super) fn check_sharding(instruction: Instruction<'_>) -> Result<()> {
    let (Some(sharding), shape) = (instruction.sharding(), instruction.shape()) else { return Ok(()) };
    // The sharding of an `outfeed` is that of its data and its token.
    if instruction.opcode() == Opcode::Outfeed {
        return Ok(());
    }
    let Placement::Tuple(leaves) = sharding.placement() else { return check_leaf(sharding, shape) };
    require!(shape.members().is_some(), "the sharding is a tuple, but the shape is {}", shape.brief());
    let (given, needed) = (leaves.len(), shape.leaf_count());
    require!(
        given == needed || (given, needed) == (1, 0),
        "the sharding has {given} leaves, but the shape has {needed}"
    );
    leaves.iter().zip(shape.leaves()).try_for_each(|(sharding, shape)| check_leaf(sharding, shape))
}

fn check_leaf(sharding: &Sharding, shape: &Shape) -> Result<()> {
    let cut = match sharding.placement() {
        Placement::Maximal(device @ ..0) => return fail(format!("device {device} is negative")),
        Placement::Tiled(tiling) => Some(tiling.tiles.len()),
        Placement::Mesh(named) => named.dims.as_ref().map(Vec::len),
        _ => None,
    };
    if let Some((cut, dims)) = cut.zip(shape.buffer_contents().unwrap_or(shape).dims()) {
        require!(cut == dims.len(), "the sharding is for rank {cut}, but the shape is {}", shape.brief());
    }
    Ok(())
}

pub(super) fn check_others(instruction: Instruction<'_>) -> Result<()> {
    let (attributes, shape) = (instruction.attributes(), instruction.shape());
    if let Some(Attribute::Bools(replication)) = attributes.get("parameter_replication") {
        let (given, needed) = (replication.len(), shape.leaf_count());
        require!(
            given == needed,
            "`parameter_replication` has {given} entries, but the shape has {needed} leaves"
        );
    }
    if let Some(Attribute::Origin(origin)) = attributes.get("origin") {
        require!(mirrors(origin, shape), "`origin` does not have the tuples of {}", shape.brief());
    }
    Ok(())
}

fn mirrors(origin: &Origin, shape: &Shape) -> bool {
    match (origin, shape.members()) {
        (Origin::Called(..), _) => true,
        (Origin::Tuple(origins), Some(members)) => {
            origins.len() == members.len()
                && with_stack(|| origins.iter().zip(members).all(|(a, b)| mirrors(a, b)))
        }
        (origin, members) => !matches!(origin, Origin::Tuple(_)) && members.is_none(),
    }
}

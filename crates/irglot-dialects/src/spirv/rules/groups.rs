//! Ops across the invocations of a workgroup or a subgroup.

use irglot_ir::Signedness;
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{Result, Verifier};

use super::{constant, lanes, may_come_from};

const SUBGROUP_ONLY: &[&str] = &[
    "GroupNonUniformAll",
    "GroupNonUniformAllEqual",
    "GroupNonUniformAny",
    "GroupNonUniformBallotBitCount",
    "GroupNonUniformQuadSwap",
];

const SHUFFLES: &[&str] = &[
    "GroupNonUniformShuffle",
    "GroupNonUniformShuffleDown",
    "GroupNonUniformShuffleUp",
    "GroupNonUniformShuffleXor",
];

/// The first version in which the invocation to broadcast from may be computed.
const DYNAMIC_BROADCAST_VERSION: &str = "v1.5";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with("GroupOp").verify(|op| {
        let is_group = matches!(op.case("execution_scope"), Some("Workgroup" | "Subgroup"));
        ensure!(op, is_group, "needs the scope `Workgroup` or `Subgroup`");
        Ok(())
    });
    hooks.ops(SUBGROUP_ONLY).verify(|op| {
        ensure!(op, op.case("execution_scope") == Some("Subgroup"), "needs the scope `Subgroup`");
        Ok(())
    });
    hooks.ops(SHUFFLES).verify(|op| {
        let is_signed = matches!(op.operand(1).ty().as_integer(), Some((_, Signedness::Signed)));
        ensure!(op, !is_signed, "needs a signless or unsigned integer as its second operand");
        Ok(())
    });
    hooks.op("GroupBroadcast").verify(|op| {
        ensure!(op, lanes(op.ty("localid")) <= 3, "needs a local id of at most 3 components");
        Ok(())
    });
    hooks.op("GroupNonUniformBroadcast").verify_in_context(verify_broadcast_id);
    hooks.ops_with("ClusteredOp").verify_in_context(verify_cluster);
}

fn verify_broadcast_id<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let env = op.env();
    let mut holders = op.ancestors().skip_while(|it| it.name() != "spirv.module");
    let triple = holders.find_map(|it| env.attr_parameter(it.attr("spirv.target_env")?, "triple"));
    let version =
        triple.filter(|it| it.is("spirv.vce")).and_then(|it| env.attr_parameters(it)?.case("version"));
    let is_constant = may_come_from(op.value("id"), &["spirv.Constant", "spirv.mlir.referenceof"]);
    ensure!(
        op,
        is_constant || version >= Some(DYNAMIC_BROADCAST_VERSION),
        "needs a constant id before SPIR-V 1.5"
    );
    Ok(())
}

fn verify_cluster<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some(size) = op.optional_value("cluster_size") else {
        let is_clustered =
            op.declares("group_operation") && op.case("group_operation") == Some("ClusteredReduce");
        ensure!(op, !is_clustered, "needs a cluster size for `ClusteredReduce`");
        return Ok(());
    };
    let fits = constant(size).map_or(may_come_from(size, &[]), |size| (size as u64).is_power_of_two());
    ensure!(op, fits, "needs a constant power of two as its cluster size");
    Ok(())
}

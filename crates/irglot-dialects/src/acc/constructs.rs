//! The rules of compute and data constructs, and of standalone directives.

use irglot_ir::Op;
use irglot_mlir::engine::{Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use super::device_clauses::list;

/// Groups with one operand for each device, and the attributes that list those devices.
const SINGLES: [(&str, &str); 5] = [
    ("asyncOperands", "asyncOperandsDeviceType"),
    ("numWorkers", "numWorkersDeviceType"),
    ("vectorLength", "vectorLengthDeviceType"),
    ("workerNumOperands", "workerNumOperandsDeviceType"),
    ("vectorOperands", "vectorOperandsDeviceType"),
];

/// Groups with a list of operands for each device, and the attributes with those devices and the lists' lengths.
const LISTS: [(&str, &str, &str); 4] = [
    ("numGangs", "numGangsDeviceType", "numGangsSegments"),
    ("waitOperands", "waitOperandsDeviceType", "waitOperandsSegments"),
    ("gangOperands", "gangOperandsDeviceType", "gangOperandsSegments"),
    ("tileOperands", "tileOperandsDeviceType", "tileOperandsSegments"),
];

const MAPPINGS: [&str; 10] = [
    "attach",
    "copyin",
    "copyout",
    "create",
    "delete",
    "detach",
    "deviceptr",
    "getdeviceptr",
    "nocreate",
    "present",
];

const DECLARATIONS: [&str; 8] = [
    "copyin",
    "copyout",
    "create",
    "deviceptr",
    "getdeviceptr",
    "present",
    "declare_device_resident",
    "declare_link",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["parallel", "serial", "kernels", "update", "loop"]).verify(verify_device_counts);
    hooks.ops(&["parallel", "serial", "kernels", "data", "update"]).verify(verify_bare_clauses);
    hooks
        .ops(&["parallel", "serial", "kernels", "data"])
        .verify_in_context(|op, _| verify_sources(op, &MAPPINGS));
    hooks
        .ops(&["declare", "declare_enter", "declare_exit"])
        .verify_in_context(|op, _| verify_sources(op, &DECLARATIONS));
    hooks.op("enter_data").verify_in_context(|op, _| verify_sources(op, &["attach", "create", "copyin"]));
    hooks
        .op("update")
        .verify_in_context(|op, _| verify_sources(op, &["update_device", "update_host", "getdeviceptr"]));
    hooks.op("host_data").verify_in_context(|op, _| verify_sources(op, &["use_device"]));
    hooks
        .ops(&["enter_data", "exit_data", "update", "host_data", "declare", "declare_enter", "declare_exit"])
        .verify(|op| {
            let has_token = op.name() == "acc.declare_exit" && op.has("token");
            ensure!(op, op.has("dataClauseOperands") || has_token, "needs `dataOperands`");
            Ok(())
        });
    hooks.op("data").verify(|op| {
        ensure!(
            op,
            !op.operands().is_empty() || op.has("defaultAttr"),
            "needs an operand, or a `defaultAttr`"
        );
        Ok(())
    });
    hooks.ops(&["enter_data", "exit_data", "wait"]).verify(verify_waiting);
    hooks.ops(&["init", "shutdown", "set"]).verify_in_context(verify_on_host);
    hooks.op("set").verify(|op| {
        let sets_something = ["device_type", "defaultAsync", "deviceNum"].into_iter().any(|it| op.has(it));
        ensure!(op, sets_something, "needs a `default_async`, a `device_num` or a `device_type`");
        Ok(())
    });
}

fn is(op: Op<'_>, mnemonics: &[&str]) -> bool {
    op.name().strip_prefix("acc.").is_some_and(|name| mnemonics.contains(&name))
}

fn verify_device_counts(op: &OpView<'_>) -> Result {
    for (group, devices) in SINGLES.into_iter().filter(|it| op.declares(it.0) && op.has(it.0)) {
        ensure!(
            op,
            op.values(group).len() == list(op, devices).len(),
            "needs one of `{devices}` for each operand"
        );
    }
    for (group, devices, lengths) in LISTS.into_iter().filter(|it| op.declares(it.0)) {
        let lengths = op.i64s(lengths);
        ensure!(
            op,
            lengths.iter().sum::<i64>() == op.values(group).len() as i64,
            "needs lists that add up to its `{group}`"
        );
        ensure!(op, lengths.len() == list(op, devices).len(), "needs one of `{devices}` for each list");
        ensure!(
            op,
            group != "numGangs" || lengths.iter().all(|&it| it <= 3),
            "allows three values in `num_gangs`"
        );
    }
    Ok(())
}

/// A device cannot have a clause both with and without operands.
fn verify_bare_clauses(op: &OpView<'_>) -> Result {
    for (bare, devices) in [("asyncOnly", "asyncOperandsDeviceType"), ("waitOnly", "waitOperandsDeviceType")]
    {
        let overlap = list(op, bare).any(|device| list(op, devices).any(|it| it == device));
        ensure!(op, !overlap, "has a device in both `{bare}` and `{devices}`");
    }
    Ok(())
}

fn verify_sources(op: &OpInContext<'_>, allowed: &[&str]) -> Result {
    let fits = |source: Op<'_>| source.is_opaque() || is(source, allowed);
    let all_fit = op.values("dataClauseOperands").all(|it| it.defining_op().is_some_and(fits));
    ensure!(op, all_fit, "needs its `dataOperands` to come from `acc.{}`", allowed.join("`, `acc."));
    Ok(())
}

fn verify_waiting(op: &OpView<'_>) -> Result {
    ensure!(
        op,
        !(op.has("async") && op.has("asyncOperand")),
        "cannot be `async` both with and without an operand"
    );
    let is_bare = op.declares("wait") && op.has("wait");
    ensure!(op, !(is_bare && op.has("waitOperands")), "cannot `wait` both with and without operands");
    ensure!(
        op,
        !op.has("waitDevnum") || op.has("waitOperands"),
        "needs something to wait for on its `wait_devnum`"
    );
    Ok(())
}

fn verify_on_host<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let is_offloaded = op.ancestors().any(|it| is(it, &["parallel", "serial", "kernels", "loop"]));
    ensure!(op, !is_offloaded, "cannot stand in a compute construct");
    Ok(())
}

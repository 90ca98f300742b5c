//! Which chips have which ops, and the attributes of kernels.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, Parameters, ensure};
use irglot_mlir::{Result, Verifier};

use crate::rocdl::verify_kernel_mark;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attribute("target").verify(verify_target);
    hooks.ops_with("NVVMRequiresSM").verify_in_context(verify_chip);
    hooks.ops_with("NVVMRequiresSMa").verify_in_context(verify_chip);
    hooks.annotations(verify_annotation);
    hooks.ops_with("has_verifier").since(22).verify(|op| {
        let Some(range) = op.properties().get("range") else { return Ok(()) };
        let [lower, upper] = [0, 1].map(|index| range.parameter(index).and_then(Attr::as_i64));
        ensure!(
            op,
            lower != upper || matches!(lower, Some(0 | -1)),
            "has a `range` that is neither empty nor full, yet has equal ends"
        );
        Ok(())
    });
}

fn verify_target(target: &Parameters<'_>) -> Result {
    ensure!(target, matches!(target.i64("O"), Some(0..=3)), "needs a level of optimization from 0 to 3");
    for name in ["triple", "chip"] {
        ensure!(target, target.get(name).and_then(Attr::as_bytes) != Some(b""), "needs a `{name}`");
    }

    ensure!(
        target,
        target.list("link").all(|file| file.as_bytes().is_some()),
        "needs strings as the files to link"
    );
    Ok(())
}

/// Whether the chip `sm_90` or `sm_90a` has an op. Some ops are only on certain chips that end in `a`.
fn has_op(version: u32, is_specific: bool, op: &OpView<'_>) -> bool {
    let mnemonic = op.name().trim_start_matches("nvvm.");
    if op.has_trait("NVVMRequiresSM") {
        let first = match mnemonic {
            "shfl.sync" => 30,
            "redux.sync" => 80,
            _ if mnemonic.starts_with("clusterlaunchcontrol.") => 100,
            _ => 90,
        };
        return version >= first;
    }
    let versions: &[u32] = match mnemonic {
        "tcgen05.shift" => &[100, 101, 103],
        _ if mnemonic.starts_with("tcgen05.mma") => &[100, 110],
        _ if mnemonic.starts_with("tcgen05.") => &[100, 101],
        _ if mnemonic.starts_with("convert.") => &[100, 103],
        _ => &[90],
    };
    is_specific && versions.contains(&version)
}

fn verify_chip<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let modules = op.ancestors().filter(|it| it.name() == "gpu.module");
    let targets =
        modules.filter_map(|it| it.attr("targets")?.as_array()).flatten().filter(|it| it.is("nvvm.target"));
    for target in targets.filter_map(|it| op.env().attr_parameters(it)).filter(|it| !it.has("verifyTarget")) {
        let chip = target.get("chip").and_then(Attr::as_str).unwrap_or_default();
        let version = chip.trim_matches(|it: char| !it.is_ascii_digit()).parse();
        if version.is_ok_and(|version| !has_op(version, chip.ends_with('a'), op)) {
            return Err(op.error(format_args!("does not run on `{chip}`, a target of its module")));
        }
    }
    Ok(())
}

fn verify_annotation<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, value: Attr<'m>) -> Result {
    let (fits, wanted) = match name.trim_start_matches("nvvm.") {
        "maxntid" | "reqntid" | "cluster_dim" => (
            value.as_i64s().is_some_and(|sizes| (1..=3).contains(&sizes.len())),
            "to be an array of one to three sizes",
        ),
        "minctasm" | "maxnreg" | "cluster_max_blocks" => (value.as_integer().is_some(), "to be an integer"),
        "blocksareclusters" => (
            op.attr("nvvm.reqntid").and(op.attr("nvvm.cluster_dim")).is_some(),
            "to come with `nvvm.reqntid` and `nvvm.cluster_dim`",
        ),
        _ => return verify_kernel_mark(verifier, op, name, value),
    };
    if fits { Ok(()) } else { Err(verifier.error(op, format_args!("needs `{name}` {wanted}"))) }
}

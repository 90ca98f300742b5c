//! The hooks of the `bufferization` dialect.

use irglot_ir::{Attr, AttrKind, Op};
use irglot_mlir::engine::{Env, Hooks, OpInContext, OpView, ensure};
use irglot_mlir::{Result, Verifier};

use crate::common::shaped::{shapes_agree, verify_dynamic_sizes, verify_type};

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.op("alloc_tensor").verify(|op| {
        ensure!(op, !op.has("copy") || !op.has("dynamic_sizes"), "takes its sizes from its `copy`");
        if op.has("copy") { Ok(()) } else { verify_dynamic_sizes(op, "dynamic_sizes") }
    });
    hooks.op("dealloc").verify(verify_dealloc).infer(|op| {
        let flags = std::iter::repeat_n(op.context().integer_type(1), op.count("retained"));
        op.add_types("updatedConditions", flags);
        Ok(())
    });
    hooks.op("materialize_in_destination").verify(verify_materialize);
    hooks.annotations(verify_annotation);
}

fn verify_dealloc(op: &OpView<'_>) -> Result {
    let count = |group| op.values(group).len();
    ensure!(op, count("memrefs") == count("conditions"), "needs one condition for each memref");
    ensure!(op, count("retained") == count("updatedConditions"), "needs one result for each retained memref");
    Ok(())
}

fn verify_materialize(op: &OpView<'_>) -> Result {
    let (source, destination) = (op.ty("source"), op.ty("dest"));
    let is_buffer = destination.is_memref();
    ensure!(op, is_buffer || destination.is_tensor(), "needs a tensor or a memref as its destination");
    ensure!(op, op.has("result") != is_buffer, "has a result if, and only if, its destination is a tensor");
    if let Some(result) = op.optional_value("result") {
        verify_type(op, "result", result.ty(), destination)?;
    }
    ensure!(op, is_buffer || !op.has("restrict"), "allows `restrict` only on a memref");
    ensure!(
        op,
        is_buffer == op.has("writable"),
        "is `writable` if, and only if, its destination is a memref"
    );
    let fits = source.rank().is_some() == destination.rank().is_some() && shapes_agree(source, destination);
    ensure!(op, fits, "cannot fit {} into {}", op.show(source), op.show(destination));
    Ok(())
}

fn verify_annotation<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, _: Attr<'m>) -> Result {
    if name != "bufferization.manual_deallocation" {
        return Err(verifier.error(op, format_args!("cannot have the attribute `{name}`")));
    }
    let env = Env::of_verifier(verifier);
    if op.is_opaque() || env.has_trait(op, "allocates") || env.has_trait(op, "frees") {
        return Ok(());
    }
    Err(verifier.error(op, format_args!("neither allocates nor frees, so it cannot have `{name}`")))
}

/// Checks this dialect's attributes on the arguments of a function.
pub(crate) fn verify_argument_annotations<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let dictionaries = op.get("arg_attrs").and_then(Attr::as_array).into_iter().flatten();
    for (name, value) in dictionaries.filter_map(Attr::as_dictionary).flatten() {
        let is_valid = match name.strip_prefix("bufferization.") {
            None => true,
            Some("writable") => {
                ensure!(op, op.body().is_some(), "has no body, so its arguments cannot have `{name}`");
                value.as_bool().is_some()
            }
            Some("access") => matches!(value.as_str(), Some("none" | "read" | "write" | "read-write")),
            Some("buffer_layout") => {
                matches!(value.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. })
                    || value.is_unknown()
            }
            Some(_) => false,
        };
        ensure!(op, is_valid, "has an invalid `{name}` on an argument");
    }
    Ok(())
}

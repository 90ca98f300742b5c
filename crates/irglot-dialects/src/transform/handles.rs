//! The kinds of handles, and which ops consume them.

use irglot_ir::{Attr, Block, Op, Type, Value};
use irglot_mlir::engine::{OpInContext, OpView, ensure};
use irglot_mlir::{Lookup, Result, Verifier};
use irglot_syntax::with_stack;

pub(super) const CONSUMED: &str = "transform.consumed";
pub(super) const READ_ONLY: &str = "transform.readonly";

/// The ops that consume their first operand, and only read the others.
const CONSUME_THEIR_TARGET: [&str; 19] = [
    "affine.simplify_bounded_affine_ops",
    "affine.simplify_min_max_affine_ops",
    "apply_registered_pass",
    "foreach_match",
    "func.deduplicate_func_args",
    "func.replace_func_signature",
    "loop.promote_if_one_iteration",
    "memref.alloca_to_global",
    "nvgpu.create_async_groups",
    "structured.fuse",
    "structured.fuse_into_containing_op",
    "structured.pack",
    "structured.pack_greedily",
    "structured.pad",
    "structured.pad_tiling_interface",
    "structured.split",
    "structured.tile_using_for",
    "structured.tile_using_forall",
    "structured.vectorize",
];

/// What a handle stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Ops,
    Values,
    Parameters,
}

pub(super) fn kind_of(op: &OpView<'_>, ty: Type<'_>) -> Option<Kind> {
    let kinds = [
        ("TransformHandleTypeInterface", Kind::Ops),
        ("TransformValueHandleTypeInterface", Kind::Values),
        ("TransformParamTypeInterface", Kind::Parameters),
    ];
    kinds.into_iter().find(|(interface, _)| op.env().type_implements(ty, interface)).map(|(_, kind)| kind)
}

pub(super) fn may_be(op: &OpView<'_>, ty: Type<'_>, kind: Kind) -> bool {
    ty.is_unknown() || kind_of(op, ty) == Some(kind)
}

/// Checks that two lists have handles of the same kinds, each called as `names` says.
pub(super) fn verify_kinds<'m>(
    op: &OpView<'m>,
    [ours, theirs]: [&str; 2],
    given: impl ExactSizeIterator<Item = Type<'m>>,
    wanted: impl ExactSizeIterator<Item = Type<'m>>,
) -> Result {
    ensure!(op, given.len() == wanted.len(), "has {} {ours}, but {} {theirs}", given.len(), wanted.len());
    for (a, b) in given.zip(wanted) {
        let agree = kind_of(op, a) == kind_of(op, b) || a.is_unknown() || b.is_unknown();
        ensure!(
            op,
            agree,
            "has {} among its {ours}, but another kind of handle, {}, among its {theirs}",
            op.show(a),
            op.show(b)
        );
    }
    Ok(())
}

/// Whether an argument of a function has this annotation.
pub(super) fn is_marked(function: Op<'_>, index: usize, mark: &str) -> bool {
    let marks =
        function.attr("arg_attrs").and_then(|all| all.as_array()?.get(index)).and_then(Attr::as_dictionary);
    marks.is_some_and(|marks| marks.get(mark).is_some())
}

/// Whether an op is known to consume one of its operands.
fn consumes<'m>(user: Op<'m>, index: usize, op: &OpInContext<'m>, verifier: &Verifier<'m>) -> bool {
    match user.name().strip_prefix("transform.").filter(|_| !user.is_opaque()) {
        None | Some("split_handle") => false,
        Some(name) if CONSUME_THEIR_TARGET.contains(&name) => index == 0,
        Some("structured.bufferize_to_allocation") => user.attr("bufferize_destination_only").is_none(),
        Some("alternatives" | "structured.replace") => true,
        Some("include") => match user.attr("target").map(|callee| verifier.lookup_symbol(user, callee)) {
            Some(Lookup::Found(callee)) => is_marked(callee, index, CONSUMED),
            _ => false,
        },
        Some("foreach" | "sequence" | "with_pdl_patterns") => {
            let argument = user.body().and_then(|body| body.arguments().get(index));
            argument.is_some_and(|it| with_stack(|| consumers(it, op, verifier).next().is_some()))
        }
        Some(_) => op.env().has_trait(user, "FunctionalStyleTransformOpTrait"),
    }
}

/// The ops that consume a handle, once for each such use.
pub(super) fn consumers<'a, 'm>(
    handle: Value<'m>,
    op: &'a OpInContext<'m>,
    verifier: &'a Verifier<'m>,
) -> Box<dyn Iterator<Item = Op<'m>> + 'a> {
    Box::new(handle.uses().filter(|it| consumes(it.op(), it.index(), op, verifier)).map(|it| it.op()))
}

/// Checks that no handle of a block has two consumers.
pub(super) fn verify_single_consumers<'m>(
    op: &OpInContext<'m>,
    body: Block<'m>,
    verifier: &Verifier<'m>,
) -> Result {
    for handle in body.arguments().chain(body.ops().flat_map(Op::results)).filter(|it| it.uses().len() > 1) {
        let mut consumers = consumers(handle, op, verifier);
        if let Some((first, second)) = consumers.next().zip(consumers.next()) {
            let owner = handle.defining_op().unwrap_or(op.op());
            let error = verifier
                .error(owner, format_args!("has the handle `{}`, which is consumed twice", handle.name()));
            return Err(error.with_note(first.name_span(), "here").with_note(second.name_span(), "and here"));
        }
    }
    Ok(())
}

//! The rules of named sequences, and of the ops that run them.

use std::collections::HashMap;

use irglot_ir::{Attr, Op, Types};
use irglot_mlir::engine::{Hooks, OpInContext, ensure};
use irglot_mlir::{OpTraits, Result, Verifier};

use super::SINCE;
use super::handles::{CONSUMED, Kind, READ_ONLY, consumers, is_marked, may_be, verify_kinds};
use crate::common::{function, loops, verify_types};

const SEQUENCE: &str = "transform.named_sequence";
const WITH_SEQUENCES: &str = "transform.with_named_sequence";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.annotations(verify_annotation);
    hooks.op("named_sequence").since(SINCE).verify_in_context(verify_sequence).verify_regions(verify_marks);
    hooks.op("include").since(SINCE).verify_symbols(verify_include);
    hooks.op("collect_matching").since(SINCE).verify_symbols(verify_collection);
    hooks
        .op("foreach_match")
        .since(SINCE)
        .verify(|op| {
            let [matchers, actions] = ["matchers", "actions"]
                .map(|name| op.get(name).and_then(Attr::as_array).map_or(0, |it| it.len()));
            ensure!(
                op,
                matchers > 0 && matchers == actions,
                "needs at least one matcher, and one action for each"
            );
            Ok(())
        })
        .verify_symbols(verify_actions);
}

fn verify_annotation<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, value: Attr<'m>) -> Result {
    let fault = match name.trim_start_matches("transform.") {
        "with_named_sequence" if !verifier.may_have_trait(op, OpTraits::SYMBOL_TABLE) => {
            "is only for a symbol table"
        }
        "with_named_sequence" => return verify_no_recursion(verifier, op),
        "target_tag" if value.as_bytes().is_none() => "must be a string",
        "consumed" | "readonly" | "silence_tracking_failures" if !value.is_unit() => "takes no value",
        "target_tag" | "consumed" | "readonly" | "silence_tracking_failures" => return Ok(()),
        _ => "`transform` does not define",
    };
    Err(verifier.error(op, format_args!("has the attribute `{name}`, which {fault}")))
}

/// Takes away the sequences that nothing includes, until none is left or each is included by another.
fn verify_no_recursion<'m>(verifier: &Verifier<'m>, table: Op<'m>) -> Result {
    let sequences: Vec<Op<'m>> = table.walk().filter(|it| it.name() == SEQUENCE).collect();
    let positions: HashMap<_, usize> = sequences.iter().map(|it| it.id()).zip(0..).collect();
    let callee_of = |call: Op<'m>| match verifier.lookup_symbol(call, call.attr("target")?) {
        irglot_mlir::Lookup::Found(callee) => positions.get(&callee.id()).copied(),
        _ => None,
    };
    let includes = |sequence: &Op<'m>| {
        sequence.walk().filter(|it| it.name() == "transform.include").filter_map(callee_of).collect()
    };
    let callees: Vec<Vec<usize>> = sequences.iter().map(includes).collect();
    let mut callers = vec![0_usize; sequences.len()];
    callees.iter().flatten().for_each(|&callee| callers[callee] += 1);
    let mut free: Vec<usize> = (0..sequences.len()).filter(|&index| callers[index] == 0).collect();
    while let Some(sequence) = free.pop() {
        for &callee in &callees[sequence] {
            callers[callee] -= 1;
            free.extend((callers[callee] == 0).then_some(callee));
        }
    }
    match (0..sequences.len()).rfind(|&index| callers[index] > 0 && !callees[index].is_empty()) {
        Some(index) => Err(verifier.error(sequences[index], "is included recursively")),
        None => Ok(()),
    }
}

fn signature(sequence: Op<'_>) -> (Types<'_>, Types<'_>) {
    let none = || sequence.context().types(&[]);
    function::type_of(sequence).and_then(|ty| ty.as_function()).unwrap_or_else(|| (none(), none()))
}

fn verify_sequence<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let (inputs, results) = signature(op.op());
    function::verify(op, verifier, inputs, results.len())?;
    let table = op.ancestors().find(|it| verifier.may_have_trait(*it, OpTraits::SYMBOL_TABLE));
    let is_allowed = table.is_some_and(|it| it.is_opaque() || it.attr(WITH_SEQUENCES).is_some());
    ensure!(op, is_allowed, "needs the attribute `{WITH_SEQUENCES}` on the module around it");
    let is_nested = op.ancestors().any(|it| op.env().has_trait(it, "TransformOpInterface"));
    ensure!(op, !is_nested, "cannot stand in another transformation");
    if op.body().is_none() {
        return Ok(());
    }
    let end = loops::terminator(op, op.region_of("body"), "transform.yield")?;
    match end.and_then(|end| op.view(end)) {
        Some(end) => verify_types(&end, "operand", end.operands().types(), "its sequence returns", results),
        None => Ok(()),
    }
}

fn verify_marks<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    for index in 0..signature(op.op()).0.len() {
        let [is_consumed, is_read_only] = [CONSUMED, READ_ONLY].map(|mark| is_marked(op.op(), index, mark));
        ensure!(op, !(is_consumed && is_read_only), "marks argument {index} as both consumed and read-only");
        let Some(argument) = op.body().and_then(|body| body.arguments().get(index)) else {
            verify_marked(op.op(), verifier)?;
            continue;
        };
        let consumer =
            consumers(argument, op, verifier).find(|it| it.block() == argument.block().unwrap_or(it.block()));
        if let Some(consumer) = consumer.filter(|_| is_read_only) {
            let error = op.error(format_args!("marks argument {index} as read-only, but consumes it"));
            return Err(error.with_note(consumer.name_span(), "it is consumed here"));
        }
    }
    Ok(())
}

/// Callers must know what becomes of the handles that they pass.
fn verify_marked<'m>(sequence: Op<'m>, verifier: &Verifier<'m>) -> Result {
    let is_open =
        |&index: &usize| !is_marked(sequence, index, CONSUMED) && !is_marked(sequence, index, READ_ONLY);
    match (0..signature(sequence).0.len()).find(is_open) {
        Some(index) => Err(verifier.error(
            sequence,
            format_args!("is external or called, so argument {index} needs `{CONSUMED}` or `{READ_ONLY}`"),
        )),
        None => Ok(()),
    }
}

fn verify_include<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(callee) = function::resolve(op, verifier, "target", SEQUENCE)? else { return Ok(()) };
    let (inputs, results) = signature(callee);
    verify_types(op, "operand", op.operands().types(), "its callee takes", inputs)?;
    verify_kinds(op, ["results", "callee's results"], op.results().types(), results)?;
    verify_marked(callee, verifier).map_err(|error| {
        op.error("includes a sequence with unmarked arguments")
            .with_note(error.span(), error.message().to_owned())
    })
}

/// The transformation that a symbol refers to, unless that cannot be known.
fn resolve<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>, reference: Attr<'m>) -> Result<Option<Op<'m>>> {
    let target = verifier.resolve_symbol(op.op(), reference)?;
    ensure!(
        op,
        target.is_none_or(|it| it.name() == SEQUENCE),
        "needs {} to be a `{SEQUENCE}`",
        verifier.show_attr(reference)
    );
    Ok(target)
}

fn verify_collection<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(matcher) = op.get("matcher").map(|it| resolve(op, verifier, it)).transpose()?.flatten() else {
        return Ok(());
    };
    let (mut inputs, results) = signature(matcher);
    let fits =
        inputs.len() == 1 && inputs.all(|ty| may_be(op, ty, Kind::Ops)) && is_marked(matcher, 0, READ_ONLY);
    ensure!(op, fits, "needs a matcher that takes one handle to ops, marked `{READ_ONLY}`");
    verify_kinds(op, ["results", "matcher's results"], op.results().types(), results)
}

fn verify_actions<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let symbols = |name: &str| op.get(name).and_then(Attr::as_array).into_iter().flatten();
    for (matcher, action) in symbols("matchers").zip(symbols("actions")) {
        let Some((matcher, action)) = resolve(op, verifier, matcher)?.zip(resolve(op, verifier, action)?)
        else {
            continue;
        };
        verify_marked(matcher, verifier)?;
        verify_marked(action, verifier)?;
        let ((matched, found), (taken, given)) = (signature(matcher), signature(action));
        let consumed = (0..matched.len()).any(|index| is_marked(matcher, index, CONSUMED));
        verify_kinds(op, ["operands", "matcher's arguments"], op.operands().types(), matched)?;
        ensure!(op, !consumed, "cannot have a matcher that consumes a handle");
        verify_kinds(op, ["matcher's results", "action's arguments"], found, taken)?;
        verify_kinds(op, ["further results", "action's results"], op.types("forwarded_outputs"), given)?;
    }
    Ok(())
}

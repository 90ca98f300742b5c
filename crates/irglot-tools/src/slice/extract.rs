//! Makes a module of some ops, with the definitions and aliases that they need.

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Extract, Role};
use irglot_ir::{Op, Value};
use irglot_syntax::Span;

use crate::index::Index;
use crate::scan::tokens;

/// The values that an op, or any op in it, takes from outside.
pub(crate) fn inputs<'m>(index: &Index<'m>, op: Op<'m>) -> Vec<Value<'m>> {
    let mut inputs = Vec::new();
    for_each_input(index, op, |value| inputs.push(value));
    inputs
}

/// Visits its [`inputs`].
#[inline]
pub(crate) fn for_each_input<'m>(index: &Index<'m>, op: Op<'m>, mut visit: impl FnMut(Value<'m>)) {
    op.operands().for_each(&mut visit);
    if index.has_hidden_parts(op) {
        index.implicit_operands(op).into_iter().for_each(&mut visit);
    }
    if !op.is_plain() {
        let inside: HashSet<_> = op.walk().flat_map(Op::regions).flat_map(|region| region.blocks()).collect();
        let operands = op.walk().skip(1).flat_map(Op::operands);
        operands.filter(|value| value.block().is_none_or(|block| !inside.contains(&block))).for_each(visit);
    }
}

/// Orders `ops`, and finds their parameters and the definitions that they need.
pub(crate) fn extract<'m>(
    index: &Index<'m>,
    origin: Op<'m>,
    mut ops: Vec<Op<'m>>,
    results: Vec<Value<'m>>,
) -> Extract<'m> {
    let (is_parameter, is_whole) =
        (|op: Op<'m>| index.role(op) == Role::Parameter, ops.is_empty() && results.is_empty());
    ops.retain(|&op| !is_parameter(op));
    ops.sort_unstable_by_key(|op| op.id());
    // By op: `None` outside the extract, else whether it is still to be placed.
    let mut is_waiting = vec![None; index.module().op_count()];
    ops.iter().for_each(|op| is_waiting[op.id().index()] = Some(true));
    let (mut ordered, mut parameters, mut pending) = (Vec::with_capacity(ops.len()), Vec::new(), Vec::new());
    let mut symbols = Vec::new();
    for op in ops {
        pending.push((op, false));
        while let Some((op, has_its_inputs)) = pending.pop() {
            if has_its_inputs {
                ordered.push(op);
                add_symbols_in(index, op, &mut symbols);
            } else if is_waiting[op.id().index()].replace(false) == Some(true) {
                pending.push((op, true));
                for_each_input(index, op, |value| {
                    match value.defining_op().and_then(|maker| Some((maker, is_waiting[maker.id().index()]?)))
                    {
                        Some((maker, true)) => pending.push((maker, false)),
                        Some((_, false)) => {}
                        None => parameters.push(value),
                    }
                });
            }
        }
    }
    parameters.extend(
        results
            .iter()
            .filter(|value| value.defining_op().is_none_or(|op| is_waiting[op.id().index()].is_none())),
    );
    parameters.sort_by_key(|value| value.id());
    parameters.dedup();
    // An annotation may name a mesh or the like, but no function.
    let annotators: HashSet<Op<'m>> = parameters.iter().filter_map(|&value| index.annotator(value)).collect();
    let annotations = annotators.into_iter().flat_map(|op| index.references(op));
    symbols.extend(annotations.filter(|symbol| symbol.regions().len() == 0));
    if is_whole {
        add_symbols_in(index, origin, &mut symbols);
    }
    let definitions = definitions(index, origin, symbols, is_whole);
    Extract { ops: ordered, parameters, results, definitions, origin }
}

fn add_symbols_in<'m>(index: &Index<'m>, user: Op<'m>, symbols: &mut Vec<Op<'m>>) {
    user.walk().for_each(|op| symbols.extend(index.references(op)));
}

fn definitions<'m>(
    index: &Index<'m>,
    origin: Op<'m>,
    mut symbols: Vec<Op<'m>>,
    has_origin: bool,
) -> Vec<Op<'m>> {
    let around: HashSet<Op<'m>> =
        origin.ancestors().filter(|&op| index.role(op) == Role::Container).collect();
    let mut needed: Vec<Op<'m>> = has_origin.then_some(origin).into_iter().collect();
    let mut is_needed = vec![false; index.module().op_count()];
    is_needed[origin.id().index()] = has_origin;
    symbols.extend(around.iter().flat_map(|&container| index.references(container)));
    // A symbol in another container comes with all of that.
    let holder_of = |inner: Op<'m>| {
        let mut outward = std::iter::once(inner).chain(inner.ancestors());
        outward.find(|op| op.parent().is_none_or(|parent| around.contains(&parent)))
    };
    // Far fewer ops name a symbol than the definitions have.
    let mut users: Vec<_> = index.symbol_users().map(|user| (holder_of(user).map(Op::id), user)).collect();
    users.sort_by_key(|&(holder, _)| holder);
    while let Some(symbol) = symbols.pop() {
        if let Some(holder) = holder_of(symbol).filter(|holder| !around.contains(holder))
            && !std::mem::replace(&mut is_needed[holder.id().index()], true)
        {
            needed.push(holder);
            let later = &users[users.partition_point(|&(own, _)| own < Some(holder.id()))..];
            let own = later.iter().take_while(|&&(own, _)| own == Some(holder.id()));
            own.for_each(|&(_, user)| symbols.extend(index.references(user)));
        }
    }
    needed.sort_by_key(|op| op.id());
    needed
}

/// The language's text for an extract, after the aliases that it needs.
pub(crate) fn write<'m>(index: &Index<'m>, extract: &Extract<'m>) -> Option<String> {
    if !extract.parameters.iter().all(|&value| index.can_be_parameter(value)) {
        return None;
    }
    let (body, source) = (index.write(extract)?, index.module().source());
    let mut unused: HashMap<&str, Span> =
        index.aliases().iter().map(|alias| (alias.name, alias.span)).collect();
    let (mut used, mut pending) = (Vec::new(), vec![body.as_str()]);
    while let Some(text) = pending.pop().filter(|_| !unused.is_empty()) {
        for token in tokens(text, Span::new(0, text.len()), index.comment_start()) {
            if let Some(span) =
                token.text.starts_with(['#', '!']).then(|| unused.remove(token.text)).flatten()
            {
                used.push(span);
                pending.push(source.slice(span));
            }
        }
    }
    if used.is_empty() {
        return Some(body);
    }
    used.sort();
    Some(used.into_iter().flat_map(|span| [source.slice(span), "\n"]).chain([body.as_str()]).collect())
}

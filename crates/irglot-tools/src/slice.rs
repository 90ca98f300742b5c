//! Cuts an op with all that it depends on out of a program.

use std::collections::VecDeque;
use std::fmt;

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::{Extract, Role};
use irglot_ir::{Module, Op, Value};
use irglot_syntax::Span;

use crate::Subject;
use crate::index::Index;
use crate::scan::tokens;

/// Why there is no slice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SliceError {
    /// No op is written on this line.
    NoOp(usize),
    /// Neither the op nor any op around it is valid on its own. This is the first error in its slice.
    Invalid(String),
}

impl fmt::Display for SliceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOp(line) => write!(f, "there is no op on line {line}"),
            Self::Invalid(reason) => write!(f, "the op cannot stand on its own: {reason}"),
        }
    }
}

impl std::error::Error for SliceError {}

/// The outermost op that starts on a line, or else the innermost that spans it.
pub fn op_at_line(module: &Module, line: usize) -> Result<Op<'_>, SliceError> {
    let span = module.source().line(line).ok_or(SliceError::NoOp(line))?;
    let touches = |op: &Op<'_>| {
        !op.span().is_empty() && op.span().start() < span.end() && span.start() < op.span().end()
    };
    let touching: Vec<Op<'_>> = module.walk().filter(touches).collect();
    let starting = touching.iter().filter(|op| span.contains(op.span().start()));
    let first = starting.min_by_key(|op| (op.span().start(), std::cmp::Reverse(op.span().end())));
    first.or(touching.last()).copied().ok_or(SliceError::NoOp(line))
}

/// The text of a valid module with the op at `line`, and what it depends on up to `depth` ops away.
///
/// An op that is only valid inside another, such as a terminator, comes with that op.
pub fn slice(subject: &impl Subject, line: usize, depth: Option<usize>) -> Result<String, SliceError> {
    let index = Index::new(subject.semantics());
    let target = op_at_line(index.module(), line)?;
    let mut first_error = None;
    for op in std::iter::once(target).chain(target.ancestors()) {
        let ends_function =
            op.parent().is_some_and(|parent| index.is_global(parent)) && op.successors().len() == 0;
        let extract = match index.role(op) {
            Role::Definition | Role::Container => extract(&index, op, Vec::new(), Vec::new()),
            Role::Terminator if ends_function && !op.operands().is_empty() => {
                let mut ops = dependencies(&index, op, depth);
                ops.retain(|&other| other != op);
                extract(&index, op, ops, op.operands().collect())
            }
            Role::Terminator => continue,
            _ => extract(&index, op, dependencies(&index, op, depth), op.results().collect()),
        };
        let Some(text) = write(&index, &extract) else { continue };
        match subject.read_alike(text.clone()).errors().first() {
            None => return Ok(text),
            Some(error) => _ = first_error.get_or_insert(error.message().to_owned()),
        }
    }
    Err(SliceError::Invalid(
        first_error.unwrap_or_else(|| "the types of its inputs are not known".to_owned()),
    ))
}

/// The values that an op, or any op in it, takes from outside.
pub(crate) fn inputs<'m>(index: &Index<'m>, op: Op<'m>) -> impl Iterator<Item = Value<'m>> + use<'m> {
    let mut others = index.implicit_operands(op);
    if op.regions().len() > 0 {
        let inside: HashSet<_> = op.walk().flat_map(Op::regions).flat_map(|region| region.blocks()).collect();
        let operands = op.walk().skip(1).flat_map(Op::operands);
        others.extend(operands.filter(|value| value.block().is_none_or(|block| !inside.contains(&block))));
    }
    op.operands().chain(others)
}

/// `target` and the ops that it depends on, as far as `depth` and what cannot be cut.
fn dependencies<'m>(index: &Index<'m>, target: Op<'m>, depth: Option<usize>) -> Vec<Op<'m>> {
    let mut is_kept = vec![false; index.module().op_count()];
    is_kept[target.id().index()] = true;
    let (mut kept, mut pending) = (Vec::new(), VecDeque::from([(target, 0)]));
    while let Some((op, distance)) = pending.pop_front() {
        kept.push(op);
        let is_near = depth.is_none_or(|depth| distance < depth);
        let needed = inputs(index, op).filter_map(|value| {
            let maker = value.defining_op().filter(|&maker| index.role(maker) != Role::Parameter)?;
            // A constant says more than a parameter, and many ops need theirs to be one.
            let is_leaf = maker.operands().is_empty() && maker.regions().len() == 0;
            (is_near || is_leaf || !index.can_be_parameter(value)).then_some(maker)
        });
        for other in needed.chain(index.companions(op)) {
            if !std::mem::replace(&mut is_kept[other.id().index()], true) {
                pending.push_back((other, distance + 1));
            }
        }
    }
    kept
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
    let (mut ordered, mut parameters) = (Vec::new(), Vec::new());
    let mut pending: Vec<(Op<'m>, bool)> = ops.iter().rev().map(|&op| (op, false)).collect();
    while let Some((op, has_its_inputs)) = pending.pop() {
        if has_its_inputs {
            ordered.push(op);
        } else if is_waiting[op.id().index()].replace(false) == Some(true) {
            pending.push((op, true));
            for value in inputs(index, op) {
                match value.defining_op().and_then(|maker| Some((maker, is_waiting[maker.id().index()]?))) {
                    Some((maker, true)) => pending.push((maker, false)),
                    Some((_, false)) => {}
                    None => parameters.push(value),
                }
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
    let definitions =
        definitions(index, origin, if is_whole { vec![origin] } else { ordered.clone() }, is_whole);
    Extract { ops: ordered, parameters, results, definitions, origin }
}

fn definitions<'m>(
    index: &Index<'m>,
    origin: Op<'m>,
    mut users: Vec<Op<'m>>,
    has_origin: bool,
) -> Vec<Op<'m>> {
    let around: HashSet<Op<'m>> =
        origin.ancestors().filter(|&op| index.role(op) == Role::Container).collect();
    let mut needed: HashSet<Op<'m>> = has_origin.then_some(origin).into_iter().collect();
    while let Some(user) = users.pop() {
        for &symbol in user.walk().flat_map(|op| index.references(op)) {
            // A symbol in another container comes with all of that.
            let mut outward = std::iter::once(symbol).chain(symbol.ancestors());
            let holder = outward.find(|op| op.parent().is_none_or(|parent| around.contains(&parent)));
            users.extend(holder.filter(|&holder| !around.contains(&holder) && needed.insert(holder)));
        }
    }
    let mut needed: Vec<Op<'m>> = needed.into_iter().collect();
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
    used.sort();
    Some(used.into_iter().flat_map(|span| [source.slice(span), "\n"]).chain([body.as_str()]).collect())
}

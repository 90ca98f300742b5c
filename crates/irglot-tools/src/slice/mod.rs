//! Cuts an op with all that it depends on out of a program.

mod dependencies;
mod extract;
mod memory;

use std::fmt;
use std::sync::Arc;

use dependencies::dependencies;
pub(crate) use extract::{extract, for_each_input, inputs, write};
use irglot_ir::semantics::Role;
use irglot_ir::{Module, Op};

use crate::index::Index;
use crate::{Subject, line_of, source_like};

/// An op with all that it depends on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slice {
    /// A valid module.
    pub text: String,
    /// Why it holds an op around the chosen one, if it does.
    pub note: Option<String>,
}

/// Why there is no slice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SliceError {
    /// No op is written on this line.
    NoOp(usize),
    /// No value or definition has this name.
    NoName(String),
    /// Several ops define this name. These are their lines.
    Ambiguous(String, Vec<usize>),
    /// Neither the op nor any op around it is valid on its own. This is the first error in its slice.
    Invalid(String),
}

impl fmt::Display for SliceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOp(line) => write!(f, "there is no op on line {line}"),
            Self::NoName(name) => write!(f, "nothing is called `{name}`"),
            Self::Ambiguous(name, lines) => {
                let shown: Vec<String> = lines.iter().take(5).map(usize::to_string).collect();
                let more = if shown.len() < lines.len() { " and others" } else { "" };
                write!(f, "`{name}` is defined on lines {}{more}; choose one by its line", shown.join(", "))
            }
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
    let outermost = module.body().ops().filter(|op| op.span().is_empty() || touches(op));
    let touching: Vec<Op<'_>> = outermost.flat_map(Op::walk).filter(touches).collect();
    let starting = touching.iter().filter(|op| span.contains(op.span().start()));
    let first = starting.min_by_key(|op| (op.span().start(), std::cmp::Reverse(op.span().end())));
    first.or(touching.last()).copied().ok_or(SliceError::NoOp(line))
}

/// The op that defines the value `%name` or the symbol `@name`. Without a sigil, a value comes first.
pub fn op_named<'m>(module: &'m Module, name: &str) -> Result<Op<'m>, SliceError> {
    let bare = name.trim_start_matches(['%', '@']);
    let defines_value = |op: &Op<'_>| op.results().any(|value| value.name().trim_start_matches('%') == bare);
    let mut found: Vec<Op<'m>> =
        module.walk().filter(|op| !name.starts_with('@') && defines_value(op)).collect();
    if found.is_empty() {
        found.extend(module.walk().filter(|op| op.symbol_name() == Some(bare)));
    }
    match found[..] {
        [only] if !bare.is_empty() => Ok(only),
        [_, _, ..] if !bare.is_empty() => {
            Err(SliceError::Ambiguous(name.to_owned(), found.into_iter().map(line_of).collect()))
        }
        _ => Err(SliceError::NoName(name.to_owned())),
    }
}

/// A valid module with `target`, and what it depends on up to `depth` ops away.
///
/// An op that is only valid inside another, such as a terminator, comes with that op.
pub fn slice<'m>(
    subject: &'m impl Subject,
    target: Op<'m>,
    depth: Option<usize>,
) -> Result<Slice, SliceError> {
    let index = Index::new(subject.semantics());
    let mut first_obstacle = None;
    for op in std::iter::once(target).chain(target.ancestors()) {
        match cut(&index, op, depth).and_then(|text| checked(subject, text)) {
            Ok(text) => {
                let kept = || format!("all of the `{}` on line {} is kept", op.name(), line_of(op));
                return Ok(Slice {
                    text,
                    note: first_obstacle.map(|reason| format!("{}: {reason}", kept())),
                });
            }
            Err(reason) => _ = first_obstacle.get_or_insert(reason),
        }
    }
    Err(SliceError::Invalid(first_obstacle.unwrap_or_default()))
}

/// The text itself, or the first error in it.
fn checked(subject: &impl Subject, text: String) -> Result<String, String> {
    let source = source_like(subject, text);
    let error =
        subject.read_alike(Arc::clone(&source)).errors().first().map(|error| error.message().to_owned());
    error.map_or_else(|| Ok(Arc::unwrap_or_clone(source).into_text()), Err)
}

/// The text of the slice of `op`, or why it has none.
fn cut<'m>(index: &Index<'m>, op: Op<'m>, depth: Option<usize>) -> Result<String, String> {
    let looks_like_return = op.is_opaque() && op.next().is_none() && op.name().ends_with("return");
    let extract = if index.is_global(op) {
        extract(index, op, Vec::new(), Vec::new())
    } else if index.role(op) == Role::Terminator || looks_like_return {
        let ends_function =
            op.parent().is_some_and(|parent| index.is_global(parent)) && op.successors().len() == 0;
        if !ends_function || op.operands().is_empty() {
            return Err(format!("`{}` ends its block", op.name()));
        }
        let mut ops = dependencies(index, op, depth)?;
        ops.retain(|&other| other != op);
        extract(index, op, ops, op.operands().collect())
    } else {
        extract(index, op, dependencies(index, op, depth)?, op.results().collect())
    };
    if let Some(value) = extract.parameters.iter().find(|&&value| !index.can_be_parameter(value)) {
        return Err(format!("the type of `{}` is not known", value.name()));
    }
    write(index, &extract).ok_or_else(|| format!("`{}` cannot be written on its own", op.name()))
}

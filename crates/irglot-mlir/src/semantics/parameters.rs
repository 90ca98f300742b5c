//! The type and the attributes that a value has as a parameter of a slice.

use irglot_ir::semantics::Spelling;
use irglot_ir::{Attr, Op, TypeKind, Value};

use crate::Program;

/// Attributes that tie an argument to a result of its own function.
const DONATIONS: [&str; 2] = ["tf.aliasing_output", "jax.buffer_donor"];

/// The value's type. For an argument of an opaque op, that is what its text says after the name.
pub(super) fn type_text(program: &Program, value: Value<'_>) -> Option<String> {
    if *value.ty().kind() != TypeKind::Unknown {
        return Some(program.type_text(value.ty()));
    }
    value.argument_of().filter(|_| !value.span().is_empty())?;
    let rest =
        program.module.source().text()[value.span().end()..].trim_start().strip_prefix(':')?.trim_start();
    let (mut depth, mut previous) = (0usize, ' ');
    let end = rest.find(|next: char| {
        let is_arrow = std::mem::replace(&mut previous, next) == '-' && next == '>';
        match next {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' if depth > 0 => depth -= usize::from(!is_arrow),
            _ => return depth == 0 && (next.is_whitespace() || ",)]{".contains(next)),
        }
        false
    })?;
    Some(rest[..end].to_owned()).filter(|text| !text.is_empty())
}

/// The entries of one dictionary in a function's `arg_attrs` or `res_attrs`.
pub(super) fn listed<'m>(function: Op<'m>, list: &str, index: usize) -> Option<Vec<(&'m str, Attr<'m>)>> {
    let entries = function.attr(list)?.as_array()?.get(index)?.as_dictionary()?;
    Some(entries.filter(|(name, _)| !DONATIONS.contains(name)).collect())
}

/// What the program says of a value, such as its sharding, with the op that says it.
pub(super) fn annotations(value: Value<'_>) -> Option<(Op<'_>, Vec<(&str, Attr<'_>)>)> {
    let Some(maker) = value.defining_op() else {
        let block = value.argument_of().filter(|block| block.index() == 0)?;
        let function = block.parent_op()?;
        return Some((function, listed(function, "arg_attrs", value.index())?));
    };
    let constraint = maker.attr("sharding").filter(|sharding| sharding.is("sdy.sharding"));
    let per_value = || maker.attr("sdy.sharding")?.parameter(0)?.as_array()?.get(value.index());
    let sharding = match constraint.or_else(per_value) {
        Some(sharding) => ("sdy.sharding", sharding),
        None => ("mhlo.sharding", maker.attr("mhlo.sharding").filter(|_| maker.results().len() == 1)?),
    };
    Some((maker, vec![sharding]))
}

/// Attributes as they follow a type in a signature.
pub(super) fn dictionary_text(program: &Program, entries: Vec<(&str, Attr<'_>)>) -> String {
    if entries.is_empty() {
        return String::new();
    }
    format!(" {}", program.attr_text(program.module.context().dictionary_attr(entries)))
}

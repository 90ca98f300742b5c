//! A definition from a newer LLVM's ODS, in place of a built-in dialect.
//!
//! Each item is merged three ways: what the newer ODS has left as it was keeps its additions. Hooks name an item's
//! parts, so they stay only with an item that still has all of those.

use irglot_mlir::engine::{DefinedDialect, Definition, DefinitionError, Hooks};
use irglot_notation::{Element, ItemKind, OpDefinition, ParametricDefinition, Syntax};

use crate::{BuiltIn, common};

/// The dialect that `newer` defines, with the additions and hooks of the built-in one of its name, if there is one.
pub fn in_place_of_built_in(newer: &Definition) -> Result<Option<DefinedDialect>, DefinitionError> {
    let Some(built_in) = BuiltIn::named(newer.name()) else { return Ok(None) };
    let (base, ours, mut hooks) =
        (built_in.imported()?.read_all()?, built_in.definition()?.read_all()?, built_in.hooks());
    let mut merged = newer.read_all()?;
    // Only a whole import has all types and attributes.
    hooks.closed(false);
    merged.constraints =
        merge(&base.constraints, &ours.constraints, &merged.constraints, |it| it.0.clone(), true);
    merged.enums = merge(&base.enums, &ours.enums, &merged.enums, |it| it.name.clone(), true);
    for op in &mut merged.ops {
        let find = |ops: &[OpDefinition]| ops.iter().find(|it| it.name == op.name).cloned();
        merge_op(find(&base.ops).zip(find(&ours.ops)), op, &mut hooks);
    }
    let parametric = [
        (ItemKind::Type, &base.types, &ours.types, &mut merged.types),
        (ItemKind::Attribute, &base.attributes, &ours.attributes, &mut merged.attributes),
    ];
    for (kind, base, ours, newer) in parametric {
        for item in newer.iter_mut() {
            let find = |items: &[ParametricDefinition]| items.iter().find(|it| it.name == item.name).cloned();
            merge_parametric(kind, find(base).zip(find(ours)), item, &mut hooks);
        }
        let missing: Vec<_> =
            ours.iter().filter(|it| newer.iter().all(|new| new.name != it.name)).cloned().collect();
        newer.extend(missing);
    }
    let definition = Definition::read(format!("{}.dialect", merged.name), merged.to_string())?;
    Ok(Some(DefinedDialect::new(definition, hooks)))
}

/// The members of `newer`, with our changes to those that are still as in `base`, and then those that we added.
/// With `keeps_dropped`, those that `newer` lacks stay too.
fn merge<T: Clone + PartialEq, K: PartialEq>(
    base: &[T],
    ours: &[T],
    newer: &[T],
    key: impl Fn(&T) -> K,
    keeps_dropped: bool,
) -> Vec<T> {
    let find = |list: &[T], member: &T| list.iter().find(|it| key(it) == key(member)).cloned();
    let kept =
        newer.iter().filter_map(|it| if base.contains(it) { find(ours, it) } else { Some(it.clone()) });
    let is_added = |it: &&T| find(newer, it).is_none() && (keeps_dropped || find(base, it).is_none());
    kept.chain(ours.iter().filter(is_added).cloned()).collect()
}

fn merge_op(built_in: Option<(OpDefinition, OpDefinition)>, op: &mut OpDefinition, hooks: &mut Hooks) {
    let groups = |op: &OpDefinition| {
        let fields = [&op.operands, &op.results, &op.regions, &op.successors].into_iter().flatten();
        fields.map(|it| (it.name.clone(), it.arity.clone())).collect::<Vec<_>>()
    };
    let has_all_parts = |(base, _): &(OpDefinition, OpDefinition)| {
        let has = |name: &String| op.attributes.iter().any(|it| it.name == *name);
        groups(base) == groups(op) && base.attributes.iter().all(|it| has(&it.name))
    };
    let Some((base, ours)) = built_in.filter(has_all_parts) else {
        return without_hooks(ItemKind::Op, &op.name, &mut op.syntax, hooks);
    };
    op.operands = merge(&base.operands, &ours.operands, &op.operands, |it| it.name.clone(), false);
    op.results = merge(&base.results, &ours.results, &op.results, |it| it.name.clone(), false);
    op.regions = merge(&base.regions, &ours.regions, &op.regions, |it| it.name.clone(), false);
    op.attributes = merge(&base.attributes, &ours.attributes, &op.attributes, |it| it.name.clone(), false);
    op.traits = merge(&base.traits, &ours.traits, &op.traits, Clone::clone, false);
    op.relations = merge(&base.relations, &ours.relations, &op.relations, Clone::clone, false);
    if op.syntax == base.syntax {
        op.syntax = ours.syntax;
    } else {
        hooks.drop_syntax(&op.name);
    }
}

fn merge_parametric(
    kind: ItemKind,
    built_in: Option<(ParametricDefinition, ParametricDefinition)>,
    item: &mut ParametricDefinition,
    hooks: &mut Hooks,
) {
    let is_same =
        |base: &ParametricDefinition| base.parameters == item.parameters && base.syntax == item.syntax;
    match built_in.filter(|(base, _)| is_same(base)) {
        Some((_, ours)) => *item = ours,
        None => without_hooks(kind, &item.name, &mut item.syntax, hooks),
    }
}

/// A format with one of the dialect's own directives becomes opaque.
fn without_hooks(kind: ItemKind, name: &str, syntax: &mut Syntax, hooks: &mut Hooks) {
    hooks.drop_item(kind, name);
    let mut needs_hook = false;
    if let Syntax::Format(format) = syntax {
        let mut note = |element: &Element| {
            needs_hook |=
                matches!(element, Element::Custom(name, _) if !common::DIRECTIVES.contains(&name.as_str()));
        };
        format.elements.iter().for_each(|element| element.walk(&mut note));
    }
    if needs_hook {
        *syntax = Syntax::Custom;
    }
}

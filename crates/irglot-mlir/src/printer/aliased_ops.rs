//! Finds the ops that can bring an alias about, so that the first pass can skip all others.

use irglot_ir::{Context, Module, Op, OpId, Region, TypeOrAttr, Value};
use irglot_syntax::with_stack;

use super::aliases::alias_stem;
use crate::Registry;

struct Finder<'m> {
    context: &'m Context,
    registry: &'m Registry,
    /// The answers so far, by the indexes of types and of attributes.
    known: [Vec<Option<bool>>; 2],
}

/// For each op, whether it or an op in it has a type or attribute of which some part gets an alias.
pub(super) fn aliased_ops(module: &Module, registry: &Registry) -> Vec<bool> {
    let mut finder = Finder { context: module.context(), registry, known: Default::default() };
    let mut is_aliased = vec![false; module.op_count()];
    for op in (0..module.op_count()).map(|index| module.op(OpId::from_index(index))) {
        let mut next = finder.op_has_alias(op).then_some(op);
        while let Some(op) = next.filter(|op| !is_aliased[op.id().index()]) {
            is_aliased[op.id().index()] = true;
            next = op.parent();
        }
    }
    is_aliased
}

impl Finder<'_> {
    fn op_has_alias(&mut self, op: Op<'_>) -> bool {
        let attrs = [op.properties_attr(), op.attributes_attr()];
        if attrs.into_iter().flatten().any(|attr| self.has_alias(TypeOrAttr::Attr(attr.id()))) {
            return true;
        }
        let mut type_has_alias = |value: Value<'_>| self.has_alias(TypeOrAttr::Type(value.type_id()));
        op.operands().any(&mut type_has_alias)
            || op.results().any(&mut type_has_alias)
            || (!op.is_plain()
                && op
                    .regions()
                    .flat_map(Region::blocks)
                    .any(|block| block.arguments().any(&mut type_has_alias)))
    }

    #[inline(always)]
    fn has_alias(&mut self, item: TypeOrAttr) -> bool {
        let (table, index) = match item {
            TypeOrAttr::Type(id) => (0, id.index()),
            TypeOrAttr::Attr(id) => (1, id.index()),
        };
        self.known[table].get(index).copied().flatten().unwrap_or_else(|| self.learn(item, table, index))
    }

    #[inline(never)]
    fn learn(&mut self, item: TypeOrAttr, table: usize, index: usize) -> bool {
        let found = self.look_into(item);
        if self.known[table].len() <= index {
            self.known[table].resize(2 * index + 1, None);
        }
        self.known[table][index] = Some(found);
        found
    }

    fn look_into(&mut self, item: TypeOrAttr) -> bool {
        let mut found = alias_stem(item, self.context, self.registry).is_some();
        with_stack(|| self.context.for_each_part(item, |part| found = found || self.has_alias(part)));
        found
    }
}

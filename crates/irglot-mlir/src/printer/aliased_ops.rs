//! Finds the ops that can bring an alias about, so that the first pass can skip all others.

use irglot_ir::{Context, Module, Op, OpId, Region, TypeOrAttr, Value};
use irglot_syntax::with_stack;

use super::aliases::alias_stem;
use super::item_map::ItemMap;
use crate::registry::Definitions;

/// Where an op has a type or attribute of which some part gets an alias.
#[derive(Clone, Copy, PartialEq)]
enum Aliased {
    Nowhere,
    OnlyItself,
    InRegions,
}

/// Whether a part gets an alias.
type Answers = ItemMap<bool>;

pub(super) struct AliasedOps {
    ops: Vec<Aliased>,
    answers: Answers,
}

impl AliasedOps {
    pub fn of<'m>(module: &'m Module, definitions: &Definitions<'m>) -> Self {
        let (mut ops, mut answers) = (vec![Aliased::Nowhere; module.op_count()], Answers::default());
        let mut finder = Finder { context: module.context(), definitions, answers: &mut answers, met: None };
        for op in (0..module.op_count()).map(|index| module.op(OpId::from_index(index))) {
            if ops[op.id().index()] == Aliased::InRegions || !finder.op_has_alias(op) {
                continue;
            }
            ops[op.id().index()] = Aliased::OnlyItself;
            for outer in op.ancestors() {
                if std::mem::replace(&mut ops[outer.id().index()], Aliased::InRegions) == Aliased::InRegions {
                    break;
                }
            }
        }
        Self { ops, answers }
    }

    /// Whether `op` or an op in it has any part with an alias.
    #[inline]
    pub fn contains(&self, op: Op<'_>) -> bool {
        self.ops[op.id().index()] != Aliased::Nowhere
    }

    /// Whether `op` or an op in it may have such a part that is not in `met`, which must only grow.
    pub fn may_add_to<'m>(&mut self, met: &ItemMap<u32>, op: Op<'m>, definitions: &Definitions<'m>) -> bool {
        let mut finder =
            Finder { context: op.context(), definitions, answers: &mut self.answers, met: Some(met) };
        self.ops[op.id().index()] == Aliased::InRegions || finder.op_has_alias(op)
    }
}

struct Finder<'a, 'm> {
    context: &'m Context,
    definitions: &'a Definitions<'m>,
    answers: &'a mut Answers,
    /// The items whose aliases do not count. With these, an earlier yes may be out of date.
    met: Option<&'a ItemMap<u32>>,
}

impl Finder<'_, '_> {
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
        match self.answers.get(item) {
            Some(false) => false,
            Some(true) if self.met.is_none() => true,
            _ => self.learn(item),
        }
    }

    #[inline(never)]
    fn learn(&mut self, item: TypeOrAttr) -> bool {
        let found = self.look_into(item);
        self.answers.insert(item, found);
        found
    }

    fn look_into(&mut self, item: TypeOrAttr) -> bool {
        let is_met = self.met.is_some_and(|met| met.get(item).is_some());
        let mut found = !is_met && alias_stem(item, self.context, self.definitions).is_some();
        with_stack(|| self.context.for_each_part(item, |part| found = found || self.has_alias(part)));
        found
    }
}

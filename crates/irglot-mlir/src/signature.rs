//! Groups ops that differ only in which values they use. A dump has a few hundred such groups
//! for its hundreds of thousands of ops.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use irglot_ir::{Op, OpId, Values};

use crate::program::{Extras, TemplateId};

/// A set of signatures. The ops of one template are known to share theirs; any other op is compared.
#[derive(Default)]
pub(crate) struct Signatures {
    has_template: Vec<bool>,
    without_template: HashTable<(u64, OpId)>,
    hasher: RandomState,
}

fn head_of(op: Op<'_>) -> impl Hash + Eq {
    (op.name_id(), op.properties_attr(), op.attributes_attr(), op.successors().len() as u32)
}

fn have_one_signature(one: Op<'_>, other: Op<'_>) -> bool {
    let agree =
        |one: Values<'_>, other: Values<'_>| one.map(|it| it.type_id()).eq(other.map(|it| it.type_id()));
    head_of(one) == head_of(other)
        && agree(one.operands(), other.operands())
        && agree(one.results(), other.results())
        && one.regions().len() == other.regions().len()
        && one.regions().zip(other.regions()).all(|(one, other)| {
            one.is_empty() == other.is_empty() && agree(one.arguments(), other.arguments())
        })
}

impl Signatures {
    /// Runs `check` unless it has passed for an op with the same signature.
    #[inline]
    pub fn once<E>(
        &mut self,
        extras: &Extras,
        op: Op<'_>,
        check: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(template_id) = extras.template_of(op.id()) else { return self.once_by_parts(op, check) };
        if !self.has(template_id) {
            check()?;
            self.add(template_id);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn has(&self, template_id: TemplateId) -> bool {
        self.has_template.get(template_id.index()).is_some_and(|&has| has)
    }

    #[inline]
    pub fn add(&mut self, template_id: TemplateId) {
        if self.has_template.len() <= template_id.index() {
            self.has_template.resize(2 * template_id.index(), false);
        }
        self.has_template[template_id.index()] = true;
    }

    #[inline(never)]
    fn once_by_parts<E>(&mut self, op: Op<'_>, check: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let mut hasher = self.hasher.build_hasher();
        head_of(op).hash(&mut hasher);
        op.operands().for_each(|operand| operand.type_id().hash(&mut hasher));
        op.results().for_each(|result| result.type_id().hash(&mut hasher));
        for region in op.regions() {
            region.arguments().for_each(|argument| argument.type_id().hash(&mut hasher));
        }
        let hash = hasher.finish();
        let is_same =
            |&(own_hash, own): &(u64, OpId)| own_hash == hash && have_one_signature(op.module().op(own), op);
        if self.without_template.find(hash, is_same).is_none() {
            check()?;
            self.without_template.insert_unique(hash, (hash, op.id()), |&(hash, _)| hash);
        }
        Ok(())
    }

    /// Adds the op's signature, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, extras: &Extras, op: Op<'_>) -> bool {
        let mut is_new = false;
        let Ok(()) = self.once(extras, op, || {
            is_new = true;
            Ok::<(), std::convert::Infallible>(())
        });
        is_new
    }
}

//! Groups ops that differ only in which values they use. A dump has a few hundred such groups
//! for its hundreds of thousands of ops.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use irglot_ir::{Op, TypeId};

use crate::program::Extras;

/// A set of signatures. The ops of one spelling are known to share theirs; any other op is compared.
#[derive(Default)]
pub(crate) struct Signatures<'m> {
    extras: Option<&'m Extras>,
    has_spelling: Vec<bool>,
    seen: HashTable<(u64, Op<'m>)>,
    hasher: RandomState,
}

/// The types of the operands, of the results, and of each region's arguments, which end with `None`.
fn types_of(op: Op<'_>) -> impl Iterator<Item = Option<TypeId>> {
    let arguments =
        op.regions().flat_map(|region| region.arguments().map(|it| Some(it.type_id())).chain([None]));
    op.operands().chain(op.results()).map(|it| Some(it.type_id())).chain(arguments)
}

fn head_of(op: Op<'_>) -> impl Hash + Eq {
    let counts = (
        op.operands().len() as u32,
        op.results().len() as u32,
        op.regions().len() as u32,
        op.successors().len() as u32,
    );
    (op.name_id(), op.properties_attr(), op.attributes_attr(), counts)
}

impl<'m> Signatures<'m> {
    pub fn new(extras: &'m Extras) -> Self {
        Self { extras: Some(extras), ..Self::default() }
    }

    /// Runs `check` unless it has passed for an op with the same signature.
    #[inline]
    pub fn once<E>(&mut self, op: Op<'m>, check: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let Some(spelling) = self.extras.and_then(|extras| extras.spelling(op.id())) else {
            return self.once_by_parts(op, check);
        };
        if self.has_spelling.len() <= spelling.index() {
            self.has_spelling.resize(2 * spelling.index(), false);
        }
        if !self.has_spelling[spelling.index()] {
            check()?;
            self.has_spelling[spelling.index()] = true;
        }
        Ok(())
    }

    fn once_by_parts<E>(&mut self, op: Op<'m>, check: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let mut hasher = self.hasher.build_hasher();
        head_of(op).hash(&mut hasher);
        types_of(op).for_each(|ty| ty.hash(&mut hasher));
        let hash = hasher.finish();
        let is_same = |&(other_hash, other): &(u64, Op<'m>)| {
            other_hash == hash && head_of(op) == head_of(other) && types_of(op).eq(types_of(other))
        };
        if self.seen.find(hash, is_same).is_none() {
            check()?;
            self.seen.insert_unique(hash, (hash, op), |&(hash, _)| hash);
        }
        Ok(())
    }

    /// Adds the op's signature, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, op: Op<'m>) -> bool {
        let mut is_new = false;
        let Ok(()) = self.once(op, || {
            is_new = true;
            Ok::<(), std::convert::Infallible>(())
        });
        is_new
    }
}

//! Groups ops that differ only in which values they use. A dump has a few hundred such groups
//! for its hundreds of thousands of ops.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use irglot_ir::{Op, Value};

/// A set of signatures, each kept as one op that has it.
#[derive(Default)]
pub(crate) struct Signatures<'m> {
    seen: HashTable<(u64, Op<'m>)>,
    hasher: RandomState,
}

fn types_of(op: Op<'_>) -> impl Iterator<Item = irglot_ir::TypeId> {
    op.operands().chain(op.results()).map(Value::type_id)
}

fn head_of(op: Op<'_>) -> impl Hash + Eq {
    let counts = (op.operands().len() as u32, op.regions().len() as u32, op.successors().len() as u32);
    (op.name_id(), op.properties_attr(), op.attributes_attr(), counts)
}

impl<'m> Signatures<'m> {
    /// Runs `check` unless it has passed for an op with the same signature.
    #[inline]
    pub fn once<E>(&mut self, op: Op<'m>, check: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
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
    pub fn insert(&mut self, op: Op<'m>) -> bool {
        let before = self.seen.len();
        let Ok(()) = self.once(op, || Ok::<(), std::convert::Infallible>(()));
        self.seen.len() > before
    }
}

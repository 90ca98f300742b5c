//! Finds the attributes that name symbols.

use foldhash::HashSet;
use irglot_ir::{Attr, AttrId, AttrKind, Module, Op, OpId};
use irglot_syntax::with_stack;
use smallvec::SmallVec;

use crate::slot;

/// An op with an attribute in it that names a symbol, or with none for the text of an opaque op.
pub(super) type Mention = (OpId, Option<AttrId>);

/// Those of all ops, in the order of their ids.
pub(super) fn mentions<'m>(
    module: &'m Module,
    dictionaries: impl Fn(Op<'m>) -> [Option<Attr<'m>>; 2],
) -> Vec<Mention> {
    let (mut known, mut found) = (SymbolsInAttrs::default(), Vec::new());
    for op in (0..module.op_count()).map(|index| module.op(OpId::from_index(index))) {
        if op.is_opaque() {
            found.push((op.id(), None));
        }
        for attr in dictionaries(op).into_iter().flatten() {
            known.of(attr).iter().for_each(|&symbol| found.push((op.id(), Some(symbol))));
        }
    }
    found
}

/// The symbol references in each attribute, found once however often it is shared.
#[derive(Default)]
struct SymbolsInAttrs {
    /// By attribute: where its own are among all.
    runs: Vec<Option<(u32, u32)>>,
    all: Vec<AttrId>,
}

impl SymbolsInAttrs {
    #[inline]
    fn of(&mut self, attr: Attr<'_>) -> &[AttrId] {
        let (start, end) =
            self.runs.get(attr.id().index()).copied().flatten().unwrap_or_else(|| self.find(attr));
        &self.all[start as usize..end as usize]
    }

    fn find(&mut self, attr: Attr<'_>) -> (u32, u32) {
        let mut found = SmallVec::<[AttrId; 4]>::new();
        match attr.kind() {
            AttrKind::SymbolRef(_) => found.push(attr.id()),
            AttrKind::Opaque { body, .. } if body.contains('@') => found.push(attr.id()),
            AttrKind::Location(_) => {}
            _ if attr.depth() == 1 => {}
            _ => with_stack(|| attr.for_each_child(|child| found.extend_from_slice(self.of(child)))),
        }
        if found.len() > 2 {
            let mut seen = HashSet::default();
            found.retain(|symbol| seen.insert(*symbol));
        }
        let (index, start) = (attr.id().index(), self.all.len() as u32);
        self.all.extend_from_slice(&found);
        *slot(&mut self.runs, index).insert((start, self.all.len() as u32))
    }
}

//! The parts of a dump that passes change on their own, and a few numbers for each.

use foldhash::HashSet;
use irglot_ir::semantics::Role;
use irglot_ir::{Op, OpId};
use wildmatch::WildMatch;

use crate::Subject;
use crate::damage::Damage;
use crate::find::matches_name;
use crate::fingerprint::{Fingerprints, hash, mix};
use crate::index::{Index, View};

/// A definition, or a container without the definitions in it.
pub(super) struct Unit {
    /// The position of the container that it is in, which is an earlier one.
    pub parent: Option<usize>,
    /// The definition or the container. The outermost container need not be written.
    pub head: Option<OpId>,
    /// The definition, or the container's other ops.
    pub ops: Vec<OpId>,
    pub is_container: bool,
}

/// The ops that hold definitions. One of an unknown dialect is told by what is in it.
fn containers<'m>(index: &Index<'m>) -> HashSet<Op<'m>> {
    let mut found = HashSet::default();
    for &op in index.ops.iter().filter(|op| op.regions().len() > 0 && op.results().is_empty()) {
        if index.role(op) == Role::Container {
            found.insert(op);
        }
        if index.is_global(op) || index.symbol_name(op).is_some() {
            found.extend(op.ancestors().take_while(|holder| holder.results().is_empty()));
        }
    }
    found
}

/// The units of a dump, each after its container. With `is_whole`, the dump is known to be no single function of many.
pub(super) fn units<'m>(index: &Index<'m>, is_whole: bool) -> Vec<Unit> {
    let mut roots = index.roots();
    if index.has_arbitrary_symbols() {
        return vec![Unit {
            parent: None,
            head: None,
            ops: roots.iter().map(|op| op.id()).collect(),
            is_container: true,
        }];
    }
    let containers = containers(index);
    let contents = |op: Op<'m>| op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.ops());
    // A reader puts a module around a lone function, which says nothing about the other functions.
    let is_wrapped = matches!(roots[..], [only] if only.span().is_empty());
    if is_wrapped {
        roots = contents(roots[0]).collect();
    }
    let is_alone =
        matches!(roots[..], [only] if if is_wrapped { !is_whole } else { containers.contains(&only) });
    let (mut units, mut pending) = (Vec::new(), vec![(None, roots.first().copied().filter(|_| is_alone))]);
    while let Some((parent, head)) = pending.pop() {
        if let Some(op) = head.filter(|op| !containers.contains(op)) {
            units.push(Unit { parent, head: Some(op.id()), ops: vec![op.id()], is_container: false });
            continue;
        }
        let is_unit = |op: &Op<'m>| {
            index.is_global(*op)
                || containers.contains(op)
                || (op.regions().len() > 0 && index.symbol_name(*op).is_some())
        };
        let inside = head.map_or_else(|| roots.clone(), |op| contents(op).collect());
        let (inner, loose): (Vec<_>, Vec<_>) = inside.into_iter().partition(is_unit);
        pending.extend(inner.into_iter().rev().map(|op| (Some(units.len()), Some(op))));
        let ops = loose.into_iter().map(Op::id).collect();
        units.push(Unit { parent, head: head.map(Op::id), ops, is_container: true });
    }
    units
}

/// The least of some hashes under each of a few permutations. Similar sets agree in many places.
#[derive(Clone, Copy)]
pub(super) struct Sketch([u16; 8]);

impl Sketch {
    const EMPTY: Self = Self([u16::MAX; 8]);

    fn of(item: u64) -> Self {
        let bits = u128::from(item) << 64 | u128::from(mix(item, 1));
        Self(std::array::from_fn(|place| (bits >> (16 * place)) as u16))
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|place| self.0[place].min(other.0[place])))
    }

    pub fn likeness(self, other: Self) -> usize {
        self.0.iter().zip(other.0).filter(|&(&own, other)| own == other).count()
    }
}

/// What is kept of a unit.
pub(super) struct Summary {
    pub parent: Option<usize>,
    pub is_container: bool,
    pub symbol: Option<Box<str>>,
    /// A hash of its op's name.
    pub op: u64,
    /// A hash of its name as a [holder](super::Heading::holder).
    pub as_holder: u64,
    pub digest: u64,
    /// The digest and the sketch take in the units in it too.
    pub deep_digest: u64,
    pub sketch: Sketch,
    pub watched: usize,
    /// Whether a syntax error may hide ops of it.
    pub is_damaged: bool,
}

pub(super) struct Outline {
    pub units: Vec<Summary>,
    pub ops: usize,
    /// Whether its first unit is of the kind that a whole program is.
    pub may_be_whole: bool,
}

impl Outline {
    pub fn of(subject: &impl Subject, is_whole: bool, watch: Option<&WildMatch>) -> Self {
        let index = Index::with_view(subject.semantics(), View::Folded);
        let (module, damage) = (index.module(), Damage::of(subject));
        let (units, mut prints) = (units(&index, is_whole), Fingerprints::new(&index));
        let mut is_watched = foldhash::HashMap::default();
        let mut summaries = Vec::new();
        for unit in &units {
            let head = unit.head.map(|id| module.op(id));
            let ops: Vec<Op<'_>> = unit.ops.iter().map(|&id| module.op(id)).collect();
            let symbol = head.and_then(|op| index.symbol_name(op));
            let name = head.map_or("", Op::name);
            let digest = mix(prints.digest(&ops), head.map_or(0, |op| prints.of(op).label));
            let (mut sketch, mut watched, mut is_damaged) = (Sketch::EMPTY, 0, false);
            for op in ops.iter().flat_map(|op| op.walk()).chain(head.filter(|_| unit.is_container)) {
                sketch = sketch.union(Sketch::of(prints.of(op).label));
                let matches = || watch.is_some_and(|pattern| matches_name(pattern, op.name()));
                watched +=
                    usize::from(watch.is_some() && *is_watched.entry(op.name_id()).or_insert_with(matches));
                is_damaged |= damage.may_hide_ops(op);
            }
            let holds = |&offset: &usize| head.is_none_or(|op| op.span().contains(offset));
            summaries.push(Summary {
                parent: unit.parent,
                is_container: unit.is_container,
                symbol: symbol.map(Into::into),
                op: hash(name),
                as_holder: hash(format!("{}_{}", name.replace('.', "_"), symbol.unwrap_or("no-symbol-name"))),
                digest,
                deep_digest: digest,
                sketch,
                watched,
                is_damaged: is_damaged || damage.strays.iter().any(holds),
            });
        }
        for position in (0..summaries.len()).rev() {
            let Summary { parent: Some(parent), deep_digest, sketch, .. } = summaries[position] else {
                continue;
            };
            summaries[parent].deep_digest = summaries[parent].deep_digest.wrapping_add(deep_digest);
            summaries[parent].sketch = summaries[parent].sketch.union(sketch);
        }
        Self {
            units: summaries,
            ops: index.ops.iter().filter(|op| op.parent().is_some() || !op.span().is_empty()).count(),
            may_be_whole: units[0].head.is_none_or(|id| module.op(id).parent().is_none()),
        }
    }
}

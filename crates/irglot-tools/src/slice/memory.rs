//! Which stores a load may see.
//!
//! Values that may lead to the same memory form one class: a buffer with its views, and all globals with the calls
//! that may touch them. The arguments of a function are taken to be separate.

use foldhash::{HashMap, HashSet};
use irglot_ir::semantics::Role;
use irglot_ir::{Block, Op, Value, ValueId};

use crate::index::Index;
use crate::line_of;
use crate::slot;

/// A value, or with `None` the globals.
type Node<'m> = Option<Value<'m>>;

/// What is known of one class.
#[derive(Default)]
struct Class<'m> {
    /// The ops beside or above the target that hold a store and are not yet in the slice, the first one last.
    earlier: Vec<Op<'m>>,
    /// A store that may run before the target, though it is not written before it, and the op that holds both.
    carried: Option<(Op<'m>, Op<'m>)>,
    is_stored_to: bool,
    /// Where the slice's last load from it starts.
    last_load: Option<usize>,
    /// Where the slice's first op that makes it starts. Without one, the memory is a parameter.
    made_at: Option<usize>,
}

pub(super) struct Stores<'i, 'm> {
    index: &'i Index<'m>,
    /// A forest whose roots stand for the classes.
    parents: HashMap<Node<'m>, Node<'m>>,
    classes: HashMap<Node<'m>, Class<'m>>,
    has_globals: bool,
}

impl<'i, 'm> Stores<'i, 'm> {
    /// The stores in the function around `target`.
    pub fn around(index: &'i Index<'m>, target: Op<'m>) -> Self {
        let mut stores =
            Self { index, parents: HashMap::default(), classes: HashMap::default(), has_globals: false };
        let (module, mut is_asked) = (index.module(), Vec::new());
        let types = (0..module.value_count()).map(|id| module.value(ValueId::from_index(id)).ty());
        if !types
            .filter(|ty| slot(&mut is_asked, ty.id().index()).replace(()).is_none())
            .any(|ty| index.is_memory(ty))
        {
            return stores;
        }
        stores.has_globals = index.ops.iter().any(|&op| stores.takes_global(op));
        let Some(function) = index.definition_around(target).or(target.ancestors().last()) else {
            return stores;
        };
        function.walk().skip(1).for_each(|op| stores.join_aliases(op));

        // For each block around the target, the op in it that holds the target.
        let path: HashMap<Block<'m>, Op<'m>> =
            std::iter::once(target).chain(target.ancestors()).map(|op| (op.block(), op)).collect();
        for store in function.walk().skip(1) {
            let touched = stores.touched(store);
            if touched.is_empty() || !index.access(store).writes {
                continue;
            }
            let Some(holder) =
                std::iter::once(store).chain(store.ancestors()).find(|op| path.contains_key(&op.block()))
            else {
                continue;
            };
            let beside = path[&holder.block()];
            for root in touched {
                let class = stores.classes.entry(root).or_default();
                class.is_stored_to = true;
                if holder.id() < beside.id() {
                    class.earlier.push(holder);
                } else if holder == function && store.block() != target.block() {
                    // It is in another block, and any branch may lead from there to here.
                    class.carried = Some((store, function));
                } else if let Some(around) = holder.parent().filter(|&parent| !index.is_global(parent)) {
                    let is_inner = |(_, known): (_, Op<'m>)| known.span().start() > around.span().start();
                    class.carried = class.carried.filter(|&known| is_inner(known)).or(Some((store, around)));
                }
            }
        }
        for class in stores.classes.values_mut() {
            class.earlier.sort_by_key(|op| std::cmp::Reverse(op.span().start()));
        }
        stores
    }

    /// Whether some op may store to what a value leads to.
    pub fn may_change(&mut self, value: Value<'m>) -> bool {
        let root = self.root(Some(value));
        self.classes.get(&root).is_some_and(|class| class.is_stored_to)
    }

    /// Notes that `op` is in the slice, and adds the stores that must now come too to `needed`. A load that is not
    /// `is_near` brings them only if the slice makes the memory itself.
    pub fn add(&mut self, op: Op<'m>, is_near: bool, needed: &mut Vec<Op<'m>>) -> Result<(), String> {
        if self.classes.is_empty() {
            return Ok(());
        }
        let (index, start) = (self.index, op.span().start());
        let loads = op.walk().filter(|&inner| index.access(inner).reads);
        let loaded: HashSet<Node<'m>> = loads.flat_map(|load| self.touched(load)).collect();
        let is_maker = !op.operands().any(|value| index.is_memory(value.ty()));
        let made: Vec<Node<'m>> =
            op.results().filter(|_| is_maker).map(|value| self.root(Some(value))).collect();

        for root in loaded.iter().chain(&made) {
            let Some(class) = self.classes.get_mut(root) else { continue };
            if loaded.contains(root) {
                class.last_load = class.last_load.max(Some(start));
            }
            if made.contains(root) {
                class.made_at = Some(class.made_at.map_or(start, |known| known.min(start)));
            }
            let Some(load) = class.last_load.filter(|_| is_near || class.made_at.is_some()) else { continue };
            needed.extend(std::iter::from_fn(|| class.earlier.pop_if(|store| store.span().start() < load)));
            if let (Some((store, around)), Some(made_at)) = (class.carried, class.made_at)
                && (index.is_global(around)
                    || (made_at < around.span().start() && around.span().start() < load))
            {
                return Err(format!(
                    "a load may see what the `{}` on line {} stores",
                    store.name(),
                    line_of(store)
                ));
            }
        }
        Ok(())
    }

    fn takes_global(&self, op: Op<'m>) -> bool {
        let index = self.index;
        op.operands().is_empty()
            && !index.references(op).is_empty()
            && op.results().any(|value| index.is_memory(value.ty()))
    }

    /// The classes that an op itself may load from or store to.
    fn touched(&mut self, op: Op<'m>) -> Vec<Node<'m>> {
        let index = self.index;
        let globals = (self.has_globals && !index.references(op).is_empty()).then_some(None);
        let nodes = op.operands().filter(|value| index.is_memory(value.ty())).map(Some).chain(globals);
        nodes.map(|node| self.root(node)).collect()
    }

    /// Memory that an op gives, or passes to a block, may be any that it takes. So may a pointer that it stores.
    fn join_aliases(&mut self, op: Op<'m>) {
        let index = self.index;
        let is_memory = |value: &Value<'m>| index.is_memory(value.ty());
        let parent = op.parent().filter(|&it| index.role(op) == Role::Terminator && !index.is_global(it));
        let given = op.results().chain(op.regions().flat_map(|region| region.arguments()));
        let passed =
            op.successors().flat_map(Block::arguments).chain(parent.into_iter().flat_map(Op::results));
        let mut nodes: Vec<Node<'m>> = given.chain(passed).filter(is_memory).map(Some).collect();
        let only_stores = || {
            let access = index.access(op);
            access.writes && !access.reads
        };
        if nodes.is_empty() && (op.operands().filter(is_memory).count() < 2 || !only_stores()) {
            return;
        }
        nodes.extend(op.operands().filter(is_memory).map(Some));
        nodes.extend((!index.references(op).is_empty() && self.has_globals).then_some(None));
        let root = self.root(nodes[0]);
        for node in nodes {
            let other = self.root(node);
            if other != root {
                self.parents.insert(other, root);
            }
        }
    }

    /// Halves the path on the way.
    fn root(&mut self, mut node: Node<'m>) -> Node<'m> {
        while let Some(&parent) = self.parents.get(&node) {
            let Some(&above) = self.parents.get(&parent) else { return parent };
            self.parents.insert(node, above);
            node = above;
        }
        node
    }
}

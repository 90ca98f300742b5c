//! Chooses a block for each expression: the innermost one that holds all its users.
//!
//! A graph binding belongs to no scope, so where it is written does not decide this.

use foldhash::HashMap;
use irglot_ir::{self as ir, BlockId, RegionId};

use crate::tree::{ExprId, ExprKind, Module};

#[derive(Default)]
pub(super) struct Placement {
    /// The first is the module's body. Each comes after its parent.
    scopes: Vec<Scope>,
    homes: HashMap<ExprId, usize>,
    /// For an expression with regions, the scope of its first; the others follow it.
    first_scopes: HashMap<ExprId, usize>,
}

struct Scope {
    parent: usize,
    region: Option<RegionId>,
    block: BlockId,
}

impl Placement {
    /// Adds to `out` an empty region for each function, branch and arm under `root`.
    pub fn new(module: &Module, root: ExprId, out: &mut ir::Module) -> Self {
        let mut placement = Self::default();
        placement.scopes.push(Scope { parent: 0, region: None, block: out.body().id() });
        placement.homes.insert(root, 0);
        // Users have larger ids than what they use, so an expression's home is final when it is the largest left.
        let mut pending = std::collections::BinaryHeap::from([root]);
        while let Some(expr) = pending.pop() {
            let home = placement.homes[&expr];
            let mut parts = Vec::new();
            module.each_part(expr, |part| parts.push(part));
            let regions = match module.kind(expr) {
                ExprKind::If { .. } => 2,
                ExprKind::Match(matching) => matching.arms.len(),
                ExprKind::Function(_) => 1,
                _ => 0,
            };
            if regions > 0 {
                placement.first_scopes.insert(expr, placement.scopes.len());
            }
            // The parts that have a region of their own come last.
            let operands = parts.len() - regions;
            for (index, part) in parts.into_iter().enumerate() {
                let scope = if index < operands { home } else { placement.open(home, out) };
                let known = placement.homes.get(&part).copied();
                pending.extend(known.is_none().then_some(part));
                placement.homes.insert(part, placement.common_scope(known.unwrap_or(scope), scope));
            }
        }
        placement
    }

    fn open(&mut self, parent: usize, out: &mut ir::Module) -> usize {
        let region = out.add_region();
        self.scopes.push(Scope { parent, region: Some(region), block: out.add_block(region) });
        self.scopes.len() - 1
    }

    fn common_scope(&self, mut first: usize, mut second: usize) -> usize {
        while first != second {
            (first, second) = (first.min(second), self.scopes[first.max(second)].parent);
        }
        first
    }

    pub fn block_of(&self, expr: ExprId) -> BlockId {
        self.scopes[self.homes[&expr]].block
    }

    pub fn region_of(&self, owner: ExprId, index: usize) -> (RegionId, BlockId) {
        let scope = &self.scopes[self.first_scopes[&owner] + index];
        (scope.region.expect("only the module's body has no region"), scope.block)
    }
}

//! Checks that each operand's definition reaches its use.

use irglot_ir::{Block, Dominance, Module, Op, OpId, Region, Value, ValueId};
use irglot_syntax::Diagnostic;

use crate::program::Extras;
use crate::{Result, codes};

/// The regions around the op being verified.
pub(super) struct Scopes<'m> {
    open: Vec<Scope<'m>>,
    /// Each open region's index in `open`, so that an operand costs the same at any depth.
    levels: Vec<u32>,
    /// Likewise for the current block of each open region, counted from 1.
    block_levels: Vec<u16>,
    extras: &'m Extras,
}

struct Scope<'m> {
    region: Region<'m>,
    /// The op of this region that is, or holds, the op being verified, and its block.
    current: Option<OpId>,
    block: Option<Block<'m>>,
    is_graph: bool,
    /// Present for a region of several blocks.
    dominance: Option<Box<Dominance>>,
    /// The outermost level whose values are visible.
    floor: usize,
    /// Present if all regions from the floor on have one block, and names were only used below their
    /// definitions. A name that the parser found then reaches its use, unless its value is before this one.
    first_visible: Option<ValueId>,
}

impl<'m> Scopes<'m> {
    pub fn new(module: &Module, extras: &'m Extras) -> Self {
        Self {
            extras,
            open: Vec::new(),
            levels: vec![u32::MAX; module.region_count()],
            block_levels: vec![0; module.block_count()],
        }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    #[inline(always)]
    pub fn enter(&mut self, region: Region<'m>, is_graph: bool, is_isolated: bool) {
        let level = self.open.len();
        let floor = self.open.last().filter(|_| !is_isolated).map_or(level, |outer| outer.floor);
        let dominance = (region.block_count() > 1).then(|| dominance_of(region));
        let first_visible = match self.open.last() {
            _ if dominance.is_some() || !self.extras.has_only_backward_uses => None,
            Some(outer) if !is_isolated => outer.first_visible,
            // Values are numbered in the order of the text.
            _ => region.arguments().next().map(Value::id),
        };
        self.levels[region.id().index()] = level as u32;
        self.open.push(Scope {
            region,
            current: None,
            block: None,
            is_graph,
            dominance,
            floor,
            first_visible,
        });
    }

    #[inline]
    pub fn enter_block(&mut self, block: Block<'m>) {
        let level = self.open.len().try_into().unwrap_or(0);
        if let Some(before) = self.open.last_mut().and_then(|scope| scope.block.replace(block)) {
            self.block_levels[before.id().index()] = 0;
        }
        self.block_levels[block.id().index()] = level;
    }

    #[inline]
    pub fn leave(&mut self) {
        if let Some(scope) = self.open.pop() {
            if let Some(block) = scope.block {
                self.block_levels[block.id().index()] = 0;
            }
            self.levels[scope.region.id().index()] = u32::MAX;
        }
    }

    #[inline]
    pub fn move_to(&mut self, op: Op<'m>) {
        if let Some(scope) = self.open.last_mut() {
            scope.current = Some(op.id());
        }
    }

    /// Whether each operand is defined earlier in a block that is, or holds, the op's. Most are.
    #[inline(never)]
    fn are_defined_above(&self, op: Op<'m>) -> bool {
        let floor = self.open.last().map_or(0, |innermost| innermost.floor);
        for value in op.operand_ids().iter().map(|&id| op.module().value(id)) {
            let (definer, Some(block)) = (value.defining_op().map(Op::id), value.block()) else {
                return false;
            };
            let level = usize::from(self.block_levels[block.id().index()]);
            if level <= floor || definer >= self.open[level - 1].current {
                return false;
            }
        }
        true
    }

    /// Whether the parser has as good as checked the operands. Those of an op with a template are all names.
    #[inline(always)]
    fn are_found_by_name(&self, op: Op<'m>) -> bool {
        let first = self.open.last().and_then(|innermost| innermost.first_visible);
        first.is_some_and(|first| op.operand_ids().iter().all(|&id| id >= first))
            && self.extras.template_of(op.id()).is_some()
    }

    #[inline(always)]
    pub fn check_operands(&self, op: Op<'m>) -> Result {
        let has_one_block = || self.open.last().is_some_and(|innermost| innermost.dominance.is_none());
        if op.operands().is_empty()
            || self.are_found_by_name(op)
            || (has_one_block() && self.are_defined_above(op))
        {
            Ok(())
        } else {
            self.check_each_operand(op)
        }
    }

    #[inline(never)]
    fn check_each_operand(&self, op: Op<'m>) -> Result {
        // What an opaque op uses is a guess.
        let Some(innermost) = self.open.last().filter(|_| !op.is_opaque()) else { return Ok(()) };
        let own_block = op.block();
        for (index, value) in op.operands().enumerate() {
            // A name that was never defined has been reported by the parser.
            let (definer, Some(block)) = (value.defining_op().map(Op::id), value.block()) else { continue };
            if block == own_block && definer < Some(op.id()) {
                continue;
            }
            let Some(region) = block.region() else { continue };
            let level = self.levels[region.id().index()] as usize;
            if level < innermost.floor {
                let isolated = self.open[innermost.floor].region.parent_op().map_or("", Op::name);
                return Err(use_error(op, index, &format!("is defined outside the isolated `{isolated}`")));
            }
            let is_dead = || innermost.dominance.as_ref().is_some_and(|it| !it.is_reachable(own_block));
            if !self.open.get(level).is_some_and(|scope| scope.sees(block, definer)) && !is_dead() {
                return Err(use_error(op, index, "is not defined on every path to this use"));
            }
        }
        Ok(())
    }
}

impl<'m> Scope<'m> {
    /// Whether a value of `block` reaches the current op. Without a `definer` it is an argument.
    #[inline]
    fn sees(&self, block: Block<'m>, definer: Option<OpId>) -> bool {
        let Some(user) = self.block else { return false };
        if block == user {
            return self.is_graph || definer < self.current;
        }
        self.dominance.as_ref().is_some_and(|dominance| dominance.dominates(block, user))
    }
}

#[inline(never)]
fn dominance_of(region: Region<'_>) -> Box<Dominance> {
    Box::new(Dominance::of(region))
}

#[cold]
fn use_error(op: Op<'_>, index: usize, fault: &str) -> Diagnostic {
    let value = op.operand(index);
    let message = format!("`{}` uses `{}`, which {fault}", op.name(), value.name());
    Diagnostic::verify(codes::DOMINANCE, op.name_span(), message).with_note(value.span(), "defined here")
}

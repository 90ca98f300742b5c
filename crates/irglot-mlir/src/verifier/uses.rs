//! Checks that each operand's definition reaches its use.

use irglot_ir::{Dominance, Module, Op, Region, Value};
use irglot_syntax::Diagnostic;

use crate::{Result, codes};

/// The regions around the op being verified.
pub(super) struct Scopes<'m> {
    open: Vec<Scope<'m>>,
    /// Each open region's index in `open`, so that an operand costs the same at any depth.
    levels: Vec<u32>,
}

struct Scope<'m> {
    region: Region<'m>,
    /// The op of this region that is, or holds, the op being verified.
    current: Option<Op<'m>>,
    is_graph: bool,
    /// Present for a region of several blocks.
    dominance: Option<Dominance>,
    /// The outermost level whose values are visible.
    floor: usize,
}

impl<'m> Scopes<'m> {
    pub fn new(module: &Module) -> Self {
        Self { open: Vec::new(), levels: vec![u32::MAX; module.region_count()] }
    }

    pub fn enter(&mut self, region: Region<'m>, is_graph: bool, is_isolated: bool) {
        let level = self.open.len();
        let floor = self.open.last().filter(|_| !is_isolated).map_or(level, |outer| outer.floor);
        let dominance = (region.block_count() > 1).then(|| Dominance::of(region));
        self.levels[region.id().index()] = level as u32;
        self.open.push(Scope { region, current: None, is_graph, dominance, floor });
    }

    pub fn leave(&mut self) {
        if let Some(scope) = self.open.pop() {
            self.levels[scope.region.id().index()] = u32::MAX;
        }
    }

    #[inline]
    pub fn move_to(&mut self, op: Op<'m>) {
        if let Some(scope) = self.open.last_mut() {
            scope.current = Some(op);
        }
    }

    #[inline]
    pub fn check_operands(&self, op: Op<'m>) -> Result {
        // What an opaque op uses is a guess.
        let Some(innermost) = self.open.last().filter(|_| !op.is_opaque()) else { return Ok(()) };
        for (index, value) in op.operands().enumerate() {
            if value
                .defining_op()
                .is_some_and(|definer| definer.id() < op.id() && definer.block() == op.block())
            {
                continue;
            }
            // A name that was never defined has been reported by the parser.
            let Some(region) = value.block().and_then(|block| block.region()) else { continue };
            let level = self.levels[region.id().index()] as usize;
            if level < innermost.floor {
                let isolated = self.open[innermost.floor].region.parent_op().map_or("", Op::name);
                return Err(use_error(op, index, &format!("is defined outside the isolated `{isolated}`")));
            }
            let is_dead =
                innermost.dominance.as_ref().is_some_and(|dominance| !dominance.is_reachable(op.block()));
            if !is_dead && !self.open.get(level).is_some_and(|scope| scope.sees(value)) {
                return Err(use_error(op, index, "is not defined on every path to this use"));
            }
        }
        Ok(())
    }
}

impl<'m> Scope<'m> {
    /// Whether a value of this region reaches the current op.
    #[inline]
    fn sees(&self, value: Value<'m>) -> bool {
        let (Some(user), Some(block)) = (self.current, value.block()) else { return false };
        if block == user.block() {
            return self.is_graph || value.defining_op().is_none_or(|definer| definer.id() < user.id());
        }
        self.dominance.as_ref().is_some_and(|dominance| dominance.dominates(block, user.block()))
    }
}

#[cold]
fn use_error(op: Op<'_>, index: usize, fault: &str) -> Diagnostic {
    let value = op.operand(index);
    let message = format!("`{}` uses `{}`, which {fault}", op.name(), value.name());
    Diagnostic::verify(codes::DOMINANCE, op.name_span(), message).with_note(value.span(), "defined here")
}

//! A module in the shared IR: ops for instructions, and types and attributes for their shapes and attributes.

mod properties;
mod types;

use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::{AttrId, BlockId, Context, NameId, NewOp, OpId, TypeId, ValueId};

use self::properties::Properties;
pub(crate) use self::properties::constant;
use self::types::Types;
use crate::opcode::Operation;
use crate::{Computation, Instruction, Module, Opcode};

/// From this many instructions on, another thread makes the properties while the ops are added.
const PARALLEL_INSTRUCTIONS: usize = 10_000;

pub(crate) struct Lowered {
    pub ir: irglot_ir::Module,
    /// The op of each computation.
    pub computations: Vec<OpId>,
    /// By computation.
    pub has_schedule: Vec<bool>,
    pub is_folded: Vec<bool>,
    pub with_hidden_parts: Vec<ValueId>,
    pub folded_properties: HashMap<ValueId, AttrId>,
}

impl Lowered {
    pub fn of(module: &Module) -> Self {
        let context = Arc::new(Context::new());
        context.reserve_attrs(2 * (module.lists.len() + module.computations.len()));
        let is_large = module.takes_shortcuts && module.instructions.len() >= PARALLEL_INSTRUCTIONS;
        let other_parts = || Properties::of(module, &context);
        // Not on the pool, where a thread that waits could take a job that needs this very IR.
        let ((mut ir, computations), properties) = std::thread::scope(|scope| {
            let spawn = || std::thread::Builder::new().spawn_scoped(scope, other_parts).ok();
            let helper = (is_large && rayon::current_num_threads() > 1).then(spawn).flatten();
            let ops = Ops::of(module, &context);
            let joined =
                helper.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            (ops, joined.unwrap_or_else(other_parts))
        });
        let (mut of_instructions, mut first) = (properties.of_instructions.into_iter(), 0);
        for computation in &computations {
            for (op, own) in (first..computation.index()).zip(&mut of_instructions) {
                ir.set_properties(OpId::from_index(op), own);
            }
            first = computation.index() + 1;
        }
        let callers = properties.callers.iter().map(|&id| module.instruction(id));
        Self {
            ir,
            computations,
            has_schedule: module.scheduled_computations(callers.clone()),
            is_folded: module.folded_computations(callers),
            with_hidden_parts: properties.with_hidden_parts,
            folded_properties: properties.folded,
        }
    }
}

/// Adds the ops, without the properties of instructions.
struct Ops<'m> {
    module: &'m Module,
    context: &'m Context,
    ir: irglot_ir::Module,
    types: Types<'m>,
    /// By shape.
    type_ids: Vec<Option<TypeId>>,
    /// By opcode: the operation that had it last, with its name.
    names: [Option<(Operation, NameId)>; Opcode::ALL.len() + 1],
}

impl<'m> Ops<'m> {
    /// All ops in the order in which their text ends, and those of the computations.
    fn of(module: &'m Module, context: &'m Arc<Context>) -> (irglot_ir::Module, Vec<OpId>) {
        let mut ir = irglot_ir::Module::new(Arc::clone(context), Arc::clone(module.source()));
        ir.reserve_for_source();
        // An inline computation interrupts another, so their runs of instructions mingle.
        let (mut runs, mut regions) = (Vec::new(), Vec::new());
        for computation in &module.computations {
            let region = ir.add_region();
            let body = ir.add_block(region);
            runs.extend(computation.runs.iter().map(|run| (run.clone(), body)));
            ir.set_region_span(region, computation.body_span);
            regions.push(region);
        }
        runs.sort_unstable_by_key(|(run, _)| run.start);

        let (types, type_ids) = (Types::new(context), vec![None; module.shapes.len()]);
        let mut ops = Self { module, context, ir, types, type_ids, names: [None; _] };
        let (mut runs, name) = (runs.into_iter().peekable(), context.name_id("computation"));
        let properties_of = properties::of_computations(context);
        let add = |(computation, region): (Computation<'_>, _)| {
            let end = computation.data().runs.last().map_or(0, |run| run.end);
            while let Some((run, body)) = runs.next_if(|(run, _)| run.start < end) {
                run.for_each(|index| ops.add(module.instruction(ValueId::from_index(index as usize)), body));
            }
            let regions = [region];
            let new = NewOp::new(name).regions(&regions).properties(Some(properties_of(computation)));
            let new = new.spans(computation.data().span, computation.data().name_span);
            ops.ir.add_op(ops.ir.body().id(), new)
        };
        let computations = module.computations().zip(regions).map(add).collect();
        (ops.ir, computations)
    }

    #[inline]
    fn add(&mut self, instruction: Instruction<'m>, body: BlockId) {
        let data = instruction.data();
        let name = match &mut self.names[data.operation.opcode as usize] {
            Some((operation, name)) if *operation == data.operation => *name,
            other => other.insert((data.operation, self.context.name_id(&data.operation.to_string()))).1,
        };
        let ty = *self.type_ids[data.shape.0 as usize]
            .get_or_insert_with(|| self.types.of(instruction.shape()).id());
        let spans = &self.module.operand_spans[instruction.operand_range()];
        let operands = instruction.operand_ids().iter().copied().zip(spans.iter().copied());
        let new = NewOp::new(name).spans(data.span, data.opcode_span);
        self.ir.add_op_with(body, new, operands, [(ty, data.name)].into_iter());
    }
}

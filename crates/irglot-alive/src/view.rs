//! Transformations in the shared IR, for the tools.

use std::sync::Arc;

use irglot_ir::{Attr, BlockId, Context, Module, NewArgument, NewOp, RegionId, TypeId};
use irglot_syntax::{FloatFormat, Source, Span, with_stack};

use crate::Transformation;
use crate::ast::{Comparison, ExprId, ExprKind, FloatType, Instruction, Operation, Tree, Type, ValueId};
use crate::lexer::tokens;
use crate::typing::{Constraints, Typing};

/// Gives each transformation as a `transformation` op with two regions, its source and its target.
///
/// Both take the inputs and symbolic constants as arguments. Each instruction is an op named by its opcode, with
/// registers and constants as operands, and all else as properties. The target uses the source's values in place of
/// the instructions that it leaves out. A type that differs between typings is unknown.
pub fn to_ir(source: &Arc<Source>, transformations: &[Transformation]) -> Module {
    let context = Arc::new(Context::new());
    let mut module = Module::new(Arc::clone(&context), Arc::clone(source));
    for Transformation { tree } in transformations {
        let constraints = tree.fault.is_none().then(|| Constraints::infer(tree, true).ok()).flatten();
        let typing = constraints.map(|constraints| constraints.common_typing());
        let values = vec![None; tree.values.len()];
        View { module: &mut module, context: &context, source, tree, typing, values }.transformation();
    }
    module
}

struct View<'v> {
    module: &'v mut Module,
    context: &'v Context,
    source: &'v Source,
    tree: &'v Tree,
    typing: Option<Typing>,
    values: Vec<Option<irglot_ir::ValueId>>,
}

fn ir_type<'c>(context: &'c Context, ty: &Type) -> irglot_ir::Type<'c> {
    with_stack(|| match ty {
        Type::Int(width) => context.integer_type(*width),
        Type::Float(format) => context.float_type(match format {
            FloatType::Half => FloatFormat::F16,
            FloatType::BFloat => FloatFormat::BF16,
            FloatType::Float => FloatFormat::F32,
            FloatType::Double => FloatFormat::F64,
            FloatType::Quad => FloatFormat::F128,
        }),
        Type::Pointer => context.index_type(),
        Type::Vector(count, element) => {
            context.vector_type(&[i64::from(*count)], &[false], ir_type(context, element))
        }
        Type::Array(count, element) => context.tensor_type(&[i64::from(*count)], ir_type(context, element)),
        Type::Struct(members) => context.tuple_type(members.iter().map(|member| ir_type(context, member))),
        Type::Named(_) | Type::Void => context.unknown_type(),
    })
}

impl<'v> View<'v> {
    fn transformation(&mut self) {
        let (tree, context) = (self.tree, self.context);
        let (start, end) = (tree.span.start(), tree.span.end());
        let arrow = if tree.arrow.is_empty() { Span::at(end) } else { tree.arrow };
        let source = self.side(&tree.source, Span::new(start, arrow.start()));
        let target = self.side(&tree.target, Span::new(arrow.end(), end));
        let name = tree.name.as_deref().map(|name| ("sym_name", context.string_attr(name)));
        let precondition = tree.precondition.map(|expr| ("precondition", self.text(tree.display_expr(expr))));
        let properties = context.dictionary_attr(name.into_iter().chain(precondition));
        let op = NewOp::new(context.name_id("transformation")).properties(Some(properties.id()));
        let body = self.module.body().id();
        self.module.add_op(body, op.regions(&[source, target]).spans(tree.span, tree.heading));
    }

    fn text(&self, text: impl ToString) -> Attr<'v> {
        self.context.string_attr(text.to_string())
    }

    fn type_of(&self, value: ValueId) -> TypeId {
        ir_type(self.context, self.typing.as_ref().map_or(&Type::Void, |typing| &typing[value])).id()
    }

    fn side(&mut self, side: &[ValueId], span: Span) -> RegionId {
        let tree = self.tree;
        let region = self.module.add_region();
        self.module.set_region_span(region, span);
        let block = self.module.add_block(region);
        let arguments: Vec<_> =
            tree.inputs().map(|id| NewArgument::new(self.type_of(id), tree[id].span)).collect();
        self.module.set_arguments(block, arguments);
        for (input, argument) in tree.inputs().zip(self.module.block(block).arguments()) {
            self.values[input.0 as usize] = Some(argument.id());
        }
        for (id, instruction) in tree.instructions(side) {
            self.values[id.0 as usize] = match instruction.copy_of {
                Some(original) => self.values[original.0 as usize],
                None => self.instruction(block, id, instruction),
            };
        }
        region
    }

    fn instruction(
        &mut self,
        block: BlockId,
        id: ValueId,
        instruction: &Instruction,
    ) -> Option<irglot_ir::ValueId> {
        let (tree, span) = (self.tree, self.tree[id].span);
        let uses = instruction.operands.iter().flat_map(|operand| tree.uses(operand.expr));
        let uses = uses.filter_map(|(value, span)| Some((self.values[value.0 as usize]?, span)));
        let (operands, operand_spans): (Vec<_>, Vec<_>) = uses.unzip();
        let results: Vec<TypeId> =
            instruction.operation.has_result().then(|| self.type_of(id)).into_iter().collect();

        let name_length = tree[id].name.as_ref().map_or(0, |name| name.len());
        let result_span = if name_length > 0 {
            Span::new(span.start(), span.start() + name_length)
        } else {
            Span::default()
        };
        let opcode = tokens(self.source.slice(span)).nth(if name_length > 0 { 2 } else { 0 });
        let opcode =
            opcode.map_or(span, |it| Span::new(span.start() + it.span.start(), span.start() + it.span.end()));

        let op = NewOp::new(self.context.name_id(instruction.operation.opcode()))
            .operands(&operands)
            .operand_spans(&operand_spans)
            .results(&results)
            .result_spans(std::slice::from_ref(&result_span))
            .properties(self.properties(instruction).map(|properties| properties.id()))
            .spans(span, opcode);
        let op = self.module.add_op(block, op);
        (!results.is_empty()).then(|| self.module.op(op).result(0).id())
    }

    fn properties(&self, instruction: &Instruction) -> Option<Attr<'v>> {
        let (tree, context) = (self.tree, self.context);
        let mut entries: Vec<_> =
            instruction.flags.iter().map(|flag| (flag.word(), context.unit_attr())).collect();
        match &instruction.operation {
            Operation::ICmp(Comparison::Known(condition)) => {
                entries.push(("condition", self.text(condition.word())))
            }
            Operation::ICmp(Comparison::Named(name)) => entries.push(("condition", self.text(name))),
            Operation::FCmp(condition) => entries.push(("condition", self.text(condition.word()))),
            Operation::ExtractValue(path) | Operation::InsertValue(path) => {
                let path: Vec<i64> = path.iter().map(|&index| index.into()).collect();
                entries.push(("indices", context.dense_array_attr(64, &path)));
            }
            Operation::ShuffleVector(mask) => entries.push(("mask", context.dense_array_attr(64, mask))),
            Operation::Call { callee, memory } => {
                entries.extend([("callee", self.text(callee)), ("memory", self.text(memory.word()))]);
            }
            _ => {}
        }
        // What each operand is, if it is more than a name. A unit keeps the place of one that is not.
        let is_name = |expr: ExprId| matches!(tree[expr].kind, ExprKind::Value(_));
        let literal =
            |expr| if is_name(expr) { context.unit_attr() } else { self.text(tree.display_expr(expr)) };
        let operands = instruction.operands.iter().map(|operand| operand.expr);
        if !operands.clone().all(is_name) {
            entries.push(("operands", context.array_attr(operands.map(literal))));
        }
        (!entries.is_empty()).then(|| context.dictionary_attr(entries))
    }
}

//! The regions that custom forms hide, such as the body of a `linalg.matmul`, kept to be built again.

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, Block, Module, NameId, NewArgument, NewOp, Op, RegionId, TypeId, ValueId};
use irglot_syntax::Span;
use smallvec::SmallVec;

use crate::program::{Extras, TemplateId, TemplateIds};

/// An op whose body is longer has no template.
const MOST_OPS: usize = 64;

/// Few bodies serve many templates, so each is kept once, and they are never forgotten.
#[derive(Default)]
pub(super) struct Bodies {
    /// Each with a template for each of its ops.
    all: Vec<(Body, Vec<TemplateId>)>,
    ids: HashMap<Body, BodyId>,
}

#[derive(Clone, Copy)]
pub(super) struct BodyId(u8);

/// One block that uses no value from outside.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Body {
    arguments: Vec<TypeId>,
    ops: Vec<HiddenOp>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HiddenOp {
    name: NameId,
    properties: Option<AttrId>,
    attributes: Option<AttrId>,
    /// Counted from the block's first argument.
    operands: SmallVec<[u32; 2]>,
    result: Option<TypeId>,
}

impl Body {
    /// The body in `block`, if all its ops are simple and stand at `span`.
    pub fn of(block: Block<'_>, span: Span) -> Option<Self> {
        let first = block.arguments().next()?.id().index();
        let mut count = block.arguments().len();
        let hidden_op = |op: Op<'_>| {
            let position =
                |id: &ValueId| Some(id.index().checked_sub(first).filter(|&it| it < count)? as u32);
            let operands = op.operand_ids().iter().map(position).collect::<Option<_>>()?;
            let follows = op.results().all(|result| result.id().index() == first + count);
            count += op.results().len();
            (op.is_plain() && op.span() == span && follows).then(|| HiddenOp {
                name: op.name_id(),
                properties: op.properties_attr().map(Attr::id),
                attributes: op.attributes_attr().map(Attr::id),
                operands,
                result: op.results().next().map(|result| result.type_id()),
            })
        };
        let ops: Vec<_> = block.ops().map(hidden_op).collect::<Option<_>>()?;
        let arguments = block.arguments().map(|argument| argument.type_id()).collect();
        (ops.len() <= MOST_OPS).then_some(Self { arguments, ops })
    }

    /// The types of its values.
    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.arguments.iter().copied().chain(self.ops.iter().filter_map(|op| op.result))
    }
}

impl Bodies {
    pub fn id_of(&mut self, body: Body, template_ids: &mut TemplateIds) -> Option<BodyId> {
        if let Some(&id) = self.ids.get(&body) {
            return Some(id);
        }
        let id = BodyId(self.all.len().try_into().ok()?);
        let template_ids = body.ops.iter().map(|_| template_ids.next()).collect::<Option<_>>()?;
        self.all.push((body.clone(), template_ids));
        self.ids.insert(body, id);
        Some(id)
    }

    /// Adds a region with this body, whose ops stand at `span`.
    pub fn build(&self, id: BodyId, span: Span, module: &mut Module, extras: &mut Extras) -> RegionId {
        let (Body { arguments, ops }, template_ids) = &self.all[usize::from(id.0)];
        let (region, first) = (module.add_region(), module.value_count());
        let (block, unwritten) = (module.add_block(region), Span::default());
        module.set_arguments(block, arguments.iter().map(|&ty| NewArgument::new(ty, unwritten)));
        for (op, &template_id) in ops.iter().zip(template_ids) {
            let new =
                NewOp::new(op.name).properties(op.properties).attributes(op.attributes).spans(span, span);
            let operands =
                op.operands.iter().map(|&at| (ValueId::from_index(first + at as usize), unwritten));
            let added = module.add_op_with(block, new, operands, op.result.iter().map(|&ty| (ty, unwritten)));
            extras.set_template(added, template_id);
        }
        region
    }
}

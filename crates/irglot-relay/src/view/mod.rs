//! The program in the shared IR, for tools that know no language.

mod conversion;
mod placement;

use std::sync::Arc;

use conversion::Converter;
use foldhash::HashMap;
use irglot_ir::{self as ir, Attr, BlockId, Context, NewArgument, NewOp, RegionId, ValueId};
use irglot_syntax::{Source, Span, with_stack};
use placement::Placement;

use crate::tree::{Attrs, AttrsId, DataType, ExprId, ExprKind, Module, VarId};

impl Module {
    /// The program as ops and values, with spans into `source`, the text that it was parsed from.
    ///
    /// | Relay | op |
    /// |---|---|
    /// | `def`, `fn` | the same name; one region, whose arguments are the parameters and which ends in `return` |
    /// | `type` | `type` |
    /// | a call of an operator | the operator's name, with all its attributes as properties |
    /// | another call | `call`, with a `callee` symbol or a first operand; `construct` for a constructor |
    /// | `let`, `free_var` | the same name, with the variable as the result |
    /// | `if`, `match` | the same name, with a region for each branch or arm |
    /// | a literal, `meta[relay.Constant][…]` | `constant`, with a `value`; an elided one has its `meta[…]` as `entry` |
    /// | `(a, b)`, `t.0` | `tuple`, `field` |
    /// | `ref`, `ref_read`, `ref_write` | the same name |
    /// | a name used as a value | `global`, `operator`, `constructor` |
    ///
    /// A graph binding that nothing uses is no part of the program, and has no op.
    pub fn to_ir(&self, context: &Arc<Context>, source: &Arc<Source>) -> ir::Module {
        let mut view = View {
            module: self,
            converter: Converter::new(self, context),
            out: ir::Module::new(Arc::clone(context), Arc::clone(source)),
            placement: Placement::default(),
            values: HashMap::default(),
            variables: HashMap::default(),
            placeholders: HashMap::default(),
            names: self.graph_bindings.iter().rev().map(|binding| (binding.value, binding.span)).collect(),
        };
        view.definitions();
        let View { mut out, placeholders, variables, .. } = view;
        if !placeholders.is_empty() {
            out.replace_operands(|value| placeholders.get(&value).map_or(value, |var| variables[var]));
        }
        out
    }
}

struct View<'m> {
    module: &'m Module,
    converter: Converter<'m>,
    out: ir::Module,
    placement: Placement,
    values: HashMap<ExprId, ValueId>,
    variables: HashMap<VarId, ValueId>,
    /// Uses of a function's own name inside it, which come before its `let`.
    placeholders: HashMap<ValueId, VarId>,
    /// Where each `%N` is bound.
    names: HashMap<ExprId, Span>,
}

/// An op, before its operands are values.
#[derive(Default)]
struct Draft<'m> {
    name: &'m str,
    name_span: Option<Span>,
    operands: Vec<ExprId>,
    properties: Vec<(&'m str, Attr<'m>)>,
    regions: Vec<RegionId>,
}

impl<'m> Draft<'m> {
    fn new(name: &'m str, operands: &[ExprId]) -> Self {
        Self { name, operands: operands.to_vec(), ..Self::default() }
    }

    fn with(mut self, name: &'m str, value: Attr<'m>) -> Self {
        self.properties.push((name, value));
        self
    }
}

impl<'m> View<'m> {
    fn definitions(&mut self) {
        let (module, body) = (self.module, self.out.body().id());
        let mut data_types: Vec<_> = module.data_types().collect();
        data_types.sort_by_key(|data_type| data_type.span);
        data_types.into_iter().for_each(|data_type| self.data_type(data_type, body));

        let mut globals: Vec<_> =
            module.globals.iter().filter_map(|global| Some((global.function?, global))).collect();
        globals.sort_by_key(|&(function, _)| function);
        for (function, global) in globals {
            self.start_root(function);
            let draft = self.draft(function).with("sym_name", self.converter.string(&global.name));
            let draft = draft.with("function_type", self.converter.type_attr(module.type_of(function)));
            self.add(
                Draft { name: "def", name_span: Some(global.span), ..draft },
                body,
                module.span(function),
                None,
            );
        }
        if let Some(expr) = module.expression {
            self.start_root(module.resolve(expr));
            self.finish_block(body, expr);
        }
    }

    fn start_root(&mut self, root: ExprId) {
        self.values = HashMap::default();
        self.placement = Placement::new(self.module, root, &mut self.out);
    }

    fn data_type(&mut self, data_type: &'m DataType, body: BlockId) {
        let draft = Draft::new("type", &[])
            .with("sym_name", self.converter.string(&data_type.name))
            .with("constructors", self.converter.constructors(data_type));
        self.add(draft, body, data_type.span.unwrap_or_default(), None);
    }

    /// Adds an op, and gives its result if it has one.
    fn add(
        &mut self,
        draft: Draft<'m>,
        block: BlockId,
        span: Span,
        result: Option<(ir::TypeId, Span)>,
    ) -> Option<ValueId> {
        let context = self.converter.context;
        let operands: Vec<ValueId> = draft.operands.iter().map(|&operand| self.value(operand)).collect();
        let is_name =
            |expr: &ExprId| matches!(self.module.kind(*expr), ExprKind::Var(_) | ExprKind::Graph(_));
        let name_span = |expr| if is_name(expr) { self.module.span(*expr) } else { Span::default() };
        let operand_spans: Vec<Span> = draft.operands.iter().map(name_span).collect();
        let properties =
            (!draft.properties.is_empty()).then(|| context.dictionary_attr(draft.properties).id());
        let (ty, result_span) = result.unzip();
        let new = NewOp::new(context.name_id(draft.name))
            .operands(&operands)
            .operand_spans(&operand_spans)
            .results(ty.as_slice())
            .result_spans(result_span.as_slice())
            .regions(&draft.regions)
            .properties(properties)
            .spans(span, draft.name_span.unwrap_or(Span::at(span.start())));
        let op = self.out.add_op(block, new);
        result.map(|_| self.out.op(op).result(0).id())
    }

    /// The value of an expression. Data flow is walked with a stack of its own, as it can be of any length.
    fn value(&mut self, root: ExprId) -> ValueId {
        let root = self.module.resolve(root);
        if let Some(&known) = self.values.get(&root) {
            return known;
        }
        let mut pending = vec![(root, false)];
        while let Some((expr, expanded)) = pending.pop() {
            let kind = self.module.kind(expr);
            if self.values.contains_key(&expr) {
                continue;
            } else if !expanded && kind.is_data_flow() {
                pending.push((expr, true));
                let operands = self.flow_operands(kind);
                pending
                    .extend(operands.into_iter().rev().map(|operand| (self.module.resolve(operand), false)));
            } else {
                let value = with_stack(|| self.define(expr));
                self.values.insert(expr, value);
            }
        }
        self.values[&root]
    }

    /// A callee that is a name becomes a property of the call, and any other its first operand.
    fn flow_operands(&self, kind: &ExprKind) -> Vec<ExprId> {
        match kind {
            ExprKind::Call { callee, args, .. } => match self.module.kind(self.module.resolve(*callee)) {
                ExprKind::Operator(_) | ExprKind::Global(_) | ExprKind::Constructor(_) => args.to_vec(),
                _ => [&[*callee], &args[..]].concat(),
            },
            ExprKind::Tuple(fields) => fields.to_vec(),
            ExprKind::Field { tuple, .. } => vec![*tuple],
            _ => Vec::new(),
        }
    }

    fn define(&mut self, expr: ExprId) -> ValueId {
        match *self.module.kind(expr) {
            ExprKind::Var(var) => self.variable_use(var),
            ExprKind::Let { .. } => self.let_chain(expr),
            _ => {
                let (draft, block) = (self.draft(expr), self.placement.block_of(expr));
                let name = self.names.get(&expr).copied();
                let span = name.map_or(self.module.span(expr), |name| name.to(self.module.span(expr)));
                let result = (self.converter.ty(self.module.type_of(expr)).id(), name.unwrap_or_default());
                self.add(draft, block, span, Some(result)).expect("the op was given a result")
            }
        }
    }

    fn variable_result(&mut self, var: VarId) -> (ir::TypeId, Span) {
        let variable = self.module.variable(var);
        (self.converter.ty(self.module.variable_type(var).or(variable.annotation)).id(), variable.span)
    }

    fn variable_use(&mut self, var: VarId) -> ValueId {
        if let Some(&known) = self.variables.get(&var) {
            return known;
        }
        let (result, body) = (self.variable_result(var), self.out.body().id());
        let value = self.add(Draft::new("free_var", &[]), body, result.1, Some(result));
        *self.variables.entry(var).or_insert(value.expect("the op was given a result"))
    }

    fn let_chain(&mut self, mut expr: ExprId) -> ValueId {
        let mut chain = Vec::new();
        while let ExprKind::Let { var, value, body } = *self.module.kind(expr)
            && !self.values.contains_key(&expr)
        {
            let result = self.variable_result(var);
            if let ExprKind::Function(_) = self.module.kind(self.module.resolve(value)) {
                let placeholder = self.out.add_placeholder(result.0, result.1);
                self.placeholders.insert(placeholder, var);
                self.variables.insert(var, placeholder);
            }
            let span = Span::new(self.module.span(expr).start(), self.module.span(value).end());
            let bound =
                self.add(Draft::new("let", &[value]), self.placement.block_of(expr), span, Some(result));
            self.variables.extend(bound.map(|bound| (var, bound)));
            chain.push(expr);
            expr = self.module.resolve(body);
        }
        let value = self.value(expr);
        self.values.extend(chain.into_iter().map(|expr| (expr, value)));
        value
    }

    fn draft(&mut self, expr: ExprId) -> Draft<'m> {
        let (module, context) = (self.module, self.converter.context);
        let kind = module.kind(expr);
        let named = |name| Draft { name_span: Some(module.span(expr)), ..Draft::new(name, &[]) };
        match *kind {
            ExprKind::Global(id) => {
                named("global").with("callee", context.symbol_attr(&module.global(id).name))
            }
            ExprKind::Operator(operator) => {
                named("operator").with("name", self.converter.string(operator.name()))
            }
            ExprKind::Constructor(id) => {
                named("constructor").with("name", self.converter.string(&module.constructor(id).name))
            }
            ExprKind::Literal(literal) => {
                named("constant").with("value", self.converter.tensor(&literal.into()))
            }
            ExprKind::Constant(node) => match module.metadata.elided_text(node) {
                Some(entry) => named("constant")
                    .with("value", self.converter.elided(module.type_of(expr)))
                    .with("entry", self.converter.string(entry)),
                None => named("constant").with("value", self.converter.node(node)),
            },
            ExprKind::Call { callee, attrs, .. } => {
                Draft { operands: self.flow_operands(kind), ..self.call(callee, attrs) }
            }
            ExprKind::Tuple(ref fields) => Draft::new("tuple", fields),
            ExprKind::Field { tuple, index } => {
                Draft::new("field", &[tuple]).with("index", context.i64_attr(index))
            }
            ExprKind::RefCreate(value) => Draft::new("ref", &[value]),
            ExprKind::RefRead(reference) => Draft::new("ref_read", &[reference]),
            ExprKind::RefWrite(reference, value) => Draft::new("ref_write", &[reference, value]),
            ExprKind::If { condition, then, otherwise } => {
                self.value(condition);
                let regions = vec![self.region(expr, 0, &[], then), self.region(expr, 1, &[], otherwise)];
                Draft { regions, ..Draft::new("if", &[condition]) }
            }
            ExprKind::Match(ref matching) => {
                self.value(matching.subject);
                let arms = matching.arms.iter().enumerate();
                let regions = arms
                    .map(|(index, arm)| self.region(expr, index, &arm.pattern.variables(), arm.body))
                    .collect();
                let patterns =
                    context.array_attr(matching.arms.iter().map(|arm| self.converter.pattern(&arm.pattern)));
                let draft = Draft { regions, ..Draft::new("match", &[matching.subject]) };
                draft.with("patterns", patterns).with("complete", context.bool_attr(matching.complete))
            }
            ExprKind::Function(ref function) => Draft {
                regions: vec![self.region(expr, 0, &function.params, function.body)],
                properties: self.converter.function_properties(function),
                ..Draft::new("fn", &[])
            },
            _ => Draft::new("error", &[]),
        }
    }

    fn call(&mut self, callee: ExprId, attrs: Option<AttrsId>) -> Draft<'m> {
        let (module, context) = (self.module, self.converter.context);
        let mut defaults = None;
        let mut draft = match *module.kind(module.resolve(callee)) {
            ExprKind::Operator(operator) => {
                defaults = operator.schema.map(Attrs::new);
                Draft::new(operator.name(), &[])
            }
            ExprKind::Global(id) => {
                Draft::new("call", &[]).with("callee", context.symbol_attr(&module.global(id).name))
            }
            ExprKind::Constructor(id) => {
                Draft::new("construct", &[]).with("name", self.converter.string(&module.constructor(id).name))
            }
            _ => Draft::new("call", &[]),
        };
        if let Some(attrs) = attrs.map(|id| module.attrs(id)).or(defaults.as_ref()) {
            draft.properties.extend(self.converter.call_properties(attrs));
            draft.properties.extend(attrs.elided.map(|node| ("attrs", self.converter.node(node))));
        }
        draft
            .properties
            .extend(attrs.iter().flat_map(|&id| self.converter.dictionary(&module.attrs(id).entries)));
        Draft { name_span: Some(module.span(callee)), ..draft }
    }

    /// Fills region number `index` of `owner`.
    fn region(&mut self, owner: ExprId, index: usize, bound: &[VarId], result: ExprId) -> RegionId {
        let (region, block) = self.placement.region_of(owner, index);
        let arguments: Vec<_> = bound.iter().map(|&var| self.variable_result(var)).collect();
        self.out.set_arguments(block, arguments.into_iter().map(|(ty, span)| NewArgument::new(ty, span)));
        self.variables
            .extend(bound.iter().copied().zip(self.out.block(block).arguments().map(|value| value.id())));
        self.finish_block(block, result);
        let ops = self.out.block(block).ops().map(|op| op.span());
        self.out.set_region_span(region, ops.fold(self.module.span(result), Span::to));
        region
    }

    fn finish_block(&mut self, block: BlockId, result: ExprId) {
        self.value(result);
        let mut last = result;
        while let ExprKind::Let { body, .. } = self.module.kind(last) {
            last = *body;
        }
        self.add(Draft::new("return", &[last]), block, self.module.span(last), None);
    }
}

//! The module: the arenas that hold a program, and how to read and extend them.

use std::sync::Arc;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Source, Span};

use super::{
    Attrs, AttrsId, ConstructorId, DataTypeId, ExprId, ExprKind, GlobalId, GraphBinding, GraphId, NodeId,
    Type, TypeId, TypeParamId, TypeTable, Value, VarId, Variable,
};
use crate::metadata::{Metadata, Tensor};
use crate::{Operator, codes};

/// A Relay program: global functions and data types, or one expression.
///
/// Methods that take an id panic if it belongs to another module.
#[derive(Debug, Default)]
pub struct Module {
    exprs: Vec<Expr>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) graph_bindings: Vec<GraphBinding>,
    pub(crate) attrs: Vec<Attrs>,
    pub(crate) globals: Vec<Global>,
    pub(crate) data_types: Vec<DataType>,
    pub(crate) constructors: Vec<Constructor>,
    pub(crate) types: TypeTable,
    pub(crate) metadata: Metadata,
    pub(crate) expression: Option<ExprId>,
    pub(crate) header: Header,
    /// The types that comments give to elided constants, and to calls with elided attributes.
    pub(crate) ascriptions: HashMap<ExprId, TypeId>,
    /// Each place that names a data type, with its number of type arguments.
    pub(crate) type_mentions: Vec<(DataTypeId, usize, Span)>,
    /// Each parsed text, with the first expression that came from it.
    sources: Vec<(ExprId, Arc<Source>)>,
    global_ids: HashMap<Box<str>, GlobalId>,
    data_type_ids: HashMap<Box<str>, DataTypeId>,
    pub(crate) expr_types: Vec<Option<TypeId>>,
    pub(crate) variable_types: Vec<Option<TypeId>>,
}

/// How a text starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Header {
    /// `#[version = "0.0.5"]`
    #[default]
    Current,
    /// `v0.0.4`, as in TVM 0.6.
    Old,
    /// As in what `print(mod)` writes.
    Absent,
}

#[derive(Debug)]
struct Expr {
    kind: ExprKind,
    span: Span,
    /// How many blocks the printer may nest in it. Graph bindings let this exceed the nesting of the text.
    block_depth: u32,
}

/// A global function's name and definition.
#[derive(Debug)]
#[non_exhaustive]
pub struct Global {
    /// The name without its `@`.
    pub name: Box<str>,
    /// Where the name is written in its `def`.
    pub span: Span,
    /// The function, unless the name is only used.
    pub function: Option<ExprId>,
    /// Its type, if the module leaves it to the prelude.
    pub(crate) prelude_type: Option<TypeId>,
}

/// An algebraic data type.
#[derive(Debug)]
#[non_exhaustive]
pub struct DataType {
    /// The name.
    pub name: Box<str>,
    /// The whole definition, unless the name is only used.
    pub span: Option<Span>,
    /// The type parameters.
    pub generics: Vec<TypeParamId>,
    /// The constructors, in the order written.
    pub constructors: Vec<ConstructorId>,
    pub(crate) is_prelude: bool,
}

/// One way to make a value of an algebraic data type.
#[derive(Debug)]
#[non_exhaustive]
pub struct Constructor {
    /// The name.
    pub name: Box<str>,
    /// Where the name is defined.
    pub span: Span,
    /// The type that it makes.
    pub data_type: DataTypeId,
    /// The types of its fields.
    pub fields: Vec<TypeId>,
}

/// Reading.
impl Module {
    /// The expression, if the text was one instead of a list of definitions.
    pub fn expression(&self) -> Option<ExprId> {
        self.expression
    }

    /// The global functions' names and bodies, in the order of their first mention.
    pub fn functions(&self) -> impl Iterator<Item = (&str, ExprId)> {
        self.globals.iter().filter_map(|global| Some((&*global.name, global.function?)))
    }

    /// The global function with this name, which has no `@`.
    pub fn function(&self, name: &str) -> Option<ExprId> {
        self.global(*self.global_ids.get(name)?).function
    }

    /// The data types that the module itself defines.
    pub fn data_types(&self) -> impl Iterator<Item = &DataType> {
        self.data_types.iter().filter(|data_type| data_type.span.is_some() && !data_type.is_prelude)
    }

    /// The defined data type with this name.
    pub fn find_data_type(&self, name: &str) -> Option<DataTypeId> {
        self.data_type_ids.get(name).copied().filter(|&id| self.data_type(id).span.is_some())
    }

    /// Every expression, each after its parts.
    pub fn exprs(&self) -> impl ExactSizeIterator<Item = ExprId> + use<> {
        (0..self.exprs.len()).map(ExprId::new)
    }

    /// What an expression is.
    pub fn kind(&self, expr: ExprId) -> &ExprKind {
        &self.exprs[expr.index()].kind
    }

    /// Where an expression is written in [its source](Self::source); empty if it was built in code.
    pub fn span(&self, expr: ExprId) -> Span {
        self.exprs[expr.index()].span
    }

    /// The text that an expression was parsed from.
    pub fn source(&self, expr: ExprId) -> Option<&Arc<Source>> {
        let (_, source) = self.sources.iter().rfind(|(first, _)| *first <= expr)?;
        (!self.span(expr).is_empty()).then_some(source)
    }

    /// The expression that a use of a graph binding stands for; any other expression is its own.
    pub fn resolve(&self, expr: ExprId) -> ExprId {
        match *self.kind(expr) {
            ExprKind::Graph(id) => self.graph_binding(id).value,
            _ => expr,
        }
    }

    /// Calls `visit` with each direct part of an expression, [resolved](Self::resolve), in source order.
    pub fn each_part(&self, expr: ExprId, mut visit: impl FnMut(ExprId)) {
        let mut visit = |part| visit(self.resolve(part));
        match self.kind(expr) {
            ExprKind::Call { callee, args, attrs } => {
                visit(*callee);
                args.iter().copied().for_each(&mut visit);
                let values = attrs.iter().flat_map(|&attrs| self.attrs(attrs).given_values());
                values.for_each(|value| value.each_expr(&mut visit));
            }
            ExprKind::Tuple(fields) => fields.iter().copied().for_each(visit),
            &ExprKind::Field { tuple: part, .. } | &ExprKind::RefCreate(part) | &ExprKind::RefRead(part) => {
                visit(part)
            }
            &ExprKind::Let { value: first, body: second, .. } | &ExprKind::RefWrite(first, second) => {
                [first, second].into_iter().for_each(visit);
            }
            &ExprKind::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(visit)
            }
            ExprKind::Match(matching) => {
                visit(matching.subject);
                matching.arms.iter().for_each(|arm| visit(arm.body));
            }
            ExprKind::Function(function) => {
                function.attrs.iter().for_each(|(_, value)| value.each_expr(&mut visit));
                visit(function.body);
            }
            _ => {}
        }
    }

    /// An expression's type, once [inferred](Self::infer_types).
    pub fn type_of(&self, expr: ExprId) -> Option<TypeId> {
        self.expr_types.get(self.resolve(expr).index()).copied().flatten()
    }

    /// A variable's type, once [inferred](Self::infer_types).
    pub fn variable_type(&self, var: VarId) -> Option<TypeId> {
        self.variable_types.get(var.index()).copied().flatten()
    }

    /// The tensor of an [`ExprKind::Constant`], or of an attribute that names one, unless it is elided.
    pub fn constant(&self, node: NodeId) -> Option<&Tensor> {
        self.metadata.constant(node)
    }

    /// A type.
    pub fn ty(&self, id: TypeId) -> &Type {
        self.types.get(id)
    }

    /// The name of a type parameter.
    pub fn type_param_name(&self, id: TypeParamId) -> &str {
        self.types.param_name(id)
    }

    /// A variable.
    pub fn variable(&self, id: VarId) -> &Variable {
        &self.variables[id.index()]
    }

    /// A graph binding.
    pub fn graph_binding(&self, id: GraphId) -> &GraphBinding {
        &self.graph_bindings[id.index()]
    }

    /// A call's attributes.
    pub fn attrs(&self, id: AttrsId) -> &Attrs {
        &self.attrs[id.index()]
    }

    /// A global function's name and definition.
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.index()]
    }

    /// A data type.
    pub fn data_type(&self, id: DataTypeId) -> &DataType {
        &self.data_types[id.index()]
    }

    /// A constructor.
    pub fn constructor(&self, id: ConstructorId) -> &Constructor {
        &self.constructors[id.index()]
    }

    /// The `N` of the release 0.N of TVM that wrote the text, if that says.
    pub(crate) fn release(&self) -> Option<u32> {
        self.metadata.release().or((self.header == Header::Old).then_some(6))
    }

    /// Whether what the text leaves out should not get the defaults of TVM 0.9 and 0.10.
    pub(crate) fn has_other_defaults(&self) -> bool {
        self.release().map_or(self.header != Header::Current, |release| !matches!(release, 9 | 10))
    }

    /// Whether the text is a dump that TVM 0.10 would not have written, or could not read.
    pub(crate) fn may_be_of_another_release(&self) -> bool {
        self.has_other_defaults() || self.metadata.has_elided()
    }

    pub(crate) fn set_attrs(&mut self, call: ExprId, new: Attrs) {
        let id = self.add_attrs(new);
        if let ExprKind::Call { attrs, .. } = &mut self.exprs[call.index()].kind {
            *attrs = Some(id);
        }
    }

    pub(crate) fn block_depth(&self, expr: ExprId) -> usize {
        self.exprs[expr.index()].block_depth as usize
    }
}

/// Building.
impl Module {
    /// An empty module.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an expression, whose parts must have been added before.
    pub fn add_expr(&mut self, kind: ExprKind) -> ExprId {
        self.add_spanned(kind, Span::default())
    }

    pub(crate) fn add_spanned(&mut self, kind: ExprKind, span: Span) -> ExprId {
        let id = ExprId::new(self.exprs.len());
        if kind.is_atom() || matches!(kind, ExprKind::Graph(_)) {
            self.exprs.push(Expr { kind, span, block_depth: 0 });
            return id;
        }
        let opens_block = matches!(kind, ExprKind::If { .. } | ExprKind::Match(_) | ExprKind::Function(_));
        let rest = if let ExprKind::Let { body, .. } = kind { Some(self.resolve(body)) } else { None };
        // A condition or a subject comes first, and stands outside the blocks.
        let mut outside = matches!(kind, ExprKind::If { .. } | ExprKind::Match(_));
        self.exprs.push(Expr { kind, span, block_depth: 0 });
        let mut block_depth = 0;
        self.each_part(id, |part| {
            let Expr { kind, block_depth: inner, .. } = &self.exprs[part.index()];
            let bracketed = matches!(kind, ExprKind::Let { .. }) && rest != Some(part);
            let inside = opens_block && !std::mem::take(&mut outside);
            block_depth = block_depth.max(inner + u32::from(inside || bracketed));
        });
        self.exprs[id.index()].block_depth = block_depth;
        id
    }

    /// Adds a call of an operator.
    ///
    /// # Errors
    /// If no operator has this name, or the attributes do not fit it.
    pub fn add_call<'a>(
        &mut self,
        operator: &str,
        args: &[ExprId],
        attributes: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<ExprId, Diagnostic> {
        let operator = Operator::find(operator, Span::default())?;
        let invalid = |message| Diagnostic::syntax(codes::ATTRIBUTE, Span::default(), message);
        let mut attrs = operator.schema.map(Attrs::new);
        for (name, value) in attributes {
            let attrs = attrs.as_mut().ok_or_else(|| invalid(format!("`{operator:?}` has no attributes")))?;
            attrs.set(name, value, &self.metadata).map_err(invalid)?;
        }
        attrs.as_ref().map_or(Ok(()), Attrs::check_complete).map_err(invalid)?;
        let attrs = attrs.map(|attrs| self.add_attrs(attrs));
        let callee = self.add_expr(ExprKind::Operator(operator));
        Ok(self.add_expr(ExprKind::Call { callee, args: args.into(), attrs }))
    }

    /// Adds a constant expression.
    pub fn add_constant(&mut self, tensor: Tensor) -> ExprId {
        let node = self.metadata.constant_node(tensor);
        self.add_expr(ExprKind::Constant(node))
    }

    /// Adds a variable, for one function, `let` or pattern to bind.
    pub fn add_variable(&mut self, name: &str, annotation: Option<TypeId>) -> VarId {
        self.variables.push(Variable { name: name.into(), span: Span::default(), annotation, device: None });
        VarId::new(self.variables.len() - 1)
    }

    /// The id of a type.
    pub fn add_type(&mut self, ty: Type) -> TypeId {
        self.types.intern(ty)
    }

    /// Adds a type parameter, for one function to be generic over.
    pub fn add_type_param(&mut self, name: &str) -> TypeParamId {
        self.types.add_param(name)
    }

    /// The global with this name, which need not be defined yet.
    pub fn add_global(&mut self, name: &str) -> GlobalId {
        if let Some(&id) = self.global_ids.get(name) {
            return id;
        }
        let id = GlobalId::new(self.globals.len());
        self.globals.push(Global {
            name: name.into(),
            span: Span::default(),
            function: None,
            prelude_type: None,
        });
        self.global_ids.insert(name.into(), id);
        id
    }

    /// Defines a global function, in place of any of that name.
    pub fn define(&mut self, name: &str, function: super::Function) -> ExprId {
        let (global, function) =
            (self.add_global(name), self.add_expr(ExprKind::Function(Box::new(function))));
        self.globals[global.index()].function = Some(function);
        function
    }

    /// Makes the module stand for one expression.
    pub fn set_expression(&mut self, expr: ExprId) {
        self.expression = Some(expr);
    }

    pub(crate) fn add_attrs(&mut self, attrs: Attrs) -> AttrsId {
        self.attrs.push(attrs);
        AttrsId::new(self.attrs.len() - 1)
    }

    /// The data type with this name, which need not be defined yet.
    pub(crate) fn mention_data_type(&mut self, name: &str) -> DataTypeId {
        if let Some(&id) = self.data_type_ids.get(name) {
            return id;
        }
        let id = DataTypeId::new(self.data_types.len());
        self.data_types.push(DataType {
            name: name.into(),
            span: None,
            generics: Vec::new(),
            constructors: Vec::new(),
            is_prelude: false,
        });
        self.data_type_ids.insert(name.into(), id);
        id
    }

    /// Notes that the expressions from now on come from `source`.
    pub(crate) fn begin_source(&mut self, source: &Arc<Source>) {
        self.sources.push((ExprId::new(self.exprs.len()), Arc::clone(source)));
        self.expr_types.clear();
        self.variable_types.clear();
    }
}

//! Expressions and patterns.

use irglot_syntax::Span;

use super::{
    AttrsId, ConstructorId, ExprId, GlobalId, GraphId, Literal, NodeId, TypeId, TypeParamId, Value, VarId,
};
use crate::Operator;

/// What an expression is.
#[derive(Debug)]
#[non_exhaustive]
pub enum ExprKind {
    /// A use of a variable, `%x`.
    Var(VarId),
    /// A use of a graph binding, `%0`, which stands for the very expression that it names.
    Graph(GraphId),
    /// `@f`
    Global(GlobalId),
    /// `nn.conv2d`
    Operator(&'static Operator),
    /// `Cons`
    Constructor(ConstructorId),
    /// `1f`
    Literal(Literal),
    /// `meta[relay.Constant][0]`; see [`Module::constant`](super::Module::constant).
    Constant(NodeId),
    /// `f(%x, axis=1)`, or `%x + %y`.
    Call {
        /// What is called.
        callee: ExprId,
        /// The arguments.
        args: Box<[ExprId]>,
        /// The attributes, unless all have their defaults.
        attrs: Option<AttrsId>,
    },
    /// `(%x, %y)`
    Tuple(Box<[ExprId]>),
    /// `%t.0`
    Field {
        /// The tuple.
        tuple: ExprId,
        /// The position, as written.
        index: i64,
    },
    /// `let %x = value; body`, or `value; body`.
    Let {
        /// The variable.
        var: VarId,
        /// What it is bound to.
        value: ExprId,
        /// The rest of the program.
        body: ExprId,
    },
    /// `if (condition) { then } else { otherwise }`
    If {
        /// A scalar `bool`.
        condition: ExprId,
        /// The result if it holds.
        then: ExprId,
        /// The result if it does not.
        otherwise: ExprId,
    },
    /// `match (%x) { … }`
    Match(Box<Match>),
    /// `fn (%x) { … }`
    Function(Box<Function>),
    /// `ref(value)`
    RefCreate(ExprId),
    /// `ref_read(reference)`
    RefRead(ExprId),
    /// `ref_write(reference, value)`
    RefWrite(ExprId, ExprId),
    /// Stands where the text has a syntax error.
    Error,
}

impl ExprKind {
    /// Whether it has no parts, and is written out wherever it is used.
    pub(crate) fn is_atom(&self) -> bool {
        use ExprKind::*;
        matches!(self, Var(_) | Global(_) | Operator(_) | Constructor(_) | Literal(_) | Constant(_) | Error)
    }

    /// Whether the printer follows it with a `/* ty=… */` comment.
    pub(crate) fn prints_its_type(&self) -> bool {
        use ExprKind::*;
        matches!(self, Literal(_) | Constant(_) | Call { .. } | Tuple(_) | Field { .. } | Function(_))
    }

    /// Whether it only combines values. Chains of these can be of any length, so walks do not recurse into them.
    pub(crate) fn is_data_flow(&self) -> bool {
        matches!(self, Self::Call { .. } | Self::Tuple(_) | Self::Field { .. })
    }
}

/// A function, global or not.
#[derive(Debug)]
#[non_exhaustive]
pub struct Function {
    /// The type parameters.
    pub generics: Vec<TypeParamId>,
    /// The parameters.
    pub params: Vec<VarId>,
    /// Attributes such as `Primitive=1`, in the order written.
    pub attrs: Vec<(String, Value)>,
    /// The virtual device of the result.
    pub device: Option<NodeId>,
    /// The type of the result, if it is written.
    pub result: Option<TypeId>,
    /// The body.
    pub body: ExprId,
}

impl Function {
    /// A function with no generics, attributes or annotated result.
    pub fn new(params: Vec<VarId>, body: ExprId) -> Self {
        Self { generics: Vec::new(), params, attrs: Vec::new(), device: None, result: None, body }
    }
}

/// A `match` or `match?`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Match {
    /// The value to look at.
    pub subject: ExprId,
    /// The arms, of which the first that fits is taken.
    pub arms: Vec<Arm>,
    /// Whether the arms must cover every value: false for `match?`.
    pub complete: bool,
}

impl Match {
    /// A match that must cover every value.
    pub fn new(subject: ExprId, arms: Vec<Arm>) -> Self {
        Self { subject, arms, complete: true }
    }
}

/// `pattern => body`
#[derive(Debug)]
#[non_exhaustive]
pub struct Arm {
    /// The values that the arm is for.
    pub pattern: Pattern,
    /// Its result.
    pub body: ExprId,
}

impl Arm {
    /// An arm.
    pub fn new(pattern: PatternKind, body: ExprId) -> Self {
        Self { pattern: pattern.into(), body }
    }
}

/// A pattern with its place.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// What it matches.
    pub kind: PatternKind,
    /// Where it is written.
    pub span: Span,
}

/// What a pattern matches.
#[derive(Debug)]
#[non_exhaustive]
pub enum PatternKind {
    /// `_`
    Wildcard,
    /// `%x`
    Var(VarId),
    /// `Cons(%head, _)`
    Constructor(ConstructorId, Vec<Pattern>),
    /// `(%x, _)`
    Tuple(Vec<Pattern>),
}

impl From<PatternKind> for Pattern {
    fn from(kind: PatternKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl Pattern {
    pub(crate) fn parts(&self) -> &[Pattern] {
        match &self.kind {
            PatternKind::Constructor(_, parts) | PatternKind::Tuple(parts) => parts,
            PatternKind::Wildcard | PatternKind::Var(_) => &[],
        }
    }

    /// The variables that the pattern binds, from left to right.
    pub fn variables(&self) -> Vec<VarId> {
        let (mut variables, mut pending) = (Vec::new(), vec![self]);
        while let Some(pattern) = pending.pop() {
            if let PatternKind::Var(var) = pattern.kind {
                variables.push(var);
            }
            pending.extend(pattern.parts().iter().rev());
        }
        variables
    }
}

/// A local variable.
#[derive(Debug)]
#[non_exhaustive]
pub struct Variable {
    /// The name without its `%`. It need not be unique, and is empty in `value; body`.
    pub name: Box<str>,
    /// Where the name is bound.
    pub span: Span,
    /// The type, if it is written.
    pub annotation: Option<TypeId>,
    /// The virtual device that holds it.
    pub device: Option<NodeId>,
}

/// `%0 = value;`
#[derive(Debug)]
#[non_exhaustive]
pub struct GraphBinding {
    /// Where the name is bound.
    pub span: Span,
    /// The expression, which is never itself a use of a graph binding.
    pub value: ExprId,
}

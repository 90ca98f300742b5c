//! Terms over bit vectors: the one language in which instructions get their meaning.
//!
//! The evaluator runs terms and the solvers read them, so the two cannot disagree about an instruction. Terms are
//! hash-consed and simplified as they are built. A truth value is a vector of one bit, and a float is its bit pattern.

mod bits;
mod build;
mod eval;
mod float;
mod lemmas;
mod rewrite;
mod simplify;

use foldhash::{HashMap, HashSet};
use irglot_syntax::with_stack;

use crate::program::FloatType;
pub(crate) use bits::Bits;
pub(crate) use eval::{Model, Step, Tape, evaluate};
pub(crate) use float::parse_decimal;

/// A term in a [`Terms`]. Arguments always have lower ids than the terms that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);
}

/// The operators. They mean what their SMT-LIB namesakes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// An index into the table of constants.
    Constant(u32),
    Variable,
    Not,
    Neg,
    And,
    Or,
    Xor,
    Add,
    Mul,
    UDiv,
    URem,
    Shl,
    LShr,
    AShr,
    Eq,
    ULt,
    SLt,
    Ite,
    Concat,
    /// The bits from this one upward.
    Extract(u32),
    SignExtend,
    /// Rounds to nearest, ties to even. The bits of a NaN result are the preferred NaN's.
    Float(FloatOp, FloatType),
}

/// The floating-point operators that are not simple functions of the bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatOp {
    Add,
    Mul,
    Div,
    /// IEEE's remainder, whose quotient rounds to nearest.
    Remainder,
    MulAdd,
    Sqrt,
    Convert(FloatType),
    FromUnsigned,
}

impl Op {
    /// In its first two arguments.
    fn commutes(self) -> bool {
        matches!(self, Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Eq)
            || matches!(self, Op::Float(FloatOp::Add | FloatOp::Mul | FloatOp::MulAdd, _))
    }

    pub fn arity(self) -> usize {
        match self {
            Op::Constant(_) | Op::Variable => 0,
            Op::Not | Op::Neg | Op::Extract(_) | Op::SignExtend => 1,
            Op::Float(FloatOp::Sqrt | FloatOp::Convert(_) | FloatOp::FromUnsigned, _) => 1,
            Op::Ite | Op::Float(FloatOp::MulAdd, _) => 3,
            _ => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub width: u32,
    /// Padded with [`Term::FALSE`].
    slots: [Term; 3],
}

impl Node {
    pub fn arguments(&self) -> &[Term] {
        &self.slots[..self.op.arity()]
    }
}

/// The store that owns terms.
pub(crate) struct Terms {
    nodes: Vec<Node>,
    interned: HashMap<Node, Term>,
    constants: Vec<Bits>,
    interned_constants: HashMap<Bits, Term>,
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self {
            nodes: Vec::new(),
            interned: HashMap::default(),
            constants: Vec::new(),
            interned_constants: HashMap::default(),
        };
        terms.constant(Bits::from_bool(false));
        terms.constant(Bits::from_bool(true));
        terms
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes[term.0 as usize]
    }

    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    pub fn as_constant(&self, term: Term) -> Option<&Bits> {
        match self.node(term).op {
            Op::Constant(index) => Some(&self.constants[index as usize]),
            _ => None,
        }
    }

    pub fn is_variable(&self, term: Term) -> bool {
        self.node(term).op == Op::Variable
    }

    /// The arguments of `term`, padded to three, if its operator is `op`.
    pub fn matches(&self, term: Term, op: Op) -> Option<[Term; 3]> {
        let node = self.node(term);
        (node.op == op).then_some(node.slots)
    }

    pub fn constant(&mut self, bits: Bits) -> Term {
        if let Some(&term) = self.interned_constants.get(&bits) {
            return term;
        }
        let op = Op::Constant(self.constants.len() as u32);
        let term = self.push(Node { op, width: bits.width(), slots: [Term::FALSE; 3] });
        self.constants.push(bits.clone());
        self.interned_constants.insert(bits, term);
        term
    }

    /// A variable unlike any other.
    pub fn variable(&mut self, width: u32) -> Term {
        self.push(Node { op: Op::Variable, width, slots: [Term::FALSE; 3] })
    }

    fn push(&mut self, node: Node) -> Term {
        self.nodes.push(node);
        Term(self.nodes.len() as u32 - 1)
    }

    /// `op` applied to `arguments`, simplified.
    pub fn apply(&mut self, op: Op, width: u32, arguments: &[Term]) -> Term {
        let mut slots = [Term::FALSE; 3];
        slots[..arguments.len()].copy_from_slice(arguments);
        if let [Some(a), Some(b), Some(c)] = slots.map(|slot| self.as_constant(slot)) {
            return self.constant(evaluate(op, width, a, b, c));
        }
        let node = self.ordered(Node { op, width, slots });
        if let Some(&term) = self.interned.get(&node) {
            return term;
        }
        let term = with_stack(|| self.simplified(node)).unwrap_or_else(|| self.push(node));
        self.interned.insert(node, term);
        term
    }

    /// Sorts the arguments of a commutative operator, constants last.
    fn ordered(&self, mut node: Node) -> Node {
        if node.op.commutes() {
            node.slots[..2].sort_unstable_by_key(|&term| (self.as_constant(term).is_some(), term));
        }
        node
    }

    /// Every term that `roots` are built from, arguments first.
    pub fn subterms(&self, roots: &[Term]) -> Vec<Term> {
        let mut seen = HashSet::default();
        let mut found: Vec<Term> = roots.iter().copied().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            found.extend(self.node(term).arguments().iter().filter(|&&argument| seen.insert(argument)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// The variables in `roots`, oldest first.
    pub fn variables(&self, roots: &[Term]) -> Vec<Term> {
        let mut found = self.subterms(roots);
        found.retain(|&term| self.is_variable(term));
        found
    }
}

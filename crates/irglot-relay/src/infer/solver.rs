//! Types under construction, in a union-find forest, and their unification.

use std::collections::VecDeque;

use foldhash::HashMap;
use irglot_syntax::with_stack;

use crate::Operator;
use crate::tree::{DataTypeId, Dim, NodeId, TensorType, Type, TypeId, TypeParamId, TypeTable};

/// A type that may still have holes. Terms that were unified stay one from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term(u32);

/// A run of terms in the solver's pool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct List {
    start: u32,
    pub length: u32,
}

/// What is known of a term.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Unknown,
    /// The type of something wrong. It fits everywhere, so that one fault gives one error.
    Poison,
    Tensor(TypeId),
    Tuple(List),
    Function(Signature),
    Ref(Term),
    Data(DataTypeId, List),
    Param(TypeParamId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature {
    /// Terms of the form [`Form::Param`].
    pub generics: List,
    pub params: List,
    pub result: Term,
    /// Set for an operator used as a value, whose calls must still obey its relation.
    pub operator: Option<&'static Operator>,
}

/// A form in little space. Nearly every term is a tensor or unknown.
#[derive(Clone, Copy)]
enum Cell {
    Unknown,
    Tensor(TypeId),
    Compound(u32),
}

pub(crate) struct Mismatch;

#[derive(Default)]
pub(crate) struct Solver {
    pub(super) types: TypeTable,
    parents: Vec<Term>,
    cells: Vec<Cell>,
    compounds: Vec<Form>,
    pool: Vec<Term>,
    /// The numbers that symbolic extents have met.
    symbols: HashMap<NodeId, Dim>,
    /// The constraints that wait for each unknown term.
    waiting: HashMap<Term, Vec<usize>>,
    /// The constraints to try next.
    pub(super) ready: VecDeque<usize>,
    /// The work that copying types may still take. Generic functions can make it exponential.
    pub(super) budget: usize,
}

impl Term {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Solver {
    /// Forgets every term.
    pub(super) fn clear(&mut self) {
        *self = Self { types: std::mem::take(&mut self.types), budget: self.budget, ..Self::default() };
    }

    pub(super) fn term_count(&self) -> usize {
        self.cells.len()
    }

    pub fn add(&mut self, form: Form) -> Term {
        let term = Term(self.cells.len() as u32);
        let cell = self.pack(form);
        self.cells.push(cell);
        self.parents.push(term);
        term
    }

    fn pack(&mut self, form: Form) -> Cell {
        match form {
            Form::Unknown => Cell::Unknown,
            Form::Tensor(id) => Cell::Tensor(id),
            _ => {
                self.compounds.push(form);
                Cell::Compound(self.compounds.len() as u32 - 1)
            }
        }
    }

    fn unpack(&self, root: Term) -> Form {
        match self.cells[root.index()] {
            Cell::Unknown => Form::Unknown,
            Cell::Tensor(id) => Form::Tensor(id),
            Cell::Compound(index) => self.compounds[index as usize],
        }
    }

    pub(super) fn unknown(&mut self) -> Term {
        self.add(Form::Unknown)
    }

    pub(super) fn unknowns(&mut self, count: usize) -> Vec<Term> {
        (0..count).map(|_| self.unknown()).collect()
    }

    pub fn tensor(&mut self, tensor: TensorType) -> Term {
        let id = self.types.intern(Type::Tensor(tensor));
        self.add(Form::Tensor(id))
    }

    pub fn tuple(&mut self, fields: &[Term]) -> Term {
        let fields = self.add_list(fields);
        self.add(Form::Tuple(fields))
    }

    pub fn data(&mut self, id: DataTypeId, args: &[Term]) -> Term {
        let args = self.add_list(args);
        self.add(Form::Data(id, args))
    }

    pub(super) fn signature(&mut self, generics: &[TypeParamId], params: &[Term], result: Term) -> Signature {
        let generics: Vec<Term> = generics.iter().map(|&param| self.add(Form::Param(param))).collect();
        Signature {
            generics: self.add_list(&generics),
            params: self.add_list(params),
            result,
            operator: None,
        }
    }

    pub(super) fn function(&mut self, generics: &[TypeParamId], params: &[Term], result: Term) -> Term {
        let signature = self.signature(generics, params, result);
        self.add(Form::Function(signature))
    }

    pub(super) fn add_list(&mut self, terms: &[Term]) -> List {
        let start = self.pool.len() as u32;
        self.pool.extend_from_slice(terms);
        List { start, length: terms.len() as u32 }
    }

    pub fn list(&self, list: List) -> &[Term] {
        &self.pool[list.start as usize..][..list.length as usize]
    }

    pub fn tensor_type(&self, id: TypeId) -> &TensorType {
        match self.types.get(id) {
            Type::Tensor(tensor) => tensor,
            _ => unreachable!("`Form::Tensor` holds only tensor types"),
        }
    }

    pub(super) fn root(&mut self, mut term: Term) -> Term {
        while self.parents[term.index()] != term {
            let grandparent = self.parents[self.parents[term.index()].index()];
            self.parents[term.index()] = grandparent;
            term = grandparent;
        }
        term
    }

    pub fn form(&mut self, term: Term) -> Form {
        let root = self.root(term);
        self.unpack(root)
    }

    /// Makes `constraint` ready once more is known of `term`, if it is unknown now.
    pub(super) fn wait_for(&mut self, term: Term, constraint: usize) {
        if let Form::Unknown = self.form(term) {
            let root = self.root(term);
            let waiting = self.waiting.entry(root).or_default();
            if waiting.last() != Some(&constraint) {
                waiting.push(constraint);
            }
        }
    }

    /// Makes two terms one. Where one has an extent of `?`, both get it, as in TVM.
    pub fn unify(&mut self, first: Term, second: Term) -> Result<(), Mismatch> {
        let (first, second) = (self.root(first), self.root(second));
        match (self.unpack(first), self.unpack(second)) {
            _ if first == second => {}
            (Form::Unknown, _) => self.fill(first, second),
            (_, Form::Unknown) => self.fill(second, first),
            (Form::Poison, _) | (_, Form::Poison) => {}
            (Form::Tensor(left), Form::Tensor(right)) => {
                self.cells[second.index()] = Cell::Tensor(self.common_tensor(left, right)?);
                self.parents[first.index()] = second;
            }
            (Form::Function(left), Form::Function(right))
                if left.generics.length + right.generics.length > 0 =>
            {
                with_stack(|| self.unify_generic(first, left, second, right))?;
            }
            (left, right) => {
                // Joining first visits shared parts once, and ends on cycles, which resolving then reports.
                self.parents[first.index()] = second;
                with_stack(|| self.unify_parts(left, right))
                    .inspect_err(|_| self.parents[first.index()] = first)?;
            }
        }
        Ok(())
    }

    /// Like [`unify`](Self::unify), but a `?` in the parameter's type does not spread to the argument's.
    pub(super) fn pass(&mut self, param: Term, arg: Term) -> Result<(), Mismatch> {
        match (self.form(param), self.form(arg)) {
            (Form::Tensor(left), Form::Tensor(right)) if left != right => {
                let root = self.root(param);
                self.cells[root.index()] = Cell::Tensor(self.common_tensor(left, right)?);
                Ok(())
            }
            _ => self.unify(param, arg),
        }
    }

    fn fill(&mut self, unknown: Term, with: Term) {
        self.parents[unknown.index()] = with;
        if self.waiting.is_empty() {
            return;
        }
        let Some(mut waiting) = self.waiting.remove(&unknown) else { return };
        if let Form::Unknown = self.unpack(with) {
            let others = self.waiting.entry(with).or_default();
            if others.len() < waiting.len() {
                std::mem::swap(others, &mut waiting);
            }
            others.append(&mut waiting);
        } else {
            self.ready.extend(waiting);
        }
    }

    fn unify_parts(&mut self, left: Form, right: Form) -> Result<(), Mismatch> {
        match (left, right) {
            (Form::Tuple(left), Form::Tuple(right)) => self.unify_lists(left, right),
            (Form::Data(left_id, left), Form::Data(right_id, right)) if left_id == right_id => {
                self.unify_lists(left, right)
            }
            (Form::Ref(left), Form::Ref(right)) => self.unify(left, right),
            (Form::Param(left), Form::Param(right)) if left == right => Ok(()),
            (Form::Function(left), Form::Function(right)) => {
                self.unify_lists(left.params, right.params)?;
                self.unify(left.result, right.result)
            }
            _ => Err(Mismatch),
        }
    }

    fn unify_lists(&mut self, left: List, right: List) -> Result<(), Mismatch> {
        if left.length != right.length {
            return Err(Mismatch);
        }
        (0..left.length as usize)
            .try_for_each(|index| self.unify(self.list(left)[index], self.list(right)[index]))
    }

    /// The function with more type parameters takes on those of the other, and any types for the rest.
    fn unify_generic(
        &mut self,
        first: Term,
        left: Signature,
        second: Term,
        right: Signature,
    ) -> Result<(), Mismatch> {
        if left.generics.length < right.generics.length {
            return self.unify_generic(second, right, first, left);
        }
        let alike = left.generics.length == right.generics.length;
        if !alike && left.operator.is_some() {
            // A plain function type cannot hold the operator's relation.
            return Err(Mismatch);
        }
        let mut args = self.list(right.generics).to_vec();
        args.extend(self.unknowns((left.generics.length - right.generics.length) as usize));
        let instance = self.instantiate_with(left, &args);
        self.unify_parts(Form::Function(instance), Form::Function(right))?;
        if alike {
            let (first, second) = (self.root(first), self.root(second));
            self.cells[second.index()] =
                self.pack(Form::Function(Signature { operator: left.operator.or(right.operator), ..right }));
            self.parents[first.index()] = second;
        }
        Ok(())
    }

    fn common_tensor(&mut self, left: TypeId, right: TypeId) -> Result<TypeId, Mismatch> {
        if left == right {
            return Ok(left);
        }
        let (left, mut common) = (self.tensor_type(left).clone(), self.tensor_type(right).clone());
        if left.dtype != common.dtype || left.rank() != common.rank() {
            return Err(Mismatch);
        }
        for (dim, other) in common.shape.iter_mut().zip(left.shape) {
            *dim = self.common_dim(*dim, other).ok_or(Mismatch)?;
        }
        Ok(self.types.intern(Type::Tensor(common)))
    }

    fn common_dim(&mut self, left: Dim, right: Dim) -> Option<Dim> {
        let known =
            |dim| if let Dim::Symbolic(node) = dim { *self.symbols.get(&node).unwrap_or(&dim) } else { dim };
        match (known(left), known(right)) {
            (Dim::Any, _) | (_, Dim::Any) => Some(Dim::Any),
            (left, right) if left == right => Some(left),
            (Dim::Symbolic(_), Dim::Symbolic(_)) => None,
            (Dim::Symbolic(node), number) | (number, Dim::Symbolic(node)) => {
                Some(*self.symbols.entry(node).or_insert(number))
            }
            (left, right) => left.may_equal(right).then_some(left),
        }
    }
}

//! Copies between finished types and terms, and instances of generic types.

use foldhash::HashMap;
use irglot_syntax::with_stack;

use super::solver::{Form, List, Signature, Solver, Term};
use crate::print::describe_type;
use crate::tree::{FunctionType, Module, Type, TypeId, TypeParamId};

/// How many parts of a type a message shows.
const PARTS_IN_MESSAGES: usize = 64;

/// Why a term is no finished type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unfinished {
    Unknown,
    Infinite,
    Poisoned,
}

/// What each root term came to.
pub(super) type Finished = Vec<Option<Result<TypeId, Unfinished>>>;

struct Substitution {
    args: HashMap<TypeParamId, Term>,
    copies: HashMap<Term, Term>,
}

impl Solver {
    /// Takes `work` from the budget, unless that is spent.
    pub fn afford(&mut self, work: usize) -> bool {
        self.budget = self.budget.saturating_sub(work);
        self.budget > 0
    }

    /// A new term for a type, with an unknown for each `_`.
    pub(super) fn import(&mut self, id: TypeId) -> Term {
        if let Type::Tensor(_) = self.types.get(id) {
            return self.add(Form::Tensor(id));
        }
        let ty = self.types.get(id).clone();
        if !self.afford(1 + ty.parts().count()) {
            return self.add(Form::Poison);
        }
        let parts: Vec<Term> = with_stack(|| ty.parts().map(|part| self.import(part)).collect());
        match ty {
            Type::Tuple(_) => self.tuple(&parts),
            Type::Data(id, _) => self.data(id, &parts),
            Type::Function(function) => {
                self.function(&function.generics, &parts[..parts.len() - 1], parts[parts.len() - 1])
            }
            Type::Ref(_) => self.add(Form::Ref(parts[0])),
            Type::Param(param) => self.add(Form::Param(param)),
            Type::Unknown | Type::Tensor(_) => self.unknown(),
        }
    }

    /// The signature with an unknown for each type parameter.
    pub(super) fn instantiate(&mut self, signature: Signature) -> Signature {
        if signature.generics.length == 0 {
            return signature;
        }
        let args = self.unknowns(signature.generics.length as usize);
        self.instantiate_with(signature, &args)
    }

    pub(super) fn instantiate_with(&mut self, signature: Signature, args: &[Term]) -> Signature {
        self.afford(args.len());
        let args = self.generics(signature).into_iter().zip(args.iter().copied()).collect();
        let mut substitution = Substitution { args, copies: HashMap::default() };
        let (params, _) = self.substitute_all(signature.params, &mut substitution);
        let result = self.substitute(signature.result, &mut substitution);
        Signature { generics: List::default(), params, result, operator: signature.operator }
    }

    fn generics(&mut self, signature: Signature) -> Vec<TypeParamId> {
        let terms = self.list(signature.generics).to_vec();
        let param = |term| if let Form::Param(param) = self.form(term) { Some(param) } else { None };
        terms.into_iter().filter_map(param).collect()
    }

    /// Copies only what changes.
    fn substitute(&mut self, term: Term, substitution: &mut Substitution) -> Term {
        let root = self.root(term);
        if !self.afford(1) {
            return self.add(Form::Poison);
        }
        if let Some(&copy) = substitution.copies.get(&root) {
            return copy;
        }
        substitution.copies.insert(root, root);
        let changed = with_stack(|| match self.form(root) {
            Form::Param(param) => substitution.args.get(&param).copied(),
            Form::Tuple(fields) => {
                let (fields, changed) = self.substitute_all(fields, substitution);
                changed.then(|| self.add(Form::Tuple(fields)))
            }
            Form::Data(id, args) => {
                let (args, changed) = self.substitute_all(args, substitution);
                changed.then(|| self.add(Form::Data(id, args)))
            }
            Form::Ref(target) => {
                let target = self.substitute(target, substitution);
                Some(self.add(Form::Ref(target)))
            }
            Form::Function(signature) => {
                let (params, _) = self.substitute_all(signature.params, substitution);
                let result = self.substitute(signature.result, substitution);
                Some(self.add(Form::Function(Signature { params, result, ..signature })))
            }
            Form::Unknown | Form::Poison | Form::Tensor(_) => None,
        });
        substitution.copies.insert(root, changed.unwrap_or(root));
        changed.unwrap_or(root)
    }

    fn substitute_all(&mut self, list: List, substitution: &mut Substitution) -> (List, bool) {
        let mut terms = self.list(list).to_vec();
        let mut changed = false;
        for term in &mut terms {
            let root = self.root(*term);
            *term = self.substitute(root, substitution);
            changed |= *term != root;
        }
        (if changed { self.add_list(&terms) } else { list }, changed)
    }

    /// The type of `form`, given a way to get those of its parts.
    fn assemble<E>(
        &mut self,
        form: Form,
        mut part: impl FnMut(&mut Self, Term) -> Result<TypeId, E>,
    ) -> Result<TypeId, E> {
        let mut all = |solver: &mut Self, list: List| -> Result<Box<[TypeId]>, E> {
            (0..list.length as usize).map(|index| part(solver, solver.list(list)[index])).collect()
        };
        let ty = match form {
            Form::Tensor(id) => return Ok(id),
            Form::Tuple(fields) => Type::Tuple(all(self, fields)?),
            Form::Data(id, args) => Type::Data(id, all(self, args)?),
            Form::Function(signature) => {
                let (generics, params) = (self.generics(signature).into(), all(self, signature.params)?);
                Type::Function(FunctionType { generics, params, result: part(self, signature.result)? })
            }
            Form::Ref(target) => Type::Ref(part(self, target)?),
            Form::Param(param) => Type::Param(param),
            Form::Unknown | Form::Poison => Type::Unknown,
        };
        Ok(self.types.intern(ty))
    }

    /// The finished type of a term.
    pub(super) fn export(&mut self, term: Term, finished: &mut Finished) -> Result<TypeId, Unfinished> {
        let root = self.root(term);
        let form = match self.form(root) {
            Form::Tensor(id) => return Ok(id),
            Form::Unknown => return Err(Unfinished::Unknown),
            Form::Poison => return Err(Unfinished::Poisoned),
            form => form,
        };
        if let Some(known) = finished[root.index()] {
            return known;
        }
        finished[root.index()] = Some(Err(Unfinished::Infinite));
        let ty = with_stack(|| self.assemble(form, |solver, part| solver.export(part, finished)));
        finished[root.index()] = Some(ty);
        ty
    }

    /// A term as text for a message, with `_` for what is unknown or too long.
    pub fn describe(&mut self, term: Term, module: &Module) -> String {
        let ty = self.sketch(term, &mut { PARTS_IN_MESSAGES });
        describe_type(&self.types, module, ty)
    }

    fn sketch(&mut self, term: Term, parts_left: &mut usize) -> TypeId {
        let form = if *parts_left == 0 { Form::Unknown } else { self.form(term) };
        *parts_left = parts_left.saturating_sub(1);
        let Ok(ty) = self.assemble(form, |solver, part| {
            Ok::<_, std::convert::Infallible>(solver.sketch(part, parts_left))
        });
        ty
    }
}

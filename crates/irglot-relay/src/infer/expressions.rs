//! The typing rule of each kind of expression and pattern.

use irglot_syntax::{Code, Diagnostic, Span, closest, counted, with_stack};
use smallvec::SmallVec;

use super::constraints::Rule;
use super::solver::Signature;
use super::{Form, Inference, Progress, Term, coverage};
use crate::tree::{
    AttrsId, ConstructorId, DType, ExprId, ExprKind, Function, GlobalId, Match, Pattern, PatternKind,
    TensorType, TypeId, VarId,
};
use crate::{Operator, codes};

type Terms = SmallVec<[Term; 8]>;

impl Inference<'_> {
    /// The term of an expression. Data flow is walked with a stack of its own, as it can be of any length.
    pub(super) fn infer(&mut self, root: ExprId) -> Term {
        let root = self.module.resolve(root);
        let mut pending = SmallVec::<[(ExprId, bool); 16]>::from_slice(&[(root, false)]);
        while let Some((expr, expanded)) = pending.pop() {
            let kind = self.module.kind(expr);
            if self.expr_terms[expr.index()].is_some() {
                continue;
            } else if !expanded && kind.is_data_flow() {
                pending.push((expr, true));
                let first = pending.len();
                self.module.each_part(expr, |part| {
                    if !matches!(self.module.kind(part), ExprKind::Operator(_)) {
                        pending.push((part, false));
                    }
                });
                pending[first..].reverse();
            } else {
                let term = with_stack(|| self.rule(expr, kind));
                self.record(expr, term);
            }
        }
        self.expr_terms[root.index()].expect("the loop ends with the root")
    }

    fn record(&mut self, expr: ExprId, term: Term) {
        self.expr_terms[expr.index()] = Some(term);
        self.group.exprs.push(expr);
    }

    fn infer_all(&mut self, exprs: &[ExprId]) -> Terms {
        let known = |this: &Self, expr| this.expr_terms[this.module.resolve(expr).index()];
        exprs.iter().map(|&expr| known(self, expr).unwrap_or_else(|| self.infer(expr))).collect()
    }

    fn rule(&mut self, expr: ExprId, kind: &ExprKind) -> Term {
        match *kind {
            ExprKind::Var(var) => self.variable(var),
            ExprKind::Global(global) => self.global(expr, global),
            ExprKind::Operator(operator) => self.operator_value(operator),
            ExprKind::Constructor(id) => {
                let signature = self.constructor(id);
                self.solver.add(Form::Function(signature))
            }
            ExprKind::Literal(literal) => self.scalar(literal.dtype()),
            ExprKind::Constant(node) => match self.module.constant(node) {
                Some(tensor) => self.solver.tensor(tensor.tensor_type()),
                None => self.annotated(self.module.ascriptions.get(&expr).copied()),
            },
            ExprKind::Call { callee, ref args, attrs } => self.call(expr, callee, args, attrs),
            ExprKind::Tuple(ref fields) => {
                let fields = self.infer_all(fields);
                self.solver.tuple(&fields)
            }
            ExprKind::Field { tuple, index } => {
                let tuple = self.infer(tuple);
                self.constrain(expr, Rule::Field(index), &[tuple])
            }
            ExprKind::Let { .. } => self.let_chain(expr),
            ExprKind::If { condition, then, otherwise } => {
                let boolean = self.scalar(DType::BOOL);
                self.check(condition, "the condition", boolean);
                let result = self.infer(then);
                self.check(otherwise, "this branch, like the other,", result);
                result
            }
            ExprKind::Match(ref matching) => self.matching(expr, matching),
            ExprKind::Function(ref function) => self.function(expr, function),
            ExprKind::RefCreate(value) => {
                let value = self.infer(value);
                self.solver.add(Form::Ref(value))
            }
            ExprKind::RefRead(reference) => self.target(reference),
            ExprKind::RefWrite(reference, value) => {
                let target = self.target(reference);
                self.check(value, "the value to store", target);
                self.solver.tuple(&[])
            }
            ExprKind::Graph(_) => self.infer(expr),
            ExprKind::Error => {
                self.group.has_errors = true;
                self.solver.add(Form::Poison)
            }
        }
    }

    fn scalar(&mut self, dtype: DType) -> Term {
        self.solver.tensor(TensorType::new(&[], dtype))
    }

    fn annotated(&mut self, annotation: Option<TypeId>) -> Term {
        match annotation {
            Some(ty) => self.solver.import(ty),
            None => self.solver.unknown(),
        }
    }

    /// Reports an error, and gives the type for what it concerns.
    fn fail(&mut self, code: Code, span: Span, message: String) -> Term {
        self.report(Diagnostic::verify(code, span, message));
        self.solver.add(Form::Poison)
    }

    pub(super) fn poison(&mut self, term: Term) {
        self.group.has_errors = true;
        let poison = self.solver.add(Form::Poison);
        _ = self.solver.unify(term, poison);
    }

    /// Unifies two terms, or reports that `what` is not of the expected type.
    pub(super) fn require(&mut self, span: Span, what: &str, expected: Term, found: Term) -> bool {
        self.solver.unify(expected, found).inspect_err(|_| self.mismatch(span, what, expected, found)).is_ok()
    }

    fn mismatch(&mut self, span: Span, what: &str, expected: Term, found: Term) {
        self.group.has_errors = true;
        if !self.diagnostics.is_full() {
            let (expected, found) =
                (self.solver.describe(expected, self.module), self.solver.describe(found, self.module));
            self.fail(
                codes::TYPE_MISMATCH,
                span,
                format!("{what} must have type `{expected}`, but has `{found}`"),
            );
        }
    }

    fn check(&mut self, expr: ExprId, what: &str, expected: Term) {
        let found = self.infer(expr);
        self.require(self.result_span(expr), what, expected, found);
    }

    /// Where the value of an expression is written: after all its bindings.
    fn result_span(&self, mut expr: ExprId) -> Span {
        while let ExprKind::Let { body, .. } = self.module.kind(expr) {
            expr = *body;
        }
        self.module.span(expr)
    }

    fn variable(&mut self, var: VarId) -> Term {
        self.variable_terms[var.index()].unwrap_or_else(|| {
            let term = self.annotated(self.module.variable(var).annotation);
            self.variable_terms[var.index()] = Some(term);
            self.group.variables.push(var);
            term
        })
    }

    fn global(&mut self, expr: ExprId, id: GlobalId) -> Term {
        let global = self.module.global(id);
        let Some(definition) = global.function else {
            if let Some(ty) = global.prelude_type {
                return self.solver.import(ty);
            }
            let error = Diagnostic::verify(
                codes::UNDEFINED,
                self.module.span(expr),
                format!("`@{}` is not defined", global.name),
            );
            let candidates =
                self.module.functions().map(|(name, _)| name).take_while(|_| !self.diagnostics.is_full());
            self.report(match closest(&global.name, candidates) {
                Some(near) => error.with_help(format!("did you mean `@{near}`?")),
                None => error,
            });
            return self.solver.add(Form::Poison);
        };
        let progress = self.progress[id.index()];
        match (self.module.kind(definition), self.expr_types[definition.index()]) {
            (_, Some(ty)) => self.solver.import(ty),
            (ExprKind::Function(function), None) => {
                let recursive = self.group.globals.last() == Some(&id);
                match self.declared_signature(function).filter(|_| !recursive) {
                    Some(declared) => declared,
                    None if progress == Progress::Finished => self.rule(expr, &ExprKind::Error),
                    None => {
                        self.group.awaited.extend((progress == Progress::NotStarted).then_some(id));
                        self.signature(definition, function)
                    }
                }
            }
            _ => self.rule(expr, &ExprKind::Error),
        }
    }

    /// A new term for the type of a function that is annotated in full.
    fn declared_signature(&mut self, function: &Function) -> Option<Term> {
        let annotations = function.params.iter().map(|&param| self.module.variable(param).annotation);
        let known = |annotation: Option<TypeId>| annotation.filter(|&ty| !self.solver.types.has_unknown(ty));
        let types: Vec<TypeId> = annotations.chain([function.result]).map(known).collect::<Option<_>>()?;
        let mut terms: Vec<Term> = types.into_iter().map(|ty| self.solver.import(ty)).collect();
        let result = terms.pop()?;
        Some(self.solver.function(&function.generics, &terms, result))
    }

    /// The term of a function, before or after its body is visited.
    fn signature(&mut self, expr: ExprId, function: &Function) -> Term {
        if let Some(&known) = self.group.signatures.get(&expr) {
            return known;
        }
        let params: Terms = function.params.iter().map(|&param| self.variable(param)).collect();
        let result = self.annotated(function.result);
        let term = self.solver.function(&function.generics, &params, result);
        self.group.signatures.insert(expr, term);
        term
    }

    fn function(&mut self, expr: ExprId, function: &Function) -> Term {
        self.solve();
        let term = self.signature(expr, function);
        let Form::Function(Signature { result, .. }) = self.solver.form(term) else { return term };
        let mut body = self.infer(function.body);
        if let Form::Function(returned) = self.solver.form(body)
            && returned.generics.length > 0
            && returned.operator.is_none()
        {
            let instance = self.solver.instantiate(returned);
            body = self.solver.add(Form::Function(instance));
        }
        self.require(self.result_span(function.body), "the function's result", result, body);
        term
    }

    /// `fn [in0, in1, out](in0, in1) -> out`
    fn operator_value(&mut self, operator: &'static Operator) -> Term {
        let names = (0..operator.arity()).map(|index| format!("in{index}")).chain(["out".to_owned()]);
        let generics: Vec<_> = names.map(|name| self.solver.types.add_param(&name)).collect();
        let terms: Terms = generics.iter().map(|&param| self.solver.add(Form::Param(param))).collect();
        let signature = self.solver.signature(&generics, &terms[..operator.arity()], terms[operator.arity()]);
        self.solver.add(Form::Function(Signature { operator: Some(operator), ..signature }))
    }

    fn constructor(&mut self, id: ConstructorId) -> Signature {
        let constructor = self.module.constructor(id);
        let generics = &self.module.data_type(constructor.data_type).generics;
        let fields: Terms = constructor.fields.iter().map(|&field| self.solver.import(field)).collect();
        let args: Terms = generics.iter().map(|&param| self.solver.add(Form::Param(param))).collect();
        self.solver.afford(fields.len() + args.len());
        let result = self.solver.data(constructor.data_type, &args);
        self.solver.signature(generics, &fields, result)
    }

    fn call(&mut self, expr: ExprId, callee: ExprId, arg_exprs: &[ExprId], attrs: Option<AttrsId>) -> Term {
        let (args, span) = (self.infer_all(arg_exprs), self.module.span(expr));
        let wrong_count =
            |what: &str, wanted| format!("{what} takes {}, not {}", counted(wanted, "argument"), args.len());
        let operator = match *self.module.kind(self.module.resolve(callee)) {
            ExprKind::Operator(operator) => operator,
            _ => match self.callable(callee, &args) {
                Some(Signature { operator: Some(operator), .. }) => operator,
                Some(signature) if signature.params.length as usize == args.len() => {
                    return self.apply_function(signature, arg_exprs, &args);
                }
                Some(signature) => {
                    return self.fail(
                        codes::ARITY,
                        span,
                        wrong_count("the function", signature.params.length as usize),
                    );
                }
                None => return self.rule(expr, &ExprKind::Error),
            },
        };
        // Releases differ in the arguments of just those operators whose attributes they leave to the metadata.
        let is_elided = attrs.is_some_and(|id| self.module.attrs(id).elided.is_some());
        if !operator.takes(args.len()) && !is_elided {
            return self.fail(codes::ARITY, span, wrong_count(&format!("`{operator:?}`"), operator.arity()));
        }
        self.constrain(expr, Rule::Call(operator, attrs), &args)
    }

    /// The signature of what is called; `None` after an error.
    fn callable(&mut self, callee: ExprId, args: &[Term]) -> Option<Signature> {
        let term = self.infer(callee);
        if let Form::Unknown = self.solver.form(term) {
            self.solve();
        }
        match self.solver.form(term) {
            Form::Function(signature) => Some(signature),
            Form::Poison => None,
            _ => {
                let result = self.solver.unknown();
                let signature = self.solver.signature(&[], args, result);
                let function = self.solver.add(Form::Function(signature));
                self.require(self.module.span(callee), "what is called", function, term).then_some(signature)
            }
        }
    }

    fn apply_function(&mut self, signature: Signature, arg_exprs: &[ExprId], args: &[Term]) -> Term {
        let instance = self.solver.instantiate(signature);
        for (index, &arg) in args.iter().enumerate() {
            let param = self.solver.list(instance.params)[index];
            if self.solver.pass(param, arg).is_err() {
                self.mismatch(
                    self.module.span(arg_exprs[index]),
                    &format!("argument {}", index + 1),
                    param,
                    arg,
                );
            }
        }
        instance.result
    }

    fn let_chain(&mut self, first: ExprId) -> Term {
        let (mut expr, mut inner) = (first, Vec::new());
        while let ExprKind::Let { var, value, body } = *self.module.kind(expr)
            && self.expr_terms[expr.index()].is_none()
        {
            self.let_binding(var, value);
            inner.extend((expr != first).then_some(expr));
            expr = self.module.resolve(body);
        }
        let term = self.infer(expr);
        inner.into_iter().for_each(|expr| self.record(expr, term));
        term
    }

    fn let_binding(&mut self, var: VarId, value: ExprId) {
        let is_function = matches!(self.module.kind(self.module.resolve(value)), ExprKind::Function(_));
        let unused_before = self.variable_terms[var.index()].is_none();
        let found = self.infer(value);
        let variable = self.module.variable(var);
        let recursive = unused_before && self.variable_terms[var.index()].is_some();
        let expected = self.variable(var);
        if recursive && !is_function {
            let message =
                format!("`%{}` is used in its own value, which only a function may do", variable.name);
            self.fail(codes::UNDEFINED, variable.span, message);
            return self.poison(expected);
        }
        self.require(self.module.span(value), "the bound value", expected, found);
    }

    /// The type of what `reference` refers to.
    fn target(&mut self, reference: ExprId) -> Term {
        let target = self.solver.unknown();
        let expected = self.solver.add(Form::Ref(target));
        self.check(reference, "a reference", expected);
        target
    }

    fn matching(&mut self, expr: ExprId, matching: &Match) -> Term {
        let (subject, result) = (self.infer(matching.subject), self.solver.unknown());
        let errors = self.diagnostics.error_count();
        for arm in &matching.arms {
            self.pattern(&arm.pattern, subject);
        }
        let well_typed = errors == self.diagnostics.error_count() && !self.diagnostics.is_full();
        if matching.complete && well_typed {
            let head = Span::new(self.module.span(expr).start(), self.module.span(matching.subject).end());
            if let Err(error) = coverage::check(self.module, matching, head, &mut self.solver.budget) {
                self.report(error);
            }
        }
        for arm in &matching.arms {
            self.check(arm.body, "this arm, like those before it,", result);
        }
        result
    }

    fn pattern(&mut self, pattern: &Pattern, subject: Term) {
        let (shape, fields) = match pattern.kind {
            PatternKind::Wildcard => return,
            PatternKind::Var(var) => (self.variable(var), Vec::new()),
            PatternKind::Tuple(ref parts) => {
                let fields = self.solver.unknowns(parts.len());
                (self.solver.tuple(&fields), fields)
            }
            PatternKind::Constructor(id, ref parts) => {
                let signature = self.constructor(id);
                let instance = self.solver.instantiate(signature);
                let mut fields = self.solver.list(instance.params).to_vec();
                if fields.len() != parts.len() {
                    let name = &self.module.constructor(id).name;
                    let message =
                        format!("`{name}` has {}, not {}", counted(fields.len(), "field"), parts.len());
                    fields = vec![self.fail(codes::ARITY, pattern.span, message); parts.len()];
                }
                (instance.result, fields)
            }
        };
        self.require(pattern.span, "this pattern", subject, shape);
        for (part, field) in pattern.parts().iter().zip(fields) {
            with_stack(|| self.pattern(part, field));
        }
    }
}

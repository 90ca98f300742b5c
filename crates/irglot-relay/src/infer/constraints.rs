//! Facts that cannot be checked until other types are known: operators' relations and the fields of tuples.

use irglot_syntax::{Diagnostic, Span, counted};
use smallvec::SmallVec;

use super::solver::List;
use super::{Form, Inference, Term};
use crate::relations::{Call, Outcome, Stop};
use crate::tree::{Attrs, AttrsId, ExprId, ExprKind, TypeId};
use crate::{Operator, codes};

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Call(&'static Operator, Option<AttrsId>),
    Field(i64),
}

pub(super) struct Constraint {
    rule: Rule,
    expr: ExprId,
    args: List,
    result: Term,
    is_open: bool,
}

/// An operator with attributes and tensors as arguments.
pub(super) type Instance = (&'static str, Option<AttrsId>, SmallVec<[TypeId; 4]>);

impl Inference<'_> {
    /// The term that `rule` will give to `expr`.
    pub(super) fn constrain(&mut self, expr: ExprId, rule: Rule, args: &[Term]) -> Term {
        let (args, result) = (self.solver.add_list(args), self.solver.unknown());
        self.solver.ready.push_back(self.group.constraints.len());
        self.group.constraints.push(Constraint { rule, expr, args, result, is_open: true });
        result
    }

    /// Runs constraints until none can make progress.
    pub(super) fn solve(&mut self) {
        while let Some(index) = self.solver.ready.pop_front().filter(|_| self.solver.budget > 0) {
            if std::mem::take(&mut self.group.constraints[index].is_open) {
                self.apply(index);
            }
        }
    }

    fn apply(&mut self, index: usize) {
        let Constraint { rule, expr, args, result, .. } = self.group.constraints[index];
        let args = SmallVec::<[Term; 8]>::from_slice(self.solver.list(args));
        let outcome = match rule {
            Rule::Call(operator, attrs) if !operator.takes(args.len()) => {
                self.unchecked(expr, attrs, String::new())
            }
            Rule::Call(operator, attrs) => match self.relate(operator, attrs, &args) {
                Err(Stop::Invalid(reason)) => {
                    match self.relate_as_in_other_releases(expr, operator, attrs, &args) {
                        Some(found) => Ok(found),
                        None => self.unchecked(expr, attrs, reason),
                    }
                }
                outcome => outcome,
            },
            Rule::Field(position) => self.field(args[0], position),
        };
        match outcome {
            Ok(found) => _ = self.require(self.module.span(expr), "this", result, found),
            Err(Stop::Waiting) => self.wait(&args, index),
            Err(Stop::Undecided(reason)) => self.group.undecided.push((index, reason)),
            Err(Stop::Invalid(reason)) => self.refuse(index, &reason),
            Err(Stop::Poisoned) => self.poison(result),
        }
    }

    /// Runs a relation, unless a repeated layer has given it the same arguments before.
    fn relate(&mut self, operator: &'static Operator, attrs: Option<AttrsId>, args: &[Term]) -> Outcome {
        let instance = self.tensor_types(args).map(|types| (operator.name(), attrs, types));
        if let Some(&known) = instance.as_ref().and_then(|instance| self.group.results.get(instance)) {
            return Ok(self.solver.add(Form::Tensor(known)));
        }
        let defaults = operator.schema.filter(|_| operator.keyed).map(Attrs::new);
        let attrs = attrs.map(|id| self.module.attrs(id)).or(defaults.as_ref());
        let older_terms = self.solver.term_count();
        let result =
            (operator.relation)(&mut Call { solver: &mut self.solver, module: self.module, args, attrs })?;
        // A relation that changed an argument, or gave back its very term, has to run each time.
        if let (Some(instance), Form::Tensor(ty)) = (instance, self.solver.form(result))
            && result.index() >= older_terms
            && self.tensor_types(args).as_ref() == Some(&instance.2)
        {
            self.group.results.insert(instance, ty);
        }
        Ok(result)
    }

    /// The type of a call that its relation refuses. If its attributes are elided, its comment decides.
    fn unchecked(&mut self, call: ExprId, attrs: Option<AttrsId>, reason: String) -> Outcome {
        if !attrs.is_some_and(|id| self.module.attrs(id).lacks_a_value(&self.module.metadata)) {
            return Err(Stop::Invalid(reason));
        }
        let ascription = self.module.ascriptions.get(&call).copied();
        let message = match ascription {
            Some(_) => "this call was not checked, as its attributes are elided",
            None => "this call and what depends on it were not checked, as its attributes are elided",
        };
        self.report_elided(self.module.span(call), message);
        ascription.map(|ty| self.solver.import(ty)).ok_or(Stop::Poisoned)
    }

    /// Some operators have changed their meaning but not their spelling. In a dump that does not name its release,
    /// a call that fits only the other meaning has that.
    fn relate_as_in_other_releases(
        &mut self,
        call: ExprId,
        operator: &'static Operator,
        attrs: Option<AttrsId>,
        args: &[Term],
    ) -> Option<Term> {
        let schema = operator.schema.filter(|_| self.module.may_be_of_another_release())?;
        let mut other = attrs.map_or_else(|| Attrs::new(schema), |id| self.module.attrs(id).clone());
        let (name, value) = match operator.name() {
            "nn.batch_matmul" if attrs.is_none() => ("transpose_b", 1.into()),
            name if name.contains("nn.conv") && name.ends_with("_transpose") => {
                let swapped = |letter| match letter {
                    'I' => 'O',
                    'O' => 'I',
                    other => other,
                };
                let layout: String = other.get("kernel_layout")?.as_str()?.chars().map(swapped).collect();
                ("kernel_layout", layout.as_str().into())
            }
            _ => return None,
        };
        other.set(name, value, &self.module.metadata).ok()?;
        let mut relation = Call { solver: &mut self.solver, module: self.module, args, attrs: Some(&other) };
        let found = (operator.relation)(&mut relation).ok()?;
        self.reinterpreted.push((call, other));
        Some(found)
    }

    /// An elided constant that no comment gives a type, and no operator either, is no fault of the program.
    pub(super) fn excuse_elided_constants(&mut self) {
        if !self.module.metadata.has_elided() || !self.group.constraints.iter().any(|it| it.is_open) {
            return;
        }
        let constants =
            self.group.exprs.iter().filter(|&&expr| matches!(self.module.kind(expr), ExprKind::Constant(_)));
        let terms: Vec<_> =
            constants.filter_map(|&expr| Some((expr, self.expr_terms[expr.index()]?))).collect();
        if let Some((expr, _)) =
            terms.into_iter().find(|&(_, term)| matches!(self.solver.form(term), Form::Unknown))
        {
            let message =
                "the type of this elided constant is not known, so what depends on it was not checked";
            self.report_elided(self.module.span(expr), message);
            self.group.has_errors = true;
        }
    }

    fn report_elided(&mut self, span: Span, message: &str) {
        let help = "TVM writes the `#[metadata]` section with `astext(show_meta_data=True)`";
        self.report(Diagnostic::verify(codes::ELIDED, span, message).with_help(help).into_warning());
    }

    fn tensor_types(&mut self, terms: &[Term]) -> Option<SmallVec<[TypeId; 4]>> {
        let mut types = SmallVec::new();
        for &term in terms {
            let Form::Tensor(ty) = self.solver.form(term) else { return None };
            types.push(ty);
        }
        Some(types)
    }

    fn wait(&mut self, args: &[Term], index: usize) {
        self.group.constraints[index].is_open = true;
        for &arg in args {
            let awaited = match self.solver.form(arg) {
                // One unknown field is enough to wait for, and the last is the likeliest to be last known.
                Form::Tuple(fields) => {
                    let fields = self.solver.list(fields).to_vec();
                    self.solver.afford(fields.len());
                    fields.into_iter().rfind(|&field| matches!(self.solver.form(field), Form::Unknown))
                }
                Form::Function(signature) => Some(signature.result),
                _ => Some(arg),
            };
            if let Some(awaited) = awaited {
                self.solver.wait_for(awaited, index);
            }
        }
    }

    fn field(&mut self, tuple: Term, position: i64) -> Outcome {
        match self.solver.form(tuple) {
            Form::Tuple(fields) => {
                let fields = self.solver.list(fields);
                let field = usize::try_from(position).ok().and_then(|position| fields.get(position)).copied();
                field
                    .ok_or_else(|| Stop::Invalid(format!("the tuple has {}", counted(fields.len(), "field"))))
            }
            Form::Unknown => Err(Stop::Waiting),
            Form::Poison => Err(Stop::Poisoned),
            _ => Err(Stop::Invalid("it is not a tuple".to_owned())),
        }
    }

    /// `add(A, B)` or `field 1 of A`, with the types of the arguments.
    fn describe_constraint(&mut self, index: usize) -> String {
        let Constraint { rule, args, .. } = self.group.constraints[index];
        let args = self.solver.list(args).to_vec();
        let args: Vec<String> = args.into_iter().map(|arg| self.solver.describe(arg, self.module)).collect();
        match rule {
            Rule::Call(operator, _) => format!("`{operator:?}({})`", args.join(", ")),
            Rule::Field(position) => format!("field {position} of `{}`", args[0]),
        }
    }

    fn refuse(&mut self, index: usize, reason: &str) {
        let Constraint { rule, expr, result, .. } = self.group.constraints[index];
        self.poison(result);
        if self.diagnostics.is_full() {
            return;
        }
        let (what, span) = (self.describe_constraint(index), self.module.span(expr));
        self.report(match rule {
            Rule::Call(..) => Diagnostic::verify(codes::INVALID_CALL, span, format!("{reason}, in {what}")),
            Rule::Field(_) => {
                Diagnostic::verify(codes::TYPE_MISMATCH, span, format!("there is no {what}: {reason}"))
            }
        });
    }

    /// TVM lets a call pass that its relation cannot judge, if the type of the result is known from elsewhere.
    pub(super) fn report_undecided(&mut self) {
        for (index, reason) in std::mem::take(&mut self.group.undecided) {
            let Constraint { expr, result, .. } = self.group.constraints[index];
            if let Form::Unknown = self.solver.form(result) {
                self.refuse(index, &reason);
                self.solve();
            } else {
                let message = format!("{} was not checked: {reason}", self.describe_constraint(index));
                self.report(
                    Diagnostic::verify(codes::UNCHECKED_CALL, self.module.span(expr), message).into_warning(),
                );
            }
        }
    }
}

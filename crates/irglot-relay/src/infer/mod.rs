//! Type inference: unification, with each operator's relation as a constraint that runs once it can.
//!
//! Global functions are inferred callees first, and those that need each other's types are solved together.

mod constraints;
mod conversion;
mod coverage;
mod expressions;
mod solver;

use constraints::{Constraint, Instance};
use conversion::Unfinished;
use foldhash::{HashMap, HashSet};
use irglot_syntax::{Diagnostic, Diagnostics, Span, Stage, counted, limits};
pub(crate) use solver::{Form, Solver, Term};

use crate::codes;
use crate::tree::{Attrs, ExprId, ExprKind, GlobalId, Module, TypeId, VarId};

/// The work, and the parts of types, that each expression may add to [`limits::EXPANSION`].
const ALLOWANCE: usize = 16;

impl Module {
    /// Infers the type of every expression and variable, and reports what does not fit.
    ///
    /// What an error affects is left without a type.
    pub fn infer_types(&mut self, diagnostics: &mut Diagnostics) {
        check_type_mentions(self, diagnostics);
        let types = std::mem::take(&mut self.types);
        let mut inference = Inference::new(self, diagnostics);
        inference.solver.types = types;
        inference.run();
        let Inference { solver, expr_types, variable_types, reinterpreted, .. } = inference;
        (self.types, self.expr_types, self.variable_types) = (solver.types, expr_types, variable_types);
        reinterpreted.into_iter().for_each(|(call, attrs)| self.set_attrs(call, attrs));
    }
}

struct Inference<'m> {
    /// Its table of types is in the solver for now.
    module: &'m Module,
    diagnostics: &'m mut Diagnostics,
    solver: Solver,
    expr_types: Vec<Option<TypeId>>,
    variable_types: Vec<Option<TypeId>>,
    expr_terms: Vec<Option<Term>>,
    variable_terms: Vec<Option<Term>>,
    progress: Vec<Progress>,
    group: Group,
    /// The calls that have their meaning from another release, with the attributes that say so.
    reinterpreted: Vec<(ExprId, Attrs)>,
    /// How many more parts the types of all expressions may have together, which bounds the printed text.
    parts_left: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NotStarted,
    InGroup,
    Finished,
}

/// The functions that are being solved together.
#[derive(Default)]
struct Group {
    globals: Vec<GlobalId>,
    /// Functions whose unfinished types are in use, but whose bodies have not been visited.
    awaited: HashSet<GlobalId>,
    signatures: HashMap<ExprId, Term>,
    exprs: Vec<ExprId>,
    variables: Vec<VarId>,
    constraints: Vec<Constraint>,
    /// The constraints that could not be judged, each with the reason.
    undecided: Vec<(usize, String)>,
    results: HashMap<Instance, TypeId>,
    has_errors: bool,
}

impl<'m> Inference<'m> {
    fn new(module: &'m Module, diagnostics: &'m mut Diagnostics) -> Self {
        let (exprs, variables) = (module.exprs().len(), module.variables.len());
        let mut solver = Solver::default();
        solver.budget = limits::EXPANSION + ALLOWANCE * exprs;
        Self {
            module,
            diagnostics,
            parts_left: solver.budget,
            solver,
            expr_types: vec![None; exprs],
            variable_types: vec![None; variables],
            expr_terms: vec![None; exprs],
            variable_terms: vec![None; variables],
            progress: vec![Progress::NotStarted; module.globals.len()],
            group: Group::default(),
            reinterpreted: Vec::new(),
        }
    }

    fn run(&mut self) {
        for (global, function) in callees_first(self.module) {
            self.progress[global.index()] = Progress::InGroup;
            self.group.globals.push(global);
            self.group.awaited.remove(&global);
            self.infer(function);
            if self.group.awaited.is_empty() && !self.finish_group() {
                return;
            }
        }
        if let Some(expr) = self.module.expression {
            self.infer(expr);
            self.finish_group();
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.group.has_errors |= diagnostic.is_error();
        self.diagnostics.push(diagnostic);
    }

    /// Solves what is left and stores the types. False if they are too large to go on.
    fn finish_group(&mut self) -> bool {
        self.solve();
        self.report_undecided();
        self.excuse_elided_constants();
        let module = self.module;
        let mut finished = vec![None; self.solver.term_count()];
        for var in std::mem::take(&mut self.group.variables) {
            let (variable, term) = (module.variable(var), self.variable_terms[var.index()].take());
            let Some(ty) = term.map(|term| self.solver.export(term, &mut finished)) else { continue };
            // The variable of `value; body` has no place, and its value is reported instead.
            if let (Err(reason), false) = (ty, variable.name.is_empty()) {
                self.report_unfinished(reason, variable.span, &format!("`%{}`", variable.name));
            }
            if !self.has_room(ty.ok(), variable.span) {
                return false;
            }
            self.variable_types[var.index()] = ty.ok();
        }
        for expr in std::mem::take(&mut self.group.exprs) {
            let term = self.expr_terms[expr.index()].take();
            let Some(ty) = term.map(|term| self.solver.export(term, &mut finished)) else { continue };
            if let Err(reason) = ty {
                self.report_unfinished(reason, module.span(expr), "this expression");
            }
            if !self.has_room(ty.ok().filter(|_| module.kind(expr).prints_its_type()), module.span(expr)) {
                return false;
            }
            self.expr_types[expr.index()] = ty.ok();
        }
        for global in std::mem::take(&mut self.group).globals {
            self.progress[global.index()] = Progress::Finished;
        }
        self.solver.clear();
        true
    }

    /// Only a group's first fault is reported this way, as any other error leaves types unknown too.
    fn report_unfinished(&mut self, reason: Unfinished, span: Span, what: &str) {
        let error = |message: String| Diagnostic::verify(codes::UNINFERRED, span, message);
        match reason {
            _ if self.group.has_errors || self.solver.budget == 0 => {}
            Unfinished::Unknown => {
                self.report(
                    error(format!("cannot infer the type of {what}")).with_help("add a type annotation"),
                );
            }
            Unfinished::Infinite => self.report(error(format!("the type of {what} would contain itself"))),
            Unfinished::Poisoned => {}
        }
    }

    /// Counts a type that will be printed, and reports when the types have grown too large.
    fn has_room(&mut self, printed: Option<TypeId>, span: Span) -> bool {
        self.parts_left = self.parts_left.saturating_sub(printed.map_or(0, |ty| self.solver.types.size(ty)));
        let has_room = self.parts_left > 0 && self.solver.budget > 0;
        if !has_room {
            let error = limits::exceeded(span, "parts in the inferred types", limits::EXPANSION);
            self.report(error.with_stage(Stage::Verify));
        }
        has_room
    }
}

/// Data types may be used before their definitions, so they are checked here and not by the parser.
fn check_type_mentions(module: &Module, diagnostics: &mut Diagnostics) {
    for &(id, args, span) in &module.type_mentions {
        let data_type = module.data_type(id);
        let name = &*data_type.name;
        if diagnostics.is_full() {
            return;
        } else if data_type.span.is_none() {
            let known =
                module.data_types().map(|known| &*known.name).chain(["Tensor", "float32", "int32", "bool"]);
            let error =
                Diagnostic::verify(codes::UNDEFINED, span, format!("the type `{name}` is not defined"));
            diagnostics.push(error.with_suggestion(name, known));
        } else if args != data_type.generics.len() {
            let message =
                format!("`{name}` takes {}, not {args}", counted(data_type.generics.len(), "type argument"));
            diagnostics.push(Diagnostic::verify(codes::ARITY, span, message));
        }
    }
}

/// The defined functions, each after those that it names, as far as recursion allows.
fn callees_first(module: &Module) -> Vec<(GlobalId, ExprId)> {
    enum Step {
        Enter(GlobalId),
        Visit(ExprId),
        Leave(GlobalId, ExprId),
    }
    let mut seen = vec![false; module.exprs().len()];
    let mut entered = vec![false; module.globals.len()];
    let mut steps: Vec<Step> =
        (0..entered.len()).rev().map(|index| Step::Enter(GlobalId::new(index))).collect();
    let mut order = Vec::new();
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(global) if !std::mem::replace(&mut entered[global.index()], true) => {
                let Some(function) = module.global(global).function else { continue };
                steps.push(Step::Leave(global, function));
                steps.extend((entered.len() > 1).then_some(Step::Visit(function)));
            }
            Step::Visit(expr) if !std::mem::replace(&mut seen[expr.index()], true) => match module.kind(expr)
            {
                ExprKind::Global(global) => steps.push(Step::Enter(*global)),
                _ => module.each_part(expr, |part| steps.push(Step::Visit(part))),
            },
            Step::Leave(global, function) => order.push((global, function)),
            Step::Enter(_) | Step::Visit(_) => {}
        }
    }
    order
}

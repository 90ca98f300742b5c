//! Expressions and patterns as text.

use std::fmt::Write;

use irglot_syntax::with_stack;

use super::{Printer, Slot, applied, braced, enclosed, literals, names, types};
use crate::metadata::Entry;
use crate::tree::{AttrsId, ExprId, ExprKind, Function, Match, Pattern, PatternKind, Type, TypeId, VarId};

impl Printer<'_> {
    /// An atom or a `%N`.
    pub(super) fn operand(&mut self, expr: ExprId) -> String {
        self.place(expr, false)
    }

    /// The expression in full, unless another user needs it too.
    fn inline(&mut self, expr: ExprId) -> String {
        self.place(expr, self.user_counts[self.module.resolve(expr).index()] <= 1)
    }

    fn place(&mut self, expr: ExprId, inline: bool) -> String {
        let expr = self.module.resolve(expr);
        let kind = self.module.kind(expr);
        self.write_data_flow(expr);
        if let ExprKind::Var(var) = kind
            && let Some(declaration) = self.names.undeclared.remove(var)
        {
            self.lines().extend(["free_var ", &declaration, ";\n"]);
        }
        let mut text = match &mut self.slots[expr.index()] {
            Slot::Bound(number) => return format!("%{number}"),
            Slot::Text(text) if kind.is_atom() && self.user_counts[expr.index()] > 1 => text.clone(),
            Slot::Text(text) => std::mem::take(text),
            Slot::Unvisited => unreachable!("the expression was just written"),
        };
        match kind {
            ExprKind::Let { .. } if !inline => text = enclosed('(', &text, ')'),
            _ if kind.prints_its_type() => self.type_comment(self.module.type_of(expr), &mut text),
            _ => {}
        }
        if inline || kind.is_atom() {
            return text;
        }
        let name = format!("%{}", self.next_number);
        self.slots[expr.index()] = Slot::Bound(self.next_number);
        self.next_number += 1;
        self.lines().extend([&name, " = ", &text, ";\n"]);
        name
    }

    /// Writes the text of `root`, after that of the calls, tuples and fields that flow into it.
    fn write_data_flow(&mut self, root: ExprId) {
        if !matches!(self.slots[root.index()], Slot::Unvisited) {
            return;
        }
        let mut pending = vec![(root, false)];
        while let Some((expr, expanded)) = pending.pop() {
            if !matches!(self.slots[expr.index()], Slot::Unvisited) {
                continue;
            }
            let (first, rest) = if expanded { (None, &[][..]) } else { self.inputs(expr) };
            if first.is_none() && rest.is_empty() {
                self.slots[expr.index()] = Slot::Text(with_stack(|| self.text_of(expr)));
            } else {
                pending.push((expr, true));
                pending.extend(
                    rest.iter().rev().chain(&first).map(|&input| (self.module.resolve(input), false)),
                );
            }
        }
    }

    fn text_of(&mut self, expr: ExprId) -> String {
        let module = self.module;
        match *module.kind(expr) {
            ExprKind::Var(var) => self.variable_use(var),
            ExprKind::Global(id) => format!("@{}", names::readable(&module.global(id).name)),
            ExprKind::Operator(operator) => operator.name().to_owned(),
            ExprKind::Constructor(id) => module.constructor(id).name.to_string(),
            ExprKind::Literal(literal) => literals::constant(literal),
            ExprKind::Constant(node) => match module.constant(node).and_then(|tensor| tensor.to_literal()) {
                Some(literal) => literals::constant(literal),
                None => self.meta(Entry::Node(node), module.type_of(expr).is_some()),
            },
            ExprKind::Call { callee, ref args, attrs } => self.call(callee, args, attrs),
            ExprKind::Tuple(ref fields) => {
                format!("({}{})", self.operands(fields).join(", "), if fields.len() == 1 { "," } else { "" })
            }
            ExprKind::Field { tuple, index } => {
                let tuple = self.operand(tuple);
                if self.names.takes_field(&tuple) {
                    format!("{tuple}.{index}")
                } else {
                    format!("({tuple}).{index}")
                }
            }
            ExprKind::Let { var, value, body } => self.let_chain(var, value, body),
            ExprKind::If { condition, then, otherwise } => {
                format!(
                    "if ({}) {} else {}",
                    self.operand(condition),
                    self.block(then),
                    self.block(otherwise)
                )
            }
            ExprKind::Match(ref matching) => self.matching(matching),
            ExprKind::Function(ref function) => self.function("fn ".to_owned(), expr, function),
            ExprKind::RefCreate(value) => applied("ref", &self.operands(&[value])),
            ExprKind::RefRead(reference) => applied("ref_read", &self.operands(&[reference])),
            ExprKind::RefWrite(reference, value) => applied("ref_write", &self.operands(&[reference, value])),
            ExprKind::Graph(_) => self.operand(expr),
            ExprKind::Error => "/* error */".to_owned(),
        }
    }

    fn operands(&mut self, exprs: &[ExprId]) -> Vec<String> {
        exprs.iter().map(|&expr| self.operand(expr)).collect()
    }

    fn call(&mut self, callee: ExprId, args: &[ExprId], attrs: Option<AttrsId>) -> String {
        let kind = self.module.kind(self.module.resolve(callee));
        let mut texts = self.operands(args);
        if let Some(attrs) = attrs {
            let operator = if let ExprKind::Operator(operator) = kind { Some(*operator) } else { None };
            texts.extend(self.call_attributes(attrs, operator));
        }
        let mut text = self.operand(callee);
        let bare =
            matches!(kind, ExprKind::Constructor(id) if self.module.constructor(*id).fields.is_empty());
        if !(bare && texts.is_empty()) {
            text.extend(["(", &texts.join(", "), ")"]);
        }
        text
    }

    fn variable_use(&mut self, var: VarId) -> String {
        if self.names.get(var).is_none() {
            let declaration = self.binder(var);
            self.names.undeclared.insert(var, declaration);
        }
        self.names.get(var).unwrap_or_default().to_owned()
    }

    /// `%x {virtual_device=…}: T /* ty=T */`
    fn binder(&mut self, var: VarId) -> String {
        let (variable, inferred) = (self.module.variable(var), self.module.variable_type(var));
        let mut text = self.names.choose(var, &variable.name);
        if let Some(device) = self.device(variable.device) {
            _ = write!(text, " {{{device}}}");
        }
        if let Some(ty) = inferred.or(self.stated(variable.annotation)) {
            text.extend([": ", self.type_text(ty)]);
        }
        self.type_comment(inferred, &mut text);
        text
    }

    /// An annotation that says more than `_`.
    fn stated(&self, annotation: Option<TypeId>) -> Option<TypeId> {
        annotation.filter(|&ty| *self.module.ty(ty) != Type::Unknown)
    }

    fn let_line(&mut self, var: VarId, value: ExprId) -> String {
        format!("let {} = {};\n", self.binder(var), self.inline(value))
    }

    fn let_chain(&mut self, var: VarId, value: ExprId, body: ExprId) -> String {
        let first = self.let_line(var, value);
        self.blocks.push(first);
        let mut rest = self.module.resolve(body);
        while let ExprKind::Let { var, value, body } = *self.module.kind(rest)
            && self.user_counts[rest.index()] <= 1
        {
            let line = self.let_line(var, value);
            self.lines().push_str(&line);
            rest = self.module.resolve(body);
        }
        self.close_block(rest)
    }

    fn close_block(&mut self, result: ExprId) -> String {
        let result = self.inline(result);
        self.blocks.pop().unwrap_or_default() + &result
    }

    pub(super) fn block_contents(&mut self, result: ExprId) -> String {
        self.blocks.push(String::new());
        self.close_block(result)
    }

    fn block(&mut self, result: ExprId) -> String {
        braced(&self.block_contents(result))
    }

    /// `head` is `fn ` or `def @name`.
    pub(super) fn function(&mut self, mut head: String, expr: ExprId, function: &Function) -> String {
        types::write_generics(&self.module.types, &function.generics, &mut head);
        let mut params: Vec<String> = function.params.iter().map(|&param| self.binder(param)).collect();
        params.extend(function.attrs.iter().map(|(name, value)| self.attribute(name, value)));
        params.extend(self.device(function.device));
        head.extend(["(", &params.join(", "), ") "]);
        let result = match self.module.type_of(expr).map(|ty| self.module.ty(ty)) {
            Some(Type::Function(inferred)) => Some(inferred.result),
            _ => self.stated(function.result),
        };
        if let Some(result) = result {
            head.extend(["-> ", self.type_text(result), " "]);
        }
        head + &self.block(function.body)
    }

    fn matching(&mut self, matching: &Match) -> String {
        let (keyword, subject) =
            (if matching.complete { "match" } else { "match?" }, self.operand(matching.subject));
        let arm = |arm: &crate::Arm| format!("{} => {},", self.pattern(&arm.pattern), self.block(arm.body));
        let arms: Vec<String> = matching.arms.iter().map(arm).collect();
        format!("{keyword} ({subject}) {}", braced(&arms.join("\n")))
    }

    fn pattern(&mut self, pattern: &Pattern) -> String {
        let parts: Vec<String> =
            with_stack(|| pattern.parts().iter().map(|part| self.pattern(part)).collect());
        match pattern.kind {
            PatternKind::Wildcard => "_".to_owned(),
            PatternKind::Var(var) => self.binder(var),
            PatternKind::Constructor(id, _) => applied(&self.module.constructor(id).name, &parts),
            PatternKind::Tuple(_) => format!("({})", parts.join(", ")),
        }
    }
}

impl<'m> Printer<'m> {
    /// What flows into an expression, in the order in which TVM visits it.
    fn inputs(&self, expr: ExprId) -> (Option<ExprId>, &'m [ExprId]) {
        let module = self.module;
        let kind = |expr| module.kind(module.resolve(expr));
        match module.kind(expr) {
            ExprKind::Call { callee, args, .. } => match (kind(*callee), &args[..]) {
                // The tuple only passes the arguments on.
                (ExprKind::Operator(operator), &[function, packed])
                    if operator.name() == "call_lowered"
                        && let ExprKind::Tuple(fields) = kind(packed) =>
                {
                    (Some(function), fields)
                }
                _ => (Some(*callee), args),
            },
            ExprKind::Tuple(fields) => (None, fields),
            ExprKind::Field { tuple, .. } => (Some(*tuple), &[]),
            _ => (None, &[]),
        }
    }
}

//! Imports the traits that relate an op's types, as `where` lines.

use irglot_notation::Expr;

use crate::OmissionKind;
use crate::cpp::{Cpp, unqualified};
use crate::importer::Importer;
use crate::records::Record;

/// Traits that say one function gives the same result for all their values.
const ALL_MATCH: [(&str, &str); 4] = [
    ("AllElementTypesMatch", "element"),
    ("AllShapesMatch", "shape"),
    ("AllRanksMatch", "rank"),
    ("AllElementCountsMatch", "element_count"),
];

impl<'a> Importer<'a> {
    /// The relations that a `PredTrait` states.
    pub fn relations(&mut self, record: Record<'a>) -> Vec<Expr> {
        let values = || record.texts("values").map(|name| Expr::Variable(name.to_owned()));
        let relation = if record.is_a("AllTypesMatch") {
            Expr::Equal(values().collect())
        } else if let Some((_, function)) = ALL_MATCH.iter().find(|(class, _)| record.is_a(class)) {
            Expr::Equal(values().map(|value| Expr::call(*function, [value])).collect())
        } else if record.is_a("TypesMatchWith") {
            self.transformed(record)
        } else {
            record.record("predicate").map_or(Expr::name("any"), |predicate| self.predicate(predicate))
        };
        let mut relations = if let Expr::All(parts) = relation { parts } else { vec![relation] };
        relations
            .retain(|it| it.as_word() != Some("any") && !matches!(it, Expr::Equal(sides) if sides.len() < 2));
        for relation in &mut relations {
            if !self.is_relation(relation) {
                *relation = self.unchecked(&relation.to_string());
            }
        }
        relations
    }

    fn is_relation(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Equal(sides) => sides.iter().all(|side| self.has_known_variables(side)),
            Expr::Call(name, _) if name == "is" || name == "unchecked" => true,
            Expr::Call(name, _) if name != "not" => false,
            _ => expr.children().iter().all(|child| self.is_relation(child)),
        }
    }

    fn has_known_variables(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Variable(name) => self.variable(name).is_some(),
            _ => expr.children().iter().all(|child| self.has_known_variables(child)),
        }
    }

    fn variable(&self, name: &str) -> Option<Expr> {
        let names = &self.variables;
        let mut all = names.operands.iter().chain(&names.results).chain(&names.attributes);
        all.find(|it| *it == name).cloned().map(Expr::Variable)
    }

    fn transformed(&mut self, record: Record<'a>) -> Expr {
        let source = Expr::Variable(record.text("lhs").to_owned());
        let target = Expr::Variable(record.text("rhs").to_owned());
        let transformer = record.text("transformer");
        let derived = Cpp::parse(transformer).and_then(|cpp| self.type_expr(&cpp, Some(&source)));
        // A hook named after the op and the value can supply what could not be translated.
        let derived = derived.unwrap_or_else(|| {
            self.omit(OmissionKind::Constraint, transformer);
            let hook = format!("{}.{}", self.op_name(), record.text("rhs"));
            Expr::call("custom", [Expr::word(&hook), source])
        });
        Expr::Equal(vec![target, derived])
    }

    /// Translates C++ that computes a type from the op's values, where `$_self` stands for `this`.
    pub fn type_expr(&mut self, cpp: &Cpp, this: Option<&Expr>) -> Option<Expr> {
        if let Cpp::Name(name) = cpp.bare() {
            return if name == "$_self" { this.cloned() } else { self.variable(name.strip_prefix('$')?) };
        }
        if let Some(built) = self.built_type(cpp) {
            return Some(if built.starts_with(['i', 'f', 'b']) {
                Expr::name(built)
            } else {
                Expr::Literal(built)
            });
        }
        if let Some((function, arguments)) = cpp.function() {
            return self.function_type(function, arguments, this);
        }
        let (receiver, method, arguments) = cpp.method()?;
        if *receiver == Cpp::Name("$_op".to_owned()) {
            let names = match method {
                "getOperand" => &self.variables.operands[..self.variables.leading_operands],
                "getResult" => &self.variables.results[..self.variables.leading_results],
                _ => return None,
            };
            return names
                .get(usize::try_from(arguments.first()?.integer()?).ok()?)
                .cloned()
                .map(Expr::Variable);
        }
        let subject = self.type_expr(receiver, this)?;
        Some(match (method, arguments) {
            ("getContext", []) => return None,
            ("getType" | "getTypes", []) if self.parameter_name(receiver, method).is_none() => subject,
            ("getElementType", []) => Expr::call("element", [subject]),
            ("getShape", []) => Expr::call("shape", [subject]),
            ("getRank", []) => Expr::call("rank", [subject]),
            ("getNumElements", []) => Expr::call("element_count", [subject]),
            ("getInputs", []) => Expr::call("inputs", [subject]),
            ("getResults", []) => Expr::call("results", [subject]),
            ("clone" | "cloneWith" | "setElementType", [.., element]) => {
                Expr::call("with_element", [subject, self.type_expr(element, this)?])
            }
            ("dropDim", [Cpp::Integer(0)]) => Expr::call("drop_first_dimension", [subject]),
            (getter, []) => match self.parameter_name(receiver, getter) {
                Some(name) => Expr::call("parameter", [subject, name]),
                None if this.is_some() => self.type_hook(getter, subject),
                None => return None,
            },
            _ => return None,
        })
    }

    fn function_type(&mut self, function: &str, arguments: &[Cpp], this: Option<&Expr>) -> Option<Expr> {
        if let (Some(getter), []) = (function.strip_prefix("get"), arguments) {
            let mut values = self.variables.operands.iter().chain(&self.variables.results);
            return values
                .find(|name| name.replace('_', "").eq_ignore_ascii_case(getter))
                .cloned()
                .map(Expr::Variable);
        }
        let mut arguments =
            arguments.iter().map(|it| self.type_expr(it, this)).collect::<Option<Vec<Expr>>>()?;
        Some(match (unqualified(function), arguments.len()) {
            ("bool", 1) => Expr::call("count", arguments),
            ("getElementTypeOrSelf", 1) => Expr::call("element", arguments),
            ("getI1SameShape" | "getUnaryOpResultType", 1) => {
                Expr::call("with_element", [arguments.remove(0), Expr::name("i1")])
            }
            ("SmallVector", 2) => Expr::call("repeat", arguments.into_iter().rev()),
            ("get", 1) => {
                let definition = self.classes.definition(function.strip_suffix("::get")?)?;
                Expr::call(crate::classes::symbol(definition), arguments)
            }
            (name, 1) if this.is_some() => self.type_hook(name, arguments.remove(0)),
            _ => return None,
        })
    }

    fn type_hook(&mut self, name: &str, argument: Expr) -> Expr {
        self.omit(OmissionKind::Constraint, name);
        Expr::call("custom", [Expr::word(name), argument])
    }
}

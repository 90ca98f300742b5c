//! Translates predicates: `Pred` records by their structure, and their C++ leaves by their shape.

use irglot_notation::Expr;

use crate::OmissionKind;
use crate::constraint::{all, any, not};
use crate::cpp::{Cpp, normalize, unqualified};
use crate::importer::{Importer, MAX_DEPTH};
use crate::records::Record;

/// The variables of the lambdas that `Concat` wraps around a predicate.
const LAMBDA_VARIABLES: [&str; 3] = ["elementType", "attr", "t"];

impl<'a> Importer<'a> {
    pub fn predicate(&mut self, record: Record<'a>) -> Expr {
        if self.depth >= MAX_DEPTH {
            return self.unchecked("that is nested too deeply");
        }
        self.depth += 1;
        let expr =
            if record.is_a("CPred") { self.leaf(record.text("predExpr")) } else { self.combined(record) };
        self.depth -= 1;
        expr
    }

    fn leaf(&mut self, source: &str) -> Expr {
        let known = Cpp::parse(source).and_then(|cpp| self.test(&cpp));
        known.or_else(|| every_dimension(&normalize(source))).unwrap_or_else(|| self.unchecked(source))
    }

    fn combined(&mut self, record: Record<'a>) -> Expr {
        let children = record.list("children").map(|child| match self.predicate_owners.get(child.name()) {
            Some(&owner) => self.constraint(owner),
            None => self.predicate(child),
        });
        let children: Vec<Expr> = children.collect();
        match record.record("kind").map_or("", Record::name) {
            "PredCombinerAnd" => all(children),
            "PredCombinerOr" => any(children),
            "PredCombinerNot" => not(all(children)),
            "PredCombinerSubstLeaves" if record.text("pattern") == "$_self" => {
                let source = record.text("replacement");
                if LAMBDA_VARIABLES.contains(&source) {
                    return all(children);
                }
                let projected = Cpp::parse(source).and_then(|subject| self.about(&subject, all(children)));
                projected.unwrap_or_else(|| self.unchecked(source))
            }
            "PredCombinerConcat" => {
                let source = normalize(&format!("{}…{}", record.text("prefix"), record.text("suffix")));
                let projection = if source.ends_with("($_self).getElementType())") {
                    "element"
                } else if source.starts_with("all_of(cast<ArrayAttr>($_self),") {
                    "array_attr"
                } else if source.starts_with("all_of(getFlattenedTypes(") {
                    "leaves"
                } else {
                    return self.unchecked(&source);
                };
                project(projection, all(children))
            }
            kind => self.unchecked(kind),
        }
    }

    fn test(&mut self, cpp: &Cpp) -> Option<Expr> {
        match cpp.bare() {
            Cpp::Name(name) if name == "true" => Some(Expr::name("any")),
            Cpp::Not(inner) => self.test(inner).map(not),
            Cpp::Binary(lhs, "&&", rhs) => Some(all(vec![self.test(lhs)?, self.test(rhs)?])),
            Cpp::Binary(lhs, "||", rhs) => Some(any(vec![self.test(lhs)?, self.test(rhs)?])),
            Cpp::Binary(lhs, operator, rhs) => self.comparison(lhs, operator, rhs),
            cpp if cpp.method().is_some() => self.method_test(cpp),
            cpp => self.function_test(cpp),
        }
    }

    fn comparison(&mut self, lhs: &Cpp, operator: &str, rhs: &Cpp) -> Option<Expr> {
        if operator == "!=" {
            return self.comparison(lhs, "==", rhs).map(not);
        }
        if let Some(value) = rhs.integer() {
            let allowed = match operator {
                "==" => Expr::Integer(value),
                ">=" => Expr::Range(Some(value), None),
                ">" => Expr::Range(Some(value.checked_add(1)?), None),
                "<=" => Expr::Range(None, Some(value)),
                "<" => Expr::Range(None, Some(value.checked_sub(1)?)),
                _ => return None,
            };
            return self.measure(lhs, vec![allowed]);
        }
        if operator != "==" {
            return None;
        }
        if let (Some((subject, "getShape", _)), Some(shape)) = (lhs.method(), rhs.integers()) {
            return self.about(subject, Expr::call("shape", shape.into_iter().map(Expr::Integer)));
        }
        Some(Expr::Equal(vec![self.type_expr(lhs, None)?, self.type_expr(rhs, None)?]))
    }

    /// Says that the number which `cpp` computes is among `allowed`.
    fn measure(&mut self, cpp: &Cpp, allowed: Vec<Expr>) -> Option<Expr> {
        let (subject, method, arguments) = cpp.method()?;
        let measure = match (method, arguments) {
            ("getRank", []) => "rank",
            ("getNumElements", []) => "element_count",
            ("getInt", []) => "value",
            ("size", []) => "length",
            ("getDimSize", [position]) => {
                let position = match position {
                    Cpp::Binary(rank, "+", back) if rank.method()?.1 == "getRank" => back.integer()?,
                    _ => position.integer()?,
                };
                return self.about(
                    subject,
                    Expr::call("dimension", [Expr::Integer(position)].into_iter().chain(allowed)),
                );
            }
            _ => return self.about(cpp, Expr::call("value", allowed)),
        };
        self.about(subject, Expr::call(measure, allowed))
    }

    fn method_test(&mut self, cpp: &Cpp) -> Option<Expr> {
        let (subject, method, arguments) = cpp.method()?;
        let width = arguments.first().and_then(Cpp::integer);
        let sized =
            |prefix: &str, any_width: &str| width.map_or(any_width.to_owned(), |it| format!("{prefix}{it}"));
        let text = match method {
            "isSignlessInteger" => sized("i", "signless_integer"),
            "isSignedInteger" => sized("si", "signed_integer"),
            "isUnsignedInteger" => sized("ui", "unsigned_integer"),
            "isInteger" => width.map_or("integer".to_owned(), |it| format!("integer({it})")),
            "isSignlessIntOrIndex" => "signless_integer | index".to_owned(),
            "isIntOrIndex" => "integer | index".to_owned(),
            "isIntOrFloat" => "integer | float".to_owned(),
            "isIndex" | "isBF16" | "isF16" | "isTF32" | "isF32" | "isF64" | "isF80" | "isF128" => {
                method[2..].to_lowercase()
            }
            "hasRank" => "ranked".to_owned(),
            "hasStaticShape" => "static_shape".to_owned(),
            "isScalable" => "scalable".to_owned(),
            "allDimsScalable" => "all_scalable".to_owned(),
            "isStrided" => "strided".to_owned(),
            "isNegative" => "value(..-1)".to_owned(),
            "isStrictlyPositive" => "value(1..)".to_owned(),
            "isPowerOf2" => "power_of_two".to_owned(),
            "hasTrait" if unqualified(cpp.templates().first()?) == "ValueSemantics" => {
                "value_semantics".to_owned()
            }
            _ => return None,
        };
        self.about(subject, text.parse().ok()?)
    }

    fn function_test(&mut self, cpp: &Cpp) -> Option<Expr> {
        match cpp.function()? {
            ("isa", [subject]) => {
                let classes = cpp.templates().iter().map(|class| self.isa(class));
                let classes = classes.collect::<Option<Vec<Expr>>>()?;
                self.about(subject, any(classes))
            }
            ("is_contained", [set, measured]) => {
                self.measure(measured, set.integers()?.into_iter().map(Expr::Integer).collect())
            }
            ("hasNItems", [_, count]) => Some(Expr::call("blocks", [Expr::Integer(count.integer()?)])),
            ("hasNItemsOrLess", [_, count]) => {
                Some(Expr::call("blocks", [Expr::Range(None, count.integer())]))
            }
            ("hasNItemsOrMore", [_, count]) => {
                Some(Expr::call("blocks", [Expr::Range(count.integer(), None)]))
            }
            (function, [subject]) => {
                let hook = self.about(subject, Expr::call("custom", [Expr::word(unqualified(function))]))?;
                self.omit(OmissionKind::Constraint, function);
                Some(hook)
            }
            _ => None,
        }
    }

    fn isa(&mut self, class: &str) -> Option<Expr> {
        if let Some(constraint) = self.classes.constraint(class) {
            return Some(constraint);
        }
        if let Some(enumeration) = class.strip_suffix("Attr").and_then(|it| self.classes.enumeration(it)) {
            return Some(Expr::call("enum", [self.enumeration(enumeration)]));
        }
        // Other interfaces are attached in C++, where nothing says to what.
        let declared = class.contains("Transform") && self.classes.is_declared(self.dialect, class);
        declared.then(|| Expr::call("implements", [Expr::name(unqualified(class))]))
    }

    /// Turns a constraint on what `subject` computes into one on `$_self`, or into a relation of the op.
    fn about(&mut self, subject: &Cpp, constraint: Expr) -> Option<Expr> {
        if matches!(subject.bare(), Cpp::Name(name) if name == "$_self") {
            return Some(constraint);
        }
        if let Some(types) = self.type_expr(subject, None) {
            return Some(Expr::call("is", [types, constraint]));
        }
        if let Some(("getElementTypeOrSelf", [inner])) = subject.function() {
            return self.about(inner, project("scalar", constraint));
        }
        let (inner, getter, []) = subject.method()? else { return None };
        let outer = match (inner.cast_class(), getter) {
            (_, "getElementType") => project("element", constraint),
            (_, "getType") => project("typed", constraint),
            (Some("TypeAttr"), "getValue") => project("type_attr", constraint),
            (Some("IntegerAttr"), "getValue") => constraint,
            _ => Expr::call("parameter", [self.parameter_name(inner, getter)?, constraint]),
        };
        self.about(inner, outer)
    }

    /// The parameter that `getter` returns for `subject`, which is cast to a dialect's class.
    pub fn parameter_name(&self, subject: &Cpp, getter: &str) -> Option<Expr> {
        let class = subject.cast_class()?;
        let wanted = getter.strip_prefix("get")?;
        let Some(definition) = self.classes.definition(class) else {
            let is_pointer = unqualified(class) == "LLVMPointerType" && wanted == "AddressSpace";
            return is_pointer.then(|| Expr::name("addressSpace"));
        };
        let mut names = definition.dag("parameters").map(|parameter| parameter.name);
        names.find(|name| name.replace('_', "").eq_ignore_ascii_case(wanted)).map(Expr::name)
    }
}

fn project(projection: &str, constraint: Expr) -> Expr {
    match (projection, constraint.as_word()) {
        ("element" | "scalar" | "leaves", Some("any" | "unchecked")) => constraint,
        (_, Some("any")) => Expr::name(projection),
        _ => Expr::call(projection, [constraint]),
    }
}

/// `all_of(….getShape(), [](auto v) { return v == N; })`, or the same with `!=`.
fn every_dimension(source: &str) -> Option<Expr> {
    let test = source.split_once("($_self).getShape(),[](autov){returnv")?.1.split_once(';')?.0;
    match test {
        "==1" => Some(Expr::call("element_count", [Expr::Integer(1)])),
        "!=0" => Some(Expr::name("no_zero_dimension")),
        _ => None,
    }
}

//! Imports type and attribute constraints, and keeps them short.
//!
//! ODS decides from a constraint's C++ class whether a value is printed without its dialect prefix, and from
//! its builder whether a type can be left out. The notation reads both from the constraint itself, so this
//! module adds `qualified` and `builds` where the two would disagree.

use irglot_notation::Expr;

use crate::classes::symbol;
use crate::cpp::{Cpp, normalize};
use crate::importer::Importer;
use crate::records::Record;

/// A named constraint no longer than this is written out where it is used.
const INLINE_LENGTH: usize = 28;

const CONTAINERS: [&str; 8] = [
    "shaped",
    "vector",
    "tensor",
    "ranked_tensor",
    "unranked_tensor",
    "memref",
    "unranked_memref",
    "complex",
];

impl<'a> Importer<'a> {
    pub fn constraint(&mut self, record: Record<'a>) -> Expr {
        if record.is_anonymous() {
            return self.constraint_body(record);
        }
        if let Some(known) = self.translated.get(record.name()) {
            return known.clone();
        }
        let mut expr = self.constraint_body(record);
        let is_plain = expr.as_word().is_some_and(|word| word != "unchecked");
        let text = expr.to_string();
        let is_enum = record.is_a("EnumInfo");
        if !is_plain && !is_enum && (text.len() > INLINE_LENGTH || text.contains("unchecked")) {
            // Unlike TableGen's, a name cannot start with a digit.
            let name = format!(
                "{}{}",
                if record.name().starts_with(char::is_numeric) { "_" } else { "" },
                record.name()
            );
            self.constraints.insert(name.clone(), expr);
            expr = Expr::name(name);
        }
        self.translated.insert(record.name(), expr.clone());
        expr
    }

    fn constraint_body(&mut self, record: Record<'a>) -> Expr {
        let predicate = record.record("predicate");
        let same_predicate =
            |base: &Record<'_>| base.record("predicate").map(Record::name) == predicate.map(Record::name);
        if let Some(base) = record.chain("baseAttr").last().filter(|base| base.record("baseAttr").is_none()) {
            if base.is_a("EnumAttrInfo") {
                return Expr::call("enum", [self.enumeration(base)]);
            }
            if base.name() == "SymbolNameAttr" {
                return Expr::name("symbol_name");
            }
            if base.name() != record.name() && same_predicate(&base) {
                return self.constraint(base);
            }
        }
        let expr = predicate.map_or(Expr::name("any"), |predicate| self.predicate(predicate));
        let class = normalize(record.text(if record.is_a("Attr") { "storageType" } else { "cppType" }));
        let expr = self.with_class(expr, &class);
        match Cpp::parse(record.text("builderCall")).and_then(|builder| self.built_type(&builder)) {
            Some(built) if expr.to_string() != built => {
                all(vec![expr, Expr::call("builds", [Expr::Literal(built)])])
            }
            _ => expr,
        }
    }

    fn with_class(&self, expr: Expr, class: &str) -> Expr {
        let leader = self.leader(&expr);
        match self.classes.definition(class).map(symbol) {
            Some(wanted) if leader == Some(&wanted) => expr,
            Some(wanted) => all(vec![Expr::name(wanted), expr]),
            None if class == "LLVM::LLVMPointerType" => expr,
            None if leader
                .is_some_and(|leader| leader.starts_with(['!', '#']) && !self.classes.is_bare(leader)) =>
            {
                Expr::call("qualified", [expr])
            }
            None if class == "Attribute"
                && matches!(leader, Some("int_attr" | "float_attr" | "dense_array" | "enum")) =>
            {
                Expr::call("qualified", [expr])
            }
            None => expr,
        }
    }

    /// The name that a constraint starts with, looking through named constraints.
    fn leader<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        match expr {
            Expr::All(parts) => self.leader(parts.first()?),
            Expr::Call(name, _) => self.constraints.get(name).map_or(Some(name), |body| self.leader(body)),
            _ => None,
        }
    }

    /// The MLIR text of the type that a C++ expression builds.
    pub fn built_type(&self, cpp: &Cpp) -> Option<String> {
        let is_context = |it: &&Cpp| {
            it.method().is_some_and(|it| it.1 == "getContext") || **it == Cpp::Name("$_ctxt".into())
        };
        let (class, arguments) = match (cpp.method(), cpp.function()) {
            (Some((receiver, ..)), _) if *receiver != Cpp::Name("$_builder".into()) => return None,
            (Some((_, "getType", arguments)), _) => (cpp.templates().first()?.as_str(), arguments),
            (Some((_, getter, arguments)), _) => (getter.strip_prefix("get")?, arguments),
            (_, Some((function, arguments))) => {
                (function.strip_suffix("Literal").unwrap_or(function).strip_suffix("::get")?, arguments)
            }
            _ => return None,
        };
        let arguments: Vec<&Cpp> = arguments.iter().filter(|it| !is_context(it)).collect();
        match (class, arguments.as_slice()) {
            ("IntegerType", [width]) => Some(format!("i{}", width.integer()?)),
            ("IntegerType", [width, Cpp::Name(signed)]) => {
                Some(format!("{}i{}", if signed == "true" { 's' } else { 'u' }, width.integer()?))
            }
            ("VectorType", [shape, element]) => {
                let shape: String = shape.integers()?.iter().map(|size| format!("{size}x")).collect();
                Some(format!("vector<{shape}{}>", self.built_type(element)?))
            }
            (
                "I1Type" | "I8Type" | "I16Type" | "I32Type" | "I64Type" | "BF16Type" | "F16Type" | "F32Type"
                | "F64Type",
                [],
            ) => Some(class.trim_end_matches("Type").to_lowercase()),
            _ => self.built_dialect_type(class, &arguments),
        }
    }

    fn built_dialect_type(&self, class: &str, arguments: &[&Cpp]) -> Option<String> {
        let name = self.classes.constraint(class)?.as_word()?.to_owned();
        match (name.as_str(), arguments) {
            ("!pdl.range", []) => None,
            (_, []) => Some(name),
            ("!llvm.ptr", [space]) => Some(format!("{name}<{}>", space.integer()?)),
            ("!llvm.struct", [Cpp::List(members)]) => {
                let members: Option<Vec<String>> = members.iter().map(|it| self.built_type(it)).collect();
                Some(format!("{name}<({})>", members?.join(", ")))
            }
            ("!pdl.range", [element]) => {
                Some(format!("{name}<{}>", self.built_type(element)?.strip_prefix("!pdl.")?))
            }
            _ => None,
        }
    }
}

/// The conjunction of `parts`, simplified.
pub(crate) fn all(parts: Vec<Expr>) -> Expr {
    let mut kept: Vec<Expr> = Vec::new();
    for part in parts.into_iter().flat_map(|it| if let Expr::All(inner) = it { inner } else { vec![it] }) {
        let is_implied = part.as_word() == Some("ranked") && kept.iter().any(is_ranked_container);
        if part.as_word() != Some("any")
            && !is_implied
            && !kept.contains(&part)
            && !kept.iter_mut().any(|it| absorb(it, &part))
        {
            kept.push(part);
        }
    }
    if kept.len() > 1 { Expr::All(kept) } else { kept.pop().unwrap_or(Expr::name("any")) }
}

fn is_ranked_container(expr: &Expr) -> bool {
    matches!(expr.as_call(), Some(("ranked_tensor" | "memref" | "vector", _)))
}

/// Merges a later conjunct into an earlier one, as in `vector & element(f32)`, which is `vector(f32)`.
fn absorb(earlier: &mut Expr, later: &Expr) -> bool {
    let (Expr::Call(name, arguments), Some((later_name, later_arguments))) = (earlier, later.as_call())
    else {
        return false;
    };
    let fills = match later_name {
        "element" => CONTAINERS.contains(&name.as_str()),
        "typed" => matches!(name.as_str(), "int_attr" | "float_attr"),
        "array_attr" | "type_attr" => name == later_name,
        _ => false,
    };
    if fills && arguments.is_empty() {
        *arguments = later_arguments.to_vec();
        return true;
    }
    false
}

/// The disjunction of `parts`, simplified.
pub(crate) fn any(parts: Vec<Expr>) -> Expr {
    let mut kept: Vec<Expr> = Vec::new();
    for part in parts.into_iter().flat_map(|it| if let Expr::Any(inner) = it { inner } else { vec![it] }) {
        if part.as_word() == Some("any") {
            return part;
        }
        if kept.contains(&part) {
            continue;
        }
        match (kept.last_mut(), &part) {
            (Some(Expr::Call(last, allowed)), Expr::Call(name, more))
                if last == name && matches!(name.as_str(), "rank" | "element_count" | "value") =>
            {
                allowed.extend(more.iter().cloned());
            }
            _ => kept.push(part),
        }
    }
    if kept.len() > 1 {
        Expr::Any(kept)
    } else {
        kept.pop().unwrap_or(Expr::call("not", [Expr::name("any")]))
    }
}

pub(crate) fn not(inner: Expr) -> Expr {
    match inner.as_call() {
        Some(("unchecked", _)) => inner,
        Some(("not", [twice])) => twice.clone(),
        Some(("value", [Expr::Range(None, Some(-1))])) => Expr::call("value", [Expr::Range(Some(0), None)]),
        _ => Expr::call("not", [inner]),
    }
}

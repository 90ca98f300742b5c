//! What an import says in place of C++, for a dialect that will have no hooks of its own. Nothing here can make a
//! valid file fail: where a guess does not fit the text, that is read as opaque.

use irglot_notation::{Arity, Element, Expr, OpDefinition, Syntax};

use crate::classes::{dialect_of, symbol, trait_name};
use crate::cpp::normalize;
use crate::importer::Importer;
use crate::op::unwrapped;
use crate::records::Record;
use crate::traits::all_traits;

const USUAL_FUNCTION: &str = "`` custom<UsualFunction>(attr-dict, regions)";

/// Whether the syntax of `func.func` can give an op all that it needs.
fn is_like_a_function(op: &OpDefinition) -> bool {
    let has = |name: &str, start: &str| {
        op.attributes.iter().any(|it| it.name == name && it.constraint.to_string().starts_with(start))
    };
    let mut needed = op.attributes.iter().filter(|it| !it.optional && it.default.is_none());
    op.traits.contains(&Expr::name("function"))
        && (op.operands.len(), op.results.len(), op.regions.len(), op.successors.len()) == (0, 0, 1, 0)
        && has("sym_name", "")
        && has("function_type", "type_attr(function")
        && needed.all(|it| matches!(it.name.as_str(), "sym_name" | "function_type"))
}

/// Makes each `type($x)` of one of `names` ask for the type's prefix.
fn require_prefix(elements: &mut [Element], names: &[&str]) {
    for element in elements {
        match element {
            Element::Directive(name, inner)
                if name == "type"
                    && matches!(&inner[..], [Element::Variable(it)] if names.contains(&it.as_str())) =>
            {
                *element = Element::Custom("PrefixedType".to_owned(), vec![element.clone()]);
            }
            Element::Optional(group) => {
                // The first element tells whether the group is there, which a directive cannot.
                require_prefix(group.then.get_mut(1..).unwrap_or_default(), names);
                require_prefix(&mut group.otherwise, names);
            }
            Element::Clauses(clauses) => clauses.iter_mut().for_each(|clause| require_prefix(clause, names)),
            _ => {}
        }
    }
}

impl<'a> Importer<'a> {
    /// Whether a C++ class of types is the dialect's own work, and so may read a type without its prefix.
    pub fn may_have_own_syntax(&self, class: &str) -> bool {
        self.guesses
            && !(class.is_empty() || class.ends_with("Interface"))
            && self.classes.constraint(class).is_none()
            && !self.classes.is_builtin(class)
    }

    pub fn guess(&mut self, record: Record<'a>, op: &mut OpDefinition) {
        if op.syntax == Syntax::Custom && is_like_a_function(op) {
            op.syntax = USUAL_FUNCTION.parse().map_or(Syntax::Custom, Syntax::Format);
        }
        let is_single = |name: &str| {
            op.operands.iter().chain(&op.results).any(|it| it.name == name && it.arity == Arity::One)
        };
        let has_own_syntax = |ty: Record<'_>| {
            let is_builtin = ty.is_a("TypeDef") && dialect_of(ty) == "builtin";
            let is_bare = ty.is_a("TypeDef") && self.classes.is_bare(&symbol(ty));
            let is_unknown =
                !ty.is_a("TypeInterface") && self.may_have_own_syntax(&normalize(ty.text("cppType")));
            !is_builtin && (is_bare || is_unknown)
        };
        let values = record.dag("arguments").chain(record.dag("results"));
        let values = values.filter(|it| is_single(it.name) && unwrapped(it).is_some_and(has_own_syntax));
        let names: Vec<&str> = values.map(|it| it.name).collect();
        if let Syntax::Format(format) = &mut op.syntax {
            require_prefix(&mut format.elements, &names);
        }
        // Where C++ infers a result, a type that can be built without parameters need not be the one.
        if op.traits.contains(&Expr::name("infers_results")) {
            for (result, declared) in op.results.iter_mut().zip(record.dag("results")) {
                let may_vary =
                    |ty: Record<'_>| !ty.text("builderCall").is_empty() && ty.dag("parameters").count() > 0;
                if unwrapped(&declared).is_some_and(may_vary) {
                    result.constraint = Expr::name("unchecked");
                }
            }
        }
        // C++ says which of its regions are graphs.
        let graphs = Expr::name("graph_regions");
        let tells_kinds = all_traits(record).into_iter().any(|it| trait_name(it) == "RegionKindInterface");
        let says_no = normalize(record.text("extraClassDeclaration")).contains("RegionKind::SSACFG");
        let is_single_block = op.traits.contains(&Expr::name("single_block"))
            || op.regions.iter().all(|region| region.constraint.to_string().contains("blocks(1)"));
        if tells_kinds && !says_no && is_single_block && !op.traits.contains(&graphs) {
            op.traits.push(graphs);
        }
    }
}

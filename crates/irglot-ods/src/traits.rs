//! Imports an op's native traits, interfaces and side effects.

use irglot_notation::{Expr, OpDefinition};

use crate::OmissionKind;
use crate::classes::trait_name;
use crate::cpp::normalize;
use crate::importer::{Importer, MAX_DEPTH};
use crate::records::Record;

/// The traits and interfaces that the engine gives a meaning, with their names in the notation.
const KNOWN: &[(&str, &str)] = &[
    ("AttrSizedOperandSegments", "operand_segments"),
    ("AttrSizedResultSegments", "result_segments"),
    ("Elementwise", "elementwise"),
    ("HasOnlyGraphRegion", "graph_regions"),
    ("HasRecursiveMemoryEffects", "recursive_effects"),
    ("InferTypeOpInterface", "infers_results"),
    ("IsCommutative", "commutative"),
    ("ConstantLike", "constant"),
    ("IsIsolatedFromAbove", "isolated"),
    ("IsTerminator", "terminator"),
    ("NoRegionArguments", "no_region_arguments"),
    ("NoTerminator", "no_terminator"),
    ("ResultsBroadcastableShape", "broadcastable"),
    ("SameOperandsAndResultElementType", "same_element_type"),
    ("SameOperandsAndResultRank", "same_rank"),
    ("SameOperandsAndResultShape", "same_shape"),
    ("SameOperandsAndResultType", "same_type"),
    ("SameOperandsElementType", "same_operand_element_type"),
    ("SameOperandsShape", "same_operand_shape"),
    ("SameTypeOperands", "same_operand_type"),
    ("SingleBlock", "single_block"),
    ("SymbolOpInterface", "symbol"),
    ("SymbolTable", "symbol_table"),
    ("FunctionOpInterface", "function"),
];

/// Parts of the names of traits that matter only to transformations.
const IGNORED: &[&str] = &[
    "Speculatable",
    "Query",
    "Scalarizable",
    "Vectorizable",
    "Tensorizable",
    "MemoryEffectOp",
    "OpAsm",
    "Unroll",
    "IntRange",
    "InferShaped",
    "Adaptor",
    "Reify",
    "Promotable",
    "Destructurable",
    "SafeMemorySlot",
    "Normalizable",
    "SameVariadic",
    "MemorySpaceCastConsumer",
    "RegionKind",
    "Tiling",
    "ArgAndResultAttrs",
    "FirstAttrDerived",
];

const EFFECTS: [(&str, &str); 4] =
    [("MemRead", "reads"), ("MemWrite", "writes"), ("MemAlloc", "allocates"), ("MemFree", "frees")];

fn flatten<'a>(record: Record<'a>, depth: usize, traits: &mut Vec<Record<'a>>) {
    if depth < MAX_DEPTH && !traits.iter().any(|it| it.name() == record.name()) {
        traits.push(record);
        for inner in record.list("traits").chain(record.list("baseInterfaces")) {
            flatten(inner, depth + 1, traits);
        }
    }
}

/// An op's traits, with those that they imply.
pub fn all_traits(op: Record<'_>) -> Vec<Record<'_>> {
    let mut traits = Vec::new();
    op.list("traits").for_each(|it| flatten(it, 0, &mut traits));
    traits
}

impl<'a> Importer<'a> {
    pub fn op_traits(&mut self, record: Record<'a>, op: &mut OpDefinition) {
        let traits = all_traits(record);
        op.traits = effects(record, &traits);
        let mut interfaces = Vec::new();
        for &item in &traits {
            let name = trait_name(item);
            if item.is_a("PredTrait") {
                self.relations(item).into_iter().for_each(|relation| push_new(&mut op.relations, relation));
            } else if let Some((_, known)) = KNOWN.iter().find(|(it, _)| *it == name) {
                push_new(&mut op.traits, Expr::name(*known));
            } else if name == "HasParent" {
                op.traits.extend(self.trait_of_ops("parent", item));
            } else if name == "SingleBlockImplicitTerminator" {
                op.traits.extend(self.trait_of_ops("implicit_terminator", item));
            } else if !name.is_empty() && !IGNORED.iter().any(|part| name.contains(part)) {
                push_new(&mut interfaces, Expr::word(name));
            }
            if name == "FirstAttrDerivedResultType"
                && let (Some(result), Some(attribute)) = (op.results.first(), op.attributes.first())
            {
                let sides = [&result.name, &attribute.name].map(|name| Expr::Variable(name.clone()));
                op.relations.push(Expr::Equal(sides.into()));
            }
        }
        op.traits.extend(default_dialect(record));
        op.traits.extend(result_names(record, &traits));
        if record.flag("hasVerifier") || record.flag("hasRegionVerifier") {
            self.omit(OmissionKind::Verifier, "");
            op.traits.push(Expr::name("has_verifier"));
        }
        if !interfaces.is_empty() {
            op.traits.push(Expr::call("implements", interfaces));
        }
    }

    /// A trait whose template arguments are op classes.
    fn trait_of_ops(&mut self, name: &str, record: Record<'a>) -> Option<Expr> {
        let source = record.text("trait");
        let classes = source.split_once('<')?.1.rsplit_once('>')?.0.split(',');
        let ops: Option<Vec<Expr>> =
            classes.map(|it| self.classes.op(&normalize(it)).map(Expr::String)).collect();
        if ops.is_none() {
            self.omit(OmissionKind::Constraint, source);
        }
        Some(Expr::call(name, ops?))
    }
}

fn push_new(items: &mut Vec<Expr>, item: Expr) {
    if !items.contains(&item) {
        items.push(item);
    }
}

/// `pure`, the effects that the op declares, or nothing if they are unknown.
fn effects(op: Record<'_>, traits: &[Record<'_>]) -> Vec<Expr> {
    let values = op.dag("arguments").chain(op.dag("results")).filter_map(|it| it.record);
    let declared = traits.iter().flat_map(|it| it.list("effects"));
    let effects: Vec<Record<'_>> = values.flat_map(|it| it.list("decorators")).chain(declared).collect();
    if effects.is_empty() && traits.iter().any(|it| it.is_a("MemoryEffects")) {
        return vec![Expr::name("pure")];
    }
    let present = EFFECTS.iter().filter(|(class, _)| effects.iter().any(|effect| effect.is_a(class)));
    present.map(|(_, name)| Expr::name(*name)).collect()
}

/// Several groups of results print under their names in ODS, unless the op chooses names in C++.
fn result_names(op: Record<'_>, traits: &[Record<'_>]) -> Option<Expr> {
    let names: Vec<&str> = op.dag("results").map(|it| it.name).collect();
    let chooses = traits.iter().any(|&it| trait_name(it) == "OpAsmOpInterface");
    let is_named = names.len() > 1 && names.iter().any(|name| !name.is_empty());
    (is_named && !chooses).then(|| Expr::call("result_names", names.into_iter().map(Expr::word)))
}

fn default_dialect(op: Record<'_>) -> Option<Expr> {
    let declarations = normalize(op.text("extraClassDeclaration"));
    let name = declarations.split_once("getDefaultDialect(){return\"")?.1.split_once('"')?.0;
    Some(Expr::call("default_dialect", [Expr::word(name)]))
}

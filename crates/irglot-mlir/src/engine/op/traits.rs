//! The traits of an op.

use irglot_notation::Expr;

use super::signature::Signature;
use super::type_rules::TypeRule;
use crate::OpTraits;
use crate::engine::compiler::{Outcome, invalid, unknown_trait, words};
use crate::engine::constant::Name;
use crate::engine::key::Part;

/// Traits without arguments that only state a fact, or that are looked up by name.
const FACTS: &[&str] = &[
    "allocates",
    "commutative",
    "constant",
    "frees",
    "function",
    "has_verifier",
    "infers_results",
    "no_region_arguments",
    "operand_segments",
    "partly_verified",
    "reads",
    "recursive_effects",
    "result_segments",
    "single_block",
    "writes",
];

#[derive(Default)]
pub(super) struct Traits {
    /// The name of every trait, and of all that the op implements.
    names: Vec<Box<str>>,
    pub core: OpTraits,
    pub type_rules: Vec<TypeRule>,
    pub is_single_block: bool,
    pub has_no_region_arguments: bool,
    pub parents: Vec<Name>,
    pub implicit_terminator: Option<Name>,
    pub default_dialect: Option<Box<str>>,
    /// For each group of successors, the operands that are passed to it.
    pub branch_operands: Vec<Part>,
    pub result_names: Vec<Box<str>>,
}

fn core_trait(name: &str) -> Option<OpTraits> {
    Some(match name {
        "terminator" => OpTraits::TERMINATOR,
        "no_terminator" => OpTraits::NO_TERMINATOR,
        "isolated" => OpTraits::ISOLATED,
        "graph_regions" => OpTraits::GRAPH_REGIONS,
        "symbol" => OpTraits::SYMBOL,
        "symbol_table" => OpTraits::SYMBOL_TABLE,
        "pure" => OpTraits::PURE,
        _ => return None,
    })
}

impl Traits {
    pub fn compile(signature: &Signature, exprs: &[Expr]) -> Outcome<Self> {
        let mut traits = Self::default();
        for expr in exprs {
            let (name, arguments) = expr.as_call().ok_or_else(|| unknown_trait(expr))?;
            traits.names.push(name.into());
            match (name, arguments) {
                ("implements", _) => traits.names.extend(words(arguments)?),
                ("parent", [_, ..]) => {
                    traits.parents.extend(words(arguments)?.iter().map(|it| Name::new(it)))
                }
                ("result_names", _) => traits.result_names = words(arguments)?,
                ("default_dialect", [_]) => traits.default_dialect = words(arguments)?.pop(),
                ("implicit_terminator", [_]) => {
                    traits.implicit_terminator = words(arguments)?.pop().map(|it| Name::new(&it))
                }
                ("branch_operands", _) if arguments.len() == signature.successors.len() => {
                    traits.branch_operands =
                        arguments.iter().map(|it| passed(signature, it)).collect::<Outcome<_>>()?;
                }
                (_, []) if let Some(core) = core_trait(name) => traits.core = traits.core | core,
                (_, []) if let Some(rule) = TypeRule::from_name(name) => traits.type_rules.push(rule),
                (_, []) if FACTS.contains(&name) => {}
                _ => return Err(unknown_trait(expr)),
            }
        }
        traits.is_single_block = traits.has("single_block") || traits.implicit_terminator.is_some();
        traits.has_no_region_arguments = traits.has("no_region_arguments");
        Ok(traits)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|it| &**it == name)
    }

    /// Whether a trait gives this group the one type that others have too.
    pub fn shares_type(&self, part: Part) -> bool {
        self.type_rules.contains(&TypeRule::SameType)
            || (matches!(part, Part::Operand(_)) && self.type_rules.contains(&TypeRule::SameOperandType))
    }
}

fn passed(signature: &Signature, operands: &Expr) -> Outcome<Part> {
    match operands {
        Expr::Variable(name) if let Some(part @ Part::Operand(_)) = signature.find(name) => Ok(part),
        _ if operands.as_word() == Some("none") => Ok(Part::Nothing),
        _ => Err(invalid(format!("`{operands}` is neither `none` nor a group of its operands"))),
    }
}

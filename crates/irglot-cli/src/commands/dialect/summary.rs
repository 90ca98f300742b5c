//! How much of a dialect is parsed and verified.

use std::collections::{BTreeSet, HashMap};

use irglot_mlir::Registry;
use irglot_mlir::engine::{DefinedDialect, DefinitionError, ItemKind};
use irglot_notation::{Dialect, Expr};

/// The sets name ops plainly, types with `!` and attributes with `#`.
pub struct Summary {
    pub dialect: Dialect,
    /// The items whose custom syntax needs a hook that there is not.
    pub opaque: BTreeSet<String>,
    /// Those with a constraint that the definition cannot express.
    pub unchecked: BTreeSet<String>,
    /// Those with a verifier in C++ and no hook for it.
    pub unverified: BTreeSet<String>,
    /// Those with a verifier in C++ and a hook, of which nothing says that it has all the same rules.
    pub rewritten: BTreeSet<String>,
}

fn label(kind: ItemKind, name: &str) -> String {
    match kind {
        ItemKind::Type => format!("!{name}"),
        ItemKind::Attribute => format!("#{name}"),
        _ => name.to_owned(),
    }
}

impl Summary {
    pub fn of(defined: &DefinedDialect, registry: &Registry) -> Result<Self, DefinitionError> {
        let opaque = defined.check(registry)?.iter().map(|gap| label(gap.kind, &gap.name)).collect();
        let dialect = defined.definition().read_all()?;
        let [mut unchecked, mut unverified, mut rewritten] = [const { BTreeSet::new() }; 3];
        let named: HashMap<&str, &Expr> =
            dialect.constraints.iter().map(|(name, expr)| (name.as_str(), expr)).collect();
        let mut examine = |kind, name: &str, traits: &[Expr], constraints: Vec<&Expr>| {
            if has_unchecked_part(constraints, &named, defined) {
                unchecked.insert(label(kind, name));
            }
            let has = |word: &str| traits.iter().any(|it| it.as_word() == Some(word));
            let uses_symbols = traits
                .iter()
                .flat_map(Expr::children)
                .any(|it| it.as_word() == Some("SymbolUserOpInterface"));
            if has("partly_verified") {
                unverified.insert(label(kind, name));
            } else if has("has_verifier") || uses_symbols {
                let items =
                    if defined.has_verifier_hook(kind, name) { &mut rewritten } else { &mut unverified };
                items.insert(label(kind, name));
            }
        };
        for op in &dialect.ops {
            let fields =
                op.operands.iter().chain(&op.results).chain(&op.regions).map(|field| &field.constraint);
            let constraints =
                fields.chain(op.attributes.iter().map(|field| &field.constraint)).chain(&op.relations);
            examine(ItemKind::Op, &op.name, &op.traits, constraints.collect());
        }
        for (kind, items) in [(ItemKind::Type, &dialect.types), (ItemKind::Attribute, &dialect.attributes)] {
            for item in items {
                examine(
                    kind,
                    &item.name,
                    &item.traits,
                    item.parameters.iter().map(|field| &field.constraint).collect(),
                );
            }
        }
        Ok(Self { dialect, opaque, unchecked, unverified, rewritten })
    }
}

fn has_unchecked_part<'a>(
    mut pending: Vec<&'a Expr>,
    named: &HashMap<&str, &'a Expr>,
    defined: &DefinedDialect,
) -> bool {
    let mut followed = BTreeSet::new();
    while let Some(expr) = pending.pop() {
        match (expr.as_word(), expr.as_call()) {
            (Some("unchecked"), _) => return true,
            (Some(name), _) => pending.extend(named.get(name).filter(|_| followed.insert(name))),
            (_, Some(("custom", [name, ..])))
                if !name.as_word().is_some_and(|name| defined.has_hook(name)) =>
            {
                return true;
            }
            _ => pending.extend(expr.children()),
        }
    }
    false
}

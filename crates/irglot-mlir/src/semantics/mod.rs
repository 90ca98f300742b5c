//! What the tools need to know of MLIR.

mod extract;
mod parameters;
mod provenance;

use irglot_ir::semantics::{Access, Alias, Extract, Rewrite, Role, Spelling, Structure};
use irglot_ir::{Attr, Module, Op, Type, TypeKind, Value};

use crate::engine::Env;
use crate::{OpTraits, Program, attr_text, type_text};

impl Structure for Program {
    fn module(&self) -> &Module {
        &self.module
    }

    fn role(&self, name: &str) -> Role {
        let traits = self.config.registry().op(name).map_or(OpTraits::NONE, |definition| definition.traits());
        if name == "builtin.module" || traits.has(OpTraits::SYMBOL_TABLE) {
            Role::Container
        } else if traits.has(OpTraits::SYMBOL) {
            Role::Definition
        } else if traits.has(OpTraits::TERMINATOR) {
            Role::Terminator
        } else {
            Role::Statement
        }
    }

    fn is_private(&self, definition: Op<'_>) -> bool {
        let visibility = definition.attr("sym_visibility").and_then(Attr::as_str);
        visibility == Some("private") && definition.body().is_some()
    }

    fn is_memory(&self, ty: Type<'_>) -> bool {
        matches!(ty.kind(), TypeKind::MemRef { .. })
            || matches!(
                ty.element_or_self().kind(),
                TypeKind::Dialect { .. } | TypeKind::Opaque { .. } | TypeKind::Unknown
            )
    }

    fn access(&self, op: Op<'_>) -> Access {
        if self.config.registry().op(op.name()).is_none() {
            // Most unknown types are plain values, and an op that gives a result seldom changes those.
            let takes_buffer = op.operands().types().any(|ty| matches!(ty.kind(), TypeKind::MemRef { .. }));
            let may_store = takes_buffer || op.results().is_empty() || op.name().contains("atomic");
            return Access { reads: true, writes: may_store };
        }
        let has = |name| Env::new(self.module.context(), self.config.registry()).has_trait(op, name);
        let is_declared =
            ["pure", "reads", "writes", "allocates", "frees", "terminator"].into_iter().any(has);
        Access { reads: has("reads") || !is_declared, writes: has("writes") || !is_declared }
    }

    fn resource(&self, key: &str) -> Option<&str> {
        // Of two with one key, the first stays.
        let all = self.extras.resources.iter().rev().map(|resource| (resource.key.clone(), resource.value));
        let value = self.resource_values.get_or_init(|| all.collect()).get(key)?;
        Some(self.module.source().slice(*value))
    }
}

impl Spelling for Program {
    fn type_text(&self, ty: Type<'_>) -> String {
        type_text(ty, self.config.registry())
    }

    fn attr_text(&self, attr: Attr<'_>) -> String {
        attr_text(attr, self.config.registry())
    }

    fn attr_fields<'m>(&'m self, attr: Attr<'m>) -> Option<Vec<(&'m str, Attr<'m>)>> {
        Env::new(self.module.context(), self.config.registry()).attr_fields(attr)
    }

    fn aliases(&self) -> Vec<Alias<'_>> {
        let (source, aliases) = (self.module.source(), self.extras.aliases.iter());
        aliases.map(|alias| Alias { name: source.slice(alias.name(source)), span: alias.span }).collect()
    }
}

impl Rewrite for Program {
    fn can_be_parameter(&self, value: Value<'_>) -> bool {
        parameters::type_text(self, value).is_some()
    }

    fn annotator<'m>(&'m self, parameter: Value<'m>) -> Option<Op<'m>> {
        parameters::annotations(parameter).map(|(op, _)| op)
    }

    fn write(&self, extract: &Extract<'_>) -> Option<String> {
        extract::write(self, extract)
    }

    fn stand_in(&self, op: Op<'_>) -> Option<String> {
        let names = self.module.source().text().get(op.span().start()..op.name_span().start())?;
        let types =
            op.results().types().map(|ty| (*ty.kind() != TypeKind::Unknown).then(|| self.type_text(ty)));
        let types = types.collect::<Option<Vec<_>>>()?.join(", ");
        Some(format!("{}builtin.unrealized_conversion_cast to {types}", names.trim_end_matches('"')))
    }
}

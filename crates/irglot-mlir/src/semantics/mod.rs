//! What the tools need to know of MLIR.

mod cost;
mod extract;

use irglot_ir::semantics::{Alias, Extract, Rewrite, Role, Spelling, Structure};
use irglot_ir::{Attr, Module, Op, Type};

use crate::engine::Env;
use crate::{OpTraits, Program, attr_text, type_text};

impl Structure for Program {
    fn module(&self) -> &Module {
        &self.module
    }

    fn role(&self, name: &str) -> Role {
        let traits = self.config.registry.op(name).map_or(OpTraits::NONE, |definition| definition.traits());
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

    fn resource(&self, key: &str) -> Option<&str> {
        let resource = self.extras.resources.iter().find(|resource| resource.key == key)?;
        Some(self.module.source().slice(resource.value))
    }
}

impl Spelling for Program {
    fn type_text(&self, ty: Type<'_>) -> String {
        type_text(ty, &self.config.registry)
    }

    fn attr_text(&self, attr: Attr<'_>) -> String {
        attr_text(attr, &self.config.registry)
    }

    fn attr_fields<'m>(&'m self, attr: Attr<'m>) -> Option<Vec<(&'m str, Attr<'m>)>> {
        Env::new(self.module.context(), &self.config.registry).attr_fields(attr)
    }

    fn aliases(&self) -> Vec<Alias<'_>> {
        let aliases = self.extras.aliases.iter();
        aliases
            .map(|alias| Alias { name: self.module.source().slice(alias.name), span: alias.span })
            .collect()
    }
}

impl Rewrite for Program {
    fn write(&self, extract: &Extract<'_>) -> Option<String> {
        extract::write(self, extract)
    }

    fn stand_in(&self, op: Op<'_>) -> Option<String> {
        let names = self.module.source().text().get(op.span().start()..op.name_span().start())?;
        let types = op.results().types().map(|ty| (!ty.is_unknown()).then(|| self.type_text(ty)));
        let types = types.collect::<Option<Vec<_>>>()?.join(", ");
        Some(format!("{}builtin.unrealized_conversion_cast to {types}", names.trim_end_matches('"')))
    }
}

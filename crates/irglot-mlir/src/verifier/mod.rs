//! The verifier: the rules of MLIR's structure, and the way in for each dialect's own.
//!
//! What is unknown gets the benefit of the doubt: an op without a definition may be a terminator,
//! define a symbol, or hold a graph region.

mod blocks;
mod parallel;
mod passed;
mod place;
mod signatures;
mod symbols;
mod uses;
mod walk;

use std::cell::RefCell;
use std::fmt::Display;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, Context, Op, OpId, Type};
use irglot_syntax::{Code, Diagnostic};
pub(crate) use parallel::verify;
pub use symbols::Lookup;

use crate::registry::{Definitions, Known};
use crate::{Config, OpDefinition, OpTraits, Program, Registry, Release, codes};

/// What a dialect's rules can ask while a module is verified.
pub struct Verifier<'m> {
    context: &'m Context,
    config: &'m Config,
    definitions: Definitions<'m>,
    symbol_tables: RefCell<HashMap<OpId, symbols::Table<'m>>>,
    /// The ops with an error, which no other op's rules should rely on.
    faulty: RefCell<HashSet<OpId>>,
    pub(crate) passed: passed::Passed,
    /// Whether any op may have an unknown type or attribute.
    pub(crate) meets_unknowns: bool,
}

impl<'m> Verifier<'m> {
    fn new(program: &'m Program) -> Self {
        let (context, config) = (program.module.context(), &program.config);
        Self {
            context,
            config,
            definitions: Definitions::new(config.registry(), context),
            symbol_tables: RefCell::default(),
            faulty: RefCell::default(),
            passed: passed::Passed::new(config.shortcuts),
            meets_unknowns: context.has_unknown_parts() || program.has_unknown_value(),
        }
    }

    /// The context of the module.
    pub fn context(&self) -> &'m Context {
        self.context
    }

    /// The known dialects.
    pub fn registry(&self) -> &'m Registry {
        self.definitions.registry()
    }

    /// The release that wrote the module, to which later rules do not apply.
    pub fn release(&self) -> Release {
        self.config.release
    }

    /// Whether unknown types and attributes get no benefit of the doubt.
    pub fn is_strict(&self) -> bool {
        self.config.doubts_unknown()
    }

    #[inline(always)]
    fn known(&self, op: Op<'_>) -> Option<Known<'m>> {
        self.definitions.get(op.name_id()).filter(|_| !op.is_opaque())
    }

    /// The definition that the op was read with.
    pub fn definition(&self, op: Op<'_>) -> Option<&'m dyn OpDefinition> {
        self.known(op).map(|known| known.definition)
    }

    /// Whether the op is known to have one of `traits`.
    #[inline]
    pub fn has_trait(&self, op: Op<'_>, traits: OpTraits) -> bool {
        self.known(op).is_some_and(|known| known.traits.has(traits))
    }

    /// Whether the op has one of `traits`, or is unknown.
    #[inline]
    pub fn may_have_trait(&self, op: Op<'_>, traits: OpTraits) -> bool {
        self.known(op).is_none_or(|known| known.traits.has(traits))
    }

    /// The error that `op` breaks a rule. The message goes on from its name: "has no body".
    pub fn error(&self, op: Op<'_>, message: impl Display) -> Diagnostic {
        op_error(codes::INVALID_OP, op, message)
    }

    /// A type as messages show it.
    pub fn show_type(&self, ty: Type<'_>) -> String {
        crate::printer::short_type_text(ty, self.registry())
    }

    /// An attribute as messages show it.
    pub fn show_attr(&self, attr: Attr<'_>) -> String {
        crate::printer::short_attr_text(attr, self.registry())
    }
}

#[cold]
#[inline(never)]
fn op_error(code: Code, op: Op<'_>, message: impl Display) -> Diagnostic {
    Diagnostic::verify(code, op.name_span(), format!("`{}` {message}", op.name()))
}

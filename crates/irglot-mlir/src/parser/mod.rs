//! The parser: recursive descent over a byte cursor, straight into the IR.

mod affine;
mod alias_name;
mod alias_table;
mod aliases;
mod attributes;
mod dense;
mod dialect_symbols;
mod file;
mod generic;
mod identities;
mod indentation;
mod literals;
mod llvm14;
mod locations;
mod opaque;
mod ops;
mod recovery;
mod regions;
mod releases;
mod scopes;
mod shaped;
mod shortcuts;
mod snippets;
mod spelling;
mod state;
mod tokens;
mod types;
mod v2018;
mod values;

use std::sync::Arc;

pub(crate) use file::{parse_file, wrap_in_module};
use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, Context, Module, NameId, Type};
use irglot_syntax::{Cursor, Diagnostic, Diagnostics, Source, Span, limits, with_stack};
pub(crate) use snippets::Snippets;
pub use state::{NamedAttrs, OpState};
pub(crate) use v2018::is_of_2018;
pub use values::{Argument, Operand};

use crate::engine::OpBuilder;
use crate::program::Extras;
use crate::registry::Definitions;
use crate::{Config, Registry, Result};

/// Reads MLIR text. Its public methods are the primitives that dialects parse with.
///
/// It always stands at the start of a token. A method named for a piece of syntax reads it or
/// fails; `optional_…` and `eat…` read nothing when the piece does not start here; `at…` only look.
pub struct Parser<'c> {
    source: &'c Arc<Source>,
    context: &'c Context,
    config: &'c Config,
    /// Those of the release that is being read.
    definitions: Definitions<'c>,
    releases: releases::Releases<'c>,
    cursor: Cursor<'c>,
    /// Where the last token ended.
    previous_end: usize,
    depth: usize,

    module: Module,
    extras: Extras,
    diagnostics: Diagnostics,
    scopes: scopes::Scopes<'c>,
    /// For each open region, its block names, if it has any.
    labels: Vec<Option<regions::Labels<'c>>>,
    aliases: aliases::Aliases<'c>,
    identities: identities::Identities,
    /// What `distinct[0]` stands for, where several texts each have their own.
    first_distinct_id: u64,
    /// The dialect that an op without a prefix belongs to here.
    default_dialect: &'c str,
    /// The self-referring types or attributes that are being read, outermost first.
    open_recursions: Vec<Attr<'c>>,
    opaque: opaque::Opaque<'c>,
    recovery: recovery::Recovery<'c>,

    /// The full name for each default dialect and name without a prefix.
    op_names: HashMap<(&'c str, &'c str), NameId>,
    shortcuts: shortcuts::Shortcuts<'c>,
    /// States to reuse, so that an op needs no allocation.
    #[expect(clippy::vec_box, reason = "a state is large, and is moved for each op")]
    spare_states: Vec<Box<OpState<'c>>>,
    #[expect(clippy::vec_box, reason = "as for states")]
    pub(crate) spare_builders: Vec<Box<OpBuilder<'c>>>,
    spare_labels: regions::Labels<'c>,
    /// Names that damaged or opaque text may well define.
    excused_names: HashSet<&'c str>,
}

impl<'c> Parser<'c> {
    fn new(source: &'c Arc<Source>, context: &'c Arc<Context>, config: &'c Config) -> Self {
        Self::with_module(source, context, config, Module::new(Arc::clone(context), Arc::clone(source)))
    }

    fn with_module(
        source: &'c Arc<Source>,
        context: &'c Context,
        config: &'c Config,
        module: Module,
    ) -> Self {
        let mut parser = Self {
            source,
            context,
            config,
            definitions: Definitions::new(config.registry.at(config.release), context),
            releases: releases::Releases::new(config.release),
            cursor: Cursor::new(source.text()),
            previous_end: 0,
            depth: 0,
            module,
            extras: Extras::default(),
            diagnostics: Diagnostics::new(),
            scopes: scopes::Scopes::new(source.text()),
            labels: Vec::new(),
            aliases: aliases::Aliases::new(Arc::new(alias_table::AliasTable::new(context, source.text()))),
            identities: identities::Identities::default(),
            first_distinct_id: 0,
            default_dialect: "builtin",
            open_recursions: Vec::new(),
            opaque: opaque::Opaque::default(),
            recovery: recovery::Recovery::default(),
            op_names: HashMap::default(),
            shortcuts: shortcuts::Shortcuts::new(config),
            spare_states: Vec::new(),
            spare_builders: Vec::new(),
            spare_labels: regions::Labels::default(),
            excused_names: HashSet::default(),
        };
        parser.end_token();
        parser
    }

    /// The context to make types and attributes in.
    #[inline]
    pub fn context(&self) -> &'c Context {
        self.context
    }

    /// The known dialects.
    pub fn registry(&self) -> &'c Registry {
        self.definitions.registry()
    }

    /// Whether unknown types and attributes get no benefit of the doubt.
    pub fn is_strict(&self) -> bool {
        self.config.doubts_unknown()
    }

    /// The IR so far. A reading that looks at it [depends on context](Self::depends_on_context).
    pub fn module(&self) -> &Module {
        self.depends_on_context();
        &self.module
    }

    /// Reads the inside of a type or attribute that may refer to itself by `key`.
    pub fn with_open<T>(&mut self, key: Attr<'c>, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.open_recursions.push(key);
        let result = parse(self);
        self.open_recursions.pop();
        result
    }

    /// Whether this is inside [`with_open`](Self::with_open) for `key`.
    pub fn is_open(&self, key: Attr<'c>) -> bool {
        self.open_recursions.contains(&key)
    }

    /// The first type that was given the name `key`, which is `ty` if no other was.
    pub fn first_type_named(&mut self, key: Attr<'c>, ty: Type<'c>) -> Type<'c> {
        self.context.ty(self.identities.named_types.first(key.id(), ty.id(), Span::default()).0)
    }

    /// Reads something that can hold its own kind, within the limit on nesting.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(limits::too_deep(self.cursor.next_character()));
        }
        self.depth += 1;
        // Asking for the stack's size takes time, and the room that it ensures lasts for many levels.
        let result = if self.depth.is_multiple_of(8) { self.with_more_stack(parse) } else { parse(self) };
        self.depth -= 1;
        result
    }

    #[inline(never)]
    fn with_more_stack<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        with_stack(|| parse(self))
    }

    /// A type as messages show it.
    #[cold]
    pub fn show_type(&self, ty: Type<'_>) -> String {
        crate::printer::short_type_text(ty, self.registry())
    }

    /// An attribute as messages show it.
    pub fn show_attr(&self, attr: Attr<'_>) -> String {
        crate::printer::short_attr_text(attr, self.registry())
    }

    /// Reports an error that parsing can go on after.
    fn report(&mut self, diagnostic: Diagnostic) {
        self.depends_on_context();
        self.diagnostics.push(diagnostic);
    }
}

/// Parses the type that `text` starts with, and says how many bytes it takes.
pub fn parse_type<'c>(text: &str, context: &'c Context, config: &Config) -> Result<(Type<'c>, usize)> {
    parse_prefix(text, context, config, |parser| Ok(parser.ty()?.id()))
        .map(|(id, read)| (context.ty(id), read))
}

/// Parses the attribute that `text` starts with, and says how many bytes it takes.
pub fn parse_attribute<'c>(text: &str, context: &'c Context, config: &Config) -> Result<(Attr<'c>, usize)> {
    parse_prefix(text, context, config, |parser| Ok(parser.attr()?.id()))
        .map(|(id, read)| (context.attr(id), read))
}

fn parse_prefix<T>(
    text: &str,
    context: &Context,
    config: &Config,
    parse: impl FnOnce(&mut Parser<'_>) -> Result<T>,
) -> Result<(T, usize)> {
    let source = Arc::new(Source::new("<string>", &text[..text.floor_char_boundary(limits::SOURCE_BYTES)]));
    // Types and attributes add nothing to the module.
    let unused = Module::new(Arc::default(), Arc::clone(&source));
    let mut parser = Parser::with_module(&source, context, config, unused);
    Ok((parse(&mut parser)?, parser.previous_end))
}

//! A parsed MLIR file.

use std::io;
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use irglot_ir::{AttrId, Context, Module, OpId};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use crate::{Era, PrintError, PrintOptions, Registry, parser, printer, verifier};

/// What a file is read with.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) registry: Registry,
    pub(crate) strict: bool,
    pub(crate) era: Era,
    pub(crate) shortcuts: bool,
}

impl Config {
    /// Knows the dialects in `registry`, and reads others as opaque.
    pub fn new(registry: Registry) -> Self {
        Self { registry, strict: false, era: Era::Current, shortcuts: true }
    }

    /// Refuses custom syntax without a definition, and gives unknown types no benefit of the doubt.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// With `false`, every op is parsed, verified and printed by itself, on one thread. That is slower, and gives
    /// the same results.
    #[must_use]
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self { shortcuts, ..self }
    }

    /// Reads this syntax.
    #[must_use]
    pub fn era(self, era: Era) -> Self {
        Self { era, ..self }
    }

    /// Whether an unknown type or attribute fails every constraint, as it did in the older syntaxes.
    pub(crate) fn doubts_unknown(&self) -> bool {
        self.strict || self.era != Era::Current
    }

    /// The dialects.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }
}

/// The definition of an alias, such as `#map = affine_map<…>`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Alias {
    /// The name, with its `#` or `!`.
    pub name: Span,
    /// The whole definition.
    pub span: Span,
    /// What it stands for; a type attribute for a type.
    pub value: AttrId,
}

/// One `key: value` of the `{-# … #-}` section.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub is_external: bool,
    pub group: String,
    pub key: String,
    pub value: Span,
}

/// Names a template of the parser. The ops that were made from one have one signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TemplateId(NonZeroU32);

impl TemplateId {
    /// A small number, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize
    }
}

/// Gives out ids.
pub(crate) struct TemplateIds {
    next: Option<NonZeroU32>,
    step: u32,
}

impl TemplateIds {
    /// The ids that one of `count` parsers may give, which no other does.
    pub fn share(parser: usize, count: usize) -> Self {
        Self { next: NonZeroU32::new(parser as u32 + 1), step: count as u32 }
    }
}

impl Iterator for TemplateIds {
    type Item = TemplateId;

    fn next(&mut self) -> Option<TemplateId> {
        let number = self.next?;
        self.next = number.checked_add(self.step);
        Some(TemplateId(number))
    }
}

/// What a file has besides its ops.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    pub aliases: Vec<Alias>,
    pub resources: Vec<Resource>,
    /// The name of the first op that was read as opaque.
    pub first_opaque: Option<Span>,
    /// Whether text that is kept as it is refers to an alias.
    pub has_hidden_alias_use: bool,
    /// Whether the text has a `distinct` attribute.
    pub has_distinct_attrs: bool,
    /// Whether errors left the structure too damaged to verify.
    pub is_damaged: bool,
    /// The template of each op, as far as the last that has one.
    pub template_ids: Vec<Option<TemplateId>>,
    /// Whether each op's id is above those of all ops in it, as the parser numbers them.
    pub is_in_post_order: bool,
    /// Whether every name of a value is used only after its definition.
    pub has_only_backward_uses: bool,
    /// Errors that the parser of an old syntax found, but that are the verifier's to report.
    pub deferred: Vec<Diagnostic>,
}

impl Extras {
    #[inline]
    pub fn template_of(&self, op: OpId) -> Option<TemplateId> {
        *self.template_ids.get(op.index())?
    }

    /// Gives the latest op its template.
    #[inline]
    pub fn set_template(&mut self, op: OpId, template_id: TemplateId) {
        if self.template_ids.len() != op.index() {
            self.template_ids.resize(op.index(), None);
        }
        self.template_ids.push(Some(template_id));
    }
}

/// An MLIR file as IR. Its module's body is one `builtin.module`.
#[derive(Debug)]
pub struct Program {
    pub(crate) module: Module,
    pub(crate) config: Config,
    pub(crate) extras: Extras,
    has_unknown_value: OnceLock<bool>,
    /// Set once the verifier has found no error.
    validity: OnceLock<()>,
}

impl Program {
    /// Parses a source. An op with an error is reported and kept as an opaque op.
    pub fn parse(source: &Arc<Source>, config: &Config, diagnostics: &mut Diagnostics) -> Self {
        let context = Arc::new(Context::new());
        let mut found = Diagnostics::new();
        let (module, extras) = parser::parse_file(source, &context, config, &mut found);
        if context.has_respellings() && config.shortcuts {
            // Another thread may have been first with a spelling that stands later in the text.
            return Self::parse(source, &config.clone().shortcuts(false), diagnostics);
        }
        diagnostics.extend(found.into_sorted());
        Self::new(module, config, extras)
    }

    fn new(module: Module, config: &Config, extras: Extras) -> Self {
        Self {
            module,
            config: config.clone(),
            extras,
            has_unknown_value: OnceLock::new(),
            validity: OnceLock::new(),
        }
    }

    /// A program of IR that was built in code. Its body is put into a `builtin.module` unless it is one.
    pub fn from_module(mut module: Module, config: &Config) -> Self {
        parser::wrap_in_module(&mut module);
        Self::new(module, config, Extras::default())
    }

    /// A program of IR that was built from this one's, on the same source. It has this one's resources.
    pub fn rebuilt(&self, module: Module) -> Self {
        let mut program = Self::from_module(module, &self.config);
        program.extras.resources = self.extras.resources.clone();
        program.extras.has_distinct_attrs = self.extras.has_distinct_attrs;
        program
    }

    /// The IR.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// What it was read with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The alias definitions, in source order.
    pub fn aliases(&self) -> &[Alias] {
        &self.extras.aliases
    }

    pub(crate) fn has_unknown_value(&self) -> bool {
        let unknown = self.module.context().unknown_type().id();
        *self.has_unknown_value.get_or_init(|| self.module.has_value_of(unknown))
    }

    /// Checks the structure, and each op against its definition.
    pub fn verify(&self, diagnostics: &mut Diagnostics) {
        diagnostics.extend(self.extras.deferred.iter().cloned());
        if !self.extras.is_damaged {
            verifier::verify(self, diagnostics);
            if !diagnostics.has_errors() {
                self.validity.get_or_init(|| ());
            }
        }
    }

    pub(crate) fn is_verified(&self) -> bool {
        self.validity.get().is_some()
    }

    /// Writes the text that `mlir-opt` would. Custom forms rely on the verifier, so print a program
    /// that fails it with [`PrintOptions::generic`].
    pub fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<(), PrintError> {
        printer::print(self, options, out)
    }
}

//! A parsed MLIR file.

use std::io;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use irglot_ir::{AttrId, Context, Module, OpId};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use crate::lexical::suffix_id_len;
use crate::releases::Sign;
use crate::releases::migrate::{Changes, migrate};
use crate::{PrintError, PrintOptions, Registry, Release, parser, printer, verifier};

/// What a file is read with.
#[derive(Clone, Debug)]
pub struct Config {
    /// The dialects of today, whatever the release.
    pub(crate) registry: Registry,
    pub(crate) strict: bool,
    pub(crate) release: Release,
    pub(crate) is_release_named: bool,
    /// The releases to try for what `release` does not have.
    pub(crate) other_releases: Option<RangeInclusive<Release>>,
    pub(crate) is_of_2018: bool,
    pub(crate) shortcuts: bool,
}

impl Config {
    /// Knows the dialects in `registry`, and reads others as opaque.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            strict: false,
            release: Release::TODAY,
            is_release_named: false,
            other_releases: None,
            is_of_2018: false,
            shortcuts: true,
        }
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

    /// Reads the syntax of this release, and applies no rule that came later.
    #[must_use]
    pub fn release(self, release: Release) -> Self {
        let config = Self { release, is_release_named: true, other_releases: None, ..self };
        // It is not known which of the changes between its neighbours this release has.
        if release.number() == 23 { config.around(release) } else { config }
    }

    /// Reads the syntax of LLVM 13, and of the later releases where that fails.
    #[must_use]
    pub fn of_2020(self) -> Self {
        self.release(Release::OLDEST).around(Release::OLDEST)
    }

    /// Reads the syntax of July 2018, with `cfgfunc` and `mlfunc`.
    #[must_use]
    pub fn of_2018(self) -> Self {
        Self { is_of_2018: true, ..self.release(Release::TODAY) }
    }

    /// Reads a file from about the time of `release`. Projects pin a commit, which lies between two releases.
    pub(crate) fn around(&self, release: Release) -> Self {
        let others = if release < Release::TODAY {
            Release::OLDEST..=Release::TODAY
        } else {
            Release::TODAY..=Release::NEWEST
        };
        Self { release, other_releases: Some(others), ..self.clone() }
    }

    /// Whether it is the syntax of 2018 or of 2020, whose tools placed errors at the next token.
    pub(crate) fn is_early(&self) -> bool {
        self.is_of_2018 || self.release == Release::OLDEST
    }

    /// Whether an unknown type or attribute fails every constraint, as it did in the early syntaxes.
    pub(crate) fn doubts_unknown(&self) -> bool {
        self.strict || self.is_early()
    }

    /// The dialects that the IR is verified and printed with.
    pub fn registry(&self) -> &Registry {
        self.registry.at(self.release.max(Release::TODAY))
    }
}

/// The definition of an alias, such as `#map = affine_map<…>`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Alias {
    /// The whole definition.
    pub span: Span,
    /// What it stands for; a type attribute for a type.
    pub value: AttrId,
}

impl Alias {
    /// The name, with its `#` or `!`.
    pub fn name(&self, source: &Source) -> Span {
        let after_sigil = source.slice(self.span).as_bytes().get(1..).unwrap_or_default();
        Span::new(self.span.start(), self.span.start() + 1 + suffix_id_len(after_sigil))
    }
}

/// One `key: value` of the `{-# … #-}` section.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub is_external: bool,
    pub group: String,
    pub key: String,
    pub value: Span,
    /// The value of one that has no text.
    pub binary: Option<crate::bytecode::ResourceValue>,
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
    /// Whether threads have read one `distinct` number, or one name of a type, with different meanings.
    pub have_threads_differed: bool,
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
    /// What could be read only as of another release than the file's.
    pub signs: Vec<Sign>,
    /// Where the text is spelled as only its own release may have it. Shortcuts leave gaps in this.
    pub other_spellings: Vec<usize>,
    pub changes: Changes,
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
    /// The text of each resource, by its key.
    pub(crate) resource_values: OnceLock<HashMap<String, Span>>,
    /// Set once the verifier has found no error.
    validity: OnceLock<()>,
}

impl Program {
    /// Parses a source. An op with an error is reported and kept as an opaque op.
    pub fn parse(source: &Arc<Source>, config: &Config, diagnostics: &mut Diagnostics) -> Self {
        let context = Arc::new(Context::new());
        let mut found = Diagnostics::new();
        let (module, extras) = parser::parse_file(source, &context, config, &mut found);
        if (context.has_respellings() || extras.have_threads_differed) && config.shortcuts {
            // Another thread may have been first with what stands later in the text.
            return Self::parse(source, &config.clone().shortcuts(false), diagnostics);
        }
        diagnostics.extend(found.into_sorted());
        Self::of_release(module, config, extras, diagnostics)
    }

    /// A program of IR that has the ops of the release in `config`.
    pub(crate) fn of_release(
        module: Module,
        config: &Config,
        mut extras: Extras,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        if config.release >= Release::TODAY {
            return Self::new(module, config, extras);
        }
        let release = extras.signs.iter().map(|sign| sign.release).fold(config.release, Release::min);
        let module = migrate(&module, &config.registry, release, &mut extras, diagnostics);
        Self::new(module, &Config { release, ..config.clone() }, extras)
    }

    pub(crate) fn new(module: Module, config: &Config, extras: Extras) -> Self {
        Self {
            module,
            config: config.clone(),
            extras,
            has_unknown_value: OnceLock::new(),
            resource_values: OnceLock::new(),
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

    /// The release that it was read as.
    pub fn release(&self) -> Release {
        self.config.release
    }

    /// Whether it was read as MLIR of July 2018.
    pub fn is_of_2018(&self) -> bool {
        self.config.is_of_2018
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
        printer::print(self, self.config.registry(), options, out)
    }
}

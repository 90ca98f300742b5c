//! The reader of MLIR's bytecode.
//!
//! Ops go straight into the IR, and an attribute or a type is decoded when it is first used. That is all that
//! verifying and printing need. Messages and tools need lines, so for them the program is printed and
//! [parsed again](text).

mod affine;
mod builtin;
mod cursor;
mod encoding;
mod entries;
mod entry;
mod file;
mod heads;
mod layouts;
mod ops;
mod text;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use encoding::{Conversion, Encoding, Encodings, Stored};
pub use entry::Entry;
pub(crate) use file::ResourceValue;
use irglot_ir::{Context, Module};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, counted};

use self::entries::{Entries, Texts, blob_head};
use self::file::File;
use self::heads::Heads;
use crate::program::{Extras, Resource};
use crate::{Config, PrintOptions, Program, Release, Result, codes, parser};

/// The most bytes in the name of a dialect or an op. Any number of them can share one string of the file.
const LONGEST_NAME: usize = 1024;

/// What a file's header tells of the release that wrote it.
#[derive(Clone, Copy)]
struct Producer {
    release: Option<Release>,
    /// With `false`, it may be any build since the release before.
    is_exact: bool,
}

impl Producer {
    /// producer ::= `MLIR` major `.` minor `.` patch `git`? | `StableHLO_v` version | any text
    fn of(text: &[u8]) -> Self {
        // A portable artifact is of no one release. Its text is for today's StableHLO, which follows LLVM's head.
        if text.starts_with(b"StableHLO_v") {
            return Self { release: Some(Release::NEWEST), is_exact: false };
        }
        let version = str::from_utf8(text).ok().and_then(|text| text.strip_prefix("MLIR"));
        let major = version.and_then(|version| version.split_once('.')?.0.parse::<u32>().ok());
        let release = major.and_then(|major| Release::new(major.min(Release::NEWEST.number())));
        Self { release, is_exact: !text.ends_with(b"git") && major == release.map(Release::number) }
    }

    fn config(self, config: &Config) -> Config {
        let config = Config { is_of_2018: false, ..config.clone() };
        match self.release {
            Some(release) if self.is_exact => config.release(release),
            Some(release) => config.release(release).around(release),
            None => config,
        }
    }
}

/// Bytes that only a dialect or an op could read.
struct Blobs {
    owner: String,
    first: usize,
    count: usize,
}

/// A file's ops, as its release has them.
struct Decoded {
    module: Module,
    extras: Extras,
    config: Config,
    blobs: Vec<Blobs>,
    is_suspect: bool,
}

/// What to read, and how.
#[derive(Clone)]
pub struct Input<'a> {
    /// The file. Its content has the bytecode.
    pub source: &'a Arc<Source>,
    /// Where in that the bytecode is.
    pub range: Range<usize>,
    /// The dialects. The release counts only if the file names none.
    pub config: &'a Config,
    /// Their encodings.
    pub encodings: Encodings,
    /// Whether to verify.
    pub verifies: bool,
    /// Whether large constants may be left out of the program's text, as when only messages point into that.
    pub elides_constants: bool,
}

impl Input<'_> {
    /// With `renames`, ops get the names that they have today.
    fn decode(&self, renames: bool) -> Result<Decoded> {
        let (bytes, context) = (self.source.content().bytes(), Arc::new(Context::new()));
        let file = File::read(bytes, self.range.clone())?;
        let producer = Producer::of(file.producer);
        let config = producer.config(self.config);
        let texts = Texts::new(&file, bytes, &config)?;
        let mut entries = Entries::new(bytes, &file, &texts, &context, producer, self.encodings);
        let mut heads = Heads::new(&entries, &config, self.encodings.layouts, renames);
        let mut module = Module::new(Arc::clone(&context), Arc::clone(self.source));
        let has_forward_uses = ops::read(&mut entries, &mut heads, &mut module)?;
        parser::wrap_in_module(&mut module);
        let extras = Extras {
            resources: resources(&mut entries)?,
            has_distinct_attrs: entries.has_distinct_attrs,
            is_in_post_order: true,
            has_only_backward_uses: !has_forward_uses,
            signs: heads.signs,
            ..Extras::default()
        };
        let blobs =
            entries.blobs.iter().map(|(&owner, &(first, count))| Blobs { owner: owner.into(), first, count });
        Ok(Decoded {
            module,
            extras,
            blobs: blobs.collect(),
            is_suspect: entries.is_suspect,
            config: config.clone(),
        })
    }

    /// Reads the file as the generic text of its own release, for all that the parser knows of releases.
    fn as_text_of_release(&self, found: &mut Diagnostics) -> Result<Program> {
        let Decoded { module, extras, config, .. } = self.decode(false)?;
        let options = PrintOptions::default().generic(true).debuginfo(true);
        let source = text::printed(
            &Program::new(module, &config, extras),
            config.registry.at(config.release),
            &options,
        )?;
        Ok(Program::open(&source, &config, self.verifies, found))
    }
}

fn resources(entries: &mut Entries<'_>) -> Result<Vec<Resource>> {
    let mut resources = Vec::new();
    for stored in entries.file.resources.iter().filter(|stored| stored.value.is_some()) {
        entries.charge(stored.group.len() + stored.key.len())?;
        let [group, key] = [stored.group, stored.key].map(|name| String::from_utf8_lossy(name).into_owned());
        let (is_external, binary) = (stored.is_external, stored.value.clone());
        resources.push(Resource { is_external, group, key, value: Span::default(), binary });
    }
    Ok(resources)
}

/// A program that was read from bytecode.
#[derive(Debug)]
pub struct Bytecode {
    /// It has no spans, unless it was read through text after all.
    program: Program,
    text: OnceLock<Result<Option<Program>>>,
    elides_constants: bool,
}

impl Bytecode {
    /// Reads bytecode. The diagnostics point into the source of [`with_text`](Self::with_text), except that those
    /// about damage give a byte's offset instead.
    pub fn open(input: &Input<'_>, diagnostics: &mut Diagnostics) -> Self {
        Self::read(input, diagnostics).unwrap_or_else(|error| {
            diagnostics.push(error);
            Self::empty(input.source, input.config)
        })
    }

    /// What stands for a file that cannot be read.
    pub fn empty(source: &Arc<Source>, config: &Config) -> Self {
        Self::that_has_text(Program::from_module(Module::new(Arc::default(), Arc::clone(source)), config))
    }

    fn that_has_text(program: Program) -> Self {
        Self { program, text: OnceLock::from(Ok(None)), elides_constants: false }
    }

    fn read(input: &Input<'_>, diagnostics: &mut Diagnostics) -> Result<Self> {
        let Decoded { module, extras, config, blobs, is_suspect } = input.decode(true)?;
        let mut found = Diagnostics::new();
        let program = match is_suspect {
            true => Program::new(module, &config, extras),
            false => Program::of_release(module, &config, extras, &mut found),
        };
        if input.verifies && !is_suspect {
            program.verify(&mut found);
        }
        let bytecode = match is_suspect || found.iter().next().is_some() {
            true => Self::with_findings(input, &program, found, diagnostics)?,
            false => Self { program, text: OnceLock::new(), elides_constants: input.elides_constants },
        };
        diagnostics.extend(blobs.iter().map(|blobs| blobs.warning(bytecode.with_text().module.source())));
        Ok(bytecode)
    }

    /// Finds again in the text what was found without it.
    fn with_findings(
        input: &Input<'_>,
        program: &Program,
        unlocated: Diagnostics,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        if program.release() != Release::TODAY {
            let mut found = Diagnostics::new();
            let text = input.as_text_of_release(&mut found)?;
            if program.release() < Release::TODAY || !found.has_errors() {
                diagnostics.extend(found.into_sorted());
                return Ok(Self::that_has_text(text));
            }
        }
        // Unless there are errors, this text is what gets printed.
        let (elides, mut found) = (input.elides_constants && unlocated.has_errors(), Diagnostics::new());
        let text = program.through_text(!program.is_verified(), elides, &mut found)?;
        if input.verifies {
            text.verify(&mut found);
        }
        let is_lost = unlocated.has_errors() && !found.has_errors();
        diagnostics.extend(if is_lost { unlocated } else { found }.into_sorted());
        Ok(Self::that_has_text(text))
    }

    /// The program to verify and to print. It need have no spans.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The program with spans into its print, which is its module's source. That is made on the first call.
    /// If [there is none](Self::text_error), this is [`program`](Self::program).
    pub fn with_text(&self) -> &Program {
        self.text().as_ref().ok().and_then(Option::as_ref).unwrap_or(&self.program)
    }

    /// Why the program has no text, as when that would be over 4 GiB.
    pub fn text_error(&self) -> Option<&Diagnostic> {
        self.text().as_ref().err()
    }

    fn text(&self) -> &Result<Option<Program>> {
        self.text.get_or_init(|| {
            if !self.program.is_verified() {
                self.program.verify(&mut Diagnostics::new());
            }
            let mut text = self.reread(!self.program.is_verified());
            if text.is_err() && self.program.is_verified() {
                text = self.reread(true);
            }
            text.map(Some)
        })
    }

    fn reread(&self, is_generic: bool) -> Result<Program> {
        let mut found = Diagnostics::new();
        let text = self.program.through_text(is_generic, self.elides_constants, &mut found)?;
        match found.iter().find(|found| found.is_error()) {
            Some(error) => Err(error.clone().with_spans(|_| Span::at(0))),
            None => Ok(text),
        }
    }
}

impl Blobs {
    /// The warning, at the first of them in `text`.
    fn warning(&self, text: &Source) -> Diagnostic {
        let Self { owner, first, count } = self;
        let head = blob_head(owner);
        let span = text.text().find(&head).map_or(Span::at(0), |at| Span::new(at, at + head.len()));
        let (what, help) = match owner.contains('.') {
            true => (
                format!("irglot has no definition that fits the properties of `{owner}`"),
                "`irglot dialect import` makes one from the ODS of the tool that wrote the file",
            ),
            false => (
                format!("`{owner}` stores attributes or types in a way that irglot does not know"),
                "the tool that wrote the file can print it as text",
            ),
        };
        let message = format!("{what}: {} from byte {first} on went unread", counted(*count, "opaque blob"));
        Diagnostic::syntax(codes::OPAQUE_BLOB, span, message).with_help(help).into_warning()
    }
}

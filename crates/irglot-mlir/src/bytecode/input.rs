//! One reading of a file, from its header to its ops.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use irglot_ir::{Context, Module};
use irglot_syntax::{Diagnostics, Source, Span};

use super::entries::{Entries, Shared, Slots, Texts};
use super::file::File;
use super::heads::Heads;
use super::locations::Sketch;
use super::{Encodings, ops, text};
use crate::program::{Extras, Resource};
use crate::{Config, PrintOptions, Program, Release, Result, parser};

/// What a file's header tells of the release that wrote it.
#[derive(Clone, Copy)]
pub(super) struct Producer {
    pub release: Option<Release>,
    /// With `false`, it may be any build since the release before.
    pub is_exact: bool,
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
pub(super) struct Blobs {
    pub owner: String,
    pub first: usize,
    pub count: usize,
}

/// A file's ops, as its release has them.
pub(super) struct Decoded {
    pub module: Module,
    pub extras: Extras,
    pub config: Config,
    pub blobs: Vec<Blobs>,
    pub is_suspect: bool,
}

/// A file with fewer attributes is read before another thread would have started.
const FEWEST_ATTRS_FOR_THREADS: usize = 4096;

/// What to read, and how.
#[derive(Clone)]
pub struct Input {
    /// The file. Its content has the bytecode.
    pub source: Arc<Source>,
    /// Where in that the bytecode is.
    pub range: Range<usize>,
    /// The dialects. The release counts only if the file names none.
    pub config: Config,
    /// Their encodings.
    pub encodings: Encodings,
    /// Whether to verify.
    pub verifies: bool,
    /// Whether the program is likely only to be checked or printed. Its text then lacks the large constants.
    pub is_lazy: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Whole,
    /// Without the lines and columns of [locations](super::locations).
    Sketch,
    /// Whole, with the names that the ops have in the file's release.
    AsStored,
}

impl Input {
    pub(super) fn decode(&self, reading: Reading) -> Result<Decoded> {
        let (bytes, context) = (self.source.content().bytes(), Arc::new(Context::new()));
        let file = &File::read(bytes, self.range.clone())?;
        let producer = Producer::of(file.producer);
        let config = producer.config(&self.config);
        let texts = &Texts::new(file, bytes, &config)?;
        let (attrs, types) = (Slots::new(file.attrs.len()), Slots::new(file.types.len()));
        let shared = Shared {
            bytes,
            file,
            texts,
            context: &context,
            producer,
            encodings: self.encodings,
            attrs,
            types,
        };
        let mut entries = Entries::new(&shared);
        entries.sketch = (reading == Reading::Sketch).then(|| Sketch::new(&entries));
        let mut heads = Heads::new(&entries, &config, self.encodings.layouts, reading != Reading::AsStored);
        let mut module = Module::new(Arc::clone(&context), Arc::clone(&self.source));
        let mut read_ops = || ops::read(&mut entries, &mut heads, &mut module);
        let has_helper = config.shortcuts && file.attrs.len() >= FEWEST_ATTRS_FOR_THREADS;
        let has_forward_uses = if has_helper { with_helper(&shared, read_ops) } else { read_ops() };
        if has_helper && context.has_respellings() {
            // The helper may have been first with a spelling that is used later.
            let alone = Self { config: self.config.clone().shortcuts(false), ..self.clone() };
            return alone.decode(reading);
        }
        let has_forward_uses = has_forward_uses?;
        parser::wrap_in_module(&mut module);
        let extras = Extras {
            resources: resources(&mut entries)?,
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

    /// The sketch of a file that there is nothing to say about.
    pub(super) fn sketch(&self) -> Option<Program> {
        let decoded = self.decode(Reading::Sketch).ok().filter(|it| !it.is_suspect && it.blobs.is_empty())?;
        let mut found = Diagnostics::new();
        let program = Program::of_release(decoded.module, &decoded.config, decoded.extras, &mut found);
        if self.verifies {
            program.verify(&mut found);
        }
        found.iter().next().is_none().then_some(program)
    }

    /// Reads the file as the generic text of its own release, for all that the parser knows of releases.
    pub(super) fn as_text_of_release(&self, found: &mut Diagnostics) -> Result<Program> {
        let Decoded { module, extras, config, .. } = self.decode(Reading::AsStored)?;
        let options = PrintOptions::default().generic(true).debuginfo(true);
        let source = text::printed(
            &Program::new(module, &config, extras),
            config.registry.at(config.release),
            &options,
        )?;
        Ok(Program::open(&source, &config, self.verifies, found))
    }
}

/// Runs `read` while another thread decodes entries.
fn with_helper<T>(shared: &Shared<'_>, read: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| Entries::new(shared).read_ahead(&is_done));
        let outcome = read();
        is_done.store(true, Ordering::Relaxed);
        outcome
    })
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

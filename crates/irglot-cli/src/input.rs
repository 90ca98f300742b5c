//! Finds and opens what the user named: files, folders and standard input.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use irglot::{Dialects, Document, Language, Options, Project, Release, Source};
use irglot_syntax::counted;

use crate::output;
use crate::status::Failure;
use crate::tool::with_ops;

/// The flags of every command that parses.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArguments {
    /// The syntax: mlir, mlir-2018, mlir-2020, hlo, hlo-2018, relay or alive [default: detected]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,

    /// The release of LLVM that wrote the MLIR, from 13 to 24 [default: `llvm` in irglot.toml, or else detected]
    #[arg(long, value_name = "N")]
    llvm: Option<Release>,

    /// Skip verification and type inference
    #[arg(long)]
    syntax_only: bool,

    /// Refuse the custom syntax of unknown MLIR dialects instead of reading it as opaque
    #[arg(long)]
    strict: bool,

    /// Take only this part, from 1, of a test or a Markdown text with several
    #[arg(long, value_name = "N")]
    part: Option<NonZeroUsize>,

    /// Of a file of `jax.export`, take the VJP of this order in place of the function
    #[arg(long, value_name = "N")]
    vjp: Option<usize>,

    #[command(flatten)]
    dialects: DialectArguments,
}

/// The flag that adds MLIR dialects to those of `irglot.toml`.
#[derive(clap::Args)]
pub struct DialectArguments {
    /// Load a dialect's definition, besides those that the nearest irglot.toml lists
    #[arg(long, value_name = "FILE")]
    dialect: Vec<PathBuf>,

    /// The options for each project file, so that a folder of inputs loads its dialects once.
    #[arg(skip)]
    loaded: Mutex<HashMap<Option<PathBuf>, Options>>,
}

impl DialectArguments {
    /// The dialects for an input at `path`.
    pub fn load(&self, path: &Path) -> Result<Dialects, Failure> {
        Ok(Project::of(path)?.with_definitions(&self.dialect).dialects()?)
    }

    fn options(&self, path: &Path) -> Result<Options, Failure> {
        let file = Project::file_for(path);
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match loaded.entry(file) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                new.insert(Project::of(path)?.with_definitions(&self.dialect).options()?).clone()
            }
        })
    }
}

/// The flag of the commands that a hook runs on the files of a commit.
#[derive(clap::Args)]
pub struct ExcludeArguments {
    /// Treat named files as those in a folder: leave out what irglot.toml excludes, and what is no IR
    #[arg(long)]
    force_exclude: bool,
}

impl ExcludeArguments {
    /// As [`Input::all`].
    pub fn inputs(&self, paths: &[PathBuf]) -> Result<Vec<Input>, Failure> {
        let inputs = Input::all(paths)?;
        if !self.force_exclude {
            return Ok(inputs);
        }
        let as_found = |input| match input {
            Input::Named(path) => Input::Found(path),
            other => other,
        };
        without_excluded(inputs.into_iter().map(as_found).collect())
    }
}

/// Drops the files that were found in a folder and that their project excludes.
fn without_excluded(inputs: Vec<Input>) -> Result<Vec<Input>, Failure> {
    let (mut projects, mut kept) = (HashMap::new(), Vec::new());
    for input in inputs {
        if let Input::Found(path) = &input {
            let project = match projects.entry(path.with_file_name("")) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Project::of(path)?),
            };
            if project.excludes(path) {
                continue;
            }
        }
        kept.push(input);
    }
    Ok(kept)
}

impl ReadArguments {
    /// How to read `input`.
    pub fn options(&self, input: &Input) -> Result<Options, Failure> {
        let options = self.dialects.options(input.path().unwrap_or(Path::new(".")))?;
        Ok(self
            .llvm
            .into_iter()
            .fold(options, Options::llvm)
            .language(self.lang)
            .syntax_only(self.syntax_only)
            .strict(self.strict)
            .vjp(self.vjp.unwrap_or(0))
            .shortcuts(std::env::var_os("IRGLOT_NO_SHORTCUTS").is_none()))
    }

    /// As [`chosen`](Self::chosen), reading one part at a time.
    pub fn each_chosen<'o>(
        &self,
        source: Source,
        options: &'o Options,
    ) -> Result<Box<dyn Iterator<Item = Document> + 'o>, Failure> {
        Ok(match self.part {
            Some(_) => Box::new(self.chosen(Document::parse_parts(source, options))?.into_iter()),
            None => Box::new(Document::each_part(source, options)),
        })
    }

    /// The parts of a file that the user asks for.
    pub fn chosen(&self, parts: Vec<Document>) -> Result<Vec<Document>, Failure> {
        let Some(number) = self.part else { return Ok(parts) };
        let parts = with_ops(parts);
        let too_few = format!("{} has only {}", parts[0].source().name(), counted(parts.len(), "part"));
        Ok(vec![parts.into_iter().nth(number.get() - 1).ok_or(Failure::new(too_few))?])
    }
}

/// One thing to read.
pub enum Input {
    Stdin,
    /// A file that the user named.
    Named(PathBuf),
    /// A file in a folder that the user named, which may well not be IR.
    Found(PathBuf),
}

impl Input {
    /// The input of a command that takes one.
    pub fn single(path: Option<&Path>) -> Result<Self, Failure> {
        let input = match path {
            Some(path) if path != "-" => Self::Named(path.to_owned()),
            None if io::stdin().is_terminal() => {
                return Err(Failure::new("no input: name a file, or pipe text in"));
            }
            _ => Self::Stdin,
        };
        output::protect(input.path());
        Ok(input)
    }

    /// The inputs of a command that takes files and folders, each folder's in sorted order and without
    /// what `irglot.toml` excludes.
    pub fn all(paths: &[PathBuf]) -> Result<Vec<Self>, Failure> {
        if paths.is_empty() {
            return Ok(vec![Self::single(None)?]);
        }
        let mut inputs = Vec::new();
        for path in paths {
            if !path.is_dir() {
                inputs.push(Self::single(Some(path))?);
                continue;
            }
            for entry in ignore::WalkBuilder::new(path).parents(false).sort_by_file_path(Path::cmp).build() {
                let entry = entry.map_err(|error| Failure::new(format!("cannot read {error}")))?;
                if entry.path().is_file() {
                    inputs.push(Self::Found(entry.into_path()));
                }
            }
        }
        without_excluded(inputs)
    }

    /// The file, unless this is standard input.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdin => None,
            Self::Named(path) | Self::Found(path) => Some(path),
        }
    }

    /// Reads the text into memory, for a command that may run while the user works on the file.
    pub fn open(&self) -> Result<Source, Failure> {
        match self.path() {
            Some(path) => Source::open(path).map_err(|error| Failure::unreadable(path, &error)),
            None => Source::from_reader("<stdin>", io::stdin())
                .map_err(|error| Failure::io("read the input", &error)),
        }
    }

    /// Reads the text, unless this was found in a folder and is no module.
    pub fn open_if_ir(&self) -> Result<Option<Source>, Failure> {
        match self {
            Self::Found(path) => {
                irglot::open_if_module(path, open_briefly).map_err(|error| Failure::unreadable(path, &error))
            }
            _ => self.open_briefly().map(Some),
        }
    }

    /// Reads each part, or the one that `--part` names.
    pub fn parse(&self, read: &ReadArguments) -> Result<Vec<Document>, Failure> {
        read.chosen(Document::parse_parts(self.open_briefly()?, &read.options(self)?))
    }

    /// The same with [`Options::lazy_text`], for a command that does not look at the text of ops.
    pub fn parse_lazily(&self, read: &ReadArguments) -> Result<Vec<Document>, Failure> {
        read.chosen(Document::parse_parts(self.open_briefly()?, &read.options(self)?.lazy_text(true)))
    }

    fn open_briefly(&self) -> Result<Source, Failure> {
        match self.path() {
            Some(path) => open_briefly(path).map_err(|error| Failure::unreadable(path, &error)),
            None => self.open(),
        }
    }
}

/// As [`Source::open`], but a large file may be mapped, and then a change to it ends the command.
fn open_briefly(path: &Path) -> io::Result<Source> {
    #[cfg(target_os = "linux")]
    if let Some(content) = crate::mapping::map(path) {
        return Source::from_content(path.display().to_string(), content?);
    }
    Source::open(path)
}

/// Says how many files in folders were passed over, if any were.
pub fn report_skipped(count: usize, wanted: &str) -> io::Result<()> {
    if count == 0 {
        return Ok(());
    }
    writeln!(io::stderr(), "skipped {} without {wanted}", counted(count, "file"))
}

//! Follows each function through the dumps of a compilation, keeping only a few numbers for it.
//!
//! Each dump is reduced to an [outline](outline) as it is read. With all of them known, [identity] finds which
//! function each part of a dump shows, and [credit] names the pass that made each change.

mod credit;
mod diffs;
mod identity;
mod outline;
mod trail;

use std::sync::Arc;

use outline::Outline;
use serde::Serialize;
use trail::Trail;
use wildmatch::WildMatch;

use crate::{Subject, json_line};

/// When a dump was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Moment {
    /// Before its pass.
    Before,
    /// After its pass.
    After,
    /// After its pass failed.
    Failed,
}

impl Moment {
    /// `before`, `after` or `failed`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
            Self::Failed => "failed",
        }
    }
}

/// What a log or a file's name says of a dump.
#[derive(Clone, Debug)]
pub struct Heading {
    /// The name of the pass.
    pub pass: String,
    /// When the dump was made.
    pub moment: Moment,
    /// What the pass ran on.
    pub scope: Option<String>,
    /// The compilation that the dump shows all of, if it does.
    pub program: Option<String>,
    /// The op around the dumped one, as `OP_SYMBOL` with `_` for each dot.
    pub holder: Option<String>,
    /// Its place among nested pipelines.
    pub stage: Option<Stage>,
    /// What a pass that failed wrote to the log.
    pub message: Option<String>,
}

impl Heading {
    /// A heading that says no more than this.
    pub fn new(pass: impl Into<String>, moment: Moment) -> Self {
        Self {
            pass: pass.into(),
            moment,
            scope: None,
            program: None,
            holder: None,
            stage: None,
            message: None,
        }
    }
}

/// Where a dump stands in a compiler that dumps the start of each pipeline, and each pass that changes something.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// Its number, unless it is of the whole compilation's input or output.
    pub number: Option<u64>,
    /// The name of its pipeline.
    pub pipeline: String,
    /// Whether no pass of that has run yet.
    pub is_start: bool,
    /// The pass that runs next. A dump from within a pass has none.
    pub next: Option<String>,
}

/// One dump, as a log has it.
#[allow(missing_docs)]
pub struct Dump {
    pub heading: Heading,
    pub file: String,
    pub line: usize,
    pub text: Vec<u8>,
}

/// One dump, and what its pass did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassRun {
    /// Its position, from 0.
    pub index: usize,
    /// The name of the pass.
    pub pass: String,
    /// When the dump was made.
    #[serde(rename = "when")]
    pub moment: Moment,
    /// The function or module that the pass ran on.
    pub scope: String,
    /// Whether the pass changed anything. `None` if there is no dump to compare with.
    pub changed: Option<bool>,
    /// The ops in it.
    pub ops: usize,
    /// The errors in it. With some, the rest is about what could be read.
    pub errors: usize,
    /// The file that holds the dump.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The watched ops in the dump.
    pub watched: usize,
    /// Those of them that are in a function's first dump, so that no pass is known to have made them.
    #[serde(skip)]
    pub watched_at_first: usize,
    /// The watched ops that the pass brought.
    pub brought: usize,
    /// The watched ops that the pass removed.
    pub removed: usize,
    /// What made a change that first shows in this dump, if not its pass: another pass, or `between A and B`.
    pub changed_by: Option<String>,
    /// What the figures leave open, or what became of a watched instruction.
    pub note: Option<String>,
    /// What the pass wrote to the log, if it failed.
    pub message: Option<String>,
    /// The name of the dump's language.
    pub language: &'static str,
}

impl PassRun {
    /// One line of JSON, as `irglot passes --format json` writes it.
    pub fn to_json(&self) -> String {
        json_line(self)
    }

    /// Whether a pattern matches the scope or a part of it, as `jit_f` does `module_0001.jit_f`.
    pub fn is_in(&self, pattern: &str) -> bool {
        let pattern = WildMatch::new(pattern.trim_start_matches('@'));
        let parts = self.scope.split("::").flat_map(|part| [part].into_iter().chain(part.splitn(2, '.')));
        parts.map(|part| part.trim_start_matches('@')).any(|part| pattern.matches(part))
    }
}

/// A unit of a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    dump: usize,
    /// Its position in the outline, unless the dump shows that it is not there.
    unit: Option<usize>,
}

/// A change of one unit that counts for the dump `run`.
#[derive(Clone, Copy, Debug)]
struct Step {
    run: usize,
    from: Sighting,
    to: Sighting,
}

/// What is looked for in each dump.
enum Watch {
    Nothing,
    /// The ops whose name matches.
    Ops(WildMatch),
    Instruction(Trail),
}

/// Takes the dumps of a log in order.
pub struct Recorder {
    watch: Watch,
    headings: Vec<Heading>,
    outlines: Vec<Arc<Outline>>,
    runs: Vec<PassRun>,
}

impl Recorder {
    /// A recorder that counts the ops whose name matches the pattern `watch`, or follows the instruction `%name`.
    pub fn new(watch: Option<&str>) -> Self {
        let watch = match watch {
            None => Watch::Nothing,
            Some(pattern) => match pattern.strip_prefix('%') {
                Some(name) => Watch::Instruction(Trail::new(vec![name.to_owned()])),
                None => Watch::Ops(WildMatch::new(pattern)),
            },
        };
        Self { watch, headings: Vec::new(), outlines: Vec::new(), runs: Vec::new() }
    }

    /// Whether [`push`](Self::push) has a use for the previous dump.
    pub fn needs_previous(&self) -> bool {
        matches!(self.watch, Watch::Instruction(_))
    }

    /// Adds the next dump, which reads as `subject`. That is `previous` itself if the text is the same.
    pub fn push<S: Subject>(&mut self, dump: &Dump, subject: &S, previous: Option<&S>) {
        let is_same_program = self.headings.last().is_some_and(|last| last.program == dump.heading.program);
        let previous = previous.filter(|_| is_same_program);
        let repeated = self.outlines.last().filter(|_| previous.is_some_and(|it| std::ptr::eq(it, subject)));
        let outline = repeated.cloned().unwrap_or_else(|| {
            let watched = if let Watch::Ops(pattern) = &self.watch { Some(pattern) } else { None };
            Arc::new(Outline::of(subject, dump.heading.program.is_some(), watched))
        });
        if let Watch::Instruction(trail) = &mut self.watch {
            trail.push(self.runs.len(), previous, subject);
        }
        self.runs.push(PassRun {
            index: self.runs.len(),
            pass: dump.heading.pass.clone(),
            moment: dump.heading.moment,
            scope: String::new(),
            changed: None,
            ops: outline.ops,
            errors: subject.errors().iter().filter(|error| !subject.is_elision(error)).count(),
            file: dump.file.clone(),
            line: dump.line,
            watched: outline.units.iter().map(|unit| unit.watched).sum(),
            watched_at_first: 0,
            brought: 0,
            removed: 0,
            changed_by: None,
            note: None,
            message: dump.heading.message.clone(),
            language: subject.language_name(),
        });
        self.headings.push(dump.heading.clone());
        self.outlines.push(outline);
    }

    /// A recorder for reading the dumps again, if the watched instruction turned out to have had an earlier name.
    pub fn for_earlier_name(&self) -> Option<Self> {
        let Watch::Instruction(trail) = &self.watch else { return None };
        Some(Self { watch: Watch::Instruction(trail.with_earlier_name()?), ..Self::new(None) })
    }

    /// Works out what each pass did.
    pub fn finish(self) -> History {
        let identities = identity::resolve(&self.headings, &self.outlines);
        let mut ledger = credit::Ledger::new(&self.headings, &self.outlines, self.runs);
        ledger.follow(&identities);
        if let Watch::Instruction(trail) = self.watch {
            trail.events.into_iter().for_each(|event| ledger.add_event(event));
        }
        ledger.close()
    }
}

/// What the passes of a log did.
pub struct History {
    runs: Vec<PassRun>,
    blamed: Vec<PassRun>,
    steps: Vec<Step>,
    /// By dump: whether it shows a whole program.
    is_whole: Vec<bool>,
}

impl History {
    /// One for each dump.
    pub fn runs(&self) -> &[PassRun] {
        &self.runs
    }

    /// The dumps in which something happened to what is watched, each with what did it as its `pass`.
    pub fn blamed(&self) -> &[PassRun] {
        &self.blamed
    }
}

//! Finds the release that wrote a file. Syntax is evidence of one, and a broken rule is not.

use std::sync::Arc;

use irglot_ir::Op;
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, Stage};

use super::{Release, Sign, migrate};
use crate::parser::is_of_2018;
use crate::{Config, Program, codes};

/// The bytes that are searched for ops of `std`, which in the generic form are no errors.
const HEAD: usize = 16 << 10;

/// One way to read a file, and what is wrong with the file then.
struct Reading {
    program: Program,
    found: Diagnostics,
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    verifies: bool,
}

impl Program {
    /// Parses a source, and verifies it if `verifies`. Unless the configuration names a release, the text tells
    /// which it is, and a note says so if that is not today's.
    pub fn open(
        source: &Arc<Source>,
        config: &Config,
        verifies: bool,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let reader = Reader { source, verifies };
        let Reading { program, found } = match config.is_release_named {
            true => reader.as_named(config),
            false => reader.as_detected(config),
        };
        diagnostics.extend(found.into_sorted());
        program
    }
}

impl Reader<'_> {
    fn read(&self, config: &Config) -> Reading {
        let mut found = Diagnostics::new();
        let program = Program::parse(self.source, config, &mut found);
        if self.verifies {
            program.verify(&mut found);
        }
        Reading { program, found }
    }

    fn as_detected(&self, config: &Config) -> Reading {
        let today = self.read(config);
        let generic_sign = generic_standard_op(&today.program);
        if !today.found.has_errors() && generic_sign.is_none() {
            return today;
        }
        if is_of_2018(self.source.text()) {
            return self.read(&config.clone().of_2018());
        }
        let signs = self.signs(config);
        let Some(sign) = decisive(signs.into_iter().chain(generic_sign)) else { return today };
        drop(today);
        let mut reading = self.without_untracked(config.around(sign.release));
        let older = reading
            .program
            .extras
            .signs
            .iter()
            .copied()
            .filter(|it| it.release < sign.release.min(Release::TODAY));
        let Sign { span, release } = older.min_by_key(|it| it.release).unwrap_or(sign);
        let message = match release < Release::TODAY {
            true => format!("read as {release}, the last release with this syntax"),
            false => format!("read as {release}, which has this syntax"),
        };
        let help =
            format!("`--llvm {0}`, or `llvm = {0}` in irglot.toml, names the release", release.number());
        reading.found.push(Diagnostic::syntax(codes::RELEASE, span, message).with_help(help).into_note());
        reading
    }

    fn as_named(&self, config: &Config) -> Reading {
        let reading = self.without_untracked(config.clone());
        if !reading.found.has_errors() || config.is_of_2018 || config.other_releases.is_some() {
            return reading;
        }
        let mut signs = self.signs(config);
        signs.retain(|sign| sign.release != config.release);
        let Some(sign) = decisive(signs.iter().copied()) else { return reading };
        let other = self.read(&config.around(sign.release)).program;
        let edits = other.edits_for(config.release).unwrap_or_default();
        let mut found = Diagnostics::new();
        signs.sort_by_key(|sign| sign.span);
        found.extend(reading.found.iter().map(|error| self.explained(error, &signs, &edits, config.release)));
        Reading { found, ..reading }
    }

    /// An error with the reason, if that is another release's syntax in its line, or at the end of the one before.
    fn explained(
        &self,
        error: &Diagnostic,
        signs: &[Sign],
        edits: &[(Span, String)],
        named: Release,
    ) -> Diagnostic {
        let at = error.span().start();
        let line = self.source.line_at(at);
        let last = signs[..signs.partition_point(|sign| sign.span.start() <= line.end())].last();
        let is_near = |sign: &&Sign| {
            let between = Span::new(sign.span.end().min(line.start()), line.start());
            error.is_error() && self.source.slice(between).trim().is_empty()
        };
        let Some(sign) = last.filter(is_near) else { return error.clone() };
        let line = self.source.line_at(sign.span.start());
        let first = edits.partition_point(|(span, _)| span.start() < line.start());
        let in_line = edits[first..].iter().take_while(|(span, _)| span.end() <= line.end());
        let edited = super::upgrade::apply(self.source, line, in_line);
        let other = sign.release;
        error.clone().with_help(match edited.trim() {
            edited if edited == self.source.slice(line).trim() => {
                format!("this is the syntax of {other}, but the release is given as {named}")
            }
            edited => {
                let lines: Vec<_> = edited.lines().map(str::trim).collect();
                format!("this is the syntax of {other}; {named} has `{}`", lines.join("`, then `"))
            }
        })
    }

    /// All that is not of the release of `config`, but of another.
    fn signs(&self, config: &Config) -> Vec<Sign> {
        let mut config = config.clone().shortcuts(false);
        config.other_releases = Some(Release::OLDEST..=Release::NEWEST);
        let (module, extras) =
            crate::parser::parse_file(self.source, &Arc::default(), &config, &mut Diagnostics::new());
        let mut signs = migrate::signs(&module, &config.registry);
        signs.retain(|sign| sign.release < config.release);
        signs.extend(extras.signs);
        signs
    }

    /// Reads a file of another release. A dialect whose history irglot does not have is read with today's
    /// definition if that fits, and else as opaque.
    fn without_untracked(&self, mut config: Config) -> Reading {
        let mut warnings = Vec::new();
        loop {
            let mut reading = self.read(&config);
            let known = warnings.len();
            let release = reading.program.release();
            for error in reading.found.iter().filter(|found| found.is_error() && release != Release::TODAY) {
                let Some(dialect) = self.untracked_dialect(error, &reading.program) else { continue };
                if config.registry.remove(dialect) {
                    let message = format!(
                        "this is not how {} has it, and irglot does not know the `{dialect}` dialect of {release}: \
                         all of `{dialect}` is read as opaque, and is unchecked",
                        Release::TODAY
                    );
                    warnings.push(Diagnostic::syntax(codes::RELEASE, error.span(), message).into_warning());
                }
            }
            if warnings.len() == known {
                reading.found.extend(warnings);
                return reading;
            }
        }
    }

    /// A dialect without a history that the error names, or its line, or that its op is of.
    fn untracked_dialect<'a>(&'a self, error: &'a Diagnostic, program: &'a Program) -> Option<&'a str> {
        let (source, registry) = (self.source, &program.config.registry);
        let line = source.line_at(error.span().start());
        let before = source.text()[..line.start()].trim_end();
        let starts_line = source.slice(Span::new(line.start(), error.span().start())).trim().is_empty();
        let is_syntax = error.stage() == Stage::Syntax;
        let previous = before.rsplit('\n').next().filter(|_| starts_line && is_syntax).unwrap_or_default();
        let words = [error.message(), source.slice(line), previous]
            .into_iter()
            .flat_map(|text| text.split(|it: char| !(it.is_ascii_alphanumeric() || "_.!#".contains(it))));
        let prefix = |word: &'a str| match word.strip_prefix(['!', '#']) {
            Some(name) => name.split('.').next(),
            None => Some(word.split_once('.')?.0),
        };
        let has_error = |op: &Op<'_>| {
            op.span().start() <= error.span().start() && error.span().start() <= op.span().end()
        };
        let innermost = program.module.walk().filter(has_error).min_by_key(|op| op.span().len());
        let around = innermost.map(Op::dialect);
        words
            .filter_map(prefix)
            .chain(around)
            .find(|name| registry.dialect(name).is_some_and(|it| !it.knows_other_releases()))
    }
}

/// The sign that decides the release. No release has both what is older than today's syntax and what is newer.
fn decisive(signs: impl Iterator<Item = Sign>) -> Option<Sign> {
    let mut signs: Vec<_> = signs.collect();
    signs.sort_by_key(|sign| (sign.release, sign.span));
    let (oldest, newest) = (*signs.first()?, *signs.last()?);
    (oldest.release >= Release::TODAY || newest.release <= Release::TODAY).then_some(oldest)
}

/// A generic op of the time of the `std` dialect, which today would be one of an unknown dialect.
fn generic_standard_op(program: &Program) -> Option<Sign> {
    let text = program.module.source().text();
    let head = &text[..text.floor_char_boundary(HEAD)];
    if !["\"std.", "\"func\"(", "\"module\"("].iter().any(|sign| head.contains(sign))
        || program.module.walk().any(|op| op.name() == "func.func")
    {
        return None;
    }
    let signs = program.module.walk().filter_map(|op| match op.name() {
        "func" | "module" => Some(Sign { span: op.name_span(), release: Release::OLDEST }),
        _ => (op.dialect() == "std").then(|| Sign { span: op.name_span(), release: Release::llvm(14) }),
    });
    decisive(signs)
}

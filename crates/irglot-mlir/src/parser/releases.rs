//! The names and the syntax of other releases.

use std::collections::BTreeMap;

use irglot_notation::Change;
use irglot_syntax::{Diagnostic, Span};

use super::{OpState, Parser};
use crate::registry::Definitions;
use crate::releases::Sign;
use crate::{Release, Result, codes};

pub(super) struct Releases<'c> {
    /// The release that is being tried.
    pub current: Release,
    /// The last other release that had what the file's own lacks.
    last_fit: Option<Release>,
    /// Whether an error will only lead to another attempt.
    pub is_trying: bool,
    /// Whether attempts are being made at a type or attribute, so that none are at its parts.
    is_in_symbol: bool,
    /// The first op of each name that has no successor.
    retired: BTreeMap<&'c str, Span>,
    spare_definitions: [Option<Definitions<'c>>; Release::COUNT],
}

impl Releases<'_> {
    pub fn new(current: Release) -> Self {
        Self {
            current,
            last_fit: None,
            is_trying: false,
            is_in_symbol: false,
            retired: BTreeMap::new(),
            spare_definitions: Default::default(),
        }
    }
}

impl<'c> Parser<'c> {
    /// The release whose syntax is being read.
    pub(crate) fn release(&self) -> Release {
        self.releases.current
    }

    /// Says that what is next is not spelled as today, so that an upgrade has to write it anew.
    pub(crate) fn note_other_spelling(&mut self) {
        self.extras.other_spellings.push(self.offset());
    }

    /// Says so of the name of an op.
    pub(crate) fn note_other_form(&mut self, name: Span) {
        self.extras.other_spellings.push(name.start());
    }

    /// Whether what is next may be builtin syntax that release `last` was the last to have.
    pub(super) fn admits_syntax_of(&mut self, last: u8) -> bool {
        let last = Release::llvm(last);
        if self.release() > last {
            if !self.config.other_releases.as_ref().is_some_and(|others| others.contains(&last)) {
                return false;
            }
            self.extras.signs.push(Sign { span: self.token_span(), release: last });
        }
        self.note_other_spelling();
        true
    }

    pub(super) fn as_of<T>(&mut self, release: Release, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.release();
        self.switch_to(release);
        let outcome = read(self);
        self.switch_to(outer);
        outcome
    }

    fn switch_to(&mut self, release: Release) {
        let outer = std::mem::replace(&mut self.releases.current, release);
        if outer != release {
            let spare = self.releases.spare_definitions[release.index()].take();
            let definitions =
                spare.unwrap_or_else(|| Definitions::new(self.config.registry.at(release), self.context));
            self.releases.spare_definitions[outer.index()] =
                Some(std::mem::replace(&mut self.definitions, definitions));
        }
    }

    /// Reads with the first release for which `read` succeeds and ends where it should. The errors are those of
    /// the file's own release. Nothing is tried again once a region was read, which keeps the time linear.
    fn with_any_release<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T>,
        is_complete: impl Fn(&Self) -> bool,
    ) -> Result<T> {
        let (own, start, regions) = (self.release(), self.checkpoint(), self.module.region_count());
        let (signs, spellings) = (self.extras.signs.len(), self.extras.other_spellings.len());
        let first_token = self.token_span();
        let rest = Release::all().rev().filter(|&release| release != Release::TODAY);
        let others = [Release::TODAY].into_iter().chain(rest).filter(|release| {
            *release != own
                && self.config.other_releases.as_ref().is_some_and(|others| others.contains(release))
        });
        let candidates: Vec<_> = [own].into_iter().chain(self.releases.last_fit).chain(others).collect();
        let was_trying = self.releases.is_trying;
        for release in candidates {
            self.releases.is_trying = true;
            let outcome = self.as_of(release, &mut read);
            self.releases.is_trying = was_trying;
            let is_final = self.module.region_count() != regions;
            if is_final || (outcome.is_ok() && is_complete(self)) {
                if release != own {
                    let end = self.previous_end.min(self.source.line_at(first_token.start()).end());
                    let span = Span::new(first_token.start(), end.max(first_token.end()));
                    self.extras.signs.push(Sign { span, release });
                    self.releases.last_fit = Some(release);
                }
                return outcome;
            }
            self.rewind(start);
            self.extras.signs.truncate(signs);
            self.extras.other_spellings.truncate(spellings);
        }
        self.releases.is_trying = false;
        let outcome = read(self);
        self.releases.is_trying = was_trying;
        outcome
    }

    /// Reads an op from its name on, in the form of any release that is allowed.
    #[inline(never)]
    pub(super) fn form_of_any_release(&mut self, state: &mut Box<OpState<'c>>) -> Result {
        let ends_op = |parser: &Self| parser.at_line_start() || parser.at("}") || parser.at_keyword("loc");
        let read = |parser: &mut Self| {
            state.clear();
            parser.form(state)
        };
        self.with_any_release(read, ends_op)
    }

    /// Likewise for a dialect's type or attribute.
    pub(super) fn symbol_of_any_release<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.config.other_releases.is_none() || self.releases.is_in_symbol {
            return read(self);
        }
        self.releases.is_in_symbol = true;
        let outcome = self.with_any_release(read, |_| true);
        self.releases.is_in_symbol = false;
        outcome
    }

    fn change(&self, name: &str) -> Option<&'c Change> {
        self.registry().dialect_of(name)?.change(name)
    }

    /// Gives an op of another release the name that it has today. With `false`, it has no successor.
    #[inline(never)]
    pub(super) fn rename_for_today(&mut self, state: &mut OpState<'c>, is_generic: bool) -> Result<bool> {
        let (release, written) = (self.release(), self.text(state.name_span).trim_matches('"'));
        // A name without a prefix was one of these dialects, wherever it stood.
        let prefixes: &[&str] = match release.number() {
            _ if written.contains('.') => &[],
            13 if is_generic => &["builtin"],
            13 | 14 if !is_generic => &["builtin", "std"],
            _ => &[],
        };
        let exists = |name: &String| self.registry().op(name).is_some() || self.change(name).is_some();
        if let Some(name) = prefixes.iter().map(|prefix| format!("{prefix}.{written}")).find(exists) {
            state.rename(&name);
            self.note_other_form(state.name_span);
        }
        match self.change(state.name()) {
            Some(Change::Renamed(name)) => {
                state.rename(name);
                self.note_other_form(state.name_span);
                Ok(true)
            }
            Some(Change::Retired) => {
                self.releases.retired.entry(state.name()).or_insert(state.name_span);
                Ok(false)
            }
            Some(_) => {
                let message = format!("{release} has no op `{}`", state.name());
                Err(Diagnostic::syntax(codes::UNKNOWN_OP, state.name_span, message))
            }
            None => Ok(true),
        }
    }

    pub(super) fn warn_of_retired_ops(&mut self) {
        for (name, first) in std::mem::take(&mut self.releases.retired) {
            let lack = match self.config.release {
                release if release > Release::TODAY => format!("definition of `{name}` in {release}"),
                _ => format!("successor of `{name}` in {}", Release::TODAY),
            };
            let message = format!("irglot knows no {lack}, so it is kept as it is, unchecked");
            self.diagnostics.push(Diagnostic::syntax(codes::NO_MODERN_FORM, first, message).into_warning());
        }
    }
}

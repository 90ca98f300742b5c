//! What a definition says of other releases than its own.

use std::ops::RangeInclusive;

use crate::definition::Entry;
use crate::read::Reader;
use crate::{Definition, Error, Expr, ItemKind};

/// How an op's name fares in another release.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// `rename`: it is the op that has this full name today.
    Renamed(String),
    /// `retire` or `opaque`: that release has such an op, and nothing of today stands for it.
    Retired,
    /// `lack`: today's op is not in that release.
    Lacking,
}

/// An `upgrade` item: what turns an op of one release into that of the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Upgrade {
    /// The last release that has the old op.
    pub release: u32,
    /// The steps, each a call.
    pub steps: Vec<Expr>,
}

/// The items after an `until` or a `since` line.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub releases: RangeInclusive<u32>,
    pub entries: Vec<Entry>,
    pub changes: Vec<(Box<str>, Change)>,
    pub upgrades: Vec<Entry>,
}

impl Section {
    pub fn new(releases: RangeInclusive<u32>) -> Self {
        Self { releases, entries: Vec::new(), changes: Vec::new(), upgrades: Vec::new() }
    }
}

impl Definition {
    /// Whether it says anything of other releases.
    pub fn has_releases(&self) -> bool {
        !self.sections.is_empty()
    }

    /// The definition as of a release: the sections that hold for it are applied, in the order of the text.
    pub fn at(mut self, release: u32) -> Result<Self, Error> {
        self.sections.retain(|section| section.releases.contains(&release));
        for section in &mut self.sections {
            self.entries.append(&mut section.entries);
            self.changes.extend(section.changes.drain(..));
        }
        self.is_of_other_release = true;
        self.sort_entries()?;
        Ok(self)
    }

    /// What the release that [`at`](Self::at) chose makes of an op's name.
    pub fn change(&self, op: &str) -> Option<&Change> {
        self.changes.get(op)
    }

    /// Whether that release defines an item differently.
    pub fn differs(&self, kind: ItemKind, name: &str) -> bool {
        self.entries_of(kind, name).iter().any(|entry| entry.is_in_section)
    }

    /// The ops that [`upgrades`](Self::upgrades) has something for.
    pub fn upgraded_ops(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().flat_map(|section| &section.upgrades).map(|entry| &*entry.name)
    }

    /// What brings an op from that release to today's, oldest first.
    pub fn upgrades(&self, op: &str) -> Result<Vec<Upgrade>, Error> {
        let mut upgrades = Vec::new();
        for section in self.sections.iter().filter(|_| self.is_of_other_release) {
            let mut steps = Vec::new();
            for entry in section.upgrades.iter().filter(|entry| &*entry.name == op) {
                let file = &self.files[entry.file];
                Reader::new(&file.name, &file.text, entry.body).steps(&mut steps)?;
            }
            if !steps.is_empty() {
                upgrades.push(Upgrade { release: *section.releases.end(), steps });
            }
        }
        upgrades.sort_by_key(|upgrade| upgrade.release);
        Ok(upgrades)
    }
}

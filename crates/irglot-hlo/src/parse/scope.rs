//! The names of instructions in the computation being read.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use irglot_ir::ValueId;
use irglot_syntax::{Diagnostic, Span};
use smallvec::SmallVec;

use super::{Parser, SUGGESTED_NAMES};
use crate::codes::{DUPLICATE, RESERVED_NAME, UNDEFINED};
use crate::text::brief;
use crate::{ElementType, Module};

const KEYWORDS: [&str; 10] =
    ["ENTRY", "HloModule", "false", "inf", "manual", "maximal", "nan", "replicated", "true", "unknown"];

/// What XLA suggests in place of a name that it keeps for itself.
#[inline]
pub(crate) fn replacement_for(name: &str) -> Option<String> {
    if name.starts_with("__") && !name.starts_with("__xla_") {
        return Some(format!("a{}", &name[1..]));
    }
    (matches!(name, "token" | "opaque") || ElementType::from_name(name).is_some()).then(|| format!("{name}_"))
}

/// A quick test that rules out nearly every name in a dump: no reserved name has a dot, but for `__…`.
#[inline]
pub(super) fn may_be_reserved(name: &[u8]) -> bool {
    name.starts_with(b"__") || !name.iter().rev().any(|&byte| byte == b'.')
}

/// Clones give the same hashes, so that other threads can work them out ahead of the parser.
#[derive(Clone, Default)]
pub(super) struct NameHasher(RandomState);

impl NameHasher {
    #[inline]
    pub fn hash(&self, text: &[u8]) -> u32 {
        let mut hasher = self.0.build_hasher();
        hasher.write(text);
        hasher.finish() as u32
    }
}

/// A hash as wide as a table wants it.
#[inline]
pub(super) fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// What is known of the computation being read.
#[derive(Default)]
pub(super) struct Scope {
    /// Each instruction with its name's hash, so that growing the table reads no text.
    names: HashTable<(u32, ValueId)>,
    /// The indices of its instructions.
    pub runs: SmallVec<[Range<u32>; 1]>,
    pub root: Option<ValueId>,
    pub parameters: Vec<ValueId>,
    /// The instruction that was made for each `tuple#index`.
    pub members: foldhash::HashMap<(ValueId, i64), ValueId>,
    /// In a lone instruction, an operand that is not defined becomes a parameter.
    pub is_lone: bool,
    pub is_damaged: bool,
}

impl Scope {
    /// Makes it ready for another computation.
    pub fn clear(&mut self) {
        // Clearing takes time in proportion to the room, so one huge computation must not leave its table.
        const MOST_KEPT: usize = 256;
        if self.names.capacity() > MOST_KEPT {
            self.names = HashTable::new();
        }
        self.names.clear();
        self.runs.clear();
        self.parameters.clear();
        self.members = Default::default();
        (self.root, self.is_lone, self.is_damaged) = (None, false, false);
    }

    #[inline]
    pub fn add(&mut self, id: ValueId) {
        let index = id.index() as u32;
        match self.runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => self.runs.push(index..index + 1),
        }
    }

    pub fn count(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    pub fn last(&self) -> Option<ValueId> {
        self.runs.last().map(|run| ValueId::from_index(run.end as usize - 1))
    }

    /// Whether the instruction was read since the computation began.
    #[inline]
    pub fn spans(&self, id: ValueId) -> bool {
        self.runs.first().is_some_and(|run| run.start as usize <= id.index())
    }

    #[inline]
    pub fn find(&self, module: &Module, name: &str, hash: u32) -> Option<ValueId> {
        let is_it = |&(own, id): &(u32, ValueId)| own == hash && module.instruction(id).name() == name;
        self.names.find(spread(hash), is_it).map(|&(_, id)| id)
    }

    /// Gives an instruction its name, unless an earlier one has that: then gives the earlier one.
    #[inline]
    pub fn claim(&mut self, module: &Module, id: ValueId, hash: u32) -> Option<ValueId> {
        let name = |id| module.instruction(id).name();
        let is_it = |&(own, other): &(u32, ValueId)| own == hash && name(other) == name(id);
        let entry = self.names.entry(spread(hash), is_it, |&(own, _)| spread(own)).or_insert((hash, id));
        Some(entry.get().1).filter(|&owner| owner != id)
    }
}

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<ValueId> {
        self.scope.find(&self.module, name, self.hasher.hash(name.as_bytes()))
    }

    #[inline]
    pub(super) fn define(&mut self, name: &str, span: Span, id: ValueId) {
        if let Some(earlier) = self.scope.claim(&self.module, id, self.hasher.hash(name.as_bytes())) {
            self.redefined(id, earlier);
        }
        if may_be_reserved(name.as_bytes()) {
            self.check_reserved(name, span, id);
        }
    }

    #[cold]
    pub(super) fn redefined(&mut self, id: ValueId, earlier: ValueId) {
        let (own, earlier) = (self.module.instruction(id), self.module.instruction(earlier));
        let message = format!("`{}` is already defined", brief(own.name()));
        let error = Diagnostic::syntax(DUPLICATE, own.data().name, message);
        self.diagnostics.push(error.with_note(earlier.data().name, "first here"));
    }

    pub(super) fn check_reserved(&mut self, name: &str, span: Span, id: ValueId) {
        let is_keyword = name.len() == span.len() && KEYWORDS.contains(&name);
        let was_free_in_2018 = is_keyword && matches!(name, "manual" | "unknown");
        if is_keyword
            && !(was_free_in_2018 && self.old_syntax(span, &format!("the bare name `{name}`")).is_ok())
        {
            let error = Diagnostic::syntax(RESERVED_NAME, span, "XLA reads this name as a keyword");
            self.diagnostics.push(error.with_help(format!("write `%{name}`")));
        }
        if let Some(replacement) = replacement_for(name) {
            if self.old_syntax(span, &format!("an instruction named `{}`", brief(name))).is_err() {
                let error = Diagnostic::syntax(RESERVED_NAME, span, "XLA keeps this name for itself");
                self.diagnostics.push(error.with_help(format!("call it `{}`", brief(&replacement))));
            }
            self.module.made_up_names.insert(id, replacement);
        }
    }

    #[cold]
    pub(super) fn undefined(&self, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::syntax(
            UNDEFINED,
            span,
            format!("no instruction `{}` is defined before this", brief(name)),
        );
        if self.scope.is_lone {
            return error.with_help("in a lone instruction, write each operand's shape before it");
        }
        let latest = (0..self.module.instructions.len()).rev().take(self.scope.count().min(SUGGESTED_NAMES));
        error.with_suggestion(
            name,
            latest.map(|index| self.module.instruction(ValueId::from_index(index)).name()),
        )
    }
}

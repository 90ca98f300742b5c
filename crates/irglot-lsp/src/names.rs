//! What a name stands for, and where else it is written.
//!
//! The IR knows which value an operand is. Every other mention goes by scope, which also works in
//! text that did not parse.

use std::collections::HashMap;

use irglot::Span;
use irglot::ir::{Block, Op, Region, Value};
use irglot::naming::Namespace;

use crate::file::Part;
use crate::mentions::{self, Mention, SIGILS};
use crate::scopes::{self, defined_by, encloses, is_in_scope};
use crate::symbols::Symbol;

/// The name under a cursor, with all that has the same name.
pub struct Named<'p> {
    part: &'p Part,
    pub mention: Mention,
    values: Vec<Value<'p>>,
    /// Those values, by where each of their definitions and uses starts.
    known: HashMap<usize, Value<'p>>,
    /// All its mentions, for a value that goes by its spelling.
    spelled: Vec<Mention>,
    /// The regions, each before those within it; only for a block's name.
    regions: Vec<Region<'p>>,
    /// The definition; only for an alias.
    alias: Option<Span>,
}

impl<'p> Named<'p> {
    pub fn at(part: &'p Part, offset: usize) -> Option<Self> {
        let mention = mentions::at(part, offset)?;
        let mut named = Self {
            part,
            mention,
            values: Vec::new(),
            known: HashMap::new(),
            spelled: Vec::new(),
            regions: Vec::new(),
            alias: None,
        };
        let ops = part.document.ir().walk();
        match mention.namespace {
            Namespace::Value => {
                if let Some(scope) = scopes::by_spelling(part, offset) {
                    named.spelled = mentions::alike(part, mention, scope);
                }
                let name = part.slice(mention.name);
                let is_namesake = |value: &Value<'_>| value.name().trim_start_matches(SIGILS) == name;
                named.values = ops.flat_map(defined_by).filter(is_namesake).collect();
                for &value in &named.values {
                    for span in value.uses().map(|used| used.span()).chain([value.span()]) {
                        named.known.entry(span.start()).or_insert(value);
                    }
                }
            }
            Namespace::Block => named.regions = ops.flat_map(Op::regions).collect(),
            Namespace::AttributeAlias | Namespace::TypeAlias => {
                let mut all = mentions::alike(part, mention, part.whole()).into_iter();
                named.alias = all.find(|found| mentions::is_assigned(part, found)).map(|found| found.span);
            }
            Namespace::Symbol | Namespace::Data => {}
        }
        Some(named)
    }

    /// The value that it names, if it names one.
    pub fn value(&self) -> Option<Value<'p>> {
        self.value_of(self.mention)
    }

    pub fn definition(&self) -> Option<Span> {
        self.definition_of(self.mention).or(self.spelled.first().map(|first| first.span))
    }

    /// Every place where the same thing is named, in order.
    pub fn mentions(&self) -> Vec<Mention> {
        if !self.spelled.is_empty() {
            return self.spelled.clone();
        }
        let Some(definition) = self.definition() else { return Vec::new() };
        let mut all = mentions::alike(self.part, self.mention, self.part.whole());
        all.retain(|&mention| self.definition_of(mention) == Some(definition));
        all
    }

    fn definition_of(&self, mention: Mention) -> Option<Span> {
        match mention.namespace {
            Namespace::Value => self.value_of(mention).map(Value::span),
            Namespace::Symbol | Namespace::Data => self.symbol_of(mention).map(Symbol::span),
            Namespace::Block => self.label_of(mention),
            Namespace::AttributeAlias | Namespace::TypeAlias => self.alias,
        }
    }

    /// Failing the IR, the last value in scope that is defined before the mention, or else the first after.
    fn value_of(&self, mention: Mention) -> Option<Value<'p>> {
        let at = mention.span.start();
        self.known.get(&at).copied().or_else(|| {
            let in_scope = self.values.iter().copied().filter(|&value| is_in_scope(value, at));
            in_scope.min_by_key(|value| (value.span().start() > at, value.span().start().abs_diff(at)))
        })
    }

    /// A region has labels of its own, so only the innermost counts.
    fn label_of(&self, mention: Mention) -> Option<Span> {
        let region = self.regions.iter().rfind(|region| region.span().contains(mention.span.start()))?;
        let mut labels = region.blocks().map(Block::label);
        labels.find(|&label| self.part.slice(label) == self.part.slice(mention.span))
    }

    /// The first step of a path is looked up in the nearest op that has it, and each further step in
    /// what the one before names.
    fn symbol_of(&self, mention: Mention) -> Option<&'p Symbol> {
        let part = self.part;
        let parent = |symbol: &Symbol| part.document.ir().op(symbol.op).parent();
        let namesakes = |step: Mention| {
            let is_namesake = move |written: Mention| {
                written.namespace == step.namespace && part.slice(written.name) == part.slice(step.name)
            };
            part.symbols().iter().filter(move |symbol| symbol.written.is_some_and(is_namesake))
        };
        let nearest = |step: Mention| {
            let distance = |symbol: &&Symbol| match parent(symbol) {
                Some(op) if !encloses(op, step.span.start()) => usize::MAX,
                Some(op) if !op.span().is_empty() => op.span().len(),
                _ => part.text().len() + 1,
            };
            namesakes(step).min_by_key(distance)
        };
        let Some(start) = mention.path_start else { return nearest(mention) };
        let mut steps = mentions::within(part, Span::new(start, mention.span.end()));
        let first = nearest(steps.next()?)?;
        steps.try_fold(first, |outer, step| {
            namesakes(step).find(|symbol| parent(symbol).is_some_and(|op| op.id() == outer.op))
        })
    }
}

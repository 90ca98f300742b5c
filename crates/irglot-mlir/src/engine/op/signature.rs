//! The parts of an op, and how to find them among its operands and results.

use std::ops::Range;

use irglot_notation::{Arity as Declared, Expr, Field, OpDefinition};

use crate::engine::compiler::{Compiler, Outcome, invalid};
use crate::engine::constant::{Memo, Name};
use crate::engine::constraint::{Constraint, Numbers};
use crate::engine::field::AttributeField;
use crate::engine::key::{Part, hash_of};

/// The most operand groups, result groups or attributes that one op can declare.
pub(super) const MAX_FIELDS: usize = irglot_syntax::limits::DEFINITION_FIELDS;

pub(super) const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub(super) const RESULT_SEGMENTS: &str = "resultSegmentSizes";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arity {
    One,
    Optional,
    Variadic,
    /// Lists of operands, with the attribute that holds their lengths.
    Nested(u8),
}

/// A named group of operands or results.
pub(super) struct Group {
    pub name: Box<str>,
    pub arity: Arity,
    pub constraint: Constraint,
    /// The constraint as messages show it.
    pub source: Expr,
    pub built: Memo,
    /// Whether `index` satisfies the constraint, as it does for most operands of kernels.
    pub takes_index: bool,
}

/// A named group of regions or successors.
pub(super) struct Nest {
    pub name: Box<str>,
    pub is_variadic: bool,
    /// How many blocks a region may have.
    pub blocks: Option<(Numbers, Expr)>,
}

/// The operands or the results of an op.
pub(super) struct Values {
    pub groups: Box<[Group]>,
    /// The attribute that holds the size of each group.
    pub segments: Option<u8>,
    /// How many groups before each have just one value, and at the end how many of all.
    fixed_before: Box<[u8]>,
    pub has_lists: bool,
}

impl Values {
    fn new(groups: Box<[Group]>, segments: Option<u8>) -> Self {
        let fixed = |count: usize| groups[..count].iter().filter(|it| it.arity == Arity::One).count() as u8;
        let has_lists = groups.iter().any(|group| matches!(group.arity, Arity::Nested(_)));
        Self { fixed_before: (0..=groups.len()).map(fixed).collect(), has_lists, groups, segments }
    }

    #[inline]
    fn fixed_count(&self) -> usize {
        self.fixed_before[self.groups.len()].into()
    }

    /// Whether a group has one value, as have all before it.
    #[inline]
    pub fn is_at_its_index(&self, group: u8) -> bool {
        self.fixed_before.get(usize::from(group) + 1).is_some_and(|&fixed| fixed > group)
    }

    /// The size of each group of variable length, where no attribute gives sizes.
    #[inline]
    fn share(&self, count: usize) -> usize {
        let surplus = count.saturating_sub(self.fixed_count());
        match self.groups.len() - self.fixed_count() {
            0 | 1 => surplus,
            variable => surplus / variable,
        }
    }

    /// Whether `count` values divide among the groups. `sizes` are those in the `segments` attribute.
    #[inline]
    pub fn fit(&self, count: usize, sizes: Option<&[i64]>) -> bool {
        let allows = |group: &Group, size: usize| match group.arity {
            Arity::One => size == 1,
            Arity::Optional => size <= 1,
            _ => true,
        };
        let (fixed, share) = (self.fixed_count(), self.share(count));
        match (self.segments, sizes) {
            (None, _) if fixed == self.groups.len() => count == fixed,
            (None, _) => {
                count == fixed + share * (self.groups.len() - fixed)
                    && self.groups.iter().all(|group| group.arity == Arity::One || allows(group, share))
            }
            (Some(_), Some(sizes)) if sizes.len() == self.groups.len() => {
                let take = |left: usize, (group, &size): (&Group, &i64)| {
                    left.checked_sub(usize::try_from(size).ok().filter(|&size| allows(group, size))?)
                };
                self.groups.iter().zip(sizes).try_fold(count, take) == Some(0)
            }
            _ => false,
        }
    }

    /// How many of `count` values that [`fit`](Self::fit) a group has.
    #[inline]
    pub fn size(&self, group: u8, count: usize, sizes: &[i64]) -> usize {
        match sizes.get(usize::from(group)) {
            Some(&size) => size as usize,
            None if self.groups[usize::from(group)].arity == Arity::One => 1,
            None => self.share(count),
        }
    }

    /// Where a group is among `count` values that [`fit`](Self::fit).
    #[inline]
    pub fn range(&self, group: u8, count: usize, sizes: &[i64]) -> Range<usize> {
        let group = usize::from(group);
        if let Some(&size) = sizes.get(group) {
            let start = sizes[..group].iter().sum::<i64>() as usize;
            return start..start + size as usize;
        }
        if self.is_at_its_index(group as u8) {
            return group..group + 1;
        }
        let start_of = |group: usize| match usize::from(self.fixed_before[group]) {
            fixed if fixed == group => fixed,
            fixed => fixed + (group - fixed) * self.share(count),
        };
        start_of(group)..start_of(group + 1)
    }

    /// The group of each of `count` values that the text lists together. Every value gets one, so that a
    /// wrong count is the verifier's to report.
    pub fn assign(&self, count: usize) -> impl Iterator<Item = u8> {
        let variable = self.groups.iter().position(|group| group.arity != Arity::One);
        let fits = self.fit(count, None);
        let surplus = count.saturating_sub(self.fixed_count());
        let last = self.groups.len().saturating_sub(1);
        (0..count).map(move |index| {
            let group = match variable {
                Some(_) if fits => {
                    (0..last).take_while(|&it| self.range(it as u8, count, &[]).end <= index).count()
                }
                Some(variable) if index >= variable + surplus => index + 1 - surplus,
                Some(variable) => index.min(variable),
                None => index,
            };
            group.min(last) as u8
        })
    }

    /// How many values there must be, in words.
    pub fn expected(&self, noun: &str) -> String {
        let fixed = self.fixed_count();
        let counted = irglot_syntax::counted(fixed, noun);
        match self.groups.iter().filter(|group| group.arity != Arity::One).collect::<Vec<_>>()[..] {
            [] => counted,
            [group] if group.arity == Arity::Optional => format!("{fixed} or {} {noun}s", fixed + 1),
            [_] => format!("at least {counted}"),
            _ => format!("{counted} and equally many in each of its other groups"),
        }
    }
}

pub(super) struct Signature {
    pub operands: Values,
    pub results: Values,
    /// The declared attributes, and then those that hold segment sizes.
    pub attributes: Box<[AttributeField]>,
    /// The attributes that have a default or are native properties.
    pub completed: Box<[u8]>,
    /// Those that are neither optional nor have a default.
    pub required: Box<[u8]>,
    pub regions: Box<[Nest]>,
    pub successors: Box<[Nest]>,
    /// An open-addressed table of the parts by the [`hash_of`] their names, at most a quarter full. Of
    /// parts with one name, the first has it.
    parts: Box<[(u64, Option<Part>)]>,
}

/// Where the part with this hash is in a table, or where it would go.
#[inline(always)]
fn position_of(hash: u64, table: &[(u64, Option<Part>)]) -> usize {
    let mut position = (hash >> 48) as usize;
    loop {
        position &= table.len() - 1;
        match table[position] {
            (own, Some(_)) if own != hash => position += 1,
            _ => return position,
        }
    }
}

impl Signature {
    pub fn compile(compiler: &Compiler<'_>, op: &OpDefinition) -> Outcome<Self> {
        let counts =
            [op.operands.len(), op.results.len(), op.attributes.len(), op.regions.len(), op.successors.len()];
        if counts.iter().any(|&count| count > MAX_FIELDS) {
            return Err(invalid(format!("it has more than {MAX_FIELDS} fields of one kind")));
        }
        let mut attributes =
            op.attributes.iter().map(|it| compiler.attribute_field(it)).collect::<Outcome<Vec<_>>>()?;
        let mut values = |fields: &[Field], trait_name: &str, attribute: &str| -> Outcome<Values> {
            let groups = fields.iter().map(|field| group(compiler, field, op)).collect::<Outcome<_>>()?;
            let segments = op.traits.contains(&Expr::name(trait_name)).then(|| {
                attributes.push(AttributeField::segments(Name::new(attribute)));
                attributes.len() as u8 - 1
            });
            Ok(Values::new(groups, segments))
        };
        let mut signature = Self {
            operands: values(&op.operands, "operand_segments", OPERAND_SEGMENTS)?,
            results: values(&op.results, "result_segments", RESULT_SEGMENTS)?,
            completed: (0..)
                .zip(&attributes)
                .filter(|(_, it)| it.has_default() || it.is_native())
                .map(|it| it.0)
                .collect(),
            required: (0..).zip(&attributes).filter(|(_, it)| !it.may_be_left_out()).map(|it| it.0).collect(),
            attributes: attributes.into(),
            regions: nests(&op.regions)?,
            successors: nests(&op.successors)?,
            parts: Box::default(),
        };
        signature.parts = signature.parts_by_name();
        Ok(signature)
    }

    fn parts_by_name(&self) -> Box<[(u64, Option<Part>)]> {
        let names = (self.operands.groups.iter().map(|it| &it.name).zip((0..).map(Part::Operand)))
            .chain(self.attributes.iter().map(|it| &it.name.text).zip((0..).map(Part::Attribute)))
            .chain(self.results.groups.iter().map(|it| &it.name).zip((0..).map(Part::Result)))
            .chain(self.regions.iter().map(|it| &it.name).zip((0..).map(Part::Region)))
            .chain(self.successors.iter().map(|it| &it.name).zip((0..).map(Part::Successor)));
        let mut table = vec![(0, None); (4 * names.clone().count()).next_power_of_two()];
        for (hash, part) in names.map(|(name, part)| (hash_of(name), part)) {
            let position = position_of(hash, &table);
            table[position] = (hash, table[position].1.or(Some(part)));
        }
        table.into()
    }

    pub fn find(&self, name: &str) -> Option<Part> {
        self.find_hashed(hash_of(name))
    }

    #[inline(never)]
    pub fn find_hashed(&self, hash: u64) -> Option<Part> {
        self.parts[position_of(hash, &self.parts)].1
    }

    pub fn attribute_index(&self, name: &str) -> Option<u8> {
        match self.find(name)? {
            Part::Attribute(index) => Some(index),
            // An operand has its name too.
            _ => self.attributes.iter().position(|it| &*it.name.text == name).map(|it| it as u8),
        }
    }

    #[inline]
    pub fn attribute(&self, index: u8) -> &AttributeField {
        &self.attributes[usize::from(index)]
    }

    /// The group of operands or results that `part` is.
    #[inline]
    pub fn group(&self, part: Part) -> Option<&Group> {
        match part {
            Part::Operand(index) => self.operands.groups.get(usize::from(index)),
            Part::Result(index) => self.results.groups.get(usize::from(index)),
            _ => None,
        }
    }

    /// How many members `part` has.
    #[inline]
    pub fn arity(&self, part: Part) -> Arity {
        let of_nest = |nest: &Nest| if nest.is_variadic { Arity::Variadic } else { Arity::One };
        match part {
            Part::Region(index) => of_nest(&self.regions[usize::from(index)]),
            Part::Successor(index) => of_nest(&self.successors[usize::from(index)]),
            Part::Attribute(_) => Arity::One,
            _ => self.group(part).map_or(Arity::Variadic, |group| group.arity),
        }
    }

    /// Every group of operands, and then of results.
    pub fn value_parts(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        let operands = (0..self.operands.groups.len() as u8).map(Part::Operand);
        operands.chain((0..self.results.groups.len() as u8).map(Part::Result))
    }
}

fn group(compiler: &Compiler<'_>, field: &Field, op: &OpDefinition) -> Outcome<Group> {
    let arity = match &field.arity {
        Declared::One => Arity::One,
        Declared::Optional => Arity::Optional,
        Declared::Nested(lengths) => match op.attributes.iter().position(|it| it.name == *lengths) {
            Some(index) => Arity::Nested(index as u8),
            None => return Err(invalid(format!("it has no attribute `{lengths}`"))),
        },
        _ => Arity::Variadic,
    };
    let constraint = compiler.constraint(&field.constraint)?;
    Ok(Group {
        name: field.name.as_str().into(),
        arity,
        takes_index: constraint.takes_index(),
        constraint,
        source: field.constraint.clone(),
        built: Memo::default(),
    })
}

fn nests(fields: &[Field]) -> Outcome<Box<[Nest]>> {
    let nests = fields.iter().enumerate().map(|(index, field)| {
        let is_variadic = field.arity != Declared::One;
        if is_variadic && index + 1 < fields.len() {
            return Err(invalid(format!("`{}` is variadic, so it must come last", field.name)));
        }
        let blocks = match field.constraint.as_call() {
            Some(("blocks", counts)) => Some((Numbers::compile(counts)?, field.constraint.clone())),
            Some(("any" | "unchecked" | "custom", _)) => None,
            _ => return Err(invalid(format!("`{}` is not a constraint on regions", field.constraint))),
        };
        Ok(Nest { name: field.name.as_str().into(), is_variadic, blocks })
    });
    nests.collect()
}

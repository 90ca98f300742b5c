//! The parts of an op, and how to find them among its operands and results.

use std::ops::Range;

use irglot_notation::{Arity as Declared, Expr, Field, OpDefinition};
use smallvec::SmallVec;

use crate::engine::compiler::{Compiler, Outcome, invalid};
use crate::engine::constant::{Memo, Name};
use crate::engine::constraint::{Constraint, Numbers};
use crate::engine::field::AttributeField;
use crate::engine::key::Part;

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
}

/// A named group of regions or successors.
pub(super) struct Nest {
    pub name: Box<str>,
    pub is_variadic: bool,
    /// How many blocks a region may have.
    pub blocks: Option<(Numbers, Expr)>,
}

/// Where each group ends.
pub(super) type Ends = SmallVec<[u32; 6]>;

pub(super) fn range(ends: &[u32], group: u8) -> Range<usize> {
    let start = group.checked_sub(1).map_or(0, |before| ends[usize::from(before)]);
    start as usize..ends[usize::from(group)] as usize
}

/// The operands or the results of an op.
pub(super) struct Values {
    pub groups: Box<[Group]>,
    /// The attribute that holds the size of each group.
    pub segments: Option<u8>,
}

impl Values {
    fn fixed_count(&self) -> usize {
        self.groups.iter().filter(|group| group.arity == Arity::One).count()
    }

    /// Divides `count` values among the groups. Without `sizes`, those of variable length get equal shares.
    pub fn divide(&self, count: usize, sizes: Option<&[i64]>) -> Option<Ends> {
        if self.segments.is_some() != sizes.is_some() || sizes.is_some_and(|it| it.len() != self.groups.len())
        {
            return None;
        }
        let fixed = self.fixed_count();
        let share = count.saturating_sub(fixed).checked_div(self.groups.len() - fixed).unwrap_or(0);
        let mut ends = Ends::new();
        let mut end = 0u32;
        for (index, group) in self.groups.iter().enumerate() {
            let size = match sizes {
                Some(sizes) => u32::try_from(sizes[index]).ok()?,
                None if group.arity == Arity::One => 1,
                None => share as u32,
            };
            if (group.arity == Arity::One && size != 1) || (group.arity == Arity::Optional && size > 1) {
                return None;
            }
            end = end.checked_add(size)?;
            ends.push(end);
        }
        (end as usize == count).then_some(ends)
    }

    /// The group of each of `count` values that the text lists together. Every value gets one, so that a
    /// wrong count is the verifier's to report.
    pub fn assign(&self, count: usize) -> impl Iterator<Item = u8> {
        let variable = self.groups.iter().position(|group| group.arity != Arity::One);
        let ends = self.divide(count, None);
        let surplus = count.saturating_sub(self.fixed_count());
        let last = self.groups.len().saturating_sub(1);
        (0..count).map(move |index| {
            let group = match (&ends, variable) {
                (Some(ends), _) => ends.partition_point(|&end| end as usize <= index),
                (None, Some(variable)) if index >= variable + surplus => index + 1 - surplus,
                (None, Some(variable)) => index.min(variable),
                (None, None) => index,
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
    pub regions: Box<[Nest]>,
    pub successors: Box<[Nest]>,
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
            Ok(Values { groups, segments })
        };
        Ok(Self {
            operands: values(&op.operands, "operand_segments", OPERAND_SEGMENTS)?,
            results: values(&op.results, "result_segments", RESULT_SEGMENTS)?,
            attributes: attributes.into(),
            regions: nests(&op.regions)?,
            successors: nests(&op.successors)?,
        })
    }

    pub fn find(&self, name: &str) -> Option<Part> {
        let group =
            |values: &Values| values.groups.iter().position(|it| &*it.name == name).map(|it| it as u8);
        let nest = |nests: &[Nest]| nests.iter().position(|it| &*it.name == name).map(|it| it as u8);
        (group(&self.operands).map(Part::Operand))
            .or_else(|| self.attribute_index(name).map(Part::Attribute))
            .or_else(|| group(&self.results).map(Part::Result))
            .or_else(|| nest(&self.regions).map(Part::Region))
            .or_else(|| nest(&self.successors).map(Part::Successor))
    }

    pub fn attribute_index(&self, name: &str) -> Option<u8> {
        self.attributes.iter().position(|it| &*it.name.text == name).map(|it| it as u8)
    }

    pub fn attribute(&self, index: u8) -> &AttributeField {
        &self.attributes[usize::from(index)]
    }

    /// The group of operands or results that `part` is.
    pub fn group(&self, part: Part) -> Option<&Group> {
        match part {
            Part::Operand(index) => self.operands.groups.get(usize::from(index)),
            Part::Result(index) => self.results.groups.get(usize::from(index)),
            _ => None,
        }
    }

    /// How many members `part` has.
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

//! Turns the parts that a custom form gave into an op.

use irglot_ir::Type;
use irglot_syntax::{Diagnostic, counted, limits};
use smallvec::SmallVec;

use super::OpBuilder;
use super::builder::members;
use super::inference::{Rule, Source, side_of};
use super::relation::{Term, Terms, TypeSource};
use super::signature::{Arity, Group, Values};
use crate::engine::codes;
use crate::engine::constraint::Subject;
use crate::engine::key::{Key, Part, Tag};
use crate::{Parser, Result};

/// Moves the items that were given as one list, `all`, into the groups of `values`.
fn distribute<T>(items: &mut [(Tag, T)], all: Part, values: &Values, group: fn(u8) -> Part) {
    let count = items.iter().filter(|(tag, _)| *tag == all.tag()).count();
    if count == 0 {
        return;
    }
    for ((tag, _), index) in items.iter_mut().filter(|(tag, _)| *tag == all.tag()).zip(values.assign(count)) {
        *tag = group(index).tag();
    }
}

/// Puts the members of each group together, in the order of the groups.
#[inline]
fn sort_by_part<T>(items: &mut [(Tag, T)]) {
    if !items.is_sorted_by_key(|(tag, _)| *tag) {
        items.sort_by_key(|(tag, _)| *tag);
    }
}

/// Splits off the members of `part` that sorted `items` start with.
#[inline]
fn take_members<'a, T>(items: &mut &'a [(Tag, T)], part: Part) -> &'a [(Tag, T)] {
    let (own, others) = items.split_at(items.iter().take_while(|(it, _)| *it == part.tag()).count());
    *items = others;
    own
}

/// How many of the sorted `items` each group of `values` has.
fn group_sizes<T>(mut items: &[(Tag, T)], values: &Values, group: fn(u8) -> Part) -> SmallVec<[i64; 8]> {
    let mut sizes = SmallVec::new();
    for index in 0..values.groups.len() as u8 {
        sizes.push(take_members(&mut items, group(index)).len() as i64);
    }
    sizes
}

impl<'c> OpBuilder<'c> {
    pub(super) fn finish(&mut self, parser: &mut Parser<'c>, rules: &[Rule]) -> Result {
        let (definition, signature) = (self.definition, &self.definition.signature);
        let lists_operands = self.given.operands.iter().any(|(tag, _)| *tag == Part::Operands.tag());
        let lists_results = self.given.is_typed(Part::Results);
        if lists_operands {
            distribute(&mut self.given.operands, Part::Operands, &signature.operands, Part::Operand);
        }
        if self.given.is_typed(Part::Operands) {
            self.distribute_operand_types()?;
        }
        if lists_results {
            distribute(&mut self.given.types, Part::Results, &signature.results, Part::Result);
            (0..signature.results.groups.len() as u8)
                .for_each(|group| self.given.set_typed(Part::Result(group)));
        }
        self.infer(rules);
        if definition.hooks.infer.is_none() {
            self.leave_types_unknown();
        }
        self.resolve_operands(parser)?;
        if let Some(infer) = definition.hooks.infer
            && !self.given.has_result_types()
        {
            infer(self)?;
            distribute(&mut self.given.types, Part::Results, &signature.results, Part::Result);
        }
        if let Some(finish) = definition.hooks.finish {
            finish(parser, self)?;
        }
        self.add_results(lists_results)?;
        self.set_sizes(!lists_operands, !lists_results);
        if signature.regions.len() + self.given.regions.len() + self.given.successors.len() > 0 {
            self.add_regions_and_successors(parser);
        }
        Ok(())
    }

    fn count_error(&self, operands: usize, types: usize) -> Diagnostic {
        let message = format!(
            "`{}` has {} here, but {}",
            self.name(),
            counted(operands, "operand"),
            counted(types, "type")
        );
        Diagnostic::syntax(codes::SIGNATURE, self.name_span(), message)
    }

    /// Gives each group of operands its share of the types that were listed for all.
    fn distribute_operand_types(&mut self) -> Result {
        let given = members(&self.given.types, Part::Operands).count();
        if given != self.given.operands.len() {
            return Err(self.count_error(self.given.operands.len(), given));
        }
        let mut groups: SmallVec<[Tag; 8]> = self.given.operands.iter().map(|(tag, _)| *tag).collect();
        groups.sort_unstable();
        for ((tag, _), group) in
            self.given.types.iter_mut().filter(|(tag, _)| *tag == Part::Operands.tag()).zip(groups)
        {
            *tag = group;
        }
        (0..self.definition.signature.operands.groups.len() as u8)
            .for_each(|group| self.given.set_typed(Part::Operand(group)));
        Ok(())
    }

    /// Applies rules until none finds another type.
    fn infer(&mut self, rules: &[Rule]) {
        loop {
            let (mut has_found, mut has_failed) = (false, false);
            for rule in rules {
                if !self.given.is_typed(rule.target) {
                    let is_found = self.apply(rule).is_some();
                    has_found |= is_found;
                    has_failed |= !is_found;
                }
            }
            if !(has_found && has_failed) {
                return;
            }
        }
    }

    /// A type that follows from an unknown one, or by a rule that the definition lacks, is unknown too.
    fn leave_types_unknown(&mut self) {
        let (definition, env) = (self.definition, self.env);
        if definition.library.hooks.is_closed
            && !self.given.types.iter().any(|&(_, ty)| env.doubts(env.context.ty(ty)))
        {
            return;
        }
        for part in definition.signature.value_parts() {
            let count = match part {
                Part::Operand(_) => TypeSource::count(self, part),
                _ => usize::from(definition.signature.arity(part) == Arity::One),
            };
            if !self.given.is_typed(part) && count > 0 {
                self.add_types(Key::of(part), std::iter::repeat_n(env.context.unknown_type(), count));
            }
        }
    }

    fn apply(&mut self, rule: &Rule) -> Option<()> {
        let (definition, env) = (self.definition, self.env);
        let group = definition.signature.group(rule.target)?;
        let ty = match rule.source {
            Source::SameAs(part) => self.types_of(part).next()?,
            Source::Built => group.built.ty(env.context, || group.constraint.built_type(env))?,
            Source::Side(relation, side) => {
                match side_of(&definition.relations, relation, side).evaluate(self, env)? {
                    Terms::One(Term::Type(ty)) => ty,
                    terms => return self.apply_terms(rule, group, &terms),
                }
            }
        };
        let count = if let Part::Operand(_) = rule.target {
            members(&self.given.operands, rule.target).count()
        } else {
            1
        };
        self.add_types(Key::of(rule.target), std::iter::repeat_n(ty, count));
        Some(())
    }

    fn apply_terms(&mut self, rule: &Rule, group: &Group, terms: &Terms<'c>) -> Option<()> {
        let count = match (rule.target, terms) {
            (Part::Operand(_), Terms::List(listed)) if matches!(group.arity, Arity::Variadic) => listed.len(),
            (Part::Operand(_), _) => TypeSource::count(self, rule.target),
            _ if group.arity == Arity::One => 1,
            _ => {
                usize::try_from(terms.len().unwrap_or(1)).ok().filter(|&count| count <= limits::EXPANSION)?
            }
        };
        let types: SmallVec<[Type<'c>; 4]> =
            (0..count).map(|index| terms.get(index)?.ty()).collect::<Option<_>>()?;
        self.add_types(Key::of(rule.target), types);
        Some(())
    }

    fn resolve_operands(&mut self, parser: &mut Parser<'c>) -> Result {
        sort_by_part(&mut self.given.operands);
        sort_by_part(&mut self.given.types);
        let (mut all_operands, mut all_types) = (&self.given.operands[..], &self.given.types[..]);
        // An op without operands has one group all the same, for those that it should not have.
        for group in 0..self.definition.signature.operands.groups.len().max(1) as u8 {
            let part = Part::Operand(group);
            let (operands, types) =
                (take_members(&mut all_operands, part), take_members(&mut all_types, part));
            if operands.len() != types.len() {
                let is_typed = self.given.is_typed(part);
                return Err(if is_typed {
                    self.count_error(operands.len(), types.len())
                } else {
                    self.untyped(part)
                });
            }
            for (&(_, operand), &(_, ty)) in operands.iter().zip(types) {
                parser.resolve(&mut self.state, operand, self.env.context.ty(ty))?;
            }
        }
        Ok(())
    }

    /// The error for a type that cannot be found, which is usually because of one that is given.
    fn untyped(&self, part: Part) -> Diagnostic {
        let signature = &self.definition.signature;
        let refused = |part: Part| {
            let constraint = &signature.group(part)?.constraint;
            let ty = self.types_of(part).find(|&ty| !constraint.allows(Subject::Type(ty), self.env))?;
            Some((part, ty))
        };
        let complaint = match signature.value_parts().find_map(refused) {
            Some((part, ty)) => self.definition.type_complaint(part, ty, self.env),
            None => format!(
                "gives no type for `{}`",
                signature.group(part).map_or("its operands", |group| &group.name)
            ),
        };
        Diagnostic::syntax(codes::CONSTRAINT, self.name_span(), format!("`{}` {complaint}", self.name()))
    }

    fn add_results(&mut self, lists_results: bool) -> Result {
        let signature = &self.definition.signature;
        for group in 0..signature.results.groups.len().max(1) as u8 {
            let (part, before) = (Part::Result(group), self.state.results.len());
            members(&self.given.types, part).for_each(|ty| self.state.results.push(self.env.context.ty(ty)));
            let is_lacking = self.state.results.len() == before && signature.arity(part) == Arity::One;
            if is_lacking && !lists_results && !self.given.is_typed(part) {
                return Err(self.untyped(part));
            }
        }
        Ok(())
    }

    fn set_sizes(&mut self, has_operand_groups: bool, has_result_groups: bool) {
        let signature = &self.definition.signature;
        if let Some(attribute) = signature.operands.segments.filter(|_| has_operand_groups) {
            let sizes = group_sizes(&self.given.operands, &signature.operands, Part::Operand);
            self.set(Key::of(Part::Attribute(attribute)), self.context().dense_array_attr(32, &sizes));
        }
        if let Some(attribute) = signature.results.segments.filter(|_| has_result_groups) {
            sort_by_part(&mut self.given.types);
            let first = self.given.types.partition_point(|(tag, _)| *tag < Part::Result(0).tag());
            let sizes = group_sizes(&self.given.types[first..], &signature.results, Part::Result);
            self.set(Key::of(Part::Attribute(attribute)), self.context().dense_array_attr(32, &sizes));
        }
        if !signature.operands.has_lists {
            return;
        }
        for (index, group) in signature.operands.groups.iter().enumerate() {
            let Arity::Nested(attribute) = group.arity else { continue };
            let lengths: SmallVec<[i64; 8]> =
                members(&self.given.lengths, Part::Operand(index as u8)).collect();
            let key = Key::of(Part::Attribute(attribute));
            // A hook may have set the lengths itself.
            if !lengths.is_empty() || self.get(key).is_none() {
                self.set(key, self.context().dense_array_attr(32, &lengths));
            }
        }
    }

    fn add_regions_and_successors(&mut self, parser: &mut Parser<'c>) {
        let signature = &self.definition.signature;
        if self.given.regions.iter().all(|(tag, _)| *tag != Part::Regions.tag()) {
            for (index, declared) in signature.regions.iter().enumerate() {
                let part = Part::Region(index as u8);
                if !declared.is_variadic && members(&self.given.regions, part).next().is_none() {
                    self.given.regions.push((part.tag(), parser.empty_region()));
                }
            }
        }
        sort_by_part(&mut self.given.regions);
        self.state.regions.extend(self.given.regions.iter().map(|(_, region)| region));
        sort_by_part(&mut self.given.successors);
        self.state.successors.extend(self.given.successors.iter().map(|(_, block)| block));
    }
}

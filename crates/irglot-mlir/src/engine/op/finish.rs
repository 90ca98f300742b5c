//! Turns the parts that a custom form gave into an op.

use irglot_ir::Type;
use irglot_syntax::{Diagnostic, counted, limits};
use smallvec::SmallVec;

use super::OpBuilder;
use super::builder::members;
use super::inference::{Rule, Source, side_of};
use super::relation::{Term, Terms, TypeSource};
use super::signature::{Arity, Values};
use crate::engine::codes;
use crate::engine::constraint::Subject;
use crate::engine::key::{Key, Part};
use crate::{Parser, Result};

/// Moves the items that were given as one list, `all`, into the groups of `values`.
fn distribute<T>(items: &mut [(Part, T)], all: Part, values: &Values, group: fn(u8) -> Part) {
    let count = items.iter().filter(|(part, _)| *part == all).count();
    for ((part, _), index) in items.iter_mut().filter(|(part, _)| *part == all).zip(values.assign(count)) {
        *part = group(index);
    }
}

impl<'c> OpBuilder<'c> {
    pub(super) fn finish(&mut self, parser: &mut Parser<'c>, rules: &[Rule]) -> Result {
        let (definition, signature) = (self.definition, &self.definition.signature);
        let lists_operands = self.operands.iter().any(|(part, _)| *part == Part::Operands);
        let lists_results = self.typed.contains(&Part::Results);
        if lists_operands {
            distribute(&mut self.operands, Part::Operands, &signature.operands, Part::Operand);
        }
        if self.typed.contains(&Part::Operands) {
            self.distribute_operand_types()?;
        }
        if lists_results {
            distribute(&mut self.types, Part::Results, &signature.results, Part::Result);
            self.typed.extend((0..signature.results.groups.len() as u8).map(Part::Result));
        }
        self.infer(rules);
        if definition.hooks.infer.is_none() {
            self.leave_types_unknown();
        }
        self.resolve_operands(parser)?;
        if let Some(infer) = definition.hooks.infer
            && !self.typed.iter().any(|part| matches!(part, Part::Result(_) | Part::Results))
        {
            infer(self)?;
            distribute(&mut self.types, Part::Results, &signature.results, Part::Result);
        }
        if let Some(finish) = definition.hooks.finish {
            finish(parser, self)?;
        }
        self.add_results(lists_results)?;
        self.set_sizes(!lists_operands, !lists_results);
        self.add_regions_and_successors(parser);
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
        let given = members(&self.types, Part::Operands).count();
        if given != self.operands.len() {
            return Err(self.count_error(self.operands.len(), given));
        }
        let mut groups: SmallVec<[Part; 8]> = self.operands.iter().map(|(part, _)| *part).collect();
        groups.sort_unstable();
        for ((part, _), group) in
            self.types.iter_mut().filter(|(part, _)| *part == Part::Operands).zip(groups)
        {
            *part = group;
        }
        self.typed.extend((0..self.definition.signature.operands.groups.len() as u8).map(Part::Operand));
        Ok(())
    }

    /// Applies rules until none finds another type.
    fn infer(&mut self, rules: &[Rule]) {
        loop {
            let (mut has_found, mut has_failed) = (false, false);
            for rule in rules {
                if !self.typed.contains(&rule.target) {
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
        if definition.library.hooks.is_closed && !self.types.iter().any(|&(_, ty)| env.doubts(ty)) {
            return;
        }
        for part in definition.signature.value_parts() {
            let count = match part {
                Part::Operand(_) => TypeSource::count(self, part),
                _ => usize::from(definition.signature.arity(part) == Arity::One),
            };
            if !self.typed.contains(&part) && count > 0 {
                self.add_types(Key::of(part), std::iter::repeat_n(env.context.unknown_type(), count));
            }
        }
    }

    fn apply(&mut self, rule: &Rule) -> Option<()> {
        let (definition, env) = (self.definition, self.env);
        let group = definition.signature.group(rule.target)?;
        let terms = match rule.source {
            Source::SameAs(part) => Terms::One(Term::Type(members(&self.types, part).next()?)),
            Source::Side(relation, side) => {
                side_of(&definition.relations, relation, side).evaluate(self, env)?
            }
            Source::Built => {
                Terms::One(Term::Type(group.built.ty(env.context, || group.constraint.built_type(env))?))
            }
        };
        let count = match (rule.target, &terms) {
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
        // An op without operands has one group all the same, for those that it should not have.
        for group in 0..self.definition.signature.operands.groups.len().max(1) as u8 {
            let part = Part::Operand(group);
            let (operands, types) = (members(&self.operands, part), members(&self.types, part));
            let counts = (operands.clone().count(), types.clone().count());
            if counts.0 != counts.1 {
                return Err(if self.typed.contains(&part) {
                    self.count_error(counts.0, counts.1)
                } else {
                    self.untyped(part)
                });
            }
            for (operand, ty) in operands.zip(types) {
                parser.resolve(&mut self.state, operand, ty)?;
            }
        }
        Ok(())
    }

    /// The error for a type that cannot be found, which is usually because of one that is given.
    fn untyped(&self, part: Part) -> Diagnostic {
        let signature = &self.definition.signature;
        let is_refused = |&&(part, ty): &&(Part, Type<'c>)| {
            signature.group(part).is_some_and(|group| !group.constraint.allows(Subject::Type(ty), self.env))
        };
        let complaint = match self.types.iter().find(is_refused) {
            Some(&(part, ty)) => self.definition.type_complaint(part, ty, self.env),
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
            self.state.results.extend(members(&self.types, part));
            let is_lacking = self.state.results.len() == before && signature.arity(part) == Arity::One;
            if is_lacking && !lists_results && !self.typed.contains(&part) {
                return Err(self.untyped(part));
            }
        }
        Ok(())
    }

    fn set_sizes(&mut self, has_operand_groups: bool, has_result_groups: bool) {
        let signature = &self.definition.signature;
        let mut set_segments = |values: &Values, group: fn(u8) -> Part, is_grouped: bool| {
            if let Some(index) = values.segments.filter(|_| is_grouped) {
                let size = |index| TypeSource::count(self, group(index)) as i64;
                let sizes: SmallVec<[i64; 8]> = (0..values.groups.len() as u8).map(size).collect();
                self.set(Key::of(Part::Attribute(index)), self.context().dense_array_attr(32, &sizes));
            }
        };
        set_segments(&signature.operands, Part::Operand, has_operand_groups);
        set_segments(&signature.results, Part::Result, has_result_groups);
        for (index, group) in signature.operands.groups.iter().enumerate() {
            let Arity::Nested(attribute) = group.arity else { continue };
            let lengths: SmallVec<[i64; 8]> = members(&self.lengths, Part::Operand(index as u8)).collect();
            let key = Key::of(Part::Attribute(attribute));
            // A hook may have set the lengths itself.
            if !lengths.is_empty() || self.get(key).is_none() {
                self.set(key, self.context().dense_array_attr(32, &lengths));
            }
        }
    }

    fn add_regions_and_successors(&mut self, parser: &mut Parser<'c>) {
        let signature = &self.definition.signature;
        if self.regions.iter().all(|(part, _)| *part != Part::Regions) {
            for (index, declared) in signature.regions.iter().enumerate() {
                let part = Part::Region(index as u8);
                if !declared.is_variadic && members(&self.regions, part).next().is_none() {
                    self.regions.push((part, parser.empty_region()));
                }
            }
        }
        self.regions.sort_by_key(|(part, _)| *part);
        self.state.regions.extend(self.regions.iter().map(|(_, region)| region));
        self.successors.sort_by_key(|(part, _)| *part);
        self.state.successors.extend(self.successors.iter().map(|(_, block)| block));
    }
}

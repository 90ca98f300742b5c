//! Turns the parts that a custom form gave into an op.

use irglot_ir::Type;
use irglot_syntax::{Diagnostic, counted, limits};
use smallvec::SmallVec;

use super::OpBuilder;
use super::given::{GivenGroup, members};
use super::inference::{Rule, Source, side_of};
use super::relation::{Term, Terms, TypeSource};
use super::signature::{Arity, Group};
use crate::engine::codes;
use crate::engine::constraint::Subject;
use crate::engine::key::{Key, Part};
use crate::{Parser, Result};

/// Puts the members of each group together, in the order of the groups.
fn sort_by_part<T>(items: &mut [(Part, T)]) {
    if items.len() > 1 {
        items.sort_by_key(|(part, _)| *part);
    }
}

impl<'c> OpBuilder<'c> {
    pub(super) fn finish(&mut self, parser: &mut Parser<'c>, rules: &[Rule]) -> Result {
        let (definition, signature) = (self.definition, &self.definition.signature);
        let all_operands = self.given.group(Part::Operands);
        let (lists_operands, lists_results) =
            (!all_operands.operands.is_empty(), self.given.group(Part::Results).is_typed);
        if lists_operands || all_operands.is_typed {
            self.distribute_operands()?;
        }
        if lists_results {
            self.distribute_results();
        }
        self.infer(parser, rules);
        if definition.hooks.infer.is_none() && self.lacks_types() {
            self.leave_types_unknown();
        }
        self.resolve_operands(parser)?;
        if let Some(infer) = definition.hooks.infer
            && !self.given.result_groups().iter().any(|group| group.is_typed)
        {
            infer(self)?;
            self.distribute_results();
        }
        if let Some(finish) = definition.hooks.finish {
            parser.depends_on_sizes();
            finish(parser, self)?;
        }
        self.add_results(lists_results)?;
        if let Some(attribute) = signature.operands.segments.filter(|_| !lists_operands) {
            self.set_sizes(attribute, Part::Operands);
        }
        if let Some(attribute) = signature.results.segments.filter(|_| !lists_results) {
            self.set_sizes(attribute, Part::Results);
        }
        if signature.operands.has_lists {
            self.set_lengths();
        }
        if signature.regions.len() + self.given.regions.len() + self.given.successors.len() > 0 {
            self.add_regions_and_successors(parser);
        }
        Ok(())
    }

    #[cold]
    fn count_error(&self, operands: usize, types: usize) -> Diagnostic {
        let message = format!(
            "`{}` has {} here, but {}",
            self.name(),
            counted(operands, "operand"),
            counted(types, "type")
        );
        Diagnostic::syntax(codes::SIGNATURE, self.name_span(), message)
    }

    /// Moves the operands, and then their types, that were given as one list into their groups.
    #[inline(never)]
    fn distribute_operands(&mut self) -> Result {
        let (all, groups) = self.given.listed_operands();
        let shares = self.definition.signature.operands.assign(all.operands.len());
        all.operands
            .drain(..)
            .zip(shares)
            .for_each(|(operand, group)| groups[usize::from(group)].operands.push(operand));
        if !all.is_typed {
            return Ok(());
        }
        let (operands, types) = (groups.iter().map(|group| group.operands.len()).sum(), all.types.len());
        if operands != types {
            return Err(self.count_error(operands, types));
        }
        let mut types = all.types.drain(..);
        for group in groups {
            group.types.extend(types.by_ref().take(group.operands.len()));
            group.is_typed = true;
        }
        Ok(())
    }

    /// Moves the types of the results, if they were given as one list, into their groups.
    #[inline(never)]
    fn distribute_results(&mut self) {
        let (all, groups) = self.given.listed_results();
        if let [only] = groups {
            all.types.iter().for_each(|&ty| only.types.push(ty));
        } else {
            let shares = self.definition.signature.results.assign(all.types.len());
            all.types.iter().zip(shares).for_each(|(&ty, group)| groups[usize::from(group)].types.push(ty));
        }
        all.types.clear();
        groups.iter_mut().for_each(|group| group.is_typed |= all.is_typed);
    }

    /// Applies rules until none finds another type.
    #[inline]
    fn infer(&mut self, parser: &mut Parser<'c>, rules: &[Rule]) {
        loop {
            let (mut has_found, mut has_failed) = (false, false);
            for rule in rules {
                if !self.given.group(rule.target).is_typed {
                    let is_found = self.apply(parser, rule).is_some();
                    has_found |= is_found;
                    has_failed |= !is_found;
                }
            }
            if !(has_found && has_failed) {
                return;
            }
        }
    }

    #[inline]
    fn lacks_types(&self) -> bool {
        let results = &self.given.result_groups()[..self.definition.signature.results.groups.len()];
        self.given.operand_groups().iter().any(|group| !group.is_typed & !group.operands.is_empty())
            || results.iter().any(|group| !group.is_typed)
    }

    /// A type that follows from an unknown one, or by a rule that the definition lacks, is unknown too.
    #[inline(never)]
    fn leave_types_unknown(&mut self) {
        let (definition, env) = (self.definition, self.env);
        let has_doubts = |group: &GivenGroup| group.types.iter().any(|&ty| env.doubts(env.context.ty(ty)));
        if definition.library.hooks.is_closed
            && !self.given.operand_groups().iter().chain(self.given.result_groups()).any(has_doubts)
        {
            return;
        }
        for part in definition.signature.value_parts() {
            let count = match part {
                Part::Operand(_) => TypeSource::count(self, part),
                _ => usize::from(definition.signature.arity(part) == Arity::One),
            };
            if !self.given.group(part).is_typed && count > 0 {
                self.given.add_types(part, env.context.unknown_type().id(), count);
            }
        }
    }

    #[inline(never)]
    fn apply(&mut self, parser: &mut Parser<'c>, rule: &Rule) -> Option<()> {
        let env = self.env;
        let (ty, is_from_group) = match rule.source {
            Source::SameAs(part) => (self.types_of(part).next()?, true),
            Source::Built => {
                let group = self.definition.signature.group(rule.target)?;
                (group.built.ty(env.context, || group.constraint.built_type(env))?, false)
            }
            Source::Side(.., Some(plain)) if let Some(ty) = plain.evaluate(self) => (ty, plain.is_of_group()),
            Source::Side(relation, side, _) => {
                parser.depends_on_sizes();
                return self.apply_side(rule, relation, side);
            }
        };
        // It could equal a written type by chance.
        if !is_from_group && ty.is_shaped() {
            parser.depends_on_sizes();
        }
        self.give_one_type(rule.target, ty);
        Some(())
    }

    /// Gives the type to every operand of a group, or makes one result of it.
    #[inline]
    fn give_one_type(&mut self, part: Part, ty: Type<'c>) {
        let count = if let Part::Operand(_) = part { self.given.group(part).operands.len() } else { 1 };
        self.given.add_types(part, ty.id(), count);
    }

    #[inline(never)]
    fn apply_side(&mut self, rule: &Rule, relation: usize, side: usize) -> Option<()> {
        let group = self.definition.signature.group(rule.target)?;
        match side_of(&self.definition.relations, relation, side).evaluate(self, self.env)? {
            Terms::One(Term::Type(ty)) => self.give_one_type(rule.target, ty),
            terms => self.apply_terms(rule, group, &terms)?,
        }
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
        self.given.add_each_type(rule.target, types);
        Some(())
    }

    #[inline]
    fn resolve_operands(&mut self, parser: &mut Parser<'c>) -> Result {
        for (index, GivenGroup { operands, types, is_typed }) in
            self.given.operand_groups().iter().enumerate()
        {
            // Downstream tests write the type of an optional operand that is absent.
            let is_absent = || {
                operands.is_empty()
                    && !self.definition.library.hooks.is_closed
                    && self.definition.signature.arity(Part::Operand(index as u8)) == Arity::Optional
            };
            if operands.len() != types.len() && !is_absent() {
                return Err(match is_typed {
                    true => self.count_error(operands.len(), types.len()),
                    false => self.untyped(Part::Operand(index as u8)),
                });
            }
            for (&operand, &ty) in operands.iter().zip(types) {
                parser.resolve(&mut self.state, operand, self.env.context.ty(ty))?;
            }
        }
        Ok(())
    }

    /// The error for a type that cannot be found, which is usually because of one that is given.
    #[cold]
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

    #[inline]
    fn add_results(&mut self, lists_results: bool) -> Result {
        for (index, group) in self.given.result_groups().iter().enumerate() {
            group.types.iter().for_each(|&ty| self.state.results.push(self.env.context.ty(ty)));
            let part = Part::Result(index as u8);
            if !group.is_typed && !lists_results && self.definition.signature.arity(part) == Arity::One {
                return Err(self.untyped(part));
            }
        }
        Ok(())
    }

    /// Sets the attribute that has the size of each group among `all` operands, or results.
    #[inline(never)]
    fn set_sizes(&mut self, attribute: u8, all: Part) {
        let (signature, mut sizes) = (&self.definition.signature, SmallVec::<[i64; 8]>::new());
        if all == Part::Operands {
            let groups = &self.given.operand_groups()[..signature.operands.groups.len()];
            groups.iter().for_each(|group| sizes.push(group.operands.len() as i64));
        } else {
            let groups = &self.given.result_groups()[..signature.results.groups.len()];
            groups.iter().for_each(|group| sizes.push(group.types.len() as i64));
        }
        self.set(Key::of(Part::Attribute(attribute)), self.context().dense_array_attr(32, &sizes));
    }

    #[inline(never)]
    fn set_lengths(&mut self) {
        let signature = &self.definition.signature;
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

    #[inline(never)]
    fn add_regions_and_successors(&mut self, parser: &mut Parser<'c>) {
        let signature = &self.definition.signature;
        if self.given.regions.iter().all(|(part, _)| *part != Part::Regions) {
            for (index, declared) in signature.regions.iter().enumerate() {
                let part = Part::Region(index as u8);
                if !declared.is_variadic && members(&self.given.regions, part).next().is_none() {
                    self.given.regions.push((part, parser.empty_region()));
                }
            }
        }
        sort_by_part(&mut self.given.regions);
        self.given.regions.iter().for_each(|&(_, region)| self.state.regions.push(region));
        sort_by_part(&mut self.given.successors);
        self.given.successors.iter().for_each(|&(_, block)| self.state.successors.push(block));
    }
}

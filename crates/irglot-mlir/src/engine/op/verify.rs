//! Verifies what a definition says of an op.
//!
//! [`DefinedOp::verify_shape`] depends only on the op's attributes and types, so its answer can be cached.
//! [`DefinedOp::verify_surroundings`] looks at regions, parents and whatever hooks like.

use irglot_ir::{Attr, Op, Type};
use irglot_notation::Expr;
use irglot_syntax::{Code, Diagnostic, counted};

use super::relation::{Relation, Term, Terms};
use super::signature::{Arity, Nest, Values};
use super::view::{Mismatch, OpView};
use super::{DefinedOp, OpInContext};
use crate::engine::compiler::Library;
use crate::engine::constant::Name;
use crate::engine::constraint::{Constraint, Subject};
use crate::engine::hooks::{Rule, VerifyOpInContext};
use crate::engine::key::Part;
use crate::engine::{Env, codes, wording};
use crate::{Result, Verifier};

#[cold]
fn error(code: Code, op: Op<'_>, predicate: String) -> Diagnostic {
    Diagnostic::verify(code, op.name_span(), format!("`{}` {predicate}", op.name()))
}

/// An op's properties and the numbers of its parts in one word, if they are few.
#[inline]
fn key_of_parts(op: Op<'_>) -> Option<u64> {
    let properties = op.properties_attr().map_or(0, |it| it.id().index() as u64 + 1);
    let counts = [op.operands().len(), op.results().len(), op.regions().len(), op.successors().len()];
    counts
        .into_iter()
        .try_fold(properties, |word, count| Some(word << 8 | u64::from(u8::try_from(count).ok()?)))
}

impl DefinedOp {
    #[cold]
    fn describe(&self, op: Op<'_>, mismatch: Mismatch) -> String {
        let signature = &self.signature;
        let name = |index: u8| &signature.attribute(index).name.text;
        let values = |values: &Values, count: usize, noun: &str| match values.segments {
            Some(sizes) => {
                format!("needs `{}` to divide its {} among its groups", name(sizes), counted(count, noun))
            }
            None => format!("needs {}, but has {count}", values.expected(noun)),
        };
        let nests = |nests: &[Nest], count: usize, noun: &str| match nests.last() {
            Some(last) if last.is_variadic => {
                format!("needs at least {}, but has {count}", counted(nests.len() - 1, noun))
            }
            _ => format!("needs {}, but has {count}", counted(nests.len(), noun)),
        };
        match mismatch {
            Mismatch::Operands => values(&signature.operands, op.operands().len(), "operand"),
            Mismatch::Results => values(&signature.results, op.results().len(), "result"),
            Mismatch::Regions => nests(&signature.regions, op.regions().len(), "region"),
            Mismatch::Successors => nests(&signature.successors, op.successors().len(), "successor"),
            Mismatch::Attribute(index) => format!("needs the attribute `{}`", name(index)),
            Mismatch::Lengths(index) => {
                format!("needs the lengths in `{}` to add up to its operands", name(index))
            }
        }
    }

    pub(super) fn verify_shape<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        let env = Env::of_verifier(verifier);
        let view = OpView::of_verified(op, self, env);
        // Ops that differ only in their types have the same parts, so the verdict on those is kept.
        let holds = || self.verify_parts(verifier, &view).is_ok();
        let is_known_to_hold = key_of_parts(op).is_some_and(|key| verifier.passed.remember(self, key, holds));
        if !is_known_to_hold {
            self.verify_parts(verifier, &view)?;
        }
        self.verify_types(verifier, &view)?;
        for (relation, source) in self.relations.iter().zip(&self.relation_sources) {
            if relation.check(&view, env) == Some(false) {
                return Err(broken_relation(&self.library, relation, source, &view));
            }
        }
        if let Some(need) = self.traits.type_rules.iter().find_map(|rule| rule.unmet_need(op))
            && !op.operands().types().chain(op.results().types()).any(|ty| env.doubts_part_of(ty))
        {
            return Err(error(codes::TYPE_RELATION, op, format!("needs {need}{}", its_types(&view))));
        }
        if self.hooks.verify.is_empty() || self.is_doubtful(verifier, &view) {
            return Ok(());
        }
        let mut rules = self.hooks.verify.iter().filter(|rule| !view.env().predates(rule.since));
        rules.try_for_each(|rule| (rule.verify)(&view))
    }

    /// Checks the numbers of the op's parts, and its properties.
    #[inline(never)]
    fn verify_parts(&self, verifier: &Verifier<'_>, view: &OpView<'_>) -> Result {
        view.check()
            .map_err(|mismatch| error(codes::SIGNATURE, view.op, self.describe(view.op, mismatch)))?;
        let context = view.env.context;
        let refused = view.op.properties().ids().iter().filter_map(|&(name, id)| {
            let (index, value) = (|| self.signature.attribute_index(context.name(name)), context.attr(id));
            let allows =
                || index().is_none_or(|index| self.signature.attribute(index).allows(value, view.env));
            let entry = (name.index() as u64) << 32 | id.index() as u64;
            if verifier.passed.remember(&*self.signature.attributes, entry, allows) {
                None
            } else {
                Some((index()?, value))
            }
        });
        if let Some((index, value)) = refused.min_by_key(|&(index, _)| index) {
            return Err(error(codes::CONSTRAINT, view.op, self.attribute_complaint(index, value, view.env)));
        }
        Ok(())
    }

    #[cold]
    fn attribute_complaint(&self, index: u8, value: Attr<'_>, env: Env<'_>) -> String {
        let field = self.signature.attribute(index);
        let wanted = wording::constraint(&self.library, &field.source);
        format!(
            "needs its attribute `{}` to be {wanted}, but it is {}",
            field.name.text,
            env.show_attr(value)
        )
    }

    fn verify_types(&self, verifier: &Verifier<'_>, view: &OpView<'_>) -> Result {
        view.try_each_value(|part, group, ty| {
            if matches!(group.constraint, Constraint::Any) || (group.takes_index & ty.is_index()) {
                return Ok(());
            }
            let allows = || group.constraint.allows(Subject::Type(ty), view.env);
            match verifier.passed.remember(group, ty.id().index() as u64, allows) {
                true => Ok(()),
                false => Err(error(codes::CONSTRAINT, view.op, self.type_complaint(part, ty, view.env))),
            }
        })
    }

    pub(super) fn type_complaint(&self, part: Part, ty: Type<'_>, env: Env<'_>) -> String {
        let Some(group) = self.signature.group(part) else { return String::new() };
        let role = if matches!(part, Part::Operand(_)) { "operand" } else { "result" };
        let wanted = wording::constraint(&self.library, &group.source);
        // "Its result `result`" or "`result0`" says no more than "its result".
        let is_only_one = matches!(part, Part::Operand(_)) && self.signature.operands.groups.len() == 1
            || matches!(part, Part::Result(_)) && self.signature.results.groups.len() == 1;
        let name = if is_only_one && group.name.starts_with(role) && group.arity == Arity::One {
            String::new()
        } else {
            format!(" `{}`", group.name)
        };
        format!("needs its {role}{name} to be {wanted}, but it is {}", env.show(ty))
    }

    /// Whether a constraint held only because a type or an attribute is unknown. Hooks rely on the
    /// constraints, so they do not run then.
    #[inline]
    fn is_doubtful(&self, verifier: &Verifier<'_>, view: &OpView<'_>) -> bool {
        verifier.meets_unknowns && self.has_doubtful_part(view)
    }

    fn has_doubtful_part(&self, view: &OpView<'_>) -> bool {
        let env = view.env;
        let mut types = view.operands().types().chain(view.results().types());
        types.any(|ty| env.doubts(ty) || env.doubts(ty.element_or_self()))
            || self.signature.attributes.iter().enumerate().any(|(index, field)| {
                view.attribute_at(index as u8)
                    .is_some_and(|value| value.has_unknown_part() && field.is_in_doubt(value, env))
            })
    }

    #[inline]
    pub(super) fn verify_surroundings<'m>(&'m self, verifier: &Verifier<'m>, op: Op<'m>) -> Result {
        if !self.traits.parents.is_empty() {
            self.verify_parent(op)?;
        }
        if !self.signature.regions.is_empty() {
            self.verify_blocks(op)?;
        }
        self.run(&self.hooks.verify_in_context, verifier, op)
    }

    #[inline(always)]
    pub(super) fn run<'m>(
        &'m self,
        hooks: &[Rule<VerifyOpInContext>],
        verifier: &Verifier<'m>,
        op: Op<'m>,
    ) -> Result {
        if hooks.is_empty() { Ok(()) } else { self.run_hooks(hooks, verifier, op) }
    }

    #[inline(never)]
    fn run_hooks<'m>(
        &'m self,
        hooks: &[Rule<VerifyOpInContext>],
        verifier: &Verifier<'m>,
        op: Op<'m>,
    ) -> Result {
        let view = OpInContext(OpView::of_verified(op, self, Env::of_verifier(verifier)));
        if self.is_doubtful(verifier, &view) {
            return Ok(());
        }
        let mut rules = hooks.iter().filter(|rule| !view.env().predates(rule.since));
        rules.try_for_each(|rule| (rule.verify)(&view, verifier))
    }

    #[inline(never)]
    fn verify_parent(&self, op: Op<'_>) -> Result {
        let parents = &self.traits.parents;
        let is_allowed = |parent: Op<'_>| {
            let name = parent.name_id();
            parents.iter().any(|allowed| allowed.id(op.context()) == name) || parent.is_opaque()
        };
        if op.parent().is_some_and(is_allowed) { Ok(()) } else { Err(misplaced(op, parents)) }
    }

    #[inline(never)]
    fn verify_blocks(&self, op: Op<'_>) -> Result {
        let fail = |predicate: String| Err(error(codes::STRUCTURE, op, predicate));
        let declared = &self.signature.regions;
        for (index, region) in op.regions().enumerate() {
            // Only the last group can be variadic.
            let Nest { name, blocks, .. } = &declared[index.min(declared.len() - 1)];
            let count = region.block_count();
            if let Some((_, source)) = blocks.as_ref().filter(|(allowed, _)| !allowed.contains(count as i64))
            {
                let wanted = wording::numbers_of(source.children(), "block");
                return fail(format!("needs its region `{name}` to have {wanted}, but it has {count}"));
            }
            if self.traits.is_single_block && count > 1 {
                return fail(format!("allows one block in its region `{name}`, but it has {count}"));
            }
            if self.traits.has_no_region_arguments && !region.arguments().is_empty() {
                return fail(format!("allows no arguments on its region `{name}`"));
            }
        }
        Ok(())
    }

    /// This comes after the ops inside, so that a misplaced terminator gets its own error.
    #[inline]
    pub(super) fn verify_implicit_terminators(&self, op: Op<'_>) -> Result {
        let Some(wanted) = &self.traits.implicit_terminator else { return Ok(()) };
        for region in op.regions() {
            if let Some(last) = region.entry().and_then(|entry| entry.last_op())
                && last.name_id() != wanted.id(op.context())
                && !last.is_opaque()
            {
                let message = format!("needs its region to end with `{}`", wanted.text);
                return Err(error(codes::STRUCTURE, op, message).with_note(last.name_span(), "it ends here"));
            }
        }
        Ok(())
    }
}

#[cold]
fn misplaced(op: Op<'_>, parents: &[Name]) -> Diagnostic {
    let names: Vec<&str> = parents.iter().map(|name| &*name.text).collect();
    error(codes::STRUCTURE, op, format!("must stand directly in `{}`", names.join("` or `")))
}

#[cold]
fn broken_relation(library: &Library, relation: &Relation, source: &Expr, view: &OpView<'_>) -> Diagnostic {
    let need = wording::relation(library, source);
    let message = match (side_values(relation, view).as_slice(), source.children()) {
        ([], _) => format!("needs {need}{}", its_types(view)),
        ([found, wanted], [Expr::Variable(name), rule @ Expr::Call(..)])
        | ([wanted, found], [rule @ Expr::Call(..), Expr::Variable(name)]) => {
            format!("needs its `{name}` to be {wanted} ({}), but it is {found}", wording::term(rule))
        }
        (values, _) => format!("needs {need}, but has {}", wording::listed(values, "and")),
    };
    error(codes::TYPE_RELATION, view.op, message)
}

/// The values of the sides of an equation that fails.
fn side_values(relation: &Relation, view: &OpView<'_>) -> Vec<String> {
    let Relation::Equal(sides, _) = relation else { return Vec::new() };
    let show = |term: &Term<'_>| match *term {
        Term::Type(ty) => view.show(ty),
        Term::Shape(shape) => format!("{shape:?}").replace(&irglot_ir::DYNAMIC.to_string(), "?"),
        Term::Number(number) => number.to_string(),
    };
    let sides = sides.iter().filter_map(|side| side.evaluate(view, view.env)).map(|terms| match &terms {
        Terms::One(term) => show(term),
        Terms::List(terms) => format!("({})", terms.iter().map(show).collect::<Vec<_>>().join(", ")),
        Terms::Repeated(term, count) => format!("{count} times {}", show(term)),
    });
    sides.collect()
}

/// The end of a message, with the first few distinct types of the op's operands and results.
#[cold]
fn its_types(view: &OpView<'_>) -> String {
    const MOST_SHOWN: usize = 4;
    let mut distinct = Vec::new();
    for ty in view.operands().types().chain(view.results().types()) {
        if distinct.len() < MOST_SHOWN && !distinct.contains(&ty) {
            distinct.push(ty);
        }
    }
    let shown: Vec<String> = distinct.into_iter().map(|ty| view.show(ty)).collect();
    format!(", but has {}", if shown.is_empty() { "none".to_owned() } else { wording::listed(&shown, "and") })
}

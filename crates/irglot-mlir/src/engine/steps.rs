//! The steps of an `upgrade` item. Each changes an op only if that has the old shape.

use irglot_ir::{Attr, DYNAMIC};
use irglot_notation::{Expr, Upgrade};

use super::compiler::{Outcome, invalid};
use super::draft::{Draft, Fate, SEGMENTS};
use super::hooks::{Hooks, UpgradeOp};
use crate::Release;

/// What turns an op of `release` into that of the next.
pub(crate) struct Steps {
    pub release: Release,
    steps: Vec<Step>,
}

enum Step {
    Become(String),
    Erase,
    Rename(String, String),
    Drop(String),
    Default(String, String),
    /// With the width, and the number that stood for a dynamic size.
    Array(String, u32, Option<i64>),
    Integer(String, u32),
    Enum(String, String),
    Constant(String, u32),
    /// `None` stands for all the other operands.
    Segments(Vec<Option<usize>>),
    /// The positions of the groups that are new, among this many.
    NewGroups(usize, Vec<usize>),
    Custom(UpgradeOp),
    Rule(UpgradeOp),
}

impl Steps {
    pub(super) fn compile(hooks: &Hooks, upgrade: &Upgrade) -> Outcome<Self> {
        let release = Release::new(upgrade.release).filter(|&release| release < Release::TODAY);
        let release =
            release.ok_or_else(|| invalid(format!("no op can be upgraded from {}", upgrade.release)))?;
        let step =
            |expr| Step::compile(hooks, expr).ok_or_else(|| invalid(format!("`{expr}` is not a step")));
        Ok(Self { release, steps: upgrade.steps.iter().map(step).collect::<Outcome<_>>()? })
    }

    /// Says whether the op was changed. With `only_syntax`, the steps that could also change an op of today are
    /// left out.
    pub fn apply(&self, op: &mut Draft<'_>, only_syntax: bool) -> bool {
        let before = op.edit_count;
        for step in &self.steps {
            if op.fate == Fate::Kept && !(only_syntax && matches!(step, Step::Rule(_) | Step::Drop(_))) {
                step.apply(op);
            }
        }
        op.edit_count > before
    }
}

impl Step {
    fn compile(hooks: &Hooks, expr: &Expr) -> Option<Self> {
        let (name, arguments) = expr.as_call()?;
        let word = |index: usize| Some(arguments.get(index)?.as_word()?.to_owned());
        let width = || word(1)?.strip_prefix('i')?.parse().ok().filter(|width| (1..=64).contains(width));
        let count =
            |expr: &Expr| if let Expr::Integer(count) = *expr { usize::try_from(count).ok() } else { None };
        Some(match (name, arguments) {
            ("become", [_]) => Self::Become(word(0)?),
            ("erase", []) => Self::Erase,
            ("rename", [_, _]) => Self::Rename(word(0)?, word(1)?),
            ("drop", [_]) => Self::Drop(word(0)?),
            ("default", [_, Expr::Literal(text)]) => Self::Default(word(0)?, text.clone()),
            ("array", [_, _]) => Self::Array(word(0)?, width()?, None),
            ("array", [_, _, Expr::Integer(dynamic)]) => Self::Array(word(0)?, width()?, Some(*dynamic)),
            ("integer", [_, _]) => Self::Integer(word(0)?, width()?),
            ("enum", [_, _]) => Self::Enum(word(0)?, word(1)?.strip_prefix('#')?.to_owned()),
            ("constant", [_, _]) => Self::Constant(word(0)?, width()?),
            ("segments", sizes) => Self::Segments(sizes.iter().map(count).collect()),
            ("new_groups", [total, positions @ ..]) => {
                Self::NewGroups(count(total)?, positions.iter().map(count).collect::<Option<_>>()?)
            }
            ("custom", [_]) => Self::Custom(hooks.find_upgrade(&word(0)?)?),
            ("rule", [_]) => Self::Rule(hooks.find_upgrade(&word(0)?)?),
            _ => return None,
        })
    }

    fn apply<'m>(&self, op: &mut Draft<'m>) -> Option<()> {
        let (context, env) = (op.context(), op.env());
        match self {
            Self::Become(name) => op.rename(name),
            Self::Erase if op.results().is_empty() => op.erase(),
            Self::Rename(old, new) => {
                let value = op.take(old)?;
                op.set(new, value);
            }
            Self::Drop(name) => _ = op.take(name),
            Self::Default(name, text) if op.get(name).is_none() => op.set(name, env.parse_attribute(text)?),
            Self::Array(name, width, dynamic) => {
                let is_list = op.get(name)?.as_i64s().is_none();
                let mut values = op.integers(name)?;
                values.iter_mut().filter(|it| is_list && Some(**it) == *dynamic).for_each(|it| *it = DYNAMIC);
                op.set(name, context.dense_array_attr(*width, &values));
            }
            Self::Integer(name, width) => {
                let value = op.get(name)?.as_i64()?;
                if !fits(value, *width) {
                    return op.give_up("an attribute is too large for today's type");
                }
                op.set(name, context.integer_attr(value, context.integer_type(*width)));
            }
            Self::Enum(name, attribute) => {
                let (value, definition) = (op.get(name)?, env.attr_definition(attribute)?);
                let case = |it: Attr<'m>| {
                    let written = it
                        .as_i64()
                        .map(Expr::Integer)
                        .or_else(|| Some(Expr::String(it.as_str()?.to_owned())));
                    definition.wrap(&written?, env)
                };
                op.set(
                    name,
                    match value.as_array() {
                        Some(members) => context.array_attr(members.map(case).collect::<Option<Vec<_>>>()?),
                        None => case(value)?,
                    },
                );
            }
            Self::Constant(name, width)
                if op.get(name).is_none() && op.operands().len() > op.env().operand_groups(op.name()) =>
            {
                let Some(value) = op.operands().last()?.constant().and_then(Attr::as_i64) else {
                    return op.give_up("an operand that is an attribute today is no constant");
                };
                op.operands_mut().pop();
                op.set(name, context.integer_attr(value, context.integer_type(*width)));
            }
            Self::Segments(sizes) if op.get(SEGMENTS).is_none() => {
                let rest = op.operands().len().checked_sub(sizes.iter().flatten().sum())?;
                op.set_segments(&sizes.iter().map(|size| size.unwrap_or(rest)).collect::<Vec<_>>());
            }
            Self::NewGroups(total, positions) => {
                let old = op.get(SEGMENTS)?.as_i64s().filter(|old| old.len() + positions.len() == *total)?;
                let mut old = old.iter().copied();
                let size = |index| if positions.contains(&index) { Some(0) } else { old.next() };
                let sizes: Vec<_> = (0..*total).map(size).collect::<Option<_>>()?;
                op.set(SEGMENTS, context.dense_array_attr(32, &sizes));
            }
            Self::Custom(hook) | Self::Rule(hook) => hook(op)?,
            Self::Erase | Self::Default(..) | Self::Constant(..) | Self::Segments(_) => {}
        }
        Some(())
    }
}

fn fits(value: i64, width: u32) -> bool {
    matches!(value >> (width - 1), 0 | -1)
}

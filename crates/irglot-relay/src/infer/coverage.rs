//! Finds a value that no arm of a `match` covers.
//!
//! The patterns form a matrix with a row for each arm. Its first column is split by constructor until no
//! column is left, and every value is covered, or no row is left, and the splits spell a value that is not.

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Span, Stage, limits, with_stack};

use crate::codes;
use crate::tree::{ConstructorId, Match, Module, Pattern, PatternKind};

/// The patterns still to look at, the next one last. `None` matches anything.
type Row<'p> = Vec<Option<&'p Pattern>>;

/// An uncovered value for each column, the first one last.
type Witness = Vec<String>;

struct OverBudget;

struct Search<'m> {
    module: &'m Module,
    budget: &'m mut usize,
}

pub(super) fn check(
    module: &Module,
    matching: &Match,
    span: Span,
    budget: &mut usize,
) -> Result<(), Diagnostic> {
    let rows = matching.arms.iter().map(|arm| vec![refutable(&arm.pattern)]).collect();
    match (Search { module, budget }).uncovered(rows, 1) {
        Ok(None) => Ok(()),
        Ok(Some(witness)) => {
            let error = Diagnostic::verify(
                codes::INCOMPLETE_MATCH,
                span,
                format!("no arm matches `{}`", witness.concat()),
            );
            Err(error.with_help("add that arm, or write `match?` to allow gaps"))
        }
        Err(OverBudget) => {
            Err(limits::exceeded(span, "steps to check a match", limits::EXPANSION).with_stage(Stage::Verify))
        }
    }
}

fn refutable(pattern: &Pattern) -> Option<&Pattern> {
    matches!(pattern.kind, PatternKind::Constructor(..) | PatternKind::Tuple(_)).then_some(pattern)
}

impl Search<'_> {
    fn spend(&mut self, work: usize) -> Result<(), OverBudget> {
        *self.budget = self.budget.checked_sub(work).ok_or(OverBudget)?;
        Ok(())
    }

    fn uncovered(&mut self, rows: Vec<Row>, columns: usize) -> Result<Option<Witness>, OverBudget> {
        if rows.is_empty() {
            return Ok(Some(vec!["_".to_owned(); columns]));
        }
        if rows.iter().any(|row| row.iter().rev().all(Option::is_none)) {
            return Ok(None);
        }
        let head = rows.iter().find_map(|row| row.last().copied().flatten());
        let mut groups: HashMap<Option<ConstructorId>, Vec<&Row>> = HashMap::default();
        for row in &rows {
            let constructor = match row.last() {
                Some(Some(Pattern { kind: PatternKind::Constructor(id, _), .. })) => Some(*id),
                _ => None,
            };
            groups.entry(constructor).or_default().push(row);
        }
        let group = |key| groups.get(&key).into_iter().flatten().copied();
        match head.map(|head| &head.kind) {
            Some(&PatternKind::Constructor(id, _)) => {
                let module = self.module;
                for &id in &module.data_type(module.constructor(id).data_type).constructors {
                    let constructor = module.constructor(id);
                    let fitting = group(Some(id)).chain(group(None));
                    if let Some(witness) =
                        self.split(fitting, columns, &constructor.name, constructor.fields.len())?
                    {
                        return Ok(Some(witness));
                    }
                }
                Ok(None)
            }
            Some(PatternKind::Tuple(fields)) => self.split(group(None), columns, "", fields.len()),
            _ => self.split(group(None), columns, "_", 0),
        }
    }

    /// Looks among the values whose first column is `name` with `arity` fields, which all `rows` accept.
    fn split<'p>(
        &mut self,
        rows: impl Iterator<Item = &'p Row<'p>>,
        columns: usize,
        name: &str,
        arity: usize,
    ) -> Result<Option<Witness>, OverBudget> {
        let mut opened = Vec::new();
        self.spend(1 + arity)?;
        for row in rows {
            self.spend(columns + arity)?;
            let mut row = row.clone();
            let fields = row.pop().flatten().map_or(&[][..], Pattern::parts);
            row.extend((0..arity).rev().map(|index| fields.get(index).and_then(refutable)));
            opened.push(row);
        }
        let Some(mut witness) = with_stack(|| self.uncovered(opened, columns - 1 + arity))? else {
            return Ok(None);
        };
        let fields: Vec<String> = witness.drain(columns - 1..).rev().collect();
        witness.push(if arity == 0 && !name.is_empty() {
            name.to_owned()
        } else {
            format!("{name}({})", fields.join(", "))
        });
        Ok(Some(witness))
    }
}

//! Counterexamples, as the evaluator replays them.

use std::fmt;

use irglot_alive::ast::{IntCondition, Operation, Tree, Type, ValueId};
use irglot_alive::typing::Typing;
use irglot_syntax::{Diagnostic, Span, with_stack};

use crate::codes;
use crate::refinement::Obligation;
use crate::semantics::{Lane, Meaning, scalars};
use crate::term::{Bits, Model, Tape, Term};

/// The way in which a target fails to refine its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It has undefined behaviour, or makes a call, where the source does not.
    UndefinedBehaviour,
    /// One side returns and the other does not.
    ReturnDomain,
    /// A value is poison only in the target.
    Poison,
    /// A value that the source has frozen can differ between uses in the target.
    Undef,
    /// A value is one that the source cannot have.
    Value,
    /// The calls leave memory in different states.
    Memory,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Fault::UndefinedBehaviour => "the target has undefined behaviour where the source has none",
            Fault::ReturnDomain => "only one of the source and the target returns",
            Fault::Poison => "the target is more poisonous than the source",
            Fault::Undef => "the target is more undefined than the source",
            Fault::Value => "the target computes a different value",
            Fault::Memory => "the target leaves memory in a different state",
        })
    }
}

/// A name with its value in a [`Counterexample`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The register or constant, or `result`.
    pub name: String,
    /// Its type in Alive's syntax, or `condition` for that of an `icmp`.
    pub ty: String,
    /// The value, with integers signed. A scalar in it may be `poison` or `undef`.
    pub decimal: String,
    /// The same as bit patterns.
    pub hex: String,
    span: Span,
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} = {}", self.ty, self.name, self.decimal)?;
        if self.hex == self.decimal { Ok(()) } else { write!(f, " ({})", self.hex) }
    }
}

/// Inputs on which the target does something that the source cannot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// What goes wrong.
    pub fault: Fault,
    /// The inputs, symbolic constants and open conditions.
    pub inputs: Vec<Binding>,
    /// The value that differs, in the source. If the source has a choice, this is one of those it has.
    pub source: Option<Binding>,
    /// The value that differs, in the target.
    pub target: Option<Binding>,
    /// The target's instruction at fault.
    span: Span,
    /// What that instruction does, if no value shows it.
    remark: Option<&'static str>,
}

enum Scalar {
    Bits(Bits),
    Poison,
    Undef,
}

impl Scalar {
    fn text(&self, ty: &Type, in_hex: bool) -> String {
        let width = ty.width().unwrap_or(1);
        match (self, ty) {
            (Scalar::Poison, _) => "poison".to_owned(),
            (Scalar::Undef, _) => "undef".to_owned(),
            (Scalar::Bits(bits), _) if in_hex => {
                format!("0x{:01$X}", bits.resize(width).unsigned(), width.div_ceil(4) as usize)
            }
            (Scalar::Bits(bits), Type::Float(format)) => bits.to_decimal(*format),
            (Scalar::Bits(bits), Type::Pointer) if bits.is_zero() => "null".to_owned(),
            (Scalar::Bits(bits), Type::Pointer) => {
                format!("{} in object {}", bits.resize(width).unsigned(), bits.shift_right(width).unsigned())
            }
            (Scalar::Bits(bits), Type::Int(1)) => bits.unsigned().to_string(),
            (Scalar::Bits(bits), _) => bits.signed().to_string(),
        }
    }
}

/// Puts the texts of scalars into the brackets of `ty`.
fn bracketed(ty: &Type, scalars: &mut impl Iterator<Item = String>) -> String {
    let (open, members, close): (_, Vec<&Type>, _) = match ty {
        Type::Vector(count, element) => ('<', vec![element; *count as usize], '>'),
        Type::Array(count, element) => ('[', vec![element; *count as usize], ']'),
        Type::Struct(members) => ('{', members.iter().collect(), '}'),
        _ => return scalars.next().unwrap_or_default(),
    };
    let members: Vec<String> =
        members.into_iter().map(|member| with_stack(|| bracketed(member, scalars))).collect();
    format!("{open}{}{close}", members.join(", "))
}

impl Counterexample {
    pub(crate) fn replay(
        tree: &Tree,
        typing: &Typing,
        meaning: &Meaning,
        failed: Obligation,
        model: &Model,
    ) -> Self {
        let terms = &meaning.terms;
        // Each lane comes with the condition that it is undef.
        let bind = |id: ValueId, lanes: Vec<(Lane, Term)>| {
            let roots: Vec<Term> =
                lanes.iter().flat_map(|(lane, undef)| [lane.bits, lane.poison, *undef]).collect();
            let mut tape = Tape::new(terms, &roots);
            tape.run_on(model);
            let scalar = |&(lane, undef): &(Lane, Term)| match (tape.holds(lane.poison), tape.holds(undef)) {
                (true, _) => Scalar::Poison,
                (_, true) => Scalar::Undef,
                _ => Scalar::Bits(tape.value(lane.bits).clone()),
            };
            let ty = &typing[id];
            let [decimal, hex] = [false, true].map(|in_hex| {
                bracketed(
                    ty,
                    &mut lanes
                        .iter()
                        .map(scalar)
                        .zip(scalars(ty))
                        .map(|(scalar, ty)| scalar.text(ty, in_hex)),
                )
            });
            let name = tree[id].name.as_deref().unwrap_or("result").to_owned();
            Binding { name, ty: ty.to_string(), decimal, hex, span: tree[id].span }
        };
        let input =
            |id| bind(id, meaning.inputs[&id].iter().map(|input| (input.lane, input.undef)).collect());
        let result = |id| bind(id, meaning.results[&id].iter().map(|&lane| (lane, Term::FALSE)).collect());
        let condition = |&(name, selector): &(&str, Term)| {
            let index = terms.evaluate(selector, model).word() as usize;
            let word = IntCondition::ALL.get(index).unwrap_or(&IntCondition::ALL[0]).word().to_owned();
            let (name, ty) = (name.to_owned(), "condition".to_owned());
            Binding { name, ty, decimal: word.clone(), hex: word, span: Span::default() }
        };

        let (source, mut target) = failed.compared;
        let mut remark = None;
        if failed.fault == Fault::UndefinedBehaviour {
            let culprit =
                meaning.target.undefined.iter().find(|&&(_, condition)| terms.holds(condition, model));
            target = culprit.map_or(target, |&(id, _)| id);
            remark = Some(match tree[target].instruction().map(|instruction| &instruction.operation) {
                Some(Operation::Call { .. }) => {
                    "the source makes no call with these arguments, attributes and memory"
                }
                _ => "this has undefined behaviour",
            });
        }
        let has_values = matches!(failed.fault, Fault::Poison | Fault::Undef | Fault::Value);
        Self {
            fault: failed.fault,
            inputs: tree.inputs().map(input).chain(meaning.conditions.iter().map(condition)).collect(),
            source: has_values.then(|| result(source)),
            target: has_values.then(|| result(target)),
            span: tree[target].span,
            remark: remark.or((failed.fault == Fault::Undef).then_some("which may change from use to use")),
        }
    }

    pub(crate) fn diagnostic(&self) -> Diagnostic {
        let mut diagnostic = Diagnostic::verify(codes::INCORRECT, self.span, self.fault.to_string());
        let mut story = Vec::new();
        if !self.inputs.is_empty() {
            let inputs: Vec<String> = self.inputs.iter().map(Binding::to_string).collect();
            story.push(format!("with {}", inputs.join(" and ")));
        }
        if let Some((source, target)) = self.source.as_ref().zip(self.target.as_ref()) {
            story.push(format!("the source has {source} but the target has {target}"));
            diagnostic = diagnostic.with_note(source.span, "the source's value");
        }
        story.extend(self.remark.map(str::to_owned));
        if story.is_empty() { diagnostic } else { diagnostic.with_help(story.join(", ")) }
    }
}

//! Counterexamples, as the evaluator replays them.

use std::fmt;

use irglot_syntax::{Diagnostic, Source, Span, with_stack};

use crate::codes;
use crate::program::{Input, InputKind, IntCondition, Program, Side, Type, ValueId, scalars};
use crate::refinement::Obligation;
use crate::semantics::{InputLane, Lane, Meaning, Run};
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
    /// Its type in the language of the rewrite, or `condition` for that of an `icmp`.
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
    /// The inputs, symbolic constants and open conditions, and what the source's calls give.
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

/// The evaluator's view of one model.
struct Replay<'a> {
    program: &'a Program,
    meaning: &'a Meaning,
    model: &'a Model,
}

impl Replay<'_> {
    fn holds(&self, condition: Term) -> bool {
        self.meaning.terms.holds(condition, self.model)
    }

    fn bind(&self, name: &str, ty: &Type, span: Span, lanes: &[InputLane]) -> Binding {
        let roots: Vec<Term> = lanes.iter().flat_map(|it| [it.lane.bits, it.lane.poison, it.undef]).collect();
        let mut tape = Tape::new(&self.meaning.terms, &roots);
        tape.run_on(self.model);
        let scalar =
            |&InputLane { lane, undef }: &InputLane| match (tape.holds(lane.poison), tape.holds(undef)) {
                (true, _) => Scalar::Poison,
                (_, true) => Scalar::Undef,
                _ => Scalar::Bits(tape.value(lane.bits).clone()),
            };
        let [decimal, hex] = [false, true].map(|in_hex| {
            let mut texts =
                lanes.iter().map(scalar).zip(scalars(ty)).map(|(scalar, ty)| scalar.text(ty, in_hex));
            bracketed(ty, &mut texts)
        });
        Binding { name: name.to_owned(), ty: (self.program.spell)(ty), decimal, hex, span }
    }

    fn input(&self, input: &Input, lanes: &[InputLane]) -> Option<Binding> {
        let name = input.name.as_deref()?;
        if input.kind != InputKind::Condition {
            return Some(self.bind(name, &input.ty, Span::default(), lanes));
        }
        let index = self.meaning.terms.evaluate(lanes[0].lane.bits, self.model).word() as usize;
        let word = IntCondition::ALL.get(index).unwrap_or(&IntCondition::ALL[0]).word().to_owned();
        let (name, ty) = (name.to_owned(), "condition".to_owned());
        Some(Binding { name, ty, decimal: word.clone(), hex: word, span: Span::default() })
    }

    fn inputs(&self) -> Vec<Binding> {
        let inputs = self.program.inputs.iter().zip(&self.meaning.inputs);
        let mut bindings: Vec<Binding> =
            inputs.filter_map(|(input, lanes)| self.input(input, lanes)).collect();
        for (call, is_made, lanes) in &self.meaning.call_results {
            let call = &self.program.source[*call];
            if !lanes.is_empty() && self.holds(*is_made) {
                bindings.push(self.bind(call.name.as_deref().unwrap_or("call"), &call.ty, call.span, lanes));
            }
        }
        bindings
    }

    /// A compared value, or else the one that is returned.
    fn value(&self, side: Side, run: &Run, compared: Option<ValueId>) -> Option<Binding> {
        let (id, lanes) = match compared {
            Some(id) => (id, run.values.get(&id)?),
            None => (run.exits.iter().find(|exit| self.holds(exit.0))?.1, run.result.as_ref()?),
        };
        let lanes: Vec<InputLane> =
            lanes.iter().map(|&lane: &Lane| InputLane { lane, undef: Term::FALSE }).collect();
        let value = &self.program.function(side)[id];
        Some(self.bind(value.name.as_deref().unwrap_or("result"), &value.ty, value.span, &lanes))
    }
}

impl Counterexample {
    pub(crate) fn replay(program: &Program, meaning: &Meaning, failed: &Obligation, model: &Model) -> Self {
        let replay = Replay { program, meaning, model };
        let source = replay.value(Side::Source, &meaning.source, failed.compared.map(|it| it.source));
        let target = replay.value(Side::Target, &meaning.target, failed.compared.map(|it| it.target));
        // A check of values also fails where the source's choices only lead to undefined behaviour in the target.
        let culprit = meaning.target.undefined.iter().find(|it| replay.holds(it.condition));
        let fault = if culprit.is_some() { Fault::UndefinedBehaviour } else { failed.fault };
        let has_values = matches!(fault, Fault::Poison | Fault::Undef | Fault::Value);
        let spans = culprit.map(|it| it.span).or(target.as_ref().map(|it| it.span));
        Self {
            fault,
            inputs: replay.inputs(),
            source: source.filter(|_| has_values),
            target: target.filter(|_| has_values),
            span: spans.unwrap_or(program.target.span),
            remark: culprit
                .map(|it| it.remark)
                .or((fault == Fault::Undef).then_some("which may change from use to use")),
        }
    }

    /// `elsewhere` is the file of the source, if the target is in another.
    pub(crate) fn diagnostic(&self, elsewhere: Option<&Source>) -> Diagnostic {
        let mut diagnostic = Diagnostic::verify(codes::INCORRECT, self.span, self.fault.to_string());
        let mut story = Vec::new();
        if !self.inputs.is_empty() {
            let inputs: Vec<String> = self.inputs.iter().map(Binding::to_string).collect();
            story.push(format!("with {}", inputs.join(" and ")));
        }
        if let Some((source, target)) = self.source.as_ref().zip(self.target.as_ref()) {
            let place = elsewhere
                .map(|file| format!(" at {}:{}", file.name(), file.line_number(source.span.start())));
            story.push(format!(
                "the source has {source}{} but the target has {target}",
                place.unwrap_or_default()
            ));
            if elsewhere.is_none() {
                diagnostic = diagnostic.with_note(source.span, "the source's value");
            }
        }
        story.extend(self.remark.map(str::to_owned));
        if story.is_empty() { diagnostic } else { diagnostic.with_help(story.join(", ")) }
    }
}

//! `async-start`, `async-update` and `async-done`. Operands and results may be bound late, a few at each step.

use irglot_shapes::{Result, require};
use irglot_syntax::Diagnostic;

use super::Verifier;
use super::rule::{Rule, fail};
use crate::codes::{ASYNC_CHAIN, OPERAND_COUNT};
use crate::dataflow::{AsyncChains, passes_its_operand_on};
use crate::opcode::Arity;
use crate::text::brief;
use crate::{Instruction, Opcode, Shape};

/// What the whole operation takes and gives.
struct Signature<'m> {
    parameters: Vec<&'m Shape>,
    result: &'m Shape,
}

/// The operands that a start or update has bound so far.
fn bound(step: Instruction<'_>) -> &[Shape] {
    step.shape().at(&[0]).and_then(Shape::members).unwrap_or_default()
}

fn is_prefix<'a>(part: &[Shape], whole: impl ExactSizeIterator<Item = &'a Shape>) -> bool {
    part.len() <= whole.len() && part.iter().zip(whole).all(|(part, whole)| part.is_compatible(whole))
}

impl<'m> Verifier<'m, '_> {
    pub(super) fn async_chains(&mut self) {
        let (module, chains) = (self.module, AsyncChains::of(self.module));
        let mut signatures = foldhash::HashMap::default();
        for start in module.instructions().filter(|start| start.opcode() == Opcode::AsyncStart) {
            match chains.ends.get(&start.id()) {
                Some(&end) => signatures
                    .extend(self.signature(start, module.instruction(end)).map(|found| (start.id(), found))),
                None => self.report(ASYNC_CHAIN, start, "nothing ends this operation"),
            }
        }
        for step in module.instructions().filter(|step| step.opcode().async_suffix().is_some()) {
            let start = if step.opcode() == Opcode::AsyncStart {
                Some(step.id())
            } else {
                chains.starts.get(&step.id()).copied()
            };
            let outcome = match start.map(|start| signatures.get(&start)) {
                Some(Some(signature)) => check_step(step, signature),
                Some(None) => Ok(()),
                None if step.opcode() == Opcode::AsyncDone => fail("no start leads to this end"),
                None => fail("this update does not lie between a start and an end"),
            };
            if let Err(error) = outcome {
                self.report(ASYNC_CHAIN, step, error);
            }
        }
    }

    /// Also checks what is wrapped.
    fn signature(&mut self, start: Instruction<'m>, end: Instruction<'m>) -> Option<Signature<'m>> {
        if let Some(wrapper) = start.wrapper() {
            let is_group = start.frontend_attribute("_collectives_group").is_some();
            let is_plumbing = |each: Instruction<'m>| {
                matches!(each.opcode(), Opcode::Parameter | Opcode::GetTupleElement)
                    || Some(each) == wrapper.root()
            };
            if !wrapper.instructions().all(is_plumbing)
                && !is_group
                && start.attributes().get("async_execution_thread").is_none()
            {
                let message = format!(
                    "on the main thread, `{}` can have only parameters and a root",
                    brief(wrapper.name())
                );
                self.report(ASYNC_CHAIN, start, message);
            }
            let parameters = wrapper.parameters().map(Instruction::shape).collect();
            return Some(Signature { parameters, result: wrapper.root()?.shape() });
        }
        let (last, result) = match end.opcode() {
            Opcode::While => (start, start.shape().at(&[1])?),
            _ => (end.operand(0)?, end.shape()),
        };
        let signature = Signature { parameters: bound(last).iter().collect(), result };
        let (opcode, count, span) = (start.wrapped_opcode()?, signature.parameters.len(), start.head_span());
        let fits = match opcode.arity() {
            Arity::Exactly(wanted) => count == wanted || opcode == Opcode::Parameter,
            Arity::AtLeast(wanted) => count >= wanted,
        };
        let mut attributes = start.attributes().clone();
        if !opcode.fields().iter().any(|field| field.name == ALIASING) {
            attributes.remove(ALIASING);
        }
        let rule = Rule {
            module: self.module,
            opcode,
            attributes: &attributes,
            operands: &signature.parameters,
            written: Some(signature.result),
        };
        let miscounted =
            || Diagnostic::verify(OPERAND_COUNT, span, format!("`{opcode}` cannot take {count} operands"));
        if let Err(error) = if fits { rule.check(span) } else { Err(miscounted()) } {
            self.diagnostics.push(error);
        }
        Some(signature)
    }
}

const ALIASING: &str = "output_to_operand_aliasing";

fn may_take_a_step(user: Instruction<'_>) -> bool {
    use Opcode::*;
    matches!(
        user.opcode(),
        AsyncStart | AsyncUpdate | AsyncDone | Call | Conditional | While | Tuple | GetTupleElement
    ) || passes_its_operand_on(user)
}

fn check_step(step: Instruction<'_>, signature: &Signature<'_>) -> Result<()> {
    let previous = step.operand(0).filter(|_| step.opcode() != Opcode::AsyncStart);
    let earlier = previous.map_or(0, |previous| bound(previous).len());
    if step.opcode() == Opcode::AsyncDone {
        let wanted = signature.parameters.len();
        require!(earlier == wanted, "only {earlier} of the operation's {wanted} operands are bound");
        let result = signature.result;
        require!(
            step.shape().is_compatible(result),
            "the operation gives {}, but {} is written",
            result.brief(),
            step.shape().brief()
        );
        return Ok(());
    }
    if let Some(user) = step.users().find(|&user| !may_take_a_step(user)) {
        return fail(format!("the operation has not ended where `{}` uses it", brief(user.name())));
    }
    let ends = step.users().filter(|user| user.opcode() == Opcode::AsyncDone).count();
    require!(ends <= 1, "{ends} instructions end this operation");
    require!(
        is_prefix(bound(step), signature.parameters.iter().copied()),
        "the operands in the shape are not the operation's"
    );
    let added: Vec<&Shape> =
        step.operands().skip(usize::from(previous.is_some())).map(Instruction::shape).collect();
    let newly_bound = bound(step).get(earlier..).unwrap_or_default();
    require!(
        newly_bound.len() == added.len() && is_prefix(newly_bound, added.into_iter()),
        "the operands are not those that the shape adds"
    );
    let result = step.shape().at(&[1]).unwrap_or(signature.result);
    let is_partial = |part: &[Shape]| is_prefix(part, signature.result.members().unwrap_or_default().iter());
    require!(
        result.is_compatible(signature.result) || result.members().is_some_and(is_partial),
        "the operation gives {}, but the shape has {}",
        signature.result.brief(),
        result.brief()
    );
    check_aliasing(step, previous, signature)
}

fn check_aliasing(
    step: Instruction<'_>,
    previous: Option<Instruction<'_>>,
    signature: &Signature<'_>,
) -> Result<()> {
    let is_of_wrapped = |opcode: Opcode| opcode.fields().iter().any(|field| field.name == ALIASING);
    if previous.is_none() && step.wrapper().is_none() && step.wrapped_opcode().is_some_and(is_of_wrapped) {
        return Ok(());
    }
    for alias in step.attributes().aliasing(ALIASING) {
        let output = match &alias.output[..] {
            [] => None,
            [1, path @ ..] => signature.result.at(path),
            path => step.shape().at(path),
        };
        let input = match previous {
            None => usize::try_from(alias.input)
                .ok()
                .and_then(|index| signature.parameters.get(index)?.at(&alias.input_path)),
            Some(previous) => {
                let is_context = alias.input == 0
                    && alias.output.first() == Some(&2)
                    && alias.input_path.first() == Some(&2);
                require!(is_context, "an update can alias only its context, to that of operand 0");
                previous.shape().at(&alias.input_path)
            }
        };
        let Some((output, input)) = output.zip(input) else {
            return fail(format!("the alias `{}` names a part that does not exist", brief(alias)));
        };
        let [output, input] = [output, input].map(|shape| shape.buffer_contents().unwrap_or(shape));
        require!(
            output.is_compatible(input),
            "the result's {} cannot alias an operand's {}",
            output.brief(),
            input.brief()
        );
    }
    Ok(())
}

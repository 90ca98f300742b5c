//! The concrete evaluator.

use foldhash::HashMap;

use super::{Bits, Op, Term, Terms, float};

/// Values of variables. A variable that is missing does not matter, and counts as zero.
pub(crate) type Model = HashMap<Term, Bits>;

/// Applies an operator. Arguments past its arity are ignored.
#[inline]
pub(crate) fn evaluate(op: Op, width: u32, a: &Bits, b: &Bits, c: &Bits) -> Bits {
    match op {
        Op::Constant(_) | Op::Variable => a.clone(),
        Op::Not => a.not(),
        Op::Neg => a.neg(),
        Op::And => a.and(b),
        Op::Or => a.or(b),
        Op::Xor => a.xor(b),
        Op::Add => a.add(b),
        Op::Mul => a.mul(b),
        Op::UDiv => a.udiv(b),
        Op::URem => a.urem(b),
        Op::Shl => a.shift_left(b.shift_amount()),
        Op::LShr => a.shift_right(b.shift_amount()),
        Op::AShr => a.shift_right_signed(b.shift_amount()),
        Op::Eq => Bits::from_bool(a == b),
        Op::ULt => Bits::from_bool(a.unsigned_less(b)),
        Op::SLt => Bits::from_bool(a.signed_less(b)),
        Op::Ite => if a.is_zero() { c } else { b }.clone(),
        Op::Concat => a.concat(b),
        Op::Extract(lowest) => a.shift_right(lowest).resize(width),
        Op::SignExtend => a.sign_extend(width),
        Op::Float(op, format) => float::evaluate(op, format, a, b, c),
    }
}

/// One operator of a [`Tape`], reading and writing its slots.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    op: Op,
    width: u32,
    arguments: [u32; 3],
    result: u32,
}

/// Terms laid out to be evaluated many times: a slot for each subterm, and the steps that fill them.
pub(crate) struct Tape {
    /// The term of each slot, in order.
    subterms: Vec<Term>,
    values: Vec<Bits>,
    steps: Vec<Step>,
    variables: Vec<usize>,
}

impl Tape {
    pub fn new(terms: &Terms, roots: &[Term]) -> Self {
        let subterms = terms.subterms(roots);
        let mut tape = Self { subterms, values: Vec::new(), steps: Vec::new(), variables: Vec::new() };
        for slot in 0..tape.subterms.len() {
            let term = tape.subterms[slot];
            let node = terms.node(term);
            tape.values.push(terms.as_constant(term).cloned().unwrap_or_else(|| Bits::zero(node.width)));
            match node.op {
                Op::Constant(_) => {}
                Op::Variable => tape.variables.push(slot),
                op => {
                    let arguments = node.slots.map(|argument| tape.slot(argument) as u32);
                    tape.steps.push(Step { op, width: node.width, arguments, result: slot as u32 });
                }
            }
        }
        tape
    }

    /// The slot of a subterm.
    pub fn slot(&self, term: Term) -> usize {
        self.subterms.partition_point(|&other| other < term)
    }

    /// The steps, each with the term it computes. A step comes after those of its arguments.
    pub fn steps(&self) -> impl Iterator<Item = (Term, Step)> {
        self.steps.iter().map(|step| (self.subterms[step.result as usize], *step))
    }

    #[inline]
    pub fn set(&mut self, slot: usize, value: Bits) {
        self.values[slot] = value;
    }

    #[inline]
    pub fn get(&self, slot: usize) -> &Bits {
        &self.values[slot]
    }

    pub fn value(&self, term: Term) -> &Bits {
        self.get(self.slot(term))
    }

    pub fn holds(&self, condition: Term) -> bool {
        !self.value(condition).is_zero()
    }

    #[inline]
    pub fn execute(&mut self, step: &Step) -> &Bits {
        let [a, b, c] = step.arguments.map(|slot| &self.values[slot as usize]);
        self.values[step.result as usize] = evaluate(step.op, step.width, a, b, c);
        &self.values[step.result as usize]
    }

    pub fn run(&mut self) {
        for index in 0..self.steps.len() {
            let step = self.steps[index];
            self.execute(&step);
        }
    }

    /// Gives the variables their values in `model`, and evaluates.
    pub fn run_on(&mut self, model: &Model) {
        for &slot in &self.variables {
            let width = self.values[slot].width();
            self.values[slot] = model.get(&self.subterms[slot]).cloned().unwrap_or_else(|| Bits::zero(width));
        }
        self.run();
    }

    /// The present values of the variables.
    pub fn model(&self) -> Model {
        self.variables.iter().map(|&slot| (self.subterms[slot], self.values[slot].clone())).collect()
    }
}

impl Terms {
    pub fn evaluate(&self, term: Term, model: &Model) -> Bits {
        let mut tape = Tape::new(self, &[term]);
        tape.run_on(model);
        tape.value(term).clone()
    }

    pub fn holds(&self, condition: Term, model: &Model) -> bool {
        !self.evaluate(condition, model).is_zero()
    }
}

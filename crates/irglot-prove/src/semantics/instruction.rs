//! Instructions on whole values: applying the scalar ones to each lane, and moving lanes about.

use super::{Encoder, Lane, Lifetime, cast, float, float_parts, integer};
use crate::program::{BlockId, Cast, Flag, Flags, FloatOp, FloatType, Instruction, IntCondition, Operation};
use crate::program::{Restriction, Type, ValueId, lane_width, scalars};
use crate::search::Cause;
use crate::term::{Term, Terms};

/// The format of a float, or of a vector of them.
pub(super) fn format_of(ty: &Type) -> FloatType {
    match ty.element() {
        Type::Float(format) => *format,
        other => unreachable!("the builder let {other} into a float instruction"),
    }
}

pub(super) fn pick(terms: &mut Terms, condition: Term, then: Lane, otherwise: Lane) -> Lane {
    Lane {
        bits: terms.ite(condition, then.bits, otherwise.bits),
        poison: terms.ite(condition, then.poison, otherwise.poison),
    }
}

fn poisoned_if(terms: &mut Terms, condition: Term, lane: Lane) -> Lane {
    Lane { poison: terms.or(condition, lane.poison), ..lane }
}

/// When an index into `count` lanes makes the result poison.
fn misses(terms: &mut Terms, index: Lane, count: usize) -> Term {
    let in_range = terms.is_below(index.bits, count as u32);
    let out_of_range = terms.not(in_range);
    terms.or(index.poison, out_of_range)
}

fn extract_element(terms: &mut Terms, vector: &[Lane], index: Lane) -> Lane {
    let mut found = vector[0];
    for (position, &lane) in (0..).zip(vector).skip(1) {
        let is_here = terms.equals_number(index.bits, position);
        found = pick(terms, is_here, lane, found);
    }
    let missed = misses(terms, index, vector.len());
    poisoned_if(terms, missed, found)
}

fn insert_element(terms: &mut Terms, vector: &[Lane], element: Lane, index: Lane) -> Vec<Lane> {
    let missed = misses(terms, index, vector.len());
    let lane = |(position, &old)| {
        let is_here = terms.equals_number(index.bits, position);
        let lane = pick(terms, is_here, element, old);
        poisoned_if(terms, missed, lane)
    };
    (0..).zip(vector).map(lane).collect()
}

fn restrict(terms: &mut Terms, restriction: &Restriction, scalar: &Type, lane: Lane) -> Lane {
    let forbidden = match restriction {
        Restriction::Ranges(ranges) => {
            let mut outside = Term::TRUE;
            for (low, high) in ranges {
                let (low, high) = (terms.constant(low.clone()), terms.constant(high.clone()));
                let (offset, length) = (terms.sub(lane.bits, low), terms.sub(high, low));
                let inside = terms.ult(offset, length);
                outside = terms.and_not(outside, inside);
            }
            outside
        }
        Restriction::NoClasses(mask) => {
            let mask = terms.number(32, *mask);
            float_parts::has_class(terms, format_of(scalar), lane.bits, mask)
        }
        Restriction::NonNull => {
            let address = cast::address(terms, lane.bits);
            terms.is_zero(address)
        }
    };
    poisoned_if(terms, forbidden, lane)
}

fn icmp(terms: &mut Terms, operation: &Operation, flags: Flags, ty: &Type, lanes: &[Lane]) -> Lane {
    let [x, y] = [lanes[0], lanes[1]].map(|lane| terms.resize(lane.bits, ty.width().unwrap_or(1)));
    let (x_sign, y_sign) = (terms.sign(x), terms.sign(y));
    let broken = if flags.has(Flag::SameSign) { terms.xor(x_sign, y_sign) } else { Term::FALSE };
    let poison = terms.any([lanes[0].poison, lanes[1].poison, broken]);
    if let Operation::ICmp(condition) = operation {
        return Lane { bits: integer::compare(terms, *condition, x, y), poison };
    }
    // A selector past the last condition means the first.
    let mut bits = integer::compare(terms, IntCondition::ALL[0], x, y);
    for (index, &condition) in (0..).zip(IntCondition::ALL).skip(1) {
        let selected = terms.equals_number(lanes[2].bits, index);
        let holds = integer::compare(terms, condition, x, y);
        bits = terms.ite(selected, holds, bits);
    }
    Lane { bits, poison }
}

impl<'p> Encoder<'p> {
    pub(super) fn instruction(
        &mut self,
        id: ValueId,
        instruction: &'p Instruction,
    ) -> Result<Vec<Lane>, Cause> {
        let (ty, flags) = (&self.function[id].ty, instruction.flags);
        if let Operation::Phi(sources) = &instruction.operation {
            let lanes = self.phi(sources, &instruction.operands);
            return Ok(self.flagged(flags, ty, lanes));
        }
        let operands: Vec<Vec<Lane>> = instruction.operands.iter().map(|&it| self.read(it)).collect();
        let exact = self.compute(id, instruction, &operands)?;
        let is_inexact = flags.intersection(Flags::INEXACT) != Flags::NONE && instruction.operation.rounds();
        Ok(if is_inexact { self.inexact(instruction, ty, operands.concat(), exact) } else { exact })
    }

    fn compute(
        &mut self,
        id: ValueId,
        instruction: &'p Instruction,
        operands: &[Vec<Lane>],
    ) -> Result<Vec<Lane>, Cause> {
        let (function, flags) = (self.function, instruction.flags);
        let result = &function[id].ty;
        let first = instruction.operands.first().map_or(&Type::Void, |&operand| &function[operand].ty);
        let terms = &mut self.meaning.terms;
        Ok(match &instruction.operation {
            Operation::Copy => operands[0].clone(),
            Operation::Freeze => self.freeze(&operands[0]),
            Operation::Sample => self.redraw(&operands[0], Lifetime::Fixed),
            Operation::WellDefined => {
                self.well_defined(&operands[0], "what is `noundef` here is undef or poison")
            }
            Operation::Assume => {
                let holds: Vec<Term> =
                    operands[0].iter().map(|it| terms.and_not(it.bits, it.poison)).collect();
                let holds = terms.all(holds);
                let fails = terms.not(holds);
                self.undefined_if(fails, "this has undefined behaviour");
                Vec::new()
            }
            Operation::Suppose => {
                self.meaning.assumptions.extend(operands[0].iter().map(|it| terms.or(it.bits, it.poison)));
                Vec::new()
            }
            Operation::TrueIfPoison => {
                operands[0].iter().map(|it| Lane::defined(terms.or(it.bits, it.poison))).collect()
            }
            Operation::Restrict(restriction) => {
                let lanes = scalars(first).into_iter().zip(&operands[0]);
                lanes.map(|(scalar, &lane)| restrict(terms, restriction, scalar, lane)).collect()
            }
            Operation::Call(callee) => {
                let arguments = operands.concat();
                let types = instruction.operands.iter().flat_map(|&operand| scalars(&function[operand].ty));
                let mut broken = Term::FALSE;
                for (ty, argument) in types.zip(&arguments) {
                    if let Type::Float(format) = ty {
                        let here = float::breaks_flags(terms, flags, *format, &[argument.bits]);
                        broken = terms.or(broken, here);
                    }
                }
                let lanes = self.call(id, callee, instruction, &arguments);
                let lanes = self.flagged(flags, result, lanes);
                lanes.into_iter().map(|lane| poisoned_if(self.terms(), broken, lane)).collect()
            }
            Operation::Select => {
                let conditions = operands[0].iter().cycle();
                let select = |(condition, (&then, &otherwise)): (&Lane, _)| {
                    let chosen = pick(terms, condition.bits, then, otherwise);
                    poisoned_if(terms, condition.poison, chosen)
                };
                let lanes = conditions.zip(operands[1].iter().zip(&operands[2])).map(select).collect();
                self.flagged(flags, result, lanes)
            }
            Operation::Cast(Cast::Bitcast) => {
                cast::bitcast(terms, &operands[0], lane_width(result.element()), flags.has(Flag::BigEndian))
            }
            Operation::Reduce(op) => {
                let step = |a, b: &Lane| integer::binary(terms, *op, flags, a, *b);
                vec![operands[0][1..].iter().fold(operands[0][0], step)]
            }
            Operation::FloatReduce(op) => {
                vec![self.reduce_floats(*op, flags, format_of(first), &operands.concat())?]
            }
            Operation::Gather(picks) => self.gather(picks, &operands.concat(), result),
            Operation::ExtractElement => vec![extract_element(terms, &operands[0], operands[1][0])],
            Operation::InsertElement => insert_element(terms, &operands[0], operands[1][0], operands[2][0]),
            _ => self.lanewise(instruction, first, result, operands)?,
        })
    }

    /// Each further pick of a lane is another use of it.
    fn gather(&mut self, picks: &[Option<usize>], lanes: &[Lane], result: &Type) -> Vec<Lane> {
        let (mut gathered, mut is_used) = (self.zeros(result, Term::TRUE), vec![false; lanes.len()]);
        for (lane, &pick) in gathered.iter_mut().zip(picks) {
            let Some(at) = pick else { continue };
            let was_used = std::mem::replace(&mut is_used[at], true);
            *lane = if was_used { self.redraw(&lanes[at..=at], Lifetime::Use)[0] } else { lanes[at] };
        }
        gathered
    }

    fn phi(&mut self, sources: &[BlockId], operands: &[ValueId]) -> Vec<Lane> {
        let mut merged: Vec<Lane> = Vec::new();
        for (source, &operand) in sources.iter().zip(operands) {
            let Some(&taken) = self.entries.get(source) else { continue };
            let mut lanes = self.read(operand);
            for (lane, &other) in lanes.iter_mut().zip(&merged) {
                *lane = pick(self.terms(), taken, *lane, other);
            }
            merged = lanes;
        }
        merged
    }

    /// The fast-math flags of an instruction that only passes a value on.
    fn flagged(&mut self, flags: Flags, ty: &Type, lanes: Vec<Lane>) -> Vec<Lane> {
        if flags == Flags::NONE {
            return lanes;
        }
        let lanes = scalars(ty).into_iter().zip(lanes);
        lanes.map(|(scalar, lane)| self.passed_on(flags, format_of(scalar), lane)).collect()
    }

    /// A scalar operand among vectors applies to every lane. A second result follows all lanes of the first.
    fn lanewise(
        &mut self,
        instruction: &Instruction,
        first: &Type,
        result: &Type,
        operands: &[Vec<Lane>],
    ) -> Result<Vec<Lane>, Cause> {
        let (mut results, mut seconds) = (Vec::new(), Vec::new());
        for index in 0..operands[0].len() {
            self.budget.check(&self.meaning.terms)?;
            let lanes: Vec<Lane> = operands.iter().map(|lanes| lanes[index.min(lanes.len() - 1)]).collect();
            let (lane, second) = match instruction.operation {
                Operation::Overflow(op) => integer::with_overflow(self.terms(), op, lanes[0], lanes[1]),
                Operation::Frexp => self.frexp(format_of(first), lanes[0]),
                _ => {
                    results.push(self.scalar(instruction, first.element(), result.element(), &lanes));
                    continue;
                }
            };
            results.push(lane);
            seconds.push(second);
        }
        Ok([results, seconds].concat())
    }

    fn scalar(&mut self, instruction: &Instruction, first: &Type, result: &Type, lanes: &[Lane]) -> Lane {
        const DIVISION: &str = "this divides by zero or by poison, or overflows";
        let (terms, flags) = (self.terms(), instruction.flags);
        match (&instruction.operation, lanes) {
            (Operation::Binary(op), &[a, b]) => {
                let lane = integer::binary(terms, *op, flags, a, b);
                if let Some(signed) = integer::division_sign(*op).filter(|_| !flags.has(Flag::Total)) {
                    let traps = integer::division_traps(terms, signed, a, b);
                    self.undefined_if(traps, DIVISION);
                }
                lane
            }
            (&Operation::RoundedDiv { signed, upward }, &[a, b]) => {
                let lane = integer::rounded_division(terms, signed, upward, a, b);
                let traps = integer::division_traps(terms, signed, a, b);
                self.undefined_if(traps, DIVISION);
                lane
            }
            (Operation::HighProduct { signed }, &[a, b]) => integer::high_product(terms, *signed, a, b),
            (Operation::CarrylessProduct, &[a, b]) => integer::carryless_product(terms, a, b),
            (Operation::Edge(op), &[a, flag]) => integer::edge(terms, *op, a, flag),
            (Operation::Unary(op), &[a]) => integer::unary(terms, *op, a),
            (Operation::Funnel(op), &[high, low, amount]) => integer::funnel(terms, *op, high, low, amount),
            (Operation::FixedPoint(op), &[a, b, scale]) => self.fixed_point(*op, a, b, scale),
            (Operation::ThreeWay { signed }, &[a, b]) => {
                integer::three_way(terms, *signed, lane_width(result), a, b)
            }
            (Operation::Float(op), _) => self.float(*op, flags, format_of(first), lanes),
            (Operation::Ldexp, &[a, power]) => self.ldexp(flags, format_of(first), a, power),
            (Operation::IsClass, &[a, mask]) => Lane {
                bits: float_parts::has_class(terms, format_of(first), a.bits, mask.bits),
                poison: terms.or(a.poison, mask.poison),
            },
            (Operation::Cast(op), &[a]) => self.cast(*op, flags, first, result, a),
            (operation @ (Operation::ICmp(_) | Operation::AnyICmp), _) => {
                icmp(terms, operation, flags, first, lanes)
            }
            (Operation::FCmp(condition), &[a, b]) => {
                float::compare(terms, *condition, flags, format_of(first), [a, b])
            }
            (other, _) => unreachable!("{other:?} does not work lane by lane"),
        }
    }

    fn reduce_floats(
        &mut self,
        op: FloatOp,
        flags: Flags,
        format: FloatType,
        lanes: &[Lane],
    ) -> Result<Lane, Cause> {
        if let &[lane] = lanes {
            return Ok(self.passed_on(flags, format, lane));
        }
        lanes[1..].iter().try_fold(lanes[0], |a, &b| {
            self.budget.check(&self.meaning.terms)?;
            Ok(self.float(op, flags, format, &[a, b]))
        })
    }
}

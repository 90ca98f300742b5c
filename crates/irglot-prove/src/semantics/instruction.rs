//! Instructions on whole values: applying the scalar ones to each lane, and moving lanes about.

use irglot_alive::ast::{CastOp, Comparison, Flag, Flags, FloatOp, FloatReduceOp, FloatType, Instruction};
use irglot_alive::ast::{IntCondition, Operation, POINTER_WIDTH, ThreeWayOp, Type};

use super::{Encoder, Lane, Lifetime, Origin, float, integer, lane_count, lane_width};
use crate::search::Cause;
use crate::term::{Term, Terms};

/// The format of a float, or of a vector of them.
fn format_of(ty: &Type) -> FloatType {
    match ty.element() {
        Type::Float(format) => *format,
        other => unreachable!("typing let {other} into a float instruction"),
    }
}

/// The first lane of the member at `path`.
fn offset_of(mut ty: &Type, path: &[u32]) -> usize {
    let mut offset = 0;
    for &index in path {
        let index = index as usize;
        (offset, ty) = match ty {
            Type::Array(_, element) => (offset + index * lane_count(element), &**element),
            Type::Struct(members) => {
                (offset + members[..index].iter().map(lane_count).sum::<usize>(), &members[index])
            }
            other => unreachable!("typing let {other} pass for an aggregate"),
        };
    }
    offset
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

/// Lane 0 is the least significant. A lane of the result is poison if it overlaps one that is.
fn bitcast(terms: &mut Terms, lanes: &[Lane], width: u32) -> Vec<Lane> {
    let from = terms.width(lanes[0].bits);
    let parts: Vec<Term> = lanes.iter().map(|lane| lane.bits).collect();
    let whole = terms.concat_all(&parts);
    let starts = (0..terms.width(whole)).step_by(width as usize);
    let lane = |start: u32| {
        let overlapped = &lanes[(start / from) as usize..(start + width).div_ceil(from) as usize];
        Lane {
            bits: terms.extract(whole, start, width),
            poison: terms.any(overlapped.iter().map(|lane| lane.poison)),
        }
    };
    starts.map(lane).collect()
}

/// When an index into `count` lanes makes the result poison.
fn misses(terms: &mut Terms, index: Lane, count: usize) -> Term {
    let in_range = terms.is_below(index.bits, count as u32);
    let out_of_range = terms.not(in_range);
    terms.or(index.poison, out_of_range)
}

impl<'t> Encoder<'t, '_> {
    pub(super) fn instruction(&mut self, instruction: &'t Instruction) -> Result<Vec<Lane>, Cause> {
        let typing = self.typing;
        let mut operands: Vec<Vec<Lane>> =
            instruction.operands.iter().map(|it| self.operand(it.expr)).collect();
        let result = &typing[self.current];
        let first = instruction.operands.first().map_or(&Type::Void, |operand| &typing[operand.expr]);
        let flags = instruction.flags;
        Ok(match &instruction.operation {
            Operation::Label(_) => Vec::new(),
            Operation::Copy | Operation::Return => operands.swap_remove(0),
            Operation::Assume | Operation::Unreachable => {
                let condition = operands.first().map_or(Lane::defined(Term::FALSE), |lanes| lanes[0]);
                let fails = self.terms().not(condition.bits);
                let fails = self.terms().or(condition.poison, fails);
                self.undefined_if(fails);
                Vec::new()
            }
            Operation::Call { callee, memory } => self.call(callee, *memory, instruction, &operands),
            Operation::Freeze => self.freeze(&operands[0]),
            Operation::Cast(CastOp::Bitcast) => {
                bitcast(self.terms(), &operands[0], lane_width(result.element()))
            }
            Operation::Reduce(op) => {
                let step =
                    |a, b: &Lane| integer::binary(self.terms(), integer::reduction_step(*op), flags, a, *b);
                vec![operands[0][1..].iter().fold(operands[0][0], step)]
            }
            Operation::FloatReduce(op) => {
                vec![self.reduce_floats(*op, flags, format_of(first), &operands[0])]
            }
            Operation::ExtractValue(path) => {
                operands[0][offset_of(first, path)..][..lane_count(result)].to_vec()
            }
            Operation::InsertValue(path) => {
                let mut aggregate = operands[0].clone();
                aggregate[offset_of(first, path)..][..operands[1].len()].copy_from_slice(&operands[1]);
                aggregate
            }
            Operation::ExtractElement => vec![self.extract_element(&operands[0], operands[1][0])],
            Operation::InsertElement => self.insert_element(&operands[0], operands[1][0], operands[2][0]),
            Operation::ShuffleVector(mask) => {
                let (lanes, poison) = (operands.concat(), self.poison(result.element())[0]);
                let lane = |&index| {
                    usize::try_from(index).ok().and_then(|index| lanes.get(index)).unwrap_or(&poison)
                };
                mask.iter().map(lane).copied().collect()
            }
            _ => self.lanewise(instruction, first, result, &operands)?,
        })
    }

    /// A scalar operand among vectors applies to every lane. A second result follows all lanes of the first.
    fn lanewise(
        &mut self,
        instruction: &'t Instruction,
        first: &Type,
        result: &Type,
        operands: &[Vec<Lane>],
    ) -> Result<Vec<Lane>, Cause> {
        let (mut results, mut seconds) = (Vec::new(), Vec::new());
        for index in 0..operands.iter().map(Vec::len).max().unwrap_or(0) {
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

    fn scalar(&mut self, instruction: &'t Instruction, first: &Type, result: &Type, lanes: &[Lane]) -> Lane {
        let (terms, flags) = (self.terms(), instruction.flags);
        match (&instruction.operation, lanes) {
            (Operation::Binary(op), &[a, b]) => {
                let (lane, traps) =
                    (integer::binary(terms, *op, flags, a, b), integer::traps(terms, *op, a, b));
                self.undefined_if(traps);
                lane
            }
            (Operation::Edge(op), &[a, flag]) => integer::edge(terms, *op, a, flag),
            (Operation::Unary(op), &[a]) => integer::unary(terms, *op, a),
            (Operation::Funnel(op), &[high, low, amount]) => integer::funnel(terms, *op, high, low, amount),
            (Operation::FixedPoint(op), &[a, b, scale]) => integer::fixed_point(terms, *op, a, b, scale),
            (Operation::ThreeWay(op), &[a, b]) => {
                integer::three_way(terms, *op == ThreeWayOp::Signed, lane_width(result), a, b)
            }
            (Operation::Float(op), _) => self.float(*op, flags, format_of(first), lanes),
            (Operation::Cast(op), &[a]) => self.cast(*op, flags, first, result, a),
            (Operation::ICmp(comparison), &[a, b]) => self.icmp(comparison, flags, first, a, b),
            (Operation::FCmp(condition), &[a, b]) => {
                float::compare(terms, *condition, flags, format_of(first), [a, b])
            }
            (Operation::Select, &[condition, then, otherwise]) => {
                let chosen = pick(terms, condition.bits, then, otherwise);
                poisoned_if(terms, condition.poison, chosen)
            }
            (other, _) => unreachable!("`{}` does not work lane by lane", other.opcode()),
        }
    }

    fn cast(&mut self, op: CastOp, flags: Flags, from: &Type, to: &Type, a: Lane) -> Lane {
        let (terms, width) = (self.terms(), lane_width(to));
        let bits = match op {
            CastOp::FPExt | CastOp::FPTrunc => return self.convert(flags, format_of(from), format_of(to), a),
            CastOp::FPToSI | CastOp::FPToUI => {
                return float::to_integer(terms, op == CastOp::FPToSI, format_of(from), width, a);
            }
            CastOp::SIToFP | CastOp::UIToFP => {
                float::from_integer(terms, op == CastOp::SIToFP, format_of(to), a.bits)
            }
            CastOp::PtrToInt => {
                let address = terms.resize(a.bits, POINTER_WIDTH);
                terms.resize(address, width)
            }
            _ => terms.extend(op == CastOp::SExt, a.bits, width),
        };
        let broken = |flag| match flag {
            Flag::NNeg => terms.sign(a.bits),
            Flag::Nsw | Flag::Nuw => integer::exceeds(terms, flag == Flag::Nsw, a.bits, width),
            _ => Term::FALSE,
        };
        let poison: Vec<Term> = flags.iter().map(broken).chain([a.poison]).collect();
        let lane = Lane { bits, poison: terms.any(poison) };
        match *to {
            Type::Float(format) => self.with_fast_math(flags, (format, format), &[lane], |_, bits| bits[0]),
            _ => lane,
        }
    }

    fn icmp(&mut self, comparison: &'t Comparison, flags: Flags, ty: &Type, a: Lane, b: Lane) -> Lane {
        let terms = self.terms();
        let [x, y] = [a, b].map(|lane| terms.resize(lane.bits, ty.width().unwrap_or(1)));
        let (x_sign, y_sign) = (terms.sign(x), terms.sign(y));
        let broken = if flags.has(Flag::SameSign) { terms.xor(x_sign, y_sign) } else { Term::FALSE };
        let poison = terms.any([a.poison, b.poison, broken]);
        let name = match comparison {
            Comparison::Known(condition) => {
                return Lane { bits: integer::compare(terms, *condition, x, y), poison };
            }
            Comparison::Named(name) => name,
            Comparison::Omitted => self.tree[self.current].name.as_deref().unwrap_or("icmp"),
        };
        let known = self.meaning.conditions.iter().find(|(known, _)| *known == name);
        let selector = known.map(|&(_, selector)| selector).unwrap_or_else(|| {
            let selector = self.meaning.terms.variable(4);
            self.meaning.conditions.push((name, selector));
            selector
        });
        // A selector past the last condition means the first.
        let terms = self.terms();
        let mut bits = integer::compare(terms, IntCondition::ALL[0], x, y);
        for (index, &condition) in (0..).zip(IntCondition::ALL).skip(1) {
            let (selected, holds) =
                (terms.equals_number(selector, index), integer::compare(terms, condition, x, y));
            bits = terms.ite(selected, holds, bits);
        }
        Lane { bits, poison }
    }

    fn freeze(&mut self, lanes: &[Lane]) -> Vec<Lane> {
        let settled = self.redraw(lanes, Lifetime::Fixed);
        let freeze = |Lane { bits, poison }| {
            let any = self.choose(self.meaning.terms.width(bits), Origin::Freeze, Lifetime::Fixed);
            Lane::defined(self.terms().ite(poison, any, bits))
        };
        settled.into_iter().map(freeze).collect()
    }

    fn reduce_floats(&mut self, op: FloatReduceOp, flags: Flags, format: FloatType, lanes: &[Lane]) -> Lane {
        let op = match op {
            FloatReduceOp::Min => FloatOp::Min,
            FloatReduceOp::Max => FloatOp::Max,
            FloatReduceOp::Minimum => FloatOp::Minimum,
            FloatReduceOp::Maximum => FloatOp::Maximum,
        };
        if lanes.len() == 1 {
            return self.with_fast_math(flags, (format, format), lanes, |_, operands| operands[0]);
        }
        lanes[1..].iter().fold(lanes[0], |a, &b| self.float(op, flags, format, &[a, b]))
    }

    fn extract_element(&mut self, vector: &[Lane], index: Lane) -> Lane {
        let terms = self.terms();
        let mut found = vector[0];
        for (position, &lane) in (0..).zip(vector).skip(1) {
            let is_here = terms.equals_number(index.bits, position);
            found = pick(terms, is_here, lane, found);
        }
        let missed = misses(terms, index, vector.len());
        poisoned_if(terms, missed, found)
    }

    fn insert_element(&mut self, vector: &[Lane], element: Lane, index: Lane) -> Vec<Lane> {
        let terms = self.terms();
        let missed = misses(terms, index, vector.len());
        let lane = |(position, &old)| {
            let is_here = terms.equals_number(index.bits, position);
            let lane = pick(terms, is_here, element, old);
            poisoned_if(terms, missed, lane)
        };
        (0..).zip(vector).map(lane).collect()
    }
}

//! What a program means, as terms.

mod call;
mod cast;
mod choice;
mod fixed_point;
mod float;
mod float_parts;
mod inexact;
mod instruction;
mod integer;
mod undef;

use foldhash::{HashMap, HashSet};
use irglot_syntax::{Span, with_stack};

use crate::Settings;
use crate::program::{BlockId, Definition, Exit, Function, InputKind, Program, Side, Type, ValueId};
use crate::program::{lane_count, lane_width, scalars};
use crate::search::{Budget, Cause};
use crate::term::{Term, Terms};
use call::Call;
pub(crate) use choice::{Choices, Lifetime, Origin};
use inexact::Inexact;
use instruction::pick;

/// The width of the number that stands for a state of memory.
const MEMORY_WIDTH: u32 = 32;

/// One scalar of a value. Vectors and aggregates are flat lists of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub bits: Term,
    pub poison: Term,
}

impl Lane {
    fn defined(bits: Term) -> Self {
        Self { bits, poison: Term::FALSE }
    }
}

/// One scalar that comes from outside: of an input, or of the result of a call.
#[derive(Clone, Copy)]
pub(crate) struct InputLane {
    pub lane: Lane,
    pub undef: Term,
}

/// A way to have undefined behaviour.
pub(crate) struct Undefined {
    pub condition: Term,
    pub span: Span,
    /// What happens there, as a sentence.
    pub remark: &'static str,
}

/// What running one side does.
pub(crate) struct Run {
    pub undefined: Vec<Undefined>,
    /// Whether every call so far has returned.
    pub returns: Term,
    pub memory: Term,
    /// The value of each instruction, for when it is reached.
    pub values: HashMap<ValueId, Vec<Lane>>,
    /// When each value is the one that is returned.
    pub exits: Vec<(Term, ValueId)>,
    pub result: Option<Vec<Lane>>,
}

/// Both sides of a program.
pub(crate) struct Meaning {
    pub terms: Terms,
    pub choices: Choices,
    pub inputs: Vec<Vec<InputLane>>,
    /// Each call in the source, with when it is made and what it gives.
    pub call_results: Vec<(ValueId, Term, Vec<InputLane>)>,
    /// The arguments of calls in the source, with those of the calls in the target that are likely to repeat them.
    pub repeated_arguments: Vec<(Lane, Lane)>,
    /// The bits that say whether an input or the result of a call is undef.
    pub undef_switches: Vec<Term>,
    /// The inputs whose own variable stands for one of their values even when they are undef.
    pub settled: HashSet<Term>,
    /// The precondition, and what the analyses promise.
    pub assumptions: Vec<Term>,
    pub source: Run,
    pub target: Run,
}

struct Encoder<'p> {
    function: &'p Function,
    settings: &'p Settings,
    budget: Budget<'p>,
    meaning: Meaning,
    side: Side,
    /// The instruction being encoded.
    span: Span,
    /// When the block being encoded is on the path through its function.
    on_path: Term,
    /// When each block that leads to it is left for it.
    entries: HashMap<BlockId, Term>,
    used: HashSet<ValueId>,
    calls: Vec<Call<'p>>,
    /// How many states of memory have a number.
    memories: u32,
    inexact: Vec<Inexact<'p>>,
}

impl Meaning {
    pub fn encode(program: &Program, settings: &Settings, budget: Budget) -> Result<Self, Cause> {
        let mut terms = Terms::new();
        let memory = terms.zero(MEMORY_WIDTH);
        let run = || Run {
            undefined: Vec::new(),
            returns: Term::TRUE,
            memory,
            values: HashMap::default(),
            exits: Vec::new(),
            result: None,
        };
        let meaning = Meaning {
            terms,
            choices: Choices::default(),
            inputs: Vec::new(),
            call_results: Vec::new(),
            repeated_arguments: Vec::new(),
            undef_switches: Vec::new(),
            settled: HashSet::default(),
            assumptions: Vec::new(),
            source: run(),
            target: run(),
        };
        let mut encoder = Encoder {
            function: &program.source,
            settings,
            budget,
            meaning,
            side: Side::Source,
            span: Span::default(),
            on_path: Term::TRUE,
            entries: HashMap::default(),
            used: HashSet::default(),
            calls: Vec::new(),
            memories: 0,
            inexact: Vec::new(),
        };
        for input in &program.inputs {
            budget.check(&encoder.meaning.terms)?;
            let is_register = input.kind == InputKind::Register;
            let lanes = encoder.unknown(
                &input.ty,
                is_register && settings.poison_inputs,
                is_register && settings.undef_inputs,
            );
            encoder.meaning.inputs.push(lanes);
        }
        encoder.encode_function()?;
        (encoder.function, encoder.side) = (&program.target, Side::Target);
        encoder.used.clear();
        encoder.encode_function()?;
        Ok(encoder.meaning)
    }
}

impl Encoder<'_> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.meaning.terms
    }

    fn run(&mut self) -> &mut Run {
        if self.side == Side::Source { &mut self.meaning.source } else { &mut self.meaning.target }
    }

    /// New variables for a value that comes from outside.
    fn unknown(&mut self, ty: &Type, may_be_poison: bool, may_be_undef: bool) -> Vec<InputLane> {
        let Meaning { terms, undef_switches, .. } = &mut self.meaning;
        let lane = |scalar| {
            let mut flag = |allowed: bool| if allowed { terms.variable(1) } else { Term::FALSE };
            let (poison, undef) = (flag(may_be_poison), flag(may_be_undef));
            undef_switches.extend(may_be_undef.then_some(undef));
            InputLane { lane: Lane { bits: terms.variable(lane_width(scalar)), poison }, undef }
        };
        scalars(ty).into_iter().map(lane).collect()
    }

    /// Only one path is taken, so the blocks can be encoded in a row, each under the condition that it is on the path.
    fn encode_function(&mut self) -> Result<(), Cause> {
        let function = self.function;
        // Each edge has the block that it leaves, when it is taken, and the memory there.
        let mut edges: HashMap<BlockId, Vec<(BlockId, Term, Term)>> = HashMap::default();
        let mut final_memory = None;
        for (index, &id) in function.order().iter().enumerate() {
            self.entries.clear();
            self.on_path = if index == 0 { Term::TRUE } else { Term::FALSE };
            let mut memory = None;
            for (from, taken, memory_there) in edges.remove(&id).unwrap_or_default() {
                let entry = self.entries.entry(from).or_insert(Term::FALSE);
                *entry = self.meaning.terms.or(*entry, taken);
                self.on_path = self.meaning.terms.or(self.on_path, taken);
                memory = Some(self.terms().ite(taken, memory_there, memory.unwrap_or(memory_there)));
            }
            self.run().memory = memory.unwrap_or(self.run().memory);
            for &value in &function[id].body {
                let Definition::Instruction(instruction) = &function[value].definition else { continue };
                self.span = function[value].span;
                let lanes = self.instruction(value, instruction)?;
                self.budget.check(&self.meaning.terms)?;
                self.run().values.insert(value, lanes);
            }
            self.span = function[id].exit_span;
            let (on_path, memory) = (self.on_path, self.run().memory);
            for (to, taken) in self.exit(&function[id].exit) {
                edges.entry(to).or_default().push((id, taken, memory));
            }
            if let Exit::Return(_) = function[id].exit {
                final_memory = Some(self.terms().ite(on_path, memory, final_memory.unwrap_or(memory)));
            }
            self.budget.check(&self.meaning.terms)?;
        }
        self.run().memory = final_memory.unwrap_or(self.run().memory);
        Ok(())
    }

    /// When each successor is gone to.
    fn exit(&mut self, exit: &Exit) -> Vec<(BlockId, Term)> {
        let mut edges = Vec::new();
        match exit {
            Exit::Unreachable => self.undefined_if(Term::TRUE, "this is reached"),
            Exit::Jump(to) => edges.push((*to, self.on_path)),
            Exit::Return(value) => {
                let (mut lanes, on_path) = (self.read(*value), self.on_path);
                for (lane, other) in lanes.iter_mut().zip(self.run().result.take().unwrap_or_default()) {
                    *lane = pick(self.terms(), on_path, *lane, other);
                }
                self.run().result = Some(lanes);
                self.run().exits.push((on_path, *value));
            }
            Exit::Switch { selector, cases, default } => {
                let lanes = self.read(*selector);
                let selector = self.well_defined(&lanes, "this branches on undef or poison")[0].bits;
                let (mut undecided, terms) = (self.on_path, self.terms());
                for (value, to) in cases {
                    let value = terms.constant(value.clone());
                    let matches = terms.eq(selector, value);
                    edges.push((*to, terms.and(undecided, matches)));
                    undecided = terms.and_not(undecided, matches);
                }
                edges.push((*default, undecided));
            }
        }
        edges
    }

    /// When the current instruction is executed.
    fn reached(&mut self) -> Term {
        let (on_path, returns) = (self.on_path, self.run().returns);
        self.terms().and(on_path, returns)
    }

    /// Records that the current instruction, if it is reached, has undefined behaviour under `condition`.
    fn undefined_if(&mut self, condition: Term, remark: &'static str) {
        let (span, reached) = (self.span, self.reached());
        let condition = self.terms().and(reached, condition);
        if condition != Term::FALSE {
            self.run().undefined.push(Undefined { condition, span, remark });
        }
    }

    fn choose(&mut self, width: u32, origin: Origin, lifetime: Lifetime) -> Term {
        self.meaning.choices.add(&mut self.meaning.terms, width, self.side, origin, lifetime)
    }

    /// Zeros that are poison or not.
    fn zeros(&mut self, ty: &Type, poison: Term) -> Vec<Lane> {
        let lane = |scalar| Lane { bits: self.terms().zero(lane_width(scalar)), poison };
        scalars(ty).into_iter().map(lane).collect()
    }

    /// One use of a value. Whatever is undef in it may differ from every other use.
    fn read(&mut self, id: ValueId) -> Vec<Lane> {
        let value = &self.function[id];
        match &value.definition {
            Definition::Input(index) => {
                let lanes = self.meaning.inputs[*index].clone();
                lanes.into_iter().map(|lane| self.draw(lane)).collect()
            }
            Definition::Constant(bits) => {
                vec![Lane::defined(self.terms().constant(bits.clone())); lane_count(&value.ty)]
            }
            Definition::Zero => self.zeros(&value.ty, Term::FALSE),
            Definition::Poison => self.zeros(&value.ty, Term::TRUE),
            Definition::Undef => {
                let lane =
                    |scalar| Lane::defined(self.choose(lane_width(scalar), Origin::Undef, Lifetime::Use));
                scalars(&value.ty).into_iter().map(lane).collect()
            }
            Definition::Aggregate(members) => {
                members.iter().flat_map(|&member| with_stack(|| self.read(member))).collect()
            }
            Definition::Instruction(_) | Definition::Forward(_) => {
                let lanes = self.run().values[&id].clone();
                if self.used.insert(id) { lanes } else { self.redraw(&lanes, Lifetime::Use) }
            }
        }
    }
}

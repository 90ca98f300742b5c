//! What a transformation means under one typing, as terms.

mod call;
mod choice;
mod constant;
mod float;
mod instruction;
mod integer;

use foldhash::HashMap;
use irglot_alive::ast::{
    Definition, ExprId, ExprKind, Function, Operation, POINTER_WIDTH, Tree, Type, ValueId,
};
use irglot_alive::typing::Typing;
use irglot_syntax::{limits, with_stack};

use crate::Settings;
use crate::search::{Budget, Cause};
use crate::term::{Term, Terms};
use call::Call;
pub(crate) use choice::{Choices, Lifetime, Origin, Side};

/// A pointer has these bits above its address, for the object it points into. Equal addresses are not equal pointers.
const PROVENANCE_WIDTH: u32 = 8;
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

/// One scalar of an input or a symbolic constant.
#[derive(Clone, Copy)]
pub(crate) struct InputLane {
    pub lane: Lane,
    pub undef: Term,
}

/// What running one side does, besides computing values.
pub(crate) struct Effects {
    /// When each instruction has undefined behaviour.
    pub undefined: Vec<(ValueId, Term)>,
    /// Whether every call so far has returned.
    pub returns: Term,
    pub memory: Term,
}

/// Both sides of a transformation.
pub(crate) struct Meaning<'t> {
    pub terms: Terms,
    pub choices: Choices,
    pub inputs: HashMap<ValueId, Vec<InputLane>>,
    /// The variable for each `icmp` condition that is left open.
    pub conditions: Vec<(&'t str, Term)>,
    /// The value of each instruction that is reached.
    pub results: HashMap<ValueId, Vec<Lane>>,
    /// The precondition, and what the analyses promise.
    pub assumptions: Vec<Term>,
    /// The values that `hasOneUse` frees from comparison.
    pub exempt: Vec<ValueId>,
    pub source: Effects,
    pub target: Effects,
}

struct Encoder<'t, 'e> {
    tree: &'t Tree,
    typing: &'e Typing,
    budget: Budget<'e>,
    meaning: Meaning<'t>,
    side: Side,
    /// The instruction being encoded.
    current: ValueId,
    used: Vec<bool>,
    calls: Vec<Call<'t>>,
    analyses: HashMap<(Function, ValueId), Term>,
}

/// The scalars of a type, in the order of its lanes.
pub(crate) fn scalars(ty: &Type) -> Vec<&Type> {
    with_stack(|| match ty {
        Type::Vector(count, element) | Type::Array(count, element) => {
            scalars(element).repeat(*count as usize)
        }
        Type::Struct(members) => members.iter().flat_map(scalars).collect(),
        Type::Void => Vec::new(),
        scalar => vec![scalar],
    })
}

fn lane_count(ty: &Type) -> usize {
    with_stack(|| match ty {
        Type::Vector(count, element) | Type::Array(count, element) => {
            lane_count(element).saturating_mul(*count as usize)
        }
        Type::Struct(members) => members.iter().map(lane_count).fold(0, usize::saturating_add),
        Type::Void => 0,
        _ => 1,
    })
}

fn lane_width(scalar: &Type) -> u32 {
    if *scalar == Type::Pointer { POINTER_WIDTH + PROVENANCE_WIDTH } else { scalar.width().unwrap_or(1) }
}

impl<'t> Meaning<'t> {
    pub fn encode(
        tree: &'t Tree,
        typing: &Typing,
        settings: &Settings,
        budget: Budget,
    ) -> Result<Self, Cause> {
        if typing.types().iter().any(|ty| lane_count(ty) > limits::PROOF_LANES) {
            return Err(Cause::Limit(format!("a value has more than {} elements", limits::PROOF_LANES)));
        }
        let mut terms = Terms::new();
        let memory = terms.zero(MEMORY_WIDTH);
        let effects = || Effects { undefined: Vec::new(), returns: Term::TRUE, memory };
        let meaning = Meaning {
            terms,
            choices: Choices::default(),
            inputs: HashMap::default(),
            conditions: Vec::new(),
            results: HashMap::default(),
            assumptions: Vec::new(),
            exempt: Vec::new(),
            source: effects(),
            target: effects(),
        };
        let mut encoder = Encoder {
            tree,
            typing,
            budget,
            meaning,
            side: Side::Source,
            current: ValueId(0),
            used: vec![false; tree.values.len()],
            calls: Vec::new(),
            analyses: HashMap::default(),
        };
        for input in tree.inputs() {
            budget.check(&encoder.meaning.terms)?;
            encoder.declare(input, settings);
        }
        encoder.run(&tree.source)?;
        if let Some(precondition) = tree.precondition {
            let holds = encoder.condition(precondition, true);
            encoder.meaning.assumptions.extend([holds.defined, holds.value]);
        }
        encoder.side = Side::Target;
        encoder.run(&tree.target)?;
        Ok(encoder.meaning)
    }
}

impl Encoder<'_, '_> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.meaning.terms
    }

    fn effects(&mut self) -> &mut Effects {
        if self.side == Side::Source { &mut self.meaning.source } else { &mut self.meaning.target }
    }

    fn declare(&mut self, input: ValueId, settings: &Settings) {
        let is_register = matches!(self.tree[input].definition, Definition::Input);
        let terms = &mut self.meaning.terms;
        let lane = |scalar| {
            let mut flag =
                |allowed: bool| if allowed && is_register { terms.variable(1) } else { Term::FALSE };
            let (poison, undef) = (flag(settings.poison_inputs), flag(settings.undef_inputs));
            InputLane { lane: Lane { bits: terms.variable(lane_width(scalar)), poison }, undef }
        };
        let lanes = scalars(&self.typing[input]).into_iter().map(lane).collect();
        self.meaning.inputs.insert(input, lanes);
    }

    fn run(&mut self, side: &[ValueId]) -> Result<(), Cause> {
        let tree = self.tree;
        for &id in side {
            let Some(instruction) = tree[id].instruction() else { continue };
            self.current = id;
            let lanes = self.instruction(instruction)?;
            self.budget.check(&self.meaning.terms)?;
            self.meaning.results.insert(id, lanes);
            if instruction.operation == Operation::Return {
                break;
            }
        }
        Ok(())
    }

    /// Records that the current instruction, if it is reached, has undefined behaviour under `condition`.
    fn undefined_if(&mut self, condition: Term) {
        let (id, reached) = (self.current, self.effects().returns);
        let condition = self.terms().and(reached, condition);
        if condition != Term::FALSE {
            self.effects().undefined.push((id, condition));
        }
    }

    fn choose(&mut self, width: u32, origin: Origin, lifetime: Lifetime) -> Term {
        self.meaning.choices.add(&mut self.meaning.terms, width, self.side, origin, lifetime)
    }

    fn poison(&mut self, ty: &Type) -> Vec<Lane> {
        let lane = |scalar| Lane { bits: self.terms().zero(lane_width(scalar)), poison: Term::TRUE };
        scalars(ty).into_iter().map(lane).collect()
    }

    fn operand(&mut self, expr: ExprId) -> Vec<Lane> {
        let (tree, ty) = (self.tree, &self.typing[expr]);
        match &tree[expr].kind {
            ExprKind::Value(value) => self.read(*value),
            ExprKind::Poison => self.poison(ty),
            ExprKind::Null => vec![Lane::defined(self.terms().zero(lane_width(ty)))],
            ExprKind::Undef => {
                let lane =
                    |scalar| Lane::defined(self.choose(lane_width(scalar), Origin::Undef, Lifetime::Use));
                scalars(ty).into_iter().map(lane).collect()
            }
            ExprKind::Vector(parts) | ExprKind::Array(parts) | ExprKind::Struct(parts) => {
                parts.iter().flat_map(|part| self.operand(part.expr)).collect()
            }
            _ => {
                let constant = self.number(expr);
                let undefined = self.terms().not(constant.defined);
                self.undefined_if(undefined);
                vec![Lane::defined(constant.value)]
            }
        }
    }

    /// One use of a value. Whatever is undef in it may differ from every other use.
    fn read(&mut self, value: ValueId) -> Vec<Lane> {
        if let Some(inputs) = self.meaning.inputs.get(&value).cloned() {
            return inputs.into_iter().map(|input| self.read_input(input)).collect();
        }
        let Some(lanes) = self.meaning.results.get(&value).cloned() else {
            // Only a precondition can name what stands after `ret`.
            return self.poison(&self.typing[value]);
        };
        if std::mem::replace(&mut self.used[value.0 as usize], true) {
            self.redraw(&lanes, Lifetime::Use)
        } else {
            lanes
        }
    }

    fn read_input(&mut self, InputLane { lane, undef }: InputLane) -> Lane {
        if undef == Term::FALSE {
            return lane;
        }
        let width = self.terms().width(lane.bits);
        let choice = self.choose(width, Origin::Input(lane.bits), Lifetime::Use);
        Lane { bits: self.terms().ite(undef, choice, lane.bits), ..lane }
    }

    /// `lanes` with new choices, of the given lifetime, for its undefs.
    fn redraw(&mut self, lanes: &[Lane], lifetime: Lifetime) -> Vec<Lane> {
        let Meaning { terms, choices, .. } = &mut self.meaning;
        let roots: Vec<Term> = lanes.iter().flat_map(|lane| [lane.bits, lane.poison]).collect();
        let redrawn = choices.redraw(terms, &roots, |choice| {
            (choice.side == self.side && choice.lifetime == Lifetime::Use).then_some(lifetime)
        });
        redrawn.chunks(2).map(|pair| Lane { bits: pair[0], poison: pair[1] }).collect()
    }
}

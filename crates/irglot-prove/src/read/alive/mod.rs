//! An Alive transformation, under one typing, as a program.

mod constant;
mod precondition;

use foldhash::{HashMap, HashSet};
use irglot_alive::ast::{self, CastOp, Comparison, ExprId, ExprKind, Tree};
use irglot_alive::typing::Typing;

use super::intrinsics;
use crate::program::{Builder, Callee, Cast, Compared, Exit, Flags, Input, InputKind, Operation, Program};
use crate::program::{Read, Side, Type, ValueId};

/// The inputs, and the copies in the target that see what their originals see and so need no proof.
fn unchanged_copies(tree: &Tree) -> HashSet<ast::ValueId> {
    let mut unchanged: HashSet<ast::ValueId> = tree.inputs().collect();
    for (id, instruction) in tree.instructions(&tree.target) {
        let mut operands = instruction.operands.iter().flat_map(|operand| tree.mentions(operand.expr));
        let is_call = matches!(instruction.operation, ast::Operation::Call { .. });
        if instruction.copy_of.is_some() && !is_call && operands.all(|value| unchanged.contains(&value)) {
            unchanged.insert(id);
        }
    }
    unchanged
}

/// Whether a proof for scalars carries over to vectors, because no lane can influence another.
pub(crate) fn is_lanewise(tree: &Tree, undef_inputs: bool) -> bool {
    use ast::Operation as O;
    let has = |test: fn(&O) -> bool| {
        tree.values.iter().filter_map(|it| it.instruction()).any(|it| test(&it.operation))
    };
    let has_undef = undef_inputs || tree.expressions.iter().any(|expr| matches!(expr.kind, ExprKind::Undef));
    let has_choices = has_undef || has(|it| matches!(it, O::Freeze | O::Float(_) | O::Frexp));
    // All lanes share a scalar operand, and with it the choices that it was made from.
    let shares_scalars = has(|it| matches!(it, O::Select | O::Edge(_) | O::FixedPoint(_)));
    let mixes_lanes = has(|it| matches!(it, O::Call { .. } | O::Cast(CastOp::Bitcast)));
    !(mixes_lanes || shares_scalars && has_choices)
}

/// One side, as far as it is built.
struct Half {
    builder: Builder,
    values: HashMap<ast::ValueId, ValueId>,
}

/// An input that the text does not declare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Implicit<'t> {
    /// The condition of the `icmp`s of this name.
    Condition(&'t str),
    HasOneUse(ast::ValueId),
    /// What an analysis reports about a register.
    Report(ast::Function, ast::ValueId),
    /// The same about an expression.
    ExpressionReport(ExprId),
}

struct Lowering<'t> {
    tree: &'t Tree,
    typing: &'t Typing,
    inputs: Vec<Input>,
    declared: HashMap<ast::ValueId, usize>,
    implicit: HashMap<Implicit<'t>, usize>,
    source: Half,
    target: Half,
    side: Side,
}

/// With `root_only`, only the results are compared.
pub(crate) fn lower(tree: &Tree, typing: &Typing, root_only: bool) -> Read<Program> {
    let half = || Half { builder: Builder::new(tree.heading, Type::to_string), values: HashMap::default() };
    let (source, target) = (half(), half());
    typing.types().iter().try_for_each(|ty| source.builder.check_size(ty))?;
    let input = |id: ast::ValueId| {
        let is_register = matches!(tree[id].definition, ast::Definition::Input);
        let kind = if is_register { InputKind::Register } else { InputKind::Defined };
        Input { name: tree[id].name.clone(), ty: typing[id].clone(), kind }
    };
    let mut lowering = Lowering {
        tree,
        typing,
        inputs: tree.inputs().map(input).collect(),
        declared: tree.inputs().zip(0..).collect(),
        implicit: HashMap::default(),
        source,
        target,
        side: Side::Source,
    };
    lowering.statements(&tree.source)?;
    if let Some(precondition) = tree.precondition {
        lowering.precondition(precondition)?;
    }
    lowering.side = Side::Target;
    lowering.statements(&tree.target)?;
    Ok(Program {
        compared: if root_only { Vec::new() } else { lowering.namesakes() },
        inputs: lowering.inputs,
        source: lowering.source.builder.finish()?,
        target: lowering.target.builder.finish()?,
        spell: Type::to_string,
    })
}

impl<'t> Lowering<'t> {
    fn half(&mut self) -> &mut Half {
        if self.side == Side::Source { &mut self.source } else { &mut self.target }
    }

    fn builder(&mut self) -> &mut Builder {
        &mut self.half().builder
    }

    fn namesakes(&self) -> Vec<Compared> {
        let tree = self.tree;
        let (roots, unchanged) =
            (tree.root(&tree.source).zip(tree.root(&tree.target)), unchanged_copies(tree));
        let compared = |(source, target)| {
            Some(Compared {
                source: *self.source.values.get(&source)?,
                target: *self.target.values.get(&target)?,
                unless: self.implicit.get(&Implicit::HasOneUse(source)).copied(),
            })
        };
        let pairs = tree.namesakes().into_iter();
        pairs
            .filter(|pair| Some(*pair) != roots && !unchanged.contains(&pair.1))
            .filter_map(compared)
            .collect()
    }

    fn implicit_input(&mut self, key: Implicit<'t>, ty: Type) -> ValueId {
        let index = *self.implicit.entry(key).or_insert_with(|| {
            let (name, kind) = match key {
                Implicit::Condition(name) => (Some(name.into()), InputKind::Condition),
                _ => (None, InputKind::Defined),
            };
            self.inputs.push(Input { name, ty: ty.clone(), kind });
            self.inputs.len() - 1
        });
        self.builder().input(index, ty)
    }

    fn statements(&mut self, side: &'t [ast::ValueId]) -> Read<()> {
        let tree = self.tree;
        for (id, instruction) in tree.instructions(side) {
            if let ast::Operation::Label(_) = instruction.operation {
                continue;
            }
            self.builder().span = tree[id].span;
            let value = self.instruction(id, instruction)?;
            if let Some(name) = &tree[id].name {
                self.builder().name(value, name.clone());
            }
            self.half().values.insert(id, value);
            if instruction.operation == ast::Operation::Return {
                break;
            }
        }
        let result = tree.root(side).map(|root| self.value(root));
        self.builder().exit(result.map_or(Exit::Unreachable, Exit::Return))
    }

    fn instruction(&mut self, id: ast::ValueId, instruction: &'t ast::Instruction) -> Read<ValueId> {
        use ast::Operation as O;
        let operands = instruction.operands.iter().map(|operand| self.operand(operand.expr));
        let mut operands = operands.collect::<Read<Vec<ValueId>>>()?;
        let flags = instruction.flags.iter().filter_map(|flag| Flags::named(flag.word()));
        let (flags, ty) = (flags.fold(Flags::NONE, Flags::union), &self.typing[id]);
        let operation = match &instruction.operation {
            O::Copy | O::Return => Operation::Copy,
            O::Unreachable => {
                operands.push(self.builder().zero(Type::Int(1)));
                Operation::Assume
            }
            O::ICmp(Comparison::Known(condition)) => Operation::ICmp(*condition),
            O::ICmp(open) => {
                let name = match open {
                    Comparison::Named(name) => name,
                    _ => self.tree[id].name.as_deref().unwrap_or("icmp"),
                };
                operands.push(self.implicit_input(Implicit::Condition(name), Type::Int(4)));
                Operation::AnyICmp
            }
            O::FCmp(condition) => Operation::FCmp(*condition),
            O::Cast(CastOp::ZExtOrTrunc) => return self.builder().resize(operands[0], ty, Cast::ZExt),
            O::ExtractValue(path) => return self.builder().extract_value(operands[0], path),
            O::InsertValue(path) => return self.builder().insert_value(operands[0], operands[1], path),
            O::ShuffleVector(mask) => {
                let mask: Vec<Option<usize>> = mask.iter().map(|&index| index.try_into().ok()).collect();
                return self.builder().shuffle(operands[0], operands[1], &mask);
            }
            O::Call { callee, memory } => {
                if let Some(name) = callee.strip_prefix("@llvm.") {
                    return intrinsics::call(self.builder(), name, flags, &operands, ty);
                }
                let has = |flag| instruction.flags.has(flag);
                let will_return = has(ast::Flag::WillReturn).then_some(true);
                Operation::Call(Box::new(Callee {
                    name: callee.clone(),
                    memory: *memory,
                    returns: if has(ast::Flag::NoReturn) { Some(false) } else { will_return },
                    is_speculatable: false,
                    promises: Vec::new(),
                }))
            }
            other => Operation::of_alive(other.opcode()).expect("each of Alive's opcodes has a meaning"),
        };
        self.builder().emit(operation, flags, &operands, Some(ty))
    }

    fn operand(&mut self, expr: ExprId) -> Read<ValueId> {
        let ty = self.typing[expr].clone();
        Ok(match &self.tree[expr].kind {
            ExprKind::Value(value) => self.value(*value),
            ExprKind::Poison => self.builder().poison(ty),
            ExprKind::Undef => self.builder().undef(ty),
            ExprKind::Null => self.builder().zero(ty),
            ExprKind::Vector(parts) | ExprKind::Array(parts) | ExprKind::Struct(parts) => {
                let members = parts.iter().map(|part| self.operand(part.expr)).collect::<Read<_>>()?;
                self.builder().aggregate(ty, members)?
            }
            _ => {
                let constant = self.number(expr, &ty)?;
                if let Some(defined) = constant.defined {
                    self.builder().apply(Operation::Assume, &[defined])?;
                }
                constant.value
            }
        })
    }

    fn value(&mut self, id: ast::ValueId) -> ValueId {
        let ty = self.typing[id].clone();
        if let Some(&index) = self.declared.get(&id) {
            return self.builder().input(index, ty);
        }
        // Only a precondition can name what stands after `ret`.
        self.half().values.get(&id).copied().unwrap_or_else(|| self.builder().poison(ty))
    }
}

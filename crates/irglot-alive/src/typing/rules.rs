//! The typing rule of each instruction and expression.

use foldhash::{HashMap, HashSet};
use irglot_syntax::{Diagnostic, Span};
use num_bigint::{BigInt, Sign};

use super::classes::{Classes, Kinds, Members, Range, Variable};
use super::{Constraints, Relation, RelationKind};
use crate::ast::{CastOp, ExprId, ExprKind, Function, Instruction, Operand, Operation, Predicate, Prefix};
use crate::ast::{Definition, Tree, Type, UnaryOp, ValueId};
use crate::codes;

type Typed<T = ()> = Result<T, Diagnostic>;

pub(super) struct Inference<'t> {
    tree: &'t Tree,
    classes: Classes,
    values: Vec<Variable>,
    expressions: Vec<Variable>,
    relations: Vec<Relation>,
    named: HashMap<&'t str, Variable>,
    /// The inputs that an instruction has used, and so declared.
    declared: HashSet<ValueId>,
    /// Types written in front of operands that have one already.
    reminders: Vec<(Variable, ExprId)>,
    /// The parts of constant expressions, in which a literal stands for itself in every lane.
    parts: HashSet<ExprId>,
    /// The types that are vectors only if they must be: those that are compared, or computed with as constants.
    usually_scalar: Vec<Variable>,
}

fn ill_typed(span: Span, message: String) -> Diagnostic {
    Diagnostic::verify(codes::ILL_TYPED, span, message)
}

/// The bits that a literal needs, read as signed if it is negative and as unsigned if not.
fn bits_needed(value: &BigInt) -> u64 {
    if value.sign() == Sign::Minus { (value + 1u8).bits() + 1 } else { value.bits() }
}

fn kinds_of(definition: &Definition) -> Kinds {
    match definition {
        Definition::Input => Kinds::ANY,
        Definition::Constant => Kinds::NUMBER,
        Definition::Instruction(_) => Kinds::ANY.or(Kinds::VOID),
    }
}

fn parts_of_constants(tree: &Tree) -> HashSet<ExprId> {
    let mut parts = HashSet::default();
    for expr in &tree.expressions {
        match &expr.kind {
            ExprKind::Prefix(_, operand) => parts.extend([*operand]),
            ExprKind::Infix(_, left, right) => parts.extend([*left, *right]),
            ExprKind::Function(_, arguments) | ExprKind::Predicate(_, arguments) => {
                parts.extend(arguments.iter().map(|argument| argument.expr));
            }
            _ => {}
        }
    }
    parts
}

impl<'t> Inference<'t> {
    pub fn run(tree: &'t Tree, root_only: bool) -> Typed<Constraints> {
        let mut classes = Classes::default();
        let values =
            tree.values.iter().map(|value| classes.fresh(Range::ANY, kinds_of(&value.definition))).collect();
        let mut inference = Self {
            tree,
            classes,
            values,
            expressions: Vec::with_capacity(tree.expressions.len()),
            relations: Vec::new(),
            named: HashMap::default(),
            declared: HashSet::default(),
            reminders: Vec::new(),
            parts: parts_of_constants(tree),
            usually_scalar: Vec::new(),
        };
        for expr in 0..tree.expressions.len() as u32 {
            let ty = inference.expression(ExprId(expr))?;
            inference.expressions.push(ty);
        }
        for (id, instruction) in tree.instructions(&tree.source).chain(tree.instructions(&tree.target)) {
            let ty = inference.instruction(instruction, tree[id].span)?;
            inference.agree(inference.value(id), ty, tree[id].span, "as its uses need")?;
        }
        inference.match_sides(root_only)?;
        let warnings = inference.apply_reminders();
        inference.settle_lanes();
        inference.settle_literals()?;
        let Self { classes, values, expressions, relations, .. } = inference;
        Constraints::new(tree, classes, values, expressions, relations, warnings)
    }

    fn value(&self, id: ValueId) -> Variable {
        self.values[id.0 as usize]
    }

    fn expr(&self, id: ExprId) -> Variable {
        self.expressions[id.0 as usize]
    }

    fn agree(&mut self, expected: Variable, found: Variable, span: Span, why: &str) -> Typed {
        if self.classes.unify(expected, found) {
            return Ok(());
        }
        let (expected, found) = (self.classes.describe(expected), self.classes.describe(found));
        let gap = if why.is_empty() { "" } else { " " };
        Err(ill_typed(span, format!("expected {expected}{gap}{why}, found {found}")))
    }

    fn expect(&mut self, expr: ExprId, expected: Variable) -> Typed<Variable> {
        self.agree(expected, self.expr(expr), self.tree[expr].span, "").map(|()| expected)
    }

    /// Gives all of `operands` one type, with the given lanes and kinds.
    fn alike(&mut self, operands: &[Operand], lanes: Range, kinds: Kinds) -> Typed<Variable> {
        let ty = self.classes.fresh(lanes, kinds);
        operands.iter().try_for_each(|operand| self.expect(operand.expr, ty).map(drop)).map(|()| ty)
    }

    fn written(&mut self, ty: &'t Type) -> Variable {
        match ty {
            Type::Named(name) => *self.named.entry(name).or_insert_with(|| self.classes.written(ty)),
            _ => self.classes.written(ty),
        }
    }

    /// The scalar type `element` in the lanes of `shape`.
    fn lanewise(&mut self, shape: Variable, element: Type) -> Variable {
        Variable { lanes: shape.lanes, ..self.classes.written(&element) }
    }

    fn at_least(&mut self, lanes: Range, kinds: Kinds, width: u32) -> Variable {
        let variable = self.classes.fresh(lanes, kinds);
        self.classes.elements.get_mut(variable.element).widths.low = width.max(1);
        variable
    }

    fn relate(&mut self, kind: RelationKind, from: Variable, to: Variable, span: Span) {
        self.relations.push(Relation { kind, from, to, span });
    }

    /// Applies the types in front of operands. As in Alive2, one in front of an operand that has a type already
    /// binds only if it is the `principal` one, which also types the result.
    fn annotate(&mut self, operands: &'t [Operand], principal: Option<usize>) -> Typed {
        for (index, operand) in operands.iter().enumerate() {
            let has_type = match self.tree[operand.expr].kind {
                ExprKind::Value(value) => {
                    self.tree[value].instruction().is_some() || !self.declared.insert(value)
                }
                ExprKind::Bool(_) => true,
                _ => false,
            };
            let Some(ty) = &operand.ty else { continue };
            let ty = self.written(ty);
            if has_type && principal != Some(index) {
                self.reminders.push((ty, operand.expr));
            } else {
                self.expect(operand.expr, ty)?;
            }
        }
        Ok(())
    }

    fn apply_reminders(&mut self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (written, expr) in std::mem::take(&mut self.reminders) {
            if !self.classes.unify(written, self.expr(expr)) {
                let (written, found) =
                    (self.classes.describe(written), self.classes.describe(self.expr(expr)));
                let message = format!("this is {found}, so the {written} in front of it is ignored");
                warnings.push(
                    Diagnostic::verify(codes::IGNORED_TYPE, self.tree[expr].span, message).into_warning(),
                );
            }
        }
        warnings
    }

    /// A type that may be a vector, though an omitted one is not.
    fn usually_scalar(&mut self, operands: &[Operand], kinds: Kinds) -> Typed<Variable> {
        let ty = self.alike(operands, Range::ANY, kinds)?;
        self.usually_scalar.push(ty);
        Ok(ty)
    }

    fn settle_lanes(&mut self) {
        for ty in &self.usually_scalar {
            let lanes = self.classes.lanes.get_mut(ty.lanes);
            if lanes.low == 0 {
                *lanes = Range::SCALAR;
            }
        }
    }

    /// As a float, a decimal integer could mean its value or its bits. Only for `0` are those the same.
    fn settle_literals(&mut self) -> Typed {
        for (expr, ty) in self.tree.expressions.iter().zip(&self.expressions) {
            let ExprKind::Integer { value, hexadecimal: false } = &expr.kind else { continue };
            let is_zero = value.sign() == Sign::NoSign;
            let element = self.classes.elements.get_mut(ty.element);
            if is_zero && expr.span.len() == 1 {
                continue;
            }
            if element.kinds.has(Kinds::INT) {
                element.kinds = Kinds::INT;
                continue;
            }
            let number = if is_zero { "-0".to_owned() } else { value.to_string() };
            let width = element.written.as_ref().and_then(Type::width).unwrap_or(32);
            let bits = value & ((BigInt::from(1) << width) - 1);
            let help = format!(
                "write `{number}.0` for the number, or `0x{bits:0digits$X}` for the bits",
                digits = width as usize / 4
            );
            return Err(ill_typed(expr.span, format!("as a float, `{number}` is ambiguous")).with_help(help));
        }
        Ok(())
    }

    /// What is compared must have one type on both sides.
    fn match_sides(&mut self, root_only: bool) -> Typed {
        let tree = self.tree;
        let mut pairs = tree.namesakes();
        pairs.retain(|&(_, target)| {
            !root_only || tree[target].instruction().is_some_and(|it| it.copy_of.is_some())
        });
        pairs.extend(tree.root(&tree.source).zip(tree.root(&tree.target)));
        for (source, target) in pairs {
            self.agree(self.value(source), self.value(target), tree[target].span, "as in the source")
                .map_err(|error| error.with_note(tree[source].span, "the source's value"))?;
        }
        Ok(())
    }

    fn expression(&mut self, id: ExprId) -> Typed<Variable> {
        let span = self.tree[id].span;
        Ok(match &self.tree[id].kind {
            ExprKind::Value(value) => self.value(*value),
            ExprKind::Integer { value, .. } => {
                let lanes = if self.parts.contains(&id) { Range::ANY } else { Range::SCALAR };
                self.at_least(lanes, Kinds::NUMBER, bits_needed(value).try_into().unwrap_or(u32::MAX))
            }
            ExprKind::Decimal(_) => self.classes.fresh(Range::SCALAR, Kinds::FLOAT),
            ExprKind::Bool(_) | ExprKind::Prefix(Prefix::Not, _) => self.classes.written(&Type::Int(1)),
            ExprKind::Undef | ExprKind::Poison => self.classes.fresh(Range::ANY, Kinds::ANY),
            ExprKind::Null => self.classes.written(&Type::Pointer),
            ExprKind::Vector(elements) => {
                self.annotate(elements, None)?;
                let element = self.alike(elements, Range::SCALAR, Kinds::SCALAR)?;
                self.classes.in_lanes(element, Range::exactly(elements.len() as u32))
            }
            ExprKind::Array(elements) => {
                self.annotate(elements, None)?;
                let element = self.alike(elements, Range::SCALAR, Kinds::SCALAR)?;
                self.classes.aggregate(Members::Array(elements.len() as u32, element))
            }
            ExprKind::Struct(members) => {
                self.annotate_arguments(members)?;
                let members = members.iter().map(|member| self.expr(member.expr)).collect();
                self.classes.aggregate(Members::Struct(members))
            }
            ExprKind::Infix(op, ..) if op.is_logical() => self.classes.written(&Type::Int(1)),
            ExprKind::Prefix(_, operand) => {
                let ty = self.usually_scalar(&[], Kinds::INT)?;
                self.expect(*operand, ty)?
            }
            ExprKind::Infix(op, left, right) => {
                let ty = self.usually_scalar(&[], Kinds::INT)?;
                self.expect(*left, ty).and_then(|_| self.expect(*right, ty))?;
                if op.condition().is_some() { self.classes.written(&Type::Int(1)) } else { ty }
            }
            ExprKind::Function(function, arguments) => self.function(*function, arguments, span)?,
            ExprKind::Predicate(predicate, arguments) => {
                self.annotate_arguments(arguments)?;
                if *predicate != Predicate::HasOneUse {
                    self.usually_scalar(arguments, Kinds::INT)?;
                }
                self.classes.written(&Type::Int(1))
            }
        })
    }

    fn annotate_arguments(&mut self, arguments: &'t [Operand]) -> Typed {
        for argument in arguments {
            if let Some(ty) = &argument.ty {
                let ty = self.written(ty);
                self.expect(argument.expr, ty)?;
            }
        }
        Ok(())
    }

    fn function(&mut self, function: Function, arguments: &'t [Operand], span: Span) -> Typed<Variable> {
        self.annotate_arguments(arguments)?;
        let argument = match function {
            Function::Width => self.alike(arguments, Range::ANY, Kinds::SCALAR)?,
            _ => self.usually_scalar(arguments, Kinds::INT)?,
        };
        let result = self.usually_scalar(&[], Kinds::INT)?;
        if function != Function::Width {
            let lanewise = Variable { lanes: argument.lanes, ..result };
            self.agree(result, lanewise, span, "")?;
        }
        match function {
            Function::SExt | Function::ZExt => self.relate(RelationKind::Widens, argument, result, span),
            Function::Trunc => self.relate(RelationKind::Narrows, argument, result, span),
            Function::Width | Function::Log2 | Function::SignBits => {}
            Function::LeadingZeros | Function::TrailingZeros => {}
            _ => self.agree(result, argument, span, "")?,
        }
        Ok(result)
    }

    fn instruction(&mut self, instruction: &'t Instruction, span: Span) -> Typed<Variable> {
        use Operation as O;
        let operands = &instruction.operands[..];
        let principal = match instruction.operation {
            O::Select => Some(1),
            O::Binary(_) | O::Overflow(_) | O::Edge(_) | O::Unary(_) | O::Funnel(_) | O::FixedPoint(_) => {
                Some(0)
            }
            O::Float(_) | O::Freeze | O::InsertValue(_) | O::Copy | O::Return => Some(0),
            _ => None,
        };
        self.annotate(operands, principal)?;
        let first = &operands[..operands.len().min(1)];
        let boolean = Type::Int(1);
        let result = match &instruction.operation {
            O::Binary(_) | O::Funnel(_) => self.alike(operands, Range::ANY, Kinds::INT)?,
            O::Float(_) => self.alike(operands, Range::ANY, Kinds::FLOAT)?,
            O::Unary(op) => {
                let ty = self.alike(operands, Range::ANY, Kinds::INT)?;
                if *op == UnaryOp::BSwap {
                    self.relate(RelationKind::SwapsBytes, ty, ty, span);
                }
                ty
            }
            O::Overflow(_) => {
                let ty = self.alike(operands, Range::ANY, Kinds::INT)?;
                let overflow = self.lanewise(ty, boolean);
                self.classes.aggregate(Members::Struct([ty, overflow].into()))
            }
            O::Frexp => {
                let ty = self.alike(operands, Range::ANY, Kinds::FLOAT)?;
                let exponent = self.lanewise(ty, Type::Int(32));
                self.classes.aggregate(Members::Struct([ty, exponent].into()))
            }
            O::Edge(_) => {
                let flag = self.classes.written(&boolean);
                self.expect(operands[1].expr, flag)?;
                self.alike(first, Range::ANY, Kinds::INT)?
            }
            O::FixedPoint(_) => {
                self.alike(&operands[2..], Range::SCALAR, Kinds::INT)?;
                self.alike(&operands[..2], Range::ANY, Kinds::INT)?
            }
            O::ThreeWay(_) => {
                let lanes = self.alike(operands, Range::ANY, Kinds::INT)?.lanes;
                Variable { lanes, ..self.at_least(Range::ANY, Kinds::INT, 2) }
            }
            O::Cast(op) => self.cast(*op, operands, span)?,
            O::Reduce(_) | O::FloatReduce(_) => {
                let kinds = if let O::Reduce(_) = instruction.operation { Kinds::INT } else { Kinds::FLOAT };
                let vector = self.alike(operands, Range::VECTOR, kinds)?;
                self.classes.in_lanes(vector, Range::SCALAR)
            }
            O::ICmp(_) => {
                let ty = self.usually_scalar(operands, Kinds::INT.or(Kinds::POINTER))?;
                self.lanewise(ty, boolean)
            }
            O::FCmp(_) => {
                let ty = self.usually_scalar(operands, Kinds::FLOAT)?;
                self.lanewise(ty, boolean)
            }
            O::Select => {
                let condition = self.classes.written(&boolean);
                let condition = self.classes.in_lanes(condition, Range::ANY);
                self.expect(operands[0].expr, condition)?;
                let ty = self.alike(&operands[1..], Range::ANY, Kinds::ANY)?;
                self.relate(RelationKind::Selects, condition, ty, span);
                ty
            }
            O::Freeze | O::Copy | O::Return => self.expr(operands[0].expr),
            O::ExtractValue(path) => self.member(operands[0].expr, path)?,
            O::InsertValue(path) => {
                let member = self.member(operands[0].expr, path)?;
                self.expect(operands[1].expr, member)?;
                self.expr(operands[0].expr)
            }
            O::ExtractElement | O::InsertElement => {
                let vector = self.alike(first, Range::VECTOR, Kinds::SCALAR)?;
                let element = self.classes.in_lanes(vector, Range::SCALAR);
                self.alike(&operands[operands.len() - 1..], Range::SCALAR, Kinds::INT)?;
                if let [_, inserted, _] = operands {
                    self.expect(inserted.expr, element).map(|_| vector)?
                } else {
                    element
                }
            }
            O::ShuffleVector(mask) => {
                let vector = self.alike(operands, Range::VECTOR, Kinds::SCALAR)?;
                self.classes.in_lanes(vector, Range::exactly(mask.len() as u32))
            }
            O::Call { .. } => self.classes.fresh(Range::ANY, Kinds::ANY),
            O::Assume | O::Unreachable | O::Label(_) => {
                for condition in operands {
                    let ty = self.classes.written(&boolean);
                    self.expect(condition.expr, ty)?;
                }
                self.classes.written(&Type::Void)
            }
        };
        if let Some(ty) = &instruction.result_type {
            let written = self.written(ty);
            self.agree(result, written, span, "for the result")?;
        }
        Ok(result)
    }

    fn cast(&mut self, op: CastOp, operands: &[Operand], span: Span) -> Typed<Variable> {
        let (from, to, relation) = match op {
            CastOp::Bitcast => (Kinds::SCALAR, Kinds::SCALAR, Some(RelationKind::Reinterprets)),
            CastOp::SExt | CastOp::ZExt => (Kinds::INT, Kinds::INT, Some(RelationKind::Widens)),
            CastOp::Trunc => (Kinds::INT, Kinds::INT, Some(RelationKind::Narrows)),
            CastOp::ZExtOrTrunc => (Kinds::INT, Kinds::INT, None),
            CastOp::PtrToInt => (Kinds::POINTER, Kinds::INT, None),
            CastOp::SIToFP | CastOp::UIToFP => (Kinds::INT, Kinds::FLOAT, None),
            CastOp::FPToSI | CastOp::FPToUI => (Kinds::FLOAT, Kinds::INT, None),
            CastOp::FPExt => (Kinds::FLOAT, Kinds::FLOAT, Some(RelationKind::Widens)),
            CastOp::FPTrunc => (Kinds::FLOAT, Kinds::FLOAT, Some(RelationKind::Narrows)),
        };
        let from = self.alike(operands, Range::ANY, from)?;
        let lanes = if op == CastOp::Bitcast { self.classes.lanes.add(Range::ANY) } else { from.lanes };
        let to = Variable { lanes, element: self.classes.element(to) };
        self.relations.extend(relation.map(|kind| Relation { kind, from, to, span }));
        Ok(to)
    }

    /// The type at `path` in an aggregate, whose layout must be known by now.
    fn member(&self, aggregate: ExprId, path: &[u32]) -> Typed<Variable> {
        path.iter().try_fold(self.expr(aggregate), |ty, &index| {
            let element = self.classes.elements.get(ty.element);
            element.members.as_ref().and_then(|members| members.get(index)).ok_or_else(|| {
                let message = if element.members.is_none() && element.kinds.has(Kinds::AGGREGATE) {
                    "the type of this aggregate must be written".to_owned()
                } else {
                    format!("{} has no member {index}", self.classes.describe(ty))
                };
                ill_typed(self.tree[aggregate].span, message)
            })
        })
    }
}

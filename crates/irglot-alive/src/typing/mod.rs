//! Type inference. A transformation has many typings, one for each way to fill in what it leaves open.

mod classes;
mod enumerate;
mod rules;

use std::ops::Index;

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Span, limits, with_stack};

use crate::ast::{ExprId, Tree, Type, ValueId};
use crate::codes;
use classes::{Classes, Kinds, Members, Variable};
pub use enumerate::{Bounds, Typings};

/// What unification cannot express: a condition on the types of an instruction's operand and result.
#[derive(Clone, Copy)]
struct Relation {
    kind: RelationKind,
    from: Variable,
    to: Variable,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RelationKind {
    Widens,
    Narrows,
    Reinterprets,
    SwapsBytes,
    /// `from` is the condition of a `select`.
    Selects,
}

impl Relation {
    /// Whether it holds between two types, each a number of lanes (0 for a scalar) and an element.
    fn holds(&self, (from_lanes, from): (u32, &Type), (to_lanes, to): (u32, &Type)) -> bool {
        let size =
            |lanes: u32, element: &Type| u64::from(lanes.max(1)) * u64::from(element.width().unwrap_or(0));
        match self.kind {
            RelationKind::Widens => from.width() < to.width(),
            RelationKind::Narrows => from.width() > to.width(),
            RelationKind::Reinterprets => {
                size(from_lanes, from) == size(to_lanes, to)
                    && (*from == Type::Pointer) == (*to == Type::Pointer)
            }
            RelationKind::SwapsBytes => size(1, from).is_multiple_of(16),
            RelationKind::Selects => from_lanes == 0 || from_lanes == to_lanes,
        }
    }

    fn error(&self) -> Diagnostic {
        let message = match self.kind {
            RelationKind::Widens => "the result cannot be wider than the operand, as an extension needs",
            RelationKind::Narrows => "the result cannot be narrower than the operand, as a truncation needs",
            RelationKind::Reinterprets => {
                "a bitcast needs types of one size, and pointers on both sides or neither"
            }
            RelationKind::SwapsBytes => "`bswap` needs a width that is a multiple of 16",
            RelationKind::Selects => "a vector of conditions needs vectors of the same length to select from",
        };
        Diagnostic::verify(codes::ILL_TYPED, self.span, message)
    }
}

/// All that a transformation says about its types.
pub struct Constraints {
    classes: Classes,
    values: Vec<Variable>,
    expressions: Vec<Variable>,
    relations: Vec<Relation>,
    /// For each class of elements, the first value or operand that has it. The other classes occur only inside
    /// constant expressions.
    anchors: Vec<Option<Span>>,
    heading: Span,
    warnings: Vec<Diagnostic>,
}

impl Constraints {
    /// Infers the types of a tree without syntax errors. With `root_only`, namesakes may differ in type.
    pub fn infer(tree: &Tree, root_only: bool) -> Result<Self, Diagnostic> {
        rules::Inference::run(tree, root_only)
    }

    fn new(
        tree: &Tree,
        classes: Classes,
        values: Vec<Variable>,
        expressions: Vec<Variable>,
        relations: Vec<Relation>,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut anchors = vec![None; classes.elements.len()];
        let operands = tree.values.iter().filter_map(|value| value.instruction()).flat_map(|it| &it.operands);
        let operands =
            operands.map(|operand| (expressions[operand.expr.0 as usize], tree[operand.expr].span));
        for (variable, span) in
            operands.chain(values.iter().zip(&tree.values).map(|(&ty, value)| (ty, value.span)))
        {
            anchors[classes.elements.root(variable.element)].get_or_insert(span);
        }
        let heading = tree.heading;
        let mut constraints = Self { classes, values, expressions, relations, anchors, heading, warnings };
        constraints.narrow_widths()?;
        Ok(constraints)
    }

    /// Carries bounds along chains of extensions and truncations, so that enumeration need not backtrack over them.
    fn narrow_widths(&mut self) -> Result<(), Diagnostic> {
        let elements = &mut self.classes.elements;
        for _ in 0..limits::TYPING_STEPS / self.relations.len().max(1) {
            let mut changed = false;
            for relation in &self.relations {
                let (narrow, wide) = match relation.kind {
                    RelationKind::Widens => (relation.from.element, relation.to.element),
                    RelationKind::Narrows => (relation.to.element, relation.from.element),
                    _ => continue,
                };
                let (least, most) = (elements.get(narrow).widths.low + 1, elements.get(wide).widths.high - 1);
                if least > most + 1 {
                    return Err(relation.error());
                }
                let low = &mut elements.get_mut(wide).widths.low;
                changed |= std::mem::replace(low, least.max(*low)) < least;
                let high = &mut elements.get_mut(narrow).widths.high;
                changed |= std::mem::replace(high, most.min(*high)) > most;
            }
            if !changed {
                break;
            }
        }
        Ok(())
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether some type is a vector in every typing.
    pub fn needs_vectors(&self) -> bool {
        self.classes.lanes.roots().any(|class| self.classes.lanes.get(class).low > 0)
    }

    /// Whether the width of some value is left open.
    pub fn has_open_widths(&self) -> bool {
        self.classes.elements.roots().filter(|&class| self.anchors[class].is_some()).any(|class| {
            let element = self.classes.elements.get(class);
            element.written.is_none() && element.kinds.has(Kinds::INT)
        })
    }

    /// The types that all typings have in common. The others are [`Type::Void`].
    pub fn common_typing(&self) -> Typing {
        let known = |variable: Variable| {
            let written = self.classes.elements.get(variable.element).written.clone();
            (self.classes.lanes.get(variable.lanes).low, written.unwrap_or(Type::Void))
        };
        self.typing(known, |_| false)
    }

    fn typing(&self, chosen: impl Fn(Variable) -> (u32, Type), is_open: impl Fn(Variable) -> bool) -> Typing {
        let (mut types, mut choices) = (Vec::new(), Vec::new());
        let mut indices = HashMap::default();
        let mut index = |&variable: &Variable| {
            let classes =
                (self.classes.lanes.root(variable.lanes), self.classes.elements.root(variable.element));
            *indices.entry(classes).or_insert_with(|| {
                let ty = self.resolve(variable, &chosen);
                choices.extend(is_open(variable).then(|| ty.clone()));
                types.push(ty);
                types.len() - 1
            })
        };
        let values = self.values.iter().map(&mut index).collect();
        let expressions = self.expressions.iter().map(&mut index).collect();
        Typing { types, values, expressions, choices }
    }

    /// The type of `variable`, given those of the scalar classes and the lane counts.
    fn resolve(&self, variable: Variable, chosen: &impl Fn(Variable) -> (u32, Type)) -> Type {
        let element = self.classes.elements.get(variable.element);
        with_stack(|| match &element.members {
            Some(Members::Array(count, member)) => {
                Type::Array(*count, Box::new(self.resolve(*member, chosen)))
            }
            Some(Members::Struct(members)) => {
                Type::Struct(members.iter().map(|&it| self.resolve(it, chosen)).collect())
            }
            None if element.kinds == Kinds::VOID => Type::Void,
            None => match chosen(variable) {
                (0, scalar) => scalar,
                (count, scalar) => Type::Vector(count, Box::new(scalar)),
            },
        })
    }
}

/// A type for each value and expression of a [`Tree`].
pub struct Typing {
    /// One for each pair of classes, since many values may share a large type.
    types: Vec<Type>,
    values: Vec<usize>,
    expressions: Vec<usize>,
    /// The types chosen for what was left open.
    pub choices: Vec<Type>,
}

impl Typing {
    /// Each type that some value or expression has.
    pub fn types(&self) -> &[Type] {
        &self.types
    }
}

impl Index<ValueId> for Typing {
    type Output = Type;

    fn index(&self, id: ValueId) -> &Type {
        &self.types[self.values[id.0 as usize]]
    }
}

impl Index<ExprId> for Typing {
    type Output = Type;

    fn index(&self, id: ExprId) -> &Type {
        &self.types[self.expressions[id.0 as usize]]
    }
}

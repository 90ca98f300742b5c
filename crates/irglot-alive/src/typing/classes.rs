//! Type variables, and their unification.
//!
//! A type is a number of lanes and an element, each a class of its own: `zext` shares only the first with its operand,
//! and `extractelement` only the second.

use std::fmt;
use std::sync::Arc;

use irglot_syntax::{limits, with_stack};

use crate::ast::{FloatType, POINTER_WIDTH, Type};

/// A set of the kinds of element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub const INT: Self = Self(1);
    pub const FLOAT: Self = Self(2);
    pub const POINTER: Self = Self(4);
    pub const AGGREGATE: Self = Self(8);
    pub const VOID: Self = Self(16);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);
    pub const SCALAR: Self = Self::NUMBER.or(Self::POINTER);
    pub const ANY: Self = Self::SCALAR.or(Self::AGGREGATE);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// An inclusive range of widths, or of lane counts where 0 stands for a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub low: u32,
    pub high: u32,
}

impl Range {
    pub const ANY: Self = Self { low: 0, high: u32::MAX };
    pub const SCALAR: Self = Self::exactly(0);
    pub const VECTOR: Self = Self { low: 1, high: u32::MAX };

    pub const fn exactly(value: u32) -> Self {
        Self { low: value, high: value }
    }

    fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }
}

/// What is known of an element type.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub kinds: Kinds,
    pub widths: Range,
    /// The scalar type, if it was written.
    pub written: Option<Type>,
    pub members: Option<Members>,
}

#[derive(Clone, Debug)]
pub(super) enum Members {
    Array(u32, Variable),
    Struct(Arc<[Variable]>),
}

impl Members {
    fn variables(&self) -> &[Variable] {
        match self {
            Members::Array(_, element) => std::slice::from_ref(element),
            Members::Struct(members) => members,
        }
    }

    pub fn get(&self, index: u32) -> Option<Variable> {
        match self {
            Members::Array(count, element) => (index < *count).then_some(*element),
            Members::Struct(members) => members.get(index as usize).copied(),
        }
    }
}

/// A type variable, as indices of its two classes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variable {
    pub lanes: usize,
    pub element: usize,
}

/// Disjoint sets with data at their roots.
pub(super) struct Sets<T> {
    parents: Vec<usize>,
    sizes: Vec<usize>,
    data: Vec<T>,
}

impl<T> Default for Sets<T> {
    fn default() -> Self {
        Self { parents: Vec::new(), sizes: Vec::new(), data: Vec::new() }
    }
}

impl<T> Sets<T> {
    pub fn add(&mut self, data: T) -> usize {
        self.parents.push(self.data.len());
        self.sizes.push(1);
        self.data.push(data);
        self.data.len() - 1
    }

    pub fn len(&self) -> usize {
        self.data.len()
    }

    pub fn root(&self, mut index: usize) -> usize {
        while self.parents[index] != index {
            index = self.parents[index];
        }
        index
    }

    pub fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&index| self.parents[index] == index)
    }

    pub fn get(&self, index: usize) -> &T {
        &self.data[self.root(index)]
    }

    pub fn get_mut(&mut self, index: usize) -> &mut T {
        let root = self.root(index);
        &mut self.data[root]
    }

    fn join(&mut self, a: usize, b: usize, data: T) {
        let (a, b) = (self.root(a), self.root(b));
        let (root, child) = if self.sizes[a] >= self.sizes[b] { (a, b) } else { (b, a) };
        if root != child {
            self.parents[child] = root;
            self.sizes[root] += self.sizes[child];
        }
        self.data[root] = data;
    }
}

#[derive(Default)]
pub(super) struct Classes {
    pub lanes: Sets<Range>,
    pub elements: Sets<Element>,
}

impl Classes {
    pub fn element(&mut self, kinds: Kinds) -> usize {
        let widths = Range { low: 1, high: limits::ALIVE_WIDTH as u32 };
        self.elements.add(Element { kinds, widths, written: None, members: None })
    }

    pub fn fresh(&mut self, lanes: Range, kinds: Kinds) -> Variable {
        Variable { lanes: self.lanes.add(lanes), element: self.element(kinds) }
    }

    /// The element of `variable`, in other lanes.
    pub fn in_lanes(&mut self, variable: Variable, lanes: Range) -> Variable {
        Variable { lanes: self.lanes.add(lanes), ..variable }
    }

    pub fn aggregate(&mut self, members: Members) -> Variable {
        let variable = self.fresh(Range::SCALAR, Kinds::AGGREGATE);
        self.elements.get_mut(variable.element).members = Some(members);
        variable
    }

    /// A variable for a type that was written out.
    pub fn written(&mut self, ty: &Type) -> Variable {
        let (kinds, width) = match ty {
            Type::Int(width) => (Kinds::INT, *width),
            Type::Float(format) => (Kinds::FLOAT, format.width()),
            Type::Pointer => (Kinds::POINTER, POINTER_WIDTH),
            Type::Void => return self.fresh(Range::SCALAR, Kinds::VOID),
            Type::Named(_) => return self.fresh(Range::ANY, Kinds::SCALAR),
            Type::Vector(count, element) => {
                let element = self.written(element);
                return self.in_lanes(element, Range::exactly(*count));
            }
            Type::Array(count, element) => {
                let element = with_stack(|| self.written(element));
                return self.aggregate(Members::Array(*count, element));
            }
            Type::Struct(members) => {
                let members = members.iter().map(|member| with_stack(|| self.written(member))).collect();
                return self.aggregate(Members::Struct(members));
            }
        };
        let element =
            Element { kinds, widths: Range::exactly(width), written: Some(ty.clone()), members: None };
        Variable { lanes: self.lanes.add(Range::SCALAR), element: self.elements.add(element) }
    }

    /// What is known of both, if they agree at the top level.
    fn meet(&self, a: Variable, b: Variable) -> Option<(Range, Element)> {
        let lanes = self.lanes.get(a.lanes).meet(*self.lanes.get(b.lanes))?;
        let (a, b) = (self.elements.get(a.element), self.elements.get(b.element));
        let written_alike = a.written.is_none() || b.written.is_none() || a.written == b.written;
        let shaped_alike = match (&a.members, &b.members) {
            (Some(Members::Array(a, _)), Some(Members::Array(b, _))) => a == b,
            (Some(Members::Struct(a)), Some(Members::Struct(b))) => a.len() == b.len(),
            (a, b) => a.is_none() || b.is_none(),
        };
        let element = Element {
            kinds: Kinds(a.kinds.0 & b.kinds.0),
            widths: a.widths.meet(b.widths)?,
            written: a.written.clone().or_else(|| b.written.clone()),
            members: a.members.clone().or_else(|| b.members.clone()),
        };
        (written_alike && shaped_alike && a.kinds.has(b.kinds)).then_some((lanes, element))
    }

    fn member_pairs(&self, a: Variable, b: Variable) -> Vec<(Variable, Variable)> {
        if self.elements.root(a.element) == self.elements.root(b.element) {
            return Vec::new();
        }
        let members = |variable: Variable| self.elements.get(variable.element).members.as_ref();
        let members = |variable| members(variable).map_or(&[][..], Members::variables).iter().copied();
        members(a).zip(members(b)).collect()
    }

    /// Makes two types one. On failure the outermost classes are left apart, to be described.
    pub fn unify(&mut self, a: Variable, b: Variable) -> bool {
        let Some((lanes, element)) = self.meet(a, b) else { return false };
        if !self.member_pairs(a, b).into_iter().all(|(a, b)| with_stack(|| self.unify(a, b))) {
            return false;
        }
        self.lanes.join(a.lanes, b.lanes, lanes);
        self.elements.join(a.element, b.element, element);
        true
    }

    /// What is known of a type, for a message.
    pub fn describe(&self, variable: Variable) -> String {
        let Element { kinds, written, members, widths } = self.elements.get(variable.element);
        let lanes = *self.lanes.get(variable.lanes);
        if (written.is_some() || members.is_some()) && lanes.low == lanes.high {
            return format!("`{}`", self.sketch(variable));
        }
        let names = [(Kinds::INT, "integer"), (Kinds::FLOAT, "float"), (Kinds::POINTER, "pointer")];
        let names: Vec<&str> =
            names.iter().filter(|(kind, _)| kinds.has(*kind)).map(|(_, name)| *name).collect();
        let element = match *kinds {
            _ if written.is_some() => format!("`{}`", written.as_ref().unwrap_or(&Type::Void)),
            Kinds::VOID => return "no value".to_owned(),
            Kinds::AGGREGATE => return "an array or a struct".to_owned(),
            Kinds::ANY | Kinds::SCALAR => "value".to_owned(),
            _ if widths.low > 1 => format!("{} of {} bits or more", names.join(" or "), widths.low),
            _ => names.join(" or "),
        };
        match lanes {
            Range::SCALAR => format!("a scalar {element}"),
            Range::VECTOR => format!("a vector of any {element}"),
            Range::ANY => format!("any {element}"),
            _ => format!("a vector of {} of any {element}", lanes.low),
        }
    }

    /// A type in Alive's syntax, with `?` for what is open.
    fn sketch(&self, variable: Variable) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write_sketch(f, variable))
    }

    fn write_sketch(&self, f: &mut fmt::Formatter<'_>, variable: Variable) -> fmt::Result {
        let element = self.elements.get(variable.element);
        with_stack(|| match (&element.members, &element.written, self.lanes.get(variable.lanes).low) {
            (Some(Members::Array(count, element)), ..) => write!(f, "[{count} x {}]", self.sketch(*element)),
            (Some(Members::Struct(members)), ..) => {
                let members: Vec<String> =
                    members.iter().map(|&member| self.sketch(member).to_string()).collect();
                write!(f, "{{{}}}", members.join(", "))
            }
            (_, Some(ty), 0) => write!(f, "{ty}"),
            (_, Some(ty), count) => write!(f, "<{count} x {ty}>"),
            _ => f.write_str("?"),
        })
    }
}

impl Element {
    /// The scalar types that this may be, narrowest first. An omitted type is a pointer only if it must be.
    pub fn candidates(&self, max_width: u32) -> Vec<Type> {
        if let Some(written) = &self.written {
            return vec![written.clone()];
        }
        let Range { low, high } = self.widths;
        let mut candidates = Vec::new();
        if self.kinds.has(Kinds::INT) {
            candidates.extend((low..=high.min(max_width)).map(Type::Int));
        }
        if self.kinds.has(Kinds::FLOAT) {
            let fits = |format: &FloatType| (low..=high).contains(&format.width());
            candidates.extend(FloatType::INFERRED.into_iter().filter(fits).map(Type::Float));
        }
        if !self.kinds.has(Kinds::NUMBER) {
            candidates.push(Type::Pointer);
        }
        candidates.sort_by_key(Type::width);
        candidates
    }
}

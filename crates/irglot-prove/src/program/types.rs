//! Values as flat lists of lanes.

use irglot_syntax::with_stack;

use super::{POINTER_WIDTH, Type};

/// A pointer has these bits above its address, for the object it points into. Equal addresses are not equal pointers.
const PROVENANCE_WIDTH: u32 = 8;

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

pub(crate) fn lane_count(ty: &Type) -> usize {
    with_stack(|| match ty {
        Type::Vector(count, element) | Type::Array(count, element) => {
            lane_count(element).saturating_mul(*count as usize)
        }
        Type::Struct(members) => members.iter().map(lane_count).fold(0, usize::saturating_add),
        Type::Void => 0,
        _ => 1,
    })
}

pub(crate) fn lane_width(scalar: &Type) -> u32 {
    if *scalar == Type::Pointer { POINTER_WIDTH + PROVENANCE_WIDTH } else { scalar.width().unwrap_or(1) }
}

/// `element`, or a vector of it if `shape` is one.
pub(crate) fn shaped_like(shape: &Type, element: Type) -> Type {
    match shape {
        Type::Vector(count, _) => Type::Vector(*count, Box::new(element)),
        _ => element,
    }
}

/// The first lane and the type of the member at `path`.
pub(super) fn member_at<'t>(mut ty: &'t Type, path: &[u32]) -> Option<(usize, &'t Type)> {
    let mut offset = 0;
    for &index in path {
        let at = index as usize;
        (offset, ty) = match ty {
            Type::Array(count, element) if index < *count => (offset + at * lane_count(element), &**element),
            Type::Struct(members) if at < members.len() => {
                (offset + members[..at].iter().map(lane_count).sum::<usize>(), &members[at])
            }
            _ => return None,
        };
    }
    Some((offset, ty))
}

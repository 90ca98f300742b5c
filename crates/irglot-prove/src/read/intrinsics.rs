//! Calls of LLVM's intrinsics, which all three languages can make.

use crate::codes::{ill_typed, unsupported};
use crate::program::{Builder, Callee, Flags, Memory, Operation, Read, Type, ValueId, lane_count};

/// Pure functions whose results LLVM leaves to the library.
const APPROXIMATE: [&str; 21] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos", "sincospi",
    "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10", "modf",
];

/// Whether a part of an intrinsic's name is a type: `i8`, `f32`, `bf16`, `v2i8`, `p0`.
fn is_type_suffix(part: &str) -> bool {
    let rest = ["i", "f", "bf", "v", "p"].iter().find_map(|kind| part.strip_prefix(kind));
    rest.is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
}

/// The name without its types, as LLVM 22 has it.
fn stem(name: &str) -> &str {
    let mut name = name.strip_prefix("experimental.").unwrap_or(name);
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, part)| is_type_suffix(part)) {
        name = stem;
    }
    name
}

/// `name` is what follows `llvm.`.
pub(super) fn call(
    builder: &mut Builder,
    name: &str,
    flags: Flags,
    arguments: &[ValueId],
    ty: &Type,
) -> Read<ValueId> {
    let name = stem(name);
    if let Some(operation) = Operation::of_intrinsic(name) {
        if matches!((&operation, ty), (Operation::Frexp, Type::Struct(parts)) if parts.iter().all(|it| *it.element() != Type::Int(32)))
        {
            return Err(unsupported(builder.span, "`llvm.frexp` is modelled only with an `i32`".to_owned()));
        }
        return builder.emit(operation, flags, arguments, Some(ty));
    }
    let never_returns = matches!(name, "trap" | "ubsantrap");
    if never_returns || APPROXIMATE.contains(&name) {
        if !never_returns {
            builder.doubt(format!("the result of `llvm.{name}` is not defined exactly"));
        }
        let callee = Callee {
            name: format!("llvm.{name}").into(),
            memory: if never_returns { Memory::ReadWrite } else { Memory::None },
            returns: Some(!never_returns),
            is_speculatable: !never_returns,
            promises: Vec::new(),
        };
        return builder.emit(Operation::Call(Box::new(callee)), flags, arguments, Some(ty));
    }
    match (name, arguments, ty) {
        ("expect" | "expect.with.probability", &[value, ..], _) => {
            builder.emit(Operation::Copy, flags, &[value], Some(ty))
        }
        ("donothing", [], Type::Void) => Ok(builder.zero(Type::Void)),
        ("stepvector", [], Type::Vector(count, element)) if matches!(**element, Type::Int(_)) => {
            let steps = (0..*count).map(|step| builder.number((**element).clone(), step)).collect();
            let vector = builder.aggregate(ty.clone(), steps)?;
            builder.apply(Operation::Copy, &[vector])
        }
        _ if flags == Flags::NONE && name.starts_with("vector.") => rearrange(builder, name, arguments, ty),
        _ => Err(not_modelled(builder, name)),
    }
}

fn not_modelled(builder: &Builder, name: &str) -> irglot_syntax::Diagnostic {
    unsupported(builder.span, format!("irglot does not model `llvm.{name}`"))
}

/// The intrinsics that only move lanes.
fn rearrange(builder: &mut Builder, name: &str, arguments: &[ValueId], ty: &Type) -> Read<ValueId> {
    let (span, count) = (builder.span, lane_count(ty));
    let index = |builder: &Builder, index: ValueId| {
        let literal = builder.literal(index).and_then(|mut lanes| lanes.pop()?);
        let index = literal.and_then(|bits| i32::try_from(bits.signed()).ok());
        index.ok_or_else(|| ill_typed(span, format!("`llvm.{name}` needs a small constant index")))
    };
    // A negative index wraps to a lane that does not exist, which the builder refuses.
    let from = |start: i32| (0..count).map(move |lane| lane.wrapping_add(start as u32 as usize));
    let ways =
        |prefix| name.strip_prefix(prefix)?.parse::<usize>().ok().filter(|ways| (2..=8).contains(ways));
    match (name, arguments) {
        ("vector.reverse", &[a]) if builder.ty(a) == ty => builder.gather(&[a], (0..count).rev(), ty),
        ("vector.extract", &[a, start]) => builder.gather(&[a], from(index(builder, start)?), ty),
        ("vector.insert", &[a, part, start]) if builder.ty(a) == ty => {
            builder.overwrite(a, part, index(builder, start)? as u32 as usize)
        }
        ("vector.splice" | "vector.splice.left" | "vector.splice.right", &[a, b, amount])
            if builder.ty(a) == ty && builder.ty(b) == ty =>
        {
            let start = match index(builder, amount)? {
                amount if name.ends_with("right") => (count as i32).saturating_sub(amount),
                amount if amount < 0 => count as i32 + amount,
                amount => amount,
            };
            builder.gather(&[a, b], from(start), ty)
        }
        _ if ways("vector.interleave") == Some(arguments.len()) => {
            let ways = arguments.len();
            builder.gather(arguments, (0..count).map(|lane| lane % ways * (count / ways) + lane / ways), ty)
        }
        (_, &[a])
            if let Some(ways) = ways("vector.deinterleave").filter(|&ways| count.is_multiple_of(ways)) =>
        {
            let each = count / ways;
            builder.gather(&[a], (0..count).map(|lane| lane % each * ways + lane / each), ty)
        }
        _ => Err(not_modelled(builder, name)),
    }
}

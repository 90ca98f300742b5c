//! Flags, and the attributes of functions and their values.

use irglot_ir::{Attr, Op};

use super::Reader;
use super::types::integer_bits;
use crate::codes::unsupported;
use crate::program::{Builder, Flag, Flags, Read, Restriction};
use crate::read::attributes::{FunctionAttributes, ValueAttributes};

/// The flags of each enum, from its lowest bit up.
const OVERFLOW: &[Flag] = &[Flag::Nsw, Flag::Nuw];
const ARITH_FAST_MATH: &[Flag] =
    &[Flag::Reassoc, Flag::NNan, Flag::NInf, Flag::Nsz, Flag::Arcp, Flag::Contract, Flag::Afn];
const LLVM_FAST_MATH: &[Flag] =
    &[Flag::NNan, Flag::NInf, Flag::Nsz, Flag::Arcp, Flag::Contract, Flag::Afn, Flag::Reassoc];

/// The properties that the reader applies, and those that change nothing.
const KNOWN_PROPERTIES: &str = "overflowFlags fastmath fastmathFlags isExact isDisjoint nonNeg value predicate \
    is_zero_poison is_int_min_poison bit mask position static_position pos kind callee case_values \
    case_operand_segments operandSegmentSizes branch_weights TailCallKind no_inline always_inline inline_hint \
    arg_attrs res_attrs no_unwind will_return var_callee_type CConv";

/// The number behind an enum, whether that is an attribute of its own or a plain integer.
pub(super) fn enum_value(op: Op, name: &str) -> Option<i64> {
    let attribute = op.attr(name)?;
    attribute.as_i64().or_else(|| attribute.parameter(0)?.as_i64())
}

pub(super) fn flags(op: Op) -> Flags {
    let mut flags = Flags::NONE;
    let sets =
        [("overflowFlags", OVERFLOW), ("fastmath", ARITH_FAST_MATH), ("fastmathFlags", LLVM_FAST_MATH)];
    for (name, members) in sets {
        let bits = enum_value(op, name).unwrap_or(0);
        let present = members.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1);
        flags = present.fold(flags, |flags, (&flag, _)| flags.with(flag));
    }
    let units = [("isExact", Flag::Exact), ("isDisjoint", Flag::Disjoint), ("nonNeg", Flag::NNeg)];
    units
        .into_iter()
        .filter(|(name, _)| op.attr(name).is_some())
        .fold(flags, |flags, (_, flag)| flags.with(flag))
}

/// Those at `index` of the `list` of a function or a call.
pub(super) fn value_attributes(builder: &Builder, op: Op, list: &str, index: usize) -> Read<ValueAttributes> {
    let mut attributes = ValueAttributes::default();
    let dictionary = op.attr(list).and_then(|list| list.as_array()?.get(index)?.as_dictionary());
    for (name, value) in dictionary.into_iter().flatten() {
        let Some(name) = name.strip_prefix("llvm.") else { continue };
        let bound = |index| {
            let bound = value.parameter(index)?;
            Some(integer_bits(bound.as_integer()?, bound.ty()?.as_integer()?.0.max(1)))
        };
        match name {
            "noundef" => attributes.noundef = true,
            "nonnull" => attributes.restrictions.push(Restriction::NonNull),
            "range" if let Some(range) = bound(0).zip(bound(1)) => {
                attributes.restrictions.push(Restriction::Ranges(vec![range]));
            }
            _ if ValueAttributes::is_harmless(name) => {}
            _ => {
                return Err(unsupported(
                    builder.span,
                    format!("irglot does not model the attribute `llvm.{name}`"),
                ));
            }
        }
    }
    Ok(attributes)
}

/// `#llvm.memory_effects` as LLVM's `memory(…)`. Its second place is the memory of the arguments.
fn memory(effects: Attr) -> String {
    let access = |index| {
        Some(["none", "read", "write", "readwrite"][effects.parameter(index)?.as_i64()? as usize % 4])
    };
    let place = |index| Some(format!("{}:{}", if index == 1 { "argmem" } else { "other" }, access(index)?));
    format!("memory({})", (0..).map_while(place).collect::<Vec<_>>().join(","))
}

/// Those of a function or a call, in LLVM's words.
pub(super) fn function_attributes(op: Op) -> FunctionAttributes {
    let mut attributes = Vec::new();
    for (name, value) in op.properties().chain(op.attributes()) {
        match name {
            "no_unwind" | "will_return" | "noreturn" | "convergent" | "returns_twice" => {
                attributes.push(if name == "returns_twice" {
                    name.to_owned()
                } else {
                    name.replace('_', "")
                });
            }
            "memory_effects" => attributes.push(memory(value)),
            "passthrough" => {
                for item in value.as_array().into_iter().flatten() {
                    let parts = item.as_array().map_or(vec![item], Iterator::collect);
                    let parts: Vec<&str> = parts.into_iter().filter_map(Attr::as_str).collect();
                    attributes.push(if parts.len() > 1 {
                        format!("\"{}\"", parts.join("\"=\""))
                    } else {
                        parts.concat()
                    });
                }
            }
            _ if name.starts_with("denormal_fp") => {
                attributes.push(format!("{name}={}", value.as_str().unwrap_or("dynamic")));
            }
            _ if name.ends_with("_fp_math") && value.as_bool() == Some(true) => {
                attributes.push(format!("\"{}\"=\"true\"", name.replace('_', "-")));
            }
            _ => {}
        }
    }
    FunctionAttributes(attributes.into_iter().map(Box::from).collect())
}

/// The key and the value of each entry in the `dlti.dl_spec` of the modules around `function`.
fn layout_entries<'m>(function: Op<'m>) -> impl Iterator<Item = (Attr<'m>, Attr<'m>)> {
    let entries =
        function.ancestors().filter_map(|op| op.attr("dlti.dl_spec")?.parameter(0)?.as_array()).flatten();
    entries.filter_map(|entry| entry.parameter(0).zip(entry.parameter(1)))
}

pub(super) fn is_big_endian(function: Op) -> bool {
    let layout = function.ancestors().find_map(|op| op.attr("llvm.data_layout")?.as_str());
    layout.is_some_and(|layout| layout.split('-').any(|part| part == "E"))
        || layout_entries(function).any(|(_, value)| value.as_str() == Some("big"))
}

/// The width that the data layout gives `index`, or else 64.
pub(super) fn index_width(function: Op) -> i64 {
    let entry = layout_entries(function).find(|(key, _)| key.as_type().is_some_and(|ty| ty.is_index()));
    entry.and_then(|(_, width)| width.as_i64()).unwrap_or(64)
}

impl Reader<'_, '_> {
    /// A property that the reader does not know could change the meaning.
    pub(super) fn check_known(&self, op: Op) -> Read<()> {
        if op.is_opaque() {
            return Err(self.beyond(&format!("`{}`", op.name())));
        }
        let is_known = |(name, value): &(&str, Attr)| match *name {
            "roundingmode" => value.as_i64() == Some(0),
            "op_bundle_sizes" => value.as_i64s().is_some_and(<[_]>::is_empty),
            "op_bundle_tags" => value.as_array().is_some_and(|tags| tags.is_empty()),
            "memory_effects" => op.name() == "llvm.call",
            _ => KNOWN_PROPERTIES.split(' ').any(|known| known == *name),
        };
        match op.properties().find(|property| !is_known(property)) {
            Some((name, _)) => Err(self.beyond(&format!("`{}` with `{name}`", op.name()))),
            None => Ok(()),
        }
    }
}

//! The encodings of Shardy's attributes.

use irglot_ir::Attr;
use irglot_mlir::Result;
use irglot_mlir::bytecode::{Encoding, Entry, Stored};
use irglot_mlir::engine::Parameter;

const ATTRS: Stored = Stored::List(&Stored::Attr);
const NUMBERS: Stored = Stored::List(&Stored::Signed);

pub(super) struct Sdy;

impl Encoding for Sdy {
    fn dialect(&self) -> &'static str {
        "sdy"
    }

    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        use Stored::{Bool, OptionalAttr, OptionalUnsigned, Signed, String};
        let (name, fields): (_, &[_]) = match entry.unsigned()? {
            0 => ("sdy.manual_axes", &[("value", ATTRS)]),
            1 => ("sdy.mesh_axis", &[("name", String), ("size", Signed)]),
            2 => ("sdy.mesh", &[("axes", ATTRS), ("device_ids", NUMBERS)]),
            3 => ("sdy.sub_axis_info", &[("pre_size", Signed), ("size", Signed)]),
            4 => ("sdy.axis_ref", &[("name", String), ("sub_axis_info", OptionalAttr)]),
            5 => (
                "sdy.dimension_sharding",
                &[("axes", ATTRS), ("is_closed", Bool), ("priority", OptionalUnsigned)],
            ),
            6 => return sharding(entry, 1),
            7 | 16 => ("sdy.sharding_per_value", &[("shardings", ATTRS)]),
            8 => ("sdy.dim_mapping", &[("factor_indices", NUMBERS)]),
            9 => ("sdy.tensor_mapping", &[("dim_mappings", ATTRS)]),
            10 => ("sdy.op_sharding_rule", RULE),
            11 => ("sdy.axis_ref_list", &[("value", ATTRS)]),
            12 => ("sdy.list_of_axis_ref_lists", &[("value", ATTRS)]),
            13 => ("sdy.all_to_all_param", &[("axes", ATTRS), ("src_dim", Signed), ("tgt_dim", Signed)]),
            14 => ("sdy.all_to_all_param_list", &[("value", ATTRS)]),
            15 => return sharding(entry, 2),
            17 => return sharding(entry, 3),
            _ => return Ok(None),
        };
        entry.record(name, fields)
    }
}

const RULE: &[(&str, Stored)] = &[
    ("factor_sizes", NUMBERS),
    ("operand_mappings", ATTRS),
    ("result_mappings", ATTRS),
    ("reduction_factors", NUMBERS),
    ("need_replication_factors", NUMBERS),
    ("permutation_factors", NUMBERS),
    ("blocked_propagation_factors", NUMBERS),
    ("is_custom_rule", Stored::Bool),
];

/// Each version has one more parameter.
fn sharding<'c>(entry: &mut Entry<'_, 'c>, version: u8) -> Result<Option<Attr<'c>>> {
    let parameters = [
        ("mesh_or_ref", entry.parameter(Stored::Attr)?),
        ("dim_shardings", entry.parameter(ATTRS)?),
        ("replicated_axes", entry.parameter(ATTRS)?),
        ("unreduced_axes", if version >= 2 { entry.parameter(ATTRS)? } else { Parameter::Absent }),
        ("reduction_op", Parameter::Integer(if version >= 3 { entry.signed()? } else { 0 })),
    ];
    entry.build_attr("sdy.sharding", &parameters)
}

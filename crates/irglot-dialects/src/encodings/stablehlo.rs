//! The encodings of the attributes and types of `stablehlo` and `chlo`.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::bytecode::Stored::{self, Bool, Dimensions, Double, Optional, Signed, Unsigned};
use irglot_mlir::bytecode::{Encoding, Entry};

pub(super) type Fields = &'static [(&'static str, Stored)];

pub(super) const CASE: Fields = &[("value", Unsigned)];

pub(super) const CONVOLUTION: Fields = &[
    ("input_batch_dimension", Signed),
    ("input_feature_dimension", Signed),
    ("input_spatial_dimensions", Dimensions),
    ("kernel_input_feature_dimension", Signed),
    ("kernel_output_feature_dimension", Signed),
    ("kernel_spatial_dimensions", Dimensions),
    ("output_batch_dimension", Signed),
    ("output_feature_dimension", Signed),
    ("output_spatial_dimensions", Dimensions),
];

pub(super) const DOT: Fields = &[
    ("lhs_batching_dimensions", Dimensions),
    ("rhs_batching_dimensions", Dimensions),
    ("lhs_contracting_dimensions", Dimensions),
    ("rhs_contracting_dimensions", Dimensions),
];

pub(super) const GATHER: Fields = &[
    ("offset_dims", Dimensions),
    ("collapsed_slice_dims", Dimensions),
    ("operand_batching_dims", Dimensions),
    ("start_indices_batching_dims", Dimensions),
    ("start_index_map", Dimensions),
    ("index_vector_dim", Signed),
];

pub(super) const SCATTER: Fields = &[
    ("update_window_dims", Dimensions),
    ("inserted_window_dims", Dimensions),
    ("input_batching_dims", Dimensions),
    ("scatter_indices_batching_dims", Dimensions),
    ("scatter_dims_to_operand_dims", Dimensions),
    ("index_vector_dim", Signed),
];

pub(super) const ALGORITHM: Fields = &[
    ("lhsPrecisionType", Stored::Type),
    ("rhsPrecisionType", Stored::Type),
    ("accumulationType", Stored::Type),
    ("lhsComponentCount", Signed),
    ("rhsComponentCount", Signed),
    ("numPrimitiveOperations", Signed),
    ("allowImpreciseAccumulation", Bool),
];

pub(super) const ALIAS: Fields =
    &[("outputTupleIndices", Dimensions), ("operandIndex", Signed), ("operandTupleIndices", Dimensions)];

pub(super) const ACCURACY: Fields =
    &[("atol", Double), ("rtol", Double), ("ulps", Signed), ("mode", Stored::Attr)];

pub(super) const SUB_AXIS: Fields = &[("pre_size", Signed), ("size", Signed)];

pub(super) struct StableHlo;

impl Encoding for StableHlo {
    fn dialect(&self) -> &'static str {
        "stablehlo"
    }

    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        use Stored::{Attr, List, String};
        let (name, fields): (_, Fields) = match entry.unsigned()? {
            1 => ("stablehlo.channel_handle", &[("handle", Signed), ("type", Signed)]),
            2 => ("stablehlo.comparison_direction", CASE),
            3 => ("stablehlo.comparison_type", CASE),
            4 => ("stablehlo.conv", CONVOLUTION),
            5 => ("stablehlo.dot", DOT),
            6 => ("stablehlo.fft_type", CASE),
            7 => return with_or_without_batches(entry, "stablehlo.gather", GATHER),
            8 => ("stablehlo.precision", CASE),
            9 => ("stablehlo.rng_algorithm", CASE),
            10 => ("stablehlo.rng_distribution", CASE),
            11 => return with_or_without_batches(entry, "stablehlo.scatter", SCATTER),
            12 => ("stablehlo.transpose", CASE),
            13 => ("stablehlo.bounds", &[("bounds", Dimensions)]),
            14 => ("stablehlo.output_operand_alias", ALIAS),
            15 => ("stablehlo.dot_algorithm", ALGORITHM),
            16 => ("stablehlo.result_accuracy_mode", CASE),
            17 => ("stablehlo.result_accuracy", ACCURACY),
            18 => ("stablehlo.replica_group_mesh_axes", &[("mesh", Attr), ("axes", List(&Attr))]),
            19 => ("stablehlo.sub_axis_info", SUB_AXIS),
            20 => ("stablehlo.axis_ref", &[("name", String), ("sub_axis_info", Optional(&Attr))]),
            21 => ("stablehlo.mesh_axis", &[("name", String), ("size", Signed)]),
            22 => ("stablehlo.mesh", &[("axes", Attr), ("device_ids", Optional(&Attr))]),
            _ => return Ok(None),
        };
        entry.record(name, fields)
    }

    fn ty<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
        match entry.unsigned()? {
            0 => entry.build_type("stablehlo.token", &[]),
            1 => future(entry),
            _ => Ok(None),
        }
    }
}

pub(super) fn future<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
    let types = entry.parameter(Stored::List(&Stored::Type))?;
    entry.build_type("stablehlo.future", &[("types", types)])
}

/// The two lists of batching dimensions came in StableHLO 1.1, under the same code.
fn with_or_without_batches<'c>(
    entry: &mut Entry<'_, 'c>,
    name: &'static str,
    fields: Fields,
) -> Result<Option<Attr<'c>>> {
    match entry.attempt(|entry| entry.record(name, fields))? {
        Some(attr) => Ok(Some(attr)),
        None => entry.record(name, [&fields[..2], &fields[4..]].concat()),
    }
}

pub(super) struct Chlo;

impl Encoding for Chlo {
    fn dialect(&self) -> &'static str {
        "chlo"
    }

    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        match entry.unsigned()? {
            0 => entry.record("chlo.comparison_direction", CASE),
            1 => entry.record("chlo.comparison_type", CASE),
            _ => Ok(None),
        }
    }
}

//! VHLO, the versioned copy of StableHLO that portable artifacts hold. It is read as StableHLO at once.

mod ops;

use irglot_ir::{Attr, Signedness, Type};
use irglot_mlir::bytecode::{Conversion, Encoding, Entry, Stored};
use irglot_mlir::{Result, codes};
use irglot_syntax::{Diagnostic, FloatFormat, Span};

use super::quant;
use super::stablehlo::{ACCURACY, ALIAS, CASE, Fields, SUB_AXIS, future};

/// The latest version whose ops, attributes and types are known.
const NEWEST: &str = "1.25.3";

pub(super) struct Vhlo;

impl Encoding for Vhlo {
    fn dialect(&self) -> &'static str {
        "vhlo"
    }

    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        let context = entry.context();
        let (name, fields): (_, Fields) = match entry.unsigned()? {
            1 => return Ok(Some(context.array_attr(entry.list(Entry::attr)?))),
            2 => return Ok(Some(context.bool_attr(entry.unsigned()? != 0))),
            3 => ("stablehlo.comparison_direction", CASE),
            4 => ("stablehlo.comparison_type", CASE),
            5 => return Ok(Some(context.integer_attr(entry.unsigned()? as i64, context.integer_type(32)))),
            6 => return entry.dictionary().map(Some),
            7 => ("stablehlo.fft_type", CASE),
            8 => return entry.float(),
            9 => return entry.integer(),
            10 => ("stablehlo.output_operand_alias", ALIAS),
            11 => ("stablehlo.precision", CASE),
            12 => ("stablehlo.rng_algorithm", CASE),
            13 => ("stablehlo.rng_distribution", CASE),
            14 => return Ok(Some(context.string_attr(entry.string()?))),
            15 => return entry.dense(),
            16 => ("stablehlo.transpose", CASE),
            17 => return Ok(Some(context.type_attr(entry.ty()?))),
            18 => ("stablehlo.bounds", &[("bounds", Stored::Dimensions)]),
            19 => ("stablehlo.result_accuracy_mode", CASE),
            20 => ("stablehlo.result_accuracy", ACCURACY),
            21 => ("stablehlo.sub_axis_info", SUB_AXIS),
            22 => return axis(entry),
            23 => return mesh_axes(entry),
            24 => ("stablehlo.mesh_axis", &[("name", Stored::Attr), ("size", Stored::Signed)]),
            25 => ("stablehlo.mesh", &[("axes", Stored::Attr), ("device_ids", Stored::OptionalAttr)]),
            code => return Err(unknown(entry, "attribute", code)),
        };
        entry.record(name, fields)
    }

    fn ty<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
        let context = entry.context();
        let unsigned = |width| context.integer_type_with(width, Signedness::Unsigned);
        Ok(Some(match entry.unsigned()? {
            0 => context.integer_type(1),
            1 => entry.complex()?,
            8 => context.function_type(entry.list(Entry::ty)?, entry.list(Entry::ty)?),
            9 => context.index_type(),
            code @ 10..=14 => context.integer_type(4 << (code - 10)),
            code @ 15..=19 => unsigned(4 << (code - 15)),
            code @ (20 | 21) => {
                let encoding = (code == 21).then(|| entry.attr()).transpose()?;
                let shape = entry.shape()?;
                entry.tensor(Some(&shape), encoding)?
            }
            22 => return entry.build_type("stablehlo.token", &[]),
            23 => context.tuple_type(entry.list(Entry::ty)?),
            24 => return quant::per_tensor(entry),
            25 => entry.tensor(None, None)?,
            26 => return entry.build_type("shape.witness", &[]),
            30 => return quant::per_axis(entry),
            31 => context.integer_type(2),
            32 => unsigned(2),
            33 => context.none_type(),
            41 => context.memref_type(Some(&entry.shape()?), entry.memref_element()?, None, None),
            42 => return future(entry),
            // `f8E5M3FNU`, which the IR does not have.
            43 => return Ok(None),
            code => context.float_type(float_format(code).ok_or_else(|| unknown(entry, "type", code))?),
        }))
    }

    fn conversion(&self) -> Option<Conversion> {
        Some(ops::convert)
    }
}

fn float_format(code: u64) -> Option<FloatFormat> {
    use FloatFormat::*;
    Some(match code {
        2 => BF16,
        3 => F16,
        4 => F32,
        5 => F64,
        6 => F8E4M3FN,
        7 => F8E5M2,
        27 => F8E4M3FNUZ,
        28 => F8E5M2FNUZ,
        29 => F8E4M3B11FNUZ,
        34 => TF32,
        35 => F8E4M3,
        36 => F8E3M4,
        37 => F4E2M1FN,
        38 => F6E2M3FN,
        39 => F6E3M2FN,
        40 => F8E8M0FNU,
        _ => return None,
    })
}

fn unknown(entry: &Entry<'_, '_>, noun: &str, code: u64) -> Diagnostic {
    let (offset, producer) = (entry.offset(), entry.producer());
    let message =
        format!("VHLO up to {NEWEST} has no {noun} with the code {code}, which is before byte {offset}");
    Diagnostic::syntax(codes::BYTECODE, Span::at(0), message)
        .with_help(format!("the file is damaged, or `{}` is later than irglot", producer.escape_debug()))
}

/// axis ::= attribute varint attribute?
fn axis<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
    let name = entry.attr()?;
    let sub_axis = (entry.unsigned()? != 0).then(|| entry.attr()).transpose()?;
    entry.build_attr("stablehlo.axis_ref", &[("name", name.into()), ("sub_axis_info", sub_axis.into())])
}

/// mesh-axes ::= attribute attribute, where a string names a mesh
fn mesh_axes<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
    let (mesh, axes) = (ops::symbol(entry.attr()?), entry.attr()?);
    entry.build_attr("stablehlo.replica_group_mesh_axes", &[("mesh", mesh.into()), ("axes", axes.into())])
}

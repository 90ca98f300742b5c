//! The encodings of the quantized types.

use irglot_ir::{Attr, Type};
use irglot_mlir::Result;
use irglot_mlir::bytecode::{Encoding, Entry, Stored};
use irglot_mlir::engine::Parameter;
use irglot_syntax::Float;

pub(super) struct Quant;

impl Encoding for Quant {
    fn dialect(&self) -> &'static str {
        "quant"
    }

    fn ty<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
        match entry.unsigned()? {
            code @ (1 | 2) => {
                let mut ty = Quantized::start(entry, code == 2)?;
                ty.range(entry)?;
                ty.finish(entry, "quant.any")
            }
            3 => {
                let parameters = [
                    ("expressed_type", entry.parameter(Stored::Type)?),
                    ("min", entry.parameter(Stored::Double)?),
                    ("max", entry.parameter(Stored::Double)?),
                ];
                entry.build_type("quant.calibrated", &parameters)
            }
            4 => per_tensor(entry),
            5 => per_axis(entry),
            6 => per_block(entry),
            _ => Ok(None),
        }
    }
}

/// The parameters so far.
struct Quantized<'c> {
    parameters: Vec<(&'static str, Parameter<'c>)>,
    /// Whether the storage is an integer that the definition has room for.
    is_known: bool,
}

impl<'c> Quantized<'c> {
    /// start ::= flags type type?
    fn start(entry: &mut Entry<'_, 'c>, has_expressed_type: bool) -> Result<Self> {
        let (context, is_signed, storage) = (entry.context(), entry.unsigned()? & 1 == 1, entry.ty()?);
        let mut parameters = vec![
            ("storage_type", context.type_attr(storage).into()),
            ("is_signed", context.bool_attr(is_signed).into()),
        ];
        if has_expressed_type {
            parameters.push(("expressed_type", entry.parameter(Stored::Type)?));
        }
        Ok(Self { parameters, is_known: matches!(storage.as_integer(), Some((1..=32, _))) })
    }

    fn range(&mut self, entry: &mut Entry<'_, 'c>) -> Result {
        for name in ["storage_min", "storage_max"] {
            self.parameters.push((name, entry.parameter(Stored::Signed)?));
        }
        Ok(())
    }

    fn scales(
        &mut self,
        entry: &Entry<'_, 'c>,
        shape: &[i64],
        scales: &[Float],
        zero_points: &[i64],
    ) -> Result {
        if scales.is_empty() || scales.len() != zero_points.len() {
            return Err(entry.error("a quantized type needs scales, and a zero point for each"));
        }
        let context = entry.context();
        self.parameters.extend([
            ("scale_shape", context.dense_array_attr(64, shape).into()),
            ("scales", context.array_attr(scales.iter().map(|&scale| context.float_attr(scale))).into()),
            ("zero_points", context.dense_array_attr(64, zero_points).into()),
        ]);
        Ok(())
    }

    fn finish(self, entry: &Entry<'_, 'c>, name: &str) -> Result<Option<Type<'c>>> {
        if self.is_known { entry.build_type(name, &self.parameters) } else { Ok(None) }
    }
}

/// per-tensor ::= start double signed-varint range
pub(super) fn per_tensor<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
    let mut ty = Quantized::start(entry, true)?;
    let (scale, zero_point) = (entry.double()?, entry.signed()?);
    ty.scales(entry, &[], &[scale], &[zero_point])?;
    ty.range(entry)?;
    ty.finish(entry, "quant.uniform")
}

/// per-axis ::= start varint range doubles signed-varints
pub(super) fn per_axis<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
    let mut ty = Quantized::start(entry, true)?;
    ty.parameters.push(("axis", entry.parameter(Stored::Unsigned)?));
    ty.range(entry)?;
    let (scales, zero_points) = (entry.list(Entry::double)?, entry.list(Entry::signed)?);
    ty.scales(entry, &[scales.len() as i64], &scales, &zero_points)?;
    ty.finish(entry, "quant.uniform")
}

/// per-block ::= start range signed-varints signed-varints attribute attribute
fn per_block<'c>(entry: &mut Entry<'_, 'c>) -> Result<Option<Type<'c>>> {
    let mut ty = Quantized::start(entry, true)?;
    ty.range(entry)?;
    for name in ["block_axes", "block_sizes"] {
        ty.parameters.push((name, entry.parameter(Stored::Dimensions)?));
    }
    let (scales, zero_points) = (entry.attr()?, entry.attr()?);
    let dense = |attr: Attr<'c>| {
        attr.as_dense().filter(|dense| dense.ty().shape() == scales.ty().and_then(Type::shape))
    };
    let Some((scales, zero_points)) = dense(scales).zip(dense(zero_points)) else {
        return Err(entry.error("the scales and zero points of blocks are no constants of one shape"));
    };
    // A splat is written out.
    entry.charge(usize::try_from(scales.count()).unwrap_or(usize::MAX).saturating_mul(size_of::<Float>()))?;
    let floats: Vec<Float> = scales.floats().into_iter().flatten().collect();
    let floats = if scales.is_splat() { floats.repeat(scales.count() as usize) } else { floats };
    let shape = scales.ty().shape().unwrap_or_default();
    ty.scales(entry, shape, &floats, &zero_points.to_i64s().unwrap_or_default())?;
    ty.finish(entry, "quant.uniform")
}

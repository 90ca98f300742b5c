//! The hooks of the `quant` dialect.

mod syntax;

use irglot_ir::{Attr, DYNAMIC, Type};
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(hooks);
    hooks.op("qcast").verify(|op| verify_conversion(op, op.ty("result"), op.ty("input")));
    hooks.op("dcast").verify(|op| verify_conversion(op, op.ty("input"), op.ty("result")));
    hooks.op("scast").verify(verify_storage_cast);
}

/// The parameters of a `!quant.uniform`.
#[derive(Clone, Copy)]
pub(crate) struct Uniform<'c> {
    pub storage: Type<'c>,
    pub storage_range: (i64, i64),
    pub expressed: Type<'c>,
    /// The dimension along which the scale varies, with per-axis quantization.
    pub axis: Option<i64>,
    /// The dimensions that are cut into blocks and the blocks' sizes, with sub-channel quantization.
    pub blocks: Option<(&'c [i64], &'c [i64])>,
    pub scale_shape: &'c [i64],
    pub scales: Attr<'c>,
    pub zero_points: &'c [i64],
}

impl<'c> Uniform<'c> {
    /// The quantization of a scalar, or of the elements of a shaped type.
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let ty = Some(ty.element_or_self()).filter(|it| it.is("quant.uniform"))?;
        // Constraints call this without an `Env`, so the parameters are found by position.
        let integer = |index| ty.parameter(index)?.as_i64();
        let integers = |index| ty.parameter(index)?.as_i64s();
        Some(Self {
            storage: ty.parameter(0)?.as_type()?,
            storage_range: (integer(2)?, integer(3)?),
            expressed: ty.parameter(4)?.as_type()?,
            axis: integer(5),
            blocks: integers(6).zip(integers(7)),
            scale_shape: integers(8)?,
            scales: ty.parameter(9)?,
            zero_points: integers(10)?,
        })
    }

    /// Whether a ranked tensor has the quantized dimension, with one index for each scale.
    pub fn fits_axis_of(&self, shape: &[i64]) -> bool {
        let size = |axis| shape.get(usize::try_from(axis).ok()?).copied();
        let fits = |size| size == DYNAMIC || size == self.zero_points.len() as i64;
        self.axis.is_none_or(|axis| size(axis).is_some_and(fits))
    }
}

fn parameter<'m>(op: &OpView<'m>, ty: Type<'m>, name: &str) -> Option<Type<'m>> {
    op.env().type_parameter(ty.element_or_self(), name)?.as_type()
}

fn verify_conversion<'m>(op: &OpView<'m>, quantized: Type<'m>, float: Type<'m>) -> Result {
    let float = float.element_or_self();
    let is_expressed = parameter(op, quantized, "expressed_type") == Some(float);
    ensure!(op, is_expressed, "needs a quantized type that expresses {}", op.show(float));
    verify_container(op, quantized)
}

fn verify_storage_cast(op: &OpView<'_>) -> Result {
    let (input, result) = (op.ty("input"), op.ty("result"));
    let (quantized, integer) =
        if input.element_or_self().is_integer() { (result, input) } else { (input, result) };
    let integer = integer.element_or_self();
    let is_storage = parameter(op, quantized, "storage_type") == Some(integer);
    ensure!(op, is_storage, "needs a quantized type that is stored as {}", op.show(integer));
    verify_container(op, quantized)
}

/// Checks that a scalar or a tensor has the dimensions that its scales are for.
fn verify_container(op: &OpView<'_>, ty: Type<'_>) -> Result {
    let Some(uniform) = Uniform::of(ty).filter(|it| it.axis.is_some() || it.blocks.is_some()) else {
        return Ok(());
    };
    ensure!(op, ty.is_tensor(), "needs a tensor for a type with several scales, not {}", op.show(ty));
    let Some(shape) = ty.shape() else {
        ensure!(op, uniform.blocks.is_none(), "needs a ranked tensor to quantize in blocks");
        return Ok(());
    };
    ensure!(
        op,
        uniform.fits_axis_of(shape),
        "needs a tensor that has the quantized dimension, with an index for each of the {} scales",
        uniform.zero_points.len()
    );
    let Some((axes, sizes)) = uniform.blocks else { return Ok(()) };
    ensure!(op, !shape.contains(&0), "cannot quantize an empty tensor in blocks");
    let mut block_counts = vec![1; shape.len()];
    for (&axis, &block) in axes.iter().zip(sizes) {
        let Some(&size) = shape.get(axis as usize) else {
            return Err(op.error(format_args!("quantizes dimension {axis}, but the rank is {}", shape.len())));
        };
        ensure!(
            op,
            size == DYNAMIC || size % block == 0,
            "cannot cut dimension {axis} of size {size} into blocks of {block}"
        );
        block_counts[axis as usize] = if size == DYNAMIC { DYNAMIC } else { size / block };
    }
    let has_scales = block_counts.len() == uniform.scale_shape.len()
        && block_counts.iter().zip(uniform.scale_shape).all(|(&count, &it)| count == DYNAMIC || count == it);
    ensure!(
        op,
        has_scales,
        "needs a scale for each block, but they have the shape {:?}",
        uniform.scale_shape
    );
    Ok(())
}

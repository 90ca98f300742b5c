//! Gathers and scatters, through a descriptor or through offsets from an address.

use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::blocks::verify_memory_space;
use super::descriptors::Descriptor;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["create_tdesc", "update_offset"]).verify(|op| {
        let descriptor = Descriptor::in_op(op, "TensorDesc", true)?;
        ensure!(op, op.ty("offsets").shape() == Some(lanes(&descriptor)), "needs an offset for each chunk");
        if op.declares("source") { verify_memory_space(op, &descriptor) } else { Ok(()) }
    });
    hooks.op("prefetch").verify(|op| {
        descriptor_of(op, "source")?;
        let is_address = op.ty("source").is_integer();
        ensure!(
            op,
            op.has("offset_align_byte") == is_address,
            "takes `offset_align_byte` exactly for an address"
        );
        Ok(())
    });
    hooks.op("load").verify(|op| verify_transfer(op, "source"));
    hooks.op("store").verify(|op| verify_transfer(op, "dest"));
}

/// The shape of a descriptor without the dimension of its chunks.
fn lanes<'c>(descriptor: &Descriptor<'c>) -> &'c [i64] {
    without_chunks(descriptor.shape, descriptor.repetition())
}

fn without_chunks(shape: &[i64], chunk: i64) -> &[i64] {
    shape.split_last().filter(|_| chunk > 1).map_or(shape, |(_, lanes)| lanes)
}

/// The descriptor that an op goes through, unless it has offsets instead.
fn descriptor_of<'m>(op: &OpView<'m>, memory: &str) -> Result<Option<Descriptor<'m>>> {
    let has_descriptor = op.ty(memory).is("xegpu.tensor_desc");
    ensure!(op, has_descriptor != op.has("offsets"), "needs either a descriptor or offsets");
    has_descriptor.then(|| Descriptor::in_op(op, memory, true)).transpose()
}

fn verify_transfer(op: &OpView<'_>, memory: &str) -> Result {
    let (value, mask) = (op.ty("value"), op.ty("mask"));
    let descriptor = descriptor_of(op, memory)?;
    let element = descriptor.as_ref().map(|it| it.element).or(op.ty(memory).element());
    ensure!(
        op,
        element.is_none_or(|it| it == value.element_or_self()),
        "cannot change the type of the elements"
    );
    let chunk = descriptor.as_ref().map_or(op.i64("chunk_size").unwrap_or(1), Descriptor::repetition);
    let (shape, mask_shape) = (value.shape().unwrap_or(&[1]), mask.shape().unwrap_or(&[1]));
    let is_one_chunk = value.element_count().unwrap_or(1) == chunk as u64;
    let fits = match &descriptor {
        Some(descriptor) => {
            let is_share = shape.len() == 1 && is_one_chunk && descriptor.layout.is_none();
            mask_shape == lanes(descriptor) && (is_share || shape == descriptor.shape)
        }
        None if !mask.is_vector() => is_one_chunk && !op.ty("offsets").is_vector(),
        None if mask.element_count() == Some(1) => {
            value.is_vector() && (is_one_chunk || (chunk > 1 && shape.len() > 1))
        }
        None => mask_shape == without_chunks(shape, chunk),
    };
    ensure!(op, fits, "cannot move {} in chunks of {chunk} under the mask {}", op.show(value), op.show(mask));
    Ok(())
}

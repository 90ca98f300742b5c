//! Ops that sample, read and write images.

use irglot_ir::Type;
use irglot_mlir::Result;
use irglot_mlir::engine::{Hooks, OpView, ensure};

use super::{lanes, verify_same};
use crate::spirv::attributes::has_flag;
use crate::spirv::types::{element, sampled_image, type_case};

const SAMPLERS: &[&str] =
    &["ImageSampleExplicitLod", "ImageSampleImplicitLod", "ImageSampleProjDrefImplicitLod"];

/// The kinds of image that have levels of detail.
const MIPMAPPED: &[&str] = &["Dim1D", "Dim2D", "Dim3D", "Cube"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(SAMPLERS).verify(|op| {
        forbid(op, "dim", "Buffer")?;
        forbid(op, "sampling", "MultiSampled")?;
        verify_transfer(op, "result")
    });
    hooks.op("ImageSampleExplicitLod").verify(|op| {
        let has_level = ["Lod", "Grad"].into_iter().any(|flag| has_flag(op, "image_operands", flag));
        ensure!(op, has_level, "needs the image operand `Lod` or `Grad`");
        Ok(())
    });
    hooks.op("ImageDrefGather").verify(|op| {
        require(op, "dim", &["Dim2D", "Cube", "Rect"])?;
        forbid(op, "sampling", "MultiSampled")?;
        verify_transfer(op, "result")
    });
    hooks.op("ImageFetch").verify(|op| {
        forbid(op, "dim", "Cube")?;
        require(op, "sampler_use", &["NeedSampler"])?;
        verify_transfer(op, "result")
    });
    hooks.ops(&["ImageRead", "ImageWrite"]).verify(|op| forbid(op, "sampler_use", "NeedSampler"));
    hooks.op("ImageRead").verify(|op| verify_transfer(op, "result"));
    hooks.op("ImageWrite").verify(|op| {
        forbid(op, "dim", "SubpassData")?;
        verify_transfer(op, "texel")
    });
    hooks.op("ImageQuerySize").verify(verify_size_query);
}

/// The type of the image that the first operand is, or samples.
fn image<'m>(op: &OpView<'m>) -> Type<'m> {
    let ty = op.operand(0).ty();
    sampled_image(ty).unwrap_or(ty)
}

fn property<'m>(op: &OpView<'m>, name: &str) -> Option<&'m str> {
    type_case(op.env(), image(op), name)
}

fn require(op: &OpView<'_>, name: &str, cases: &[&str]) -> Result {
    let fits = property(op, name).is_none_or(|case| cases.contains(&case));
    ensure!(op, fits, "needs an image that is `{}`", cases.join("` or `"));
    Ok(())
}

fn forbid(op: &OpView<'_>, name: &str, case: &str) -> Result {
    ensure!(op, property(op, name) != Some(case), "cannot take an image that is `{case}`");
    Ok(())
}

/// Checks the texel that moves, and the arguments that the image operands call for.
fn verify_transfer(op: &OpView<'_>, texel: &str) -> Result {
    verify_same(op, "texels", op.ty(texel).element_or_self(), element(op.env(), image(op)))?;
    let has = |flag| has_flag(op, "image_operands", flag);
    ensure!(op, !(has("Lod") && has("Grad")), "cannot have both `Lod` and `Grad`");
    let (is_explicit, is_fetch) = (op.name().ends_with("ExplicitLod"), op.name() == "spirv.ImageFetch");
    let roles = [
        ("Bias", op.name().ends_with("ImplicitLod")),
        ("Lod", is_explicit || is_fetch),
        ("Grad", is_explicit),
    ];
    let mut arguments = op.types("operand_arguments");
    for (flag, is_allowed) in roles.into_iter().filter(|&(flag, _)| has(flag)) {
        ensure!(op, is_allowed, "cannot have the image operand `{flag}`");
        forbid(op, "sampling", "MultiSampled")?;
        if flag == "Grad" {
            let coordinate = op.ty("coordinate");
            let layer = coordinate.is_vector() && property(op, "arrayed") == Some("Arrayed");
            let count = lanes(coordinate).saturating_sub(layer.into());
            let is_gradient = |ty: Type<'_>| ty.element_or_self().is_float() && lanes(ty) == count;
            let has_both = (0..2).all(|_| arguments.next().is_some_and(is_gradient));
            ensure!(op, has_both, "needs two arguments of {count} floats each for `Grad`");
        } else {
            require(op, "dim", MIPMAPPED)?;
            let fits =
                arguments.next().is_some_and(|ty| if is_fetch { ty.is_integer() } else { ty.is_float() });
            ensure!(op, fits, "needs {} for `{flag}`", if is_fetch { "an integer" } else { "a float" });
        }
    }
    ensure!(op, arguments.next().is_none(), "has more arguments than its image operands call for");
    Ok(())
}

fn verify_size_query(op: &OpView<'_>) -> Result {
    forbid(op, "dim", "SubpassData")?;
    let Some(dim) = property(op, "dim") else { return Ok(()) };
    if MIPMAPPED.contains(&dim) && property(op, "sampling") != Some("MultiSampled") {
        forbid(op, "sampler_use", "NeedSampler")?;
    }
    let spatial = match dim {
        "Dim1D" | "Buffer" => 1,
        "Dim3D" => 3,
        _ => 2,
    };
    let count = spatial + u64::from(property(op, "arrayed") == Some("Arrayed"));
    ensure!(op, lanes(op.ty("result")) == count, "needs a result of {count} components");
    Ok(())
}

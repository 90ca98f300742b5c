//! The hooks of the `amdgpu` dialect.

mod descriptors;
mod scaled;

use irglot_ir::{Attr, AttrKind, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::FloatFormat;

use crate::gpu::memory::{verify_indices, verify_shared};

const WAVE: i128 = 64;

const RAW_BUFFER_OPS: [&str; 7] = [
    "raw_buffer_load",
    "raw_buffer_store",
    "raw_buffer_atomic_cmpswap",
    "raw_buffer_atomic_fadd",
    "raw_buffer_atomic_fmax",
    "raw_buffer_atomic_smax",
    "raw_buffer_atomic_umin",
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("MNKDimensionList", parse_sizes, print_sizes);
    hooks.ops(&RAW_BUFFER_OPS).verify(|op| {
        ensure!(op, is_global(op, op.ty("memref")), "needs a memref in global memory");
        verify_indices(op, "memref", "indices")
    });
    hooks.op("fat_raw_buffer_cast").verify(verify_buffer_cast);
    hooks.op("gather_to_lds").verify(verify_gather);
    hooks.op("transpose_load").verify(verify_transposition);
    hooks.ops(&["make_dma_base", "make_gather_dma_base"]).verify(|op| {
        ensure!(op, is_global(op, op.ty("global")), "needs its `global` memref in global memory");
        verify_shared(op, op.ty("lds"))
    });
    hooks.op("mfma").verify(verify_mfma);
    hooks.op("wmma").verify(verify_wmma);
    hooks.op("dpp").verify(verify_permutation);
    descriptors::register(hooks);
    scaled::register(hooks);
}

/// sizes ::= integer `x` integer `x` integer
fn parse_sizes<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let (context, sizes) = (op.context(), parser.dimensions()?);
    ensure!(op, sizes.len() == 3, "needs three sizes, as in `16x16x4`");
    for (key, size) in arguments.keys().zip(sizes) {
        op.set(key, context.integer_attr(size, context.integer_type(32)));
    }
    Ok(())
}

fn print_sizes<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    printer.separated("x", arguments.keys(), |printer, key| op.print(printer, key));
}

fn space_name<'m>(op: &OpView<'m>, memref: Type<'m>) -> Option<&'m str> {
    op.env().case(memref.memory_space()?)
}

fn is_global<'m>(op: &OpView<'m>, memref: Type<'m>) -> bool {
    let is_plainly_global = |space: Attr<'_>| matches!(space.as_i64(), Some(0 | 1)) || space.is_unknown();
    memref.memory_space().is_none_or(is_plainly_global) || space_name(op, memref) == Some("global")
}

/// The bits of an element, and the number of elements.
fn measure(ty: Type<'_>) -> (u32, u64) {
    (ty.element_or_self().bit_width().unwrap_or(0), ty.element_count().unwrap_or(1))
}

fn verify_buffer_cast(op: &OpView<'_>) -> Result {
    let (source, result) = (op.ty("source"), op.ty("result"));
    let has_layout = match (source.layout().map(Attr::kind), result.layout().map(Attr::kind)) {
        (from, to) if !op.has("resetOffset") || from.is_none() => from == to,
        (
            Some(AttrKind::Strided { strides: from, .. }),
            Some(AttrKind::Strided { strides: to, offset: 0 }),
        ) => from == to,
        (Some(AttrKind::Strided { .. }), None) => true,
        _ => false,
    };
    let is_alike = (source.shape(), source.element()) == (result.shape(), result.element());
    let fits = has_layout && is_alike && space_name(op, result) == Some("fat_raw_buffer");
    ensure!(op, fits, "cannot cast {} to {}", op.show(source), op.show(result));
    Ok(())
}

fn verify_gather(op: &OpView<'_>) -> Result {
    let (source, target) = (op.ty("src"), op.ty("dst"));
    ensure!(
        op,
        source.element() == target.element(),
        "cannot copy {} to {}",
        op.show(source),
        op.show(target)
    );
    let (bits, count) = op.get("transferType").and_then(Attr::as_type).map_or((0, 0), measure);
    ensure!(
        op,
        matches!(count.saturating_mul(bits.into()), 8 | 16 | 32 | 96 | 128),
        "moves 8, 16, 32, 96 or 128 bits"
    );
    let is_outside = is_global(op, source) || space_name(op, source) == Some("fat_raw_buffer");
    ensure!(
        op,
        is_outside || source.memory_space().and_then(Attr::as_i64) == Some(7),
        "needs a source in global memory"
    );
    verify_shared(op, target)
}

fn verify_transposition(op: &OpView<'_>) -> Result {
    verify_shared(op, op.ty("src"))?;
    let fits = matches!(measure(op.ty("result")), (4 | 6, 16) | (8, 8) | (16, 4));
    ensure!(op, fits, "loads 16 elements of 4 or 6 bits, 8 of 8 bits, or 4 of 16 bits");
    Ok(())
}

/// Floats of up to 8 bits can be multiplied with each other.
fn verify_sources(op: &OpView<'_>) -> Result {
    let (a, b) = (op.ty("sourceA"), op.ty("sourceB"));
    let is_small = |ty: Type<'_>| ty.element_or_self().is_float() && measure(ty).0 <= 8;
    let agree = a == b || (is_small(a) && is_small(b) && a.shape() == b.shape());
    ensure!(op, agree, "cannot multiply {} by {}", op.show(a), op.show(b));
    Ok(())
}

fn verify_mfma(op: &OpView<'_>) -> Result {
    verify_sources(op)?;
    let [m, n, k, blocks] = ["m", "n", "k", "blocks"].map(|size| i128::from(op.i64(size).unwrap_or(0)));
    // The source of an integer product may pack its bytes into wider integers.
    let packed = op.ty("sourceA").element_or_self().as_integer().map_or(1, |(bits, _)| (bits / 8).max(1));
    let packed = if packed >= 4 { i128::from(packed) } else { 1 };
    for (name, wanted) in [("sourceA", m * k * blocks / WAVE / packed), ("destC", m * n * blocks / WAVE)] {
        ensure!(op, i128::from(measure(op.ty(name)).1) == wanted, "needs {wanted} elements in its `{name}`");
    }
    let is_double = op.ty("destC").element_or_self().as_float() == Some(FloatFormat::F64);
    let forbidden: &[&str] = if is_double { &["blgp", "cbsz"] } else { &["negateA", "negateB", "negateC"] };
    if let Some(name) = forbidden.iter().find(|&&name| op.has(name)) {
        return Err(op.error(format_args!("cannot have `{name}` for {}", op.show(op.ty("destC")))));
    }
    let [block, block_bits] = ["abid", "cbsz"].map(|name| op.i64(name).unwrap_or(0) as u32);
    ensure!(op, block.checked_shr(block_bits).unwrap_or(0) == 0, "needs its `abid` to fit in `cbsz` bits");
    Ok(())
}

fn verify_wmma(op: &OpView<'_>) -> Result {
    verify_sources(op)?;
    let [is_float, sums_floats] = ["sourceA", "destC"].map(|name| op.ty(name).element_or_self().is_float());
    ensure!(op, is_float == sums_floats, "cannot mix integers and floats");
    let has_integer_flag = ["clamp", "unsignedA", "unsignedB"].into_iter().any(|flag| op.has(flag));
    ensure!(op, !(is_float && has_integer_flag), "can clamp, or be unsigned, only for integers");
    Ok(())
}

fn verify_permutation(op: &OpView<'_>) -> Result {
    ensure!(op, op.ty("src").bit_width().is_none_or(|bits| bits <= 64), "moves at most 64 bits");
    let (kind, argument) = (op.case("kind").unwrap_or_default(), op.get("permArgument"));
    let (fits, wanted) = match kind {
        "quad_perm" => {
            let lanes = argument.and_then(Attr::as_array).filter(|lanes| lanes.len() == 4);
            (
                lanes.is_some_and(|mut it| it.all(|lane| matches!(lane.as_i64(), Some(0..=3)))),
                "four lanes from 0 to 3",
            )
        }
        "row_shl" | "row_shr" | "row_ror" => {
            (argument.is_some_and(|it| matches!(it.as_i64(), None | Some(1..=15))), "a distance from 1 to 15")
        }
        _ => (argument.is_none_or(Attr::is_unit), "no argument"),
    };
    ensure!(op, fits, "needs {wanted} for `{kind}`");
    Ok(())
}

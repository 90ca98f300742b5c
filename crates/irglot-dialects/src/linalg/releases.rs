//! Older ops of `linalg`.

use irglot_ir::{AffineMap, Attr};
use irglot_mlir::engine::{Draft, Hooks, Key, OpBuilder};
use irglot_mlir::{Parser, Result};

use super::body::Body;
use super::named::Computation;
use super::syntax::{parse_operands, scalars};
use super::{MEMOIZED_MAPS, indexed_shape, maps, mnemonic, scalar_of};

pub(crate) fn register(hooks: &mut Hooks, release: u32) {
    let named: [(u32, &[&str]); 3] = [
        (
            21,
            &[
                "batch_matmul_transpose_a",
                "batch_matmul_transpose_b",
                "matmul_transpose_a",
                "matmul_transpose_b",
            ],
        ),
        (20, &["elemwise_binary", "elemwise_unary"]),
        (18, &["matmul_unsigned"]),
    ];
    for (_, names) in named.into_iter().filter(|&(last, _)| release <= last) {
        hooks.ops(names).syntax(parse_named, |_, _| {});
    }
    if release <= 14 {
        hooks.ops(&["copy", "fill"]).syntax(parse_in_parentheses, |_, _| {});
    }
    hooks.upgrade("TransposedProduct", transpose_by_maps);
    hooks.upgrade("Elementwise", upgrade_elementwise);
    hooks.upgrade("ConvertingFill", |op| {
        let converts = op.operand(0)?.ty() != scalar_of(op.operand(1)?.ty());
        converts.then(|| become_generic(op))?
    });
    hooks.upgrade("WinogradSizes", |op| {
        let (sizes, m, r) = (op.env().enumeration("linalg.WinogradConv2DFmr")?, op.take("m")?, op.take("r")?);
        let Some(case) = sizes.lookup(&format!("F_{}_{}", m.as_i64()?, r.as_i64()?)) else {
            return op.give_up("its sizes are not among today's");
        };
        op.set("fmr", sizes.attr(op.context(), case));
        Some(())
    });
}

/// named ::= operands dictionary? (`->` types)?
fn parse_named<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let (name, env, types) = (mnemonic(op.name()), op.env(), parse_operands(parser, op)?);
    parser.optional_attr_dict(op.attributes())?;
    op.add_types(Key::RESULTS, parser.optional_arrow_types()?);
    let wanted = if name == "elemwise_unary" { 2 } else { 3 };
    if types.len() != wanted {
        return Err(op.error(format_args!("needs {wanted} operands, but has {}", types.len())));
    }
    let [cast, function] = ["cast", "fun"].map(|name| env.case(op.attributes().get(name)?));
    let is_unsigned = name == "matmul_unsigned" || cast == Some("cast_unsigned");
    let body = Body::new(parser, op.name_span(), &scalars(&types));
    op.add_region(
        Key::REGIONS,
        match default_function(name) {
            Some(default) => body.convert_and_apply(function.unwrap_or(default), is_unsigned)?,
            None => body.compute(Computation::MultiplyAdd, is_unsigned)?,
        },
    );
    Ok(())
}

fn default_function(name: &str) -> Option<&'static str> {
    match name {
        "elemwise_unary" => Some("exp"),
        "elemwise_binary" => Some("add"),
        _ => None,
    }
}

/// form ::= `(` operand `,` operand `)` dictionary? `:` type `,` type (`->` type)?
fn parse_in_parentheses<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let operands = parser.list("(", ")", Parser::operand)?;
    parser.optional_attr_dict(op.attributes())?;
    let types = parser.optional_colon_types()?;
    if (operands.len(), types.len()) != (2, 2) {
        return Err(op.error("needs two operands, each with its type"));
    }
    for ((group, operand), &ty) in ["inputs", "outputs"].into_iter().zip(operands).zip(&types) {
        op.add_operand(group, operand);
        op.add_type(group, ty);
    }
    op.add_types(Key::RESULTS, parser.optional_arrow_types()?);
    let body = Body::new(parser, op.name_span(), &scalars(&types));
    op.add_region(Key::REGIONS, body.compute(Computation::Convert, false)?);
    Ok(())
}

fn set_maps(op: &mut Draft<'_>, maps: Vec<AffineMap>) {
    op.take(MEMOIZED_MAPS);
    op.set("indexing_maps", maps::to_attr(op.context(), maps));
}

fn transpose_by_maps(op: &mut Draft<'_>) -> Option<()> {
    let (product, side) = op.name().split_once("_transpose_")?;
    let mut maps = maps::of_layout(mnemonic(product), |_| None)?;
    let map = &mut maps[usize::from(side == "b")];
    let mut indices = map.results().to_vec();
    let last = indices.len() - 1;
    indices.swap(last - 1, last);
    *map = AffineMap::new(map.dimension_count(), 0, indices);
    op.rename(product);
    set_maps(op, maps);
    Some(())
}

/// `linalg.elementwise` neither converts nor takes scalars, so the other cases need a `linalg.generic`.
fn upgrade_elementwise(op: &mut Draft<'_>) -> Option<()> {
    let function =
        op.take("fun").and_then(|it| op.env().case(it)).or(default_function(mnemonic(op.name())))?;
    op.take("cast");
    let output = op.operands().last()?.ty();
    if !op
        .operands()
        .iter()
        .all(|it| (it.ty().rank(), it.ty().element()) == (output.rank(), output.element()))
    {
        return become_generic(op);
    }
    op.rename("linalg.elementwise");
    op.set("kind", op.env().enum_attr("linalg.elementwise_kind", function)?);
    set_maps(op, vec![AffineMap::identity(indexed_shape(output).len()); op.operands().len()]);
    Some(())
}

/// Makes an op that works element by element a `linalg.generic` with the same region.
fn become_generic(op: &mut Draft<'_>) -> Option<()> {
    let loops = indexed_shape(op.operands().last()?.ty()).len();
    let map = |rank: usize| AffineMap::picking(loops, 0..if rank == 0 { 0 } else { loops });
    set_maps(op, op.operands().iter().map(|it| map(indexed_shape(it.ty()).len())).collect());
    let parallel: Attr<'_> = op.env().enum_attr("linalg.iterator_type", "parallel")?;
    op.set("iterator_types", op.context().array_attr(vec![parallel; loops]));
    op.rename("linalg.generic");
    Some(())
}

//! The hooks of the `shape` dialect.

use std::collections::HashSet;

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Lookup, OpTraits, Parser, Printer, RegionStyle, Result, Verifier};

use crate::common::shaped::shapes_agree;
use crate::common::{function, loops, verify_types};

pub(crate) fn register(hooks: &mut Hooks) {
    // Upstream allows unknown ops in this dialect.
    hooks.extensible();
    function::register(hooks.op("func"));
    hooks.op("assuming").syntax(parse_assuming, print_assuming);
    hooks.op("const_shape").syntax(parse_constant, print_constant);
    hooks.op("reduce").syntax(parse_reduce, print_reduce).verify_in_context(verify_reduce);
    hooks
        .ops(&["add", "div", "get_extent", "mul", "num_elements", "rank"])
        .verify(|op| verify_errors_propagate(op, "shape.size"));
    hooks.ops(&["broadcast", "shape_of"]).verify(|op| verify_errors_propagate(op, "shape.shape"));
    hooks.op("assuming_all").verify(|op| {
        ensure!(op, op.has("inputs"), "needs at least one witness");
        Ok(())
    });
    hooks.op("const_size").result_names(|op, name| {
        if let Some(size) = op.i64("value") {
            name(op.value("result"), &format!("c{size}"));
        }
    });
    hooks.annotations(verify_libraries);
    hooks.op("cstr_broadcastable").verify(|op| {
        ensure!(op, op.operands().len() >= 2, "needs at least two shapes");
        Ok(())
    });
    hooks.op("yield").verify_in_context(|op, _| {
        let Some(parent) = op.parent().filter(|it| !it.is_opaque()) else { return Ok(()) };
        verify_types(op, "operand", op.operands().types(), "its parent gives", parent.results().types())
    });
    hooks
        .op("const_shape")
        .verify(|op| verify_rank(op, op.get("shape").and_then(Attr::as_dense).map(|it| it.count())));
    hooks.op("const_shape").verify(|op| {
        ensure!(
            op,
            op.ty("result").has_static_shape() || !op.ty("result").is_tensor(),
            "gives a tensor of static size"
        );
        Ok(())
    });
    hooks.op("shape_of").verify(|op| verify_rank(op, op.ty("arg").rank().map(|rank| rank as u64)));
    hooks.ops(&["max", "min"]).since(15).verify(|op| {
        let fits = op.ty("result").is("shape.size")
            == (op.ty("lhs") != op.ty("rhs") || op.ty("lhs").is("shape.size"));
        ensure!(op, fits, "gives a shape for two shapes, and else a size");
        Ok(())
    });
    hooks.op("meet").since(16).verify(|op| {
        let types = ["arg0", "arg1", "result"].map(|name| op.ty(name));
        let are_sizes = types.map(|ty| ty.is_index() || ty.is("shape.size"));
        ensure!(op, are_sizes == [are_sizes[0]; 3], "cannot mix sizes and shapes");
        let fits =
            shapes_agree(types[0], types[1]) && types[..2].iter().all(|&ty| shapes_agree(ty, types[2]));
        ensure!(op, fits, "needs shapes of one rank");
        Ok(())
    });
}

/// Checks that the result is the dialect's type `wanted` if an operand can hold an error.
fn verify_errors_propagate(op: &OpView<'_>, wanted: &str) -> Result {
    let fallible = ["shape.shape", "shape.size", "shape.value_shape"];
    let may_fail = op.operands().types().any(|ty| fallible.iter().any(|name| ty.is(name)));
    let propagates = op.results().types().all(|ty| ty.is(wanted));
    ensure!(
        op,
        propagates || !may_fail,
        "has an operand that can hold an error, so it must give `!{wanted}`"
    );
    Ok(())
}

fn verify_rank(op: &OpView<'_>, rank: Option<u64>) -> Result {
    if let Some((rank, given)) = rank.zip(op.ty("result").element_count()) {
        ensure!(op, rank == given, "gives {rank} extents, but its result is {}", op.show(op.ty("result")));
    }
    Ok(())
}

/// `shape.lib` names the libraries of shape functions that a module uses.
fn verify_libraries<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, value: Attr<'m>) -> Result {
    if name != "shape.lib" {
        return Ok(());
    }
    if !verifier.may_have_trait(op, OpTraits::SYMBOL_TABLE) {
        return Err(verifier.error(op, "must be a symbol table to have a `shape.lib`"));
    }
    let mut mapped = HashSet::new();
    for reference in value.as_array().map_or_else(|| vec![value], Iterator::collect) {
        let library = match reference.as_symbol_path().map(|_| verifier.lookup_symbol_in(op, reference)) {
            Some(Lookup::Found(library)) if library.name() == "shape.function_library" => library,
            Some(Lookup::Unknown) => continue,
            _ => {
                return Err(
                    verifier.error(op, "needs its `shape.lib` to name each a `shape.function_library`")
                );
            }
        };
        let mut mapping = library.attr("mapping").and_then(Attr::as_dictionary).into_iter().flatten();
        if let Some((twice, _)) = mapping.find(|&(name, _)| !mapped.insert(name)) {
            return Err(verifier.error(op, format_args!("has two shape functions for `{twice}`")));
        }
    }
    Ok(())
}

fn verify_reduce<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let index = op.context().index_type();
    let extent = if op.ty("shape").is_tensor() { index } else { op.context().dialect_type("shape.size", []) };
    let wanted: Vec<_> = [index, extent].into_iter().chain(op.types("initVals")).collect();
    let arguments = op.region_of("region").arguments().types();
    verify_types(op, "block argument", arguments, "its reduction passes", wanted.into_iter())
}

/// assuming ::= operand (`->` types)? region dictionary?
fn parse_assuming<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "witness")?;
    op.add_types("results", parser.optional_arrow_types()?);
    loops::parse_body(parser, op, "doRegion", &[])?;
    parser.optional_attr_dict(op.attributes())
}

fn print_assuming<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    loops::print_result_types(printer.write(" ").value(op.value("witness")), op);
    loops::print_body(printer, op, "doRegion").attr_dict(op, &[]);
}

/// const-shape ::= dictionary? `[` (integer (`,` integer)*)? `]` `:` type
fn parse_constant<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.optional_attr_dict(op.attributes())?;
    let (context, start) = (op.context(), parser.offset());
    let extents: Option<Vec<i64>> = parser.attr()?.as_array().and_then(|it| it.map(Attr::as_i64).collect());
    let extents = extents.ok_or_else(|| parser.error_from(start, "a shape is an array of integers"))?;
    let ty = context.tensor_type(&[extents.len() as i64], context.index_type());
    op.set("shape", context.dense_integers_attr(ty, &extents));
    op.add_type("result", parser.colon_type()?);
    Ok(())
}

fn print_constant<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let extents = op.get("shape").and_then(|it| it.as_dense()?.to_i64s()).unwrap_or_default();
    printer.write(" ").attr_dict(op, &["shape"]);
    printer.write("[").commas(extents, Printer::integer).write("] : ").ty(op.ty("result"));
}

/// reduce ::= `(` operand (`,` operands)? `)` `:` type (`->` types)? region dictionary?
fn parse_reduce<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parser.expect("(")?;
    op.parse(parser, "shape")?;
    if parser.eat(",") {
        op.add_operands("initVals", parser.operands()?);
    }
    parser.expect(")")?;
    op.add_type("shape", parser.colon_type()?);
    let types = parser.optional_arrow_types()?;
    op.add_types("initVals", types.iter().copied());
    op.add_types("result", types);
    op.add_region("region", parser.region(&[])?);
    parser.optional_attr_dict(op.attributes())
}

fn print_reduce<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write("(").value(op.value("shape")).write(", ").values(op.values("initVals"));
    printer.write(") : ").ty(op.ty("shape")).optional_arrow_types(op.types("result"));
    printer.write(" ").region(op.region_of("region"), RegionStyle::default()).attr_dict(op, &[]);
}

//! `llvm.func`.

use std::collections::HashSet;

use irglot_ir::Attr;
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use super::globals::{parse_comdat, print_comdat, verify_comdat};
use super::keywords::{CONVENTION, Keyword, LINKAGE, UNNAMED_ADDRESS, VISIBILITY};
use super::parameter_attributes;
use super::types::{self, FunctionType};
use crate::common::function::{self, Signature};

const KEYWORDS: [Keyword; 4] = [LINKAGE, VISIBILITY, UNNAMED_ADDRESS, CONVENTION];

/// The attributes that the syntax shows outside its dictionary.
const SHOWN: [&str; 10] = [
    "sym_name",
    "function_type",
    "arg_attrs",
    "res_attrs",
    "linkage",
    "visibility_",
    "unnamed_addr",
    "CConv",
    "comdat",
    "vscale_range",
];

pub(super) fn register(hooks: &mut Hooks) {
    let hooks = hooks.op("func").syntax(parse, print);
    hooks.verify_in_context(verify).verify_regions(verify_body).verify_symbols(verify_comdat);
}

/// function ::= linkage? visibility? unnamed-address? convention? symbol-name signature
///     (`vscale_range` `(` integer `,` integer `)`)? comdat (`attributes` dictionary)? region?
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    KEYWORDS.iter().for_each(|keyword| keyword.parse(parser, op));
    op.set("sym_name", context.string_attr(&*parser.symbol_name()?));
    let start = parser.offset();
    let signature = Signature::parse(parser, true)?;
    if signature.results.len() > 1 {
        return Err(parser.error_from(start, "a function of LLVM has at most one result"));
    }
    let inputs: Vec<_> = signature.arguments.iter().map(|argument| argument.ty).collect();
    if let Some(&foreign) = inputs.iter().chain(&signature.results).find(|ty| !types::is_compatible(**ty)) {
        return Err(parser.error_from(start, format!("LLVM has no type like {}", op.show(foreign))));
    }
    let result = signature.results.first().copied();
    let ty = FunctionType { result, inputs, is_variadic: signature.is_variadic };
    op.set("function_type", context.type_attr(ty.build(context)));
    signature.set_attributes(op);
    if parser.eat_keyword("vscale_range") {
        let bound = |parser: &mut Parser<'c>, after: &str| -> Result<_> {
            parser.expect(after)?;
            Ok(Some(context.integer_attr(parser.integer()?, context.integer_type(32))))
        };
        op.set(
            "vscale_range",
            context.dialect_attr("llvm.vscale_range", [bound(parser, "(")?, bound(parser, ",")?]),
        );
        parser.expect(")")?;
    }
    parse_comdat(parser, op)?;
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    op.add_region("body", parser.optional_region(&signature.arguments)?);
    Ok(())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    KEYWORDS.iter().for_each(|keyword| keyword.print(printer, op));
    printer.write(" ").symbol_name(op.symbol_name().unwrap_or_default());
    if let Some(ty) = FunctionType::in_attr(op.get("function_type")) {
        function::print_signature(printer, op.op(), ty.inputs.into_iter(), ty.is_variadic, ty.result);
    }
    if let Some(range) = op.get("vscale_range") {
        let bounds = (0..2).filter_map(|index| range.parameter(index));
        printer.write(" vscale_range(").commas(bounds, Printer::attr_without_type).write(")");
    }
    print_comdat(printer, op);
    function::print_body(printer.attr_dict_with_keyword(op, &SHOWN), op.op());
}

fn verify<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(ty) = FunctionType::in_attr(op.get("function_type")) else { return Ok(()) };
    function::verify(op, verifier, ty.inputs.iter().copied(), usize::from(ty.result.is_some()))?;
    parameter_attributes::verify(op, &ty)?;
    let linkage = op.case("linkage");
    ensure!(op, linkage != Some("common"), "cannot have the linkage `common`");
    let Some(entry) = op.body() else {
        let is_external = matches!(linkage, Some("external" | "extern_weak"));
        ensure!(op, is_external, "has no body, so its linkage must be `external` or `extern_weak`");
        return Ok(());
    };
    ensure!(
        op,
        !(op.has("no_inline") && op.has("always_inline")),
        "cannot be both `no_inline` and `always_inline`"
    );
    ensure!(op, !op.has("optimize_none") || op.has("no_inline"), "needs `no_inline` to be `optimize_none`");
    for ty in entry.arguments().types() {
        ensure!(op, types::is_compatible(ty), "has an argument of {}, which LLVM lacks", op.show(ty));
    }
    Ok(())
}

/// A function has one type of exception, and no tag twice.
fn verify_body<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let [landing_pad, resume, block_tag] =
        ["llvm.landingpad", "llvm.resume", "llvm.blocktag"].map(|name| op.context().name_id(name));
    let (mut exception, mut tags) = (None, HashSet::new());
    for inner in op.op().walk() {
        let name = inner.name_id();
        if name == block_tag && !tags.insert(inner.attr("tag").map(Attr::id)) {
            return Err(verifier.error(inner, "repeats a tag of its function"));
        }
        if name == landing_pad || name == resume {
            let ty = inner.results().chain(inner.operands()).next().map(|it| it.ty());
            if *exception.get_or_insert(ty) != ty && !ty.is_some_and(|ty| op.env().doubts_part_of(ty)) {
                return Err(op
                    .error("has exceptions of two types")
                    .with_note(inner.name_span(), "this is the second"));
            }
        }
    }
    Ok(())
}

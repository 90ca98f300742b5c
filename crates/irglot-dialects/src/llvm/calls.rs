//! `llvm.call`, `llvm.invoke` and `llvm.call_intrinsic`, and their operand bundles.

use irglot_ir::{Attr, Location, Op};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, TypedValue, TypedValues, Verifier};

use super::keywords::{CONVENTION, TAIL_CALL};
use super::types::FunctionType;
use crate::common::{branch, function, verify_types};

/// The attributes that the syntax of a call shows outside its dictionary.
const SHOWN: [&str; 9] = [
    "callee",
    "intrin",
    "CConv",
    "TailCallKind",
    "var_callee_type",
    "op_bundle_sizes",
    "op_bundle_tags",
    "arg_attrs",
    "res_attrs",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.optional_directive(
        "OpBundles",
        |parser, op, _| parse_bundles(parser, op),
        |printer, op, _| print_bundles(printer, op),
    );
    hooks.ops(&["call", "invoke"]).syntax(parse_call, print_call).verify(verify_call);
    hooks.ops(&["call", "invoke", "call_intrinsic", "intr.assume"]).verify(verify_bundles);
    hooks.op("call").verify_symbols(verify_callee);
    hooks.op("invoke").verify_in_context(verify_unwinding);
    hooks.op("call_intrinsic").syntax(parse_intrinsic, print_intrinsic).verify(|op| {
        let name = op.get("intrin").and_then(Attr::as_bytes).unwrap_or_default();
        ensure!(op, name.starts_with(b"llvm."), "needs a name that starts with `llvm.`");
        Ok(())
    });
}

/// bundles ::= (`[` (bundle (`,` bundle)*)? `]`)?
/// bundle ::= string `(` (operands `:` types)? `)`
fn parse_bundles<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<bool> {
    let (context, is_there) = (op.context(), parser.at("["));
    let tags = parser.optional_list("[", "]", |parser| {
        let start = parser.offset();
        let tag = context.string_attr(parser.string_bytes()?);
        parser.expect("(")?;
        let (operands, types) = (parser.operands()?, parser.optional_colon_types()?);
        parser.expect(")")?;
        if operands.len() != types.len() {
            return Err(parser.error_from(start, "each operand of a bundle needs one type"));
        }
        op.add_list("op_bundle_operands", operands);
        op.add_types("op_bundle_operands", types);
        Ok(tag)
    })?;
    if !tags.is_empty() {
        op.set("op_bundle_tags", context.array_attr(tags));
    }
    Ok(is_there)
}

fn print_bundles<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let tags = op.get("op_bundle_tags").and_then(Attr::as_array).into_iter().flatten();
    printer.write("[").commas(tags.zip(op.lists("op_bundle_operands")), |printer, (tag, operands)| {
        printer.attr(tag).write("(");
        if !operands.is_empty() {
            printer.values(operands.clone()).write(" : ").types(operands.types());
        }
        printer.write(")")
    });
    printer.write("]");
}

fn verify_bundles(op: &OpView<'_>) -> Result {
    let tags: Vec<_> = op.get("op_bundle_tags").and_then(Attr::as_array).into_iter().flatten().collect();
    ensure!(op, tags.iter().all(|tag| tag.as_bytes().is_some()), "needs strings as the tags of its bundles");
    let bundles = op.i64s("op_bundle_sizes").len();
    ensure!(op, bundles == tags.len(), "has {bundles} operand bundles, but {} tags", tags.len());
    Ok(())
}

/// call ::= convention? tail-call? (symbol | operand) `(` operands `)` (`to` destination `unwind` destination)?
///     (`vararg` `(` type `)`)? bundles dictionary? `:` (type `,`)? call-signature
fn parse_call<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let is_invoke = op.name() == "llvm.invoke";
    CONVENTION.parse(parser, op);
    if !is_invoke {
        TAIL_CALL.parse(parser, op);
    }
    let pointer = parser.optional_operand()?;
    if pointer.is_none() {
        op.parse(parser, "callee")?;
    }
    op.add_operands("callee_operands", pointer);
    op.add_operands("callee_operands", parser.enclosed("(", ")", Parser::operands)?);
    if is_invoke {
        parser.expect_keyword("to")?;
        branch::parse_destination(parser, op, "normalDest", "normalDestOperands")?;
        parser.expect_keyword("unwind")?;
        branch::parse_destination(parser, op, "unwindDest", "unwindDestOperands")?;
    }
    if parser.eat_keyword("vararg") {
        parser.enclosed("(", ")", |parser| op.parse(parser, "var_callee_type"))?;
    }
    parse_bundles(parser, op)?;
    parser.optional_attr_dict(op.attributes())?;
    parser.expect(":")?;
    if pointer.is_some() {
        op.add_type("callee_operands", parser.ty()?);
        parser.expect(",")?;
    }
    parse_signature(parser, op, "callee_operands", "result")
}

/// call-signature ::= `(` (type dictionary? (`,` type dictionary?)*)? `)` (`->` results)?
fn parse_signature<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    inputs: &str,
    result: &str,
) -> Result {
    let arguments = parser.list("(", ")", function::parse_type_with_attributes)?;
    let start = parser.offset();
    let results = if parser.eat("->") { function::parse_results(parser)? } else { Vec::new() };
    if results.len() > 1 || results.iter().any(|(ty, _)| ty.is("llvm.void")) {
        return Err(parser.error_from(start, "a call has at most one result, which cannot be void"));
    }
    for (group, attribute, written) in [(inputs, "arg_attrs", arguments), (result, "res_attrs", results)] {
        let (types, dictionaries): (Vec<_>, Vec<_>) = written.into_iter().unzip();
        op.add_types(group, types);
        if let Some(array) = function::dictionary_array(op.context(), &dictionaries) {
            op.set(attribute, array);
        }
    }
    Ok(())
}

/// The pointer that an indirect call goes through, and the arguments.
fn split_operands<'m>(op: &OpView<'m>) -> (Option<TypedValue<'m>>, TypedValues<'m>) {
    let mut operands = op.values("callee_operands");
    (if op.has("callee") { None } else { operands.next() }, operands)
}

fn print_call<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let (is_invoke, (pointer, arguments)) = (op.name() == "llvm.invoke", split_operands(op));
    CONVENTION.print(printer, op);
    if !is_invoke {
        TAIL_CALL.print(printer, op);
    }
    op.print(printer.write(" "), "callee").values(pointer).write("(").values(arguments.clone()).write(")");
    let destinations = [(" to ", "normalDestOperands"), (" unwind ", "unwindDestOperands")];
    for (block, (word, operands)) in op.successors().zip(destinations) {
        branch::print_destination(printer.write(word), block, op.values(operands));
    }
    if op.has("var_callee_type") {
        op.print(printer.write(" vararg("), "var_callee_type").write(")");
    }
    print_up_to_types(printer, op);
    if let Some(pointer) = pointer {
        printer.ty(pointer.ty()).write(", ");
    }
    print_signature(printer, op, arguments);
}

fn print_up_to_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    if op.has("op_bundle_operands") {
        print_bundles(printer.write(" "), op);
    }
    op.print_attr_dict(printer, &SHOWN).write(" : ");
}

fn print_signature<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: TypedValues<'m>) {
    printer.write("(").commas(arguments.types().enumerate(), |printer, (index, ty)| {
        function::print_type_with_attributes(printer, ty, op.get("arg_attrs"), index)
    });
    let result = op.results().types().next();
    function::print_results(printer.write(") -> "), result.as_slice(), op.get("res_attrs"));
}

/// call-intrinsic ::= string `(` operands `)` bundles dictionary? `:` call-signature
fn parse_intrinsic<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    op.parse(parser, "intrin")?;
    op.add_operands("args", parser.enclosed("(", ")", Parser::operands)?);
    parse_bundles(parser, op)?;
    parser.optional_attr_dict(op.attributes())?;
    parser.expect(":")?;
    parse_signature(parser, op, "args", "results")
}

fn print_intrinsic<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    op.print(printer.write(" "), "intrin").write("(").values(op.values("args")).write(")");
    print_up_to_types(printer, op);
    print_signature(printer, op, op.values("args"));
}

fn verify_call(op: &OpView<'_>) -> Result {
    if let Some(written) = FunctionType::in_attr(op.get("var_callee_type")) {
        ensure!(op, written.is_variadic, "needs a variadic function type as its `vararg`");
        verify_against(op, &written, "its `vararg` type")?;
    }
    let is_pointer = split_operands(op).0.is_some_and(|pointer| pointer.ty().is("llvm.ptr"));
    ensure!(op, is_pointer || op.has("callee"), "needs a `callee`, or a pointer as its first operand");
    Ok(())
}

fn verify_against<'m>(op: &OpView<'m>, function: &FunctionType<'m>, name: &str) -> Result {
    let arguments = split_operands(op).1;
    let fixed = if function.is_variadic { arguments.slice(0..function.inputs.len()) } else { arguments };
    if fixed.types().eq(function.inputs.iter().copied()) && op.results().types().eq(function.result) {
        return Ok(());
    }
    verify_types(op, "argument", fixed.types(), &format!("{name} takes"), function.inputs.iter().copied())?;
    verify_types(op, "result", op.results().types(), &format!("{name} returns"), function.result.into_iter())
}

fn verify_callee<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(reference) = op.get("callee") else { return Ok(()) };
    let Some(callee) = verifier.resolve_symbol(op.op(), reference)? else { return Ok(()) };
    let ty = match callee.name() {
        "llvm.func" => callee.attr("function_type"),
        "llvm.mlir.ifunc" => callee.attr("i_func_type"),
        other => return Err(op.error(format_args!("calls a `{other}`, but needs a `llvm.func` or an ifunc"))),
    };
    let Some(ty) = FunctionType::in_attr(ty) else {
        return Err(op.error("calls something that is no function"));
    };
    ensure!(
        op,
        !ty.is_variadic || op.has("var_callee_type"),
        "needs `vararg(…)` to call a variadic function"
    );
    let is_nowhere = matches!(op.op().location().and_then(Attr::as_location), Some(Location::Unknown));
    if is_nowhere && callee.body().is_some() && has_subprogram(callee) {
        let caller = op.ancestors().find(|it| op.env().has_trait(*it, "function"));
        ensure!(
            op,
            !caller.is_some_and(has_subprogram),
            "needs a location, as both functions have debug info"
        );
    }
    verify_against(op, &ty, "its callee")
        .map_err(|error| error.with_note(callee.name_span(), "the callee is declared here"))
}

fn has_subprogram(function: Op<'_>) -> bool {
    let Some(Location::Fused { metadata: Some(id), .. }) = function.location().and_then(Attr::as_location)
    else {
        return false;
    };
    function.context().attr(*id).is("llvm.di_subprogram")
}

fn verify_unwinding<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let first = op.successors_of("unwindDest").next().and_then(|block| block.first_op());
    let is_landing_pad = first.is_some_and(|it| it.name() == "llvm.landingpad" || it.is_opaque());
    ensure!(op, is_landing_pad, "must unwind to a block that starts with `llvm.landingpad`");
    branch::verify_weights(op, op.get("branch_weights"))
}

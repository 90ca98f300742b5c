//! `gpu.func`, and `gpu.launch_func`, which calls it.

use irglot_ir::{Attr, Op, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use super::attributions;
use crate::common::function::{self, Signature};
use crate::common::verify_types;

const KERNEL: &str = "gpu.kernel";
const CLUSTER_SIZES: [&str; 3] = ["clusterSizeX", "clusterSizeY", "clusterSizeZ"];

/// The attributes that a function's syntax shows outside its dictionary.
const SHOWN: [&str; 9] = [
    "sym_name",
    "function_type",
    "arg_attrs",
    "res_attrs",
    "workgroup_attrib_attrs",
    "private_attrib_attrs",
    attributions::WORKGROUP_COUNT,
    KERNEL,
    "kernel",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("func").syntax(parse, print).verify_in_context(verify);
    hooks.op("return").verify_in_context(function::verify_return);
    hooks.directive("LaunchDimType", parse_size_type, |printer, op, _| {
        if !op.ty("gridSizeX").is_index() {
            printer.write(": ").ty(op.ty("gridSizeX"));
        }
    });
    hooks.directive("LaunchFuncOperands", parse_arguments, print_arguments);
    hooks.op("launch_func").verify_in_context(verify_launch).verify_symbols(verify_kernel);
}

/// function ::= symbol-name signature attributions `kernel`? (`attributes` dictionary)? region
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    op.attributes().set("sym_name", context.string_attr(&*parser.symbol_name()?));
    let start = parser.offset();
    let mut signature = Signature::parse(parser, false)?;
    if signature.arguments.iter().any(|argument| argument.name.is_empty()) {
        return Err(parser.error_from(start, "the arguments of a `gpu.func` need names"));
    }
    op.attributes().set("function_type", context.type_attr(signature.function_type(context)));
    signature.set_attributes(op);
    attributions::parse(parser, op, &mut signature.arguments)?;
    if parser.eat_keyword("kernel") {
        let name = if op.declares("kernel") { "kernel" } else { KERNEL };
        op.attributes().set(name, context.unit_attr());
    }
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    op.add_region("body", parser.region(&signature.arguments)?);
    Ok(())
}

fn is_kernel(function: Op<'_>) -> bool {
    function.attr(KERNEL).or_else(|| function.properties().get("kernel")).is_some_and(Attr::is_unit)
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write(" ").symbol_name(op.symbol_name().unwrap_or_default());
    if let Some((inputs, results)) = function::type_of(op.op()).and_then(Type::as_function) {
        function::print_signature(printer, op.op(), inputs.clone(), false, results);
        attributions::print(printer, op, inputs.len());
    }
    if is_kernel(op.op()) {
        printer.write(" kernel");
    }
    function::print_body(printer.attr_dict_with_keyword(op, &SHOWN), op.op());
}

fn verify<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some((inputs, results)) = function::type_of(op.op()).and_then(Type::as_function) else {
        return Ok(());
    };
    ensure!(op, !is_kernel(op.op()) || results.is_empty(), "is a kernel, so it cannot return anything");
    let Some(entry) = op.body() else { return Err(op.error("needs a body")) };
    attributions::verify(op, inputs.len())?;
    let arguments = entry.arguments().slice(0..inputs.len());
    verify_types(op, "block argument", arguments.types(), "its signature has", inputs)
}

/// size-type ::= (`:` type)?
fn parse_size_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let ty = if parser.eat(":") { parser.ty()? } else { op.context().index_type() };
    op.add_type("gridSizeX", ty);
    CLUSTER_SIZES.into_iter().for_each(|size| op.add_type_for_each(size, ty));
    Ok(())
}

/// arguments ::= (`args` `(` (operand `:` type (`,` operand `:` type)*)? `)`)?
fn parse_arguments<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    if parser.eat_keyword("args") {
        for (operand, ty) in parser.list("(", ")", |parser| Ok((parser.operand()?, parser.colon_type()?)))? {
            op.add_operand("kernelOperands", operand);
            op.add_type("kernelOperands", ty);
        }
    }
    Ok(())
}

fn print_arguments<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if op.has("kernelOperands") {
        printer.write("args(");
        printer.commas(op.values("kernelOperands"), |printer, it| printer.value(it).write(" : ").ty(it.ty()));
        printer.write(")");
    }
}

fn enclosing_module(op: Op<'_>) -> Option<Op<'_>> {
    op.ancestors().find(|it| it.name() == "builtin.module" || it.is_opaque()).filter(|it| !it.is_opaque())
}

fn verify_launch<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let is_container = enclosing_module(op.op()).is_none_or(|it| it.attr("gpu.container_module").is_some());
    ensure!(op, is_container, "needs the module around it to be a `gpu.container_module`");
    let [x, y, z] = CLUSTER_SIZES.map(|size| op.types(size).next());
    ensure!(op, x == y && y == z, "needs three cluster sizes of one type, or none");
    Ok(())
}

/// As upstream, this checks only launches that stand directly in a function of the module.
fn verify_kernel<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let module = enclosing_module(op.op()).filter(|module| op.ancestors().nth(1) == Some(*module));
    let Some(reference) = op.get("kernel").filter(|_| module.is_some()) else { return Ok(()) };
    let root = reference.as_symbol_path().and_then(|mut path| path.next()).unwrap_or_default();
    let Some(container) = verifier.resolve_symbol(op.op(), op.context().symbol_attr(root))? else {
        return Ok(());
    };
    if container.name() == "gpu.binary" {
        return Ok(());
    }
    ensure!(
        op,
        container.name() == "gpu.module",
        "needs its kernel in a `gpu.module`, not a `{}`",
        container.name()
    );
    let Some(kernel) = verifier.resolve_symbol(op.op(), reference)? else { return Ok(()) };
    ensure!(
        op,
        op.env().has_trait(kernel, "function"),
        "launches a `{}`, which is no function",
        kernel.name()
    );
    ensure!(op, is_kernel(kernel), "launches a function that is not marked as a kernel");
    // Other functions have been lowered, and their types with them.
    match function::type_of(kernel).and_then(Type::as_function).filter(|_| kernel.name() == "gpu.func") {
        Some((inputs, _)) => {
            verify_types(op, "argument", op.types("kernelOperands"), "its kernel takes", inputs)
        }
        None => Ok(()),
    }
}

//! Globals, aliases and the other ops of a module, and the ops that refer to them.

use irglot_ir::{Attr, Op, Type, Value};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{OpTraits, Parser, Printer, RegionStyle, Result, Verifier};

use super::constants::{is_zero, string_type};
use super::keywords::{LINKAGE, UNNAMED_ADDRESS, VISIBILITY};
use super::types::{self, FunctionType};

/// The attributes that the syntax of a global or an alias shows outside its dictionary.
const SHOWN: [&str; 11] = [
    "sym_name",
    "global_type",
    "alias_type",
    "constant",
    "value",
    "linkage",
    "unnamed_addr",
    "thread_local_",
    "tls_mode",
    "visibility_",
    "comdat",
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "LLVMLinkage",
        |parser, op, _| {
            LINKAGE.parse(parser, op);
            Ok(())
        },
        |printer, op, _| _ = printer.write(op.case("linkage").unwrap_or_default()),
    );
    hooks.ops(&["mlir.global", "linker_options", "module_flags"]).verify_in_context(|op, verifier| {
        ensure!(op, op.parent().is_none_or(|it| is_module(it, verifier)), "must stand directly in a module");
        Ok(())
    });
    hooks
        .op("mlir.global")
        .syntax(parse_global, print_global)
        .verify(verify_global)
        .verify_symbols(verify_comdat);
    hooks.op("mlir.alias").syntax(parse_alias, print_alias).verify(|op| verify_content(op, "alias_type"));
    hooks.ops(&["mlir.global", "mlir.alias"]).verify_regions(verify_initializer);
    hooks.ops(&["mlir.alias", "mlir.ifunc"]).verify(verify_indirect_linkage);
    hooks.op("mlir.ifunc").verify_symbols(verify_resolver);
    hooks.op("mlir.addressof").verify_symbols(verify_address);
    hooks.op("dso_local_equivalent").verify_symbols(verify_local_equivalent);
    hooks.ops(&["mlir.global_ctors", "mlir.global_dtors"]).verify_symbols(verify_structors);
    hooks.op("comdat").verify_regions(verify_selectors);
    hooks.op("module_flags").verify(|op| {
        let mut flags = op.get("flags").and_then(Attr::as_array).into_iter().flatten();
        ensure!(op, flags.all(|it| it.is("llvm.mlir.module_flag")), "takes only `#llvm.mlir.module_flag`");
        Ok(())
    });
}

fn is_module(op: Op<'_>, verifier: &Verifier<'_>) -> bool {
    verifier.may_have_trait(op, OpTraits::SYMBOL_TABLE) && verifier.may_have_trait(op, OpTraits::ISOLATED)
}

/// Finds a symbol of the module around `op`, past any other symbol tables, unless it cannot be known.
pub(super) fn resolve<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    reference: Attr<'m>,
) -> Result<Option<Op<'m>>> {
    let module =
        op.ancestors().find(|it| verifier.has_trait(*it, OpTraits::SYMBOL_TABLE) && is_module(*it, verifier));
    match module.map(|module| verifier.lookup_symbol_in(module, reference)) {
        Some(irglot_mlir::Lookup::Found(target)) => Ok(Some(target)),
        _ => verifier.resolve_symbol(op.op(), reference),
    }
}

/// comdat ::= (`comdat` `(` symbol-ref `)`)?
pub(super) fn parse_comdat<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if parser.eat_keyword("comdat") {
        op.set("comdat", parser.enclosed("(", ")", Parser::symbol_ref)?);
    }
    Ok(())
}

pub(super) fn print_comdat<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    if let Some(comdat) = op.get("comdat") {
        printer.write(" comdat(").attr(comdat).write(")");
    }
}

pub(super) fn verify_comdat<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    crate::common::function::resolve(op, verifier, "comdat", "llvm.comdat_selector").map(drop)
}

fn verify_selectors<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let is_stray = |it: &Op<'m>| it.name() != "llvm.comdat_selector" && !it.is_opaque();
    match op.body().and_then(|body| body.ops().find(is_stray)) {
        Some(stray) => {
            Err(verifier.error(stray, "cannot stand in `llvm.comdat`, which holds only selectors"))
        }
        None => Ok(()),
    }
}

/// head ::= linkage? visibility? `thread_local`? unnamed-address? `constant`? symbol-name
fn parse_head<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    LINKAGE.parse(parser, op);
    VISIBILITY.parse(parser, op);
    if parser.eat_keyword("thread_local") {
        parse_thread_local_mode(parser, op)?;
    }
    UNNAMED_ADDRESS.parse(parser, op);
    if op.declares("constant") && parser.eat_keyword("constant") {
        op.set("constant", context.unit_attr());
    }
    op.set("sym_name", context.string_attr(&*parser.symbol_name()?));
    Ok(())
}

/// mode ::= (`(` case `)`)?, from LLVM 24 on
fn parse_thread_local_mode<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = op.context();
    if !op.declares("tls_mode") {
        op.set("thread_local_", context.unit_attr());
    } else if parser.at("(") {
        parser.enclosed("(", ")", |parser| op.parse(parser, "tls_mode"))?;
    } else {
        op.set("tls_mode", context.i64_attr(1));
    }
    Ok(())
}

fn print_head<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    printer.write(" ").write(op.case("linkage").unwrap_or_default());
    VISIBILITY.print(printer, op);
    let mode = op.declares("tls_mode").then(|| op.case("tls_mode")).flatten().filter(|&mode| mode != "none");
    if op.has("thread_local_") || mode.is_some() {
        printer.write(" thread_local");
    }
    if let Some(mode) = mode.filter(|&mode| mode != "generaldynamic") {
        printer.write("(").write(mode).write(")");
    }
    UNNAMED_ADDRESS.print(printer, op);
    let is_constant = op.declares("constant") && op.has("constant");
    printer
        .write(if is_constant { " constant " } else { " " })
        .symbol_name(op.symbol_name().unwrap_or_default());
}

/// global ::= head `(` attribute? `)` comdat dictionary? (`:` type region?)?, where only a string needs no type
fn parse_global<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parse_head(parser, op)?;
    parser.expect("(")?;
    if !parser.at(")") {
        op.set("value", parser.attr()?);
    }
    parser.expect(")")?;
    parse_comdat(parser, op)?;
    parser.optional_attr_dict(op.attributes())?;
    if parser.at(":") {
        return parse_initializer(parser, op, "global_type");
    }
    let ty =
        op.get("value").and_then(string_type).ok_or_else(|| op.error("needs a type, as it is no string"))?;
    op.set("global_type", op.context().type_attr(ty));
    Ok(())
}

fn print_global<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    print_head(printer, op);
    printer.write("(").commas(op.get("value"), Printer::attr).write(")");
    print_comdat(printer, op);
    printer.attr_dict(op, &SHOWN);
    if op.get("value").and_then(Attr::as_bytes).is_none() {
        print_initializer(printer, op, "global_type");
    }
}

/// alias ::= head dictionary? `:` type region
fn parse_alias<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parse_head(parser, op)?;
    parser.optional_attr_dict(op.attributes())?;
    parse_initializer(parser, op, "alias_type")
}

fn print_alias<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    print_head(printer, op);
    print_initializer(printer.attr_dict(op, &SHOWN), op, "alias_type");
}

fn parse_initializer<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, ty: &str) -> Result {
    op.set(ty, op.context().type_attr(parser.colon_type()?));
    op.add_region("initializer", parser.optional_region(&[])?);
    Ok(())
}

fn print_initializer<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, ty: &str) {
    let op = &printer.in_context(op);
    op.print(printer.write(" : "), ty);
    if op.has("initializer") {
        printer.write(" ").region(op.region_of("initializer"), RegionStyle::default().without_arguments());
    }
}

fn verify_content(op: &OpView<'_>, attribute: &str) -> Result {
    let Some(ty) = op.get(attribute).and_then(Attr::as_type).filter(|ty| !op.env().doubts(*ty)) else {
        return Ok(());
    };
    let is_data =
        types::is_compatible_outside(ty) && !types::is_one_of(ty, &["void", "token", "metadata", "label"]);
    ensure!(op, is_data, "cannot hold {}", op.show(ty));
    Ok(())
}

fn verify_global(op: &OpView<'_>) -> Result {
    verify_content(op, "global_type")?;
    let (Some(ty), value) = (op.get("global_type").and_then(Attr::as_type), op.get("value")) else {
        return Ok(());
    };
    if ty.has_unknown_part() {
        return Ok(());
    }
    let wanted = value.and_then(string_type).unwrap_or(ty);
    ensure!(op, ty == wanted, "needs the type {} for its string", op.show(wanted));
    ensure!(op, types::has_zero(ty), "cannot hold {}", op.show(ty));
    ensure!(op, value.is_none() || !ty.is("llvm.target"), "cannot have a value of a target's type");
    match op.case("linkage") {
        Some("common") => ensure!(op, value.is_none_or(is_zero), "must be zero to have the linkage `common`"),
        Some("appending") => {
            ensure!(op, ty.is("llvm.array"), "must be an array to have the linkage `appending`")
        }
        _ => {}
    }
    let alignment = op.i64("alignment").unwrap_or(1);
    ensure!(op, alignment.cast_unsigned().is_power_of_two(), "needs a power of two as its alignment");
    Ok(())
}

/// What the initializer of a global or an alias returns.
fn initial_value(op: Op<'_>) -> Option<Value<'_>> {
    op.body()?.last_op()?.operands().next()
}

fn verify_initializer<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(body) = op.body().filter(|it| !it.last_op().is_some_and(Op::is_opaque)) else { return Ok(()) };
    let Some(returned) = initial_value(op.op()).map(Value::ty) else {
        return Err(op.error("needs its initializer to return a value"));
    };
    if op.declares("global_type") {
        let ty = op.get("global_type").and_then(Attr::as_type);
        crate::common::verify_types(op, "initial value", [returned].into_iter(), "it holds", ty.into_iter())?;
        ensure!(op, !op.has("value"), "cannot have both a value and an initializer");
    } else {
        ensure!(
            op,
            returned.is("llvm.ptr") || op.env().doubts(returned),
            "needs its initializer to return a pointer"
        );
    }
    match body.ops().find(|it| !verifier.may_have_trait(*it, OpTraits::PURE)) {
        Some(effect) => Err(verifier.error(effect, "has side effects, so it cannot stand in an initializer")),
        None => Ok(()),
    }
}

fn verify_indirect_linkage(op: &OpView<'_>) -> Result {
    let linkage = op.case("linkage").unwrap_or_default();
    let is_allowed = match linkage {
        "appending" | "extern_weak" | "common" => false,
        "available_externally" => op.name() == "llvm.mlir.alias",
        _ => true,
    };
    ensure!(op, is_allowed, "cannot have the linkage `{linkage}`");
    Ok(())
}

fn linkage_of<'m>(op: &OpView<'m>, symbol: Op<'m>) -> Option<&'m str> {
    op.env().case(symbol.attr("linkage")?)
}

fn target_of<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>, attribute: &str) -> Result<Option<Op<'m>>> {
    op.get(attribute).map_or(Ok(None), |reference| resolve(op, verifier, reference))
}

fn verify_resolver<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(resolver) = target_of(op, verifier, "resolver")?.filter(|it| it.name() != "llvm.mlir.alias")
    else {
        return Ok(());
    };
    let is_defined = resolver.body().is_some() && linkage_of(op, resolver) != Some("available_externally");
    ensure!(op, resolver.name() == "llvm.func" && is_defined, "needs a function with a body as its resolver");
    let result = FunctionType::in_attr(resolver.attr("function_type")).and_then(|ty| ty.result);
    ensure!(op, result.is_some_and(|ty| ty.is("llvm.ptr")), "needs its resolver to return a pointer");
    let space = op.get("resolver_type").and_then(Attr::as_type).and_then(types::address_space);
    ensure!(
        op,
        space == op.i64("address_space"),
        "needs its resolver to be a pointer into its address space"
    );
    Ok(())
}

fn verify_address<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(target) = target_of(op, verifier, "global_name")? else { return Ok(()) };
    let space = match target.name() {
        "llvm.mlir.global" => target.attr("addr_space").and_then(Attr::as_i64),
        "llvm.mlir.alias" => initial_value(target).and_then(|it| types::address_space(it.ty())),
        "llvm.func" | "llvm.mlir.ifunc" => None,
        other => return Err(op.error(format_args!("refers to a `{other}`, which has no address in LLVM"))),
    };
    if let Some(space) = space {
        ensure!(
            op,
            types::address_space(op.ty("res")) == Some(space),
            "needs a pointer into address space {space}"
        );
    }
    Ok(())
}

fn verify_local_equivalent<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(target) = target_of(op, verifier, "function_name")? else { return Ok(()) };
    let is_function = |ty: Type<'_>| ty.is("llvm.func");
    let ty = target.attr(if target.name() == "llvm.mlir.alias" { "alias_type" } else { "function_type" });
    let aliased =
        initial_value(target).filter(|_| target.name() == "llvm.mlir.alias").and_then(Value::defining_op);
    let refers_to_function = match aliased.and_then(|it| it.attr("global_name")) {
        Some(reference) => resolve(op, verifier, reference)?.is_none_or(|it| it.name() != "llvm.mlir.global"),
        None => ty.and_then(Attr::as_type).is_some_and(is_function),
    };
    ensure!(op, refers_to_function, "must refer to a `llvm.func`, or to an alias of one");
    ensure!(op, linkage_of(op, target) != Some("extern_weak"), "cannot refer to an `extern_weak` function");
    Ok(())
}

/// Checks a list of constructors or destructors.
fn verify_structors<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let list = |name: &str| op.get(name).and_then(Attr::as_array).unwrap_or_else(|| op.context().attrs(&[]));
    let (functions, mut data) = (list(if op.declares("ctors") { "ctors" } else { "dtors" }), list("data"));
    let are_aligned = functions.len() == data.len() && functions.len() == list("priorities").len();
    ensure!(op, are_aligned, "needs one priority and one datum for each function");
    ensure!(
        op,
        data.all(|it| it.as_symbol().is_some() || it.is("llvm.zero")),
        "takes symbols or `#llvm.zero` as data"
    );
    for reference in functions {
        let Some(function) = verifier.resolve_symbol(op.op(), reference)? else { continue };
        let is_defined = function.name() == "llvm.func" && function.body().is_some();
        ensure!(op, is_defined, "needs {} to be a `llvm.func` with a body", verifier.show_attr(reference));
    }
    Ok(())
}

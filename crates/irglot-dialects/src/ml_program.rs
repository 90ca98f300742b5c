//! The hooks of the `ml_program` dialect.

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Lookup, Parser, Printer, Result, Verifier};

use crate::common::function;
use crate::common::shaped::verify_type;

pub(crate) fn register(hooks: &mut Hooks) {
    function::register(hooks.ops(&["func", "subgraph"]));
    hooks.ops(&["return", "output"]).verify_in_context(function::verify_return);
    hooks.directive("SymbolVisibility", parse_visibility, |printer, op, _| {
        printer.write(op.get("sym_visibility").and_then(Attr::as_str).unwrap_or("public"));
    });
    hooks.directive("TokenOrdering", parse_ordering, print_ordering);
    hooks.op("global").verify(|op| {
        ensure!(op, op.has("is_mutable") || op.has("value"), "is not `mutable`, so it needs a value");
        Ok(())
    });
    hooks.ops(&["global_load", "global_load_const"]).result_names(|op, name| {
        name(op.result(0), op.get("global").and_then(|it| it.as_symbol_path()?.last()).unwrap_or_default());
    });
    hooks.ops_with("SymbolUserOpInterface").verify_symbols(verify_access);
    hooks.attribute("extern").syntax(
        |parser, _| if parser.at("<") { parser.enclosed("<", ">", Parser::ty).map(drop) } else { Ok(()) },
        |_, _| {},
    );
}

fn parse_visibility<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    function::parse_visibility(parser, op);
    op.get("sym_visibility").map(drop).ok_or_else(|| parser.expected("`public`, `private` or `nested`"))
}

/// ordering ::= `ordering` `(` (`(` `)` | operands) `->` type `)`
fn parse_ordering<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser.expect_keyword("ordering")?;
    parser.expect("(")?;
    if parser.eat("(") {
        parser.expect(")")?
    } else {
        op.parse(parser, "consumeTokens")?
    }
    parser.expect("->")?;
    op.parse_types(parser, "produceToken")?;
    parser.expect(")")
}

fn print_ordering<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.write(if op.has("consumeTokens") { " ordering(" } else { " ordering(()" });
    printer.values(op.values("consumeTokens")).write(" -> ").ty(op.ty("produceToken")).write(")");
}

/// A global may be in any symbol table around the op. `None` means that it cannot be known.
fn find_global<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result<Option<Op<'m>>> {
    let Some(reference) = op.get("global") else { return Ok(None) };
    for scope in op.ancestors() {
        match verifier.lookup_symbol(scope, reference) {
            Lookup::Found(global) if global.name() == "ml_program.global" => return Ok(Some(global)),
            Lookup::Unknown => return Ok(None),
            _ => {}
        }
    }
    Err(op
        .error(format_args!("refers to {}, which is no `ml_program.global`", verifier.show_attr(reference))))
}

fn verify_access<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let Some(global) = find_global(op, verifier)? else { return Ok(()) };
    let (is_store, is_mutable) = (op.declares("value"), global.attr("is_mutable").is_some());
    ensure!(op, is_mutable || !is_store, "needs a `mutable` global");
    ensure!(op, !is_mutable || op.name() != "ml_program.global_load_const", "cannot load a `mutable` global");
    let Some(declared) = global.attr("type").and_then(Attr::as_type) else { return Ok(()) };
    verify_type(op, "value", op.ty(if is_store { "value" } else { "result" }), declared)
}

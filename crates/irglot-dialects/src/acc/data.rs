//! The ops that stand for data clauses, such as `acc.copyin`.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};

use crate::common::function;
use crate::omp::clauses::parse_typed;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("Var", parse_variable, |printer, op, _| {
        printer
            .write(if is_shown_as_pointer(op.ty("var")) { "varPtr(" } else { "var(" })
            .value(op.value("var"));
    });
    hooks.directive("VarPtrType", parse_variable_type, print_variable_type);
    hooks.directive("AccVar", parse_device_variable, |printer, op, _| {
        let variable = op.value("accVar");
        printer.write(if is_shown_as_pointer(variable.ty()) { "accPtr(" } else { "accVar(" });
        printer.value(variable).write(" : ").ty(variable.ty()).write(")");
    });
    hooks.directive(
        "RecipeSym",
        |parser, op, _| op.parse(parser, "recipe"),
        |printer, op, _| _ = op.print(printer, "recipe"),
    );
    hooks.ops_with("has_verifier").verify(verify_clause);
    hooks.ops(&["private", "firstprivate", "reduction"]).verify_symbols(|op, verifier| {
        ensure!(op, op.has("recipe") || !is_pointer_like(op.ty("var")), "needs a `recipe`");
        function::resolve(op, verifier, "recipe", &format!("{}.recipe", op.name())).map(drop)
    });
    hooks.op("bounds").verify(|op| {
        ensure!(op, op.has("extent") || op.has("upperbound"), "needs an `extent` or an `upperbound`");
        Ok(())
    });
}

pub(super) fn is_pointer_like(ty: Type<'_>) -> bool {
    ty.is_memref() || ty.is("llvm.ptr")
}

fn is_shown_as_pointer(ty: Type<'_>) -> bool {
    is_pointer_like(ty) || ty.is_unknown()
}

/// variable ::= (`varPtr` | `var`) `(` operand
fn parse_variable<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser.keyword_of(&["varPtr", "var"])?;
    parser.expect("(")?;
    op.parse(parser, "var")
}

/// variable-type ::= type `)` (`varType` `(` type `)`)?
fn parse_variable_type<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let ty = parser.ty()?;
    op.add_type("var", ty);
    parser.expect(")")?;
    ensure!(
        op,
        parser.at_keyword("varType") || !ty.is("llvm.ptr"),
        "needs a `varType` for an opaque pointer"
    );
    let held = if parser.eat_keyword("varType") {
        parser.enclosed("(", ")", Parser::ty)?
    } else {
        ty.element_or_self()
    };
    op.set("varType", op.context().type_attr(held));
    Ok(())
}

fn print_variable_type<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let ty = op.ty("var");
    printer.ty(ty).write(")");
    if ty.is("llvm.ptr") || op.get("varType").and_then(Attr::as_type) != Some(ty.element_or_self()) {
        op.print(printer.write(" varType("), "varType").write(")");
    }
}

/// device-variable ::= (`accPtr` | `accVar`) `(` operand `:` type `)`
fn parse_device_variable<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser.keyword_of(&["accPtr", "accVar"])?;
    parser.enclosed("(", ")", |parser| parse_typed(parser, op, "accVar"))
}

/// The clauses that an op may have been made from, besides its own.
fn other_origins(mnemonic: &str) -> &'static [&'static str] {
    match mnemonic {
        "copyin" => &["copyin_readonly", "copy", "reduction"],
        "create" => &["create_zero", "copyout", "copyout_zero"],
        "copyout" => &["copyout_zero", "copy", "reduction"],
        "delete" => &[
            "create",
            "create_zero",
            "copyin",
            "copyin_readonly",
            "present",
            "no_create",
            "declare_device_resident",
            "declare_link",
        ],
        "detach" => &["attach"],
        "update_host" => &["update_self"],
        "cache" => &["cache_readonly"],
        _ => &[],
    }
}

fn allowed_modifiers(mnemonic: &str) -> &'static str {
    match mnemonic {
        "copyin" => "readonly,always,capture",
        "create" | "copyout" => "zero,always,capture",
        "delete" => "zero,readonly,always,capture",
        "cache" => "readonly",
        _ => "none",
    }
}

fn verify_clause(op: &OpView<'_>) -> Result {
    if !op.declares("dataClause") {
        return Ok(());
    }
    let (mnemonic, origin) =
        (op.name().trim_start_matches("acc."), op.case("dataClause").unwrap_or_default());
    let is_exempt = mnemonic == "copyin" && op.has("implicit");
    let fits = !op.has("dataClause") || other_origins(mnemonic).contains(&origin.trim_start_matches("acc_"));
    ensure!(op, fits || is_exempt, "cannot come from the clause `{origin}`");
    let allowed =
        op.env().enumeration("acc.DataClauseModifier").and_then(|it| it.lookup(allowed_modifiers(mnemonic)));
    let modifiers = op.get("modifiers").and_then(|it| it.parameter(0)?.as_i64()).unwrap_or(0);
    ensure!(
        op,
        modifiers & !allowed.unwrap_or(0) == 0,
        "allows the modifiers `{}`",
        allowed_modifiers(mnemonic)
    );
    let is_recipe_use = matches!(mnemonic, "private" | "firstprivate" | "firstprivate_map" | "reduction");
    if op.declares("var") && !is_recipe_use {
        ensure!(
            op,
            op.ty("var") == op.ty("accVar"),
            "needs one type for the variable on the host and the device"
        );
    }
    Ok(())
}

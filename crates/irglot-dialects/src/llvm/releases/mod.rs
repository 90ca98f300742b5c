//! Older ops, types and attributes of `llvm`.

mod pointers;

use irglot_ir::{Attr, AttrKind};
use irglot_mlir::engine::{Draft, Hooks, Parameters};
use irglot_mlir::{Parser, Result};

use super::type_syntax::parse_inner;
use super::types::FunctionType;

/// Far above the numbers of the `distinct` attributes that MLIR prints.
const FIRST_NEW_DISTINCT: u64 = 1_000_000;

pub(crate) fn register(hooks: &mut Hooks, release: u32) {
    if release <= 21 {
        hooks.attribute("memory_effects").synonym(with_all_effects);
    }
    if release <= 20 {
        let vector = hooks.ty("vec").syntax(parse_vector, |_, _| {});
        vector.synonym(|ty| ty.get("vector").unwrap_or_else(|| ty.context().unit_attr()));
    }
    if release <= 17 {
        hooks.attribute("di_compile_unit").synonym(with_identity);
        pointers::register(hooks);
    }
    hooks.upgrade("VariadicCallee", name_variadic_callee);
    hooks.upgrade("NoData", |op| {
        let count = op.get("priorities").filter(|_| op.get("data").is_none())?.as_array()?.len();
        op.set("data", op.context().array_attr(vec![op.context().dialect_attr("llvm.zero", []); count]));
        Some(())
    });
    hooks.upgrade("InBoundsFlag", |op| {
        let flags = op.take("inbounds").and(op.env().enumeration("llvm.GEPNoWrapFlags"))?;
        op.set("noWrapFlags", flags.attr(op.context(), flags.lookup("inbounds")?));
        Some(())
    });
    hooks.upgrade("DebugExpressions", |op| {
        let expression = op.take("dbg_expr")?;
        op.set("dbg_exprs", op.context().array_attr([expression]));
        Some(())
    });
    hooks.upgrade("Reassociation", |op| {
        let flags = if op.take("reassoc")?.as_bool()? { "reassoc" } else { "none" };
        op.set("fastmathFlags", op.env().enum_attr("llvm.fastmath", flags)?);
        Some(())
    });
}

/// The kinds of memory that have their own effects today were part of others.
fn with_all_effects<'c>(effects: &Parameters<'c>) -> Attr<'c> {
    let names = ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"];
    let former =
        |name: &str| effects.get(if name.starts_with("target") { "inaccessibleMem" } else { "other" });
    effects
        .context()
        .dialect_attr("llvm.memory_effects", names.map(|name| effects.get(name).or(former(name))))
}

/// Compile units with equal parameters were one.
fn with_identity<'c>(unit: &Parameters<'c>) -> Attr<'c> {
    let context = unit.context();
    let names = [
        "sourceLanguage",
        "file",
        "producer",
        "isOptimized",
        "emissionKind",
        "nameTableKind",
        "splitDebugFilename",
    ];
    let with_id = |id| {
        context.dialect_attr("llvm.di_compile_unit", [id].into_iter().chain(names.map(|it| unit.get(it))))
    };
    with_id(unit.get("id").or_else(|| {
        let id = FIRST_NEW_DISTINCT + with_id(None).id().index() as u64;
        Some(context.intern_attr(AttrKind::Distinct { id, value: context.unit_attr().id() }))
    }))
}

/// vector ::= `<` (`?` `x`)? integer `x` inner-type `>`
fn parse_vector<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let is_scalable = parser.eat("?");
    if is_scalable {
        parser.expect_keyword("x")?;
    }
    let size = parser.integer_as::<u32>()?;
    if size == 0 {
        return Err(ty.error("needs at least one element"));
    }
    parser.expect_keyword("x")?;
    ty.set_type("vector", ty.context().vector_type(&[size.into()], &[is_scalable], parse_inner(parser)?));
    parser.expect(">")
}

fn name_variadic_callee(op: &mut Draft<'_>) -> Option<()> {
    let ty = op.take("callee_type").or_else(|| match op.get("callee") {
        Some(callee) => {
            op.symbol(callee.as_symbol()?).and_then(|it| it.attr("function_type").or(it.attr("type")))
        }
        None => Some(op.context().type_attr(pointers::pointee(op.operand(0)?.ty())?)),
    })?;
    FunctionType::in_attr(Some(ty))?.is_variadic.then(|| op.set("var_callee_type", ty))
}

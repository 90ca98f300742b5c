//! The hooks of the `emitc` dialect.

mod control;
mod types;
mod variables;

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::counted;

use self::types::{
    array_shape, content, is_array, is_integer_like, is_lvalue, is_opaque, is_pointer, is_scalar,
};
use crate::common::shaped::verify_type;

pub(crate) fn register(hooks: &mut Hooks) {
    types::register(hooks);
    control::register(hooks);
    variables::register(hooks);

    hooks.op("include").syntax(parse_include, print_include);
    hooks.op("verbatim").verify(verify_verbatim);
    hooks.op("literal").verify(|op| {
        ensure!(op, !text_of(op, "value").is_empty(), "cannot be empty");
        Ok(())
    });
    hooks.op("add").verify(|op| {
        let (left, right) = (op.ty("lhs"), op.ty("rhs"));
        let fits = (!is_pointer(left) || is_offset(right)) && (!is_pointer(right) || is_offset(left));
        ensure!(op, fits, "can add only an integer to a pointer");
        Ok(())
    });
    hooks.op("sub").verify(verify_subtraction);
    hooks.op("cast").verify(verify_cast);
    hooks.op("apply").verify(verify_apply);
    hooks.op("call_opaque").verify(verify_call);
    hooks.op("subscript").verify(verify_subscript);
}

fn text_of<'m>(op: &OpView<'m>, name: &str) -> &'m [u8] {
    op.get(name).and_then(Attr::as_bytes).unwrap_or_default()
}

fn is_offset(ty: Type<'_>) -> bool {
    ty.is_integer() || is_opaque(ty)
}

/// include ::= string | `<` string `>`
fn parse_include<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    if !parser.at("<") {
        return op.parse(parser, "include");
    }
    op.set("is_standard_include", op.context().unit_attr());
    parser.enclosed("<", ">", |parser| op.parse(parser, "include"))
}

fn print_include<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let (open, close) = if op.has("is_standard_include") { (" <", ">") } else { (" ", "") };
    op.print(printer.write(open), "include").write(close);
}

/// With operands, the text has a `{}` for each, and `{{` for a brace.
fn verify_verbatim(op: &OpView<'_>) -> Result {
    let operands = op.operands().len();
    let (mut text, mut placeholders) = (text_of(op, "value").iter(), 0);
    while operands > 0 && text.any(|&byte| byte == b'{') {
        let next = text.next();
        ensure!(op, matches!(next, Some(b'{' | b'}')), "needs `{{` or `}}` after each `{{`");
        placeholders += usize::from(next == Some(&b'}'));
    }
    ensure!(
        op,
        placeholders == operands,
        "has {}, but {}",
        counted(operands, "operand"),
        counted(placeholders, "placeholder")
    );
    Ok(())
}

fn verify_subtraction(op: &OpView<'_>) -> Result {
    let (left, right, result) = (op.ty("lhs"), op.ty("rhs"), op.ty("result0"));
    if is_pointer(right) {
        ensure!(op, is_pointer(left), "can subtract a pointer only from a pointer");
        ensure!(
            op,
            is_offset(result) || result.is("emitc.ptrdiff_t"),
            "needs an integer as the distance of pointers"
        );
    } else {
        ensure!(
            op,
            !is_pointer(left) || is_offset(right),
            "can subtract only an integer or a pointer from a pointer"
        );
    }
    Ok(())
}

fn verify_cast(op: &OpView<'_>) -> Result {
    let (from, to) = (op.ty("source"), op.ty("dest"));
    let decays =
        is_array(from) && is_pointer(to) && content(from) == content(to) && array_shape(from).len() == 1;
    ensure!(
        op,
        decays || (is_scalar(from) && is_scalar(to)),
        "cannot cast {} to {}",
        op.show(from),
        op.show(to)
    );
    Ok(())
}

fn verify_apply(op: &OpView<'_>) -> Result {
    let (operand, result) = (op.ty("operand"), op.ty("result"));
    match text_of(op, "applicableOperator") {
        b"&" => {
            ensure!(op, is_lvalue(operand) && is_pointer(result), "needs `&` to make a pointer of an lvalue")
        }
        b"*" => ensure!(op, is_pointer(operand), "needs a pointer for `*`"),
        _ => return Err(op.error("can apply only `&` or `*`")),
    }
    Ok(())
}

fn verify_call(op: &OpView<'_>) -> Result {
    ensure!(op, !text_of(op, "callee").is_empty(), "needs the name of a callee");
    ensure!(op, !op.results().types().any(is_array), "cannot return an array");
    let list = |name| op.get(name).and_then(Attr::as_array).into_iter().flatten();
    let count = op.operands().len() as i64;
    for argument in list("args") {
        ensure!(op, argument.as_array().is_none(), "cannot pass an array that has no type");
        let position = argument.as_i64().filter(|_| argument.ty().is_some_and(Type::is_index));
        ensure!(
            op,
            position.is_none_or(|it| (0..count).contains(&it)),
            "passes an operand that it does not have"
        );
    }
    let is_valid = |it: Attr<'_>| {
        it.as_type().is_some()
            || it.as_integer().is_some()
            || it.as_float().is_some()
            || it.is("emitc.opaque")
    };
    ensure!(
        op,
        list("template_args").all(is_valid),
        "needs types, numbers or opaque text as `template_args`"
    );
    Ok(())
}

fn verify_subscript(op: &OpView<'_>) -> Result {
    let container = op.ty("value");
    let Some((element, result)) = content(container).zip(content(op.ty("result"))) else { return Ok(()) };
    let rank = if is_array(container) { array_shape(container).len() } else { 1 };
    ensure!(
        op,
        op.values("indices").len() == rank,
        "needs {} for {}",
        counted(rank, "subscript"),
        op.show(container)
    );
    for index in op.types("indices") {
        ensure!(op, is_integer_like(index), "needs integers as subscripts, not {}", op.show(index));
    }
    verify_type(op, "element", result, element)
}

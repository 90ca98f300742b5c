//! Compiled kernels, and the modules that are compiled to them.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Env, Hooks, OpBuilder, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("OffloadingHandler", parse_handler, |printer, op, _| {
        let is_default = |it: &Attr<'_>| it.is("gpu.select_object") && it.parameter(0).is_none();
        if let Some(handler) = op.get("offloadingHandler").filter(|it| !is_default(it)) {
            printer.write("<").attr(handler).write(">");
        }
    });
    hooks.parameter_directive("Object", parse_object, |printer, object, _| {
        if object.has("format") {
            printer.write(object.case("format").unwrap_or_default()).write(" = ");
        }
        object.print(printer, "object");
    });
    hooks.attribute("kernel_table").syntax(parse_table, print_table);
    hooks.attribute("kernel_metadata").verify(|kernel| {
        ensure!(kernel, kernel.get("name").and_then(Attr::as_bytes) != Some(b""), "needs a name");
        ensure!(
            kernel,
            kernel.list("arg_attrs").all(|it| it.as_dictionary().is_some()),
            "needs dictionaries as `arg_attrs`"
        );
        Ok(())
    });
    hooks.attribute("select_object").verify(|choice| {
        ensure!(
            choice,
            choice.i64("target").is_none_or(|index| index >= 0),
            "needs an index that is not negative"
        );
        Ok(())
    });
}

/// handler ::= (`<` attribute `>`)?
fn parse_handler<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let default = op.context().dialect_attr("gpu.select_object", [None]);
    op.set(
        "offloadingHandler",
        if parser.at("<") { parser.enclosed("<", ">", Parser::attr)? } else { default },
    );
    Ok(())
}

/// object ::= (format `=`)? string
fn parse_object<'c>(parser: &mut Parser<'c>, object: &mut Parameters<'c>, _: &Arguments) -> Result {
    if parser.peek_keyword().is_some() {
        object.parse(parser, "format")?;
        parser.expect("=")?;
    }
    object.parse(parser, "object")
}

/// table ::= `<` (`[` kernel (`,` kernel)* `]`)? `>`, which is kept in the order of the names
fn parse_table<'c>(parser: &mut Parser<'c>, table: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let mut kernels =
        parser.optional_list("[", "]", |parser| Env::parse_stripped_attr(parser, "gpu.kernel_metadata"))?;
    parser.expect(">")?;
    let name = |kernel: &Attr<'c>| kernel.parameter(0).and_then(Attr::as_bytes);
    kernels.sort_by_key(name);
    ensure!(
        table,
        kernels.windows(2).all(|pair| name(&pair[0]) != name(&pair[1])),
        "has a kernel's name twice"
    );
    table.set("kernel_table", table.context().array_attr(kernels));
    Ok(())
}

fn print_table<'m>(printer: &mut Printer<'m>, table: &Parameters<'m>) {
    let (open, close) = if table.has("kernel_table") { ("<[", "]>") } else { ("<", ">") };
    printer.write(open).commas(table.list("kernel_table"), Printer::attr).write(close);
}

//! What an imported definition writes where ODS has C++ that usually, but not always, does the usual thing. If the
//! text does not fit, the op or the type is read as opaque.

use irglot_mlir::Parser;
use irglot_mlir::engine::Hooks;

use super::function;

/// A type with its `!`. Its C++ class may also read one without.
fn expect_prefix(parser: &mut Parser<'_>) -> irglot_mlir::Result {
    parser.guess();
    if parser.at("!") { Ok(()) } else { Err(parser.expected("a type that starts with `!`")) }
}

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "UsualFunction",
        |parser, op, _| {
            parser.guess();
            function::parse(parser, op)
        },
        |printer, op, _| function::print(printer, op),
    );
    hooks.directive(
        "PrefixedType",
        |parser, op, arguments| expect_prefix(parser).and_then(|()| op.parse_types(parser, arguments[0])),
        |printer, op, arguments| _ = printer.commas(op.types(arguments[0]), |printer, ty| printer.ty(ty)),
    );
    hooks.parameter_kind(
        "PrefixedType",
        |parser| expect_prefix(parser).and_then(|()| Ok(parser.context().type_attr(parser.ty()?))),
        |printer, value| _ = printer.attr(value),
    );
}

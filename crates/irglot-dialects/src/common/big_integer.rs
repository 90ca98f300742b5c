//! Parameters that are integers of any size, ODS's `APInt`.

use irglot_ir::{Attr, Context, Signedness};
use irglot_mlir::engine::Hooks;
use irglot_syntax::Integer;

/// Supplies the kind `custom(APInt)`.
pub fn register(hooks: &mut Hooks) {
    hooks.parameter_kind(
        "APInt",
        |parser| Ok(attr(parser.context(), parser.big_integer()?)),
        |printer, value| _ = printer.attr_without_type(value),
    );
}

/// The value, in a type that has room for it.
pub fn attr(context: &Context, value: Integer) -> Attr<'_> {
    let width = (value.to_big().bits() as u32 + 1).max(64);
    context.integer_attr(value, context.integer_type_with(width, Signedness::Signed))
}

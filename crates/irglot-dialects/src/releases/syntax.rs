//! The custom directives that the formats of other releases share.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Env, Hooks, Key, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("IntegerList", parse_integers, |printer, op, arguments| {
        _ = op.print(printer, arguments[0])
    });
    hooks.directive("Keywords", parse_keywords, print_keywords);
    hooks.directive(
        "Keyword",
        |parser, op, arguments| {
            op.set(arguments[1], parse_case(parser, arguments.text(0).unwrap_or_default())?);
            Ok(())
        },
        |printer, op, arguments| {
            if let Some(parameters) = op.get(arguments[1]).and_then(|it| op.env().attr_parameters(it)) {
                parameters.print(printer, "value");
            }
        },
    );
    hooks.directive(
        "IndexTypes",
        |parser, op, arguments| {
            let types = parser.types()?;
            op.add_type(arguments[1], types[0]);
            op.add_types(arguments[0], types);
            Ok(())
        },
        |printer, op, arguments| _ = printer.types(op.types(arguments[0])),
    );
    hooks.directive("Call", parse_call, print_call);
    hooks.directive(
        "OptionalParenthesis",
        |parser, _, arguments| {
            parser.eat(arguments.text(0).unwrap_or_default());
            Ok(())
        },
        |_, _, _| {},
    );
}

/// integers ::= `[` (integer (`:` type)? (`,` integer (`:` type)?)*)? `]`
fn parse_integers<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let integers = parser.list("[", "]", |parser| {
        let start = parser.offset();
        parser.attr()?.as_i64().ok_or_else(|| parser.error_from(start, "expected an integer"))
    })?;
    let width = if op.name() == "llvm.shufflevector" { 32 } else { 64 };
    op.set(arguments[0], op.context().dense_array_attr(width, &integers));
    Ok(())
}

/// Reads the attribute with this full name from the bare case, or the flags, of its enum.
pub(crate) fn parse_case<'c>(parser: &mut Parser<'c>, attribute: &str) -> Result<Attr<'c>> {
    let (start, mut case) = (parser.offset(), parser.keyword()?.to_owned());
    while parser.eat("|") {
        case.extend(["|", parser.keyword()?]);
    }
    let unknown = || parser.error_from(start, format!("`{case}` is not a case of `#{attribute}`"));
    Env::of_parser(parser).enum_attr(attribute, &case).ok_or_else(unknown)
}

/// The arguments as pairs of a keyword and the attribute that it stands for.
fn keywords(arguments: &Arguments) -> impl Iterator<Item = (&str, Key<'static>)> {
    (0..).step_by(2).map_while(|index| Some((arguments.text(index)?, arguments[index + 1])))
}

/// keywords ::= keyword (`=` value)? (`,` keyword (`=` value)?)*
fn parse_keywords<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let (words, keys): (Vec<_>, Vec<_>) = keywords(arguments).unzip();
    let entry = |parser: &mut Parser<'c>| {
        let key = keys[parser.keyword_of(&words)?];
        if parser.eat("=") {
            return op.parse(parser, key);
        }
        op.set(key, op.context().unit_attr());
        Ok(())
    };
    parser.comma_separated(entry).map(drop)
}

fn print_keywords<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    printer.commas(keywords(arguments).filter(|&(_, key)| op.has(key)), |printer, (word, key)| {
        printer.write(word);
        if op.get(key).is_some_and(Attr::is_unit) { printer } else { op.print(printer.write(" = "), key) }
    });
}

/// call ::= (keyword `(` value `)`)?
fn parse_call<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if parser.eat_keyword(arguments.text(0).unwrap_or_default()) {
        parser.enclosed("(", ")", |parser| op.parse(parser, arguments[1]))?;
    }
    Ok(())
}

fn print_call<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if op.has(arguments[1]) {
        op.print(printer.write(arguments.text(0).unwrap_or_default()).write("("), arguments[1]).write(")");
    }
}

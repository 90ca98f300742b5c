//! The text of a convolution's dimension numbers and window.

use irglot_ir::{Attr, Context};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpView, Parameters};
use irglot_mlir::{Parser, Printer, Result};

use super::attributes::{parse_open_fields, print_open_fields};

const FIELDS: [&str; 9] = [
    "input_batch_dimension",
    "input_feature_dimension",
    "input_spatial_dimensions",
    "kernel_input_feature_dimension",
    "kernel_output_feature_dimension",
    "kernel_spatial_dimensions",
    "output_batch_dimension",
    "output_feature_dimension",
    "output_spatial_dimensions",
];

/// For the input, the kernel and the output: what stands before its layout, and its two letters.
const LAYOUTS: [(&str, [&str; 2]); 3] = [("", ["b", "f"]), ("x", ["i", "o"]), ("->", ["b", "f"])];

const WINDOW_WORDS: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.attribute("conv").syntax(parse_attribute, print_attribute);
    hooks.directive(
        "ConvolutionDimensions",
        |parser, op, arguments| {
            let fields = parse_layouts(parser)?.into_iter().map(Some);
            op.set(arguments[0], op.context().dialect_attr("stablehlo.conv", fields));
            Ok(())
        },
        |printer, op, arguments| {
            let numbers = op.get(arguments[0]).and_then(|numbers| op.env().attr_parameters(numbers));
            printer.write(&numbers.and_then(|numbers| layouts_text(&numbers)).unwrap_or_default());
        },
    );
    hooks.directive("WindowAttributes", parse_window, print_window);
}

/// conv ::= `<` (`raw` fields | layouts `>`)
fn parse_attribute<'c>(parser: &mut Parser<'c>, numbers: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    if parser.eat_keyword("raw") {
        return parse_open_fields(parser, numbers, &FIELDS);
    }
    FIELDS.into_iter().zip(parse_layouts(parser)?).for_each(|(name, value)| numbers.set(name, value));
    parser.expect(">")
}

fn print_attribute<'m>(printer: &mut Printer<'m>, numbers: &Parameters<'m>) {
    match layouts_text(numbers) {
        Some(text) => _ = printer.write("<").write(&text).write(">"),
        None => print_open_fields(printer.write("<raw "), numbers, &FIELDS),
    }
}

/// layouts ::= layout `x` layout `->` layout
///
/// Gives the values of [`FIELDS`].
fn parse_layouts<'c>(parser: &mut Parser<'c>) -> Result<Vec<Attr<'c>>> {
    let [input, kernel, output] = LAYOUTS.map(|(_, letters)| letters);
    let mut fields = parse_layout(parser, input)?.to_vec();
    parser.expect_keyword("x")?;
    fields.extend(parse_layout(parser, kernel)?);
    parser.expect("->")?;
    fields.extend(parse_layout(parser, output)?);
    Ok(fields)
}

/// layout ::= `[` (letter | integer) (`,` (letter | integer))* `]`
fn parse_layout<'c>(parser: &mut Parser<'c>, letters: [&str; 2]) -> Result<[Attr<'c>; 3]> {
    let start = parser.offset();
    // The letters are roles 0 and 1, and the spatial dimensions follow.
    let roles = parser.list("[", "]", |parser| match parser.at_number() {
        true => Ok((parser.integer_as::<u32>()? as usize).saturating_add(2)),
        false => parser.keyword_of(&letters),
    })?;
    let mut places = vec![None; roles.len()];
    for (place, &role) in (0..).zip(&roles) {
        if let Some(slot) = places.get_mut(role) {
            *slot = Some(place);
        }
    }
    let context = parser.context();
    match places.into_iter().collect::<Option<Vec<i64>>>().as_deref() {
        Some(&[first, second, ref spatial @ ..]) => {
            Ok([context.i64_attr(first), context.i64_attr(second), context.dense_array_attr(64, spatial)])
        }
        _ => {
            let [first, second] = letters;
            let message =
                format!("this must list `{first}`, `{second}` and the numbers from 0 up, once each");
            Err(parser.error_from(start, message))
        }
    }
}

/// The short form, unless the numbers are no permutations.
fn layouts_text(numbers: &Parameters<'_>) -> Option<String> {
    let mut text = String::new();
    for ((before, letters), names) in LAYOUTS.into_iter().zip(FIELDS.chunks(3)) {
        let spatial = numbers.get(names[2])?.as_i64s()?;
        let places =
            [numbers.i64(names[0])?, numbers.i64(names[1])?].into_iter().chain(spatial.iter().copied());
        let roles = letters.map(str::to_owned).into_iter().chain((0..spatial.len()).map(|it| it.to_string()));
        let mut layout = vec![None; spatial.len() + 2];
        for (place, role) in places.zip(roles) {
            *layout.get_mut(usize::try_from(place).ok()?)? = Some(role);
        }
        text += &format!("{before}[{}]", layout.into_iter().collect::<Option<Vec<_>>>()?.join(", "));
    }
    Some(text)
}

/// window ::= (word `=` list `,`)* (word `=` list)?
fn parse_window<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let context = parser.context();
    while !parser.at("}") {
        let start = parser.offset();
        let index = parser.keyword_of(&WINDOW_WORDS)?;
        let word = WINDOW_WORDS[index];
        if op.get(arguments[index]).is_some() {
            return Err(parser.error_from(start, format!("`{word}` is given twice")));
        }
        parser.expect("=")?;
        let value = match word {
            "pad" => padding_attr(context, &parser.list("[", "]", parse_pair)?),
            "reverse" => {
                let flags = parser.list("[", "]", |parser| Ok(i64::from(parser.integer()? != 0)))?;
                context.dense_array_attr(1, &flags)
            }
            _ => context.dense_array_attr(64, &parser.list("[", "]", Parser::integer)?),
        };
        op.set(arguments[index], value);
        if !parser.eat(",") {
            break;
        }
    }
    Ok(())
}

/// pair ::= `[` integer `,` integer `]`
fn parse_pair(parser: &mut Parser<'_>) -> Result<[i64; 2]> {
    let start = parser.offset();
    let numbers = parser.list("[", "]", Parser::integer)?;
    numbers.try_into().map_err(|_| parser.error_from(start, "a dimension's padding is two numbers"))
}

fn padding_attr<'c>(context: &'c Context, pairs: &[[i64; 2]]) -> Attr<'c> {
    let ty = context.tensor_type(&[pairs.len() as i64, 2], context.integer_type(64));
    context.dense_integers_attr(ty, pairs.as_flattened())
}

fn print_window<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let fields =
        WINDOW_WORDS.into_iter().zip(arguments.keys()).filter_map(|(word, key)| Some((word, op.get(key)?)));
    printer.commas(fields, |printer, (word, value)| {
        printer.write(word).write(" = [");
        match value.as_dense().and_then(|padding| padding.to_i64s()) {
            Some(padding) => {
                printer.commas(padding.chunks(2), |printer, it| printer.write("[").integers(it).write("]"))
            }
            None => printer.array_elements(value),
        };
        printer.write("]")
    });
}

//! The syntax of the dialect's attributes and types.

use irglot_ir::{AffineExpr, AffineMap, Attr, Context, DYNAMIC};
use irglot_mlir::engine::{Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::encoding::{self, Encoding, Level};

const ENCODING_KEYS: [&str; 5] = ["map", "posWidth", "crdWidth", "explicitVal", "implicitVal"];
const FORMATS: [&str; 6] = ["dense", "batch", "compressed", "loose_compressed", "singleton", "structured"];
const PROPERTIES: [&str; 3] = ["nonunique", "nonordered", "soa"];
const SLICE_PARTS: [&str; 3] = ["offset", "size", "stride"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .attribute("encoding")
        .syntax(parse_encoding, print_encoding)
        .verify(encoding::verify)
        .encoding(encoding::verify_on_tensor);
    hooks.attribute("slice").syntax(parse_slice, print_slice);
    hooks.ty("storage_specifier").syntax(parse_specifier, |printer, specifier| {
        printer.write("<").commas(specifier.get("encoding"), Printer::attr).write(">");
    });
    hooks.parameter_directive(
        "LevelRange",
        |parser, parameters, _| {
            let (first, end) = parse_level_range(parser)?;
            parameters.set_i64("loLvl", first);
            parameters.set_i64("hiLvl", end);
            Ok(())
        },
        |printer, parameters, _| {
            print_level_range(printer, parameters.i64("loLvl").zip(parameters.i64("hiLvl")))
        },
    );
    hooks.directive(
        "LevelRange",
        |parser, op, _| {
            let (context, (first, end)) = (op.context(), parse_level_range(parser)?);
            op.set("loLvl", context.integer_attr(first, context.index_type()));
            op.set("hiLvl", context.integer_attr(end, context.index_type()));
            Ok(())
        },
        |printer, op, _| print_level_range(printer, op.i64("loLvl").zip(op.i64("hiLvl"))),
    );
}

/// level-range ::= integer (`to` integer)?
fn parse_level_range(parser: &mut Parser<'_>) -> Result<(i64, i64)> {
    let start = parser.offset();
    let first = i64::from(parser.integer_as::<u32>()?);
    let end = if parser.eat_keyword("to") { parser.integer()? } else { first + 1 };
    if end > first {
        Ok((first, end))
    } else {
        Err(parser.error_from(start, "a range of levels cannot be empty"))
    }
}

fn print_level_range(printer: &mut Printer<'_>, range: Option<(i64, i64)>) {
    let Some((first, end)) = range else { return };
    printer.integer(first);
    if first.checked_add(1) != Some(end) {
        printer.write(" to ").integer(end);
    }
}

/// slice ::= `(` size `,` size `,` size `)`, where size ::= integer | `?`
fn parse_slice<'c>(parser: &mut Parser<'c>, slice: &mut Parameters<'c>) -> Result {
    for (lead, part) in ["(", ",", ","].into_iter().zip(SLICE_PARTS) {
        parser.expect(lead)?;
        let value = if parser.eat("?") { DYNAMIC } else { parser.integer()? };
        let least = i64::from(part != "offset");
        ensure!(slice, value == DYNAMIC || value >= least, "needs `?` or at least {least} as its {part}");
        slice.set_i64(part, value);
    }
    parser.expect(")")
}

fn print_slice<'m>(printer: &mut Printer<'m>, slice: &Parameters<'m>) {
    printer
        .write("(")
        .commas(SLICE_PARTS.iter().filter_map(|&part| slice.i64(part)), Printer::size)
        .write(")");
}

/// encoding ::= `<` `{` (key `=` value `,`?)* `}` `>`
fn parse_encoding<'c>(parser: &mut Parser<'c>, encoding: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    parser.expect("{")?;
    while !parser.at("}") {
        let key = ENCODING_KEYS[parser.keyword_of(&ENCODING_KEYS)?];
        parser.expect("=")?;
        match key {
            "map" => parse_map(parser, encoding)?,
            "posWidth" | "crdWidth" => {
                let width = parser.attr()?.as_i64().filter(|&width| u32::try_from(width).is_ok());
                encoding.set_i64(
                    key,
                    width.ok_or_else(|| encoding.error(format_args!("needs a width as `{key}`")))?,
                );
            }
            _ => {
                let value = parser.attr()?;
                ensure!(encoding, encoding::number_type(value).is_some(), "needs a number as `{key}`");
                encoding.set(key, value);
            }
        }
        if !parser.eat(",") {
            break;
        }
    }
    ensure!(encoding, encoding.get("dimToLvl").is_some(), "needs a `map`");
    parser.expect("}")?;
    parser.expect(">")
}

type Names<'c> = Vec<(&'c str, AffineExpr)>;

/// map ::= (`[` symbols `]`)? (`{` level-names `}`)? `(` dimensions `)` `->` `(` levels `)`
/// dimension ::= name (`=` expression)? (`:` slice)?
/// level ::= (level-name `=`)? expression `:` level-type
fn parse_map<'c>(parser: &mut Parser<'c>, encoding: &mut Parameters<'c>) -> Result {
    let context = parser.context();
    let symbols = parser.optional_list("[", "]", Parser::keyword)?;
    let level_names = parser.optional_list("{", "}", Parser::keyword)?;
    let symbol_inputs = || symbols.iter().copied().zip((0..).map(AffineExpr::symbol));
    let inputs = |names: &[&'c str]| -> Names<'c> {
        names.iter().copied().zip((0..).map(AffineExpr::dimension)).chain(symbol_inputs()).collect()
    };

    let (of_levels, mut definitions, mut slices) = (inputs(&level_names), Vec::new(), Vec::new());
    let dimensions = parser.list("(", ")", |parser| {
        let name = parser.keyword()?;
        if parser.eat("=") {
            definitions.push((slices.len(), parser.affine_expr(&of_levels)?));
        }
        let slice = if parser.eat(":") { Some(parser.attr()?) } else { None };
        ensure!(
            encoding,
            slice.is_none_or(|it| it.is("sparse_tensor.slice")),
            "needs a slice after `{name}`"
        );
        slices.push(slice);
        Ok(name)
    })?;
    let mut all_names = [&symbols[..], &level_names, &dimensions].concat();
    all_names.sort_unstable();
    ensure!(encoding, all_names.is_sorted_by(|a, b| a < b), "declares a name twice");

    parser.expect("->")?;
    let (of_dimensions, mut declared) = (inputs(&dimensions), level_names.iter());
    let start = parser.offset();
    let levels = parser.list("(", ")", |parser| {
        if !level_names.is_empty() {
            let name =
                declared.next().ok_or_else(|| parser.mistaken("`)`, since no other level has a name"))?;
            parser.expect_keyword(name)?;
            parser.expect("=")?;
        }
        let expr = parser.affine_expr(&of_dimensions)?;
        parser.expect(":")?;
        Ok((expr, context.string_attr(parse_level_type(parser)?)))
    })?;
    if let Some(name) = declared.next() {
        return Err(parser.error_from(start, format!("the level `{name}` is missing")));
    }

    let (results, types): (Vec<_>, Vec<_>) = levels.into_iter().unzip();
    let map = AffineMap::new(dimensions.len(), symbols.len(), results);
    if let Some(inverse) = encoding::inverse(&map) {
        let agree = definitions.iter().all(|(axis, expr)| inverse.get(axis) == Some(expr));
        ensure!(encoding, agree, "needs its dimensions to be defined as the inverse of its levels");
    }
    encoding.set("dimToLvl", context.affine_map_attr(map));
    encoding.set("lvlTypes", context.array_attr(types));
    if slices.iter().any(Option::is_some) {
        let slices = slices.into_iter().map(|slice| slice.unwrap_or_else(|| whole_dimension(context)));
        encoding.set("dimSlices", context.array_attr(slices));
    }
    Ok(())
}

fn whole_dimension(context: &Context) -> Attr<'_> {
    context.dialect_attr("sparse_tensor.slice", [0, DYNAMIC, 1].map(|part| Some(context.i64_attr(part))))
}

/// level-type ::= (format | `structured` `[` integer `,` integer `]`) (`(` properties `)`)?
///
/// Gives the canonical spelling.
fn parse_level_type(parser: &mut Parser<'_>) -> Result<String> {
    let start = parser.offset();
    let format = FORMATS[parser.keyword_of(&FORMATS)?];
    let mut text = format.to_owned();
    if format == "structured" {
        match parser.list("[", "]", Parser::integer_as::<u8>)?[..] {
            [kept, size] if kept <= size => text += &format!("[{kept}, {size}]"),
            _ => return Err(parser.error_from(start, "a structured level needs `[n, m]`, with n at most m")),
        }
    }
    let mut properties = parser.optional_list("(", ")", |parser| parser.keyword_of(&PROPERTIES))?;
    if properties.is_empty() {
        return Ok(text);
    }
    if matches!(format, "dense" | "batch" | "structured") {
        return Err(parser.error_from(start, format!("a {format} level has no properties")));
    }
    properties.sort_unstable();
    properties.dedup();
    Ok(format!("{text}({})", properties.into_iter().map(|it| PROPERTIES[it]).collect::<Vec<_>>().join(", ")))
}

fn print_encoding<'m>(printer: &mut Printer<'m>, encoding: &Parameters<'m>) {
    let Some(map) = encoding.get("dimToLvl").and_then(Attr::as_affine_map) else { return };
    printer.write("<{ map = ");
    if map.symbol_count() > 0 {
        printer
            .write("[")
            .commas(0..map.symbol_count(), |printer, index| printer.write("s").display(index))
            .write("]");
    }
    printer.write("(").commas(0..map.dimension_count(), |printer, axis| {
        printer.write("d").display(axis);
        match encoding.list("dimSlices").get(axis) {
            Some(slice) => printer.write(" : ").attr(slice),
            None => printer,
        }
    });
    let levels = map.results().iter().zip(encoding.list("lvlTypes").filter_map(Attr::as_str));
    printer
        .write(") -> (")
        .commas(levels, |printer, (expr, level)| printer.affine_expr(expr).write(" : ").write(level));
    printer.write(")");
    for &key in ENCODING_KEYS[1..].iter().filter(|&&key| encoding.has(key)) {
        encoding.print(printer.write(", ").write(key).write(" = "), key);
    }
    printer.write(" }>");
}

/// specifier ::= `<` encoding `>`
///
/// It keeps only what decides the number and the order of the buffers.
fn parse_specifier<'c>(parser: &mut Parser<'c>, specifier: &mut Parameters<'c>) -> Result {
    let (context, given) = (parser.context(), parser.enclosed("<", ">", Parser::attr)?);
    ensure!(specifier, given.is("sparse_tensor.encoding"), "needs a sparse encoding");
    let levels = Encoding(given).levels();
    let plain = |level: &Level<'c>| {
        context.string_attr(if level.has("soa") { "singleton(soa)" } else { level.format() })
    };
    let types = context.array_attr(levels.iter().map(plain));
    let map = context.affine_map_attr(AffineMap::identity(levels.len()));
    let no_width = Some(context.i64_attr(0));
    let parameters = [
        Some(types),
        Some(map),
        no_width,
        no_width,
        None,
        None,
        given.parameter(6),
        Some(context.unit_attr()),
    ];
    specifier.set("encoding", context.dialect_attr("sparse_tensor.encoding", parameters));
    Ok(())
}

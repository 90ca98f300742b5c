//! The syntax of shardings and of sharding rules.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Env, Hooks, Key, OpBuilder, OpView, Parameters};
use irglot_mlir::{Parser, Printer, RegionStyle, Result};

/// Factors are called `i` to `z`, and then `z_1`, `z_2`, ….
const LAST_LETTER: i64 = (b'z' - b'i') as i64;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parameter_directive("DimensionSharding", parse_dimension, print_dimension);
    hooks.parameter_directive("MeshOrRef", parse_mesh, print_mesh);
    hooks.parameter_directive("ReplicatedAndUnreducedAxes", parse_other_axes, print_other_axes);
    hooks.parameter_directive(
        "Minus",
        |parser, _, _| parser.expect("-"),
        |printer, _, _| _ = printer.write("-"),
    );

    hooks.attribute("dim_mapping").syntax(parse_mapping, print_mapping);
    hooks.parameter_directive("DimMappings", parse_mappings, |printer, mapping, _| {
        printer.commas(mapping.list("dim_mappings"), |printer, dimension| {
            Env::of_printer(printer).attr_parameters(dimension).inspect(|it| print_mapping(printer, it));
            printer
        });
    });
    hooks.parameter_directive("FactorSizes", parse_factor_sizes, print_factor_sizes);
    hooks.parameter_directive("FactorsWithType", parse_factors, print_factors);
    hooks.parameter_directive("IsCustomRule", parse_is_custom, |printer, rule, _| {
        printer.write(if rule.has("is_custom_rule") { ", custom" } else { "" });
    });

    hooks.directive("StrippedTensorShardingPerValueAttr", parse_shardings, print_shardings);
    hooks.directive("SingleBlockRegionNoBlockId", parse_body, print_body);
}

/// dimension-sharding ::= `{` (axis (`,` axis)* (`,` `?`)? | `?`)? `}` (`p` digit+)?
fn parse_dimension<'c>(parser: &mut Parser<'c>, sharding: &mut Parameters<'c>, _: &Arguments) -> Result {
    let (mut axes, mut is_closed) = (Vec::new(), true);
    while is_closed && !parser.at("}") {
        if !axes.is_empty() {
            parser.expect(",")?;
        }
        match parser.eat("?") {
            true => is_closed = false,
            false => axes.push(Env::parse_stripped_attr(parser, "sdy.axis_ref")?),
        }
    }
    parser.expect("}")?;
    set_list(sharding, "axes", axes);
    sharding.set("is_closed", parser.context().bool_attr(is_closed));
    let start = parser.offset();
    if let Some(word) = parser.optional_keyword() {
        let priority = word.strip_prefix('p').and_then(plain_number);
        sharding.set_i64(
            "priority",
            priority.ok_or_else(|| parser.error_from(start, "a priority looks like `p1`"))?,
        );
    }
    Ok(())
}

fn print_dimension<'m>(printer: &mut Printer<'m>, sharding: &Parameters<'m>, _: &Arguments) {
    sharding.print(printer, "axes");
    if sharding.get("is_closed").and_then(Attr::as_bool) == Some(false) {
        printer.write(if sharding.has("axes") { ", ?" } else { "?" });
    }
    printer.write("}");
    if let Some(priority) = sharding.i64("priority") {
        printer.write("p").integer(priority);
    }
}

/// A number without leading zeros.
fn plain_number(digits: &str) -> Option<i64> {
    digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
}

/// Leaves an empty list absent, as formats do.
fn set_list<'c, 'k>(parameters: &mut Parameters<'c>, key: impl Into<Key<'k>>, members: Vec<Attr<'c>>) {
    if !members.is_empty() {
        parameters.set(key, parameters.context().array_attr(members));
    }
}

/// mesh-or-ref ::= `mesh` `<` … `>` | symbol-ref
fn parse_mesh<'c>(parser: &mut Parser<'c>, sharding: &mut Parameters<'c>, _: &Arguments) -> Result {
    let mesh =
        if parser.eat_keyword("mesh") { Env::parse_stripped_attr(parser, "sdy.mesh") } else { parser.attr() };
    sharding.set("mesh_or_ref", mesh?);
    Ok(())
}

fn print_mesh<'m>(printer: &mut Printer<'m>, sharding: &Parameters<'m>, _: &Arguments) {
    match sharding.get("mesh_or_ref") {
        Some(mesh) if mesh.is("sdy.mesh") => _ = Env::print_stripped_attr(printer.write("mesh"), mesh),
        _ => sharding.print(printer, "mesh_or_ref"),
    }
}

/// other-axes ::= (`,` `replicated` `=` `{` axes `}` | `,` `unreduced` (`=` reduction?)? `{` axes `}`)*
fn parse_other_axes<'c>(parser: &mut Parser<'c>, sharding: &mut Parameters<'c>, _: &Arguments) -> Result {
    sharding.set_i64("reduction_op", 0);
    while parser.eat(",") {
        let name = if !sharding.has("replicated_axes") && parser.eat_keyword("replicated") {
            parser.expect("=")?;
            "replicated_axes"
        } else if !sharding.has("unreduced_axes") && parser.eat_keyword("unreduced") {
            if parser.eat("=") && !parser.at("{") {
                sharding.parse(parser, "reduction_op")?;
            }
            "unreduced_axes"
        } else {
            return Err(parser.mistaken("`replicated` or `unreduced`, once each"));
        };
        parser.enclosed("{", "}", |parser| sharding.parse(parser, name))?;
    }
    Ok(())
}

fn print_other_axes<'m>(printer: &mut Printer<'m>, sharding: &Parameters<'m>, _: &Arguments) {
    if sharding.has("replicated_axes") {
        sharding.print(printer.write(", replicated={"), "replicated_axes");
        printer.write("}");
    }
    if sharding.has("unreduced_axes") {
        let reduction = sharding.case("reduction_op").filter(|&case| case != "sum").unwrap_or_default();
        sharding.print(printer.write(", unreduced=").write(reduction).write("{"), "unreduced_axes");
        printer.write("}");
    }
}

/// The index of the factor that `word` starts with, and the rest of the word.
fn split_factor(word: &str) -> Option<(i64, &str)> {
    if let Some(rest) = word.strip_prefix("z_") {
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        return Some((plain_number(digits).filter(|&number| number > 0)?.checked_add(LAST_LETTER)?, rest));
    }
    let letter = word.bytes().next().filter(|letter| (b'i'..=b'z').contains(letter))?;
    Some((i64::from(letter - b'i'), &word[1..]))
}

/// factors ::= ([i-z] | `z_` digit+)+
fn parse_factor_word<'c>(parser: &mut Parser<'c>) -> Result<Vec<Attr<'c>>> {
    let start = parser.offset();
    let (mut word, mut factors) = (parser.keyword()?, Vec::new());
    while !word.is_empty() {
        let Some((index, rest)) = split_factor(word) else {
            return Err(parser.error_from(start, "factors are called `i` to `z`, and then `z_1`, `z_2`, …"));
        };
        factors.push(parser.context().i64_attr(index));
        word = rest;
    }
    Ok(factors)
}

fn print_factor<'p, 'm>(printer: &'p mut Printer<'m>, index: i64) -> &'p mut Printer<'m> {
    match index {
        0..=LAST_LETTER => printer.display(char::from(b'i' + index as u8)),
        _ => printer.write("z_").integer(index.saturating_sub(LAST_LETTER)),
    }
}

fn parse_mapping<'c>(parser: &mut Parser<'c>, mapping: &mut Parameters<'c>) -> Result {
    if parser.peek_keyword().is_some() {
        set_list(mapping, "factor_indices", parse_factor_word(parser)?);
    }
    Ok(())
}

fn print_mapping<'m>(printer: &mut Printer<'m>, mapping: &Parameters<'m>) {
    printer.separated("", mapping.list("factor_indices").filter_map(Attr::as_i64), print_factor);
}

/// dim-mappings ::= (factors? (`,` factors?)*)?
fn parse_mappings<'c>(parser: &mut Parser<'c>, mapping: &mut Parameters<'c>, _: &Arguments) -> Result {
    if parser.at("]") { Ok(()) } else { mapping.parse(parser, "dim_mappings") }
}

/// factor-sizes ::= (`{` (factor `=` integer (`,` factor `=` integer)*)? `}`)?
fn parse_factor_sizes<'c>(parser: &mut Parser<'c>, rule: &mut Parameters<'c>, _: &Arguments) -> Result {
    let mut next = 0;
    let sizes = parser.optional_list("{", "}", |parser| {
        let start = parser.offset();
        if split_factor(parser.keyword()?) != Some((next, "")) {
            return Err(parser.error_from(start, "the factors must come in order, from `i` on"));
        }
        next += 1;
        parser.expect("=")?;
        Ok(parser.context().i64_attr(parser.integer()?))
    })?;
    set_list(rule, "factor_sizes", sizes);
    Ok(())
}

fn print_factor_sizes<'m>(printer: &mut Printer<'m>, rule: &Parameters<'m>, _: &Arguments) {
    if rule.has("factor_sizes") {
        let sizes = (0..).zip(rule.list("factor_sizes").filter_map(Attr::as_i64));
        printer
            .write(" {")
            .commas(sizes, |printer, (index, size)| print_factor(printer, index).write("=").integer(size));
        printer.write("}");
    }
}

/// factors-of-kind ::= (kind `=` `{` (factor (`,` factor)*)? `}`)?
fn parse_factors<'c>(parser: &mut Parser<'c>, rule: &mut Parameters<'c>, arguments: &Arguments) -> Result {
    if arguments.text(1).is_some_and(|kind| parser.eat_keyword(kind)) {
        parser.expect("=")?;
        set_list(rule, arguments[0], parser.optional_list("{", "}", parse_factor_word)?.concat());
    }
    Ok(())
}

fn print_factors<'m>(printer: &mut Printer<'m>, rule: &Parameters<'m>, arguments: &Arguments) {
    if rule.has(arguments[0]) {
        printer.write(" ").write(arguments.text(1).unwrap_or_default()).write("={");
        printer.commas(rule.list(arguments[0]).filter_map(Attr::as_i64), print_factor).write("}");
    }
}

/// is-custom ::= (`,` `custom`)?
fn parse_is_custom<'c>(parser: &mut Parser<'c>, rule: &mut Parameters<'c>, _: &Arguments) -> Result {
    if parser.eat(",") {
        parser.expect_keyword("custom")?;
        rule.set("is_custom_rule", parser.context().bool_attr(true));
    }
    Ok(())
}

/// shardings ::= `[` (sharding (`,` sharding)*)? `]`
fn parse_shardings<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    let shardings = parser.list("[", "]", |parser| Env::parse_stripped_attr(parser, "sdy.sharding"))?;
    let shardings = (!shardings.is_empty()).then(|| op.context().array_attr(shardings));
    op.set(arguments[0], op.context().dialect_attr("sdy.sharding_per_value", [shardings]));
    Ok(())
}

fn print_shardings<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    let shardings = op.get(arguments[0]).and_then(|it| it.parameter(0)?.as_array());
    printer.write("[").commas(shardings.into_iter().flatten(), Env::print_stripped_attr).write("]");
}

/// body ::= `(` (argument (`,` argument)*)? `)` region
fn parse_body<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let arguments = parser.list("(", ")", Parser::argument_with_attrs)?;
    op.add_region("body", parser.region(&arguments)?);
    Ok(())
}

fn print_body<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let op = &printer.in_context(op);
    let body = op.region_of("body");
    printer.write("(").commas(body.arguments(), |printer, argument| printer.argument(argument, None));
    printer.write(") ").region(body, RegionStyle::default().without_arguments());
}

//! What loops and conditionals have in common: carried values, and the terminators that pass them on.

use irglot_ir::{Block, Op, Region, Type, Value};
use irglot_mlir::engine::{Arguments, Key, OpBuilder, OpInContext, OpView};
use irglot_mlir::{Argument, Operand, Parser, Printer, RegionStyle, Result, TypedValues};
use irglot_syntax::counted;

use super::verify_types;

/// The values that a loop carries: the arguments of its body, and what they start as.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Carried<'c> {
    /// The arguments. They have no types until [`Carried::add_to`].
    pub arguments: Vec<Argument<'c>>,
    /// The first value of each.
    pub initial: Vec<Operand>,
}

impl<'c> Carried<'c> {
    /// carried ::= `(` (argument `=` operand (`,` argument `=` operand)*)? `)`
    pub fn parse(parser: &mut Parser<'c>) -> Result<Self> {
        let pairs = parser.list("(", ")", |parser| {
            let argument = parser.argument_of_type(parser.context().none_type())?;
            parser.expect("=")?;
            Ok((argument, parser.operand()?))
        })?;
        let (arguments, initial) = pairs.into_iter().unzip();
        Ok(Self { arguments, initial })
    }

    /// (keyword carried `->` types)?
    ///
    /// The types are those of the group `operands` and of the op's results. Gives the arguments.
    pub fn parse_clause(
        parser: &mut Parser<'c>,
        op: &mut OpBuilder<'c>,
        keyword: &str,
        operands: &str,
    ) -> Result<Vec<Argument<'c>>> {
        let (carried, types) = if parser.eat_keyword(keyword) {
            (Self::parse(parser)?, parser.arrow_types()?)
        } else {
            Default::default()
        };
        op.add_types(Key::RESULTS, types.iter().copied());
        carried.add_to(op, operands, &types)
    }

    /// Adds the initial values to the group `operands`, and gives the arguments with their types.
    pub fn add_to(
        mut self,
        op: &mut OpBuilder<'c>,
        operands: &str,
        types: &[Type<'c>],
    ) -> Result<Vec<Argument<'c>>> {
        let (values, given) = (self.initial.len(), types.len());
        if values != given {
            return Err(op.error(format_args!(
                "has {}, but {}",
                counted(values, "carried value"),
                counted(given, "type")
            )));
        }
        self.arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
        op.add_operands(operands, self.initial);
        op.add_types(operands, types.iter().copied());
        Ok(self.arguments)
    }
}

/// Prints `prefix` and what [`Carried::parse`] reads, unless nothing is carried.
pub fn print_carried<'p, 'm>(
    printer: &'p mut Printer<'m>,
    prefix: &str,
    arguments: impl Iterator<Item = Value<'m>>,
    initial: impl Into<TypedValues<'m>>,
) -> &'p mut Printer<'m> {
    let initial = initial.into();
    if !initial.is_empty() {
        printer.write(prefix).write("(").commas(arguments.zip(initial), |printer, (argument, value)| {
            printer.value(argument).write(" = ").value(value)
        });
        printer.write(")");
    }
    printer
}

/// range ::= argument `=` operand `to` operand `step` operand
///
/// The operands are `lowerBound`, `upperBound` and `step`. Gives the induction variable.
pub fn parse_range<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result<Argument<'c>> {
    let counter = parser.argument_of_type(op.context().index_type())?;
    parser.expect("=")?;
    op.parse(parser, "lowerBound")?;
    parser.expect_keyword("to")?;
    op.parse(parser, "upperBound")?;
    parser.expect_keyword("step")?;
    op.parse(parser, "step")?;
    Ok(counter)
}

/// Prints what [`parse_range`] reads, after a space.
pub fn print_range<'p, 'm>(printer: &'p mut Printer<'m>, op: &OpView<'m>) -> &'p mut Printer<'m> {
    let op = &printer.in_context(op);
    printer.write(" ").values(op.body().and_then(|body| body.arguments().next()));
    printer.write(" = ").value(op.value("lowerBound")).write(" to ").value(op.value("upperBound"));
    printer.write(" step ").value(op.value("step"))
}

/// counter-type ::= (`:` type)?, which is `index` if absent
pub fn parse_counter_type<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    counter: &mut Argument<'c>,
) -> Result {
    if parser.eat(":") {
        counter.ty = parser.ty()?;
    }
    op.add_type("lowerBound", counter.ty);
    Ok(())
}

/// Prints what [`parse_counter_type`] reads.
pub fn print_counter_type<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    if !op.ty("step").is_index() {
        printer.write("  : ").ty(op.ty("step"));
    }
}

/// induction-variables ::= `(` (argument (`,` argument)*)? `)`
pub fn parse_induction_variables<'c>(parser: &mut Parser<'c>) -> Result<Vec<Argument<'c>>> {
    parser.list("(", ")", |parser| parser.argument_of_type(parser.context().index_type()))
}

/// Prints ` -> (types)`, unless the op has no results.
pub fn print_result_types<'p, 'm>(printer: &'p mut Printer<'m>, op: &OpView<'m>) -> &'p mut Printer<'m> {
    if !op.results().is_empty() {
        printer.write(" -> (").types(op.results().types()).write(")");
    }
    printer
}

/// Reads the region `name`, whose terminator may be implicit.
pub fn parse_body<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    name: &str,
    arguments: &[Argument<'c>],
) -> Result {
    let region = parser.region(arguments)?;
    op.add_region(name, region);
    op.ensure_terminator(parser, region)
}

/// Prints a space and the region `name` without its arguments. An op without results hides the terminator.
pub fn print_body<'p, 'm>(printer: &'p mut Printer<'m>, op: &OpView<'m>, name: &str) -> &'p mut Printer<'m> {
    let op = &printer.in_context(op);
    let style = RegionStyle::default().without_arguments().terminator(!op.results().is_empty());
    printer.write(" ").region(op.region_of(name), style)
}

/// branches ::= region (`else` region)?
pub fn parse_branches<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    parse_body(parser, op, "thenRegion", &[])?;
    if parser.eat_keyword("else") { parse_body(parser, op, "elseRegion", &[]) } else { Ok(()) }
}

/// Prints what [`parse_branches`] reads, after a space.
pub fn print_branches<'p, 'm>(printer: &'p mut Printer<'m>, op: &OpView<'m>) -> &'p mut Printer<'m> {
    print_body(printer, op, "thenRegion");
    if op.has("elseRegion") {
        print_body(printer.write(" else"), op, "elseRegion");
    }
    printer
}

/// `custom<ArrowTypes>(type($group))` is `-> t`, `-> (t, u)` or nothing. It prints its own leading space.
pub(super) fn parse_arrow_types<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    op.add_types(arguments[0], parser.optional_arrow_types()?);
    Ok(())
}

pub(super) fn print_arrow_types<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    printer.optional_arrow_types(op.types(arguments[0]));
}

/// The last op of a region's first block, which must be called `name`; `None` if it is opaque.
pub fn terminator<'m>(op: &OpView<'m>, region: Region<'m>, name: &str) -> Result<Option<Op<'m>>> {
    let error = || op.error(format_args!("needs its region to end with `{name}`"));
    match region.entry().and_then(Block::last_op) {
        Some(last) if last.is_opaque() => Ok(None),
        Some(last) if last.name() == name => Ok(Some(last)),
        Some(last) => Err(error().with_note(last.name_span(), "it ends here")),
        None => Err(error()),
    }
}

/// Checks that every terminator called `name` in the op's regions passes the types of its results.
pub fn verify_yields(op: &OpInContext<'_>, name: &str) -> Result {
    let ends = op.regions().flat_map(Region::blocks).filter_map(Block::last_op);
    let has_values = |end: &Op<'_>| end.operands().len() + op.results().len() > 0;
    ends.filter(|end| has_values(end) && end.name() == name).try_for_each(|end| {
        verify_types(op, "result", op.results().types(), "its region yields", end.operands().types())
            .map_err(|error| error.with_note(end.name_span(), "it yields here"))
    })
}

/// Checks that the initial values, and the body's arguments after the first `skipped`, are like the results.
pub fn verify_carried<'m>(op: &OpView<'m>, initial: &str, skipped: usize) -> Result {
    verify_types(op, "result", op.results().types(), "its initial values have", op.types(initial))?;
    if !op.has("region") {
        return Ok(());
    }
    verify_types(
        op,
        "result",
        op.results().types(),
        "its body carries",
        op.arguments("region").types().skip(skipped),
    )
}

/// The integer that a constant op gives.
pub fn constant_integer(op: &OpView<'_>, value: Value<'_>) -> Option<i64> {
    let source = value.defining_op()?;
    source.properties().get("value")?.as_i64().filter(|_| op.env().has_trait(source, "constant"))
}

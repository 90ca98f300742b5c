//! The syntax of the clauses that bind no block arguments.

use irglot_ir::Attr;
use irglot_mlir::engine::{Arguments, Hooks, Key, OpBuilder, OpView};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "ClauseAttr",
        |parser, op, arguments| op.parse(parser, arguments[0]),
        |printer, op, arguments| _ = printer.write(op.case(arguments[0]).unwrap_or_default()),
    );
    hooks.directive("AllocateAndAllocator", parse_allocate, print_allocate);
    hooks.directive("AlignedClause", parse_aligned, print_aligned);
    hooks.directive("LinearClause", parse_linear, print_linear);
    hooks.directive("Copyprivate", parse_copyprivate, print_copyprivate);
    hooks.directive("DependVarList", parse_depend, print_depend);
    hooks.directive("OrderClause", parse_order, print_order);
    hooks.directive("ScheduleClause", parse_schedule, print_schedule);
    hooks.directive("GrainsizeClause", parse_granularity, print_granularity);
    hooks.directive("NumTasksClause", parse_granularity, print_granularity);
}

/// typed-operand ::= operand `:` type
pub(crate) fn parse_typed<'c, 'k>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    group: impl Into<Key<'k>>,
) -> Result {
    let group = group.into();
    op.add_operand(group, parser.operand()?);
    op.add_type(group, parser.colon_type()?);
    Ok(())
}

/// Reads a bare case of the enum in the attribute called `name`.
pub(super) fn parse_case<'c>(parser: &mut Parser<'c>, op: &OpBuilder<'c>, name: &str) -> Result<Attr<'c>> {
    let start = parser.offset();
    let word = parser.keyword()?;
    op.env()
        .enum_attr(name, word)
        .ok_or_else(|| parser.error_from(start, format!("`#{name}` has no case `{word}`")))
}

/// The items of an array attribute; none if it is absent.
pub(crate) fn items<'m>(op: &OpView<'m>, attribute: &str) -> irglot_ir::Attrs<'m> {
    op.get(attribute).and_then(Attr::as_array).unwrap_or_else(|| op.context().attrs(&[]))
}

/// allocate ::= typed-operand `->` typed-operand (`,` allocate)?
fn parse_allocate<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser.comma_separated(|parser| {
        parse_typed(parser, op, "allocator_vars")?;
        parser.expect("->")?;
        parse_typed(parser, op, "allocate_vars")
    })?;
    Ok(())
}

fn print_allocate<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.commas(
        op.values("allocator_vars").zip(op.values("allocate_vars")),
        |printer, (allocator, variable)| {
            printer.value(allocator).write(" : ").ty(allocator.ty());
            printer.write(" -> ").value(variable).write(" : ").ty(variable.ty())
        },
    );
}

/// aligned ::= typed-operand `->` attribute (`,` aligned)?
fn parse_aligned<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let alignments = parser.comma_separated(|parser| {
        parse_typed(parser, op, "aligned_vars")?;
        parser.expect("->")?;
        parser.attr()
    })?;
    op.set("alignments", op.context().array_attr(alignments));
    Ok(())
}

fn print_aligned<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.commas(
        op.values("aligned_vars").zip(items(op, "alignments")),
        |printer, (variable, alignment)| {
            printer.value(variable).write(" : ").ty(variable.ty()).write(" -> ").attr(alignment)
        },
    );
}

/// linear ::= operand `=` operand `:` type (`,` linear)?
fn parse_linear<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    parser.comma_separated(|parser| {
        op.add_operand("linear_vars", parser.operand()?);
        parser.expect("=")?;
        op.add_operand("linear_step_vars", parser.operand()?);
        parser.colon_type().map(|ty| op.add_type("linear_vars", ty))
    })?;
    Ok(())
}

fn print_linear<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let mut steps = op.values("linear_step_vars");
    printer.commas(op.values("linear_vars"), |printer, variable| {
        printer.value(variable);
        if let Some(step) = steps.next() {
            printer.write(" = ").value(step);
        }
        printer.write(" : ").ty(variable.ty())
    });
}

/// copyprivate ::= operand `->` symbol-ref `:` type (`,` copyprivate)?
fn parse_copyprivate<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let functions = parser.comma_separated(|parser| {
        op.add_operand("copyprivate_vars", parser.operand()?);
        parser.expect("->")?;
        let function = parser.symbol_ref()?;
        op.add_type("copyprivate_vars", parser.colon_type()?);
        Ok(function)
    })?;
    op.set("copyprivate_syms", op.context().array_attr(functions));
    Ok(())
}

fn print_copyprivate<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.commas(
        op.values("copyprivate_vars").zip(items(op, "copyprivate_syms")),
        |printer, (variable, function)| {
            printer.value(variable).write(" -> ").attr(function).write(" : ").ty(variable.ty())
        },
    );
}

/// depend ::= kind `->` typed-operand (`,` depend)?
fn parse_depend<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let kinds = parser.comma_separated(|parser| {
        let kind = parse_case(parser, op, "omp.clause_task_depend")?;
        parser.expect("->")?;
        parse_typed(parser, op, "depend_vars").map(|()| kind)
    })?;
    op.set("depend_kinds", op.context().array_attr(kinds));
    Ok(())
}

fn print_depend<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.commas(items(op, "depend_kinds").zip(op.values("depend_vars")), |printer, (kind, variable)| {
        printer.write(op.env().case(kind).unwrap_or_default());
        printer.write(" -> ").value(variable).write(" : ").ty(variable.ty())
    });
}

/// order ::= (modifier `:`)? kind
fn parse_order<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    if matches!(parser.peek_keyword(), Some("reproducible" | "unconstrained")) {
        op.parse(parser, "order_mod")?;
        parser.expect(":")?;
    }
    op.parse(parser, "order")
}

fn print_order<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if let Some(modifier) = op.case("order_mod") {
        printer.write(modifier).write(":");
    }
    printer.write(op.case("order").unwrap_or_default());
}

/// schedule ::= kind (`=` typed-operand)? (`,` modifier)? (`,` `simd`)?
fn parse_schedule<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let takes_chunk = matches!(parser.peek_keyword(), Some("static" | "dynamic" | "guided"));
    op.parse(parser, "schedule_kind")?;
    if takes_chunk && parser.eat("=") {
        parse_typed(parser, op, "schedule_chunk")?;
    }
    if !parser.eat(",") {
        return Ok(());
    }
    if !parser.at_keyword("simd") {
        op.parse(parser, "schedule_mod")?;
        if !parser.eat(",") {
            return Ok(());
        }
    } else if let Some(none) = op.env().enum_attr("omp.sched_mod", "none") {
        op.set("schedule_mod", none);
    }
    op.set("schedule_simd", op.context().unit_attr());
    parser.expect_keyword("simd")
}

fn print_schedule<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.write(op.case("schedule_kind").unwrap_or_default());
    if let Some(chunk) = op.optional_value("schedule_chunk") {
        printer.write(" = ").value(chunk).write(" : ").ty(chunk.ty());
    }
    for modifier in op.case("schedule_mod").into_iter().chain(op.has("schedule_simd").then_some("simd")) {
        printer.write(", ").write(modifier);
    }
}

/// granularity ::= (modifier `,`)? typed-operand
fn parse_granularity<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &Arguments) -> Result {
    if !parser.at_operand() {
        op.parse(parser, arguments[0])?;
        parser.expect(",")?;
    }
    parse_typed(parser, op, arguments[1])
}

fn print_granularity<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    if let Some(modifier) = op.case(arguments[0]) {
        printer.write(modifier).write(", ");
    }
    if let Some(amount) = op.optional_value(arguments[1]) {
        printer.value(amount).write(": ").ty(amount.ty());
    }
}

//! The clauses that bind values to the arguments of an op's region, such as `private(@p %a -> %b : f32)`.

use irglot_ir::Values;
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Argument, Parser, Printer, RegionStyle, Result, Verifier};

use super::clauses::{items, parse_case};

/// A clause, by its keyword and the names of its parts.
pub(super) struct Clause {
    pub keyword: &'static str,
    pub variables: &'static str,
    pub symbols: Option<&'static str>,
    pub by_reference: Option<&'static str>,
}

impl Clause {
    const fn plain(keyword: &'static str, variables: &'static str) -> Self {
        Self { keyword, variables, symbols: None, by_reference: None }
    }

    const fn reducing(keyword: &'static str, [variables, symbols, by_reference]: [&'static str; 3]) -> Self {
        Self { keyword, variables, symbols: Some(symbols), by_reference: Some(by_reference) }
    }
}

/// In the order of their text, and of the region's arguments.
pub(super) const CLAUSES: [Clause; 9] = [
    Clause::plain("has_device_addr", "has_device_addr_vars"),
    Clause::plain("host_eval", "host_eval_vars"),
    Clause::reducing("in_reduction", ["in_reduction_vars", "in_reduction_syms", "in_reduction_byref"]),
    Clause::plain("map_entries", "map_vars"),
    Clause { symbols: Some("private_syms"), ..Clause::plain("private", "private_vars") },
    Clause::reducing("reduction", ["reduction_vars", "reduction_syms", "reduction_byref"]),
    Clause::reducing(
        "task_reduction",
        ["task_reduction_vars", "task_reduction_syms", "task_reduction_byref"],
    ),
    Clause::plain("use_device_addr", "use_device_addr_vars"),
    Clause::plain("use_device_ptr", "use_device_ptr_vars"),
];

const DIRECTIVES: [&str; 7] = [
    "InReductionPrivateReductionRegion",
    "InReductionPrivateRegion",
    "PrivateReductionRegion",
    "PrivateRegion",
    "TargetOpRegion",
    "TaskReductionRegion",
    "UseDeviceAddrUseDevicePtrRegion",
];

/// In `private_maps`, for a variable that is not mapped.
const UNMAPPED: i64 = -1;

pub(super) fn register(hooks: &mut Hooks) {
    DIRECTIVES.into_iter().for_each(|name| hooks.directive(name, parse, print));
    hooks.ops_with("BlockArgOpenMPOpInterface").verify_in_context(verify_arguments);
}

/// Of the ops that map variables, only `omp.target` binds them.
fn binds(op_name: &str, clause: &Clause) -> bool {
    clause.keyword != "map_entries" || op_name == "omp.target"
}

/// The clauses that an op has, each with the arguments that it binds.
pub(super) fn bound<'m>(op: &OpInContext<'m>) -> impl Iterator<Item = (&'static Clause, Values<'m>)> {
    let (arguments, mut end) = (op.region_of("region").arguments(), 0);
    let clauses =
        CLAUSES.iter().filter(|it| op.declares(it.variables) && binds(op.name(), it) && op.has(it.variables));
    clauses.map(move |clause| {
        let start = end;
        end += op.values(clause.variables).len();
        (clause, arguments.slice(start..end))
    })
}

/// clauses-and-region ::= (keyword `(` bindings `)` `private_barrier`?)* region
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let mut arguments = Vec::new();
    for clause in &CLAUSES {
        if op.declares(clause.variables) && binds(op.name(), clause) && parser.eat_keyword(clause.keyword) {
            arguments.extend(parser.enclosed("(", ")", |parser| parse_bindings(parser, op, clause))?);
            if clause.keyword == "private" && parser.eat_keyword("private_barrier") {
                op.set("private_needs_barrier", op.context().unit_attr());
            }
        }
    }
    op.add_region("region", parser.region(&arguments)?);
    Ok(())
}

/// bindings ::= (`mod` `:` modifier `,`)? binding (`,` binding)* `:` types
/// binding ::= `byref`? symbol-ref? operand `->` name (`[` `map_idx` `=` integer `]`)?
fn parse_bindings<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    clause: &Clause,
) -> Result<Vec<Argument<'c>>> {
    let (context, start) = (op.context(), parser.offset());
    if clause.keyword == "reduction" && parser.eat_keyword("mod") {
        parser.expect(":")?;
        op.set("reduction_mod", parse_case(parser, op, "omp.reduction_modifier")?);
        parser.expect(",")?;
    }
    let has_maps = clause.keyword == "private" && op.declares("private_maps");
    let (mut by_reference, mut symbols, mut maps) = (Vec::new(), Vec::new(), Vec::new());
    let mut arguments = parser.comma_separated(|parser| {
        by_reference.push(i64::from(clause.by_reference.is_some() && parser.eat_keyword("byref")));
        symbols.extend(clause.symbols.map(|_| parser.symbol_ref()).transpose()?);
        op.add_operand(clause.variables, parser.operand()?);
        parser.expect("->")?;
        let argument = parser.argument_of_type(context.unknown_type())?;
        maps.push(if has_maps && parser.at("[") {
            parser.enclosed("[", "]", parse_map_index)?
        } else {
            UNMAPPED
        });
        Ok(argument)
    })?;
    parser.expect(":")?;
    let types = parser.types()?;
    if types.len() != arguments.len() {
        return Err(parser.error_from(start, "each variable needs one type"));
    }
    arguments.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
    op.add_types(clause.variables, types);
    clause.symbols.into_iter().for_each(|name| op.set(name, context.array_attr(symbols.iter().copied())));
    clause.by_reference.into_iter().for_each(|name| op.set(name, context.dense_array_attr(1, &by_reference)));
    if has_maps {
        op.set("private_maps", context.dense_array_attr(64, &maps));
    }
    Ok(arguments)
}

fn parse_map_index(parser: &mut Parser<'_>) -> Result<i64> {
    parser.expect_keyword("map_idx")?;
    parser.expect("=")?;
    parser.integer()
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let op = &printer.in_context(op);
    for (clause, arguments) in bound(op) {
        print_bindings(printer.write(clause.keyword).write("("), op, clause, arguments);
        printer.write(" : ").types(op.types(clause.variables)).write(") ");
        if clause.keyword == "private" && op.has("private_needs_barrier") {
            printer.write("private_barrier ");
        }
    }
    printer.region(op.region_of("region"), RegionStyle::default().without_arguments());
}

fn print_bindings<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, clause: &Clause, arguments: Values<'m>) {
    if clause.keyword == "reduction"
        && let Some(modifier) = op.case("reduction_mod")
    {
        printer.write("mod: ").write(modifier).write(", ");
    }
    let by_reference = clause.by_reference.map(|name| op.i64s(name)).unwrap_or_default();
    let maps = if clause.keyword == "private" && op.declares("private_maps") {
        op.i64s("private_maps")
    } else {
        &[]
    };
    printer.commas(
        op.values(clause.variables).zip(arguments).enumerate(),
        |printer, (index, (variable, argument))| {
            if by_reference.get(index).is_some_and(|&flag| flag != 0) {
                printer.write("byref ");
            }
            if let Some(symbol) = clause.symbols.and_then(|name| items(op, name).get(index)) {
                printer.attr(symbol).write(" ");
            }
            printer.value(variable).write(" -> ").value(argument);
            match maps.get(index).filter(|&&map| map != UNMAPPED) {
                Some(&map) => printer.write(" [map_idx=").integer(map).write("]"),
                None => printer,
            }
        },
    );
}

/// A section binds what the `omp.sections` around it does.
fn verify_arguments<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let parent = op.parent().filter(|_| op.name() == "omp.section").and_then(|it| op.view(it));
    let owner = parent.as_ref().filter(|it| it.name() == "omp.sections").unwrap_or(op);
    let wanted: usize = bound(owner).map(|(clause, _)| owner.values(clause.variables).len()).sum();
    ensure!(op, op.region_of("region").arguments().len() >= wanted, "needs {wanted} arguments on its region");
    Ok(())
}

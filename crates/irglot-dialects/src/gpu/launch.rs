//! `gpu.launch`.

use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Argument, OpTraits, Parser, Printer, RegionStyle, Result, Verifier};

use super::attributions;

/// One level of the grid: its keyword, its operands, and where the body's arguments have its ids and sizes.
struct Level {
    keyword: &'static str,
    sizes: [&'static str; 3],
    first_id: usize,
    first_size: usize,
}

const LEVELS: [Level; 3] = [
    Level {
        keyword: "clusters",
        sizes: ["clusterSizeX", "clusterSizeY", "clusterSizeZ"],
        first_id: 12,
        first_size: 15,
    },
    Level { keyword: "blocks", sizes: ["gridSizeX", "gridSizeY", "gridSizeZ"], first_id: 0, first_size: 6 },
    Level {
        keyword: "threads",
        sizes: ["blockSizeX", "blockSizeY", "blockSizeZ"],
        first_id: 3,
        first_size: 9,
    },
];

const SYMBOLS: [&str; 2] = ["module", "function"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("launch").syntax(parse, print).verify_regions(verify);
}

fn levels(has_clusters: bool) -> &'static [Level] {
    &LEVELS[usize::from(!has_clusters)..]
}

/// How many of the body's arguments are ids and sizes.
fn grid_argument_count(op: &OpView<'_>) -> usize {
    levels(op.has("clusterSizeX")).len() * 6
}

/// launch ::= dependencies level? level level (`dynamic_shared_memory_size` operand)?
///     (`module` `(` symbol `)`)? (`function` `(` symbol `)`)? attributions region dictionary?
/// level ::= keyword `(` name `,` name `,` name `)` `in` `(` size `,` size `,` size `)`
/// size ::= name `=` operand
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    super::parse_dependencies(parser, op)?;
    let (index, levels) = (op.context().index_type(), levels(parser.at_keyword("clusters")));
    let mut arguments: Vec<_> =
        (0..levels.len() * 6).map(|_| Argument::new(Default::default(), index)).collect();
    for level in levels {
        parser.expect_keyword(level.keyword)?;
        for (axis, before) in ["(", ",", ","].into_iter().enumerate() {
            parser.expect(before)?;
            arguments[level.first_id + axis].name = parser.value_name()?;
        }
        parser.expect(")")?;
        parser.expect_keyword("in")?;
        for (axis, before) in ["(", ",", ","].into_iter().enumerate() {
            parser.expect(before)?;
            arguments[level.first_size + axis].name = parser.value_name()?;
            parser.expect("=")?;
            op.add_operand(level.sizes[axis], parser.operand()?);
        }
        parser.expect(")")?;
    }
    if parser.eat_keyword("dynamic_shared_memory_size") {
        op.add_operand("dynamicSharedMemorySize", parser.operand()?);
    }
    for symbol in SYMBOLS {
        if parser.eat_keyword(symbol) {
            parser.enclosed("(", ")", |parser| op.parse(parser, symbol))?;
        }
    }
    attributions::parse(parser, op, &mut arguments)?;
    op.add_region("body", parser.region(&arguments)?);
    parser.optional_attr_dict(op.attributes())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    if op.has("asyncToken") {
        super::print_dependencies(printer.write(" "), op);
    }
    let body = op.region_of("body");
    let three = |first: usize| body.arguments().skip(first).take(3);
    for level in levels(op.has("clusterSizeX")) {
        printer.write(" ").write(level.keyword).write("(").values(three(level.first_id)).write(") in (");
        printer.commas(three(level.first_size).zip(level.sizes), |printer, (argument, size)| {
            printer.value(argument).write(" = ").values(op.values(size))
        });
        printer.write(")");
    }
    if let Some(size) = op.optional_value("dynamicSharedMemorySize") {
        printer.write(" dynamic_shared_memory_size ").value(size);
    }
    for symbol in SYMBOLS.into_iter().filter(|symbol| op.has(*symbol)) {
        op.print(printer.write(" ").write(symbol).write("("), symbol).write(")");
    }
    attributions::print(printer, op, grid_argument_count(op));
    printer.write(" ").region(body, RegionStyle::default().without_arguments());
    op.print_attr_dict(printer, &["module", "function", attributions::WORKGROUP_COUNT]);
}

fn verify<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let [x, y, z] = LEVELS[0].sizes.map(|size| op.has(size));
    ensure!(op, x == y && y == z, "needs three cluster sizes, or none");
    if op.has("body") {
        attributions::verify(op, grid_argument_count(op))?;
    }
    for last in op.region_of("body").blocks().filter_map(|block| block.last_op()) {
        let leaves = last.successors().len() == 0 && verifier.has_trait(last, OpTraits::TERMINATOR);
        if leaves && last.name() != "gpu.terminator" {
            return Err(verifier.error(last, "cannot end a `gpu.launch`, as `gpu.terminator` does"));
        }
    }
    Ok(())
}

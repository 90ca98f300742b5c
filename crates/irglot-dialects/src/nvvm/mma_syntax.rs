//! The syntax of `nvvm.mma.sync` and its sparse and scaled kin.

use irglot_ir::Type;
use irglot_mlir::engine::{Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result};
use irglot_syntax::FloatFormat;

/// The lists of operands that such an op may have, each with its groups.
const LISTS: [(&str, &[&str]); 7] = [
    ("A", &["operandA"]),
    ("B", &["operandB"]),
    ("C", &["operandC"]),
    ("sparseMetadata", &["sparseMetadata"]),
    ("selector", &["sparsitySelector"]),
    ("scaleA", &["scaleAData", "byteIdA", "threadIdA"]),
    ("scaleB", &["scaleBData", "byteIdB", "threadIdB"]),
];

const MATRICES: [&str; 3] = ["operandA", "operandB", "operandC"];
const PTX_TYPES: [&str; 2] = ["multiplicandAPtxType", "multiplicandBPtxType"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops(&["mma.sync", "mma.sp.sync", "mma.block_scale", "mma.sp.block_scale"]).syntax(parse, print);
}

/// The PTX type of a multiplicand, where the type of its registers tells it.
pub(super) fn implied_ptx_type(register: Type<'_>) -> Option<&'static str> {
    match (register.element_or_self().as_float()?, register.shape()) {
        (FloatFormat::F64, None) => Some("f64"),
        (FloatFormat::F32, None) => Some("tf32"),
        (FloatFormat::F16, None | Some([2])) => Some("f16"),
        _ => None,
    }
}

/// mma ::= (name `[` operands `]`)+ dictionary? `:` `(` type `,` type `,` type `)` `->` type
fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    for (name, groups) in LISTS {
        if op.declares(groups[0]) {
            parser.expect_keyword(name)?;
            for (index, &group) in groups.iter().enumerate() {
                parser.expect(if index == 0 { "[" } else { "," })?;
                op.parse(parser, group)?;
            }
            parser.expect("]")?;
        }
    }
    parser.optional_attr_dict(op.attributes())?;
    parser.expect(":")?;
    let (registers, results) = parser.signature()?;
    ensure!(op, registers.len() == MATRICES.len(), "needs one type for each of A, B and C");
    MATRICES.into_iter().zip(&registers).for_each(|(matrix, &ty)| op.add_type_for_each(matrix, ty));
    op.add_types("res", results);
    for (attribute, &ty) in PTX_TYPES.into_iter().zip(&registers) {
        match (
            op.get(attribute),
            implied_ptx_type(ty).and_then(|case| op.env().enum_attr("nvvm.mma_type", case)),
        ) {
            (None, Some(implied)) => op.set(attribute, implied),
            (given, _) => {
                ensure!(op, given.is_some() || op.declares("kind"), "needs `{attribute}` for {}", op.show(ty))
            }
        }
    }
    Ok(())
}

fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let close = if op.name() == "nvvm.mma.sync" { "] " } else { "]" };
    for (name, groups) in LISTS.into_iter().filter(|(_, groups)| op.declares(groups[0])) {
        let values = groups.iter().flat_map(|&group| op.values(group));
        printer.write(" ").write(name).write("[").values(values).write(close);
    }
    let registers = MATRICES.map(|matrix| op.types(matrix).next());
    let implied =
        PTX_TYPES.into_iter().zip(registers).filter(|(_, ty)| ty.and_then(implied_ptx_type).is_some());
    op.print_attr_dict(printer, &implied.map(|(attribute, _)| attribute).collect::<Vec<_>>());
    printer.write(" : ").signature(registers.into_iter().flatten(), op.types("res"));
}

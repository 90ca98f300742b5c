//! The syntax of `nvvm.mma.sync` and its sparse and scaled kin.

use irglot_ir::Type;
use irglot_mlir::engine::{Env, Hooks, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Release, Result};
use irglot_syntax::FloatFormat;

use crate::releases::syntax::parse_case;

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

/// How LLVM 24 writes the attributes: each one's keyword, its name, and the attribute that it is a case of.
const KEYWORDS: [(&str, &str, &str); 11] = [
    ("shape", "shape", ""),
    ("b1_op", "b1Op", "nvvm.mma_b1op"),
    ("int_overflow", "intOverflowBehavior", "nvvm.mma_int_overflow"),
    ("layout_a", "layoutA", "nvvm.mma_layout"),
    ("layout_b", "layoutB", "nvvm.mma_layout"),
    ("multiplicand_a_ptx_type", "multiplicandAPtxType", "nvvm.mma_type"),
    ("multiplicand_b_ptx_type", "multiplicandBPtxType", "nvvm.mma_type"),
    ("ordered_metadata", "orderedMetadata", ""),
    ("scale_vec_size", "scaleVecSize", "nvvm.scale_vec_size"),
    ("block_scale_format", "blockScaleFormat", "nvvm.block_scale_format"),
    ("kind", "kind", "nvvm.block_scale_kind"),
];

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

/// mma ::= (name `[` operands `]`)+ keywords? dictionary? `:` `(` type `,` type `,` type `)` `->` type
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
    if parser.registry().release() > Release::TODAY {
        parser.comma_separated(|parser| parse_keyword(parser, op))?;
    }
    parser.optional_attr_dict(op.attributes())?;
    if op.name() == "nvvm.mma.sp.block_scale" && op.get("orderedMetadata").is_none() {
        op.set("orderedMetadata", op.context().unit_attr());
    }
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

/// keyword ::= name (`=` (case | shape))?
fn parse_keyword<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let (keyword, name, attribute) = KEYWORDS[parser.keyword_of(&KEYWORDS.map(|it| it.0))?];
    ensure!(op, op.declares(name), "has no `{keyword}`");
    if name == "orderedMetadata" {
        op.set(name, op.context().unit_attr());
        return Ok(());
    }
    parser.expect("=")?;
    let value = match name {
        "shape" => Env::parse_stripped_attr(parser, "nvvm.shape")?,
        "kind" if !op.declares("scaleVecSize") => parse_case(parser, "nvvm.mma_kind")?,
        _ => parse_case(parser, attribute)?,
    };
    op.set(name, value);
    Ok(())
}

fn print_keywords<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, elided: &[&str]) {
    let written = KEYWORDS.into_iter().filter(|(_, name, _)| !elided.contains(name));
    let values = written.filter_map(|(keyword, name, _)| Some((keyword, op.properties().get(name)?)));
    printer.write(" ").commas(values, |printer, (keyword, value)| {
        printer.write(keyword);
        match op.env().case(value) {
            _ if value.is_unit() => printer,
            Some(case) => printer.write(" = ").write(case),
            None => Env::print_stripped_attr(printer.write(" = "), value),
        }
    });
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
    let mut elided: Vec<_> = implied.map(|(attribute, _)| attribute).collect();
    if printer.registry().release() > Release::TODAY {
        print_keywords(printer, op, &elided);
        elided.extend(KEYWORDS.map(|it| it.1));
    }
    op.print_attr_dict(printer, &elided);
    printer.write(" : ").signature(registers.into_iter().flatten(), op.types("res"));
}

//! The hooks of the `irdl` dialect.

use std::collections::HashSet;

use irglot_ir::{Attr, Block, Dictionary, Op};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Lookup, Parser, Printer, RegionStyle, Result, Verifier};

/// The ops that list named values. A definition has one of each at most.
const LISTS: &[&str] = &["parameters", "operands", "results", "regions"];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive("SingleBlockRegion", parse_body, print_body);
    hooks.directive("NamedValueList", parse_named_values, print_named_values);
    hooks.directive("NamedValueListWithVariadicity", parse_named_values, print_named_values);
    hooks.directive("AttributesOp", parse_attributes, print_attributes);

    hooks.op("operation").verify(|op| verify_name(op, op.symbol_name().unwrap_or_default()));
    hooks.op("dialect").verify(|op| {
        let name = op.symbol_name().unwrap_or_default();
        ensure!(
            op,
            !name.starts_with(|first: char| first.is_ascii_digit()),
            "needs a name that starts with a letter"
        );
        verify_name(op, name)
    });
    hooks.ops(&["type", "attribute"]).verify(|op| {
        let name = op.symbol_name().unwrap_or_default();
        verify_name(op, name.strip_prefix(['!', '#']).unwrap_or(name))
    });
    hooks.ops(&["operation", "type", "attribute"]).verify_regions(verify_definition);
    hooks.ops(LISTS).verify(verify_list);
    hooks.op("attributes").verify(|op| {
        ensure!(
            op,
            names(op.properties(), "attributeValueNames").count() == op.operands().len(),
            "needs one name for each value"
        );
        Ok(())
    });
    hooks.op("region").verify(|op| {
        ensure!(
            op,
            op.i64("numberOfBlocks").is_none_or(|count| count >= 1),
            "needs a size of at least one block"
        );
        Ok(())
    });
    hooks.op("base").verify_symbols(|op, verifier| verify_reference(op, verifier, "base_ref")).verify(|op| {
        ensure!(op, op.has("base_ref") != op.has("base_name"), "needs either a reference or a name");
        let name = op.get("base_name").and_then(Attr::as_str);
        ensure!(
            op,
            name.is_none_or(|name| name.starts_with(['!', '#'])),
            "needs a name that starts with `!` or `#`"
        );
        Ok(())
    });
    hooks.op("parametric").verify_symbols(|op, verifier| verify_reference(op, verifier, "base_type"));
}

fn parse_body<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let body = parser.optional_region(&[])?;
    parser.ensure_block(body);
    op.add_region("body", body);
    Ok(())
}

fn print_body<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let op = &printer.in_context(op);
    if op.body().and_then(Block::first_op).is_some() {
        printer.region(op.region_of("body"), RegionStyle::default());
    }
}

fn names<'m>(properties: Dictionary<'m>, attribute: &str) -> impl Iterator<Item = &'m str> + use<'m> {
    properties.get(attribute).and_then(Attr::as_array).into_iter().flatten().filter_map(Attr::as_str)
}

/// named-values ::= `(` (name `:` (`single` | `optional` | `variadic`)? operand),* `)`
fn parse_named_values<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let (context, has_arities) = (op.context(), op.declares("variadicity"));
    let mut arities = Vec::new();
    let names = parser.list("(", ")", |parser| {
        let name = context.string_attr(parser.keyword()?);
        parser.expect(":")?;
        if has_arities {
            let cases = ["single", "optional", "variadic"];
            let case = cases[parser.optional_keyword_of(&cases).unwrap_or(0)];
            arities.extend(op.env().enum_attr("irdl.variadicity", case));
        }
        op.add_operand("args", parser.operand()?);
        Ok(name)
    })?;
    op.set("names", context.array_attr(names));
    if has_arities {
        let list = (!arities.is_empty()).then(|| context.array_attr(arities));
        op.set("variadicity", context.dialect_attr("irdl.variadicity_array", [list]));
    }
    Ok(())
}

fn arities(properties: Dictionary<'_>) -> impl Iterator<Item = Attr<'_>> {
    properties.get("variadicity").and_then(|it| it.parameter(0)?.as_array()).into_iter().flatten()
}

fn print_named_values<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let mut arities = arities(op.properties());
    printer.write("(").commas(
        names(op.properties(), "names").zip(op.operands()),
        |printer, (name, value)| {
            printer.write(name).write(": ");
            if let Some(arity) = arities.next().and_then(|it| op.env().case(it)).filter(|&it| it != "single")
            {
                printer.write(arity).write(" ");
            }
            printer.value(value)
        },
    );
    printer.write(")");
}

/// attributes ::= (`{` string `=` operand (`,` string `=` operand)* `}`)?
fn parse_attributes<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let names = parser.optional_list("{", "}", |parser| {
        let name = parser.attr()?;
        parser.expect("=")?;
        op.add_operand("attributeValues", parser.operand()?);
        Ok(name)
    })?;
    op.set("attributeValueNames", op.context().array_attr(names));
    Ok(())
}

fn print_attributes<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    if op.has("attributeValues") {
        let entries = names(op.properties(), "attributeValueNames").zip(op.operands());
        printer
            .write("{")
            .commas(entries, |printer, (name, value)| printer.string(name).write(" = ").value(value));
        printer.write("}");
    }
}

fn verify_name(op: &OpView<'_>, name: &str) -> Result {
    let is_letter = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    let is_valid =
        !name.is_empty() && name.bytes().all(is_letter) && !name.starts_with('_') && !name.contains("__");
    ensure!(op, is_valid, "needs names in snake case, which `{name}` is not");
    Ok(())
}

fn verify_list(op: &OpView<'_>) -> Result {
    let (count, mut seen) = (op.operands().len(), HashSet::new());
    for name in names(op.properties(), "names") {
        verify_name(op, name)?;
        ensure!(op, seen.insert(name), "has the name `{name}` twice");
    }
    ensure!(op, seen.len() == count, "needs one name for each value");
    ensure!(
        op,
        !op.declares("variadicity") || arities(op.properties()).count() == count,
        "needs one variadicity for each value"
    );
    Ok(())
}

fn verify_definition<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let (mut kinds, mut seen) = (HashSet::new(), HashSet::new());
    for list in op.body().into_iter().flat_map(Block::ops) {
        let kind =
            list.name().strip_prefix("irdl.").filter(|kind| LISTS.contains(kind) || *kind == "attributes");
        ensure!(op, kind.is_none_or(|kind| kinds.insert(kind)), "has `{}` twice", list.name());
        for name in kind.into_iter().flat_map(|_| names(list.properties(), "names")) {
            ensure!(op, seen.insert(name), "has two values called `{name}`");
        }
    }
    Ok(())
}

/// A reference starts at the symbol table around the dialect.
fn verify_reference<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>, attribute: &str) -> Result {
    let outside = op.ancestors().find(|it| it.name() == "irdl.dialect").and_then(Op::parent);
    let Some((outside, reference)) = outside.zip(op.get(attribute)) else { return Ok(()) };
    let is_valid = match verifier.lookup_symbol(outside, reference) {
        Lookup::Found(target) => matches!(target.name(), "irdl.type" | "irdl.attribute"),
        lookup => matches!(lookup, Lookup::Unknown),
    };
    ensure!(op, is_valid, "refers to {}, which is no type or attribute", verifier.show_attr(reference));
    Ok(())
}

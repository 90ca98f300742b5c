//! The syntax and the rules of LLVM's attributes.

use irglot_ir::{Attr, AttrKind, Signedness};
use irglot_mlir::engine::{Arguments, Env, Hooks, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parameter_directive("ExpressionArg", parse_operation_arguments, print_operation_arguments);
    hooks.parameter_kind("LLVM_TBAAMemberAttrArray", parse_members, print_members);
    hooks.attribute("constant_range").syntax(parse_range, print_range);
    hooks.attribute("mlir.module_flag").verify(verify_module_flag);
    hooks.attribute("target_features").verify(verify_features);
    hooks.attribute("alias_scope").verify(|scope| {
        let id = scope.get("id").map(Attr::kind);
        let is_identity = matches!(id, Some(AttrKind::String { .. } | AttrKind::Distinct { .. }));
        ensure!(scope, is_identity, "needs a string or a distinct attribute as its `id`");
        Ok(())
    });
    hooks.annotations(super::data_layout::verify_annotation);
}

/// arguments ::= argument (`,` argument)*, where those after the first of a conversion may name an encoding
fn parse_operation_arguments<'c>(parser: &mut Parser<'c>, it: &mut Parameters<'c>, _: &Arguments) -> Result {
    let (context, mut is_first) = (it.context(), true);
    let encodings = encodings_of(it);
    let arguments = parser.comma_separated(|parser| {
        let is_word = !std::mem::take(&mut is_first) && parser.peek_keyword().is_some();
        let value = match encodings.filter(|_| is_word) {
            Some(encodings) => encodings.parse(parser)?.into(),
            None => parser.big_integer()?,
        };
        Ok(context.integer_attr(value, context.integer_type_with(64, Signedness::Unsigned)))
    })?;
    it.set("arguments", context.array_attr(arguments));
    Ok(())
}

fn encodings_of<'c>(operation: &Parameters<'c>) -> Option<&'c irglot_mlir::engine::Enum> {
    let is_conversion = operation.case("opcode") == Some("DW_OP_LLVM_convert");
    operation.env().enumeration("llvm.DwarfEncoding").filter(|_| is_conversion)
}

fn print_operation_arguments<'m>(printer: &mut Printer<'m>, it: &Parameters<'m>, _: &Arguments) {
    let encodings = encodings_of(it);
    printer.commas(it.list("arguments").enumerate(), |printer, (index, argument)| {
        match encodings.filter(|_| index > 0).and_then(|encodings| encodings.case(argument.as_i64()?)) {
            Some(encoding) => printer.write(encoding),
            None => printer.attr_without_type(argument),
        }
    });
}

/// members ::= `{` (member (`,` member)*)? `}`
fn parse_members<'c>(parser: &mut Parser<'c>) -> Result<Attr<'c>> {
    let members = parser.list("{", "}", |parser| Env::parse_stripped_attr(parser, "llvm.tbaa_member"))?;
    Ok(parser.context().array_attr(members))
}

fn print_members<'m>(printer: &mut Printer<'m>, members: Attr<'m>) {
    printer.write("{").commas(members.as_array().into_iter().flatten(), Env::print_stripped_attr).write("}");
}

/// range ::= `<` integer-type `,` integer `,` integer `>`
fn parse_range<'c>(parser: &mut Parser<'c>, range: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let start = parser.offset();
    let Some((width, _)) = parser.ty()?.as_integer() else {
        return Err(parser.error_from(start, "a range needs an integer type"));
    };
    let context = range.context();
    for bound in ["lower", "upper"] {
        parser.expect(",")?;
        let ty = context.integer_type_with(width, Signedness::Signed);
        range.set(bound, context.integer_attr(parser.big_integer()?, ty));
    }
    parser.expect(">")
}

fn print_range<'m>(printer: &mut Printer<'m>, range: &Parameters<'m>) {
    let width = range.get("lower").and_then(|lower| lower.ty()?.bit_width()).unwrap_or(0);
    printer.write("<i").display(width);
    for bound in ["lower", "upper"].into_iter().filter_map(|name| range.get(name)?.as_integer()) {
        printer.write(", ").display(bound);
    }
    printer.write(">");
}

fn verify_module_flag(flag: &Parameters<'_>) -> Result {
    let Some(value) = flag.get("value") else { return Ok(()) };
    let (fits, wanted) = match flag.get("key").and_then(Attr::as_str) {
        Some("CG Profile") => (
            value.as_array().is_some_and(|mut entries| entries.all(|it| it.is("llvm.cgprofile_entry"))),
            "an array of `#llvm.cgprofile_entry`",
        ),
        Some("ProfileSummary") => (value.is("llvm.profile_summary"), "a `#llvm.profile_summary`"),
        _ => (value.as_integer().is_some() || value.as_bytes().is_some(), "an integer or a string"),
    };
    ensure!(flag, fits, "needs {wanted} as the value of this key");
    Ok(())
}

fn verify_features(features: &Parameters<'_>) -> Result {
    for feature in features.list("features").filter_map(Attr::as_str) {
        ensure!(features, feature.starts_with(['+', '-']), "needs each feature to start with `+` or `-`");
        ensure!(features, !feature.contains(','), "allows no comma in a feature");
    }
    Ok(())
}

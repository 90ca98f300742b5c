//! The text of `!spirv.struct`.

use irglot_ir::{Attr, Context};
use irglot_mlir::engine::{Enum, Env, Parameters};
use irglot_mlir::{Parser, Printer, Result};

/// In place of a member's index, for a decoration of the struct itself.
const WHOLE: i64 = -1;

#[derive(Clone, Copy)]
struct Decoration<'c> {
    member: i64,
    case: i64,
    value: Option<Attr<'c>>,
}

fn cases(env: Env<'_>) -> &Enum {
    env.enumeration("spirv.Decoration").expect("the dialect defines it")
}

impl<'c> Decoration<'c> {
    /// decoration ::= keyword (`=` attribute)?
    fn parse(parser: &mut Parser<'c>, member: i64) -> Result<Self> {
        let case = cases(Env::of_parser(parser)).parse(parser)?;
        Ok(Self { member, case, value: parser.eat("=").then(|| parser.attr()).transpose()? })
    }

    fn print<'p>(printer: &'p mut Printer<'c>, decoration: &Self) -> &'p mut Printer<'c> {
        cases(Env::of_printer(printer)).print(printer, decoration.case);
        match decoration.value {
            Some(value) => printer.write("=").attr_without_type(value),
            None => printer,
        }
    }

    fn to_attr(self, context: &'c Context) -> Attr<'c> {
        context
            .array_attr([self.member, self.case].map(|it| context.i64_attr(it)).into_iter().chain(self.value))
    }

    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let mut parts = attr.as_array()?;
        Some(Self { member: parts.next()?.as_i64()?, case: parts.next()?.as_i64()?, value: parts.next() })
    }
}

/// struct ::= `<` (name | (name `,`)? body) `>`
pub(super) fn parse<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    let start = parser.offset();
    let Some(name) = parser.optional_keyword().map(|name| parser.context().string_attr(name)) else {
        parse_body(parser, ty)?;
        return parser.expect(">");
    };
    ty.set("name", name);
    match (parser.at(">"), parser.is_open(name)) {
        (true, true) => {}
        (true, false) => {
            return Err(parser.error_from(start, "no struct of this name encloses this reference"));
        }
        (false, true) => return Err(parser.error_from(start, "an enclosing struct has this name already")),
        (false, false) => {
            parser.expect(",")?;
            parser.with_open(name, |parser| parse_body(parser, ty))?;
        }
    }
    parser.expect(">")
}

/// body ::= `(` (member (`,` member)*)? `)` (`,` decoration)*
/// member ::= type (`[` (offset | decoration) (`,` decoration)* `]`)?
fn parse_body<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    let (context, start) = (parser.context(), parser.offset());
    let (mut members, mut offsets, mut decorations) = (Vec::new(), Vec::new(), Vec::new());
    parser.list("(", ")", |parser| {
        let index = members.len() as i64;
        members.push(context.type_attr(parser.ty()?));
        let mut is_first = true;
        let entries = parser.optional_list("[", "]", |parser| {
            match std::mem::take(&mut is_first) && parser.at_number() {
                true => offsets.push(i64::from(parser.integer_as::<u32>()?)),
                false => decorations.push(Decoration::parse(parser, index)?),
            }
            Ok(())
        });
        entries.map(drop)
    })?;
    if !offsets.is_empty() && offsets.len() != members.len() {
        return Err(parser.error_from(start, "either every member has an offset, or none has"));
    }
    while parser.eat(",") {
        decorations.push(Decoration::parse(parser, WHOLE)?);
    }
    decorations.sort_by_key(|it| (it.member, it.case));
    ty.set("members", context.array_attr(members));
    ty.set("offsets", context.dense_array_attr(64, &offsets));
    ty.set("decorations", context.array_attr(decorations.into_iter().map(|it| it.to_attr(context))));
    Ok(())
}

pub(super) fn print<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    let name = ty.get("name").and_then(Attr::as_str);
    printer.write("<").write(name.unwrap_or_default());
    if ty.get("members").is_some() {
        print_body(printer.write(if name.is_some() { ", " } else { "" }), ty);
    }
    printer.write(">");
}

fn print_body<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    let offsets = ty.get("offsets").and_then(Attr::as_i64s).unwrap_or_default();
    let all: Vec<_> = ty.list("decorations").filter_map(Decoration::from_attr).collect();
    let of = |member| {
        &all[all.partition_point(|it| it.member < member)..all.partition_point(|it| it.member <= member)]
    };
    printer.write("(").commas(ty.list("members").enumerate(), |printer, (index, member)| {
        let (offset, decorations) = (offsets.get(index).copied(), of(index as i64));
        printer.types(member.as_type());
        if offset.is_none() && decorations.is_empty() {
            return printer;
        }
        let between = if offset.is_some() && !decorations.is_empty() { ", " } else { "" };
        printer.write(" [").commas(offset, Printer::integer).write(between);
        printer.commas(decorations, Decoration::print).write("]")
    });
    printer.write(")");
    for decoration in of(WHOLE) {
        Decoration::print(printer.write(", "), decoration);
    }
}

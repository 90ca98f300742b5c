//! Lists of constants and values, such as the offsets `[0, %i, 4]`.
//!
//! An op stores one as a dense array in which [`DYNAMIC`] stands for the next operand of a group.

use irglot_ir::DYNAMIC;
use irglot_mlir::engine::{Arguments, Key, OpBuilder, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, TypedValues};
use smallvec::SmallVec;

/// What a list has beyond its values and constants.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct IndexList {
    /// The number of entries.
    pub len: usize,
    /// The positions of the entries that stand in brackets of their own.
    pub scalable: Vec<usize>,
}

/// How a list is written.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    brackets: (&'static str, &'static str),
    has_types: bool,
}

impl Style {
    /// `[1, %x]`
    pub const SQUARE: Self = Self { brackets: ("[", "]"), has_types: false };
    /// `(1, %x)`
    pub const ROUND: Self = Self { brackets: ("(", ")"), has_types: false };

    /// With `: type` after each value.
    pub const fn with_types(self) -> Self {
        Self { has_types: true, ..self }
    }
}

/// index-list ::= open (entry (`,` entry)*)? close
/// entry ::= index | `[` index `]`
/// index ::= integer | operand (`:` type)?
///
/// Reads it into a group of operands and a dense array of the op.
pub fn parse<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    operands: Key<'_>,
    constants: Key<'_>,
    style: Style,
) -> Result<IndexList> {
    let (mut entries, mut scalable) = (SmallVec::<[i64; 8]>::new(), Vec::new());
    if style.has_types {
        op.add_types(operands, []);
    }
    parser.list(style.brackets.0, style.brackets.1, |parser| {
        let is_scalable = parser.eat("[");
        if parser.at_operand() {
            entries.push(DYNAMIC);
            op.add_operand(operands, parser.operand()?);
            if style.has_types {
                op.add_type(operands, parser.colon_type()?);
            }
        } else if parser.at_number() {
            entries.push(parser.integer()?);
        } else {
            return Err(parser.expected("a value or an integer"));
        }
        if is_scalable {
            scalable.push(entries.len() - 1);
            parser.expect("]")?;
        }
        Ok(())
    })?;
    op.set(constants, op.context().dense_array_attr(64, &entries));
    Ok(IndexList { len: entries.len(), scalable })
}

/// Prints what [`parse`] reads. An entry is scalable where `scalable` has a number other than zero.
pub fn print<'p, 'm>(
    printer: &'p mut Printer<'m>,
    values: impl Into<TypedValues<'m>>,
    constants: &[i64],
    scalable: &[i64],
    style: Style,
) -> &'p mut Printer<'m> {
    let mut values = values.into();
    printer.write(style.brackets.0).commas(constants.iter().enumerate(), |printer, (index, &constant)| {
        let (open, close) =
            if scalable.get(index).is_some_and(|&flag| flag != 0) { ("[", "]") } else { ("", "") };
        printer.write(open);
        match if constant == DYNAMIC { values.next() } else { None } {
            Some(value) if style.has_types => printer.value(value).write(" : ").ty(value.ty()),
            Some(value) => printer.value(value),
            None => printer.integer(constant),
        }
        .write(close)
    });
    printer.write(style.brackets.1)
}

/// Checks that a list has `length` entries, if that is given, and a value for each dynamic one. Gives the entries.
#[inline(always)]
pub fn verify<'m>(
    op: &OpView<'m>,
    operands: &str,
    constants: &str,
    length: Option<usize>,
) -> Result<&'m [i64]> {
    let entries = op.i64s(constants);
    verify_entries(op, constants, entries, op.values(operands).len(), length).map(|()| entries)
}

fn verify_entries(
    op: &OpView<'_>,
    constants: &str,
    entries: &[i64],
    values: usize,
    length: Option<usize>,
) -> Result {
    let wanted = length.unwrap_or(entries.len());
    ensure!(
        op,
        entries.len() == wanted,
        "needs {wanted} entries in `{constants}`, but has {}",
        entries.len()
    );
    let dynamic = entries.iter().filter(|&&entry| entry == DYNAMIC).count();
    ensure!(
        op,
        dynamic == values,
        "has {dynamic} dynamic entries in `{constants}`, but {values} values for them"
    );
    Ok(())
}

/// After the operands and the constants, `custom<DynamicIndexList>` may have an attribute for the scalable
/// entries, the operands' types, and a string that names the brackets.
fn style(arguments: &Arguments) -> Style {
    let mut extra = 2..arguments.keys().len();
    let has_types = extra.clone().any(|index| arguments[index] == arguments[0]);
    let is_round = extra.any(|index| arguments.text(index).is_some_and(|text| text.ends_with("Paren")));
    Style { has_types, ..if is_round { Style::ROUND } else { Style::SQUARE } }
}

pub(super) fn parse_directive<'c>(
    parser: &mut Parser<'c>,
    op: &mut OpBuilder<'c>,
    arguments: &Arguments,
) -> Result {
    let list = parse(parser, op, arguments[0], arguments[1], style(arguments))?;
    if arguments.keys().len() > 2 {
        let mut flags = vec![0; list.len];
        list.scalable.iter().for_each(|&position| flags[position] = 1);
        op.set(arguments[2], op.context().dense_array_attr(1, &flags));
    }
    Ok(())
}

pub(super) fn print_directive<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, arguments: &Arguments) {
    print(printer, op.values(arguments[0]), op.i64s(arguments[1]), op.i64s(arguments[2]), style(arguments));
}

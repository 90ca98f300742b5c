//! Mapping variables to a device.

use std::collections::HashMap;

use irglot_ir::{Attr, Op};
use irglot_mlir::engine::{Arguments, Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

use super::clauses::{items, parse_case};

const TO: i64 = 1 << 1;
const FROM: i64 = 1 << 2;
const ALWAYS: i64 = 1 << 3;
const DELETE: i64 = 1 << 4;
const IMPLICIT: i64 = 1 << 8;
const CLOSE: i64 = 1 << 9;

/// The words of `map_clauses` in the order they are printed, with their bits in `#omp.clause_map_flags`.
const WORDS: [(&str, i64); 21] = [
    ("always", ALWAYS),
    ("implicit", IMPLICIT),
    ("ompx_hold", 1 << 11),
    ("close", CLOSE),
    ("present", 1 << 10),
    ("tofrom", TO | FROM),
    ("from", FROM),
    ("to", TO),
    ("delete", DELETE),
    ("return_param", 1 << 5),
    ("storage", 1),
    ("private", 1 << 6),
    ("literal", 1 << 7),
    ("attach", 1 << 12),
    ("attach_always", 1 << 13),
    ("attach_none", 1 << 14),
    ("attach_auto", 1 << 15),
    ("ref_ptr", 1 << 16),
    ("ref_ptee", 1 << 17),
    ("ref_ptr_ptee", 1 << 18),
    ("is_device_ptr", 1 << 19),
];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.directive("MapClause", parse_flags, print_flags);
    hooks.directive("MembersIndex", parse_members, print_members);
    hooks.directive(
        "CaptureType",
        |parser, op, arguments| {
            parse_case(parser, op, "omp.variable_capture_kind").map(|it| op.set(arguments[0], it))
        },
        |printer, op, arguments| _ = printer.write(op.case(arguments[0]).unwrap_or_default()),
    );
    hooks.op("map.info").verify_symbols(|op, verifier| {
        crate::common::function::resolve(op, verifier, "mapper_id", "omp.declare_mapper").map(drop)
    });
    hooks.op("map.bounds").verify(|op| {
        ensure!(op, op.has("extent") || op.has("upper_bound"), "needs an `extent` or an `upper_bound`");
        Ok(())
    });
    hooks.op("target_data").verify(|op| {
        let has_data =
            ["map_vars", "use_device_ptr_vars", "use_device_addr_vars"].into_iter().any(|it| op.has(it));
        ensure!(op, has_data, "needs `map_entries`, `use_device_ptr` or `use_device_addr`");
        Ok(())
    });
    let mapping = &["target", "target_data", "target_enter_data", "target_exit_data", "target_update"];
    hooks.ops(mapping).verify_in_context(verify_entries);
}

/// flags ::= keyword (`,` keyword)*, where a word such as `none` or `exit_release_or_enter_alloc` sets no bit
fn parse_flags<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let (context, words) = (op.context(), parser.comma_separated(Parser::keyword)?);
    let flags =
        WORDS.iter().filter(|(word, _)| words.contains(word)).fold(0, |flags, (_, bits)| flags | bits);
    let stored = op.env().enumeration("omp.ClauseMapFlags").map(|cases| cases.attr(context, flags));
    op.set("map_type", context.dialect_attr("omp.clause_map_flags", [stored]));
    Ok(())
}

fn flags_of(entry: Op<'_>) -> i64 {
    entry.attr("map_type").and_then(|it| it.parameter(0)?.as_i64()).unwrap_or(0)
}

fn print_flags<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    let op = &printer.in_context(op);
    let mut left = flags_of(op.op());
    if left == 0 {
        printer.write("none");
    }
    let words = WORDS.into_iter().filter(|(_, bits)| {
        let is_set = left & bits == *bits;
        if is_set {
            left &= !bits;
        }
        is_set
    });
    printer.commas(words, |printer, (word, _)| printer.write(word));
}

/// members ::= `[` integer (`,` integer)* `]` (`,` members)?
fn parse_members<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, _: &Arguments) -> Result {
    let context = op.context();
    let paths = parser.comma_separated(|parser| {
        Ok(context.array_attr(parser.list("[", "]", |parser| Ok(context.i64_attr(parser.integer()?)))?))
    })?;
    op.set("members_index", context.array_attr(paths));
    Ok(())
}

fn print_members<'m>(printer: &mut Printer<'m>, op: &OpView<'m>, _: &Arguments) {
    printer.commas(items(op, "members_index"), Printer::attr);
}

fn verify_entries<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let mut directions = HashMap::new();
    for entry in op.values("map_vars") {
        let entry = entry.defining_op().filter(|it| super::may_be(*it, &["map.info"]));
        let entry =
            entry.ok_or_else(|| op.error("needs each of its map entries to come from `omp.map.info`"))?;
        if entry.attr("map_type").is_none_or(Attr::is_unknown) {
            continue;
        }
        let flags = flags_of(entry);
        let forbidden = match op.name() {
            "omp.target_enter_data" => FROM | DELETE,
            "omp.target_exit_data" => TO,
            "omp.target_update" => DELETE | ALWAYS | CLOSE | IMPLICIT,
            _ => DELETE,
        };
        if let Some((word, _)) = WORDS.iter().find(|(_, bits)| flags & forbidden & bits == *bits) {
            return Err(op.error(format_args!("cannot map with `{word}`")));
        }
        if op.name() == "omp.target_update" {
            let direction = directions.entry(entry.operands().next().map(|it| it.id())).or_insert(0);
            *direction |= flags & (TO | FROM);
            let is_one_way = flags & (TO | FROM) != 0 && *direction != TO | FROM;
            ensure!(op, is_one_way, "must map each variable either `to` or `from`");
        }
    }
    Ok(())
}

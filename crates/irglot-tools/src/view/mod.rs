//! One HTML page that needs no network. The program goes in as data, and a script draws the lines in view.

use std::io::{self, Write};

use irglot_ir::semantics::Semantics;
use irglot_ir::{Op, Value};
use irglot_syntax::{Span, limits};
use serde_json::{Value as Json, json};

use crate::diff::{Change, Diff, Excerpt};
use crate::history::PassRun;
use crate::{Subject, stats};

/// What a marked word is, in the numbers that the script knows.
const OP_NAME: usize = 0;
const DEFINITION: usize = 1;
const USE: usize = 2;

/// The passes of a log, with what each changed.
pub struct Timeline {
    rows: Vec<Json>,
}

impl Timeline {
    /// A timeline without changes yet.
    pub fn new(runs: &[PassRun]) -> Self {
        let row = |run: &PassRun| {
            let (pass, when) = (&run.pass, run.moment.as_str());
            json!({"pass": pass, "when": when, "scope": run.scope, "ops": run.ops, "changed": run.changed, "counts": [0, 0, 0], "total": 0, "changes": []})
        };
        Self { rows: runs.iter().map(row).collect() }
    }

    /// Adds to what a pass changed.
    pub fn add(&mut self, run: usize, diff: &Diff) {
        let row = &mut self.rows[run];
        let add = |sum: &mut Json, more: usize| *sum = (sum.as_u64().unwrap_or(0) + more as u64).into();
        for (position, count) in [diff.added, diff.removed, diff.changed].into_iter().enumerate() {
            add(&mut row["counts"][position], count);
        }
        add(&mut row["total"], diff.changes.len());
        let side =
            |side: &Option<Excerpt>| side.as_ref().map(|it| json!({"line": it.line, "pieces": it.pieces()}));
        let change = |it: &Change| json!({"before": side(&it.before), "after": side(&it.after), "details": it.details});
        if let Some(shown) = row["changes"].as_array_mut() {
            shown.extend(diff.changes.iter().take(limits::SHOWN_CHANGES - shown.len()).map(change));
        }
    }
}

/// What a page shows.
pub struct Page<'p, S> {
    /// The heading.
    pub title: &'p str,
    /// The program; for a log, its last dump.
    pub subject: &'p S,
    /// The passes of a log.
    pub timeline: Option<Timeline>,
}

impl<S: Subject> Page<'_, S> {
    /// Writes the HTML.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let program = self.subject.semantics();
        let (module, source) = (program.module(), program.module().source());
        let line = |offset| source.line_number(offset) - source.line_number(0);
        let folds = module.walk().filter(|op| op.regions().len() > 0 && !op.span().is_empty());
        let folds = folds
            .map(|op| [line(op.span().start()), line(op.span().end())])
            .filter(|[first, last]| first + 1 < *last);
        let facts = json!({
            "title": self.title,
            "comment": program.comment_start(),
            "folds": folds.collect::<Vec<_>>(),
            "passes": self.timeline.map(|timeline| timeline.rows),
        });
        let (head, tail) = include_str!("page.html").split_once("<!-- data -->").unwrap_or_default();
        out.write_all(head.replace("/* style */", include_str!("page.css")).as_bytes())?;
        write_data(out, "facts", &facts.to_string())?;
        write_data(out, "stats", &stats(self.subject).to_json())?;
        write_data(out, "text", &serde_json::to_string(source.text())?)?;
        write_data(out, "marks", &serde_json::to_string(&marks(program))?)?;
        let script = [include_str!("code.js"), include_str!("panels.js")].concat();
        out.write_all(tail.replace("/* script */", &script).as_bytes())
    }
}

/// With `<` escaped, no text in the JSON can end the element or open a comment.
fn write_data(out: &mut dyn Write, name: &str, json: &str) -> io::Result<()> {
    writeln!(
        out,
        "<script type=\"application/json\" id=\"{name}-data\">{}</script>",
        json.replace('<', "\\u003c")
    )
}

/// Four numbers for each op name, definition and use, in source order: the distance from the last one, the
/// length (both in UTF-16 units, as the script counts), what it is, and the value.
fn marks(program: &dyn Semantics) -> Vec<usize> {
    let mut marks: Vec<(Span, usize, usize)> = Vec::new();
    // The results of a group share a name, and so the number of the first.
    let number = |value: Value<'_>| {
        let first = value.defining_op().map(|op| op.result(0)).filter(|first| first.span() == value.span());
        first.unwrap_or(value).id().index()
    };
    for op in program.module().walk() {
        let blocks = Op::regions(op).flat_map(|region| region.blocks());
        let defined = op.results().chain(blocks.flat_map(|block| block.arguments()));
        marks.extend(defined.map(|value| (value.span(), DEFINITION, number(value))));
        marks.extend(op.operands().zip(op.operand_spans()).map(|(value, &span)| (span, USE, number(value))));
        marks.push((op.name_span(), OP_NAME, 0));
    }
    marks.sort_unstable();
    let source = program.module().source();
    let units = |span: Span| {
        let text = source.slice(span);
        if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
    };
    let (mut numbers, mut at) = (Vec::with_capacity(4 * marks.len()), 0);
    for (span, kind, value) in marks {
        if !span.is_empty() && span.start() >= at && !source.slice(span).contains('\n') {
            numbers.extend([units(Span::new(at, span.start())), units(span), kind, value]);
            at = span.end();
        }
    }
    numbers
}

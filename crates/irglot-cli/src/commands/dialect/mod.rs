//! `irglot dialect`.

mod import;
mod loadable;
mod summary;

use std::any::Any;
use std::io::Write;
use std::path::Path;

use irglot::Dialects;
use irglot_mlir::engine::DefinedDialect;
use irglot_syntax::closest;
use summary::Summary;

use crate::input::DialectArguments;
use crate::output::Output;
use crate::status::{Failure, Status};

/// List and show MLIR dialects, and import new ones from ODS
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  irglot dialect show scf.for\n  irglot dialect import Ops.td -I include -o my.dialect"
)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the dialects, with how much of each is parsed and verified
    #[command(after_help = "Example:\n  irglot dialect list --dialect my.dialect")]
    List(DialectArguments),
    /// Say what of a dialect or an op is parsed and verified, and print its definition
    #[command(after_help = "Example:\n  irglot dialect show scf.for")]
    Show {
        /// A dialect such as `scf`, or an op such as `scf.for`
        name: String,
        #[command(flatten)]
        dialects: DialectArguments,
    },
    Import(import::Arguments),
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let mut out = Output::create(None)?;
    match &arguments.action {
        Action::List(dialects) => list(&dialects.load(Path::new("."))?, &mut out)?,
        Action::Show { name, dialects } => show(&dialects.load(Path::new("."))?, name, &mut out)?,
        Action::Import(arguments) => return import::run(arguments),
    }
    out.finish().map(|()| Status::Fine)
}

fn summary(dialects: &Dialects, name: &str) -> Result<Summary, Failure> {
    let registry = dialects.registry();
    let dialect =
        registry.dialect(name).and_then(|dialect| (dialect as &dyn Any).downcast_ref::<DefinedDialect>());
    let dialect = dialect.ok_or_else(|| unknown("dialect", name, registry.names()))?;
    Summary::of(dialect, registry).map_err(|error| Failure::new(error.to_string()))
}

fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Failure {
    let suggestion =
        closest(name, known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    Failure::new(format!("there is no {kind} `{name}`{suggestion}"))
}

fn list(dialects: &Dialects, out: &mut Output) -> Result<(), Failure> {
    writeln!(
        out,
        "{:<16}{:>6}{:>7}{:>12}{:>8}{:>17}",
        "dialect", "ops", "types", "attributes", "opaque", "partly verified"
    )?;
    for name in dialects.registry().names() {
        let Summary { dialect, opaque, unchecked, unverified, .. } = summary(dialects, name)?;
        let (ops, types, attributes) = (dialect.ops.len(), dialect.types.len(), dialect.attributes.len());
        let partly = unchecked.union(&unverified).count();
        writeln!(out, "{name:<16}{ops:>6}{types:>7}{attributes:>12}{:>8}{partly:>17}", opaque.len())?;
    }
    Ok(())
}

/// The findings are comments, so that the output for a dialect is a definition.
fn show(dialects: &Dialects, name: &str, out: &mut Output) -> Result<(), Failure> {
    let (dialect_name, op_name) =
        name.split_once('.').map_or((name, None), |(dialect, op)| (dialect, Some(op)));
    let summary = summary(dialects, dialect_name)?;
    let definition = match op_name {
        None => summary.dialect.to_string(),
        Some(op_name) => {
            let op = summary.dialect.ops.iter().find(|op| op.name == op_name);
            op.ok_or_else(|| unknown("op", op_name, summary.dialect.ops.iter().map(|op| op.name.as_str())))?
                .to_string()
        }
    };
    let findings = [
        ("Custom syntax that is read as opaque", &summary.opaque),
        ("Constraints that are not checked", &summary.unchecked),
        ("Rules in upstream's C++ that are not verified", &summary.unverified),
        ("Rules in upstream's C++ that are written anew, perhaps in part", &summary.rewritten),
    ];
    for (title, items) in findings {
        let is_shown = |item: &&String| op_name.is_none_or(|op_name| *item == op_name);
        let items: Vec<&str> = items.iter().filter(is_shown).map(String::as_str).collect();
        writeln!(out, "// {title}: {}", if items.is_empty() { "none".to_owned() } else { items.join(", ") })?;
    }
    Ok(writeln!(out, "\n{}", definition.trim())?)
}

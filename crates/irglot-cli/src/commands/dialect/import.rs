//! `irglot dialect import`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use irglot_ods::{OmissionKind, Records};
use irglot_syntax::counted;

use super::loadable::make_loadable;
use crate::output::{self, Output};
use crate::status::{Failure, Status};

/// Tried in this order when no program is named. The one without a version is often a system's old one.
const TABLEGEN_PROGRAMS: [&str; 4] = ["llvm-tblgen-23", "llvm-tblgen-22", "llvm-tblgen-21", "llvm-tblgen"];

/// Make a definition from a dialect's ODS files, and report what could not be carried over
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot dialect import Ops.td -I include -o my.dialect")]
pub struct Arguments {
    /// TableGen files, or what `llvm-tblgen --dump-json` wrote for them, as `.json`
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// A folder to search for included files, such as MLIR's `include`
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,

    /// The dialect to import, if the files have ops of several
    #[arg(long)]
    name: Option<String>,

    /// The TableGen program [default: llvm-tblgen on PATH]
    #[arg(long, value_name = "PROGRAM")]
    tblgen: Option<PathBuf>,

    /// Replace this file instead of writing to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let records =
        arguments.files.iter().map(|file| records_of(file, arguments)).collect::<Result<Vec<_>, _>>()?;
    let name = match &arguments.name {
        Some(name) => name.as_str(),
        None => only_dialect(&records)?,
    };
    let mut import = irglot_ods::import(name, &records).map_err(|error| Failure::new(error.to_string()))?;
    let faults = make_loadable(&mut import.dialect)?;
    let mut output = Output::create(arguments.output.as_deref())?;
    write!(output, "{}", import.dialect)?;
    output.finish()?;

    let mut report = io::stderr().lock();
    for omission in &import.omissions {
        writeln!(report, "{omission}")?;
    }
    faults.iter().try_for_each(|fault| writeln!(report, "{fault}"))?;
    let count = |kinds: &[OmissionKind]| {
        let items = import
            .omissions
            .iter()
            .filter(|omission| kinds.contains(&omission.kind))
            .map(|omission| &omission.item);
        items.collect::<std::collections::BTreeSet<_>>().len()
    };
    let (ops, types) = (counted(import.dialect.ops.len(), "op"), counted(import.dialect.types.len(), "type"));
    writeln!(
        report,
        "imported `{name}` with {ops}, {types} and {}: {} with syntax in C++, which is opaque or guessed, and {} partly verified",
        counted(import.dialect.attributes.len(), "attribute"),
        count(&[OmissionKind::Parser, OmissionKind::Directive]) + faults.len(),
        count(&[OmissionKind::Verifier, OmissionKind::Constraint]),
    )?;
    Ok(Status::Fine)
}

/// The one dialect that the files define, leaving out those that they merely include.
fn only_dialect(records: &[Records]) -> Result<&str, Failure> {
    let mut names: Vec<&str> = records.iter().flat_map(Records::dialects_with_ops).collect();
    if names.is_empty() {
        names.extend(records.iter().flat_map(Records::dialects));
    }
    names.sort_unstable();
    names.dedup();
    let built_in = irglot::Dialects::new();
    let own: Vec<&str> =
        names.iter().copied().filter(|name| built_in.registry().dialect(name).is_none()).collect();
    match (own.as_slice(), names.as_slice()) {
        ([only], _) | (_, [only]) => Ok(only),
        (_, []) => Err(Failure::new("these files define no op, type or attribute")),
        _ => Err(Failure::new(format!("choose one of the dialects with `--name`: {}", names.join(", ")))),
    }
}

fn records_of(file: &Path, arguments: &Arguments) -> Result<Records, Failure> {
    output::protect(Some(file));
    let json = if file.extension().is_some_and(|extension| extension == "json") {
        std::fs::read(file).map_err(|error| Failure::io(format!("read {}", file.display()), &error))?
    } else {
        tablegen(file, arguments)?
    };
    Records::from_json(&String::from_utf8_lossy(&json))
        .map_err(|error| Failure::new(format!("{}: {error}", file.display())))
}

fn tablegen(file: &Path, arguments: &Arguments) -> Result<Vec<u8>, Failure> {
    // An absolute path cannot be mistaken for an option.
    let file = std::path::absolute(file)?;
    let run = |program: &Path| {
        let mut command = Command::new(program);
        for folder in arguments.include.iter().map(PathBuf::as_path).chain(file.parent()) {
            command.arg("-I").arg(folder);
        }
        command.arg("--dump-json").arg(&file).output()
    };
    let output = match &arguments.tblgen {
        Some(program) => {
            run(program).map_err(|error| Failure::io(format!("run {}", program.display()), &error))?
        }
        None => {
            TABLEGEN_PROGRAMS.iter().find_map(|program| run(Path::new(program)).ok()).ok_or_else(|| {
                Failure::new(
                    "`llvm-tblgen` is not on PATH; name it with `--tblgen`, or give the JSON that it writes",
                )
            })?
        }
    };
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Failure::new(format!("TableGen refused {}:\n{}", file.display(), complaint.trim_end())));
    }
    Ok(output.stdout)
}

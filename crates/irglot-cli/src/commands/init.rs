//! `irglot init`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use irglot::{Dialects, Document, Options, Project};
use irglot_syntax::counted;
use rayon::prelude::*;
use toml_writer::ToTomlValue;

use crate::input::Input;
use crate::status::{Failure, Status};
use crate::tool::write_text;

/// Write an irglot.toml with the definitions that a folder holds, and the dialects that it has none of
#[derive(clap::Args)]
#[command(after_help = "Example:\n  irglot init && irglot check .")]
pub struct Arguments {
    /// The project's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

/// What one file holds.
#[derive(Default)]
struct Survey {
    /// The number of ops of each dialect without a definition.
    unknown: Vec<(String, usize)>,
    has_errors: bool,
}

fn survey(input: &Input, options: &Options) -> Result<Option<Survey>, Failure> {
    let Some(source) = input.open_if_ir()? else { return Ok(None) };
    let mut survey = Survey::default();
    for part in Document::each_part(source, options) {
        survey
            .unknown
            .extend(part.unknown_dialects().into_iter().map(|(name, used)| (name.to_owned(), used.ops)));
        // A definition that lacks the syntax of some ops leaves them opaque too.
        survey.unknown.extend(part.opaque_dialects().into_keys().map(|name| (name.to_owned(), 0)));
        survey.has_errors |= part.has_errors();
    }
    Ok(Some(survey))
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let (folder, file) = (&arguments.folder, arguments.folder.join(Project::FILE_NAME));
    if !folder.is_dir() {
        return Err(Failure::new(format!("{} is not a folder", folder.display())));
    } else if file.exists() {
        return Err(Failure::new(format!("{} is there already; delete it to start anew", file.display())));
    }
    let inputs = Input::all(std::slice::from_ref(folder))?;
    let is_definition = |path: &&Path| path.extension().is_some_and(|extension| extension == "dialect");
    let definitions: Vec<&Path> = inputs.iter().filter_map(Input::path).filter(is_definition).collect();
    let mut dialects = Dialects::new();
    dialects.load(&definitions)?;
    let options = Options::new().dialects(dialects);

    let surveys: Vec<_> = inputs.par_iter().map(|input| survey(input, &options)).collect::<Result<_, _>>()?;
    let quoted = |path: &Path| {
        let relative = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        relative.replace(std::path::MAIN_SEPARATOR, "/").to_toml_value()
    };
    let (mut opaque, mut faulty) = (BTreeMap::<String, usize>::new(), Vec::new());
    for (input, survey) in inputs.iter().zip(surveys) {
        let Some(Survey { unknown, has_errors }) = survey else { continue };
        unknown.into_iter().for_each(|(dialect, ops)| *opaque.entry(dialect).or_default() += ops);
        faulty.extend(input.path().filter(|_| has_errors).map(quoted));
    }

    let definitions: Vec<String> = definitions.into_iter().map(quoted).collect();
    let mut text = format!("version = 1\n\ndialects = [{}]\n\n", definitions.join(", "));
    text += "# These are read without being checked. Any other unknown dialect is an error.\nopaque = [\n";
    for (dialect, &ops) in &opaque {
        let count = if ops > 0 { format!(" # {}", counted(ops, "op")) } else { String::new() };
        text += &format!("    {},{count}\n", dialect.to_toml_value());
    }
    text += "]\n\n# Patterns as in .gitignore.\nexclude = [\n";
    text.extend(faulty.iter().map(|path| format!("    # {path}, # has errors\n")));
    write_text(Some(&file), &(text + "]\n"))?;

    let (definitions, opaque) =
        (counted(definitions.len(), "definition"), counted(opaque.len(), "opaque dialect"));
    writeln!(io::stderr(), "wrote {} with {definitions} and {opaque}", file.display())?;
    if !faulty.is_empty() {
        let files = counted(faulty.len(), "file");
        writeln!(io::stderr(), "errors remain in {files}: mend what `irglot check` shows, or see `exclude`")?;
    }
    Ok(Status::Fine)
}

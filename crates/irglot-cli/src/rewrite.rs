//! What the commands that edit files in place share.

use std::io::{self, Write};
use std::time::Duration;

use irglot::{Language, Source};
use rayon::prelude::*;
use similar::TextDiff;

use crate::input::{Input, report_skipped};
use crate::output::Output;
use crate::report::Format;
use crate::status::{Failure, Status};

/// After this long, a patch need no longer be the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

/// The flags that show changes in place of making them.
#[derive(clap::Args)]
pub struct RewriteArguments {
    /// Change nothing; list the files that would change, and give status 1 if there are any
    #[arg(long)]
    check: bool,

    /// As --check, but show the changes as a patch
    #[arg(long)]
    diff: bool,
}

/// What a command makes of a file.
pub struct Rewritten {
    /// The new content, if it differs.
    pub content: Option<Vec<u8>>,
    /// The rendered diagnostics.
    pub remarks: String,
    pub has_errors: bool,
}

impl RewriteArguments {
    /// Passes each input through `rewrite`, and writes or shows the outcome.
    pub fn run(
        &self,
        inputs: &[Input],
        rewrite: impl Fn(&Input, &Source) -> Result<Rewritten, Failure> + Sync,
    ) -> Result<Status, Failure> {
        let one = |input: &Input| -> Result<_, Failure> {
            // What merely looks like IR is not rewritten unless the user names it.
            if matches!(input, Input::Found(path) if Language::from_extension(path).is_none()) {
                return Ok(None);
            }
            let Some(source) = input.open_if_ir()? else { return Ok(None) };
            let Rewritten { content, remarks, has_errors } = rewrite(input, &source)?;
            let is_fine = !(has_errors || (content.is_some() && (self.check || self.diff)));
            Ok(Some((remarks, self.deliver(input, &source, content)?, Status::fine_if(is_fine))))
        };
        let (mut status, mut skipped) = (Status::Fine, 0);
        for outcome in inputs.par_iter().map(one).collect::<Vec<_>>() {
            match outcome {
                Ok(None) => skipped += 1,
                Ok(Some((remarks, output, own))) => {
                    Format::Human.emit(&remarks)?;
                    io::stdout().write_all(&output)?;
                    status = status.max(own);
                }
                Err(failure) => status = failure.report(),
            }
        }
        report_skipped(skipped, "an extension of IR")?;
        Ok(status)
    }

    /// Writes the file if that is asked for, and gives what goes to standard output.
    fn deliver(&self, input: &Input, source: &Source, content: Option<Vec<u8>>) -> Result<Vec<u8>, Failure> {
        match (content, input.path()) {
            (Some(new), _) if self.diff => Ok(patch(source, &new)?),
            (Some(_), _) if self.check => Ok(format!("{}\n", source.name()).into_bytes()),
            (None, None) if !(self.check || self.diff) => Ok(source.content().bytes().to_vec()),
            (None, _) => Ok(Vec::new()),
            (Some(new), None) => Ok(new),
            (Some(_), Some(_)) if source.content().is_compressed() => Err(Failure::new(format!(
                "{} is compressed, so it is not rewritten; unpack it first",
                source.name()
            ))),
            (Some(new), Some(path)) => {
                let mut output = Output::replace(Some(path))?;
                output
                    .write_all(&new)
                    .map_err(|error| Failure::io(format!("write {}", path.display()), &error))?;
                output.finish()?;
                Ok(Vec::new())
            }
        }
    }
}

/// A unified diff, with the file's own bytes.
fn patch(source: &Source, new: &[u8]) -> io::Result<Vec<u8>> {
    let mut patch = Vec::new();
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&source.content().bytes()[..], new);
    diff.unified_diff().header(source.name(), source.name()).to_writer(&mut patch)?;
    Ok(patch)
}

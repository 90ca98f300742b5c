//! How a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use irglot::LoadError;

use crate::report::Format;

/// The exit status. Of several inputs, the greatest status wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well, warnings aside.
    Fine,
    /// A question was left open.
    Undecided,
    /// The input has errors, or the answer is "no".
    No,
    /// Wrong usage, or a file could not be read or written.
    Trouble,
}

impl Status {
    pub fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::No }
    }
}

impl From<Status> for u8 {
    fn from(status: Status) -> Self {
        match status {
            Status::Fine => 0,
            Status::No => 1,
            Status::Trouble => 2,
            Status::Undecided => 3,
        }
    }
}

/// Something other than the input's content that stops a command.
#[derive(Debug)]
pub enum Failure {
    /// Whoever read the output has had enough, as `head` does.
    ClosedPipe,
    /// A diagnostic about a file that says how to read the input, rendered.
    Located(String),
    Other(String),
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Other(message.into())
    }

    /// An I/O error while doing `what`, such as "read a.mlir".
    pub fn io(what: impl Display, error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Self::ClosedPipe;
        }
        let cause = error.to_string();
        let cause = cause.split(" (os error").next().unwrap_or(&cause);
        Self::Other(format!("cannot {what}: {cause}"))
    }

    /// An error in reading the file at `path`, with the way out if there is one.
    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::NotFound => similar_file(path).map_or_else(
                || "name a file that exists, or `-` for standard input".to_owned(),
                |similar| format!("did you mean `{}`?", path.with_file_name(similar).display()),
            ),
            io::ErrorKind::IsADirectory => "name one file in it".to_owned(),
            _ => String::new(),
        };
        match Self::io(format!("read {}", path.display()), error) {
            Self::Other(message) if !help.is_empty() => Self::Other(format!("{message}\nhelp: {help}")),
            failure => failure,
        }
    }

    /// Tells the user.
    pub fn report(self) -> Status {
        let text = match self {
            Self::ClosedPipe => return Status::Fine,
            Self::Located(rendered) => rendered,
            Self::Other(message) => format!("error: {message}\n"),
        };
        // With standard error gone too, the status is all that is left to say it.
        let _ = io::stderr().write_all(text.as_bytes());
        Status::Trouble
    }
}

/// The name of a file beside the missing `path` that it may be a typo for.
fn similar_file(path: &Path) -> Option<String> {
    let entries = std::path::absolute(path).ok()?.parent()?.read_dir().ok()?;
    let names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    irglot_syntax::closest(path.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Io { path, error, .. } => Self::unreadable(&path, &error),
            LoadError::Invalid { source, diagnostic, .. } => {
                Self::Located(Format::Human.render(&source, &[diagnostic]))
            }
            other => Self::new(other.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::io("write the output", &error)
    }
}

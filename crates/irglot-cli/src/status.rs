//! How a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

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

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Fine => 0,
            Status::No => 1,
            Status::Trouble => 2,
            Status::Undecided => 3,
        })
    }
}

/// Something other than the input's content that stops a command.
#[derive(Debug)]
pub enum Failure {
    /// Whoever read the output has had enough, as `head` does.
    ClosedPipe,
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

    /// Tells the user.
    pub fn report(self) -> Status {
        match self {
            Self::ClosedPipe => Status::Fine,
            Self::Other(message) => {
                // With standard error gone too, the status is all that is left to say it.
                let _ = writeln!(io::stderr(), "error: {message}");
                Status::Trouble
            }
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::io("write the output", &error)
    }
}

//! The reader of MLIR's bytecode.
//!
//! Ops go straight into the IR, and an attribute or a type is decoded when it is first used. That is all that
//! verifying and printing need. Messages and tools need lines, so for them the program is printed and
//! parsed again.

mod affine;
mod builtin;
mod cursor;
mod encoding;
mod entries;
mod entry;
mod file;
mod heads;
mod input;
mod layouts;
mod locations;
mod ops;
mod text;
mod whole;

use std::sync::OnceLock;

pub use encoding::{Conversion, Encoding, Encodings, Stored};
pub use entry::Entry;
pub(crate) use file::ResourceValue;
pub use input::Input;
use irglot_syntax::{Diagnostic, Diagnostics};

use self::input::Producer;
use self::whole::Whole;
use crate::Program;

/// The most bytes in the name of a dialect or an op. Any number of them can share one string of the file.
const LONGEST_NAME: usize = 1024;

/// A program that was read from bytecode.
pub struct Bytecode {
    input: Input,
    sketch: Option<Program>,
    /// With its first error, if it was read after the sketch.
    whole: OnceLock<(Whole, Option<Diagnostic>)>,
}

impl Bytecode {
    /// Reads bytecode. The diagnostics point into the source of [`with_text`](Self::with_text), except that those
    /// about damage give a byte's offset instead.
    pub fn open(input: Input, diagnostics: &mut Diagnostics) -> Self {
        match (input.is_lazy && input.config.shortcuts).then(|| input.sketch()).flatten() {
            Some(sketch) => Self { input, sketch: Some(sketch), whole: OnceLock::new() },
            None => Self { whole: (Whole::open(&input, diagnostics), None).into(), input, sketch: None },
        }
    }

    /// What stands for a file that cannot be read.
    pub fn empty(input: Input) -> Self {
        Self { whole: (Whole::empty(&input), None).into(), input, sketch: None }
    }

    fn whole(&self) -> &(Whole, Option<Diagnostic>) {
        self.whole.get_or_init(|| {
            let mut found = Diagnostics::new();
            (Whole::open(&self.input, &mut found), found.into_sorted().into_iter().find(Diagnostic::is_error))
        })
    }

    /// The program to verify, and to print without locations. It need have no spans, nor its locations their places.
    pub fn program(&self) -> &Program {
        self.sketch.as_ref().unwrap_or_else(|| self.whole().0.program())
    }

    /// The program to print with locations, unless those are past a limit.
    pub fn with_locations(&self) -> Result<&Program, Diagnostic> {
        let (whole, error) = self.whole();
        error.clone().map_or(Ok(whole.program()), Err)
    }

    /// The program with spans into its print, which is its module's source. That is made on the first call.
    /// If [there is none](Self::text_error), it has no spans.
    pub fn with_text(&self) -> &Program {
        self.whole().0.with_text()
    }

    /// Why the program has no text, as when that would be over 4 GiB.
    pub fn text_error(&self) -> Option<&Diagnostic> {
        self.whole().0.text_error()
    }
}

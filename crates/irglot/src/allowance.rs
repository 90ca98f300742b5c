//! Ends a print that aliases or inferred types blow up.

use std::io::{self, Write};

use irglot_syntax::{Source, Span, limits};

use crate::PrintError;

/// Runs `print` on a writer that takes no more than [`limits::PRINTED_BYTES`] allows for `source`.
pub(crate) fn print_within_limit(
    source: &Source,
    out: &mut dyn Write,
    print: impl FnOnce(&mut dyn Write) -> Result<(), PrintError>,
) -> Result<(), PrintError> {
    let limit = source.size().saturating_mul(64).saturating_add(limits::PRINTED_BYTES);
    let mut allowance = Allowance { out, left: Some(limit) };
    let printed = print(&mut allowance);
    match allowance.left {
        Some(_) => printed,
        None => {
            Err(PrintError::Refused(limits::exceeded(Span::at(0), "bytes in the print of this input", limit)))
        }
    }
}

struct Allowance<'w> {
    out: &'w mut dyn Write,
    /// `None` once a write did not fit.
    left: Option<usize>,
}

impl Write for Allowance<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.left = self.left.and_then(|left| left.checked_sub(bytes.len()));
        match self.left {
            Some(_) => self.out.write_all(bytes).map(|()| bytes.len()),
            None => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Document, Options, PrintError, PrintOptions, Source};

    #[test]
    fn a_long_alias_in_every_op_is_refused() {
        let alias = format!("!a = !t.x<{}>\n", "y".repeat(1 << 20));
        let text = alias + &"\"t.op\"() : () -> !a\n".repeat(400);
        let document = Document::parse(Source::new("a.mlir", text), &Options::new());
        assert!(!document.has_errors());
        let printed = document.print(&PrintOptions::new(), std::io::sink());
        assert!(
            matches!(printed, Err(PrintError::Refused(found)) if found.message().contains("in the print"))
        );
    }
}

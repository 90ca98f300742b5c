//! Cuts the dumps out of a log, one at a time, and leaves the noise between them.

use std::fs::File;
use std::io;
use std::path::Path;

use irglot_syntax::{LogLines, limits};
use irglot_tools::{Dump, Heading, Moment};

use super::{headings, pretty};

/// The length past which a line is no heading, and a failed pass's message is cut.
const LONGEST_HEADING: usize = 1 << 16;

pub(super) struct Dumps {
    lines: LogLines,
    file: String,
    is_unread: bool,
    has_banner: bool,
}

impl Dumps {
    pub fn open(path: &Path) -> io::Result<Self> {
        let lines = LogLines::new(File::open(path)?)?;
        Ok(Self { lines, file: path.display().to_string(), is_unread: false, has_banner: false })
    }

    pub fn has_several_or_a_banner(mut self) -> io::Result<bool> {
        Ok(self.next_dump()?.is_some() && (self.has_banner || self.next_dump()?.is_some()))
    }

    /// Moves to the next line, if there is one.
    fn advance(&mut self) -> io::Result<bool> {
        Ok(std::mem::take(&mut self.is_unread) || self.lines.advance()?)
    }

    /// The place in the compiler's source that the current line's log prefix names.
    fn origin(&self) -> &str {
        self.lines.prefix().split_whitespace().find(|word| word.contains(".cc:")).unwrap_or_default()
    }

    fn next_dump(&mut self) -> io::Result<Option<Dump>> {
        let (mut heading, mut noise) = (None, String::new());
        while self.advance()? {
            let (line, number) = (self.lines.line(), self.lines.number());
            let (heading, text) = if let Some(banner) = headings::of_mlir(line) {
                self.has_banner = true;
                let message = (banner.moment == Moment::Failed && !noise.is_empty())
                    .then(|| noise.trim_end().to_owned());
                (Heading { message, ..banner }, self.mlir_text()?)
            } else if let Some(mut banner) = headings::of_tvm(line) {
                if banner.pass.is_empty() && self.lines.line().starts_with("Print IR") && self.advance()? {
                    self.lines.line().trim().clone_into(&mut banner.pass);
                }
                let text = self.relay_text()?;
                if text.is_empty() {
                    continue;
                }
                self.has_banner = true;
                (banner, text)
            } else if let Some(at) =
                line.find("HloModule ").filter(|&at| at == 0 || line[..at].ends_with(": "))
            {
                let file = self.origin().split(".cc").next().filter(|file| !file.is_empty());
                let unnamed = || Heading::new(file.unwrap_or("unknown"), Moment::After);
                let mut heading = headings::of_xla(&line[..at]).or(heading).unwrap_or_else(unnamed);
                heading.program =
                    heading.program.or(line[at..].split([' ', ',', '\n']).nth(1).map(str::to_owned));
                (heading, self.hlo_text()?)
            } else {
                if !line.trim().is_empty() {
                    noise += &line[..line.floor_char_boundary(LONGEST_HEADING - noise.len())];
                    heading = headings::of_xla(&line[..line.floor_char_boundary(LONGEST_HEADING)]);
                }
                continue;
            };
            let file = self.file.clone();
            return Ok(Some(Dump { heading, file, line: number, text }));
        }
        Ok(None)
    }

    fn append_line(&self, text: &mut Vec<u8>) -> io::Result<()> {
        if text.len() + self.lines.bytes().len() > limits::SOURCE_BYTES {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "past the limit of 4 GiB for one dump"));
        }
        text.extend_from_slice(self.lines.bytes());
        Ok(())
    }

    /// dump ::= alias* op alias* resources?, where all but the op's first and last lines are indented or labels
    fn mlir_text(&mut self) -> io::Result<Vec<u8>> {
        let (mut text, mut has_op, mut is_inside) = (Vec::new(), false, false);
        while self.advance()? {
            let line = self.lines.line().trim_end();
            if !line.starts_with(' ') && headings::of_mlir(line).is_some() {
                self.is_unread = true;
                break;
            }
            let is_alias = line.starts_with(['#', '!']) && line.split(' ').nth(1) == Some("=");
            let opens = || line.ends_with('{') || line == "{-#";
            if is_inside && (line.starts_with('}') || line == "#-}") {
                is_inside = opens();
            } else if is_inside {
                if !line.is_empty() && !line.starts_with([' ', '^']) {
                    continue;
                }
            } else if line.is_empty() {
                continue;
            } else if line.starts_with(" at ") {
                // The rest of a pretty location.
            } else if !is_alias && (!has_op || line == "{-#") {
                (has_op, is_inside) = (true, opens());
            } else if !is_alias {
                self.is_unread = true;
                break;
            }
            self.append_line(&mut text)?;
        }
        Ok(pretty::without_locations(text))
    }

    /// The definitions and the metadata that follow. TVM's other languages leave it empty.
    fn relay_text(&mut self) -> io::Result<Vec<u8>> {
        const STARTS: [&str; 5] = ["def @", "type ", "extern type ", "#[", "/* "];
        let mut text = Vec::new();
        while self.advance()? {
            let line = self.lines.line().trim_end();
            let goes_on = !text.is_empty() && line.starts_with([' ', '{', '}']);
            // An old release lists the required passes on lines of their own.
            if text.is_empty() && (line.is_empty() || line.ends_with(']')) && !line.starts_with("#[") {
                continue;
            } else if !line.is_empty() && !goes_on && !STARTS.iter().any(|start| line.starts_with(start)) {
                self.is_unread = true;
                break;
            }
            self.append_line(&mut text)?;
        }
        Ok(text)
    }

    /// The lines from `HloModule` to the end of the entry, without those that other code logged meanwhile.
    fn hlo_text(&mut self) -> io::Result<Vec<u8>> {
        let start = memchr::memmem::find(self.lines.bytes(), b"HloModule ").unwrap_or(0);
        let (mut text, origin, mut is_in_entry) =
            (self.lines.bytes()[start..].to_owned(), self.origin().to_owned(), false);
        while self.advance()? {
            if self.lines.line().starts_with("HloModule ") {
                self.is_unread = true;
                break;
            } else if !self.origin().is_empty() && self.origin() != origin {
                continue;
            }
            self.append_line(&mut text)?;
            is_in_entry |= self.lines.line().starts_with("ENTRY ");
            if is_in_entry && self.lines.line().starts_with('}') {
                break;
            }
        }
        Ok(text)
    }
}

impl Iterator for Dumps {
    type Item = io::Result<Dump>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_dump().transpose()
    }
}

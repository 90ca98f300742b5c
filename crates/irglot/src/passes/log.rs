//! Cuts the dumps out of a log, one at a time, and leaves the noise between them.

use std::fs::File;
use std::io;
use std::path::Path;

use irglot_syntax::{LogLines, limits};
use irglot_tools::{Dump, Moment};

use super::folder::Name;

/// The length past which a line is no heading.
const LONGEST_HEADING: usize = 1 << 16;

pub(super) struct Dumps {
    lines: LogLines,
    file: String,
    is_unread: bool,
    has_banner: bool,
}

/// What the line before a dump says of it.
struct Heading {
    pass: String,
    moment: Moment,
    scope: Option<String>,
}

impl Heading {
    /// banner ::= `IR Dump` (`Before` | `After`) pass `Failed`? (`(` flag `)` | `:` flag options)? scope?
    fn of_mlir(line: &str) -> Option<Self> {
        let (frame, rest) = line.split_once("IR Dump ")?;
        let (when, rest) =
            rest.split_once(' ').filter(|_| frame.ends_with("-----// ") || frame.ends_with("*** "))?;
        let rest = rest.trim_end().trim_end_matches([' ', '/', '-', '*']);
        let (rest, scope) = rest.split_once(" ('").map_or((rest, None), |(rest, scope)| (rest, Some(scope)));
        let scope =
            scope.and_then(|scope| Some(scope.split_once("operation: ")?.1.strip_suffix(')')?.to_owned()));
        let has_failed = rest.contains(" Failed");
        let rest = rest.replacen(" Failed", "", 1);
        let flag = rest.split_once(": ").or(rest.rsplit_once(" (")).map_or(&*rest, |(_, flag)| flag);
        let pass = flag.split(['{', ')']).next().filter(|flag| !flag.is_empty()).unwrap_or(&rest).to_owned();
        let moment = match when {
            "Before" => Moment::Before,
            "After" => {
                if has_failed {
                    Moment::Failed
                } else {
                    Moment::After
                }
            }
            _ => return None,
        };
        Some(Self { pass, moment, scope })
    }

    /// A line such as `After flatten call graph:`, or the name of a file that was dumped to the log.
    fn of_xla(line: &str) -> Option<Self> {
        if let Some(name) =
            line.strip_prefix("*** Begin ").and_then(|rest| Name::parse(rest.split(' ').next()?))
        {
            return Some(Self { pass: name.pass, moment: Moment::After, scope: Some(name.module) });
        }
        let words: Vec<&str> = line.trim_end().trim_end_matches(':').split_whitespace().collect();
        let is = |word: &str, wanted: &str| word.eq_ignore_ascii_case(wanted);
        let at = words.iter().position(|word| is(word, "before") || is(word, "after"))?;
        let moment = if is(words[at], "before") { Moment::Before } else { Moment::After };
        let pass = if at + 1 < words.len() { &words[at + 1..] } else { &words[..at] };
        Some(Self { pass: pass.join(" "), moment, scope: None })
    }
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
        let mut heading = None;
        while self.advance()? {
            let (line, number) = (self.lines.line(), self.lines.number());
            let (Heading { pass, moment, scope }, text) = if let Some(banner) = Heading::of_mlir(line) {
                self.has_banner = true;
                (banner, self.mlir_text()?)
            } else if let Some(at) =
                line.find("HloModule ").filter(|&at| at == 0 || line[..at].ends_with(": "))
            {
                let file = self.origin().split(".cc").next().filter(|file| !file.is_empty());
                let unnamed = Heading {
                    pass: file.unwrap_or("unknown").to_owned(),
                    moment: Moment::After,
                    scope: None,
                };
                let mut heading = Heading::of_xla(&line[..at]).or(heading).unwrap_or(unnamed);
                heading.scope =
                    heading.scope.or(line[at..].split([' ', ',', '\n']).nth(1).map(str::to_owned));
                (heading, self.hlo_text()?)
            } else {
                if !line.trim().is_empty() {
                    heading = Heading::of_xla(&line[..line.floor_char_boundary(LONGEST_HEADING)]);
                }
                continue;
            };
            let file = self.file.clone();
            return Ok(Some(Dump { pass, moment, scope, file, line: number, text }));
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
            if !line.starts_with(' ') && Heading::of_mlir(line).is_some() {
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
            } else if !is_alias && (!has_op || line == "{-#") {
                (has_op, is_inside) = (true, opens());
            } else if !is_alias {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_banner() {
        let read = |line| Heading::of_mlir(line).map(|it| (it.pass, it.moment, it.scope));
        let expect = |pass: &str, moment, scope: Option<&str>| {
            Some((pass.to_owned(), moment, scope.map(str::to_owned)))
        };
        assert_eq!(read("// -----// IR Dump After CSE (cse) //----- //"), expect("cse", Moment::After, None));
        assert_eq!(read("// *** IR Dump Before CSE ***"), expect("CSE", Moment::Before, None));
        assert_eq!(
            read("// -----// IR Dump After Tile Failed (tile) ('func.func' operation: @f) //----- //"),
            expect("tile", Moment::Failed, Some("@f"))
        );
        assert_eq!(
            read("// -----// IR Dump After TilePass: tile{size=4} //----- //"),
            expect("tile", Moment::After, None)
        );
        assert_eq!(read("the IR Dump After it"), None);
    }
}

//! What a log, a test runner or a mail puts in front of each line.
//!
//! The margin is whatever stands before the first IR. It counts if all lines share it, or if it is plainly a
//! logger's, which marks only the first line of a message.

use irglot_syntax::{Source, Span};

use super::lines;
use crate::detect;

/// The IR starts within this many lines, and within this many bytes of its line.
const LINES: usize = 200;
const WIDEST: usize = 400;

struct Margin<'t> {
    /// Without the spaces at its end.
    mark: &'t str,
    /// The number of those.
    gap: usize,
    /// A mark with a number tells a time or a place, so its words vary from line to line.
    has_varying_words: bool,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_./-".contains(character)
}

/// The word, the run of spaces or else the one character that `text` starts with.
fn first_token(text: &str) -> &str {
    let rest = match text.chars().next() {
        Some(' ') => text.trim_start_matches(' '),
        Some(first) if is_in_word(first) => text.trim_start_matches(is_in_word),
        _ => &text[text.ceil_char_boundary(1)..],
    };
    &text[..text.len() - rest.len()]
}

/// Whether a mark has a time such as `10:11:12`, or a logger's name such as `INFO:absl:`, and nothing of IR.
fn is_of_a_logger(mark: &str) -> bool {
    mark.matches(':').count() >= 2 && !mark.contains("::") && !mark.contains(['"', '%', '{', '<', '@'])
}

/// Whether a text that starts so is an op, an alias or a comment, and so no margin.
fn starts_as_code(mark: &str) -> bool {
    let is_op_name =
        mark.starts_with(char::is_alphabetic) && first_token(mark).contains('.') && !mark.contains('|');
    is_op_name || mark.contains(['%', '"']) || mark.contains("//") || mark.starts_with(';')
}

impl<'t> Margin<'t> {
    fn before_ir_in(line: &'t str) -> Option<Self> {
        let line = &line[..line.floor_char_boundary(2 * WIDEST)];
        let mut ends = line.match_indices([' ', '\t', ':', ']', '>', '|', ')', '+']).map(|(at, _)| at + 1);
        let end = ends.find(|&end| end <= WIDEST && detect::looks_like_ir(&line[end..]))?;
        let mark = line[..end].trim_end();
        let has_varying_words = mark.contains(|character: char| character.is_ascii_digit());
        Some(Self { mark, gap: end - mark.len(), has_varying_words })
    }

    /// The length of this margin on `line`. A line may have only the outer one of two loggers' margins.
    fn len_on(&self, line: &str) -> Option<usize> {
        let (mut wanted, mut rest, mut outer) = (self.mark, line, None);
        while !wanted.is_empty() {
            let (ours, theirs) = (first_token(wanted), first_token(rest));
            let are_both = |test: fn(char) -> bool| ours.starts_with(test) && theirs.starts_with(test);
            let are_spaces = are_both(|character| character == ' ');
            if are_spaces && is_of_a_logger(&line[..line.len() - rest.len()]) {
                outer = Some(line.len() - rest.len() + 1);
            }
            if !(ours == theirs || are_spaces || (self.has_varying_words && are_both(is_in_word))) {
                return outer;
            }
            (wanted, rest) = (&wanted[ours.len()..], &rest[theirs.len()..]);
        }
        let gap = rest.bytes().take(self.gap).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        Some(line.len() - rest.len() + gap)
    }

    fn is_shared_by_all(&self, text: &str) -> bool {
        let mut lines = text.lines().filter(|line| detect::is_code(line));
        !starts_as_code(self.mark.trim_start())
            && lines.clone().nth(1).is_some()
            && lines.all(|line| self.len_on(line).is_some())
    }
}

/// The source without its margin, if it has one.
pub(super) fn without_margin(source: &Source) -> Option<Source> {
    let text = source.text();
    let before_bare_ir = |line: &&str| !detect::looks_like_ir(line.trim());
    let head = text.lines().filter(|line| detect::is_code(line)).take(LINES);
    let margin = head.take_while(before_bare_ir).find_map(Margin::before_ir_in)?;
    (is_of_a_logger(margin.mark) || margin.is_shared_by_all(text)).then(|| {
        let on_line = |(start, line)| Some((Span::new(start, start + margin.len_on(line)?), ""));
        source.replacing(lines(text).filter_map(on_line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bare(text: &str) -> Option<String> {
        without_margin(&Source::new("", text)).map(|source| source.text().to_owned())
    }

    #[test]
    fn any_margin_that_all_lines_share_goes() {
        const IR: &str = "module {\n\n  %0 = t.op\n}\n";
        let margins = [
            "E       ",
            "> > ",
            "# | ",
            "web.1 | ",
            "[rank#]: ",
            "(Worker pid=7#, ip=10.0.0.1) ",
            "I0102 10:11:12.00034#    678 pass.cc:9#] ",
            "2024-01-02 10:11:1#,345 - a.b - INFO - ",
            "DEBUG:2024-01-02 10:11:12,345:jax._src.compiler:90: ",
        ];
        for margin in margins {
            let marked = |(index, line): (usize, &str)| {
                let margin = if margin == "# | " {
                    margin.to_owned()
                } else {
                    margin.replace('#', &"1".repeat(index + 1))
                };
                format!("{margin}{line}").trim_end().to_owned() + "\n"
            };
            assert_eq!(
                bare(&IR.lines().enumerate().map(marked).collect::<String>()).unwrap(),
                IR,
                "{margin}"
            );
        }
    }

    #[test]
    fn only_a_logger_may_mark_just_the_first_line() {
        assert_eq!(bare("INFO:absl:module {\n}").unwrap(), "module {\n}");
        assert_eq!(bare("[10:11:12] INFO:absl:module {\n[10:11:13] }").unwrap(), "module {\n}");
        assert_eq!(bare("stray module {\n}"), None);
        assert_eq!(bare("stray module {}"), None);
        assert_eq!(bare("t.op a.b {}\nt.op a.c {}"), None);
    }
}

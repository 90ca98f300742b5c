//! What Alive2 and alive-tv print: transformations between rules of dashes, each with remarks behind it.

use std::ops::Range;

/// How the lines start that follow a transformation.
const REMARKS: [&str; 9] = [
    "Done:",
    "Optimization is",
    "Transformation ",
    "Reverse transformation",
    "ERROR:",
    "WARNING:",
    "****",
    "Summary:",
    "Processing ",
];

fn is_rule(line: &str) -> bool {
    line.len() >= 20 && line.bytes().all(|byte| byte == b'-')
}

/// The stretches of `text` that hold transformations. Anything but a transcript is a single one.
pub(crate) fn sections(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let (mut start, mut has_arrow, mut offset) = (Some(0), false, 0);
    for line in text.split_inclusive('\n') {
        let (end, words) = (offset, line.trim());
        offset += line.len();
        if is_rule(words) {
            // What stands before the first rule is the command and its chatter.
            sections.extend(start.filter(|&start| has_arrow || start > 0).map(|start| start..end));
            (start, has_arrow) = (Some(offset), false);
        } else if has_arrow && REMARKS.iter().any(|remark| words.starts_with(remark)) {
            sections.extend(start.take().map(|start| start..end));
        } else if start.is_none()
            && ["Name:", "Pre:", "define ", "declare "].iter().any(|it| words.starts_with(it))
        {
            (start, has_arrow) = (Some(end), false);
        } else {
            has_arrow |= words.split(';').next().is_some_and(|code| code.contains("=>"));
        }
    }
    sections.extend(start.map(|start| start..text.len()));
    sections
}

//! Takes the locations of `--mlir-pretty-debuginfo` out of a dump. They have no `loc(…)` around them, so no reader can.

/// Where the words of `text` start. White space in brackets and strings does not end a word.
fn word_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let (mut depth, mut is_in_string, mut previous) = (0usize, false, b' ');
    (0..text.len()).filter(move |&at| {
        let starts = previous == b' ' && depth == 0 && !is_in_string;
        match text[at] {
            b'"' if previous != b'\\' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'(' | b'[' | b'<' | b'{' => depth += 1,
            b'>' if previous == b'-' => {}
            b')' | b']' | b'>' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = text[at];
        starts && previous != b' '
    })
}

/// place ::= '[unknown]' | file ':' line ':' column | string ('(' location ')')? | ('<' attribute '>')? '[' location,* ']'
fn is_place(word: &[u8]) -> bool {
    let has_line = word.windows(2).any(|pair| pair[0] == b':' && pair[1].is_ascii_digit());
    match word {
        [b'"', ..] => true,
        [b'[' | b'<', .., b']'] => has_line || word.contains(&b'"') || word.ends_with(b"[unknown]"),
        _ => has_line && word.last().is_some_and(u8::is_ascii_digit),
    }
}

/// location ::= place (('at' | 'to') place)*
fn without_last_location(text: &[u8]) -> &[u8] {
    let starts: Vec<usize> = word_starts(text).chain([text.len()]).collect();
    let word = |position: usize| text[starts[position]..starts[position + 1]].trim_ascii_end();
    let Some(mut first) = starts.len().checked_sub(2).filter(|&last| last > 0 && is_place(word(last))) else {
        return text;
    };
    while first > 2 && matches!(word(first - 1), b"at" | b"to") && is_place(word(first - 2)) {
        first -= 2;
    }
    text[..starts[first]].trim_ascii_end()
}

/// argument ::= name ':' type attributes? location
fn push_without_argument_locations(mut rest: &[u8], out: &mut Vec<u8>) {
    while let Some(start) = memchr::memchr(b'%', rest) {
        out.extend(&rest[..start]);
        rest = &rest[start..];
        let name = rest.iter().position(|byte| b" :,)".contains(byte)).unwrap_or(rest.len());
        let mut depth = 0isize;
        let is_end = |at: &usize| {
            let is_arrow = rest[*at] == b'>' && rest[at - 1] == b'-';
            depth += isize::from(b"([<{".contains(&rest[*at]))
                - isize::from(b")]>}".contains(&rest[*at]) && !is_arrow);
            depth < 0 || (depth == 0 && rest[*at] == b',')
        };
        let end =
            rest[name..].starts_with(b": ").then(|| (name..rest.len()).find(is_end).unwrap_or(rest.len()));
        let (part, after) = rest.split_at(end.unwrap_or(name));
        out.extend(without_last_location(part));
        rest = after;
    }
    out.extend(rest);
}

fn is_location_alias(line: &[u8]) -> bool {
    line.starts_with(b"#loc") && !line.windows(6).any(|part| part == b"= loc(")
}

/// The dump without its locations, if they are pretty ones: then its op ends in one.
pub(super) fn without_locations(text: Vec<u8>) -> Vec<u8> {
    let lines = || text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let end = lines().rev().find(|line| line.first().is_some_and(|first| !b"#! {".contains(first)));
    if end.is_none_or(|line| without_last_location(line) == line) {
        return text;
    }
    // A call site may go on in the next line.
    let mut joined: Vec<Vec<u8>> = Vec::new();
    for line in lines() {
        match joined.last_mut().filter(|_| line.starts_with(b" at ")) {
            Some(last) => last.extend(line),
            None => joined.push(line.to_vec()),
        }
    }
    let mut out = Vec::with_capacity(text.len());
    for line in joined.iter().filter(|line| !is_location_alias(line)) {
        let is_op = !line.starts_with(b"#") && !line.starts_with(b"!") && !line.ends_with(b"{");
        push_without_argument_locations(if is_op { without_last_location(line) } else { line }, &mut out);
        out.push(b'\n');
    }
    out
}

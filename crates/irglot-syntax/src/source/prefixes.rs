//! What loggers and CI systems put in front of each line.

use crate::Cursor;

/// Reads text in the shape of `pattern`, where `9` stands for any run of digits.
fn eat_shape(cursor: &mut Cursor<'_>, pattern: &str) -> Option<()> {
    for expected in pattern.bytes() {
        let found = match expected {
            b'9' => !cursor.take_while(|byte| byte.is_ascii_digit()).is_empty(),
            _ => cursor.eat(expected),
        };
        found.then_some(())?;
    }
    Some(())
}

fn eat_severity(cursor: &mut Cursor<'_>) -> Option<()> {
    b"IWEF".iter().any(|&letter| cursor.eat(letter)).then_some(())
}

/// `file.cc:90]`, perhaps after a thread's number.
fn eat_origin(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.skip_while(|byte| byte == b' ' || byte.is_ascii_digit());
    let origin = cursor.take_while(|byte| !matches!(byte, b']' | b' ' | b'\n'));
    (origin.contains(':') && cursor.eat(b']')).then_some(())
}

/// glog and Abseil: `I0102 10:11:12.000345    678 pass.cc:90]`, with the seconds since 1970 before
/// the log is set up.
fn glog(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_severity(cursor)?;
    eat_shape(cursor, "9 9:9:9.9 ")?;
    eat_origin(cursor)
}

/// TensorFlow: `2024-01-02 10:11:12.000345: I pass.cc:90]`.
fn tensorflow(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "9-9-9 9:9:9.9: ")?;
    eat_severity(cursor)?;
    eat_origin(cursor)
}

/// GitHub Actions, Docker and Kubernetes: `2024-01-02T10:11:12.0000000Z`.
fn timestamp(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "9-9-9T9:9:9")?;
    cursor.skip_while(|byte| byte == b'.' || byte.is_ascii_digit());
    eat_shape(cursor, "Z")
}

/// TVM: `[10:11:12] pass.cc:90:`.
fn tvm(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "[9:9:9] ")?;
    cursor.skip_while(|byte| !matches!(byte, b':' | b' ' | b'\n'));
    eat_shape(cursor, ":9:")
}

/// PyTorch's launcher: `[rank0]:`.
fn rank(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "[rank9]:")
}

/// The length of the log prefixes that `line` starts with, with the space after each.
pub fn log_prefix_len(line: &str) -> usize {
    let mut cursor = Cursor::new(line);
    let after = |cursor: Cursor<'_>, prefix: fn(&mut Cursor<'_>) -> Option<()>| {
        let mut ahead = cursor;
        prefix(&mut ahead)?;
        ahead.eat(b' ');
        Some(ahead.offset())
    };
    while let Some(end) =
        [glog, tensorflow, timestamp, tvm, rank].into_iter().find_map(|prefix| after(cursor, prefix))
    {
        cursor.seek(end);
    }
    cursor.offset()
}

#[cfg(test)]
mod tests {
    use super::log_prefix_len;

    #[test]
    fn finds_each_kind_and_nothing_else() {
        let rest = |line: &'static str| &line[log_prefix_len(line)..];
        assert_eq!(rest("I0102 10:11:12.000345    678 pass.cc:90]   a = b"), "  a = b");
        assert_eq!(rest("2024-01-02 10:11:12.000345: W xla/pass.cc:90] x"), "x");
        assert_eq!(rest("2024-01-02T10:11:12.0000000Z [rank3]: x"), "x");
        assert_eq!(rest("[10:11:12] /tvm/src/pass.cc:90: x"), "x");
        assert_eq!(rest("ENTRY e {"), "ENTRY e {");
        assert_eq!(rest("[10, 11]"), "[10, 11]");
    }
}

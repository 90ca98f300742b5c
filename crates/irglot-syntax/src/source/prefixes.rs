//! What loggers and CI systems put in front of each line. A log mixes the lines of many, so no one margin
//! can be learnt from it.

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

/// `2024-01-02T10:11:12.0000000Z`, or with a space for the `T`, a decimal comma, or another zone or none.
fn eat_moment(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "9-9-9")?;
    (cursor.eat(b'T') || cursor.eat(b' ')).then_some(())?;
    eat_shape(cursor, "9:9:9")?;
    cursor.skip_while(|byte| matches!(byte, b'.' | b',' | b'0'..=b'9'));
    if cursor.eat(b'+') || cursor.eat(b'-') {
        return eat_shape(cursor, "9:9");
    }
    cursor.eat(b'Z');
    Some(())
}

fn eat_level(cursor: &mut Cursor<'_>) -> Option<()> {
    ["DEBUG", "INFO", "WARNING", "ERROR"].iter().any(|level| cursor.eat_str(level)).then_some(())
}

fn skip_logger_name(cursor: &mut Cursor<'_>) {
    cursor.skip_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'));
}

/// GitHub Actions, Docker and Kubernetes, and Jenkins, which adds brackets.
fn timestamp(cursor: &mut Cursor<'_>) -> Option<()> {
    let is_bracketed = cursor.eat(b'[');
    eat_moment(cursor)?;
    eat_shape(cursor, if is_bracketed { "]" } else { "" })
}

/// The format in Python's tutorial: `2024-01-02 10:11:12,345 - model - INFO -`.
fn python_dated(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_moment(cursor)?;
    eat_shape(cursor, " - ")?;
    if eat_level(cursor).is_none() {
        skip_logger_name(cursor);
        eat_shape(cursor, " - ")?;
        eat_level(cursor)?;
    }
    eat_shape(cursor, " -")
}

/// Python's default, `INFO:absl:`, and JAX's `DEBUG:2024-01-02 10:11:12,345:jax._src.compiler:90:`.
fn python(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_level(cursor)?;
    eat_shape(cursor, ":")?;
    let is_dated = cursor.peek().is_ascii_digit();
    if is_dated {
        eat_moment(cursor)?;
        eat_shape(cursor, ":")?;
    }
    skip_logger_name(cursor);
    eat_shape(cursor, if is_dated { ":9:" } else { ":" })
}

/// Ray: `(Worker pid=678)`.
fn ray(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "(")?;
    skip_logger_name(cursor);
    eat_shape(cursor, " pid=9")?;
    if cursor.eat(b',') {
        eat_shape(cursor, " ip=9.9.9.9")?;
    }
    eat_shape(cursor, ")")
}

/// The output of a command in a failed `lit` test: `# |`.
fn lit(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "# |")
}

/// TeamCity and many scripts: `[10:11:12]`.
fn time_of_day(cursor: &mut Cursor<'_>) -> Option<()> {
    eat_shape(cursor, "[9:9:9")?;
    cursor.skip_while(|byte| byte == b'.' || byte.is_ascii_digit());
    eat_shape(cursor, "]")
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

type Prefix = fn(&mut Cursor<'_>) -> Option<()>;

/// Where one starts as another does, the longer comes first.
const PREFIXES: [Prefix; 10] =
    [glog, tensorflow, python_dated, timestamp, python, tvm, time_of_day, rank, ray, lit];

/// The length of the log prefixes that `line` starts with, with the space after each.
pub(super) fn log_prefix_len(line: &str) -> usize {
    let mut cursor = Cursor::new(line);
    let after = |mut ahead: Cursor<'_>, prefix: Prefix| {
        prefix(&mut ahead)?;
        ahead.eat(b' ');
        Some(ahead.offset())
    };
    while cursor.peek() != b' '
        && let Some(end) = PREFIXES.into_iter().find_map(|prefix| after(cursor, prefix))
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
        assert_eq!(rest("[2024-01-02T10:11:12.123Z] [10:11:12] # | x"), "x");
        assert_eq!(rest("2024-01-02T10:11:12+01:00 (Worker pid=678, ip=10.0.0.1) INFO:absl:x"), "x");
        assert_eq!(rest("2024-01-02 10:11:12,345 - a.b - INFO - x"), "x");
        assert_eq!(rest("DEBUG:2024-01-02 10:11:12,345:jax._src.compiler:90: x"), "x");
        assert_eq!(rest("ERROR: it failed"), "ERROR: it failed");
        assert_eq!(rest("ENTRY e {"), "ENTRY e {");
        assert_eq!(rest("[10, 11]"), "[10, 11]");
    }
}

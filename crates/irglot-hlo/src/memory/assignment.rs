//! Where XLA put each value.

/// XLA's buffer assignment for a scheduled module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BufferAssignment {
    /// The blocks of memory that the executable needs.
    pub allocations: Vec<Allocation>,
}

/// One block of memory, which values share over time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    /// Its size.
    pub bytes: u64,
    /// Its memory space, which XLA calls its color. That of the device's main memory is 0.
    pub memory_space: i64,
    /// Whether it is on a thread's stack.
    pub is_thread_local: bool,
    /// The values in it.
    pub values: Vec<AssignedValue>,
}

/// An array or a tuple's table in an [`Allocation`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AssignedValue {
    /// The name of the instruction that defines it, without `%`.
    pub instruction: String,
    /// The tuple indices that lead to it in the instruction's result.
    pub path: Vec<i64>,
    /// Where it starts in the allocation.
    pub offset: u64,
    /// Its size.
    pub bytes: u64,
}

impl BufferAssignment {
    /// Reads the text of a `…-buffer-assignment.txt`. It fails with the number of the first line that it cannot read.
    pub fn from_text(text: &str) -> Result<Self, usize> {
        let mut allocations: Vec<Allocation> = Vec::new();
        // What follows the allocations repeats them.
        let lines =
            text.lines().take_while(|line| !line.starts_with("Total bytes used") && *line != "Used values:");
        for (line, number) in lines.zip(1usize..) {
            if let Some(rest) = line.strip_prefix("allocation ") {
                allocations.push(allocation(rest).ok_or(number)?);
            } else if let Some(rest) = line.strip_prefix(" value: <") {
                allocations.last_mut().ok_or(number)?.values.push(value(rest).ok_or(number)?);
            }
        }
        if allocations.is_empty() { Err(1) } else { Ok(Self { allocations }) }
    }
}

/// allocation ::= 'allocation' number ':' (address ',')? 'size' number (',' property)* ':'
fn allocation(text: &str) -> Option<Allocation> {
    let properties = || text.trim_end().trim_end_matches(':').split([':', ',']).map(str::trim);
    let after = |word: &str| properties().find_map(|property| property.strip_prefix(word));
    Some(Allocation {
        bytes: after("size ")?.parse().ok()?,
        memory_space: after("color ").map_or(Some(0), |color| color.parse().ok())?,
        is_thread_local: properties().any(|property| property == "thread-local"),
        values: Vec::new(),
    })
}

/// value ::= 'value:' '<' number name ('{' number,* '}')? '(phi)'? '@' color '>' '(size=' number ',offset=' number ')'
fn value(text: &str) -> Option<AssignedValue> {
    let (head, rest) = text.split_once("> (size=")?;
    let (bytes, offset) = rest.split_once(')')?.0.split_once(",offset=")?;
    let named = head.split_once(' ')?.1;
    let (instruction, after) = named.split_at(named.find([' ', '{']).unwrap_or(named.len()));
    let indices = after
        .trim_start()
        .strip_prefix('{')
        .and_then(|rest| rest.split_once('}'))
        .map_or("", |(inside, _)| inside);
    Some(AssignedValue {
        instruction: instruction.to_owned(),
        path: indices.split_terminator(',').map(|index| index.trim().parse().ok()).collect::<Option<_>>()?,
        offset: offset.parse().ok()?,
        bytes: bytes.parse().ok()?,
    })
}

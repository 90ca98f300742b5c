//! Reads `metadata` as a stack: through the tables of stack frames, or from `source_file`.

use irglot_ir::Op;
use irglot_ir::semantics::{Frame, Frames, Provenance};

use crate::{Metadata, Module};

impl Module {
    fn metadata_of(&self, op: Op<'_>) -> Option<Metadata<'_>> {
        self.instruction_of(op)?.metadata()
    }

    /// The same if it may have this field, which is sooner seen than it is decoded.
    fn metadata_with(&self, op: Op<'_>, field: &str) -> Option<Metadata<'_>> {
        self.metadata_text(op).filter(|text| text.contains(field)).and_then(|_| self.metadata_of(op))
    }

    fn metadata_text(&self, op: Op<'_>) -> Option<&str> {
        Some(self.source().slice(self.instruction_of(op)?.data().metadata)).filter(|text| !text.is_empty())
    }
}

/// The `stack_frame_id` of valid metadata if it is the last field, as XLA writes it.
fn last_frame_id(metadata: &str) -> Option<usize> {
    let fields = metadata.strip_suffix('}')?;
    let before = fields.trim_end_matches(|last: char| last.is_ascii_digit());
    fields[before.len()..].parse().ok().filter(|_| before.ends_with("stack_frame_id="))
}

impl Provenance for Module {
    fn location_text(&self, op: Op<'_>) -> Option<String> {
        self.metadata_text(op).map(str::to_owned)
    }

    fn traced_name(&self, op: Op<'_>) -> Option<String> {
        self.metadata_of(op)?.string("op_name").map(Into::into)
    }

    fn frames<'m>(&'m self, op: Op<'m>) -> Frames<'m> {
        let Some(innermost) = self.stack_id(op).and_then(|id| self.stack_frame(id as i64)) else {
            let written = self.metadata_with(op, "source_file").and_then(|metadata| {
                let line = metadata.integer("source_line").and_then(|line| line.try_into().ok());
                Some(Frame { file: metadata.string("source_file")?, line: line.unwrap_or(0), function: None })
            });
            return Box::new(written.into_iter());
        };
        let stack = std::iter::successors(Some(innermost), |frame| self.stack_frame(frame.parent?));
        Box::new(stack.map(|frame| Frame {
            file: frame.file.into(),
            line: frame.line.try_into().unwrap_or(0),
            function: Some(frame.function.into()),
        }))
    }

    fn stack_id(&self, op: Op<'_>) -> Option<usize> {
        let id = match last_frame_id(self.metadata_text(op)?) {
            Some(id) => id,
            None => self.metadata_with(op, "stack_frame_id")?.integer("stack_frame_id")?.try_into().ok()?,
        };
        (1..=self.frames.frames.len()).contains(&id).then_some(id)
    }
}

//! Reads `metadata` as a stack: through the tables of stack frames, or from `source_file`.

use irglot_ir::Op;
use irglot_ir::semantics::{Frame, Frames, Provenance};

use crate::attribute::PlainMetadata;
use crate::{Metadata, Module};

impl Module {
    fn metadata_of(&self, op: Op<'_>) -> Option<Metadata<'_>> {
        self.instruction_of(op)?.metadata()
    }

    fn metadata_text(&self, op: Op<'_>) -> Option<&str> {
        Some(self.source().slice(self.instruction_of(op)?.data().metadata)).filter(|text| !text.is_empty())
    }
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
            let written = self.metadata_of(op).and_then(|metadata| {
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
        let id = match PlainMetadata::of(self.metadata_text(op)?.as_bytes()) {
            Some(plain) => plain.frame,
            None => self.metadata_of(op)?.integer("stack_frame_id")?.try_into().ok()?,
        };
        (1..=self.frames.frames.len()).contains(&id).then_some(id)
    }
}

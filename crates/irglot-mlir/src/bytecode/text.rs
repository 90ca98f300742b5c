//! The text of a program that was read from bytecode. Messages and tools point into that.

use std::io;
use std::sync::Arc;

use irglot_ir::{AttrId, Block, OpId, ValueId};
use irglot_syntax::{Diagnostics, Source, Span, limits, with_stack};

use crate::{Config, PrintError, PrintOptions, Program, Registry, Release, Result, parser, printer};

/// Takes a print of up to `limit` bytes.
struct Bounded {
    bytes: Vec<u8>,
    limit: usize,
}

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The program's print, as the text of its file.
pub(super) fn printed(program: &Program, registry: &Registry, options: &PrintOptions) -> Result<Arc<Source>> {
    let source = program.module.source();
    let limit =
        source.size().saturating_mul(64).saturating_add(limits::PRINTED_BYTES).min(limits::SOURCE_BYTES);
    let mut out = Bounded { bytes: Vec::new(), limit };
    printer::print(program, registry, options, &mut out).map_err(|error| match error {
        PrintError::Refused(reason) => reason,
        PrintError::Io(_) => limits::exceeded(Span::at(0), "bytes in the text of this bytecode", limit)
            .with_help("`irglot check` and `irglot print --elide-constants` need no such text"),
    })?;
    let text =
        String::from_utf8(out.bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
    Ok(Arc::new(source.with_text(text)))
}

impl Program {
    /// Parses a text that has this program's ops but not their locations, and gives them those.
    pub fn reread(&self, source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Self {
        let config =
            Config { strict: false, ..self.config.clone() }.release(self.release().max(Release::TODAY));
        let (mut module, mut extras) =
            parser::parse_file(source, self.module.context(), &config, diagnostics);
        let mut locations = Locations::default();
        locations.collect(self.module.body(), module.body());
        for (op, location) in locations.of_ops {
            module.set_location(op, location);
        }
        module.set_argument_locations(locations.of_arguments);
        extras.has_distinct_attrs |= self.extras.has_distinct_attrs;
        Self::new(module, &self.config, extras)
    }
}

#[derive(Default)]
struct Locations {
    of_ops: Vec<(OpId, Option<AttrId>)>,
    of_arguments: Vec<(ValueId, AttrId)>,
}

impl Locations {
    fn collect(&mut self, old: Block<'_>, new: Block<'_>) {
        let arguments = old.arguments().zip(new.arguments());
        self.of_arguments.extend(arguments.filter_map(|(old, new)| Some((new.id(), old.location()?.id()))));
        for (old, new) in old.ops().zip(new.ops()).filter(|(old, new)| old.name_id() == new.name_id()) {
            self.of_ops.push((new.id(), old.location().map(|location| location.id())));
            for (old, new) in old.regions().zip(new.regions()) {
                old.blocks().zip(new.blocks()).for_each(|(old, new)| with_stack(|| self.collect(old, new)));
            }
        }
    }
}

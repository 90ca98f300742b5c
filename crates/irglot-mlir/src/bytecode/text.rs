//! The text of a program that was read from bytecode. Messages and tools point into that.

use std::io;
use std::sync::Arc;

use irglot_ir::{Attr, AttrId, Block, Module, OpId, ValueId};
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
            .with_help("`irglot print --elide-constants` gives a smaller text"),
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
        let (mut module, extras) = parser::parse_file(source, self.module.context(), &config, diagnostics);
        let pairs = Pairs::of(&self.module, &module);
        for (old, new) in pairs.ops {
            module.set_location(new, self.module.op(old).location().map(Attr::id));
        }
        module.set_argument_locations(pairs.argument_locations);
        Self::new(module, &self.config, extras)
    }

    /// Prints it and parses that. With `elides`, large constants are in the ops' properties but not in the text.
    pub(super) fn through_text(
        &self,
        is_generic: bool,
        elides: bool,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let options = PrintOptions::default().generic(is_generic).elide_constants(elides);
        let mut text = self.reread(&printed(self, self.config.registry(), &options)?, diagnostics);
        if elides {
            for (old, new) in Pairs::of(&self.module, &text.module).ops {
                text.module.set_properties(new, self.module.op(old).properties_attr().map(Attr::id));
            }
            // Ops with one text may now differ.
            text.extras.template_ids.clear();
        }
        Ok(text)
    }
}

/// What corresponds in a module and in the parse of its print.
#[derive(Default)]
struct Pairs {
    ops: Vec<(OpId, OpId)>,
    /// Each new argument, with the location of the old.
    argument_locations: Vec<(ValueId, AttrId)>,
}

impl Pairs {
    fn of(old: &Module, new: &Module) -> Self {
        let mut pairs = Self::default();
        pairs.collect(old.body(), new.body());
        pairs
    }

    fn collect(&mut self, old: Block<'_>, new: Block<'_>) {
        let arguments = old.arguments().zip(new.arguments());
        self.argument_locations
            .extend(arguments.filter_map(|(old, new)| Some((new.id(), old.location()?.id()))));
        for (old, new) in old.ops().zip(new.ops()).filter(|(old, new)| old.name_id() == new.name_id()) {
            self.ops.push((old.id(), new.id()));
            for (old, new) in old.regions().zip(new.regions()) {
                old.blocks().zip(new.blocks()).for_each(|(old, new)| with_stack(|| self.collect(old, new)));
            }
        }
    }
}

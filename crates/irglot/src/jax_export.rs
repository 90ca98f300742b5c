//! The files of `jax.export`: a FlatBuffer around a portable artifact.

use std::ops::Range;

use irglot_syntax::{Diagnostic, Span};
use planus::errors::ErrorKind;
use planus::table_reader::Table;
use planus::{SliceWithStartOffset, TableRead};

irglot_syntax::codes! {
    /// A file of `jax.export` is cut short or damaged, or lacks what was asked for.
    EXPORT = "input/jax-export";
    /// A file of `jax.export` has another module than the one that was read.
    UNREAD_VJP = "input/unread-vjp";
}

/// The positions of the fields of the table `Exported`.
mod field {
    pub const SERIALIZATION_VERSION: usize = 0;
    pub const MODULE: usize = 13;
    pub const CALLING_CONVENTION_VERSION: usize = 14;
    pub const VJP: usize = 17;
}

struct Exported<'b>(Table<'b>);

impl<'b> TableRead<'b> for Exported<'b> {
    fn from_buffer(buffer: SliceWithStartOffset<'b>, offset: usize) -> Result<Self, ErrorKind> {
        Table::from_buffer(buffer, offset).map(Self)
    }
}

impl<'b> Exported<'b> {
    fn root(bytes: &'b [u8]) -> Option<Self> {
        Self::from_buffer(SliceWithStartOffset { buffer: bytes, offset_from_start: 0 }, 0).ok()
    }

    fn get<T: TableRead<'b>>(&self, field: usize, name: &'static str) -> planus::Result<Option<T>> {
        self.0.access(field, "Exported", name)
    }
}

/// Whether a file starts as an export. The format has no magic number, but its table comes first.
pub(crate) fn is_export(bytes: &[u8]) -> bool {
    Exported::root(bytes).is_some_and(|root| {
        let is_version = |field| matches!(root.get::<u16>(field, ""), Ok(Some(1..=255)));
        let has_module = matches!(root.get::<u32>(field::MODULE, ""), Ok(Some(_)));
        has_module
            && is_version(field::SERIALIZATION_VERSION)
            && is_version(field::CALLING_CONVENTION_VERSION)
    })
}

/// Where the module of the function is, or that of its VJP of this `order`. With it comes a note if the file has
/// the next order too.
pub(crate) fn module(bytes: &[u8], order: usize) -> Result<(Range<usize>, Option<Diagnostic>), Diagnostic> {
    let error = |message: String| Diagnostic::syntax(EXPORT, Span::at(0), message);
    let damaged = |found: planus::Error| {
        let (place, size) = (found.source_location, bytes.len());
        let (what, table) = (place.method, place.byte_offset);
        error(format!(
            "the export ends at byte {size}, and {what} of the table at byte {table} is not within it"
        ))
        .with_help("the input may have been cut short, as when its writer crashes or the disk fills")
    };
    let mut exported =
        Exported::root(bytes).ok_or_else(|| error("this is no file of `jax.export`".into()))?;
    for found in 0..order {
        let vjp = exported.get(field::VJP, "the VJP").map_err(damaged)?;
        exported = vjp.ok_or_else(|| error(format!("the export was serialized with `vjp_order={found}`")))?;
    }
    let module: &[u8] =
        exported.0.access_required(field::MODULE, "Exported", "the module").map_err(damaged)?;
    let start = module.as_ptr().addr() - bytes.as_ptr().addr();
    let note = exported.get::<Exported<'_>>(field::VJP, "the VJP").map_err(damaged)?.map(|_| {
        Diagnostic::syntax(
            UNREAD_VJP,
            Span::at(0),
            "the export also has this function's VJP, which was not read",
        )
        .with_help(format!("`--vjp {}` reads it", order + 1))
        .into_note()
    });
    Ok((start..start + module.len(), note))
}

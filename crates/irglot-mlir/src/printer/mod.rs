//! The printer.
//!
//! Aliases stand above the text that uses them, so a module is printed twice: a first pass, whose
//! text is dropped, only meets the types and attributes in the order that decides their aliases.

mod affine;
mod aliased_ops;
mod aliases;
mod attributes;
mod dense;
mod file;
mod item_map;
mod names;
mod ops;
mod parallel;
mod pieces;
mod templates;
mod text;
mod types;

use std::sync::Arc;
use std::{fmt, io};

pub(crate) use attributes::is_pretty_body;
pub(crate) use file::print;
use irglot_ir::{Attr, Context, NameId, Type, ValueId};
use irglot_syntax::Diagnostic;
pub use ops::RegionStyle;
pub(crate) use pieces::{Form, PiecePrinter, REGION_MARK, region_mark};
pub(crate) use text::quoted;

use crate::Registry;
use crate::program::Extras;
use crate::registry::Definitions;
use crate::signature::Signatures;

/// How to print. The default is the custom form, without locations and with all constants.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PrintOptions {
    generic: bool,
    debuginfo: bool,
    elide_constants: bool,
}

impl PrintOptions {
    /// Prints every op in the generic form.
    pub fn generic(self, generic: bool) -> Self {
        Self { generic, ..self }
    }

    /// Prints locations.
    pub fn debuginfo(self, debuginfo: bool) -> Self {
        Self { debuginfo, ..self }
    }

    /// Prints constants of over 16 elements as `dense_resource<__elided__>`, and drops resources.
    pub fn elide_constants(self, elide_constants: bool) -> Self {
        Self { elide_constants, ..self }
    }
}

/// Why a program was not printed.
#[derive(Debug)]
pub enum PrintError {
    /// It cannot be printed in that way.
    Refused(Diagnostic),
    /// The output could not be written.
    Io(io::Error),
}

impl fmt::Display for PrintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(diagnostic) => diagnostic.fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for PrintError {}

/// Writes MLIR text. Its public methods are the primitives that dialects print with; each returns
/// the printer, so that calls chain.
pub struct Printer<'m> {
    context: &'m Context,
    registry: &'m Registry,
    definitions: Definitions<'m>,
    options: PrintOptions,

    out: Vec<u8>,
    /// Where `out` is emptied into between ops. Without one, all text stays in `out`.
    sink: Option<&'m mut dyn io::Write>,
    flushes: usize,
    /// Types and attributes are cut short once `out` is this long.
    budget: usize,
    failure: Option<PrintError>,
    indent: usize,
    default_dialect: &'m str,

    /// For the shortcuts. Absent outside a file, and if they are off.
    extras: Option<&'m Extras>,
    /// Whether every op is known to have the parts that its definition declares.
    pub(crate) is_verified: bool,
    /// Whether other threads may print some of the ops.
    may_share: bool,
    /// Whether the text is to go into the source, whose regions and numbers of distinct attributes stay.
    prints_pieces: bool,
    names: Arc<names::Names>,
    /// The arguments that go by the names of other values.
    shadows: foldhash::HashMap<ValueId, names::Name>,
    templates: templates::Templates<'m>,
    aliases: aliases::Aliases,
    /// In the first pass, the signatures of the ops that were met.
    signatures: Signatures,
    type_texts: types::TypeTexts,
    /// The number that each distinct attribute is printed with.
    distinct_numbers: foldhash::HashMap<u64, usize>,
    /// In a helper, the ids of distinct attributes, each with where in `out` the main printer puts its number.
    unnumbered: Option<Vec<(usize, u64)>>,
    /// The keys of the resources that were referred to, in order and with repeats.
    resource_keys: Vec<NameId>,
    /// The self-referring types or attributes that are being printed, outermost first.
    open_recursions: Vec<Attr<'m>>,
}

impl<'m> Printer<'m> {
    fn new(context: &'m Context, registry: &'m Registry, options: PrintOptions, budget: usize) -> Self {
        Self {
            context,
            registry,
            definitions: Definitions::new(registry, context),
            options,
            out: Vec::new(),
            sink: None,
            flushes: 0,
            budget,
            failure: None,
            indent: 0,
            default_dialect: "builtin",
            extras: None,
            is_verified: false,
            may_share: false,
            prints_pieces: false,
            names: Arc::default(),
            shadows: foldhash::HashMap::default(),
            templates: templates::Templates::default(),
            aliases: aliases::Aliases::default(),
            signatures: Signatures::default(),
            type_texts: types::TypeTexts::default(),
            distinct_numbers: foldhash::HashMap::default(),
            unnumbered: None,
            resource_keys: Vec::new(),
            open_recursions: Vec::new(),
        }
    }

    /// The context of what is printed.
    pub fn context(&self) -> &'m Context {
        self.context
    }

    /// The known dialects.
    pub fn registry(&self) -> &'m Registry {
        self.registry
    }

    /// Whether locations are printed.
    pub fn prints_locations(&self) -> bool {
        self.options.debuginfo
    }

    /// Prints the inside of a type or attribute that may refer to itself by `key`.
    pub fn with_open(&mut self, key: Attr<'m>, print: impl FnOnce(&mut Self)) -> &mut Self {
        self.open_recursions.push(key);
        print(self);
        self.open_recursions.pop();
        self
    }

    /// Whether this is inside [`with_open`](Self::with_open) for `key`.
    pub fn is_open(&self, key: Attr<'m>) -> bool {
        self.open_recursions.contains(&key)
    }

    fn is_over_budget(&self) -> bool {
        self.out.len() > self.budget
    }
}

/// The most text for one type or attribute outside a file, and in a message.
const LONGEST_TEXT: usize = 1 << 20;
const LONGEST_SHORT_TEXT: usize = 200;

fn text_of<'m>(
    context: &'m Context,
    registry: &'m Registry,
    budget: usize,
    print: impl for<'p> FnOnce(&'p mut Printer<'m>) -> &'p mut Printer<'m>,
) -> String {
    let options = PrintOptions::default().elide_constants(budget == LONGEST_SHORT_TEXT);
    let mut printer = Printer::new(context, registry, options, budget);
    print(&mut printer);
    let mut text = String::from_utf8_lossy(&printer.out[..printer.out.len().min(budget)]).into_owned();
    if printer.is_over_budget() {
        text.push('…');
    }
    text
}

/// A type as text, without aliases. Past a megabyte it is cut short.
pub fn type_text(ty: Type<'_>, registry: &Registry) -> String {
    text_of(ty.context(), registry, LONGEST_TEXT, |printer| printer.ty(ty))
}

/// An attribute as text, without aliases. Past a megabyte it is cut short.
pub fn attr_text(attr: Attr<'_>, registry: &Registry) -> String {
    text_of(attr.context(), registry, LONGEST_TEXT, |printer| printer.attr(attr))
}

pub(crate) fn short_type_text(ty: Type<'_>, registry: &Registry) -> String {
    text_of(ty.context(), registry, LONGEST_SHORT_TEXT, |printer| printer.ty(ty))
}

pub(crate) fn short_attr_text(attr: Attr<'_>, registry: &Registry) -> String {
    text_of(attr.context(), registry, LONGEST_SHORT_TEXT, |printer| printer.attr(attr))
}

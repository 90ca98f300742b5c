//! The parser. It always gives a module: an instruction with an error becomes [`Opcode::Invalid`].

mod asynchronous;
mod attributes;
mod computation;
mod header;
mod instruction;
mod interning;
mod lexer;
mod lines;
mod literal;
mod lookahead;
mod recovery;
mod scope;
mod shape;
mod sharding;
mod table;
mod templates;
mod values;

use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::ValueId;
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use self::lexer::{Lexer, Reader};
pub(crate) use self::lexer::{is_word_byte, starts_word};
use self::lookahead::Lookahead;
pub(crate) use self::scope::replacement_for;
use self::scope::{NameHasher, Scope};
use self::table::Table;
use self::templates::Templates;
use crate::codes::{EMPTY, NO_MODERN_FORM, OLD_SYNTAX};
use crate::names::UniqueNames;
use crate::{ComputationId, Metadata, Module};

type Parsed<T> = Result<T, Diagnostic>;

/// How many of the latest names an undefined one is compared with, to suggest one.
const SUGGESTED_NAMES: usize = 1000;

/// Which syntax to accept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// Today's, and with a warning that of 2018.
    #[default]
    Any,
    /// Only what today's XLA reads.
    Current,
    /// That of October 2018.
    Of2018,
}

/// Reads a module, a list of computations, or a lone instruction. Call [`Module::verify`] next.
pub fn parse(source: Arc<Source>, syntax: Syntax, diagnostics: &mut Diagnostics) -> Module {
    parse_text(Module::new(source), syntax, false, diagnostics)
}

/// As [`parse`], but every instruction is parsed, and later verified, by itself and on one thread.
pub fn parse_without_shortcuts(source: Arc<Source>, syntax: Syntax, diagnostics: &mut Diagnostics) -> Module {
    let mut module = Module::new(source);
    module.takes_shortcuts = false;
    parse_text(module, syntax, false, diagnostics)
}

pub(crate) fn parse_text(
    module: Module,
    syntax: Syntax,
    is_embedded: bool,
    diagnostics: &mut Diagnostics,
) -> Module {
    let source = Arc::clone(module.source());
    let errors_before = diagnostics.error_count();
    let mut parser = Parser {
        lexer: Lexer::new(source.text()),
        module,
        diagnostics,
        syntax,
        is_embedded,
        scope: Scope::default(),
        hasher: NameHasher::default(),
        computations: Table::new(source.text()),
        last_callee: Span::default(),
        computation_names: UniqueNames::default(),
        shapes: interning::Shapes::default(),
        spelled_shapes: Table::new(source.text()),
        lists: HashMap::default(),
        operands: Vec::new(),
        operand_spans: Vec::new(),
        inferred_parts: 0,
        has_async: false,
        has_origins: false,
    };
    parser.module.reserve_for_source();
    let hasher = parser.hasher.clone();
    Lookahead::run(source.text(), &hasher, |lookahead| parser.source(&mut Templates::new(lookahead)));
    parser.module.is_damaged = parser.diagnostics.error_count() > errors_before;
    parser.module
}

/// Decodes the braces after `metadata=`.
pub(crate) fn metadata(text: &str) -> Option<Metadata<'_>> {
    Lexer::new(text).metadata().ok()
}

struct Parser<'s, 'd> {
    lexer: Lexer<'s>,
    module: Module,
    diagnostics: &'d mut Diagnostics,
    syntax: Syntax,
    /// Whether the text is a string in another module's header.
    is_embedded: bool,
    /// The computation being read.
    scope: Scope,
    hasher: NameHasher,
    computations: Table<'s, ComputationId>,
    /// Where the name of a called computation was last read.
    last_callee: Span,
    computation_names: UniqueNames<'s>,
    shapes: interning::Shapes,
    spelled_shapes: Table<'s, crate::module::ShapeId>,
    lists: HashMap<attributes::Spelling<'s>, crate::module::ListId>,
    /// The operands of the instructions being read, innermost last.
    operands: Vec<ValueId>,
    operand_spans: Vec<Span>,
    /// The size of all shapes that were left out, which can double with each line.
    inferred_parts: usize,
    has_async: bool,
    has_origins: bool,
}

impl<'s> Reader<'s> for Parser<'s, '_> {
    #[inline]
    fn lexer(&mut self) -> &mut Lexer<'s> {
        &mut self.lexer
    }
}

impl Parser<'_, '_> {
    /// source ::= header? computation+ | instruction
    fn source(&mut self, templates: &mut Templates<'_>) {
        let has_header = self.header();
        if has_header || self.at_computation() {
            while !self.lexer.at_end() && !self.diagnostics.is_full() {
                self.computation(templates);
            }
        } else if !self.lexer.at_end() {
            self.lone_instruction();
        }
        let last = self.module.computations().next_back().map(|last| last.id());
        let Some(entry) = self.module.entry.or(last) else {
            if !self.diagnostics.has_errors() {
                let end = Span::at(self.lexer.start());
                self.diagnostics.push(Diagnostic::syntax(EMPTY, end, "there is no computation in the text"));
            }
            return;
        };
        self.module.entry = Some(entry);
        if self.module.name.is_empty() {
            self.module.name = format!("module_{}", self.module.computation(entry).name());
        }
        if self.has_async {
            self.link_async_chains();
        }
    }

    /// Notes that `what`, at `span`, is the syntax of 2018.
    fn old_syntax(&mut self, span: Span, what: &str) -> Parsed<()> {
        let finding = || Diagnostic::syntax(OLD_SYNTAX, span, format!("{what} is the syntax of 2018"));
        match self.syntax {
            Syntax::Current => return Err(finding().with_help("read the file as `hlo-2018`")),
            Syntax::Any if !self.module.uses_2018_syntax => {
                let help = "today's XLA refuses it; `irglot print` gives today's form";
                self.diagnostics.push(finding().with_help(help).into_warning());
            }
            _ => {}
        }
        self.module.uses_2018_syntax = true;
        Ok(())
    }

    /// Like [`old_syntax`](Self::old_syntax), for something that cannot be upgraded.
    fn obsolete(&mut self, span: Span, what: &str) -> Parsed<()> {
        self.module.uses_2018_syntax = true;
        self.old_syntax(span, what)?;
        let message = format!("{what} has no form in today's HLO, and is kept as it is");
        self.diagnostics.push(Diagnostic::syntax(NO_MODERN_FORM, span, message).into_warning());
        Ok(())
    }
}

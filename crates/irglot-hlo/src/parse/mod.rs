//! The parser. It always gives a module: an instruction with an error becomes [`Opcode::Invalid`].

mod asynchronous;
mod attributes;
mod computation;
mod header;
mod instruction;
mod lexer;
mod literal;
mod recovery;
mod shape;
mod sharding;
mod values;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Context, NameId, ValueId};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span};

use self::computation::Scope;
use self::lexer::{Lexer, Reader};
use crate::codes::{EMPTY, NO_MODERN_FORM, OLD_SYNTAX};
use crate::names::UniqueNames;
use crate::{ComputationId, Metadata, Module, Opcode};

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
    parse_text(source, syntax, false, diagnostics)
}

fn parse_text(
    source: Arc<Source>,
    syntax: Syntax,
    is_embedded: bool,
    diagnostics: &mut Diagnostics,
) -> Module {
    let context = Arc::new(Context::new());
    let errors_before = diagnostics.error_count();
    let mut parser = Parser {
        lexer: Lexer::new(source.text()),
        module: Module::new(irglot_ir::Module::new(Arc::clone(&context), Arc::clone(&source))),
        context: &context,
        diagnostics,
        syntax,
        is_embedded,
        scope: Scope::default(),
        computations: HashMap::default(),
        computation_names: UniqueNames::default(),
        shapes: shape::Shapes::default(),
        lists: HashMap::default(),
        valid_metadata: HashSet::default(),
        op_names: vec![None; Opcode::ALL.len() + 1],
        operands: Vec::new(),
        operand_spans: Vec::new(),
        inferred_parts: 0,
        has_async: false,
        has_origins: false,
    };
    parser.module.ir.reserve_for_source();
    parser.source();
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
    context: &'s Context,
    diagnostics: &'d mut Diagnostics,
    syntax: Syntax,
    /// Whether the text is a string in another module's header.
    is_embedded: bool,
    /// The computation being read.
    scope: Scope,
    computations: HashMap<&'s str, ComputationId>,
    computation_names: UniqueNames<'s>,
    shapes: shape::Shapes<'s>,
    lists: HashMap<attributes::Spelling<'s>, crate::module::ListId>,
    valid_metadata: HashSet<&'s [u8]>,
    /// Indexed by opcode.
    op_names: Vec<Option<NameId>>,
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
    fn source(&mut self) {
        let has_header = self.header();
        if has_header || self.at_computation() {
            while !self.lexer.at_end() && !self.diagnostics.is_full() {
                self.computation();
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

//! Attributes and types that stand alone, as bytecode stores some.

use std::sync::Arc;

use irglot_ir::{Attr, Context, Module, Type};
use irglot_syntax::{Source, Span};

use super::Parser;
use crate::{Config, Result};

/// Reads spans of one source, in any order.
pub(crate) struct Snippets<'c>(Parser<'c>);

impl<'c> Snippets<'c> {
    pub fn new(source: &'c Arc<Source>, context: &'c Context, config: &'c Config) -> Self {
        // Types and attributes add nothing to the module.
        let unused = Module::new(Arc::default(), Arc::clone(source));
        Self(Parser::with_module(source, context, config, unused))
    }

    pub fn attr(&mut self, span: Span) -> Result<Attr<'c>> {
        self.read(span, Parser::attr)
    }

    pub fn ty(&mut self, span: Span) -> Result<Type<'c>> {
        self.read(span, Parser::ty)
    }

    fn read<T>(&mut self, span: Span, parse: impl FnOnce(&mut Parser<'c>) -> Result<T>) -> Result<T> {
        let parser = &mut self.0;
        parser.first_distinct_id = (span.start() as u64 + 1) << 30;
        parser.resume_at(span.start());
        let value = parse(parser)?;
        if parser.previous_end == span.end() { Ok(value) } else { Err(parser.expected("the end")) }
    }
}

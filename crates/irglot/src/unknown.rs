//! The MLIR dialects that a document uses and has no definition of.

use std::collections::BTreeMap;

use irglot_fmt::TokenKind;
use irglot_syntax::{Diagnostic, Span};

use crate::{Document, Language};

irglot_syntax::codes! {
    /// A dialect has no definition, and the project does not say that it is opaque.
    UNKNOWN_DIALECT = "config/unknown-dialect";
}

/// How a document uses a dialect.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DialectUse {
    /// The name of its first op, or else of its first type or attribute.
    pub first: Span,
    /// The number of its ops.
    pub ops: usize,
}

impl Document {
    /// The MLIR dialects without a definition that it has ops, types or attributes of.
    pub fn unknown_dialects(&self) -> BTreeMap<&str, DialectUse> {
        let mut unknown = BTreeMap::new();
        if self.language().current() != Language::Mlir {
            return unknown;
        }
        let dialects = self.options.dialects.clone().unwrap_or_default();
        let mut note = |dialect, first, ops| {
            if dialects.registry().dialect(dialect).is_none() {
                unknown.entry(dialect).or_insert(DialectUse { first, ops: 0 }).ops += ops;
            }
        };
        for op in self.ir().walk() {
            op.name().split_once('.').inspect(|(dialect, _)| note(*dialect, op.name_span(), 1));
        }
        // The IR has nothing of the types and attributes in an opaque op.
        let text = self.source().text();
        let tokens = Language::Mlir.tokens(text, Span::new(0, text.len()));
        for token in tokens.filter(|token| token.kind == TokenKind::Name) {
            let Some(name) = text[token.span.range()].strip_prefix(['!', '#']) else { continue };
            let has_body = text[token.span.end()..].starts_with('<');
            let dialect = name.split_once('.').map(|(dialect, _)| dialect).or(has_body.then_some(name));
            dialect.inspect(|dialect| note(*dialect, token.span, 0));
        }
        unknown
    }

    /// For each dialect that a warning names as opaque, the number of ops that were read so.
    pub fn opaque_dialects(&self) -> BTreeMap<&str, usize> {
        let warnings = self.diagnostics.iter().filter(|found| Self::is_about_opaque_ops(found));
        let mut counts: BTreeMap<_, _> = warnings.map(|found| (self.dialect_at(found.span()), 0)).collect();
        if !counts.is_empty() {
            for op in self.ir().walk().filter(|op| op.is_opaque()) {
                counts.entry(op.dialect()).and_modify(|count| *count += 1);
            }
        }
        counts
    }

    /// Whether a diagnostic is the warning that a dialect's ops were read as opaque.
    pub fn is_about_opaque_ops(diagnostic: &Diagnostic) -> bool {
        diagnostic.code() == irglot_mlir::codes::OPAQUE && !diagnostic.is_error()
    }

    /// The dialect of the op whose name is at `span`.
    fn dialect_at(&self, span: Span) -> &str {
        let written = self.source().slice(span).split_once('.').map(|(dialect, _)| dialect);
        written
            .or_else(|| Some(self.ir().walk().find(|op| op.name_span() == span)?.dialect()))
            .unwrap_or_default()
    }

    /// Drops the warnings about the dialects that are `expected`, and adds an error for each other unknown one.
    pub(crate) fn expect_opaque(&mut self, expected: &[String]) {
        let is_expected = |dialect: &str| expected.iter().any(|name| name == dialect);
        let mut unknown = self.unknown_dialects();
        unknown.retain(|dialect, _| !is_expected(dialect));
        let dialects = self.options.dialects.clone().unwrap_or_default();
        let error = |(&dialect, used): (&&str, &DialectUse)| {
            let message = format!("there is no dialect `{dialect}`");
            let names = dialects.registry().names().into_iter().chain(expected.iter().map(String::as_str));
            let help = "if it is meant, add it to `opaque` in irglot.toml, or its definition to `dialects`";
            Diagnostic::verify(UNKNOWN_DIALECT, used.first, message)
                .with_help(help)
                .with_suggestion(dialect, names)
        };
        let is_settled = |found: &Diagnostic| {
            let dialect = Self::is_about_opaque_ops(found).then(|| self.dialect_at(found.span()));
            dialect.is_some_and(|dialect| is_expected(dialect) || unknown.contains_key(dialect))
        };
        let kept = self.diagnostics.iter().filter(|found| !is_settled(found)).cloned();
        let mut diagnostics: Vec<_> = kept.chain(unknown.iter().map(error)).collect();
        diagnostics.sort_by_key(|found| found.span().start());
        self.diagnostics = diagnostics;
    }
}

//! One warning about the opaque ops of a whole run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use irglot::{Diagnostic, Document, Source};
use irglot_syntax::counted;

/// The dialects that the warning names.
const NAMED: usize = 12;

/// The ops that documents have read as opaque.
#[derive(Default)]
pub struct OpaqueOps {
    counts: BTreeMap<String, usize>,
    /// The first warning that this stands for.
    first: Option<(Arc<Source>, Diagnostic)>,
}

impl OpaqueOps {
    /// Counts a document's, and gives its other diagnostics.
    pub fn take_from(&mut self, document: &Document) -> Vec<Diagnostic> {
        let (warnings, others): (Vec<_>, _) =
            document.diagnostics().iter().cloned().partition(Document::is_about_opaque_ops);
        let counts =
            document.opaque_dialects().into_iter().map(|(dialect, count)| (dialect.to_owned(), count));
        let first = warnings.into_iter().next().map(|first| (Arc::clone(document.source()), first));
        self.add(Self { counts: counts.collect(), first });
        others
    }

    pub fn add(&mut self, other: Self) {
        for (dialect, count) in other.counts {
            *self.counts.entry(dialect).or_default() += count;
        }
        self.first = self.first.take().or(other.first);
    }

    /// The warning, at the first such op.
    pub fn warning(self) -> Option<(Arc<Source>, Diagnostic)> {
        let (source, first) = self.first?;
        let mut counts: Vec<(String, usize)> = self.counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let mut named: Vec<String> =
            counts.iter().take(NAMED).map(|(dialect, count)| format!("{count} of `{dialect}`")).collect();
        named.extend(
            (counts.len() > NAMED).then(|| format!("and {}", counted(counts.len() - NAMED, "more dialect"))),
        );
        let ops = counted(counts.iter().map(|(_, count)| count).sum(), "op");
        let message = format!("{ops} had no definition, and went unchecked: {}", named.join(", "));
        let help =
            "`irglot init` lists such dialects in irglot.toml, and `irglot dialect import` defines one";
        Some((source, Diagnostic::syntax(first.code(), first.span(), message).with_help(help).into_warning()))
    }
}

//! Text that stays in its source.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Source, Span};

/// Text that stays in its source, to be decoded when asked for. Excerpts compare by their text.
#[derive(Clone, Debug)]
pub struct Excerpt {
    source: Arc<Source>,
    span: Span,
}

impl Excerpt {
    /// The text of `span` in `source`.
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    /// The text.
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }

    /// Where the text is. Of equal excerpts, an interner keeps only the first.
    pub fn span(&self) -> Span {
        self.span
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Eq for Excerpt {}

impl Hash for Excerpt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text().hash(state);
    }
}

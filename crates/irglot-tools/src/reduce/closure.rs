//! What a text leaves undefined. Among opaque ops the reader cannot tell, so it accepts such a text.

use foldhash::{HashMap, HashSet};

use crate::index::Index;
use crate::scan::own_tokens;

#[derive(Default)]
pub(super) struct LooseEnds {
    /// The values, aliases and symbols that opaque text uses and nothing defines.
    undefined: HashSet<String>,
    /// For each name of opaque ops, the most arguments that one has. A value that is used before a region and defined
    /// nowhere reads as one more.
    arguments: HashMap<String, usize>,
}

impl LooseEnds {
    pub fn of(index: &Index<'_>) -> Self {
        let (mut ends, source) = (Self::default(), index.module().source());
        let aliases = index.aliases();
        let mut defined: HashSet<&str> = aliases.iter().map(|alias| alias.name).collect();
        defined.extend(
            index.ops.iter().filter(|&&op| index.is_global(op)).filter_map(|&op| index.symbol_name(op)),
        );
        let comment = index.comment_start();
        let in_aliases =
            aliases.iter().flat_map(|alias| crate::scan::tokens(source.text(), alias.span, comment));
        for token in index.ops.iter().flat_map(|&op| own_tokens(op, comment)).chain(in_aliases) {
            // A dialect's own type or attribute has a dot in its name.
            let is_alias = token.text.starts_with(['#', '!']) && !token.text.contains('.');
            let name = token.text.strip_prefix('@').map(|name| name.trim_matches('"'));
            let name = name.or(is_alias.then_some(token.text)).filter(|name| !defined.contains(name));
            ends.undefined.extend(name.map(str::to_owned));
        }
        for &op in index.ops.iter().filter(|op| op.is_opaque()) {
            let undefined =
                op.operands().zip(op.operand_spans()).filter(|(value, _)| value.block().is_none());
            ends.undefined.extend(undefined.map(|(_, &span)| source.slice(span).to_owned()));
            let most = ends.arguments.entry(op.name().to_owned()).or_default();
            *most = op.regions().map(|region| region.arguments().len()).fold(*most, usize::max);
        }
        ends
    }

    /// Whether it has none that `other` lacks.
    pub fn is_within(&self, other: &Self) -> bool {
        self.undefined.is_subset(&other.undefined)
            && self
                .arguments
                .iter()
                .all(|(name, count)| other.arguments.get(name).is_some_and(|most| count <= most))
    }
}

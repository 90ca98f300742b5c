//! Renames, unless that would change the meaning.

use gen_lsp_types::{Position, Range, TextEdit, WorkspaceEdit};
use irglot::{Diagnostic, Span};

use crate::file::{File, Part};
use crate::mentions::SIGILS;
use crate::names::Named;
use crate::navigation::named;

/// The name that would be replaced. Each mention keeps its sigil.
pub fn prepare(file: &File, position: Position) -> Option<Range> {
    let (part, named) = named(file, position).filter(|(_, named)| named.definition().is_some())?;
    Some(file.range(part, named.mention.name))
}

pub fn edits(file: &File, position: Position, name: &str) -> Result<WorkspaceEdit, String> {
    const NOTHING: &str = "there is no value, symbol, block or alias here";
    let (part, named) = named(file, position).ok_or(NOTHING)?;
    let spans: Vec<Span> = named.mentions().into_iter().map(|mention| mention.name).collect();
    let first = spans.first().ok_or(NOTHING)?;

    let name = name.trim_start_matches(SIGILS);
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || "_.$-".contains(character);
    if name.is_empty() || !name.chars().all(is_in_name) {
        return Err(format!("`{name}` cannot be a name"));
    }

    let renamed = file.edited(part, &spans, name);
    if let Some(error) = added_error(part, &renamed) {
        return Err(format!("with this name, {}", error.message()));
    }
    // Where names may shadow each other, a clash is no error, but uses go to another definition.
    if Named::at(&renamed, first.start()).is_none_or(|named| named.mentions().len() != spans.len()) {
        return Err(format!("with the name `{name}`, some uses would mean something else"));
    }
    let edits = spans.into_iter().map(|span| TextEdit::new(file.range(part, span), name.to_owned()));
    Ok(WorkspaceEdit {
        changes: Some([(file.uri.clone(), edits.collect())].into()),
        ..WorkspaceEdit::default()
    })
}

fn added_error<'p>(old: &Part, new: &'p Part) -> Option<&'p Diagnostic> {
    let errors = |part: &'_ Part, like: &Diagnostic| {
        let all = part.document.diagnostics().iter().chain(part.document.expected_errors());
        all.filter(|found| found.code() == like.code()).count()
    };
    let mut found = new.document.diagnostics().iter();
    found.find(|found| found.is_error() && errors(new, found) > errors(old, found))
}

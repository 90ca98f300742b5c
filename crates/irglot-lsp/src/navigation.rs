//! Hover, definition, references and rename.

use irglot::Span;
use serde_json::{Value, json};

use crate::file::File;
use crate::names::Named;

/// More of a definition's line than this is no help in a pop-up.
const LONGEST_SHOWN: usize = 400;

pub fn hover(file: &File, params: &Value) -> Option<Value> {
    let (part, offset) = file.part_at(params)?;
    let (document, source) = (&part.document, part.document.source());
    let (span, shown) = match Named::at(part, offset) {
        Some(named) => match named.value() {
            Some(value) => {
                (named.span, format!("{}: {}", source.slice(named.span), document.type_text(value.ty())))
            }
            None => (named.span, source.slice(source.line_at(named.definition?.start())).trim().to_owned()),
        },
        None => {
            let op = document.ir().walk().filter(|op| op.name_span().contains(offset)).last()?;
            let list = |values: irglot::ir::Values<'_>| {
                values.types().map(|ty| document.type_text(ty)).collect::<Vec<_>>().join(", ")
            };
            (op.name_span(), format!("{}: ({}) -> ({})", op.name(), list(op.operands()), list(op.results())))
        }
    };
    let shown = shown[..shown.floor_char_boundary(LONGEST_SHOWN)].replace('`', "'");
    let markdown = format!("```{}\n{shown}\n```", document.language().current());
    Some(json!({"contents": {"kind": "markdown", "value": markdown}, "range": file.range(part, span)}))
}

pub fn definition(file: &File, params: &Value) -> Option<Value> {
    let (part, offset) = file.part_at(params)?;
    Some(file.location(part, Named::at(part, offset)?.definition?))
}

pub fn references(file: &File, params: &Value) -> Option<Value> {
    let (part, offset) = file.part_at(params)?;
    let named = Named::at(part, offset)?;
    let has_definition = params["context"]["includeDeclaration"] == true;
    let wanted = named
        .mentions(&part.document)
        .into_iter()
        .filter(|&span| has_definition || Some(span) != named.definition);
    Some(wanted.map(|span| file.location(part, span)).collect())
}

pub fn rename(file: &File, params: &Value) -> Result<Value, String> {
    const SIGILS: [char; 5] = ['%', '@', '^', '#', '!'];
    let found = file.part_at(params).and_then(|(part, offset)| Some((part, Named::at(part, offset)?)));
    let (part, named) = found.ok_or("there is no value, symbol, block or alias here")?;
    let name = params["newName"].as_str().unwrap_or_default().trim_start_matches(SIGILS);
    if name.is_empty()
        || !name.chars().all(|character| character.is_ascii_alphanumeric() || "_.$-".contains(character))
    {
        return Err(format!("`{name}` cannot be a name"));
    }
    // Each mention keeps its sigil.
    let without_sigil = |span: Span| {
        Span::new(span.start() + usize::from(part.text()[span.range()].starts_with(SIGILS)), span.end())
    };
    let spans: Vec<Span> = named.mentions(&part.document).into_iter().map(without_sigil).collect();

    let errors =
        |document: &irglot::Document| document.diagnostics().iter().filter(|found| found.is_error()).count();
    let renamed = file.parse_edited(part, spans.iter().map(|&span| (span, name)));
    if let Some(error) = renamed
        .diagnostics()
        .iter()
        .find(|found| found.is_error() && errors(&renamed) > errors(&part.document))
    {
        return Err(format!("with this name, {}", error.message()));
    }
    let edits: Vec<Value> =
        spans.into_iter().map(|span| json!({"range": file.range(part, span), "newText": name})).collect();
    Ok(json!({"changes": {&file.uri: edits}}))
}

//! Makes sure that an imported definition loads.

use std::collections::HashMap;

use irglot::{Dialects, LoadError, Source};
use irglot_notation::{Dialect, Expr, OpDefinition, ParametricDefinition, Syntax};

use crate::status::Failure;

/// The keyword and the name of a definition's first faulty item, with the fault.
fn first_fault(dialect: &Dialect) -> Result<Option<([String; 2], String)>, Failure> {
    let text = dialect.to_string();
    let Err(error) = Dialects::new().load_sources(vec![Source::new("the import", text.as_str())]) else {
        return Ok(None);
    };
    let LoadError::Invalid { diagnostic, source, .. } = &error else { return Err(error.into()) };
    let up_to_fault = &text[..source.line_at(diagnostic.span().start()).end()];
    let head = up_to_fault.lines().rfind(|line| line.starts_with(char::is_alphabetic)).unwrap_or_default();
    let mut words = head.split_whitespace().map(str::to_owned);
    Ok(Some(([(); 2].map(|()| words.next().unwrap_or_default()), diagnostic.message().to_owned())))
}

/// Takes from an op what a fault is most likely in, more with each attempt. Says whether it is still an op.
fn weaken_op(op: &mut OpDefinition, attempt: usize) -> bool {
    op.syntax = Syntax::Custom;
    if attempt > 0 {
        op.relations.clear();
        op.traits.retain(|it| it.as_word().is_some());
        let fields = op.operands.iter_mut().chain(&mut op.results).chain(&mut op.regions);
        fields.for_each(|field| field.constraint = Expr::name("unchecked"));
        for attribute in &mut op.attributes {
            (attribute.constraint, attribute.default) = (Expr::name("unchecked"), None);
            (attribute.optional, attribute.native) = (true, false);
        }
    }
    attempt < 2
}

fn make_opaque(items: &mut Vec<ParametricDefinition>, name: &str, attempt: usize) {
    for item in items.iter_mut().filter(|item| item.name == name) {
        (item.syntax, item.parameters) = (Syntax::Custom, Vec::new());
    }
    items.retain(|item| item.name != name || attempt == 0);
}

/// Makes each item opaque that does not load, and says what was wrong with it.
pub fn make_loadable(dialect: &mut Dialect) -> Result<Vec<String>, Failure> {
    let (mut attempts, mut faults) = (HashMap::new(), Vec::new());
    while let Some((item, fault)) = first_fault(dialect)? {
        let attempt: usize = *attempts.entry(item.clone()).and_modify(|count| *count += 1).or_default();
        let [keyword, name] = &item;
        match keyword.as_str() {
            "op" if attempt <= 2 => dialect.ops.retain_mut(|op| op.name != *name || weaken_op(op, attempt)),
            "type" if attempt <= 1 => make_opaque(&mut dialect.types, name, attempt),
            "attribute" if attempt <= 1 => make_opaque(&mut dialect.attributes, name, attempt),
            "enum" if attempt == 0 => dialect.enums.retain(|it| it.name != *name),
            "constraint" if attempt <= 1 => dialect.constraints.retain_mut(|(own, constraint)| {
                if own == name {
                    *constraint = Expr::name("unchecked");
                }
                own != name || attempt == 0
            }),
            _ => return Err(Failure::new(format!("the dialect cannot be written as a definition: {fault}"))),
        }
        faults.extend((attempt == 0).then(|| format!("{keyword} {name}: not carried over: {fault}")));
    }
    Ok(faults)
}

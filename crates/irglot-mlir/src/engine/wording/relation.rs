//! A relation as what an op needs: `element($a) == element($b)` is "`a` and `b` to have the same element type".

use irglot_notation::Expr;

use super::{constraint, listed};
use crate::engine::compiler::Library;

/// The words that follow "needs".
#[cold]
pub(in crate::engine) fn relation(library: &Library, relation: &Expr) -> String {
    let each = |parts: &[Expr]| {
        // ODS often states an equation in both directions.
        let mut parts: Vec<&Expr> = parts.iter().collect();
        parts.dedup_by(
            |a, b| matches!((a, b), (Expr::Equal(a), Expr::Equal(b)) if a.iter().eq(b.iter().rev())),
        );
        parts.into_iter().map(|part| self::relation(library, part)).collect::<Vec<_>>()
    };
    match (relation, relation.as_call()) {
        (Expr::Equal(sides), _) => equation(sides),
        (Expr::All(parts), _) => each(parts).join(" and "),
        (Expr::Any(parts), _) => each(parts).join(", or else "),
        (_, Some(("is", [subject, wanted]))) => {
            format!("{} to be {}", owner(subject), constraint(library, wanted))
        }
        (_, Some(("not", [inner]))) => self::relation(library, inner).replacen(" to ", " not to ", 1),
        _ => format!("`{relation}`"),
    }
}

fn equation(sides: &[Expr]) -> String {
    let aspects: Option<Vec<_>> = sides.iter().map(aspect).collect();
    match aspects.filter(|aspects| aspects.iter().all(|it| it.0 == aspects[0].0)) {
        Some(aspects) => {
            let owners: Vec<String> = aspects.iter().map(|(_, subject)| owner(subject)).collect();
            format!("{} to have the same {}", listed(&owners, "and"), aspects[0].0)
        }
        None => format!("{} to be the same", listed(&sides.iter().map(term).collect::<Vec<_>>(), "and")),
    }
}

/// What a type expression takes, and of what.
fn aspect(expr: &Expr) -> Option<(&'static str, &Expr)> {
    let Some((name, [subject])) = expr.as_call() else {
        return matches!(expr, Expr::Variable(_)).then_some(("type", expr));
    };
    let aspect = match name {
        "element" => "element type",
        "shape" => "shape",
        "rank" => "rank",
        "element_count" => "number of elements",
        "count" => "number of values",
        "inputs" => "input types",
        "results" => "result types",
        _ => return None,
    };
    Some((aspect, subject))
}

/// A part of the op by its name, or else a [`term`].
fn owner(expr: &Expr) -> String {
    match expr {
        Expr::Variable(name) => format!("`{name}`"),
        _ => term(expr),
    }
}

/// A type expression: "the element type of `a`".
pub(in crate::engine) fn term(expr: &Expr) -> String {
    if let Some((aspect, subject)) = aspect(expr) {
        return format!("the {aspect} of {}", owner(subject));
    }
    match expr.as_call() {
        Some(("with_element", [ty, element])) => format!("{} in the shape of {}", term(element), owner(ty)),
        Some(("drop_first_dimension", [ty])) => format!("{} without its first dimension", owner(ty)),
        Some(("repeat", [ty, count])) => format!("{}, as often as {}", term(ty), term(count)),
        Some(("parameter", [ty, name])) => format!("the `{name}` of {}", owner(ty)),
        Some(("custom", [_, ty])) => format!("the type that follows from {}", owner(ty)),
        Some((wrapper, [ty])) => format!("a `{wrapper}` of {}", term(ty)),
        Some((scalar, _)) => format!("`{scalar}`"),
        None => expr.to_string(),
    }
}

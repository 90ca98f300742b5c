//! Says in words what a definition says in its notation, for messages.

mod constraint;
mod relation;

use irglot_notation::Expr;

pub(super) use constraint::constraint;
pub(super) use relation::{relation, term};

/// `a`, `a or b`, `a, b or c`.
pub(super) fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => {
            // A comma keeps the last item apart from a list inside another.
            let has_lists = items.iter().any(|item| item.contains(" or ") || item.contains(" and "));
            format!("{}{} {conjunction} {last}", others.join(", "), if has_lists { "," } else { "" })
        }
    }
}

/// `2`, `2, 4 or 8`, `1 to 3`, `at least 1`.
pub(super) fn numbers(allowed: &[Expr]) -> String {
    let each = allowed.iter().map(|allowed| match *allowed {
        Expr::Range(Some(low), Some(high)) => format!("{low} to {high}"),
        Expr::Range(Some(low), None) => format!("at least {low}"),
        Expr::Range(None, Some(high)) => format!("at most {high}"),
        _ => allowed.to_string(),
    });
    listed(&each.collect::<Vec<_>>(), "or")
}

/// [`numbers`] of something: `1 block`, `at least 2 blocks`.
pub(super) fn numbers_of(allowed: &[Expr], noun: &str) -> String {
    let numbers = numbers(allowed);
    let is_one = numbers.rsplit(' ').next() == Some("1");
    format!("{numbers} {noun}{}", if is_one { "" } else { "s" })
}

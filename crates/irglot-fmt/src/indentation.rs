//! Decides how far in each row starts.
//!
//! The statements of a block stand in one column, a step in from their op. All else of an op moves with its first
//! line, and keeps the offset that its author gave it.

use std::cmp::Reverse;

use crate::rows::{Kind, Rows};
use crate::{Role, STEP};

/// How a block was written.
#[derive(Clone, Default)]
struct Written {
    /// The margin of most of its statements.
    margin: Option<usize>,
    /// Whether its op spans several lines or it has a label that is set in. Then no one place is the right one.
    is_free: bool,
    /// Whether any block in it is set in.
    has_indented_block: bool,
}

fn as_written(Rows { rows, blocks, .. }: &Rows) -> Vec<Written> {
    let mut written = vec![Written::default(); blocks.len()];
    let owner_margin = |block: usize| blocks[block].owner.map_or(0, |row| rows[row].margin.len());
    let statements = rows.iter().filter(|row| row.kind == Kind::Code(Role::Statement));
    let mut margins: Vec<(usize, usize)> = statements.map(|row| (row.block, row.margin.len())).collect();
    margins.sort_unstable();
    for of_block in margins.chunk_by(|one, other| one.0 == other.0) {
        let block = of_block[0].0;
        let rank =
            |run: &&[(usize, usize)]| (run.len(), Reverse(run[0].1.abs_diff(owner_margin(block) + STEP)));
        written[block].margin =
            of_block.chunk_by(|one, other| one == other).max_by_key(rank).map(|run| run[0].1);
    }
    for label in rows.iter().filter(|row| row.kind == Kind::Code(Role::Label)) {
        let margin = label.margin.len();
        let block = &mut written[label.block];
        block.is_free |= margin > owner_margin(label.block) && block.margin.is_some_and(|body| body > margin);
    }
    for (index, block) in blocks.iter().enumerate().skip(1) {
        let opener = &rows[block.opener];
        written[index].is_free |= match opener.kind {
            Kind::Code(Role::Continuation) => true,
            Kind::Closer => written[opener.block].is_free,
            _ => false,
        };
    }
    for (index, block) in blocks.iter().enumerate().skip(1).rev() {
        let is_indented = written[index].margin.is_some_and(|margin| margin > owner_margin(index));
        written[block.outer].has_indented_block |= is_indented || written[index].has_indented_block;
    }
    written
}

/// The number of spaces before each row.
pub(crate) fn of(read: &Rows) -> Vec<usize> {
    let (Rows { rows, blocks, .. }, written) = (read, as_written(read));
    let mut indents: Vec<usize> = Vec::with_capacity(rows.len());
    // Where `margin` comes to stand if it moves with a row.
    let moved = |indents: &[usize], margin: usize, with: Option<usize>| {
        with.map_or(margin, |row| (margin + indents[row]).saturating_sub(rows[row].margin.len()))
    };
    // Where a block's op stands, and its statements do.
    let columns = |indents: &[usize], block: usize| {
        let (owner, written) = (blocks[block].owner, &written[block]);
        let outer = owner.map_or(0, |row| indents[row]);
        let may_be_flush = blocks[block].holds_definitions && written.has_indented_block;
        let inner = match written.margin.map(|margin| moved(indents, margin, owner)) {
            _ if block == 0 => 0,
            Some(kept) if (written.is_free && kept > outer) || (may_be_flush && kept == outer) => kept,
            _ => outer + STEP,
        };
        (outer, inner)
    };
    for row in rows {
        let (outer, inner) = columns(&indents, row.block);
        let with_owner = moved(&indents, row.margin.len(), blocks[row.block].owner);
        indents.push(match row.kind {
            Kind::Code(Role::Statement) | Kind::Comment => inner,
            Kind::Code(Role::Continuation) => moved(&indents, row.margin.len(), row.statement),
            Kind::Code(Role::Separator) => inner + STEP,
            Kind::Code(Role::Label) if (outer..=inner).contains(&with_owner) => with_owner,
            Kind::Closer if written[row.block].is_free && (outer..inner).contains(&with_owner) => with_owner,
            Kind::Code(Role::Label) | Kind::Closer => outer,
        });
    }

    // A comment belongs to the code below it, or goes on with one that ends the code above.
    let mut below = None;
    for (index, row) in rows.iter().enumerate().rev() {
        if row.kind != Kind::Comment {
            below = Some(index);
        } else if row.margin.is_empty() {
            indents[index] = 0;
        } else if let Some(below) = below {
            let goes_on = rows[below].kind == Kind::Code(Role::Continuation);
            let is_outside_closer =
                rows[below].kind == Kind::Closer && written[row.block].margin == Some(row.margin.len());
            if goes_on || (rows[below].margin.len() == row.margin.len() && !is_outside_closer) {
                indents[index] = moved(&indents, row.margin.len(), Some(below));
            }
        }
    }
    let mut commented = None;
    for (index, row) in rows.iter().enumerate() {
        commented = match row.kind {
            Kind::Comment => {
                commented.filter(|&code: &usize| row.margin.len() > rows[code].margin.len() + STEP)
            }
            _ => row.ends_in_comment.then_some(index),
        };
        if row.kind == Kind::Comment && commented.is_some() {
            indents[index] = moved(&indents, row.margin.len(), commented);
        }
    }
    indents
}

//! Finds the rows that their author has lined up with each other. The spaces within those stay.

use crate::rows::{Kind, Rows};
use crate::{Edit, Role};

/// A row is lined up with one of this many rows of code above or below it.
const NEAR: usize = 2;

/// So many rows are looked at to find those.
const FARTHEST: usize = 16;

struct Table<'t> {
    text: &'t [u8],
    read: &'t Rows,
    indents: &'t [usize],
}

impl Table<'_> {
    fn column_of(&self, row: usize, offset: usize) -> usize {
        self.indents[row] + offset - self.read.rows[row].margin.end()
    }

    /// The bytes of a row just before a column and at it, with spaces beyond its ends.
    fn around(&self, row: usize, column: usize) -> (u8, u8) {
        let code = &self.text[self.read.rows[row].margin.end()..self.read.rows[row].end];
        let at = |column: usize| column.checked_sub(self.indents[row]).and_then(|at| code.get(at)).copied();
        (column.checked_sub(1).and_then(at).unwrap_or(b' '), at(column).unwrap_or(b' '))
    }

    /// Whether `other` has a like word that starts or ends where the one at `offset` of `row` does.
    fn lines_up(&self, row: usize, offset: usize, other: usize) -> bool {
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"%@-_.".contains(&byte);
        let are_alike = |ours: u8, theirs: u8| ours == theirs || (is_in_word(ours) && is_in_word(theirs));
        let start = self.column_of(row, offset);
        let len =
            self.text[offset..self.read.rows[row].end].iter().take_while(|&&byte| is_in_word(byte)).count();
        let ((before, first), (last, after)) = (self.around(other, start), self.around(other, start + len));
        (are_alike(self.text[offset], first) && !(is_in_word(before) && is_in_word(first)))
            || (len > 0 && is_in_word(last) && !is_in_word(after) && after == self.around(row, start + len).1)
    }

    fn code_among(&self, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        rows.take(FARTHEST).filter(|&row| self.read.rows[row].kind != Kind::Comment).take(NEAR)
    }
}

/// For each row, whether it is lined up with another, once they start at `indents`.
pub(crate) fn aligned(text: &str, read: &Rows, indents: &[usize]) -> Vec<bool> {
    let table = Table { text: text.as_bytes(), read, indents };
    let mut is_aligned = vec![false; read.rows.len()];
    let is_padding = |edit: &Edit| edit.span.len() > edit.spaces && !text[edit.span.range()].contains('\t');
    for (row, edit) in read.gaps.iter().filter(|(_, edit)| is_padding(edit)) {
        // A lone space is padding only before a number.
        if edit.span.len() == 1 && !text.as_bytes()[edit.span.end()].is_ascii_digit() {
            continue;
        }
        let near = table.code_among((0..*row).rev()).chain(table.code_among(row + 1..read.rows.len()));
        for other in near.filter(|&other| table.lines_up(*row, edit.span.end(), other)) {
            (is_aligned[*row], is_aligned[other]) = (true, true);
        }
    }
    // A line that goes on under a word of the line above.
    for (index, pair) in read.rows.windows(2).enumerate() {
        let is_under = pair[1].kind == Kind::Code(Role::Continuation) && indents[index + 1] > indents[index];
        is_aligned[index] |= is_under && table.lines_up(index + 1, pair[1].margin.end(), index);
    }
    is_aligned
}

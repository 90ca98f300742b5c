//! Lexical scopes, with look-up in constant time however many bindings are open.

use foldhash::HashMap;

use crate::tree::GraphId;

pub(super) struct Scopes<'s, T> {
    /// Each name's innermost binding, with its position in `bound`.
    visible: HashMap<&'s str, (T, usize)>,
    /// Every open binding, with the one that it hides.
    bound: Vec<(&'s str, Option<(T, usize)>)>,
    /// Where in `bound` the innermost scope starts.
    start: usize,
}

/// What closing a scope goes back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    bound: usize,
    start: usize,
}

impl<T> Default for Scopes<'_, T> {
    fn default() -> Self {
        Self { visible: HashMap::default(), bound: Vec::new(), start: 0 }
    }
}

impl<'s, T: Copy> Scopes<'s, T> {
    pub fn mark(&self) -> Mark {
        Mark { bound: self.bound.len(), start: self.start }
    }

    pub fn open(&mut self) -> Mark {
        let mark = self.mark();
        self.start = self.bound.len();
        mark
    }

    /// Closes every scope that was opened since `mark`.
    pub fn close(&mut self, mark: Mark) {
        for (name, hidden) in self.bound.drain(mark.bound..).rev() {
            match hidden {
                Some(hidden) => self.visible.insert(name, hidden),
                None => self.visible.remove(name),
            };
        }
        self.start = mark.start;
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.visible.get(name).map(|&(value, _)| value)
    }

    pub fn is_in_innermost(&self, name: &str) -> bool {
        self.visible.get(name).is_some_and(|&(_, position)| position >= self.start)
    }

    /// Binds a name, unless the innermost scope has it already: of `(%a, %a)`, the first counts.
    pub fn bind(&mut self, name: &'s str, value: T) {
        if !self.is_in_innermost(name) {
            let hidden = self.visible.insert(name, (value, self.bound.len()));
            self.bound.push((name, hidden));
        }
    }

    /// The names in scope, the latest first.
    pub fn recent_names(&self) -> impl Iterator<Item = &'s str> {
        self.bound.iter().rev().map(|&(name, _)| name)
    }
}

/// The graph bindings, which are visible everywhere after them.
#[derive(Default)]
pub(super) struct Numbered {
    /// `%0`, `%1` and so on, for as long as they come in order, as they do in every dump.
    in_order: Vec<GraphId>,
    others: HashMap<u64, GraphId>,
}

impl Numbered {
    pub fn get(&self, number: u64) -> Option<GraphId> {
        let in_order = usize::try_from(number).ok().and_then(|index| self.in_order.get(index));
        in_order.or_else(|| self.others.get(&number)).copied()
    }

    /// Binds a number that is not bound yet.
    pub fn insert(&mut self, number: u64, id: GraphId) {
        if number == self.in_order.len() as u64 {
            self.in_order.push(id);
        } else {
            self.others.insert(number, id);
        }
    }
}

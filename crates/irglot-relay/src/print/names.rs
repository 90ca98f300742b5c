//! Gives each variable a name that is unique in the module.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::lexer::long_name_length;
use crate::tree::{Module, VarId};

pub(super) struct Names {
    chosen: Vec<Option<String>>,
    /// Each name in use, with the last number that was tried after it.
    taken: HashMap<String, usize>,
    /// Each `%t` for which some variable is called `%t.0` or the like.
    stems: HashSet<String>,
    /// The declarations of free variables that are named but not yet printed.
    pub undeclared: HashMap<VarId, String>,
}

impl Names {
    pub fn new(module: &Module) -> Self {
        let mut stems = HashSet::default();
        for variable in module.variables.iter().filter(|variable| variable.name.contains('.')) {
            let name = spelling(&variable.name);
            let stem = name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix('.');
            stems.extend(stem.map(str::to_owned));
        }
        Self {
            stems,
            chosen: vec![None; module.variables.len()],
            taken: HashMap::default(),
            undeclared: HashMap::default(),
        }
    }

    /// The name with its `%`, once chosen.
    pub fn get(&self, var: VarId) -> Option<&str> {
        self.chosen[var.index()].as_deref()
    }

    /// Whether `operand.0` can only be read as a field of `operand`.
    pub fn takes_field(&self, operand: &str) -> bool {
        operand.starts_with('%') && !self.stems.contains(operand)
    }

    pub fn choose(&mut self, var: VarId, hint: &str) -> String {
        let mut name = spelling(hint);
        if let Some(&tried) = self.taken.get(&name) {
            let number = (tried + 1..)
                .find(|number| !self.taken.contains_key(&format!("{name}{number}")))
                .unwrap_or(tried);
            self.taken.insert(name.clone(), number);
            name += &number.to_string();
        }
        self.taken.insert(name.clone(), 0);
        self.chosen[var.index()] = Some(name.clone());
        name
    }
}

/// A name that starts with a digit would be a graph binding's.
fn spelling(hint: &str) -> String {
    let prefix = if hint.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "v" };
    format!("%{}", readable(&format!("{prefix}{hint}")))
}

/// The name, with `_` for every character that would end it. Only a name given in code can have one.
pub(super) fn readable(name: &str) -> Cow<'_, str> {
    if long_name_length(name.as_bytes()) == name.len() {
        return name.into();
    }
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").into()
}

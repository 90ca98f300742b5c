//! Gives each variable a name that is unique in the module.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::lexer::long_name_length;
use crate::tree::{Module, VarId};

pub(super) struct Names {
    chosen: Vec<Option<String>>,
    /// Each name in use, with the last number that was tried after it.
    taken: HashMap<String, usize>,
    /// The declarations of free variables that are named but not yet printed.
    pub undeclared: HashMap<VarId, String>,
}

impl Names {
    pub fn new(module: &Module) -> Self {
        Self {
            chosen: vec![None; module.variables.len()],
            taken: HashMap::default(),
            undeclared: HashMap::default(),
        }
    }

    /// The name with its `%`, once chosen.
    pub fn get(&self, var: VarId) -> Option<&str> {
        self.chosen[var.index()].as_deref()
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains_key(name)
    }

    pub fn choose(&mut self, var: VarId, hint: &str) -> String {
        let prefix = if hint.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "v" };
        let mut name = format!("%{}", readable(&format!("{prefix}{hint}")));
        if let Some(&tried) = self.taken.get(&name) {
            let number =
                (tried + 1..).find(|number| !self.is_taken(&format!("{name}{number}"))).unwrap_or(tried);
            self.taken.insert(name.clone(), number);
            name += &number.to_string();
        }
        self.taken.insert(name.clone(), 0);
        self.chosen[var.index()] = Some(name.clone());
        name
    }
}

/// The name, with `_` for every character that would end it. Only a name given in code can have one.
pub(super) fn readable(name: &str) -> Cow<'_, str> {
    if long_name_length(name.as_bytes()) == name.len() {
        return name.into();
    }
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_").into()
}

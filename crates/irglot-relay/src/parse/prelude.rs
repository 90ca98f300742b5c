//! TVM's prelude, which a module may use without defining it. A part is added when it is first missed.

use std::sync::Arc;

use irglot_syntax::{Diagnostics, Source, Span};

use super::Parser;
use crate::metadata::Metadata;
use crate::tree::{ConstructorId, ExprKind};

/// Each data type's name, its constructors and its definition.
const TYPES: &[(&str, &[&str], &str)] = &[
    ("List", &["Cons", "Nil"], "List[A] { Cons(A, List[A]), Nil }"),
    ("Option", &["Some", "None"], "Option[A] { Some(A), None }"),
    ("Tree", &["Rose"], "Tree[A] { Rose(A, List[Tree[A]]) }"),
    ("Storage", &[], "Storage"),
];

/// Nothing here runs a function, so each needs only its type.
const FUNCTIONS: &[(&str, &str)] = &[
    ("id", "fn [A](A) -> A"),
    ("compose", "fn [A, B, C](fn (B) -> C, fn (A) -> B) -> fn (A) -> C"),
    ("flip", "fn [A, B, C](fn (A, B) -> C) -> fn (B, A) -> C"),
    ("iterate", "fn [A](fn (A) -> A, int32) -> fn (A) -> A"),
    ("hd", "fn [A](List[A]) -> A"),
    ("tl", "fn [A](List[A]) -> List[A]"),
    ("nth", "fn [A](List[A], int32) -> A"),
    ("length", "fn [A](List[A]) -> int32"),
    ("update", "fn [A](List[A], int32, A) -> List[A]"),
    ("rev", "fn [A](List[A]) -> List[A]"),
    ("concat", "fn [A](List[A], List[A]) -> List[A]"),
    ("sum", "fn (List[int32]) -> int32"),
    ("zip", "fn [A, B](List[A], List[B]) -> List[(A, B)]"),
    ("filter", "fn [A](fn (A) -> bool, List[A]) -> List[A]"),
    ("map", "fn [A, B](fn (A) -> B, List[A]) -> List[B]"),
    ("foldl", "fn [A, B](fn (A, B) -> A, A, List[B]) -> A"),
    ("foldr", "fn [A, B](fn (A, B) -> B, B, List[A]) -> B"),
    ("foldr1", "fn [A](fn (A, A) -> A, List[A]) -> A"),
    ("map_accuml", "fn [A, B, C](fn (A, B) -> (A, C), A, List[B]) -> (A, List[C])"),
    ("map_accumr", "fn [A, B, C](fn (A, B) -> (A, C), A, List[B]) -> (A, List[C])"),
    ("unfoldl", "fn [A, B](fn (A) -> Option[(A, B)], A) -> List[B]"),
    ("unfoldr", "fn [A, B](fn (A) -> Option[(A, B)], A) -> List[B]"),
    ("tmap", "fn [A, B](fn (A) -> B, Tree[A]) -> Tree[B]"),
    ("size", "fn [A](Tree[A]) -> int32"),
];

impl Parser<'_> {
    /// The constructor of this name in the module, or else in the prelude.
    pub(super) fn find_constructor(&mut self, name: &str) -> Option<ConstructorId> {
        if name.starts_with(char::is_uppercase)
            && !self.constructors.contains_key(name)
            && let Some((ty, ..)) = TYPES.iter().find(|(_, constructors, _)| constructors.contains(&name))
        {
            self.add_prelude_type(ty);
        }
        self.constructors.get(name).copied()
    }

    /// Adds the functions and types that the text names and does not define.
    pub(super) fn add_prelude(&mut self) {
        for index in 0..self.module.globals.len() {
            let global = &self.module.globals[index];
            let known =
                FUNCTIONS.iter().find(|(name, _)| global.function.is_none() && *name == &*global.name);
            if let Some((_, text)) = known {
                self.module.globals[index].prelude_type = self.in_prelude(text, |parser| parser.ty().ok());
            }
        }
        let is_missing_storage = self.module.find_data_type("Storage").is_none()
            && self.module.exprs().any(|expr| {
                matches!(self.module.kind(expr), ExprKind::Operator(operator) if operator.name().starts_with("memory."))
            });
        if is_missing_storage {
            self.module.mention_data_type("Storage");
        }
        // A tree mentions lists.
        for (name, ..) in TYPES.iter().rev() {
            if self.module.data_types.iter().any(|mentioned| &*mentioned.name == *name) {
                self.add_prelude_type(name);
            }
        }
    }

    fn add_prelude_type(&mut self, name: &str) {
        let missing =
            TYPES.iter().find(|(own, ..)| *own == name && self.module.find_data_type(name).is_none());
        let Some(id) =
            missing.and_then(|(.., text)| self.in_prelude(text, |parser| parser.data_type(0).ok()))
        else {
            return;
        };
        let data_type = &mut self.module.data_types[id.index()];
        (data_type.is_prelude, data_type.span) = (true, Some(Span::default()));
        for &id in &data_type.constructors {
            let constructor = &mut self.module.constructors[id.index()];
            constructor.span = Span::default();
            self.constructors.entry(constructor.name.clone()).or_insert(id);
        }
    }

    /// Reads a text of the prelude, which has no place in the source.
    fn in_prelude<T>(&mut self, text: &str, read: impl FnOnce(&mut Parser<'_>) -> T) -> T {
        let (source, mentions) = (Arc::new(Source::new("<prelude>", text)), self.module.type_mentions.len());
        let read = read(&mut Parser::new(self.module, &source, Metadata::new(), &mut Diagnostics::new()));
        self.module.type_mentions.truncate(mentions);
        self.module.begin_source(self.source);
        read
    }
}

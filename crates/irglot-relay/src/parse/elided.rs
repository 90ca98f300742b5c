//! What a dump without metadata still says about the objects that it leaves out.

use irglot_syntax::{Diagnostic, Diagnostics};

use super::{Parser, Result};
use crate::codes;
use crate::lexer::{Kind, Lexer};
use crate::metadata::DEVICE;
use crate::tree::{ExprId, TypeId, Value};

impl Parser<'_> {
    /// The type in a comment after the token that was just taken.
    ///
    /// comment := `/* ty=` type … `*/`
    pub(super) fn commented_type(&mut self) -> Option<TypeId> {
        let between = &self.lexer.cursor.text()[self.previous_end..self.start()];
        let type_start = self.start() - between.trim_start().strip_prefix("/* ty=")?.len();
        let mut lexer = Lexer::new(&self.lexer.cursor.text()[..self.start()]);
        lexer.cursor.seek(type_start);
        let token = std::mem::replace(&mut self.token, lexer.next_token());
        let lexer = std::mem::replace(&mut self.lexer, lexer);
        // A comment cannot be wrong, so it leaves no diagnostics.
        let diagnostics = std::mem::replace(self.diagnostics, Diagnostics::new());
        let (end, brackets, mentions) =
            (self.previous_end, self.open_brackets, self.module.type_mentions.len());
        let ty = self.ty().ok();
        self.module.type_mentions.truncate(mentions);
        (self.token, self.lexer, *self.diagnostics) = (token, lexer, diagnostics);
        (self.previous_end, self.open_brackets) = (end, brackets);
        ty
    }

    /// Gives an expression that has just ended the type in its comment, as nothing else may tell it.
    pub(super) fn ascribe(&mut self, expr: ExprId) {
        if let Some(ty) = self.commented_type() {
            self.module.ascriptions.insert(expr, ty);
        }
    }

    pub(super) fn at_described_object(&self) -> bool {
        self.at(b'{')
            || ((self.at_word(DEVICE) || self.at_word("Target")) && self.second() == Kind::Mark(b'('))
    }

    /// An object that a dump describes for people, and that is kept as it is written.
    ///
    /// object := (`VirtualDevice` | `Target`) `(` … `)` | `{` … `}`
    pub(super) fn described_object(&mut self) -> Result<Value> {
        let (first, outside) = (self.token.span, self.open_brackets);
        let key = if self.at(b'{') { "Map" } else { self.take(Kind::Word, "")?.0 };
        self.bump();
        while self.open_brackets > outside {
            if self.at_end() {
                return Err(Diagnostic::syntax(codes::SYNTAX, first, "this object is never closed"));
            }
            self.bump();
        }
        Ok(Value::Meta(
            self.module.metadata.elided_node(key, self.lexer.cursor.slice(self.span_from(first.start()))),
        ))
    }
}

//! The builtin syntax that was last in LLVM 14 or 15, which the parser turns to.

mod symbols;

use irglot_ir::{Attr, AttrKind, Type};

use super::Parser;
use crate::Result;

impl<'c> Parser<'c> {
    /// strides ::= `offset` `:` stride `,` `strides` `:` `[` (stride (`,` stride)*)? `]`
    pub(super) fn old_strided_layout(&mut self) -> Result<Attr<'c>> {
        self.expect_keyword("offset")?;
        self.expect(":")?;
        let offset = self.stride()?;
        self.expect(",")?;
        self.expect_keyword("strides")?;
        self.expect(":")?;
        let strides = self.list("[", "]", Self::stride)?.into();
        Ok(self.context.intern_attr(AttrKind::Strided { strides, offset }))
    }

    /// opaque-elements ::= `opaque` `<` string `,` string `>` `:` type
    ///
    /// Its usual use was to stand for an elided constant. Any other is kept as its dialect's attribute.
    pub(super) fn opaque_elements(&mut self, ty: Option<Type<'c>>) -> Result<Attr<'c>> {
        self.expect_keyword("opaque")?;
        self.expect("<")?;
        let dialect = self.string()?;
        self.expect(",")?;
        let digits =
            self.optional_hex_string().ok_or_else(|| self.expected("a string of hex digits after `0x`"))?;
        self.expect(">")?;
        let (context, ty) = (self.context, self.shaped_type_after_colon(ty)?.id());
        Ok(context.intern_attr(match &*dialect {
            "" | "_" | "elided_large_const" => AttrKind::Resource { ty, key: context.name_id("__elided__") },
            dialect => {
                let body = format!("opaque<\"0x{}\">", self.text(digits)).into();
                AttrKind::Opaque { dialect: context.name_id(dialect), body, ty: Some(ty) }
            }
        }))
    }
}

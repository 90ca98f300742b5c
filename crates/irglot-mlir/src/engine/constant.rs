//! Names, types and attributes that a definition fixes.
//!
//! A definition is compiled once and serves every context, so each constant remembers its id in the context
//! that asked last.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use irglot_ir::{Attr, AttrId, Context, NameId, Type, TypeId};
use irglot_notation::Expr;

use super::Env;

/// A context's serial number in the high half, and an index in that context in the low half.
#[derive(Default)]
pub(super) struct Memo(AtomicU64);

impl Memo {
    #[inline]
    fn index(&self, context: &Context, compute: impl FnOnce() -> Option<usize>) -> Option<usize> {
        let remembered = self.0.load(Ordering::Acquire);
        if remembered >> 32 == context.serial() {
            return Some(remembered as u32 as usize);
        }
        self.remember(context, compute)
    }

    #[cold]
    #[inline(never)]
    fn remember(&self, context: &Context, compute: impl FnOnce() -> Option<usize>) -> Option<usize> {
        let index = compute()?;
        if let Ok(serial) = u32::try_from(context.serial()) {
            self.0.store(u64::from(serial) << 32 | index as u64, Ordering::Release);
        }
        Some(index)
    }

    #[inline]
    pub fn ty<'c>(
        &self,
        context: &'c Context,
        compute: impl FnOnce() -> Option<Type<'c>>,
    ) -> Option<Type<'c>> {
        let index = self.index(context, || Some(compute()?.id().index()))?;
        Some(context.ty(TypeId::from_index(index)))
    }

    #[inline]
    pub fn attr<'c>(
        &self,
        context: &'c Context,
        compute: impl FnOnce() -> Option<Attr<'c>>,
    ) -> Option<Attr<'c>> {
        let index = self.index(context, || Some(compute()?.id().index()))?;
        Some(context.attr(AttrId::from_index(index)))
    }
}

/// A name that is interned often.
pub(super) struct Name {
    pub text: Box<str>,
    memo: Memo,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), memo: Memo::default() }
    }

    #[inline]
    pub fn id(&self, context: &Context) -> NameId {
        let index = self.memo.index(context, || Some(context.name_id(&self.text).index()));
        NameId::from_index(index.unwrap_or_default())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// A type or an attribute in MLIR's syntax. One that does not parse has no value.
pub(super) struct Literal {
    text: Box<str>,
    memo: Memo,
}

impl Literal {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), memo: Memo::default() }
    }

    pub fn attr<'c>(&self, env: Env<'c>) -> Option<Attr<'c>> {
        self.memo.attr(env.context, || env.parse_attribute(&self.text))
    }

    pub fn ty<'c>(&self, env: Env<'c>) -> Option<Type<'c>> {
        self.attr(env)?.as_type()
    }
}

/// The default of an attribute, a property or a parameter. Its field says what a number or a word means.
pub(super) struct DefaultValue {
    pub expr: Expr,
    memo: Memo,
}

impl DefaultValue {
    pub fn new(expr: &Expr) -> Self {
        Self { expr: expr.clone(), memo: Memo::default() }
    }

    #[inline]
    pub fn attr<'c>(&self, env: Env<'c>, build: impl FnOnce(&Expr) -> Option<Attr<'c>>) -> Option<Attr<'c>> {
        self.memo.attr(env.context, || match &self.expr {
            Expr::Literal(text) => env.parse_attribute(text),
            expr => build(expr),
        })
    }
}

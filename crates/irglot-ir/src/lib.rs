//! The IR that irglot's languages parse into and its tools work on.
//!
//! A [`Module`] holds ops, regions, blocks and values in flat arrays. Its [`Context`] interns
//! types, attributes and names. Each of these things has two forms:
//!
//! - an id, such as [`OpId`] or [`TypeId`]: 32 bits with no lifetime, for storing;
//! - a handle, such as [`Op`] or [`Type`]: the id with a reference to its owner, for asking.
//!
//! ```
//! use std::sync::Arc;
//! use irglot_ir::{Context, Module, NewOp};
//! use irglot_syntax::Source;
//!
//! let context = Arc::new(Context::new());
//! let mut module = Module::new(Arc::clone(&context), Arc::new(Source::new("built", "")));
//! let (body, i32) = (module.body().id(), context.integer_type(32).id());
//!
//! let one = module.add_op(body, NewOp::new(context.name_id("toy.one")).results(&[i32]));
//! let value = module.op(one).result(0).id();
//! module.add_op(body, NewOp::new(context.name_id("toy.print")).operands(&[value]));
//!
//! let users: Vec<_> = module.value(value).uses().map(|used| used.op().name()).collect();
//! assert_eq!(users, ["toy.print"]);
//! ```

mod affine;
mod attr;
mod context;
mod dominance;
mod id;
mod interner;
mod members;
mod module;
mod new_attrs;
#[doc(hidden)]
pub mod semantics;
mod small_integers;
mod types;

pub use affine::{AffineExpr, AffineMap, AffineOp, Constraint, IntegerSet};
pub use attr::{Attr, AttrKind, Attrs, Dense, Dictionary, Elements, Location, ShortList};
pub use context::{Context, TypeOrAttr};
pub use dominance::Dominance;
pub use id::{AttrId, BlockId, NameId, OpId, RegionId, TypeId, ValueId};
pub use module::{Block, Module, NewArgument, NewOp, Op, Region, Spliced, Use, Value, Values};
pub use new_attrs::NewAttrs;
pub use types::{DYNAMIC, Signedness, Type, TypeKind, Types, add_sizes, multiply_sizes};

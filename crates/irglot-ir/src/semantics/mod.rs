//! What a language tells the tools about its ops, one trait for each job. This is no part of the stable interface.

mod cost;
mod liveness;
mod plain;
mod provenance;
mod rewrite;
mod spelling;
mod structure;

pub use cost::{Cost, Runs, byte_size, constant_scalar, dims, operand_dims, total_bytes};
pub use liveness::{Buffer, Liveness};
pub use plain::{LONGEST_TEXT, plain_attr_text, plain_type_text};
pub use provenance::{Frame, Frames, Provenance};
pub use rewrite::{Extract, Rewrite};
pub use spelling::{Alias, Spelling};
pub use structure::{Access, Header, Role, Structure};

/// A program, with all that the tools cannot tell from its IR alone.
pub trait Semantics: Structure + Spelling + Provenance + Rewrite + Sync {}

impl<T: Structure + Spelling + Provenance + Rewrite + Sync> Semantics for T {}

//! XLA's HLO text, today's and that of 2018: a parser, a verifier and a printer.
//!
//! [`parse`] reads text into a [`Module`], a typed view that also gives the shared IR ([`Module::ir`]).
//!
//! ```
//! use std::sync::Arc;
//! use irglot_hlo::{Opcode, Syntax};
//! use irglot_syntax::{Diagnostics, Source};
//!
//! let text = "ENTRY main { x = f32[8] parameter(0)  ROOT y = add(x, x), sharding={devices=[2]<=[2]} }";
//! let mut diagnostics = Diagnostics::new();
//! let module = irglot_hlo::parse(Arc::new(Source::new("a.hlo", text)), Syntax::Any, &mut diagnostics);
//! module.verify(&mut diagnostics);
//! assert!(!diagnostics.has_errors());
//!
//! let root = module.entry().and_then(|entry| entry.root()).unwrap();
//! assert_eq!(root.opcode(), Opcode::Add);
//! assert_eq!(root.shape().to_string(), "f32[8]{0}");
//! assert_eq!(root.operands().map(|operand| operand.name()).collect::<Vec<_>>(), ["x", "x"]);
//! assert_eq!(root.sharding().unwrap().to_string(), "{devices=[2]<=[2]}");
//! ```

mod attribute;
pub mod codes;
mod dataflow;
mod element;
mod folding;
mod grammar;
mod instruction;
mod lower;
mod memory;
mod module;
mod names;
mod opcode;
mod parse;
mod print;
mod protobuf;
mod semantics;
mod shape;
mod size;
mod text;
mod users;
mod verify;

pub use attribute::{
    Alias, Attribute, Attributes, Axis, Devices, DimensionLabels, Literal, Mesh, MeshSharding, Metadata,
    Origin, Placement, ReplicaGroups, Sharding, Subgroup, Tiling, Window,
};
pub use element::ElementType;
pub use instruction::Instruction;
pub use irglot_shapes::{Dim, Padding, SliceRange, WindowDim};
pub use memory::{Allocation, AssignedValue, BufferAssignment};
pub use module::{Computation, ComputationId, Module, StackFrame};
pub use opcode::Opcode;
pub use parse::{Syntax, parse, parse_without_shortcuts};
pub use print::PrintOptions;
pub use protobuf::{Snapshot, is_protobuf, parse_protobuf};
pub use shape::Shape;

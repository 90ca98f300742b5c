//! What users get of the crates that irglot is made of. `tests/surface.txt` lists it all.

/// Ops, regions, blocks, values, types and attributes, in the same form for every language.
///
/// Each has an id, such as [`OpId`](ir::OpId), which is 32 bits with no lifetime, for storing; and a handle, such as
/// [`Op`](ir::Op), which knows its owner, for asking.
pub mod ir {
    pub use irglot_ir::{
        AffineExpr, AffineMap, AffineOp, Attr, AttrId, AttrKind, Attrs, Block, BlockId, Constraint, Context,
        DYNAMIC, Dense, Dictionary, Elements, IntegerSet, Location, Module, NameId, NewArgument, NewOp, Op,
        OpId, Region, RegionId, Signedness, Type, TypeId, TypeKind, Types, Use, Value, ValueId, Values,
    };
}

/// What a dialect's hooks work with. `docs/dialects.md` describes them.
pub mod mlir {
    pub use irglot_mlir::{
        Argument, Lookup, NamedAttrs, Operand, Parser, Printer, RegionStyle, Result, Successor, TypedValue,
        TypedValues, Verifier,
    };

    /// Dialects as data, with hooks for the rest.
    pub mod engine {
        pub use irglot_mlir::engine::{
            Arguments, DefinedDialect, Definition, DefinitionError, Draft, DraftValue, Enum, Env, Hooks, Key,
            OpBuilder, OpHooks, OpInContext, OpView, Parameters, ParametricHooks, SignatureAnnotation,
            ensure,
        };
    }
}

/// HLO in its own terms, as [`Document::hlo`](crate::Document::hlo) gives it.
pub mod hlo {
    pub use irglot_hlo::{
        Alias, Allocation, AssignedValue, Attribute, Attributes, Axis, BufferAssignment, Computation,
        ComputationId, Devices, Dim, DimensionLabels, ElementType, Instruction, Literal, Mesh, MeshSharding,
        Metadata, Module, Opcode, Origin, Padding, Placement, ReplicaGroups, Shape, Sharding, SliceRange,
        Snapshot, StackFrame, Subgroup, Tiling, Window, WindowDim,
    };
}

/// Relay in its own terms, as [`Document::relay`](crate::Document::relay) gives it.
pub mod relay {
    pub use irglot_relay::{
        Arm, Attrs, AttrsId, Constructor, ConstructorId, DType, DTypeKind, DataType, DataTypeId, Dim, ExprId,
        ExprKind, Function, FunctionType, Global, GlobalId, GraphBinding, GraphId, Literal, Match, Metadata,
        Module, Operator, Pattern, PatternKind, Tensor, TensorType, Type, TypeId, TypeParamId, Value, VarId,
        Variable, parse, parse_expression, parse_into, parse_module,
    };
}

/// Proves or refutes the rewrites of a [listing](crate::listing), or the
/// [transformations](crate::Document::transformations) of a document.
pub mod prove {
    pub use irglot_prove::{
        Binding, Counterexample, Fault, Listing, Located, Outcome, Prover, Rewrite, Settings, Solver, Verdict,
    };
}

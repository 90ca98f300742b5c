//! The codes of MLIR's diagnostics.

irglot_syntax::codes! {
    /// The text does not follow the grammar.
    pub SYNTAX = "mlir/syntax";
    /// A number or a constant does not suit its type.
    pub LITERAL = "mlir/literal";
    /// A type is well-formed but not legal.
    pub INVALID_TYPE = "mlir/invalid-type";
    /// An attribute is well-formed but not legal.
    pub INVALID_ATTRIBUTE = "mlir/invalid-attribute";
    /// A value, block or alias is used but never defined.
    pub UNDEFINED = "mlir/undefined";
    /// A value, block, alias, key or symbol is defined twice.
    pub REDEFINED = "mlir/redefined";
    /// A value is used with another type than it has.
    pub TYPE_MISMATCH = "mlir/type-mismatch";
    /// An op's results and their names differ in number.
    pub RESULT_COUNT = "mlir/result-count";
    /// No dialect defines the op.
    pub UNKNOWN_OP = "mlir/unknown-op";
    /// Ops were read without a definition, and so not checked.
    pub OPAQUE = "mlir/opaque";
    /// Bytecode is cut short, damaged or of a later version.
    pub BYTECODE = "mlir/bytecode";
    /// Bytecode has parts that only their dialect could read.
    pub OPAQUE_BLOB = "mlir/opaque-blob";
    /// Something in an old syntax has no form today.
    pub NO_MODERN_FORM = "mlir/no-modern-form";
    /// The text is that of another release of LLVM.
    pub RELEASE = "mlir/release";
    /// A value is used where its definition does not reach.
    pub DOMINANCE = "mlir/dominance";
    /// A block does not end with its one terminator.
    pub TERMINATOR = "mlir/terminator";
    /// A branch does not suit its target.
    pub SUCCESSOR = "mlir/successor";
    /// A symbol is ill-formed, misplaced or not defined.
    pub SYMBOL = "mlir/symbol";
    /// An op breaks a rule of its dialect.
    pub INVALID_OP = "mlir/invalid-op";
}

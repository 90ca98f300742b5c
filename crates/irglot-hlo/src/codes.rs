//! The codes of HLO's diagnostics.

irglot_syntax::codes! {
    /// The text does not follow the grammar.
    pub UNEXPECTED = "hlo/unexpected";
    /// There is no computation in the text.
    pub EMPTY = "hlo/empty";
    /// No opcode has this name.
    pub UNKNOWN_OPCODE = "hlo/unknown-opcode";
    /// The opcode does not take this attribute.
    pub UNKNOWN_ATTRIBUTE = "hlo/unknown-attribute";
    /// The opcode needs an attribute that is not there.
    pub MISSING_ATTRIBUTE = "hlo/missing-attribute";
    /// An attribute's value is well formed, but makes no sense.
    pub INVALID_ATTRIBUTE = "hlo/invalid-attribute";
    /// An instruction or computation is used, but not defined before.
    pub UNDEFINED = "hlo/undefined";
    /// A name, attribute, parameter number, `ROOT` or `ENTRY` appears twice.
    pub DUPLICATE = "hlo/duplicate";
    /// XLA keeps this name for itself.
    pub RESERVED_NAME = "hlo/reserved-name";
    /// A shape or its layout makes no sense.
    pub INVALID_SHAPE = "hlo/invalid-shape";
    /// A literal does not fit its shape.
    pub INVALID_LITERAL = "hlo/invalid-literal";
    /// The opcode takes another number of operands.
    pub OPERAND_COUNT = "hlo/operand-count";
    /// A computation's parameters are not numbered from 0 without a gap.
    pub PARAMETER_NUMBER = "hlo/parameter-number";
    /// The syntax of 2018, where today's was asked for.
    pub OLD_SYNTAX = "hlo/old-syntax";
    /// A construct of 2018 that today's XLA cannot read, and that is printed as it was.
    pub NO_MODERN_FORM = "hlo/no-modern-form";
    /// A written shape is not the one that follows from the rest.
    pub SHAPE_MISMATCH = "hlo/shape-mismatch";
    /// XLA lets this pass, but it cannot be what was meant.
    pub SUSPICIOUS = "hlo/suspicious";
    /// An instruction's operands, attributes and called computations do not fit together.
    pub INVALID_INSTRUCTION = "hlo/invalid-instruction";
    /// A sharding does not fit its instruction.
    pub INVALID_SHARDING = "hlo/invalid-sharding";
    /// The start, updates and end of an asynchronous operation do not match up.
    pub ASYNC_CHAIN = "hlo/async-chain";
    /// A protobuf is cut short, damaged or of a later version.
    pub PROTOBUF = "hlo/protobuf";
    /// A protobuf holds something that irglot does not know, and that the module lacks.
    pub LEFT_OUT = "hlo/left-out";
    /// A rule that spans several instructions, or the module's header, is broken.
    pub INVALID_STRUCTURE = "hlo/invalid-structure";
}

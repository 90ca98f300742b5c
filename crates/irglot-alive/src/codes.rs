//! The diagnostic codes of the Alive language.

irglot_syntax::codes! {
    /// The text does not follow the grammar.
    pub SYNTAX = "alive/syntax";
    /// An opcode, function or predicate that does not exist.
    pub UNKNOWN_NAME = "alive/unknown-name";
    /// An instruction that needs memory or control flow.
    pub UNSUPPORTED = "alive/unsupported";
    /// A register is assigned twice on one side.
    pub REDEFINED = "alive/redefined";
    /// The target or the precondition uses a register that the source lacks.
    pub UNDEFINED = "alive/undefined";
    /// A function, predicate or aggregate constant has the wrong number of parts.
    pub ARITY = "alive/arity";
    /// No typing exists.
    pub ILL_TYPED = "alive/ill-typed";
    /// A type in front of an operand contradicts the one it already has, and is ignored.
    pub IGNORED_TYPE = "alive/ignored-type";
}

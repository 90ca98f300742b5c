//! The codes of Relay's diagnostics.

irglot_syntax::codes! {
    /// The text does not follow the grammar.
    pub SYNTAX = "relay/syntax";
    /// The text is empty, or its header names another version.
    pub VERSION = "relay/version";
    /// A number is malformed, or does not fit its type.
    pub NUMBER = "relay/number";
    /// A variable, global function, type or constructor is used but not defined.
    pub UNDEFINED = "relay/undefined";
    /// A name is defined twice.
    pub REDEFINED = "relay/redefined";
    /// A global function uses a variable that it does not bind.
    pub FREE_VARIABLE = "relay/free-variable";
    /// No operator has this name.
    pub UNKNOWN_OPERATOR = "relay/unknown-operator";
    /// An attribute is unknown, missing, or of the wrong kind.
    pub ATTRIBUTE = "relay/attribute";
    /// The metadata section is damaged, or lacks what a `meta[…]` names.
    pub METADATA = "relay/metadata";
    /// Two types that must be the same are not.
    pub TYPE_MISMATCH = "relay/type-mismatch";
    /// A call, pattern or type has the wrong number of arguments.
    pub ARITY = "relay/arity";
    /// An operator does not accept these arguments and attributes.
    pub INVALID_CALL = "relay/invalid-call";
    /// An operator's type relation could not be applied to these arguments.
    pub UNCHECKED_CALL = "relay/unchecked-call";
    /// The text has no metadata, and does not say enough about an object that it leaves out.
    pub ELIDED = "relay/elided";
    /// Nothing decides the type of an expression, or it would be infinite.
    pub UNINFERRED = "relay/uninferred";
    /// A `match` does not cover every value.
    pub INCOMPLETE_MATCH = "relay/incomplete-match";
}

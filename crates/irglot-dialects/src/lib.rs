//! The MLIR dialects that irglot knows.

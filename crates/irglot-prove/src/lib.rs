//! Proves or refutes Alive transformations, and rewrites of functions in LLVM IR and MLIR.
//!
//! ```
//! use irglot_prove::{Prover, Settings, Verdict};
//! use irglot_syntax::Diagnostics;
//!
//! let text = "%r = add i8 %x, 1\n=>\n%r = add nsw i8 %x, 1";
//! let transformations = irglot_alive::parse(text, &mut Diagnostics::new());
//! let outcome = Prover::new(Settings::new()).prove(&transformations[0]);
//!
//! assert_eq!(outcome.verdict(), Verdict::Incorrect);
//! assert_eq!(outcome.counterexample().unwrap().inputs[0].to_string(), "i8 %x = 127 (0x7F)");
//! ```

mod codes;
mod counterexample;
mod guesses;
mod listing;
mod outcome;
mod program;
mod prover;
mod read;
mod refinement;
mod refutation;
mod search;
mod semantics;
mod settings;
mod solver;
mod term;
#[cfg(test)]
mod tests;
mod typings;

pub use counterexample::{Binding, Counterexample, Fault};
pub use listing::{Listing, Located, Rewrite};
pub use outcome::{Outcome, Verdict};
pub use prover::Prover;
pub use settings::Settings;
pub use solver::Solver;

//! Proves or refutes Alive transformations.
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

mod counterexample;
mod outcome;
mod prover;
mod refinement;
mod search;
mod semantics;
mod settings;
mod solver;
mod term;
#[cfg(test)]
mod tests;

pub use counterexample::{Binding, Counterexample, Fault};
pub use outcome::{Outcome, Verdict};
pub use prover::Prover;
pub use settings::Settings;
pub use solver::Solver;

mod codes {
    irglot_syntax::codes! {
        /// A transformation has a counterexample.
        pub INCORRECT = "prove/incorrect";
        /// A transformation was neither proved nor refuted.
        pub UNDECIDED = "prove/undecided";
    }
}

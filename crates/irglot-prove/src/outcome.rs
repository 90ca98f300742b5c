//! What became of a transformation.

use std::sync::Arc;

use irglot_syntax::{Diagnostic, Source, Span};

use crate::program::{Side, Type};
use crate::search::Cause;
use crate::{Counterexample, codes};

/// The most runs of typings that a message lists.
const LISTED_RUNS: usize = 12;

/// The answer for one transformation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every typing within the bounds is proved.
    Correct,
    /// There is a counterexample.
    Incorrect,
    /// There is no typing.
    IllTyped,
    /// Anything else.
    Unknown,
}

impl Verdict {
    /// `correct`, `incorrect`, `ill-typed` or `unknown`.
    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Correct => "correct",
            Verdict::Incorrect => "incorrect",
            Verdict::IllTyped => "ill-typed",
            Verdict::Unknown => "unknown",
        }
    }
}

/// A verdict with its evidence.
#[derive(Clone, Debug)]
pub struct Outcome {
    verdict: Verdict,
    reason: Option<String>,
    proved: Vec<Vec<Type>>,
    counterexample: Option<Counterexample>,
    diagnostic: Option<Diagnostic>,
    is_vacuous: bool,
    /// The side that the diagnostic points at.
    side: Side,
    file: Option<Arc<Source>>,
}

fn label(choices: &[Type]) -> String {
    let types: Vec<String> = choices.iter().map(Type::to_string).collect();
    if types.is_empty() { "as written".to_owned() } else { types.join(", ") }
}

/// Lists typings, with consecutive widths as one run.
fn listed(typings: &[Vec<Type>]) -> String {
    let follows = |a: &Vec<Type>, b: &Vec<Type>| matches!((&a[..], &b[..]), ([Type::Int(a)], [Type::Int(b)]) if a + 1 == *b);
    let run = |run: &[Vec<Type>]| match run {
        [first, .., last] => format!("{} to {}", label(first), label(last)),
        _ => label(&run[0]),
    };
    let mut runs = typings.chunk_by(follows);
    let mut parts: Vec<String> = runs.by_ref().take(LISTED_RUNS).map(run).collect();
    let rest: usize = runs.map(<[_]>::len).sum();
    parts.extend((rest > 0).then(|| format!("and {rest} more, which `--format json` lists")));
    parts.join("; ")
}

impl Outcome {
    pub(crate) fn correct(proved: Vec<Vec<Type>>) -> Self {
        Self {
            verdict: Verdict::Correct,
            reason: None,
            proved,
            counterexample: None,
            diagnostic: None,
            is_vacuous: false,
            side: Side::Target,
            file: None,
        }
    }

    pub(crate) fn vacuous(span: Span, side: Side, proved: Vec<Vec<Type>>) -> Self {
        let message = "vacuous: every input fails the precondition, or gives the source undefined behaviour";
        let warning = Diagnostic::verify(codes::VACUOUS, span, message).into_warning();
        Self { diagnostic: Some(warning), is_vacuous: true, side, ..Self::correct(proved) }
    }

    pub(crate) fn incorrect(proved: Vec<Vec<Type>>, counterexample: Counterexample) -> Self {
        Self {
            verdict: Verdict::Incorrect,
            reason: Some(counterexample.fault.to_string()),
            diagnostic: Some(counterexample.diagnostic(None)),
            counterexample: Some(counterexample),
            ..Self::correct(proved)
        }
    }

    /// An error makes it ill-typed, and a warning says what is beyond the prover.
    pub(crate) fn refused(side: Side, why: &Diagnostic) -> Self {
        let reason = why.message().to_owned();
        if !why.is_error() {
            return Self { side, ..Self::unknown(why.span(), Vec::new(), &[], &Cause::Limit(reason)) };
        }
        let (reason, diagnostic) = (Some(reason), Some(why.clone()));
        Self { verdict: Verdict::IllTyped, reason, diagnostic, side, ..Self::correct(Vec::new()) }
    }

    /// Says which files the two sides are in.
    pub(crate) fn placed(mut self, source: &Arc<Source>, target: &Arc<Source>) -> Self {
        if let Some(counterexample) = self.counterexample.as_ref().filter(|_| !Arc::ptr_eq(source, target)) {
            self.diagnostic = Some(counterexample.diagnostic(Some(source)));
        }
        Self { file: Some(Arc::clone(if self.side == Side::Source { source } else { target })), ..self }
    }

    /// For a transformation with a syntax error, which its parser has reported.
    pub(crate) fn unread(error: &Diagnostic) -> Self {
        Self {
            verdict: Verdict::Unknown,
            reason: Some(error.message().to_owned()),
            ..Self::correct(Vec::new())
        }
    }

    /// `first_open` is the smallest typing that `cause` left undecided.
    pub(crate) fn unknown(span: Span, proved: Vec<Vec<Type>>, first_open: &[Type], cause: &Cause) -> Self {
        let reason = if first_open.is_empty() {
            cause.to_string()
        } else {
            format!("{cause}, at {}", label(first_open))
        };
        let mut diagnostic =
            Diagnostic::verify(codes::UNDECIDED, span, format!("undecided: {reason}")).into_warning();
        if !proved.is_empty() {
            diagnostic = diagnostic.with_note(span, format!("proved for {}", listed(&proved)));
        }
        diagnostic = match cause {
            Cause::NoSolver => {
                diagnostic.with_help("put Bitwuzla, z3 or cvc5 on PATH; `pip install z3-solver` gives z3")
            }
            Cause::Timeout => diagnostic
                .with_help("raise `--timeout`, or prove less with `--disable-undef-input` or `--max-width`"),
            Cause::Solver(_) | Cause::Limit(_) => diagnostic,
        };
        Self {
            verdict: Verdict::Unknown,
            reason: Some(reason),
            diagnostic: Some(diagnostic),
            ..Self::correct(proved)
        }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Whether it is correct only because it never applies.
    pub fn is_vacuous(&self) -> bool {
        self.is_vacuous
    }

    /// Why the verdict is not [`Verdict::Correct`].
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The typings that were proved, each as the types that were left open, or `as written` if none was.
    pub fn proved_typings(&self) -> impl ExactSizeIterator<Item = String> {
        self.proved.iter().map(|choices| label(choices))
    }

    /// The counterexample at the smallest typing that was refuted.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref()
    }

    /// The error or warning to show. There is none after a syntax error, or for a proof that is not vacuous.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.diagnostic.as_ref()
    }

    /// The file that the diagnostic points into, if this is the outcome of a [`Rewrite`](crate::Rewrite).
    pub fn file(&self) -> Option<&Arc<Source>> {
        self.file.as_ref()
    }
}

//! Type relations: how each operator's result type follows from its arguments and attributes.
//!
//! A relation may also give a type to an argument that has none, as a convolution does to its weights.

use irglot_shapes::ShapeError;

use crate::infer::Term;

/// Refuses the call, with a formatted reason, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::relations::Stop::Invalid(format!($($reason)+)));
        }
    };
}

/// Refuses the call with a formatted reason.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err($crate::relations::Stop::Invalid(format!($($reason)+)))
    };
}

mod call;

pub(crate) mod convolution;
pub(crate) mod creation;
pub(crate) mod dynamic;
pub(crate) mod elementwise;
pub(crate) mod ethosu;
pub(crate) mod image;
pub(crate) mod indexing;
pub(crate) mod layers;
pub(crate) mod matrix;
pub(crate) mod pooling;
pub(crate) mod quantized;
pub(crate) mod reduction;
pub(crate) mod reshape;
pub(crate) mod runtime;
pub(crate) mod slicing;
pub(crate) mod sparse;
pub(crate) mod vision;

pub(crate) use call::Call;

/// Gives the type of a call's result.
pub(crate) type Relation = fn(&mut Call<'_>) -> Outcome;

pub(crate) type Outcome<T = Term> = Result<T, Stop>;

/// Why a relation gave no type.
#[derive(Debug)]
pub(crate) enum Stop {
    /// An argument's type is not known yet.
    Waiting,
    /// An argument is not of a kind that the relation can judge, such as a type parameter.
    Undecided(String),
    /// An argument's own error has been reported.
    Poisoned,
    /// The call is wrong.
    Invalid(String),
}

impl From<ShapeError> for Stop {
    fn from(error: ShapeError) -> Self {
        Self::Invalid(error.into())
    }
}

/// The position that `axis` names among `rank` axes, counting from the end if it is negative.
fn axis_index(axis: i64, rank: usize) -> Outcome<usize> {
    Ok(irglot_shapes::signed_axis("the axis", axis, rank)?)
}

/// A count that decides how many axes or tuple fields a result has.
fn bounded_count(count: i64, what: &str) -> Outcome<usize> {
    let limit = irglot_syntax::limits::RELAY_INFERRED_COUNT;
    ensure!((0..=limit as i64).contains(&count), "{what} must be between 0 and {limit}, not {count}");
    Ok(count as usize)
}

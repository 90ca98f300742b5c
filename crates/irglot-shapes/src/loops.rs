//! How often a loop turns.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

/// The turns of a loop that counts from `start` while below `limit`.
pub fn trip_count(start: i128, limit: i128, step: i128) -> Option<u128> {
    let step = u128::try_from(step).ok().filter(|&step| step > 0)?;
    Some(u128::try_from(limit.checked_sub(start)?).unwrap_or(0).div_ceil(step))
}

/// A comparison of two integers, as the orders for which it holds.
#[derive(Clone, Copy, Debug)]
pub struct Comparison(&'static [Ordering]);

impl Comparison {
    /// The comparison `LT`, `LE`, `GT`, `GE` or `NE`, in either case.
    pub fn named(name: &str) -> Option<Self> {
        use Ordering::{Equal, Greater, Less};
        Some(Self(match name.to_ascii_uppercase().as_str() {
            "LT" => &[Less],
            "LE" => &[Less, Equal],
            "GT" => &[Greater],
            "GE" => &[Greater, Equal],
            "NE" => &[Less, Greater],
            _ => return None,
        }))
    }

    fn holds(self, order: Ordering) -> bool {
        self.0.contains(&order)
    }
}

/// What makes one integer in or before a `while` loop.
#[derive(Clone, Debug)]
pub enum Scalar<V> {
    /// A number, and the range of its type.
    Constant(i128, RangeInclusive<i128>),
    /// The member of the loop's state with this index.
    State(usize),
    /// A sum.
    Add(V, V),
    /// A difference.
    Subtract(V, V),
    /// A comparison.
    Compare(Comparison, V, V),
}

/// A `while` loop, whose values are `V`.
pub trait WhileLoop {
    /// A value of the language.
    type Value;

    /// What decides whether it goes on.
    fn test(&self) -> Option<Self::Value>;

    /// A member of the state before the first turn.
    fn initial(&self, index: usize) -> Option<Self::Value>;

    /// A member of the state after a turn.
    fn next(&self, index: usize) -> Option<Self::Value>;

    /// What makes a value.
    fn scalar(&self, value: Self::Value) -> Option<Scalar<Self::Value>>;

    /// The turns, if a counter moves by a constant step towards a constant limit, and never overflows.
    fn trips(&self) -> Option<u128> {
        let first = |index| match self.scalar(self.initial(index)?)? {
            Scalar::Constant(value, range) => Some((value, range)),
            _ => None,
        };
        let fixed = |scalar: &Scalar<Self::Value>| match *scalar {
            Scalar::Constant(value, _) => Some(value),
            Scalar::State(index) => match self.scalar(self.next(index)?)? {
                Scalar::State(same) if same == index => Some(first(index)?.0),
                _ => None,
            },
            _ => None,
        };
        let Scalar::Compare(comparison, left, right) = self.scalar(self.test()?)? else { return None };
        let (left, right) = (self.scalar(left)?, self.scalar(right)?);
        let (counter, limit, is_swapped) = match (&left, &right, fixed(&right)) {
            (&Scalar::State(counter), _, Some(limit)) => (counter, limit, false),
            (_, &Scalar::State(counter), None) => (counter, fixed(&left)?, true),
            _ => return None,
        };
        let is_counter =
            |scalar: &Scalar<Self::Value>| matches!(*scalar, Scalar::State(index) if index == counter);
        let (left, right, sign) = match self.scalar(self.next(counter)?)? {
            Scalar::Add(left, right) => (self.scalar(left)?, self.scalar(right)?, 1),
            Scalar::Subtract(left, right) => (self.scalar(left)?, self.scalar(right)?, -1),
            _ => return None,
        };
        let step = match (is_counter(&left), is_counter(&right)) {
            (true, false) => sign * fixed(&right)?,
            (false, true) if sign > 0 => fixed(&left)?,
            _ => return None,
        };

        let (start, range) = first(counter)?;
        let goes_on =
            |value: i128| comparison.holds(if is_swapped { limit.cmp(&value) } else { value.cmp(&limit) });
        if !goes_on(start) {
            return Some(0);
        }
        // The loop ends on reaching the limit, on passing it, or not without an overflow.
        let reached = trip_count(start * step.signum(), limit * step.signum(), step.abs())?;
        let end = |trips: u128| start + trips as i128 * step;
        [reached, reached + 1]
            .into_iter()
            .find(|&trips| !goes_on(end(trips)))
            .filter(|&trips| range.contains(&end(trips)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Counting {
        start: i128,
        limit: i128,
        step: i128,
        comparison: Comparison,
    }

    impl WhileLoop for Counting {
        type Value = &'static str;

        fn test(&self) -> Option<&'static str> {
            Some("test")
        }

        fn initial(&self, _: usize) -> Option<&'static str> {
            Some("start")
        }

        fn next(&self, _: usize) -> Option<&'static str> {
            Some("next")
        }

        fn scalar(&self, value: &'static str) -> Option<Scalar<&'static str>> {
            Some(match value {
                "test" => Scalar::Compare(self.comparison, "counter", "limit"),
                "next" => Scalar::Add("step", "counter"),
                "counter" => Scalar::State(0),
                "start" => Scalar::Constant(self.start, -8..=7),
                "limit" => Scalar::Constant(self.limit, -8..=7),
                _ => Scalar::Constant(self.step, -8..=7),
            })
        }
    }

    #[test]
    fn trips_agree_with_running_the_loop() {
        for comparison in ["LT", "LE", "GT", "GE", "NE"].map(|name| Comparison::named(name).unwrap()) {
            for case in 0..16 * 16 * 7 {
                let (start, limit, step) = (case % 16 - 8, case / 16 % 16 - 8, case / 256 - 3);
                let values = (0..20).map(|trip| start + trip * step);
                let expected = values
                    .take_while(|value| (-8..=7).contains(value))
                    .position(|value| !comparison.holds(value.cmp(&limit)));
                let found = Counting { start, limit, step, comparison }.trips();
                assert_eq!(
                    found,
                    expected.map(|trips| trips as u128),
                    "{start} {comparison:?} {limit} by {step}"
                );
            }
        }
    }
}

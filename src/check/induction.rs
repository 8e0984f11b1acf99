//! Recognises counted loops and counts their trips, for the checker's warnings and for `REP`.

use super::tree::{Expr, ExprKind, Loop, VariableId};
use crate::BasicType;
use crate::bits::{Bits, Encoding};
use crate::builtins::Operation;
use std::ops::RangeInclusive;

/// A loop of the form `for (..; index <comparison> limit; index += step)`.
///
/// This is only its shape: the limit and step need not be constant, and the body may write the index.
pub(crate) struct Induction<'a> {
    pub index: VariableId,
    /// The type of the index, which is `int`, `uint` or `float`.
    pub ty: BasicType,
    /// The comparison, turned round if need be so that the index is on its left.
    pub comparison: Operation,
    pub limit: &'a Expr<'a>,
    /// What is added or subtracted; `None` for `++` and `--`.
    pub step: Option<&'a Expr<'a>>,
    pub subtracts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trips {
    Exactly(u32),
    /// The condition never becomes false.
    Endless,
    /// More than can be counted exactly.
    TooMany,
    /// An integer index passes the end of its range while the condition holds.
    Wraps,
}

/// A float, such as the count of a `REP`, holds every whole number up to this.
const EXACT: f32 = 16_777_216.0;

fn scalar_variable(expr: &Expr) -> Option<VariableId> {
    match (expr.kind, expr.ty.basic()?) {
        (ExprKind::Variable(id), BasicType::Int | BasicType::Uint | BasicType::Float) => Some(id),
        _ => None,
    }
}

impl<'a> Induction<'a> {
    pub fn of(looped: &Loop<'a>) -> Option<Induction<'a>> {
        use Operation::*;
        let (index, operation, step) = Induction::step(looped.step.as_ref()?)?;
        let ExprKind::Apply(comparison, [left, right]) = looped.condition?.kind else { return None };
        let mirrored = match comparison {
            Less => Greater,
            Greater => Less,
            LessEqual => GreaterEqual,
            GreaterEqual => LessEqual,
            Equal | NotEqual => comparison,
            _ => return None,
        };
        let (comparison, limit) = match (scalar_variable(left), scalar_variable(right)) {
            (Some(id), _) if id == index => (comparison, right),
            (_, Some(id)) if id == index => (mirrored, left),
            _ => return None,
        };
        let (ty, subtracts) = (limit.ty.basic()?, operation == Subtract);
        looped.tests_first.then_some(Induction { index, ty, comparison, limit, step, subtracts })
    }

    /// The index that `i++`, `i += n` or `i = i + n` moves, which way, and by what.
    pub fn step(expr: &Expr<'a>) -> Option<(VariableId, Operation, Option<&'a Expr<'a>>)> {
        let (target, operation, step) = match expr.kind {
            ExprKind::PostStep(target, operation) => (target, operation, None),
            ExprKind::Assign { target, operation: Some(operation), value } => {
                (target, operation, Some(value))
            }
            ExprKind::Assign { target, operation: None, value } => match value.kind {
                ExprKind::Apply(operation, [left, right])
                    if scalar_variable(left) == scalar_variable(target) =>
                {
                    (target, operation, Some(right))
                }
                _ => return None,
            },
            _ => return None,
        };
        let index = scalar_variable(target)?;
        matches!(operation, Operation::Add | Operation::Subtract).then_some((index, operation, step))
    }

    /// Counts trips, given the start, the limit and the step as `encoding` holds them. Steps that have to be tried one
    /// by one come out of `fuel`, which a whole shader shares.
    pub fn trips(&self, encoding: Encoding, numbers: [Bits; 3], fuel: &mut u32) -> Trips {
        let range = match encoding {
            Encoding::Float => return self.float_trips(numbers.map(Bits::float), fuel),
            Encoding::Signed => i32::MIN.into()..=i32::MAX.into(),
            Encoding::Unsigned => 0..=u32::MAX.into(),
        };
        self.integer_trips(numbers.map(|bits| encoding.number(bits) as i64), range)
    }

    fn holds<T: PartialOrd>(&self, index: T, limit: T) -> bool {
        match self.comparison {
            Operation::Less => index < limit,
            Operation::LessEqual => index <= limit,
            Operation::Greater => index > limit,
            Operation::GreaterEqual => index >= limit,
            Operation::Equal => index == limit,
            _ => index != limit,
        }
    }

    fn integer_trips(&self, [start, limit, step]: [i64; 3], range: RangeInclusive<i64>) -> Trips {
        let step = if self.subtracts { -step } else { step };
        if !self.holds(start, limit) {
            return Trips::Exactly(0);
        } else if step == 0 {
            return Trips::Endless;
        }
        // The comparison can change only where the index reaches the limit, or at the step after that.
        let reaching = ((limit - start) / step).max(0);
        let index_after = |trips: i64| start + trips * step;
        match [reaching, reaching + 1].into_iter().find(|&trips| !self.holds(index_after(trips), limit)) {
            Some(trips) if !range.contains(&index_after(trips)) => Trips::Wraps,
            Some(trips) if trips > EXACT as i64 => Trips::TooMany,
            Some(trips) => Trips::Exactly(trips as u32),
            None => Trips::Wraps,
        }
    }

    /// Counts trips as 32-bit floats would make them.
    fn float_trips(&self, [start, limit, step]: [f32; 3], fuel: &mut u32) -> Trips {
        let step = if self.subtracts { -step } else { step };
        let holds = |index: f32| self.holds(index, limit);
        let mut trips = 0;
        // Whole numbers add exactly, so jump to just short of the limit.
        if holds(start) && [start, limit, step].iter().all(|n| n.fract() == 0.0 && n.abs() <= EXACT) {
            let distance = (f64::from(limit) - f64::from(start)) / f64::from(step);
            trips = if distance.is_finite() { (distance - 1.0).max(0.0) as u32 } else { 0 };
        }
        let mut index = (f64::from(start) + f64::from(trips) * f64::from(step)) as f32;
        while holds(index) {
            let next = index + step;
            let leaves_limit_behind = if step > 0.0 { index > limit } else { index < limit };
            if next == index || next.is_nan() && holds(next) || leaves_limit_behind && holds(next) {
                return Trips::Endless;
            }
            let Some(rest) = fuel.checked_sub(1) else { return Trips::TooMany };
            (*fuel, index, trips) = (rest, next, trips + 1);
        }
        if trips > EXACT as u32 { Trips::TooMany } else { Trips::Exactly(trips) }
    }
}

/// The fuel for [`Induction::trips`] that one shader gets.
pub(crate) const TRIP_FUEL: u32 = 1 << 25;

#[cfg(test)]
mod tests {
    use super::{Operation::*, *};
    use crate::diagnostic::Span;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn trips(start: f32, comparison: Operation, limit: f32, step: f32, mut fuel: u32) -> Trips {
        let unused = &Expr::error(Span::default());
        let induction = Induction {
            index: VariableId(0),
            ty: BasicType::Float,
            comparison,
            limit: unused,
            step: None,
            subtracts: step < 0.0,
        };
        induction.float_trips([start, limit, step.abs()], &mut fuel)
    }

    #[test]
    fn trips_round_up_and_may_be_none() {
        assert_eq!(trips(0.0, Less, 5.0, 2.0, 9), Trips::Exactly(3));
        assert_eq!(trips(10.0, GreaterEqual, 0.0, -5.0, 9), Trips::Exactly(3));
        assert_eq!(trips(3.0, Equal, 3.0, 1.0, 9), Trips::Exactly(1));
        assert_eq!(trips(5.0, Less, 5.0, 0.0, 9), Trips::Exactly(0));
        assert_eq!(trips(0.0, LessEqual, 1.0, 0.1, 99), Trips::Exactly(10));
    }

    #[test]
    fn a_loop_that_misses_its_limit_is_endless() {
        assert_eq!(trips(0.0, NotEqual, 5.0, 2.0, 9), Trips::Endless);
        assert_eq!(trips(0.0, Less, 5.0, -1.0, 9), Trips::Endless);
        assert_eq!(trips(0.0, Less, 5.0, 0.0, 9), Trips::Endless);
        assert_eq!(trips(EXACT, Less, 2.0 * EXACT, 1.0, 9), Trips::Endless);
    }

    #[test]
    fn only_fractional_steps_burn_fuel() {
        assert_eq!(trips(0.0, Less, 1e7, 1.0, 9), Trips::Exactly(10_000_000));
        assert_eq!(trips(0.0, Less, 100.0, 0.5, 9), Trips::TooMany);
    }

    fn number() -> impl Strategy<Value = f32> {
        (-40_i8..=40, prop::sample::select(&[1.0, 1.0, 0.25, 0.1][..]))
            .prop_map(|(count, unit)| f32::from(count) * unit)
    }

    proptest! {
        #![proptest_config(Config { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn trips_match_plain_simulation(start in number(), limit in number(), step in number(), which in 0..6_usize) {
            /// More than any of these loops makes, if it ends.
            const CAP: usize = 1_000;
            let comparison = [Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual][which];
            let holds = [f32::lt, f32::le, f32::gt, f32::ge, f32::eq, f32::ne][which];
            let indices = std::iter::successors(Some(start), |index| Some(index + step));
            let count = indices.take(CAP).take_while(|index| holds(index, &limit)).count();
            let expected = if count == CAP { Trips::Endless } else { Trips::Exactly(count as u32) };
            prop_assert_eq!(trips(start, comparison, limit, step, TRIP_FUEL), expected);
        }
    }
}

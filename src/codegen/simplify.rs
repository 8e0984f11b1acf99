//! The builder's algebra. No rule looks at how a value is used, so the same expression gives the
//! same bits in every shader.

use super::builder::{Builder, Effort};
use super::ssa::{Facts, Lane, Node, NodeId, Op, Vector, finer, share_port};
use crate::Precision;
use crate::builtins::Machine;
use crate::il::{Opcode, Test, eval, lanes};

const ZEROS: Vector = [Lane::ZERO; 4];

/// The greatest magnitude that each precision guarantees.
const LOW_RANGE: f32 = 2.0;
const MEDIUM_RANGE: f32 = (1 << 14) as f32;
const HIGH_RANGE: f32 = (1_u64 << 62) as f32;

fn is_power_of_two(value: f32) -> bool {
    value.is_normal() && value.recip().is_normal() && value.to_bits() << 9 == 0
}

fn all(vector: &Vector, mask: u8, holds: impl Fn(Lane) -> bool) -> bool {
    lanes(mask).all(|lane| holds(vector[lane]))
}

impl Builder {
    pub(super) fn facts(&self, lane: Lane) -> Facts {
        let facts = match (lane.node(), self.graph.value(lane)) {
            (Some(id), _) => self.graph[id].facts,
            (_, Some(value)) => {
                Facts(u8::from(value as i32 as f32 == value) | u8::from(value.abs() <= 1.0) << 1)
            }
            _ => Facts::NONE,
        };
        if lane.is_negated() { Facts(facts.0 & Facts::WHOLE.0) } else { facts }
    }

    pub(super) fn facts_of_result(&self, opcode: Opcode, mask: u8, operands: &[Vector; 3]) -> Facts {
        use Opcode::*;
        let (kept, from) = match opcode {
            Slt | Sge | Seq | Sne => return Facts::BOOLEAN,
            Flr | Trunc | Ssg => return Facts::WHOLE,
            Mov => return Facts::UNIT,
            Add => (Facts::WHOLE, &operands[..2]),
            Mul | Min | Max => (Facts::BOOLEAN, &operands[..2]),
            Cmp => (Facts::BOOLEAN, &operands[1..]),
            _ => return Facts::NONE,
        };
        let mut facts = kept.0;
        for (operand, lane) in from.iter().flat_map(|operand| lanes(mask).map(move |lane| (operand, lane))) {
            facts &= self.facts(operand[lane]).0;
            if facts == 0 {
                break;
            }
        }
        Facts(facts)
    }

    /// A lane that already has the result, if there is one.
    pub(super) fn reduce(&mut self, opcode: Opcode, [a, b, c]: [Lane; 3]) -> Option<Lane> {
        use Opcode::*;
        if let Some(x) = self.graph.value(a) {
            if opcode == Cmp {
                return Some(if x < 0.0 { b } else { c });
            }
            if let (Some(y), Some(z)) = (self.graph.value(b), self.graph.value(c)) {
                let result = if opcode == Mov {
                    eval::saturate(x)
                } else {
                    eval::scalar(opcode, [x, y, z].map(Into::into)).float()
                };
                return Some(self.constant(result));
            }
        }
        if self.effort == Effort::Plain {
            return None;
        }
        let relaxed = self.effort == Effort::Relaxed;
        let has = |lane, facts| self.facts(lane).include(facts);
        Some(match opcode {
            Add if b.is_zero() => a,
            Add if a.is_zero() => b,
            Mul | Div if b.plain() == Lane::ONE => a.negated_if(b.is_negated()),
            Mul if a.plain() == Lane::ONE => b.negated_if(a.is_negated()),
            Mul if relaxed && (a.is_zero() || b.is_zero()) => Lane::ZERO,
            Min | Max if a == b => a,
            Max if b.is_zero() && has(a, Facts::UNIT) => a,
            Min if b == Lane::ONE && has(a, Facts::UNIT) => a,
            Mov if has(a, Facts::UNIT) => a,
            Flr | Trunc if has(a, Facts::WHOLE) => a,
            Sne if b.is_zero() && has(a, Facts::BOOLEAN) => a,
            Seq if b == Lane::ONE && has(a, Facts::BOOLEAN) => a,
            Cmp if b == c => b,
            Pow if b == Lane::ONE => a,
            Pow if b.is_zero() => Lane::ONE,
            Lrp if relaxed && (a == Lane::ONE || b == c) => b,
            Lrp if relaxed && a.is_zero() => c,
            _ => return None,
        })
    }

    /// What `vector` is made from, if one node of `opcode` makes it and it has no modifiers.
    /// Also gives that node's precision.
    fn made_by(&self, vector: &Vector, mask: u8, opcode: Opcode) -> Option<([Vector; 3], Option<Precision>)> {
        let (lane, operands) = self.graph.producer(vector, mask, opcode)?;
        (lane.modifiers() == 0).then_some((operands, self.graph[lane.node()?].precision))
    }

    /// Builds nodes that also do the work of one of this precision, and so are no coarser than it.
    fn absorbing<T>(&mut self, precision: Option<Precision>, build: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.precision;
        self.precision = finer(own, precision);
        let built = build(self);
        self.precision = own;
        built
    }

    fn all_values(&self, vector: &Vector, mask: u8, holds: impl Fn(f32) -> bool) -> bool {
        all(vector, mask, |lane| self.graph.value(lane).is_some_and(&holds))
    }

    /// A cheaper way to the same result, if there is one.
    pub(super) fn rewrite(&mut self, opcode: Opcode, mask: u8, [a, b, c]: &[Vector; 3]) -> Option<Vector> {
        use Opcode::*;
        let relaxed = self.effort == Effort::Relaxed;
        let is_one = |lane| lane == Lane::ONE;
        match opcode {
            Min if all(b, mask, is_one) => {
                let ([x, low, _], precision) = self.made_by(a, mask, Max)?;
                all(&low, mask, Lane::is_zero)
                    .then(|| self.absorbing(precision, |this| this.binary(Mov, mask, x, ZEROS)))
            }
            Max if relaxed && all(b, mask, Lane::is_zero) => {
                let ([x, high, _], precision) = self.made_by(a, mask, Min)?;
                all(&high, mask, is_one)
                    .then(|| self.absorbing(precision, |this| this.binary(Mov, mask, x, ZEROS)))
            }
            Seq if all(b, mask, Lane::is_zero) => {
                let (opposite, (operands, precision)) = [(Seq, Sne), (Sne, Seq)]
                    .into_iter()
                    .find_map(|(test, opposite)| Some((opposite, self.made_by(a, mask, test)?)))?;
                Some(self.absorbing(precision, |this| this.compute(opposite, mask, operands)))
            }
            Div if self.all_values(b, mask, is_power_of_two) => {
                let reciprocal = self.binary(Div, mask, [Lane::ONE; 4], *b);
                let precision = self.precision_to_hold(&reciprocal, mask);
                Some(self.absorbing(precision, |this| this.binary(Mul, mask, *a, reciprocal)))
            }
            Div if relaxed && mask.count_ones() == 1 && all(a, mask, is_one) => {
                let (square, precision) = self.made_by(b, mask, Sqrt)?;
                Some(self.absorbing(precision, |this| this.compute(Rsq, mask, square)))
            }
            Mul if relaxed && self.all_values(b, mask, f32::is_normal) => self.merge_factor(mask, a, b),
            Pow if relaxed && self.all_values(b, mask, |n| n == 2.0) => Some(self.binary(Mul, mask, *a, *a)),
            Pow if relaxed && self.all_values(b, mask, |n| n == 0.5) => {
                Some(self.binary(Sqrt, mask, *a, ZEROS))
            }
            Pow if relaxed && mask.count_ones() > 1 => {
                let power = [3.0, 4.0].into_iter().find(|&power| self.all_values(b, mask, |n| n == power))?;
                let square = self.binary(Mul, mask, *a, *a);
                Some(self.binary(Mul, mask, square, if power == 3.0 { *a } else { square }))
            }
            Lrp if relaxed && all(c, mask, Lane::is_zero) => Some(self.binary(Mul, mask, *a, *b)),
            // Where rounding down and towards zero differ, the index is clamped to 0 anyway.
            Arl => {
                let (unrounded, _) = self.made_by(a, mask, Trunc).or_else(|| self.made_by(a, mask, Flr))?;
                Some(self.compute(Arl, mask, unrounded))
            }
            _ => None,
        }
    }

    /// `(x*k) * factor` as one product, and `(x+k) * factor` as a future `MAD` where that rounds alike.
    fn merge_factor(&mut self, mask: u8, value: &Vector, factor: &Vector) -> Option<Vector> {
        let (opcode, (lane, [x, k, _])) = [Opcode::Mul, Opcode::Add]
            .into_iter()
            .find_map(|opcode| Some((opcode, self.graph.producer(value, mask, opcode)?)))?;
        let distributes = opcode == Opcode::Mul || self.all_values(factor, mask, is_power_of_two);
        if lane.is_absolute() || !distributes || !all(&k, mask, Lane::is_constant) {
            return None;
        }
        let factor = factor.map(|factor| factor.negated_if(lane.is_negated()));
        let merged = self.binary(Opcode::Mul, mask, k, factor);
        if !self.all_values(&merged, mask, f32::is_normal) {
            return None;
        }
        let precision = finer(self.graph[lane.node()?].precision, self.precision_to_hold(&merged, mask));
        if opcode == Opcode::Mul {
            return Some(self.absorbing(precision, |this| this.binary(Opcode::Mul, mask, x, merged)));
        }
        // `x * factor` is the result less `merged`, so it can pass `lowp`'s range where neither does.
        let in_range = self.all_values(&merged, mask, |value| value.abs() <= HIGH_RANGE);
        in_range.then(|| {
            self.absorbing(finer(precision, Some(Precision::Medium)), |this| {
                // Not through `compute`, which would follow a chain of sums without end.
                let scaled = this.number(Opcode::Mul, mask, [x, factor, ZEROS]);
                this.binary(Opcode::Add, mask, scaled, merged)
            })
        })
    }

    /// The coarsest precision that can be trusted with constants that a rewrite has made.
    fn precision_to_hold(&self, constants: &Vector, mask: u8) -> Option<Precision> {
        let within =
            |range: f32| self.all_values(constants, mask, |it| (range.recip()..=range).contains(&it.abs()));
        Some(if within(LOW_RANGE) {
            Precision::Low
        } else if within(MEDIUM_RANGE) {
            Precision::Medium
        } else {
            Precision::High
        })
    }

    /// A value, and the test of it against zero that says the same as a truth value.
    pub(super) fn test_of(&self, truth: Lane) -> (Lane, Test) {
        use Opcode::*;
        match self.graph.definition(truth).filter(|_| self.effort > Effort::Plain && truth.modifiers() == 0) {
            Some((Seq, [x, zero, _])) if zero.is_zero() => (x, Test::Equal),
            Some((Sne, [x, zero, _])) if zero.is_zero() => (x, Test::NotEqual),
            Some((Slt, [x, zero, _])) if zero.is_zero() => (x, Test::Less),
            Some((Slt, [zero, x, _])) if zero.is_zero() => (x.negated(), Test::Less),
            Some((Sge, [x, zero, _])) if zero.is_zero() => (x, Test::GreaterEqual),
            Some((Sge, [zero, x, _])) if zero.is_zero() => (x.negated(), Test::GreaterEqual),
            _ => (truth, Test::NotEqual),
        }
    }

    /// A value that is negative exactly when a truth value holds.
    fn negative_if(&self, truth: Lane) -> Lane {
        match self.test_of(truth) {
            (value, Test::Less) => value,
            _ => truth.negated(),
        }
    }

    /// `truth ? then : otherwise`.
    pub(super) fn select(&mut self, truth: Lane, mask: u8, then: Vector, otherwise: Vector) -> Vector {
        if all(&then, mask, |lane| lane == Lane::ONE) && all(&otherwise, mask, Lane::is_zero) {
            return [truth; 4];
        }
        let (test, mut arms) = match self.test_of(truth) {
            (value, Test::Equal) if self.facts(value) == Facts::BOOLEAN => {
                (self.negative_if(value), [otherwise, then])
            }
            _ => (self.negative_if(truth), [then, otherwise]),
        };
        // An arm that was itself chosen by this test is already decided.
        for (place, arm) in arms.iter_mut().enumerate() {
            for lane in lanes(mask) {
                if let Some((Opcode::Cmp, [inner, choices @ ..])) = self.graph.definition(arm[lane])
                    && inner == test
                {
                    arm[lane] = choices[place].modified_like(arm[lane]);
                }
            }
        }
        // Testing a number's sign here is a comparison, and those are exact.
        let tests_truth = test.plain() == truth.plain() || self.facts(test.plain()) == Facts::BOOLEAN;
        let precision = if tests_truth { self.precision } else { None };
        self.absorbing(precision, |this| this.compute(Opcode::Cmp, mask, [[test; 4], arms[0], arms[1]]))
    }

    /// Discards the fragment if a truth value holds.
    pub(super) fn kill(&mut self, truth: Lane) -> NodeId {
        let (mask, tests) = self.any_negative(truth).unwrap_or((1, [self.negative_if(truth); 4]));
        self.push(Node::new(Op::Kill, mask, [tests, [truth; 4], ZEROS]))
    }

    /// The lanes that `any(..)` tests, in the form that `KIL` reads.
    fn any_negative(&self, truth: Lane) -> Option<(u8, Vector)> {
        let (count, Test::NotEqual) = self.test_of(truth) else { return None };
        let node = &self.graph[count.node()?];
        let (mask, [truths, again, _]) = (node.reads()[0], node.operands);
        let counts_truths = matches!(node.op, Op::Alu(Opcode::Dp2 | Opcode::Dp3 | Opcode::Dp4))
            && truths == again
            && all(&truths, mask, |lane| self.facts(lane) == Facts::BOOLEAN);
        let tests = [truths.map(|truth| self.negative_if(truth)), truths.map(Lane::negated)];
        tests.into_iter().find(|tests| counts_truths && share_port(tests, mask)).map(|tests| (mask, tests))
    }
}

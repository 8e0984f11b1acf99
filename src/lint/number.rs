//! What is known of a scalar's value.

/// The least and the greatest that a number can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: f32,
    pub high: f32,
}

impl Interval {
    pub const ANY: Interval = Interval { low: f32::NEG_INFINITY, high: f32::INFINITY };
    pub const NOT_NEGATIVE: Interval = Interval { low: 0.0, high: f32::INFINITY };
    pub const UNIT: Interval = Interval { low: 0.0, high: 1.0 };

    pub fn point(value: f32) -> Interval {
        Interval::around([value])
    }

    /// The least that holds these numbers. A NaN could stand for anything.
    fn around<const N: usize>(values: [f32; N]) -> Interval {
        if values.iter().any(|value| value.is_nan()) {
            return Interval::ANY;
        }
        let low = values.into_iter().fold(f32::INFINITY, f32::min);
        Interval { low, high: values.into_iter().fold(low, f32::max) }
    }

    pub fn only(self) -> Option<f32> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn union(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn negated(self) -> Interval {
        Interval { low: -self.high, high: -self.low }
    }

    pub fn plus(self, other: Interval) -> Interval {
        Interval::around([self.low + other.low, self.high + other.high])
    }

    pub fn times(self, other: Interval) -> Interval {
        // An infinite end is never reached, so zero times it is zero.
        let product = |a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let [a, b, c, d] = [self.low, self.high, other.low, other.high];
        Interval::around([product(a, c), product(a, d), product(b, c), product(b, d)])
    }

    pub fn reciprocal(self) -> Interval {
        match self.low > 0.0 || self.high < 0.0 {
            true => Interval::around([self.low.recip(), self.high.recip()]),
            false => Interval::ANY,
        }
    }

    pub fn absolute(self) -> Interval {
        self.max(self.negated()).max(Interval::point(0.0))
    }

    pub fn min(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    pub fn max(self, other: Interval) -> Interval {
        Interval { low: self.low.max(other.low), high: self.high.max(other.high) }
    }
}

/// A value in `range`. It is some unknown plus an offset, which shows that `r + 0.1` exceeds `r` whatever `r` is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub range: Interval,
    /// Which unknown. The first is zero.
    unknown: u32,
    offset: Interval,
}

impl Number {
    pub fn constant(value: f32) -> Number {
        Number { range: Interval::point(value), unknown: 0, offset: Interval::point(value) }
    }

    /// An unknown itself, which is numbered from 1.
    pub fn unknown(unknown: u32, range: Interval) -> Number {
        range.only().map_or(Number { range, unknown, offset: Interval::point(0.0) }, Number::constant)
    }

    /// Whether whatever is equal to this has the same value.
    pub fn is_one_value(self) -> bool {
        self.offset.only().is_some()
    }

    pub fn shifted(self, by: Interval) -> Number {
        Number { range: self.range.plus(by), offset: self.offset.plus(by), ..self }
    }

    pub fn minus(self, other: Number) -> Interval {
        match self.unknown == other.unknown {
            true => self.offset.plus(other.offset.negated()),
            false => self.range.plus(other.range.negated()),
        }
    }
}

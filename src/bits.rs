//! The 32 bits of a constant or of a register's component.

/// One scalar, whatever its type. Copying and comparing these never changes a NaN or confuses two zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bits(pub u32);

impl Bits {
    /// Zero in every type, and false.
    pub const ZERO: Bits = Bits(0);
    /// The one NaN that folding gives. Platforms differ in the NaN that they make, and the IL must not.
    pub const NAN: Bits = Bits(0x7FC0_0000);
    /// A float's sign bit.
    pub const SIGN: u32 = 1 << 31;

    #[inline(always)]
    pub const fn float(self) -> f32 {
        f32::from_bits(self.0)
    }

    /// Whether they would be a subnormal float or an unusual NaN, as the bits of most integers would.
    pub fn looks_like_integer(self) -> bool {
        self.float().is_subnormal() || (self.float().is_nan() && self != Bits::NAN)
    }

    /// The float with the other sign.
    pub const fn negated(self) -> Bits {
        Bits(self.0 ^ Bits::SIGN)
    }

    /// The float without its sign.
    pub const fn absolute(self) -> Bits {
        Bits(self.0 & !Bits::SIGN)
    }
}

impl From<f32> for Bits {
    #[inline(always)]
    fn from(value: f32) -> Bits {
        Bits(value.to_bits())
    }
}

impl From<Bits> for f32 {
    #[inline(always)]
    fn from(bits: Bits) -> f32 {
        bits.float()
    }
}

impl From<u32> for Bits {
    #[inline(always)]
    fn from(value: u32) -> Bits {
        Bits(value)
    }
}

impl From<Bits> for u32 {
    #[inline(always)]
    fn from(bits: Bits) -> u32 {
        bits.0
    }
}

impl From<i32> for Bits {
    #[inline(always)]
    fn from(value: i32) -> Bits {
        Bits(value.cast_unsigned())
    }
}

impl From<Bits> for i32 {
    #[inline(always)]
    fn from(bits: Bits) -> i32 {
        bits.0.cast_signed()
    }
}

/// A truth value is the float 1 or 0.
impl From<bool> for Bits {
    #[inline(always)]
    fn from(truth: bool) -> Bits {
        Bits::from(f32::from(truth))
    }
}

/// How a number is held in [`Bits`]. [`Dialect::encoding`](crate::language::Dialect::encoding) says which
/// applies to each kind of scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// As a 32-bit float, so whole numbers are exact only up to 2^24.
    Float,
    /// As a 32-bit integer in two's complement.
    Signed,
    Unsigned,
}

impl Encoding {
    /// The number that the bits stand for. An `f64` holds any 32-bit float or integer exactly.
    #[inline]
    pub fn number(self, bits: Bits) -> f64 {
        match self {
            Encoding::Float => bits.float().into(),
            Encoding::Signed => i32::from(bits).into(),
            Encoding::Unsigned => bits.0.into(),
        }
    }

    /// The bits of a whole number: the nearest float, or its low 32 bits.
    #[inline]
    pub fn whole(self, number: i64) -> Bits {
        match self {
            Encoding::Float => Bits::from(number as f32),
            Encoding::Signed | Encoding::Unsigned => Bits(number as u32),
        }
    }

    /// A whole number as a message writes it.
    pub fn whole_text(self, bits: Bits) -> String {
        match self {
            Encoding::Float => bits.float().to_string(),
            Encoding::Signed | Encoding::Unsigned => self.number(bits).to_string(),
        }
    }
}

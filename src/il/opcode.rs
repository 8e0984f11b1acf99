//! The one table of opcodes: what each takes, what it computes, and what else is true of it.
//!
//! The reader, the writer, the verifier, constant folding, the optimiser, both executors and the manual all ask
//! this table. `row.rs` explains the notation. A new opcode goes at the end, so that no discriminant moves.
//!
//! A formula sees one invocation, which has no neighbours. So that of a derivative is 0, and the executors
//! work those out themselves.

use super::Mask;
use super::row::{Shape::*, *};
use crate::bits::Bits;
use half::f16;

opcodes! {
    /// `a` with its sign cleared.
    Abs "ABS" [NeverNegative] lanewise(a: f32) -> f32 { a.abs() };
    /// `a + b`.
    Add "ADD" [Commutes KeepsWhole KeepsSign] lanewise(a: f32, b: f32) -> f32 { a + b };
    /// `floor(a)`, into an address register. NaN gives 0.
    Arl "ARL" [Steps] lanewise(a: f32) -> f32 { if a.is_nan() { 0.0 } else { a.floor() } };
    /// `a < 0 ? b : c`. Zero of either sign and NaN take `c`.
    Cmp "CMP" [KeepsWhole KeepsUnit KeepsSign] lanewise(a: f32, b: Bits, c: Bits) -> Bits { if a < 0.0 { b } else { c } };
    /// The cosine of `a.x`, any angle in radians. Infinity gives NaN.
    Cos "COS" [] scalar(a: f32) -> f32 { libm::cosf(a) };
    /// `a` at the right of this fragment's row of its quad, less `a` at the left.
    Ddx "DDX" [FragmentOnly ReadsQuad] lanewise(_a: f32) -> f32 { 0.0 };
    /// `a` at the top of this fragment's column of its quad, less `a` at the bottom.
    Ddy "DDY" [FragmentOnly ReadsQuad] lanewise(_a: f32) -> f32 { 0.0 };
    /// `a / b`, correctly rounded. `1/0` is infinity and `0/0` is NaN.
    Div "DIV" [KeepsSign] lanewise(a: f32, b: f32) -> f32 { a / b };
    /// `a.x*b.x + a.y*b.y`.
    Dp2 "DP2" [KeepsSign] replicated(a: XY, b: XY) { dot(2, a, b) };
    /// `a.x*b.x + a.y*b.y + a.z*b.z`, added from the left.
    Dp3 "DP3" [KeepsSign] replicated(a: XYZ, b: XYZ) { dot(3, a, b) };
    /// `a.x*b.x + a.y*b.y + a.z*b.z + a.w*b.w`, added from the left.
    Dp4 "DP4" [KeepsSign] replicated(a: XYZW, b: XYZW) { dot(4, a, b) };
    /// `a.x*b.x + a.y*b.y + a.z*b.z + b.w`, added from the left.
    Dph "DPH" [] replicated(a: XYZ, b: XYZW) { dot(3, a, b) + b[3] };
    /// `(1, a.y*b.y, a.z, b.w)`.
    Dst "DST" [] fixed(a: YZ, b: YW) { [1.0, a[1] * b[1], a[2], b[3]] };
    /// 2 to the power `a.x`.
    Ex2 "EX2" [NeverNegative] scalar(a: f32) -> f32 { libm::exp2f(a) };
    /// `(2^floor(a.x), a.x - floor(a.x), 2^a.x, 1)`.
    Exp "EXP" [Steps] fixed(a: X) { [libm::exp2f(a[0].floor()), a[0] - a[0].floor(), libm::exp2f(a[0]), 1.0] };
    /// `a` rounded down.
    Flr "FLR" [Whole Steps KeepsSign] lanewise(a: f32) -> f32 { a.floor() };
    /// `a - floor(a)`, which rounds to 1 for a tiny negative `a`. Infinity gives NaN.
    Frc "FRC" [Steps NeverNegative] lanewise(a: f32) -> f32 { a - a.floor() };
    /// The base 2 logarithm of `a.x`. Zero gives minus infinity, a negative NaN.
    Lg2 "LG2" [] scalar(a: f32) -> f32 { libm::log2f(a) };
    /// `(e, m / 2^e, log2(m), 1)`, where `m = abs(a.x)` and `e = floor(log2(m))`.
    Log "LOG" [Steps] fixed(a: X) { logarithm_in_parts(a[0].abs()) };
    /// `a*b + (1 - a)*c`, rounded after each step.
    Lrp "LRP" [] lanewise(a: f32, b: f32, c: f32) -> f32 { a * b + (1.0 - a) * c };
    /// `a*b + c`, rounded after each step.
    Mad "MAD" [KeepsSign] lanewise(a: f32, b: f32, c: f32) -> f32 { a * b + c };
    /// `b > a ? b : a`. If one is NaN, the other.
    Max "MAX" [Commutes KeepsWhole KeepsUnit KeepsSign] lanewise(a: f32, b: f32) -> f32 { if b > a || a.is_nan() { b } else { a } };
    /// `b < a ? b : a`. If one is NaN, the other.
    Min "MIN" [Commutes KeepsWhole KeepsUnit KeepsSign] lanewise(a: f32, b: f32) -> f32 { if b < a || a.is_nan() { b } else { a } };
    /// `a`.
    Mov "MOV" [KeepsSign] lanewise(a: Bits) -> Bits { a };
    /// `a * b`. Zero times infinity is NaN.
    Mul "MUL" [Commutes KeepsWhole KeepsUnit KeepsSign] lanewise(a: f32, b: f32) -> f32 { a * b };
    /// `a.x` to the power `b.x`, as C's `powf`: `0^0` is 1, and a negative base gives NaN unless the exponent is whole.
    Pow "POW" [] scalar(a: f32, b: f32) -> f32 { libm::powf(a, b) };
    /// `1 / a.x`, correctly rounded. Zero gives infinity.
    Rcp "RCP" [KeepsSign] scalar(a: f32) -> f32 { 1.0 / a };
    /// `1 / sqrt(abs(a.x))`. Zero gives infinity.
    Rsq "RSQ" [NeverNegative] scalar(a: f32) -> f32 { 1.0 / a.abs().sqrt() };
    /// `(cos(a.x), sin(a.x), 0, 0)`.
    Scs "SCS" [] fixed(a: X) { [libm::cosf(a[0]), libm::sinf(a[0]), 0.0, 0.0] };
    /// 1 if `a == b`, else 0. NaN gives 0.
    Seq "SEQ" [Commutes Steps] lanewise(a: f32, b: f32) -> bool { a == b };
    /// 0.
    Sfl "SFL" [] lanewise(_a: f32, _b: f32) -> bool { false };
    /// 1 if `a >= b`, else 0. NaN gives 0.
    Sge "SGE" [Steps] lanewise(a: f32, b: f32) -> bool { a >= b };
    /// 1 if `a > b`, else 0. NaN gives 0.
    Sgt "SGT" [Steps] lanewise(a: f32, b: f32) -> bool { a > b };
    /// The sine of `a.x`, any angle in radians. Infinity gives NaN.
    Sin "SIN" [] scalar(a: f32) -> f32 { libm::sinf(a) };
    /// 1 if `a <= b`, else 0. NaN gives 0.
    Sle "SLE" [Steps] lanewise(a: f32, b: f32) -> bool { a <= b };
    /// 1 if `a < b`, else 0. NaN gives 0.
    Slt "SLT" [Steps] lanewise(a: f32, b: f32) -> bool { a < b };
    /// 1 if `a != b`, else 0. NaN gives 1.
    Sne "SNE" [Commutes Steps] lanewise(a: f32, b: f32) -> bool { a != b };
    /// The square root of `a`, correctly rounded. A negative gives NaN.
    Sqrt "SQRT" [NeverNegative] lanewise(a: f32) -> f32 { a.sqrt() };
    /// 1 if `a > 0`, -1 if `a < 0`, else 0. NaN gives 0.
    Ssg "SSG" [Whole Steps] lanewise(a: f32) -> f32 { f32::from(a > 0.0) - f32::from(a < 0.0) };
    /// 1.
    Str "STR" [] lanewise(_a: f32, _b: f32) -> bool { true };
    /// `a - b`.
    Sub "SUB" [] lanewise(a: f32, b: f32) -> f32 { a - b };
    /// `a`, through a swizzle whose lanes may also be 0 or 1, each with its own sign.
    Swz "SWZ" [KeepsSign] lanewise(a: Bits) -> Bits { a };
    /// `a` rounded towards zero.
    Trunc "TRUNC" [Whole Steps KeepsSign] lanewise(a: f32) -> f32 { a.trunc() };
    /// The cross product of `a.xyz` and `b.xyz`; w is 0.
    Xpd "XPD" [] fixed(a: XYZ, b: XYZ) { [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0] };

    /// The texture at `a`. The level of detail comes from the quad, or is 0 in a vertex shader.
    Tex "TEX" [ReadsQuad] lookup(Plain);
    /// As `TEX`, with `a.w` added to the level of detail.
    Txb "TXB" [FragmentOnly ReadsQuad] lookup(Biased);
    /// The texture at `a`, whose derivatives in x and y are `b` and `c`.
    Txd "TXD" [] lookup(WithGradients);
    /// The texture at `a`, at level of detail `a.w`.
    Txl "TXL" [] lookup(AtLevel);
    /// As `TEX`, at `a / a.w`, whatever the sign of `a.w`.
    Txp "TXP" [ReadsQuad] lookup(Projective);

    /// Sets all four lanes of the condition code from `a`.
    Scc "SCC" [] effect(Source(XYZW));
    /// Discards the fragment if any lane of `a` is below 0. It runs on, for its neighbours' derivatives.
    Kil "KIL" [FragmentOnly Steps] effect(Source(XYZW));
    /// Runs what follows if the condition holds, else skips to the matching `ELSE` or `ENDIF`.
    If "IF" [] control(If, Conditional);
    /// Starts the other arm of an `IF`.
    Else "ELSE" [] control(Else, Bare);
    /// Ends an `IF`.
    EndIf "ENDIF" [] control(EndIf, Bare);
    /// Repeats up to `ENDREP` `floor(a.x)` times. `a` is a constant; below 1 or NaN means never.
    Rep "REP" [] control(Loop, Source(X));
    /// Ends a `REP`.
    EndRep "ENDREP" [] control(EndLoop, Bare);
    /// As `REP`, and before trip `n`, from 0, writes `floor(a.y) + n*floor(a.z)` to an address register.
    Loop "LOOP" [] control(Loop, Fixed(&[XYZ]));
    /// Ends a `LOOP`.
    EndLoop "ENDLOOP" [] control(EndLoop, Bare);
    /// Leaves the innermost loop if the condition holds.
    Brk "BRK" [] control(Break, Conditional);
    /// Starts the innermost loop's next trip if the condition holds.
    Cont "CONT" [] control(Continue, Conditional);
    /// Calls a later routine if the condition holds. All registers are shared.
    Cal "CAL" [] control(Call, Conditional);
    /// Returns if the condition holds. In `main`, ends the shader.
    Ret "RET" [] control(Return, Conditional);

    /// `a + b`, on integers, wrapping.
    Iadd "IADD" [Commutes] lanewise(a: u32, b: u32) -> u32 { a.wrapping_add(b) };
    /// `a - b`, on integers, wrapping.
    Isub "ISUB" [] lanewise(a: u32, b: u32) -> u32 { a.wrapping_sub(b) };
    /// The low 32 bits of `a * b`, on integers.
    Imul "IMUL" [Commutes] lanewise(a: u32, b: u32) -> u32 { a.wrapping_mul(b) };
    /// `a / b`, signed, rounded towards zero and wrapping. Dividing by zero gives -1.
    Idiv "IDIV" [] lanewise(a: i32, b: i32) -> i32 { if b == 0 { -1 } else { a.wrapping_div(b) } };
    /// `a / b`, unsigned, rounded down. Dividing by zero gives all ones.
    Udiv "UDIV" [] lanewise(a: u32, b: u32) -> u32 { a.checked_div(b).unwrap_or(u32::MAX) };
    /// What `IDIV` leaves over, which has the sign of `a`. Dividing by zero gives -1.
    Imod "IMOD" [] lanewise(a: i32, b: i32) -> i32 { if b == 0 { -1 } else { a.wrapping_rem(b) } };
    /// What `UDIV` leaves over. Dividing by zero gives all ones.
    Umod "UMOD" [] lanewise(a: u32, b: u32) -> u32 { a.checked_rem(b).unwrap_or(u32::MAX) };
    /// The lesser of `a` and `b`, signed.
    Imin "IMIN" [Commutes] lanewise(a: i32, b: i32) -> i32 { a.min(b) };
    /// The lesser of `a` and `b`, unsigned.
    Umin "UMIN" [Commutes] lanewise(a: u32, b: u32) -> u32 { a.min(b) };
    /// The greater of `a` and `b`, signed.
    Imax "IMAX" [Commutes] lanewise(a: i32, b: i32) -> i32 { a.max(b) };
    /// The greater of `a` and `b`, unsigned.
    Umax "UMAX" [Commutes] lanewise(a: u32, b: u32) -> u32 { a.max(b) };
    /// The magnitude of the signed `a`. The least integer stays as it is.
    Iabs "IABS" [] lanewise(a: i32) -> i32 { a.wrapping_abs() };
    /// The integer 1, 0 or -1, by the sign of `a`.
    Issg "ISSG" [] lanewise(a: i32) -> i32 { a.signum() };
    /// The bits that are set in both `a` and `b`.
    And "AND" [Commutes] lanewise(a: u32, b: u32) -> u32 { a & b };
    /// The bits that are set in `a` or `b`.
    Or "OR" [Commutes] lanewise(a: u32, b: u32) -> u32 { a | b };
    /// The bits in which `a` and `b` differ.
    Xor "XOR" [Commutes] lanewise(a: u32, b: u32) -> u32 { a ^ b };
    /// The bits that are clear in `a`.
    Not "NOT" [] lanewise(a: u32) -> u32 { !a };
    /// `a` shifted left by the low five bits of `b`.
    Shl "SHL" [] lanewise(a: u32, b: u32) -> u32 { a.wrapping_shl(b) };
    /// `a` shifted right by the low five bits of `b`, filling with its sign.
    Ishr "ISHR" [] lanewise(a: i32, b: u32) -> i32 { a.wrapping_shr(b) };
    /// `a` shifted right by the low five bits of `b`, filling with zeros.
    Ushr "USHR" [] lanewise(a: u32, b: u32) -> u32 { a.wrapping_shr(b) };
    /// The float 1 if the integers `a` and `b` are equal, else 0.
    Ieq "IEQ" [Commutes] lanewise(a: u32, b: u32) -> bool { a == b };
    /// The float 1 if the integers `a` and `b` differ, else 0.
    Ine "INE" [Commutes] lanewise(a: u32, b: u32) -> bool { a != b };
    /// The float 1 if `a < b`, signed, else 0.
    Ilt "ILT" [] lanewise(a: i32, b: i32) -> bool { a < b };
    /// The float 1 if `a >= b`, signed, else 0.
    Ige "IGE" [] lanewise(a: i32, b: i32) -> bool { a >= b };
    /// The float 1 if `a < b`, unsigned, else 0.
    Ult "ULT" [] lanewise(a: u32, b: u32) -> bool { a < b };
    /// The float 1 if `a >= b`, unsigned, else 0.
    Uge "UGE" [] lanewise(a: u32, b: u32) -> bool { a >= b };
    /// The float nearest to the signed `a`.
    I2f "I2F" [Whole] lanewise(a: i32) -> f32 { a as f32 };
    /// The float nearest to the unsigned `a`.
    U2f "U2F" [Whole NeverNegative] lanewise(a: u32) -> f32 { a as f32 };
    /// `a` rounded towards zero, as a signed integer, or the nearest that there is. NaN gives 0.
    F2i "F2I" [Steps] lanewise(a: f32) -> i32 { a as i32 };
    /// `a` rounded towards zero, as an unsigned integer, or the nearest that there is. NaN gives 0.
    F2u "F2U" [Steps] lanewise(a: f32) -> u32 { a as u32 };
    /// The whole number nearest to `a`, and the even one if two are as near.
    Round "ROUND" [Whole Steps KeepsSign] lanewise(a: f32) -> f32 { a.round_ties_even() };
    /// The 16 bits of the half float nearest to `a`, with ties to even. NaN gives 0x7E00.
    F2h "F2H" [Steps] lanewise(a: f32) -> u32 { if a.is_nan() { 0x7E00 } else { f16::from_f32(a).to_bits().into() } };
    /// The value of the half float in the low 16 bits of `a`.
    H2f "H2F" [] lanewise(a: u32) -> f32 { f16::from_bits(a as u16).to_f32() };

    /// As `TEX`, with `b.x` added to the level of detail. It is for `SHADOWCUBE`, whose `a.w` is the reference.
    Txb2 "TXB2" [FragmentOnly ReadsQuad] lookup(BiasedApart);
    /// The texel at the integer coordinates `a` in the integer level `a.w`, unfiltered. Outside the texture, it is zero.
    Txf "TXF" [] lookup(Fetch);
    /// The integer width, height, and depth or layers of the integer level `a.x`. The rest is 0, as is a missing level.
    Txq "TXQ" [] lookup(Size);
}

fn dot(lanes: usize, a: [f32; 4], b: [f32; 4]) -> f32 {
    (1..lanes).fold(a[0] * b[0], |sum, lane| sum + a[lane] * b[lane])
}

fn logarithm_in_parts(magnitude: f32) -> [f32; 4] {
    let exponent = libm::log2(f64::from(magnitude)).floor() as f32;
    [exponent, magnitude / libm::exp2f(exponent), libm::log2f(magnitude), 1.0]
}

impl Opcode {
    /// Whether version 1.0 of the IL has it.
    pub(crate) const fn is_original(self) -> bool {
        self as u8 <= Opcode::Ret as u8
    }

    /// The unit that would run it.
    pub const fn class(self) -> Class {
        self.row().class
    }

    /// Whether the next instruction starts a basic block.
    pub const fn ends_block(self) -> bool {
        self.control().is_some()
    }

    /// What it does, if it ends a basic block.
    pub(crate) const fn control(self) -> Option<Control> {
        self.row().control
    }

    /// Whether it starts an arm of a branch, or the body of a loop.
    pub(crate) const fn opens(self) -> bool {
        matches!(self.control(), Some(Control::If | Control::Else | Control::Loop))
    }

    /// Whether it ends an arm of a branch, or the body of a loop.
    pub(crate) const fn closes(self) -> bool {
        matches!(self.control(), Some(Control::Else | Control::EndIf | Control::EndLoop))
    }

    /// How it samples, if it is a lookup.
    pub(crate) const fn sampling(self) -> Option<Sampling> {
        if let Lookup(sampling) = self.shape() { Some(sampling) } else { None }
    }

    pub(crate) const fn shape(self) -> Shape {
        self.row().shape
    }

    /// How many of an instruction's sources it uses. A sampler is not one of them.
    pub const fn source_count(self) -> usize {
        match self.shape() {
            Lanewise(count) => count as usize,
            Lookup(sampling) => sampling.source_count(),
            Replicated(reads) | Fixed(reads) => reads.len(),
            Source(_) => 1,
            Conditional | Bare => 0,
        }
    }

    /// The dot product of vectors with two, three or four lanes.
    pub(crate) fn dot_product(width: usize) -> Opcode {
        [Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][width - 2]
    }

    /// Whether it writes a register.
    pub const fn has_destination(self) -> bool {
        !matches!(self.shape(), Source(_) | Conditional | Bare)
    }

    /// The lanes that it reads of each source, if it writes those of `working`. A lookup's [`Sampling`] is asked instead.
    #[inline]
    pub(crate) fn lanes_read(self, working: Mask) -> [Mask; 3] {
        let Reads { always, if_working } = &self.row().reads;
        [0, 1, 2].map(|source| always[source] | (if_working[source] & working))
    }

    pub(crate) fn source_type(self, source: usize) -> DataType {
        self.row().sources[source]
    }

    pub(crate) const fn result_type(self) -> DataType {
        self.row().result
    }

    /// The sources whose values flow into the result. The test of a `CMP` only chooses between them.
    pub(crate) fn value_sources(self) -> impl Iterator<Item = usize> {
        (0..self.source_count()).filter(move |&source| self.source_type(source) == self.result_type())
    }
}

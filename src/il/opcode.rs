//! The one table of opcodes. The reader, writer, verifier and opcode reference all come from it.

/// The unit that would run an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// Arithmetic.
    Alu,
    /// A texture lookup.
    Texture,
    /// Control flow, the condition code, and discarding.
    Flow,
}

/// The operands that an opcode takes, and how its result's lanes come from theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A destination and this many sources. Each lane written reads the same lane of each source.
    Lanewise(u8),
    /// A destination, and the lanes read of each source. One number goes to every lane written.
    Replicated(&'static [u8]),
    /// A destination, and the lanes read of each source. Each lane of the result has its own meaning.
    Fixed(&'static [u8]),
    /// A destination, this many sources, a sampler and a target. The flag: the coordinate's w is read.
    Lookup(u8, bool),
    /// One source, of which these lanes are read, and no destination.
    Source(u8),
    /// A condition.
    Conditional,
    /// No operands.
    Bare,
}

macro_rules! opcodes {
    ($($variant:ident $mnemonic:literal $class:ident $shape:expr, $ends_block:literal, $prose:literal;)*) => {
        /// What an instruction does. In the descriptions, `a`, `b` and `c` are its sources.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = $prose] $variant,)*
        }

        impl Opcode {
            /// Every opcode.
            pub const ALL: &[Opcode] = &[$(Opcode::$variant),*];

            /// The name in IL text.
            pub const fn mnemonic(self) -> &'static str {
                match self { $(Opcode::$variant => $mnemonic,)* }
            }

            /// The unit that would run it.
            pub const fn class(self) -> Class {
                match self { $(Opcode::$variant => Class::$class,)* }
            }

            /// Whether the next instruction starts a basic block.
            pub const fn ends_block(self) -> bool {
                match self { $(Opcode::$variant => $ends_block,)* }
            }

            /// What it computes, as a line of Markdown.
            pub const fn description(self) -> &'static str {
                match self { $(Opcode::$variant => $prose,)* }
            }

            pub(crate) const fn shape(self) -> Shape {
                use Shape::*;
                const SHAPES: &[Shape] = &[$($shape),*];
                SHAPES[self as usize]
            }
        }
    };
}

const X: u8 = 0b0001;
const XY: u8 = 0b0011;
const XYZ: u8 = 0b0111;
const XYZW: u8 = 0b1111;
const YZ: u8 = 0b0110;
const YW: u8 = 0b1010;

opcodes! {
    Abs "ABS" Alu Lanewise(1), false, "`a` with its sign cleared.";
    Add "ADD" Alu Lanewise(2), false, "`a + b`.";
    Arl "ARL" Alu Lanewise(1), false, "`floor(a)`, into an address register. NaN gives 0.";
    Cmp "CMP" Alu Lanewise(3), false, "`a < 0 ? b : c`. Zero of either sign and NaN take `c`.";
    Cos "COS" Alu Replicated(&[X]), false, "The cosine of `a.x`, any angle in radians. Infinity gives NaN.";
    Ddx "DDX" Alu Lanewise(1), false, "`a` at the right of this fragment's row of its quad, less `a` at the left.";
    Ddy "DDY" Alu Lanewise(1), false, "`a` at the top of this fragment's column of its quad, less `a` at the bottom.";
    Div "DIV" Alu Lanewise(2), false, "`a / b`, correctly rounded. `1/0` is infinity and `0/0` is NaN.";
    Dp2 "DP2" Alu Replicated(&[XY, XY]), false, "`a.x*b.x + a.y*b.y`.";
    Dp3 "DP3" Alu Replicated(&[XYZ, XYZ]), false, "`a.x*b.x + a.y*b.y + a.z*b.z`, added from the left.";
    Dp4 "DP4" Alu Replicated(&[XYZW, XYZW]), false, "`a.x*b.x + a.y*b.y + a.z*b.z + a.w*b.w`, added from the left.";
    Dph "DPH" Alu Replicated(&[XYZ, XYZW]), false, "`a.x*b.x + a.y*b.y + a.z*b.z + b.w`, added from the left.";
    Dst "DST" Alu Fixed(&[YZ, YW]), false, "`(1, a.y*b.y, a.z, b.w)`.";
    Ex2 "EX2" Alu Replicated(&[X]), false, "2 to the power `a.x`.";
    Exp "EXP" Alu Fixed(&[X]), false, "`(2^floor(a.x), a.x - floor(a.x), 2^a.x, 1)`.";
    Flr "FLR" Alu Lanewise(1), false, "`a` rounded down.";
    Frc "FRC" Alu Lanewise(1), false, "`a - floor(a)`, which rounds to 1 for a tiny negative `a`. Infinity gives NaN.";
    Lg2 "LG2" Alu Replicated(&[X]), false, "The base 2 logarithm of `a.x`. Zero gives minus infinity, a negative NaN.";
    Log "LOG" Alu Fixed(&[X]), false, "`(e, m / 2^e, log2(m), 1)`, where `m = abs(a.x)` and `e = floor(log2(m))`.";
    Lrp "LRP" Alu Lanewise(3), false, "`a*b + (1 - a)*c`, rounded after each step.";
    Mad "MAD" Alu Lanewise(3), false, "`a*b + c`, rounded after each step.";
    Max "MAX" Alu Lanewise(2), false, "`b > a ? b : a`. If one is NaN, the other.";
    Min "MIN" Alu Lanewise(2), false, "`b < a ? b : a`. If one is NaN, the other.";
    Mov "MOV" Alu Lanewise(1), false, "`a`.";
    Mul "MUL" Alu Lanewise(2), false, "`a * b`. Zero times infinity is NaN.";
    Pow "POW" Alu Replicated(&[X, X]), false, "`a.x` to the power `b.x`, as C's `powf`: `0^0` is 1, and a negative base gives NaN unless the exponent is whole.";
    Rcp "RCP" Alu Replicated(&[X]), false, "`1 / a.x`, correctly rounded. Zero gives infinity.";
    Rsq "RSQ" Alu Replicated(&[X]), false, "`1 / sqrt(abs(a.x))`. Zero gives infinity.";
    Scs "SCS" Alu Fixed(&[X]), false, "`(cos(a.x), sin(a.x), 0, 0)`.";
    Seq "SEQ" Alu Lanewise(2), false, "1 if `a == b`, else 0. NaN gives 0.";
    Sfl "SFL" Alu Lanewise(2), false, "0.";
    Sge "SGE" Alu Lanewise(2), false, "1 if `a >= b`, else 0. NaN gives 0.";
    Sgt "SGT" Alu Lanewise(2), false, "1 if `a > b`, else 0. NaN gives 0.";
    Sin "SIN" Alu Replicated(&[X]), false, "The sine of `a.x`, any angle in radians. Infinity gives NaN.";
    Sle "SLE" Alu Lanewise(2), false, "1 if `a <= b`, else 0. NaN gives 0.";
    Slt "SLT" Alu Lanewise(2), false, "1 if `a < b`, else 0. NaN gives 0.";
    Sne "SNE" Alu Lanewise(2), false, "1 if `a != b`, else 0. NaN gives 1.";
    Sqrt "SQRT" Alu Lanewise(1), false, "The square root of `a`, correctly rounded. A negative gives NaN.";
    Ssg "SSG" Alu Lanewise(1), false, "1 if `a > 0`, -1 if `a < 0`, else 0. NaN gives 0.";
    Str "STR" Alu Lanewise(2), false, "1.";
    Sub "SUB" Alu Lanewise(2), false, "`a - b`.";
    Swz "SWZ" Alu Lanewise(1), false, "`a`, through a swizzle whose lanes may also be 0 or 1, each with its own sign.";
    Trunc "TRUNC" Alu Lanewise(1), false, "`a` rounded towards zero.";
    Xpd "XPD" Alu Fixed(&[XYZ, XYZ]), false, "The cross product of `a.xyz` and `b.xyz`; w is 0.";

    Tex "TEX" Texture Lookup(1, false), false, "The texture at `a`. The level of detail comes from the quad, or is 0 in a vertex shader.";
    Txb "TXB" Texture Lookup(1, true), false, "As `TEX`, with `a.w` added to the level of detail.";
    Txd "TXD" Texture Lookup(3, false), false, "The texture at `a`, whose derivatives in x and y are `b` and `c`.";
    Txl "TXL" Texture Lookup(1, true), false, "The texture at `a`, at level of detail `a.w`.";
    Txp "TXP" Texture Lookup(1, true), false, "As `TEX`, at `a / a.w`, whatever the sign of `a.w`.";

    Scc "SCC" Flow Source(XYZW), false, "Sets all four lanes of the condition code from `a`.";
    Kil "KIL" Flow Source(XYZW), false, "Discards the fragment if any lane of `a` is below 0. It runs on, for its neighbours' derivatives.";
    If "IF" Flow Conditional, true, "Runs what follows if the condition holds, else skips to the matching `ELSE` or `ENDIF`.";
    Else "ELSE" Flow Bare, true, "Starts the other arm of an `IF`.";
    EndIf "ENDIF" Flow Bare, true, "Ends an `IF`.";
    Rep "REP" Flow Source(X), true, "Repeats up to `ENDREP` `floor(a.x)` times. `a` is a constant; below 1 or NaN means never.";
    EndRep "ENDREP" Flow Bare, true, "Ends a `REP`.";
    Loop "LOOP" Flow Fixed(&[XYZ]), true, "As `REP`, and before trip `n`, from 0, writes `floor(a.y) + n*floor(a.z)` to an address register.";
    EndLoop "ENDLOOP" Flow Bare, true, "Ends a `LOOP`.";
    Brk "BRK" Flow Conditional, true, "Leaves the innermost loop if the condition holds.";
    Cont "CONT" Flow Conditional, true, "Starts the innermost loop's next trip if the condition holds.";
    Cal "CAL" Flow Conditional, true, "Calls a later routine if the condition holds. All registers are shared.";
    Ret "RET" Flow Conditional, true, "Returns if the condition holds. In `main`, ends the shader.";
}

impl Opcode {
    /// How many of an instruction's sources it uses. A sampler is not one of them.
    pub const fn source_count(self) -> usize {
        match self.shape() {
            Shape::Lanewise(count) | Shape::Lookup(count, _) => count as usize,
            Shape::Replicated(reads) | Shape::Fixed(reads) => reads.len(),
            Shape::Source(_) => 1,
            Shape::Conditional | Shape::Bare => 0,
        }
    }

    /// Whether it writes a register.
    pub const fn has_destination(self) -> bool {
        !matches!(self.shape(), Shape::Source(_) | Shape::Conditional | Shape::Bare)
    }
}

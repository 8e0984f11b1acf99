//! The one table of the arguments for which the language leaves a built-in's result undefined.
//!
//! The IL defines every result, and most built-ins become several instructions, so a trace could not tell these from
//! the code. Under [`Options::probe_domains`](crate::Options::probe_domains) the code generator therefore passes an
//! argument through a *probe*: `CMP result, tag, first, second`. The tag is a constant that is not negative, so the
//! result is `second`. No other `CMP` tests a constant that it does not index, because the builder folds those.

use super::Operation;
use crate::bits::{Bits, Encoding};
use crate::il::{File, Instruction, Opcode};
use std::fmt;

/// The arguments that one built-in function or operator must not be given.
#[derive(Debug)]
pub(crate) struct Domain {
    operation: Operation,
    /// How a call is shown, with `A` and `B` for the two values.
    call: &'static str,
    /// The indices of the arguments that decide, which may be one and the same. If they differ, they have one type.
    pub arguments: [usize; 2],
    /// Why two such values are outside the domain, if they are.
    why: fn(f64, f64) -> Option<&'static str>,
    /// The opcodes that do its work alone, on the same arguments, each with how it reads them.
    opcodes: &'static [(Opcode, Encoding)],
}

macro_rules! domains {
    ($($operation:ident $call:literal $arguments:tt [$($opcode:ident $encoding:ident),*] |$a:pat_param, $b:pat_param| $($test:expr => $why:literal),+;)*) => {
        const DOMAINS: &[Domain] = &[$(Domain {
            operation: Operation::$operation,
            call: $call,
            arguments: $arguments,
            why: |$a, $b| None$(.or($test.then_some($why)))+,
            opcodes: &[$((Opcode::$opcode, Encoding::$encoding)),*],
        }),*];
    };
}

domains! {
    Pow "pow(A, B)" [0, 1] [Pow Float] |x, y|
        x < 0.0 => "the base is negative", x == 0.0 && y <= 0.0 => "the base is zero and the exponent is not positive";
    Sqrt "sqrt(A)" [0, 0] [Sqrt Float] |x, _| x < 0.0 => "the argument is negative";
    InverseSqrt "inversesqrt(A)" [0, 0] [Rsq Float] |x, _| x <= 0.0 => "the argument is not positive";
    Log "log(A)" [0, 0] [] |x, _| x <= 0.0 => "the argument is not positive";
    Log2 "log2(A)" [0, 0] [Lg2 Float] |x, _| x <= 0.0 => "the argument is not positive";
    Asin "asin(A)" [0, 0] [] |x, _| x.abs() > 1.0 => "the argument is not from -1 to 1";
    Acos "acos(A)" [0, 0] [] |x, _| x.abs() > 1.0 => "the argument is not from -1 to 1";
    Atan "atan(A, B)" [0, 1] [] |y, x| y == 0.0 && x == 0.0 => "the origin has no angle";
    Acosh "acosh(A)" [0, 0] [] |x, _| x < 1.0 => "the argument is below 1";
    Atanh "atanh(A)" [0, 0] [] |x, _| x.abs() >= 1.0 => "the argument is not between -1 and 1";
    // Its probes are given the squared length first.
    Normalize "normalize(v)" [0, 0] [] |square, _| square == 0.0 => "the length is zero";
    SmoothStep "smoothstep(A, B, x)" [0, 1] [] |low, high|
        low > high => "the edges are reversed", low == high => "the edges are equal";
    Clamp "clamp(x, A, B)" [1, 2] [] |low, high| low > high => "the bounds are reversed";
    Mod "mod(x, A)" [1, 1] [] |y, _| y == 0.0 => "it is a division by zero";
    Divide "x / A" [1, 1] [Div Float, Rcp Float, Idiv Signed, Udiv Unsigned] |y, _| y == 0.0 => "it is a division by zero";
    Remainder "x % A" [1, 1] [Imod Signed, Umod Unsigned] |y, _| y == 0.0 => "it is a division by zero";
}

const ENCODINGS: [Encoding; 3] = [Encoding::Float, Encoding::Signed, Encoding::Unsigned];

impl Domain {
    /// The domain of an operation with this many arguments, and the tag of its probes.
    pub fn of(operation: Operation, arguments: usize, encoding: Encoding) -> Option<(&'static Domain, f32)> {
        let row = DOMAINS.iter().position(|it| it.operation == operation && it.arguments[1] < arguments)?;
        let encoding = ENCODINGS.iter().position(|&other| other == encoding)?;
        Some((&DOMAINS[row], (row * ENCODINGS.len() + encoding) as f32))
    }

    pub fn check(&self, encoding: Encoding, values: [Bits; 2]) -> Option<DomainFault> {
        let [first, second] = values.map(|bits| encoding.number(bits));
        Some(DomainFault { call: self.call, why: (self.why)(first, second)?, encoding, values })
    }
}

/// A call of a built-in function, or a division, whose result the language leaves undefined.
///
/// It is shown as, for example, `pow(-2, 0.5) is outside its domain: the base is negative`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DomainFault {
    call: &'static str,
    why: &'static str,
    encoding: Encoding,
    values: [Bits; 2],
}

impl DomainFault {
    /// For a shader compiled with [`Options::probe_domains`](crate::Options::probe_domains): the fault that an
    /// instruction shows, given the values of its sources in one lane. Its result goes into that of the call.
    pub fn at_probe(instruction: &Instruction, [tag, first, second]: [f32; 3]) -> Option<DomainFault> {
        let tested = instruction.sources[0].register;
        if instruction.opcode != Opcode::Cmp || tested.file != File::Constant || tested.relative.is_some() {
            return None;
        }
        let (row, encoding) = (tag as usize / ENCODINGS.len(), tag as usize % ENCODINGS.len());
        DOMAINS.get(row)?.check(ENCODINGS[encoding], [first, second].map(Bits::from))
    }

    /// The same for any other shader, as far as one opcode shows it.
    pub fn at_opcode(instruction: &Instruction, sources: [f32; 3]) -> Option<DomainFault> {
        let last = instruction.sources().len().checked_sub(1)?;
        DOMAINS.iter().find_map(|domain| {
            let &(_, encoding) = domain.opcodes.iter().find(|(opcode, _)| *opcode == instruction.opcode)?;
            domain.check(encoding, domain.arguments.map(|index| sources[index.min(last)].into()))
        })
    }

    /// Whether both are of the same function or operator.
    pub fn is_like(&self, other: &DomainFault) -> bool {
        self.call == other.call
    }
}

impl fmt::Display for DomainFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.values.map(|bits| match self.encoding {
            Encoding::Float => format!("{:?}", bits.float()).trim_end_matches(".0").to_owned(),
            _ => self.encoding.number(bits).to_string(),
        });
        write!(
            f,
            "{} is outside its domain: {}",
            self.call.replace('A', &first).replace('B', &second),
            self.why
        )
    }
}

//! Whether all the pixels of a primitive come to a place together, and the derivatives that need them to.

use super::Walker;
use super::expression::Operand;
use crate::builtins::{Detail, Lookup, Operation};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::il::Target;
use crate::{BasicType, ScalarKind, Version};

/// A bias this low is a way to ask for the first level, whatever the derivatives are.
const FIRST_LEVEL_BIAS: f32 = -10.0;

#[derive(Clone, Copy)]
pub(super) enum Jump {
    Break,
    Continue,
    Return,
}

/// A place where pixels parted, and what a label says of it.
type Cause = (Span, &'static str);

/// Why some pixels may be missing.
#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    /// A condition that the walk is under, or any cause outside the innermost loop or call.
    outer: Option<Cause>,
    /// By [`Jump`], one that only some pixels have taken.
    jumps: [Option<Cause>; 3],
    /// A `discard` that only some pixels have taken. They never come back.
    discard: Option<Span>,
}

impl Flow {
    /// Why pixels that are still running may be missing.
    pub fn cause(&self) -> Option<Cause> {
        self.outer.or(self.jumps.into_iter().flatten().next())
    }

    pub fn under(self, condition: Span) -> Flow {
        Flow { outer: self.outer.or(Some((condition, "this differs from pixel to pixel"))), ..self }
    }

    pub fn note_jump(&mut self, jump: Jump, span: Span) {
        let label = match jump {
            Jump::Break => "only some pixels leave here",
            Jump::Continue => "only some pixels skip ahead here",
            Jump::Return => "only some pixels return here",
        };
        if self.cause().is_some() {
            self.jumps[jump as usize].get_or_insert((span, label));
        }
    }

    pub fn note_loop_condition(&mut self, span: Span) {
        self.jumps[Jump::Break as usize].get_or_insert((span, "pixels make different numbers of trips"));
    }

    pub fn note_discard(&mut self, span: Span) {
        if self.cause().is_some() {
            self.discard.get_or_insert(span);
        }
    }

    /// Takes on the jumps from one side of a branch.
    pub fn add_jumps(&mut self, side: Flow, only_discard: bool) {
        self.discard = self.discard.or(side.discard);
        if !only_discard {
            self.jumps = std::array::from_fn(|jump| self.jumps[jump].or(side.jumps[jump]));
        }
    }

    /// The pixels that took a jump have been caught up with.
    pub fn rejoin(&mut self, jump: Jump) {
        self.jumps[jump as usize] = None;
    }

    /// At the start of a loop or a call, whose jumps are its own.
    pub fn entering(self) -> Flow {
        Flow { outer: self.cause(), jumps: [None; 3], ..self }
    }

    pub fn leaving_loop(mut self, mut outer: Flow) -> Flow {
        self.rejoin(Jump::Break);
        outer.add_jumps(self, false);
        outer
    }

    pub fn leaving_call(self, outer: Flow) -> Flow {
        Flow { discard: self.discard, ..outer }
    }
}

impl Walker<'_, '_> {
    #[inline(never)]
    pub(super) fn check_derivative(&mut self, operation: Operation, operands: &[Operand], span: Span) {
        let name = match operation {
            Operation::Ddx => "dFdx",
            Operation::Ddy => "dFdy",
            Operation::Fwidth => "fwidth",
            _ => return,
        };
        if operands[0].cells.iter().any(|cell| cell.varies) {
            let help = "take the derivative before the pixels part";
            self.check_flow(Code::DivergentDerivative, span, &format!("`{name}`"), help);
        }
    }

    #[inline(never)]
    pub(super) fn check_lookup(&mut self, lookup: Lookup, arguments: &[Operand], span: Span) {
        let chooses_level = match lookup.detail {
            Detail::Implicit => true,
            Detail::Bias => arguments[2].cells[0].number.range.high > FIRST_LEVEL_BIAS,
            _ => false,
        };
        let sampler = arguments[0].ty.basic().expect("a sampler comes first");
        if chooses_level && is_often_mipmapped(sampler) && arguments[1].cells.iter().any(|cell| cell.varies) {
            let help = match self.unit.dialect.version {
                Version::Es100 => "if the texture has mipmaps, look it up before the pixels part",
                _ => {
                    "if the texture has mipmaps, look it up before the pixels part, or use `textureLod` or `textureGrad`"
                }
            };
            self.check_flow(Code::DivergentLookup, span, "choosing a mipmap", help);
        }
    }

    /// Warns once for each place where pixels part, however much comes after it.
    fn check_flow(&mut self, code: Code, span: Span, subject: &str, help: &str) {
        // GLSL ES 1.00 does not say that `discard` spoils what follows.
        let discard = self.flow.discard.filter(|_| self.unit.dialect.version >= Version::Es300);
        let (code, (cause, label), trouble, help) = match (self.flow.cause(), discard) {
            (Some(cause), _) => {
                (code, cause, "may take another path: devices differ in what they use instead", help)
            }
            (None, Some(discard)) => (
                Code::DerivativeAfterDiscard,
                (discard, "only some pixels are discarded here"),
                "may have been discarded: some devices run those on, and some stop them",
                "move this above the `discard`",
            ),
            (None, None) => return,
        };
        if self.is_news(code, &[span, cause]) {
            let warning = Diagnostic::warning(
                code,
                format!("{subject} needs the neighbouring pixels, which {trouble}"),
            );
            self.log.report(warning.at(span).with_label(cause, label).with_help(help));
        }
    }
}

/// External images have no mipmaps, and shadow maps and integer textures hardly ever do.
fn is_often_mipmapped(sampler: BasicType) -> bool {
    sampler != BasicType::SamplerExternal
        && sampler.texel_kind() == Some(ScalarKind::Float)
        && !Target::of(sampler).is_some_and(Target::is_shadow)
}

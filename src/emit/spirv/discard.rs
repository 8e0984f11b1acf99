//! `KIL`. `OpKill` would spoil the neighbours' derivatives, so a discarded fragment sets a flag and runs
//! on, and the entry point kills it last. As in the executors, it never keeps its quad in a loop.

use super::Writer;
use super::module::{Id, Module, Value};
use crate::ScalarKind;
use crate::emit::discards::first_after_discard;
use crate::il::{Mask, Nesting, Property, Shader};
use spirv::{GlslStd450Op as Glsl, Op, StorageClass};

pub(super) struct Discards {
    /// The variable that is set once the fragment is discarded.
    flag: Id,
    /// No instruction before this one can run after a `KIL`.
    first_affected: usize,
    /// Some instruction reads the other fragments of its quad.
    needs_quads: bool,
}

impl Discards {
    /// `None` if the shader never discards.
    pub fn new(shader: &Shader, regions: &[Nesting], module: &mut Module) -> Option<Discards> {
        let first_affected = first_after_discard(shader, regions)?;
        let needs_quads = shader.instructions.iter().any(|it| it.opcode.has(Property::ReadsQuad));
        let ty = module.bool_type();
        let no = module.truth(false).id;
        let flag = module.variable(StorageClass::Private, ty, Some(no), "discarded");
        Some(Discards { flag, first_affected, needs_quads })
    }

    pub fn can_precede(&self, instruction: usize) -> bool {
        instruction >= self.first_affected
    }

    fn is_discarded(&self, module: &mut Module) -> Value {
        module.bool_op(Op::Load, &[self.flag])
    }

    /// Whether a fragment is wanted for a trip: it is not discarded, or helps one that is in the loop too.
    /// It must follow the phis of the loop's header, which is reached from `before` and from `next_trip`.
    ///
    /// Each live fragment counts its trips and a discarded one holds 0, so a derivative shows a live
    /// neighbour's count. One that has left the loop shows a stale or undefined count, not this trip's.
    pub fn stays(&self, module: &mut Module, trip: Id, [before, next_trip]: [Id; 2]) -> Value {
        let not = |module: &mut Module, truth: Value| module.bool_op(Op::LogicalNot, &[truth.id]);
        if !self.needs_quads {
            let is_discarded = self.is_discarded(module);
            return not(module, is_discarded);
        }
        let (float, count) =
            (module.float_type(1), Value { id: module.id(), kind: ScalarKind::Float, width: 1 });
        let [zero, one] = [0.0, 1.0].map(|value| module.splat(value, 1));
        let counted = module.float_op(Op::Phi, 1, &[zero.id, before, count.id, next_trip]);
        let (is_discarded, one_more) =
            (self.is_discarded(module), module.lanewise(Op::FAdd, &[counted, one]));
        module.define(count.id, Op::Select, float, &[is_discarded.id, zero.id, one_more.id]);
        let trip = module.float_op(Op::ConvertSToF, 1, &[trip]);
        let current = module.lanewise(Op::FAdd, &[trip, one]);

        let (mut stays, mut shown) = (not(module, is_discarded), count);
        for derivative in [Op::DPdxFine, Op::DPdyFine] {
            let difference = module.derivative(derivative, shown);
            let seen = module.call(Glsl::FAbs, &[difference]);
            let helps = module.compare(Op::FOrdEqual, seen, current);
            stays = module.compare(Op::LogicalOr, stays, helps);
            // Passing the count on reaches the fragment across the diagonal.
            if derivative == Op::DPdxFine {
                let passed = module.select(helps, current, zero);
                shown = module.select(is_discarded, passed, count);
            }
        }
        stays
    }
}

impl Writer<'_> {
    pub fn discard(&mut self, index: usize) {
        let source = self.shader.instructions[index].sources[0];
        let lanes = if source.swizzle == [source.swizzle[0]; 4] { Mask::X } else { Mask::ALL };
        let tested = self.source(index, 0, lanes);
        let (module, discards) = (&mut self.module, self.discards.as_ref().expect("the shader has a `KIL`"));
        let negative = module.compare_with(Op::FOrdLessThan, tested, 0.0);
        let (now, before) = (module.any(negative), discards.is_discarded(module));
        let after = module.compare(Op::LogicalOr, before, now);
        module.store(discards.flag, after);
    }

    pub fn kill_if_discarded(&mut self) {
        let Some(discards) = &self.discards else { return };
        let is_discarded = discards.is_discarded(&mut self.module);
        let after = self.module.begin_selection(is_discarded, None);
        self.module.end_block(Op::Kill, &[], after);
    }
}

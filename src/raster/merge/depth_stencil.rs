//! The stencil test and the depth test.

use super::framebuffer::DepthBuffer;
use super::{Framebuffer, Operations, Stencil, StencilOp};
use crate::exec::Compare;
use crate::exec::math::clamp;
use crate::exec::wide::{CHUNK, Comparison, Invocations, Row, Vectors, keep_chunks_apart};
use crate::raster::Batch;
use crate::raster::pixels::Words;

/// One batch's way through the tests. Nothing is written until it is known which fragments are discarded.
#[derive(Clone, Debug)]
pub(super) struct Tests {
    passed_stencil: Invocations,
    passed_both: Invocations,
    stencils: Words,
    /// The depth buffer's pixels, and after the test what each fragment would leave there.
    depths: Words,
    /// What is compared, as floats, which hold 24 bits exactly.
    incoming: Row,
    stored: Row,
}

impl Tests {
    pub fn new() -> Tests {
        let (words, row) = (Words::ZERO, Row::ZERO);
        Tests {
            passed_stencil: 0,
            passed_both: 0,
            stencils: words.clone(),
            depths: words,
            incoming: row,
            stored: row,
        }
    }

    /// Gives the fragments that pass both tests.
    #[inline]
    pub fn run(
        &mut self,
        vectors: Vectors,
        operations: &Operations,
        framebuffer: &Framebuffer<'_>,
        batch: &Batch,
        depths: &Row,
    ) -> Invocations {
        self.passed_stencil = batch.covered();
        if let (Some(stencil), Some(pixels)) = (&operations.stencil, &framebuffer.stencil) {
            pixels.load(vectors, batch, &mut self.stencils);
            let passed = faces(stencil, batch)
                .map(|(face, fragments)| fragments & self.test_stencil(vectors, face, batch));
            self.passed_stencil = passed.fold(0, |all, passed| all | passed);
        }
        self.passed_both = self.passed_stencil;
        if let (Some(compare), Some(buffer)) = (operations.depth_test, &framebuffer.depth) {
            self.passed_both &= self.test_depth(vectors, compare, buffer, batch, depths);
        }
        self.passed_both
    }

    /// Updates both buffers for the fragments that the shader kept. Gives those of them that passed.
    #[inline]
    pub fn write(
        &mut self,
        vectors: Vectors,
        operations: &Operations,
        framebuffer: &mut Framebuffer<'_>,
        batch: &Batch,
        kept: Invocations,
    ) -> Invocations {
        if let (Some(stencil), Some(pixels)) = (&operations.stencil, &mut framebuffer.stencil) {
            let mut changed = 0;
            for (face, fragments) in faces(stencil, batch) {
                for (operation, outcome) in [
                    (face.fail, !self.passed_stencil),
                    (face.depth_fail, self.passed_stencil & !self.passed_both),
                    (face.pass, self.passed_both),
                ] {
                    let fragments = fragments & outcome & kept;
                    if operation != StencilOp::Keep && fragments != 0 {
                        self.update_stencil(vectors, face, operation, batch, fragments);
                        changed |= fragments;
                    }
                }
            }
            pixels.store(vectors, batch, &self.stencils, changed);
        }
        let passed = self.passed_both & kept;
        if let (Some(_), Some(buffer)) = (operations.depth_test, &mut framebuffer.depth)
            && operations.depth_mask
            && passed != 0
        {
            buffer.pixels.store(vectors, batch, &self.depths, passed);
        }
        passed
    }

    fn test_stencil(&mut self, vectors: Vectors, face: &Stencil, batch: &Batch) -> Invocations {
        let (chunks, mask) = (batch.chunks(), face.value_mask as i32);
        let reference = (face.reference.clamp(0, 255) & mask) as f32;
        vectors.run(
            #[inline(always)]
            || {
                self.incoming.fill(reference);
                each_invocation!(chunks, self.stored, value = self.stencils => (value as i32 & mask) as f32);
            },
        );
        self.compare(vectors, face.compare)
    }

    fn update_stencil(
        &mut self,
        vectors: Vectors,
        face: &Stencil,
        operation: StencilOp,
        batch: &Batch,
        fragments: Invocations,
    ) {
        // Each operation keeps some bits, flips some, adds a step, and clamps.
        let (kept, flipped, step, [least, most]) = match operation {
            StencilOp::Keep => (255, 0, 0, [0, 255]),
            StencilOp::Zero => (0, 0, 0, [0, 255]),
            StencilOp::Replace => (0, face.reference.clamp(0, 255), 0, [0, 255]),
            StencilOp::Increment => (255, 0, 1, [0, 255]),
            StencilOp::Decrement => (255, 0, -1, [0, 255]),
            StencilOp::Invert => (255, 255, 0, [0, 255]),
            StencilOp::IncrementWrap => (255, 0, 1, [-1, 256]),
            StencilOp::DecrementWrap => (255, 0, -1, [-1, 256]),
        };
        let write_mask = face.write_mask & 255;
        vectors.run(
            #[inline(always)]
            || {
                for chunk in batch.chunks() {
                    let (bits, mut values) =
                        ((fragments >> (chunk * CHUNK)) as u32, *self.stencils.chunk(chunk));
                    for (invocation, value) in values.iter_mut().enumerate() {
                        let new = ((*value as i32 & kept ^ flipped) + step).max(least).min(most) as u32;
                        let mask = if bits & 1 << invocation != 0 { write_mask } else { 0 };
                        *value = new & mask | *value & !mask;
                    }
                    *self.stencils.chunk_mut(chunk) = values;
                    keep_chunks_apart();
                }
            },
        );
    }

    fn test_depth(
        &mut self,
        vectors: Vectors,
        compare: Compare,
        buffer: &DepthBuffer<'_>,
        batch: &Batch,
        depths: &Row,
    ) -> Invocations {
        buffer.pixels.load(vectors, batch, &mut self.depths);
        let (chunks, words) = (batch.chunks(), &mut self.depths);
        vectors.run(
            #[inline(always)]
            || match buffer.channel {
                Some(channel) => {
                    let others = !channel.mask();
                    each_invocation!(chunks, self.stored, word = words => channel.whole(word));
                    each_invocation!(chunks, words, word = words, depth = depths => channel.pack_finely(depth) | word & others);
                    each_invocation!(chunks, self.incoming, word = words => channel.whole(word));
                }
                None => {
                    each_invocation!(chunks, self.stored, word = words => f32::from_bits(word));
                    each_invocation!(chunks, self.incoming, depth = depths => clamp(depth, 0.0, 1.0));
                    each_invocation!(chunks, words, depth = self.incoming => depth.to_bits());
                }
            },
        );
        self.compare(vectors, compare)
    }

    fn compare(&self, vectors: Vectors, compare: Compare) -> Invocations {
        let (incoming, stored) = (&self.incoming, &self.stored);
        match compare {
            Compare::Never => 0,
            Compare::Less => vectors.compare(Comparison::Less, incoming, stored),
            Compare::Equal => vectors.compare(Comparison::Equal, incoming, stored),
            Compare::LessEqual => vectors.compare(Comparison::LessEqual, incoming, stored),
            Compare::Greater => vectors.compare(Comparison::Less, stored, incoming),
            Compare::NotEqual => vectors.compare(Comparison::NotEqual, incoming, stored),
            Compare::GreaterEqual => vectors.compare(Comparison::LessEqual, stored, incoming),
            Compare::Always => Invocations::MAX,
        }
    }
}

/// Each face's state and fragments, if it has any.
fn faces<'a>(
    [front, back]: &'a [Stencil; 2],
    batch: &Batch,
) -> impl Iterator<Item = (&'a Stencil, Invocations)> + use<'a> {
    let facing = batch.front_facing();
    [(front, facing), (back, batch.covered() & !facing)].into_iter().filter(|&(_, fragments)| fragments != 0)
}

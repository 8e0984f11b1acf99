//! Turns a lookup operation into calls of the caller's [`Textures`].

use super::kernels::{choose, copy_invocations};
use super::{Code, LookupSite, Op};
use crate::exec::budget::{self, Budget};
use crate::exec::lookup::Binding;
use crate::exec::wide::{BATCH_SIZE, CHUNK, Invocations, Row, Vectors};
use crate::exec::{Detail, Textures};
use crate::il::{Opcode, Sampling};

pub(super) struct Sampler<'a> {
    pub code: &'a Code,
    pub bindings: &'a [Binding],
    pub textures: &'a dyn Textures,
    pub vectors: Vectors,
}

impl Sampler<'_> {
    /// Samples once for each sampler slot that some of these invocations choose.
    #[inline(never)]
    pub fn look_up(&self, op: &Op, rows: &mut [Row], mut invocations: Invocations, budget: &mut Budget) {
        let LookupSite { sampler, first_row, .. } = self.code.lookups[op.operands[5] as usize];
        let (texels, spare) = (first_row as usize, self.code.first_texel_row() as usize);
        let Some(relative) = sampler.relative else {
            return budget.surcharge(self.sample(op, rows, sampler.index.into(), texels, invocations));
        };
        let choices = [sampler.index, relative.stride, relative.length - 1].map(u32::from);
        let slots = rows[op.operands[4] as usize].map(|index| choose(index, choices));
        while let Some(&slot) = slots.get(invocations.trailing_zeros() as usize) {
            let alike = slots
                .iter()
                .rfold(0, |invocations, &other| invocations << 1 | Invocations::from(other == slot));
            budget.surcharge(
                budget::DIVERGENT_INDEX + self.sample(op, rows, slot as usize, spare, alike & invocations),
            );
            (0..4).for_each(|channel| copy_invocations(rows, texels + channel, spare + channel, alike));
            invocations &= !alike;
        }
    }

    /// Fills four rows from one slot's texture, and gives what that costs. It asks only for the invocations up to
    /// the last that is wanted, rounded up to a whole chunk.
    #[inline(always)]
    fn sample(
        &self,
        op: &Op,
        rows: &mut [Row],
        slot: usize,
        first_texel: usize,
        invocations: Invocations,
    ) -> u64 {
        let count = (BATCH_SIZE - (invocations | 1).leading_zeros() as usize).next_multiple_of(CHUNK);
        let site = self.code.lookups[op.operands[5] as usize];
        let (before, rest) = rows.split_at_mut(first_texel);
        let ([red, green, blue, alpha], after) =
            rest.split_first_chunk_mut().expect("lookups have their rows");
        let row = |row: u32| -> &[f32] {
            let row = row as usize;
            &before.get(row).unwrap_or_else(|| &after[row - first_texel - 4])[..count]
        };
        let texels = [&mut red[..count], &mut green[..count], &mut blue[..count], &mut alpha[..count]];
        let argument = |source, lane| row(self.code.argument_row(source, lane));
        let [x, y, z, w, ..] = op.operands;
        let (binding, source, channels) =
            (self.bindings[slot], [row(x), row(y), row(z), row(w)], op.target as u8);
        let detail = match site.sampling {
            Sampling::Plain | Sampling::Projective if site.reads_quad => Detail::Quads(None),
            Sampling::Plain | Sampling::Projective => Detail::Level(&Row::ZERO.0[..count]),
            Sampling::Biased => Detail::Quads(Some(source[3])),
            Sampling::BiasedApart => Detail::Quads(Some(argument(1, 0))),
            Sampling::AtLevel => Detail::Level(source[3]),
            Sampling::WithGradients => {
                Detail::Gradients([1, 2].map(|source| [0, 1, 2].map(|axis| argument(source, axis))))
            }
            Sampling::Fetch => {
                binding.fetch(self.textures, source, site.offset, channels, self.vectors, texels);
                return budget::FETCH;
            }
            Sampling::Size => {
                let queries = binding.sizes(self.textures, source[0], invocations, texels);
                return budget::one_by_one_cost(Opcode::Txq, queries);
            }
        };
        let lookup = binding.lookup(source, detail, site.offset, channels, self.vectors);
        self.textures.sample(&lookup, texels);
        self.textures.cost(&lookup).into()
    }
}

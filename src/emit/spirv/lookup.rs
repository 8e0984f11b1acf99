//! Texture lookups.

use super::Writer;
use super::module::{Id, Module, Value};
use crate::emit::integers::sampler_type;
use crate::il::{Instruction, Sampling};
use crate::{Diagnostic, ScalarKind, Stage};
use spirv::{Capability, GlslStd450Op as Glsl, ImageOperands, Op};

const FIRST_LANES: [usize; 3] = [0, 1, 2];

/// A combined image sampler that has been loaded.
#[derive(Clone, Copy)]
pub(super) struct SampledImage {
    pub id: Id,
    /// The type of its image alone.
    pub image_type: Id,
    pub texel: ScalarKind,
}

/// One mip level of an image, or level 0 in place of one that is missing.
struct Level {
    image: Id,
    number: Value,
    exists: Value,
    size: Value,
}

impl Writer<'_> {
    /// Choosing a sampler at run time is an optional feature, so every candidate is read.
    pub fn lookup(
        &mut self,
        sampling: Sampling,
        instruction: &Instruction,
        operands: &[Value],
    ) -> Result<Value, Diagnostic> {
        let sampler = instruction.sampler;
        let mut texels = self.look_in(sampler.index.into(), sampling, instruction, operands);
        let Some(relative) = sampler.relative else { return Ok(texels) };
        let relaxed = std::mem::take(&mut self.module.relaxed);
        let choice = self.choice(relative);
        self.module.relaxed = relaxed;
        let choice = self.module.pick(choice, &[0; 4]);
        for (element, slot) in sampler.candidates().enumerate().skip(1) {
            let candidate = self.look_in(slot, sampling, instruction, operands);
            let is_reached = self.module.compare_with(Op::FOrdGreaterThanEqual, choice, element as f32);
            texels = self.module.select(is_reached, candidate, texels);
            self.check_size()?;
        }
        Ok(texels)
    }

    fn look_in(
        &mut self,
        slot: usize,
        sampling: Sampling,
        lookup: &Instruction,
        operands: &[Value],
    ) -> Value {
        let image = self.sampled_image(slot, sampler_type(&self.sampler_types, lookup));
        let (module, given) = (&mut self.module, operands[0]);
        let last_lane = |module: &mut Module| module.pick(given, &[given.width - 1]).id;
        // The order in which the ids are made is part of a module's bytes, so the detail is worked out late.
        let detail: &dyn Fn(&mut Module) -> (ImageOperands, Vec<Id>) = match (sampling, self.shader.stage) {
            (Sampling::Fetch, _) => return module.fetch(image, lookup, given),
            (Sampling::Size, _) => return module.size(image, lookup, given),
            (Sampling::Biased, _) => &|module| (ImageOperands::BIAS, vec![last_lane(module)]),
            (Sampling::BiasedApart, _) => &|_| (ImageOperands::BIAS, vec![operands[1].id]),
            (Sampling::AtLevel, _) => &|module| (ImageOperands::LOD, vec![last_lane(module)]),
            (Sampling::WithGradients, _) => &|_| (ImageOperands::GRAD, vec![operands[1].id, operands[2].id]),
            (Sampling::Plain | Sampling::Projective, Stage::Vertex) => {
                &|module| (ImageOperands::LOD, vec![module.splat(0.0, 1).id])
            }
            (Sampling::Plain | Sampling::Projective, Stage::Fragment) => &|_| (ImageOperands::NONE, vec![]),
        };
        let place = module.place(lookup, given);
        let detail = detail(module);
        module.sample(image, lookup, place, detail)
    }
}

impl Module {
    /// A lookup's coordinates, and then its reference value if it has one.
    fn place(&mut self, lookup: &Instruction, given: Value) -> Vec<Id> {
        let dimensions = lookup.target.dimensions();
        let parts = [&FIRST_LANES[..dimensions], &[dimensions]];
        // The texel's precision says nothing of the coordinate's.
        let relaxed = std::mem::take(&mut self.relaxed);
        let place = parts[..1 + usize::from(lookup.target.is_shadow())].iter().map(|lanes| {
            let part = self.pick(given, lanes);
            if lookup.opcode.sampling() != Some(Sampling::Projective) {
                return part.id;
            }
            let divisor = self.pick(given, &[given.width - 1; 3][..part.width]);
            self.lanewise(Op::FDiv, &[part, divisor]).id
        });
        let place = place.collect();
        self.relaxed = relaxed;
        place
    }

    fn sample(
        &mut self,
        image: SampledImage,
        lookup: &Instruction,
        place: Vec<Id>,
        (mut present, mut arguments): (ImageOperands, Vec<Id>),
    ) -> Value {
        let is_explicit = present.intersects(ImageOperands::LOD | ImageOperands::GRAD);
        if lookup.offset != [0; 3] {
            present |= ImageOperands::CONST_OFFSET;
            arguments.push(self.constant(ScalarKind::Int, &offset_bits(lookup)[..lookup.target.axes()]).id);
        }
        let present = if arguments.is_empty() { vec![] } else { vec![present.bits()] };
        let operands = [vec![image.id], place, present, arguments].concat();
        let (op, width) = match (lookup.target.is_shadow(), is_explicit) {
            (false, false) => (Op::ImageSampleImplicitLod, 4),
            (false, true) => (Op::ImageSampleExplicitLod, 4),
            (true, false) => (Op::ImageSampleDrefImplicitLod, 1),
            (true, true) => (Op::ImageSampleDrefExplicitLod, 1),
        };
        let texel = self.typed_op(op, image.texel, width, &operands);
        if !lookup.target.is_shadow() {
            return texel;
        }
        let one = self.splat(1.0, 1);
        self.join(&[texel, texel, texel, one])
    }

    fn level(&mut self, sampled: SampledImage, lookup: &Instruction, wanted: Value) -> Level {
        self.require(Capability::ImageQuery);
        let image = self.op(Op::Image, sampled.image_type, &[sampled.id]);
        let levels = self.typed_op(Op::ImageQueryLevels, ScalarKind::Uint, 1, &[image]);
        let exists = self.compare(Op::ULessThan, wanted, levels);
        let number = self.zero_unless(exists, wanted);
        // Mesa takes the level of a size query from one fragment of each quad, so the halving is done here.
        let (sizes, base) = (lookup.target.sizes(), self.int(0));
        let size = self.typed_op(Op::ImageQuerySizeLod, ScalarKind::Uint, sizes, &[image, base]);
        let [zero, one] = [&[0][..], &[1; 3][..sizes]].map(|bits| self.constant(ScalarKind::Uint, bits));
        let halvings: Vec<_> =
            (0..sizes).map(|axis| if axis < lookup.target.axes() { number } else { zero }).collect();
        let halvings = self.join(&halvings);
        let size = self.lanewise(Op::ShiftRightLogical, &[size, halvings]);
        let size = self.call(Glsl::UMax, &[size, one]);
        Level { image, number: self.cast(number, ScalarKind::Int), exists, size }
    }

    /// Vulkan leaves a read outside the image undefined, so texel 0 is read instead, and thrown away.
    fn fetch(&mut self, sampled: SampledImage, lookup: &Instruction, given: Value) -> Value {
        let dimensions = lookup.target.dimensions();
        let wanted = self.pick(given, &[dimensions]);
        let level = self.level(sampled, lookup, wanted);
        let mut place = self.pick(given, &FIRST_LANES[..dimensions]);
        if lookup.offset != [0; 3] {
            let offset = self.constant(ScalarKind::Uint, &offset_bits(lookup)[..dimensions]);
            place = self.lanewise(Op::IAdd, &[place, offset]);
        }
        let axes_within = self.compare(Op::ULessThan, place, level.size);
        let is_within = self.bool_op(Op::All, &[axes_within.id]);
        let is_there = self.compare(Op::LogicalAnd, level.exists, is_within);
        let place = self.zero_unless(is_there, place);
        let place = self.cast(place, ScalarKind::Int);
        let operands = [level.image, place.id, ImageOperands::LOD.bits(), level.number.id];
        let texel = self.typed_op(Op::ImageFetch, sampled.texel, 4, &operands);
        self.zero_unless(is_there, texel)
    }

    fn size(&mut self, sampled: SampledImage, lookup: &Instruction, wanted: Value) -> Value {
        let Level { exists, size, .. } = self.level(sampled, lookup, wanted);
        let parts = [self.zero_unless(exists, size), self.constant(ScalarKind::Uint, &[0; 4][size.width..])];
        self.join(&parts)
    }

    fn zero_unless(&mut self, holds: Value, value: Value) -> Value {
        let holds = self.pick(holds, &[0; 4][..value.width]);
        let zero = self.constant(value.kind, &[0; 4][..value.width]);
        self.select(holds, value, zero)
    }
}

fn offset_bits(lookup: &Instruction) -> [u32; 3] {
    lookup.offset.map(|texels| i32::from(texels).cast_unsigned())
}

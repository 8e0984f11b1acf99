//! Texture lookups.

use super::Writer;
use super::module::Value;
use crate::il::{Instruction, Sampling};
use crate::{Diagnostic, Stage};
use spirv::{ImageOperands, Op};

impl Writer<'_> {
    /// Choosing a sampler at run time is an optional feature, so every candidate is read.
    pub fn lookup(
        &mut self,
        sampling: Sampling,
        instruction: &Instruction,
        operands: &[Value],
    ) -> Result<Value, Diagnostic> {
        let sampler = instruction.sampler;
        let mut texels = self.sample(sampling, instruction, sampler.index.into(), operands);
        let Some(relative) = sampler.relative else { return Ok(texels) };
        let relaxed = std::mem::take(&mut self.module.relaxed);
        let choice = self.choice(relative);
        self.module.relaxed = relaxed;
        let choice = self.module.pick(choice, &[0; 4]);
        for (element, slot) in sampler.candidates().enumerate().skip(1) {
            let candidate = self.sample(sampling, instruction, slot, operands);
            let is_reached = self.module.compare_with(Op::FOrdGreaterThanEqual, choice, element as f32);
            texels = self.module.select(is_reached, candidate, texels);
            self.check_size()?;
        }
        Ok(texels)
    }

    fn sample(
        &mut self,
        sampling: Sampling,
        instruction: &Instruction,
        slot: usize,
        operands: &[Value],
    ) -> Value {
        let image = self.sampled_image(slot, instruction.target);
        let module = &mut self.module;
        let (given, dimensions) = (operands[0], instruction.target.dimensions());
        let mut coordinate = module.pick(given, &[0, 1, 2][..dimensions]);
        if sampling == Sampling::Projective {
            // The texel's precision says nothing of the coordinate's.
            let relaxed = std::mem::take(&mut module.relaxed);
            let divisor = module.pick(given, &[dimensions; 3][..dimensions]);
            coordinate = module.lanewise(Op::FDiv, &[coordinate, divisor]);
            module.relaxed = relaxed;
        }
        let (detail, arguments) = match sampling {
            Sampling::Biased => (ImageOperands::BIAS, vec![module.pick(given, &[dimensions]).id]),
            Sampling::AtLevel => (ImageOperands::LOD, vec![module.pick(given, &[dimensions]).id]),
            Sampling::WithGradients => (ImageOperands::GRAD, vec![operands[1].id, operands[2].id]),
            Sampling::Plain | Sampling::Projective => match self.shader.stage {
                Stage::Vertex => (ImageOperands::LOD, vec![module.splat(0.0, 1).id]),
                Stage::Fragment => (ImageOperands::NONE, vec![]),
            },
            _ => todo!(),
        };
        let is_explicit = detail.intersects(ImageOperands::LOD | ImageOperands::GRAD);
        let op = if is_explicit { Op::ImageSampleExplicitLod } else { Op::ImageSampleImplicitLod };
        let detail = if arguments.is_empty() { vec![] } else { vec![detail.bits()] };
        module.float_op(op, 4, &[vec![image, coordinate.id], detail, arguments].concat())
    }
}

//! From one of the fragment shader's outputs to a picture's bytes.

use super::Scene;
use crate::exec::Executor;
use crate::exec::math::{clamp, to_whole};
use crate::exec::wide::{BATCH_SIZE, CHUNK, Row, keep_chunks_apart};
use crate::{BasicType, Program, ScalarKind};

/// The output that goes to one draw buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColorOutput {
    register: usize,
    ty: BasicType,
}

impl ColorOutput {
    /// The picture's. `None` if the shader has no output at location 0, which is drawn unless the scene asks for another.
    pub fn new(program: &Program, scene: &Scene) -> Result<Option<ColorOutput>, String> {
        let location = scene.0.output.map_or(0, |location| location.0);
        let found = ColorOutput::at(program, location);
        if found.is_none() && location > 0 {
            return Err(format!(
                "`output` is {location}, but the fragment shader uses no output at that location"
            ));
        }
        Ok(found)
    }

    /// A second colour for blending goes to none.
    pub fn at(program: &Program, location: u32) -> Option<ColorOutput> {
        // The colours of GLSL ES 1.00 are built in.
        if program.outputs().is_empty() {
            let index = if program.flags().broadcasts_color { 0 } else { location as usize };
            return program
                .color_outputs()
                .nth(index)
                .map(|register| ColorOutput { register, ty: BasicType::Vec4 });
        }
        program.outputs().iter().filter(|output| output.blend_index == 0).find_map(|output| {
            let element = location.checked_sub(output.location).filter(|&element| element < output.size)?;
            Some(ColorOutput { register: output.register + element as usize, ty: output.ty })
        })
    }

    /// Converts the colours of an executor's last batch.
    #[inline(always)]
    pub fn convert(self, executor: &Executor, colors: &mut Row<[u8; 4]>) {
        let channel = |channel| executor.output_row(4 * self.register + channel);
        let (red, green, blue, alpha) = (channel(0), channel(1), channel(2), channel(3));
        if self.ty.kind() != ScalarKind::Float {
            return self.convert_integers([red, green, blue, alpha], colors);
        }
        let opaque = if self.ty.rows() < 4 { 255 << 24 } else { 0 };
        for chunk in 0..BATCH_SIZE / CHUNK {
            let mut converted = [[0; 4]; CHUNK];
            for (invocation, color) in converted.iter_mut().enumerate() {
                let byte = |row: &Row| to_whole(clamp(row.chunk(chunk)[invocation], 0.0, 1.0) * 255.0);
                *color = (byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(alpha) << 24 | opaque)
                    .to_le_bytes();
            }
            *colors.chunk_mut(chunk) = converted;
            keep_chunks_apart();
        }
    }

    /// Gives the bytes that a texture of the format `rgba8i` or `rgba8ui` would read back.
    #[inline(never)]
    fn convert_integers(self, channels: [&Row; 4], colors: &mut Row<[u8; 4]>) {
        let byte = |bits: u32| match self.ty.kind() {
            ScalarKind::Uint => bits.min(255) as u8,
            _ => bits.cast_signed().clamp(-128, 127) as u8,
        };
        for (invocation, color) in colors.iter_mut().enumerate() {
            *color = channels.map(|row| byte(row[invocation].to_bits()));
            if self.ty.rows() < 4 {
                color[3] = 255;
            }
        }
    }
}

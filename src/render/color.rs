//! From one of the fragment shader's outputs to a picture's bytes.

use super::Scene;
use crate::exec::Executor;
use crate::exec::math::{clamp, to_whole};
use crate::exec::wide::{BATCH_SIZE, CHUNK, Row, keep_chunks_apart};
use crate::raster::output::ColorOutput;
use crate::raster::pixels::Words;
use crate::{Program, ScalarKind};

/// The picture's output. `None` if the shader has none at location 0, which is drawn unless the scene asks for another.
pub(super) fn drawn_output(program: &Program, scene: &Scene) -> Result<Option<ColorOutput>, String> {
    let location = scene.0.output.map_or(0, |location| location.0);
    let found = ColorOutput::at(program, location);
    if found.is_none() && location > 0 {
        return Err(format!(
            "`output` is {location}, but the fragment shader uses no output at that location"
        ));
    }
    Ok(found)
}

/// Converts the colours of an executor's last batch. Gives true only if all of them are finite, which their sum shows
/// for next to nothing.
pub(super) fn convert(output: ColorOutput, executor: &Executor, colors: &mut Words) -> bool {
    let channels @ [red, green, blue, alpha] = output.channels(executor);
    if output.ty.kind() != ScalarKind::Float {
        convert_integers(output, channels, colors);
        return true;
    }
    executor.vectors.run(
        #[inline(always)]
        || {
            let mut sums = [0.0; CHUNK];
            for chunk in 0..BATCH_SIZE / CHUNK {
                let mut converted = [0; CHUNK];
                for (invocation, color) in converted.iter_mut().enumerate() {
                    let byte = |row: &Row| to_whole(clamp(row.chunk(chunk)[invocation], 0.0, 1.0) * 255.0);
                    *color = byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(alpha) << 24;
                    let value = |row: &Row| row.chunk(chunk)[invocation];
                    sums[invocation] += (value(red) + value(green)) + (value(blue) + value(alpha));
                }
                *colors.chunk_mut(chunk) = converted;
                keep_chunks_apart();
            }
            sums.iter().fold(true, |all, sum: &f32| all & sum.is_finite())
        },
    )
}

/// Gives the bytes that a texture of the format `rgba8i` or `rgba8ui` would read back.
fn convert_integers(output: ColorOutput, channels: [&Row; 4], colors: &mut Words) {
    let byte = |bits: u32| match output.ty.kind() {
        ScalarKind::Uint => bits.min(255) as u8,
        _ => bits.cast_signed().clamp(-128, 127) as u8,
    };
    for (invocation, color) in colors.0[..BATCH_SIZE].iter_mut().enumerate() {
        let mut bytes = channels.map(|row| byte(row[invocation].to_bits()));
        if output.ty.rows() < 4 {
            bytes[3] = 255;
        }
        *color = u32::from_le_bytes(bytes);
    }
}

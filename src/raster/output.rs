//! Which of the fragment shader's outputs goes to a draw buffer.

use crate::exec::Executor;
use crate::exec::wide::{BATCH_SIZE, Row};
use crate::{BasicType, Program};

static OPAQUE: Row = Row([1.0; BATCH_SIZE]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct ColorOutput {
    register: usize,
    pub ty: BasicType,
}

impl ColorOutput {
    /// The output for a draw buffer, if it has one. That is never a second colour for blending.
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

    /// Its red, green, blue and alpha in an executor's last batch. If it has no alpha, that is the float 1.
    #[inline(always)]
    pub fn channels(self, executor: &Executor) -> [&Row; 4] {
        let channel = |channel| executor.output_row(4 * self.register + channel);
        [channel(0), channel(1), channel(2), if self.ty.rows() < 4 { &OPAQUE } else { channel(3) }]
    }
}

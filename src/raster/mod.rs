//! GL ES's fixed functions around the shaders, for an emulator that draws on the CPU.
//!
//! A [`VertexStage`] fetches and shades a [`DrawCall`]'s vertices.
//! A [`Rasteriser`] turns them into batches of fragments, whose inputs it writes into an executor's rows.
//! A [`Merger`] shades each batch, and takes it through the stencil test, the depth test and blending into a
//! [`Framebuffer`] in the caller's memory. A caller may replace the first or the last. `docs/rasteriser.md` has the rules.

/// An enum whose values are GL's.
macro_rules! gl_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $value:literal $gl_name:literal,)* }) => {
        $(#[$doc])*
        ///
        /// `as u32` gives GL's value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $gl_name, "`")] $variant = $value,)*
        }

        impl $name {
            /// The one with this value in GL.
            pub fn from_gl(value: u32) -> Option<$name> {
                match value {
                    $($value => Some($name::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

mod arrays;
mod batch;
mod built_ins;
mod clip;
mod coverage;
mod draw_call;
pub(crate) mod geometry;
mod interpolate;
mod merge;
pub(crate) mod output;
pub(crate) mod pixels;
mod planes;
pub(crate) mod scan;
mod state;
mod vertex_stage;

pub use arrays::{ComponentType, Conversion, VertexFormat, VertexInput};
pub use batch::{Batch, Span};
pub use draw_call::{DrawCall, IndexType};
pub use merge::{
    AttachError, Blend, Equation, Factor, Framebuffer, MAX_DRAW_BUFFERS, Merger, Operations, Stencil,
    StencilOp,
};
pub use state::{Face, MAX_LINE_WIDTH, MAX_POINT_SIZE, MAX_SIDE, Mode, RasterState, Rect, SUBPIXEL_BITS};
pub use vertex_stage::VertexStage;

use crate::Program;
use crate::exec::{Executor, ShadeError};
use geometry::{AT_ONCE, Geometry};
use scan::{Needs, Scanner};

/// Makes the fragments of one program's draws. It keeps its buffers, so only a draw larger than any before allocates.
#[derive(Clone, Debug)]
pub struct Rasteriser {
    geometry: Geometry,
    scanner: Box<Scanner>,
    input_registers: usize,
}

impl Rasteriser {
    /// `fragment` is the executor of the program's fragment stage, or a clone of it.
    pub fn new(program: &Program, fragment: &Executor) -> Rasteriser {
        let needs = Needs { depths: true, distinct_pixels: true };
        Rasteriser {
            geometry: Geometry::new(program),
            scanner: Box::new(Scanner::new(program, fragment, needs)),
            input_registers: program.il(crate::Stage::Fragment).register_count(crate::il::File::Input),
        }
    }

    /// Rasterises one draw. Calls `shade` for each batch of fragments in turn, with their inputs in `fragment`'s rows.
    ///
    /// `vertices` are from a [`VertexStage`] or [`Executor::shade_vertices`]. Without `indices` all are drawn in order.
    /// A primitive with an index past them is left out.
    ///
    /// It fails as soon as `shade` does, or with [`ShadeError::ShortBuffer`] if `fragment` has too few inputs to
    /// be this program's.
    pub fn draw(
        &mut self,
        state: &RasterState,
        mode: Mode,
        vertices: &[[f32; 4]],
        indices: Option<&[u32]>,
        fragment: &mut Executor,
        shade: &mut dyn FnMut(&Batch, &mut Executor) -> Result<(), ShadeError>,
    ) -> Result<(), ShadeError> {
        if fragment.input_registers() < self.input_registers {
            return Err(ShadeError::ShortBuffer);
        }
        self.geometry.start(state, mode, vertices, fragment.vectors);
        let count = self.geometry.primitive_count(indices);
        self.scanner.start();
        for first in (0..count).step_by(AT_ONCE) {
            self.geometry.forget_primitives();
            self.geometry.assemble(vertices, indices, first..count.min(first + AT_ONCE));
            self.scanner.scan(self.geometry.view(vertices), 0..MAX_SIDE as u16, None, fragment, shade)?;
        }
        self.scanner.finish(fragment, shade)
    }
}

//! Drawing a scene: one `glDrawElementsInstanced(GL_TRIANGLES)` with GL's default state, onto RGBA8 cleared to zero.
//!
//! This is what `esslc render` and `esslc trace` run. It reads no files and starts no threads: the caller
//! loads the images, and may share a [`Frame`]'s bands among threads.

mod bind;
mod blocks;
mod color;
mod conventions;
mod image;
mod json_errors;
mod last_colors;
mod non_finite;
mod numbers;
mod paint;
mod preview;
mod quad;
mod scene;
mod test_picture;
mod texture_files;
mod textures;
mod unset;
mod vertices;

pub use image::Image;
pub use non_finite::NonFinitePixels;
pub use paint::{Band, Painter};
pub use quad::{full_screen_vertex_shader, preview_vertex_shader};
pub use scene::Scene;

use crate::diagnostic::printable;
use crate::exec::{Engine, Executor, Filter, ShadeError, Stepper, Texture, Wrap};
use crate::raster::geometry::{AT_ONCE, Geometry};
use crate::raster::{Mode, RasterState};
use crate::{Limits, Program, Stage};
use bind::Bindings;
use std::fmt;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

/// Why a scene cannot be read or drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderError {
    /// Something is wrong with the scene, its images or what was asked of it. The message is fit for a terminal.
    Scene(String),
    /// A shader did not finish.
    Shade(Stage, ShadeError),
}

impl RenderError {
    fn scene(message: impl fmt::Display) -> RenderError {
        RenderError::Scene(printable(&message.to_string()))
    }
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RenderError::Scene(message) => f.write_str(message),
            RenderError::Shade(stage, error) => write!(f, "in the {stage} stage, {error}"),
        }
    }
}

impl std::error::Error for RenderError {}

/// A program with a scene's vertices, uniforms and textures bound to it.
#[derive(Debug)]
pub struct Draw {
    program: Program,
    size: [u32; 2],
    bindings: Bindings,
    vertex: Executor,
    fragment: Executor,
}

impl Draw {
    /// Binds a scene to a program. `load` reads each image that the program uses, or says why it cannot.
    /// Reading stops at the first image that takes the scene over [`Limits::scene_texels`].
    pub fn new(
        program: &Program,
        scene: &Scene,
        engine: Engine,
        limits: &Limits,
        mut load: impl FnMut(&Path) -> Result<Image, String>,
    ) -> Result<Draw, RenderError> {
        let size = scene.size().unwrap_or(Scene::DEFAULT_SIZE);
        scene::check_size(size, limits)?;
        let bindings = Bindings::new(program, scene, limits, &mut load).map_err(RenderError::scene)?;
        let [vertex, fragment] = [Stage::Vertex, Stage::Fragment].map(|stage| {
            let mut executor = Executor::new(program.il(stage), engine);
            executor.set_budget(limits.executed_instructions.into());
            bindings.blocks.give(program, stage, &mut executor);
            executor.set_uniforms_from(&bindings.uniforms);
            executor
        });
        Ok(Draw { program: program.clone(), size, bindings, vertex, fragment })
    }

    /// Gives an image to the first 2D sampler that the scene gave none, as a filter's input.
    pub fn set_input(&mut self, image: &Image, filter: Filter, wrap: Wrap) -> Result<(), RenderError> {
        self.bindings.units.set_input(image, filter, wrap).map_err(RenderError::scene)
    }

    /// Gives each sampler that has no texture a test picture, and the uniforms and attributes that the scene left unset
    /// their conventional values, as `docs/previews.md` lists them. Any input must have been set first.
    pub fn fill_for_preview(&mut self, filter: Filter, wrap: Wrap) {
        preview::fill(&self.program, &mut self.bindings, self.size, filter, wrap);
        self.bindings.blocks.give(&self.program, Stage::Vertex, &mut self.vertex);
        self.bindings.blocks.give(&self.program, Stage::Fragment, &mut self.fragment);
        self.vertex.set_uniforms_from(&self.bindings.uniforms);
    }

    /// The uniforms and blocks' members that are zero because nothing has set any part of them. Samplers are not among them.
    pub fn unset_uniforms(&self) -> impl Iterator<Item = &str> {
        self.bindings.unset.iter().map(|unset| &unset.name[..])
    }

    /// The samplers that can be read and have no texture.
    pub fn unset_samplers(&self) -> impl Iterator<Item = &str> {
        self.bindings.units.unset()
    }

    /// An image of the picture's size, for a [`Frame`] to be painted on.
    pub fn blank_image(&self) -> Image {
        Image { size: self.size, rgba: vec![0; 4 * self.size[0] as usize * self.size[1] as usize] }
    }

    /// Does the whole draw on this thread.
    pub fn render(&mut self) -> Result<Image, RenderError> {
        let mut image = self.blank_image();
        let frame = self.start_frame()?;
        let mut painter = frame.painter();
        frame.bands(&mut image).try_for_each(|band| painter.paint(band).map(drop))?;
        Ok(image)
    }

    /// Does the first half of a draw: sets the uniforms, shades the vertices, and clips the triangles.
    pub fn start_frame(&mut self) -> Result<Frame<'_>, RenderError> {
        let (bindings, vertices) = (&self.bindings, &self.bindings.vertices);
        self.vertex.set_uniforms_from(&bindings.uniforms);
        self.fragment.set_uniforms_from(&bindings.uniforms);
        let mut outputs = vec![[0.0; 4]; vertices.count() * self.vertex.output_registers()];
        self.vertex
            .shade_vertices(vertices.count(), &vertices.inputs, &mut outputs, &bindings.units.textures)
            .map_err(|error| RenderError::Shade(Stage::Vertex, error))?;
        let (mut geometry, indices) = (Geometry::new(&self.program), Some(&vertices.indices[..]));
        geometry.start(&RasterState::new(self.size), Mode::Triangles, &outputs, self.vertex.vectors);
        let (count, limit) = (geometry.primitive_count(indices), vertices.limit);
        for first in (0..count).step_by(AT_ONCE) {
            geometry.assemble(&outputs, indices, first..count.min(first + AT_ONCE));
            if geometry.vertex_count() > limit {
                return Err(RenderError::scene(format!(
                    "clipping takes the scene over the limit of {limit} vertices (`scene_vertices`)"
                )));
            }
        }
        Ok(Frame {
            outputs,
            geometry,
            draw: self,
            spent_endlessly: AtomicU64::new(0),
            non_finite: Mutex::default(),
        })
    }

    /// Prepares to step through the vertex shader for one vertex of the first instance.
    pub fn trace_vertex(&self, vertex: usize) -> Result<Stepper<'_>, RenderError> {
        self.trace_instance(vertex, 0)
    }

    /// The same, for the vertex with this `gl_VertexID` and `gl_InstanceID`.
    pub fn trace_instance(&self, vertex: usize, instance: usize) -> Result<Stepper<'_>, RenderError> {
        let position = self.bindings.vertices.find(vertex, instance).map_err(RenderError::scene)?;
        let inputs = &self.bindings.vertices.inputs[position * self.vertex.input_registers()..];
        self.vertex
            .stepper(inputs, 0, self.textures())
            .map_err(|error| RenderError::Shade(Stage::Vertex, error))
    }

    /// Prepares to step through the fragment shader for the last triangle that covers a pixel.
    /// Pixels are counted from the lower left, as `gl_FragCoord` counts them.
    pub fn trace_pixel(&mut self, pixel: [u32; 2]) -> Result<Stepper<'_>, RenderError> {
        let ([x, y], [width, height]) = (pixel, self.size);
        if x >= width || y >= height {
            return Err(RenderError::scene(format!(
                "pixel {x},{y} is outside the picture, which is {width}x{height}"
            )));
        }
        let inputs = self.start_frame()?.painter().quad_inputs(pixel);
        let inputs = inputs.map_err(|error| RenderError::Shade(Stage::Fragment, error))?;
        let inputs = inputs.ok_or_else(|| RenderError::scene(format!("no triangle covers pixel {x},{y}")))?;
        let stepper = self.fragment.stepper(&inputs, (x % 2 + y % 2 * 2) as usize, self.textures());
        stepper.map_err(|error| RenderError::Shade(Stage::Fragment, error))
    }

    fn textures(&self) -> &Vec<Option<Texture>> {
        &self.bindings.units.textures
    }
}

/// A draw whose triangles are ready to be painted, a band of rows at a time. The picture is the same in
/// whatever order, and on however many threads, the bands are painted.
#[derive(Debug)]
pub struct Frame<'a> {
    draw: &'a Draw,
    /// Each vertex's output registers.
    outputs: Vec<[f32; 4]>,
    geometry: Geometry,
    /// The part of the budget that all painters share. A sum is the same in any order.
    spent_endlessly: AtomicU64,
    non_finite: Mutex<Option<NonFinitePixels>>,
}

impl Frame<'_> {
    /// Splits an image into bands, from the top down.
    ///
    /// # Panics
    /// If its size is not that of [`Draw::blank_image`].
    pub fn bands<'i>(
        &self,
        image: &'i mut Image,
    ) -> impl ExactSizeIterator<Item = Band<'i>> + Send + use<'i> {
        assert_eq!(image.size, self.draw.size, "the image must have the picture's size");
        Band::split(image)
    }

    /// What one thread needs for painting.
    pub fn painter(&self) -> Painter<'_> {
        Painter::new(self)
    }

    /// The pixels of the bands painted so far whose colour had a NaN or an infinity, if there are any.
    pub fn non_finite(&self) -> Option<NonFinitePixels> {
        *self.non_finite.lock().expect("no painter panicked")
    }
}

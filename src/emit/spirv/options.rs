//! What a module must know of its pipeline.

use crate::emit::options::settable_by_name;
use crate::{Limits, Stage};

/// What a SPIR-V module must know of its pipeline. Give both stages of a program the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// A vertex shader that does not write `gl_PointSize` gives 1. Vulkan needs a size to draw points.
    pub always_write_point_size: bool,
    /// How many outputs `gl_FragColor` has once `EXT_draw_buffers` is enabled.
    /// The default is that of [`Limits::draw_buffers`].
    pub draw_buffers: u32,
    /// Clip z is moved from -w..w to 0..w. On by default; turn it off for `VK_EXT_depth_clip_control`.
    pub remap_depth: bool,
    /// The picture is drawn with OpenGL's last row first, ready to present, and the shaders cannot tell. A fragment
    /// shader that reads `gl_FragCoord.y` then needs the framebuffer's height, as a float in a push constant.
    pub flip_y: bool,
    /// With `flip_y`, `gl_FrontFacing` is not inverted, since the caller reverses the pipeline's `frontFace`.
    pub keep_facing: bool,
    /// With `flip_y`, where the height lies among the push constants, in bytes. It is a multiple of 4.
    pub height_offset: u32,
    /// `lowp` and `mediump` floats are `RelaxedPrecision`. On by default.
    pub relaxed_precision: bool,
    /// Where the vertex shader's descriptors are.
    pub vertex: Descriptors,
    /// Where the fragment shader's are.
    pub fragment: Descriptors,
    /// Where the input attachments for framebuffer fetch start. By default that is binding 32 of set 1.
    pub last_colors: Descriptor,
}

/// Where each kind of descriptor of one stage starts. A [`Binding`](crate::emit::Binding)'s slot is added to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Descriptors {
    /// The one buffer of the uniforms that are in no block. By default it is binding 0 of set 0, or for the fragment
    /// shader of set 1.
    pub uniforms: Descriptor,
    /// The combined image samplers. By default they follow that buffer.
    pub samplers: Descriptor,
    /// The buffers of the uniform blocks. By default they start set 2, or for the fragment shader set 3.
    pub blocks: Descriptor,
}

/// A place in a pipeline's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    /// The `DescriptorSet`.
    pub set: u32,
    /// The `Binding`.
    pub binding: u32,
}

impl Default for SpirvOptions {
    fn default() -> SpirvOptions {
        let [vertex, fragment] = [0, 1].map(|set| Descriptors {
            uniforms: Descriptor { set, binding: 0 },
            samplers: Descriptor { set, binding: 1 },
            blocks: Descriptor { set: 2 + set, binding: 0 },
        });
        SpirvOptions {
            always_write_point_size: false,
            draw_buffers: Limits::default().draw_buffers,
            remap_depth: true,
            flip_y: false,
            keep_facing: false,
            height_offset: 0,
            relaxed_precision: true,
            vertex,
            fragment,
            last_colors: Descriptor { set: 1, binding: 32 },
        }
    }
}

impl SpirvOptions {
    pub(super) fn descriptors(&self, stage: Stage) -> Descriptors {
        [self.vertex, self.fragment][stage as usize]
    }
}

settable_by_name! {
    SpirvOptions:
    always_write_point_size, draw_buffers, remap_depth, flip_y, keep_facing, height_offset, relaxed_precision,
    vertex.uniforms.set, vertex.uniforms.binding, fragment.uniforms.set, fragment.uniforms.binding,
    vertex.samplers.set, vertex.samplers.binding, fragment.samplers.set, fragment.samplers.binding,
    vertex.blocks.set, vertex.blocks.binding, fragment.blocks.set, fragment.blocks.binding,
    last_colors.set, last_colors.binding,
}

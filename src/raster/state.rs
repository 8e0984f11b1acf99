//! The part of GL's state that decides which fragments a primitive makes.

use std::ops::Range;

/// `GL_MAX_VIEWPORT_DIMS`, and the longest side of a framebuffer. Longer ones are cut to it.
pub const MAX_SIDE: u32 = 32_768;
/// The top of `GL_ALIASED_POINT_SIZE_RANGE`, which starts at 1.
pub const MAX_POINT_SIZE: f32 = 1024.0;
/// The top of `GL_ALIASED_LINE_WIDTH_RANGE`, which starts at 1.
pub const MAX_LINE_WIDTH: f32 = 1024.0;
/// `GL_SUBPIXEL_BITS`.
pub const SUBPIXEL_BITS: u32 = 8;

gl_enum! {
    /// How a draw's vertices make primitives.
    Mode {
        Points = 0 "GL_POINTS",
        Lines = 1 "GL_LINES",
        LineLoop = 2 "GL_LINE_LOOP",
        LineStrip = 3 "GL_LINE_STRIP",
        Triangles = 4 "GL_TRIANGLES",
        TriangleStrip = 5 "GL_TRIANGLE_STRIP",
        TriangleFan = 6 "GL_TRIANGLE_FAN",
    }
}

gl_enum! {
    /// Which triangles are meant, by the way that they face.
    Face {
        Front = 0x404 "GL_FRONT",
        Back = 0x405 "GL_BACK",
        FrontAndBack = 0x408 "GL_FRONT_AND_BACK",
    }
}

/// A rectangle of pixels, which may lie partly or wholly outside the framebuffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its leftmost column.
    pub x: i32,
    /// Its lowest row.
    pub y: i32,
    /// How many columns it has.
    pub width: u32,
    /// How many rows it has.
    pub height: u32,
}

/// Some columns, and some rows.
pub(super) type Bounds = [Range<u32>; 2];

/// The pixels of a framebuffer that are inside all of some rectangles.
pub(super) fn pixels_inside<const N: usize>(size: [u32; 2], rects: [Option<Rect>; N]) -> Bounds {
    let mut bounds = size.map(|side| 0..side);
    for rect in rects.into_iter().flatten() {
        for (range, (start, length)) in bounds.iter_mut().zip([(rect.x, rect.width), (rect.y, rect.height)]) {
            let within = |edge: i64| edge.clamp(range.start.into(), range.end.into()) as u32;
            *range = within(start.into())..within(i64::from(start) + i64::from(length));
        }
    }
    bounds
}

/// What GL's state says of how to rasterise. Any values may be given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RasterState {
    /// The framebuffer's width and height.
    pub size: [u32; 2],
    /// `glViewport`. No fragment lies outside it, not even of a large point or a wide line.
    pub viewport: Rect,
    /// `glDepthRangef`: near and far, which are clamped to between 0 and 1.
    pub depth_range: [f32; 2],
    /// `glScissor`, if `GL_SCISSOR_TEST` is on.
    pub scissor: Option<Rect>,
    /// `glCullFace`, if `GL_CULL_FACE` is on.
    pub cull: Option<Face>,
    /// `glFrontFace` is `GL_CW`.
    pub front_is_clockwise: bool,
    /// `glPolygonOffset`'s factor and units, if `GL_POLYGON_OFFSET_FILL` is on.
    pub polygon_offset: Option<[f32; 2]>,
    /// `GL_DEPTH_BITS`, which says how large a unit of the polygon offset is.
    pub depth_bits: u32,
    /// `glLineWidth`.
    pub line_width: f32,
}

impl RasterState {
    /// GL's initial state, for a framebuffer of this size with 24 bits of depth.
    pub fn new(size: [u32; 2]) -> RasterState {
        RasterState {
            size,
            viewport: Rect { x: 0, y: 0, width: size[0], height: size[1] },
            depth_range: [0.0, 1.0],
            scissor: None,
            cull: None,
            front_is_clockwise: false,
            polygon_offset: None,
            depth_bits: 24,
            line_width: 1.0,
        }
    }

    /// The same, with each number in the range that GL keeps it in.
    pub(super) fn clamped(&self) -> RasterState {
        use crate::exec::math::clamp;
        let [width, height] = [self.viewport.width, self.viewport.height].map(|side| side.min(MAX_SIDE));
        RasterState {
            size: self.size.map(|side| side.min(MAX_SIDE)),
            viewport: Rect { width, height, ..self.viewport },
            depth_range: self.depth_range.map(|depth| clamp(depth, 0.0, 1.0)),
            line_width: (clamp(self.line_width, 1.0, MAX_LINE_WIDTH) + 0.5) as u32 as f32,
            ..*self
        }
    }

    /// What is added to the depths of a triangle on which they change by at most `slope` from pixel to pixel.
    #[inline(always)]
    pub(super) fn depth_offset(&self, slope: impl FnOnce() -> f32) -> Option<f32> {
        let [factor, units] = self.polygon_offset?;
        // Two steps of the buffer stay apart however they are rounded. A float has no finer steps near 1.
        let unit = 2.0 / (1 << self.depth_bits.min(24)) as f32;
        Some(slope() * factor + unit * units)
    }
}

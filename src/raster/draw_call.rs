//! A draw call's vertices in their order, cut into pieces so that its memory is bounded.

use super::Mode;
use std::ops::Range;

/// A piece has this many elements, and up to two that it shares with others. So many make whole lines and triangles,
/// and keep a strip's winding.
const PIECE: usize = 6 << 15;

gl_enum! {
    /// The type of the indices of `glDrawElements`. They have the processor's byte order, and need no alignment.
    IndexType {
        UnsignedByte = 0x1401 "GL_UNSIGNED_BYTE",
        UnsignedShort = 0x1403 "GL_UNSIGNED_SHORT",
        UnsignedInt = 0x1405 "GL_UNSIGNED_INT",
    }
}

impl IndexType {
    /// The size of one index.
    pub fn bytes(self) -> usize {
        match self {
            IndexType::UnsignedByte => 1,
            IndexType::UnsignedShort => 2,
            IndexType::UnsignedInt => 4,
        }
    }
}

/// The arguments of `glDrawArrays` or `glDrawElements`.
#[derive(Clone, Copy, Debug)]
pub struct DrawCall<'a> {
    mode: Mode,
    elements: Elements<'a>,
    count: usize,
    /// `gl_InstanceID`, which starts as 0.
    pub instance: u32,
}

#[derive(Clone, Copy, Debug)]
enum Elements<'a> {
    From(u32),
    Indices(IndexType, &'a [u8]),
}

impl<'a> DrawCall<'a> {
    /// `glDrawArrays`.
    pub fn arrays(mode: Mode, first: u32, count: u32) -> DrawCall<'a> {
        let count = count.min(u32::MAX - first) as usize;
        DrawCall { mode, elements: Elements::From(first), count, instance: 0 }
    }

    /// `glDrawElements`, with every whole index in these bytes.
    pub fn elements(mode: Mode, ty: IndexType, indices: &'a [u8]) -> DrawCall<'a> {
        let count = indices.len() / ty.bytes();
        DrawCall { mode, elements: Elements::Indices(ty, indices), count, instance: 0 }
    }

    pub(super) fn piece_count(&self) -> usize {
        self.count.div_ceil(PIECE)
    }

    /// Replaces `vertices` with those of one piece, and gives the mode in which they make its primitives.
    pub(super) fn read_piece(&self, number: usize, vertices: &mut Vec<u32>) -> Mode {
        let (start, end) = (number * PIECE, self.count.min((number + 1) * PIECE));
        let shared = match self.mode {
            Mode::Points | Mode::Lines | Mode::Triangles => 0,
            Mode::LineLoop | Mode::LineStrip | Mode::TriangleFan => 1,
            Mode::TriangleStrip => 2,
        };
        vertices.clear();
        if self.mode == Mode::TriangleFan && start > 0 {
            self.read(0..1, vertices);
        }
        self.read(start.saturating_sub(shared)..end, vertices);
        if self.mode == Mode::LineLoop && end == self.count {
            self.read(0..1, vertices);
        }
        if self.mode == Mode::LineLoop { Mode::LineStrip } else { self.mode }
    }

    fn read(&self, places: Range<usize>, vertices: &mut Vec<u32>) {
        match self.elements {
            Elements::From(first) => vertices.extend(first + places.start as u32..first + places.end as u32),
            Elements::Indices(IndexType::UnsignedByte, bytes) => {
                vertices.extend(bytes[places].iter().map(|&it| u32::from(it)));
            }
            Elements::Indices(IndexType::UnsignedShort, bytes) => {
                vertices
                    .extend(bytes.as_chunks().0[places].iter().map(|&it| u32::from(u16::from_ne_bytes(it))));
            }
            Elements::Indices(IndexType::UnsignedInt, bytes) => {
                vertices.extend(bytes.as_chunks().0[places].iter().map(|&it| u32::from_ne_bytes(it)));
            }
        }
    }
}

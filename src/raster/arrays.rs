//! Vertex attributes in the caller's memory, and how they become registers.

use crate::exec::Row;
use half::f16;

gl_enum! {
    /// The type of the numbers in a vertex array. They have the processor's byte order, and need no alignment.
    ComponentType {
        Byte = 0x1400 "GL_BYTE",
        UnsignedByte = 0x1401 "GL_UNSIGNED_BYTE",
        Short = 0x1402 "GL_SHORT",
        UnsignedShort = 0x1403 "GL_UNSIGNED_SHORT",
        Int = 0x1404 "GL_INT",
        UnsignedInt = 0x1405 "GL_UNSIGNED_INT",
        Float = 0x1406 "GL_FLOAT",
        HalfFloat = 0x140B "GL_HALF_FLOAT",
        Fixed = 0x140C "GL_FIXED",
    }
}

impl ComponentType {
    fn bytes(self) -> usize {
        match self {
            ComponentType::Byte | ComponentType::UnsignedByte => 1,
            ComponentType::Short | ComponentType::UnsignedShort | ComponentType::HalfFloat => 2,
            _ => 4,
        }
    }
}

/// What becomes of an integer in a vertex array. Floats and fixed-point numbers always keep their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversion {
    /// It is the nearest float.
    Cast,
    /// It is divided by its type's greatest value, and is at least -1, as in OpenGL ES 3.0.
    Normalize,
    /// Likewise, but a signed `c` of `b` bits is (2c + 1) / (2^b - 1), as in OpenGL ES 2.0.
    NormalizeEs2,
    /// It stays an integer, for `glVertexAttribIPointer`.
    Integer,
}

/// The arguments of `glVertexAttribPointer`, but for the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexFormat {
    /// The type of each number.
    pub ty: ComponentType,
    /// How many numbers a vertex has. The rest are those of 0, 0, 0, 1.
    pub components: usize,
    /// What becomes of integers.
    pub conversion: Conversion,
    /// Bytes from one vertex to the next. 0 means that there is no gap.
    pub stride: usize,
}

/// Where one attribute location gets its values.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum VertexInput<'a> {
    /// Every vertex has this register.
    Constant([f32; 4]),
    /// Vertex 0 starts at the first byte. A number that ends past the last reads as that of 0, 0, 0, 1.
    Array(VertexFormat, &'a [u8]),
}

impl VertexFormat {
    /// From each of its fields.
    pub fn new(ty: ComponentType, components: usize, conversion: Conversion, stride: usize) -> VertexFormat {
        VertexFormat { ty, components, conversion, stride }
    }

    fn size(self) -> usize {
        self.components.min(4) * self.ty.bytes()
    }

    fn step(self) -> usize {
        if self.stride == 0 { self.size() } else { self.stride }
    }

    /// How many bytes the first `vertices` span, which is the length of an array that GL knows only by a pointer.
    pub fn bytes_for(self, vertices: usize) -> usize {
        vertices.checked_sub(1).map_or(0, |last| last.saturating_mul(self.step()).saturating_add(self.size()))
    }

    /// `range` is the least and the greatest value of the type.
    fn convert(self, value: i64, range: [i64; 2]) -> f32 {
        let [value_as_float, least, greatest] = [value, range[0], range[1]].map(|it| it as f32);
        match self.conversion {
            Conversion::Cast => value_as_float,
            Conversion::Integer => f32::from_bits(value as u32),
            Conversion::NormalizeEs2 if range[0] < 0 => (2.0 * value_as_float + 1.0) / (greatest - least),
            Conversion::Normalize | Conversion::NormalizeEs2 => (value_as_float / greatest).max(-1.0),
        }
    }
}

impl VertexInput<'_> {
    /// Puts one component of some vertices in the first places of a row.
    pub(super) fn fetch(&self, component: usize, vertices: &[u32], row: &mut Row) {
        let row = &mut row[..vertices.len()];
        let (format, bytes) = match *self {
            VertexInput::Constant(register) => return row.fill(register[component]),
            VertexInput::Array(format, bytes) => (format, bytes),
        };
        let missing = match (component, format.conversion) {
            (3, Conversion::Integer) => f32::from_bits(1),
            (3, _) => 1.0,
            _ => 0.0,
        };
        let bytes = bytes.get(component * format.ty.bytes()..).filter(|_| component < format.components);
        let column = Column { bytes: bytes.unwrap_or_default(), step: format.step(), missing, vertices };
        macro_rules! integers {
            ($ty:ty) => {
                column.read(row, |bytes| {
                    format.convert(<$ty>::from_ne_bytes(bytes).into(), [<$ty>::MIN.into(), <$ty>::MAX.into()])
                })
            };
        }
        match format.ty {
            ComponentType::Byte => integers!(i8),
            ComponentType::UnsignedByte => integers!(u8),
            ComponentType::Short => integers!(i16),
            ComponentType::UnsignedShort => integers!(u16),
            ComponentType::Int => integers!(i32),
            ComponentType::UnsignedInt => integers!(u32),
            ComponentType::Float => column.read(row, f32::from_ne_bytes),
            ComponentType::HalfFloat => column.read(row, |bytes| f16::from_ne_bytes(bytes).to_f32()),
            ComponentType::Fixed => column.read(row, |bytes| i32::from_ne_bytes(bytes) as f32 / 65_536.0),
        }
    }
}

/// One component of some vertices of an array.
struct Column<'a> {
    bytes: &'a [u8],
    step: usize,
    missing: f32,
    vertices: &'a [u32],
}

impl Column<'_> {
    fn read<const BYTES: usize>(&self, row: &mut [f32], convert: impl Fn([u8; BYTES]) -> f32) {
        for (value, &vertex) in row.iter_mut().zip(self.vertices) {
            let rest = self.bytes.get((vertex as usize).saturating_mul(self.step)..);
            *value = rest.and_then(<[u8]>::first_chunk).map_or(self.missing, |&bytes| convert(bytes));
        }
    }
}

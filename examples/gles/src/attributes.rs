//! Where each vertex attribute comes from.

use crate::boundary::{In, Out, Result, natural, one_of, require};
use crate::buffers::Buffer;
use crate::context::Context;
use crate::enums::*;
use crate::names::{Handle, name_of};
use esslc::raster::{ComponentType, Conversion, VertexFormat, VertexInput};

const DEFAULT_VALUE: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone)]
pub struct Attribute {
    current: [f32; 4],
    is_array: bool,
    format: VertexFormat,
    pub buffer: Option<Handle<Buffer>>,
    pointer: In<u8>,
    /// `pointer` is an offset into a buffer, and stays one if that is deleted.
    is_offset: bool,
}

impl Default for Attribute {
    fn default() -> Attribute {
        let format = VertexFormat::new(ComponentType::Float, 4, Conversion::Cast, 0);
        let pointer = In::default();
        Attribute { current: DEFAULT_VALUE, is_array: false, format, buffer: None, pointer, is_offset: false }
    }
}

impl Attribute {
    /// For a draw that reads no more than the first `vertices`. `buffer` is this attribute's.
    pub fn input<'a>(&self, buffer: Option<&'a Buffer>, vertices: usize) -> VertexInput<'a> {
        let bytes = match buffer {
            _ if !self.is_array => return VertexInput::Constant(self.current),
            Some(buffer) => buffer.bytes.get(self.pointer.address()..),
            None if self.is_offset => None,
            None => self.pointer.slice(self.format.bytes_for(vertices)),
        };
        VertexInput::Array(self.format, bytes.unwrap_or_default())
    }
}

fn attribute(gl: &mut Context, index: u32) -> Result<&mut Attribute> {
    gl.attributes.get_mut(index as usize).ok_or(GL_INVALID_VALUE)
}

fn set(gl: &mut Context, index: u32, values: &[f32]) -> Result {
    attribute(gl, index)?.current = std::array::from_fn(|at| *values.get(at).unwrap_or(&DEFAULT_VALUE[at]));
    Ok(())
}

fn query(gl: &mut Context, index: u32, name: u32) -> Result<Vec<f64>> {
    let attribute = attribute(gl, index)?;
    let value = match name {
        GL_CURRENT_VERTEX_ATTRIB => return Ok(attribute.current.map(f64::from).into()),
        GL_VERTEX_ATTRIB_ARRAY_ENABLED => attribute.is_array.into(),
        GL_VERTEX_ATTRIB_ARRAY_SIZE => attribute.format.components as u32,
        GL_VERTEX_ATTRIB_ARRAY_STRIDE => attribute.format.stride as u32,
        GL_VERTEX_ATTRIB_ARRAY_TYPE => attribute.format.ty as u32,
        GL_VERTEX_ATTRIB_ARRAY_NORMALIZED => (attribute.format.conversion != Conversion::Cast).into(),
        GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING => name_of(&attribute.buffer),
        _ => return Err(GL_INVALID_ENUM),
    };
    Ok(vec![value.into()])
}

entry_points! { with_context;
    fn glVertexAttrib1f(gl, index: u32, x: f32) { set(gl, index, &[x])? }
    fn glVertexAttrib2f(gl, index: u32, x: f32, y: f32) { set(gl, index, &[x, y])? }
    fn glVertexAttrib3f(gl, index: u32, x: f32, y: f32, z: f32) { set(gl, index, &[x, y, z])? }
    fn glVertexAttrib4f(gl, index: u32, x: f32, y: f32, z: f32, w: f32) { set(gl, index, &[x, y, z, w])? }
    fn glVertexAttrib1fv(gl, index: u32, values: In<f32>) { set(gl, index, values.needed(1)?)? }
    fn glVertexAttrib2fv(gl, index: u32, values: In<f32>) { set(gl, index, values.needed(2)?)? }
    fn glVertexAttrib3fv(gl, index: u32, values: In<f32>) { set(gl, index, values.needed(3)?)? }
    fn glVertexAttrib4fv(gl, index: u32, values: In<f32>) { set(gl, index, values.needed(4)?)? }

    fn glEnableVertexAttribArray(gl, index: u32) { attribute(gl, index)?.is_array = true }
    fn glDisableVertexAttribArray(gl, index: u32) { attribute(gl, index)?.is_array = false }

    fn glVertexAttribPointer(gl, index: u32, size: i32, ty: u32, normalized: u8, stride: i32, pointer: In<u8>) {
        require(matches!(size, 1..=4), GL_INVALID_VALUE)?;
        let ty = one_of(ty, &[GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_FIXED, GL_FLOAT])?;
        let ty = ComponentType::from_gl(ty).ok_or(GL_INVALID_ENUM)?;
        let conversion = if normalized == 0 { Conversion::Cast } else { Conversion::NormalizeEs2 };
        let format = VertexFormat::new(ty, size as usize, conversion, natural(stride)?);
        let (buffer, attribute) = (gl.array_buffer.clone(), attribute(gl, index)?);
        *attribute = Attribute { format, pointer, is_offset: buffer.is_some(), buffer, ..*attribute };
    }

    fn glGetVertexAttribfv(gl, index: u32, name: u32, out: Out<f32>) {
        out.write(query(gl, index, name)?.iter().map(|&value| value as f32));
    }
    fn glGetVertexAttribiv(gl, index: u32, name: u32, out: Out<i32>) {
        out.write(query(gl, index, name)?.iter().map(|&value| value.round() as i32));
    }
    fn glGetVertexAttribPointerv(gl, index: u32, name: u32, out: Out<In<u8>>) {
        one_of(name, &[GL_VERTEX_ATTRIB_ARRAY_POINTER])?;
        out.set(attribute(gl, index)?.pointer);
    }
}

//! Buffer objects.

use crate::boundary::{In, Out, Result, allocate, natural, one_of, require};
use crate::context::Context;
use crate::enums::*;
use crate::names::{Handle, unbind};
use std::cell::RefMut;

pub struct Buffer {
    pub bytes: Vec<u8>,
    usage: u32,
    is_mapped: bool,
}

impl Buffer {
    fn new(bytes: Vec<u8>, usage: u32) -> Buffer {
        Buffer { bytes, usage, is_mapped: false }
    }

    fn mapping(&mut self) -> *mut u8 {
        if self.is_mapped { self.bytes.as_mut_ptr() } else { std::ptr::null_mut() }
    }

    fn set_mapped(&mut self, is_mapped: bool) -> Result<*mut u8> {
        require(self.is_mapped != is_mapped, GL_INVALID_OPERATION)?;
        self.is_mapped = is_mapped;
        Ok(self.mapping())
    }
}

fn binding(gl: &mut Context, target: u32) -> Result<&mut Option<Handle<Buffer>>> {
    match target {
        GL_ARRAY_BUFFER => Ok(&mut gl.array_buffer),
        GL_ELEMENT_ARRAY_BUFFER => Ok(&mut gl.element_buffer),
        _ => Err(GL_INVALID_ENUM),
    }
}

fn bound(gl: &mut Context, target: u32) -> Result<RefMut<'_, Buffer>> {
    Ok(binding(gl, target)?.as_ref().ok_or(GL_INVALID_OPERATION)?.borrow_mut())
}

entry_points! { with_context;
    fn glGenBuffers(gl, count: i32, names: Out<u32>) { gl.shared.buffers.generate(count, names)? }
    fn glIsBuffer(gl, name: u32) -> bool { gl.shared.buffers.get(name).is_some() }

    fn glBindBuffer(gl, target: u32, name: u32) {
        binding(gl, target)?;
        let buffer = gl.shared.buffers.get_or_create(name, || Buffer::new(Vec::new(), GL_STATIC_DRAW));
        *binding(gl, target)? = buffer;
    }

    fn glDeleteBuffers(gl, count: i32, names: In<u32>) {
        for buffer in gl.shared.buffers.delete(count, names)? {
            unbind(&mut gl.array_buffer, &buffer);
            unbind(&mut gl.element_buffer, &buffer);
            gl.attributes.iter_mut().for_each(|attribute| unbind(&mut attribute.buffer, &buffer));
        }
    }

    fn glBufferData(gl, target: u32, size: isize, data: In<u8>, usage: u32) {
        let usage = one_of(usage, &[GL_STREAM_DRAW, GL_STATIC_DRAW, GL_DYNAMIC_DRAW])?;
        let (size, mut buffer) = (natural(size)?, bound(gl, target)?);
        *buffer = Buffer::new(allocate(size, data.slice(size).unwrap_or_default())?, usage);
    }

    fn glBufferSubData(gl, target: u32, offset: isize, size: isize, data: In<u8>) {
        let (mut buffer, offset, size) = (bound(gl, target)?, natural::<usize, _>(offset)?, natural(size)?);
        require(!buffer.is_mapped, GL_INVALID_OPERATION)?;
        let part = buffer.bytes.get_mut(offset..offset + size).ok_or(GL_INVALID_VALUE)?;
        if let Some(data) = data.slice(size) {
            part.copy_from_slice(data);
        }
    }

    fn glMapBufferOES(gl, target: u32, access: u32) -> *mut u8 {
        one_of(access, &[GL_WRITE_ONLY_OES])?;
        bound(gl, target)?.set_mapped(true)?
    }
    fn glUnmapBufferOES(gl, target: u32) -> bool { bound(gl, target)?.set_mapped(false).map(|_| true)? }
    fn glGetBufferPointervOES(gl, target: u32, name: u32, out: Out<*mut u8>) {
        one_of(name, &[GL_BUFFER_MAP_POINTER_OES])?;
        out.set(bound(gl, target)?.mapping());
    }

    fn glGetBufferParameteriv(gl, target: u32, name: u32, out: Out<i32>) {
        out.set(match name {
            GL_BUFFER_SIZE => bound(gl, target)?.bytes.len().try_into().unwrap_or(i32::MAX),
            GL_BUFFER_USAGE => bound(gl, target)?.usage as i32,
            GL_BUFFER_MAPPED_OES => bound(gl, target)?.is_mapped.into(),
            GL_BUFFER_ACCESS_OES => bound(gl, target).map(|_| GL_WRITE_ONLY_OES as i32)?,
            _ => return Err(GL_INVALID_ENUM),
        })
    }
}

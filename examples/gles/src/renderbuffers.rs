//! Renderbuffer objects.

use crate::boundary::{In, Out, Result, natural, one_of, require};
use crate::context::Context;
use crate::enums::*;
use crate::names::unbind;
use crate::pixels::{Image, PixelFormat};
use crate::textures::{MAX_SIZE, Texture};
use std::cell::RefMut;

pub fn renderbuffer(sized: u32, width: u32, height: u32) -> Result<Texture> {
    let format = PixelFormat::of_renderbuffer(sized)?;
    require(width.max(height) <= MAX_SIZE, GL_INVALID_VALUE)?;
    let mut renderbuffer = Texture::new(GL_RENDERBUFFER);
    *renderbuffer.slot(0, 0) = Some(Image::new(format, [width, height, 1])?);
    Ok(renderbuffer)
}

fn bound(gl: &Context, target: u32) -> Result<RefMut<'_, Texture>> {
    one_of(target, &[GL_RENDERBUFFER])?;
    Ok(gl.renderbuffer.as_ref().ok_or(GL_INVALID_OPERATION)?.borrow_mut())
}

entry_points! { with_context;
    fn glGenRenderbuffers(gl, count: i32, names: Out<u32>) { gl.shared.renderbuffers.generate(count, names)? }
    fn glIsRenderbuffer(gl, name: u32) -> bool { gl.shared.renderbuffers.get(name).is_some() }

    fn glBindRenderbuffer(gl, target: u32, name: u32) {
        one_of(target, &[GL_RENDERBUFFER])?;
        gl.renderbuffer = gl.shared.renderbuffers.get_or_create(name, || Texture::new(target));
    }

    fn glDeleteRenderbuffers(gl, count: i32, names: In<u32>) {
        for renderbuffer in gl.shared.renderbuffers.delete(count, names)? {
            unbind(&mut gl.renderbuffer, &renderbuffer);
            gl.detach(&renderbuffer);
        }
    }

    fn glRenderbufferStorage(gl, target: u32, sized: u32, width: i32, height: i32) {
        let mut bound = bound(gl, target)?;
        *bound = renderbuffer(sized, natural(width)?, natural(height)?)?;
    }

    fn glGetRenderbufferParameteriv(gl, target: u32, name: u32, out: Out<u32>) {
        let layout = bound(gl, target)?.image(0, 0).map(|image| image.layout);
        let (sized, size, bits) =
            layout.map_or((GL_RGBA4, [0; 3], [0; 6]), |it| (it.format.sized, it.size, it.format.bits));
        out.set(match name {
            GL_RENDERBUFFER_WIDTH => size[0],
            GL_RENDERBUFFER_HEIGHT => size[1],
            GL_RENDERBUFFER_INTERNAL_FORMAT => sized,
            GL_RENDERBUFFER_RED_SIZE..=GL_RENDERBUFFER_STENCIL_SIZE => bits[(name - GL_RENDERBUFFER_RED_SIZE) as usize],
            _ => return Err(GL_INVALID_ENUM),
        })
    }
}

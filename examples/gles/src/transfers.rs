//! Moving pixels between the caller, textures and the framebuffer.

use crate::boundary::{In, Out, Result, natural, one_of, require};
use crate::context::Context;
use crate::enums::*;
use crate::pixels::{Image, Layout, PixelFormat, RGBA8, paste};
use crate::textures::{MAX_3D_SIZE, MAX_SIZE, bound, face_of, volume_of};

/// An image of a texture that is bound.
#[derive(Clone, Copy)]
struct Place {
    target: u32,
    face: usize,
    level: usize,
    max_size: u32,
}

impl Place {
    fn new((target, face): (u32, usize), level: i32) -> Result<Place> {
        let limit = if target == GL_TEXTURE_3D_OES { MAX_3D_SIZE } else { MAX_SIZE };
        let max_size = limit.checked_shr(natural(level)?).filter(|&size| size > 0).ok_or(GL_INVALID_VALUE)?;
        Ok(Place { target, face, level: level as usize, max_size })
    }

    /// The size of a new image here.
    fn whole(self, size: [i32; 3], border: i32) -> Result<[u32; 3]> {
        let size = naturals(size)?;
        let is_square_enough = self.target != GL_TEXTURE_CUBE_MAP || size[0] == size[1];
        let fits = size.iter().all(|&side| side <= self.max_size);
        require(border == 0 && is_square_enough && fits, GL_INVALID_VALUE).map(|()| size)
    }

    /// The image's format and the size of a part of it.
    fn part(self, gl: &Context, at: [i32; 3], size: [i32; 3]) -> Result<(&'static PixelFormat, [u32; 3])> {
        let (at, size) = (naturals(at)?, naturals(size)?);
        let whole = bound(gl, self.target)?.image(self.level, self.face).ok_or(GL_INVALID_OPERATION)?.layout;
        require((0..3).all(|axis| at[axis] + size[axis] <= whole.size[axis]), GL_INVALID_VALUE)?;
        Ok((whole.format, size))
    }

    /// Puts a new image here, if one is given, and then pastes any pixels.
    fn write(
        self,
        gl: &Context,
        new: Option<Image>,
        from: Layout,
        bytes: Option<&[u8]>,
        at: [i32; 3],
    ) -> Result {
        let mut texture = bound(gl, self.target)?;
        let slot = texture.slot(self.level, self.face);
        *slot = new.or(slot.take());
        if let (Some(image), Some(bytes)) = (slot, bytes) {
            paste((from, bytes), (image.layout, &mut image.bytes), at.map(i64::from));
        }
        Ok(())
    }
}

fn naturals([x, y, z]: [i32; 3]) -> Result<[u32; 3]> {
    Ok([natural(x)?, natural(y)?, natural(z)?])
}

fn upload(
    gl: &Context,
    place: Place,
    internal: u32,
    size: [u32; 3],
    [base, ty]: [u32; 2],
    data: In<u8>,
) -> Result {
    let format = PixelFormat::of_texture(base, ty)?;
    PixelFormat::of_texture(internal, GL_UNSIGNED_BYTE).map_err(|_| GL_INVALID_VALUE)?;
    require(internal == base, GL_INVALID_OPERATION)?;
    let from = Layout { format, size, alignment: gl.state.unpack_alignment };
    place.write(gl, Some(Image::new(format, size)?), from, data.slice(from.length()), [0; 3])
}

fn upload_part(
    gl: &Context,
    place: Place,
    at: [i32; 3],
    size: [i32; 3],
    [base, ty]: [u32; 2],
    data: In<u8>,
) -> Result {
    let format = PixelFormat::of_texture(base, ty)?;
    let (stored, size) = place.part(gl, at, size)?;
    require(stored.base == base, GL_INVALID_OPERATION)?;
    let from = Layout { format, size, alignment: gl.state.unpack_alignment };
    place.write(gl, None, from, data.slice(from.length()), at)
}

/// Copies from the colour buffer, and returns that buffer's format. Pixels outside it are left as they were.
fn read(
    gl: &Context,
    [x, y]: [i32; 2],
    to: Layout,
    bytes: Option<&mut [u8]>,
) -> Result<&'static PixelFormat> {
    let framebuffer = gl.complete_framebuffer(&gl.read_surface)?;
    let attachment = framebuffer.attachments[0].as_ref().ok_or(GL_INVALID_OPERATION)?;
    let texture = attachment.object.borrow();
    let image = texture.image(0, attachment.face).ok_or(GL_INVALID_OPERATION)?;
    if let Some(bytes) = bytes {
        let at = [x.into(), y.into(), attachment.layer.into()].map(|start: i64| -start);
        paste((image.layout, &image.bytes), (to, bytes), at);
    }
    Ok(image.layout.format)
}

/// A part of the colour buffer, in a texture's format.
fn copied(gl: &Context, from: [i32; 2], (format, size): (&'static PixelFormat, [u32; 3])) -> Result<Image> {
    let mut image = Image::new(format, size)?;
    let source = read(gl, from, image.layout, Some(&mut image.bytes))?;
    require(format.bits[3] == 0 || source.bits[3] > 0, GL_INVALID_OPERATION).map(|()| image)
}

fn copy_part(gl: &Context, place: Place, at: [i32; 3], from: [i32; 2], size: [i32; 3]) -> Result {
    gl.complete_framebuffer(&gl.read_surface)?;
    let image = copied(gl, from, place.part(gl, at, size)?)?;
    place.write(gl, None, image.layout, Some(&image.bytes), at)
}

entry_points! { with_context;
    fn glTexImage2D(
        gl, target: u32, level: i32, internal: u32, width: i32, height: i32, border: i32,
        base: u32, ty: u32, data: In<u8>,
    ) {
        let place = Place::new(face_of(target)?, level)?;
        upload(gl, place, internal, place.whole([width, height, 1], border)?, [base, ty], data)?
    }
    fn glTexImage3DOES(
        gl, target: u32, level: i32, internal: u32, width: i32, height: i32, depth: i32, border: i32,
        base: u32, ty: u32, data: In<u8>,
    ) {
        let place = Place::new(volume_of(target)?, level)?;
        upload(gl, place, internal, place.whole([width, height, depth], border)?, [base, ty], data)?
    }

    fn glTexSubImage2D(
        gl, target: u32, level: i32, x: i32, y: i32, width: i32, height: i32, base: u32, ty: u32, data: In<u8>,
    ) {
        upload_part(gl, Place::new(face_of(target)?, level)?, [x, y, 0], [width, height, 1], [base, ty], data)?
    }
    fn glTexSubImage3DOES(
        gl, target: u32, level: i32, x: i32, y: i32, z: i32, width: i32, height: i32, depth: i32,
        base: u32, ty: u32, data: In<u8>,
    ) {
        upload_part(gl, Place::new(volume_of(target)?, level)?, [x, y, z], [width, height, depth], [base, ty], data)?
    }

    fn glCopyTexImage2D(gl, target: u32, level: i32, base: u32, x: i32, y: i32, width: i32, height: i32, border: i32) {
        let place = Place::new(face_of(target)?, level)?;
        let format = PixelFormat::of_texture(base, GL_UNSIGNED_BYTE)?;
        let image = copied(gl, [x, y], (format, place.whole([width, height, 1], border)?))?;
        *bound(gl, place.target)?.slot(place.level, place.face) = Some(image);
    }
    fn glCopyTexSubImage2D(
        gl, target: u32, level: i32, x: i32, y: i32, from_x: i32, from_y: i32, width: i32, height: i32,
    ) {
        copy_part(gl, Place::new(face_of(target)?, level)?, [x, y, 0], [from_x, from_y], [width, height, 1])?
    }
    fn glCopyTexSubImage3DOES(
        gl, target: u32, level: i32, x: i32, y: i32, z: i32, from_x: i32, from_y: i32, width: i32, height: i32,
    ) {
        copy_part(gl, Place::new(volume_of(target)?, level)?, [x, y, z], [from_x, from_y], [width, height, 1])?
    }

    fn glReadPixels(gl, x: i32, y: i32, width: i32, height: i32, base: u32, ty: u32, out: Out<u8>) {
        let (size, format) = (naturals([width, height, 1])?, PixelFormat::of_texture(base, ty)?);
        require(format == RGBA8, GL_INVALID_OPERATION)?;
        let to = Layout { format, size, alignment: gl.state.pack_alignment };
        read(gl, [x, y], to, out.slice(to.length()))?;
    }

    // There is no compressed format and no `EGLImage`, so these fail whatever their other arguments.
    fn glCompressedTexImage2D(_) { Err(GL_INVALID_ENUM)? }
    fn glCompressedTexImage3DOES(_) { Err(GL_INVALID_ENUM)? }
    fn glCompressedTexSubImage2D(_) { Err(GL_INVALID_ENUM)? }
    fn glCompressedTexSubImage3DOES(_) { Err(GL_INVALID_ENUM)? }
    fn glEGLImageTargetTexture2DOES(_, target: u32) {
        one_of(target, &[GL_TEXTURE_EXTERNAL_OES])?;
        Err(GL_INVALID_VALUE)?
    }
}

//! Framebuffer objects and their completeness. An EGL surface is one too.

use crate::boundary::{In, Out, Result, natural, one_of, require};
use crate::context::Context;
use crate::enums::*;
use crate::names::{Handle, Names, new_object, unbind};
use crate::pixels::Layout;
use crate::renderbuffers::renderbuffer;
use crate::textures::{MAX_3D_SIZE, Texture, face_of, volume_of};
use esslc::raster;
use std::cell::{Ref, RefMut};
use std::rc::Rc;

/// The attachment points are these, then depth, then stencil.
pub const COLOR_ATTACHMENTS: usize = 4;
const DEPTH: usize = COLOR_ATTACHMENTS;
const STENCIL: usize = DEPTH + 1;

/// Level 0 of a texture, or a renderbuffer.
pub struct Attachment {
    pub object: Handle<Texture>,
    pub face: usize,
    pub layer: u32,
}

impl Attachment {
    fn layout(&self) -> Option<Layout> {
        Some(self.object.borrow().image(0, self.face)?.layout)
    }

    fn suits(&self, point: usize) -> bool {
        let channel = if point < DEPTH { 0 } else { point - DEPTH + 4 };
        self.layout().is_some_and(|Layout { format, size, .. }| {
            format.sized != GL_NONE && format.bits[channel] > 0 && !size.contains(&0) && self.layer < size[2]
        })
    }
}

pub struct Framebuffer {
    pub attachments: [Option<Attachment>; STENCIL + 1],
    pub draw_buffers: [u32; COLOR_ATTACHMENTS],
}

impl Framebuffer {
    fn new(draw_buffer: u32) -> Framebuffer {
        Framebuffer {
            attachments: Default::default(),
            draw_buffers: [draw_buffer, GL_NONE, GL_NONE, GL_NONE],
        }
    }

    /// One for a surface, from the renderbuffer formats of its colour, depth and stencil.
    pub fn of_surface(formats: [u32; 3], [width, height]: [u32; 2]) -> Result<Framebuffer> {
        let mut framebuffer = Framebuffer::new(GL_BACK);
        for (point, sized) in [0, DEPTH, STENCIL].into_iter().zip(formats).filter(|it| it.1 != GL_NONE) {
            let object = new_object(0, renderbuffer(sized, width.max(1), height.max(1))?);
            framebuffer.attachments[point] = Some(Attachment { object, face: 0, layer: 0 });
        }
        Ok(framebuffer)
    }

    fn attached(&self) -> impl Iterator<Item = (usize, &Attachment)> {
        self.attachments.iter().enumerate().filter_map(|(point, it)| Some((point, it.as_ref()?)))
    }

    fn sizes(&self) -> impl Iterator<Item = [u32; 2]> {
        self.attached().filter_map(|(_, it)| it.layout()).map(|it| [it.size[0], it.size[1]])
    }

    pub fn size(&self) -> [u32; 2] {
        self.sizes().next().unwrap_or_default()
    }

    /// Of red, green, blue, alpha, depth and stencil.
    pub fn bits(&self) -> [u32; 6] {
        let bits = |point: usize| Some(self.attachments[point].as_ref()?.layout()?.format.bits);
        let [color, depth, stencil] = [0, DEPTH, STENCIL].map(|point| bits(point).unwrap_or_default());
        [color[0], color[1], color[2], color[3], depth[4], stencil[5]]
    }

    fn status(&self) -> u32 {
        let size = self.size();
        let repeats = |(point, this): (usize, &Attachment)| {
            self.attachments[..point].iter().flatten().any(|other| Rc::ptr_eq(&this.object, &other.object))
        };
        match () {
            () if !self.attached().all(|(point, it)| it.suits(point)) => GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT,
            () if self.attached().next().is_none() => GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT,
            () if self.sizes().any(|other| other != size) => GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS,
            () if self.attached().any(repeats) => GL_FRAMEBUFFER_UNSUPPORTED,
            () => GL_FRAMEBUFFER_COMPLETE,
        }
    }

    /// Lends the pixels of a complete framebuffer to the library.
    pub fn draw<T>(&self, draw: impl FnOnce(&mut raster::Framebuffer) -> T) -> Result<T> {
        let mut target = raster::Framebuffer::new(self.size());
        let mut objects =
            self.attachments.each_ref().map(|it| it.as_ref().map(|it| (it, it.object.borrow_mut())));
        for (point, object) in objects.iter_mut().enumerate() {
            let Some((attachment, object)) = object else { continue };
            let Some(image) = object.slot(0, attachment.face) else { continue };
            let (format, bytes) = (image.layout.format.storage, image.layer_mut(attachment.layer));
            match point {
                DEPTH => target.attach_depth(format, bytes),
                STENCIL => target.attach_stencil(bytes),
                _ if self.draw_buffers[point] == GL_NONE => Ok(()),
                _ => target.attach_color(point, format, bytes),
            }
            .map_err(|_| GL_INVALID_FRAMEBUFFER_OPERATION)?;
        }
        Ok(draw(&mut target))
    }
}

impl Context {
    /// The framebuffer object that is bound, or else this surface.
    pub fn complete_framebuffer<'a>(
        &'a self,
        surface: &'a Option<Handle<Framebuffer>>,
    ) -> Result<Ref<'a, Framebuffer>> {
        let framebuffer = self.framebuffer.as_ref().or(surface.as_ref()).map(|it| it.borrow());
        framebuffer
            .filter(|it| it.status() == GL_FRAMEBUFFER_COMPLETE)
            .ok_or(GL_INVALID_FRAMEBUFFER_OPERATION)
    }

    /// A deleted object leaves only the framebuffer that is bound.
    pub fn detach(&self, object: &Handle<Texture>) {
        let Some(framebuffer) = &self.framebuffer else { return };
        for attachment in &mut framebuffer.borrow_mut().attachments {
            attachment.take_if(|it| Rc::ptr_eq(&it.object, object));
        }
    }
}

/// An attachment point of the framebuffer object that is bound.
fn point(gl: &Context, target: u32, name: u32) -> Result<RefMut<'_, Option<Attachment>>> {
    one_of(target, &[GL_FRAMEBUFFER])?;
    let framebuffer = gl.framebuffer.as_ref().ok_or(GL_INVALID_OPERATION)?;
    let point = match (name, name.wrapping_sub(GL_COLOR_ATTACHMENT0) as usize) {
        (GL_DEPTH_ATTACHMENT, _) => DEPTH,
        (GL_STENCIL_ATTACHMENT, _) => STENCIL,
        (_, color @ ..COLOR_ATTACHMENTS) => color,
        _ => return Err(GL_INVALID_ENUM),
    };
    Ok(RefMut::map(framebuffer.borrow_mut(), |it| &mut it.attachments[point]))
}

/// Name 0 detaches, whatever the other arguments are.
fn attachment(
    names: &Names<Texture>,
    name: u32,
    image: Result<(u32, usize)>,
    level: i32,
    layer: u32,
) -> Result<Option<Attachment>> {
    if name == 0 {
        return Ok(None);
    }
    let (target, face) = image?;
    require(level == 0 && layer < MAX_3D_SIZE, GL_INVALID_VALUE)?;
    let object = names.get(name).filter(|it| it.borrow().target == target).ok_or(GL_INVALID_OPERATION)?;
    Ok(Some(Attachment { object, face, layer }))
}

entry_points! { with_context;
    fn glGenFramebuffers(gl, count: i32, names: Out<u32>) { gl.shared.framebuffers.generate(count, names)? }
    fn glIsFramebuffer(gl, name: u32) -> bool { gl.shared.framebuffers.get(name).is_some() }

    fn glBindFramebuffer(gl, target: u32, name: u32) {
        one_of(target, &[GL_FRAMEBUFFER])?;
        gl.framebuffer = gl.shared.framebuffers.get_or_create(name, || Framebuffer::new(GL_COLOR_ATTACHMENT0));
    }

    fn glDeleteFramebuffers(gl, count: i32, names: In<u32>) {
        for framebuffer in gl.shared.framebuffers.delete(count, names)? {
            unbind(&mut gl.framebuffer, &framebuffer);
        }
    }

    fn glCheckFramebufferStatus(gl, target: u32) -> u32 {
        one_of(target, &[GL_FRAMEBUFFER])?;
        let framebuffer = gl.framebuffer.as_ref().or(gl.draw_surface.as_ref());
        framebuffer.map_or(GL_FRAMEBUFFER_UNDEFINED_OES, |it| it.borrow().status())
    }

    fn glFramebufferRenderbuffer(gl, target: u32, at: u32, kind: u32, name: u32) {
        let (mut point, image) = (point(gl, target, at)?, one_of(kind, &[GL_RENDERBUFFER]).map(|kind| (kind, 0)));
        *point = attachment(&gl.shared.renderbuffers, name, image, 0, 0)?;
    }
    fn glFramebufferTexture2D(gl, target: u32, at: u32, image: u32, name: u32, level: i32) {
        let mut point = point(gl, target, at)?;
        *point = attachment(&gl.shared.textures, name, face_of(image), level, 0)?;
    }
    fn glFramebufferTexture3DOES(gl, target: u32, at: u32, image: u32, name: u32, level: i32, layer: u32) {
        let mut point = point(gl, target, at)?;
        *point = attachment(&gl.shared.textures, name, volume_of(image), level, layer)?;
    }

    fn glGetFramebufferAttachmentParameteriv(gl, target: u32, at: u32, name: u32, out: Out<u32>) {
        let point = point(gl, target, at)?;
        out.set(match (name, point.as_ref().map(|it| (it.object.borrow().target, it))) {
            (GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, None) => GL_NONE,
            (GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, Some((GL_RENDERBUFFER, _))) => GL_RENDERBUFFER,
            (GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, Some(_)) => GL_TEXTURE,
            (GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, Some((_, it))) => it.object.name,
            (_, None | Some((GL_RENDERBUFFER, _))) => return Err(GL_INVALID_ENUM),
            (GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE, Some((GL_TEXTURE_CUBE_MAP, it))) => {
                GL_TEXTURE_CUBE_MAP_POSITIVE_X + it.face as u32
            }
            (GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE | GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, _) => 0,
            (GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_3D_ZOFFSET_OES, Some((_, it))) => it.layer,
            _ => return Err(GL_INVALID_ENUM),
        })
    }

    fn glDrawBuffersEXT(gl, count: i32, buffers: In<u32>) {
        require(count <= COLOR_ATTACHMENTS as i32, GL_INVALID_VALUE)?;
        let buffers = buffers.needed(natural(count)?)?;
        let is_valid = match gl.framebuffer {
            Some(_) => (GL_COLOR_ATTACHMENT0..).zip(buffers).all(|(own, it)| [own, GL_NONE].contains(it)),
            None => matches!(buffers, [GL_BACK | GL_NONE]),
        };
        let framebuffer = gl.framebuffer.as_ref().or(gl.draw_surface.as_ref());
        let mut framebuffer = framebuffer.filter(|_| is_valid).ok_or(GL_INVALID_OPERATION)?.borrow_mut();
        framebuffer.draw_buffers = std::array::from_fn(|index| *buffers.get(index).unwrap_or(&GL_NONE));
    }
}

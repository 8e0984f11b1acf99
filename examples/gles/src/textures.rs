//! Texture objects, their bindings and their parameters.

use crate::boundary::{In, Out, Result, require};
use crate::context::Context;
use crate::enums::*;
use crate::pixels::{Image, Layout};
use esslc::BasicType;
use esslc::exec::{Filter, SamplerState, TextureView, Wrap};
use esslc::il::Target;
use std::cell::RefMut;
use std::rc::Rc;

pub const MAX_SIZE: u32 = 8192;
pub const MAX_3D_SIZE: u32 = 512;
const FACES: usize = 6;

#[derive(Clone, Copy)]
pub struct TextureTarget {
    pub name: u32,
    pub binding: u32,
    pub sampler: BasicType,
}

pub const TARGETS: [TextureTarget; 4] = {
    const fn row(name: u32, binding: u32, sampler: BasicType) -> TextureTarget {
        TextureTarget { name, binding, sampler }
    }
    [
        row(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, BasicType::Sampler2D),
        row(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, BasicType::SamplerCube),
        row(GL_TEXTURE_3D_OES, GL_TEXTURE_BINDING_3D_OES, BasicType::Sampler3D),
        row(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, BasicType::SamplerExternal),
    ]
};

const PARAMETERS: [u32; 5] = [
    GL_TEXTURE_MIN_FILTER,
    GL_TEXTURE_MAG_FILTER,
    GL_TEXTURE_WRAP_S,
    GL_TEXTURE_WRAP_T,
    GL_TEXTURE_WRAP_R_OES,
];

/// A renderbuffer is one too, with a single image and the target `GL_RENDERBUFFER`.
///
/// A clone shares the images until one of the two is written. So a draw that samples its own target reads what was
/// there before, and only such a draw copies anything.
#[derive(Clone)]
pub struct Texture {
    pub target: u32,
    /// The values of `PARAMETERS`.
    parameters: [u32; 5],
    /// By level, then face.
    images: Rc<Vec<Option<Image>>>,
}

impl Texture {
    pub fn new(target: u32) -> Texture {
        let (minify, wrap) = match target {
            GL_TEXTURE_EXTERNAL_OES => (GL_LINEAR, GL_CLAMP_TO_EDGE),
            _ => (GL_NEAREST_MIPMAP_LINEAR, GL_REPEAT),
        };
        Texture { target, parameters: [minify, GL_LINEAR, wrap, wrap, wrap], images: Rc::default() }
    }

    pub fn image(&self, level: usize, face: usize) -> Option<&Image> {
        self.images.get(level * FACES + face)?.as_ref()
    }

    /// The place for an image.
    pub fn slot(&mut self, level: usize, face: usize) -> &mut Option<Image> {
        let (images, index) = (Rc::make_mut(&mut self.images), level * FACES + face);
        images.resize(images.len().max(index + 1), None);
        &mut images[index]
    }

    fn sampled_as(&self) -> Option<Target> {
        Target::of(TARGETS[target_index(self.target).ok()?].sampler)
    }

    pub fn view(&self) -> Option<TextureView<'_>> {
        let ([minify, magnify, s, t, r], mut state) = (self.parameters, SamplerState::default());
        (state.minify, state.magnify) = (Filter::from_gl(minify)?, Filter::from_gl(magnify)?);
        state.wrap = [Wrap::from_gl(s)?, Wrap::from_gl(t)?, Wrap::from_gl(r)?];
        Some(TextureView::new(self.sampled_as()?, state, |level, face| {
            self.image(level, face)?.for_sampling()
        }))
    }

    fn generate_mipmaps(&mut self) -> Result {
        let target =
            self.sampled_as().filter(|_| self.target != GL_TEXTURE_EXTERNAL_OES).ok_or(GL_INVALID_ENUM)?;
        let faces = 0..if self.target == GL_TEXTURE_CUBE_MAP { FACES } else { 1 };
        let base = self.image(0, 0).ok_or(GL_INVALID_OPERATION)?.layout;
        let matches = |image: &Image| (image.layout.format, image.layout.size) == (base.format, base.size);
        require(faces.clone().all(|face| self.image(0, face).is_some_and(matches)), GL_INVALID_OPERATION)?;
        for face in faces {
            for level in 0.. {
                let next = self.image(level, face).and_then(|image| image.for_sampling()?.next_level(target));
                let Some((size, bytes)) = next else { break };
                *self.slot(level + 1, face) = Some(Image { layout: Layout { size, ..base }, bytes });
            }
        }
        Ok(())
    }
}

fn target_index(target: u32) -> Result<usize> {
    TARGETS.iter().position(|known| known.name == target).ok_or(GL_INVALID_ENUM)
}

/// The texture's target and the face, for a call that names a 2D image.
pub fn face_of(target: u32) -> Result<(u32, usize)> {
    match target.wrapping_sub(GL_TEXTURE_CUBE_MAP_POSITIVE_X) as usize {
        face @ ..FACES => Ok((GL_TEXTURE_CUBE_MAP, face)),
        _ => require(target == GL_TEXTURE_2D, GL_INVALID_ENUM).map(|()| (target, 0)),
    }
}

/// Likewise for a 3D one.
pub fn volume_of(target: u32) -> Result<(u32, usize)> {
    require(target == GL_TEXTURE_3D_OES, GL_INVALID_ENUM).map(|()| (target, 0))
}

pub fn bound(gl: &Context, target: u32) -> Result<RefMut<'_, Texture>> {
    Ok(gl.units[gl.active_unit][target_index(target)?].borrow_mut())
}

fn parameter_index(name: u32) -> Result<usize> {
    PARAMETERS.iter().position(|&known| known == name).ok_or(GL_INVALID_ENUM)
}

fn set(gl: &Context, target: u32, name: u32, value: u32) -> Result {
    let is_external = target == GL_TEXTURE_EXTERNAL_OES;
    let is_valid = match name {
        GL_TEXTURE_MIN_FILTER if !is_external => Filter::from_gl(value).is_some(),
        GL_TEXTURE_MIN_FILTER | GL_TEXTURE_MAG_FILTER => matches!(value, GL_NEAREST | GL_LINEAR),
        _ => value == GL_CLAMP_TO_EDGE || (matches!(value, GL_REPEAT | GL_MIRRORED_REPEAT) && !is_external),
    };
    require(is_valid, GL_INVALID_ENUM)?;
    bound(gl, target)?.parameters[parameter_index(name)?] = value;
    Ok(())
}

fn get(gl: &Context, target: u32, name: u32) -> Result<u32> {
    match (target, name) {
        (GL_TEXTURE_EXTERNAL_OES, GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES) => Ok(1),
        _ => Ok(bound(gl, target)?.parameters[parameter_index(name)?]),
    }
}

entry_points! { with_context;
    fn glGenTextures(gl, count: i32, names: Out<u32>) { gl.shared.textures.generate(count, names)? }
    fn glIsTexture(gl, name: u32) -> bool { gl.shared.textures.get(name).is_some() }
    fn glGenerateMipmap(gl, target: u32) { bound(gl, target)?.generate_mipmaps()? }

    fn glActiveTexture(gl, name: u32) {
        let unit = name.wrapping_sub(GL_TEXTURE0) as usize;
        require(unit < gl.units.len(), GL_INVALID_ENUM)?;
        gl.active_unit = unit;
    }

    fn glBindTexture(gl, target: u32, name: u32) {
        let index = target_index(target)?;
        let named = gl.shared.textures.get_or_create(name, || Texture::new(target));
        let texture = named.unwrap_or_else(|| gl.default_textures[index].clone());
        require(texture.borrow().target == target, GL_INVALID_OPERATION)?;
        gl.units[gl.active_unit][index] = texture;
    }

    fn glDeleteTextures(gl, count: i32, names: In<u32>) {
        for texture in gl.shared.textures.delete(count, names)? {
            let index = target_index(texture.borrow().target)?;
            for unit in gl.units.iter_mut().filter(|unit| Rc::ptr_eq(&unit[index], &texture)) {
                unit[index] = gl.default_textures[index].clone();
            }
            gl.detach(&texture);
        }
    }

    fn glTexParameteri(gl, target: u32, name: u32, value: u32) { set(gl, target, name, value)? }
    fn glTexParameterf(gl, target: u32, name: u32, value: f32) { set(gl, target, name, value.round() as u32)? }
    fn glTexParameteriv(gl, target: u32, name: u32, value: In<u32>) { set(gl, target, name, value.needed(1)?[0])? }
    fn glTexParameterfv(gl, target: u32, name: u32, value: In<f32>) {
        set(gl, target, name, value.needed(1)?[0].round() as u32)?
    }
    fn glGetTexParameteriv(gl, target: u32, name: u32, out: Out<u32>) { out.set(get(gl, target, name)?) }
    fn glGetTexParameterfv(gl, target: u32, name: u32, out: Out<f32>) { out.set(get(gl, target, name)? as f32) }
}

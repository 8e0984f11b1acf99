//! All the state of one context.

use crate::attributes::Attribute;
use crate::buffers::Buffer;
use crate::framebuffers::{COLOR_ATTACHMENTS, Framebuffer};
use crate::names::{Handle, Names, new_object};
use crate::shaders::{ShaderNames, ShaderOrProgram};
use crate::state::State;
use crate::textures::{TARGETS, Texture};
use esslc::Options;
use std::rc::Rc;

/// The objects that contexts can share.
#[derive(Default)]
pub struct Shared {
    pub buffers: Names<Buffer>,
    pub textures: Names<Texture>,
    pub renderbuffers: Names<Texture>,
    pub framebuffers: Names<Framebuffer>,
    pub shaders: ShaderNames,
}

/// A texture for each of `TARGETS`.
pub type TextureUnit = [Handle<Texture>; TARGETS.len()];

pub struct Context {
    pub error: Option<u32>,
    /// The device: its limits and its shading language.
    pub options: Options,
    pub shared: Rc<Shared>,
    pub state: State,
    pub attributes: Vec<Attribute>,
    pub array_buffer: Option<Handle<Buffer>>,
    pub element_buffer: Option<Handle<Buffer>>,
    pub default_textures: TextureUnit,
    pub units: Vec<TextureUnit>,
    pub active_unit: usize,
    pub renderbuffer: Option<Handle<Texture>>,
    pub framebuffer: Option<Handle<Framebuffer>>,
    /// What framebuffer 0 draws to and reads from.
    pub draw_surface: Option<Handle<Framebuffer>>,
    pub read_surface: Option<Handle<Framebuffer>>,
    pub program: Option<Handle<ShaderOrProgram>>,
}

impl Context {
    pub fn new(shared: Rc<Shared>) -> Context {
        let mut options = Options::default();
        options.limits.draw_buffers = COLOR_ATTACHMENTS as u32;
        let default_textures = TARGETS.map(|target| new_object(0, Texture::new(target.name)));
        Context {
            error: None,
            shared,
            state: State::default(),
            attributes: vec![Attribute::default(); options.limits.vertex_attribs as usize],
            array_buffer: None,
            element_buffer: None,
            units: vec![default_textures.clone(); options.limits.combined_texture_image_units as usize],
            default_textures,
            active_unit: 0,
            renderbuffer: None,
            framebuffer: None,
            draw_surface: None,
            read_surface: None,
            program: None,
            options,
        }
    }
}

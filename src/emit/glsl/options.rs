//! Which GLSL to write.

use crate::Limits;
use crate::emit::options::{OptionError, Setting, settable_by_name};

/// A version of GLSL that a host's driver takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlslVersion {
    /// `#version 120`, for OpenGL 2.1 and the legacy contexts of macOS. It has no 32-bit integers.
    Desktop120,
    /// `#version 330 core`
    #[default]
    Desktop330,
    /// `#version 300 es`, for OpenGL ES 3.0 and WebGL 2.
    Es300,
}

impl GlslVersion {
    /// What follows `#version`.
    pub(super) fn words(self) -> &'static str {
        match self {
            GlslVersion::Desktop120 => "120",
            GlslVersion::Desktop330 => "330 core",
            GlslVersion::Es300 => "300 es",
        }
    }
}

impl Setting for GlslVersion {
    fn from_number(number: u32) -> Result<GlslVersion, OptionError> {
        let mut all = [GlslVersion::Desktop120, GlslVersion::Desktop330, GlslVersion::Es300].into_iter();
        all.find(|version| version.to_number() == number).ok_or_else(|| {
            OptionError::bad_value(number, "a version of GLSL that can be written: 120, 330, or 300 for ES")
        })
    }

    fn to_number(&self) -> u32 {
        match self {
            GlslVersion::Desktop120 => 120,
            GlslVersion::Desktop330 => 330,
            GlslVersion::Es300 => 300,
        }
    }
}

/// What GLSL output must know of its host. Give both stages of a program the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GlslOptions {
    /// The version to write. By name it is set to its number: 120, 330 or 300.
    pub version: GlslVersion,
    /// How many outputs `gl_FragColor` has once `EXT_draw_buffers` is enabled.
    /// The default is that of [`Limits::draw_buffers`].
    pub draw_buffers: u32,
}

impl Default for GlslOptions {
    fn default() -> GlslOptions {
        GlslOptions { version: GlslVersion::default(), draw_buffers: Limits::default().draw_buffers }
    }
}

settable_by_name! { GlslOptions: version, draw_buffers }

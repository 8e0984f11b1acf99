//! Which shaders can use a built-in thing: by version, stage and extension.

use crate::{Options, Stage};
use std::ops::RangeInclusive;

macro_rules! extensions {
    ($($variant:ident $name:literal $switch:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Extension {
            $($variant,)*
        }

        impl Extension {
            const ALL: &[Extension] = &[$(Extension::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Extension::$variant => $name,)* }
            }

            pub fn is_offered(self, options: &Options) -> bool {
                match self { $(Extension::$variant => options.extensions.$switch,)* }
            }
        }
    };
}

extensions! {
    StandardDerivatives "GL_OES_standard_derivatives" standard_derivatives;
    Texture3D "GL_OES_texture_3D" texture_3d;
    ImageExternal "GL_OES_EGL_image_external" egl_image_external;
    TextureLod "GL_EXT_shader_texture_lod" shader_texture_lod;
    FragDepth "GL_EXT_frag_depth" frag_depth;
    DrawBuffers "GL_EXT_draw_buffers" draw_buffers;
}

impl Extension {
    pub fn named(name: &[u8]) -> Option<Extension> {
        Extension::ALL.iter().copied().find(|extension| extension.name().as_bytes() == name)
    }
}

/// What `#extension` asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Behavior {
    #[default]
    Disable,
    Warn,
    Enable,
}

/// By extension.
pub(crate) type Behaviors = [Behavior; Extension::ALL.len()];

/// The only version of the language so far, as `#version` gives it.
const VERSION: u16 = 100;

#[derive(Clone, Debug)]
pub(crate) struct Availability {
    versions: RangeInclusive<u16>,
    /// `None` is both.
    stage: Option<Stage>,
    pub extension: Option<Extension>,
}

/// In every version and stage.
pub(crate) const ALWAYS: Availability =
    Availability { versions: 100..=u16::MAX, stage: None, extension: None };
/// In both stages, but gone from later versions.
pub(crate) const ES_100: Availability = Availability { versions: 100..=100, ..ALWAYS };

impl Availability {
    pub const fn only_in(self, stage: Stage) -> Availability {
        Availability { stage: Some(stage), ..self }
    }

    pub const fn vertex(self) -> Availability {
        self.only_in(Stage::Vertex)
    }

    pub const fn fragment(self) -> Availability {
        self.only_in(Stage::Fragment)
    }

    pub const fn with(self, extension: Extension) -> Availability {
        Availability { extension: Some(extension), ..self }
    }

    /// Whether a stage has it, given its extension.
    pub fn includes(&self, stage: Stage) -> bool {
        self.versions.contains(&VERSION) && self.stage.is_none_or(|only| only == stage)
    }
}

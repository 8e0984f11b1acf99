//! How a texture is sampled: what GL keeps in a sampler object.

use serde::Deserialize;

/// How texels are combined. A magnified texture goes by the first word of the name in GL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Filter {
    /// `GL_NEAREST`
    Nearest,
    /// `GL_LINEAR`
    #[default]
    Linear,
    /// `GL_LINEAR_MIPMAP_LINEAR`
    #[serde(alias = "linear_mipmap_linear")]
    Mipmap,
    /// `GL_NEAREST_MIPMAP_NEAREST`
    NearestMipmapNearest,
    /// `GL_LINEAR_MIPMAP_NEAREST`
    LinearMipmapNearest,
    /// `GL_NEAREST_MIPMAP_LINEAR`
    NearestMipmapLinear,
}

impl Filter {
    /// The filter that GL names so.
    pub fn from_gl(name: u32) -> Option<Filter> {
        Some(match name {
            0x2600 => Filter::Nearest,
            0x2601 => Filter::Linear,
            0x2700 => Filter::NearestMipmapNearest,
            0x2701 => Filter::LinearMipmapNearest,
            0x2702 => Filter::NearestMipmapLinear,
            0x2703 => Filter::Mipmap,
            _ => return None,
        })
    }

    /// How it reads within a level, and between levels if it has any.
    pub(super) fn blends(self) -> (Blend, Option<Blend>) {
        match self {
            Filter::Nearest => (Blend::Nearest, None),
            Filter::Linear => (Blend::Linear, None),
            Filter::Mipmap => (Blend::Linear, Some(Blend::Linear)),
            Filter::NearestMipmapNearest => (Blend::Nearest, Some(Blend::Nearest)),
            Filter::LinearMipmapNearest => (Blend::Linear, Some(Blend::Nearest)),
            Filter::NearestMipmapLinear => (Blend::Nearest, Some(Blend::Linear)),
        }
    }

    /// Whether it ever blends two texels.
    pub(super) fn blends_at_all(self) -> bool {
        !matches!(self, Filter::Nearest | Filter::NearestMipmapNearest)
    }

    pub(super) fn has_mipmaps(self) -> bool {
        self.blends().1.is_some()
    }
}

/// What is read between two texels, or two levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blend {
    Nearest,
    Linear,
}

/// What lies outside coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Wrap {
    /// `GL_REPEAT`
    #[default]
    Repeat,
    /// `GL_CLAMP_TO_EDGE`
    Clamp,
    /// `GL_MIRRORED_REPEAT`
    Mirror,
}

impl Wrap {
    /// The mode that GL names so.
    pub fn from_gl(name: u32) -> Option<Wrap> {
        match name {
            0x2901 => Some(Wrap::Repeat),
            0x812F => Some(Wrap::Clamp),
            0x8370 => Some(Wrap::Mirror),
            _ => None,
        }
    }
}

/// `GL_TEXTURE_COMPARE_FUNC`: what a shadow lookup asks of its reference value, on the left, and a depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Compare {
    /// `GL_NEVER`
    Never,
    /// `GL_LESS`
    Less,
    /// `GL_EQUAL`
    Equal,
    /// `GL_LEQUAL`
    #[serde(rename = "lequal")]
    LessEqual,
    /// `GL_GREATER`
    Greater,
    /// `GL_NOTEQUAL`
    NotEqual,
    /// `GL_GEQUAL`
    #[serde(rename = "gequal")]
    GreaterEqual,
    /// `GL_ALWAYS`
    Always,
}

impl Compare {
    /// The function that GL names so.
    pub fn from_gl(name: u32) -> Option<Compare> {
        use Compare::*;
        let from_never = [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always];
        from_never.get(name.checked_sub(0x0200)? as usize).copied()
    }
}

/// Whose rules say if a texture is complete.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// OpenGL ES 2.0's: a size that is no power of two needs [`Wrap::Clamp`] and a filter without mipmaps. Depths may
    /// be blended, as `OES_depth_texture` allows.
    Es2,
    /// OpenGL ES 3.0's, which for sizes are also those of `OES_texture_npot`. Depths are blended only if they are compared.
    #[default]
    Es3,
}

/// How a [`TextureView`](super::TextureView) is sampled. Start from the default, which is GL's, then set fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SamplerState {
    /// `GL_TEXTURE_MIN_FILTER`
    pub minify: Filter,
    /// `GL_TEXTURE_MAG_FILTER`
    pub magnify: Filter,
    /// For s, t and r.
    pub wrap: [Wrap; 3],
    /// The function, if `GL_TEXTURE_COMPARE_MODE` is on. Only depths heed it, and then only shadow samplers read them.
    pub compare: Option<Compare>,
    /// `GL_TEXTURE_MIN_LOD`
    pub min_lod: f32,
    /// `GL_TEXTURE_MAX_LOD`
    pub max_lod: f32,
    /// `GL_TEXTURE_MAX_LEVEL`, counted from the base level.
    pub max_level: u32,
    /// What makes a texture complete.
    pub rules: Rules,
}

impl Default for SamplerState {
    fn default() -> SamplerState {
        SamplerState {
            minify: Filter::NearestMipmapLinear,
            magnify: Filter::Linear,
            wrap: [Wrap::Repeat; 3],
            compare: None,
            min_lod: -1000.0,
            max_lod: 1000.0,
            max_level: 1000,
            rules: Rules::Es3,
        }
    }
}

//! How a texture is sampled: what GL keeps in a sampler object.

use serde::Deserialize;

/// How texels are combined. The first word of each name in GL also says how a texture is magnified.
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

    /// The texel that is shown at any index, along a side of this length.
    #[inline]
    pub(super) fn texel(self, index: i64, length: u32) -> u32 {
        let length = i64::from(length);
        let inside = match self {
            _ if (0..length).contains(&index) => index,
            Wrap::Repeat => index.rem_euclid(length),
            Wrap::Clamp => index.clamp(0, length - 1),
            Wrap::Mirror => index.rem_euclid(2 * length).min((-1 - index).rem_euclid(2 * length)),
        };
        inside as u32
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

    pub(super) fn holds(self, reference: f32, depth: f32) -> bool {
        match self {
            Compare::Never => false,
            Compare::Less => reference < depth,
            Compare::Equal => reference == depth,
            Compare::LessEqual => reference <= depth,
            Compare::Greater => reference > depth,
            Compare::NotEqual => reference != depth,
            Compare::GreaterEqual => reference >= depth,
            Compare::Always => true,
        }
    }
}

/// All that GL can say of how to sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct SamplerState {
    pub magnify: Blend,
    pub minify: Blend,
    /// `None` reads only the base level.
    pub between_levels: Option<Blend>,
    /// For s, t and r.
    pub wraps: [Wrap; 3],
    pub compare: Option<Compare>,
}

impl SamplerState {
    pub fn new(filter: Filter, wrap: Wrap, compare: Option<Compare>) -> SamplerState {
        let (within, between_levels) = filter.blends();
        SamplerState { magnify: within, minify: within, between_levels, wraps: [wrap; 3], compare }
    }
}

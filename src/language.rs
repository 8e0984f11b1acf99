//! Which shaders can use a built-in thing: by version, stage and extension.

use crate::bits::Encoding;
use crate::diagnostic::SourceText;
use crate::{Options, ScalarKind, Stage, syntax};
use std::fmt;

/// A version of GLSL ES, the oldest first.
// It selects rows of the tables of keywords, types, built-in functions and built-in variables, each of which has an
// `Availability`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Version {
    /// GLSL ES 1.00, which a shader without `#version` is written in.
    #[default]
    Es100,
    /// GLSL ES 3.00.
    Es300,
}

impl Version {
    pub(crate) const ALL: &[Version] = &[Version::Es100, Version::Es300];

    /// The words that follow `#version`, of which the first is its number.
    pub(crate) fn words(self) -> &'static [&'static [u8]] {
        match self {
            Version::Es100 => &[b"100"],
            Version::Es300 => &[b"300", b"es"],
        }
    }

    /// The version that `#version` asks for with these words.
    pub(crate) fn named(words: &[&[u8]]) -> Option<Version> {
        Version::ALL.iter().copied().find(|version| version.words() == words)
    }

    /// The version that a shader's `#version` asks for, or the default if it starts with none that esslc knows.
    ///
    /// The shader is given as to [`compile`](crate::compile()), which reports whatever is wrong with the directive.
    ///
    /// ```
    /// use esslc::Version;
    ///
    /// assert_eq!(Version::of_source(&["#version 300 es\nvoid main() {}"]), Version::Es300);
    /// assert_eq!(Version::of_source(&["void main() {}"]), Version::Es100);
    /// ```
    pub fn of_source(sources: &[impl AsRef<[u8]>]) -> Version {
        SourceText::within(sources, u32::MAX)
            .map_or(Version::default(), |source| syntax::version_of(&source, &[]))
    }

    pub(crate) fn is_accepted(self, options: &Options) -> bool {
        self < Version::Es300 || options.version_300
    }

    /// The value of `__VERSION__`.
    pub fn number(self) -> u32 {
        self.words()[0].iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
    }
}

/// As in `GLSL ES 3.00`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GLSL ES {}.{:02}", self.number() / 100, self.number() % 100)
    }
}

/// A version, and how its `int`s are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub version: Version,
    /// An `int` has 32 bits, as it always has from 3.00 on. If not it is a float, because ARB assembly has no integers.
    pub exact_ints: bool,
}

impl Dialect {
    pub fn new(version: Version, options: &Options) -> Dialect {
        Dialect { version, exact_ints: version >= Version::Es300 || options.exact_ints }
    }

    /// How a scalar of this kind is held, in a constant and in a register.
    #[inline]
    pub fn encoding(self, kind: ScalarKind) -> Encoding {
        match kind {
            ScalarKind::Int if self.exact_ints => Encoding::Signed,
            ScalarKind::Uint => Encoding::Unsigned,
            ScalarKind::Float | ScalarKind::Int | ScalarKind::Bool | ScalarKind::Sampler => Encoding::Float,
        }
    }
}

macro_rules! extensions {
    ($($variant:ident $name:literal $switch:ident $availability:ident $core:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Extension {
            $($variant,)*
        }

        impl Extension {
            pub const ALL: &[Extension] = &[$(Extension::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Extension::$variant => $name,)* }
            }

            /// Whether it extends this version.
            pub fn is_in(self, version: Version) -> bool {
                match self { $(Extension::$variant => $availability.is_in(version),)* }
            }

            /// Whether this version has what it gives, without it.
            pub fn is_part_of(self, version: Version) -> bool {
                let first: Option<Version> = match self { $(Extension::$variant => $core,)* };
                first.is_some_and(|first| first <= version)
            }

            fn switch(self) -> &'static str {
                match self { $(Extension::$variant => stringify!($switch),)* }
            }

            pub fn is_offered(self, options: &Options) -> bool {
                match self { $(Extension::$variant => options.extensions.$switch,)* }
            }
        }
    };
}

// The columns are the variant, the name, its switch, the versions that it extends, and the version that took it in.
extensions! {
    StandardDerivatives "GL_OES_standard_derivatives" standard_derivatives ES_100 Some(Version::Es300);
    Texture3D "GL_OES_texture_3D" texture_3d ES_100 Some(Version::Es300);
    ImageExternal "GL_OES_EGL_image_external" egl_image_external ES_100 None;
    TextureLod "GL_EXT_shader_texture_lod" shader_texture_lod ES_100 Some(Version::Es300);
    FragDepth "GL_EXT_frag_depth" frag_depth ES_100 Some(Version::Es300);
    DrawBuffers "GL_EXT_draw_buffers" draw_buffers ES_100 Some(Version::Es300);
    ImageExternal3 "GL_OES_EGL_image_external_essl3" egl_image_external_essl3 ES_300 None;
    FramebufferFetch "GL_EXT_shader_framebuffer_fetch" shader_framebuffer_fetch ALWAYS None;
    FramebufferFetchArm "GL_ARM_shader_framebuffer_fetch" arm_shader_framebuffer_fetch ALWAYS None;
    BlendFuncExtended "GL_EXT_blend_func_extended" blend_func_extended ALWAYS None;
    ShadowSamplers "GL_EXT_shadow_samplers" shadow_samplers ES_100 Some(Version::Es300);
}

impl Extension {
    /// What would offer it, for the help of a refusal.
    pub fn how_to_offer(self) -> String {
        let profile = if self.is_offered(&Options::default()) { "es" } else { "es3" };
        format!("the `{profile}` profile offers it, as does `extensions.{}`", self.switch())
    }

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

/// What was asked for each extension, indexed by `Extension as usize`.
pub(crate) type Behaviors = [Behavior; Extension::ALL.len()];

/// The shaders that can use one row of a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Availability {
    first: Version,
    /// `None` if no later version has dropped it.
    last: Option<Version>,
    /// `None` if both stages have it.
    stage: Option<Stage>,
    /// The extension that the shader must enable to use it.
    pub extension: Option<Extension>,
}

/// In every version and stage.
pub(crate) const ALWAYS: Availability =
    Availability { first: Version::Es100, last: None, stage: None, extension: None };
/// In both stages of GLSL ES 1.00, and gone from later versions.
pub(crate) const ES_100: Availability = Availability { last: Some(Version::Es100), ..ALWAYS };
/// In both stages, from GLSL ES 3.00 on.
pub(crate) const ES_300: Availability = Availability { first: Version::Es300, ..ALWAYS };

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

    /// Whether a version has it, in some stage and perhaps only with its extension.
    #[inline]
    pub fn is_in(self, version: Version) -> bool {
        self.first <= version && self.last.is_none_or(|last| version <= last)
    }

    /// Whether this stage of a version has it, perhaps only with its extension.
    #[inline]
    pub fn includes(self, version: Version, stage: Stage) -> bool {
        self.is_in(version) && self.stage.is_none_or(|only| only == stage)
    }
}

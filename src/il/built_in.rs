//! The one table of built-in inputs and outputs.

use super::{Storage, Variable};
use crate::language::{ALWAYS, Availability, ES_100, ES_300, Extension, Version};
use crate::{BasicType, Precision, Stage};

/// What the language declares a built-in variable to be.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub name: &'static str,
    pub stage: Stage,
    pub storage: Storage,
    pub ty: BasicType,
    pub precision: Option<Precision>,
    /// It is an array, with an element for each draw buffer.
    pub is_array: bool,
    pub availability: Availability,
}

macro_rules! built_ins {
    ($(
        $(#[$doc:meta])*
        $variant:ident $name:literal $stage:ident $storage:ident [$($precision:ident)?] $ty:ident
        $(for each $buffer:ident)?, $availability:expr;
    )*) => {
        /// A built-in input or output. Each has a register to itself, and starts at its component x.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum BuiltIn {
            $($(#[$doc])* $variant,)*
        }

        impl BuiltIn {
            pub(crate) const ALL: &[BuiltIn] = &[$(BuiltIn::$variant),*];

            /// The one with this name in some version of GLSL ES.
            pub fn from_name(name: &str) -> Option<BuiltIn> {
                match name {
                    $($name => Some(BuiltIn::$variant),)*
                    FRAG_DEPTH => Some(BuiltIn::FragDepth),
                    _ => None,
                }
            }

            /// As the first version that has it declares it.
            pub(crate) const fn declaration(self) -> &'static Declaration {
                const ROWS: &[Declaration] = &[$(Declaration {
                    name: $name,
                    stage: Stage::$stage,
                    storage: Storage::$storage,
                    ty: BasicType::$ty,
                    precision: built_ins!(@precision $($precision)?),
                    is_array: !stringify!($($buffer)?).is_empty(),
                    availability: $availability.only_in(Stage::$stage),
                }),*];
                &ROWS[self as usize]
            }
        }
    };
    (@precision) => { None };
    (@precision $precision:ident) => { Some(Precision::$precision) };
}

built_ins! {
    /// `gl_Position`, a vertex output.
    Position "gl_Position" Vertex Output [High] Vec4, ALWAYS;
    /// `gl_PointSize`, a vertex output.
    PointSize "gl_PointSize" Vertex Output [Medium] Float, ALWAYS;
    /// `gl_FragCoord`, a fragment input.
    FragCoord "gl_FragCoord" Fragment Input [Medium] Vec4, ALWAYS;
    /// `gl_FrontFacing`, a fragment input: 1 or 0.
    FrontFacing "gl_FrontFacing" Fragment Input [] Bool, ALWAYS;
    /// `gl_PointCoord`, a fragment input.
    PointCoord "gl_PointCoord" Fragment Input [Medium] Vec2, ALWAYS;
    /// `gl_FragColor`, a fragment output.
    FragColor "gl_FragColor" Fragment Output [Medium] Vec4, ES_100;
    /// `gl_FragData[0]`, a fragment output. The other elements follow it.
    FragData "gl_FragData" Fragment Output [Medium] Vec4 for each buffer, ES_100;
    /// `gl_FragDepth`, a fragment output, which is `gl_FragDepthEXT` in GLSL ES 1.00.
    FragDepth "gl_FragDepthEXT" Fragment Output [High] Float, ES_100.with(Extension::FragDepth);
    /// `gl_VertexID`, a vertex input: an integer.
    VertexId "gl_VertexID" Vertex Input [High] Int, ES_300;
    /// `gl_InstanceID`, a vertex input: an integer.
    InstanceId "gl_InstanceID" Vertex Input [High] Int, ES_300;
    /// `gl_LastFragData[0]`, a fragment input: what the first draw buffer holds. The other elements follow it.
    LastFragData "gl_LastFragData" Fragment Input [Medium] Vec4 for each buffer, ES_100.with(Extension::FramebufferFetch);
    /// `gl_LastFragColorARM`, a fragment input: what the first draw buffer holds.
    LastFragColorArm "gl_LastFragColorARM" Fragment Input [Medium] Vec4, ALWAYS.with(Extension::FramebufferFetchArm);
    /// `gl_SecondaryFragColorEXT`, a fragment output: the second colour for blending.
    SecondaryFragColor "gl_SecondaryFragColorEXT" Fragment Output [Medium] Vec4, ES_100.with(Extension::BlendFuncExtended);
    /// `gl_SecondaryFragDataEXT[0]`, a fragment output. The other elements follow it.
    SecondaryFragData "gl_SecondaryFragDataEXT" Fragment Output [Medium] Vec4 for each buffer,
        ES_100.with(Extension::BlendFuncExtended);
}

const FRAG_DEPTH: &str = "gl_FragDepth";

/// How the names start that the language keeps for itself.
pub(crate) const GL_PREFIX: &str = "gl_";

/// The one built-in uniform, a struct of floats. It is an ordinary uniform but for having no location.
pub(crate) const DEPTH_RANGE: &str = "gl_DepthRange";
pub(crate) const DEPTH_RANGE_MEMBERS: [&str; 3] = ["near", "far", "diff"];

impl BuiltIn {
    /// Its name in the first version of GLSL ES that has it.
    pub const fn name(self) -> &'static str {
        self.declaration().name
    }

    /// As one version declares it. Its availability says whether that version has it at all.
    pub(crate) fn declaration_in(self, version: Version) -> Declaration {
        let first = *self.declaration();
        match (version, self) {
            (Version::Es300, BuiltIn::PointSize | BuiltIn::FragCoord) => {
                Declaration { precision: Some(Precision::High), ..first }
            }
            (Version::Es300, BuiltIn::FragDepth) => {
                Declaration { name: FRAG_DEPTH, availability: ES_300.fragment(), ..first }
            }
            _ => first,
        }
    }

    /// The vertex output that a fragment input comes from, and that must be invariant if the input is. Section 4.6.4
    /// of GLSL ES 1.00 names only these two.
    pub(crate) fn made_from(self) -> Option<BuiltIn> {
        match self {
            BuiltIn::FragCoord => Some(BuiltIn::Position),
            BuiltIn::PointCoord => Some(BuiltIn::PointSize),
            _ => None,
        }
    }

    /// Whether it is one of the two ways to write a fragment's colour.
    pub(crate) fn is_color(self) -> bool {
        matches!(self, BuiltIn::FragColor | BuiltIn::FragData)
    }

    /// Whether it is one of the two ways to write the second colour for blending.
    pub(crate) fn is_second_color(self) -> bool {
        matches!(self, BuiltIn::SecondaryFragColor | BuiltIn::SecondaryFragData)
    }

    /// Whether version 1.0 of the IL has it.
    pub(crate) fn is_original(self) -> bool {
        self as u8 <= BuiltIn::FragDepth as u8
    }
}

impl Variable {
    /// Which built-in input or output it is, if it is one.
    pub fn built_in(&self) -> Option<BuiltIn> {
        BuiltIn::from_name(&self.name)
    }

    /// Whether the language declares it: it is a [`BuiltIn`], or `gl_DepthRange`.
    pub(crate) fn is_built_in(&self) -> bool {
        self.name.starts_with(GL_PREFIX)
    }

    /// Whether it is an attribute, or a fragment shader's varying.
    pub(crate) fn is_declared_input(&self) -> bool {
        self.storage == Storage::Input && !self.fetched && !self.is_built_in()
    }

    /// Whether it is an input that holds what is in the draw buffers, from that of its location or else the first.
    pub(crate) fn is_last_color(&self) -> bool {
        self.fetched || matches!(self.built_in(), Some(BuiltIn::LastFragData | BuiltIn::LastFragColorArm))
    }

    /// Whether it is an output that holds the second colours for blending.
    pub(crate) fn is_second_color(&self) -> bool {
        self.blend_index > 0 || self.built_in().is_some_and(BuiltIn::is_second_color)
    }
}

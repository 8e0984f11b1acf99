//! What the caller can choose: the dialect, the device to mimic, and how hard to optimise.

/// A preset of the switches in [`Options`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// GLSL ES 1.00 as conformant native drivers accept it.
    #[default]
    Es,
    /// WebGL 1.
    WebGl,
    /// `Es`, and the mistakes that shipped apps contain, each with a warning.
    Lenient,
}

/// Settings for compiling and linking. Start from [`Options::new`] or the default, then set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Inline, unroll and simplify (`-O1`). On by default.
    pub optimize: bool,
    /// Emit straight-line IL, with no calls, loops or branches, as ARB assembly needs.
    /// A loop with no constant bound is then an error.
    pub flat: bool,
    /// Refuse any loop outside the form of the specification's Appendix A.
    pub strict_loops: bool,
    /// Macros defined before the source, as names and replacement text.
    pub defines: Vec<(String, String)>,
    /// The device's limits, and the compiler's own.
    pub limits: Limits,
    /// The extensions that a shader may enable.
    pub extensions: Extensions,
    /// The mistakes to forgive.
    pub leniency: Leniency,
}

impl Options {
    /// The settings of a profile.
    pub fn new(profile: Profile) -> Options {
        let _ = profile;
        Options {
            optimize: true,
            flat: false,
            strict_loops: false,
            defines: Vec::new(),
            limits: Limits::default(),
            extensions: Extensions::default(),
            leniency: Leniency::default(),
        }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new(Profile::Es)
    }
}

macro_rules! limits {
    ($($(#[$doc:meta])* $name:ident = $default:expr;)*) => {
        /// The device's limits, which count only statically used variables, and the compiler's own,
        /// which bound its time and memory.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Limits {
            $($(#[$doc])* #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")] pub $name: u32,)*
        }

        impl Default for Limits {
            fn default() -> Limits {
                Limits { $($name: $default,)* }
            }
        }

        impl Limits {
            /// The limit whose field has this name.
            pub fn get_mut(&mut self, name: &str) -> Option<&mut u32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

limits! {
    /// `gl_MaxVertexAttribs`.
    vertex_attribs = 16;
    /// `gl_MaxVaryingVectors`.
    varying_vectors = 16;
    /// `gl_MaxVertexUniformVectors`.
    vertex_uniform_vectors = 1024;
    /// `gl_MaxFragmentUniformVectors`.
    fragment_uniform_vectors = 1024;
    /// `gl_MaxVertexTextureImageUnits`.
    vertex_texture_image_units = 16;
    /// `gl_MaxTextureImageUnits`.
    texture_image_units = 16;
    /// `gl_MaxCombinedTextureImageUnits`.
    combined_texture_image_units = 32;
    /// `gl_MaxDrawBuffers`.
    draw_buffers = 4;

    /// Bytes of source in one shader.
    source_bytes = 4_194_304;
    /// Levels of expressions and statements inside each other, counted through calls.
    nesting = 20_000;
    /// Scalar components in one variable.
    variable_components = 65_536;
    /// Diagnostics reported for one shader.
    diagnostics = 100;

    /// Trips after which a loop with no constant bound stops.
    loop_iterations = 65_535;
    /// Expressions and statements that inlining and unrolling may add, before functions stay
    /// subroutines and loops stay loops.
    inlining = 100_000;
    /// Units of work, about one for each operation or component moved, in generating one shader's code.
    generated_code = 8_000_000;
}

/// The extensions that a shader may enable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extensions {}

/// The mistakes to forgive with a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leniency {
    /// A uniform that both stages use may differ in precision; the higher is taken.
    pub uniform_precision_mismatch: bool,
}

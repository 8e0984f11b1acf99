//! What the caller can choose: the dialect, the device to mimic, and how hard to optimise.

use crate::diagnostic::{Tolerance, did_you_mean, escape_controls};
use crate::{Precision, ScalarKind, Stage};
use std::fmt;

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
    /// GLSL ES 1.00 and 3.00, as an OpenGL ES 3.0 phone accepts them.
    Es3,
    /// WebGL 2.
    WebGl2,
    /// `Es3`, all that `Lenient` forgives, 32-bit ints in 1.00, and the mistakes that apps for such phones contain.
    Lenient3,
}

/// Settings for compiling and linking. Start from [`Options::new`] or the default, then set fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Inline, unroll and simplify (`-O1`). On by default.
    pub optimize: bool,
    /// Emit straight-line IL, with no calls, loops or branches, as ARB assembly needs.
    /// A loop with no constant bound is then an error.
    pub flat: bool,
    /// Refuse any loop that is outside the form of the specification's Appendix A, or never ends.
    pub strict_loops: bool,
    /// Fragment shaders have `highp`, and `GL_FRAGMENT_PRECISION_HIGH` is defined. On by default.
    /// GLSL ES 3.00 has both regardless.
    pub fragment_highp: bool,
    /// A shader may be `#version 300 es`.
    pub version_300: bool,
    /// An `int` has 32 bits in GLSL ES 1.00 too, as it always has in 3.00. If not it is a float, as ARB assembly needs.
    pub exact_ints: bool,
    /// Macros defined before the source, as names and replacement text.
    pub defines: Vec<(String, String)>,
    /// The device's limits, and the compiler's own.
    pub limits: Limits,
    /// The extensions that a shader may enable.
    pub extensions: Extensions,
    /// The rules that WebGL adds.
    pub restrictions: Restrictions,
    /// The mistakes to forgive.
    pub leniency: Leniency,
    /// Indexed by the stage, then by float or int, then by the precision.
    pub(crate) precision_formats: [[[PrecisionFormat; 3]; 2]; 2],
}

/// Two methods that find one of these fields by its name: to read it, and to change it.
macro_rules! by_name {
    ($get:ident, $get_mut:ident, $type:ty: $($name:ident)*) => {
        fn $get(&self, name: &str) -> Option<$type> {
            match name {
                $(stringify!($name) => Some(self.$name),)*
                _ => None,
            }
        }

        fn $get_mut(&mut self, name: &str) -> Option<&mut $type> {
            match name {
                $(stringify!($name) => Some(&mut self.$name),)*
                _ => None,
            }
        }
    };
}

macro_rules! own_switches {
    ($($name:ident)*) => {
        const OWN_SWITCHES: &[&str] = &[$(stringify!($name)),*];
        by_name!(own_switch, own_switch_mut, bool: $($name)*);
    };
}

impl Options {
    own_switches!(optimize flat strict_loops fragment_highp version_300 exact_ints);

    /// The settings of a profile.
    pub fn new(profile: Profile) -> Options {
        let is_webgl = matches!(profile, Profile::WebGl | Profile::WebGl2);
        let version_300 = matches!(profile, Profile::Es3 | Profile::WebGl2 | Profile::Lenient3);
        let ints = if version_300 { PrecisionFormat::INT_32 } else { PrecisionFormat::INT };
        let mut options = Options {
            optimize: true,
            flat: false,
            strict_loops: false,
            fragment_highp: true,
            version_300,
            exact_ints: profile == Profile::Lenient3,
            defines: Vec::new(),
            limits: Limits::default(),
            extensions: Extensions::new(!is_webgl, !is_webgl && version_300),
            restrictions: Restrictions::all(is_webgl),
            leniency: Leniency::new(
                matches!(profile, Profile::Lenient | Profile::Lenient3),
                profile == Profile::Lenient3,
            ),
            precision_formats: [[[PrecisionFormat::FLOAT; 3], [ints; 3]]; 2],
        };
        options.leniency.unused_uniform_precision_mismatch = true;
        if is_webgl {
            options.leniency.global_initializer_reads_globals = true;
            options.leniency.late_extension = true;
            options.leniency.double_underscore = true;
            let (draw_buffers, token_length) = if version_300 { (4, 1_024) } else { (1, 256) };
            options.limits = Limits { draw_buffers, token_length, struct_nesting: 4, ..options.limits };
        }
        options
    }

    /// Sets a switch or a limit by the path of its field, such as `strict_loops`,
    /// `leniency.float_suffix` or `limits.draw_buffers`. For a switch, 0 is off.
    pub fn set(&mut self, name: &str, value: u32) -> Result<(), UnknownOption> {
        let unknown = || UnknownOption(name.to_owned());
        let switch = match name.split_once('.').unwrap_or(("", name)) {
            ("limits", field) => {
                return self.limits.get_mut(field).map(|limit| *limit = value).ok_or_else(unknown);
            }
            ("extensions", field) => self.extensions.get_mut(field),
            ("restrictions", field) => self.restrictions.get_mut(field),
            ("leniency", field) => self.leniency.get_mut(field),
            ("", field) => self.own_switch_mut(field),
            _ => None,
        };
        switch.map(|switch| *switch = value != 0).ok_or_else(unknown)
    }

    /// The value of a switch or a limit, by the name that [`Options::set`] takes. A switch is 0 or 1.
    pub fn get(&self, name: &str) -> Option<u32> {
        let switch = match name.split_once('.').unwrap_or(("", name)) {
            ("limits", field) => return self.limits.get(field),
            ("extensions", field) => self.extensions.get(field),
            ("restrictions", field) => self.restrictions.get(field),
            ("leniency", field) => self.leniency.get(field),
            ("", field) => self.own_switch(field),
            _ => None,
        };
        switch.map(u32::from)
    }

    /// Every name that [`Options::set`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [Options::OWN_SWITCHES, Limits::NAMES, Extensions::NAMES, Restrictions::NAMES, Leniency::NAMES]
            .into_iter()
            .flatten()
            .copied()
    }

    /// The answer to `glGetShaderPrecisionFormat`, for floats or ints.
    pub fn precision_format(&self, stage: Stage, kind: ScalarKind, precision: Precision) -> PrecisionFormat {
        if (stage, precision) == (Stage::Fragment, Precision::High) && !self.fragment_highp {
            return PrecisionFormat::UNSUPPORTED;
        }
        self.precision_formats[stage as usize][usize::from(kind.is_integer())][precision as usize]
    }

    /// Sets what [`Options::precision_format`] reports, to mimic a device. The format of the fragment
    /// stage's `highp` floats also sets [`Options::fragment_highp`]: off if it is all zeros.
    pub fn set_precision_format(
        &mut self,
        stage: Stage,
        kind: ScalarKind,
        precision: Precision,
        format: PrecisionFormat,
    ) {
        self.precision_formats[stage as usize][usize::from(kind.is_integer())][precision as usize] = format;
        if (stage, kind, precision) == (Stage::Fragment, ScalarKind::Float, Precision::High) {
            self.fragment_highp = format != PrecisionFormat::UNSUPPORTED;
        }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new(Profile::Es)
    }
}

/// The error of [`Options::set`]: nothing has that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownOption(String);

impl fmt::Display for UnknownOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no option called `{}`", escape_controls(&self.0))?;
        match did_you_mean(&self.0, Options::names(), Tolerance::Half) {
            Some(question) => write!(f, "; {question}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownOption {}

/// The range and accuracy of a number, in the terms of `glGetShaderPrecisionFormat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrecisionFormat {
    /// The base-2 logarithms of the magnitudes of the least and the greatest value.
    pub range: [u8; 2],
    /// Bits of relative accuracy; 0 for ints.
    pub precision: u8,
}

impl PrecisionFormat {
    /// A 32-bit float: the default for floats.
    pub const FLOAT: PrecisionFormat = PrecisionFormat { range: [127, 127], precision: 23 };
    /// The whole numbers that a 32-bit float holds exactly: the default for ints, in the profiles that accept
    /// only GLSL ES 1.00.
    pub const INT: PrecisionFormat = PrecisionFormat { range: [24, 24], precision: 0 };
    /// A 32-bit integer: the default for ints, in the profiles that accept GLSL ES 3.00.
    pub const INT_32: PrecisionFormat = PrecisionFormat { range: [31, 30], precision: 0 };
    /// What a device without fragment `highp` reports for it.
    pub const UNSUPPORTED: PrecisionFormat = PrecisionFormat { range: [0, 0], precision: 0 };
}

macro_rules! limits {
    ($($(#[doc = $doc:literal])* $name:ident = $default:expr;)*) => {
        /// The device's limits, and the compiler's own, which bound its time and memory.
        ///
        /// The fields are in four groups:
        ///
        /// | group | fields | going over one is |
        /// | --- | --- | --- |
        /// | the device, as `glGetIntegerv` reports it | [`vertex_attribs`](Self::vertex_attribs) to [`dual_source_draw_buffers`](Self::dual_source_draw_buffers) | an error from [`link`](crate::link()), but for draw buffers and texel offsets from [`compile`](crate::compile()) |
        /// | an ARB driver | those that start with `arb_` | an error when ARB assembly is written |
        /// | the compiler | [`source_bytes`](Self::source_bytes) to [`generated_code`](Self::generated_code) | an error from [`compile`](crate::compile()), unless the field says what happens instead |
        /// | drawing a scene | [`executed_instructions`](Self::executed_instructions) to [`scene_vertices`](Self::scene_vertices) | a [`RenderError`](crate::render::RenderError) |
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct Limits {
            $($(#[doc = $doc])* #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")] pub $name: u32,)*
        }

        #[cfg(test)]
        const LIMIT_DOCS: &[[&str; 3]] = &[$([stringify!($name), stringify!($default), concat!($($doc),*)]),*];

        impl Default for Limits {
            fn default() -> Limits {
                Limits { $($name: $default,)* }
            }
        }

        impl Limits {
            const NAMES: &[&str] = &[$(concat!("limits.", stringify!($name))),*];

            by_name!(get, get_mut, u32: $($name)*);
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
    /// `gl_MaxVertexOutputVectors`, for GLSL ES 3.00.
    vertex_output_vectors = 16;
    /// `gl_MaxFragmentInputVectors`, for GLSL ES 3.00.
    fragment_input_vectors = 16;
    /// Uniform blocks in a vertex shader. Each element of an array is one.
    vertex_uniform_blocks = 12;
    /// Uniform blocks in a fragment shader.
    fragment_uniform_blocks = 12;
    /// Uniform blocks in a program. One that both stages use counts twice.
    combined_uniform_blocks = 24;
    /// Binding points for uniform blocks.
    uniform_buffer_bindings = 24;
    /// Bytes in one uniform block.
    uniform_block_size = 65_536;
    /// Components that interleaved transform feedback captures.
    feedback_interleaved_components = 64;
    /// Outputs that separate transform feedback captures.
    feedback_separate_attribs = 4;
    /// Components in each output that separate transform feedback captures.
    feedback_separate_components = 4;
    /// `-gl_MinProgramTexelOffset`. At most 128.
    negative_texel_offset = 8;
    /// `gl_MaxProgramTexelOffset`. At most 127.
    positive_texel_offset = 7;
    /// `gl_MaxDrawBuffers`.
    draw_buffers = 4;
    /// `gl_MaxDualSourceDrawBuffersEXT`.
    dual_source_draw_buffers = 1;

    /// Instructions in an ARB program. Drivers have at least 128 for vertices and 72 for fragments.
    arb_instructions = 16_384;
    /// Arithmetic instructions in an ARB fragment program. Drivers have at least 48.
    arb_alu_instructions = 16_384;
    /// Lookups and `KIL`s in an ARB fragment program. Drivers have at least 24.
    arb_texture_instructions = 16_384;
    /// Texture indirections in an ARB fragment program. Drivers have at least 4.
    arb_texture_indirections = 16_384;
    /// Temporaries in an ARB program. Drivers have at least 12 for vertices and 16 for fragments.
    arb_temporaries = 4_096;
    /// Local parameters and constants in an ARB program. Drivers have at least 96 for vertices and 24
    /// for fragments.
    arb_parameters = 2_048;
    /// Texture coordinates, which carry an ARB program's varyings. Few drivers have more than 8.
    arb_texture_coordinates = 8;

    /// Bytes of source in one shader.
    source_bytes = 4_194_304;
    /// Tokens in one shader, once its macros are expanded.
    tokens = 1_100_000;
    /// Characters in a name or a number.
    token_length = 4_096;
    /// Tokens that expanding macros may make or move, in one shader.
    macro_expansion = 2_000_000;
    /// Levels of macro calls in each other's arguments, and of parentheses in `#if`. At most 65,536.
    preprocessor_nesting = 256;
    /// Levels of structs inside each other. The IL holds no more than 64.
    struct_nesting = 64;
    /// Levels of expressions and statements inside each other, counted through calls.
    nesting = 20_000;
    /// Scalar components in one variable.
    variable_components = 65_536;
    /// Scalar components that folding constant expressions may compute, in one shader.
    constant_components = 8_000_000;
    /// Errors reported for one shader, and likewise warnings.
    diagnostics = 100;

    /// Trips after which a loop with no constant bound stops.
    loop_iterations = 65_535;
    /// Units of work that copies made by inlining and unrolling may take, before functions stay
    /// subroutines and loops stay loops.
    inlining = 400_000;
    /// Components merged where branches and loops end, after which a variable that is merged far more
    /// often than it is written gets temporaries of its own.
    merging = 4_000;
    /// Units of work, about one for each operation or component moved, in generating one shader's code.
    generated_code = 8_000_000;

    /// The work that one group of invocations may do, as [`Executor::set_budget`](crate::exec::Executor::set_budget) counts it.
    executed_instructions = 8_000_000;
    /// Pixels along one side of a scene's picture or of one of its images.
    image_side = 8_192;
    /// Texels in all of a scene's images together.
    scene_texels = 134_217_728;
    /// Bytes in a scene file.
    scene_bytes = 33_554_432;
    /// Vertices in a scene, with those that clipping adds.
    scene_vertices = 1_048_576;
}

macro_rules! switches {
    (
        $(#[$group_doc:meta])* $group:ident $path:literal { $($(#[$doc:meta])* $name:ident,)* }
        $(for phones { $($(#[$phone_doc:meta])* $phone_name:ident,)* })?
    ) => {
        $(#[$group_doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct $group {
            $($(#[$doc])* pub $name: bool,)*
            $($($(#[$phone_doc])* #[doc = "\n\n[`all`](Self::all) leaves it off."] pub $phone_name: bool,)*)?
        }

        impl $group {
            const NAMES: &[&str] = &[
                $(concat!($path, ".", stringify!($name)),)*
                $($(concat!($path, ".", stringify!($phone_name)),)*)?
            ];

            /// Every switch on, or every switch off. Those that only `Es3` or `Lenient3` has stay off, because a program
            /// that was written for OpenGL ES 2.0 may not be ready for what they let in.
            pub fn all(on: bool) -> $group {
                $group::new(on, false)
            }

            fn new(on: bool, _for_phones: bool) -> $group {
                $group { $($name: on,)* $($($phone_name: _for_phones,)*)? }
            }

            by_name!(get, get_mut, bool: $($name)* $($($phone_name)*)?);
        }
    };
}

switches! {
    /// The extensions that a shader may enable.
    Extensions "extensions" {
        /// `GL_OES_standard_derivatives`: `dFdx`, `dFdy` and `fwidth`.
        standard_derivatives,
        /// `GL_OES_texture_3D`: `sampler3D` and its functions.
        texture_3d,
        /// `GL_OES_EGL_image_external`: `samplerExternalOES`.
        egl_image_external,
        /// `GL_EXT_shader_texture_lod`: levels and gradients in fragment shaders.
        shader_texture_lod,
        /// `GL_EXT_frag_depth`: `gl_FragDepthEXT`.
        frag_depth,
        /// `GL_EXT_draw_buffers`: `gl_FragData` past its first element.
        draw_buffers,
    } for phones {
        /// `GL_OES_EGL_image_external_essl3`: `samplerExternalOES` in GLSL ES 3.00.
        egl_image_external_essl3,
        /// `GL_EXT_shader_framebuffer_fetch`: `gl_LastFragData` in GLSL ES 1.00, and `inout` outputs in 3.00.
        shader_framebuffer_fetch,
        /// `GL_ARM_shader_framebuffer_fetch`: `gl_LastFragColorARM`.
        arm_shader_framebuffer_fetch,
        /// `GL_EXT_blend_func_extended`: a second colour to blend with.
        blend_func_extended,
        /// `GL_EXT_shadow_samplers`: `sampler2DShadow` and its functions in GLSL ES 1.00.
        shadow_samplers,
    }
}

switches! {
    /// The rules that WebGL adds. The rest of them are [`Limits`].
    Restrictions "restrictions" {
        /// In GLSL ES 1.00, only `for` loops in the form of Appendix A.
        simple_loops,
        /// In GLSL ES 1.00, indices are made of constants and loop indices, but into a vertex shader's uniforms.
        constant_indices,
        /// Names that start with `webgl_` or `_webgl_` are reserved.
        reserved_webgl_names,
        /// Two attributes that a program uses may not be bound to one location.
        distinct_attribute_locations,
        /// The device's limits count every variable that is statically used, even by code that cannot run.
        limits_count_static_use,
        /// The operator `defined` may not come out of a macro.
        literal_defined,
        /// `#extension` may not disable anything after code, even where it may come late.
        no_late_disable,
        /// In GLSL ES 3.00, `late_extension` and `global_initializer_reads_globals` forgive nothing.
        strict_version_300,
        /// A uniform block's layout is `std140` by default, and can be no other.
        std140_only,
        /// A uniform block matches across the stages in precision and in `row_major`, even on what is no matrix.
        identical_blocks,
        /// In GLSL ES 3.00, `?:` and the comma do not take arrays, structs that hold them, or `void`.
        plain_operands,
        /// A texel offset must be within the device's limits.
        texel_offset_range,
    }
}

switches! {
    /// The mistakes to forgive with a warning.
    Leniency "leniency" {
        /// Floats and samplers that have no default precision need none; they get the highest.
        missing_precision,
        /// A uniform may differ in precision if one of the stages does not use it.
        unused_uniform_precision_mismatch,
        /// A uniform that both stages use may differ in precision; the higher is taken.
        uniform_precision_mismatch,
        /// `#extension` may come after code.
        late_extension,
        /// An extension that is offered may be used without `#extension`.
        missing_extension_directive,
        /// A global's initialiser may read uniforms and other globals.
        global_initializer_reads_globals,
        /// A global's initialiser may be any expression. They run before `main`, in order.
        any_global_initializer,
        /// A float may end in `f`, as in `1.0f`.
        float_suffix,
        /// An int may stand where a float is needed. An exact overload still wins, and `abs`, `sign`,
        /// `min`, `max` and `clamp` of ints are ints.
        int_to_float,
        /// A macro may be defined again differently; the last wins.
        macro_redefinition,
        /// Anything may follow `#else` and `#endif` on their lines.
        tokens_after_directive,
        /// `#version` may come after other things.
        late_version,
        /// A `;` may stand alone outside functions, as after a function's body.
        stray_semicolon,
        /// Names may contain `__`.
        double_underscore,
        /// Macros whose names start with `GL_` may be defined and undefined.
        gl_macro_names,
        /// `##` pastes tokens in macros.
        token_pasting,
        /// A shader may define its own version of a built-in function.
        builtin_redefinition,
        /// A name that is not a macro is 0 in `#if`.
        undefined_in_if,
        /// A prototype and its definition may give the result different precisions.
        result_precision_mismatch,
    } for phones {
        /// GLSL ES 1.00 may use 3.00's built-in functions, its integer operators and its arrays, and a fragment shader
        /// may give a level of detail.
        version_300_features,
        /// `?:` may choose between samplers.
        sampler_choice,
        /// A function's body may declare a parameter's name again, which hides the parameter.
        hidden_parameter,
        /// A reserved word that means nothing in the shader's version may be a name.
        reserved_word_names,
        /// A scalar may be swizzled, as in `x.rrr`.
        scalar_swizzle,
        /// A `const` variable's value need not be constant. It is then only read-only.
        variable_const,
        /// A uniform may have a constant initialiser, which is its value after a link.
        uniform_initializer,
        /// `#version 100 es` means `#version 100`.
        version_100_es,
    }
}

#[test]
fn the_manual_lists_every_limit() {
    let row = |[name, default, doc]: &[&str; 3]| {
        let default = default.replace('_', ",").replace("u32::MAX", "none");
        let unlinked = doc.replace("[`", "`").replace("](crate::exec::Executor::set_budget)", "");
        format!("| `{name}` | {default} |{unlinked} |\n")
    };
    crate::manual::assert_ends_with(
        "limits.md",
        "| --- | --- | --- |\n",
        &LIMIT_DOCS.iter().map(row).collect::<String>(),
    );
}

#[test]
fn the_manual_lists_every_switch() {
    for name in [Extensions::NAMES, Restrictions::NAMES, Leniency::NAMES].concat() {
        let row = format!("| `{}` |", name.split_once('.').unwrap().1);
        assert!(include_str!("../docs/profiles.md").contains(&row), "docs/profiles.md lacks {name}");
    }
}

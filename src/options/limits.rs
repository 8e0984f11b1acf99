//! The table of limits.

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
            pub(super) const NAMES: &[&str] = &[$(concat!("limits.", stringify!($name))),*];

            by_name!(pub(super) get, get_mut, u32: $($name)*);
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

    /// Bytes of source in one shader, with each of its preludes and included files counted once.
    source_bytes = 4_194_304;
    /// Levels of files that include each other.
    include_depth = 200;
    /// `#include`s that one shader obeys.
    includes = 100_000;
    /// Bytes of included files in one shader, each counted as often as it is included.
    included_bytes = 33_554_432;
    /// Bytes of the text that preprocessing alone gives.
    preprocessed_bytes = 67_108_864;
    /// Tokens in one shader, once its macros are expanded. At an `#include`, those of directives count too.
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

#[test]
fn the_manual_lists_every_limit() {
    let row = |[name, default, doc]: &[&str; 3]| {
        let default = default.replace('_', ",");
        let unlinked = doc.replace("[`", "`").replace("](crate::exec::Executor::set_budget)", "");
        format!("| `{name}` | {default} |{unlinked} |\n")
    };
    crate::manual::assert_ends_with(
        "limits.md",
        "| --- | --- | --- |\n",
        &LIMIT_DOCS.iter().map(row).collect::<String>(),
    );
}

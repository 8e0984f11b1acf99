//! The tables of extensions, restrictions and forgiven mistakes.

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
            pub(super) const NAMES: &[&str] = &[
                $(concat!($path, ".", stringify!($name)),)*
                $($(concat!($path, ".", stringify!($phone_name)),)*)?
            ];

            /// Every switch on, or every switch off. Those that only `Es3` or `Lenient3` has stay off, because a program
            /// that was written for OpenGL ES 2.0 may not be ready for what they let in.
            pub fn all(on: bool) -> $group {
                $group::new(on, false)
            }

            pub(super) fn new(on: bool, _for_phones: bool) -> $group {
                $group { $($name: on,)* $($($phone_name: _for_phones,)*)? }
            }

            by_name!(pub(super) get, get_mut, bool: $($name)* $($($phone_name)*)?);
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
    /// The rules that WebGL adds. The rest of them are [`Limits`](crate::Limits).
    Restrictions "restrictions" {
        /// In GLSL ES 1.00, only `for` loops in the form of Appendix A.
        simple_loops,
        /// In GLSL ES 1.00, indices are made of constants and loop indices, except those into a vertex shader's uniforms.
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
fn the_manual_lists_every_switch() {
    for name in [Extensions::NAMES, Restrictions::NAMES, Leniency::NAMES].concat() {
        let row = format!("| `{}` |", name.split_once('.').unwrap().1);
        assert!(include_str!("../../docs/profiles.md").contains(&row), "docs/profiles.md lacks {name}");
    }
}

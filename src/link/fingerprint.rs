//! What a program binary records of the release and the options that made it.

use crate::{Options, Profile, Warnings};
use std::hash::{Hash, Hasher};

pub(super) fn fingerprint(options: &Options) -> u32 {
    of_release(env!("CARGO_PKG_VERSION"), options)
}

/// Options that are newer than release 0.1.0 count only if one differs from that release's nearest profile. So adding
/// an option makes no binary stale.
fn of_release(release: &str, options: &Options) -> u32 {
    // What is said of a program makes no difference to it.
    let options = &Options { warnings: Warnings::default(), lint: false, ..options.clone() };
    let nearest = match options {
        _ if options.restrictions.simple_loops => Profile::WebGl,
        _ if options.leniency.missing_precision => Profile::Lenient,
        _ => Profile::Es,
    };
    let (mut expected, mut hasher) = (Options::new(nearest), PortableHasher(Vec::with_capacity(512)));
    release.hash(&mut hasher);
    macro_rules! take {
        ($($field:ident)*) => { $(take!(@path $field);)* };
        ($group:ident: $($field:ident)*) => { $(take!(@path $group.$field);)* };
        (@path $($path:tt)*) => {
            options.$($path)*.hash(&mut hasher);
            expected.$($path)*.clone_from(&options.$($path)*);
        };
    }
    // The options of that release, in its order. These lists never change.
    take!(optimize flat strict_loops fragment_highp defines);
    take!(limits:
        vertex_attribs varying_vectors vertex_uniform_vectors fragment_uniform_vectors vertex_texture_image_units
        texture_image_units combined_texture_image_units draw_buffers arb_instructions arb_alu_instructions
        arb_texture_instructions arb_texture_indirections arb_temporaries arb_parameters arb_texture_coordinates
        source_bytes tokens token_length macro_expansion preprocessor_nesting struct_nesting nesting
        variable_components constant_components diagnostics loop_iterations inlining merging generated_code
        executed_instructions image_side scene_texels scene_bytes scene_vertices
    );
    take!(extensions: standard_derivatives texture_3d egl_image_external shader_texture_lod frag_depth draw_buffers);
    take!(restrictions:
        simple_loops constant_indices reserved_webgl_names distinct_attribute_locations limits_count_static_use
        literal_defined no_late_disable
    );
    take!(leniency:
        missing_precision unused_uniform_precision_mismatch uniform_precision_mismatch late_extension
        missing_extension_directive global_initializer_reads_globals any_global_initializer float_suffix int_to_float
        macro_redefinition tokens_after_directive late_version stray_semicolon double_underscore gl_macro_names
        token_pasting builtin_redefinition undefined_in_if result_precision_mismatch
    );
    take!(precision_formats);
    if expected != *options {
        options.hash(&mut hasher);
    }
    hasher.finish() as u32
}

/// A CRC-32 that does not depend on the platform's byte order or word size.
struct PortableHasher(Vec<u8>);

impl Hasher for PortableHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn write_u32(&mut self, value: u32) {
        self.write(&value.to_le_bytes());
    }

    fn write_usize(&mut self, length: usize) {
        self.write_u32(length as u32);
    }

    fn finish(&self) -> u64 {
        crc32fast::hash(&self.0).into()
    }
}

#[test]
fn the_first_release_is_recognised_and_every_option_counts() {
    for (profile, written) in
        [(Profile::Es, 0xA69E_E2B1), (Profile::WebGl, 0x9DD2_4B4E), (Profile::Lenient, 0x32BB_BF37)]
    {
        let options = Options::new(profile);
        assert_eq!(of_release("0.1.0", &options), written, "{profile:?}");
        for name in Options::names().filter(|&name| name != "lint") {
            let mut changed = options.clone();
            changed.set(name, options.get(name).unwrap() ^ 1).unwrap();
            assert_ne!(fingerprint(&changed), fingerprint(&options), "{name}");
        }
    }
}

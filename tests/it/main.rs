//! Integration tests, in one binary so that they link once.

mod accuracy;
mod agreement;
mod budget;
mod built_in_calls;
#[cfg(feature = "cli")]
mod cli;
mod codegen;
mod diagnostics;
#[cfg(feature = "cli")]
mod domains;
mod emit;
mod emit_es3;
mod emit_glsl;
mod emit_options;
mod emit_phones;
mod execution;
mod harness;
mod il_text;
mod includes;
mod integers;
#[cfg(feature = "cli")]
mod jpeg;
mod language;
mod language_300;
mod link;
mod link_blocks;
mod link_extensions;
mod link_feedback;
mod link_ports;
mod link_random;
#[cfg(feature = "cli")]
mod lint;
mod lookups;
mod merge;
#[cfg(feature = "cli")]
mod messages;
mod opcodes;
mod phones;
#[cfg(feature = "cli")]
mod pictures;
mod preprocessor;
#[cfg(feature = "cli")]
mod previews;
mod random;
mod raster;
mod render;
#[cfg(feature = "cli")]
mod render_notes;
#[cfg(feature = "cli")]
mod review;
mod scenes;
mod snapshots;
mod source_limits;
mod split_mix;
mod switch;
mod syntax_help;
mod texture_views;
mod textures;
mod trip_counts;
mod uniforms;
mod vertex_arrays;
#[cfg(feature = "cli")]
mod walkthrough;

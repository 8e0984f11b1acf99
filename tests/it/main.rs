//! Integration tests, in one binary so that they link once.

mod accuracy;
#[cfg(feature = "cli")]
mod cli;
mod codegen;
mod execution;
mod harness;
mod il_text;
mod link;
mod link_random;
mod opcodes;
mod random;
mod snapshots;
mod textures;
mod trip_counts;
mod uniforms;

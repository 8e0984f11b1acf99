//! Integration tests, in one binary so that they link once.

mod opcodes;
mod textures;
#[cfg(feature = "cli")]
mod cli;
mod il_text;
mod link;
mod link_random;
mod uniforms;

//! Tests that need every set of vector instructions, where the public API only reaches the widest.

mod accuracy;
mod agreement;
mod random_il;
#[path = "../../../tests/it/split_mix.rs"]
mod split_mix;

//! Tests that need every set of vector instructions, where the public API only reaches the widest.

mod accuracy;
mod agreement;
mod plain_sampler;
mod random_il;
mod sampling;
#[path = "../../../tests/it/split_mix.rs"]
mod split_mix;

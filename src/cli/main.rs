//! The `esslc` command.
fn main() {}

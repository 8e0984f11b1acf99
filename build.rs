//! Generates the parser from `grammar/`.
fn main() {}

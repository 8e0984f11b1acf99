//! Scopes, types, precision, constants and loop bounds: from the syntax tree to a typed tree.

pub(crate) mod induction;
pub(crate) mod tree;

//! The language's operators, built-in functions and built-in variables. It knows no syntax tree.
//!
//! A built-in function is a row in `signatures.rs`, which names an [`Operation`], whose formula is in
//! `definitions.rs`. A formula runs on a [`Machine`]: on constants it folds, and on the code generator's
//! values it makes code.

mod definitions;
mod fold;
mod machine;
mod operation;
mod signatures;
mod trigonometry;
mod variables;

pub(crate) use definitions::{apply, compare};
pub(crate) use fold::{are_equal, fold};
pub(crate) use machine::{Machine, Value};
pub(crate) use operation::{Detail, Lookup, Operation};
pub(crate) use signatures::{Action, Signature, function_names, signatures};
pub(crate) use variables::{DEPTH_RANGE_TYPE, Meaning, draw_buffers, variable, variable_names};

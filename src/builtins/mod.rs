//! The language's operators, built-in functions and built-in variables. It knows no syntax tree.
//!
//! A built-in function is a row in `signatures.rs`, which names an [`Operation`], whose formula `definitions.rs`
//! has or finds. A formula runs on a [`Machine`]: on constants it folds, and on the code generator's
//! values it makes code.

mod comparison;
mod construction;
mod definitions;
mod domains;
mod fold;
mod hyperbolic;
mod integers;
mod machine;
mod matrices;
mod notation;
mod operation;
mod packing;
mod signatures;
mod texture_functions;
mod trigonometry;
mod variables;

pub(crate) use comparison::compare;
pub(crate) use definitions::apply;
pub(crate) use domains::Domain;
pub use domains::DomainFault;
pub(crate) use fold::{are_equal, fold};
pub(crate) use machine::{Machine, Value};
pub(crate) use notation::{Action, Signature};
pub(crate) use operation::{Detail, Lookup, Operation};
pub(crate) use signatures::{function_names, signatures};
pub(crate) use variables::{
    DEPTH_RANGE_TYPE, Meaning, draw_buffers, dual_source_draw_buffers, variable, variable_names,
};

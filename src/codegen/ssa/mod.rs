//! The form that code is optimised in. It is private to the code generator.
//!
//! A routine is a [`Graph`]: one list of [`Node`]s. A node is an operation on up to four lanes, much like an IL
//! instruction, with two differences. Each node has a result of its own, as if registers never ran out. And each
//! lane of an operand is a [`Scalar`] that may come from anywhere, where an IL source reads a single register.
//! So a swizzle, a constructor or an assignment makes no node: it only hands scalars around.
//!
//! There is no graph of basic blocks. Control flow is *markers* in the same list, such as `If` and `EndIf`.
//! Where paths join, a value that differs between them is a `Phi`, and a `Move` on each path writes it.
//! Every other result is written once.
//!
//! Unlike in textbook SSA, a loop has no phis at its exits. The phi that is a variable's value at the start of each trip
//! is also its value after the loop, as each `Break` has moves too. So one id names different values inside the loop and
//! after it. That is safe because no other node from inside a loop is ever used, or reused, after it.
//!
//! `verify.rs` lists the rules that the passes rely on, and `print.rs` explains the notation of `--print-after`.

mod accuracy;
mod graph;
mod node;
mod print;
mod scalar;
mod verify;

pub(super) use accuracy::Accuracy;
pub(super) use graph::{Graph, Producer};
pub(super) use node::{Facts, Node, Op, Window};
pub(super) use print::Listing;
pub(super) use scalar::{
    NodeId, Operands, Scalar, UNUSED, Vector, across, all_lanes, is_one_source, lanes_where,
};
pub(super) use verify::{Progress, verify};

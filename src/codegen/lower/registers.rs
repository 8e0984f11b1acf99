//! Gets and puts the value of a place whose slots may name registers, rather than hold its value.

use super::Lowering;
use super::place::Place;
use crate::codegen::ssa::{Node, NodeId, Op, Scalar, UNUSED, Vector, Window};
use crate::il::Mask;

/// A run-time choice among `length` registers that are `stride` apart. The first is the one that a slot names.
#[derive(Clone, Copy)]
pub(super) struct Displacement {
    /// The result of an `ARL`.
    pub address: Scalar,
    pub length: u16,
    pub stride: u16,
}

/// A node that accesses the register that `scalar` is part of, or one that is displaced from it.
fn access(
    op: fn(Window) -> Op,
    scalar: Scalar,
    displacement: Option<Displacement>,
    mask: Mask,
    operand: Vector,
) -> Node {
    let window = Window::of(scalar).expect("the slot names a register");
    match displacement {
        None => Node::unary(op(window), mask, operand),
        Some(Displacement { address, length, stride }) => {
            Node { address, ..Node::unary(op(Window { length, stride, ..window }), mask, operand) }
        }
    }
}

impl Lowering<'_> {
    /// Whether a place has to be loaded and stored. All of a variable's slots are alike in that.
    pub(super) fn is_in_fixed_registers(&self, place: &Place) -> bool {
        self.slots[place.first].scalar.is_writable_register()
    }

    /// Pushes a place's value. This ignores its run-time indices: the caller has applied them, or made one a
    /// `displacement`.
    pub(super) fn get(&mut self, place: &Place, displacement: Option<Displacement>) {
        // The components of one register share a node.
        let mut last: Option<(Scalar, NodeId)> = None;
        for component in 0..place.count {
            let slot = self.slots[place.slot(component)];
            let named = slot.scalar;
            if displacement.is_none() && !named.is_writable_register() {
                self.stack.push(named);
                continue;
            }
            let node = match last {
                Some((earlier, node)) if earlier.shares_source_with(named) => node,
                _ if named.is_writable_register() => {
                    self.builder.accuracy = slot.accuracy;
                    self.builder.push(access(Op::Load, named, displacement, Mask::ALL, UNUSED))
                }
                // A view computes nothing, so its accuracy decides only whether an earlier one is reused.
                _ => self.builder.number_node(access(Op::View, named, displacement, Mask::ALL, UNUSED)),
            };
            last = Some((named, node));
            self.stack.push(node.scalar(named.component()));
        }
    }

    /// Gives a place the value that is on the stack from `value` on. Run-time indices are as for [`Lowering::get`].
    #[inline(always)]
    pub(super) fn put(&mut self, place: &Place, displacement: Option<Displacement>, value: usize) {
        match place.swizzle {
            _ if self.is_in_fixed_registers(place) => self.store(place, displacement, value),
            None => self.set_from_stack(place.first, value..value + place.count),
            Some(_) => (0..place.count)
                .for_each(|component| self.set(place.slot(component), self.stack[value + component])),
        }
    }

    #[inline(never)]
    fn store(&mut self, place: &Place, displacement: Option<Displacement>, value: usize) {
        // The components of one register share a store.
        let (mut mask, mut values) = (Mask::NONE, UNUSED);
        for component in 0..place.count {
            let slot = self.slots[place.slot(component)];
            let named = slot.scalar;
            values[named.component()] = self.stack[value + component];
            mask |= Mask::only(named.component());
            let is_last = component + 1 == place.count;
            if is_last || !named.shares_source_with(self.slots[place.slot(component + 1)].scalar) {
                self.builder.accuracy = slot.accuracy;
                self.builder.push(access(Op::Store, named, displacement, std::mem::take(&mut mask), values));
            }
        }
    }
}

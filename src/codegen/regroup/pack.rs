//! Packs the lanes of a narrow node, the *guest*, into the free lanes of an earlier one, the *host*.
//!
//! That is a sure gain if the two read the same sources. It is a likely one if they read nodes that can share a register,
//! as in `max(dot(n, l), 0.0)` and `max(dot(n, h), 0.0)`. But then the host may have to wait for the guest's operands.

use super::forecast::forecast;
use super::{Regrouper, Round};
use crate::codegen::ssa::{Node, NodeId, Op, Scalar, across};
use crate::il::{Mask, Opcode, Property};

/// How many narrow nodes back to look for a host.
const LOOK_BACK: usize = 12;
/// After this many tries in one routine the shorter look applies, so that a huge shader is still quick.
const ROUTINE_TRIES: u32 = 1 << 17;
const LOOK_BACK_LATER: usize = 2;
/// How many nodes there may be between a host and a guest that reads other sources.
pub(super) const MAX_DISTANCE: usize = 32;

/// A node with room for more lanes, and what it takes to rule out most guests without a look at the node.
#[derive(Clone, Copy)]
pub(super) struct Narrow {
    id: NodeId,
    opcode: Opcode,
    width: u8,
    /// One scalar of each of its first two operands, and the [`Scalar::kinship`] of each.
    reads: [Scalar; 2],
    kinships: [u32; 2],
}

impl Narrow {
    fn of(id: NodeId, node: &Node) -> Narrow {
        let Op::Alu(opcode) = node.op else { unreachable!("only arithmetic is packed") };
        let ([a, b, _], lane) = (&node.operands, node.mask.lowest());
        let reads = [a[lane], b[lane]];
        Narrow { id, opcode, width: node.mask.len() as u8, reads, kinships: reads.map(Scalar::kinship) }
    }

    /// Whether the guest fits, and this node's first operand could share a source with either of the guest's, which
    /// may be swapped.
    fn may_take(&self, guest: &Narrow) -> bool {
        self.width + guest.width <= 4 && guest.kinships.contains(&self.kinships[0])
    }

    fn shares_source_with(&self, guest: &Narrow) -> bool {
        guest.reads.iter().any(|&read| self.reads[0].shares_source_with(read))
    }
}

impl Regrouper<'_> {
    /// Packs a node into a host, or else keeps it. Later nodes know its lanes as those of `original`, which it may be a
    /// piece of.
    #[inline]
    pub(super) fn pack(&mut self, id: NodeId, original: NodeId) {
        if self.graph[id].mask == Mask::ALL {
            return self.graph.order.push(id);
        }
        let guest = Narrow::of(id, &self.graph[id]);
        let look_back = if self.tries < ROUTINE_TRIES { LOOK_BACK } else { LOOK_BACK_LATER };
        let mut untried = self.narrow.len().saturating_sub(look_back)..self.narrow.len();
        // To make a `MAD` of a sum and a product is harder to read, and worth it only for a sure gain. And in a loop,
        // work that is the same on every trip could no longer be hoisted.
        let (is_outside_loops, round) = (self.open_loops == 0, self.round);
        let is_likely = |host: &Narrow| host.opcode == guest.opcode && is_outside_loops;
        let may_gather = |host: &Narrow| is_likely(host) && round == Round::Likely;
        while let Some(found) = self.narrow[untried.clone()].iter().rposition(|host| {
            host.may_take(&guest) && {
                self.has_likely_gains |= is_likely(host);
                may_gather(host) || host.shares_source_with(&guest)
            }
        }) {
            untried.end = untried.start + found;
            let host = self.narrow[untried.end];
            if self.pack_into(host.id, id, original, may_gather(&host)) {
                self.narrow[untried.end] = Narrow::of(host.id, &self.graph[host.id]);
                return;
            }
        }
        self.narrow.push(guest);
        self.graph.order.push(id);
    }

    /// Gives false, and changes nothing, if the two do not suit each other.
    #[inline(never)] // Most guests try no host, and need not pay for its locals.
    fn pack_into(&mut self, host: NodeId, guest: NodeId, original: NodeId, may_gather: bool) -> bool {
        self.tries += 1;
        if !self.phis_allow(host, guest) {
            return false;
        }
        let are_alike = |a: Scalar, b: Scalar| {
            if may_gather { a.kinship() == b.kinship() } else { a.shares_source_with(b) }
        };
        let Some(packed) = packed(&self.graph[host], &self.graph[guest], are_alike) else { return false };
        // If the two read the same sources, all that the guest needs has been computed by the time that the host runs.
        let is_gain = packed.is_gathered()
            || may_gather && self.gathers_for_free(&packed) && self.put_after_operands(host, guest);
        if is_gain {
            for (lane, free) in self.graph[guest].mask.iter().zip(!self.graph[host].mask) {
                self.relocations.record(original, lane, host.scalar(free));
            }
            self.phis[host] = self.phis[host].max(self.phis[guest]);
            self.graph[host] = packed;
        }
        is_gain
    }

    /// To pack two nodes with different phis would keep one of them from computing straight into its phi's register.
    /// But an output has room for a value that goes nowhere, until its own are written.
    fn phis_allow(&self, host: NodeId, guest: NodeId) -> bool {
        let (a, b) = (self.phis[host], self.phis[guest]);
        a == b || a.min(b) == NodeId::ROOT && matches!(self.graph[a.max(b)].op, Op::Output(_))
    }

    fn gathers_for_free(&self, node: &Node) -> bool {
        let mut read = node.operands.iter().zip(node.lanes_read()).filter(|(_, read)| !read.is_empty());
        read.all(|(operand, read)| forecast(self.graph, operand, read).movs == 0)
    }

    /// Moves the host, and the nodes that depend on it, to just after the last node that the guest reads.
    /// Changes nothing, and gives false, if that cannot be done.
    fn put_after_operands(&mut self, host: NodeId, guest: NodeId) -> bool {
        let graph = &*self.graph;
        let Some(distance) = graph.order.iter().rev().take(MAX_DISTANCE).position(|&id| id == host) else {
            return false;
        };
        let reads = |user: NodeId, nodes: &[NodeId]| {
            let mut found = false;
            graph[user].for_each_dependency(|read| found |= nodes.contains(&read));
            found
        };
        let start = graph.order.len() - 1 - distance;
        let Some(last) = graph.order[start..].iter().rposition(|&id| reads(guest, &[id])) else {
            return true;
        };
        let (staying, moving) = &mut self.sorted;
        staying.clear();
        moving.clear();
        moving.push(host);
        for &id in &graph.order[start + 1..=start + last] {
            if reads(id, moving) { moving.push(id) } else { staying.push(id) }
        }
        if reads(guest, moving) || !moving.iter().all(|&id| graph[id].is_movable()) {
            return false;
        }
        staying.extend_from_slice_copy(moving);
        self.graph.order[start..=start + last].copy_from_slice(staying);
        true
    }
}

/// A node that does the work of both, if each pair of their operands is alike.
fn packed(host: &Node, guest: &Node, are_alike: impl Fn(Scalar, Scalar) -> bool) -> Option<Node> {
    let (Op::Alu(host_opcode), Op::Alu(guest_opcode)) = (host.op, guest.op) else { return None };
    if host.saturate != guest.saturate {
        return None;
    }
    let opcode = if host_opcode == guest_opcode { host_opcode } else { Opcode::Mad };
    let respelt =
        |own: Opcode, scalars| if own == opcode { Some(scalars) } else { as_multiply_add(own, scalars) };
    let of_host = respelt(host_opcode, across(&host.operands, host.mask.lowest()))?;
    let of_guest = respelt(guest_opcode, across(&guest.operands, guest.mask.lowest()))?;
    let fits =
        |order: &[usize; 3]| (0..opcode.source_count()).all(|it| are_alike(of_host[it], of_guest[order[it]]));
    let may_swap = opcode.has(Property::Commutes) || opcode == Opcode::Mad;
    let order = [[0, 1, 2], [1, 0, 2]].into_iter().take(1 + usize::from(may_swap)).find(fits)?;

    let mut packed = Node { op: Op::Alu(opcode), accuracy: host.accuracy.max(guest.accuracy), ..*host };
    let mut put = |lane: usize, scalars: [Scalar; 3]| {
        (0..3).for_each(|operand| packed.operands[operand][lane] = scalars[operand]);
        packed.mask |= Mask::only(lane);
    };
    for lane in host.mask {
        put(lane, respelt(host_opcode, across(&host.operands, lane))?);
    }
    for (lane, free) in guest.mask.iter().zip(!host.mask) {
        let scalars = respelt(guest_opcode, across(&guest.operands, lane))?;
        put(free, order.map(|operand| scalars[operand]));
    }
    Some(packed)
}

/// One lane of a sum or a product, as the operands of a `MAD` that gives the same result.
fn as_multiply_add(opcode: Opcode, [a, b, _]: [Scalar; 3]) -> Option<[Scalar; 3]> {
    match opcode {
        Opcode::Add => Some([a, Scalar::ONE, b]),
        Opcode::Mul => Some([a, b, Scalar::ZERO]),
        _ => None,
    }
}

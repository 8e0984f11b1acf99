//! Unites the nodes at the two ends of each copy into a web, so that the copy has nothing to do.
//!
//! A *web* is a set of nodes that will share one register. It has four *seats*, each of which will become one of that
//! register's components, and each component of each member's result has a seat. Components share a seat only if
//! their ranges do not clash. A copy vanishes if what it reads and what it writes have the same seat.
//!
//! Each node starts as a web of its own.

use super::arrangement::Arrangement;
use super::ranges::{Range, Ranges, Time};
use crate::codegen::ssa::{Graph, Node, NodeId, Op, Scalar};
use crate::il::Mask;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// To unite two webs, each member of one is compared with each member of the other. Webs stay apart if that makes more
/// pairs than this, which keeps the time linear.
const MAX_PAIRS: u32 = 256;
/// After this many pairs in one routine the smaller bound applies, so that a huge shader is still quick.
const ROUTINE_PAIRS: u64 = 1 << 19;
const MAX_PAIRS_LATER: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Web {
    /// The first of its members, under whose id it is kept.
    leader: NodeId,
    member_count: u32,
    /// The seats that some component has.
    pub used: Mask,
    /// The seats that components may have. An output may have only those that it writes: the others must stay zero.
    allowed: Mask,
    /// Each seat has to become the component of its own number. An output needs that, and so does an instruction such
    /// as a lookup, in whose result each component has its own meaning.
    pub is_pinned: bool,
    /// The output register that it is.
    pub output: Option<u16>,
}

impl Web {
    /// The seats of another web that a seat may share.
    fn positions_for(&self, seat: usize) -> Mask {
        if self.is_pinned { Mask::only(seat) } else { Mask::ALL }
    }
}

/// A node's part in its web.
#[derive(Clone, Copy)]
struct Member {
    leader: NodeId,
    /// The web's next member, or the root.
    next: NodeId,
    /// The seat of each component of its result.
    seats: Arrangement,
}

/// From the first time that a seat is needed to the last.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub start: Time,
    pub end: Time,
}

pub(super) struct Webs<'a> {
    /// By node. The [`Web`] is valid only for a leader.
    nodes: &'a mut [(Member, Web)],
    ranges: Ranges<'a>,
    pairs_compared: u64,
}

impl<'a> Webs<'a> {
    /// The webs of a routine, with as many copies made to vanish as can be.
    pub fn of(graph: &Graph, arena: &'a Bump) -> Webs<'a> {
        let nodes = arena.alloc_slice_fill_with(graph.nodes.len(), |index| {
            alone(NodeId(index as u32), &graph.nodes[index])
        });
        let mut webs = Webs { nodes, ranges: Ranges::find(graph, arena), pairs_compared: 0 };
        for (copy, destination) in copies_by_urgency(graph, arena) {
            webs.unite_ends(graph, &graph[copy], destination);
        }
        webs
    }

    pub fn containing(&self, id: NodeId) -> &Web {
        &self.nodes[self.member(id).leader].1
    }

    fn member(&self, id: NodeId) -> &Member {
        &self.nodes[id].0
    }

    /// Each member of a web, and the seats of its components.
    #[inline]
    pub fn members(&self, web: &Web) -> impl Iterator<Item = (NodeId, Arrangement)> {
        let mut next = web.leader;
        std::iter::from_fn(move || {
            let id = Some(next).filter(|&id| id != NodeId::ROOT)?;
            next = self.member(id).next;
            Some((id, self.member(id).seats))
        })
    }

    /// Visits each range of a web, with its node and the seats of that node's components.
    #[inline(always)]
    fn for_each_range(&self, web: &Web, mut visit: impl FnMut(&Range, NodeId, Arrangement)) {
        for (id, seats) in self.members(web) {
            for range in self.ranges.of(id) {
                visit(range, id, seats);
            }
        }
    }

    /// By seat. Those of unused seats mean nothing.
    #[inline]
    pub fn extents(&self, web: &Web) -> [Extent; 4] {
        // Most webs are one node with one range.
        if let (1, Some(range)) = (web.member_count, self.ranges.only(web.leader)) {
            return range.ends.map(|end| Extent { start: range.start, end });
        }
        let mut extents = [Extent { start: Time::NEVER, end: Time::START }; 4];
        self.for_each_range(web, |range, _, seats| {
            for component in range.components {
                let Extent { start, end } = &mut extents[seats.of(component)];
                (*start, *end) = (range.start.min(*start), range.ends[component].max(*end));
            }
        });
        extents
    }

    /// Tries to unite a copy's destination with each node that the copy reads.
    fn unite_ends(&mut self, graph: &Graph, copy: &Node, destination: NodeId) {
        let values = copy.operands[0];
        // A lane with a modifier needs an instruction wherever its value is.
        let origin =
            |lane: usize| graph.allocated_node(values[lane]).filter(|_| !values[lane].has_modifiers());
        let mut untried = copy.mask;
        while let Some(read) = untried.iter().find_map(origin) {
            let lanes = untried.filter(|lane| origin(lane) == Some(read));
            self.try_to_unite(
                graph,
                [destination, read],
                lanes.iter().map(|lane| [lane, values[lane].component()]),
            );
            untried -= lanes;
        }
    }

    /// Unites the webs of two nodes, if that can give each of some pairs of their components one seat.
    ///
    /// One web, the *host*, keeps its seats, and those of the *guest* are arranged around them.
    fn try_to_unite(
        &mut self,
        graph: &Graph,
        nodes: [NodeId; 2],
        component_pairs: impl Iterator<Item = [usize; 2]>,
    ) {
        let webs = nodes.map(|id| *self.containing(id));
        let pairs = webs[0].member_count * webs[1].member_count;
        let max_pairs = if self.pairs_compared < ROUTINE_PAIRS { MAX_PAIRS } else { MAX_PAIRS_LATER };
        if webs[0].leader == webs[1].leader
            || webs.iter().all(|web| web.output.is_some())
            || pairs > max_pairs
        {
            return;
        }
        self.pairs_compared += u64::from(pairs);

        // The web that is less free to change is the host.
        let rigidity = |web: &Web| (web.output.is_some(), web.is_pinned);
        let (host_side, guest_side) = if rigidity(&webs[1]) > rigidity(&webs[0]) { (1, 0) } else { (0, 1) };
        let (host, guest) = (&webs[host_side], &webs[guest_side]);

        // For each of the guest's seats, those of the host that it could share.
        let mut accepts = [0, 1, 2, 3].map(|seat| host.allowed & guest.positions_for(seat));
        let mut copied = Mask::NONE;
        for components in component_pairs {
            let seat = |side: usize| self.member(nodes[side]).seats.of(components[side]);
            // A seat that is copied to two others can share only the first.
            if !copied.contains(seat(guest_side)) {
                copied |= Mask::only(seat(guest_side));
                accepts[seat(guest_side)] &= Mask::only(seat(host_side));
            }
        }
        self.for_each_range(guest, |ours, our_node, our_seats| {
            self.for_each_range(host, |theirs, their_node, their_seats| {
                // The components of each that are still needed once the other has started.
                let outlasting = |range: &Range, other: &Range| {
                    range.components & Mask::from_fn(|it| other.start < range.ends[it])
                };
                let their_components = outlasting(theirs, ours);
                if their_components.is_empty() {
                    return;
                }
                for our_component in outlasting(ours, theirs) {
                    // A copy can have the same seat as its original.
                    let value = held_in(graph, our_node, our_component);
                    let clashing = their_components.filter(|it| held_in(graph, their_node, it) != value);
                    accepts[our_seats.of(our_component)] -= their_seats.of_all(clashing);
                }
            });
        });

        // Seats that are no part of this copy go where the host has nothing, if they can. There they will not be in
        // the way of the host's other copies.
        let aside = [0, 1, 2, 3]
            .map(|seat| accepts[seat] - if copied.contains(seat) { Mask::NONE } else { host.used });
        if let Some(new_seats) =
            Arrangement::find(guest.used, aside).or_else(|| Arrangement::find(guest.used, accepts))
        {
            self.take_in(host, guest, new_seats);
        }
    }

    /// Puts the guest's members in the host's list, straight after its leader.
    fn take_in(&mut self, host: &Web, guest: &Web, new_seats: Arrangement) {
        let after_guests = std::mem::replace(&mut self.nodes[host.leader].0.next, guest.leader);
        let mut id = guest.leader;
        while id != NodeId::ROOT {
            let (member, _) = &mut self.nodes[id];
            id = member.next;
            let next = if id == NodeId::ROOT { after_guests } else { id };
            *member = Member { leader: host.leader, next, seats: member.seats.then(new_seats) };
        }
        let (_, united) = &mut self.nodes[host.leader];
        united.used |= new_seats.of_all(guest.used);
        united.member_count += guest.member_count;
    }
}

/// What a component of a result holds: itself, or for a gather the scalar that it is a copy of.
fn held_in(graph: &Graph, id: NodeId, component: usize) -> Scalar {
    if graph[id].op == Op::Gather { graph[id].operands[0][component] } else { id.scalar(component) }
}

/// A node as the only member of its own web.
#[inline]
fn alone(id: NodeId, node: &Node) -> (Member, Web) {
    let output = if let Op::Output(register) = node.op { Some(register) } else { None };
    let allowed = if output.is_some() { node.mask } else { Mask::ALL };
    (
        Member { leader: id, next: NodeId::ROOT, seats: Arrangement::IDENTITY },
        Web { leader: id, member_count: 1, used: node.mask, allowed, is_pinned: node.is_pinned(), output },
    )
}

/// Each gather and each move, with the node that it writes. Those in the deepest loops come first, as they run most
/// often, and one union can rule out another.
fn copies_by_urgency<'a>(graph: &Graph, arena: &'a Bump) -> impl Iterator<Item = (NodeId, NodeId)> + use<'a> {
    let (mut copies, mut depth) = (ArenaVec::with_capacity_in(16, arena), 0_u32);
    for &id in &graph.order {
        match graph[id].op {
            Op::Loop => depth += 1,
            Op::EndLoop => depth -= 1,
            Op::Gather => copies.push((depth, id, id)),
            Op::Move { phi, .. } => copies.push((depth, id, phi)),
            _ => {}
        }
    }
    copies.sort_by_key(|&(depth, ..)| std::cmp::Reverse(depth));
    copies.into_iter().map(|(_, copy, destination)| (copy, destination))
}

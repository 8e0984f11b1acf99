//! Gives each node's result a register, and each of its components one of that register's.
//!
//! Unrelated values share a register, component by component. There is no spilling, as the IL has as many registers
//! as it needs. The aim is first to make copies vanish, and then to use few registers.
//!
//! 1. `ranges` finds the times during which each value has to be kept.
//! 2. `webs` unites the nodes at the two ends of a copy into a *web*, which will have one register.
//! 3. `scan` fits the webs into registers.

mod arrangement;
mod ranges;
mod scan;
mod webs;

pub(super) use arrangement::Arrangement;

use super::ssa::{Graph, NodeId};
use crate::il::{File, Opcode, Register};
use bumpalo::Bump;
use scan::Scan;
use webs::Webs;

/// Where a node's result is.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub register: Register,
    /// The register's component for each of the result's.
    pub components: Arrangement,
}

/// How many registers of each kind are taken. Routines share no temporaries, so a call needs to save none.
#[derive(Clone, Copy, Default)]
pub(super) struct RegisterCounts {
    pub temps: u32,
    pub addresses: u32,
}

pub(super) struct Allocation<'a> {
    /// By node.
    locations: &'a [Option<Location>],
    /// Including those that were taken before this routine.
    pub taken: RegisterCounts,
}

impl Allocation<'_> {
    /// `None` for a node that needs no register.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<Location> {
        self.locations[id]
    }

    /// For a live node that needs a register.
    #[inline]
    pub fn location(&self, id: NodeId) -> Location {
        self.get(id).expect("the node has a register")
    }
}

/// Allocates a routine's registers, leaving alone those that are already `taken`.
pub(super) fn allocate<'a>(graph: &Graph, taken: RegisterCounts, arena: &'a Bump) -> Allocation<'a> {
    let webs = Webs::of(graph, arena);
    let locations = arena.alloc_slice_fill_copy(graph.nodes.len(), None);
    let (mut temps, mut addresses) =
        (Scan::new(File::Temp, taken.temps, arena), Scan::new(File::Address, taken.addresses, arena));
    // This takes the webs in the order that they start, as the scan needs.
    for &id in &graph.order {
        if !graph[id].needs_register() || locations[id].is_some() {
            continue;
        }
        let web = webs.containing(id);
        let (register, component_of_seat) = match web.output {
            Some(index) => (Register::new(File::Output, index), Arrangement::IDENTITY),
            None if graph[id].is(Opcode::Arl) => addresses.fit(web, &webs.extents(web)),
            None => temps.fit(web, &webs.extents(web)),
        };
        for (member, seats) in webs.members(web) {
            locations[member] = Some(Location { register, components: seats.then(component_of_seat) });
        }
    }
    Allocation { locations, taken: RegisterCounts { temps: temps.taken(), addresses: addresses.taken() } }
}

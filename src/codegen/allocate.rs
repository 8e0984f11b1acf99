//! Gives each lane a component of a register.
//!
//! Nodes that a copy joins are merged into webs, innermost loops first, so that the copy vanishes.
//! A web has up to four slots, each a future component. Then a linear scan fits webs into registers.

use super::ranges::{self, NONE, Range, Ranges};
use super::ssa::{Graph, Node, NodeId, Op};
use crate::il::{File, Opcode, Register, lanes};

/// Two webs stay apart if comparing their ranges would take more than this, which keeps time linear.
const COMPARISONS: u32 = 4096;
/// After this many comparisons in one routine only small webs merge, which keeps the factor small too.
const ROUTINE_COMPARISONS: u64 = 1 << 23;
const SMALL_COMPARISONS: u32 = 64;
/// How many registers the scan tries from the first on, and again from a place that moves along.
const SCAN: usize = 24;

type Permutation = [u8; 4];
const IDENTITY: Permutation = [0, 1, 2, 3];

/// Where a node's lanes are.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub register: Register,
    pub components: Permutation,
}

pub(super) struct Allocation {
    /// By node.
    pub locations: Vec<Location>,
    /// One past the highest register used, of each kind.
    pub temps: u32,
    pub addresses: u32,
}

/// A node, and if it leads a web, that web.
#[derive(Clone, Copy)]
struct Member {
    leader: NodeId,
    next: NodeId,
    /// The slot of each of its lanes.
    slots: Permutation,
    /// The slots in use, and those that may be.
    used: u8,
    allowed: u8,
    /// Each slot has to be the component of its own number.
    is_fixed: bool,
    output: Option<u16>,
    size: u32,
}

/// Gives each slot of `used` its own place among those that it `accepts`, if that is easily done.
fn arrange(used: u8, accepts: [u8; 4]) -> Option<Permutation> {
    if used & !(accepts[0] & 1 | accepts[1] & 2 | accepts[2] & 4 | accepts[3] & 8) == 0 {
        return Some(IDENTITY);
    }
    let (mut places, mut taken, mut left) = (IDENTITY, 0u8, used);
    while let Some(slot) = lanes(left).min_by_key(|&slot| (accepts[slot] & !taken).count_ones()) {
        let free = accepts[slot] & !taken;
        let place = if free >> slot & 1 != 0 { slot } else { lanes(free).next()? };
        (places[slot], taken, left) = (place as u8, taken | 1 << place, left & !(1 << slot));
    }
    Some(places)
}

struct Webs {
    members: Vec<Member>,
    ranges: Ranges,
    compared: u64,
}

impl Webs {
    fn new(graph: &Graph) -> Webs {
        let member = |(place, node): (u32, &Node)| {
            let output = if let Op::Output(register) = node.op { Some(register) } else { None };
            Member {
                leader: NodeId(place),
                next: NodeId::ROOT,
                slots: IDENTITY,
                used: node.mask,
                allowed: if output.is_some() { node.mask } else { 15 },
                is_fixed: matches!(node.op, Op::Output(_) | Op::Lookup(..) | Op::Alu(Opcode::Xpd)),
                output,
                size: 4,
            }
        };
        Webs {
            members: (0..).zip(&graph.nodes).map(member).collect(),
            ranges: ranges::find(graph),
            compared: 0,
        }
    }

    /// Visits a web's ranges, each with its slot.
    fn for_each_range(&self, leader: NodeId, mut visit: impl FnMut(&Range, usize)) {
        let mut id = leader;
        while id != NodeId::ROOT {
            let (member, mut next) = (&self.members[id.index()], self.ranges.heads[id.index()]);
            while next != NONE {
                let range = &self.ranges.ranges[next as usize];
                visit(range, member.slots[usize::from(range.component & 3)].into());
                next = range.next;
            }
            id = member.next;
        }
    }

    /// Tries to merge two nodes' webs so that each pair of their lanes shares a slot.
    fn coalesce(&mut self, nodes: [NodeId; 2], pairs: impl Iterator<Item = [usize; 2]>) -> Option<()> {
        let leaders = nodes.map(|id| self.members[id.index()].leader);
        let webs = leaders.map(|id| self.members[id.index()]);
        let both_outputs = webs.iter().all(|web| web.output.is_some());
        let comparisons = webs[0].size * webs[1].size;
        let allowed = if self.compared < ROUTINE_COMPARISONS { COMPARISONS } else { SMALL_COMPARISONS };
        if leaders[0] == leaders[1] || both_outputs || comparisons > allowed {
            return None;
        }
        self.compared += u64::from(comparisons);
        let rank = |web: &Member| (web.output.is_some(), web.is_fixed);
        let stays = usize::from(rank(&webs[1]) > rank(&webs[0]));
        let (host, guest) = (webs[stays], webs[1 - stays]);

        let mut accepts = [0, 1, 2, 3].map(|slot| host.allowed & if guest.is_fixed { 1 << slot } else { 15 });
        let mut paired = 0u8;
        for pair in pairs {
            let slot = |side: usize| self.members[nodes[side].index()].slots[pair[side]];
            if paired >> slot(1 - stays) & 1 == 0 {
                paired |= 1 << slot(1 - stays);
                accepts[usize::from(slot(1 - stays))] &= 1 << slot(stays);
            }
        }
        self.for_each_range(guest.leader, |a, slot| {
            self.for_each_range(host.leader, |b, other| {
                let clashes = a.start < b.end && b.start < a.end && a.value != b.value;
                accepts[slot] &= !(u8::from(clashes) << other);
            });
        });
        // Lanes that are not part of the copy keep out of the way of copies still to come, if they can.
        let aside =
            [0, 1, 2, 3].map(|slot| accepts[slot] & if paired >> slot & 1 == 0 { !host.used } else { 15 });
        let places = arrange(guest.used, aside).or_else(|| arrange(guest.used, accepts))?;

        let mut id = guest.leader;
        loop {
            let member = &mut self.members[id.index()];
            (member.leader, member.slots) = (host.leader, member.slots.map(|slot| places[usize::from(slot)]));
            if member.next == NodeId::ROOT {
                member.next = host.next;
                break;
            }
            id = member.next;
        }
        let used = lanes(guest.used).fold(host.used, |used, slot| used | 1 << places[slot]);
        self.members[host.leader.index()] =
            Member { next: guest.leader, used, size: host.size + guest.size, ..host };
        Some(())
    }

    fn coalesce_copies(&mut self, graph: &Graph) {
        let (mut copies, mut depth) = (Vec::new(), 0i32);
        for &id in &graph.order {
            match graph[id].op {
                Op::Loop => depth += 1,
                Op::EndLoop => depth -= 1,
                Op::Gather => copies.push((depth, id, id)),
                Op::Move { phi, .. } => copies.push((depth, id, phi)),
                _ => {}
            }
        }
        copies.sort_by_key(|&(depth, ..)| -depth);
        for (_, id, target) in copies {
            let Node { operands: [values, ..], mask, .. } = graph[id];
            let source_of =
                |lane: usize| graph.holder(values[lane]).filter(|_| values[lane].modifiers() == 0);
            let mut left = mask;
            while let Some(source) = lanes(left).find_map(source_of) {
                let from_source = lanes(left).filter(|&lane| source_of(lane) == Some(source));
                self.coalesce(
                    [target, source],
                    from_source.clone().map(|lane| [lane, values[lane].component()]),
                );
                left = from_source.fold(left, |left, lane| left & !(1 << lane));
            }
        }
    }
}

/// The registers of one file, with the time from which each component is free.
#[derive(Default)]
struct Scan {
    free_from: Vec<[u32; 4]>,
    cursor: usize,
}

impl Scan {
    /// `spans` has the start and end of each slot in use.
    fn place(&mut self, web: &Member, spans: [(u32, u32); 4]) -> (usize, Permutation) {
        let count = self.free_from.len();
        let further = (0..count.saturating_sub(SCAN).min(SCAN))
            .map(|step| SCAN + (self.cursor + step) % (count - SCAN));
        let found = (0..count.min(SCAN)).chain(count.checked_sub(1)).chain(further).find_map(|register| {
            let free_from = self.free_from[register];
            let free_at = |start: u32| {
                (0..4).fold(0, |free, place| free | u8::from(free_from[place] <= start) << place)
            };
            let mut accepts = [0; 4];
            for slot in lanes(web.used) {
                accepts[slot] = Some(free_at(spans[slot].0) & if web.is_fixed { 1 << slot } else { 15 })
                    .filter(|&a| a != 0)?;
            }
            Some((register, arrange(web.used, accepts)?))
        });
        let (register, places) = found.unwrap_or_else(|| {
            self.free_from.push([0; 4]);
            self.cursor += SCAN;
            (count, IDENTITY)
        });
        if (SCAN..count.saturating_sub(1)).contains(&register) {
            self.cursor = register - SCAN;
        }
        lanes(web.used).for_each(|slot| self.free_from[register][usize::from(places[slot])] = spans[slot].1);
        (register, places)
    }
}

/// Allocates from these first free temporary and address registers on.
pub(super) fn allocate(graph: &Graph, temps: u32, addresses: u32) -> Allocation {
    let mut webs = Webs::new(graph);
    webs.coalesce_copies(graph);
    let unplaced = Location { register: Register::new(File::Sampler, 0), components: IDENTITY };
    let mut locations = vec![unplaced; graph.nodes.len()];
    let mut scans = [Scan::default(), Scan::default()];
    for &id in graph.order.iter().filter(|&&id| graph[id].has_value()) {
        if locations[id.index()].register.file != unplaced.register.file {
            continue;
        }
        let web = webs.members[webs.members[id.index()].leader.index()];
        let (register, places) = match web.output {
            Some(index) => (Register::new(File::Output, index), IDENTITY),
            None => {
                let mut spans = [(u32::MAX, 0); 4];
                webs.for_each_range(web.leader, |range, slot| {
                    spans[slot] = (spans[slot].0.min(range.start), spans[slot].1.max(range.end));
                });
                let (file, scan, first) = match graph[id].op {
                    Op::Alu(Opcode::Arl) => (File::Address, &mut scans[1], addresses),
                    _ => (File::Temp, &mut scans[0], temps),
                };
                let (register, places) = scan.place(&web, spans);
                // A count past 16 bits is refused before any of this is used.
                (Register::new(file, (first + register as u32) as u16), places)
            }
        };
        let mut id = web.leader;
        while id != NodeId::ROOT {
            let member = &webs.members[id.index()];
            locations[id.index()] =
                Location { register, components: member.slots.map(|slot| places[usize::from(slot)]) };
            id = member.next;
        }
    }
    let [temps, addresses] =
        [(temps, 0), (addresses, 1)].map(|(first, file)| first + scans[file].free_from.len() as u32);
    Allocation { locations, temps, addresses }
}

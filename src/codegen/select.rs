//! Fuses nodes into `MAD`, `LRP`, dot products and `_SAT`. Each fusion keeps every bit of the result.

use super::ssa::{Graph, Lane, Node, NodeId, Op, Vector, finer, first_lanes, share_port};
use crate::il::{Opcode, Shape, lanes};

/// How many operands read a node, and how many of those belong to sums.
#[derive(Clone, Copy, Default)]
struct Uses {
    all: i32,
    by_sums: i32,
}

struct Selector<'g> {
    graph: &'g mut Graph,
    uses: Vec<Uses>,
}

pub(super) fn fuse(graph: &mut Graph) {
    let is_candidate = |&id: &NodeId| graph[id].is(Opcode::Add) || graph[id].is(Opcode::Mov);
    if !graph.order.iter().any(is_candidate) {
        return;
    }
    let uses = vec![Uses::default(); graph.nodes.len()];
    let mut selector = Selector { graph, uses };
    (0..selector.graph.order.len()).for_each(|place| selector.count_inputs(selector.graph.order[place], 1));
    // Backwards, so that the largest pattern gets the first pick.
    for place in (0..selector.graph.order.len()).rev() {
        let id = selector.graph.order[place];
        if matches!(selector.graph[id].op, Op::Alu(_)) && selector.uses[id.index()].all == 0 {
            selector.count_inputs(id, -1);
            selector.graph[id].mask = 0;
            continue;
        }
        if selector.graph[id].is(Opcode::Mov) {
            selector.saturate_at_source(id);
        }
        if selector.graph[id].is(Opcode::Add) {
            _ = selector.dot_product(id).or_else(|| selector.blend(id)).or_else(|| selector.multiply_add(id));
        }
    }
    graph.order.retain(|id| graph.nodes[id.index()].mask != 0);
}

impl Selector<'_> {
    fn count_inputs(&mut self, id: NodeId, change: i32) {
        let node = &self.graph[id];
        let by_sums = if node.is(Opcode::Add) { change } else { 0 };
        node.for_each_input(node.mask, |input, _| {
            let uses = &mut self.uses[input.index()];
            (uses.all, uses.by_sums) = (uses.all + change, uses.by_sums + by_sums);
        });
    }

    fn has_one_use(&self, lane: Lane) -> bool {
        lane.node().is_some_and(|id| self.uses[id.index()].all == 1)
    }

    /// Gives a node new work, at the finest precision of the nodes that it takes in.
    fn replace(&mut self, id: NodeId, opcode: Opcode, operands: [Vector; 3], absorbed: &[Lane]) {
        let absorbed = absorbed.iter().filter_map(|lane| lane.node());
        let precision =
            absorbed.fold(self.graph[id].precision, |p, other| finer(p, self.graph[other].precision));
        self.count_inputs(id, -1);
        let node = &mut self.graph[id];
        (node.op, node.operands, node.precision) = (Op::Alu(opcode), operands, precision);
        self.count_inputs(id, 1);
    }

    /// Has a `MOV_SAT` do the work of the node that only it reads.
    fn saturate_at_source(&mut self, id: NodeId) -> Option<()> {
        let Node { operands: [value, ..], mask, .. } = self.graph[id];
        let lane = value[mask.trailing_zeros() as usize];
        let source = &self.graph[lane.node()?];
        let Op::Alu(opcode) = source.op else { return None };
        let (_, lined_up) = self.graph.producer(&value, mask, opcode)?;
        let operands = match opcode.shape() {
            Shape::Lanewise(_) => lined_up,
            Shape::Replicated(_) => source.operands,
            _ => return None,
        };
        (source.is_movable() && lane.modifiers() == 0 && self.has_one_use(lane))
            .then(|| self.replace(id, opcode, operands, &[lane]))
    }

    /// The factors of an operand that one multiplication makes, with its sign in the first.
    fn factors(&self, operand: &Vector, mask: u8) -> Option<(Lane, [Vector; 2])> {
        let (lane, [a, b, _]) = self.graph.producer(operand, mask, Opcode::Mul)?;
        let b = if lane.is_absolute() { b.map(Lane::absolute) } else { b };
        Some((lane, [if lane.modifiers() == 0 { a } else { a.map(|a| a.modified_like(lane)) }, b]))
    }

    fn multiply_add(&mut self, id: NodeId) -> Option<()> {
        let Node { operands, mask, .. } = self.graph[id];
        let candidates = [0, 1].into_iter().filter_map(|side| {
            let (lane, factors) = self.factors(&operands[side], mask)?;
            let uses = self.uses[lane.node()?.index()];
            (uses.all == uses.by_sums).then_some((uses.all, lane, factors, operands[1 - side]))
        });
        // Of two products, the later has its factors at hand.
        let (_, lane, [a, b], c) =
            candidates.min_by_key(|&(uses, lane, ..)| (uses, std::cmp::Reverse(lane)))?;
        self.replace(id, Opcode::Mad, [a, b, c], &[lane]);
        Some(())
    }

    /// `t*b + (1 - t)*c`.
    fn blend(&mut self, id: NodeId) -> Option<()> {
        let Node { operands, mask, .. } = self.graph[id];
        let products = [self.factors(&operands[0], mask)?, self.factors(&operands[1], mask)?];
        if !products.iter().all(|&(lane, _)| self.has_one_use(lane)) {
            return None;
        }
        let (t, b, c, rest) = (0..8).find_map(|choice| {
            let [first, second] = [products[choice & 1].1, products[1 - (choice & 1)].1];
            let (t, b) = (first[choice >> 1 & 1], first[1 - (choice >> 1 & 1)]);
            let (rest, c) = (second[choice >> 2], second[1 - (choice >> 2)]);
            let (lane, [negated, one, _]) = self.graph.producer(&rest, mask, Opcode::Add)?;
            let is_rest = |l: usize| negated[l] == t[l].negated() && one[l] == Lane::ONE;
            (lane.modifiers() == 0 && lanes(mask).all(is_rest)).then_some((t, b, c, lane))
        })?;
        self.replace(id, Opcode::Lrp, [t, b, c], &[products[0].0, products[1].0, rest]);
        Some(())
    }

    /// The terms of a sum of single lanes, in the order that they are added, as far as four.
    /// Also gives how many there are, and the partial sums on the way.
    fn terms(&self, mut pair: [Lane; 2]) -> (Vector, usize, [Lane; 2]) {
        let (mut terms, mut count, mut sums) = ([Lane::ZERO; 4], 0, [Lane::ZERO; 2]);
        while count < 2 {
            let inner = [0, 1].into_iter().find_map(|side| match self.graph.definition(pair[side])? {
                (Opcode::Add, [a, b, _]) if self.has_one_use(pair[side]) && !pair[side].is_absolute() => {
                    Some((pair[side], pair[1 - side], [a, b].map(|term| term.modified_like(pair[side]))))
                }
                _ => None,
            });
            let Some((sum, last, rest)) = inner else { break };
            (sums[count], terms[count], pair, count) = (sum, last, rest, count + 1);
        }
        terms[count..count + 2].copy_from_slice(&[pair[1], pair[0]]);
        terms[..count + 2].reverse();
        (terms, count + 2, sums)
    }

    /// A scalar sum of products whose factors are already in two registers.
    fn dot_product(&mut self, id: NodeId) -> Option<()> {
        let Node { operands, mask, .. } = self.graph[id];
        let lane = mask.is_power_of_two().then(|| mask.trailing_zeros() as usize)?;
        let (terms, count, sums) = self.terms([operands[0][lane], operands[1][lane]]);
        let absorbed = [terms[0], terms[1], terms[2], terms[3], sums[0], sums[1]];
        let mask = first_lanes(count);
        if count > 2 && share_port(&terms, mask) && self.factors(&terms, mask).is_none() {
            let opcode = if count == 3 { Opcode::Dp3 } else { Opcode::Dp4 };
            self.replace(id, opcode, [terms, [Lane::ONE; 4], [Lane::ZERO; 4]], &absorbed);
            return Some(());
        }
        let (mut a, mut b, mut products) = ([Lane::ZERO; 4], [Lane::ZERO; 4], 0);
        for (place, &term) in terms[..count].iter().enumerate() {
            let factors = self.factors(&[term; 4], 1).map(|(_, [x, y])| (x[0], y[0]));
            products += usize::from(factors.is_some());
            let (x, y) = factors.unwrap_or((term, Lane::ONE));
            let mut choices =
                [(x, y), (y, x), (x.negated(), y.negated()), (y.negated(), x.negated())].into_iter();
            let is_offset = |y: Lane| place == 3 && y == Lane::ONE;
            let fits = |&(x, y): &(Lane, Lane)| {
                place == 0
                    || (x.port() == a[0].port() || is_offset(x)) && (y.port() == b[0].port() || is_offset(y))
            };
            (a[place], b[place]) = choices.find(fits)?;
        }
        if !share_port(&b, mask) {
            std::mem::swap(&mut a, &mut b);
        }
        let opcode = if share_port(&a, mask) {
            [Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][count - 2]
        } else {
            Opcode::Dph
        };
        (products >= 2 && share_port(&b, mask))
            .then(|| self.replace(id, opcode, [a, b, [Lane::ZERO; 4]], &absorbed))
    }
}

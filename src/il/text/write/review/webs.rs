//! Undoes register allocation. A *web* is some writes of a register and the reads that they reach, apart from whatever
//! else the register holds at other times.

use super::edges::predecessors;
use crate::il::{Block, Register, Shader, lanes};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The search may take this many steps, and `STEPS_EACH` more for each instruction.
const STEPS: usize = 1 << 18;
const STEPS_EACH: usize = 4;

/// One component of a register.
type Scalar = (Register, usize);

pub(super) struct Webs {
    /// A forest with a tree for each web. Its first nodes are the instructions' results, and the rest are scalars
    /// as blocks begin.
    parents: Vec<usize>,
    /// For each node, the instructions over which it is known to be needed.
    pub spans: Vec<RangeInclusive<usize>>,
    /// The node that an instruction reads in a scalar.
    reads: FxHashMap<(usize, Scalar), usize>,
}

struct Search<'a> {
    webs: Webs,
    blocks: &'a [Block],
    /// The last instruction of each block to write a scalar.
    writes: FxHashMap<(usize, Scalar), usize>,
    /// The node of a scalar as a block begins.
    entries: FxHashMap<(usize, Scalar), usize>,
    /// The entries that are not yet joined to what leads to them.
    waiting: Vec<(usize, Scalar)>,
}

impl Webs {
    /// The webs of the registers that are chosen. `None` if so many cross so many blocks that time would not be linear.
    pub fn find(shader: &Shader, is_chosen: impl Fn(Register) -> bool) -> Option<Webs> {
        let (blocks, count) = (shader.blocks().collect::<Vec<_>>(), shader.instructions.len());
        let spans = (0..count).map(|index| index..=index).collect();
        let webs = Webs { parents: (0..count).collect(), spans, reads: FxHashMap::default() };
        let (writes, entries) = Default::default();
        let mut search = Search { webs, blocks: &blocks, writes, entries, waiting: Vec::new() };
        for block in &blocks {
            for index in block.instructions.clone() {
                let instruction = &shader.instructions[index];
                for (register, components) in instruction.reads().filter(|read| is_chosen(read.0)) {
                    search.read(block.number, index, register, components);
                }
                if let Some((register, mask)) = instruction.writes().filter(|write| is_chosen(write.0)) {
                    search.writes.extend(lanes(mask).map(|lane| ((block.number, (register, lane)), index)));
                }
            }
        }
        let (before, mut steps) = (predecessors(shader, &blocks), STEPS + STEPS_EACH * count);
        while let Some((block, scalar)) = search.waiting.pop() {
            steps = steps.checked_sub(before[block].len())?;
            for &earlier in &before[block] {
                let node = search.latest(earlier, scalar);
                search.webs.join(node, search.entries[&(block, scalar)]);
                if let Some(earlier) = blocks.get(earlier) {
                    search.webs.extend(node, earlier.instructions.end);
                }
            }
        }
        Some(search.webs)
    }

    /// The node that stands for a node's web: its first write, if it has one.
    pub fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    /// Each read of a scalar by an instruction, with its web.
    pub fn reads(&mut self) -> Vec<(usize, Scalar, usize)> {
        let reads = std::mem::take(&mut self.reads).into_iter();
        reads.map(|((instruction, scalar), node)| (instruction, scalar, self.root(node))).collect()
    }

    fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.root(first), self.root(second));
        let (root, other) = (first.min(second), first.max(second));
        self.parents[other] = root;
        let [one, other] = [root, other].map(|node| self.spans[node].clone().into_inner());
        self.spans[root] = one.0.min(other.0)..=one.1.max(other.1);
    }

    fn extend(&mut self, node: usize, instruction: usize) {
        let root = self.root(node);
        let span = &mut self.spans[root];
        *span = instruction.min(*span.start())..=instruction.max(*span.end());
    }
}

impl Search<'_> {
    /// The components that one operand reads are in one web.
    fn read(&mut self, block: usize, instruction: usize, register: Register, components: u8) {
        let mut previous = None;
        for component in lanes(components) {
            let node = self.latest(block, (register, component));
            self.webs.reads.insert((instruction, (register, component)), node);
            self.webs.extend(node, instruction);
            self.webs.join(node, previous.replace(node).unwrap_or(node));
        }
    }

    /// The node of a scalar after what has been seen of a block.
    fn latest(&mut self, block: usize, scalar: Scalar) -> usize {
        if let Some(&node) = self.writes.get(&(block, scalar)).or(self.entries.get(&(block, scalar))) {
            return node;
        }
        let node = self.webs.parents.len();
        // The end of a routine holds no instructions, so its span is empty until it joins another.
        let (first, last) = self
            .blocks
            .get(block)
            .map_or((usize::MAX, 0), |it| (it.instructions.start, it.instructions.start));
        self.webs.parents.push(node);
        self.webs.spans.push(first..=last);
        self.entries.insert((block, scalar), node);
        self.waiting.push((block, scalar));
        node
    }
}

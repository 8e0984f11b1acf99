//! Writes copies that happen all at once, those of a gather or of an edge, as `MOV`s and `SWZ`s in
//! an order in which none overwrites what another has yet to read.

use super::allocate::Location;
use super::emit::Emitter;
use super::ssa::{Lane, NodeId, Op, Vector, finer, lanes_where};
use crate::il::{Destination, File, Instruction, Opcode, Register, Selector, Source, lanes};
use rustc_hash::FxHashMap;

/// Rounds of writing whatever is safe to write, before the rest goes through scratch registers.
const ROUNDS: usize = 4;
/// How many copies back to look for one that writes the same register.
const LOOK_BACK: usize = 8;

/// The components of registers that copies write, which an instruction reads.
fn reads(instruction: &Instruction) -> impl Iterator<Item = (Register, usize)> + use<> {
    let register = instruction.sources[0].register;
    let is_written = matches!(register.file, File::Temp | File::Output);
    lanes(if is_written { instruction.components_read(0) } else { 0 })
        .map(move |component| (register, component))
}

impl Emitter<'_> {
    pub(super) fn copy(&mut self, nodes: &[NodeId]) {
        // What each register is to be given, and the finest of the nodes that give it, for its line and precision.
        let mut writes: Vec<(Register, Vector, u8, NodeId)> = Vec::new();
        for &id in nodes {
            let node = &self.graph[id];
            let target = if let Op::Move { phi, .. } = node.op { phi } else { id };
            let Location { register, components } = self.locations[target.index()];
            for lane in lanes(node.mask) {
                let (value, component) = (node.operands[0][lane], usize::from(components[lane] & 3));
                if value.node().is_some()
                    && value.modifiers() == 0
                    && self.locate(value) == (register, component)
                {
                    continue;
                }
                match writes.iter_mut().rev().take(LOOK_BACK).find(|write| write.0 == register) {
                    Some((_, values, mask, finest)) => {
                        (values[component], *mask) = (value, *mask | 1 << component);
                        let precision = self.graph[*finest].precision;
                        if finer(precision, node.precision) != precision {
                            *finest = id;
                        }
                    }
                    None => writes.push((register, [value; 4], 1 << component, id)),
                }
            }
        }
        let mut moves = Vec::new();
        for (register, values, mut mask, id) in writes {
            while mask != 0 {
                let instruction = self.widest_move(register, values, mask);
                mask &= !instruction.destination.mask;
                moves.push((instruction, id));
            }
        }
        if moves.len() > 1 && moves.iter().any(|(instruction, _)| reads(instruction).next().is_some()) {
            return self.in_safe_order(moves);
        }
        moves.into_iter().for_each(|(instruction, id)| self.push(instruction, &self.graph[id]));
    }

    /// One instruction that writes as many of the components in `mask` as one can.
    fn widest_move(&mut self, register: Register, values: Vector, mask: u8) -> Instruction {
        let mut instruction =
            Instruction { destination: Destination { register, mask }, ..Instruction::new(Opcode::Mov) };
        let Some(first) = lanes(mask).map(|component| values[component]).find(|lane| !lane.is_constant())
        else {
            instruction.sources[0] = self.source(values, mask);
            return instruction;
        };
        let from = self.locate(first).0;
        let same = lanes(mask).fold(0, |same, component| {
            let lane = values[component];
            let is_alike = || {
                !lane.is_constant()
                    && lane.is_absolute() == first.is_absolute()
                    && self.locate(lane).0 == from
            };
            same | u8::from(lane.port() == first.port() || is_alike()) << component
        });
        let (constants, trivial) = (
            mask & lanes_where(&values, Lane::is_constant),
            mask & lanes_where(&values, |lane| lane.is_constant() && lane.index() <= 1),
        );
        let written = match first.is_absolute() {
            true => same & mask & lanes_where(&values, |lane| lane.is_negated() == first.is_negated()),
            false if constants == trivial => same | trivial,
            false => same,
        };
        let mut source = Source { absolute: first.is_absolute(), ..Source::new(from) };
        for component in lanes(written) {
            source.negate |= u8::from(values[component].is_negated()) << component;
            source.swizzle[component] = match values[component].plain() {
                Lane::ZERO => Selector::Zero,
                Lane::ONE => Selector::One,
                lane => Selector::IDENTITY[self.locate(lane).1],
            };
        }
        if written & trivial != 0 || ![0, written].contains(&source.negate) {
            instruction.opcode = Opcode::Swz;
        } else if source.negate != 0 {
            source.negate = 15;
        }
        (instruction.destination.mask, instruction.sources[0]) = (written, source);
        instruction
    }

    fn in_safe_order(&mut self, mut moves: Vec<(Instruction, NodeId)>) {
        let mut readers: FxHashMap<(Register, usize), u32> = FxHashMap::default();
        moves
            .iter()
            .flat_map(|(instruction, _)| reads(instruction))
            .for_each(|read| *readers.entry(read).or_default() += 1);
        let mut held = Vec::new();
        for round in 0..=ROUNDS {
            moves.retain(|&(instruction, id)| {
                let Destination { register, mask } = instruction.destination;
                reads(&instruction).for_each(|read| *readers.entry(read).or_default() -= 1);
                if lanes(mask)
                    .all(|component| readers.get(&(register, component)).is_none_or(|&count| count == 0))
                {
                    self.push(instruction, &self.graph[id]);
                } else if round == ROUNDS {
                    let scratch = self.scratch_register(held.len() as u32);
                    self.push(
                        Instruction { destination: Destination { register: scratch, mask }, ..instruction },
                        &self.graph[id],
                    );
                    let sources = [Source::new(scratch), instruction.sources[1], instruction.sources[2]];
                    held.push((Instruction { opcode: Opcode::Mov, sources, ..instruction }, id));
                } else {
                    reads(&instruction).for_each(|read| *readers.entry(read).or_default() += 1);
                    return true;
                }
                false
            });
        }
        held.into_iter().for_each(|(instruction, id)| self.push(instruction, &self.graph[id]));
    }
}

//! Writes a gather, or the moves on one edge, as `MOV` and `SWZ` instructions.
//!
//! Those copies happen all at once: each reads its value before any writes. Instructions run one after another, so
//! they are put in an order in which none overwrites what another has yet to read.

use super::Assembler;
use crate::codegen::allocate::Location;
use crate::codegen::ssa::{NodeId, Op, Scalar, Vector, lanes_where};
use crate::il::{Destination, File, Instruction, Mask, Opcode, Register, Selector, Source};
use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::FxHashMap;

/// How many writes back to look for one to the same register.
const LOOK_BACK: usize = 8;
/// How many times to go through the instructions for those that are safe, before the last time, when the rest go
/// through scratch registers. A cycle, such as a swap, never becomes safe.
const ROUNDS: usize = 4;

/// What one register is to be given.
struct Write {
    register: Register,
    /// By component.
    values: Vector,
    components: Mask,
    /// The most accurate of the nodes that it is for. Its instructions get that node's accuracy and offset.
    node: NodeId,
}

/// An instruction that has yet to be appended, and the node that it is for.
type Pending = (Instruction, NodeId);

impl<'a> Assembler<'a> {
    pub(super) fn copies(&mut self, nodes: &[NodeId]) {
        let writes = self.writes(nodes);
        if writes.is_empty() {
            return;
        }
        let mut pending = ArenaVec::with_capacity_in(writes.len(), self.arena);
        for &Write { register, values, mut components, node } in &writes {
            while !components.is_empty() {
                let instruction = self.widest_copy(register, values, components);
                components -= Mask::from_bits(instruction.destination.mask);
                pending.push((instruction, node));
            }
        }
        if pending.len() > 1
            && pending.iter().any(|(instruction, _)| overwritable(instruction).next().is_some())
        {
            self.push_in_safe_order(pending);
        } else {
            pending.iter().for_each(|&(instruction, node)| self.push(instruction, &self.graph[node]));
        }
    }

    /// The lanes that are not yet where they have to be, by the register that they go to.
    fn writes(&self, nodes: &[NodeId]) -> ArenaVec<'a, Write> {
        let mut writes = ArenaVec::<Write>::with_capacity_in(nodes.len(), self.arena);
        for &id in nodes {
            let node = &self.graph[id];
            let destination = if let Op::Move { phi, .. } = node.op { phi } else { id };
            let Location { register, components } = self.allocation.location(destination);
            for lane in node.mask {
                let (value, component) = (node.operands[0][lane], components.of(lane));
                if value.node().is_some()
                    && !value.has_modifiers()
                    && self.component_of(value) == (register, component)
                {
                    continue;
                }
                let Some(write) =
                    writes.iter_mut().rev().take(LOOK_BACK).find(|write| write.register == register)
                else {
                    writes.push(Write {
                        register,
                        values: [value; 4],
                        components: Mask::only(component),
                        node: id,
                    });
                    continue;
                };
                write.values[component] = value;
                write.components |= Mask::only(component);
                if node.accuracy > self.graph[write.node].accuracy {
                    write.node = id;
                }
            }
        }
        writes
    }

    /// An instruction that gives a register as many of the `wanted` components of `values` as one can.
    fn widest_copy(&mut self, register: Register, values: Vector, wanted: Mask) -> Instruction {
        let constants = wanted & lanes_where(&values, Scalar::is_constant);
        if constants == wanted {
            let destination = Destination { register, mask: wanted.bits() };
            return Instruction { destination, ..self.reading(Opcode::Mov, values, wanted) };
        }
        // It reads the register of the first value that is no constant. Other nodes may have landed there too.
        let first = values[(wanted - constants).lowest()];
        let from = self.location_of(first).register;
        let in_register = (wanted - constants).filter(|component| {
            let value = values[component];
            value.shares_source_with(first)
                || value.is_absolute() == first.is_absolute() && self.location_of(value).register == from
        });
        // `SWZ` can give each lane its own sign, and can make 0 and 1, but it cannot take an absolute value.
        // If some other constant needs an instruction anyway, that one takes all the constants.
        let negated = lanes_where(&values, Scalar::is_negated);
        let written = if first.is_absolute() {
            in_register & if first.is_negated() { negated } else { !negated }
        } else if lanes_where(&values, Scalar::is_zero_or_one).covers(constants) {
            in_register | constants
        } else {
            in_register
        };

        let mut source = Source { absolute: first.is_absolute(), ..Source::new(from) };
        for component in written {
            source.swizzle[component] = match values[component].unmodified() {
                Scalar::ZERO => Selector::Zero,
                Scalar::ONE => Selector::One,
                value => Selector::IDENTITY[self.component_of(value).1],
            };
        }
        let has_constants = !(written & constants).is_empty();
        let (opcode, negate) = match negated & written {
            Mask::NONE if !has_constants => (Opcode::Mov, Mask::NONE),
            all if all == written && !has_constants => (Opcode::Mov, Mask::ALL),
            some => (Opcode::Swz, some),
        };
        let destination = Destination { register, mask: written.bits() };
        let mut instruction = Instruction { destination, ..Instruction::new(opcode) };
        instruction.sources[0] = Source { negate: negate.bits(), ..source };
        instruction
    }

    fn push_in_safe_order(&mut self, mut pending: ArenaVec<Pending>) {
        let mut readers = Readers::default();
        pending.iter().for_each(|(instruction, _)| readers.count(instruction, 1));
        let mut from_scratch: Vec<Pending> = Vec::new();
        for round in 0..=ROUNDS {
            pending.retain(|&(instruction, node)| {
                // An instruction may overwrite what it reads itself.
                readers.count(&instruction, -1);
                if !readers.still_need(instruction.destination) {
                    self.push(instruction, &self.graph[node]);
                } else if round == ROUNDS {
                    let scratch = self.scratch_register(from_scratch.len() as u32);
                    let destination = Destination { register: scratch, ..instruction.destination };
                    self.push(Instruction { destination, ..instruction }, &self.graph[node]);
                    let mut finish = Instruction { opcode: Opcode::Mov, ..instruction };
                    finish.sources[0] = Source::new(scratch);
                    from_scratch.push((finish, node));
                } else {
                    readers.count(&instruction, 1);
                    return true;
                }
                false
            });
        }
        from_scratch.into_iter().for_each(|(instruction, node)| self.push(instruction, &self.graph[node]));
    }

    /// One of the temporaries after those that the allocator has given out.
    fn scratch_register(&mut self, index: u32) -> Register {
        let number = self.allocation.taken.temps + index;
        self.code.registers.temps = self.code.registers.temps.max(number + 1);
        Register::new(File::Temp, number as u16)
    }
}

/// The components that a copying instruction reads, if another could overwrite them.
fn overwritable(instruction: &Instruction) -> impl Iterator<Item = (Register, usize)> + use<> {
    let register = instruction.sources[0].register;
    let is_writable = matches!(register.file, File::Temp | File::Output);
    let components = if is_writable { Mask::from_bits(instruction.components_read(0)) } else { Mask::NONE };
    components.iter().map(move |component| (register, component))
}

/// How many pending instructions read each component of each register.
#[derive(Default)]
struct Readers(FxHashMap<(Register, usize), i32>);

impl Readers {
    fn count(&mut self, instruction: &Instruction, change: i32) {
        overwritable(instruction).for_each(|component| *self.0.entry(component).or_default() += change);
    }

    fn still_need(&self, Destination { register, mask }: Destination) -> bool {
        Mask::from_bits(mask)
            .iter()
            .any(|component| self.0.get(&(register, component)).is_some_and(|&count| count > 0))
    }
}

//! Moves variables to other registers and components, and mends the code that uses them.

use crate::Diagnostic;
use crate::diagnostic::Code;
use crate::il::verify::MAX_REGISTERS;
use crate::il::{
    Class, Destination, File, Instruction, Layout, Mask, Opcode, Owners, Register, Selector, Shader, Shape,
    Source, Variable,
};

/// Where one stage's variables are to live.
pub(super) struct Relocation {
    /// By variable.
    pub homes: Vec<Home>,
    /// Each variable's first sampler slot, if any must move.
    pub samplers: Option<Vec<u16>>,
}

/// Where a variable is to live.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    /// From this register and component of its own file.
    At(u32, u8),
    /// Outside the interface. Code that still uses it gets temporaries.
    Nowhere,
}

impl Home {
    pub fn of(variable: &Variable) -> Home {
        if variable.used { Home::At(variable.register.into(), variable.component) } else { Home::Nowhere }
    }
}

/// Whether an instruction can write the same values to other components.
pub(super) fn can_move_result(instruction: &Instruction) -> bool {
    !instruction.sets_condition
        && matches!(instruction.opcode.shape(), Shape::Lanewise(_) | Shape::Replicated(_))
}

fn move_samplers(shader: &mut Shader, slots: &[u16]) {
    let owners = shader.owners();
    for lookup in shader.instructions.iter_mut().filter(|each| each.opcode.class() == Class::Texture) {
        let owner = owners.of(lookup.sampler, 1).expect("a lookup names a variable");
        lookup.sampler.index = lookup.sampler.index - shader.variables[owner].sampler + slots[owner];
    }
    shader.variables.iter_mut().zip(slots).for_each(|(variable, &slot)| variable.sampler = slot);
}

impl Relocation {
    pub fn apply(&self, mut shader: Shader) -> Result<Shader, Diagnostic> {
        let Relocation { homes, samplers } = self;
        if let Some(slots) = samplers {
            move_samplers(&mut shader, slots);
        }
        if shader.variables.iter().map(Home::of).eq(homes.iter().copied()) {
            return Ok(shader);
        }
        let layout = Layout::new(&shader.structs);
        let mut mover = Mover {
            owners: shader.owners(),
            variables: &shader.variables,
            sizes: shader.variables.iter().map(|variable| layout.size(variable.ty).registers).collect(),
            homes,
            demoted: vec![None; homes.len()],
            scratch: None,
            temps: shader.temps.into(),
        };
        let mut additions = Vec::new();
        for (index, instruction) in shader.instructions.iter_mut().enumerate() {
            additions.extend(mover.instruction(instruction).map(|copy| (index, copy)));
        }

        let overflow = || {
            let message =
                format!("the linked {} shader needs more than 65535 registers of one kind", shader.stage);
            Diagnostic::error(Code::LimitExceeded, message).in_stage(shader.stage)
        };
        let Mover { sizes, temps, .. } = mover;
        shader.temps = temps.try_into().map_err(|_| overflow())?;
        for ((variable, &home), size) in shader.variables.iter_mut().zip(homes).zip(sizes) {
            (variable.used, variable.register, variable.component) = match home {
                Home::At(first, _) if first.saturating_add(size) > MAX_REGISTERS => return Err(overflow()),
                Home::At(first, component) => (true, first as u16, component),
                Home::Nowhere => (false, 0, 0),
            };
        }
        if !additions.is_empty() {
            let mut additions = additions.into_iter().peekable();
            shader.replace_instructions(|index, instruction| {
                [Some(instruction), additions.next_if(|&(after, _)| after == index).map(|(_, copy)| copy)]
            });
        }
        if let Some(excess) = shader.excess() {
            let message = format!("the linked {} shader is too large: {excess}", shader.stage);
            return Err(Diagnostic::error(Code::LimitExceeded, message).in_stage(shader.stage));
        }
        Ok(shader)
    }
}

/// Register numbers wrap here; `apply` refuses the result if any did.
struct Mover<'a> {
    owners: Owners,
    variables: &'a [Variable],
    sizes: Vec<u32>,
    homes: &'a [Home],
    /// The first temporary of each variable that has become some.
    demoted: Vec<Option<u32>>,
    scratch: Option<u32>,
    temps: u32,
}

impl Mover<'_> {
    /// Moves an operand's register, and says by how many components its variable moves, modulo 4.
    fn register(&mut self, register: &mut Register, components: u8) -> usize {
        let Some(owner) = self.owners.of(*register, components) else { return 0 };
        let variable = &self.variables[owner];
        let (first, component) = match self.homes[owner] {
            Home::At(first, component) => (first, component),
            Home::Nowhere => {
                register.file = File::Temp;
                let first = self.demoted[owner].get_or_insert_with(|| {
                    self.temps += self.sizes[owner];
                    self.temps - self.sizes[owner]
                });
                (*first, variable.component)
            }
        };
        register.index = (register.index - variable.register).wrapping_add(first as u16);
        usize::from(4 + component - variable.component) % 4
    }

    /// Gives an instruction to follow this one, if it cannot write its result's new home itself.
    fn instruction(&mut self, instruction: &mut Instruction) -> Option<Instruction> {
        let mut has_shifted = false;
        for index in 0..instruction.opcode.source_count() {
            let components = instruction.components_read(index);
            let source = &mut instruction.sources[index];
            let shift = self.register(&mut source.register, components);
            let shifted =
                |old: Selector| old.component().map_or(old, |old| Selector::IDENTITY[(old + shift) % 4]);
            source.swizzle = source.swizzle.map(shifted);
            has_shifted |= shift > 0;
        }
        let mut copy = None;
        let Destination { register, mask } = &mut instruction.destination;
        let shift = self.register(register, *mask);
        if shift > 0 && can_move_result(instruction) {
            shift_result(instruction, shift);
        } else if shift > 0 {
            let scratch = *self.scratch.get_or_insert(self.temps);
            self.temps = self.temps.max(scratch + 1);
            let scratch = Register::new(File::Temp, scratch as u16);
            let (destination, precision) = (instruction.destination, instruction.precision);
            let copy = copy.insert(Instruction { destination, precision, ..Instruction::new(Opcode::Mov) });
            copy.sources[0] = Source::new(scratch);
            shift_result(copy, shift);
            instruction.destination.register = scratch;
        }
        if has_shifted {
            instruction.tidy_swizzles();
        }
        copy
    }
}

fn shift_result(instruction: &mut Instruction, shift: usize) {
    let rotate = |bits| Mask::from_bits(bits).iter().map(|lane| (lane + shift) % 4).collect::<Mask>().bits();
    instruction.destination.mask = rotate(instruction.destination.mask);
    if let Shape::Lanewise(count) = instruction.opcode.shape() {
        for source in &mut instruction.sources[..count.into()] {
            source.swizzle.rotate_right(shift);
            source.negate = rotate(source.negate);
        }
    }
    instruction.tidy_swizzles();
}

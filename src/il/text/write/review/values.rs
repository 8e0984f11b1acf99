//! Names what the temporaries and the address registers hold.
//!
//! A name comes from the last instruction that reads the value, and from nothing else. So when a step is put into a
//! calculation, its result takes over the old value's name along with its readers, and those lines stay as they were.

use super::marked;
use super::parts::Parts;
use super::webs::Webs;
use crate::il::{File, Instruction, Opcode, Register, Runs, Shader, Shape, lanes};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Default)]
pub(super) struct Value {
    pub name: String,
    /// The components of its register that it has, x in bit 0. They are called x, y and so on, in order.
    pub components: u8,
    /// The last instruction to read it, with the register and a component.
    last_read: Option<(usize, Register, usize)>,
}

pub(super) struct Values {
    /// The temporaries and the address registers that are known by their place in an array instead.
    arrays: [Runs; 2],
    /// By the root of each web.
    values: FxHashMap<usize, Value>,
    /// The web that each instruction writes.
    written: Vec<Option<usize>>,
    /// The web that an instruction reads in a component of a register.
    read: FxHashMap<(usize, Register, usize), usize>,
    /// Each branch tests only what the last instruction to set the condition code set, in its own block. So the
    /// code's lanes can be called x, y and so on too.
    pub has_local_conditions: bool,
}

/// The name of a value that no instruction but the next reads.
const PASSING: &str = "%t";
const FILES: [(File, &str); 2] = [(File::Temp, "%array"), (File::Address, "%addresses")];

impl Values {
    pub fn new(shader: &Shader, parts: &Parts) -> Values {
        let mut values = Values {
            arrays: FILES.map(|(file, _)| Runs::indexed(shader, file)),
            values: FxHashMap::default(),
            written: Vec::new(),
            read: FxHashMap::default(),
            has_local_conditions: has_local_conditions(shader),
        };
        match Webs::find(shader, |register| values.is_value(register)) {
            Some(webs) => values.name_webs(shader, parts, webs),
            None => {
                values.arrays =
                    FILES.map(|(file, _)| Runs::new(std::iter::once(0..shader.register_count(file))));
                values.has_local_conditions = false;
            }
        }
        values
    }

    pub fn is_value(&self, register: Register) -> bool {
        FILES.iter().any(|&(file, _)| file == register.file) && self.array_of(register).is_none()
    }

    /// The name of the array that a register is in, its length, and where in it the register is.
    pub fn array_of(&self, register: Register) -> Option<(String, usize, usize)> {
        let ((_, stem), runs) =
            FILES.iter().zip(&self.arrays).find(|((file, _), _)| *file == register.file)?;
        let array = runs.position(register.index)?;
        Some((
            format!("{stem}{array}"),
            runs.0[array].len(),
            usize::from(register.index) - runs.0[array].start,
        ))
    }

    /// The name and the length of each.
    pub fn arrays(&self) -> impl Iterator<Item = (String, usize)> {
        FILES.iter().zip(&self.arrays).flat_map(|((_, stem), runs)| {
            runs.0.iter().enumerate().map(move |(array, run)| (format!("{stem}{array}"), run.len()))
        })
    }

    pub fn written(&self, instruction: usize) -> &Value {
        &self.values[&self.written[instruction].expect("it writes a value")]
    }

    pub fn read(&self, instruction: usize, register: Register, component: usize) -> &Value {
        &self.values[&self.read[&(instruction, register, component)]]
    }

    fn name_webs(&mut self, shader: &Shader, parts: &Parts, mut webs: Webs) {
        for (index, instruction) in shader.instructions.iter().enumerate() {
            let write = instruction.writes().filter(|&(register, _)| self.is_value(register));
            self.written.push(write.map(|(_, mask)| {
                let is_free = matches!(instruction.opcode.shape(), Shape::Lanewise(_) | Shape::Replicated(_))
                    && (self.has_local_conditions || !instruction.sets_condition);
                // Where each lane has a meaning of its own, it keeps its letter.
                self.values.entry(webs.root(index)).or_default().components |=
                    if is_free { mask } else { 0b1111 };
                webs.root(index)
            }));
        }
        for (instruction, (register, component), root) in webs.reads() {
            self.read.insert((instruction, register, component), root);
            let value = self.values.entry(root).or_default();
            value.components |= 1 << component;
            if value.last_read.is_none_or(|(last, _, other)| (last, other) < (instruction, component)) {
                value.last_read = Some((instruction, register, component));
            }
        }
        let mut values: Vec<_> = self.values.iter_mut().collect();
        values.sort_unstable_by_key(|&(&root, _)| {
            let end = *webs.spans[root].end();
            Reverse((end, end == root, root))
        });
        let mut namesakes: FxHashMap<String, Namesakes> = FxHashMap::default();
        for (&root, value) in values {
            let (start, end) = webs.spans[root].clone().into_inner();
            let stem = match value.last_read {
                Some(read) if (start, end) != (root, root + 1) => stem(shader, parts, read),
                _ => PASSING.to_owned(),
            };
            // An instruction reads before it writes, so a name can pass from an operand to the result.
            let (start, end) = (2 * start + usize::from(start == root), 2 * end + usize::from(end == root));
            value.name = marked(&stem, namesakes.entry(stem.clone()).or_default().take(start, end));
        }
    }
}

/// A letter and two digits, which depend on the opcode of a read, on which operand it is, and on the variables beside it.
fn stem(shader: &Shader, parts: &Parts, (reader, read, component): (usize, Register, usize)) -> String {
    let (instruction, mut digest) = (&shader.instructions[reader], crc32fast::Hasher::new());
    let operand =
        instruction.reads().position(|(register, mask)| register == read && mask >> component & 1 == 1);
    digest.update(instruction.opcode.mnemonic().as_bytes());
    digest.update(&[operand.expect("the instruction reads it") as u8]);
    for (register, components) in instruction.reads().chain(instruction.writes()) {
        if let Some(part) = lanes(components).next().and_then(|first| parts.at(register, first, None)) {
            digest.update(part.name.as_bytes());
        }
    }
    let number = digest.finalize();
    format!("%{}{:02}", char::from(b'a' + (number / 100 % 26) as u8), number % 100)
}

/// Tells apart the values that have one stem, for as long as they are needed. They come last first.
#[derive(Default)]
struct Namesakes {
    /// Each count that is taken, after the time from which it is.
    taken: BinaryHeap<(usize, usize)>,
    free: BinaryHeap<Reverse<usize>>,
}

impl Namesakes {
    /// The least count that nothing needs until after `end`.
    fn take(&mut self, start: usize, end: usize) -> usize {
        while let Some(&(from, count)) = self.taken.peek()
            && from > end
        {
            self.taken.pop();
            self.free.push(Reverse(count));
        }
        let count = self.free.pop().map_or(self.taken.len() + 1, |Reverse(count)| count);
        self.taken.push((start, count));
        count
    }
}

fn has_local_conditions(shader: &Shader) -> bool {
    let mut set = 0;
    let is_local = |instruction: &Instruction| {
        let is_local = instruction.condition_read() & !set == 0;
        if instruction.opcode.ends_block() {
            set = 0;
        } else if instruction.sets_condition || instruction.opcode == Opcode::Scc {
            set = instruction.condition_written();
        }
        is_local
    };
    shader.instructions.iter().all(is_local)
}

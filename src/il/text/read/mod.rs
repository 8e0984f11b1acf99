//! Reads IL text. It checks only the form; the verifier judges the meaning.

mod declarations;

use super::format::{Format, first_novelty};
use super::scan::{Result, Scanner};
use super::{FILES, MAGIC, SELECTORS, STAGES, SUFFIXES, TESTS, is_block_label};
use crate::Stage;
use crate::il::verify::{Culprit, MAX_STATEMENTS, verify};
use crate::il::{
    Class, Condition, Destination, File, Instruction, Opcode, Register, Relative, Routine, Selector, Shader,
    Shape, Source, Target,
};
use declarations::NamedRegisters;
use rustc_hash::FxHashMap;

const NEEDS_V3: &str = "this needs version 3.0 of the IL, and the header says 1.0";

/// Reads and verifies the shader that fills the text from `start` on.
pub(crate) fn read_rest(text: &[u8], start: usize) -> Result<Shader> {
    let (shader, end) = read_prefix(text, start)?;
    let rest = Scanner::new(text, end);
    if rest.at_end() { Ok(shader) } else { Err(rest.expected("nothing after `END`")) }
}

/// Reads and verifies the shader that starts at `start`. Also gives the offset at which it ends.
pub(crate) fn read_prefix(text: &[u8], start: usize) -> Result<(Shader, usize)> {
    let mut scanner = Scanner::new(text, start);
    let (stage, format) = header(&mut scanner)?;
    let shader = Shader { dialect: format.dialect(), ..Shader::new(stage) };
    let (starts, calls, named_registers) = Default::default();
    let mut reader = Reader { scanner, format, shader, room: MAX_STATEMENTS, starts, calls, named_registers };
    while !reader.at_end_keyword() {
        reader.statement()?;
    }
    reader.resolve_calls()?;
    if format == Format::V1
        && let Some(culprit) = first_novelty(&reader.shader)
    {
        return Err(reader.blame(culprit, NEEDS_V3.into()));
    }
    if let Err(fault) = verify(&reader.shader) {
        return Err(reader.blame(fault.culprit, fault.message));
    }
    reader.check_named_registers()?;
    Ok((reader.shader, reader.scanner.position))
}

fn header(scanner: &mut Scanner) -> Result<(Stage, Format)> {
    let start = scanner.position;
    let found = STAGES.iter().find(|(_, name)| scanner.eat(&format!("{MAGIC}{name}")));
    let &(stage, _) =
        found.ok_or_else(|| scanner.expected("a header, such as `!!ESSLvp1.0` or `!!ESSLfp3.0`"))?;
    let version = scanner.peek_decimal();
    scanner.advance(version.len());
    let Some(format) = look_up(&Format::NUMBERS, version) else {
        let known = Format::NUMBERS.map(|(_, number)| number).join(" and ");
        let message = format!("this is IL version `{version:.16}`, and this esslc reads versions {known}");
        let error = scanner.error(start, message);
        return Err(error.with_help("use a newer esslc, or compile the shader again from its source"));
    };
    Ok((stage, format))
}

fn look_up<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    table.iter().find(|(_, name)| *name == word).map(|&(value, _)| value)
}

fn register_name(word: &str) -> Option<Register> {
    let file = FILES.into_iter().find(|file| word.as_bytes()[0] == file.letter())?;
    Some(Register::new(file, word[1..].parse().ok()?))
}

fn selector(letter: u8) -> Option<Selector> {
    use Selector::{One, W, X, Y, Z, Zero};
    SELECTORS.iter().position(|&other| other == letter).map(|index| [X, Y, Z, W, Zero, One][index])
}

fn mask(word: &str) -> Option<u8> {
    word.bytes().try_fold(0, |mask, letter| {
        let bit = 1 << selector(letter)?.component()?;
        (bit > mask).then_some(mask | bit)
    })
}

/// The opcode and its `C` and `_SAT` suffixes.
fn mnemonic(word: &str) -> Option<Instruction> {
    let find = |name| Opcode::ALL.iter().copied().find(|opcode| opcode.mnemonic() == name);
    let name = word.strip_suffix("_SAT").unwrap_or(word);
    let opcode = find(name).or_else(|| find(name.strip_suffix('C')?))?;
    let (saturate, sets_condition) = (name != word, name != opcode.mnemonic());
    Some(Instruction { saturate, sets_condition, ..Instruction::new(opcode) })
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    format: Format,
    shader: Shader,
    /// How many more statements may come.
    room: usize,
    /// Where each statement that the verifier can blame starts.
    starts: Vec<(Culprit, usize)>,
    /// Each `CAL`, and the routine that it names.
    calls: Vec<(usize, &'a str)>,
    /// By variable.
    named_registers: Vec<NamedRegisters>,
}

impl<'a> Reader<'a> {
    fn at_end_keyword(&mut self) -> bool {
        self.label().is_none() && self.scanner.eat_word("END")
    }

    fn label(&self) -> Option<&'a str> {
        let mut ahead = self.scanner.clone();
        ahead.try_word(Some).filter(|_| ahead.starts_with(":"))
    }

    fn blame(&self, culprit: Culprit, message: String) -> crate::Diagnostic {
        let statement = self.starts.iter().find(|(other, _)| *other == culprit);
        self.scanner.error(statement.map_or(0, |&(_, start)| start), message)
    }

    fn take_room(&mut self) -> Result<()> {
        let message = || format!("IL text may have at most {MAX_STATEMENTS} statements and struct members");
        self.room =
            self.room.checked_sub(1).ok_or_else(|| self.scanner.error(self.scanner.position, message()))?;
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let start = self.scanner.position;
        let label = self.label();
        if !label.is_some_and(is_block_label) {
            self.take_room()?;
        }
        let culprit = if let Some(name) = label {
            self.scanner.advance(name.len());
            self.scanner.expect(":")?;
            self.routine(name)
        } else {
            let is_code = !self.shader.routines.is_empty();
            let culprit = if is_code { Some(self.instruction()?) } else { self.declaration()? };
            self.scanner.expect(";")?;
            culprit
        };
        self.starts.extend(culprit.map(|culprit| (culprit, start)));
        Ok(())
    }

    /// Block labels are only for people: the opcodes say where blocks end.
    fn routine(&mut self, name: &str) -> Option<Culprit> {
        let next = self.shader.instructions.len();
        (!is_block_label(name)).then(|| {
            self.shader.routines.push(Routine { name: name.into(), instructions: next..next });
            Culprit::Routine(self.shader.routines.len() - 1)
        })
    }

    fn instruction(&mut self) -> Result<Culprit> {
        let index = self.shader.instructions.len();
        let mut instruction = self.scanner.word("an opcode, a label or `END`", mnemonic)?;
        if self.scanner.eat(".") {
            instruction.precision =
                Some(self.scanner.word("`L`, `M` or `H`", |word| look_up(&SUFFIXES, word))?);
        }
        if instruction.opcode == Opcode::Cal {
            self.calls.push((index, self.scanner.word("a routine's name", Some)?));
        }
        match instruction.opcode.shape() {
            Shape::Bare => {}
            Shape::Conditional => instruction.condition = self.condition(instruction.opcode)?,
            Shape::Source(_) => instruction.sources[0] = self.source()?,
            _ => self.operands(&mut instruction)?,
        }
        self.shader.instructions.push(instruction);
        if let Some(routine) = self.shader.routines.last_mut() {
            routine.instructions.end += 1;
        }
        Ok(Culprit::Instruction(index))
    }

    fn target(&mut self) -> Result<Target> {
        self.scanner.try_word(|word| look_up(Target::NAMES, word)).ok_or_else(|| {
            let names: Vec<_> = Target::NAMES.iter().map(|(_, name)| format!("`{name}`")).collect();
            let (last, others) = names.split_last().expect("there are targets");
            self.scanner.expected(&format!("{} or {last}", others.join(", ")))
        })
    }

    fn resolve_calls(&mut self) -> Result<()> {
        let routines = self.shader.routines.iter().zip(0..=u16::MAX);
        let indices: FxHashMap<&str, u16> =
            routines.map(|(routine, index)| (&*routine.name, index)).collect();
        for &(call, name) in &self.calls {
            let missing = || self.blame(Culprit::Instruction(call), format!("there is no routine `{name}`"));
            self.shader.instructions[call].callee = *indices.get(name).ok_or_else(missing)?;
        }
        Ok(())
    }

    fn operands(&mut self, instruction: &mut Instruction) -> Result<()> {
        let register = self.register()?;
        let mask =
            if self.scanner.eat(".") { self.scanner.word("a write mask, in order", mask)? } else { 0b1111 };
        instruction.destination = Destination { register, mask };
        for source in &mut instruction.sources[..instruction.opcode.source_count()] {
            self.scanner.expect(",")?;
            *source =
                if instruction.opcode == Opcode::Swz { self.extended_source()? } else { self.source()? };
        }
        if instruction.opcode.class() == Class::Texture {
            self.scanner.expect(",")?;
            instruction.sampler = self.register()?;
            self.scanner.expect(",")?;
            instruction.target = self.target()?;
            if self.format == Format::V1 && self.scanner.starts_with(",") {
                return Err(self.scanner.error(self.scanner.position, NEEDS_V3));
            }
            if self.scanner.eat(",") {
                for (axis, texels) in instruction.offset[..instruction.target.axes()].iter_mut().enumerate() {
                    self.scanner.expect(if axis == 0 { "(" } else { "," })?;
                    let offset = self.scanner.try_signed("");
                    *texels = offset.ok_or_else(|| self.scanner.expected("an offset from -128 to 127"))?;
                }
                self.scanner.expect(")")?;
            }
        }
        Ok(())
    }

    fn condition(&mut self, opcode: Opcode) -> Result<Condition> {
        let bracketed = self.scanner.eat("(");
        if !bracketed && opcode != Opcode::If && self.scanner.starts_with(";") {
            return Ok(Condition::ALWAYS);
        }
        let test = self.scanner.word("a condition, such as `NE`", |word| look_up(&TESTS, word))?;
        let swizzle = self.swizzle()?;
        if bracketed {
            self.scanner.expect(")")?;
        }
        Ok(Condition { test, swizzle })
    }

    fn source(&mut self) -> Result<Source> {
        let negate = if self.scanner.eat("-") { 0b1111 } else { 0 };
        let absolute = self.scanner.eat("|");
        let source = Source { register: self.register()?, swizzle: self.swizzle()?, absolute, negate };
        if absolute {
            self.scanner.expect("|")?;
        }
        Ok(source)
    }

    fn extended_source(&mut self) -> Result<Source> {
        let mut source = Source::new(self.register()?);
        for lane in 0..4 {
            self.scanner.expect(",")?;
            source.negate |= u8::from(self.scanner.eat("-")) << lane;
            source.swizzle[lane] =
                self.scanner.word("one of `x y z w 0 1`", |word| match *word.as_bytes() {
                    [letter] => selector(letter),
                    _ => None,
                })?;
        }
        Ok(source)
    }

    fn swizzle(&mut self) -> Result<[Selector; 4]> {
        if !self.scanner.eat(".") {
            return Ok(Selector::IDENTITY);
        }
        self.scanner.word("a swizzle of one letter or four", |word| match *word.as_bytes() {
            [all] => Some([selector(all)?; 4]),
            [x, y, z, w] => Some([selector(x)?, selector(y)?, selector(z)?, selector(w)?]),
            _ => None,
        })
    }

    fn register(&mut self) -> Result<Register> {
        let mut register = self.scanner.word("a register", register_name)?;
        if self.scanner.eat("[") {
            let is_address = |register: &Register| register.file == File::Address;
            let address =
                self.scanner.word("an address register", |word| register_name(word).filter(is_address))?;
            self.scanner.expect(".")?;
            let component =
                self.scanner.word("one component", |word| mask(word).filter(|_| word.len() == 1))?;
            self.scanner.word("`of`", |word| (word == "of").then_some(()))?;
            register.relative = Some(Relative {
                address: address.index,
                component: component.trailing_zeros() as u8,
                length: self.scanner.number("a length up to 65535")?,
                stride: if self.scanner.eat_word("by") {
                    self.scanner.number("a stride up to 65535")?
                } else {
                    1
                },
            });
            self.scanner.expect("]")?;
        }
        Ok(register)
    }
}

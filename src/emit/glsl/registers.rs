//! Reading and writing operands. Temporaries, outputs and addresses are global variables, and the rest is read in place.

use super::expression::{Expression, type_name};
use super::places::Place;
use super::{GlslVersion, Result, Writer, helpers};
use crate::ScalarKind::{self, Float, Int};
use crate::bits::{Bits, Encoding};
use crate::emit::few::Few;
use crate::il::{File, Mask, Register, Relative, Source};
use std::fmt::Write;

/// The kind of a register's variable.
fn held_as(is_integer: bool) -> ScalarKind {
    if is_integer { Int } else { Float }
}

/// The first value of a register's variable.
fn zero(is_integer: bool) -> &'static str {
    if is_integer { "ivec4(0)" } else { "vec4(0.0)" }
}

/// Whether a compiler can be trusted with the float that has these bits.
fn is_ordinary(bits: u32) -> bool {
    f32::from_bits(bits).is_normal() || f32::from_bits(bits) == 0.0
}

/// The register that a relative operand names for one of its choices.
fn candidate(register: Register, number: usize) -> Register {
    let stride = register.relative.map_or(0, |relative| usize::from(relative.stride));
    Register::new(register.file, register.index + (number * stride) as u16)
}

/// Joins the parts of an operand. Most have only one, and need no list.
fn join_all(mut parts: impl Iterator<Item = Result<Expression>>) -> Result<Expression> {
    let first = parts.next().expect("an operand has a lane")?;
    let Some(second) = parts.next() else { return Ok(first) };
    [Ok(first), second].into_iter().chain(parts).collect::<Result<_>>().map(Expression::join)
}

impl Writer<'_> {
    fn variable_name(&self, file: File, first: usize, is_integer: bool) -> String {
        // This leaves room for a swizzle.
        let mut name = String::with_capacity(16);
        name.extend(is_integer.then_some('i'));
        name.push(file.letter().into());
        write!(name, "{first}").expect("strings can be written to");
        self.names.get(name)
    }

    /// All four components of a register that lies in a variable of the output's own.
    pub fn own_register(&mut self, register: Register, is_integer: bool) -> Result<Expression> {
        if is_integer {
            self.require("32-bit integers")?;
        }
        let array = self.arrays.find(register.file, register.index);
        let first = array.as_ref().map_or(register.index.into(), |array| array.start);
        self.registers.insert((register.file, first, is_integer), array.as_ref().map(|it| it.len()));
        let mut text = self.variable_name(register.file, first, is_integer);
        if array.is_some() {
            let mut terms = Vec::new();
            if let Some(relative) = register.relative {
                let choice = self.choice(relative)?.text;
                terms.push(if relative.stride == 1 {
                    choice
                } else {
                    format!("{choice} * {}", relative.stride)
                });
            }
            let offset = usize::from(register.index) - first;
            terms.extend((offset > 0 || terms.is_empty()).then(|| offset.to_string()));
            text += &format!("[{}]", terms.join(" + "));
        }
        Ok(Expression::whole(text, held_as(is_integer), 4))
    }

    /// The clamped choice of a relative operand, as an int.
    fn choice(&mut self, relative: Relative) -> Result<Expression> {
        let address = self.own_register(Register::new(File::Address, relative.address), false)?;
        let last = Expression::literal(Int, &[u32::from(relative.length - 1)]);
        Ok(self.helper(&helpers::INDEX, &[address.pick(&[relative.component.into()]), last]))
    }

    /// What `value` makes of the places of some components of an interface register, whichever its address chooses.
    pub fn at_places(
        &mut self,
        register: Register,
        components: &[usize],
        value: &mut dyn FnMut(&mut Self, Vec<Place>) -> Result<Expression>,
    ) -> Result<Expression> {
        let relative = register.relative.filter(|relative| relative.length > 1);
        let choice = relative.map(|relative| self.choice(relative)).transpose()?;
        let places = self.find_all(register, components, choice.as_ref().map(|it| it.text.as_str()))?;
        // A subscript of samplers must be a constant.
        let is_direct =
            register.file != File::Sampler && !places.iter().any(|it| matches!(it, Place::Scattered));
        let (Some(relative), Some(choice), false) = (relative, choice, is_direct) else {
            return value(self, places);
        };

        // Each round halves the choices, so the depth of the expression is the logarithm of their number.
        let mut choices = Vec::new();
        for number in 0..usize::from(relative.length) {
            let places = self.find_all(candidate(register, number), components, None)?;
            let chosen = value(self, places)?;
            self.spend(chosen.text.len() + choice.text.len())?;
            choices.push((number as u32, chosen));
        }
        while choices.len() > 1 {
            let merged = choices.chunks(2).map(|pair| match pair {
                [(first, low), (middle, high)] => {
                    (*first, choice.compared("<", &Expression::literal(Int, &[*middle])).choosing(low, high))
                }
                _ => pair[0].clone(),
            });
            choices = merged.collect();
        }
        Ok(choices.remove(0).1)
    }

    fn find_all(
        &mut self,
        register: Register,
        components: &[usize],
        choice: Option<&str>,
    ) -> Result<Vec<Place>> {
        let mut places: Vec<Place> = Vec::with_capacity(components.len());
        for &component in components {
            let beside = places.first().and_then(|first| self.places.beside(first, components[0], component));
            places.push(match beside {
                Some(place) => place,
                None => {
                    let (root, place) = self.places.find(register, component, choice);
                    self.declare(root)?;
                    place
                }
            });
        }
        Ok(places)
    }

    /// Joins the guest's scalars into the bits that the IL has in their components.
    fn gather(&self, file: File, places: &[Place], wanted: ScalarKind) -> Result<Expression> {
        let together = |a: &Place, b: &Place| match (a, b) {
            (Place::Row { path: a, .. }, Place::Row { path: b, .. }) => a == b,
            _ => false,
        };
        let parts = places.chunk_by(together).map(|run| {
            let Place::Row { path, ty, .. } = &run[0] else { return Ok(Expression::literal(wanted, &[0])) };
            let rows = run
                .iter()
                .filter_map(|place| if let Place::Row { row, .. } = place { Some(*row) } else { None });
            let declared =
                Expression::whole(path.to_string(), ty.kind(), ty.rows()).pick(&rows.collect::<Few<_>>());
            let held = match (ty.kind(), self.shader.dialect.encoding(ty.kind())) {
                (ScalarKind::Bool, _) if file == File::Block => Int,
                (_, Encoding::Float) => Float,
                (kind, _) => self.require("32-bit integers").map(|()| kind)?,
            };
            Ok(declared.converted(held).cast(wanted))
        });
        join_all(parts)
    }

    /// Some components of a register. `is_integer` says which variable a temporary or an output lies in.
    pub fn components(
        &mut self,
        register: Register,
        is_integer: bool,
        components: &[usize],
        wanted: ScalarKind,
    ) -> Result<Expression> {
        if let Some(last_color) = (register.file == File::Input).then(|| self.last_color(register)).flatten()
        {
            return Ok(last_color?.pick(components).cast(wanted));
        }
        let is_integer = match register.file {
            File::Input | File::Uniform | File::Block | File::Sampler => {
                let gather = &mut |writer: &mut Self, places: Vec<Place>| {
                    writer.gather(register.file, &places, wanted)
                };
                return self.at_places(register, components, gather);
            }
            File::Constant => {
                let array = self.arrays.find(File::Constant, register.index).expect("it is indexed");
                let is_odd = |array: &[[u32; 4]]| !array.as_flattened().iter().all(|&bits| is_ordinary(bits));
                let is_declared =
                    |integer| self.registers.contains_key(&(File::Constant, array.start, integer));
                wanted != Float
                    || !is_declared(false)
                        && self.version != GlslVersion::Desktop120
                        && (is_declared(true) || is_odd(&self.shader.constants[array.clone()]))
            }
            File::Temp | File::Output | File::Address => is_integer,
        };
        Ok(self.own_register(register, is_integer)?.pick(components).cast(wanted))
    }

    fn literal(&self, kind: ScalarKind, bits: &[u32]) -> Expression {
        match kind == Float
            && self.version != GlslVersion::Desktop120
            && !bits.iter().all(|&it| is_ordinary(it))
        {
            true => Expression::literal(ScalarKind::Uint, bits).cast(Float),
            false => Expression::literal(kind, bits),
        }
    }

    /// These lanes of one of an instruction's sources, side by side.
    pub fn source(
        &mut self,
        index: usize,
        number: usize,
        lanes: &[usize],
        wanted: ScalarKind,
    ) -> Result<Expression> {
        let source = self.shader.instructions[index].sources[number];
        if let Some(values) = source.constant_value(&self.shader.constants) {
            return Ok(
                self.literal(wanted, &lanes.iter().map(|&lane| values[lane].to_bits()).collect::<Few<_>>())
            );
        }
        // Only a `SWZ` has more than one run.
        let treatment =
            |lane: usize| (source.swizzle[lane].component().is_some(), source.negate >> lane & 1 == 1);
        let runs = lanes.chunk_by(|&a, &b| treatment(a) == treatment(b)).map(|run| {
            let Some(components): Option<Few<_>> =
                run.iter().map(|&lane| source.swizzle[lane].component()).collect()
            else {
                let numbers = source.value_from([0.0; 4]);
                return Ok(Expression::literal(
                    wanted,
                    &run.iter().map(|&lane| numbers[lane].to_bits()).collect::<Few<_>>(),
                ));
            };
            let value = self.components(
                source.register,
                self.integers.in_source(index, number),
                &components,
                wanted,
            )?;
            Ok(with_modifiers(value, source, treatment(run[0]).1))
        });
        join_all(runs)
    }

    /// Stores the lanes of `value` in the components that an instruction writes.
    pub fn store(&mut self, index: usize, value: Expression) -> Result<()> {
        let (register, mask) = self.shader.instructions[index].writes().expect("it has a destination");
        if register.file == File::Output {
            self.declare(self.places.find(register, Mask::from_bits(mask).lowest(), None).0)?;
        }
        let lanes: Few<usize> = Mask::from_bits(mask).iter().collect();
        let target = self.own_register(register, self.integers.in_destination(index))?.pick(&lanes);
        self.assign(&target.text, &value.cast(target.kind).text)
    }

    pub fn register_declarations(&self) -> String {
        let declare = |(&(file, first, is_integer), &length): (&(File, usize, bool), &Option<usize>)| {
            let (kind, name) = (held_as(is_integer), self.variable_name(file, first, is_integer));
            let ty = type_name(kind, 4);
            match length {
                None => [ty, " ", &name, " = ", zero(is_integer), ";\n"].concat(),
                Some(length) if file == File::Constant => {
                    let elements = self.shader.constants[first..][..length].iter();
                    let elements: Vec<_> =
                        elements.map(|bits| Expression::literal(kind, bits).text).collect();
                    format!(
                        "const {ty} {name}[{length}] = {ty}[{length}](\n    {});\n",
                        elements.join(",\n    ")
                    )
                }
                Some(length) => format!("{ty} {name}[{length}];\n"),
            }
        };
        self.registers.iter().map(declare).chain(self.flow_declarations()).collect()
    }

    /// The statements that give the arrays their first values.
    pub fn array_clearing(&self) -> String {
        let each = self.names.get("element");
        let arrays = self.registers.iter().filter(|((file, ..), _)| *file != File::Constant);
        let clear = |(&(file, first, is_integer), length): (&(File, usize, bool), &Option<usize>)| {
            let (name, length) = (self.variable_name(file, first, is_integer), (*length)?);
            let zero = zero(is_integer);
            Some(format!("    for (int {each} = 0; {each} < {length}; {each}++) {name}[{each}] = {zero};\n"))
        };
        arrays.filter_map(clear).collect()
    }
}

/// A copy may move a negated float beside an integer, which no arithmetic on floats may touch.
fn with_modifiers(mut value: Expression, source: Source, is_negated: bool) -> Expression {
    let (kind, bits) = (value.kind, |kind, bits| Expression::literal(kind, &[bits]));
    if source.absolute {
        value = if kind == Float {
            Expression::call("abs", &[value])
        } else {
            value.infix("&", &bits(kind, !Bits::SIGN))
        };
    }
    if is_negated {
        value = if kind == Float { value.prefixed("-") } else { value.infix("^", &bits(kind, Bits::SIGN)) };
    }
    value
}

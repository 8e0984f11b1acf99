//! A fragment shader's colours: the built-in ones, second ones for blending, and those that it reads back.

use super::expression::{Expression, type_name};
use super::names::last_color_sampler;
use super::{GlslVersion, Result, Writer};
use crate::ScalarKind;
use crate::bits::Encoding;
use crate::emit::built_ins::Port;
use crate::il::{BuiltIn, File, Register, Variable};

/// What a type's name starts with if it is of this kind, as in `uvec4` and `usampler2D`.
fn type_prefix(kind: ScalarKind) -> &'static str {
    type_name(kind, 4).strip_suffix("vec4").expect("it is a vector")
}

impl Writer<'_> {
    /// The name and the length of the output that stands for a built-in colour.
    fn stand_in(&self, variable: &Variable) -> (String, usize) {
        let is_second = variable.is_second_color();
        let ports = self.outputs.iter().map(|(_, output)| output.port);
        let buffers = ports.filter(|port| {
            if is_second { matches!(port, Port::SecondColor(_)) } else { matches!(port, Port::Color(_)) }
        });
        (self.names.get(if is_second { "secondaryFragColor" } else { "fragColor" }), buffers.count())
    }

    pub fn built_in_color_declaration(&self, variable: &Variable) -> String {
        let (name, length) = self.stand_in(variable);
        let index = if variable.is_second_color() { ", index = 1" } else { "" };
        let brackets = if length > 1 { format!("[{length}]") } else { String::new() };
        format!("layout(location = 0{index}) out vec4 {name}{brackets};\n")
    }

    /// Sets the draw buffers that one register goes to, for a colour that is built into the guest's language or the host's.
    pub fn copy_built_in_color(&mut self, variable: &Variable, index: u16, value: Expression) -> Result<()> {
        let padding = [0.0, 0.0, 0.0, 1.0].into_iter().skip(value.width).map(Expression::float);
        let value = Expression::join([value].into_iter().chain(padding).collect());
        let buffers: Vec<u32> = match variable.built_in() {
            Some(BuiltIn::FragColor) => {
                let copies = self.outputs.iter().filter(|(_, output)| output.held_in == index);
                copies.filter_map(|(_, output)| output.port.location()).collect()
            }
            _ => self.outputs.port(index).and_then(Port::location).into_iter().collect(),
        };
        let (name, is_array) = match self.version {
            GlslVersion::Desktop120 => ("gl_FragData".into(), true),
            _ => {
                let (name, length) = self.stand_in(variable);
                (name, length > 1)
            }
        };
        buffers.into_iter().try_for_each(|buffer| {
            let subscript = if is_array { format!("[{buffer}]") } else { String::new() };
            self.line(&format!("{name}{subscript} = {};", value.text))
        })
    }

    /// Few hosts have framebuffer fetch, so each last colour is read from a texture, into a register of the output's own.
    pub fn last_color(&mut self, register: Register) -> Option<Result<Expression>> {
        let input =
            self.inputs.get(register.index).filter(|input| matches!(input.port, Port::LastColor(_)))?;
        let is_integer = input.encoding != Encoding::Float;
        Some(self.require("framebuffer fetch").and_then(|()| self.own_register(register, is_integer)))
    }

    /// The statements that fill those registers.
    pub fn fetch_last_colors(&mut self) -> Result<()> {
        let inputs = self.inputs.last_colors_read(self.shader);
        let fetched: Vec<_> = inputs.map(|(index, buffer, input)| (index, buffer, input.kind())).collect();
        for (index, buffer, kind) in fetched {
            let sampler = last_color_sampler(buffer, kind);
            let precision = if self.version == GlslVersion::Es300 { "highp " } else { "" };
            self.declared
                .last_colors
                .insert(format!("uniform {precision}{}sampler2D {sampler};\n", type_prefix(kind)));
            let texel =
                Expression::whole(format!("texelFetch({sampler}, ivec2(gl_FragCoord.xy), 0)"), kind, 4);
            let target = self.own_register(Register::new(File::Input, index), kind != ScalarKind::Float)?;
            self.assign(&target.text, &texel.cast(target.kind).text)?;
        }
        Ok(())
    }
}

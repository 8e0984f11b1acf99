//! Program objects: attaching, linking and reflection.

use crate::boundary::{In, Out, Result, natural, require, text_room};
use crate::context::Context;
use crate::draw::Executable;
use crate::enums::*;
use crate::names::Handle;
use crate::shaders::ShaderOrProgram;
use esslc::{BasicType, Options, UniformStore};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Program {
    /// By stage.
    shaders: [Option<Handle<ShaderOrProgram>>; 2],
    bindings: BTreeMap<String, u32>,
    /// From the last link that succeeded. If a later one fails, this serves for as long as the program is current.
    pub executable: Option<Executable>,
    is_linked: bool,
    is_valid: bool,
    log: String,
}

/// The name, array size and type of an active attribute or uniform.
type Active<'a> = (&'a str, u32, BasicType);

impl Program {
    fn link(&mut self, options: &Options) {
        (self.is_linked, self.is_valid) = (false, false);
        let shaders = self.shaders.each_ref().map(|object| object.as_ref()?.shader().ok());
        let [Some(vertex), Some(fragment)] = shaders.each_ref().map(|it| it.as_ref()?.compiled.as_ref())
        else {
            self.log =
                "ERROR: a program needs a vertex shader and a fragment shader that have compiled\n".into();
            return;
        };
        let bindings: Vec<_> = self.bindings.iter().map(|(name, &index)| (name.as_str(), index)).collect();
        let outcome = esslc::link(vertex, fragment, &bindings, options);
        self.log = outcome.info_log(false);
        if let Some(program) = outcome.value {
            (self.executable, self.is_linked) = (Some(Executable::new(&program)), true);
        }
    }

    /// The uniforms, and through them the reflection, if the last link succeeded.
    pub fn linked(&self) -> Result<&UniformStore> {
        self.executable.as_ref().filter(|_| self.is_linked).map(|it| &it.uniforms).ok_or(GL_INVALID_OPERATION)
    }

    fn attributes(&self) -> impl Iterator<Item = Active<'_>> {
        let attributes = self.linked().map_or(&[][..], |it| it.program().attributes());
        attributes.iter().map(|it| (it.name.as_str(), 1, it.ty))
    }

    fn uniforms(&self) -> impl Iterator<Item = Active<'_>> {
        let uniforms = self.linked().map_or(&[][..], |it| it.program().uniforms());
        uniforms.iter().map(|it| (it.name.as_str(), it.size, it.ty))
    }
}

pub fn with_program<T>(gl: &Context, name: u32, call: impl FnOnce(&mut Program) -> Result<T>) -> Result<T> {
    call(&mut *gl.shared.shaders.get(name)?.program()?)
}

fn longest_name<'a>(list: impl Iterator<Item = Active<'a>>) -> usize {
    list.map(|(name, ..)| text_room(name.as_bytes())).max().unwrap_or(0)
}

fn describe(
    active: Option<Active>,
    room: i32,
    length: Out<i32>,
    size: Out<u32>,
    ty: Out<u32>,
    name: Out<u8>,
) -> Result {
    let active = active.ok_or(GL_INVALID_VALUE)?;
    name.set_text(active.0.as_bytes(), room, length)?;
    size.set(active.1);
    ty.set(active.2.gl_enum());
    Ok(())
}

entry_points! { with_context;
    fn glCreateProgram(gl) -> u32 { gl.shared.shaders.create(ShaderOrProgram::Program(Box::default())) }
    fn glIsProgram(gl, name: u32) -> bool { with_program(gl, name, |_| Ok(())).is_ok() }
    fn glLinkProgram(gl, name: u32) { gl.shared.shaders.get(name)?.program()?.link(&gl.options) }

    fn glDeleteProgram(gl, name: u32) {
        if name != 0 {
            gl.shared.shaders.get(name)?.program()?;
            gl.shared.shaders.delete(name);
        }
    }

    fn glAttachShader(gl, program: u32, shader: u32) {
        let (program, shader) = (gl.shared.shaders.get(program)?, gl.shared.shaders.get(shader)?);
        let stage = shader.shader()?.stage;
        let attached = &mut program.program()?.shaders[stage as usize];
        require(attached.is_none(), GL_INVALID_OPERATION)?;
        *attached = Some(shader);
    }

    fn glDetachShader(gl, program: u32, shader: u32) {
        let (program, shader) = (gl.shared.shaders.get(program)?, gl.shared.shaders.get(shader)?);
        let stage = shader.shader()?.stage;
        program.program()?.shaders[stage as usize].take_if(|it| it.name == shader.name).ok_or(GL_INVALID_OPERATION)?;
    }

    fn glBindAttribLocation(gl, program: u32, index: u32, name: In<u8>) {
        require((index as usize) < gl.attributes.len(), GL_INVALID_VALUE)?;
        require(!name.text().starts_with(b"gl_"), GL_INVALID_OPERATION)?;
        gl.shared.shaders.get(program)?.program()?.bindings.insert(name.name().into(), index);
    }

    fn glUseProgram(gl, name: u32) {
        let program = (name != 0).then(|| gl.shared.shaders.get(name)).transpose()?;
        if let Some(program) = &program {
            program.program()?.linked()?;
        }
        gl.program = program;
    }

    fn glValidateProgram(gl, name: u32) {
        let object = gl.shared.shaders.get(name)?;
        let mut program = object.program()?;
        let fault = match program.linked().map(UniformStore::validate) {
            Ok(Ok(())) => "",
            Ok(Err(_)) => "ERROR: samplers of different types use one texture unit\n",
            Err(_) => "ERROR: the program is not linked\n",
        };
        (program.is_valid, program.log) = (fault.is_empty(), fault.into());
    }

    fn glGetProgramiv(gl, name: u32, parameter: u32, out: Out<i32>) {
        let object = gl.shared.shaders.get(name)?;
        let program = object.program()?;
        out.set(match parameter {
            GL_DELETE_STATUS => gl.shared.shaders.is_deleted(name).into(),
            GL_LINK_STATUS => program.is_linked.into(),
            GL_VALIDATE_STATUS => program.is_valid.into(),
            GL_INFO_LOG_LENGTH => text_room(program.log.as_bytes()),
            GL_ATTACHED_SHADERS => program.shaders.iter().flatten().count(),
            GL_ACTIVE_ATTRIBUTES => program.attributes().count(),
            GL_ACTIVE_ATTRIBUTE_MAX_LENGTH => longest_name(program.attributes()),
            GL_ACTIVE_UNIFORMS => program.uniforms().count(),
            GL_ACTIVE_UNIFORM_MAX_LENGTH => longest_name(program.uniforms()),
            _ => return Err(GL_INVALID_ENUM),
        } as i32)
    }

    fn glGetProgramInfoLog(gl, name: u32, room: i32, length: Out<i32>, out: Out<u8>) {
        with_program(gl, name, |it| out.set_text(it.log.as_bytes(), room, length))?
    }
    fn glGetAttachedShaders(gl, name: u32, room: i32, count: Out<i32>, out: Out<u32>) {
        let shaders = gl.shared.shaders.get(name)?.program()?.shaders.clone();
        count.set(out.write(shaders.iter().flatten().map(|shader| shader.name).take(natural(room)?)));
    }

    fn glGetActiveAttrib(
        gl, program: u32, index: u32, room: i32, length: Out<i32>, size: Out<u32>, ty: Out<u32>, name: Out<u8>,
    ) {
        with_program(gl, program, |it| describe(it.attributes().nth(index as usize), room, length, size, ty, name))?
    }
    fn glGetActiveUniform(
        gl, program: u32, index: u32, room: i32, length: Out<i32>, size: Out<u32>, ty: Out<u32>, name: Out<u8>,
    ) {
        with_program(gl, program, |it| describe(it.uniforms().nth(index as usize), room, length, size, ty, name))?
    }

    fn glGetAttribLocation(gl, program: u32, name: In<u8>) -> i32 | -1 {
        let location = with_program(gl, program, |it| Ok(it.linked()?.program().attrib_location(name.name())))?;
        location.map_or(-1, |location| location as i32)
    }
    fn glGetUniformLocation(gl, program: u32, name: In<u8>) -> i32 | -1 {
        with_program(gl, program, |it| Ok(it.linked()?.program().uniform_location(name.name())))?.unwrap_or(-1)
    }
}

//! Shader objects, and the names that they share with programs.

use crate::boundary::{In, Out, Result, natural, require, text_room};
use crate::enums::*;
use crate::names::{Handle, Names, Object};
use crate::programs::Program;
use esslc::{Precision, ScalarKind, Stage};
use rustc_hash::FxHashMap;
use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};

pub struct Shader {
    pub stage: Stage,
    sources: Vec<Vec<u8>>,
    pub compiled: Option<esslc::Shader>,
    log: String,
}

pub enum ShaderOrProgram {
    Shader(Box<Shader>),
    Program(Box<Program>),
}

impl Object<ShaderOrProgram> {
    pub fn shader(&self) -> Result<RefMut<'_, Shader>> {
        let shader = RefMut::filter_map(self.borrow_mut(), |object| match object {
            ShaderOrProgram::Shader(shader) => Some(&mut **shader),
            ShaderOrProgram::Program(_) => None,
        });
        shader.map_err(|_| GL_INVALID_OPERATION)
    }

    pub fn program(&self) -> Result<RefMut<'_, Program>> {
        let program = RefMut::filter_map(self.borrow_mut(), |object| match object {
            ShaderOrProgram::Program(program) => Some(&mut **program),
            ShaderOrProgram::Shader(_) => None,
        });
        program.map_err(|_| GL_INVALID_OPERATION)
    }
}

/// Unlike any other object, a deleted shader or program keeps its name for as long as it is attached or current.
#[derive(Default)]
pub struct ShaderNames {
    names: Names<ShaderOrProgram>,
    deleted: RefCell<FxHashMap<u32, Weak<Object<ShaderOrProgram>>>>,
}

impl ShaderNames {
    pub fn create(&self, object: ShaderOrProgram) -> u32 {
        let name = self.names.reserve();
        self.names.get_or_create(name, || object);
        name
    }

    pub fn get(&self, name: u32) -> Result<Handle<ShaderOrProgram>> {
        let lingering = || self.deleted.borrow().get(&name)?.upgrade();
        self.names.get(name).or_else(lingering).ok_or(GL_INVALID_VALUE)
    }

    pub fn delete(&self, name: u32) {
        let mut deleted = self.deleted.borrow_mut();
        // Sweeping only a full table keeps the time linear.
        if deleted.len() == deleted.capacity() {
            deleted.retain(|_, object| object.strong_count() > 0);
            let lingering = deleted.len();
            deleted.reserve(lingering);
        }
        deleted.extend(self.names.remove(name).map(|object| (name, Rc::downgrade(&object))));
    }

    pub fn is_deleted(&self, name: u32) -> bool {
        self.names.get(name).is_none()
    }
}

fn stage(ty: u32) -> Result<Stage> {
    match ty {
        GL_VERTEX_SHADER => Ok(Stage::Vertex),
        GL_FRAGMENT_SHADER => Ok(Stage::Fragment),
        _ => Err(GL_INVALID_ENUM),
    }
}

entry_points! { with_context;
    fn glCreateShader(gl, ty: u32) -> u32 {
        let shader = Shader { stage: stage(ty)?, sources: Vec::new(), compiled: None, log: String::new() };
        gl.shared.shaders.create(ShaderOrProgram::Shader(Box::new(shader)))
    }

    fn glIsShader(gl, name: u32) -> bool { gl.shared.shaders.get(name).is_ok_and(|it| it.shader().is_ok()) }

    fn glDeleteShader(gl, name: u32) {
        if name != 0 {
            gl.shared.shaders.get(name)?.shader()?;
            gl.shared.shaders.delete(name);
        }
    }

    fn glShaderSource(gl, name: u32, count: i32, strings: In<In<u8>>, lengths: In<i32>) {
        let object = gl.shared.shaders.get(name)?;
        let (mut shader, strings) = (object.shader()?, strings.needed(natural(count)?)?);
        let source = |(index, string): (usize, &In<u8>)| match lengths.slice(strings.len()).map(|all| all[index]) {
            Some(length @ 0..) => string.needed(length as usize).map(Vec::from),
            _ => Ok(string.text().to_vec()),
        };
        shader.sources = strings.iter().enumerate().map(source).collect::<Result<_>>()?;
    }

    fn glCompileShader(gl, name: u32) {
        let object = gl.shared.shaders.get(name)?;
        let mut shader = object.shader()?;
        let outcome = esslc::compile(shader.stage, &shader.sources, &gl.options);
        (shader.log, shader.compiled) = (outcome.info_log(false), outcome.value);
    }

    fn glReleaseShaderCompiler(_) {}
    // There is no binary format, so this fails whatever its arguments.
    fn glShaderBinary(_) { Err(GL_INVALID_ENUM)? }

    fn glGetShaderiv(gl, name: u32, parameter: u32, out: Out<u32>) {
        let object = gl.shared.shaders.get(name)?;
        let shader = object.shader()?;
        out.set(match parameter {
            GL_SHADER_TYPE if shader.stage == Stage::Vertex => GL_VERTEX_SHADER,
            GL_SHADER_TYPE => GL_FRAGMENT_SHADER,
            GL_DELETE_STATUS => gl.shared.shaders.is_deleted(name).into(),
            GL_COMPILE_STATUS => shader.compiled.is_some().into(),
            GL_INFO_LOG_LENGTH => text_room(shader.log.as_bytes()) as u32,
            GL_SHADER_SOURCE_LENGTH if shader.sources.is_empty() => 0,
            GL_SHADER_SOURCE_LENGTH => shader.sources.concat().len() as u32 + 1,
            _ => return Err(GL_INVALID_ENUM),
        })
    }

    fn glGetShaderInfoLog(gl, name: u32, room: i32, length: Out<i32>, out: Out<u8>) {
        out.set_text(gl.shared.shaders.get(name)?.shader()?.log.as_bytes(), room, length)?
    }
    fn glGetShaderSource(gl, name: u32, room: i32, length: Out<i32>, out: Out<u8>) {
        out.set_text(&gl.shared.shaders.get(name)?.shader()?.sources.concat(), room, length)?
    }

    fn glGetShaderPrecisionFormat(gl, ty: u32, name: u32, range: Out<i32>, bits: Out<i32>) {
        require(matches!(name, GL_LOW_FLOAT..=GL_HIGH_INT), GL_INVALID_ENUM)?;
        let kind = if name < GL_LOW_INT { ScalarKind::Float } else { ScalarKind::Int };
        let precision = [Precision::Low, Precision::Medium, Precision::High][(name - GL_LOW_FLOAT) as usize % 3];
        let format = gl.options.precision_format(stage(ty)?, kind, precision);
        range.write(format.range.map(i32::from));
        bits.set(format.precision.into());
    }
}

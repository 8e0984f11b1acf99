//! The entry point, which stands between Vulkan's conventions and those of OpenGL ES.

use super::module::{Id, Module, Value};
use super::{Writer, held_as};
use crate::emit::built_ins::{BuiltInPort, Conversion, Port};
use crate::emit::errors::{inexpressible, too_large};
use crate::emit::ports::{MAX_PORTS, PortRegister, Ports};
use crate::il::{BuiltIn, File, Mask, Register, Source};
use crate::{Diagnostic, ScalarKind, Stage};
use spirv::{Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use std::cell::LazyCell;

/// The attributes, and the varyings, that every device has.
const PORTABLE_LOCATIONS: u32 = 16;

impl Port {
    /// How many lanes its SPIR-V variable has.
    fn width(self) -> usize {
        match self {
            Port::BuiltIn(built_in) => built_in.ty.rows(),
            _ => 4,
        }
    }

    fn conversion(self) -> Conversion {
        match self {
            Port::BuiltIn(built_in) => built_in.conversion,
            _ => Conversion::Copy,
        }
    }
}

impl PortRegister<'_> {
    /// The kind of its SPIR-V variable.
    fn variable_kind(&self) -> ScalarKind {
        if self.port.conversion() == Conversion::Facing { ScalarKind::Bool } else { self.kind() }
    }
}

impl Writer<'_> {
    pub fn entry_point(&mut self, inputs: &Ports, outputs: &Ports) -> Result<(), Diagnostic> {
        let (shader, options) = (self.shader, self.options);
        // What nothing reads must not take a location that a device lacks, or an attachment.
        let read = LazyCell::new(|| shader.components_named(File::Input));
        let is_kept = |(index, input): &(u16, &PortRegister)| {
            !matches!(input.port, Port::Location(PORTABLE_LOCATIONS..) | Port::LastColor(_))
                || read[usize::from(*index)] != 0
        };
        if inputs.iter().filter(is_kept).count().max(outputs.iter().count()) > MAX_PORTS {
            return Err(too_large("SPIR-V"));
        }
        let (function, mut interface) = (self.module.id(), Vec::new());
        self.module.begin_function();
        for (index, input) in inputs.iter().filter(is_kept) {
            let given = if let Port::LastColor(buffer) = input.port {
                self.last_color(buffer, input.variable_kind(), &input.name())
            } else {
                let variable = self.port_variable(input, StorageClass::Input);
                interface.push(variable);
                self.module.load(variable, input.variable_kind(), input.port.width())
            };
            // Only a shader that reads y need be told the height.
            let is_y_unread = options.flip_y
                && input.port.conversion() == Conversion::WindowY
                && !Mask::from_bits(read[usize::from(index)]).contains(1);
            let value = if is_y_unread { given } else { self.convert(given, input.port.conversion())? };
            let held = held_as(self.integers.in_port(File::Input, index));
            self.write(Register::new(File::Input, index), held, Mask::first(value.width), value);
        }
        if !self.functions.is_empty() {
            self.call(0);
        }
        self.kill_if_discarded();
        for (_, output) in outputs.iter() {
            let variable = self.port_variable(output, StorageClass::Output);
            let source = Source::new(Register::new(File::Output, output.held_in));
            let held = held_as(self.integers.in_port(File::Output, output.held_in));
            let value = self.read(source, held, Mask::first(output.port.width()), output.variable_kind());
            let value = self.convert(value, output.port.conversion())?;
            self.module.store(variable, value);
            interface.push(variable);
        }
        let writes = |built_in| outputs.has(Port::of(built_in, 0));
        if options.always_write_point_size && shader.stage == Stage::Vertex && !writes(BuiltIn::PointSize) {
            interface.push(self.default_point_size());
        }
        self.module.end_function(function, "main");

        let writes_depth = writes(BuiltIn::FragDepth);
        let fragment_modes = [ExecutionMode::OriginUpperLeft, ExecutionMode::DepthReplacing];
        let (model, modes) = match shader.stage {
            Stage::Vertex => (ExecutionModel::Vertex, &[][..]),
            Stage::Fragment => (ExecutionModel::Fragment, &fragment_modes[..1 + usize::from(writes_depth)]),
        };
        self.module.entry_point(model, function, &interface, modes);
        Ok(())
    }

    fn port_variable(&mut self, register: &PortRegister, class: StorageClass) -> Id {
        let (decoration, value) = match register.port {
            Port::Location(n) | Port::Color(n) | Port::SecondColor(n) | Port::LastColor(n) => {
                (Decoration::Location, n)
            }
            Port::BuiltIn(BuiltInPort { spirv, .. }) => (Decoration::BuiltIn, spirv as u32),
        };
        let module = &mut self.module;
        let ty = module.vector_type(register.variable_kind(), register.port.width());
        let variable = module.variable(class, ty, None, &register.name());
        module.decorate(variable, decoration, Some(value));
        if matches!(register.port, Port::SecondColor(_)) {
            module.decorate(variable, Decoration::Index, Some(1));
        }
        // Precision may differ between the stages, but the decorations of a varying's two ends may not.
        let is_varying = (self.shader.stage == Stage::Vertex) == (class == StorageClass::Output);
        if decoration == Decoration::Location
            && !is_varying
            && register.is_relaxed()
            && self.options.relaxed_precision
        {
            module.decorate(variable, Decoration::RelaxedPrecision, None);
        }
        if is_varying
            && class == StorageClass::Output
            && (register.is_invariant() || self.shader.invariant_outputs)
        {
            module.decorate(variable, Decoration::Invariant, None);
        }
        for (holds, decoration) in
            [(register.is_flat(), Decoration::Flat), (register.is_centroid(), Decoration::Centroid)]
        {
            if holds {
                module.decorate(variable, decoration, None);
            }
        }
        variable
    }

    fn convert(&mut self, value: Value, conversion: Conversion) -> Result<Value, Diagnostic> {
        let (module, options) = (&mut self.module, self.options);
        Ok(match (conversion, options.flip_y) {
            (Conversion::Copy, _) | (Conversion::WindowY, false) | (Conversion::FlipT, true) => value,
            (Conversion::Facing, true) if !options.keep_facing => {
                let is_front = module.bool_op(Op::LogicalNot, &[value.id]);
                module.truths_as_floats(is_front)
            }
            (Conversion::Facing, _) => module.truths_as_floats(value),
            (Conversion::WindowY, true) => {
                let height = framebuffer_height(module, options.height_offset)?;
                let [x, y, rest] = [&[0][..], &[1], &[2, 3]].map(|picks| module.pick(value, picks));
                let y = module.lanewise(Op::FSub, &[height, y]);
                module.join(&[x, y, rest])
            }
            (Conversion::FlipT, false) => {
                let [scale, offset] = [[1.0, -1.0], [0.0, 1.0]].map(|values| module.floats(&values));
                module.multiply_add(value, scale, offset)
            }
            (Conversion::Clamp, _) => module.clamp(value, 1.0),
            (Conversion::Clip, flips) => {
                let [mut xy, mut z, w] = [&[0, 1][..], &[2], &[3]].map(|picks| module.pick(value, picks));
                if flips {
                    let signs = module.floats(&[1.0, -1.0]);
                    xy = module.lanewise(Op::FMul, &[xy, signs]);
                }
                if options.remap_depth {
                    let (sum, half) = (module.lanewise(Op::FAdd, &[z, w]), module.splat(0.5, 1));
                    z = module.lanewise(Op::FMul, &[sum, half]);
                }
                module.join(&[xy, z, w])
            }
        })
    }

    fn default_point_size(&mut self) -> Id {
        let module = &mut self.module;
        let (ty, one) = (module.float_type(1), module.splat(1.0, 1));
        let variable = module.variable(StorageClass::Output, ty, None, BuiltIn::PointSize.name());
        module.decorate(variable, Decoration::BuiltIn, Some(spirv::BuiltIn::PointSize as u32));
        module.store(variable, one);
        variable
    }
}

/// Declares the push constant, and reads it.
fn framebuffer_height(module: &mut Module, offset: u32) -> Result<Value, Diagnostic> {
    if !offset.is_multiple_of(4) {
        return Err(inexpressible(format!(
            "the height cannot lie at byte {offset}, which is no multiple of 4"
        )));
    }
    let float = module.float_type(1);
    let ty = module.block_type("Framebuffer", &[float]);
    module.member(ty, 0, "height", offset);
    let path = [module.variable(StorageClass::PushConstant, ty, None, "framebuffer"), module.int(0)];
    let pointer = module.pointer_type(StorageClass::PushConstant, float);
    let pointer = module.op(Op::AccessChain, pointer, &path);
    Ok(module.load(pointer, ScalarKind::Float, 1))
}

//! The entry point, which stands between Vulkan's conventions and those of OpenGL ES.

use super::module::{Id, Value};
use super::{SpirvOptions, Writer};
use crate::emit::layout::{MAX_PORTS, Port, Ports, Slot};
use crate::emit::too_large;
use crate::il::{File, Register, Source, Storage};
use crate::{Diagnostic, Stage};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

/// The attributes, and the varyings, that every device has.
const PORTABLE_LOCATIONS: u32 = 16;

impl Writer<'_> {
    pub fn entry_point(&mut self, options: &SpirvOptions) -> Result<(), Diagnostic> {
        let shader = self.shader;
        let (inputs, outputs) =
            (Ports::new(shader, Storage::Input)?, Ports::outputs(shader, options.draw_buffers)?);
        // What nothing reads must not take a location that a device lacks.
        let read = shader.components_named(File::Input);
        let is_kept = |(register, slot): &(u16, &Slot)| {
            read[usize::from(*register)] != 0 || !matches!(slot.port, Port::Location(PORTABLE_LOCATIONS..))
        };
        if inputs.iter().filter(is_kept).count().max(outputs.iter().count()) > MAX_PORTS {
            return Err(too_large("SPIR-V"));
        }
        let (function, mut interface) = (self.module.id(), Vec::new());
        self.module.begin_function();
        for (register, slot) in inputs.iter().filter(is_kept) {
            let variable = self.port(slot, StorageClass::Input);
            let value = self.input(slot.port, variable);
            self.write(Register::new(File::Input, register), (1 << value.width) - 1, value);
            interface.push(variable);
        }
        if !self.functions.is_empty() {
            self.call(0);
        }
        self.kill_if_discarded();
        for (_, slot) in outputs.iter() {
            let variable = self.port(slot, StorageClass::Output);
            let value = self.output(slot.port, Source::new(Register::new(File::Output, slot.register)));
            self.module.store(variable, value);
            interface.push(variable);
        }
        let writes = |port| outputs.iter().any(|(_, slot)| slot.port == port);
        if options.always_write_point_size && shader.stage == Stage::Vertex && !writes(Port::PointSize) {
            interface.push(self.default_point_size());
        }
        self.module.end_function(function, "main");

        let writes_depth = writes(Port::FragDepth);
        let fragment_modes = [ExecutionMode::OriginUpperLeft, ExecutionMode::DepthReplacing];
        let (model, modes) = match shader.stage {
            Stage::Vertex => (ExecutionModel::Vertex, &[][..]),
            Stage::Fragment => (ExecutionModel::Fragment, &fragment_modes[..1 + usize::from(writes_depth)]),
        };
        self.module.entry_point(model, function, &interface, modes);
        Ok(())
    }

    fn port(&mut self, slot: &Slot, class: StorageClass) -> Id {
        let module = &mut self.module;
        let built_in = |built_in: BuiltIn| (Decoration::BuiltIn, built_in as u32);
        let ((decoration, value), ty) = match slot.port {
            Port::Location(location) | Port::Color(location) => {
                ((Decoration::Location, location), module.float_type(4))
            }
            Port::Position => (built_in(BuiltIn::Position), module.float_type(4)),
            Port::PointSize => (built_in(BuiltIn::PointSize), module.float_type(1)),
            Port::FragCoord => (built_in(BuiltIn::FragCoord), module.float_type(4)),
            Port::FrontFacing => (built_in(BuiltIn::FrontFacing), module.bool_type(1)),
            Port::PointCoord => (built_in(BuiltIn::PointCoord), module.float_type(2)),
            Port::FragDepth => (built_in(BuiltIn::FragDepth), module.float_type(1)),
        };
        let variable = module.variable(class, ty, None, &slot.name());
        module.decorate(variable, decoration, Some(value));
        // Precision may differ between the stages, but the decorations of a varying's two ends may not.
        let is_varying = (self.shader.stage == Stage::Vertex) == (class == StorageClass::Output);
        if decoration == Decoration::Location && !is_varying && slot.is_relaxed() {
            module.decorate(variable, Decoration::RelaxedPrecision, None);
        }
        if is_varying
            && class == StorageClass::Output
            && (slot.is_invariant() || self.shader.invariant_outputs)
        {
            module.decorate(variable, Decoration::Invariant, None);
        }
        variable
    }

    fn input(&mut self, port: Port, variable: Id) -> Value {
        let module = &mut self.module;
        match port {
            Port::FrontFacing => {
                let is_front = module.bool_op(Op::Load, &[variable]);
                module.truths_as_floats(is_front)
            }
            // OpenGL ES counts t from the side of higher y, and Vulkan from the side of lower y.
            Port::PointCoord => {
                let given = module.load(variable, 2);
                let [scale, offset] = [[1.0, -1.0], [0.0, 1.0]].map(|values| module.floats(&values));
                let scaled = module.lanewise(Op::FMul, &[given, scale]);
                module.lanewise(Op::FAdd, &[scaled, offset])
            }
            _ => module.load(variable, 4),
        }
    }

    fn output(&mut self, port: Port, register: Source) -> Value {
        match port {
            Port::PointSize => self.read(register, 0b0001),
            // OpenGL ES clamps it, and Vulkan leaves a depth outside 0..=1 undefined.
            Port::FragDepth => {
                let depth = self.read(register, 0b0001);
                self.module.clamp(depth, 1.0)
            }
            // Vulkan clips z to 0..=w where OpenGL ES clips it to -w..=w.
            Port::Position => {
                let position = self.read(register, 0b1111);
                let module = &mut self.module;
                let [xy, z, w] = [&[0, 1][..], &[2], &[3]].map(|picks| module.pick(position, picks));
                let (sum, half) = (module.lanewise(Op::FAdd, &[z, w]), module.splat(0.5, 1));
                let z = module.lanewise(Op::FMul, &[sum, half]);
                module.join(&[xy, z, w])
            }
            _ => self.read(register, 0b1111),
        }
    }

    fn default_point_size(&mut self) -> Id {
        let module = &mut self.module;
        let (ty, one) = (module.float_type(1), module.splat(1.0, 1));
        let variable = module.variable(StorageClass::Output, ty, None, "gl_PointSize");
        module.decorate(variable, Decoration::BuiltIn, Some(BuiltIn::PointSize as u32));
        module.store(variable, one);
        variable
    }
}

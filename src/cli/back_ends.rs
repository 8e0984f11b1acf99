//! The flags that tell the back ends about their host.

use clap::{Args, ValueEnum};
use esslc::Limits;
use esslc::emit::{self, GlslOptions, SpirvOptions};

#[derive(Args, Clone)]
pub struct BackEndArgs {
    /// The version of GLSL to write
    #[arg(long, global = true, value_name = "VERSION", default_value = "330")]
    glsl_version: GlslVersion,
    /// In SPIR-V, give gl_PointSize the value 1 if the shader does not write it
    #[arg(long, global = true)]
    always_write_point_size: bool,
    /// In SPIR-V, move a stage's uniforms, samplers or blocks, or last_colors, such as fragment.samplers=0,8
    #[arg(long, global = true, value_name = "STAGE.KIND=SET,BINDING", value_parser = descriptors)]
    descriptors: Vec<[(String, u32); 2]>,
    /// In SPIR-V, leave clip z from -w to w
    #[arg(long, global = true)]
    no_depth_remap: bool,
    /// In SPIR-V, draw the top row first; gl_FragCoord then needs the height in a push constant
    #[arg(long, global = true)]
    flip_y: bool,
    /// With --flip-y, do not invert gl_FrontFacing
    #[arg(long, global = true, requires = "flip_y")]
    keep_facing: bool,
    /// With --flip-y, the offset of that push constant [default: 0]
    #[arg(long, global = true, value_name = "BYTES", requires = "flip_y")]
    height_offset: Option<u32>,
    /// In SPIR-V, compute lowp and mediump in 32 bits
    #[arg(long, global = true)]
    no_relaxed_precision: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum GlslVersion {
    /// OpenGL 2.1
    #[value(name = "120")]
    Desktop120,
    /// OpenGL 3.3
    #[value(name = "330")]
    Desktop330,
    /// OpenGL ES 3.0 and WebGL 2
    #[value(name = "300es", alias = "300")]
    Es300,
}

impl BackEndArgs {
    pub fn glsl(&self, limits: &Limits) -> GlslOptions {
        let mut options = GlslOptions::default();
        options.draw_buffers = limits.draw_buffers;
        options.version = match self.glsl_version {
            GlslVersion::Desktop120 => emit::GlslVersion::Desktop120,
            GlslVersion::Desktop330 => emit::GlslVersion::Desktop330,
            GlslVersion::Es300 => emit::GlslVersion::Es300,
        };
        options
    }

    pub fn spirv(&self, limits: &Limits) -> SpirvOptions {
        let mut options = SpirvOptions::default();
        options.draw_buffers = limits.draw_buffers;
        options.always_write_point_size = self.always_write_point_size;
        options.remap_depth = !self.no_depth_remap;
        options.flip_y = self.flip_y;
        options.keep_facing = self.keep_facing;
        options.height_offset = self.height_offset.unwrap_or(options.height_offset);
        options.relaxed_precision = !self.no_relaxed_precision;
        for (name, value) in self.descriptors.as_flattened() {
            options.set(name, *value).expect("the name was checked");
        }
        options
    }
}

/// The two options that one flag sets.
fn descriptors(text: &str) -> Result<[(String, u32); 2], &'static str> {
    let (name, numbers) = text.split_once('=').unwrap_or((text, ""));
    let [set, binding] = ["set", "binding"].map(|field| format!("{name}.{field}"));
    if SpirvOptions::default().get(&set).is_none() {
        return Err(
            "expected `vertex` or `fragment`, a dot, and `uniforms`, `samplers` or `blocks`; or `last_colors`",
        );
    }
    let numbers = numbers.split_once(',').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
    let (first, second) =
        numbers.ok_or("expected `=`, a set and a binding, such as fragment.samplers=0,8")?;
    Ok([(set, first), (binding, second)])
}

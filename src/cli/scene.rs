//! What `render` and `trace` share: from the shaders, the scene file and the options, to draws.

use crate::input::{Input, stage_from_name};
use crate::link::{Stages, Unit};
use crate::session::Session;
use crate::{Failure, Result, picture};
use clap::{Args, ValueEnum, ValueHint};
use esslc::exec::{self, Engine};
use esslc::render::{Draw, Image, RenderError, Scene, full_screen_vertex_shader};
use esslc::{Limits, Program, Stage};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct SceneArgs {
    /// A vertex shader, unless a full-screen quad will do, and a fragment shader. Each is source or IL
    #[arg(required = true, value_name = "SHADER", value_hint = ValueHint::FilePath)]
    pub shaders: Vec<PathBuf>,
    /// A JSON file with the size, vertices, uniforms and textures
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scene: Option<PathBuf>,
    /// The picture's size [default: the scene's, or the input's, or 512x512]
    #[arg(long, value_name = "WxH", value_parser = |text: &str| pair(text, &['x', 'X'], "640x480"))]
    size: Option<[u32; 2]>,
    /// Set a uniform, such as tint=1,0.5,0
    #[arg(long = "uniform", value_name = "NAME=NUMBERS", value_parser = uniform)]
    uniforms: Vec<(String, Vec<f32>)>,
    /// Give a sampler a PNG image
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = texture)]
    textures: Vec<(String, PathBuf)>,
    /// A PNG image for the first sampler2D that has no other
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
    /// The filter of --texture and --input images, and of those between filters
    #[arg(long, default_value = "linear")]
    filter: Filter,
    /// Their wrap mode [default: repeat for --texture, else clamp]
    #[arg(long)]
    wrap: Option<Wrap>,
    /// How precisely to compute
    #[arg(long, default_value = "full")]
    precision: Precision,
}

#[derive(Clone, Copy, ValueEnum)]
enum Filter {
    Nearest,
    Linear,
    Mipmap,
}

#[derive(Clone, Copy, ValueEnum)]
enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, ValueEnum)]
enum Precision {
    /// 32-bit floats throughout
    Full,
    /// The least that a phone may give: half floats for mediump, fixed point for lowp
    Minimum,
}

pub fn pair(text: &str, separators: &[char], example: &str) -> std::result::Result<[u32; 2], String> {
    let numbers =
        text.split_once(separators).and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    numbers.ok_or_else(|| format!("expected two whole numbers, such as {example}"))
}

fn uniform(text: &str) -> std::result::Result<(String, Vec<f32>), String> {
    let (name, values) =
        text.split_once('=').ok_or("expected a name, `=` and numbers, such as tint=1,0.5,0")?;
    let number = |word: &str| {
        let word = word.trim();
        word.parse()
            .or_else(|_| word.parse::<bool>().map(f32::from))
            .map_err(|_| format!("{word:?} is not a number"))
    };
    Ok((name.trim().into(), values.split(',').map(number).collect::<std::result::Result<_, _>>()?))
}

fn texture(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("expected a sampler's name, `=` and a file")?;
    Ok((name.trim().into(), path.into()))
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Failure {
        Failure::Other(match error {
            RenderError::Shade(..) => format!("{error} (--limit executed_instructions=N allows more)"),
            _ => error.to_string(),
        })
    }
}

/// One fragment shader, linked.
pub struct Pass {
    pub program: Program,
    /// The vertex shader's source is in the last pass.
    pub stages: Stages,
}

/// All that is read before drawing.
pub struct Setup<'a> {
    args: &'a SceneArgs,
    scene: Scene,
    limits: Limits,
    pub passes: Vec<Pass>,
    pub input: Option<Image>,
    /// Every file read so far.
    pub files: Vec<PathBuf>,
}

impl Setup<'_> {
    pub fn load<'a>(args: &'a SceneArgs, session: &mut Session) -> Result<Setup<'a>> {
        let (passes, limits) = (link_passes(&args.shaders, session)?, session.options.limits.clone());
        let mut scene =
            args.scene.as_ref().map(|path| read_scene(path, &limits)).transpose()?.unwrap_or_default();
        let read_input =
            |path: &PathBuf| picture::read(path, &limits, &mut 0).map_err(|cause| unreadable(path, cause));
        let input = args.input.as_ref().map(read_input).transpose()?;
        if let Some(size) = args.size.or(scene.size()).or(input.as_ref().map(Image::size)) {
            scene.set_size(size);
        }
        for (name, values) in &args.uniforms {
            scene.set_uniform(name, values);
        }
        for (name, path) in &args.textures {
            scene.set_texture(name, path, args.filter(), args.wrap(Wrap::Repeat));
        }
        let names =
            args.uniforms.iter().map(|(name, _)| name).chain(args.textures.iter().map(|(name, _)| name));
        for name in
            names.filter(|name| passes.iter().all(|pass| pass.program.uniform_location(name).is_none()))
        {
            session.warn(&format!("no shader uses a uniform called `{name}`"))?;
        }
        session.flush();
        let files = args.shaders.iter().chain(&args.scene).chain(&args.input).cloned().collect();
        Ok(Setup { args, scene, limits, passes, input, files })
    }

    /// Binds the scene, and the input if there is one, to a pass.
    pub fn draw(&mut self, pass: usize, engine: Engine) -> Result<Draw> {
        let (args, Pass { program, stages }) = (self.args, &self.passes[pass]);
        let engine = match args.precision {
            Precision::Full => engine,
            Precision::Minimum => Engine::MinimumPrecision,
        };
        let mut texels = self.input.as_ref().map_or(0, |input| input.rgba().len() as u64 / 4);
        let mut draw = Draw::new(program, &self.scene, engine, &self.limits, |path| {
            self.files.push(path.into());
            picture::read(path, &self.limits, &mut texels)
        })?;
        if let Some(input) = self.input.take() {
            let name = stages.fragment.as_ref().map_or("the program".into(), |unit| unit.input.name());
            let set = draw.set_input(&input, args.filter(), args.wrap(Wrap::Clamp));
            set.map_err(|error| Failure::Other(format!("{name}: {error}")))?;
        }
        Ok(draw)
    }
}

impl SceneArgs {
    fn filter(&self) -> exec::Filter {
        [exec::Filter::Nearest, exec::Filter::Linear, exec::Filter::Mipmap][self.filter as usize]
    }

    fn wrap(&self, default: Wrap) -> exec::Wrap {
        [exec::Wrap::Repeat, exec::Wrap::Clamp, exec::Wrap::Mirror][self.wrap.unwrap_or(default) as usize]
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Other(format!("cannot read {}: {cause}", path.display()))
}

fn read_scene(path: &Path, limits: &Limits) -> Result<Scene> {
    let mut bytes = Vec::new();
    let most = u64::from(limits.scene_bytes) + 1;
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, error))?;
    let scene = Scene::parse(&bytes, path.parent().unwrap_or(Path::new("")), limits);
    scene.map_err(|error| Failure::Other(format!("{}: {error}", path.display())))
}

/// Links each fragment shader with the one vertex shader, or else with a full-screen quad's.
fn link_passes(paths: &[PathBuf], session: &mut Session) -> Result<Vec<Pass>> {
    let may_filter = |path: &PathBuf| {
        stage_from_name(path) == Some(Stage::Fragment)
            || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("il"))
    };
    let is_pair = paths.len() == 2 && session.stage.is_none() && !paths.iter().all(may_filter);
    let loaded: Vec<_> =
        paths.chunks(if is_pair { 2 } else { 1 }).map(|paths| Stages::load(paths, session)).collect();
    let mut loaded = loaded.into_iter().collect::<Result<Vec<_>>>()?;
    let mut vertex: Option<Unit> = None;
    if loaded.iter().any(|stages| stages.fragment.is_some()) {
        for stages in loaded.extract_if(.., |stages| stages.vertex.is_some() && stages.fragment.is_none()) {
            if std::mem::replace(&mut vertex, stages.vertex).is_some() {
                return Err(Failure::Other("only one vertex shader can be drawn with".into()));
            }
        }
    }
    let mut passes: Vec<Pass> = Vec::new();
    let has_vertex = vertex.is_some();
    for mut stages in loaded {
        match &stages.fragment {
            Some(_) if has_vertex => {
                stages.vertex =
                    vertex.take().or_else(|| passes.iter_mut().find_map(|pass| pass.stages.vertex.take()));
            }
            Some(fragment) if stages.vertex.is_none() => {
                stages.vertex = Some(Unit {
                    input: Input::default(),
                    shader: full_screen_vertex_shader(&fragment.shader),
                });
            }
            _ => {}
        }
        passes.push(Pass { program: stages.link(&[], session)?, stages });
    }
    Ok(passes)
}

//! What `render` and `trace` share: from the shaders, the scene file and the options, to draws.

use crate::draw_args::{Precision, SceneArgs, Wrap};
use crate::failure::{Failure, Result};
use crate::passes::{Pass, link_passes};
use crate::picture;
use crate::session::Session;
use esslc::Limits;
use esslc::exec::{self, Engine};
use esslc::render::{Draw, Image, Scene};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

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
        let passes = link_passes(&args.shaders, args.preview, session)?;
        let latest = passes.iter().map(|pass| pass.program.version()).max();
        let limits = session.options_for(latest.unwrap_or_default()).limits.clone();
        let mut scene =
            args.scene.as_ref().map(|path| read_scene(path, &limits)).transpose()?.unwrap_or_default();
        let read_input =
            |path: &PathBuf| picture::read(path, &limits, &mut 0).map_err(|cause| unreadable(path, cause));
        let input = args.input.as_ref().map(read_input).transpose()?;
        if let Some(size) = args.size.or(scene.size()).or(input.as_ref().map(Image::size)) {
            scene.set_size(size);
        }
        for (name, values) in &args.uniforms {
            scene.set_uniform_exactly(name, values);
        }
        for (name, path) in &args.textures {
            scene.set_texture(name, path, args.filter(), args.wrap(Wrap::Repeat));
        }
        let names =
            args.uniforms.iter().map(|(name, _)| name).chain(args.textures.iter().map(|(name, _)| name));
        for name in names.filter(|name| passes.iter().all(|pass| !Scene::can_set(&pass.program, name))) {
            session.warn(&format!("no shader uses a uniform called `{name}`"))?;
        }
        session.flush();
        let files = args.shaders.iter().chain(&args.scene).chain(&args.input).cloned().collect();
        Ok(Setup { args, scene, limits, passes, input, files })
    }

    /// Drops all passes but one, which takes over the vertex shader's source.
    pub fn keep_only(&mut self, pass: usize) {
        let mut kept = self.passes.remove(pass);
        kept.stages.vertex = kept.stages.vertex.or_else(|| self.passes.pop()?.stages.vertex);
        self.passes = vec![kept];
    }

    /// Binds the scene, and the input if there is one, to a pass.
    pub fn draw(&mut self, pass: usize, engine: Engine) -> Result<Draw> {
        let (args, pass) = (self.args, &self.passes[pass]);
        let engine = match args.precision {
            Precision::Full => engine,
            Precision::Minimum => Engine::MinimumPrecision,
        };
        let mut texels = self.input.as_ref().map_or(0, |input| input.rgba().len() as u64 / 4);
        let mut draw = Draw::new(&pass.program, &self.scene, engine, &self.limits, |path| {
            self.files.push(path.into());
            picture::read(path, &self.limits, &mut texels)
        })?;
        if let Some(input) = self.input.take() {
            let set = draw.set_input(&input, args.filter(), args.wrap(Wrap::Clamp));
            set.map_err(|error| Failure::Other(format!("{}: {error}", pass.name())))?;
        }
        if args.preview {
            draw.fill_for_preview(args.filter(), args.wrap(Wrap::Repeat));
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

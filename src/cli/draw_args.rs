//! The arguments of `render` and `trace`.

use clap::{ArgGroup, Args, ValueEnum, ValueHint};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

#[derive(Args)]
#[command(
    after_help = "Several fragment shaders are a chain of filters: each samples the picture before it."
)]
pub struct RenderArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// The PNG file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// How many threads to use [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Do the whole draw this many times, for timing
    #[arg(long, value_name = "N", default_value = "1")]
    pub repeat: NonZeroU32,
    /// Run the plain reference interpreter instead of the SIMD executor
    #[arg(long)]
    pub reference: bool,
}

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true))]
pub struct TraceArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Trace the fragment at this pixel, counted from the lower left as gl_FragCoord is
    #[arg(long, group = "subject", value_name = "X,Y", value_parser = |text: &str| pair(text, &[','], "10,20"))]
    pub pixel: Option<[u32; 2]>,
    /// Trace this vertex, counted from 0
    #[arg(long, group = "subject", value_name = "N")]
    pub vertex: Option<usize>,
    /// The instance that the vertex is of
    #[arg(long, conflicts_with = "pixel", value_name = "N", default_value = "0")]
    pub instance: usize,
    /// The fragment shader of a chain to trace, counted from 1; those before it are drawn first
    #[arg(long, value_name = "N")]
    pub pass: Option<NonZeroUsize>,
    /// Show at most this many steps; the rest still run
    #[arg(long, value_name = "N", default_value = "10000")]
    pub steps: usize,
}

#[derive(Args)]
pub struct SceneArgs {
    /// A vertex shader, unless a full-screen quad will do, and a fragment shader. Each is source or IL
    #[arg(required = true, value_name = "SHADER", value_hint = ValueHint::FilePath)]
    pub shaders: Vec<PathBuf>,
    /// Fill the usual uniforms that are left unset, give samplers a test picture, and run a lone mainImage
    #[arg(long)]
    pub preview: bool,
    /// A JSON file with the size, vertices, uniforms and textures
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub scene: Option<PathBuf>,
    /// The picture's size [default: the scene's, or the input's, or 512x512]
    #[arg(long, value_name = "WxH", value_parser = |text: &str| pair(text, &['x', 'X'], "640x480"))]
    pub size: Option<[u32; 2]>,
    /// Set a uniform, such as tint=1,0.5,0
    #[arg(long = "uniform", value_name = "NAME=NUMBERS", value_parser = uniform)]
    pub uniforms: Vec<(String, Vec<f64>)>,
    /// Give a sampler a PNG or JPEG image
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = texture)]
    pub textures: Vec<(String, PathBuf)>,
    /// A PNG or JPEG image for the first sampler2D that has no other
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
    /// The filter of --texture and --input images, and of those between filters
    #[arg(long, default_value = "linear")]
    pub filter: Filter,
    /// Their wrap mode [default: repeat for --texture, else clamp]
    #[arg(long)]
    pub wrap: Option<Wrap>,
    /// How precisely to compute
    #[arg(long, default_value = "full")]
    pub precision: Precision,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Filter {
    Nearest,
    Linear,
    Mipmap,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Precision {
    /// 32-bit floats throughout
    Full,
    /// The least that a phone may give: half floats for mediump, fixed point for lowp
    Minimum,
}

fn pair(text: &str, separators: &[char], example: &str) -> std::result::Result<[u32; 2], String> {
    let numbers =
        text.split_once(separators).and_then(|(a, b)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]));
    numbers.ok_or_else(|| format!("expected two whole numbers, such as {example}"))
}

fn uniform(text: &str) -> std::result::Result<(String, Vec<f64>), String> {
    let (name, values) =
        text.split_once('=').ok_or("expected a name, `=` and numbers, such as tint=1,0.5,0")?;
    let number = |word: &str| {
        let word = word.trim();
        word.parse()
            .or_else(|_| word.parse::<bool>().map(f64::from))
            .map_err(|_| format!("`{}` is not a number", esslc::escape_controls(word)))
    };
    Ok((name.trim().into(), values.split(',').map(number).collect::<std::result::Result<_, _>>()?))
}

fn texture(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("expected a sampler's name, `=` and a file")?;
    Ok((name.trim().into(), path.into()))
}

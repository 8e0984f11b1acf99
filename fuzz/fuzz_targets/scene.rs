//! Scenes, drawn with a program that takes every kind of input.
#![no_main]

use esslc::exec::Engine;
use esslc::render::{Draw, Image, Scene};
use esslc::{Options, Program, Stage};
use std::path::Path;
use std::sync::LazyLock;

const VERTEX: &str = "attribute vec4 p; attribute mat2 m; varying vec4 v;
    void main() { gl_Position = p; v = vec4(m); }";
const FRAGMENT: &str = "precision highp float; varying vec4 v;
    struct Light { vec3 color; bool on; };
    uniform Light l[2]; uniform mat2 r; uniform int n; uniform float a[3];
    uniform sampler2D t; uniform samplerCube c;
    void main() {
        gl_FragColor = texture2D(t, r * v.xy, a[n]) + textureCube(c, v.xyz * l[n].color) + gl_FragCoord.w;
    }";

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let compile = |stage, source| esslc::compile(stage, &[source], &Options::default()).value.unwrap();
    let (vertex, fragment) = (compile(Stage::Vertex, VERTEX), compile(Stage::Fragment, FRAGMENT));
    esslc::link(&vertex, &fragment, &[], &Options::default()).value.unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let limits = esslc_fuzz::options(Options::default()).limits;
    let Ok(scene) = Scene::parse(input, Path::new(""), &limits) else { return };
    // The name's length chooses the image's size.
    let load = |path: &Path| {
        let side = path.as_os_str().len().min(9);
        Image::new([side as u32; 2], vec![200; side * side * 4]).ok_or_else(|| "empty".to_owned())
    };
    for engine in [Engine::Simd, Engine::Reference] {
        _ = Draw::new(&PROGRAM, &scene, engine, &limits, load).and_then(|mut draw| draw.render());
    }
});

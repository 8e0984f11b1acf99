//! Scenes, drawn with a program of each version that takes every kind of input.
#![no_main]

use esslc::exec::Engine;
use esslc::render::{Draw, Image, Scene};
use esslc::{Options, Profile, Program, Stage};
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

const VERTEX_300: &str = "#version 300 es
    in vec4 p; in mat3x2 m; in uvec2 id; out vec4 v; flat out ivec4 k;
    void main() { gl_Position = p; v = vec4(m); k = ivec4(id, gl_VertexID, gl_InstanceID); }";
const FRAGMENT_300: &str = "#version 300 es
    precision highp float; in vec4 v; flat in ivec4 k;
    layout(std140) uniform B { layout(row_major) mat2x3 r[2]; bool on; uint u; } b[2];
    uniform int n; uniform sampler2D t; uniform highp samplerCubeShadow c;
    uniform highp isampler3D i; uniform highp sampler2DArray a;
    layout(location = 0) out vec4 color; layout(location = 1) out ivec3 other[2];
    void main() {
        color = textureOffset(t, v.xyz * b[1].r[n], ivec2(-8, 7)) + texture(c, v) + textureLod(a, v.xyz, v.w);
        other[0] = texelFetch(i, k.xyz, k.w).xyz + texture(i, v.xyz).xyz;
        other[1] = textureSize(a, b[0].on ? int(b[0].u) : n);
    }";

static PROGRAMS: LazyLock<[Program; 2]> = LazyLock::new(|| {
    let options = Options::new(Profile::Es3);
    let compile = |stage, source| esslc::compile(stage, &[source], &options).value.unwrap();
    [(VERTEX, FRAGMENT), (VERTEX_300, FRAGMENT_300)].map(|(vertex, fragment)| {
        let (vertex, fragment) = (compile(Stage::Vertex, vertex), compile(Stage::Fragment, fragment));
        esslc::link(&vertex, &fragment, &[], &options).value.unwrap()
    })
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
        for program in &*PROGRAMS {
            _ = Draw::new(program, &scene, engine, &limits, load).and_then(|mut draw| draw.render());
        }
    }
});

//! `esslc render --preview`, as a shell sees it.

use crate::cli::Folder;
use std::collections::HashSet;

fn colors(pixels: &[[u8; 4]]) -> usize {
    pixels.iter().collect::<HashSet<_>>().len()
}

/// The value of an expression in the preview of a 3.00 shader, at 64x32 unless the options say otherwise.
#[track_caller]
fn value(folder: &Folder, declarations: &str, expression: &str, options: &str) -> String {
    let body = format!("out vec4 color; void main() {{ color = vec4({expression}); }}");
    folder.write("value.frag", format!("#version 300 es\nprecision highp float;\n{declarations}\n{body}"));
    let trace = folder.output(&format!("trace value.frag --preview --size 64x32 --pixel 0,0 {options}"));
    trace.split_once("color = (").unwrap().1.split_once(')').unwrap().0.into()
}

#[test]
fn conventional_uniforms_are_filled_in_whatever_type() {
    let folder = Folder::new();
    for (declarations, expression, expected) in [
        ("uniform vec2 u_resolution, u_mouse;", "u_resolution, u_mouse", "64, 32, 32, 16"),
        ("uniform ivec2 resolution; uniform vec2 mouse;", "resolution, mouse", "64, 32, 0.5, 0.5"),
        ("uniform vec3 iResolution; uniform uint iFrame;", "iResolution, iFrame", "64, 32, 1, 150"),
        ("uniform uvec4 iMouse;", "iMouse", "32, 16, 32, 16"),
        (
            "uniform float u_time, uAlpha; uniform int time; uniform bool useColor;",
            "u_time, time, uAlpha, useColor",
            "2.5, 2, 1, 0",
        ),
        ("uniform vec4 colDiffuse, tints[2], tint[2];", "colDiffuse.ra, tint[1].b, tints[1].b", "1, 1, 1, 0"),
        ("uniform mat4x2 turns[2];", "turns[1][0], turns[1][1].y, turns[1][2].x", "1, 0, 1, 0"),
        ("uniform Push { vec4 SourceSize; } params;", "params.SourceSize", "64, 32, 0.015625, 0.03125"),
        (
            "uniform struct { vec3 color; float reach; } lamps[2];",
            "lamps[1].color, lamps[1].reach",
            "1, 1, 1, 0",
        ),
    ] {
        assert_eq!(value(&folder, declarations, expression, ""), expected, "{declarations}");
    }
}

#[test]
fn what_the_user_sets_is_kept() {
    let folder = Folder::new();
    folder.output("render a.frag --size 5x3 -o small.png");
    folder.write("scene.json", r#"{"uniforms": {"u_time": 0}}"#);
    let declarations = "uniform float u_time, iTime; uniform vec2 u_resolution;";
    assert_eq!(
        value(&folder, declarations, "u_time, iTime, u_resolution", "--scene scene.json --uniform iTime=7"),
        "0, 7, 64, 32"
    );

    let declarations = "uniform sampler2D iChannel0, iChannel1; uniform vec3 iChannelResolution[4];";
    let sizes = "iChannelResolution[0].x, iChannelResolution[1].x, textureSize(iChannel0, 0).y, textureSize(iChannel1, 0).y";
    assert_eq!(value(&folder, declarations, sizes, "--texture iChannel1=small.png"), "64, 5, 32, 3");
    assert_eq!(value(&folder, declarations, sizes, "--input small.png"), "5, 64, 3, 32");
    let declarations = "uniform sampler2D u_tex0, u_tex1; uniform vec2 u_tex1Resolution;";
    let sizes = "u_tex1Resolution, textureSize(u_tex0, 0).x, textureSize(u_tex1, 0).x";
    assert_eq!(value(&folder, declarations, sizes, "--texture u_tex1=small.png"), "5, 3, 64, 5");
}

#[test]
fn a_sampler_of_any_type_gets_a_test_picture() {
    let folder = Folder::new();
    let coordinates =
        [("2D", "uv"), ("3D", "vec3(uv, 0.5)"), ("Cube", "vec3(uv - 0.5, 0.5)"), ("2DArray", "vec3(uv, 1)")];
    let plain = ["", "i", "u"]
        .iter()
        .flat_map(|kind| coordinates.map(|(form, at)| (format!("{kind}sampler{form}"), at)));
    let shadows =
        [("2D", "vec3(uv, 0.4)"), ("Cube", "vec4(uv - 0.5, 0.5, 0.4)"), ("2DArray", "vec4(uv, 1, 0.4)")];
    for (ty, at) in plain.chain(shadows.map(|(form, at)| (format!("sampler{form}Shadow"), at))) {
        let scale = if ty.starts_with('s') { 1 } else { 255 };
        let main = format!("void main() {{ color = vec4(texture(maps[1], {at})) / {scale}.0; }}");
        let declarations =
            format!("precision highp float; uniform highp {ty} maps[2]; in vec2 uv; out vec4 color;");
        folder.write("map.frag", format!("#version 300 es\n{declarations}\n{main}"));
        let least = if ty.ends_with("Shadow") { 2 } else { 100 };
        assert!(colors(&folder.draw("map.frag --size 16x16 --preview --filter mipmap")) >= least, "{ty}");
        assert_eq!(colors(&folder.draw("map.frag --size 16x16")), 1, "{ty}");
    }
}

#[test]
fn a_tinted_and_lit_sprite_shows_its_texture_with_or_without_its_vertex_shader() {
    let varyings = "precision mediump float; varying vec2 uv; varying vec3 vNormal; varying vec4 vColor;";
    let vertex = "attribute vec3 normal, position; attribute vec2 st; attribute vec4 color; attribute mat4 place; uniform mat4 mvp;
        void main() { uv = st; vNormal = normal; vColor = color; gl_Position = mvp * place * vec4(position, 1); }";
    let fragment = "uniform sampler2D image; uniform vec4 tint;
        void main() { gl_FragColor = texture2D(image, uv) * vColor * tint * step(0.7, vNormal.z); }";
    let copy = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, uv); }";
    let folder = Folder::new();
    for (name, text) in [("sprite.vert", vertex), ("sprite.frag", fragment), ("copy.frag", copy)] {
        folder.write(name, format!("{varyings}\n{text}"));
    }
    let preview = |shaders| folder.draw(&format!("{shaders} --preview --size 16x16"));
    let picture = preview("copy.frag");
    assert!(colors(&picture) > 200 && picture[2 * 16 + 2][3] < 10 && picture[8 * 16 + 8][3] == 255);
    assert!(preview("sprite.vert sprite.frag") == picture && preview("sprite.frag") == picture);
    folder.write("color.frag", format!("{varyings} void main() {{ gl_FragColor = vColor; }}"));
    assert_eq!(colors(&preview("color.frag")), 256);
}

#[test]
fn a_vertex_shader_that_works_in_pixels_covers_the_picture() {
    let copy = "varying highp vec2 uv; uniform sampler2D image; void main() { gl_FragColor = texture2D(image, uv); }";
    let folder = Folder::with(&[("copy.frag", copy)]);
    let picture = folder.draw("copy.frag --preview --size 16x8");
    for projected in [
        "(projectionMatrix * vec3(pixel, 1)).xy",
        "(2.0 * pixel / uOutputTexture.xy - 1.0) * uOutputTexture.z",
    ] {
        let vertex = format!(
            "attribute vec2 corner; varying vec2 uv; uniform mat3 projectionMatrix; uniform vec4 outputFrame, inputSize, uOutputTexture;
            void main() {{
                vec2 pixel = outputFrame.xy + corner * outputFrame.zw;
                uv = pixel * inputSize.zw;
                gl_Position = vec4({projected}, 0, 1);
            }}"
        );
        folder.write("pixels.vert", vertex);
        assert!(
            folder.draw("pixels.vert copy.frag --preview --size 16x8 --filter nearest") == picture,
            "{projected}"
        );
    }
}

const TOY: &str =
    "void mainImage(out vec4 color, in vec2 at) { color = vec4(at / iResolution.xy, iTime / 10.0, 0); }";

#[test]
fn a_lone_main_image_runs_as_on_shadertoy() {
    let utf16: Vec<u8> = format!("\u{FEFF}{TOY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sources = [
        TOY.into(),
        format!("#version 300 es\r\n{TOY}"),
        format!("#version 100\n{TOY}"),
        format!(
            "// void main() {{}}\n#if 0\nvoid main() {{}}\n#endif\nuint bits = 1u << HW_PERFORMANCE;\n{TOY}"
        ),
        format!("precision mediump float;\nuniform float gain, iTime;\nuniform vec2 iResolution;\n{TOY}"),
        format!("uniform Toy {{ vec3 iResolution; }};\n#define iTime u_time\nuniform float u_time;\n{TOY}"),
        format!(
            "float twice(float iTime) {{ return 2.0 * iTime; }}\n{}",
            TOY.replace("out vec4 color, in", "inout lowp vec4 color, const")
        ),
        format!("struct Ray {{ float iTime; }};\nuniform Other {{ vec2 iResolution; }} other;\n{TOY}"),
        "#include \"parts/image.glsl\"".into(),
    ];
    let folder = Folder::with(&[("parts/image.glsl", TOY)]);
    for source in sources.map(String::into_bytes).into_iter().chain([utf16]) {
        folder.write("toy.glsl", &source);
        let pixels = folder.draw("toy.glsl --preview --size 2x1 --deny-warnings");
        assert_eq!(pixels, [[64, 128, 64, 255], [191, 128, 64, 255]], "{}", String::from_utf8_lossy(&source));
    }
    folder.write(
        "swap.glsl",
        "void mainImage(out vec4 o, vec2 at) { o = texelFetch(iChannel0, ivec2(at), 0).grba; }",
    );
    assert_eq!(folder.draw("toy.glsl swap.glsl --preview --size 2x1")[1], [128, 191, 64, 255]);
}

#[test]
fn a_lone_main_image_is_a_fragment_shader_whatever_its_name() {
    let folder = Folder::with(&[("cat_vs_dog.glsl", TOY)]);
    for profile in ["es3", "webgl", "webgl2"] {
        let words = format!("cat_vs_dog.glsl --preview --size 1x1 --deny-warnings --profile {profile}");
        assert_eq!(folder.draw(&words), [[128, 128, 64, 255]]);
    }
}

#[test]
fn a_file_with_its_own_main_is_left_alone() {
    let start = "precision highp float; uniform vec2 iResolution; uniform float iTime;";
    let source = format!("{start}\n{TOY}\nvoid main() {{ mainImage(gl_FragColor, gl_FragCoord.xy); }}");
    assert_eq!(
        Folder::with(&[("own.frag", &source)]).draw("own.frag --preview --size 1x1"),
        [[128, 128, 64, 0]]
    );
}

#[test]
fn messages_and_traces_name_the_users_own_files_and_lines() {
    let folder = Folder::with(&[
        ("typo.glsl", "void mainImage(out vec4 color, vec2 at) {\n  color = vec4(iTine);\n}"),
        ("lib/root.glsl", "\nfloat root(float x) { return sqrt(x); }"),
        ("common.glsl", "float later() { return log(iTime - 2.5); }"),
        (
            "toy.glsl",
            "#include <root.glsl>\nvoid mainImage(out vec4 color, vec2 at) {\n  color = vec4(root(-at.x), later(), 0, asin(iTime));\n  color.b = at.y * at.y;\n}",
        ),
    ]);
    folder.fails("render typo.glsl --preview -o out.png --message-format short", 1, "typo.glsl:2:16: error");
    let trace = folder.output("trace toy.glsl --preview -I lib --include common.glsl --pixel 0,0");
    for part in [
        "\nline 4: color.b = at.y * at.y;\n",
        "\nline 2 of lib/root.glsl: float root(float x) { return sqrt(x); }\n",
        "\non line 2 of lib/root.glsl, sqrt(-0.5) is outside",
        "\non line 1 of common.glsl, log(0) is outside",
        ", on line 2 of lib/root.glsl: SQRT",
    ] {
        assert!(trace.contains(part), "{part}: {trace}");
    }
    assert!(!trace.contains("asin(2.5) is outside"), "alpha is ignored");
}

#[test]
fn without_the_flag_a_lone_main_image_gets_help_that_names_it() {
    let valid = "precision highp float; void mainImage(out vec4 color, vec2 at) { color = at.xyxy; }";
    let folder = Folder::with(&[("toy.frag", TOY), ("toy.glsl", TOY), ("valid.frag", valid)]);
    for words in [
        "render toy.frag -o out.png",
        "render toy.glsl -o out.png",
        "render valid.frag -o out.png",
        "trace valid.frag --pixel 0,0 -w",
        "check toy.frag",
        "compile valid.frag",
    ] {
        assert_eq!(folder.run(words).err.matches("`esslc render --preview` runs it").count(), 1, "{words}");
    }
    assert!(!folder.run("render bad.frag -o out.png").err.contains("--preview"));
}

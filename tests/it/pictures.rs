//! `esslc render` and `esslc trace`, as a shell sees them.

use crate::cli::Folder;
use crate::harness::snapshot;
use png::{BitDepth, ColorType};

const COPY: &str = "varying mediump vec2 uv; uniform sampler2D image;
                    void main() { gl_FragColor = texture2D(image, uv); }";

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, source) in files.iter().chain(&[("copy.frag", COPY)]) {
        folder.write(name, format!("precision mediump float;\n{source}"));
    }
    folder
}

/// Two pixels side by side.
fn png(color: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[1, 2, 3, 4, 5, 6]);
        encoder.set_trns(&[7]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[track_caller]
fn render(folder: &Folder, words: &str) -> Vec<u8> {
    folder.output(&format!("render {words} -o out.png"));
    folder.pixels("out.png").into_flattened()
}

#[test]
fn any_kind_of_png_is_read() {
    let folder = folder(&[]);
    let cases: [(_, _, &[u8], _); 6] = [
        (ColorType::Grayscale, BitDepth::One, &[0x40], [0, 0, 0, 255, 255, 255, 255, 255]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[9, 9, 80, 80], [9, 9, 9, 255, 80, 80, 80, 255]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[1, 2, 3, 4], [1, 1, 1, 2, 3, 3, 3, 4]),
        (ColorType::Indexed, BitDepth::Four, &[0x10], [4, 5, 6, 255, 1, 2, 3, 7]),
        (ColorType::Rgb, BitDepth::Eight, &[1, 2, 3, 4, 5, 6], [1, 2, 3, 255, 4, 5, 6, 255]),
        (
            ColorType::Rgba,
            BitDepth::Sixteen,
            &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8],
            [1, 2, 3, 4, 5, 6, 7, 8],
        ),
    ];
    for (color, depth, samples, expected) in cases {
        folder.write("in.png", png(color, depth, samples));
        assert_eq!(render(&folder, "copy.frag --input in.png"), expected, "{color:?} {depth:?}");
    }
}

#[test]
fn options_override_a_scene_whose_paths_are_relative_to_it() {
    let tinted = "uniform vec2 tint; uniform float gain; uniform sampler2D image;
                  void main() { gl_FragColor = vec4(tint, gain, texture2D(image, vec2(0.25)).r); }";
    let folder = folder(&[("tinted.frag", tinted)]);
    folder.write("scenes/in.png", png(ColorType::Grayscale, BitDepth::Eight, &[10, 20]));
    folder.write("in.png", png(ColorType::Grayscale, BitDepth::Eight, &[30, 40]));
    let scene = r#"{"size": [2, 1], "uniforms": {"tint": [1, 0], "gain": 0.2}, "textures": {"image": {"image": "in.png"}}}"#;
    folder.write("scenes/one.json", scene);
    assert_eq!(render(&folder, "tinted.frag --scene scenes/one.json"), [255, 0, 51, 10].repeat(2));
    let overridden =
        "tinted.frag --scene scenes/one.json --size 1x1 --uniform tint=0,1 --texture image=in.png";
    assert_eq!(render(&folder, overridden), [0, 255, 51, 30]);
}

#[test]
fn options_override_a_scene_that_names_an_element_otherwise() {
    let folder = folder(&[
        ("w.frag", "uniform float w[3]; void main() { gl_FragColor = vec4(w[0], w[1], w[2], 0); }"),
        (
            "maps.frag",
            "uniform sampler2D first, maps[2];
            void main() { gl_FragColor = vec4(texture2D(first, vec2(0.5)).r, texture2D(maps[0], vec2(0.5)).r, 0, 0); }",
        ),
    ]);
    folder.write("w.json", r#"{"size": [1, 1], "uniforms": {"w[1]": 0, "w[2]": 1}}"#);
    assert_eq!(render(&folder, "w.frag --scene w.json --uniform w=0,1"), [0, 255, 255, 0]);

    folder.write("10.png", png(ColorType::Grayscale, BitDepth::Eight, &[10, 10]));
    folder.write("20.png", png(ColorType::Grayscale, BitDepth::Eight, &[20, 20]));
    folder.write("maps.json", r#"{"textures": {"first": {"image": "10.png"}, "maps": {"image": "10.png"}}}"#);
    assert_eq!(
        folder.draw("maps.frag --scene maps.json --size 1x1 --texture maps[0]=20.png"),
        [[10, 20, 0, 0]]
    );
}

#[test]
fn filters_in_il_chain_whatever_their_names() {
    let folder = folder(&[]);
    folder.output("copy.frag -o copy.txt");
    folder.write("in.png", png(ColorType::Rgb, BitDepth::Eight, &[1, 2, 3, 4, 5, 6]));
    assert_eq!(render(&folder, "copy.txt copy.txt --input in.png"), [1, 2, 3, 255, 4, 5, 6, 255]);
}

#[test]
fn filters_chain_in_order() {
    let filter = |code: &str| {
        format!("varying vec2 uv; uniform sampler2D last; void main() {{ gl_FragColor = {code}; }}")
    };
    let (mirror, fade) =
        (filter("texture2D(last, vec2(1.0 - uv.x, uv.y))"), filter("texture2D(last, uv) * uv.x"));
    let folder = folder(&[("mirror.frag", &mirror), ("fade.frag", &fade)]);
    folder.write("in.png", png(ColorType::Grayscale, BitDepth::Eight, &[40, 200]));
    folder.write("quad.vert", "attribute vec2 st, position; varying vec2 uv; void main() { uv = st; gl_Position = vec4(position, 0, 1); }");
    folder.output("compile fade.frag -o fade.il");
    let reds = |words| render(&folder, words).into_iter().step_by(4).collect::<Vec<_>>();
    assert_eq!(reds("mirror.frag fade.frag --input in.png"), [50, 30]);
    assert_eq!(reds("fade.il mirror.frag --input in.png"), [150, 10]);
    assert_eq!(reds("quad.vert fade.frag copy.frag mirror.frag --input in.png"), [150, 10]);
    folder.fails(
        "render copy.frag a.frag -o out.png --size 1x1",
        2,
        "a.frag: the shader uses no `sampler2D`",
    );
}

#[test]
fn minimum_precision_shows_what_breaks_on_a_phone() {
    let source =
        "uniform float time; uniform highp float exact; uniform lowp float gain; uniform lowp int count;
        void main() {
            lowp int sum = 0;
            for (lowp int i = 0; i < count; i++) sum += i;
            gl_FragColor = vec4(fract(time), fract(exact), gain * 4.0 * gain - 3.5, float(sum) / 255.0);
        }";
    let folder = folder(&[("phone.frag", source)]);
    let words = "phone.frag --size 1x1 --uniform time=3000.2 --uniform exact=3000.2 --uniform gain=1 --uniform count=10";
    let rgba = |precision| {
        let run = folder.run(&format!("render {words} --precision {precision} -o phone.png"));
        assert_eq!(run.status, 0);
        render(&folder, "copy.frag --input phone.png")
    };
    assert_eq!(rgba("full"), [51, 51, 128, 45]);
    assert_eq!(rgba("minimum"), [0, 51, 0, 45]);
}

#[test]
fn threads_and_repeats_leave_the_picture_alone() {
    let rings = "varying vec2 uv; void main() { if (fract(9.0 * length(uv)) < 0.3) discard; gl_FragColor = uv.xyxy; }";
    let folder = folder(&[("rings.frag", rings)]);
    let picture = render(&folder, "rings.frag --size 151x101 -j 1");
    assert!(picture.contains(&0) && picture.contains(&200));
    assert!(picture == render(&folder, "rings.frag --size 151x101 -j 3 --repeat 2"));
    assert!(picture == render(&folder, "rings.frag --size 151x101 --reference"));
}

#[test]
fn failures_name_their_cause_and_keep_the_old_picture() {
    let endless = "uniform float x; void main() { while (x < 1.0) gl_FragColor += 0.1; }";
    let folder = folder(&[("endless.frag", endless)]);
    folder.write("out.png", "old");
    folder.write("in.png", png(ColorType::Grayscale, BitDepth::Eight, &[0, 0]));
    folder.write("typo.json", r#"{"sise": [1, 1]}"#);
    for (words, status, message) in [
        ("bad.frag", 1, "nothing"),
        ("a.vert", 2, "a fragment shader is needed"),
        ("endless.frag --limit executed_instructions=1000", 2, "budget of 1000 executed instructions"),
        ("copy.frag --scene typo.json", 2, "did you mean `size`?"),
        ("copy.frag --texture image=lost.png", 2, "texture `image`: cannot read lost.png"),
        ("copy.frag --input a.frag", 2, "cannot read a.frag: it is not a PNG file"),
        ("copy.frag --input in.png --limit image_side=1", 2, "it is 2x1, over the limit"),
        (
            "copy.frag --texture image=in.png --limit scene_texels=1",
            2,
            "it is 2x1, which takes the scene over",
        ),
        ("copy.frag --size 9999x1", 2, "the size is 9999x1"),
        ("endless.frag --uniform x=1,2", 2, "uniform `x`: its type, float, takes 1 number, not 2"),
        ("copy.frag --uniform y=1 --deny-warnings", 2, "no shader uses a uniform called `y`"),
        ("copy.frag --texture image=in.png -o in.png", 2, "would overwrite the input"),
    ] {
        folder.fails(&format!("render -o out.png {words}"), status, message);
    }
    assert_eq!(folder.read("out.png"), "old");
    folder.fails("trace copy.frag --pixel 512,0", 2, "pixel 512,0 is outside the picture");
    folder.fails("trace a.vert a.frag --vertex 4", 2, "there is no vertex 4");
}

#[test]
fn traces() {
    let source = "varying vec2 uv;
        float falloff(float distance) {
            if (distance > 2.0) return 0.0;
            return 1.0 / distance;
        }
        void main() {
            float light = 0.0;
            for (int i = 0; i < 2; i++)
                light += falloff(uv.x - 0.25 * float(i));
            if (uv.y > 0.5) discard;
            gl_FragColor = vec4(light);
        }";
    let folder = folder(&[("light.frag", source)]);
    snapshot("trace/pixel", &folder.output("trace light.frag -O0 --size 2x2 --pixel 0,0"));
    snapshot("trace/discarded", &folder.output("trace light.frag --size 2x2 --pixel 1,1 --steps 2"));
    snapshot("trace/vertex", &folder.output("trace a.vert a.frag --vertex 1"));
}

#[test]
fn traces_show_integers_as_integers() {
    let folder = Folder::new();
    let vertex = "#version 300 es
        struct Tag { int index; uint hash; };
        uniform Salts { uint salt; };
        in ivec2 cell;
        flat out Tag tag;
        void main() {
            tag.index = cell.x - gl_InstanceID;
            tag.hash = salt ^ 1u;
            gl_Position = vec4(cell, gl_VertexID, 1);
        }";
    let fragment = "#version 300 es
        precision highp int;
        struct Tag { int index; uint hash; };
        flat in Tag tag;
        out uvec2 id;
        void main() { id = uvec2(tag.index, tag.hash); }";
    folder.write("ids.vert", vertex);
    folder.write("ids.frag", fragment);
    folder.write(
        "ids.json",
        r#"{"version": 2, "instances": 3, "attributes": {"cell": [[-1, -1], [3, -1], [-1, 3]]}}"#,
    );
    let trace = |subject| {
        folder
            .output(&format!("trace ids.vert ids.frag --scene ids.json --uniform salt=4294967295 {subject}"))
    };
    snapshot("trace/integers", &(trace("--vertex 0 --instance 2") + "\n" + &trace("--pixel 0,0")));
}

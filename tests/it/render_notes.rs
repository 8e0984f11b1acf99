//! What `esslc render` says of a draw: what was left unset, which pixels were not finite, and a scene's errors.

use crate::cli::Folder;

#[test]
fn what_is_left_unset_is_noted_in_each_format_and_fails_nothing() {
    let folder = Folder::with(&[(
        "unset.frag",
        "#version 300 es
        precision highp float;
        uniform float gain, weights[2], unused, u_time;
        uniform Fog { float density, height; } fogs[2];
        uniform sampler2D maps[2], photo, idle;
        out vec4 color;
        void main() {
            color = texture(maps[0], vec2(gain)) + texture(maps[1], vec2(weights[1], u_time))
                + texture(photo, vec2(fogs[0].density, fogs[1].height));
        }",
    )]);
    folder.write(
        "scene.json",
        r#"{"version": 2, "size": [1, 1], "blocks": {"Fog[0]": "00"}, "uniforms": {"weights[1]": 1}}"#,
    );
    folder.output("render a.frag --size 1x1 -o in.png");
    let words = "render unset.frag --scene scene.json --uniform Fog[1].height=1 --input in.png -o out.png --deny-warnings";
    let uniforms = "uniforms left unset, and so zero: `gain`, `u_time`, `Fog[1].density`; --uniform sets one, and --preview fills the usual ones";
    let samplers = "samplers left unset, and so black: `maps[1]`, `photo`; --texture sets one, and --preview gives a test picture";
    for format in ["human", "short"] {
        let said = folder.messages(&format!("{words} --message-format {format}"));
        assert_eq!(said, format!("note: {uniforms}\nnote: {samplers}\n"));
    }
    let json = folder.messages(&format!("{words} --message-format json"));
    let notes: Vec<serde_json::Value> =
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(notes, [uniforms, samplers].map(|it| serde_json::json!({"severity": "note", "message": it})));
    assert_eq!(
        folder.messages(&format!("{words} --preview")),
        "note: uniforms left unset, and so zero: `Fog[1].density`; --uniform sets one\n"
    );
}

#[test]
fn pixels_that_are_not_finite_are_counted_as_the_picture_ends_up() {
    let folder = Folder::with(&[
        (
            "mesh.vert",
            "attribute vec3 position; varying float z; void main() { z = position.z; gl_Position = vec4(position.xy, 0, 1); }",
        ),
        ("root.frag", "varying highp float z; void main() { gl_FragColor = vec4(0, 0, 0, sqrt(z)); }"),
        ("large.frag", "uniform highp float x; void main() { gl_FragColor = vec4(x); }"),
        (
            "corner.frag",
            "void main() {
                if (gl_FragCoord.x > 99.0) discard;
                gl_FragColor = vec4(1.0 / floor(max(0.0, 71.0 - min(gl_FragCoord.x, gl_FragCoord.y))));
            }",
        ),
    ]);
    for options in ["-j 1", "-j 3 --repeat 2", "--reference"] {
        let said = folder.messages(&format!("render corner.frag --size 101x131 -o out.png {options}"));
        assert!(said.starts_with(&format!("note: {} pixels were NaN or infinite;", 29 * 61)), "{said}");
        assert!(said.ends_with(" trace corner.frag --size 101x131 --pixel 70,70\n"), "{said}");
    }
    assert_eq!(folder.messages("render large.frag --uniform x=3e38 --size 9x9 -o out.png"), "");
    // The second triangle paints over the left half of the first.
    let positions = "[-1, -1, -1], [9, -1, -1], [-1, 9, -1], [0, -1, 1], [0, 9, 1], [-9, -1, 1]";
    for (indices, count, first) in [("0, 1, 2, 3, 4, 5", 8, "2,0"), ("0, 1, 2, 3, 4, 5, 0, 1, 2", 16, "0,0")]
    {
        let scene = format!(
            r#"{{"size": [4, 4], "attributes": {{"position": [{positions}]}}, "indices": [{indices}]}}"#
        );
        folder.write("mesh.json", scene);
        let said = folder.messages("render mesh.vert root.frag --scene mesh.json -o out.png");
        assert!(
            said.starts_with(&format!("note: {count} pixels")) && said.ends_with(&format!(" {first}\n")),
            "{said}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_trace_command_can_be_pasted_into_a_shell() {
    let folder = Folder::with(&[
        ("-first.frag", "varying mediump vec2 uv; void main() { gl_FragColor = vec4(step(0.5, uv.x)); }"),
        (
            "it's $HOME.frag",
            "precision highp float; uniform sampler2D last; uniform vec2 u_resolution, shift;
            void main() {
                float edge = texture2D(last, gl_FragCoord.xy / u_resolution).r;
                gl_FragColor = vec4(ROOT(shift.x * edge + 0.5f));
            }",
        ),
    ]);
    let arguments = r#"-D 'ROOT=(1.0) * sqrt' render -oout.png --preview --profile=lenient --size 8x2 -j2 \
        --uniform shift=-3,0 --repeat 2 -- -first.frag "it's \$HOME.frag""#;
    let said = folder.shell(&format!("esslc {arguments} 2>&1"));
    let (note, command) = said.lines().last().unwrap().split_once("; to trace the first: ").unwrap();
    assert_eq!(note, "note: it's $HOME.frag: 8 pixels were NaN or infinite");
    let trace = folder.shell(command);
    assert!(
        trace.contains("gl_FragCoord = (4.5, 0.5,") && trace.contains("on line 4, sqrt(-2.5) is outside"),
        "{trace}"
    );
    folder.fails("trace a.frag a.frag --pixel 0,0", 2, "say which of the chain with --pass");
    folder.fails("trace a.frag --pixel 0,0 --pass 2", 2, "there is no pass 2: the chain has 1");
}

#[test]
fn a_scenes_error_names_its_key_and_what_json_lacks() {
    let folder = Folder::new();
    for (scene, message) in [
        (r#"{"uniforms": {"tint": [1, "red"]}}"#, "in `uniforms.tint[1]`: invalid type: string"),
        (r#"{"textures": {"wall": {"faces": ["a", 2]}}}"#, "in `textures.wall.faces[1]`: invalid type"),
        (r#"{"textures": {"wall": {"filtr": "linear"}}}"#, "in `textures.wall.filtr`: unknown key"),
        (r#"{"textures": {"wall": {"layers": []}}}"#, "`textures.wall.layers` needs a scene with"),
        (r#"{"size": [0, 1]}"#, "in `size`: the size is 0x1"),
        (
            r#"{"uniforms": {"é": [1, NaN]}}"#,
            "in `uniforms.é[1]`: JSON has only finite numbers, and no `NaN`",
        ),
        (r#"{"uniforms": {"a": nan}}"#, "in `uniforms.a`: JSON has only finite numbers, and no `nan`"),
        (
            r#"{"uniforms": {"a": -Infinity}}"#,
            "in `uniforms.a`: JSON has only finite numbers, and no `Infinity`",
        ),
        (r#"{"uniforms": {"a": [1, 2,]}}"#, "in `uniforms.a`: JSON allows no trailing comma, at line 1"),
        ("{\"uniforms\": {\"a\": 1,\r\n}}", "in `uniforms`: JSON allows no trailing comma, at line 2"),
        (
            "{\"uniforms\": {\"a\": 1 // one\n}}",
            "in `uniforms`: JSON allows no comments, at line 1 column 22",
        ),
        ("{\"size\": /* wide */ [2, 1]}", "in `size`: JSON allows no comments"),
        ("```json\n{}\n```", "scene.json: a scene is a JSON object, and must start with `{`"),
        ("\n", "scene.json: the scene is empty"),
        ("# lake\n{}", "scene.json: JSON allows no comments, at line 1 column 1"),
        ("{}\n// lake", "scene.json: JSON allows no comments, at line 2 column 1"),
    ] {
        folder.write("scene.json", scene);
        folder.fails("render a.frag --scene scene.json -o out.png", 2, message);
    }
}

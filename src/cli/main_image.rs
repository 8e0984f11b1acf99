//! Makes a whole shader of a lone `mainImage`, as Shadertoy does.
//!
//! All that is added goes in a prelude, so the file keeps its lines, and its errors are about its own text.

use crate::input::{Input, Kind};
use crate::session::Session;
use crate::tokens::{is_word, tokens};
use esslc::SourceFile;

/// The type, name and any length of each uniform that Shadertoy declares.
const UNIFORMS: &[(&str, &str, &str)] = &[
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iGlobalTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("sampler2D", "iChannel0", ""),
    ("sampler2D", "iChannel1", ""),
    ("sampler2D", "iChannel2", ""),
    ("sampler2D", "iChannel3", ""),
];

/// The prelude that a file needs if it has `mainImage` and no `main`, whether in its own text or in what it includes.
pub fn prelude(input: &Input, session: &Session) -> Option<SourceFile> {
    if input.kind() != Kind::Source {
        return None;
    }
    let file = |text: &str| SourceFile::new("<preview>", text);
    // The file's own `#version`, or the profile, may rule the first out.
    let (directives, text) = ["#version 300 es\n", ""].into_iter().find_map(|version| {
        let directives = format!("{version}#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n");
        input.preprocess_after(file(&directives), session).map(|text| (directives, text))
    })?;
    Some(file(&(directives + &Globals::of(&text).completion()?)))
}

/// What to tell the user if a file needs that prelude and lacks it.
pub fn hint(input: &Input, session: &Session) -> Option<String> {
    let is_needed = !input.has_preview_prelude() && prelude(input, session).is_some();
    is_needed.then(|| {
        format!(
            "{} has `mainImage` and no `main`; `esslc render --preview` runs it as Shadertoy does",
            input.name()
        )
    })
}

/// The tokens of preprocessed source.
struct Globals<'a> {
    all: Vec<&'a str>,
    /// The declarations outside functions, and each function's heading.
    declarations: Vec<Vec<&'a str>>,
}

impl Globals<'_> {
    fn of(text: &str) -> Globals<'_> {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let all: Vec<_> = lines.flat_map(tokens).collect();
        let (mut declarations, mut current, mut rest) = (Vec::new(), Vec::new(), &all[..]);
        while let Some(&token) = rest.split_off_first() {
            match token {
                "{" => {
                    let body = take_body(&mut rest);
                    if current.last() == Some(&")") {
                        declarations.push(std::mem::take(&mut current));
                    } else if rest.first() == Some(&";") && !current.contains(&"struct") {
                        // The members of a block with no instance name are globals.
                        declarations.extend(body.split(|&token| token == ";").map(Vec::from));
                    }
                }
                ";" => declarations.push(std::mem::take(&mut current)),
                _ => current.push(token),
            }
        }
        declarations.push(current);
        Globals { all, declarations }
    }

    /// Whether it declares a function or a global variable of this name.
    fn declares(&self, name: &str) -> bool {
        self.declarations.iter().any(|tokens| {
            let mut depth = 0;
            tokens.windows(2).any(|pair| {
                depth += i32::from(pair[0] == "(") - i32::from(pair[0] == ")");
                depth == 0 && pair[1] == name && (pair[0] == "," || is_word(pair[0]))
            })
        })
    }

    /// The declarations that it lacks, and `main`.
    fn completion(&self) -> Option<String> {
        let is_heading = |tokens: &Vec<&str>| tokens.starts_with(&["void", "mainImage", "("]);
        let place = self.declarations.iter().position(is_heading).filter(|_| !self.declares("main"))?;
        // A prototype repeats the qualifiers of the parameters, and their default precision.
        let before = self.declarations[..place].iter();
        let precision = before.rev().find_map(|tokens| match tokens[..] {
            ["precision", precision, "float"] => Some(precision),
            _ => None,
        });
        let qualifiers = |parameter: usize| {
            let tokens =
                self.declarations[place].split(|&token| token == ",").nth(parameter).unwrap_or_default();
            let known = ["const", "in", "out", "inout", "lowp", "mediump", "highp"];
            tokens
                .iter()
                .filter(|token| known.contains(token))
                .map(|token| format!("{token} "))
                .collect::<String>()
        };
        let mut text = format!("precision {} float;\n", precision.unwrap_or("highp"));
        text += &format!("void mainImage({}vec4, {}vec2);\n", qualifiers(0), qualifiers(1));
        text += "precision highp float;\nprecision highp int;\n";
        for (ty, name, length) in UNIFORMS {
            if self.all.contains(name) && !self.declares(name) {
                text += &format!("uniform highp {ty} {name}{length};\n");
            }
        }
        Some(text + MAIN)
    }
}

/// Takes the tokens that follow a `{`, up to and with its `}`.
fn take_body<'t, 'a>(tokens: &mut &'t [&'a str]) -> &'t [&'a str] {
    let mut depth = 1;
    let end = tokens.iter().position(|&token| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        depth == 0
    });
    let body;
    (body, *tokens) = tokens.split_at(end.map_or(tokens.len(), |end| end + 1));
    body
}

/// The pragma beats a name such as `cat_vs_dog.glsl`. Shadertoy ignores alpha.
const MAIN: &str = "\
#pragma shader_stage(fragment)
#if __VERSION__ >= 300
precision highp sampler3D;
layout(location = 0) out vec4 previewColor;
#endif
void main() {
    vec4 previewed = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(previewed, gl_FragCoord.xy);
#if __VERSION__ >= 300
    previewColor = vec4(previewed.rgb, 1.0);
#else
    gl_FragColor = vec4(previewed.rgb, 1.0);
#endif
}
";

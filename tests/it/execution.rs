//! Runs the shaders in `tests/shaders/features`, whose comments state their inputs and right outputs:
//!
//! ```text
//! // run: count = 3, uv = 0 1 -> gl_FragColor = 0 3 0 1
//! // run: count = 0 -> discard
//! ```
//!
//! An input may give the four fragments of a quad, parted by `|`; the first is checked. `// flat: no`
//! says that straight-line code must be refused. A uniform block is given word by word, where `5i` is an integer.

use crate::harness::{Build, ENGINES, ShaderFile, Values, cannot_flatten, run, shader_files};
use esslc::Shader;

struct Case<'f> {
    text: &'f str,
    quad: [Values; 4],
    /// `None` for a discard.
    outputs: Option<Values>,
}

fn parse_number(text: &str) -> f32 {
    match text.strip_suffix('i') {
        Some(integer) => f32::from_bits(integer.parse::<i32>().expect(text) as u32),
        None => text.parse().expect(text),
    }
}

fn parse_values(text: &str, fragment: usize) -> Values {
    let assignments = text.split(',').filter(|assignment| !assignment.trim().is_empty());
    assignments
        .map(|assignment| {
            let (name, quad) = assignment.split_once('=').expect("name = numbers");
            let numbers = quad.split('|').cycle().nth(fragment).unwrap().split_whitespace();
            (name.trim().to_owned(), numbers.map(parse_number).collect())
        })
        .collect()
}

fn cases(file: &ShaderFile) -> Vec<Case<'_>> {
    let lines = file.source.lines().filter_map(|line| line.strip_prefix("// run:"));
    let cases: Vec<Case> = lines
        .map(|text| {
            let (inputs, outputs) = text.split_once("->").expect("inputs -> outputs");
            let quad = [0, 1, 2, 3].map(|fragment| parse_values(inputs, fragment));
            Case { text, quad, outputs: (outputs.trim() != "discard").then(|| parse_values(outputs, 0)) }
        })
        .collect();
    assert!(!cases.is_empty(), "{} has no `// run:` line", file.name);
    cases
}

/// Turns the plain uniforms that a case gives into initialised globals, which the optimiser folds.
fn with_known_uniforms(source: &str, uniforms: &Values) -> String {
    let known = |line: &str| {
        let declaration = line.strip_prefix("uniform ")?.strip_suffix(';')?;
        let [name, ty] = declaration.rsplit(' ').collect::<Vec<_>>()[..] else { return None };
        let numbers: Vec<_> = uniforms.get(name)?.iter().map(|number| format!("{number:?}")).collect();
        (!ty.starts_with("sampler")).then(|| format!("{declaration} = {ty}({});", numbers.join(", ")))
    };
    source.lines().map(|line| known(line).unwrap_or(line.to_owned()) + "\n").collect()
}

fn faults(shader: &Shader, case: &Case) -> Vec<String> {
    let mut faults = Vec::new();
    for engine in ENGINES {
        let mut actual = run(shader, engine, &case.quad[0], &case.quad).swap_remove(0);
        if let (Some(actual), Some(expected)) = (&mut actual, &case.outputs) {
            actual.retain(|name, _| expected.contains_key(name));
        }
        if actual != case.outputs {
            faults.push(format!("{engine:?} gives {actual:?}"));
        }
    }
    faults
}

#[test]
fn feature_shaders_give_their_stated_values() {
    let mut failures = Vec::new();
    for file in shader_files(&["features"]) {
        for build in Build::ALL {
            let compiled = build.compile(file.stage, &file.source);
            if build == Build::Flat && file.source.contains("// flat: no") {
                assert!(
                    compiled.is_err_and(|error| cannot_flatten(&error)),
                    "{} has been flattened",
                    file.name
                );
                continue;
            }
            for case in cases(&file) {
                let known = build.compile(file.stage, &with_known_uniforms(&file.source, &case.quad[0]));
                for (how, shader) in [("", &compiled), (" with known uniforms", &known)] {
                    let faults = shader
                        .as_ref()
                        .map_or_else(|error| vec![error.to_string()], |shader| faults(shader, &case));
                    let context = format!("{} at {build:?}{how}:{}", file.name, case.text);
                    failures.extend(faults.iter().map(|fault| format!("{context}\n    {fault}")));
                }
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

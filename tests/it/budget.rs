//! The budget stops what is endless, and only that.

use crate::harness::{Build, ENGINES};
use crate::render::program;
use esslc::exec::{Engine, Executor, Filter, Lookup, ShadeError, Texture, Textures, Wrap};
use esslc::il::Target;
use esslc::render::{Draw, RenderError, Scene};
use esslc::{Limits, Stage};

/// Paints the bands in turn with this many painters, as threads would. Gives the first pixel's red.
fn paint(
    fragment: &str,
    size: [u32; 2],
    engine: Engine,
    budget: u32,
    painters: usize,
) -> Result<u8, RenderError> {
    let (mut limits, mut scene) = (Limits::default(), Scene::default());
    limits.executed_instructions = budget;
    scene.set_size(size);
    let mut draw = Draw::new(&program("", fragment), &scene, engine, &limits, |_| unreachable!())?;
    let mut image = draw.blank_image();
    let frame = draw.start_frame()?;
    let mut painters: Vec<_> = (0..painters).map(|_| frame.painter()).collect();
    for (band, painter) in frame.bands(&mut image).zip((0..painters.len()).cycle()) {
        painters[painter].paint(band)?;
    }
    Ok(image.rgba()[0])
}

fn over(limit: u64) -> Result<u8, RenderError> {
    Err(RenderError::Shade(Stage::Fragment, ShadeError::OverBudget { limit }))
}

#[test]
fn what_one_pixel_can_afford_draws_at_any_size() {
    let fragment = "void main() { for (int i = 0; i < 200; i++) gl_FragColor += 1.0 / 255.0; }";
    for engine in ENGINES {
        assert_eq!(paint(fragment, [1, 1], engine, 200, 1), over(200));
        for (size, painters) in [([1, 1], 1), ([30, 40], 1), ([30, 40], 3)] {
            assert_eq!(paint(fragment, size, engine, 500, painters), Ok(200));
        }
    }
}

#[test]
fn nested_loops_are_stopped_in_one_pixel_among_many() {
    let fragment = "void main() {
        if (gl_FragCoord.xy == vec2(5.5, 20.5))
            for (int i = 0; i < 900; i++) for (int j = 0; j < 900; j++) gl_FragColor += 1.0;
    }";
    for engine in ENGINES {
        assert_eq!(paint(fragment, [8, 20], engine, 10_000, 2), Ok(0));
        assert_eq!(paint(fragment, [8, 40], engine, 10_000, 2), over(10_000));
    }
}

#[test]
fn loops_that_only_the_cap_ends_share_one_budget_among_threads() {
    // One pixel in each band of 16 rows spends two units on each of 65,535 trips.
    let fragment = "void main() {
        if (mod(gl_FragCoord.y, 16.0) == 15.5) while (true) gl_FragColor.r += 1.0;
    }";
    for (engine, painters) in [(Engine::Simd, 1), (Engine::Simd, 3), (Engine::Reference, 3)] {
        assert_eq!(paint(fragment, [1, 32], engine, 300_000, painters), Ok(255));
        assert_eq!(paint(fragment, [1, 48], engine, 300_000, painters), over(300_000));
    }
}

#[test]
fn each_draw_has_a_new_budget_for_capped_loops() {
    let shader =
        Build::O1.compile(Stage::Vertex, "void main() { while (true) gl_Position.x += 1.0; }").unwrap();
    let mut executor = Executor::new(&shader, Engine::Simd);
    executor.set_budget(200_000);
    let shade = |executor: &mut Executor| executor.shade_vertices(1, &[], &mut [[0.0; 4]; 2], &());
    assert_eq!(shade(&mut executor), Ok(()));
    assert_eq!(shade(&mut executor), Err(ShadeError::OverBudget { limit: 200_000 }));
    executor.set_uniforms(&[], &[]);
    assert_eq!(shade(&mut executor), Ok(()));
}

/// The least budget with which 128 vertices, each with its own `p`, run a statement once.
fn cost(statement: &str, engine: Engine, textures: &dyn Textures) -> usize {
    let source = format!(
        "attribute vec4 p; uniform sampler2D map; uniform vec4 table[128]; void main() {{ {statement}; }}"
    );
    cost_of_shader(&source, engine, textures)
}

fn cost_of_shader(source: &str, engine: Engine, textures: &dyn Textures) -> usize {
    let mut executor = Executor::new(&Build::O1.compile(Stage::Vertex, source).unwrap(), engine);
    let inputs: Vec<_> = (0..128).map(|vertex| [vertex as f32, 1e20, 1.0, 1.0]).collect();
    (0..1024).collect::<Vec<u64>>().partition_point(|&budget| {
        executor.set_budget(budget);
        executor.shade_vertices(128, &inputs, &mut [[0.0; 4]; 256], textures).is_err()
    })
}

#[test]
fn huge_angles_cost_more_with_an_invariant_output_too() {
    let sine = |angle| {
        let main = format!("void main() {{ gl_Position.x = sin({angle}); }}");
        cost_of_shader(&format!("attribute vec4 p; invariant gl_Position; {main}"), Engine::Simd, &())
    };
    assert_eq!(sine("p.y"), sine("p.x") + 128);
}

#[test]
fn slow_work_costs_more() {
    struct Slow;
    impl Textures for Slow {
        fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
            ().sample(lookup, texels)
        }
        fn cost(&self, _: &Lookup<'_>) -> u32 {
            500
        }
    }
    let lookup = "gl_Position = texture2DLod(map, p.xy, p.w)";
    for engine in ENGINES {
        let plain = cost("gl_Position.x = p.x * p.z", engine, &());
        assert!(cost("gl_Position.x = pow(p.x, p.z)", engine, &()) > plain);
        assert!(cost(lookup, engine, &()) > plain);
    }
    let simd = |statement, textures: &dyn Textures| cost(statement, Engine::Simd, textures);
    let texture = |filter| Texture::new(Target::Texture2D, [2, 2, 1], &[0; 16], filter, Wrap::Clamp).unwrap();
    assert!(simd(lookup, &texture(Filter::Mipmap)) > simd(lookup, &texture(Filter::Linear)));
    assert_eq!(simd(lookup, &Slow), simd(lookup, &()) + 500);
    assert!(simd("gl_Position.x = sin(p.y)", &()) > simd("gl_Position.x = sin(p.x)", &()) + 100);
    assert!(simd("gl_Position = table[int(p.x)]", &()) > simd("gl_Position = table[int(p.z)]", &()));
}

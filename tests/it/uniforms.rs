//! Uniform names, locations and values, by GL's rules.

use crate::harness::{Build, ENGINES};
use crate::link::{es3, link_300, linked, program, shade_vertex, shader};
use esslc::GlError::{InvalidOperation, InvalidValue};
use esslc::exec::{Executor, Filter, Texture, Wrap};
use esslc::il::Target;
use esslc::{Program, Stage, UniformStore};

fn sample() -> Program {
    program(
        "struct Light { vec3 at; float k[2]; sampler2D shadow; };
         uniform float idle, one[1]; uniform Light l[2]; uniform mat3 m[2]; uniform bvec2 flags; |
         one[0]; l[0].at; m[0]; flags; gl_DepthRange.far;",
        "uniform ivec2 n; uniform samplerCube sky[2]; uniform bvec2 flags; |
         n; flags; textureCube(sky[0], vec3(0)); gl_DepthRange.near;",
    )
}

fn at(store: &UniformStore, name: &str) -> i32 {
    store.program().uniform_location(name).unwrap()
}

fn floats(store: &UniformStore, name: &str) -> Vec<f32> {
    store.floats(at(store, name)).unwrap().collect()
}

#[test]
fn names_are_flattened_and_locations_dense() {
    let program = sample();
    let (located, built_in): (Vec<_>, Vec<_>) =
        program.uniforms().iter().partition(|each| each.location.is_some());
    let listed: Vec<_> = located
        .iter()
        .map(|each| format!("{} {}@{}", each.name, each.size, each.location.unwrap()))
        .collect();
    assert_eq!(
        listed.join(", "),
        "one[0] 1@0, l[0].at 1@1, l[0].k[0] 2@2, l[0].shadow 1@4, l[1].at 1@5, l[1].k[0] 2@6, l[1].shadow 1@8, \
         m[0] 2@9, flags 1@11, n 1@12, sky[0] 2@13"
    );
    let built_in: Vec<_> = built_in.iter().map(|each| each.base_name()).collect();
    assert_eq!(built_in, ["gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff"]);

    for (name, location) in [("one", 0), ("one[0]", 0), ("l[1].k", 6), ("l[1].k[1]", 7), ("m[1]", 10)] {
        assert_eq!(program.uniform_location(name), Some(location), "{name}");
    }
    for name in
        "idle l l[0] l.at l[2].at n.x n[0] one[1] m[] m[-1] m[+1] m[0][0] m[4294967296] gl_DepthRange.far ] "
            .split(' ')
    {
        assert_eq!(program.uniform_location(name), None, "{name}");
    }
}

#[test]
fn values_reach_the_registers_of_each_stage_that_uses_them() {
    let program = sample();
    let mut store = UniformStore::new(&program);
    let register = |store: &UniformStore, stage, name: &str, offset: usize| {
        let uniform = program.uniforms().iter().find(|uniform| uniform.base_name() == name).unwrap();
        store.registers(stage)[uniform.placement(stage).unwrap().register + offset]
    };
    // The second and third matrices are past the end.
    let numbers: Vec<f32> = (1..=27).map(|n| n as f32).collect();
    store.set_matrices(at(&store, "m[1]"), 3, false, &numbers).unwrap();
    assert_eq!(register(&store, Stage::Vertex, "m", 4), [4.0, 5.0, 6.0, 0.0]);
    assert_eq!((floats(&store, "m[0]"), floats(&store, "flags")), (vec![0.0; 9], vec![0.0; 2]));
    assert_eq!(floats(&store, "m[1]"), numbers[..9]);

    store.set_floats(at(&store, "flags"), 2, &[-0.25, -0.0]).unwrap();
    assert_eq!(register(&store, Stage::Fragment, "flags", 0), [1.0, 0.0, 0.0, 0.0]);
    store.set_ints(at(&store, "flags"), 2, &[0, 7]).unwrap();
    assert_eq!(register(&store, Stage::Vertex, "flags", 0), [0.0, 1.0, 0.0, 0.0]);

    store.set_ints(at(&store, "n"), 2, &[-3, 1 << 24]).unwrap();
    assert!(store.ints(at(&store, "n")).unwrap().eq([-3, 1 << 24]));
    store.set_ints(at(&store, "l[1].shadow"), 1, &[5]).unwrap();
    assert_eq!(store.texture_units(Stage::Vertex), [0, 5]);

    assert_eq!(register(&store, Stage::Fragment, "gl_DepthRange.diff", 0)[0], 1.0);
    store.set_depth_range(3.0, 0.25);
    assert_eq!(register(&store, Stage::Vertex, "gl_DepthRange.diff", 0)[0], -0.75);
}

#[test]
fn a_wrong_call_is_an_error_and_changes_nothing() {
    let mut store = UniformStore::new(&sample());
    let before = format!("{store:?}");
    let [vector, matrix, ints, sky] = ["l[0].at", "m", "n", "sky"].map(|name| at(&store, name));
    for (place, (result, error)) in [
        (store.set_floats(vector, 4, &[1.0; 4]), InvalidOperation),
        (store.set_ints(vector, 3, &[1; 3]), InvalidOperation),
        (store.set_floats(vector, 3, &[1.0; 6]), InvalidOperation),
        (store.set_floats(vector, 3, &[1.0; 4]), InvalidValue),
        (store.set_matrices(vector, 3, false, &[1.0; 9]), InvalidOperation),
        (store.set_floats(matrix, 3, &[1.0; 9]), InvalidOperation),
        (store.set_matrices(matrix, 2, false, &[1.0; 4]), InvalidOperation),
        (store.set_matrices(matrix, 3, true, &[1.0; 9]), InvalidValue),
        (store.set_floats(ints, 2, &[1.0; 2]), InvalidOperation),
        (store.set_floats(sky, 1, &[1.0]), InvalidOperation),
        (store.set_ints(sky, 2, &[1; 2]), InvalidOperation),
        (store.set_ints(sky, 1, &[1, 32]), InvalidValue),
        (store.set_ints(sky, 1, &[-1]), InvalidValue),
        (store.set_floats(15, 1, &[1.0]), InvalidOperation),
        (store.set_floats(-2, 1, &[1.0]), InvalidOperation),
        (store.floats(-1).map(drop), InvalidOperation),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(result, Err(error), "call {place}");
    }
    assert_eq!([store.set_floats(-1, 4, &[1.0; 4]), store.set_floats(vector, 3, &[])], [Ok(()); 2]);
    assert_eq!(format!("{store:?}"), before);
}

#[test]
fn samplers_of_two_types_cannot_share_a_unit() {
    let mut store = UniformStore::new(&program(
        "uniform sampler2D map; | gl_Position = texture2D(map, vec2(0));",
        "uniform samplerCube sky[2]; | gl_FragColor = textureCube(sky[0], vec3(0)) + textureCube(sky[1], vec3(0));",
    ));
    assert_eq!(store.validate(), Err(InvalidOperation));
    store.set_ints(at(&store, "sky"), 1, &[1, 1]).unwrap();
    assert_eq!(store.validate(), Ok(()));
    store.set_ints(at(&store, "sky[1]"), 1, &[0]).unwrap();
    assert_eq!(store.validate(), Err(InvalidOperation));
}

#[test]
fn an_executor_takes_its_own_stages_values_and_units_from_a_store() {
    let vertex = "uniform vec4 corner; void main() { gl_Position = corner; }";
    let fragment = "uniform lowp float tint; uniform sampler2D image;
                    void main() { gl_FragColor = tint * texture2D(image, vec2(0.5)); }";
    let vertex = Build::O1.compile(Stage::Vertex, vertex).unwrap();
    let fragment = Build::O1.compile(Stage::Fragment, fragment).unwrap();
    let program = esslc::link(&vertex, &fragment, &[], &Default::default()).into_result().unwrap();
    let mut store = UniformStore::new(&program);
    store.set_floats(at(&store, "corner"), 4, &[1.0, 2.0, 3.0, 4.0]).unwrap();
    store.set_floats(at(&store, "tint"), 1, &[0.5]).unwrap();
    store.set_ints(at(&store, "image"), 1, &[1]).unwrap();
    let white = Texture::new(Target::Texture2D, [1; 3], &[255; 4], Filter::Nearest, Wrap::Clamp).unwrap();
    let textures = vec![None, Some(white)];
    for engine in ENGINES {
        let [mut vertex, mut fragment] = [Stage::Vertex, Stage::Fragment].map(|stage| {
            let mut executor = Executor::new(program.il(stage), engine);
            executor.set_uniforms_from(&store);
            executor
        });
        let mut outputs = [[0.0; 4]; 4];
        vertex.shade_vertices(1, &[], &mut outputs, &textures).unwrap();
        assert_eq!(outputs[0], [1.0, 2.0, 3.0, 4.0]);
        fragment.shade_quads(&mut [0b1111], &[], &mut outputs, &textures).unwrap();
        assert_eq!(outputs, [[0.5; 4]; 4]);
    }
}

#[test]
fn a_variable_and_its_bindings_agree_on_where_each_scalar_lies() {
    let source = "struct S { vec2 a[2]; sampler2D image; mat2 m; }; uniform S s; uniform float idle;
                  void main() { gl_PointSize = s.m[1].y; }";
    let shader = Build::O1.compile(Stage::Vertex, source).unwrap();
    let of = |name| shader.components_of(shader.variables().iter().find(|each| each.name == name).unwrap());
    assert_eq!(of("s"), [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 1)]);
    assert_eq!(of("idle"), []);
    let bindings = esslc::emit::bindings(&shader).unwrap();
    let numbers = bindings.iter().filter(|binding| binding.role == esslc::emit::Role::Uniform);
    assert_eq!(numbers.flat_map(|binding| binding.components()).collect::<Vec<_>>(), of("s"));
}

#[test]
fn a_huge_variable_that_is_not_used_has_no_components() {
    let text = "!!ESSLvp1.0
        STRUCT t0 = A {high float x};
        STRUCT t1 = B {t0[4000000000] a};
        PARAM unused : t1[4000000000] = b;
        main:
        END";
    let shader = esslc::Shader::from_text(text.as_bytes()).unwrap();
    assert_eq!(shader.components_of(&shader.variables()[0]), []);
}

#[test]
fn the_stages_share_one_budget_for_flattened_names_and_pay_once_for_each() {
    // 10,000 leaves with names of about 1,000 bytes: over half of the budget.
    let declare = |name: char| {
        let name = name.to_string().repeat(1000);
        format!(
            "struct S {{ mediump float x; }}; uniform S {name}[10000]; mediump float get() {{ return {name}[0].x; }}"
        )
    };
    let mut options = esslc::Options::default();
    (options.limits.vertex_uniform_vectors, options.limits.fragment_uniform_vectors) = (20_000, 20_000);
    let log = |in_vertex, in_fragment| {
        let compile =
            |stage, source: String| esslc::compile(stage, &[source], &options).into_result().unwrap();
        let vertex = compile(Stage::Vertex, declare(in_vertex) + "void main() { gl_Position.x = get(); }");
        let fragment =
            compile(Stage::Fragment, declare(in_fragment) + "void main() { gl_FragColor.x = get(); }");
        esslc::link(&vertex, &fragment, &[], &options).info_log(true)
    };
    assert_eq!(log('a', 'a'), "");
    assert!(log('a', 'b').contains("the flattened names of the uniforms take more than"));
}

fn store_300(vertex: &str, settings: &[(&str, u32)]) -> UniformStore {
    UniformStore::new(&linked(link_300(vertex, "|", &es3(settings))))
}

#[test]
fn exact_ints_and_uints_keep_all_their_bits() {
    let vertex = "uniform ivec2 i; uniform uint u[2]; uniform float f; uniform bool b; |
                  gl_Position = vec4(i == ivec2(-2147483647, 16777217), u[1] == 0xFFFFFFFFu, f, b);";
    // At the lower limit they share registers, but only with their own kind.
    for limit in [1024, 2] {
        let mut store = store_300(vertex, &[("limits.vertex_uniform_vectors", limit)]);
        let [i, u, f, b] = ["i", "u[1]", "f", "b"].map(|name| at(&store, name));
        store.set_ints(i, 2, &[-i32::MAX, 16_777_217]).unwrap();
        store.set_uints(u, 1, &[u32::MAX, 5]).unwrap();
        store.set_floats(f, 1, &[1.0]).unwrap();
        store.set_uints(b, 1, &[1 << 31]).unwrap();
        assert_eq!(shade_vertex(&store, &[]), [[1.0_f32.to_bits(); 4]]);
        assert!(
            store.ints(i).unwrap().eq([-i32::MAX, 16_777_217]) && store.uints(i).unwrap().eq([0, 16_777_217])
        );
        assert!(store.uints(u).unwrap().eq([u32::MAX]) && store.ints(u).unwrap().eq([i32::MAX]));
        assert_eq!([floats(&store, "u[1]"), floats(&store, "b")], [[4_294_967_296.0], [1.0]]);
        let wrong = [store.set_ints(u, 1, &[1]), store.set_uints(i, 2, &[1, 1]), store.set_uints(f, 1, &[1])];
        assert_eq!(wrong, [Err(InvalidOperation); 3]);
        let registers: Vec<_> =
            store.program().uniforms().iter().map(|it| it.vertex.unwrap().register).collect();
        assert_eq!(registers[2] == registers[3], limit == 2);
        assert!(registers[0] != registers[1] && !registers[..2].contains(&registers[2]));
    }
}

#[test]
fn the_older_language_holds_an_int_as_its_options_say() {
    for (exact, bits) in [(0, (-3.0_f32).to_bits()), (1, (-3_i32).cast_unsigned())] {
        let options = es3(&[("exact_ints", exact)]);
        let (vertex, fragment) =
            (shader(Stage::Vertex, "uniform int n; | n;", &options), shader(Stage::Fragment, "|", &options));
        let mut store = UniformStore::new(&linked(esslc::link(&vertex, &fragment, &[], &options)));
        store.set_ints(0, 1, &[-3]).unwrap();
        assert_eq!((store.registers(Stage::Vertex)[0][0].to_bits(), floats(&store, "n")), (bits, vec![-3.0]));
    }
}

#[test]
fn matrices_of_any_size_can_be_transposed() {
    let mut store = store_300("uniform mat2x3 m[2]; uniform mat2 square; | m; square;", &[]);
    let values: Vec<f32> = (0..12_u8).map(f32::from).collect();
    store.set_matrices_of_size(0, 2, 3, false, &values).unwrap();
    assert_eq!(store.registers(Stage::Vertex)[3], [9.0, 10.0, 11.0, 0.0]);
    store.set_matrices_of_size(0, 2, 3, true, &values).unwrap();
    assert_eq!(floats(&store, "m[1]"), [6.0, 8.0, 10.0, 7.0, 9.0, 11.0]);
    store.set_matrices(2, 2, true, &values[..4]).unwrap();
    assert_eq!(floats(&store, "square"), [0.0, 2.0, 1.0, 3.0]);
    for (columns, rows) in [(3, 2), (2, 2), (0, 0), (usize::MAX, 3)] {
        assert_eq!(store.set_matrices_of_size(0, columns, rows, true, &values), Err(InvalidOperation));
    }
    assert_eq!(store.set_matrices(0, 2, false, &values), Err(InvalidOperation));
    assert_eq!(store.set_matrices_of_size(0, 2, 3, true, &values[..7]), Err(InvalidValue));

    let mut older = UniformStore::new(&sample());
    assert_eq!(older.set_matrices_of_size(at(&older, "m"), 3, 3, true, &values[..9]), Ok(()));
}

#[test]
fn samplers_of_one_target_and_different_types_cannot_share_a_unit() {
    for other in ["isampler2D", "usampler2D", "sampler2DShadow", "sampler2DArray"] {
        let vertex = format!(
            "uniform sampler2D a; uniform lowp {other} b; | gl_Position = vec4(textureSize(a, 0), textureSize(b, 0).xy);"
        );
        let mut store = store_300(&vertex, &[]);
        assert_eq!(
            (store.validate(), store.set_uints(1, 1, &[1])),
            (Err(InvalidOperation), Err(InvalidOperation))
        );
        assert_eq!(
            [-1, 32, 31].map(|unit| store.set_ints(1, 1, &[unit])),
            [Err(InvalidValue), Err(InvalidValue), Ok(())]
        );
        assert_eq!((store.validate(), store.texture_units(Stage::Vertex)), (Ok(()), &[0, 31][..]));
    }
}

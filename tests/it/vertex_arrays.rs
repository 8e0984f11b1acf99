//! Fetching vertices from the caller's arrays.

use esslc::exec::{Engine, Executor, ShadeError};
use esslc::raster::{
    ComponentType, Conversion, DrawCall, IndexType, Mode, VertexFormat, VertexInput, VertexStage,
};
use esslc::{BuiltIn, Options, Profile, Program, Stage};

const COPY: &str = "in vec4 a; void main() { gl_Position = a; }";

fn program(source: &str) -> Program {
    let options = Options::new(Profile::Es3);
    let compile =
        |stage, source| esslc::compile(stage, &["#version 300 es\n", source], &options).value.unwrap();
    let (vertex, fragment) = (compile(Stage::Vertex, source), compile(Stage::Fragment, "void main() {}"));
    esslc::link(&vertex, &fragment, &[], &options).value.unwrap()
}

#[derive(Debug, PartialEq)]
struct Piece {
    mode: Mode,
    /// Each element's `gl_Position`.
    positions: Vec<[f32; 4]>,
    shaded: usize,
}

/// The array is cut to the length that the stage asks for.
fn pieces(
    program: &Program,
    engine: Engine,
    format: VertexFormat,
    bytes: &[u8],
    call: DrawCall,
) -> Vec<Piece> {
    let (mut executor, mut pieces) = (Executor::new(program.il(Stage::Vertex), engine), Vec::new());
    let (stride, register) = (executor.output_registers(), program.built_in(BuiltIn::Position).unwrap());
    let input = |_, end| VertexInput::Array(format, &bytes[..format.bytes_for(end).min(bytes.len())]);
    let result =
        VertexStage::new(program).shade(call, input, &mut executor, &(), |mode, outputs, indices| {
            let all: Vec<_> = outputs.chunks(stride).map(|vertex| vertex[register]).collect();
            let positions = indices.map_or(all.clone(), |it| it.iter().map(|&at| all[at as usize]).collect());
            pieces.push(Piece { mode, positions, shaded: all.len() });
            Ok(())
        });
    result.map(|()| pieces).unwrap()
}

/// Each element's `gl_Position` in instance 7, and how many vertices were shaded.
fn positions(source: &str, format: VertexFormat, bytes: &[u8], mut call: DrawCall) -> (Vec<[f32; 4]>, usize) {
    call.instance = 7;
    let [mut simd, reference] =
        [Engine::Simd, Engine::Reference].map(|engine| pieces(&program(source), engine, format, bytes, call));
    assert_eq!(simd, reference);
    simd.pop().map_or((vec![], 0), |piece| (piece.positions, piece.shaded))
}

fn first(source: &str, ty: ComponentType, conversion: Conversion, bytes: &[u8]) -> [f32; 4] {
    let format = VertexFormat::new(ty, 2, conversion, 0);
    positions(source, format, bytes, DrawCall::arrays(Mode::Points, 0, 1)).0[0]
}

#[test]
fn each_type_is_converted() {
    use {ComponentType::*, Conversion::*};
    let shorts = [i16::MIN, i16::MAX].map(i16::to_ne_bytes).concat();
    let ints = [-98_304, i32::MAX].map(i32::to_ne_bytes).concat();
    let cases: [(_, _, &[u8], _); 11] = [
        (Byte, Cast, &[0x80, 5], [-128.0, 5.0]),
        (Byte, Normalize, &[0x80, 0], [-1.0, 0.0]),
        (Byte, NormalizeEs2, &[0x80, 0], [-1.0, 1.0 / 255.0]),
        (UnsignedByte, NormalizeEs2, &[255, 51], [1.0, 0.2]),
        (Short, NormalizeEs2, &shorts, [-1.0, 1.0]),
        (UnsignedShort, Cast, &shorts, [32_768.0, 32_767.0]),
        (Int, Cast, &ints, [-98_304.0, 2_147_483_648.0]),
        (UnsignedInt, Normalize, &[u32::MAX, 0].map(u32::to_ne_bytes).concat(), [1.0, 0.0]),
        (Fixed, Normalize, &ints, [-1.5, 32_768.0]),
        (HalfFloat, Cast, &[0x3C00, 0xC100].map(u16::to_ne_bytes).concat(), [1.0, -2.5]),
        (Float, Normalize, &[3.5, -0.25].map(f32::to_ne_bytes).concat(), [3.5, -0.25]),
    ];
    for (ty, conversion, bytes, [x, y]) in cases {
        assert_eq!(first(COPY, ty, conversion, bytes), [x, y, 0.0, 1.0], "{ty:?} {conversion:?}");
    }
    let integers = "in ivec4 a; void main() { gl_Position = vec4(a); }";
    assert_eq!(first(integers, Byte, Integer, &[0xFE, 3]), [-2.0, 3.0, 0.0, 1.0]);
}

#[test]
fn numbers_past_the_end_are_the_defaults() {
    let format = VertexFormat::new(ComponentType::UnsignedByte, 4, Conversion::Cast, 5);
    let (read, _) = positions(COPY, format, &[1, 2, 3, 4, 0, 6, 7], DrawCall::arrays(Mode::Points, 0, 3));
    assert_eq!(read, [[1.0, 2.0, 3.0, 4.0], [6.0, 7.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn indices_choose_vertices_and_few_are_shaded() {
    let source = "in float a; void main() { gl_Position = vec4(a, gl_VertexID, gl_InstanceID, 1); }";
    let format = VertexFormat::new(ComponentType::UnsignedShort, 1, Conversion::Cast, 0);
    let bytes: Vec<u8> = (1000..2000_u16).flat_map(u16::to_ne_bytes).collect();
    let dense: Vec<u32> = (0..900).map(|index| 500 + index * 7 % 300).collect();
    let shorts: Vec<u8> = dense.iter().flat_map(|&index| (index as u16).to_ne_bytes()).collect();
    let ints = [999, 1 << 31, 0].map(u32::to_ne_bytes).concat();
    let cases = [
        (DrawCall::arrays(Mode::Points, 10, 200), (10..210).collect(), 200),
        (DrawCall::elements(Mode::Points, IndexType::UnsignedByte, &[4, 3, 4]), vec![4, 3, 4], 2),
        (DrawCall::elements(Mode::Points, IndexType::UnsignedShort, &shorts), dense, 300),
        (DrawCall::elements(Mode::Points, IndexType::UnsignedInt, &ints), vec![999, 1 << 31, 0], 3),
        (DrawCall::elements(Mode::Points, IndexType::UnsignedInt, &[0; 3]), vec![], 0),
    ];
    for (call, vertices, shaded) in cases {
        let position =
            |&id: &u32| [if id < 1000 { id as f32 + 1000.0 } else { 0.0 }, id as i32 as f32, 7.0, 1.0];
        assert_eq!(
            positions(source, format, &bytes, call),
            (vertices.iter().map(position).collect(), shaded)
        );
    }
}

/// The vertices of each primitive, in the order that decides its facing and its flat varyings.
fn primitives(mode: Mode, vertices: &[u32]) -> Vec<[u32; 3]> {
    let count = vertices.len();
    let places: Vec<_> = match mode {
        Mode::Points => (0..count).map(|n| [n; 3]).collect(),
        Mode::Lines => (1..count).step_by(2).map(|n| [n - 1, n, n]).collect(),
        Mode::LineStrip => (1..count).map(|n| [n - 1, n, n]).collect(),
        Mode::LineLoop => (1..=count).map(|n| [n - 1, n % count, n % count]).collect(),
        Mode::Triangles => (2..count).step_by(3).map(|n| [n - 2, n - 1, n]).collect(),
        Mode::TriangleStrip => (2..count).map(|n| [n - 2 + n % 2, n - 1 - n % 2, n]).collect(),
        _ => (2..count).map(|n| [0, n - 1, n]).collect(),
    };
    places.iter().map(|places| places.map(|place| vertices[place])).collect()
}

#[test]
fn the_pieces_of_a_long_draw_have_its_primitives() {
    let program = program("void main() { gl_Position = vec4(gl_VertexID); }");
    let format = VertexFormat::new(ComponentType::Float, 4, Conversion::Cast, 0);
    let vertices: Vec<u32> = (5..200_000).collect();
    for mode in (0..).map_while(Mode::from_gl) {
        let pieces = pieces(&program, Engine::Simd, format, &[], DrawCall::arrays(mode, 5, 199_995));
        assert!(pieces.len() > 1);
        let found = pieces.iter().flat_map(|piece| {
            primitives(piece.mode, &piece.positions.iter().map(|it| it[0] as u32).collect::<Vec<_>>())
        });
        assert!(found.eq(primitives(mode, &vertices)), "{mode:?}");
    }
}

#[test]
fn no_count_takes_much_memory() {
    let program = program(COPY);
    let mut executor = Executor::new(program.il(Stage::Vertex), Engine::Simd);
    let (call, input) = (DrawCall::arrays(Mode::Points, 9, u32::MAX), |_, _| VertexInput::Constant([0.0; 4]));
    let result = VertexStage::new(&program).shade(call, input, &mut executor, &(), |_, outputs, _| {
        assert!(size_of_val(outputs) < 10 << 20);
        Err(ShadeError::ShortBuffer)
    });
    assert_eq!(result, Err(ShadeError::ShortBuffer));
}

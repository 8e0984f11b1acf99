"""Gives GLSL output to glslang, and draws it on Mesa as a host would: by the names of its variables."""

import ctypes as c
import itertools
import re
import subprocess
import tempfile
from pathlib import Path

import mesa
import values
from cases import Case, Json, is_integer, shape

EXTENSIONS = {"vertex": "vert", "fragment": "frag"}
INVALID_INDEX, ACTIVE_UNIFORMS = -1, 0x8B86
# By the first number of each run of them in OpenGL.
TYPE_RUNS = {
    0x1404: "int uint float",
    0x8B50: "vec2 vec3 vec4 ivec2 ivec3 ivec4 bool bvec2 bvec3 bvec4 mat2 mat3 mat4",
    0x8B65: "mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3",
    0x8DC6: "uvec2 uvec3 uvec4",
}
TYPE_NAMES = {
    number: name for first, run in TYPE_RUNS.items() for number, name in enumerate(run.split(), first)
}

accepted: set[str] = set()


def host_name(binding: Json) -> str:
    return str(binding.get("glsl_name", binding["name"]))


def set_uniform(program: int, binding: Json, scene: Json, has_initializers: bool) -> None:
    gl, type_name, length = mesa.context(), binding["type"], binding["length"] or 1
    (columns, rows), is_whole = shape(type_name), is_integer(type_name) or type_name.startswith("b")
    given = list(values.scalars(scene, binding["name"], type_name, length))
    if has_initializers and not given:
        return
    words = [values.word(bits, True) for bits in binding.get("initial_bits", [0] * (length * columns * rows))]
    for element, column, row, number in given:
        words[(element * columns + column) * rows + row] = values.word(number, is_whole)
    location = gl.GetUniformLocation(program, host_name(binding).encode())
    if columns > 1:
        size = str(rows) if rows == columns else f"{columns}x{rows}"
        getattr(gl, f"UniformMatrix{size}fv")(location, length, 0, b"".join(words))
    else:
        letters = "ui" if type_name.startswith("u") else "i" if is_whole else "f"
        getattr(gl, f"Uniform{rows}{letters}v")(location, length, b"".join(words))


def set_block(program: int, name: str, binding: int, data: bytes) -> None:
    gl = mesa.context()
    if (index := gl.GetUniformBlockIndex(program, name.encode())) != INVALID_INDEX:
        gl.UniformBlockBinding(program, index, binding)
        mesa.bind_buffer(binding, data)


def draw_source(case: Case) -> bytes:
    """Draws a case's own shaders, with no help from esslc. Attributes must be float vectors, blocks be given as
    bytes, and there be no samplers."""
    names = list(case.scene["attributes"])
    version = "" if case.is_es3 else "#version 100\n"
    sources = [version + case.vertex, version + case.fragment]
    program = mesa.use_program(sources, {name: slot for slot, name in enumerate(names)})
    gl, count, length, ty, name = mesa.context(), c.c_int(), c.c_int(), c.c_int(), c.create_string_buffer(256)
    gl.GetProgramiv(program, ACTIVE_UNIFORMS, c.byref(count))
    for index in range(count.value):
        gl.GetActiveUniform(program, index, len(name), None, c.byref(length), c.byref(ty), name)
        uniform = {"name": name.value.decode().removesuffix("[0]"), "type": TYPE_NAMES[ty.value]}
        set_uniform(program, uniform | {"length": length.value}, case.scene, has_initializers=True)
    for number, (block, digits) in enumerate(case.scene["blocks"].items()):
        set_block(program, block, number, bytes.fromhex(digits))
    attributes = [
        {"role": "attribute", "name": it, "type": "vec4", "slot": slot} for slot, it in enumerate(names)
    ]
    return mesa.draw(attributes, case, [])


def draw(case: Case, sources: list[str], tables: list[list[Json]], blocks: dict[str, bytes]) -> bytes:
    # Only GLSL 1.20 needs to be told its attributes' locations.
    attributes = [binding for binding in tables[0] if binding["role"] == "attribute" and binding["slot"] < 16]
    locations = {host_name(binding): binding["slot"] for binding in attributes}
    program = mesa.use_program(sources, locations if sources[0].startswith("#version 120") else {})
    gl, textures = mesa.context(), list[int]()
    by_name = {(binding["role"], binding["name"]): binding for binding in itertools.chain(*tables)}
    for number, binding in enumerate(binding for binding in by_name.values() if binding["role"] == "block"):
        set_block(program, host_name(binding), number, blocks[binding["name"]])
    for binding in by_name.values():
        if binding["role"] == "uniform":
            set_uniform(program, binding, case.scene, not sources[0].startswith("#version 300 es"))
        elif binding["role"] == "sampler":
            units = range(len(textures), len(textures) + (binding["length"] or 1))
            location = gl.GetUniformLocation(program, host_name(binding).encode())
            gl.Uniform1iv(location, len(units), b"".join(values.word(unit, True) for unit in units))
            textures += mesa.bind_textures([binding | {"slot": 0}], case, units.start)
    last_colors = [binding for binding in tables[1] if binding["role"] == "last_color"]
    for binding in last_colors:
        gl.Uniform1i(gl.GetUniformLocation(program, host_name(binding).encode()), len(textures))
    return mesa.draw(tables[0], case, textures, len(textures) if last_colors else None)


def complaints(programs: list[list[str]]) -> list[str | None]:
    """What glslang says against each list of shaders. One process takes them all, as it is slow to start."""
    fresh = {(stage, text) for sources in programs for stage, text in zip(mesa.STAGES, sources)}
    names = {
        f"{n}.{EXTENSIONS[stage]}": text for n, (stage, text) in enumerate(fresh) if text not in accepted
    }
    if not names:
        return [None] * len(programs)
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in names.items():
            Path(scratch, name).write_text(text)
        command = ["glslangValidator", *names]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, timeout=600, check=False)
    # It prints a file's name before what it has to say of it.
    pieces = re.split(r"^(\d+\.(?:vert|frag))$", done.stdout, flags=re.MULTILINE)
    errors = {names[name]: said for name, said in zip(pieces[1::2], pieces[2::2]) if "ERROR" in said}
    if done.returncode != 0 and not errors:
        return [f"glslang ended with {done.returncode}: {done.stderr}"] * len(programs)
    accepted.update(set(names.values()) - set(errors))
    return [next((errors[text] for text in sources if text in errors), None) for sources in programs]

"""Gives GLSL output to glslang, and draws it on Mesa as a host would: by the names of its variables."""

import itertools
import re
import subprocess
import tempfile
from pathlib import Path

import mesa
import values
from cases import Case, Json, is_integer, shape

EXTENSIONS = {"vertex": "vert", "fragment": "frag"}
INVALID_INDEX = -1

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


def draw(case: Case, sources: list[str], tables: list[list[Json]], blocks: dict[str, bytes]) -> bytes:
    # Only GLSL 1.20 needs to be told its attributes' locations.
    attributes = [binding for binding in tables[0] if binding["role"] == "attribute" and binding["slot"] < 16]
    locations = {host_name(binding): binding["slot"] for binding in attributes}
    program = mesa.use_program(sources, locations if sources[0].startswith("#version 120") else {})
    gl, textures = mesa.context(), list[int]()
    by_name = {(binding["role"], binding["name"]): binding for binding in itertools.chain(*tables)}
    for number, binding in enumerate(binding for binding in by_name.values() if binding["role"] == "block"):
        if (index := gl.GetUniformBlockIndex(program, host_name(binding).encode())) != INVALID_INDEX:
            gl.UniformBlockBinding(program, index, number)
            mesa.bind_buffer(number, blocks[binding["name"]])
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

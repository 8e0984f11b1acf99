"""Draws ARB programs, and GLSL made from SPIR-V, on Mesa's software desktop OpenGL, through EGL."""

import ctypes as c
import functools
import os
from pathlib import Path
from typing import Any

from cases import Case, Json, read_png, shape

STAGES = ("vertex", "fragment")
ARB_TARGETS, SHADER_KINDS = (0x8620, 0x8804), (0x8B31, 0x8B30)
TEXTURE_2D, CUBE_MAP, FIRST_FACE, RGBA, UNSIGNED_BYTE, FLOAT = 0x0DE1, 0x8513, 0x8515, 0x1908, 0x1401, 0x1406
FRAMEBUFFER, RENDERBUFFER, UNIFORM_BUFFER, NEAREST, LINEAR = 0x8D40, 0x8D41, 0x8A11, 0x2600, 0x2601
MINIFYING = {"nearest": NEAREST, "linear": LINEAR, "mipmap": 0x2703}
WRAPS = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}
# OpenGL has no descriptor sets, so each stage's bindings start at a multiple of this.
BINDINGS_PER_SET = 32

image = functools.cache(read_png)


class Refusal(Exception):
    """The driver would not load a program."""


class Context:
    """A compatibility context, whose attributes are its functions without the `gl`."""

    def __init__(self) -> None:
        os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true")
        self.egl = egl = c.CDLL("libEGL.so.1")
        for function in (egl.eglGetPlatformDisplay, egl.eglCreateContext, egl.eglGetProcAddress):
            function.restype = c.c_void_p
        surfaceless, opengl = 0x31DD, 0x30A2
        display = c.c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
        started = egl.eglInitialize(display, None, None) and egl.eglBindAPI(opengl)
        if not (
            started
            and egl.eglMakeCurrent(
                display, None, None, c.c_void_p(egl.eglCreateContext(display, None, None, None))
            )
        ):
            raise OSError("Mesa gave no OpenGL context")
        self.target = self.new("Renderbuffers")
        self.BindRenderbuffer(RENDERBUFFER, self.target)
        self.BindFramebuffer(FRAMEBUFFER, self.new("Framebuffers"))
        self.FramebufferRenderbuffer(FRAMEBUFFER, 0x8CE0, RENDERBUFFER, self.target)  # COLOR_ATTACHMENT0
        self.Disable(0x0BD0)  # DITHER
        self.Enable(0x884F)  # TEXTURE_CUBE_MAP_SEAMLESS, as in Mesa's OpenGL ES

    def __getattr__(self, name: str) -> Any:
        result = c.c_char_p if name == "GetString" else c.c_int
        return c.CFUNCTYPE(result)(self.egl.eglGetProcAddress(f"gl{name}".encode()))

    def new(self, kind: str) -> int:
        name = c.c_uint()
        getattr(self, f"Gen{kind}")(1, c.byref(name))
        return name.value


context = functools.cache(Context)


def floats(values: list[float]) -> "c.Array[c.c_float]":
    return (c.c_float * len(values))(*values)


def uniform_slots(bindings: list[Json], scene: Json) -> list[float]:
    """Four floats for each slot."""
    given = {"gl_DepthRange.far": 1, "gl_DepthRange.diff": 1, **scene.get("uniforms", {})}
    slots = [0.0] * 4
    for binding in (binding for binding in bindings if binding["role"] == "uniform"):
        (columns, rows), length = shape(binding["type"]), binding["length"] or 1
        slots += [0.0] * (4 * (binding["slot"] + length * columns) - len(slots))
        for element, name in [(0, binding["name"])] + [(n, f"{binding['name']}[{n}]") for n in range(length)]:
            numbers = given.get(name, [])
            for place, number in enumerate(numbers if isinstance(numbers, list) else [numbers]):
                slot = binding["slot"] + element * columns + place // rows
                slots[4 * slot + binding["component"] + place % rows] = number
    return slots


def bind_textures(bindings: list[Json], case: Case, first_unit: int) -> list[int]:
    gl, textures = context(), []
    for binding in (binding for binding in bindings if binding["role"] == "sampler"):
        for element in range(binding["length"] or 1):
            given = case.scene.get("textures", {})
            texture = given.get(f"{binding['name']}[{element}]") or (
                given.get(binding["name"]) if element == 0 else None
            )
            target = CUBE_MAP if binding["type"] == "samplerCube" else TEXTURE_2D
            textures.append(gl.new("Textures"))
            gl.ActiveTexture(0x84C0 + first_unit + binding["slot"] + element)
            gl.BindTexture(target, textures[-1])
            if texture is None:
                continue
            for face, path in enumerate(texture.get("faces") or [texture["image"]]):
                width, height, pixels = image(Path(case.folder, path))
                gl.TexImage2D(
                    FIRST_FACE + face if target == CUBE_MAP else target,
                    0,
                    RGBA,
                    width,
                    height,
                    0,
                    RGBA,
                    UNSIGNED_BYTE,
                    pixels,
                )
            minifying, wrap = MINIFYING[texture.get("filter", "linear")], WRAPS[texture.get("wrap", "repeat")]
            for parameter, value in enumerate([min(minifying, LINEAR), minifying, wrap, wrap], start=0x2800):
                gl.TexParameteri(target, parameter, value)
            gl.GenerateMipmap(target)
    return textures


def draw(attributes: list[Json], case: Case, textures: list[int]) -> bytes:
    gl, scene = context(), case.scene
    lists = [values for values in scene["attributes"].values() if isinstance(values[0], list)]
    indices = scene.get("indices") or list(range(len(lists[0]) if lists else 0))
    count = max(indices, default=0) + 1
    # A compatibility context draws nothing unless attribute 0 is an array.
    arrays = {0: floats([0.0] * 4 * count)}
    for binding in (binding for binding in attributes if binding["role"] == "attribute"):
        columns, values = shape(binding["type"])[0], scene["attributes"].get(binding["name"], [0.0] * 16)
        vertices = values if isinstance(values[0], list) else [values] * count
        rows = len(vertices[0]) // columns if binding["name"] in scene["attributes"] else 0
        for column in range(columns):
            parts = [vertex[column * rows :][: min(rows, 4)] for vertex in vertices]
            arrays[binding["slot"] + column] = floats(
                [x for part in parts for x in part + [0, 0, 0, 1][len(part) :]]
            )
    for location, array in arrays.items():
        gl.VertexAttribPointer(location, 4, FLOAT, 0, 0, array)
        gl.EnableVertexAttribArray(location)
    width, height = scene["size"]
    gl.RenderbufferStorage(RENDERBUFFER, 0x8058, width, height)  # RGBA8
    gl.Viewport(0, 0, width, height)
    gl.Clear(0x4000)
    gl.DrawElements(4, len(indices), 0x1405, (c.c_uint * len(indices))(*indices))  # TRIANGLES, UNSIGNED_INT
    pixels = c.create_string_buffer(4 * width * height)
    gl.ReadPixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels)
    for location in arrays:
        gl.DisableVertexAttribArray(location)
    gl.DeleteTextures(len(textures), (c.c_uint * len(textures))(*textures))
    if error := gl.GetError():
        raise Refusal(f"OpenGL error {error:#x}")
    return pixels.raw


def draw_arb(case: Case, programs: list[str], bindings: list[list[Json]]) -> bytes:
    gl = context()
    gl.UseProgram(0)
    for target, text, table in zip(ARB_TARGETS, programs, bindings):
        # Mesa 22.3 can crash when a program object is given a second string.
        gl.BindProgramARB(target, gl.new("ProgramsARB"))
        gl.ProgramStringARB(target, 0x8875, len(text), text.encode())  # PROGRAM_FORMAT_ASCII
        if gl.GetError():
            raise Refusal(gl.GetString(0x8874).decode())  # PROGRAM_ERROR_STRING
        gl.Enable(target)
        slots = uniform_slots(table, case.scene)
        gl.ProgramLocalParameters4fvEXT(target, 0, len(slots) // 4, floats(slots))
    return draw(bindings[0], case, bind_textures(bindings[1], case, 0))


def draw_glsl(case: Case, sources: list[str], bindings: list[list[Json]]) -> bytes:
    gl = context()
    program, textures = gl.CreateProgram(), []
    for place, (kind, source, table) in enumerate(zip(SHADER_KINDS, sources, bindings)):
        shader, slots = gl.CreateShader(kind), floats(uniform_slots(table, case.scene))
        gl.ShaderSource(shader, 1, c.byref(c.c_char_p(source.encode())), None)
        gl.CompileShader(shader)
        gl.AttachShader(program, shader)
        gl.DeleteShader(shader)
        gl.BindBufferBase(UNIFORM_BUFFER, place * BINDINGS_PER_SET, 1 + place)
        gl.BufferData(UNIFORM_BUFFER, c.c_ssize_t(c.sizeof(slots)), slots, 0x88E4)  # STATIC_DRAW
        textures += bind_textures(table, case, place * BINDINGS_PER_SET + 1)
    gl.LinkProgram(program)
    gl.UseProgram(program)
    gl.DeleteProgram(program)
    if gl.GetError():
        raise Refusal("the GLSL does not link")
    return draw(bindings[0], case, textures)

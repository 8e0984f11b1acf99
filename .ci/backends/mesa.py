"""Draws ARB programs, and GLSL, on Mesa's software desktop OpenGL, through EGL."""

import ctypes as c
import functools
import os
from pathlib import Path
from typing import Any

from cases import Case, Json, is_integer, read_png, shape, texture_key, texture_of
from values import uniform_slots, word

STAGES = ("vertex", "fragment")
ARB_TARGETS, SHADER_KINDS = (0x8620, 0x8804), (0x8B31, 0x8B30)
FIRST_FACE, RGBA, UNSIGNED_BYTE, INT, UNSIGNED_INT, FLOAT = 0x8515, 0x1908, 0x1401, 0x1404, 0x1405, 0x1406
TRIANGLES, TEXTURE0 = 4, 0x84C0
TEXTURE_TARGETS = {"image": 0x0DE1, "faces": 0x8513, "slices": 0x806F, "layers": 0x8C1A}
# The internal format, and the format and type of the data.
TEXTURE_FORMATS = {
    "rgba8": (RGBA, RGBA, UNSIGNED_BYTE),
    "rgba8i": (0x8D8E, 0x8D99, 0x1400),
    "rgba8ui": (0x8D7C, 0x8D99, UNSIGNED_BYTE),
    "depth": (0x81A6, 0x1902, UNSIGNED_BYTE),
}
COMPARISONS = {"never": 0x200, "less": 0x201, "equal": 0x202, "lequal": 0x203}
COMPARISONS |= {"greater": 0x204, "notequal": 0x205, "gequal": 0x206, "always": 0x207}
FRAMEBUFFER, RENDERBUFFER, UNIFORM_BUFFER, NEAREST, LINEAR = 0x8D40, 0x8D41, 0x8A11, 0x2600, 0x2601
MINIFYING = {"nearest": NEAREST, "linear": LINEAR, "mipmap": 0x2703}
MINIFYING |= {"nearest_mipmap_nearest": 0x2700, "linear_mipmap_nearest": 0x2701}
MINIFYING |= {"nearest_mipmap_linear": 0x2702, "linear_mipmap_linear": 0x2703}
WRAPS = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}
# OpenGL has no descriptor sets, so each one's bindings start at a multiple of this.
BINDINGS_PER_SET = 24
# The buffer that stands for the push constants. The framebuffer's height is at byte 8.
PUSH_CONSTANTS = BINDINGS_PER_SET - 1

# The first set and binding of each kind of descriptor, by its name in `--descriptors`.
Layout = dict[str, tuple[int, int]]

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
        self.PixelStorei(0x0CF5, 1)  # UNPACK_ALIGNMENT

    def __getattr__(self, name: str) -> Any:
        result = c.c_char_p if name == "GetString" else c.c_int
        return c.CFUNCTYPE(result)(self.egl.eglGetProcAddress(f"gl{name}".encode()))

    def new(self, kind: str) -> int:
        name = c.c_uint()
        getattr(self, f"Gen{kind}")(1, c.byref(name))
        return name.value


context = functools.cache(Context)


def folded(descriptor_set: int, binding: int) -> int:
    return descriptor_set * BINDINGS_PER_SET + binding


def upload(key: str, level: int, form: str, images: list[tuple[int, int, bytes]]) -> None:
    gl, (width, height, _), (internal, *layout) = context(), images[0], TEXTURE_FORMATS[form]
    texels = [pixels[::4] if form == "depth" else pixels for _, _, pixels in images]
    if key in ("slices", "layers"):
        gl.TexImage3D(
            TEXTURE_TARGETS[key], level, internal, width, height, len(texels), 0, *layout, b"".join(texels)
        )
        return
    for face, data in enumerate(texels):
        target = FIRST_FACE + face if key == "faces" else TEXTURE_TARGETS[key]
        gl.TexImage2D(target, level, internal, width, height, 0, *layout, data)


def bind_texture(sampler: str, given: Json | None, folder: Path) -> int:
    """Makes a texture on the active unit. One that the scene leaves out reads 0, 0, 0, 1, or fails every comparison."""
    gl, key = context(), texture_key(sampler)
    texture = given or texture_of(sampler, "") | ({"compare": "never"} if "Shadow" in sampler else {})
    name, target, form = gl.new("Textures"), TEXTURE_TARGETS[key], texture.get("format", "rgba8")
    gl.BindTexture(target, name)
    black = (1, 1, bytes([0, 0, 0, 255 if form == "rgba8" else 1]))
    levels = [texture[key], *texture.get("levels", [])]
    for level, paths in enumerate([[path] for path in levels] if key == "image" else levels):
        upload(key, level, form, [image(Path(folder, path)) if path else black for path in paths])
    minifying = MINIFYING[
        texture.get("filter", "linear" if form == "rgba8" or "compare" in texture else "nearest")
    ]
    wrap = WRAPS[texture.get("wrap", "repeat")]
    # MAG_FILTER, MIN_FILTER, WRAP_S, WRAP_T, WRAP_R and DEPTH_TEXTURE_MODE, which is RED in OpenGL ES.
    parameters = {
        0x2800: NEAREST + minifying % 2,
        0x2801: minifying,
        0x2802: wrap,
        0x2803: wrap,
        0x8072: wrap,
    }
    parameters[0x884B] = 0x1903
    if "compare" in texture:
        parameters |= {
            0x884C: 0x884E,
            0x884D: COMPARISONS[texture["compare"]],
        }  # COMPARE_MODE and COMPARE_FUNC
    if len(levels) > 1 or form != "rgba8":
        parameters[0x813D] = len(levels) - 1  # MAX_LEVEL
    else:
        gl.GenerateMipmap(target)
    for parameter, value in parameters.items():
        gl.TexParameteri(target, parameter, value)
    return name


def bind_textures(bindings: list[Json], case: Case, first_unit: int) -> list[int]:
    gl, textures = context(), []
    for binding in (binding for binding in bindings if binding["role"] == "sampler"):
        for element in range(binding["length"] or 1):
            given = case.scene.get("textures", {})
            texture = given.get(f"{binding['name']}[{element}]") or (
                given.get(binding["name"]) if element == 0 else None
            )
            gl.ActiveTexture(TEXTURE0 + first_unit + binding["slot"] + element)
            textures.append(bind_texture(binding["type"], texture, case.folder))
    return textures


def bind_buffer(binding: int, data: bytes) -> None:
    gl = context()
    gl.BindBufferBase(UNIFORM_BUFFER, binding, 1 + binding)
    gl.BufferData(UNIFORM_BUFFER, c.c_ssize_t(len(data)), data, 0x88E4)  # STATIC_DRAW


def draw(
    attributes: list[Json], case: Case, textures: list[int], last_color_unit: int | None = None
) -> bytes:
    """A unit for the last colour is given a copy of the picture before each triangle."""
    gl, scene, given = context(), case.scene, case.scene.get("attributes", {})
    lists = [values for values in given.values() if isinstance(values[0], list)]
    indices = scene.get("indices") or list(range(len(lists[0]) if lists else 0))
    count = max(indices, default=0) + 1
    # A compatibility context draws nothing unless attribute 0 is an array.
    arrays = {0: (FLOAT, bytes(16 * count))}
    for binding in (binding for binding in attributes if binding["role"] == "attribute"):
        columns, values = shape(binding["type"])[0], given.get(binding["name"], [0.0] * 16)
        vertices = values if isinstance(values[0], list) else [values] * count
        rows = len(vertices[0]) // columns if binding["name"] in given else 0
        kind = {"i": INT, "u": UNSIGNED_INT}[binding["type"][0]] if is_integer(binding["type"]) else FLOAT
        for column in range(columns):
            parts = [vertex[column * rows :][: min(rows, 4)] for vertex in vertices]
            words = [word(x, kind != FLOAT) for part in parts for x in part + [0, 0, 0, 1][len(part) :]]
            arrays[binding["slot"] + column] = kind, b"".join(words)
    for location, (kind, array) in arrays.items():
        if kind == FLOAT:
            gl.VertexAttribPointer(location, 4, kind, 0, 0, array)
        else:
            gl.VertexAttribIPointer(location, 4, kind, 0, array)
        gl.EnableVertexAttribArray(location)
    (width, height), output = scene["size"], scene.get("output", 0)
    gl.RenderbufferStorage(RENDERBUFFER, 0x8058, width, height)  # RGBA8
    gl.DrawBuffers(output + 1, (c.c_uint * (output + 1))(*[0] * output, 0x8CE0))  # COLOR_ATTACHMENT0
    gl.Viewport(0, 0, width, height)
    gl.Clear(0x4000)  # COLOR_BUFFER_BIT
    if last_color_unit is None:
        triangles = (TRIANGLES, len(indices), UNSIGNED_INT, (c.c_uint * len(indices))(*indices))
        gl.DrawElementsInstanced(*triangles, scene.get("instances", 1))
    else:
        gl.ActiveTexture(TEXTURE0 + last_color_unit)
        textures = [*textures, bind_texture("sampler2D", None, case.folder)]
        for first in [*range(0, len(indices), 3)] * scene.get("instances", 1):
            gl.CopyTexImage2D(TEXTURE_TARGETS["image"], 0, RGBA, 0, 0, width, height, 0)
            gl.DrawElements(TRIANGLES, 3, UNSIGNED_INT, (c.c_uint * 3)(*indices[first : first + 3]))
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
        slots = uniform_slots(table, case.scene, case.has_exact_ints)
        gl.ProgramLocalParameters4fvEXT(target, 0, len(slots) // 16, slots)
    return draw(bindings[0], case, bind_textures(bindings[1], case, 0))


def use_program(sources: list[str], locations: dict[str, int]) -> int:
    """Builds a program that lasts until the next, with some attributes bound."""
    gl = context()
    program: int = gl.CreateProgram()
    log, said = c.create_string_buffer(1024), b""
    for kind, source in zip(SHADER_KINDS, sources):
        shader = gl.CreateShader(kind)
        gl.ShaderSource(shader, 1, c.byref(c.c_char_p(source.encode())), None)
        gl.CompileShader(shader)
        gl.GetShaderInfoLog(shader, len(log), None, log)
        said += b"".join(line for line in log.value.splitlines(keepends=True) if b"error" in line)
        gl.AttachShader(program, shader)
        gl.DeleteShader(shader)
    for name, location in locations.items():
        gl.BindAttribLocation(program, location, name.encode())
    gl.LinkProgram(program)
    gl.GetProgramInfoLog(program, len(log), None, log)
    gl.UseProgram(program)
    gl.DeleteProgram(program)
    if gl.GetError():
        raise Refusal(f"the GLSL does not link: {(said or log.value).decode()}")
    return program


def draw_spirv(
    case: Case, sources: list[str], bindings: list[list[Json]], blocks: dict[str, bytes], layout: Layout
) -> bytes:
    """Draws GLSL that has the layout of the SPIR-V that it was made from."""
    use_program(sources, {})
    bind_buffer(PUSH_CONSTANTS, word(0, False) * 2 + word(case.scene["size"][1], False))
    textures = []
    for stage, table in zip(STAGES, bindings):
        uniforms, samplers, first_block = (
            folded(*layout[f"{stage}.{kind}"]) for kind in ("uniforms", "samplers", "blocks")
        )
        bind_buffer(uniforms, uniform_slots(table, case.scene, case.has_exact_ints))
        for block in (binding for binding in table if binding["role"] == "block"):
            bind_buffer(first_block + block["slot"], blocks[block["name"]])
        textures += bind_textures(table, case, samplers)
    fetches = any(binding["role"] == "last_color" for binding in bindings[1])
    return draw(bindings[0], case, textures, folded(*layout["last_colors"]) if fetches else None)

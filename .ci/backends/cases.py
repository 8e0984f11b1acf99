"""The programs that the back ends are checked on: the project's own, and the suites where they exist."""

import base64
import json
import lzma
import random
import re
import struct
import subprocess
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
REALISTIC = PROJECT / "tests/shaders/realistic"
SIZE = 24
TEXTURE_SIDES = (16, 8, 4, 2, 1)
# One for each column of a picture. As floats they are subnormals, NaNs, and the edges of the integers and the halves.
AWKWARD_BITS = [
    *(0, 1, 2, 3, 7, 31, 32, 33, 0x3FF, 0x7C00, 0xFBFF, -1, -2, -7, -(2**31), 2**31 - 1),
    *(0x7F800000, 0x7F800001, 0x4F000000, 0x4F800000, 0x477FF000, 0x33000001, 0x3FC00000, 0xCF000001 - 2**32),
]
CORNERS = [[-1.0, -1.0, 0.1, 1.0], [1.0, -1.0, 0.1, 1.0], [-1.0, 1.0, 0.1, 1.0], [1.0, 1.0, 0.1, 1.0]]

Json = dict[str, Any]


@dataclass
class Case:
    """A pair of shaders. One with a scene has a picture: RGBA bytes, bottom row first."""

    name: str
    vertex: str
    fragment: str
    options: list[str] = field(default_factory=list)
    scene: Json = field(default_factory=dict)
    folder: Path = PROJECT
    picture: bytes = b""
    # How far a channel may be off, and how many pixels may be further off than that.
    tolerance: int = 4
    outliers: int = 0
    # OpenGL leaves undefined the channels that an output lacks.
    channels: int = 4
    # A pair that need only compile is exported a stage at a time if it does not link.
    must_link: bool = False

    @property
    def is_es3(self) -> bool:
        return re.search(r"#\s*version\s+300|!!ESSL.p3", self.vertex + self.fragment) is not None

    @property
    def has_exact_ints(self) -> bool:
        return self.is_es3 or "lenient3" in self.options

    @property
    def is_opcode(self) -> bool:
        """Whether it was made from a line of `opcodes.txt` or `opcodes3.txt`."""
        return self.name.startswith(("vertex/", "fragment/"))

    def command(
        self, esslc: str, verb: str, scratch: Path, *words: str | Path
    ) -> subprocess.CompletedProcess[str]:
        """Runs esslc on both shaders."""
        paths = [scratch / "shader.vert", scratch / "shader.frag"]
        for path, source in zip(paths, (self.vertex, self.fragment)):
            path.write_bytes(source.encode())
        command = [esslc, verb, *paths, "--message-format", "short", *self.options, *words]
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=60, check=False
        )

    def render(self, esslc: str, scratch: Path) -> str | None:
        """Takes what esslc draws of the scene as the right picture, or says why there is none."""
        scene, picture = scratch / "scene.json", scratch / "right.png"
        scene.write_text(json.dumps(self.scene))
        done = self.command(esslc, "render", scratch, "--scene", scene, "-o", picture, "-j1")
        if done.returncode != 0:
            return f"esslc render ended with {done.returncode}: {done.stderr}"
        self.picture = read_png(picture)[2]
        return None

    def blocks(self, esslc: str, scratch: Path) -> list[Json]:
        """The reflection of its uniform blocks."""
        if not re.search(r"BLOCK |\buniform\b[^;]*\{", self.vertex + self.fragment):
            return []
        blocks: list[Json] = json.loads(self.command(esslc, "link", scratch, "--emit", "reflect").stdout).get(
            "blocks", []
        )
        return blocks

    def fault(self, actual: bytes) -> str | None:
        """How a picture differs from the right one, if it does."""
        pairs = enumerate(zip(actual, self.picture, strict=True))
        wrong = sorted(
            {
                place // 4
                for place, (got, right) in pairs
                if place % 4 < self.channels and abs(got - right) > self.tolerance
            }
        )
        if len(wrong) <= self.outliers:
            return None
        got, right = (list(pixels[wrong[0] * 4 :][:4]) for pixels in (actual, self.picture))
        return f"{len(wrong)} wrong pixels; number {wrong[0]} is {got}, not {right}"


def suite(path: Path) -> list[Case]:
    """The cases of a suite that must compile. A missing stage is empty."""
    cases = []
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["expect"] not in ("compiles", "links", "picture"):
                continue
            case = Case(row["name"], row.get("vertex") or "", row.get("fragment") or "", folder=path.parent)
            case.options = ["--profile", row["profile"]] if "profile" in row else []
            case.must_link = row["expect"] != "compiles"
            if row["expect"] == "picture":
                case.scene, (width, height) = row["scene"], row["scene"]["size"]
                case.picture = (
                    bytes(row["color"]) * (width * height)
                    if "color" in row
                    else base64.b64decode(row["pixels"])
                )
                case.tolerance, case.outliers = row.get("tolerance", 3), row.get("outliers", 0)
            cases.append(case)
    return cases


def shape(type_name: str) -> tuple[int, int]:
    """The columns and rows of a GLSL type."""
    size = int(type_name[-1]) if type_name[-1].isdigit() else 1
    return (int(type_name[3]) if type_name.startswith("mat") else 1), size


def is_integer(type_name: str) -> bool:
    return type_name.startswith(("int", "ivec", "uint", "uvec"))


def member_name(block: Json, member: Json) -> str:
    """What a scene calls a member of a block in the reflection."""
    name: str = member["name"].removesuffix("[0]")
    return block["name"] + name[name.index(".") :] if block["name"].endswith("]") else name


def texture_key(sampler: str) -> str:
    """The key under which a scene lists the images of a sampler type."""
    keys = {"Cube": "faces", "3D": "slices", "Array": "layers"}
    return next((key for word, key in keys.items() if word in sampler), "image")


def texture_of(sampler: str, path: str) -> Json:
    """A texture that suits a sampler type, and has one picture throughout."""
    key = texture_key(sampler)
    texture: Json = {key: path if key == "image" else [path] * (6 if key == "faces" else 2)}
    if key == "faces":
        texture["wrap"] = "clamp"
    if "Shadow" in sampler:
        texture |= {"format": "depth", "compare": "lequal", "filter": "nearest"}
    elif sampler[0] in "iu":
        texture["format"] = {"i": "rgba8i", "u": "rgba8ui"}[sampler[0]]
    return texture


def read_png(path: Path) -> tuple[int, int, bytes]:
    """The size of an 8-bit RGBA picture, and its bytes, bottom row first."""
    data, chunks = path.read_bytes()[8:], dict[bytes, bytes]()
    while data:
        length = int.from_bytes(data[:4], "big")
        chunks[data[4:8]] = chunks.get(data[4:8], b"") + data[8 : 8 + length]
        data = data[12 + length :]
    width, height, depth, colour = struct.unpack(">IIBB", chunks[b"IHDR"][:10])
    assert (depth, colour) == (8, 6), f"{path} is not 8-bit RGBA"
    filtered, stride = zlib.decompress(chunks[b"IDAT"]), 4 * width
    rows = [bytearray(4 + stride)]
    for start in range(0, len(filtered), stride + 1):
        above, row = rows[-1], bytearray(4) + filtered[start + 1 : start + 1 + stride]
        for x in range(4, 4 + stride):
            a, b, c = row[x - 4], above[x], above[x - 4]
            paeth = min(a, b, c, key=lambda value: abs(a + b - c - value))
            row[x] = (row[x] + (0, a, b, (a + b) // 2, paeth)[filtered[start]]) % 256
        rows.append(row)
    return width, height, b"".join(row[4:] for row in reversed(rows[1:]))


def made_up_scene(name: str, bindings: list[Json], blocks: list[Json] | None) -> Json:
    """Random values for a program's variables. `blocks` is `None` in GLSL ES 1.00, which gets a version 1 scene."""
    numbers = random.Random(name)
    scene: Json = {
        "size": [SIZE, SIZE],
        "indices": [0, 1, 2, 2, 1, 3],
        "attributes": {},
        "uniforms": {},
        "textures": {},
    }

    def value(type_name: str) -> list[float]:
        columns, rows = shape(type_name)
        if blocks is not None and type_name[0] in "iub":
            return [
                numbers.randrange(2) if type_name[0] == "b" else numbers.randrange(1, 6) for _ in range(rows)
            ]
        if columns > 1:
            return [
                (column == row) + numbers.uniform(-0.05, 0.05)
                for column in range(columns)
                for row in range(rows)
            ]
        return [numbers.uniform(0.15, 0.9) for _ in range(rows)]

    if blocks is not None:
        colors = [
            binding for binding in bindings if binding["role"] == "output" and not is_integer(binding["type"])
        ]
        last = max((color["slot"] + (color["length"] or 1) - 1 for color in colors), default=0)
        scene |= {"version": 2, "instances": 2, "output": last}
        bindings = bindings + [
            {
                "name": member_name(block, member),
                "type": member["type"],
                "length": member["size"],
                "role": "uniform",
            }
            for block in blocks
            for member in block["members"]
        ]
    for binding in bindings:
        name, type_name = binding["name"], binding["type"]
        if name == "boneRows":
            rows = [value("mat4")[row * 4 :][:4] for _ in range(binding["length"] // 3) for row in range(3)]
            scene["uniforms"][name] = [number for row in rows for number in row]
        elif name == "boneIndices":
            scene["attributes"][name] = [[numbers.randrange(24) for _ in range(4)] for _ in CORNERS]
        elif binding["role"] == "attribute":
            scene["attributes"][name] = CORNERS if name == "position" else [value(type_name) for _ in CORNERS]
        elif binding["role"] == "uniform":
            scene["uniforms"][name] = [
                number for _ in range(binding["length"] or 1) for number in value(type_name)
            ]
        elif binding["role"] == "sampler":
            scene["textures"][name] = texture_of(type_name, "texture.png")
            if name == "halving":
                levels = [f"texture{side}.png" for side in TEXTURE_SIDES[1:]]
                scene["textures"][name] |= {"levels": levels, "filter": "nearest_mipmap_nearest"}
    return scene


def opcode_cases() -> list[Case]:
    """Each line of `opcodes.txt` as the heart of a vertex shader, and of a fragment shader."""
    shared = "PARAM p0 : high vec4[6] = u;\nPARAM c0 = {0.25, 0.5, 41, 3};\nPARAM c1 = {-2, 1, 2, 0.1};\nTEMP r0, r1, r2, r3;\nADDRESS a0;"
    vertex = "!!ESSLvp1.0\nINPUT v0 : high vec4 = position;\nOUTPUT o0 : high vec4 = value;\nOUTPUT o1 : high vec4 = gl_Position;"
    fragment = "!!ESSLfp1.0\nINPUT v0 : high vec4 = value;\nOUTPUT o0 : high vec4 = gl_FragColor;"
    start = "SWZ r1, v0, x, y, -x, -y; MAD r1, r1, p1, p2; MAD r0, r1, c1.z, -p0; MAD r1, r1.wzxy, c0.w, -p3;"
    return cases_of_lines(
        "opcodes.txt", vertex, fragment, f"{shared}\nmain:\n{start}", "MAD o0, r2, c1.w, c0.y;"
    )


def integer_opcode_cases() -> list[Case]:
    """The same for `opcodes3.txt`."""
    table = [[AWKWARD_BITS[(row + lane * 7) % SIZE] for lane in range(4)] for row in range(SIZE)]
    constants = [[0x01000193, 0x0FFFFFFF, 0x33000000, 0xBFFF], [31, 3, 7, 0], *table]
    shared = [
        "STRUCT t0 = {high ivec3 a, high uint b, high ivec4[2] c, row_major high mat2x3 d};",
        "BLOCK u0 : std140 t0[2] = Numbers as numbers; PARAM p0 : high ivec4[3] = n;",
        "PARAM s0 : low usampler2D = halving; PARAM s1 : low isampler2DArray = layers;",
        "PARAM c0 = {12, 0.5, 0.00392156862, 24i}; TEMP r0, r1, r2, r3; ADDRESS a0;",
        *(
            f"PARAM c{1 + n} = {{{', '.join(f'{bits}i' for bits in row)}}};"
            for n, row in enumerate(constants)
        ),
    ]
    vertex = "!!ESSLvp3.0\nINPUT v0 : high vec4 = position;\nOUTPUT o0 : high vec4 = value;\nOUTPUT o1 : high vec4 = gl_Position;"
    fragment = "!!ESSLfp3.0\nINPUT v0 : high vec4 = value;\nOUTPUT o0 : high vec4 = color;"
    start = "MAD r0, v0, c0.x, c0.x; ARL a0.xy, r0; MOV r0, c3[a0.x of 24]; MOV r1, c3[a0.y of 24];"
    stir = "USHR r3, r2, c2.z; XOR r2, r2, r3; IMUL r2, r2, c1.x; "
    end = f"IADD r2, r2, c1; {stir * 4}USHR r2, r2, c0.w; U2F r2, r2; MUL o0, r2, c0.z;"
    return cases_of_lines("opcodes3.txt", vertex, fragment, "\n".join([*shared, "main:", start]), end)


def cases_of_lines(file: str, vertex: str, fragment: str, start: str, end: str) -> list[Case]:
    cases = []
    for line in Path(__file__).with_name(file).read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        main, _, routines = line.partition(" // ")
        work = f"{start}\n{main}\n{end}\n{routines}\nEND"
        name = re.sub(r"\W+", "-", line)[:48]
        in_vertex = vertex + "\n" + work.replace("main:", "main:\nMOV o1, v0;")
        if not re.search("DD[XY]|KIL", line):
            cases.append(Case(f"vertex/{name}", in_vertex, f"{fragment}\nmain:\nMOV o0, v0;\nEND"))
        cases.append(
            Case(f"fragment/{name}", f"{vertex}\nmain:\nMOV o0, v0;\nMOV o1, v0;\nEND", f"{fragment}\n{work}")
        )
    return cases


def feeder(fragment: str) -> str:
    """A vertex shader that covers the picture, for a GLSL ES 3.00 fragment shader that has none."""
    varyings = re.findall(r"^in (\w+) (\w+);", fragment, re.MULTILINE)
    outputs = "".join(f"out {ty} {name};" for ty, name in varyings)
    values = "".join(f"{name} = {ty}(position * 0.4 + 0.5);" for ty, name in varyings)
    return f"#version 300 es\nin vec4 position; {outputs} void main() {{ gl_Position = position; {values} }}"


def own_pictures(esslc: str, scratch: Path, name_part: str) -> list[Case]:
    """The realistic shaders, `programs/` and the opcodes, with what `esslc render` draws as the right picture."""
    cases = opcode_cases() + integer_opcode_cases()
    for fragment in sorted([*REALISTIC.glob("*.frag"), *Path(__file__).with_name("programs").glob("*.frag")]):
        vertex = (
            fragment.with_suffix(".vert")
            if fragment.with_suffix(".vert").exists()
            else REALISTIC / "screen.vert"
        )
        case = Case(fragment.stem, vertex.read_text(), fragment.read_text(), outliers=SIZE * SIZE // 32)
        if case.is_es3 and vertex.stem == "screen":
            case.vertex = feeder(case.fragment)
        cases.append(case)
    cases = [case for case in cases if name_part in case.name]
    paint_textures(esslc, scratch)
    for case in cases:
        give_picture(esslc, case, scratch)
    return cases


def paint_textures(esslc: str, scratch: Path) -> None:
    """Writes the images that `made_up_scene` names."""
    painter = "precision highp float; void main() { gl_FragColor = 0.6 + 0.4 * sin(gl_FragCoord.xyxy * vec4(0.4, 0.8, -0.8, 0.4)); }"
    (scratch / "texture.frag").write_text(painter)
    (scratch / "scene.json").write_text(
        '{"size": [1, 1], "attributes": {"position": [[-1, -1], [3, -1], [-1, 3]]}}'
    )
    shaders = [REALISTIC / "screen.vert", scratch / "texture.frag"]
    for side in TEXTURE_SIDES:
        path = scratch / ("texture.png" if side == TEXTURE_SIDES[0] else f"texture{side}.png")
        subprocess.run(
            [
                esslc,
                "render",
                *shaders,
                "--scene",
                scratch / "scene.json",
                "--size",
                f"{side}x{side}",
                "-o",
                path,
            ],
            check=True,
        )


def give_picture(esslc: str, case: Case, scratch: Path) -> None:
    listed = case.command(esslc, "link", scratch, "--emit", "bindings")
    assert listed.returncode == 0, f"{case.name}: {listed.stderr}"
    stages = json.loads(listed.stdout)
    blocks = case.blocks(esslc, scratch) if case.is_es3 else None
    case.scene = made_up_scene(case.name, stages["vertex"] + stages["fragment"], blocks)
    case.folder, case.outliers = scratch, max(case.outliers, 2)
    outputs = [binding for binding in stages["fragment"] if binding["role"] == "output"]
    case.channels = next((shape(it["type"])[1] for it in outputs if it["slot"] == case.scene["output"]), 4)
    error = case.render(esslc, scratch)
    assert len(set(case.picture)) > 1, f"{case.name} draws nothing: {error}"


def own_shaders() -> list[Case]:
    """Each realistic and feature shader alone, optimised and not."""
    paths = sorted(
        path
        for folder in ("realistic", "features")
        for path in (PROJECT / "tests/shaders" / folder).iterdir()
    )
    sources = [
        (path.name, [path.read_text() if path.suffix == suffix else "" for suffix in (".vert", ".frag")])
        for path in paths
    ]
    return [
        Case(name, vertex, fragment, [level])
        for name, (vertex, fragment) in sources
        for level in ("-O0", "-O1")
    ]

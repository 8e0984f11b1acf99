#!/usr/bin/env python3
"""Checks the ARB, SPIR-V, GLSL and Graphviz output against real implementations.

Needs Debian's libegl1, libegl-mesa0, libgl1-mesa-dri, spirv-tools, spirv-cross, glslang-tools and graphviz.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
import cases
import glsl
import mesa
import values
from cases import Case, Json

SUITES = (
    "deqp-library",
    "deqp-generated",
    "webgl-glsl",
    "webgl-ogles",
    "real-world",
    "traps",
    "lenient",
    "faults",
    "deqp3-library",
    "deqp3-generated",
    "webgl2-glsl",
    "real-world3",
    "traps3",
    "phones",
)
# The suites whose pictures are drawn, and the least share of each that ARB must be able to say.
LEAST_SHARE_AS_ARB = {"real-world": 0.94, "traps": 0.5, "real-world3": 0.45, "traps3": 0.0, "phones": 0.0}
GLSL_VERSIONS = ("330", "300es", "120")
# Where the SPIR-V has its descriptors without `--descriptors`, and another place for each.
DEFAULT_LAYOUT = {
    "vertex.uniforms": (0, 0),
    "vertex.samplers": (0, 1),
    "vertex.blocks": (2, 0),
    "fragment.uniforms": (1, 0),
    "fragment.samplers": (1, 1),
    "fragment.blocks": (3, 0),
    "last_colors": (1, 32),
}
MOVED_LAYOUT = {
    "vertex.uniforms": (0, 4),
    "vertex.samplers": (2, 0),
    "vertex.blocks": (0, 5),
    "fragment.uniforms": (0, 3),
    "fragment.samplers": (1, 2),
    "fragment.blocks": (0, 12),
    "last_colors": (3, 7),
}
# Starts what a check says of a case that the format cannot express, which is no fault.
REFUSED = "refused: "
ARB_ROLES = {
    "attrib": "attribute",
    "texcoord": "varying",
    "local": "uniform",
    "texture": "sampler",
    "color": "output",
}
ARB_COMMENT = re.compile(
    r"^# (?:\w+\.)?(\w+)\[(\d+)[.\d]*\](?:\.(\w)\w*)? = (\w+) (\S+?)(?:\[(\d+)\])?$(?:\n#   initially (.*))?",
    re.MULTILINE,
)

# What is wrong with a case, if anything, given the command and a scratch folder.
Check = Callable[[str, Case, Path], str | None]
# The same for each of some cases.
BatchCheck = Callable[[str, list[Case]], list[str | None]]
# A title, a check, its cases, and the least share of them that must not be refused.
Job = tuple[str, BatchCheck, list[Case], float]


def tool(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode != 0:
        raise mesa.Refusal(f"{command[0]}: {done.stderr or done.stdout}")
    return done.stdout


def arb_bindings(text: str) -> list[Json]:
    """The table in a program's comments."""
    return [
        {
            "role": ARB_ROLES[array],
            "slot": int(slot),
            "component": "xyzw".index(first),
            "type": ty,
            "name": name,
            "length": int(length or 0),
            "initial_bits": [
                int.from_bytes(values.word(float(n), False), "little") for n in initial.split(",") if n
            ],
        }
        for array, slot, first, ty, name, length, initial in ARB_COMMENT.findall(text)
    ]


def draws_as_arb(esslc: str, case: Case, scratch: Path) -> str | None:
    done = case.command(esslc, "link", scratch, "--emit", "arb", "-o", scratch)
    if done.returncode != 0:
        reason = re.search(r"error\W+(?:E0002|E0201|L0006)\W+(.*)", done.stderr)
        return REFUSED + reason[1] if reason and done.returncode == 1 else done.stderr
    programs = [(scratch / f"{stage}.arb").read_text() for stage in mesa.STAGES]
    return case.fault(mesa.draw_arb(case, programs, [arb_bindings(text) for text in programs]))


def draws_as_spirv(esslc: str, case: Case, scratch: Path, layout: mesa.Layout = DEFAULT_LAYOUT) -> str | None:
    if error := is_valid_spirv(esslc, case, scratch):
        return error
    sources = []
    for stage in mesa.STAGES:
        # Vulkan's GLSL keeps the descriptor sets, which are then folded into the bindings.
        text = tool(
            "spirv-cross",
            scratch / f"{stage}.spv",
            "--version",
            "450",
            "--vulkan-semantics",
            *([] if "--no-depth-remap" in case.options else ["--fixup-clipspace"]),
        )
        text = re.sub(
            r"set = (\d+), binding = (\d+)", lambda m: f"binding = {mesa.folded(int(m[1]), int(m[2]))}", text
        )
        text = text.replace("push_constant, std430", f"binding = {mesa.PUSH_CONSTANTS}, std140")
        text = re.sub(r"input_attachment_index = \d+, (.*)subpassInput", r"\1sampler2D", text)
        text = re.sub(r"subpassLoad\((\w+)\)", r"texelFetch(\1, ivec2(gl_FragCoord.xy), 0)", text)
        # OpenGL would take samplers of one name in both stages for one.
        for name in re.findall(r"uniform (?:\w+ )?\w*sampler\w+ (\w+);", text):
            text = re.sub(rf"(?<![\w.]){name}\b(?!\()", f"{stage}{name}", text)
        sources.append(re.sub(r"\b(gl_Vertex|gl_Instance)Index\b", r"\1ID", text))
    picture = mesa.draw_spirv(case, sources, *tables_and_blocks(esslc, case, scratch), layout)
    if "--flip-y" in case.options:
        row = 4 * case.scene["size"][0]
        picture = b"".join(picture[start : start + row] for start in reversed(range(0, len(picture), row)))
    return case.fault(picture)


def descriptor_flags(layout: mesa.Layout) -> list[str]:
    return [f"--descriptors={name}={place[0]},{place[1]}" for name, place in layout.items()]


def draws_with_options(esslc: str, case: Case, scratch: Path) -> str | None:
    """With every option of SPIR-V changed, and the host changed to suit, the picture is the same."""
    flags = [
        "--flip-y",
        "--height-offset=8",
        "--no-depth-remap",
        "--no-relaxed-precision",
        "--always-write-point-size",
        *descriptor_flags(MOVED_LAYOUT),
    ]
    return draws_as_spirv(esslc, replace(case, options=case.options + flags), scratch, MOVED_LAYOUT)


def tables_and_blocks(esslc: str, case: Case, scratch: Path) -> tuple[list[list[Json]], dict[str, bytes]]:
    bindings = json.loads(case.command(esslc, "link", scratch, "--emit", "bindings").stdout)
    return [bindings[stage] for stage in mesa.STAGES], values.block_buffers(
        case.blocks(esslc, scratch), case.scene
    )


def glsl_of(version: str, esslc: str, case: Case, scratch: Path) -> list[str] | str:
    """Both stages, or why there are none."""
    done = export(esslc, replace(case, options=[*case.options, "--glsl-version", version]), scratch, "glsl")
    if done.returncode != 0:
        reason = re.search(r"error\W+E0201\W+(.*)", done.stderr)
        return REFUSED + reason[1] if reason and done.returncode == 1 else done.stderr
    return [next(scratch.glob(f"*{stage[:4]}*.glsl")).read_text() for stage in mesa.STAGES]


def draws_as_glsl(version: str, esslc: str, case: Case, scratch: Path) -> str | None:
    sources = glsl_of(version, esslc, case, scratch)
    if isinstance(sources, str):
        return sources
    return case.fault(glsl.draw(case, sources, *tables_and_blocks(esslc, case, scratch)))


def are_valid_glsl(version: str, esslc: str, batch: list[Case]) -> list[str | None]:
    results = []
    for case in batch:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(glsl_of(version, esslc, case, Path(scratch)))
    complaints = glsl.complaints([[] if isinstance(result, str) else result for result in results])
    return [
        result if isinstance(result, str) else complaint for result, complaint in zip(results, complaints)
    ]


def export(esslc: str, case: Case, scratch: Path, kind: str) -> subprocess.CompletedProcess[str]:
    """Writes the output for a linked program, or for a lone shader, into the scratch folder."""
    if case.vertex and case.fragment:
        linked = case.command(esslc, "link", scratch, "--emit", kind, "-o", scratch)
        if linked.returncode == 0 or case.picture or case.must_link:
            return linked
    return case.command(esslc, "compile", scratch, "--emit", kind, "-o", scratch)


validated: set[bytes] = set()


def is_valid_spirv(esslc: str, case: Case, scratch: Path) -> str | None:
    done = export(esslc, case, scratch, "spirv")
    modules = list(scratch.glob("*.spv"))
    if done.returncode != 0 or len(modules) != 2:
        return f"no modules: {done.stderr}"
    for path in modules:
        if (digest := hashlib.sha256(path.read_bytes()).digest()) not in validated:
            tool("spirv-val", "--target-env", "vulkan1.0", path)
            validated.add(digest)
    return None


def graphs_render(esslc: str, case: Case, scratch: Path) -> str | None:
    for kind in ("dot", "dot-data"):
        export(esslc, case, scratch, kind).check_returncode()
        if sum("</svg>" in tool("dot", "-Tsvg", path) for path in scratch.glob("*.dot")) != 2:
            return f"--emit {kind} gave no pictures"
    return None


def attempt(check: Check, esslc: str, case: Case) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return check(esslc, case, Path(scratch))
        except (mesa.Refusal, subprocess.SubprocessError) as error:
            return str(error)


def attempt_all(check: Check, esslc: str, batch: list[Case]) -> list[str | None]:
    return [attempt(check, esslc, case) for case in batch]


def each(check: Check) -> BatchCheck:
    return partial(attempt_all, check)


def run(title: str, check: BatchCheck, esslc: str, chosen: list[Case], least_share: float = 1.0) -> bool:
    """Passes if nothing is wrong, and enough of the cases are not refused."""
    start = time.monotonic()
    size = min(400, 1 + len(chosen) // 8)
    with ProcessPoolExecutor() as pool:
        batches = pool.map(partial(check, esslc), [chosen[n : n + size] for n in range(0, len(chosen), size)])
        results = [result for batch in batches for result in batch]
    faults = [(case.name, result) for case, result in zip(chosen, results) if result is not None]
    wrong = [(name, fault) for name, fault in faults if not fault.startswith(REFUSED)]
    for name, fault in wrong[:25] or faults[:3]:
        print(f"  {name}: {' '.join(fault.split())[:240]}")
    right = len(chosen) - len(faults)
    print(
        f"{title}: {right} of {len(chosen)} right, {len(faults) - len(wrong)} refused, {len(wrong)} wrong, "
        f"in {time.monotonic() - start:.0f} s",
        flush=True,
    )
    return not wrong and right >= least_share * len(chosen)


def glsl_checks(
    name: str, programs: list[Case], pictures: list[Case], versions: tuple[str, ...]
) -> list[Job]:
    """GLSL 1.20 may refuse only what has 32-bit integers, or the extensions of phones."""
    checks: list[Job] = []
    for version in versions:
        # The other versions differ from the default in little, and drawing is slow.
        step = 1 if version == GLSL_VERSIONS[0] or len(pictures) < 200 else 5
        kinds: list[tuple[str, BatchCheck, list[Case]]] = [
            ("validity", partial(are_valid_glsl, version), programs),
            ("pictures", each(partial(draws_as_glsl, version)), pictures[::step]),
        ]
        for what, check, chosen in kinds:
            share = sum(
                version != "120" or not (case.has_exact_ints or name == "phones") for case in chosen
            ) / max(len(chosen), 1)
            checks.append((f"GLSL {version} {what}, {name}", check, chosen, share))
    return checks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/esslc")
    parser.add_argument(
        "--suites", type=Path, default=cases.PROJECT / "../shared/suites", help="used if it exists"
    )
    parser.add_argument(
        "--only", action="append", metavar="TEXT", help="only the checks whose title contains TEXT"
    )
    parser.add_argument("-k", default="", metavar="TEXT", help="only the cases whose name contains TEXT")
    arguments = parser.parse_args()
    names = SUITES if arguments.suites.exists() else ()
    suites = {name: cases.suite(arguments.suites / f"{name}.jsonl.xz") for name in names}

    with tempfile.TemporaryDirectory() as scratch:
        own = cases.own_pictures(arguments.binary, Path(scratch), arguments.k)
        es2 = [case for case in own if not case.is_es3 and case.name != "orientation"]
        checks: list[Job] = [
            ("ARB pictures, own", each(draws_as_arb), [case for case in es2 if not case.is_opcode], 1.0),
            (
                "ARB pictures, own opcodes",
                each(draws_as_arb),
                [case for case in es2 if case.is_opcode],
                0.75,
            ),
            ("SPIR-V pictures, own", each(draws_as_spirv), own, 1.0),
            (
                "SPIR-V pictures with options, own",
                each(draws_with_options),
                [case for case in own if not case.is_opcode or "DDY" in case.name],
                1.0,
            ),
            *glsl_checks("own", own + cases.own_shaders(), own, GLSL_VERSIONS),
            ("SPIR-V validity, own", each(is_valid_spirv), cases.own_shaders(), 1.0),
            (
                "graphs, own",
                each(graphs_render),
                [case for case in cases.own_shaders() if case.name != "raymarch.frag"],
                1.0,
            ),
        ]
        for name, chosen in suites.items():
            pictures = [case for case in chosen if case.picture]
            if name in LEAST_SHARE_AS_ARB:
                checks.append(
                    (f"ARB pictures, {name}", each(draws_as_arb), pictures, LEAST_SHARE_AS_ARB[name])
                )
                checks.append((f"SPIR-V pictures, {name}", each(draws_as_spirv), pictures, 1.0))
            distinct = {(case.vertex, case.fragment, *case.options): case for case in chosen}
            checks.append((f"SPIR-V validity, {name}", each(is_valid_spirv), list(distinct.values()), 1.0))
            is_drawn = name in LEAST_SHARE_AS_ARB
            versions = GLSL_VERSIONS if is_drawn else GLSL_VERSIONS[:1]
            checks += glsl_checks(name, list(distinct.values()), pictures if is_drawn else [], versions)
        passed = []
        for title, check, chosen, share in checks:
            chosen = [case for case in chosen if arguments.k in case.name]
            if chosen and any(text in title for text in arguments.only or [""]):
                passed.append(run(title, check, arguments.binary, chosen, share))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

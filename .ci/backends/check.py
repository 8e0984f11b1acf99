#!/usr/bin/env python3
"""Checks the ARB, SPIR-V and Graphviz output against real implementations.

Needs Debian's libegl1, libegl-mesa0, libgl1-mesa-dri, spirv-tools, spirv-cross and graphviz.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
import cases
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
)
# The suites whose pictures are drawn, and the least share of each that ARB must be able to say.
LEAST_SHARE_AS_ARB = {"real-world": 0.94, "traps": 0.5, "real-world3": 0.2, "traps3": 0.0}
REFUSED = "refused: "
ARB_ROLES = {"attrib": "attribute", "texcoord": "varying", "local": "uniform", "texture": "sampler", "color": "output"}
ARB_COMMENT = re.compile(
    r"^# (?:\w+\.)?(\w+)\[(\d+)[.\d]*\](?:\.(\w)\w*)? = (\w+) (\S+?)(?:\[(\d+)\])?$", re.MULTILINE
)

# What is wrong with a case, if anything, given the command and a scratch folder.
Check = Callable[[str, Case, Path], str | None]


def tool(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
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
        }
        for array, slot, first, ty, name, length in ARB_COMMENT.findall(text)
    ]


def draws_as_arb(esslc: str, case: Case, scratch: Path) -> str | None:
    done = case.command(esslc, "link", scratch, "--emit", "arb", "-o", scratch)
    if done.returncode != 0:
        reason = re.search(r"error\W+(?:E0002|E0201)\W+(.*)", done.stderr)
        return REFUSED + reason[1] if reason and done.returncode == 1 else done.stderr
    programs = [(scratch / f"{stage}.arb").read_text() for stage in mesa.STAGES]
    return case.fault(mesa.draw_arb(case, programs, [arb_bindings(text) for text in programs]))


def draws_as_spirv(esslc: str, case: Case, scratch: Path) -> str | None:
    if error := is_valid_spirv(esslc, case, scratch):
        return error
    bindings = json.loads(case.command(esslc, "link", scratch, "--emit", "bindings").stdout)
    sources = []
    for stage in mesa.STAGES:
        # Vulkan's GLSL keeps the descriptor sets, which are then folded into the bindings.
        text = tool(
            "spirv-cross",
            scratch / f"{stage}.spv",
            "--version",
            "450",
            "--vulkan-semantics",
            "--fixup-clipspace",
        )
        folded = re.sub(
            r"set = (\d+), binding = (\d+)",
            lambda m: f"binding = {int(m[1]) * mesa.BINDINGS_PER_SET + int(m[2])}",
            text,
        )
        sources.append(re.sub(r"\b(gl_Vertex|gl_Instance)Index\b", r"\1ID", folded))
    blocks = values.block_buffers(case.blocks(esslc, scratch), case.scene)
    return case.fault(mesa.draw_spirv(case, sources, [bindings[stage] for stage in mesa.STAGES], blocks))


def export(esslc: str, case: Case, scratch: Path, kind: str) -> subprocess.CompletedProcess[str]:
    """Writes the output for a linked program, or for a lone shader, into the scratch folder."""
    if case.vertex and case.fragment:
        linked = case.command(esslc, "link", scratch, "--emit", kind, "-o", scratch)
        if linked.returncode == 0 or case.picture:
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


def run(title: str, check: Check, esslc: str, chosen: list[Case], least_share: float = 1.0) -> bool:
    """Passes if nothing is wrong, and enough of the cases are not refused."""
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(attempt, check, esslc), chosen, chunksize=8))
    faults = [(case.name, result) for case, result in zip(chosen, results) if result is not None]
    wrong = [(name, fault) for name, fault in faults if not fault.startswith(REFUSED)]
    for name, fault in (wrong or faults)[:25]:
        print(f"  {name}: {' '.join(fault.split())[:240]}")
    right = len(chosen) - len(faults)
    print(
        f"{title}: {right} of {len(chosen)} right, {len(faults) - len(wrong)} refused, {len(wrong)} wrong",
        flush=True,
    )
    return not wrong and right >= least_share * len(chosen)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/esslc")
    parser.add_argument(
        "--suites", type=Path, default=cases.PROJECT / "../shared/suites", help="used if it exists"
    )
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="only the checks whose title contains TEXT"
    )
    parser.add_argument("-k", default="", metavar="TEXT", help="only the cases whose name contains TEXT")
    arguments = parser.parse_args()
    names = SUITES if arguments.suites.exists() else ()
    suites = {name: cases.suite(arguments.suites / f"{name}.jsonl.xz") for name in names}

    with tempfile.TemporaryDirectory() as scratch:
        own = cases.own_pictures(arguments.binary, Path(scratch), arguments.k)
        es2 = [case for case in own if not case.is_es3]
        checks: list[tuple[str, Check, list[Case], float]] = [
            ("ARB pictures, own", draws_as_arb, [case for case in es2 if "/" not in case.name], 1.0),
            ("ARB pictures, own opcodes", draws_as_arb, [case for case in es2 if "/" in case.name], 0.75),
            ("SPIR-V pictures, own", draws_as_spirv, own, 1.0),
            ("SPIR-V validity, own", is_valid_spirv, cases.own_shaders(), 1.0),
            (
                "graphs, own",
                graphs_render,
                [case for case in cases.own_shaders() if case.name != "raymarch.frag"],
                1.0,
            ),
        ]
        for name, chosen in suites.items():
            pictures = [case for case in chosen if case.picture]
            if name in LEAST_SHARE_AS_ARB:
                checks.append((f"ARB pictures, {name}", draws_as_arb, pictures, LEAST_SHARE_AS_ARB[name]))
                checks.append((f"SPIR-V pictures, {name}", draws_as_spirv, pictures, 1.0))
            distinct = {(case.vertex, case.fragment, *case.options): case for case in chosen}
            checks.append((f"SPIR-V validity, {name}", is_valid_spirv, list(distinct.values()), 1.0))
        passed = []
        for title, check, chosen, share in checks:
            chosen = [case for case in chosen if arguments.k in case.name]
            if chosen and arguments.only in title:
                passed.append(run(title, check, arguments.binary, chosen, share))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Compares `esslc render` with Mesa on random programs: from their source, and by way of esslc's SPIR-V and GLSL.

`tests/it/random/dump.rs` writes the programs. It needs what `check.py` does, but for glslang and Graphviz.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
import glsl
import mesa
from cases import Case

import check

SECONDS_FOR_A_PICTURE = 30
# As many as Mesa has.
MORE_VARYINGS = [f"--limit={name}_vectors=32" for name in ("varying", "vertex_output", "fragment_input")]
RIGHT, RIGHT_AT_SECOND_TRY, NOT_COMPARED, WRONG = "right", "right on llvmpipe only", "not compared", "wrong"
NO_PICTURE = "no picture: "


def draws_from_source(_esslc: str, case: Case, _scratch: Path) -> str | None:
    try:
        return case.fault(glsl.draw_source(case))
    except mesa.Refusal as refusal:
        return f"{NO_PICTURE}{refusal}"


def draws_as_spirv(esslc: str, case: Case, scratch: Path) -> str | None:
    # Softpipe has too few binding points for the default layout.
    case.options += check.descriptor_flags(check.MOVED_LAYOUT)
    return check.draws_as_spirv(esslc, case, scratch, check.MOVED_LAYOUT)


WAYS: dict[str, check.Check] = {
    "source": draws_from_source,
    "SPIR-V": draws_as_spirv,
    "GLSL": partial(check.draws_as_glsl, "330"),
}


def attempt_on(rasteriser: str, way: str, esslc: str, case: Case) -> str | None:
    os.environ["GALLIUM_DRIVER"] = rasteriser
    # Softpipe has all that spirv-cross's GLSL 4.50 uses, but does not claim that version.
    os.environ.update(MESA_GL_VERSION_OVERRIDE="4.5COMPAT", MESA_GLSL_VERSION_OVERRIDE="450")
    signal.alarm(SECONDS_FOR_A_PICTURE)
    fault = check.attempt(WAYS[way], esslc, case)
    signal.alarm(0)
    return fault


class Rasteriser:
    """One of Mesa's, in a process of its own, which is replaced if it crashes or hangs."""

    def __init__(self, name: str) -> None:
        self.name, self.process = name, ProcessPoolExecutor(1)

    def fault(self, way: str, esslc: str, case: Case) -> str | None:
        try:
            return self.process.submit(attempt_on, self.name, way, esslc, case).result()
        except BrokenProcessPool:
            self.process = ProcessPoolExecutor(1)
            return f"{NO_PICTURE}it crashed or hung"


def judge(rasterisers: list[Rasteriser], way: str, esslc: str, case: Case) -> tuple[str, list[str]]:
    """A verdict, and what each rasteriser found. Mesa has faults too, so esslc is right if either agrees."""
    faults: list[str] = []
    for rasteriser in rasterisers:
        if (fault := rasteriser.fault(way, esslc, case)) is None:
            return RIGHT_AT_SECOND_TRY if faults else RIGHT, faults
        faults.append(f"{rasteriser.name}: {fault}")
    return NOT_COMPARED if all(NO_PICTURE in fault for fault in faults) else WRONG, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--binary", default="target/release/esslc")
    parser.add_argument("-k", default="", metavar="TEXT", help="only the programs whose name contains TEXT")
    arguments = parser.parse_args()
    # Softpipe comes first because it needs no JIT. In Mesa 22.3 it gives an indexed store one index for a whole quad.
    rasterisers = [Rasteriser("softpipe"), Rasteriser("llvmpipe")]
    verdicts = {way: Counter[str]() for way in WAYS}
    for row in map(json.loads, arguments.dump.read_text().splitlines()):
        case = Case(**row, options=["-w", *MORE_VARYINGS], tolerance=1)
        if arguments.k not in case.name:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            error = case.render(arguments.binary, Path(scratch))
        for way, counts in verdicts.items():
            if error:
                verdict, faults = NOT_COMPARED if "`limits." in error else WRONG, [error]
            else:
                verdict, faults = judge(rasterisers, way, arguments.binary, case)
            counts[verdict] += 1
            if faults:
                found = "; ".join(" ".join(fault.split())[:200] for fault in faults)
                print(f"  {case.name}, {way}: {verdict}; {found}", flush=True)
    for rasteriser in rasterisers:
        rasteriser.process.shutdown()
    for way, counts in verdicts.items():
        parts = (f"{counts[it]} {it}" for it in (RIGHT, RIGHT_AT_SECOND_TRY, NOT_COMPARED, WRONG))
        print(f"{way}: of {counts.total()}, {', '.join(parts)}")
    return 0 if all(counts[RIGHT] and not counts[WRONG] for counts in verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

"""A scene's numbers as the 32-bit words that a driver is given."""

import itertools
import struct
from collections.abc import Iterator

from cases import Json, is_integer, member_name, shape


def word(number: float, as_integer: bool) -> bytes:
    return struct.pack("<I", int(number) % 2**32) if as_integer else struct.pack("<f", number)


def places(type_name: str, first: int, length: int) -> Iterator[tuple[int, int, int]]:
    columns, rows = shape(type_name)
    return itertools.product(range(first, length), range(columns), range(rows))


def scalars(scene: Json, name: str, type_name: str, length: int) -> Iterator[tuple[int, int, int, float]]:
    """The element, column, row and value of each number that a scene gives a uniform."""
    given = {"gl_DepthRange.far": 1, "gl_DepthRange.diff": 1, **scene.get("uniforms", {})}
    for first, key in [(0, name)] + [(element, f"{name}[{element}]") for element in range(length)]:
        numbers = given.get(key, [])
        numbers = numbers if isinstance(numbers, list) else [numbers]
        for (element, column, row), number in zip(places(type_name, first, length), numbers):
            yield element, column, row, bool(number) if type_name.startswith("b") else number


def uniform_slots(bindings: list[Json], scene: Json, exact_ints: bool) -> bytes:
    """Four words for each slot."""
    slots = bytearray(16)
    for binding in (binding for binding in bindings if binding["role"] == "uniform"):
        type_name, length = binding["type"], binding["length"] or 1
        columns = shape(type_name)[0]
        slots = slots.ljust(16 * (binding["slot"] + length * columns), b"\0")
        initial = zip(places(type_name, 0, length), binding.get("initial_bits", []))
        words = {place: word(bits, True) for place, bits in initial}
        for element, column, row, number in scalars(scene, binding["name"], type_name, length):
            words[element, column, row] = word(number, exact_ints and is_integer(type_name))
        for (element, column, row), value in words.items():
            at = 16 * (binding["slot"] + element * columns + column) + 4 * (binding["component"] + row)
            slots[at : at + 4] = value
    return bytes(slots)


def block_buffers(blocks: list[Json], scene: Json) -> dict[str, bytes]:
    """The bytes of each block that the reflection lists, as a guest would fill its buffer."""
    buffers = {}
    for block in blocks:
        data = bytearray.fromhex(scene.get("blocks", {}).get(block["name"], "")).ljust(block["size"], b"\0")
        for member in block["members"]:
            name, type_name = member_name(block, member), member["type"]
            across, down = (
                (4, member["matrix_stride"]) if member["row_major"] else (member["matrix_stride"], 4)
            )
            for element, column, row, number in scalars(scene, name, type_name, member["size"]):
                at = member["offset"] + element * member["array_stride"] + column * across + row * down
                data[at : at + 4] = word(number, is_integer(type_name) or type_name.startswith("b"))
        buffers[block["name"]] = bytes(data)
    return buffers

"""Unpack the tiles of the page's timeline, as otfprofile/html/timeline/tile-json.c describes."""

import base64
from collections.abc import Iterator
from typing import Any

Call = tuple[int, int, int, str]  # begin, end, depth, name


def integers(text: str) -> Iterator[int]:
    value = shift = 0
    for byte in base64.b64decode(text):
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield value
            value = shift = 0


def lane_of(tile: Any, process: int) -> Any:
    [lane] = [lane for lane in tile["lanes"] if lane["id"] == process]
    return lane


def unpack_lane(tile: Any, process: int) -> tuple[list[Call], list[tuple[int, float]]]:
    """The calls in order, and the stretches in which calls are left out."""
    lane = lane_of(tile, process)
    calls: list[Call] = []
    stack: list[tuple[int, str]] = []
    gaps: list[tuple[int, float]] = []
    time, numbers, omits = lane["start"], integers(lane["edges"]), False
    for edge in numbers:
        if omits:
            gaps.append((time, time + (edge >> 2)))
        time, omits = time + (edge >> 2), bool(edge & 1)
        if edge & 2:
            begin, name = stack.pop()
            calls.append((begin, time, len(stack), name))
        elif callee := next(numbers):
            stack.append((time, tile["callees"][callee - 1]["name"]))
    assert not stack
    return sorted(calls), gaps + [(time, float("inf"))] * omits


def unpack_links(packed: Any) -> list[tuple[int, ...]]:
    """Each as (begin, end, from, to, detail, bytes), in order."""
    def signed(number: int) -> int:
        return -(number + 1) // 2 if number & 1 else number // 2

    numbers = list(integers(packed["links"]))
    return sorted((signed(numbers[at]), signed(numbers[at]) + signed(numbers[at + 1]),
                   *numbers[at + 2:at + 6]) for at in range(0, len(numbers), 6))

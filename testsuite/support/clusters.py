"""Traces with chosen times, and the map of their clusters."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .generator import Generated
from .programs import run
from .tiny_trace import Event, call, write_trace

FUNCTIONS = {1: "f", 2: "g", 3: "MPI_Barrier", 4: "MPI_Init"}


def timed_trace(times: Mapping[int, Sequence[int]], calls: Mapping[int, int] | None = None,
                **more: Any) -> Path:
    """Each process spends its TIMES, in ms, in FUNCTIONS. CALLS adds empty calls of f."""
    events: dict[int, list[Event]] = {}
    for process, own in times.items():
        events[process], now = call(1, 0, 0) * (calls or {}).get(process, 0), 0
        for function, time in enumerate(own, 1):
            events[process] += call(function, now, now + time) if time else []
            now += time
    return write_trace(events, FUNCTIONS, **more)


def read_map(path: str | Path = "result.map") -> list[list[int]]:
    return [[int(word) for word in line.split()]
            for line in Path(path).read_text().splitlines() if line]


def clusters(trace: str | Path, *options: object) -> list[list[int]]:
    """The lines of the map that otfprofile writes with OPTIONS."""
    __tracebackhide__ = True
    run("otfprofile", "--notex", *options, trace)
    return read_map()


def planted_classes(trace: Generated) -> list[list[int]]:
    classes: dict[int, set[int]] = {}
    for row in trace.truth:
        classes.setdefault(row.behaviour, set()).add(row.process)
    return sorted(sorted(members) for members in classes.values())

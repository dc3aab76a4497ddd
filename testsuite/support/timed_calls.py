"""Traces of calls whose times are given, and what otfprofile -d makes of them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .programs import Result, run
from .tiny_trace import Event, enter, leave, write_trace


class Call(NamedTuple):
    """A call works for its ticks, and then makes the inner calls or writes the inner records."""

    name: str
    ticks: int
    inner: Sequence["Call | str"] = ()


class Marker(NamedTuple):
    type: int
    time: int
    process: int
    text: str


def calls(name: str, times: Iterable[int]) -> list[Call]:
    return [Call(name, ticks) for ticks in times]


def spiky(name: str, count: int, slow: Iterable[int], usual: int = 10,
          long: int = 400) -> list[Call]:
    """COUNT calls, of which those with the indexes SLOW are LONG."""
    chosen = set(slow)
    return calls(name, (long if index in chosen else usual for index in range(count)))


def write_calls(*processes: Sequence[Call], main: int = 0, **options: Any) -> Path:
    """Each process works for MAIN ticks in main, and makes its calls from there. "f|2" is a second
    function named "f"."""
    ids: dict[str, int] = {}

    def play(call: Call, events: list[Event], time: int) -> int:
        events.append(enter(time, ids.setdefault(call.name, len(ids) + 1)))
        time += call.ticks
        for item in call.inner:
            if isinstance(item, str):
                events.append((time, item))
            else:
                time = play(item, events, time)
        events.append(leave(time))
        return time

    streams: dict[int, list[Event]] = {id: [] for id in range(1, len(processes) + 1)}
    for events, inner in zip(streams.values(), processes):
        play(Call("main", main, inner), events, 0)
    return write_trace(streams, {id: name.split("|")[0] for name, id in ids.items()}, **options)


def disp(tasks: str, trace: Path, *options: object, **settings: Any) -> Result:
    __tracebackhide__ = True
    return run("otfprofile", "-d", tasks, "--notex", *options, trace, **settings)


def read_markers(master: Path) -> list[Marker]:
    """The markers of an OTF trace, decoded here and not by the code under test."""
    path = master.with_suffix(".0.marker")
    text = path.read_text(errors="surrogateescape") if path.exists() else ""
    return [Marker(int(type, 16), int(time, 16), int(process, 16), words) for
            type, time, process, words in re.findall(r'^MS(\w+)T(\w+)P(\w+)V"(.*)"$', text, re.M)]

"""A slow and obvious profiler to compare with. It knows only sound traces in the short spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf
from pathlib import Path

from .tiny_trace import inflate

Key = tuple[int, int]


def read_text(path: Path) -> str:
    data = path.read_bytes()
    return (inflate(data) if path.suffix == ".z" else data).decode(errors="surrogateescape")


def _events(master: Path) -> Iterator[tuple[int, int, str]]:
    """(time, process, record) for the events of one stream after another."""
    for path in master.parent.glob(f"{master.stem}.*.events*"):
        time = process = 0
        for line in read_text(path).splitlines():
            if line[0] in "0123456789abcdef":
                time = int(line, 16)
            elif line[0] == "*":
                process = int(line[1:], 16)
            else:
                yield time, process, line


def reference_rows(master: Path, start: float = 0, end: float = inf) -> list[list[str]]:
    """The FUNCTION rows, for the ticks from START up to END after the first event."""
    definitions = read_text(next(master.parent.glob(f"{master.stem}.0.def*")))
    resolution = int(re.findall(r"^DTR([0-9a-f]+)$", definitions, re.M)[0], 16)
    names = {(kind, int(number, 16)): name for kind, number, name
             in re.findall(r'^D([PF])([0-9a-f]+)(?:G[0-9a-f]+)?NM"(.*?)"', definitions, re.M)}

    events = list(_events(master))
    origin = min(time for time, _, _ in events)
    calls: Counter[Key] = Counter()
    exclusive: defaultdict[Key, float] = defaultdict(float)
    inclusive: defaultdict[Key, float] = defaultdict(float)
    stacks: defaultdict[int, list[int]] = defaultdict(list)
    clocks: dict[int, float] = {}
    for time, process, record in events:
        stack = stacks[process]
        now = min(max(time - origin, start), end)
        elapsed, clocks[process] = now - clocks.get(process, now), now
        if stack and elapsed:
            exclusive[process, stack[-1]] += elapsed
            for function in set(stack):
                inclusive[process, function] += elapsed
        if entered := re.match(r"E([0-9a-f]+)", record):
            stack.append(int(entered[1], 16))
            if start <= time - origin < end:
                calls[process, stack[-1]] += 1
        elif record[0] == "L":
            stack.pop()
    return [[names["P", key[0]], names["F", key[1]], str(calls[key]),
             f"{exclusive[key] / resolution:.9g}", f"{inclusive[key] / resolution:.9g}"]
            for key in sorted({*calls, *inclusive})]

"""What a cut must leave, worked out from the output of other programs' readers."""

import re
from collections import Counter, defaultdict
from math import inf
from pathlib import Path
from typing import NamedTuple

from .otf2_print import otf2_print
from .reference import read_text


class Record(NamedTuple):
    process: int
    time: int
    kind: str  # OTF's keyword, or otf2-print's name
    text: str


class Call(NamedTuple):
    process: int
    function: str
    begin: int
    end: int
    holds: bool  # a record other than a call or a sample, itself or in a callee


SAMPLES = {"CNT", "METRIC", "K"}


def records(main: Path) -> list[Record]:
    """The events of a trace in short OTF or in OTF2, process by process. Of an archive called
    "cut", otf2-print must have no warning."""
    if main.suffix == ".otf2":
        strict = ["-Werror"] if main.stem == "cut" else []
        found = re.findall(r"^([A-Z_0-9]+) +(\d+) +(\d+) *(.*(?:\n +ADDITIONAL.*)?)$",
                           otf2_print(main, *strict).split("=== Snapshots")[0], re.M)
        return sorted((Record(int(location), int(time), kind, text)
                       for kind, location, time, text in found), key=lambda record: record.process)
    result, time, process = [], 0, 0
    for path in sorted(main.parent.glob(f"{main.stem}.*.events*")):
        for line in read_text(path).splitlines():
            if re.fullmatch("[0-9a-f]+", line):
                time = int(line, 16)
            elif line.startswith("*"):
                process = int(line[1:], 16)
            elif keyword := re.match("[A-Z]+|#", line):
                kind = "L" if keyword[0] == "LX" else keyword[0]
                result.append(Record(process, time, kind, line[len(kind):]))
    return sorted(result, key=lambda record: record.process)


def calls(events: list[Record]) -> list[Call]:
    """Fails unless they nest, and all end."""
    result = []
    stacks: defaultdict[int, list[Call]] = defaultdict(list)
    for record in events:
        stack = stacks[record.process]
        if record.kind in ("E", "ENTER"):
            name = re.findall(r'Region: "(.*?)" <|^(?:Region: )?([0-9a-f]+)', record.text)[0]
            stack.append(Call(record.process, "".join(name), record.time, 0, False))
        elif record.kind in ("L", "LEAVE"):
            result.append(stack.pop()._replace(end=record.time))
        elif record.kind not in SAMPLES:
            stack[:] = [call._replace(holds=True) for call in stack]
    assert not any(stacks.values())
    return result


def exclusive_ticks(events: list[Record], begin: int = 0,
                    end: float = inf) -> dict[tuple[int, str], float]:
    """By process and function, between two time stamps."""
    ticks: defaultdict[tuple[int, str], float] = defaultdict(int)
    inner: defaultdict[int, list[Call]] = defaultdict(list)
    for call in calls(events):
        own = max(min(call.end, end) - max(call.begin, begin), 0)
        done = inner[call.process]
        while done and done[-1].begin >= call.begin:
            callee = done.pop()
            own -= max(min(callee.end, end) - max(callee.begin, begin), 0)
        done.append(call)
        ticks[call.process, call.function] += own
    return {key: value for key, value in ticks.items() if value}


def others(events: list[Record]) -> Counter[Record]:
    """All but the enters and leaves."""
    return Counter(record for record in events if record.kind not in ("E", "L", "ENTER", "LEAVE"))


def size_of(main: Path) -> int:
    """Of all files of a trace."""
    files = [*main.parent.glob(f"{main.stem}.*"), *main.parent.glob(f"{main.stem}/*")]
    return sum(path.stat().st_size for path in files)

"""A slow and obvious profiler of OTF2 traces, which counts over the output of otf2-print."""

import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

Key = tuple[int, str]


@dataclass
class Count:
    """Everything is by location id, and times are in ticks."""

    ticks_per_second: int
    locations: list[int]  # in the order of their process ids
    events: Counter[int] = field(default_factory=Counter)
    calls: Counter[Key] = field(default_factory=Counter)
    exclusive: Counter[Key] = field(default_factory=Counter)
    inclusive: Counter[Key] = field(default_factory=Counter)
    sent: Counter[tuple[int, int]] = field(default_factory=Counter)  # bytes, by sender and receiver

    def function_rows(self, names: list[str]) -> list[list[str]]:
        """The sorted FUNCTION rows of the CSV, given the NAMES of the processes."""
        name_of = dict(zip(self.locations, names, strict=True))
        return sorted([name_of[key[0]], key[1], str(calls),
                       *(f"{ticks[key] / self.ticks_per_second:.9g}"
                         for ticks in (self.exclusive, self.inclusive))]
                      for key, calls in self.calls.items())


def otf2_print(anchor: Path, *options: str) -> str:
    return subprocess.run(["otf2-print", *options, str(anchor)], capture_output=True, check=True,
                          encoding="utf-8", errors="surrogateescape").stdout


def _locations(definitions: str) -> list[int]:
    """Good for MPI runs without threads, and for single processes."""
    world = re.search(r"COMM_LOCATIONS, Paradigm: \"?MPI.*Members?: (.*)", definitions)
    ranks = [int(number) for number in re.findall(r"<(\d+)>", world[1])] if world else []
    kinds = ["CPU_THREAD", "ACCELERATOR_STREAM", "METRIC"]
    others = sorted((kinds.index(kind), int(number)) for number, kind
                    in re.findall(r"^LOCATION +(\d+) .*, Type: (\w+)", definitions, re.M))
    return ranks + [number for _, number in others if number not in ranks]


def count(anchor: Path) -> Count:
    definitions = otf2_print(anchor, "-G")
    result = Count(int(re.findall(r"Ticks per Seconds: (\d+)", definitions)[0]),
                   _locations(definitions))
    stacks: defaultdict[int, list[str]] = defaultdict(list)
    clocks: dict[int, int] = {}
    for kind, *numbers, rest in re.findall(r"^([A-Z_0-9]+) +(\d+) +(\d+) *(.*)$",
                                           otf2_print(anchor), re.M):
        location, time = map(int, numbers)
        stack = stacks[location]
        elapsed, clocks[location] = time - clocks.get(location, time), time
        result.events[location] += 1
        if stack:
            result.exclusive[location, stack[-1]] += elapsed
        for function in set(stack):
            result.inclusive[location, function] += elapsed
        if kind in ("ENTER", "LEAVE"):
            function = re.findall(r'Region: "(.*)" <', rest)[0]
            if kind == "ENTER":
                stack.append(function)
                result.calls[location, function] += 1
            elif function in stack:
                del stack[len(stack) - 1 - stack[::-1].index(function):]
        elif kind in ("MPI_SEND", "MPI_ISEND"):
            receiver, length = re.findall(r"Receiver: .*?<(\d+)>.*Length: (\d+)", rest)[0]
            result.sent[location, int(receiver)] += int(length)
    return result

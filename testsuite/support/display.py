"""Run otfdisplay, and read what it prints."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from .programs import run
from .tiny_trace import WORLD, Event, call, receive, send, write_trace

FUNCTIONS = {1: "main", 2: "solve", 3: "kernel", 4: "MPI_Init", 5: "MPI_Send"}


def display(*arguments: object, **options: Any) -> str:
    __tracebackhide__ = True
    options["env"] = {"COLUMNS": "", **options.get("env", {})}
    return run("otfdisplay", *arguments, **options).stdout


def refusal(*arguments: object, **options: Any) -> str:
    """The complaint of a run that must fail, and print nothing else."""
    __tracebackhide__ = True
    result = run("otfdisplay", *arguments, status=1, **options)
    assert result.stdout == ""
    return result.stderr


def lines(*arguments: object, **options: Any) -> list[str]:
    """The CSV, without its heading."""
    __tracebackhide__ = True
    return display("-format", "csv", *arguments, **options).splitlines()[1:]


def rows(*arguments: object, **options: Any) -> list[dict[str, str]]:
    __tracebackhide__ = True
    text = display("-format", "csv", *arguments, **options)
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=";"))


def tables(*arguments: object, **options: Any) -> dict[str, list[dict[str, Any]]]:
    """The rows of each table of the JSON, by its name."""
    __tracebackhide__ = True
    found = {}
    for line in display("-format", "json", *arguments, **options).splitlines():
        table = json.loads(line)
        keys = [column["key"] for column in table["columns"]]
        found[table["view"]] = [dict(zip(keys, row, strict=True)) for row in table["rows"]]
    return found


def ticks(spec: str, *arguments: object, **options: Any) -> list[str]:
    """Like lines(), for the metrics SPEC in ticks."""
    __tracebackhide__ = True
    return lines("-unit", "ticks", "-metrics", spec, *arguments, **options)


def save(trace: Path, prefix: str = "saved", *options: object) -> Path:
    run("otfprofile", "--json", "--notex", "-o", prefix, *options, trace, status=(0, 2))
    return Path(f"{prefix}.json")


def small_run(stem: str = "t") -> Path:
    """A second on two processes, in milliseconds. The first calls solve within solve."""
    return write_trace({
        1: call(1, 0, 1000, call(4, 0, 100),
                call(2, 100, 700, call(3, 100, 200), call(2, 300, 600, call(3, 400, 450))),
                call(5, 700, 760, send(700, 2, 100), send(710, 2, 300))),
        2: call(1, 0, 1000, call(4, 0, 300), call(3, 300, 750),
                call(5, 800, 820, send(800, 1, 1000))),
    }, FUNCTIONS, stem=stem)


def flat_run(stem: str, durations: dict[str, list[int]], resolution: int = 1000,
             processes: int = 1) -> Path:
    """Each process makes calls of these DURATIONS from main. Ids follow the order of the names."""
    calls, now = [], 0
    for function, own in enumerate(durations.values(), 2):
        for duration in own:
            calls.append(call(function, now, now + duration))
            now += duration
    return write_trace({process + 1: call(1, 0, now, *calls) for process in range(processes)},
                       dict(enumerate(["main", *durations], 1)), resolution=resolution, stem=stem)


def stepped_run(stem: str, work: list[dict[str, int]], steps: int = 1, message: int = 0,
                start_up: bool = True) -> Path:
    """In each step, each process calls its WORK, in milliseconds, and sends a MESSAGE of that many
    bytes round a ring. With START_UP, the steps end in a barrier of no length but the waiting."""
    names = ["main", "MPI_Init", "MPI_Finalize", "MPI_Barrier", "MPI_Sendrecv",
             *dict.fromkeys(name for own in work for name in own)]
    ids = {name: index for index, name in enumerate(names, 1)}
    length = max(sum(own.values()) for own in work)
    events = {}
    for process, own in enumerate(work, 1):
        calls = [call(2, 0, 500)] if start_up else []
        for step in range(steps):
            now = 500 + step * length
            end = now + length
            for name, duration in own.items():
                calls.append(call(ids[name], now, now + duration))
                now += duration
            if start_up:
                calls.append(call(4, now, end, *_barrier(now, end, step + 1)))
            if message:
                calls.append(call(5, end, end, send(end, process % len(work) + 1, message),
                                  receive(end, (process - 2) % len(work) + 1, message)))
        end = 500 + steps * length
        events[process] = (call(1, 0, end + 50, *calls, call(3, end, end + 50)) if start_up
                           else call(1, 500, end, *calls))
    return write_trace(events, {index: name for name, index in ids.items()}, stem=stem,
                       definitions=['DCO1NM"MPI_Barrier"Y1'])


def _barrier(begin: int, end: int, number: int) -> list[Event]:
    return [(begin, f"COPB1H{number:x}C{WORLD:x}RT0S0R0"), (end, f"COPE{number:x}")]

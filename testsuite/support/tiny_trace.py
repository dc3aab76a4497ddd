"""Write a small OTF trace by hand.

    write_trace({1: call(1, 0, 1000, call(2, 100, 400))}, functions={1: "main", 2: "f"})

An event is (time in ticks, the text of its record). By default a tick is a millisecond.
"""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

Event = tuple[int, str]
WORLD = 0x3B9ACA00
COMPRESSED_BLOCK = 10240


def enter(time: int, function: int) -> Event:
    return time, f"E{function:x}"


def leave(time: int, function: int = 0) -> Event:
    return time, f"L{function:x}" if function else "L"


def send(time: int, receiver: int, length: int, tag: int = 0) -> Event:
    return time, f"S{receiver:x}L{length:x}T{tag:x}C{WORLD:x}"


def receive(time: int, sender: int, length: int, tag: int = 0) -> Event:
    return time, f"R{sender:x}L{length:x}T{tag:x}C{WORLD:x}"


def call(function: int, start: int, end: int, *inside: Event | list[Event]) -> list[Event]:
    """A call, around single events and other calls."""
    events = [enter(start, function)]
    for item in inside:
        events += item if isinstance(item, list) else [item]
    return [*events, leave(end)]


def deflate(text: bytes) -> bytes:
    """The contents of a .z file: flushed blocks, and no end of stream."""
    packer = zlib.compressobj(4)
    return b"".join(
        packer.compress(text[at:at + COMPRESSED_BLOCK]) + packer.flush(zlib.Z_FULL_FLUSH)
        for at in range(0, len(text), COMPRESSED_BLOCK))


def inflate(packed: bytes) -> bytes:
    return zlib.decompressobj().decompress(packed)


def write_trace(
    events: Mapping[int, Iterable[Event]],
    functions: Mapping[int, str] | None = None,
    *,
    processes: Mapping[int, str] | None = None,
    definitions: Iterable[str] = (),
    resolution: int = 1000,
    compressed: bool = False,
    stem: str | Path = "t",
) -> Path:
    """Write a stream for each process in EVENTS, and return the master file.

    Processes are named P1, P2... unless PROCESSES names them. Functions whose names start with
    MPI_ are in the group MPI, the others in Application. DEFINITIONS are further records.
    """
    def save(suffix: str, lines: Iterable[str], pack: bool) -> None:
        text = "".join(line + "\n" for line in lines).encode(errors="surrogateescape")
        path = Path(f"{stem}{suffix}{'.z' if pack else ''}")
        path.write_bytes(deflate(text) if pack else text)

    Path(stem).parent.mkdir(parents=True, exist_ok=True)
    names = {**{process: f"P{process}" for process in events}, **(processes or {})}
    members = "".join(f"{process:x}," for process in events)
    save(".otf", (f"{process:x}:{process:x}" for process in events), False)
    save(".0.def", [
        'DV1.c.5"salmon"', f"DTR{resolution:x}", 'DFG1NM"Application"', 'DFG2NM"MPI"',
        *(f'DP{process:x}NM"{name}"' for process, name in names.items()),
        f'DPG{WORLD:x}M{members}NM"MPI_COMM_WORLD"',
        *(f'DF{function:x}G{2 if name.startswith("MPI_") else 1}NM"{name}"'
          for function, name in (functions or {}).items()),
        *definitions], compressed)
    for process, stream in events.items():
        lines, time = [], 0
        for time, record in stream:
            lines.append(f"{time:x}\n*{process:x}\n{record}")
        save(f".{process:x}.events", [*lines, f"{time:x}\n*{process:x}"], compressed)
    return Path(f"{stem}.otf")

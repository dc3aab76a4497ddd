"""Long OTF2 archives, made by repeating the events of a short one."""

import shutil
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from .harness import HOME

HEADER = struct.Struct("<BBQQ")
STAMP = struct.Struct("<BQ")
TIME, ATTRIBUTES, ENTER, LEAVE, METRIC = 5, 6, 12, 13, 31
WITHOUT_LENGTH = {12, 13, 16, 17, 20, 21, 24, 28, 29, 30}

Event = tuple[int, bytes]  # its time, and its attributes and record


def _read(path: Path, chunk_size: int) -> Iterator[Event]:
    data = path.read_bytes()
    for chunk in range(0, len(data), chunk_size):
        start = at = chunk + HEADER.size
        time = 0
        while (kind := data[at]) >= TIME:
            if kind == TIME:
                time = STAMP.unpack_from(data, at)[1]
                start = at = at + STAMP.size
                continue
            length = data[at + 1]
            if length == 255:
                length = (0 if kind in WITHOUT_LENGTH else
                          8 + struct.unpack_from("<Q", data, at + 2)[0])
            at += 2 + length
            if kind != ATTRIBUTES:
                yield time, data[start:at]
                start = at


def _write(path: Path, events: Iterable[Event], chunk_size: int) -> None:
    chunk = bytearray()
    first, number, last_time = 1, 0, -1
    with path.open("wb") as file:
        for time, record in events:
            if HEADER.size + len(chunk) + STAMP.size + len(record) + 2 > chunk_size:
                file.write((HEADER.pack(3, 0x42, first, number) + chunk).ljust(chunk_size, b"\0"))
                chunk.clear()
                first, last_time = number + 1, -1
            if time != last_time:
                chunk += STAMP.pack(TIME, time)
                last_time = time
            chunk += record
            number += 1
        file.write(HEADER.pack(3, 0x42, first, number) + chunk + b"\2\1")


def _with_metric(events: Iterable[Event]) -> Iterator[Event]:
    """Metric 0, a running total, is recorded before each enter and leave and nowhere else."""
    for time, record in events:
        if record[0] in (ENTER, LEAVE):
            value = (3 * time).to_bytes(8, "little").rstrip(b"\0")
            yield time, bytes([METRIC, 4 + len(value), 0, 1, 4, len(value)]) + value
        if record[0] != METRIC:
            yield time, record


def long_archive(anchor: Path, name: str, count: int, metric: bool = False) -> Path:
    """ANCHOR, which is little-endian, repeated until it has about COUNT events."""
    directory = HOME / "traces" / name
    result = directory / anchor.name
    if result.exists():
        return result
    print(f"  (repeating {anchor.parent.name})", flush=True)
    chunk_size = struct.unpack_from("<Q", anchor.read_bytes(), 12)[0]
    shutil.copytree(anchor.with_suffix(""), result.with_suffix(""), dirs_exist_ok=True,
                    copy_function=shutil.copyfile)
    shutil.copyfile(anchor.with_suffix(".def"), result.with_suffix(".def"))
    streams = {path: list(_read(path, chunk_size))
               for path in result.with_suffix("").glob("*.evt")}
    period = 1 + max(events[-1][0] - events[0][0] for events in streams.values() if events)
    rounds = count // sum(map(len, streams.values())) // (1 + metric) + 1
    for path, events in streams.items():
        repeated: Iterable[Event] = ((time + i * period, record)
                                     for i in range(rounds) for time, record in events)
        _write(path, _with_metric(repeated) if metric else repeated, chunk_size)
    shutil.copyfile(anchor, result)
    return result

"""Damage an OTF trace in the ways that happen to users.

A trace is held as {suffix: plain contents}. Each kind of damage changes it in place, and returns
the suffix of the file that a diagnostic must name.
"""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from .tiny_trace import deflate, inflate

Files = dict[str, bytes]
SECTOR = 512
TIME_LINE = re.compile(rb"^[0-9a-f]+$", re.M)


def load(master: Path) -> Files:
    files = {}
    for path in sorted(master.parent.glob(f"{master.stem}.*")):
        suffix, data = path.name.removeprefix(master.stem), path.read_bytes()
        files[suffix.removesuffix(".z")] = inflate(data) if path.suffix == ".z" else data
    return files


def save(files: Files, directory: str | Path) -> Path:
    """Write the trace DIRECTORY/t, and return its master file."""
    Path(directory).mkdir()
    for suffix, data in files.items():
        Path(directory, "t" + suffix).write_bytes(data)
    return Path(directory, "t.otf")


def _stream(files: Files, random: Random) -> str:
    return random.choice([suffix for suffix in files if suffix.endswith(".events")])


def _compressed_stream(files: Files, random: Random) -> str:
    suffix = _stream(files, random)
    files[suffix + ".z"] = deflate(files.pop(suffix))
    return suffix + ".z"


def _splice(files: Files, suffix: str, start: int, end: int, new: bytes) -> str:
    files[suffix] = files[suffix][:start] + new + files[suffix][end:]
    return suffix


def _cut(files: Files, suffix: str, random: Random) -> str:
    size = len(files[suffix])
    return _splice(files, suffix, random.randrange(1, size), size, b"")


def _flip(files: Files, suffix: str, random: Random) -> str:
    at = random.randrange(len(files[suffix]))
    return _splice(files, suffix, at, at + 1, bytes([files[suffix][at] ^ 1 << random.randrange(8)]))


def stream_cut(files: Files, random: Random) -> str:
    return _cut(files, _stream(files, random), random)


def compressed_stream_cut(files: Files, random: Random) -> str:
    return _cut(files, _compressed_stream(files, random), random)


def definitions_cut(files: Files, random: Random) -> str:
    return _cut(files, ".0.def", random)


def file_missing(files: Files, random: Random) -> str:
    suffix = random.choice([".0.def", _stream(files, random)])
    del files[suffix]
    return suffix


def file_emptied(files: Files, random: Random) -> str:
    suffix = random.choice([".otf", ".0.def", _stream(files, random)])
    files[suffix] = b""
    return suffix


def stream_never_written(files: Files, random: Random) -> str:
    stream = random.randrange(0x100, 0x1000)
    files[".otf"] += b"%x:%x\n" % (stream, stream)
    return f".{stream:x}.events"


def sector_zeroed(files: Files, random: Random) -> str:
    suffix = _stream(files, random)
    start = random.randrange(0, len(files[suffix]), SECTOR)
    end = min(start + SECTOR, len(files[suffix]))
    return _splice(files, suffix, start, end, bytes(end - start))


def clock_set_back(files: Files, random: Random) -> str:
    suffix = _stream(files, random)
    stamps = list(TIME_LINE.finditer(files[suffix]))
    at = random.randrange(2, len(stamps) - 2)
    step = int(stamps[at][0], 16) - int(stamps[at - 1][0], 16) + random.randrange(1, 1000)
    start = stamps[at].start()
    rest = TIME_LINE.sub(lambda stamp: b"%x" % (int(stamp[0], 16) - step), files[suffix][start:])
    return _splice(files, suffix, start, len(files[suffix]), rest)


def function_undefined(files: Files, random: Random) -> str:
    suffix = _stream(files, random)
    enter = random.choice(list(re.finditer(rb"^E([0-9a-f]+)", files[suffix], re.M)))
    return _splice(files, suffix, enter.start(1), enter.end(1), b"7ead")


def bit_flipped(files: Files, random: Random) -> str:
    return _flip(files, _stream(files, random), random)


def compressed_bit_flipped(files: Files, random: Random) -> str:
    return _flip(files, _compressed_stream(files, random), random)


Damage = Callable[[Files, Random], str]
DETECTABLE: list[Damage] = [
    stream_cut, compressed_stream_cut, definitions_cut, file_missing, file_emptied,
    stream_never_written, sector_zeroed, clock_set_back, function_undefined,
]
# The format has no checksum, so these may leave a valid trace.
PERHAPS_UNDETECTABLE: list[Damage] = [bit_flipped, compressed_bit_flipped]

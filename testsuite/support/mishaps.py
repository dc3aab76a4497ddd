"""What the tests of failures and limits across all programs share."""

import os
import resource
import signal
import subprocess
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pytest

from . import mpi
from .needs import needs_mpi
from .paths import program_path
from .programs import ENVIRONMENT

# Open MPI does not free what it allocates.
MPI_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0"}


def row(line: str, *values: object, marks: Sequence[pytest.MarkDecorator] = ()) -> Any:
    """A row of a test's table, which starts with a command line."""
    needs = [needs_mpi] if line.startswith("otfprofile-mpi") else []
    return pytest.param(line, *values, id=line, marks=[*marks, *needs])


def command(line: str, launcher: Sequence[object] = ()) -> list[Any]:
    """The words of LINE, for run(). Each of two MPI ranks starts through LAUNCHER too."""
    name, *words = line.split()
    ranks = mpi.launcher(2) if name == "otfprofile-mpi" else []
    return [*ranks, *launcher, program_path(name), *words]


def environment(line: str) -> dict[str, str]:
    return MPI_ENVIRONMENT if line.startswith("otfprofile-mpi") else {}


def tree(directory: str = ".") -> dict[str, bytes | None]:
    """All below DIRECTORY, hidden or not, with the contents of the files."""
    return {str(path): path.read_bytes() if path.is_file() else None
            for path in Path(directory).rglob("*")}


@contextmanager
def started(line: str, launcher: Sequence[object] = (), env: dict[str, str] | None = None,
            **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """A running program, which does not outlive the test. Nor do its children."""
    def take_signals() -> None:
        # A shell has its background jobs ignore SIGINT.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    with subprocess.Popen(
            [str(word) for word in command(line, launcher)], stdin=subprocess.DEVNULL,
            env={**os.environ, **ENVIRONMENT, **environment(line), **(env or {})},
            preexec_fn=take_signals, start_new_session=True, **options) as child:
        try:
            yield child
        finally:
            if child.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)


def wait_until(condition: Callable[[], object], child: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert child.poll() is None and time.monotonic() < deadline, "it never got that far"
        time.sleep(0.002)


def write_bomb(path: str, head: bytes, unit: bytes, size: int, tail: bytes = b"") -> None:
    """A .z file of HEAD, UNIT repeated to about SIZE bytes, and TAIL, in a thousandth of that."""
    def block(text: bytes) -> bytes:
        packer = zlib.compressobj(9, wbits=-15)
        return packer.compress(text) + packer.flush(zlib.Z_FULL_FLUSH)

    filling = unit * ((1 << 20) // len(unit))
    Path(path).write_bytes(b"\x78\xda" + block(head) + block(filling) * (size >> 20) + block(tail))
    Path(path.removesuffix(".z")).unlink(missing_ok=True)

"""Run a program under test."""

import os
import re
import resource
import signal
import subprocess
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from .paths import program_path

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|FATAL): \w+Sanitizer|: runtime error: ")
GLIB_COMPLAINT = re.compile(r"GLib\S*-(CRITICAL|WARNING)")
ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "LANGUAGE": "",
    "G_SLICE": "always-malloc",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str


def run(
    program: str | Path,
    *arguments: object,
    status: int | Collection[int] | None = 0,
    env: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
    stdin: str = "",
    stdout: int | IO[Any] = subprocess.PIPE,
    limits: Mapping[int, int] | None = None,
    timeout: float = 120,
) -> Result:
    """Run one of our programs by name, or any other by its Path.

    Fails the test on a timeout, a signal, a sanitizer's report, or an exit status other than
    STATUS (one, several, or None for any). ENV adds to the environment. LIMITS maps
    resource.RLIMIT_* to values, as ulimit would set them. Output that is not UTF-8 comes back
    with surrogate escapes.
    """
    __tracebackhide__ = True
    path = program if isinstance(program, Path) else program_path(program)
    command = [str(word) for word in (path, *arguments)]

    def set_limits() -> None:
        # Without its signal, the limit on file size acts like a full disk: writes fail.
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        for kind, value in (limits or {}).items():
            resource.setrlimit(kind, (value, value))

    done = subprocess.run(
        command, input=stdin.encode(errors="surrogateescape"), stdout=stdout,
        stderr=subprocess.PIPE, cwd=cwd, env={**os.environ, **ENVIRONMENT, **(env or {})},
        preexec_fn=set_limits if limits else None, timeout=timeout, check=False)
    result = Result(done.returncode, _text(done.stdout), _text(done.stderr))

    story = f"{' '.join(command)}\nended with status {result.status}:\n{result.stderr[-8000:]}"
    allowed = [status] if isinstance(status, int) else status
    if (result.status < 0 or SANITIZER_REPORT.search(result.stderr)
            or GLIB_COMPLAINT.search(result.stderr)
            or (allowed is not None and result.status not in allowed)):
        raise AssertionError(story)
    return result


def _text(output: bytes | None) -> str:
    return (output or b"").decode(errors="surrogateescape")

"""What the tests of otfshrink share."""

import os
import re
from pathlib import Path
from typing import Any

from .legacy_csv import LegacyCsv
from .programs import Result, run


def shrink(trace: str | Path, *options: object, **how: Any) -> Result:
    """HOW goes to run()."""
    __tracebackhide__ = True
    return run("otfshrink", "-i", trace, *options, **how)


def contents(directory: str | Path = ".") -> dict[str, str | bytes | None]:
    """Everything under DIRECTORY: a link's target, a file's bytes, or None for a directory."""
    def content(path: Path) -> str | bytes | None:
        if path.is_symlink():
            return os.readlink(path)
        return path.read_bytes() if path.is_file() else None

    return {str(path.relative_to(directory)): content(path) for path in Path(directory).rglob("*")}


def process_rows(csv: LegacyCsv, names: set[str] | None = None) -> list[list[str]]:
    """The rows of all sections, or those of the processes with these NAMES."""
    return [[section, *row] for section in csv.sections for row in csv.rows(section)
            if names is None or row[0] in names]


def processes_fact(trace: str | Path) -> str:
    """What otfprofile's summary says of the processes, such as "4 of 12"."""
    summary = run("otfprofile", "--notex", "--summary", trace).stdout
    return str(re.findall(r"Processes:? +(\d+(?: of \d+)?)", summary)[0])

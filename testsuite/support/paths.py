"""Where the programs and the sample traces are.

OTFUTILS_BUILD names the build directory (default: build/ in the source tree), and OTFUTILS_BIN
the programs under test (default: its bin/), which may be installed ones.
"""

import os
import re
import shutil
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TRACES = SOURCE / "testsuite" / "traces"
BUILD = Path(os.environ.get("OTFUTILS_BUILD", SOURCE / "build")).resolve()
BIN = Path(os.environ.get("OTFUTILS_BIN", BUILD / "bin")).resolve()
GENERATOR = BUILD / "testsuite" / "generator" / "mktrace"


def program_path(name: str) -> Path:
    """One of our programs. PATH is never searched: it may hold others of the same name."""
    return BIN / name


def sanitized() -> bool:
    return bool(re.search(r"^SANITIZE_CFLAGS = \S", (BUILD / "Makefile").read_text(), re.M))


def has_otf2() -> bool:
    return "#define HAVE_OTF2 1" in (BUILD / "config.h").read_text()


def has_server() -> bool:
    return "#define HAVE_MICROHTTPD 1" in (BUILD / "config.h").read_text()


def sample(name: str) -> Path:
    """The master file of a trace such as "cases/recursion"; its directory if it has none."""
    directory = TRACES / name
    assert directory.is_dir(), f"there is no sample trace {name}"
    return _master(directory)


def copy_trace(name: str, target: str | Path = "trace") -> Path:
    """Like sample(), but of a copy in the new directory TARGET, which the test may change."""
    directory = Path(target)
    shutil.copytree(TRACES / name, directory, copy_function=shutil.copyfile)
    for path in [directory, *directory.rglob("*/")]:
        path.chmod(0o755)
    return _master(directory)


def _master(directory: Path) -> Path:
    masters = [*directory.glob("*.otf"), *directory.glob("*.otf2")]
    return masters[0] if len(masters) == 1 else directory

"""Marks for the tests that need an optional part of the build, or another program."""

import shutil
from pathlib import Path

import pytest

from . import mpi
from .browser import CHROMIUM
from .paths import has_otf2, has_server


def needs_programs(*names: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(not all(map(shutil.which, names)), reason=f"needs {', '.join(names)}")


def tool(name: str) -> Path:
    """A program of another package, for run(). Without it, the test is skipped."""
    path = shutil.which(name)
    if not path:
        pytest.skip(f"needs {name}")
    return Path(path)


needs_otf2 = pytest.mark.skipif(not has_otf2(), reason="built without OTF2")
needs_server = pytest.mark.skipif(not has_server(), reason="built without libmicrohttpd")
needs_mpi = pytest.mark.skipif(not mpi.available(), reason="built without MPI")
needs_latex = needs_programs("pdflatex", "pdftotext")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

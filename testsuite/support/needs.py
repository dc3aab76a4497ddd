"""Marks for the tests that need an optional part of the build, or another program."""

import shutil

import pytest

from . import mpi
from .paths import has_otf2


def needs_programs(*names: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(not all(map(shutil.which, names)), reason=f"needs {', '.join(names)}")


needs_otf2 = pytest.mark.skipif(not has_otf2(), reason="built without OTF2")
needs_mpi = pytest.mark.skipif(not mpi.available(), reason="built without MPI")
needs_latex = needs_programs("pdflatex", "pdftotext")

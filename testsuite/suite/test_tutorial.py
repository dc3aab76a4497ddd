"""The tutorial's commands work, and print what it shows."""

import os
import re
from pathlib import Path

import pytest

from support import mpi
from support.needs import needs_otf2, needs_programs
from support.paths import BIN, SOURCE
from support.programs import run


def without_times(text):
    """Times vary from run to run, and with them the units and the widths of columns."""
    text = re.sub(r"[\d.]+ [mµn]?s\b|<?\d+\.\d+", "TIME", " ".join(text.split()))
    # On a busy machine, the first step is late enough to leave a set-up before the loop.
    return text.replace(" (TIME % of its time)", "")


@needs_otf2
@needs_programs("mpicc", "mpirun", "eztrace", "eztrace_cc")
@pytest.mark.unsanitized
def test_tutorial():
    page = (SOURCE / "doc" / "tutorial.md").read_text()
    Path("heat.c").write_text(re.search(r"```c\n(.*?)```", page, re.S)[1])
    session = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    steps = [step.split("\n", 1) for step in re.split(r"^\$ ", session, flags=re.M)[1:]]
    assert len(steps) >= 10
    environment = {**mpi.ENVIRONMENT, "PATH": f"{BIN}:{os.environ['PATH']}"}
    for command, shown in steps:
        printed = without_times(run(Path("/bin/sh"), "-c", command, env=environment).stdout)
        for part in shown.split("...\n"):
            assert without_times(part) in printed, command
    assert Path("before.html").exists()

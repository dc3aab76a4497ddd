"""The tutorial's commands work, and print what it shows."""

import os
import re
from pathlib import Path

import pytest

from support import mpi, profile
from support.needs import needs_otf2, needs_programs
from support.paths import BIN, SOURCE, copy_trace
from support.programs import run

pytestmark = needs_otf2
PAGE = (SOURCE / "doc" / "tutorial.md").read_text()
SESSION = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.S))
STEPS = [step.split("\n", 1) for step in re.split(r"^\$ ", SESSION, flags=re.M)[1:]]
RUNS = "before", "after"


def shell(command):
    environment = {**mpi.ENVIRONMENT, "PATH": f"{BIN}:{os.environ['PATH']}"}
    return " ".join(run(Path("/bin/sh"), "-c", command, env=environment).stdout.split())


@needs_programs("mpicc", "mpirun", "eztrace", "eztrace_cc")
@pytest.mark.unsanitized
def test_recording():
    Path("heat.c").write_text(re.search(r"```c\n(.*?)```", PAGE, re.S)[1])
    for command, _ in STEPS:
        if not command.startswith("otf"):
            shell(command)
    for name in RUNS:
        calls = [row[0] for (_, function), row in profile(f"{name}/heat_trace").functions.items()
                 if function == "OpenMP For"]
        assert calls == [10] * 4


def test_analysis():
    """A new recording's times depend on the machine's load, so this uses those of the page."""
    for name in RUNS:
        copy_trace(f"recorded/ez-heat-{name}", f"{name}/heat_trace")
    steps = [step for step in STEPS if step[0].startswith("otf")]
    assert len(steps) == 5
    for command, shown in steps:
        printed = shell(command)
        for part in shown.split("...\n"):
            assert " ".join(part.split()) in printed, command
    assert Path("before.html").exists()

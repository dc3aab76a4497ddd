"""Other tests trust the generator's truth, so it is checked against the files themselves."""

from collections import Counter
from pathlib import Path

import pytest

from support import mktrace, run
from support.paths import GENERATOR
from support.tiny_trace import inflate


def test_truth_equals_a_count_over_the_events():
    trace = mktrace("-p", 3, "-n", 5, "-z", 0, "-x", 2)
    names = {line[2:line.index("G")]: line.split('"')[1]
             for line in Path("generated/t.0.def").read_text().splitlines()
             if line.startswith("DF") and not line.startswith("DFG")}
    calls, inclusive, exclusive = Counter(), Counter(), Counter()
    for process in 1, 2, 3:
        stack, now = [], 0
        for line in Path(f"generated/t.{process}.events").read_text().splitlines():
            if line[0] in "0123456789abcdef":
                step, now = int(line, 16) - now, int(line, 16)
                inclusive.update(dict.fromkeys(stack, step))
                exclusive.update(dict.fromkeys(stack[-1:], step))
            elif line[0] == "E":
                stack.append((process, names[line[1:]]))
                calls[stack[-1]] += 1
            elif line[0] == "L":
                stack.pop()
    assert {key: (calls[key], inclusive[key], exclusive[key]) for key in calls} == {
        (row.process, row.function): (row.calls, row.inclusive, row.exclusive)
        for row in trace.truth}


def test_events_depend_on_the_seed_but_not_on_compression():
    mktrace("-p", 1, "-n", 3, "-z", 0, stem="plain")
    mktrace("-p", 1, "-n", 3, stem="packed")
    mktrace("-p", 1, "-n", 3, "-z", 0, "-r", 2, stem="other")
    plain = Path("plain.1.events").read_bytes()
    assert inflate(Path("packed.1.events.z").read_bytes()) == plain
    assert Path("other.1.events").read_bytes() != plain


@pytest.mark.parametrize("arguments", ["", "-p 0 t", "-n x t", "-z 10 t", "-w x t", "absent/t"])
def test_misuse_is_refused(arguments):
    assert "mktrace: " in run(GENERATOR, *arguments.split(), status=1).stderr
    assert not list(Path().iterdir())

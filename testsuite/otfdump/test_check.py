"""--check: each fault, with its file and line."""

import re
from pathlib import Path
from random import Random

import pytest

from support import call, damage, enter, leave, mktrace, receive, run, sample, send, write_trace
from support.tiny_trace import WORLD


def faults(*arguments, status=0):
    result = run("otfdump", "--check", *arguments, status=status)
    assert not result.stderr
    return result.stdout.splitlines()


def line_of(path, record):
    return f"{path}:{Path(path).read_text().split().index(record) + 1}"


def test_a_sound_trace_has_none():
    assert faults("--strict", sample("recorded/vt-ring-a")) == []


def test_every_message_is_listed():
    write_trace({1: [send(10, 2, 1, 1), send(20, 2, 2, 2), send(30, 2, 3, 3), send(90, 2, 4, 4)],
                 2: [receive(15, 1, 1, 1), receive(50, 1, 4, 4), receive(60, 1, 5, 5)]})
    expected = [
        "t.1.events:6: warning: this message to P2 (id 2) with tag 2 is never received",
        "t.1.events:9: warning: this message to P2 (id 2) with tag 3 is never received",
        "t.2.events:6: warning: this message from P1 (id 1) with tag 4 is received 40 ticks before "
        "it is sent",
        "t.2.events:9: warning: this message from P1 (id 1) with tag 5 was never sent"]
    assert faults("t.otf") == faults("--strict", "t.otf", status=1) == expected
    assert faults("t.1.events") == []


@pytest.mark.parametrize("kind, root, early", [(4, 0, True), (1, 0, True), (2, 2, True),
                                               (2, 1, False), (3, 1, True), (3, 2, False)])
def test_a_collective_that_is_left_too_early(kind, root, early):
    """P1 leaves before P2 enters. The kinds are barrier, broadcast, reduction, and all to all."""
    def part(begin, end):
        return call(1, begin, end, (begin, f"COPB1H1C{WORLD:x}RT{root}S8R8"), (end, "COPE1"))
    name = {1: "MPI_Barrier", 2: "MPI_Bcast", 3: "MPI_Reduce", 4: "MPI_Allreduce"}[kind]
    write_trace({1: part(10, 20), 2: part(50, 60)}, {1: name},
                definitions=[f'DCO1NM"{name}"Y{kind}'])
    assert faults("t.otf") == early * [
        f"{line_of('t.1.events', 'COPE1')}: warning: this collective is left 30 ticks before "
        "P2 (id 2) enters it"]


def test_every_other_fault_is_listed():
    write_trace({1: [leave(1, 2), enter(2, 1), (3, "?one"), (4, "?two"), *call(0x77, 9, 10),
                     (5, "N"), enter(11, 2), enter(12, 3), (13, "L2X0")]},
                {1: "main", 2: "f", 3: "g"}, definitions=["?three", "?four"])
    found = dict(line.split(": ", 1) for line in faults("t.otf", status=2))
    stream = "t.1.events"
    for path, record, text in [
            ("t.0.def", "?three", "damage: cannot parse"), ("t.0.def", "?four", "damage: cannot"),
            (stream, "?one", "damage: cannot parse"), (stream, "?two", "damage: cannot parse"),
            (stream, "5", "damage: time runs backwards by 5 ticks"),
            (stream, "L2", "warning: this leave matches no open call"),
            (stream, "E77", "warning: the id 119 in the field 'function' is not defined in t.0"),
            (stream, "L2X0", "warning: 'f' is left while 'g' within it is still open"),
            (stream, "E1", "warning: this call of 'main' is never left")]:
        assert found.pop(line_of(path, record)).startswith(text)
    assert not found


def test_leaves_deep_in_the_stack():
    write_trace({1: [enter(0, 1), *[enter(1, 2)] * 300, enter(2, 3), *[enter(3, 2)] * 9,
                     leave(4, 3), leave(5, 3), leave(6, 1)]}, {1: "main", 2: "f", 3: "g"})
    assert [line.split(": ")[2] for line in faults("t.otf")] == [
        "'g' is left while 'f' within it is still open", "this leave matches no open call",
        "'main' is left while 'f' within it is still open"]


@pytest.mark.parametrize("kind", damage.DETECTABLE + damage.PERHAPS_UNDETECTABLE)
def test_damage(kind):
    whole = damage.load(mktrace("-p", 2, "-n", 12, "-z", 0).master)
    for seed in range(2):
        files = dict(whole)
        suffix = kind(files, Random(seed))
        master = damage.save(files, f"d{seed}")
        checked = run("otfdump", "--check", master, status={0, 2})
        dumped = run("otfdump", "-dDh", master, status=checked.status)
        if kind in damage.DETECTABLE:
            assert re.search(f"t{re.escape(suffix)}\\b", checked.stdout)
            assert f"t{suffix}" in dumped.stderr

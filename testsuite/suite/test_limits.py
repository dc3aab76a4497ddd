"""Under `ulimit -v`, input past a limit is refused by name, and huge input is read or refused."""

import re
import resource
from pathlib import Path

import pytest

from support.legacy_csv import LegacyCsv
from support.mishaps import command, environment, row, tree, write_bomb
from support.programs import run
from support.tiny_trace import call, write_trace

pytestmark = pytest.mark.unsanitized

MIB, GIB = 1 << 20, 1 << 30
START, END = b"0\n*1\n", b"3e8\n*1\n"


@pytest.fixture(autouse=True)
def _trace(_in_empty_directory):
    write_trace({1: call(1, 0, 1000), 2: call(1, 0, 1000)}, {1: "main"},
                definitions=[f'DF{function:x}G1NM"f{function}"' for function in range(2, 20)])


def confined(line, status, memory=256 * MIB):
    # Open MPI maps much of its own. Each thread's heap would reserve 64 MiB, whether used or not.
    memory += GIB if line.startswith("otfprofile-mpi") else 0
    return run(*command(line), status=status, limits={resource.RLIMIT_AS: memory},
               env={**environment(line), "MALLOC_ARENA_MAX": "1"})


def refusal(line, status, **options):
    before = tree()
    message = confined(line, status, **options).stderr
    assert tree() == before
    return message


@pytest.mark.parametrize("line, file, status", [
    row("otfprofile t --csv", "t.1.events.z", 1),
    row("otfprofile t --csv --stat", "t.1.stats.z", 1),
    row("otfprofile t --csv", "t.1.def.z", 1),
    row("otfprofile-mpi t --csv", "t.2.events.z", 1),
    row("otfshrink -i t -l 1", "t.1.def.z", (2, 110, 111)),
    row("otfshrink -i t -l 2", "t.0.marker.z", (2, 110, 111)),
    row("otfdump t -o out", "t.1.events.z", 1),
    row("otfdump t -o out --merge", "t.1.events.z", 1),
    row("otfdump t -o out --format jsonl", "t.1.snaps.z", 1),
    row("otfdump t --check", "t.1.events.z", 1),
    row("otfdisplay -functions t", "t.1.events.z", 1),
])
def test_line_of_gigabytes(line, file, status):
    write_bomb(file, b"", b"x", 2 * GIB)
    assert f"{file}:1: the line is longer than the limit of 64 MiB" in refusal(line, status)


@pytest.mark.parametrize("line", [
    "otfprofile t --csv --waits --html -d", "otfdump t --check", "otfdump t -q --digest -o out",
    "otfdisplay -calltree t"])
def test_stack_of_gigabytes(line):
    write_bomb("t.1.events.z", START, b"E1\n", 2 * GIB)
    assert re.search(r"t\.1\.events\.z.* deeper than the limit of 1000000\b",
                     refusal(line, 1, memory=512 * MIB))


def test_too_many_call_paths():
    """17 roots, each with a recursion of nearly a million."""
    Path("t.1.events").write_bytes(START + b"".join(
        b"E%x\n%bL%x\n" % (root, b"E1\n" * 990_000, root) for root in range(2, 19)) + END)
    assert "more call paths than the limit of 16000000" in refusal(
        "otfprofile t --csv -j1", 1, memory=3 * GIB)


@pytest.mark.parametrize("line, status, message", [
    row("otfprofile t -d filter --disp-filter /dev/zero", 1, "limit of 16 MiB for a filter"),
    row("otfshrink -i t -f /dev/zero", 100, "limit of 64 MiB for a map"),
    row("otfdisplay -script /dev/zero t", 1, "limit of 16 MiB for a script"),
    row("otfdisplay -functions /dev/zero", 1, "is not a profile"),
])
def test_endless_file(line, status, message):
    assert message in refusal(line, status)


COMMENT = b'#"' + b"x" * 60_000 + b'"\n'


@pytest.mark.parametrize("line, answer", [
    row("otfprofile t --notex --summary", r"main +2 +2\.00 s"),
    row("otfdump t --check", r"^$"),
    row("otfdisplay -format csv -metrics e.time:calls -functions t", r"\n2;2;main\n"),
])
def test_events_of_gigabytes_are_read(line, answer):
    # Only the first takes the time for all of it; the others still get twice their memory.
    size = 2 * GIB if line.startswith("otfprofile") else 256 * MIB
    write_bomb("t.1.events.z", START + b"E1\n", COMMENT, size, END + b"L\n" + END)
    assert re.search(answer, confined(line, 0, memory=128 * MIB).stdout)


@pytest.mark.parametrize("options, file, head, unit, tail", [
    ("", "t.1.events.z", START + b"E1\n", b"E2\nL\nS2L1T0C0\n", END + b"L\n" + END),
    ("", "t.1.def.z", b"", b"DPS1M" + b"1," * 1000 + b"\n", b""),
    ("--stat", "t.1.stats.z", START, b"SF1N1E3e8I3e8\n", START),
], ids=["calls and messages", "substitutes", "statistics"])
def test_memory_does_not_grow_with_repeats(options, file, head, unit, tail):
    write_bomb(file, head, unit, 24 * MIB, tail)
    confined(f"otfprofile t --notex --csv -j1 {options}", (0, 2), memory=96 * MIB)
    assert LegacyCsv("result.csv").functions["P1", "main"] == (1, 1, 1)


@pytest.mark.parametrize("line", [
    "otfprofile t --csv --waits -j2", "otfdump t --check -o out",
    "otfdisplay -metrics wait -functions t"])
def test_lack_of_memory_is_a_plain_failure(line):
    """Matching must keep every message."""
    write_bomb("t.1.events.z", START + b"E1\n", b"S2L1T0C0\n", 32 * MIB)
    assert "ERROR: the input needs more memory" in refusal(line, 1, memory=96 * MIB)

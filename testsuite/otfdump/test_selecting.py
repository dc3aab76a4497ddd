"""--ranks, times as people type them, selections that leave nothing, and how far is read."""

import hashlib
import resource
from pathlib import Path

import pytest

from support import call, enter, leave, mktrace, run, write_trace
from support.dumping import events, lines
from support.needs import needs_otf2


@pytest.fixture
def hybrid():
    """Ranks 0 and 1; the id 7 is a thread of rank 1."""
    master = write_trace({1: call(1, 0, 100), 2: call(1, 0, 300), 7: call(2, 150, 200)},
                         {1: "main", 2: "f"})
    definitions = Path("t.0.def")
    definitions.write_text(definitions.read_text().replace('"P7"', '"P7"PT2'))
    return master


def ids(*arguments):
    return {bead["process-id"] for bead in events(*arguments)}


def test_ranks_count_from_zero_and_bring_their_threads(hybrid):
    assert ids("--ranks", 0, hybrid) == {1}
    assert ids("--ranks", 1, hybrid) == {2, 7}
    assert ids("--ranks", 0, "--processes", 7, hybrid) == {1, 7}
    assert ids("--ranks", 1, "t.2.events") == {2, 7}
    assert "whose ranks are 0-1" in run("otfdump", "--ranks", 2, hybrid, status=1).stderr
    assert "has no rank 5" in run("otfdump", "--ranks", "0,5", hybrid).stderr
    assert "rank 0 has the id 1" in run("otfdump", "--processes", 0, hybrid, status=1).stderr
    assert "2-5" in run("otfdump", "--processes", "1:2", hybrid).stderr


def test_times_take_units(hybrid):
    assert [bead["time"] for bead in events("--time", "100ms:0.2s", hybrid)] == [100, 150]
    assert [bead["time"] for bead in events("--time", 100, 200, hybrid)] == [100, 150]


@pytest.mark.parametrize("words, hint", [
    ("--time 0.1 0.2", "write A:B, as in 0.1:0.2"), ("--time 1 2.5", "as in 1:2.5"),
    ("--time 100ms 2s", "as in 100ms:2s"), ("--time 0.1", "neither an interval A:B"),
    ("--time 1-2", "neither an interval A:B"), ("--quite", "--quiet"), ("--tabel calls", "--table"),
    ("-merge", "--merge"), ("--table call", "calls, messages, counters, events")])
def test_mistakes_get_a_hint(hybrid, words, hint):
    assert hint in run("otfdump", *words.split(), hybrid, status=1).stderr


@pytest.mark.parametrize("words, note", [
    ("--time 5:6", "no event is in the chosen interval"),
    ("--time 5:6 -q", "no event is in the chosen interval"),
    ("--time 0.2: --ranks 0 --nodef", "no event is in the chosen interval"),
    ("-q --num 900 901", "no record is in the selection"), ("-q --num 1 2", ""),
    ("--records 11", "no record is in the selection"),
    ("--num 900 901", "no record is in the selection"),
    ("--ignore MPI_*", "nothing in it matches 'MPI_*'"),
    ("--time 0.1:0.2", ""), ("--records 16", ""), ("--ignore ma*", ""), ("--num 1 2 --ranks 0", ""),
    ("--noevent --ranks 0", ""), ("-q --unordered --ranks 1", "")])
def test_a_selection_that_leaves_nothing_gets_a_note(hybrid, words, note):
    said = run("otfdump", *words.split(), hybrid).stderr
    assert note in said if note else not said


def many_calls(first, count):
    return [event for at in range(first, first + 2 * count, 2) for event in call(1, at, at + 1)]


@pytest.mark.parametrize("form", [[], ["--merge"], ["-q"], ["--table", "calls"]])
def test_damage_after_the_window_is_seen_only_with_strict(form):
    trace = write_trace({1: [*many_calls(0, 4000), (8000, "garbage"), *many_calls(8000, 5)]},
                        {1: "f"})
    assert not run("otfdump", *form, "--time", ":0.1", trace).stderr
    assert "cannot parse" in run("otfdump", *form, "--time", ":0.1", "--strict", trace,
                                 status=1).stderr


def test_one_corrupt_time_stamp_does_not_end_the_window():
    calls = many_calls(0, 2000)
    calls[1023] = leave(10**9)
    trace = write_trace({1: calls}, {1: "f"})
    assert len(events("--time", ":3", trace, status=2)) == 2999


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_stopping_changes_no_line(form):
    trace = mktrace("-F", form, "-p", 3, "-n", 30).stem
    for words in ["--time", "1ms:2ms"], ["--merge", "--time", "1ms:2ms"]:
        shown = lines("--nodef", *words, trace)
        assert shown and shown == lines("--nodef", "--strict", *words, trace)


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_a_lack_of_descriptors_is_no_damage(form):
    trace = mktrace("-F", form, "-z", 0, "-p", 20, "-n", 20).stem
    said = run("otfdump", "--merge", "-f", 100, "-o", "out", trace, status=1,
               limits={resource.RLIMIT_NOFILE: 12}).stderr
    assert "Too many open files" in said and not Path("out").exists()


@pytest.mark.unsanitized
def test_digest_of_deep_recursion_in_little_memory():
    """The lines take 200 MB in all."""
    depth, names = 1000, {1: "a" * 200, 2: "b" * 200}
    trace = write_trace({1: [*(enter(level, 1 + level % 2) for level in range(depth)),
                             *(leave(depth) for _ in range(depth))]}, names)
    expected, path = hashlib.sha256(), ""
    for level in range(depth):
        name = names[1 + level % 2]
        path += f'/"{name}"'
        expected.update(f'"P1" {path} enter function="{name}" x1\n"P1" {path} leave x1\n'.encode())
    shown = run("otfdump", "-q", "--unordered", "--digest", "-j", 1, trace,
                limits={resource.RLIMIT_DATA: 100 << 20}).stdout
    assert f'{expected.hexdigest()}  "P1"' in shown

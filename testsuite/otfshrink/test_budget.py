"""--max-size."""

import re
import resource
from pathlib import Path

import pytest

from support.cut_oracle import calls, others, records, size_of
from support.generator import mktrace
from support.legacy_csv import profile
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run
from support.shrinking import contents, shrink
from support.tiny_trace import call, receive, send, write_trace

FORMS = ["otf", pytest.param("otf2", marks=needs_otf2)]


def generated(form, *options):
    trace = mktrace("-F", form, *options)
    return trace.master if form == "otf" else trace.anchor


def threshold(result):
    """In ticks, as the trace has recorded it."""
    return int(re.findall(r"min-duration=(\d+)", run("otfdump", result).stdout)[0])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.threaded
def test_the_least_duration_that_fits(form):
    trace = generated(form, "-p", 3, "-n", 40)
    budget = size_of(trace) // 3
    shrink(trace, "-o", "cut", "--max-size", budget, "-j", 3)
    result = Path(f"cut.{form}")
    assert size_of(result) <= budget
    least = threshold(result)
    assert calls(records(result)) == [each for each in calls(records(trace))
                                      if each.holds or each.end - each.begin >= least]
    shrink(trace, "-o", "more", "--min-duration", 0.9 * least / 2.5e9)
    assert size_of(Path(f"more.{form}")) > 0.97 * budget
    files = contents()
    shrink(trace, "-o", "cut", "--max-size", budget, "-j", 1)
    assert contents() == files


def test_a_poor_guess_of_the_size_does_not_end_the_search():
    """Many calls are of one length here, and they compress far better than the longer ones."""
    trace = generated("otf", "-p", 2, "-n", 200)
    found = {}
    for budget in 4000, 5000, 5500, 6000:
        shrink(trace, "-o", "cut", "--max-size", budget)
        found[budget] = size_of(Path("cut.otf"))
    for budget, size in found.items():
        assert size >= 0.9 * max(other for other in found.values() if other <= budget)


@pytest.mark.parametrize("budget, thins", [(300_000, True), (700_000, False)])
def test_a_search_that_is_aimed_by_samples(budget, thins):
    """Of 430,000 records in 770 kB, the messages and their calls take about two thirds."""
    trace = generated("otf", "-p", 4, "-n", 5400, "-w", "halo")
    told = shrink(trace, "-o", "cut", "--max-size", budget).stdout
    assert ("and so are their messages" in told) == thins
    assert 0.9 * budget < size_of(Path("cut.otf")) <= budget


def test_a_trace_that_fits_loses_nothing():
    trace = sample("recorded/vt-io-rusage")
    assert "To fit" not in shrink(trace, "-o", "cut", "--max-size", "1MB").stdout
    assert records(Path("cut.otf")) == records(trace)


@pytest.mark.parametrize("name", ["vt-ring-a", pytest.param("sp-hybrid", marks=needs_otf2)])
def test_the_least_size_is_said_and_can_be_met(name):
    trace = sample(f"recorded/{name}")
    told = shrink(trace, "-o", "cut", "--max-size", 100, status=2).stderr
    assert not contents()
    least = int(re.findall(r"the least that fits is --max-size (\d+)kB", told)[0])
    shrink(trace, "-o", "cut", "--max-size", f"{least - 2}kB", status=2)
    shrink(trace, "-o", "cut", "--max-size", f"{least}kB")
    assert size_of(Path("cut" + trace.suffix)) <= 1000 * least
    profile("cut", "--strict", "--waits")


def test_counters_are_thinned_to_match():
    def counted(function, begin, end, *inside):
        return call(function, begin, end, (begin, f"CNT1V{3 * begin:x}"), *inside,
                    (end, f"CNT1V{3 * end:x}"))

    steps = [counted(2, at, at + 900, *(counted(3, t, t + 2) for t in range(at + 9, at + 890, 4)))
             for at in range(10, 20_000, 1000)]
    trace = write_trace({1: counted(1, 0, 21_000, *steps)}, {1: "main", 2: "step", 3: "tiny"},
                        definitions=['DCG1NM"g"', 'DCNT1G1NM"cycles"P0U""'])
    shrink(trace, "-o", "cut", "--max-size", "8kB")
    result = Path("cut.otf")
    assert size_of(result) <= 8000
    assert {each.function for each in calls(records(result))} == {"1", "2"}
    sampled = {each.time for each in others(records(result))}
    assert {time for each in calls(records(result)) for time in (each.begin, each.end)} < sampled
    assert others(records(result)) <= others(records(trace))
    assert "counters have fewer samples" in profile(result).stderr


def test_messages_go_last_and_those_that_are_waited_for_stay():
    waits = [300 if step % 100 == 50 else 2 for step in range(400)]
    starts = [sum(waits[:step]) + 5 * step + 1 for step in range(400)]
    end = starts[-1] + 10
    trace = write_trace({
        1: call(1, 0, end, *(call(2, at + wait - 1, at + wait, send(at + wait - 1, 2, step))
                             for step, (at, wait) in enumerate(zip(starts, waits)))),
        2: call(1, 0, end, *(call(3, at, at + wait, receive(at + wait, 1, step))
                             for step, (at, wait) in enumerate(zip(starts, waits)))),
    }, {1: "main", 2: "MPI_Send", 3: "MPI_Recv"})
    assert "and so are their messages" in shrink(trace, "-o", "cut", "--max-size", "3kB").stdout
    lengths = [int(re.findall("L([0-9a-f]+)T", each.text)[0], 16)
               for each in others(records(Path("cut.otf")))]
    assert lengths == [50, 150, 250, 350] * 2
    assert "their counts and bytes are too low" in profile("cut", "--strict", "--waits").stderr


def test_a_full_disk_leaves_nothing():
    trace = generated("otf", "-p", 2, "-n", 100)
    files = contents()
    told = shrink(trace, "-o", "cut", "--max-size", "1MB", status=2,
                  limits={resource.RLIMIT_FSIZE: 10_000}).stderr
    assert "File too large" in told and contents() == files

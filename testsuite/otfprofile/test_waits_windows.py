"""The waits of intervals that touch add up to those of the whole run."""

import random
from collections import Counter

import pytest
from pytest import approx

from support.legacy_csv import profile
from support.mpi_program import random_program
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run


def assert_adds_up(trace, cuts):
    whole = {key: time for key, (_, time) in profile(trace, "--waits").waits.items()}
    parts = Counter()
    for begin, end in zip(["", *cuts], [*cuts, ""]):
        csv = profile(trace, "--waits", "--time", f"{begin}:{end}")
        parts.update({key: time for key, (_, time) in csv.waits.items()})
        assert sum(map(sum, csv.delays.values())) == approx(
            sum(time for _, time in csv.waits.values()))
    assert whole and parts == approx(whole, rel=1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_random_programs(seed):
    program = random_program(seed, 300, lost=0.05 * (seed % 3))
    length = min(calls[-1].end for calls in program.calls.values())
    cuts = sorted(random.Random(seed).sample(range(1, length), 3))
    assert_adds_up(program.write("otf2" if seed % 2 else "otf"), [cut / 1000 for cut in cuts])


@needs_otf2
@pytest.mark.parametrize("name, cuts", [
    ("recorded/sp-rma", [0.45, 0.83, 0.9]), ("recorded/sp-nbcoll", [0.41, 0.6]),
    ("recorded/sp-io", [0.5]), ("recorded/sp-window", [0.4, 0.7]),
    ("recorded/sp-hybrid", [0.5, 0.7]),
    ("recorded/sp-mutex", [0.1]), ("recorded/sp-tasks", [0.1]), ("recorded/ez-waits", [0.2, 0.51]),
    ("cases/clock-drift", [0.2095, 0.4]), ("cases/late-root-gather", [0.5, 2])])
def test_every_pattern_and_corrected_clocks(name, cuts):
    assert_adds_up(sample(name), cuts)


def test_a_wait_that_covers_the_interval():
    words = sample("recorded/vt-waits"), "--waits", "--time", "0.17:0.19"
    assert profile(*words, "--strict").waits["Process 1", "MPI_Recv", "LATE_SENDER"] == approx(
        (1, 0.02))
    # Two of the four ranks are in one call throughout, and two are between calls.
    text = " ".join(run("otfprofile", "--summary", "--notex", *words).stdout.split())
    assert "MPI 40.0 ms 50.0 %" in text
    assert "Outside traced calls 40.0 ms 50.0 %" in text
    assert "late sender 20.0 ms 25.0 %" in text


@needs_otf2
@pytest.mark.parametrize("options", [[], ["--time", "1:"]])
def test_a_send_that_was_cancelled_earlier(options):
    csv = profile(sample("cases/cancel-before-interval"), "--waits", "--strict", *options)
    assert sum(time for _, time in csv.waits.values()) == approx(3)
    assert csv.stderr == ""

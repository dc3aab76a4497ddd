"""--time and --processes."""

from random import Random

import pytest

from support import call, enter, leave, profile, receive, run, sample, send, write_trace
from support.reference import reference_rows


@pytest.fixture
def trace():
    """The first event, on P2, is at 5 s; main starts on P1 a second later."""
    return write_trace({
        1: call(1, 6000, 9000, call(2, 7000, 8000, send(7000, 2, 10)), send(8000, 2, 200)),
        2: call(1, 5000, 9000, receive(7500, 1, 10), receive(8500, 1, 200)),
        10: call(2, 6000, 6500),
    }, {1: "main", 2: "f"})


@pytest.mark.parametrize("options", [["--html"], ["--explain", "--html", "--json", "-d", "info"]])
def test_an_interval_between_two_ticks(trace, options):
    """The calls that are open there take no time in it."""
    assert profile(trace, "--time", "2.5001:2.5002", *options).functions == {}


@pytest.mark.parametrize("interval, expected", [
    (":", {"main": (1, 2, 3), "f": (1, 1, 1)}),
    ("0:100", {"main": (1, 2, 3), "f": (1, 1, 1)}),
    (":1", {}),
    (":2", {"main": (1, 1, 1)}),
    ("2:3", {"main": (0, 0, 1), "f": (1, 1, 1)}),
    ("2.25:2.5", {"main": (0, 0, 0.25), "f": (0, 0.25, 0.25)}),
    ("3:", {"main": (0, 1, 1)}),
])
def test_interval_includes_its_start_but_not_its_end(trace, interval, expected):
    functions = profile(trace, "--time", interval).functions
    assert {name: row for (process, name), row in functions.items() if process == "P1"} == expected


def test_messages_count_where_they_fall(trace):
    assert profile(trace, "--time", "2:3").messages == {
        "P1": (1, 0, 10, 0, 0), "P2": (0, 1, 0, 10, 0)}


def test_interval_starts_at_the_first_event_of_any_stream(trace):
    assert profile(trace, "--processes", 1, "--time", "2:3").functions == {
        ("P1", "main"): (0, 0, 1), ("P1", "f"): (1, 1, 1)}


def random_events(random):
    time, depth, events = random.randrange(100), 0, []
    while len(events) < 60 or depth:
        entering = len(events) < 60 and (depth == 0 or random.random() < 0.55)
        events.append(enter(time, random.randint(1, 4)) if entering else leave(time))
        depth += 1 if entering else -1
        time += random.choice([0, 1, 1, 2, 10])
    return events


@pytest.mark.parametrize("seed", range(20))
def test_random_intervals_equal_the_reference(seed):
    random = Random(seed)
    trace = write_trace({process: random_events(random) for process in (1, 2, 3)},
                        dict(enumerate("abcd", 1)))
    start, end = sorted(random.sample(range(160), 2))
    result = profile(trace, "--time", f"{start / 1000}:{end / 1000}")
    assert result.rows("FUNCTION") == reference_rows(trace, start, end)


@pytest.mark.parametrize("ids, names", [
    ("2", "P2"), ("10", "P10"), ("10,1", "P1 P10"), ("1-2", "P1 P2"), ("2-10,2", "P2 P10")])
def test_processes_are_chosen_by_decimal_id(trace, ids, names):
    everything = profile(trace).functions
    result = profile(trace, "--processes", ids)
    assert result.functions == {
        key: row for key, row in everything.items() if key[0] in names.split()}
    assert result.stderr == ""


def test_one_process_of_a_shared_stream():
    assert profile(sample("cases/shared-stream"), "--processes", 2).functions == {
        ("P2", "main"): (1, 0.8, 0.9), ("P2", "f"): (1, 0.1, 0.1)}


def test_statistics_of_chosen_processes():
    result = profile(sample("cases/stat-peers"), "--stat", "--processes", 2)
    assert (result.functions, result.messages) == ({}, {"P2": (0, 3, 0, 300, 0)})


def test_item_that_matches_nothing_gets_a_warning(trace):
    result = profile(trace, "--processes", "10,77")
    assert list(result.functions) == [("P10", "f")]
    assert "77" in result.stderr


def test_a_part_of_a_level_passes_as_the_whole_does():
    """Up to 0.35 s, the one step down could be a stray sample."""
    samples = [(100 * at, f"CNT1V{value:x}") for at, value in enumerate([5, 9, 8, 9, 4, 3, 2, 1])]
    trace = write_trace({1: call(1, 0, 1000, *samples)}, {1: "main"},
                        definitions=['DCNT1G0NM"power"P0U"W"'])
    assert "showed it as a level" in profile(trace, "--strict").stderr
    run("otfshrink", "-i", trace, "-o", "cut", "--time", ":0.35")
    for part in profile(trace, "--strict", "--time", ":0.35"), profile("cut", "--strict"):
        assert "may show it to be a level" in part.stderr

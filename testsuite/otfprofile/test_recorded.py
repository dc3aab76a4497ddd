"""Traces from a real tracer, against the reference profiler and the programs' known facts."""

import pytest

from support import profile, sample
from support.reference import reference_rows

RANKS = [f"Process {rank}" for rank in range(8)]


def recorded(name, *options, **how):
    return profile(sample(f"recorded/vt-{name}"), *options, **how)


@pytest.mark.parametrize("name", [
    "collectives-rma", "io-rusage", "masterworker", "pthreads", "recursion", "ring-a",
    "ring-stat-trace", "user-markers"])
def test_functions_equal_the_reference(name):
    assert recorded(name).rows("FUNCTION") == reference_rows(sample(f"recorded/vt-{name}"))


def test_ring():
    result = recorded("ring-a", "-M", "-S", "--strict")
    assert {size: row[:2] for size, row in result.sizes.items()} == {4096: (800, 800 * 4096)}
    assert result.matrix("P2PCMC") == {
        (RANKS[rank], RANKS[(rank + step) % 8]): 50 for rank in range(8) for step in (-1, 1)}
    for rank in RANKS:
        assert result.messages[rank][:4] == (100, 100, 409600, 409600)
        assert result.collectives[rank, "ALL2ALL"][:4] == (50, 50, 400, 400)


def test_master_and_workers():
    result = recorded("masterworker", "-S")
    assert {size: row[0] for size, row in result.sizes.items()} == {64: 180, 1024: 180, 8192: 40}
    assert result.functions["Process 5", "compute"][1] == pytest.approx(0.602, abs=0.001)


def test_recursion_and_exit():
    result = recorded("recursion")
    calls = {function: row[0] for (_, function), row in result.functions.items()}
    assert [calls[name] for name in ("fib", "is_even", "is_odd", "descend")] == [1973, 51, 50, 5000]
    assert max(row[2] for row in result.functions.values()) == (
        result.functions["Process 0", "main"][2])
    assert "rec.1.events.z" in result.stderr


def test_killed_run_without_master_or_definitions():
    result = recorded("ring-killed", status=2)
    assert {process for process, _ in result.functions} == {f"process {n}" for n in range(1, 5)}
    assert all(row[0] > 0 for row in result.functions.values())
    for name in "ring.otf", "ring.0.def", "ring.1.events.z":
        assert name in result.stderr


def test_run_that_was_never_unified():
    result = recorded("ring-not-unified", status=2)
    assert len([row for row in result.rows("FUNCTION") if row[1:3] == ["main", "1"]]) == 4
    assert "vtunify" in result.stderr


def test_statistics_agree_with_the_events_of_the_same_run():
    events = recorded("ring-stat-trace", "-M")
    statistics = recorded("ring-stat-trace", "-M", "--stat")
    assert statistics.matrix("P2PCMS") == events.matrix("P2PCMS")
    for rank in RANKS:
        for function in "main", "smooth", "cell", "MPI_Allreduce":
            assert statistics.functions[rank, function] == pytest.approx(
                events.functions[rank, function], rel=0.01, abs=1e-4)
        assert statistics.messages[rank] == (*events.messages[rank][:4], 0)
        assert statistics.collectives[rank, "ALL2ALL"] == (50, 50, 400, 400, 0)


def test_statistics_are_used_when_there_are_no_events():
    asked = recorded("ring-stat-only", "--stat")
    fallen_back = recorded("ring-stat-only")
    assert [asked.functions[rank, "smooth"][0] for rank in RANKS] == [50] * 8
    assert fallen_back.text == asked.text
    assert asked.stderr == ""
    assert "statistics" in fallen_back.stderr


def test_short_and_long_spellings_agree():
    short, long = (profile(sample(f"made/all-records-{spelling}"), "-M", "-S")
                   for spelling in ("short", "long"))
    assert short.rows("FUNCTION") and short.rows("P2P") and short.rows("COLLOP")
    assert short.text == long.text

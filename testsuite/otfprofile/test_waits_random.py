"""--waits agrees with a slow and obvious implementation on random programs."""

import re

import pytest

from support.mpi_program import random_program
from support.wait_reference import Reference


def ticks(seconds):
    return round(seconds * 1000)


def by_id(table):
    return {(int(key[0][1:]), *key[1:]): value for key, value in table.items()}


def counted(stderr, what):
    found = re.search(rf": (\d+) {what}", stderr)
    return int(found[1]) if found else 0


@pytest.mark.threaded
@pytest.mark.parametrize("form", ["otf", "otf2"])
@pytest.mark.parametrize("seed, steps, lost", [
    *((seed, 150, 0) for seed in range(20)), *((seed, 150, 0.2) for seed in range(20, 30)),
    (30, 1500, 0), (31, 1500, 0.02)])
def test_random_program(seed, steps, lost, form):
    program = random_program(seed, steps, lost)
    expected = Reference(program, requests=form == "otf2")
    csv = program.analyse(form, "-j", 1 + seed % 3)

    assert expected.waits
    assert {key: (count, ticks(time))
            for key, (count, time) in by_id(csv.waits).items()} == expected.totals()
    assert {key: ticks(time)
            for key, (time, _) in by_id(csv.critical).items()} == expected.critical_path()
    causes, right = by_id(csv.causes), expected.causes()
    for key in {*causes, *right}:
        assert abs(ticks(causes.get(key, 0)) - right.get(key, 0)) < 1, key
    assert sum(map(ticks, causes.values())) == sum(right.values())

    assert sum(map(sum, csv.delays.values())) == pytest.approx(sum(right.values()) / 1000)
    if steps < 1000 and not lost:
        for process, (direct, indirect) in expected.delay_costs().items():
            rows = [row for key, row in by_id(csv.delays).items() if key[0] == process]
            assert ticks(sum(row[0] for row in rows)) == direct
            assert abs(ticks(sum(row[1] for row in rows)) - indirect) <= 1

    assert {int(name[1:]): ticks(row[4]) for name, row in csv.messages.items()
            if row[4]} == +expected.durations
    assert counted(csv.stderr, "sends? (is|are) unmatched") == expected.lone_sends
    assert counted(csv.stderr, "receives? (is|are) unmatched") == expected.lone_receives
    assert counted(csv.stderr, "messages? (is|are) received before") == expected.reversed

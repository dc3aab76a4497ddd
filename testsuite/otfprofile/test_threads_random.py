"""Random programs with threads, locks and a device, against what their simulation knows."""

from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from support import mpi
from support.legacy_csv import profile
from support.threaded_program import ThreadedProgram


def ticks(seconds):
    return round(float(seconds) * 1000)


def wait_ticks(csv):
    return Counter({key: ticks(time) for key, (_, time) in csv.waits.items()})


@pytest.mark.threaded
@pytest.mark.parametrize("records", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_random_program(seed, records):
    program = ThreadedProgram(seed, 8, records)
    csv = profile(program.run.write(), "--waits", "--strict", "-j", 1 + seed % 3)
    assert ("inferred" in csv.stderr) != records

    assert {key: (count, ticks(time))
            for key, (count, time) in csv.waits.items()} == program.totals()
    awaited = Counter()
    for (late, _, pattern, _), time in csv.causes.items():
        awaited[late, pattern] += ticks(time)
    assert awaited == program.awaited()
    assert {key: ticks(time) for key, (time, _) in csv.critical.items()} == program.critical_path()
    assert sum(ticks(row[2]) for row in csv.rows("IDLE")) == approx(program.idle_workers(), abs=2)

    expected = program.efficiencies()
    assert {key: csv.efficiencies[key] for key in expected} == approx(expected)
    run_time = max(rank.now for rank in program.run.ranks)
    assert {row[2]: float(row[1]) for row in csv.rows("POP") if row[0] == "DEVICE_BUSY"} == approx(
        {device.name: program.busy[device.name] / run_time for device in program.devices})


@pytest.mark.parametrize("seed", range(3))
def test_windows_that_touch_add_up(seed):
    program = ThreadedProgram(seed, 6, records=seed != 1)
    trace = program.run.write()
    end = program.run.ranks[0].now / 1000
    cuts = ["", f"{end * 0.31:.3f}", f"{end * 0.64:.3f}", ""]
    windows = [profile(trace, "--waits", "--time", f"{a}:{b}") for a, b in zip(cuts, cuts[1:])]
    assert sum(map(wait_ticks, windows), Counter()) == {
        key: time for key, (_, time) in program.totals().items()}
    assert sum(ticks(row[2]) for csv in windows
               for row in csv.rows("IDLE")) == approx(program.idle_workers(), abs=6)


def test_any_number_of_threads_and_ranks_gives_the_same_bytes():
    trace = ThreadedProgram(5, 20, records=True).run.write()

    def outputs():
        return Path("result.csv").read_bytes(), Path("result.json").read_bytes()

    profile(trace, "--waits", "--json", "-j", 1)
    alone = outputs()
    profile(trace, "--waits", "--json", "-j", 5)
    assert outputs() == alone
    if mpi.available():
        mpi.mpirun(3, "-i", trace, "--csv", "--notex", "--waits", "--json")
        assert outputs() == alone

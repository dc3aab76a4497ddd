"""otfprofile -s NAME --max-size SIZE."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from support.cut_oracle import calls, records, size_of
from support.generator import mktrace
from support.legacy_csv import profile
from support.needs import needs_otf2
from support.programs import run
from support.timed_calls import Call, write_calls

STEPS = 60
CHECKPOINTS = 17, 43


def planted():
    """Six equal ranks. The steps grow longer, and two have a checkpoint."""
    def step(index):
        inner = [Call("solve", 200 + index), *[Call("cell", 1)] * 40]
        extra = [Call("checkpoint", 2000)] * (index in CHECKPOINTS)
        return Call("step", 0, [*inner, *extra, Call("MPI_Allreduce", 5)])

    return write_calls(*[[Call("read", 3000), *map(step, range(STEPS)), Call("write", 500)]] * 6)


TRUTH = {"solve": 6 * sum(200 + index for index in range(STEPS)) / 1000, "cell": 6 * 2.4,
         "checkpoint": 6 * 4, "MPI_Allreduce": 6 * 0.3, "read": 6 * 3, "write": 6 * 0.5}


def estimate(trace):
    run("otfprofile", trace, "--json", "--notex", "--strict")
    sections = json.loads(Path("result.json").read_text())["report"]["sections"]
    [table] = [table for section in sections for table in section["tables"]
               if table["key"] == "estimate"]
    return {row[0]: row[1] for row in table["rows"]}


def shrink(trace, size, *options):
    return run("otfprofile", "--notex", "-s", "small", "--max-size", size, *options, trace)


@pytest.mark.parametrize("size, iterations, short_calls", [
    (100_000, True, True), (20_000, False, True), (2150, False, False)])
def test_ranks_go_first_then_iterations_then_short_calls(size, iterations, short_calls):
    done = shrink(planted(), size)
    assert size_of(Path("small.otf")) <= size
    kept = profile("small").functions
    assert {process for process, _ in kept} == {"P1"}
    assert (kept["P1", "solve"][0] == STEPS) == iterations
    assert (("P1", "cell") in kept) == short_calls
    assert kept["P1", "checkpoint"][:2] == (2, 4)

    estimated = Counter(estimate("small"))
    error = sum(abs(estimated[name] - TRUTH.get(name, 0)) for name in {*estimated, *TRUTH})
    error *= 100 / sum(TRUTH.values())
    stated = re.findall(r"estimate for the whole run is <?([\d.]+) %", done.stdout)
    assert float(stated[0]) == pytest.approx(error, abs=0.1)
    assert (error < 1) == short_calls
    assert ("is off by" in done.stderr) == (error > 10)


def test_the_stretches_of_a_sample_are_no_loop():
    shrink(planted(), 20_000)
    assert [row[0] for row in profile("small", "--phases").rows("PHASE")] == ["SETUP"]
    text = run("otfprofile", "--notex", "--explain", "small").stdout
    assert "only the original can show the phases" in text and "in the loop" not in text
    assert "has gaps" in run("otfprofile", "--phase", "loop", "small", status=1).stderr


def test_one_whole_iteration_rather_than_three_without_their_calls():
    step = Call("step", 0, [Call("solve", 50), *[Call("cell", 1)] * 100, Call("MPI_Allreduce", 5)])
    done = shrink(write_calls(*[[step] * 20] * 2), 3500)
    assert "It keeps 1 of 20 iterations" in done.stdout and done.stderr == ""
    assert estimate("small")["cell"] == pytest.approx(2 * 20 * 0.1, rel=0.06)


@pytest.mark.parametrize("size", range(9_000, 15_000, 1500))
def test_fewer_iterations_rather_than_fewer_calls(size):
    """The set-up takes more of the budget than is allowed for. A step takes less than 1 kB."""
    step = Call("step", 0, [Call("solve", 50), *[Call("cell", 1)] * 25, Call("MPI_Allreduce", 5)])
    set_up = [Call(f"read{index}", 1) for index in range(90)]
    done = shrink(write_calls(*[[*set_up, *[step] * 60]] * 2), size)
    assert size_of(Path("small.otf")) <= size and "lacks" not in done.stdout
    kept = profile("small").functions
    assert kept["P1", "cell"][0] == 25 * kept["P1", "solve"][0] >= 25 * 3


@needs_otf2
def test_the_sample_of_an_archive():
    trace = mktrace("-p", 8, "-k", 2, "-n", 300, "-F", "otf2")
    done = shrink(trace.anchor, "200kB", "--summary")
    assert size_of(Path("small.otf2")) <= 200_000
    assert "keeps 2 of 8 processes" in done.stdout and "of 300 iterations" in done.stdout
    assert calls(records(Path("small.otf2")))
    truth = Counter()
    for row in trace.truth:
        truth[row.function] += row.exclusive / 2.5e9
    for name, seconds in estimate("small.otf2").items():
        assert seconds == pytest.approx(truth[name], abs=0.01 * sum(truth.values()))


@pytest.mark.parametrize("options, message", [
    (["--max-size", "1MB"], "--max-size needs -s"),
    (["-s", "small", "--max-size", "1MB", "--time", "1:2"], "chooses the time itself"),
    (["-s", "small", "--max-size", "10"], "the least that fits"),
])
def test_refusals(options, message):
    assert message in run("otfprofile", "--notex", *options, planted(), status=1).stderr
    assert not list(Path().glob("small*"))

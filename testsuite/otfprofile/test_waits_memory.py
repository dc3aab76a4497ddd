"""--memory changes where the analysis keeps its data, and nothing else."""

import resource
from pathlib import Path

import pytest

from support.generator import mktrace
from support.legacy_csv import profile
from support.mpi_program import random_program
from support.paths import sample
from support.programs import run


def halo():
    return mktrace("-w", "halo", "-p", 4, "-n", 3000).master


@pytest.mark.threaded
@pytest.mark.parametrize("make, options", [
    (halo, []), (halo, ["--time", "0.01:0.03"]), (lambda: sample("cases/clock-drift"), []),
    (lambda: random_program(3, 1500, lost=0.02).write("otf"), [])])
def test_the_result_does_not_depend_on_it(make, options):
    trace = make()
    Path("spill").mkdir()
    results = [(profile(trace, "--waits", "-S", "--json", *options, *more,
                        env={"TMPDIR": "spill"}).text, Path("result.json").read_bytes())
               for more in ([], ["--memory", "1", "-j", 3], ["--memory", "1M"])]
    assert results[1:] == results[:1] * 2
    assert not list(Path("spill").iterdir())


@pytest.mark.parametrize("how, cause", [
    ({"env": {"TMPDIR": "missing"}}, "missing: cannot write a temporary file: No such file"),
    ({"limits": {resource.RLIMIT_FSIZE: 100_000}},
     "cannot write a temporary file: File too large")])
def test_a_disk_without_room_ends_the_run(how, cause):
    trace = halo()
    result = run("otfprofile", trace, "--waits", "--csv", "--notex", "--memory", "64K", status=1,
                 **how)
    assert cause in result.stderr
    assert not list(Path().glob("result*"))
    assert profile(trace, "--waits", **how).waits, "within the limit, no file is needed"


@pytest.mark.parametrize("size", ["0", "-1", "lots", "5X"])
def test_a_size_that_is_none(size):
    result = run("otfprofile", sample("recorded/vt-waits"), "--waits", "--memory", size, status=1)
    assert "--memory" in result.stderr

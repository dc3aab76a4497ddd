"""What release 0.1.0 wrote must open for ever. If a test fails, mend the program, not the file."""

from pathlib import Path

import pytest

from support import profile, run, sample
from support.needs import needs_otf2
from support.paths import TRACES

STORED = TRACES / "stored" / "0.1.0"
VIEWS = ["-format", "csv", "-unit", "ticks", "-metrics", "calls:ie.time:name", "-functions",
         "-processes", "-messages"]


def otf2(*values):
    return pytest.param(*values, marks=needs_otf2)


@pytest.mark.parametrize("name, trace", [
    ("masterworker", "vt-masterworker"), ("waits", "vt-waits"), ("io", "vt-io-rusage"),
    ("statistics", "vt-ring-stat-only"), otf2("ez-masterworker", "ez-masterworker")])
def test_saved_profile_shows_what_its_trace_does(name, trace):
    views = VIEWS + ["-calltree"] * (name != "statistics")
    saved, fresh = (run("otfdisplay", *views, source).stdout
                    for source in (STORED / f"{name}.json", sample(f"recorded/{trace}")))
    assert saved == fresh and "MPI_" in saved


def test_saved_profile_of_threads():
    """Each of four threads calls work 50 times, and they sleep for 25, 50, 75 and 100 ms."""
    shown = run("otfdisplay", "-format", "csv", "-metrics", "calls:i.time:name", "-focus", "work",
                "-functions", STORED / "threads.json").stdout
    calls, seconds, _ = shown.splitlines()[1].split(";")
    assert calls == "200" and 0.25 < float(seconds) < 0.27


def test_script():
    shown = run("otfdisplay", "-sc", STORED / "views.script", STORED / "masterworker.json").stdout
    assert shown == (STORED / "views.out").read_text()


@pytest.mark.parametrize("name, trace", [("masterworker", "vt-masterworker"),
                                         otf2("ez-masterworker", "ez-masterworker")])
def test_map(name, trace):
    listed = run("otfshrink", "-i", sample(f"recorded/{trace}"), "-f", STORED / f"{name}.map",
                 "-s", "list").stdout
    assert [int(word) for word in listed.split() if word.isdigit()] == [2, 3, 4, 7, 8, 9, 10, 12]


@pytest.mark.parametrize("name, trace, rule", [
    ("masterworker", "vt-masterworker", "main;worker_step;unpack -- 0 C"),
    otf2("scorep", "ez-waits", "EXCLUDE push")])
def test_filter(name, trace, rule):
    stored = STORED / f"{name}.filter"
    assert rule in stored.read_text()
    run("otfprofile", "-d", "filter", "--disp-filter", stored, "--notex",
        sample(f"recorded/{trace}"))
    assert rule in Path("result.filter").read_text()


@pytest.mark.parametrize("name, trace", [("shrunk-otf", "vt-masterworker"),
                                         otf2("shrunk-otf2", "ez-masterworker")])
def test_shrunk_trace(name, trace):
    small = profile(STORED / name, "--summary").functions
    assert small == profile(sample(f"recorded/{trace}"), "--processes", "1,5,6,11").functions
    assert len({process for process, _ in small}) == 4


@pytest.mark.parametrize("name, options", [
    ("vt-waits.baseline", []), ("vt-masterworker.unordered", ["--unordered"]),
    otf2("ez-waits.baseline", []), otf2("ez-masterworker.unordered", ["--unordered"])])
def test_baseline(name, options):
    dumped = run("otfdump", "-q", *options, sample(f"recorded/{Path(name).stem}")).stdout
    assert dumped == (STORED / name).read_text()

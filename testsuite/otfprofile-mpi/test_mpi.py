"""otfprofile-mpi gives what otfprofile gives, and ends when any rank fails."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import mpi
from support.generator import mktrace
from support.legacy_csv import LegacyCsv
from support.needs import needs_mpi, needs_otf2
from support.paths import BUILD, copy_trace, program_path, sample
from support.programs import run

pytestmark = needs_mpi

EVERYTHING = ["-M", "-S", "-c", "-d", "--waits", "--json", "--html", "--nopdf", "--summary"]


def outcome(start, directory, trace, options, status):
    Path(directory).mkdir()
    result = start(Path(trace).resolve(), *options, cwd=directory, status=status)
    files = {path.name: path.read_bytes() for path in Path(directory).iterdir()}
    return result.stdout, result.stderr.replace("otfprofile-mpi:", "otfprofile:"), files


def assert_same(trace, ranks, options=EVERYTHING, status=0):
    alone = outcome(lambda *words, **more: run("otfprofile", *words, **more),
                    "alone", trace, options, status)
    together = outcome(lambda *words, **more: mpi.mpirun(ranks, *words, **more),
                       "together", trace, options, status)
    assert alone[2] or status == 1
    assert together == alone


@pytest.mark.parametrize("ranks", [1, 2, 3, 9])
def test_any_number_of_ranks_gives_the_truth(ranks):
    trace = mktrace("-p", 7, "-n", 20, "-k", 3, "-z", 4)
    assert_same(trace.master, ranks)
    assert LegacyCsv("together/result.csv").rows("FUNCTION") == trace.function_rows


@pytest.mark.parametrize("name, options", [
    ("recorded/vt-masterworker", []),
    ("recorded/vt-masterworker", ["--time", "0.3:", "--processes", "2-5"]),
])
def test_recorded_trace(name, options):
    assert_same(sample(name), 3, EVERYTHING + options)


@needs_otf2
@pytest.mark.parametrize("ranks", [2, 9])
def test_otf2_gives_the_truth(ranks):
    trace = mktrace("-F", "otf2", "-p", 7, "-n", 20, "-k", 3, "-x", 50)
    assert_same(trace.anchor, ranks)
    assert len(LegacyCsv("together/result.csv").rows("FUNCTION")) == len(trace.truth)


@needs_otf2
@pytest.mark.parametrize("name", ["ez-waits", "ez-ring-nonblocking", "ez-pthreads"])
def test_recorded_otf2(name):
    assert_same(sample(f"recorded/{name}"), 3)


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_shrunk_trace(form):
    run("otfprofile", "--notex", "-s", "small", mktrace("-F", form, "-p", 8, "-n", 40).stem)
    assert_same(f"small.{form}", 3)


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_markers(form):
    def marked(start):
        directory = Path(start.__name__)
        shutil.copytree(trace.stem.parent, directory)
        start("t", "-d", "marker", "--nopdf", cwd=directory)
        return {path.name: path.read_bytes() for path in directory.glob("t*") if path.is_file()}

    def alone(*words, **more):
        run("otfprofile", *words, **more)

    def together(*words, **more):
        mpi.mpirun(3, *words, **more)

    trace = mktrace("-F", form, "-p", 4, "-n", 200, "-x", 50)
    expected = marked(alone)
    assert any("marker" in name for name in expected) and marked(together) == expected


@pytest.mark.parametrize("name", ["vt-ring-killed", "vt-ring-not-unified"])
def test_trace_without_a_master_file(name):
    assert_same(sample(f"recorded/{name}"), 3, status=2)


def test_statistics():
    assert_same(sample("recorded/vt-ring-stat-only"), 2, ["--stat", "--csv", "--nopdf"])


def test_damage_on_one_rank_is_told_once():
    trace = mktrace("-p", 4, "-n", 10, "-z", 0)
    for stream in 2, 3:
        path = Path(f"{trace.stem}.{stream}.events")
        path.write_bytes(path.read_bytes()[:-300] + b"E1")
    assert_same(trace.master, 4, status=2)


def test_ids_that_only_one_rank_meets():
    trace = mktrace("-p", 4, "-n", 5, "-z", 0)
    with open(f"{trace.stem}.3.events", "a") as events:
        events.write("Eabcde\nL\n")
    trace.master.unlink()
    assert_same(trace.master, 3, status=2)
    assert b"function 703710" in Path("together/result.csv").read_bytes()


def test_fatal_error_on_one_rank_ends_all():
    trace = mktrace("-p", 4, "-n", 5, "-z", 0)
    with open(f"{trace.stem}.3.events", "a") as events:
        events.write("E1\n" * 1_000_001)
    result = mpi.mpirun(4, trace.master, "--csv", status=1, timeout=60)
    assert result.stderr.count("ERROR") == 1 and "t.3.events" in result.stderr
    assert not list(Path().glob("result*"))


def test_of_two_fatal_errors_the_same_one_is_told():
    """By size, the first rank gets the streams 1 and 4, and the second 2 and 3."""
    trace = mktrace("-p", 4, "-n", 5, "-z", 0)
    for stream, lines in enumerate(["E1\nL\n" * 800_000, "E1\nL\n" * 700_000,
                                    "E1\n" * 1_100_000, "E1\n" * 1_000_001], 1):
        with open(f"{trace.stem}.{stream}.events", "a") as events:
            events.write(lines)
    for result in (run("otfprofile", trace.master, status=1),
                   mpi.mpirun(2, trace.master, status=1, timeout=60)):
        assert "t.3.events: calls are nested" in result.stderr


def test_a_rank_that_cannot_see_the_trace_ends_all():
    mktrace("-p", 4, "-n", 2, stem="t")
    Path("elsewhere").mkdir()
    result = mpi.mpirun(2, "t", ":", "-np", 1, "-wdir", "elsewhere", program_path("otfprofile-mpi"),
                        "t", status=1, timeout=60)
    assert result.stderr.count("\n") == 1 and "t.otf: rank 2 cannot read it" in result.stderr
    assert not list(Path().glob("result*"))


def test_a_job_that_is_ended_leaves_no_files():
    trace = mktrace("-p", 2, "-n", 2)
    here = Path.cwd()
    Path("out").mkdir()
    Path("pdflatex").write_text(
        f"#!/bin/sh\ntrap 'sleep 0.2; exit 1' TERM\n: >'{here}/started'\n"
        "for i in $(seq 600); do sleep 0.05; done\n")
    Path("pdflatex").chmod(0o755)
    # mpirun puts its own directory first in the PATH that it is given.
    words = [*mpi.launcher(3, odls_base_sigkill_timeout="1"),
             "env", f"PATH={here}:{os.environ['PATH']}",
             program_path("otfprofile-mpi"), trace.master, "--csv", "-o", "out/result"]
    with subprocess.Popen(list(map(str, words)), stdin=subprocess.DEVNULL) as job:
        while job.poll() is None and not Path("started").exists():
            time.sleep(0.02)
        assert os.listdir("out")
        job.terminate()
    assert job.returncode != 0 and not os.listdir("out")


@pytest.mark.parametrize("arguments", [["absent"], ["--no-such-option"], ["-o", "/absent/x", "t"]])
def test_refusal_is_told_once(arguments):
    result = mpi.mpirun(3, *arguments, status=1, timeout=60)
    assert result.stderr.count("ERROR") == 1 and not result.stdout


def test_help_is_printed_once_and_has_every_option():
    def options(text):
        return re.findall(r"^ +(?:-\w, )?(--?[\w-]+)", text, re.M)
    assert options(mpi.mpirun(2, "--help").stdout) == options(run("otfprofile", "--help").stdout)


def test_success_is_silent_but_for_progress():
    trace = copy_trace("recorded/vt-masterworker")
    result = mpi.mpirun(3, trace, "-p", "--csv", "--notex")
    shares = [float(share) for share in result.stdout.replace("%", " ").split()]
    assert shares == sorted(shares) and shares[0] == 0 and shares.count(0) == 1
    assert shares[-1] == 100 and not result.stderr


@pytest.mark.unsanitized
def test_message_over_2_gib():
    result = mpi.mpirun(2, program=BUILD / "testsuite" / "otfprofile-mpi" / "big-buffer")
    assert result.stdout.split() == [str(2**31 + 40), "0"]

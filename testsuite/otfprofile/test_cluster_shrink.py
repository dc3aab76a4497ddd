"""otfprofile -s: how it starts otfshrink, and the report on what that makes."""

import re
import shutil
from pathlib import Path

import pytest

from support import mpi
from support.clusters import clusters, planted_classes, read_map, timed_trace
from support.generator import TICKS_PER_SECOND, mktrace
from support.legacy_csv import profile
from support.needs import needs_mpi, needs_otf2
from support.paths import BUILD, copy_trace, program_path
from support.programs import run

TIMES = {1: (100, 10), 2: (101, 10), 3: (105, 10), 4: (0, 700), 5: (0, 700), 6: (101, 10)}


def summary(trace, *options):
    return " ".join(run("otfprofile", "--summary", "--notex", *options, trace).stdout.split())


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_the_whole_chain(form):
    trace = mktrace("-p", 12, "-k", 4, "-n", 40, "-F", form)
    assert f"small.{form}" in summary(f"{trace.stem}.{form}", "-s", "small").split()
    lines = read_map()
    assert sorted(map(sorted, lines)) == planted_classes(trace)

    kept = {line[0] for line in lines}
    names = {f"Process {process - 1}" for process in kept}
    rows = profile(f"small.{form}", "--strict").rows("FUNCTION")
    assert rows == [row for row in trace.function_rows if row[0] in names]

    text = summary(f"small.{form}")
    assert "4 of 12 processes" in text
    ticks = 3 * sum(row.exclusive for row in trace.truth
                    if row.process in kept and row.function == "MPI_Allreduce")
    estimate = re.search(r"Estimate for the whole run .*? MPI_Allreduce ([\d.]+) ms .*? ms (\d+) ",
                         text)
    assert float(estimate[1]) == pytest.approx(1000 * ticks / TICKS_PER_SECOND, abs=0.5)
    assert int(estimate[2]) == 12 * 40


def test_the_estimate_weights_by_the_clusters():
    run("otfprofile", "--notex", "-s", "small", timed_trace(TIMES))
    text = summary("small")
    assert "Processes 2 of 6 " in text and "shrunk to 2 of 6 processes" in text
    # 4 x 100 ms in f; 4 x 10 + 2 x 700 in g.
    assert "Estimated time 1.84 s" in text
    assert re.search(r"whole run .* g 1\.440? s 78\.3 % .*? 6 f 0\.400? s 21\.7 % .*? 4 ", text)
    assert "Estimate for 4 of the run's 6 processes" in summary("small", "--processes", 1)


def test_processes_dropped_by_a_list_are_not_estimated():
    run("otfshrink", "-i", timed_trace(TIMES), "-o", "small", "-l", "1,4")
    text = summary("small")
    assert "2 of 6 processes" in text and "no estimate" in text and "Estimate for" not in text


def test_a_shrunk_trace_is_clustered_by_weight():
    trace = timed_trace({1: [900], 2: [910], 3: [1030], 4: [1030], 5: [1030], 6: [1030]})
    run("otfshrink", "-i", trace, "-o", "small", "-m", "3-6")
    assert clusters("small", "--clusters", 1, "-s", "smaller") == [[3, 1, 2]]
    text = summary("smaller")
    assert "1 of 6 processes" in text and "Estimated time 6.18 s" in text


def test_threads_go_with_their_ranks():
    trace = timed_trace({1: [100], 2: [100], 3: [100], 11: [0, 50], 12: [0, 50], 13: [0, 50]})
    definitions = Path("t.0.def").read_text()
    Path("t.0.def").write_text(re.sub(r'"P1(\d)"', r'"T\1"PT\1', definitions))
    run("otfprofile", "--notex", "-s", "small", trace)
    assert set(profile("small").functions) == {("P1", "f"), ("T1", "g")}
    text = summary("small")
    assert "1 of 3 processes" in text and "Estimated time 450 ms" in text


def test_the_stated_error_is_that_of_the_shrunk_trace_with_uneven_threads():
    trace = timed_trace({1: [1000], 2: [1010], 3: [990], 11: [0, 170], 12: [0, 80], 13: [0, 90],
                         22: [0, 80], 23: [0, 90]})
    definitions = Path("t.0.def").read_text()
    Path("t.0.def").write_text(re.sub(r'"P([12])(\d)"', r'"T\1\2"PT\2', definitions))
    # Rank 1's only thread stands for five: 850 ms in g instead of 510, of 3,510 in all.
    assert " 9.7 % g 66.7 % 9.7 % " in summary(trace, "-s", "small")
    assert "Estimated time 3.85 s" in summary("small")


def test_a_directory_as_the_name():
    Path("parcel").mkdir()
    assert "parcel/out.otf" in summary(timed_trace(TIMES), "-s", "parcel/").split()
    assert Path("parcel/out.otf").exists()


def test_names_reach_no_shell_and_copy_is_passed_on():
    trace = copy_trace("recorded/vt-masterworker", "my dir")
    name = "-my run;touch b $(touch c)"
    done = run("otfprofile", "--notex", "-o", "-a;b", "-s", name, "--copy", trace)
    assert (done.stdout, done.stderr) == ("", "")
    assert not Path("b").exists() and not Path("c").exists()
    shutil.rmtree("my dir")
    assert "4 of 12 processes" in summary(f"./{name}.otf")


def test_it_fails_if_otfshrink_does():
    trace = timed_trace(TIMES)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "failed with status 104" in run("otfprofile", "--notex", "-s", "./t", trace,
                                           status=1).stderr
    assert {path: path.read_bytes() for path in before} == before


def test_it_says_when_little_is_saved():
    done = run("otfprofile", "--notex", "-q", 0, "-s", "small", timed_trace(TIMES))
    assert "More than half of the processes would stay in a shrunk trace: 6 of 6" in done.stderr
    assert "was shrunk" not in summary("small")


def test_where_otfshrink_is_looked_for():
    makefile = (BUILD / "Makefile").read_text()
    if "\nprogram_transform_name = s,x,x,\n" not in makefile:
        pytest.skip("the programs are renamed when they are installed")
    for directory in ("bin", "path", "links"):
        Path(directory).mkdir()
    shutil.copy(program_path("otfprofile"), "bin")
    Path("links/profile").symlink_to("../bin/otfprofile")
    trace = timed_trace(TIMES)

    def start(status):
        return run(Path("links/profile"), "--notex", "-s", "a b", trace, status=status,
                   env={"PATH": str(Path("path").resolve())})

    def stand_in(directory, ending=""):
        script = Path(directory, "otfshrink")
        script.write_text(f'#!/bin/sh\nprintf "%s|" {directory} "$@"\n{ending}\n')
        script.chmod(0o755)

    assert "otfshrink is neither beside this program nor in PATH" in start(1).stderr
    stand_in("path")
    assert start(0).stdout == "path|-i|t.otf|-o|a b|-f|result.map|"
    stand_in("bin")
    assert start(0).stdout.startswith("bin|")
    stand_in("bin", "kill -TERM $$")
    assert "was ended by signal 15" in start(1).stderr


@needs_mpi
def test_under_mpi():
    mpi.mpirun(3, "--notex", "-s", "small", timed_trace(TIMES))
    assert read_map() == [[1, 2, 3, 6], [4, 5]]
    assert "2 of 6 processes" in summary("small")

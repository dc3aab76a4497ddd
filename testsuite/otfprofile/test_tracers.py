"""What each tracer writes oddly or wrongly."""

import json
from pathlib import Path

import pytest

from support import display
from support.legacy_csv import profile
from support.paths import sample
from support.programs import run
from support.threaded_run import Run
from support.tiny_archive import OTF2, UNDEFINED, WORLD, clock, region, tables

FIRST = "Process 0"


def report_text(trace):
    run("otfprofile", trace, "--json", "--notex")
    return json.dumps(json.loads(Path("result.json").read_text())["report"])


def test_tau_ends_its_names_of_mpi_with_brackets():
    program = Run(2)
    for rank in program.ranks:
        with rank.within(".TAU application"):
            rank.call("setup", 1000).call("MPI_Init()", 1000)
            rank.call("solve", 4000).call("MPI_Finalize()", 3000)
    saved = tables(program.write())
    assert [(life["work_begin"], life["work_end"], life["work"])
            for life in saved["lifetimes"]] == [(2000, 6000, 4000)] * 2
    assert profile("archive", "--waits").efficiencies["PARALLEL_EFFICIENCY"] == 1


def test_tau_takes_any_name_with_mpi_in_it_for_mpi():
    program = Run(2)
    program.region("apply_damping", OTF2.PARADIGM_MPI)
    for rank in program.ranks:
        rank.call("MPI_Init", 1).call("apply_damping", 4000).call("solve", 1000)
        rank.call("MPI_Finalize", 1)
    assert profile(program.write(), "--waits").efficiencies["PARALLEL_EFFICIENCY"] == 1


def renaming_run(calls, **how):
    program = Run()
    [thread] = program.ranks
    for start in range(0, 10 * calls, 10):
        thread.at(start).record("Enter", program.region("generic")).at(start + 1).leave("named")
    thread.call("real_work", 200)
    return program.write(**how)


@pytest.mark.parametrize("calls, creator", [(100, ""), (1, "APEX version 2.6")])
def test_a_task_that_is_renamed_while_it_runs_is_one_call(calls, creator):
    csv = profile(renaming_run(calls, creator=creator))
    assert csv.functions == {(FIRST, "generic"): (calls, calls / 1000, calls / 1000),
                             (FIRST, "real_work"): (1, 0.2, 0.2)}
    [warning] = csv.stderr.splitlines()
    assert "'generic' is entered, but 'named' is left" in warning


def test_a_stray_leave_within_calls_that_nest_is_ignored():
    program = Run()
    [thread] = program.ranks
    with thread.within("main"):
        thread.at(10).leave("stray").enter("f").at(20).leave("stray").at(50).leave().at(100)
    csv = profile(program.write())
    assert csv.functions == {(FIRST, "main"): (1, 0.06, 0.1), (FIRST, "f"): (1, 0.04, 0.04)}
    assert "matches no open call; ignored it (and 1 more like it)" in csv.stderr


def sampled_run(samples, **how):
    """SAMPLES are (time, context, distance). The contexts 1 to 12 are lines of hot; 13 is other."""
    names = [("app (7)", 0), *(("hot", 10 + line) for line in range(12)), ("other", 90)]
    program = Run()
    [thread] = program.ranks
    thread.record("CallingContextEnter", 0, 2)
    for time, context, distance in samples:
        thread.at(time).record("CallingContextSample", context, distance, 0)
    thread.at(1000).record("CallingContextLeave", 0)
    return program.write(
        *(region(number, name, paradigm=OTF2.PARADIGM_SAMPLING, file="app.c", line=line)
          for number, (name, line) in enumerate(names)),
        *(("CallingContext", number, number, UNDEFINED, 0 if number else UNDEFINED)
          for number in range(len(names))), **how)


@pytest.mark.parametrize("creator", ["", "lo2s - v1.8"])
def test_a_region_for_each_line_is_one_function(creator):
    trace = sampled_run([(50 * line, 1 + line, 2) for line in range(13)], creator=creator)
    assert profile(trace, "--strict").functions == {
        (FIRST, "app (7)"): (1, 0, 1), (FIRST, "hot"): (0, 0.6, 0.6),
        (FIRST, "other"): (0, 0.4, 0.4)}
    lines = display.ticks("e.time", "-lines", trace)
    assert sum("hot" in line and line.startswith("50;") for line in lines) == 12


@pytest.mark.parametrize("creator", ["", "lo2s - v1.8"])
def test_marks_in_the_unwind_distance_split_no_call(creator):
    trace = sampled_run([(0, 13, 4), (300, 13, 4), (600, 13, 3)], creator=creator)
    assert profile(trace, "--strict").functions == {
        (FIRST, "app (7)"): (1, 0, 1), (FIRST, "other"): (0, 1, 1)}
    if creator:
        timeline = json.loads(run("otfdump", "--format", "chrome", trace).stdout)["traceEvents"]
        assert sum(event.get("name") == "other" and event["ph"] in "BX" for event in timeline) == 1


def test_scorep_completes_file_operations_of_unknown_size():
    program = Run()
    [thread] = program.ranks
    for name, mode in [("fsync", OTF2.IO_OPERATION_MODE_FLUSH),
                       ("fscanf", OTF2.IO_OPERATION_MODE_READ)] * 5:
        with thread.within(name):
            thread.record("IoOperationBegin", 0, mode, OTF2.IO_OPERATION_FLAG_NONE, 2**64 - 1, 1)
            thread.at(thread.now + 9).record("IoOperationComplete", 0, 2**64 - 1, 1)
    trace = program.write(
        ("IoParadigm", 0, "POSIX", "POSIX", OTF2.IO_PARADIGM_CLASS_SERIAL, OTF2.IO_PARADIGM_FLAG_OS,
         [], [], []), ("IoRegularFile", 0, "f", UNDEFINED),
        ("IoHandle", 0, "f", 0, 0, OTF2.IO_HANDLE_FLAG_NONE, UNDEFINED, UNDEFINED))
    [row] = tables(trace)["file_totals"]
    assert (row["read_count"], row["other_count"], row["failures"], row["read"]) == (5, 5, 0, 0)
    assert "records no bytes" in run("otfprofile", "--summary", "--notex", trace).stdout


def one_call():
    program = Run()
    program.ranks[0].at(1000).call("main", 1000)
    return program


def test_the_date_of_the_run_is_shown_in_utc():
    trace = one_call().write(span=[("ClockProperties", 1000, 1000, 1000, 1798220052 * 10**9 + 7)])
    date = "2026-12-25 17:34:12 UTC"
    assert date in report_text(trace)
    assert date in display.display("-overview", trace, env={"TZ": "Asia/Tokyo"})
    assert date in display.display("-overview", "result.json")
    assert date in run("otfprofile", trace, "--summary", "--notex", env={"TZ": "Asia/Tokyo"}).stdout


def test_a_clock_record_may_be_one_tick_short():
    assert profile(one_call().write(span=[clock(1000, 999)]), "--strict").stderr == ""


@pytest.mark.parametrize("trace", ["ez-waits", "ez-masterworker", "ez-pthreads"])
def test_the_harmless_habits_of_eztrace_are_one_note(trace):
    [note] = profile(sample(f"recorded/{trace}"), "--strict").stderr.splitlines()
    assert "harmless habits of its tracer" in note


def test_the_receives_that_eztrace_loses_stay_a_warning():
    result = run("otfprofile", sample("recorded/ez-ring-nonblocking"), "--strict", "--notex",
                 "--csv", status=1)
    assert "did not record the end of non-blocking receives" in result.stderr


def test_the_communicators_of_eztraces_files_hide_none_of_mpi():
    trace = sample("recorded/ez-posixio")
    assert "defined again" not in profile(trace).stderr
    # The trace defines id 1 as MPI_Comm_Self, and then as MPI_COMM_1 with all four ranks.
    assert "MPI_COMM_1" in [row["name"] for row in tables(trace)["communicators"]]


def test_a_team_with_the_id_of_a_larger_communicator_lacks_no_thread():
    program = Run(3)
    for first in program.ranks:
        team = [first, program.thread(first.number)]
        first.record("ThreadFork", OTF2.PARADIGM_OPENMP, 2)
        for thread, ticks in zip(team, (100, 300)):
            thread.record("ThreadTeamBegin", WORLD).enter("OpenMP Parallel").call("work", ticks)
            thread.until("OpenMP implicit barrier", 310).record("ThreadTeamEnd", WORLD).leave()
        first.record("ThreadJoin", OTF2.PARADIGM_OPENMP)
    text = " ".join(run("otfprofile", program.write(), "--waits", "--summary",
                        "--notex").stdout.split())
    assert "the waits take 600 ms" in text and "not searched" not in text


def test_the_same_habits_are_faults_of_another_tracer():
    program = Run()
    program.ranks[0].enter("Working").enter("MPI_Finalize").at(9).leave("Working")
    assert "'Working' is left while" in profile(program.write()).stderr


def test_skipped_kinds_of_record_are_counted_by_name():
    program = one_call()
    program.ranks[0].record("ParameterInt", 0, 1).record("ParameterInt", 0, 2)
    trace = program.write(("Parameter", 0, "n", OTF2.PARAMETER_TYPE_INT64))
    health = json.loads(report_text(trace))
    assert [line for line in health["health"] if "ParameterInt (2)" in line]


@pytest.mark.parametrize("trace, words", [
    ("sp-hybrid", "times the number of ranks"), ("ez-waits", "every member of a broadcast"),
    ("vt-waits", "Tracers disagree")])
def test_the_bytes_of_collectives_are_said_to_be_the_tracers(trace, words):
    assert words in report_text(sample(f"recorded/{trace}"))

"""What the summary says about traces whose answers are planted."""

import json
import re
from pathlib import Path

import pytest

from support.paths import sample
from support.programs import run
from support.tiny_trace import call, write_trace

FUNCTIONS = {1: "main", 2: "solve", 3: "MPI_Barrier", 4: "MPI_Init", 5: "tiny"}


def summary(trace, *options, status=0):
    """The summary as one line, with single blanks."""
    result = run("otfprofile", "--summary", "--notex", *options, trace, status=status)
    return " ".join(result.stdout.split())


def tables(trace, *options):
    """The report's tables by their keys, each as a list of rows."""
    run("otfprofile", "--json", "--notex", *options, trace)
    report = json.loads(Path("result.json").read_text())["report"]
    return {table["key"]: table["rows"]
            for section in report["sections"] for table in section["tables"]}


def findings(text):
    found = re.search(r"Findings ─+ (.*?) (?:Time by function group|Trace health) ─", text)
    return re.split(r"(?:^| )\d\. ", found.group(1))[1:] if found else []


def barrier_run(*work):
    """After 5 s of start-up, each process works for its milliseconds and waits for the others."""
    end = 5000 + max(work)
    return write_trace({
        process: call(1, 0, end, call(4, 0, 5000), call(2, 5000, 5000 + time),
                      call(3, 5000 + time, end))
        for process, time in enumerate(work, 1)}, FUNCTIONS)


def test_imbalance_is_one_finding_with_function_process_and_cost():
    assert findings(summary(barrier_run(100, 100, 900, 100))) == [
        "Load imbalance in solve (in main): P3 (id 3) takes 900 ms, against a mean of 300 ms. "
        "Estimated saving: 600 ms (66.7 %), in a single call. Share this work more evenly."]


def test_work_of_a_single_process():
    trace = write_trace({1: call(3, 0, 300), 2: call(2, 0, 300)}, FUNCTIONS)
    assert findings(summary(trace))[0].startswith(
        "Serial work in solve: P2 (id 2) alone spends 300 ms there. Estimated saving: 150 ms")


def test_time_between_mpi_calls_is_work():
    trace = write_trace({1: call(4, 0, 500) + call(3, 1400, 1500),
                         2: call(4, 0, 500) + call(3, 1200, 1500)}, FUNCTIONS)
    text = summary(trace)
    assert "Parallel efficiency 80.0 %" in text
    assert "Outside traced calls 1.60 s 80.0 %" in text
    assert "outside any traced call: P1 (id 1) takes 900 ms" in findings(text)[0]


def test_the_share_of_mpi_has_what_it_calls_and_its_group_has_not():
    text = summary(write_trace({1: call(2, 0, 600) + call(3, 600, 1000, call(2, 700, 800))},
                               FUNCTIONS))
    assert "MPI 300 ms 30.0 %" in text
    assert "Communication and waiting take a core 400 ms" in findings(text)[0]


def test_jitter_is_no_finding():
    found = findings(summary(barrier_run(1000, 1010, 990, 1020)))
    assert len(found) == 2 and "nothing worth more than 2 %" in found[0] and "solve" in found[1]


def test_start_up_gets_one_line():
    text = summary(barrier_run(1000, 1000))
    assert "Run time 6.00 s" in text
    assert "Start-up 5.00 s a process" in text
    assert "MPI_Init" not in text
    assert "solve, with 100.0 %" in text


def test_selection_and_interval_are_stated():
    text = summary(barrier_run(100, 100, 900, 100), "--processes", "1,3", "--time", "5:5.5")
    assert "Processes 2 of 4" in text
    assert "Interval 500 ms, from 5.00 s to 5.50 s" in text


@pytest.mark.parametrize("nanoseconds, distorted", [(100, True), (5000, False)])
def test_short_calls(nanoseconds, distorted):
    calls = [call(5, i * 10_000, i * 10_000 + nanoseconds) for i in range(10_000)]
    trace = write_trace({1: call(1, 0, 10**8, *calls)}, FUNCTIONS, resolution=10**9)
    assert ("tracing distorts" in summary(trace)) == distorted


def test_the_tracers_warning_comes_first():
    trace = write_trace({1: call(1, 0, 10)}, FUNCTIONS,
                        definitions=['DCMT"Warning: This trace is incomplete."'])
    text = summary(trace)
    assert "tracer warned" in findings(text)[0]
    assert "Warning: This trace is incomplete." in text.split("Trace health")[1]


def test_damage_comes_first():
    assert "damaged" in findings(summary(sample("recorded/vt-ring-killed"), status=2))[0]


def test_slow_worker_of_a_real_run():
    found = findings(summary(sample("recorded/vt-masterworker")))
    (imbalance,) = [finding for finding in found if "imbalance" in finding]
    assert "in compute" in imbalance and "Process 5 (id 6)" in imbalance


def test_statistics_alone():
    text = summary(sample("recorded/vt-ring-stat-only"))
    assert "tracer's own statistics" in text
    assert "costliest function is smooth" in text


def test_no_calls():
    assert "no function calls" in summary(write_trace({1: []}), status=(0, 2))


@pytest.mark.parametrize("caller, found", [(2, True), (4, False)])
def test_file_io_counts_only_outside_start_up(caller, found):
    """One read of 1 KiB takes 400 ms (hexadecimal 190), in solve or in MPI_Init."""
    trace = write_trace({1: call(1, 0, 1000, call(caller, 0, 500, (0, "F1H1OP2B400D190")))},
                        FUNCTIONS, definitions=['DFL1NM"input"G0'])
    sentence = "File I/O takes at least 40.0 % of the time. The run reads 1 KiB and writes 0 B."
    assert [text for text in findings(summary(trace)) if "I/O" in text] == [sentence] * found


def test_file_io_tables_leave_start_up_out():
    """MPI_Init reads 1 KiB of the file in 400 ms, and solve 16 bytes in 200 ms."""
    trace = write_trace({1: call(4, 0, 600, (0, "F1H1OP2B400D190"))
                         + call(2, 600, 1000, (600, "F1H1OP2B10Dc8"))},
                        FUNCTIONS, definitions=['DFL1NM"input"G0'])
    assert [row[2:] for row in tables(trace)["files"]] == [[1, 0, 16, 0, 0.2]]
    assert ("File I/O takes at least 50.0 % of the time. The run reads 16 B and writes 0 B."
            in findings(summary(trace)))


def test_io_within_io_counts_once():
    """MPI_File_read takes 400 ms, of which read takes 200."""
    inner = call(2, 0, 200, (0, "F1H1OP2B400Dc8"))
    trace = write_trace({1: call(1, 0, 1000, call(3, 0, 400, (0, "F1H2OP2B400D190"), inner))},
                        {1: "main", 2: "read", 3: "MPI_File_read"},
                        definitions=['DFL1NM"input"G0'])
    assert "File I/O takes at least 40.0 % of the time." in summary(trace)


def test_an_assumed_timer_resolution_leads_the_findings():
    assert "how fast its clock ticks" in findings(summary(sample("cases/no-resolution")))[0]


def test_a_shortened_name_is_spelled_out():
    name = "space::solve<" + ", ".join(["std::vector<double> "] * 5) + ">(int, Marker)"
    run("otfprofile", "--nopdf", write_trace({1: call(1, 0, 10)}, {1: name}))
    with open("result.tex") as tex:
        assert re.search(r"solve.* stands for .*Marker", tex.read())


def test_health_tells_a_warning_once():
    text = summary(write_trace({process: call(1, 0, 10)[:1] for process in (1, 2, 3)}, FUNCTIONS))
    assert text.count("still open") == 1 and "(likewise in 2 more files)" in text

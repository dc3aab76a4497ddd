"""The views and settings, on runs that are small enough to work out by hand."""

import json
from collections import defaultdict
from fractions import Fraction

import pytest

from support import call, enter, leave, mktrace, run, sample, write_trace
from support.display import display, flat_run, lines, refusal, rows, small_run, ticks
from support.generator import TICKS_PER_SECOND


@pytest.fixture
def trace():
    return small_run()


def test_default_metrics_and_order(trace):
    assert display("-format", "csv", "-functions", trace).splitlines() == [
        "e.time;i.time;calls;e.percall;name", "0.6;0.6;3;0.2;kernel", "0.47;2;2;0.235;main",
        "0.45;0.6;2;0.225;solve", "0.4;0.4;2;0.2;MPI_Init", "0.08;0.08;2;0.04;MPI_Send"]


@pytest.mark.threaded
@pytest.mark.parametrize("jobs", [1, 3])
def test_statistics_follow_the_truth(jobs):
    generated = mktrace("-p", 5, "-n", 8)
    truth = defaultdict(list)
    for row in generated.truth:
        truth[row.function].append(row)
    found = rows("-j", jobs, "-metrics", "calls:processes:ei.time:ei.percall:ei.perprocess:ei.min:"
                 "ei.max:ei.imbalance", "-functions", generated.master)
    assert {row["name"] for row in found} == set(truth)
    for row in found:
        own = truth[row["name"]]
        calls = sum(part.calls for part in own)
        assert (int(row["calls"]), int(row["processes"])) == (calls, len(own))
        for flavour, field in ("e", "exclusive"), ("i", "inclusive"):
            times = [Fraction(getattr(part, field), TICKS_PER_SECOND) for part in own]
            mean = sum(times) / len(times)
            assert float(row[f"{flavour}.time"]) == float(sum(times))
            assert [float(row[f"{flavour}.{key}"])
                    for key in ("percall", "perprocess", "min", "max", "imbalance")] == (
                pytest.approx([sum(times) / calls, mean, min(times), max(times),
                               100 * (max(times) / mean - 1) if mean else 0], rel=1e-13, abs=1e-11))


def test_flavours_combine(trace):
    assert display("-format", "csv", "-metrics", "name:ie.%totalcpu:%calls:e!max:i+min", "-limit",
                   1, "-focus", "solve", "-functions", trace).splitlines()[0] == (
        "name;i.time;i%time;e.time;e%time;%calls;i.min")
    assert lines("-metrics", "ie.%time", "-fsingle", "solve", trace) == ["0.6;30;0.45;22.5;solve"]
    assert lines("-metrics", "calls:!name", "-fsingle", "kernel", trace) == ["3"]


@pytest.mark.parametrize("order, names", [
    ("-e.totalcpu", "MPI_Send MPI_Init solve main kernel"),
    ("i.time", "main kernel solve MPI_Init MPI_Send"),
    ("e.min", "solve main kernel MPI_Init MPI_Send"),
    ("name", "MPI_Init MPI_Send kernel main solve"),
    ("default", "kernel main solve MPI_Init MPI_Send"),
])
def test_sort(trace, order, names):
    assert lines("-sort", "calls", "-sort", order, "-metrics", "name", "-functions",
                 trace) == names.split()


def test_percent_is_of_the_interval_and_the_selected_processes(trace):
    words = "-unit", "percent", "-metrics", "e.time:e.max", "-fsingle", "MPI_Init", trace
    assert lines(*words) == ["20;30;MPI_Init"]
    assert lines("-select", 2, *words) == ["30;30;MPI_Init"]
    assert lines("-interval", ":0.5", *words) == ["40;60;MPI_Init"]


def test_interval_clips_and_can_be_undone(trace):
    assert ticks("calls:ei.time:e.percall", "-interval", "0.15:0.25", "-fsingle", "kernel",
                 "-interval", "all", "-fsingle", "kernel", trace)[::3] == [
        "0;50;50;;kernel", "3;600;600;200;kernel"]


def test_select_and_invert(trace):
    assert ticks("e.time", "-select", 1, "-fsingle", "kernel", trace) == ["150;kernel"]
    assert ticks("e.time", "-select", 1, "-invert", "-fsingle", "kernel", trace) == ["450;kernel"]
    assert "id 9" in run("otfdisplay", "-select", "1,9", "-functions", trace).stderr
    assert "whose ids are 1-2" in refusal("-select", 9, "-functions", trace)
    assert "no process is selected" in refusal("-invert", "-functions", trace)


def test_focus_and_ignore(trace):
    assert ticks("name", "-focus", "MPI_*", "-focus", "s?lve", "-ignore", "*Init", "-functions",
                 trace) == ["solve", "MPI_Send"]
    assert len(lines("-focus", "main", "-focus", "off", "-functions", trace)) == 5
    assert "did you mean 'solve'" in refusal("-focus", "slove", "-functions", trace)


def test_calltree(trace):
    assert ticks("ei.time:calls", "-calltree", trace) == [
        "470;2000;2;main;0", "200;600;1;solve;1", "250;300;1;solve;2", "50;50;1;kernel;3",
        "100;100;1;kernel;2", "450;450;1;kernel;1", "400;400;2;MPI_Init;1", "80;80;2;MPI_Send;1"]
    assert ticks("name", "-focus", "solve", "-ignore", "kernel", "-calltree", trace) == [
        "main;0", "solve;1", "solve;2"]


def test_callers_and_callees(trace):
    assert ticks("ei.time:calls", "-csingle", "solve", trace) == [
        "200;600;1;main;solve;caller", "250;300;1;solve;solve;caller", "450;600;2;solve;solve;self",
        "250;300;1;solve;solve;callee", "150;150;2;kernel;solve;callee"]
    assert ticks("e.%time", "-callers-callees", "-limit", 1, trace) == [
        "450;22.5;main;kernel;caller", "150;7.5;solve;kernel;caller", "600;30;kernel;kernel;self"]


def test_groups_processes_and_messages(trace):
    assert ticks("ei.time:calls", "-groups", trace) == ["1520;2000;7;Application", "480;480;4;MPI"]
    assert ticks("ei.time", "-focus", "solve", "-focus", "kernel", "-processes", trace) == [
        "600;600;P1", "450;450;P2"]
    assert lines("-messages", trace) == ["1;1000;1000;P2;P1", "2;400;200;P1;P2"]
    assert lines("-select", 1, "-messages", trace) == ["2;400;200;P1;P2"]


def test_threads_stand_under_their_process():
    trace = write_trace({1: call(1, 0, 5), 2: call(1, 0, 7), 3: call(1, 0, 9)}, {1: "f"})
    definitions = trace.with_name("t.0.def")
    definitions.write_text(definitions.read_text().replace('"P3"', '"P3"PT1'))
    assert display("-metrics", "name", "-processes", trace).splitlines()[-3:] == [
        "P2 (id 2)", "P1 (id 1)", "└─P3 (id 3)"]


def test_overview(trace):
    [row] = rows("-overview", trace)
    assert {key: row[key] for key in ("duration", "processes", "calls", "time", "startup_time",
                                      "mpi_time", "messages", "message_bytes", "functions")} == {
        "duration": "1", "processes": "2", "calls": "11", "time": "2", "startup_time": "0.4",
        "mpi_time": "0.08", "messages": "3", "message_bytes": "1400", "functions": "5"}
    assert "still open" in display("-overview", sample("cases/unfinished"))


def test_folded_stacks(trace):
    assert sorted(display("-format", "folded", "-ignore", "MPI*", "-calltree", trace)
                  .splitlines()) == [
        "main 470000000", "main;kernel 450000000", "main;solve 200000000",
        "main;solve;kernel 100000000", "main;solve;solve 250000000",
        "main;solve;solve;kernel 50000000"]
    assert display("-format", "folded", "-metrics", "calls", "-focus", "MPI_Send", "-functions",
                   trace) == "main;MPI_Send 2\n"
    assert "folded" in refusal("-format", "folded", "-groups", trace)


def test_json_has_a_line_for_each_view(trace):
    first, second = map(json.loads, display(
        "-format", "json", "-metrics", "e.%time", "-functions", "-limit", 1, "-groups",
        trace).splitlines())
    assert first == {
        "version": 1, "view": "functions", "rows": [[0.6, 30, "kernel"]], "omitted_rows": 4,
        "columns": [{"key": "e.time", "kind": "seconds"}, {"key": "e%time", "kind": "percent"},
                    {"key": "name", "kind": "name"}]}
    assert second["view"] == "groups"


@pytest.mark.parametrize("scale, lengths", [
    ("visible", [20, 10, 5]), ("all", [5, 2, 1]), ("siblings", [5, 2, 1])])
def test_bars_scale_to_rows_that_a_limit_hides(scale, lengths):
    trace = flat_run("t", {"a": [1600], "b": [400], "c": [200], "d": [100]})
    text = display("-metrics", "e.time", "-ignore", "main", "-sort", "-e.time", "-bars",
                   f"e.time:{scale}", "-functions", "-limit", 3, trace)
    assert [line.count("█") for line in text.splitlines()[4:7]] == lengths[::-1]


def test_bars_of_siblings(trace):
    text = display("-metrics", "i.time", "-bars", "i.time:siblings", "-calltree", trace)
    assert [line.count("█") for line in text.splitlines()[4:]] == [20, 20, 20, 20, 6, 15, 13, 2]


@pytest.mark.parametrize("width", [50, 80])
def test_text_fits_the_terminal(width):
    traces = [flat_run(stem, {"long_" * 60: [900], stem: [700]}) for stem in ("before", "after")]
    text = display("-compare", "delta", "-bars", "on", "-functions", "-calltree",
                   "-callers-callees", "-processes", "-lines", "-metric_list", "-fail-if",
                   "calls>1%", *traces, env={"COLUMNS": str(width)}, status=3)
    assert max(map(len, text.splitlines())) <= width
    assert all(heading in text for heading in ("Self", "Total", "Calls", "Self/call"))


def test_names_stay_text():
    names = ["=1+1", "a;b", "esc\x1b[2J", "bad\udcff"]
    trace = flat_run("t", {name: [9 - index] for index, name in enumerate(names)})
    assert [row["name"] for row in rows("-functions", trace)] == ["'=1+1", *names[1:], "main"]
    assert "\x1b" not in display("-functions", "-calltree", "-fsingle", names[2], trace)
    assert [row[-1] for row in json.loads(display("-format", "json", "-functions", trace))["rows"]
            ] == [*names[:3], "bad\ufffd", "main"]
    assert "main;a:b 8000000\n" in display("-format", "folded", "-functions", trace)


def test_name_styles():
    trace = flat_run("t", {"_ZN4mesh6refineEid": [1]})
    for style, name in ("short", "mesh::refine"), ("long", "mesh::refine(int, double)"), (
            "mangled:nosoname", "_ZN4mesh6refineEid"):
        assert lines("-name", style, "-metrics", "name", "-fsingle", "refine", trace) == [name]


def test_a_number_chooses_among_equal_names():
    trace = write_trace({1: call(1, 0, 10) + call(2, 10, 40)}, {1: "init", 2: "init"})
    complaint = refusal("-fsingle", "init", trace)
    assert "1  init #1" in complaint and "2  init #2" in complaint
    assert ticks("e.time", "-fsingle", "init", 2, trace) == ["30;init"]
    assert "2 functions" in refusal("-fsingle", "init", 3, trace)
    assert "init #2" in display("-name", "long", "-functions", trace)


def counted_run():
    def counts(time, cycles, instructions):
        return [(time, f"CNT1V{cycles:x}"), (time, f"CNT2V{instructions:x}"),
                (time, f"CNT3V{time:x}"), (time, "CNT4V7")]

    return write_trace(
        {1: [enter(0, 1), *counts(0, 0, 0), enter(10, 2), *counts(10, 100, 50), enter(20, 2),
             *counts(20, 300, 100), leave(30), *counts(30, 500, 200), leave(40),
             *counts(40, 900, 250), leave(50), *counts(50, 1000, 500)]},
        {1: "main", 2: "f"},
        definitions=['DCNT1G0NM"PAPI_TOT_CYC"P0U"#"', 'DCNT2G0NM"PAPI_TOT_INS"P0U"#"',
                     'DCNT3G0NM"io:ops"P0U"#"', 'DCNT4G0NM"memory"P1U"B"'])


def test_counters():
    trace = counted_run()
    assert lines("-metrics", "ei.hwc:e.CPI:i.IPC:e%io:ops", "-functions", trace) == [
        "800;800;200;200;4;0.25;60;f", f"200;1000;300;500;{2 / 3:.17g};0.5;40;main"]
    assert "is a level" in refusal("-metrics", "memory", trace)
    listed = display("-metric_list", trace)
    assert all(name in listed for name in ("CPI", "IPC", "hwc", "io:ops", "e.time:i.time"))


def test_hardware_metrics_need_their_counters(trace):
    assert "no input has hardware counters" in refusal("-metrics", "hwc", trace)
    assert "PAPI_TOT_INS" in refusal("-metrics", "IPC", trace)
    assert "CPI" not in display("-metric_list", trace)


def test_sums_pass_64_bits():
    trace = flat_run("t", {"f": [2**63 + 1]}, processes=3)
    assert ticks("e.time", "-fsingle", "f", trace) == [f"{3 * (2**63 + 1)};f"]


def test_a_deep_tree_is_no_problem():
    depth = 50000
    trace = write_trace({1: [enter(time, 1) for time in range(depth)]
                         + [leave(depth + time) for time in range(depth)]}, {1: "f"})
    assert ticks("i.time", "-calltree", trace)[-1] == f"1;f;{depth - 1}"


def test_statistics_have_no_call_paths():
    trace = sample("recorded/vt-ring-stat-only")
    assert lines("-metrics", "calls", "-fsingle", "smooth", trace) == ["400;smooth"]
    assert "who calls whom" in refusal("-calltree", trace)

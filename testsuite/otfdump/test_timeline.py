"""--format chrome, read as a viewer reads it."""

import json
import os
import re
import subprocess
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from support import call, enter, mktrace, program_path, receive, run, sample, send, write_trace
from support.needs import needs_otf2, needs_programs, tool
from support.otf2_print import otf2_print
from support.programs import ENVIRONMENT

NANOSECOND = Decimal("0.001")
FUNCTIONS = {1: "main", 2: "f", 3: "MPI_Send", 4: "MPI_Recv"}


class Timeline:
    """Times are in microseconds; a tick of write_trace is 1000 of them."""

    def __init__(self, *arguments, status=0):
        result = run("otfdump", "--format", "chrome", *arguments, status=status)
        self.text, self.said = result.stdout, result.stderr
        document = json.loads(self.text, parse_float=Decimal, parse_constant=pytest.fail)
        self.other = document["otherData"]
        self.events = sorted(document["traceEvents"], key=lambda event: event["ts"])
        self.calls, self.flows = [], []
        stacks, latest, ends = {}, {}, {}
        for event in self.events:
            thread = event.get("tid")
            if event["ph"] == "B":
                stacks.setdefault(thread, []).append(event)
            elif event["ph"] == "E":
                begin = stacks[thread].pop()
                assert begin["name"] == event["name"] and begin["ts"] < event["ts"]
                self.calls.append((thread, event["name"], begin["ts"], event["ts"]))
            elif event["ph"] == "i" and event["cat"] not in ("message", "marker"):
                self.calls.append((thread, event["name"], event["ts"], event["ts"]))
            elif event["ph"] in "sf":
                assert latest[thread]["name"] == {"s": "send", "f": "receive"}[event["ph"]]
                assert ends.setdefault((event["id"], event["ph"]), latest[thread]) is latest[thread]
            latest[thread] = event
        assert not any(stacks.values())
        self.pairs = [(ends[flow, "s"], ends[flow, "f"]) for flow in {flow for flow, _ in ends}]
        self.flows = sorted((a["tid"], a["ts"], b["tid"], b["ts"]) for a, b in self.pairs)
        self.calls.sort()

    def of(self, **members):
        return [event for event in self.events if members.items() <= event.items()]


def exchange():
    return write_trace({
        1: call(1, 100, 200, call(2, 100, 100), call(2, 100, 130),
                call(3, 130, 131, send(130, 2, 8)),
                call(3, 140, 141, send(140, 2, 16, 7)), call(3, 150, 151, send(150, 2, 32))),
        2: call(1, 105, 200, call(4, 110, 145, receive(145, 1, 16, 7)),
                call(4, 146, 147, receive(147, 1, 8)), call(4, 160, 162, receive(162, 1, 32)))},
        FUNCTIONS)


def test_calls_and_messages():
    timeline = Timeline(exchange())
    assert [each[1:] for each in timeline.calls if each[0] == 1] == [
        ("MPI_Send", 30000, 31000), ("MPI_Send", 40000, 41000), ("MPI_Send", 50000, 51000),
        ("f", 0, 0), ("f", 0, 30000), ("main", 0, 100000)]
    assert {event["cat"] for event in timeline.of(ph="B", name="MPI_Recv")} == {"MPI"}
    assert timeline.flows == [(1, 30000, 2, 47000 - NANOSECOND), (1, 40000, 2, 45000 - NANOSECOND),
                              (1, 50000, 2, 62000 - NANOSECOND)]
    assert timeline.of(name="send")[1]["args"] == {"bytes": 16, "tag": 7, "to": 2}
    assert timeline.of(name="receive")[0]["args"] == {"bytes": 16, "tag": 7, "from": 1}
    assert not timeline.said and not any(timeline.other.values())


@pytest.mark.parametrize("interval", [["0.035:0.060"], ["135", "160"]])
def test_time_clips_calls_and_keeps_messages_paired(interval):
    timeline = Timeline(exchange(), "--time", *interval)
    assert [each[1:] for each in timeline.calls if each[0] == 2] == [
        ("MPI_Recv", 35000, 45000), ("MPI_Recv", 46000, 47000), ("main", 35000, 60000)]
    assert timeline.flows == [(1, 40000, 2, 45000 - NANOSECOND)]
    assert len(timeline.of(name="send")) == len(timeline.of(name="receive")) == 2


def innermost_call(timeline, event):
    """As for a viewer, a call does not include its end."""
    return max((begin, -end, name) for thread, name, begin, end in timeline.calls
               if thread == event["tid"] and begin <= event["ts"] < end)[2]


def test_receives_of_vampirtrace_are_inside_their_calls():
    timeline = Timeline(sample("recorded/vt-waits"))
    assert {innermost_call(timeline, each) for each in timeline.of(name="receive")} == {"MPI_Recv"}
    assert all(sent <= received for _, sent, _, received in timeline.flows)


def test_a_receive_after_the_leave_of_its_call():
    write_trace({1: call(1, 0, 9, call(3, 1, 2, send(1, 2, 8))),
                 2: call(1, 0, 9, call(4, 1, 5), receive(5, 1, 8))}, FUNCTIONS)
    assert Timeline("t").flows == [(1, 1000, 2, 5000 - NANOSECOND)]


@pytest.mark.parametrize("send_begins, time", [(4, 5000 - NANOSECOND), (5, 5000)])
def test_a_message_that_takes_no_time_does_not_run_backwards(send_begins, time):
    write_trace({1: call(3, send_begins, 6, send(5, 2, 8)), 2: call(4, 0, 5, receive(5, 1, 8))},
                FUNCTIONS)
    assert Timeline("t").flows == [(1, time, 2, time)]


def ping_pong(ahead):
    """Each message takes 10 ticks. AHEAD gives the error of the first clock at a time."""
    first, second = [], []
    for at in range(1000, 3000, 100):
        first += [*call(3, at, at + 1, send(at, 2, 8)),
                  *call(4, at + 2, at + 30, receive(at + 30, 2, 8))]
        second += [*call(4, at - 5, at + 10, receive(at + 10, 1, 8)),
                   *call(3, at + 20, at + 21, send(at + 20, 1, 8))]
    return write_trace({1: [(time + ahead(time), record) for time, record in first], 2: second},
                       FUNCTIONS)


@pytest.mark.parametrize("ahead", [lambda _: 40, lambda _: -40, lambda time: time // 50],
                         ids=["ahead", "behind", "drifting"])
def test_clocks_are_corrected_so_that_no_arrow_runs_backwards(ahead):
    timeline = Timeline(ping_pong(ahead))
    assert "corrected them by up to" in timeline.said and "no arrow" not in timeline.said
    assert len(timeline.flows) == 40
    assert all(0 <= received - sent <= 21000 for _, sent, _, received in timeline.flows)
    assert {innermost_call(timeline, event) for event in timeline.of(name="send")} == {"MPI_Send"}
    assert len([each for each in timeline.calls if each[3] - each[2] > 14000]) == 40


def test_a_message_that_no_correction_orders_has_no_arrow():
    write_trace({1: [receive(10, 2, 8), send(20, 2, 8)], 2: [receive(10, 1, 8), send(20, 1, 8)]})
    timeline = Timeline("t")
    assert len(timeline.of(cat="message", ph="i")) == 4 and len(timeline.flows) < 2
    assert all(sent <= received for _, sent, _, received in timeline.flows)
    assert "no arrow" in timeline.said


def test_an_interval_after_the_run():
    timeline = Timeline(exchange(), "--time", "5:6")
    assert not timeline.calls and "no calls in the chosen interval" in timeline.said


def test_processes():
    timeline = Timeline(exchange(), "--processes", "2")
    assert {event["pid"] for event in timeline.events} == {2}
    assert (2, "main", 5000, 100000) in timeline.calls
    assert len(timeline.of(name="receive")) == 3 and not timeline.flows


@pytest.mark.parametrize("minimum", ["2ms", "0.002", "2000 US", "2e6ns"])
def test_min_duration(minimum):
    timeline = Timeline(exchange(), "--min-duration", minimum)
    assert timeline.calls == [(1, "f", 0, 30000), (1, "main", 0, 100000),
                              (2, "MPI_Recv", 10000, 45000), (2, "MPI_Recv", 60000, 62000),
                              (2, "main", 5000, 100000)]
    assert timeline.flows == [(1, 40000, 2, 45000 - NANOSECOND), (1, 50000, 2, 62000 - NANOSECOND)]
    assert timeline.other == {"min_duration_ns": 2000000, "calls_left_out": 5,
                              "messages_left_out": 1, "samples_left_out": 0}
    assert "2.00 ms (calls: 5 of 10; messages: 1 of 3; counter samples: 0 of 0)" in timeline.said


@pytest.mark.parametrize("name, limit", [("vt-ring-a", 100), ("vt-io-rusage", 30)])
def test_max_size_picks_the_least_duration_that_fits(name, limit):
    trace = sample(f"recorded/{name}")
    fitted = Timeline(trace, "--max-size", f"{limit}K")
    picked = fitted.other["min_duration_ns"]
    assert len(fitted.text) <= limit * 1024 and "left out" in fitted.said
    assert Timeline(trace, "--min-duration", f"{picked}ns").text == fitted.text
    lower = picked - 10 ** (len(str(picked - 1)) - 2)
    assert len(Timeline(trace, "--min-duration", f"{lower}ns").text) > limit * 1024 - 256
    whole = Timeline(trace)
    assert fitted.calls == [each for each in whole.calls if (each[3] - each[2]) * 1000 >= picked]
    assert Timeline(trace, "--max-size", "1G").text == whole.text


@pytest.mark.threaded
@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_generated_runs(form):
    generated = mktrace("-F", form, "-p", 4, "-n", 200)
    trace = f"{generated.stem}.{form}"
    timeline = Timeline(trace, "-j", 3)
    assert timeline.text == Timeline(trace, "-j", 1).text
    beads = Counter(json.loads(line)["kind"] for line in
                    run("otfdump", "--format", "jsonl", "--nodef", trace).stdout.splitlines())
    assert Counter(each[:2] for each in timeline.calls) == {
        (row.process, row.function): row.calls for row in generated.truth}
    assert len(timeline.flows) == beads["send"] + beads["mpi-send"] + beads["mpi-isend"] > 0
    for sent, received in timeline.pairs:
        assert received["args"] == {"from": sent["tid"], "tag": sent["args"]["tag"],
                                    "bytes": sent["args"]["bytes"]}


def test_threads_are_under_their_process():
    write_trace({1: call(1, 0, 9), 5: call(2, 1, 2, (1, "CNT1V7"))}, FUNCTIONS,
                definitions=['DP6NM"idle"', 'DCNT1G0NM"c"P5U""'])
    path = Path("t.0.def")
    path.write_text(path.read_text().replace('DP5NM"P5"', 'DP5NM"worker"PT1'))
    timeline = Timeline("t.otf", "--processes", 5)
    assert [(each["name"], each["pid"], each["tid"], each["args"]["name"])
            for each in timeline.of(ph="M")] == [("process_name", 1, 5, "P1"),
                                                 ("thread_name", 1, 5, "worker")]
    assert [(each["pid"], each["id"]) for each in timeline.of(ph="C")] == [(1, "5")]


def test_counters_keep_the_last_sample_of_a_burst():
    write_trace({1: call(1, 0, 9000, *((time, f"CNT1V{value:x}") for time, value in
                                       [(1, 5), (2, 6), (3, 0), (5000, 2**64 - 1)]))},
                FUNCTIONS, definitions=['DCNT1G0NM"heap"P5U"B"'])
    assert [(each["name"], each["ts"], each["args"]) for each in
            Timeline("t.otf", "--min-duration", "100ms").of(ph="C")] == [
        ("heap", 3000, {"B": 0}), ("heap", 5000000, {"B": 2**64 - 1})]
    assert len(Timeline("t.otf").of(ph="C")) == 4


def test_markers_and_typed_counters():
    trace = sample("recorded/vt-user-markers")
    timeline = Timeline(trace)
    assert len(timeline.of(cat="marker")) == 10
    assert [(each["tid"], each["args"]) for each in timeline.of(name="slow step")] == [
        (2, {"text": "step 3 was slow"})]
    values = {value for each in timeline.of(ph="C") for value in each["args"].values()}
    assert {-4, Decimal("0.125"), Decimal("7.5")} <= values
    assert {each["tid"] for each in Timeline(trace, "--procs", 2).of(cat="marker")} == {2}
    assert not Timeline(trace, "--nomarker").of(cat="marker")
    assert not Timeline(trace, "--time", ":0.001").of(cat="marker")


@needs_otf2
@needs_programs("otf2-marker")
def test_otf2_markers():
    anchor = mktrace("-F", "otf2", "-p", 2, "-n", 2).anchor
    clock = otf2_print(anchor, "-G")
    start, second = (int(re.search(rf"{key}: (\d+)", clock)[1]) for key in ("Offset", "Seconds"))
    for words in (["--add-def", "me", "note", "HIGH"],
                  ["--add", "me", "note", start, "GLOBAL", "all"],
                  ["--add", "me", "note", f"{start + second // 10**6}+{second // 10**6}",
                   "LOCATION:1", "one"]):
        run(tool("otf2-marker"), *words, anchor)
    assert Timeline(anchor).of(cat="marker") == [
        {"ph": "i", "s": "g", "ts": 0, "cat": "marker", "name": "me: note",
         "args": {"text": "all"}},
        {"ph": "i", "pid": 2, "tid": 2, "ts": 1, "cat": "marker", "name": "me: note",
         "args": {"text": "one", "seconds": Decimal("1e-6")}}]


def test_times_are_rounded_to_nanoseconds_and_names_stay_text():
    write_trace({1: [enter(2**62, 1), *call(2, 2**62 + 2, 2**62 + 3 * 10**13 + 21)]},
                {1: "a\\b\t\udcff", 2: "_Z1fi"}, resolution=3 * 10**9)
    timeline = Timeline("t.otf")
    end = Decimal("10000000000.007")
    assert timeline.calls == [(1, "a\\b\t\ufffd", 0, end), (1, "f(int)", Decimal("0.001"), end)]
    assert "still open" in timeline.said


def test_a_trace_that_gains_an_undefined_function_between_the_passes():
    """Output starts in the second pass, which then waits in the first stream for us to read on."""
    many = [event for at in range(0, 20000, 2) for event in call(2, at, at + 1)]
    write_trace({1: many, 2: call(2, 0, 1)}, FUNCTIONS)
    with subprocess.Popen([program_path("otfdump"), "--format", "chrome", "t"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          env={**os.environ, **ENVIRONMENT}) as dump:
        assert dump.stdout.read(1) == "{"
        Path("t.2.events").write_text(Path("t.2.events").read_text().replace("E2", "E9"))
        said = dump.communicate()[1]
    assert dump.returncode == 1 and "changed while it was being read" in said


def test_a_killed_run_gives_a_whole_document():
    assert Timeline(sample("recorded/vt-ring-killed"), status=2).flows


@pytest.mark.parametrize("arguments, message", [
    ("--max-size 1M t.otf", "need --format chrome"),
    ("--format chrome --max-size 2X t.otf", "not a size"),
    ("--format chrome --max-size 0 t.otf", "not a size"),
    ("--format chrome --min-duration -1 t.otf", "not a duration"),
    ("--format chrome --min-duration 1,5ms t.otf", "not a duration"),
    ("--format chrome --max-size 300 t.otf", "raise --max-size"),
    ("--format chrome -q t.otf", "takes no other form"),
    ("--format chrome t.otf t.otf", "only one trace"),
    ("--format chrome t.1.events", "only a part"),
    ("--format chrome --processes 9 t.otf", "process")])
def test_refusals(arguments, message):
    exchange()
    assert message in run("otfdump", "-o", "out.json", *arguments.split(), status=1).stderr
    assert not Path("out.json").exists()


def test_a_failed_write():
    result = run("otfdump", "--format", "chrome", "-o", "/dev/full", sample("recorded/vt-ring-a"),
                 status=1)
    assert result.stderr.count("No space") == 1

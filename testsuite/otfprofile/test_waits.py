"""--waits finds the waits that were planted, their causes and the critical path."""

import json
import random
from pathlib import Path

import pytest
from pytest import approx

from support.generator import TICKS_PER_SECOND, mktrace
from support.legacy_csv import profile
from support.mpi_program import Call, Message, Program, blocking
from support.needs import needs_latex, needs_otf2, tool
from support.paths import sample
from support.programs import run
from support.tiny_trace import WORLD, call, receive, send, write_trace

FORMATS = ["otf", pytest.param("otf2", marks=needs_otf2)]
STEPS = 600  # enough for several batches of waits and of collectives


def waits_of(program, form):
    """(process, function, pattern): milliseconds"""
    return {key: round(time * 1000) for key, (_, time) in program.analyse(form).waits.items()}


def summary(trace, *options):
    return " ".join(run("otfprofile", "--summary", "--notex", *options, trace).stdout.split())


def planted(form):
    """Of five ranks: the cause, the late rank, those that wait, where, how, and the ticks."""
    rows = [("write_log", 1, [0, 2, 3, 4], "MPI_Barrier", "WAIT_BARRIER", 10000),
            ("read_input", 4, [0, 1, 2, 3], "MPI_Bcast", "LATE_BROADCAST", 20000),
            ("solve", 2, [0, 1, 3, 4], "MPI_Allreduce", "WAIT_NXN", 50000),
            ("checksum", 1, [0], "MPI_Reduce", "EARLY_REDUCE", 25000)]
    for sender, receiver in (0, 1), (2, 3):
        rows += [("prepare_message", sender, [receiver], "MPI_Recv", "LATE_SENDER", 40000),
                 ("clear_buffer", receiver, [sender], "MPI_Ssend", "LATE_RECEIVER", 30000),
                 ("pack_halo", sender, [receiver], "MPI_Wait", "LATE_SENDER", 22000)]
        if form == "otf2":
            rows += [("allocate_halo", receiver, [sender], "MPI_Wait", "LATE_RECEIVER", 17000)]
    return rows


def generated(form, *options):
    trace = mktrace("-F", form, *options)
    return trace.anchor if form == "otf2" else trace.master


@pytest.mark.parametrize("form", FORMATS)
def test_every_pattern_to_the_tick(form):
    csv = profile(generated(form, "-w", "waits", "-p", 5, "-n", STEPS), "--waits", "--strict")
    assert csv.sections[csv.sections.index("COLLOP"):][:6] == [
        "COLLOP", "WAIT", "CAUSE", "CRITICAL", "POP", "DELAY"]
    assert "\n\nWAIT;Process;Function;Pattern;Count;Time (s)\n" in csv.text
    assert csv.waits == {
        (f"Process {rank}", function, pattern): (STEPS, STEPS * ticks / TICKS_PER_SECOND)
        for _, _, waiting, function, pattern, ticks in planted(form) for rank in waiting}
    assert csv.causes == {
        (f"Process {late}", cause, pattern, function):
        STEPS * ticks * len(waiting) / TICKS_PER_SECOND
        for cause, late, waiting, function, pattern, ticks in planted(form)}
    solve = STEPS * 50000 / TICKS_PER_SECOND
    assert csv.critical["Process 2", "solve"] == approx((solve, solve * 4 / 5))
    # A step has eight scenes, each with its cause and two latencies.
    length = STEPS * (214000 + 8 * 200) / TICKS_PER_SECOND
    assert sum(time for time, _ in csv.critical.values()) == approx(length)


@pytest.mark.parametrize("name, cause", [
    ("vt-waits", "(outside any call)"), pytest.param("ez-waits", "Working", marks=needs_otf2)])
def test_recorded_waits(name, cause):
    """Neither tracer recorded the program's functions, and EZTrace's clocks are 36 ms apart."""
    csv = profile(sample(f"recorded/{name}"), "--waits")
    for late, waiting, function, pattern, seconds in [
            (0, [1], "MPI_Recv", "LATE_SENDER", 0.2), (3, [2], "MPI_Ssend", "LATE_RECEIVER", 0.15),
            (3, [0, 1, 2], "MPI_Bcast", "LATE_BROADCAST", 0.1),
            (2, [0, 1, 3], "MPI_Allreduce", "WAIT_NXN", 0.25),
            (1, [0], "MPI_Reduce", "EARLY_REDUCE", 0.125)]:
        assert {key: row for key, row in csv.waits.items() if key[2] == pattern} == {
            (f"Process {rank}", function, pattern): approx((5, seconds), rel=0.02)
            for rank in waiting}
        assert csv.causes[f"Process {late}", cause, pattern, function] == approx(
            seconds * len(waiting), rel=0.02)
    assert ("their clocks disagree" in csv.stderr) == (name == "ez-waits")


@pytest.mark.threaded
@pytest.mark.parametrize("form", FORMATS)
def test_no_result_depends_on_the_workers(form):
    trace = generated(form, "-w", "halo", "-p", 7, "-n", 1200)
    one, *others = (profile(trace, "--waits", "-S", "--strict", "-j", jobs) for jobs in (1, 2, 5))
    assert {key[2] for key in one.waits} >= {"LATE_SENDER", "WAIT_NXN"}
    assert [other.text for other in others] == [one.text] * 2


def test_matching_fills_the_durations():
    trace = Program({1: [blocking("MPI_Send", 0, 1, Message(True, 2, length=100)),
                         blocking("MPI_Send", 20, 21, Message(True, 2, length=100))],
                     2: [blocking("MPI_Recv", 0, 10, Message(False, 1, length=100)),
                         blocking("MPI_Recv", 10, 60, Message(False, 1, length=100))]}).write("otf")
    assert profile(trace).messages["P1"][4] == 0
    csv = profile(trace, "--waits", "-S")
    assert csv.messages["P1"] == (2, 0, 200, 0, 0.05)
    assert csv.sizes[100] == (2, 200, 0.05, 0.01, 0.04, 0.025, 2500, 10000, 4000)
    run("otfprofile", trace, "--waits", "--nopdf")
    assert "data rate" in Path("result.tex").read_text()


def test_durations_that_the_tracer_noted_count_once():
    trace = sample("recorded/vt-collectives-rma")
    plain, matched = profile(trace), profile(trace, "--waits")
    assert all(row[4] > 0 for row in plain.messages.values())
    assert matched.messages == plain.messages


def test_receives_match_in_the_order_of_their_posting():
    first, second = Message(False, 1), Message(False, 1)
    cancelled = Message(True, 2, cancelled=True)
    assert waits_of(Program({
        1: [Call("MPI_Isend", 0, 1, posts=[cancelled]), Call("MPI_Wait", 1, 2, [], [cancelled]),
            blocking("MPI_Send", 10, 11, Message(True, 2)),
            blocking("MPI_Send", 50, 51, Message(True, 2))],
        2: [Call("MPI_Irecv", 0, 1, posts=[first]), Call("MPI_Irecv", 1, 2, posts=[second]),
            Call("MPI_Wait", 2, 60, [], [second]), Call("MPI_Wait", 60, 61, [], [first])],
    }), "otf2") == {("P2", "MPI_Wait", "LATE_SENDER"): 48}


def test_many_tags_in_any_order():
    """Each tag is sent twice.  Only the receive of the very last send starts before it."""
    tags = [tag * 4096 for tag in range(500)] * 2
    shuffled = random.Random(1).sample(tags[:-1], len(tags) - 1)
    csv = Program({
        1: [blocking("MPI_Send", 9000 if at == 999 else at, 9001 if at == 999 else at + 1,
                     Message(True, 2, tag)) for at, tag in enumerate(tags)],
        2: [*(blocking("MPI_Recv", at, at + 1, Message(False, 1, tag))
              for at, tag in enumerate([7, *shuffled, 0], 2000)),
            blocking("MPI_Recv", 8000, 9001, Message(False, 1, tags[-1]))]}).analyse("otf")
    assert csv.waits == {("P2", "MPI_Recv", "LATE_SENDER"): (1, 1)}
    assert "2 receives are unmatched" in csv.stderr
    assert csv.messages["P1"][4] == approx((sum(range(2002, 3001)) - sum(range(999)) + 1) / 1000)


@pytest.mark.parametrize("form", FORMATS)
def test_a_call_with_a_late_sender_has_no_late_receiver(form):
    assert waits_of(Program({
        1: [blocking("MPI_Sendrecv", 0, 100, Message(True, 2), Message(False, 3))],
        2: [blocking("MPI_Recv", 90, 100, Message(False, 1))],
        3: [blocking("MPI_Send", 30, 31, Message(True, 1))],
    }), form) == {("P1", "MPI_Sendrecv", "LATE_SENDER"): 30}


def test_a_message_outside_mpi_calls_makes_no_wait():
    trace = write_trace({1: call(1, 0, 100, call(2, 40, 41, send(40, 2, 8))),
                         2: call(1, 0, 100, receive(50, 1, 8))}, {1: "main", 2: "MPI_Send"})
    csv = profile(trace, "--waits", "--strict")
    assert (csv.waits, csv.messages["P1"][4]) == ({}, 0.01)


def test_threads_communicate_for_their_rank():
    """Rank 1 and its thread 3 take turns; rank 2 knows only of rank 1."""
    def barrier(begin, end):
        return call(3, begin, end, (begin, f"COPB1H1C{WORLD + 1:x}RT0S0R0"), (end, "COPE1"))

    def message(kind, time, peer):
        return time, f"{kind}{peer}L8T0C{WORLD + 1:x}"

    trace = write_trace({
        1: [*call(1, 40, 41, message("S", 40, 2)), *barrier(90, 91)],
        2: [*call(2, 0, 11, message("R", 11, 1)), *call(2, 11, 41, message("R", 41, 1)),
            *barrier(50, 61), *barrier(70, 91)],
        3: [*call(1, 10, 11, message("S", 10, 2)), *barrier(60, 61)],
    }, {1: "MPI_Send", 2: "MPI_Recv", 3: "MPI_Barrier"})
    definitions = Path("t.0.def")
    definitions.write_text(definitions.read_text().replace('NM"P3"', 'NM"P3"PT1')
                           + f'DPG{WORLD + 1:x}M1,2,NM"ranks"\nDCO1NM"MPI_Barrier"Y1\n')
    csv = profile(trace, "--waits", "--strict")
    assert csv.waits == {("P2", "MPI_Recv", "LATE_SENDER"): (2, 0.039),
                         ("P2", "MPI_Barrier", "WAIT_BARRIER"): (2, 0.03)}
    assert sum(time for key, time in csv.causes.items() if key[0] == "P3") == approx(0.02)


@needs_otf2
def test_a_self_communicator_joins_nobody():
    from support import tiny_archive as archive

    def barrier(begin):
        end = "MpiCollectiveEnd", archive.OTF2.COLLECTIVE_OP_BARRIER, 1, archive.UNDEFINED, 0, 0
        return archive.call(0, begin, 100, (begin, "MpiCollectiveBegin"), (100, *end))

    csv = profile(archive.write_archive(
        [*archive.ranks([0, 1]), archive.region(0, "MPI_Barrier"),
         archive.group(2, [], archive.OTF2.GROUP_TYPE_COMM_SELF), archive.communicator(1, 2)],
        {0: barrier(0), 1: barrier(50)}), "--waits", "--strict")
    assert csv.waits == {}


def late_solve():
    return Program({process: [Call("MPI_Init", 0, 5000), Call("solve", 5000, 5000 + work),
                              Call("MPI_Allreduce", 5000 + work, 5400),
                              Call("MPI_Finalize", 5400, 9000)]
                    for process, work in enumerate([50, 50, 300, 50], 1)}).write("otf")


def test_the_critical_path_runs_from_init_to_finalize():
    csv = profile(late_solve(), "--waits")
    assert csv.critical == {("P3", "solve"): (0.3, 0.1875), ("P1", "MPI_Allreduce"): (0.1, 0)}


def test_the_summary_leads_with_cost_place_and_cause():
    text = summary(late_solve(), "--waits")
    first = text.split(" 2. ")[0]
    assert "1. Load imbalance in solve: P3 (id 3) takes 300 ms" in first
    assert "The others wait for it in MPI_Allreduce." in first
    assert "(46.9 %)" in first  # 300 ms less the mean of 112.5, of 400
    assert "the waits take 750 ms" in text
    assert "wait at N x N 750 ms" in text
    assert "could not be matched" not in text


def test_a_finding_follows_waits_back_to_their_source():
    """Id 6 computes slowly; the master waits for it, and all others for the master."""
    text = summary(sample("recorded/vt-masterworker"), "--waits")
    first = text.split(" 2. ")[0]
    assert "1. Load imbalance in compute " in first
    assert "Process 5 (id 6) takes" in first
    assert "Process 0 (id 1)" not in first


def test_the_json_has_the_waits_and_the_tables():
    run("otfprofile", late_solve(), "--waits", "--json", "--notex")
    text = Path("result.json").read_text()
    waits = json.loads(text)["waits"]
    assert [row[waits["columns"].index("ticks")] for row in waits["rows"]] == [250] * 3
    for key in "wait_causes", "wait_matrix", "critical_functions", "efficiencies", "matching":
        assert f'"{key}"' in text


@needs_latex
def test_the_pdf_leads_with_the_cause_and_has_the_chart():
    run("otfprofile", late_solve(), "--waits", "--pdf")
    pages = run(tool("pdftotext"), "-layout", "result.pdf", "-").stdout.split("\f")
    assert "Load imbalance in solve: P3 (id 3)" in " ".join(pages[0].split())
    assert ("The costliest delay is solve on P3 (id 3): it causes 750 ms of waiting"
            in " ".join("".join(pages).split()))
    assert "Who waits for whom" in "".join(pages)


def test_statistics_are_refused():
    both = run("otfprofile", sample("recorded/vt-ring-stat-trace"), "--waits", "--stat", status=1)
    assert "cannot be used with --stat" in both.stderr
    only = run("otfprofile", sample("recorded/vt-ring-stat-only"), "--waits", status=1)
    assert "no events, which --waits needs" in only.stderr

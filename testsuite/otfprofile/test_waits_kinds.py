"""--waits finds every kind of wait in MPI, and states the time that it could not search."""

import json
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from support.legacy_csv import profile
from support.mpi_program import Call, Message, Program, blocking
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run

FORMATS = ["otf", pytest.param("otf2", marks=needs_otf2)]


def by_place(csv):
    """(function, pattern): seconds"""
    sums = Counter()
    for (_, *place), (_, time) in csv.waits.items():
        sums[tuple(place)] += time
    return sums


def cost(csv, function, process=None):
    return sum(sum(row) for key, row in csv.delays.items()
               if key[1] == function and process in (None, key[0]))


def milliseconds(csv):
    return {key: round(time * 1000) for key, (_, time) in csv.waits.items()}


def summary(trace, *options):
    result = run("otfprofile", "--summary", "--notex", "--waits", *options, trace)
    return " ".join(result.stdout.split())


@needs_otf2
@pytest.mark.parametrize("trace, place, seconds, cause, late", [
    ("recorded/sp-nbcoll", ("MPI_Wait", "WAIT_NXN"), 1.05, "solve", "Process 2"),
    ("recorded/sp-rma", ("MPI_Win_fence", "WAIT_FENCE"), 1.2, "assemble", "Process 1"),
    ("recorded/sp-rma", ("MPI_Win_lock", "WAIT_WINDOW_LOCK"), 0.54, "hold_lock", None),
    ("recorded/sp-io", ("MPI_File_write_at_all", "WAIT_FILE"), 0.9, "compute", "Process 3"),
    ("cases/late-root-gather", ("MPI_Gatherv", "LATE_ROOT"), 15, "write_output", "Process 0"),
    ("cases/tau-collective", ("MPI_Allreduce()", "WAIT_NXN"), 8, "solve", None),
    ("cases/eztrace-lost-receive", ("MPI_Recv", "LATE_SENDER"), 0.2, "Working", "Process 1")])
def test_planted_waits(trace, place, seconds, cause, late):
    csv = profile(sample(trace), "--waits")
    assert by_place(csv)[place] == approx(seconds, rel=0.04)
    assert cost(csv, cause, late) > 0.9 * seconds
    assert ("inferred" in csv.stderr) == (trace in ("recorded/sp-nbcoll", "cases/tau-collective"))


@needs_otf2
def test_a_request_that_another_thread_completes():
    csv = profile(sample("cases/request-across-threads"), "--waits")
    assert by_place(csv) == {("MPI_Waitall", "LATE_SENDER"): approx(1, rel=1e-4)}
    assert "unmatched" not in csv.stderr and "no record of its completion" not in csv.stderr
    assert "1 collective call lacks the records of some members" in csv.stderr


@needs_otf2
def test_a_buffered_send_never_waits():
    trace = sample("cases/late-receiver-bsend")
    assert profile(trace, "--waits").waits == {}
    assert "No process was found to wait" in summary(trace)


@needs_otf2
def test_the_rate_of_file_io_leaves_waiting_out():
    from support.tiny_archive import tables

    saved = tables(sample("recorded/sp-io"), "--waits")
    assert {row["pattern"] for row in saved["waits"]} >= {"WAIT_FILE"}
    report = json.loads(Path("result.json").read_text())["report"]
    table, = (table for section in report["sections"] for table in section["tables"]
              if table["key"] == "io_operations")
    _, _, seconds, volume, _, rate = next(row for row in table["rows"] if row[0] == "Write")
    assert seconds - volume / rate == approx(0.9, rel=0.04)


@pytest.mark.parametrize("form", FORMATS)
def test_a_probe_waits_for_the_message_of_the_next_receive(form):
    """The second probe returns before its receive's message is sent, so it saw another."""
    program = Program({
        1: [Call("MPI_Probe", 0, 51), blocking("MPI_Recv", 51, 52, Message(False, 2)),
            Call("MPI_Probe", 60, 70), blocking("MPI_Recv", 70, 101, Message(False, 2))],
        2: [blocking("MPI_Send", 50, 51, Message(True, 1)),
            blocking("MPI_Send", 100, 101, Message(True, 1))]})
    assert milliseconds(program.analyse(form, "--strict")) == {
        ("P1", "MPI_Probe", "LATE_SENDER"): 50, ("P1", "MPI_Recv", "LATE_SENDER"): 30}


@pytest.mark.parametrize("form", FORMATS)
def test_a_member_of_an_alltoallv_waits_for_the_last_before_it_leaves(form):
    program = Program({1: [Call("MPI_Alltoallv", 0, 30)], 2: [Call("MPI_Alltoallv", 20, 90)],
                       3: [Call("MPI_Alltoallv", 80, 90)]})
    assert milliseconds(program.analyse(form, "--strict")) == {
        ("P1", "MPI_Alltoallv", "WAIT_NXN"): 20, ("P2", "MPI_Alltoallv", "WAIT_NXN"): 60}


@pytest.mark.parametrize("form", FORMATS)
def test_a_scan_follows_the_order_of_its_communicator(form):
    program = Program({process: [Call("MPI_Scan", begin, 90, communicator=1)]
                       for process, begin in ((1, 0), (2, 50), (3, 20))}, [[3, 1, 2]])
    assert milliseconds(program.analyse(form, "--strict")) == {("P1", "MPI_Scan", "EARLY_SCAN"): 20}


def archive_of(*ranks):
    """Each rank is a list of (function, begin, end, records at the begin, records at the end).
    Window 0 is of all ranks, and group 2 + R holds rank R alone."""
    from support import tiny_archive as archive

    names = sorted({call[0] for calls in ranks for call in calls})
    return archive.write_archive(
        [*archive.ranks(range(len(ranks))), *map(archive.region, range(len(names)), names),
         *(archive.group(2 + rank, [rank]) for rank in range(len(ranks))),
         ("RmaWin", 0, "window", archive.WORLD, archive.OTF2.RMA_WIN_FLAG_NONE)],
        {rank: [record for name, begin, end, first, last in calls for record in archive.call(
            names.index(name), begin, end, *((begin, *inner) for inner in first),
            *((end, *inner) for inner in last))] for rank, calls in enumerate(ranks)})


@needs_otf2
def test_recorded_nonblocking_collectives_pair_in_the_order_of_their_posting():
    from support.tiny_archive import OTF2, UNDEFINED, WORLD

    def post(name, time, request):
        return name, time, time + 1, [("NonBlockingCollectiveRequest", request)], []

    def wait(begin, end, request):
        kind = (OTF2.COLLECTIVE_OP_BCAST, WORLD, 1) if request == 2 else (
            OTF2.COLLECTIVE_OP_ALLREDUCE, WORLD, UNDEFINED)
        return "MPI_Wait", begin, end, [], [("NonBlockingCollectiveComplete", *kind, 8, 8, request)]

    csv = profile(archive_of(
        [post("MPI_Iallreduce", 0, 1), post("MPI_Ibcast", 1, 2), wait(10, 71, 2), wait(71, 72, 1)],
        [post("MPI_Iallreduce", 40, 1), post("MPI_Ibcast", 70, 2), wait(71, 72, 1),
         wait(72, 73, 2)],
    ), "--waits", "--strict")
    assert milliseconds(csv) == {("Process 0", "MPI_Wait", "LATE_BROADCAST"): 60}
    assert csv.stderr == ""


@needs_otf2
@pytest.mark.parametrize("waits_in, start, complete", [
    ("MPI_Win_start", (0, 41), (90, 91)), ("MPI_Win_complete", (0, 1), (1, 42))])
def test_post_start_complete_and_wait(waits_in, start, complete):
    from support.tiny_archive import OTF2

    def sync(name, times, peer):
        return name, *times, [], [("RmaGroupSync", OTF2.RMA_SYNC_LEVEL_PROCESS, 0, 2 + peer)]

    csv = profile(archive_of(
        [sync("MPI_Win_start", start, 1), sync("MPI_Win_complete", complete, 1)],
        [sync("MPI_Win_post", (40, 41), 0), sync("MPI_Win_wait", (50, 95), 0)]),
        "--waits", "--strict")
    assert milliseconds(csv) == (
        {("Process 0", waits_in, "LATE_POST"): 40,
         ("Process 1", "MPI_Win_wait", "LATE_COMPLETE"): 40}
        if waits_in == "MPI_Win_start" else {("Process 0", waits_in, "LATE_POST"): 39})


@needs_otf2
@pytest.mark.parametrize("first, second, target, waits", [
    ("EXCLUSIVE", "EXCLUSIVE", 0, True), ("EXCLUSIVE", "SHARED", 0, True),
    ("SHARED", "EXCLUSIVE", 0, True), ("SHARED", "SHARED", 0, False),
    ("EXCLUSIVE", "EXCLUSIVE", 1, False), ("EXCLUSIVE", "SHARED", 2**32 - 1, True)])
def test_a_lock_that_is_really_taken_in_the_flush(first, second, target, waits):
    from support.tiny_archive import OTF2

    def epoch(kind, target, locked, flushed, unlocked):
        return [("MPI_Win_lock", locked, locked + 1,
                 [("RmaRequestLock", 0, target, 0, getattr(OTF2, f"LOCK_{kind}"))], []),
                ("MPI_Win_flush", locked + 1, flushed, [], []),
                ("update", flushed, unlocked, [], []),
                ("MPI_Win_unlock", unlocked, unlocked + 1, [("RmaReleaseLock", 0, target, 0)], [])]

    csv = profile(archive_of(epoch(first, 0, 0, 2, 50), epoch(second, target, 9, 55, 80)),
                  "--waits")
    assert milliseconds(csv) == ({("Process 1", "MPI_Win_flush", "WAIT_WINDOW_LOCK"): 41} if waits
                                 else {})
    assert cost(csv, "update", "Process 0") == approx(0.04 * waits)


@needs_otf2
@pytest.mark.parametrize("other", [[("MPI_Barrier", 90, 100, [], [])], [
    ("MPI_Comm_split", 0, 1, [], []), ("MPI_Allreduce", 90, 100, [], [])]])
def test_nothing_is_inferred_from_calls_that_may_not_belong_together(other):
    trace = archive_of([("MPI_Allreduce", 1, 100, [], [])], [("solve", 0, 0, [], []), *other])
    csv = profile(trace, "--waits")
    assert csv.waits == {} and "TRANSFER_EFFICIENCY" not in csv.efficiencies
    assert "No waits were found, but 1" in summary(trace)
    assert "were not searched (MPI_Allreduce, " in summary(trace)


@pytest.mark.parametrize("work, withheld", [(100, True), (10000, False)])
def test_polling_is_stated_with_its_time(work, withheld):
    trace = Program({
        1: [Call("solve", 0, work), *(Call("MPI_Testall", at, at + 10) for at in range(
            work, work + 60, 10)), Call("finish", work + 60, work + 120)],
        2: [Call("solve", 0, work + 60), Call("MPI_Barrier", work + 60, work + 60)]}).write("otf")
    assert "60.0 ms in calls that may wait were not searched (MPI_Testall)" in summary(trace)
    efficiencies = profile(trace, "--waits").efficiencies
    assert "COMMUNICATION_EFFICIENCY" in efficiencies
    assert ("SERIALISATION_EFFICIENCY" not in efficiencies) == withheld
    assert ("TRANSFER_EFFICIENCY" not in efficiencies) == withheld

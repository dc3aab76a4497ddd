"""--waits on traces that are cut, narrowed or wrongly timed: an answer, and how far to trust it."""

import pytest

from support.generator import mktrace
from support.legacy_csv import profile
from support.mpi_program import Call, Message, Program, blocking, random_program
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run


def summary(trace, *options):
    result = run("otfprofile", "--summary", "--notex", "--waits", *options, trace)
    return " ".join(result.stdout.split())


def assert_waits_fit_their_calls(csv):
    waited = {}
    for (process, function, _), (count, time) in csv.waits.items():
        assert count > 0 and time > 0
        waited[process, function] = waited.get((process, function), 0) + time
    assert waited
    for key, time in waited.items():
        assert time <= csv.functions[key][2] * (1 + 1e-8), key


@needs_otf2
def test_receives_that_never_complete():
    trace = sample("recorded/ez-ring-nonblocking")
    csv = profile(trace, "--waits")
    assert "800 sends are unmatched" in csv.stderr
    assert "800 non-blocking receives have no record of their completion" in csv.stderr
    assert {key[2] for key in csv.waits} == {"WAIT_NXN"}
    assert "Some communication could not be matched" in summary(trace)


def test_a_killed_run():
    assert_waits_fit_their_calls(profile(sample("recorded/vt-ring-killed"), "--waits", status=2))


def test_chosen_processes():
    """In a ring of eight, each of the two swaps 100 messages with one that is not read."""
    csv = profile(sample("recorded/vt-ring-a"), "--waits", "--processes", "1,2", "--strict")
    assert "200 messages are unmatched because their peers were left out" in csv.stderr
    assert "100 collective calls lack the records of some members" in csv.stderr
    assert {key[0] for key in csv.causes} == {"Process 0", "Process 1"}


def test_a_shrunk_trace():
    run("otfshrink", "-i", mktrace("-w", "waits", "-p", 4, "-n", 2).master, "-o", "small",
        "-m", "1,4")
    csv = profile("small.otf", "--waits")
    assert "8 messages are unmatched because their peers were left out" in csv.stderr
    assert csv.waits["Process 1", "MPI_Recv", "LATE_SENDER"] == (2, 2 * 40000 / 2.5e9)


@pytest.mark.parametrize("form", ["otf", "otf2"])
def test_an_interval_keeps_the_right_partners(form):
    """At 100, a message is in flight, and only one of the two has made the first reduction."""
    csv = Program({
        1: [blocking("MPI_Send", 0, 1, Message(True, 2)), Call("MPI_Reduce", 1, 2, root=2),
            blocking("MPI_Send", 150, 151, Message(True, 2)), Call("MPI_Reduce", 170, 171, root=2),
            blocking("MPI_Send", 400, 401, Message(True, 2))],
        2: [Call("f", 0, 110), blocking("MPI_Recv", 110, 111, Message(False, 1)),
            Call("MPI_Reduce", 111, 112, root=2), blocking("MPI_Recv", 120, 151, Message(False, 1)),
            Call("MPI_Reduce", 160, 171, root=2),
            blocking("MPI_Recv", 171, 401, Message(False, 1))],
    }).analyse(form, "--time", "0.1:0.3", "--strict")
    assert csv.waits == {("P2", "MPI_Recv", "LATE_SENDER"): (2, 0.03 + 0.129),
                         ("P2", "MPI_Reduce", "EARLY_REDUCE"): (1, 0.01)}
    assert csv.stderr == ""


@pytest.mark.parametrize("interval, first, second", [
    ("0.02:", 0.03, 0.05), (":0.17", 0.05, 0.05), ("0.02:0.17", 0.03, 0.05)])
def test_an_interval_clips_a_wait(interval, first, second):
    trace = Program({1: [Call("MPI_Barrier", 0, 60), Call("MPI_Allreduce", 100, 200)],
                     2: [Call("MPI_Barrier", 50, 60), Call("MPI_Allreduce", 150, 200)],
                     }).write("otf")
    assert profile(trace, "--waits", "--time", interval).waits == {
        ("P1", "MPI_Barrier", "WAIT_BARRIER"): (1, first),
        ("P1", "MPI_Allreduce", "WAIT_NXN"): (1, second)}


@pytest.mark.parametrize("seed", range(6))
def test_no_wait_outlasts_its_call_in_any_interval(seed):
    trace = random_program(seed, 300, lost=0.1).write("otf")
    csv = profile(trace, "--waits", "--time", f"0.{seed}5:0.{seed + 3}")
    assert_waits_fit_their_calls(csv)
    assert 0 < sum(time for time, _ in csv.critical.values()) <= 0.25 + 1e-9


def test_waits_that_go_round_in_a_circle():
    """Each receives, before it sends, what the other sends afterwards."""
    trace = Program({me: [blocking("MPI_Recv", 0, 10, Message(False, other)),
                          blocking("MPI_Send", 20, 30, Message(True, other))]
                     for me, other in ((1, 2), (2, 1))}).write("otf")
    csv = profile(trace, "--waits")
    assert csv.waits == {(name, "MPI_Recv", "LATE_SENDER"): (1, 0.01) for name in ("P1", "P2")}
    assert sum(time for time, _ in csv.critical.values()) == pytest.approx(0.03)
    assert "2 messages are received before they are sent" in csv.stderr
    assert "Waits are no more exact than the clocks" in summary(trace)


def test_members_that_disagree():
    csv = profile(Program({1: [Call("MPI_Barrier", 0, 60)],
                           2: [Call("MPI_Allreduce", 50, 60)]}).write("otf"), "--waits")
    assert csv.waits == {}
    assert "2 collective calls differ in kind or root" in csv.stderr


def rounds(offset, stray=0):
    """Process 2's clock is OFFSET ahead, and in the first round STRAY more."""
    calls = {1: [], 2: []}
    for start in range(0, 5000, 1000):
        ahead = start + offset + (0 if start else stray)
        calls[1] += [blocking("MPI_Recv", start, start + 41, Message(False, 2)),
                     Call("MPI_Barrier", start + 41, start + 50)]
        calls[2] += [Call("solve", ahead, ahead + 40),
                     blocking("MPI_Send", ahead + 40, ahead + 41, Message(True, 1)),
                     Call("MPI_Barrier", ahead + 41, ahead + 50)]
    return Program(calls).write("otf")


def test_clocks_with_an_offset_are_aligned():
    right, shifted = profile(rounds(0), "--waits"), profile(rounds(700), "--waits")
    assert right.stderr == ""
    assert shifted.waits == {("P1", "MPI_Recv", "LATE_SENDER"): (5, 0.2)}
    assert shifted.causes == {("P2", "solve", "LATE_SENDER", "MPI_Recv"): 0.2}
    assert shifted.critical == right.critical
    assert shifted.messages["P2"][4] == 0.005
    assert "shifted them by up to 0.7 s" in shifted.stderr
    assert "5 messages are received before they are sent; shifting" in shifted.stderr


def test_one_stray_round_moves_no_clock():
    csv = profile(rounds(0, stray=700), "--waits")
    assert "shifted" not in csv.stderr
    assert "1 message is received before it is sent" in csv.stderr
    assert_waits_fit_their_calls(csv)

"""--waits gets the planted waits back from clocks that are offset, drift, bend or jump."""

import math
import random
import re
from collections import Counter

import pytest
from pytest import approx

from support.explaining import findings
from support.legacy_csv import profile
from support.mpi_program import Call, Message, Program, blocking
from support.paths import sample
from support.programs import run

STEPS, STEP, WORK, EXTRA, LATENCY = 80, 100_000, 60_000, 20_000, 300
RUN = STEPS * STEP
RANKS = range(1, 7)


@pytest.mark.parametrize("case, seconds", [("clock-drift", 0.18), ("clock-offset-pairs", 0.06)])
def test_innocent_ranks_are_not_blamed(case, seconds):
    csv = profile(sample(f"cases/{case}"), "--waits", "--strict")
    assert sum(time for _, time in csv.waits.values()) == approx(seconds, rel=0.005)
    assert sum(csv.delays["Process 1", "work"]) == approx(seconds, rel=0.005)
    assert "corrected the clocks" in csv.stderr


def planted(shape, dice):
    """Rank 2 works longer in each step. Returns the program, and each rank's waiting."""
    calls, waited = {rank: [] for rank in RANKS}, Counter()
    groups = {"world": [list(RANKS)], "ring": [],
              "rows and columns": [[1, 2, 3], [4, 5, 6], [1, 4], [2, 5], [3, 6]]}[shape]
    for step in range(STEPS):
        start = step * STEP
        now = {rank: start + WORK + EXTRA * (rank == 2) + dice.randrange(200) for rank in RANKS}
        for rank in RANKS:
            calls[rank].append(Call("work", start, now[rank]))
        for number, members in enumerate(groups, 1):
            last = max(now[rank] for rank in members)
            for rank in members:
                waited[rank] += last - now[rank]
                begin, now[rank] = now[rank], last + LATENCY + dice.randrange(50)
                calls[rank].append(Call("MPI_Allreduce", begin, now[rank], communicator=number))
        for way in () if groups else (1, -1, 1, -1):
            entered = dict(now)
            for rank in RANKS:
                source, target = ((rank - 1 + side) % len(RANKS) + 1 for side in (-way, way))
                waited[rank] += max(entered[source] - entered[rank], 0)
                now[rank] = max(entered[source], entered[rank]) + LATENCY + dice.randrange(50)
                calls[rank] += [
                    blocking("MPI_Bsend", entered[rank], entered[rank], Message(True, target)),
                    blocking("MPI_Recv", entered[rank], now[rank], Message(False, source))]
    return Program(calls, groups), waited


def bend(kind, dice):
    offset, size = dice.randrange(3 * EXTRA), dice.choice([-1, 1]) * dice.uniform(0.5, 2) * EXTRA
    place = dice.uniform(0.2, 0.8)
    error = {"offset": lambda part: 0, "drift": lambda part: size * part,
             "curve": lambda part: size * math.sin(5 * part + 6 * place),
             "kink": lambda part: 2 * size * abs(part - place),
             "jump": lambda part: abs(size) * (part * STEPS > round(place * STEPS) + 0.1)}[kind]
    return lambda time: round(time + 4 * EXTRA + offset + error(time / RUN))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["offset", "drift", "curve", "kink", "jump"])
@pytest.mark.parametrize("shape", ["world", "rows and columns", "ring"])
def test_bent_clocks(shape, kind, seed):
    dice = random.Random(f"{shape} {kind} {seed}")
    program, waited = planted(shape, dice)
    for rank in RANKS:
        clock = bend(kind if seed or rank in (1, 5) else "offset", dice)
        for call in program.calls[rank]:
            call.begin, call.end = clock(call.begin), clock(call.end)
    csv = program.analyse("otf", "-j", 1 + seed)
    assert "corrected the clocks" in csv.stderr
    found = Counter()
    for (process, *_), (_, time) in csv.waits.items():
        found[int(process[1:])] += time * 1000
    assert found.total() == approx(waited.total(), rel=0.05)
    for rank in RANKS:
        assert found[rank] == approx(waited[rank], abs=0.05 * STEPS * EXTRA)
    # A few violations may remain next to a bend.
    if kind in ("offset", "drift") or (shape == "world" and kind != "jump"):
        assert "inexact" not in csv.stderr


def test_a_trace_without_violations_is_left_as_it_is():
    """The ends of the collectives are 200 ticks apart, which a correction would change."""
    program, waited = planted("world", random.Random(1))
    for call in program.calls[3]:
        call.begin, call.end = call.begin - 200 + STEP, call.end - 200 + STEP
    for rank in set(RANKS) - {3}:
        for call in program.calls[rank]:
            call.begin, call.end = call.begin + STEP, call.end + STEP
    csv = program.analyse("otf")
    assert csv.stderr == ""
    assert csv.waits["P3", "MPI_Allreduce", "WAIT_NXN"][1] == approx(
        (waited[3] + 200 * STEPS) / 1000)


def ahead(lag):
    """Rank 2 is always last. Each end of a collective on rank 1 is LAG(step) late."""
    program, _ = planted("world", random.Random(1))
    for step, call in enumerate(program.calls[1][1::2]):
        call.end += lag(step)
    return program.write("otf")


@pytest.mark.parametrize("option", ["--waits", "--explain"])
def test_a_clock_that_breaks_no_order_is_suspected(option):
    program, _ = planted("world", random.Random(1))
    for rank in 1, 3, 4:
        for call in program.calls[rank]:
            call.begin, call.end = call.begin + EXTRA // 2, call.end + EXTRA // 2
    found = findings(program.write("otf"), option)
    assert found[0].startswith("Load imbalance in work: P2")
    seconds = re.search(r"clocks may be ahead\. Then ([\d,]+) s that count", found[1])[1]
    assert int(seconds.replace(",", "")) == approx(3 * STEPS * EXTRA / 2 / 1000, rel=0.02)
    assert "ideal network" not in " ".join(found)


def test_ranks_that_leave_late_by_chance_have_no_suspect_clock():
    dice = random.Random(2)
    trace = ahead(lambda step: dice.randrange(EXTRA // 4, 9 * EXTRA // 10))
    assert "clock" not in " ".join(findings(trace, "--explain"))
    trace = ahead(lambda step: 3 * EXTRA // 4 * (step % 10 < 7))
    assert "clock" not in " ".join(findings(trace, "--explain"))
    trace = ahead(lambda step: 3 * EXTRA // 4)
    assert "clocks may be ahead" in findings(trace, "--explain")[1]


def test_what_remains_is_stated():
    """One barrier of five is left 7 ms early, and the reductions forbid a shift. So much of each
    of the ten waits is in doubt."""
    calls = {1: [], 2: []}
    for at in range(0, 500, 100):
        calls[1] += [Call("MPI_Barrier", at, at + (43 if at == 200 else 50)),
                     Call("MPI_Allreduce", at + 90, at + 90)]
        calls[2] += [Call("MPI_Barrier", at + 50, at + 50), Call("MPI_Allreduce", at + 60, at + 90)]
    trace = Program(calls).write("otf")
    result = run("otfprofile", trace, "--waits", "--summary", "--notex")
    assert "1 collective or synchronisation ends before" in result.stderr
    assert "up to 70.0 ms of them are in doubt" in " ".join(result.stdout.split())
    assert "7 ticks before P2" in run("otfdump", "--check", trace, status=None).stdout

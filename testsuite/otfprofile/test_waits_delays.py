"""Delay costs follow every wait back to work."""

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
from support.tiny_trace import call, receive, send, write_trace


def section(trace, key="waits"):
    run("otfprofile", trace, "--waits", "--json", "--notex")
    sections = json.loads(Path("result.json").read_text())["report"]["sections"]
    return next(section for section in sections if section["key"] == key)


@pytest.mark.parametrize("latency", [0, 1])
def test_a_chain_goes_back_to_its_start(latency):
    """Without latency, all waits end at the same tick."""
    calls = {4: [Call("read", 0, 100), blocking("MPI_Send", 100, 100, Message(True, 2))]}
    for step, (before, me, after) in enumerate([(4, 2, 3), (2, 3, 1), (3, 1, None)], 1):
        done = 100 + step * latency
        calls[me] = [blocking("MPI_Recv", 0, done, Message(False, before)),
                     *([blocking("MPI_Send", done, done, Message(True, after))] if after else [])]
    csv = Program(dict(sorted(calls.items()))).analyse("otf")
    transfers = {("P2", "MPI_Recv"): (0.001, 0.001), ("P3", "MPI_Recv"): (0.001, 0)}
    assert csv.delays == {("P4", "read"): (0.1, 0.2), **(transfers if latency else {})}
    assert "\n\nDELAY;Process;Function;Direct (s);Indirect (s)\n" in csv.text


def test_work_that_made_nobody_late_gets_no_share():
    """The second round is late only because P2 waited for P3; "pack" is no longer than "other"."""
    csv = Program({
        1: [blocking("MPI_Recv", 0, 10, Message(False, 2)), Call("other", 10, 110),
            blocking("MPI_Recv", 110, 610, Message(False, 2))],
        2: [Call("parse", 0, 10), blocking("MPI_Send", 10, 10, Message(True, 1)),
            Call("pack", 10, 110), blocking("MPI_Recv", 110, 610, Message(False, 3)),
            blocking("MPI_Send", 610, 610, Message(True, 1))],
        3: [Call("parse", 0, 10), Call("pack", 10, 110), Call("solve", 110, 610),
            blocking("MPI_Send", 610, 610, Message(True, 2))]}).analyse("otf")
    assert csv.delays == {("P2", "parse"): (0.01, 0), ("P3", "solve"): (0.5, 0.5)}


def test_the_report_names_the_call_path_with_the_excess():
    main, even, uneven, kernel, sends, receives = range(1, 7)

    def work(extra):
        return [*call(even, 0, 500, *call(kernel, 0, 500)),
                *call(uneven, 500, 510 + extra, *call(kernel, 500, 510 + extra))]

    trace = write_trace(
        {1: call(main, 0, 600, *work(0), *call(receives, 510, 551, receive(551, 2, 8))),
         2: call(main, 0, 600, *work(40), *call(sends, 550, 551, send(550, 1, 8)))},
        dict(enumerate(["main", "even", "uneven", "kernel", "MPI_Send", "MPI_Recv"], 1)))
    table, = (table for table in section(trace)["tables"] if table["key"] == "delay_costs")
    assert table["rows"] == [["kernel < uneven < main", "P2 (id 2)", 0.04, 0.04, 0]]


@needs_otf2
def test_the_results_are_saved_and_open_again():
    from support.tiny_archive import tables

    saved = tables(sample("recorded/vt-masterworker"), "--waits")
    waited = sum(row["ticks"] for row in saved["waits"])
    assert sum(row["direct"] + row["indirect"] for row in saved["delay_costs"]) == waited
    assert sum(row["ticks"] for row in saved["wait_causes"]) == waited
    top = max(saved["delay_costs"], key=lambda row: row["indirect"])
    assert saved["processes"][top["process"]]["id"] == 6
    assert saved["functions"][saved["paths"][top["path"]]["function"]]["name"] == "compute"
    assert saved["critical_path"] and saved["unsearched"]
    assert "MPI_Barrier" in run("otfdisplay", "-functions", "result.json").stdout


def test_a_master_with_many_functions_is_compared_with_each_worker():
    """The master does in "shared" half of what a worker does."""
    functions = {1: "MPI_Send", 2: "MPI_Recv", 3: "shared", 4: "own",
                 **{number: f"f{number}" for number in range(5, 305)}}
    csv = profile(write_trace({
        1: [*(event for number in range(5, 305) for event in call(number, 0, 0)), *call(3, 0, 20),
            *call(2, 20, 101, receive(101, 2, 8))],
        2: [*call(3, 0, 40), *call(4, 40, 100), *call(1, 100, 101, send(100, 1, 8))]}, functions),
        "--waits")
    assert csv.delays == {("P2", "shared"): (0.02, 0), ("P2", "own"): (0.06, 0)}


@needs_otf2
@pytest.mark.parametrize("trace, scalasca", [
    ("sp-phases", {"push": 1.367, "read_input": 0.900}),
    ("sp-window", {"work": 0.300, "read_input": 0.300}),
    ("sp-hybrid", {"stencil": 0.922 + 0.217})])
def test_costs_agree_with_scalasca(trace, scalasca):
    """It takes waiting for a lock as work, which gets a part of what is the stencil's here."""
    csv, costs = profile(sample(f"recorded/{trace}"), "--waits"), Counter()
    for (_, function), row in csv.delays.items():
        costs[function] += sum(row)
    assert {name: costs[name] for name in scalasca} == approx(
        scalasca, rel=0.1 if trace == "sp-hybrid" else 0.01)
    assert costs.total() == approx(sum(time for _, time in csv.waits.values()))


def test_one_slow_worker_costs_everyone():
    """It computes 0.4 s longer than the others, which holds up at least the eight other workers."""
    trace = sample("recorded/vt-masterworker")
    assert sum(profile(trace, "--waits").delays["Process 5", "compute"]) > 0.4 * 8
    text = " ".join(section(trace)["paragraphs"])
    assert "The costliest delay is compute on Process 5 (id 6)" in text
    assert "That makes Process 0 (id 1) late" in text


def test_waiting_that_no_work_accounts_for():
    trace = Program({process: [Call("MPI_Barrier", 0, leaves), Call("MPI_Allreduce", leaves, 100)]
                     for process, leaves in ((1, 10), (2, 90))}).write("otf")
    assert profile(trace, "--waits").delays == {("P2", "MPI_Barrier"): (0.08, 0)}
    assert "No work of the program accounts for 100" in " ".join(section(trace)["paragraphs"])

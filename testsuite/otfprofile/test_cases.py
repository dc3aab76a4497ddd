"""The hand-made traces in traces/cases, with answers worked out from their events."""

import re
from pathlib import Path

import pytest

from support import profile, run, sample


def case(name, *options, **how):
    return profile(sample(f"cases/{name}"), *options, **how)


def rows(process="P1", **functions):
    return {(process, function): numbers for function, numbers in functions.items()}


MAIN, F = (1, 0.7, 1), (1, 0.3, 0.3)

SOUND = {
    "big-time": rows(main=(1, 7, 10), f=(1, 3, 3)),
    "local-defs": rows(main=MAIN, read=F) | rows("P2", main=MAIN, write=F),
    "precision": rows(main=(1, 2e-09, 3600), f=(1, 3600, 3600)),
    "recursion": rows(main=(1, 0.2, 1), f=(3, 0.8, 0.8)),
    "shared-stream": rows(main=MAIN, f=F) | rows("P2", main=(1, 0.8, 0.9), f=(1, 0.1, 0.1)),
    "threads": (rows(main=MAIN, f=F) | rows("P2", main=MAIN, f=F)
                | rows("P1:1", main=(1, 0, 0.2), f=(1, 0.2, 0.2))
                | rows("P2:1", main=(1, 0, 0.2), f=(1, 0.2, 0.2))),
}

# name: (status, the patterns that one line of the diagnostics must match, functions)
IMPERFECT = {
    "collective-orphan": (0, [r"t\.1\.events", "collective"], rows(main=(1, 1, 1))),
    "leave-mismatch": (0, [r"t\.1\.events"], rows(main=MAIN, f=(1, 0.1, 0.3), g=(1, 0.2, 0.2))),
    "leave-underflow": (0, [r"t\.1\.events", "leave"], rows(f=F)),
    "no-resolution": (0, [r"t\.0\.def", "resolution"],
                      rows(main=(1, 0.0007, 0.001), f=(1, 0.0003, 0.0003))),
    "undefined-function": (0, [r"t\.1\.events", r"t\.0\.def"],
                           rows(main=MAIN) | {("P1", "function 2"): F}),
    "undefined-process": (0, [r"t\.0\.def", "process"],
                          rows(main=MAIN, f=F) | rows("process 2", main=MAIN, f=F)),
    "unfinished": (0, [r"t\.1\.events", "open"],
                   rows(main=(1, 0.2, 0.9), f=(2, 0.4, 0.7), g=F)),
    "garbage-line": (2, [r"t\.1\.events:12: "], rows(main=(1, 0.6, 1), f=(2, 0.4, 0.4))),
    "missing-stream": (2, [r"t\.2\.events"], rows(main=MAIN, f=F)),
    "time-backwards": (2, [r"t\.1\.events", "backwards"], rows(main=(1, 1, 1), f=(1, 0, 0))),
    "truncated": (2, [r"t\.1\.events", "cut"], rows(main=(1, 0, 0.2), f=(3, 0.2, 0.2))),
}


@pytest.mark.parametrize("name", SOUND)
def test_sound_trace(name):
    result = case(name, "--strict")
    assert list(result.functions.items()) == list(SOUND[name].items())
    assert result.stderr == ""


@pytest.mark.parametrize("name", IMPERFECT)
def test_imperfect_trace_gives_a_profile_and_a_message(name):
    status, patterns, functions = IMPERFECT[name]
    result = case(name, status=status)
    lines = result.stderr.splitlines()
    assert result.functions == functions
    assert all(line.startswith("otfprofile: ") for line in lines)
    assert any(all(re.search(pattern, line) for pattern in patterns) for line in lines), lines


@pytest.mark.parametrize("name", IMPERFECT)
def test_strict_refuses_an_imperfect_trace(name):
    result = run("otfprofile", sample(f"cases/{name}"), "--csv", "--notex", "--strict", status=1)
    assert re.search(IMPERFECT[name][1][0], result.stderr)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name, culprit, statuses", [
    ("no-streams", "t.otf", {1}),
    ("empty", "t.1.events", {1, 2}),
])
def test_trace_without_events(name, culprit, statuses):
    result = run("otfprofile", sample(f"cases/{name}"), "--csv", "--notex", status=statuses)
    assert culprit in result.stderr
    assert Path("result.csv").exists() == (result.status == 2)


def test_nameless_function_gets_a_placeholder():
    assert case("name-empty").functions == rows(main=MAIN) | {("P1", "function 2"): F}


def test_equal_names_keep_their_own_rows():
    assert case("same-name").rows("FUNCTION") == [line.split() for line in [
        "rank main 1 0 0.5", "rank init 1 0.3 0.3", "rank init 1 0.2 0.2",
        "rank main 1 0 0.1", "rank init 1 0.1 0.1"]]


@pytest.mark.parametrize("name, process, functions", [
    ("names-csv", "node;0", ["a;b", "Größe_α", "x,y"]),
    ("names-long", "P1", ["solver::detail::multigrid_level<double>::smooth",
                          "solver::detail::multigrid_level<double>::restrict"]),
    ("names-tex-function", "P1", ["operator|", "a_b%c&d#e"]),
    ("names-utf8", "P1", ["λ_step", "x" * 31 + "ößer"]),
])
def test_names_are_raw(name, process, functions):
    table = case(name).functions
    for function, seconds in zip(functions, [0.1, 0.2, 0.3]):
        assert table[process, function] == (1, seconds, seconds)


@pytest.mark.parametrize("name, rates", [
    ("counter", {("P1", "main", "ops"): (114.285714, 380), ("P1", "f", "ops"): (1000, 1000)}),
    ("counter-after-leave",
     {("P1", "main", "ops"): (114.285714, 380), ("P1", "f", "ops"): (1000, 1000)}),
    ("counter-double", {("P1", "main", "joule"): (2, 2)}),
    ("counter-partial", {("P1", "f", "ops"): (1000, 1000)}),
])
def test_counters(name, rates):
    assert case(name).counters == rates


@pytest.mark.parametrize("name, expected", [
    ("collective-old", ["P1 ALL2ALL 1 1 8 8 0.2"]),
    ("collective-orphan", []),
    ("collective-unknown", ["P1 UNKNOWN 1 1 8 8 0.1"]),
    ("collectives", ["P1 BARRIER 1 1 0 0 0.1", "P1 ONE2ALL 1 0 8 0 0.1",
                     "P1 ALL2ONE 1 1 8 16 0.1", "P1 ALL2ALL 1 1 0 0 0.1",
                     "P2 BARRIER 1 1 0 0 0.05", "P2 ONE2ALL 0 1 0 8 0.3",
                     "P2 ALL2ONE 1 0 8 0 0.05", "P2 ALL2ALL 1 1 0 0 0.1"]),
])
def test_collectives(name, expected):
    assert case(name).rows("COLLOP") == [line.split() for line in expected]


@pytest.mark.parametrize("name, columns, expected", [
    ("matrix-idle-first", "P1;P2;P3;P4", ["P2;0;0;0;1", "P4;0;2;0;0"]),
    ("matrix-sparse-ids", "P10;P20;P30", ["P10;0;1;0", "P20;0;0;2", "P30;4;0;0"]),
    ("matrix-thread-ids", "P1;P2;P3;P4", ["P1;0;0;1;0", "P2;0;0;2;0", "P3;8;0;0;4", "P4;0;0;0;0"]),
    ("matrix-threads", "P1;P2;P1:1;P2:1",
     ["P1;0;1;0;0", "P2;0;0;0;4", "P1:1;0;2;0;0", "P2:1;0;0;0;0"]),
    ("names-tex-process", "node_0 #1;50% R&D", ["node_0 #1;0;64", "50% R&D;64;0"]),
])
def test_matrices(name, columns, expected):
    result = case(name, "-M")
    assert [line for line in result.text.splitlines() if line.startswith("P2PCMS")] == [
        f"P2PCMS;{line};" for line in [f"Process;{columns}", *expected]]
    assert result.matrix("P2PCMC") == dict.fromkeys(result.matrix("P2PCMS"), 1)


def test_messages():
    result = case("messages", "-M", "-S")
    assert result.messages == {
        "P1": (6, 0, 458, 0, 0.17), "P2": (0, 3, 0, 201, 0), "P3": (0, 3, 0, 257, 0)}
    assert result.matrix("P2PCMS") == {("P1", "P2"): 201, ("P1", "P3"): 257}
    assert list(result.sizes.items()) == [
        (0, (1, 0, 0.02, 0.02, 0.02, 0.02, 0, 0, 0)),
        (1, (1, 1, 0, 0, 0, 0, 0, 0, 0)),
        (100, (2, 200, 0.05, 0.01, 0.04, 0.025, 2500, 10000, 4000)),
        (128, (1, 128, 0.1, 0.1, 0.1, 0.1, 1280, 1280, 1280)),
        (129, (1, 129, 0, 0, 0, 0, 0, 0, 0))]


def test_message_without_a_duration():
    assert case("messages-unmatched", "-S").sizes == {1000: (1, 1000, 0, 0, 0, 0, 0, 0, 0)}


def test_mean_duration_is_over_the_messages_that_have_one():
    assert case("size-mixed", "-S").sizes == {
        7: (2, 14, 0.01, 0.01, 0.01, 0.01, 700, 700, 700),
        100: (3, 300, 0.05, 0.01, 0.04, 0.025, 2500, 10000, 4000)}


def test_statistics_add_up_peers_and_operations():
    result = case("stat-peers", "--stat", "-M")
    assert result.functions == rows(f=(3, 0.3, 0.3))
    assert result.messages == {
        "P1": (4, 0, 310, 0, 0), "P2": (0, 3, 0, 300, 0), "P3": (0, 1, 0, 10, 0)}
    assert result.matrix("P2PCMC") == {("P1", "P2"): 3, ("P1", "P3"): 1}
    assert result.collectives == {("P1", "ALL2ALL"): (3, 3, 116, 116, 0)}

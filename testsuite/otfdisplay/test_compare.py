"""Several inputs: sums and comparisons."""

import pytest

from support import call, mktrace, run, sample, write_trace
from support.display import display, flat_run, lines, rows, save, ticks
from support.needs import needs_otf2


@pytest.fixture
def runs():
    """They differ in ids, timer and process count."""
    return (flat_run("old", {"same": [400], "grows": [100], "goes": [50]}),
            flat_run("new", {"comes": [10_000], "grows": [75_000, 75_000], "same": [200_000]},
                     resolution=1_000_000, processes=2))


def test_inputs_are_summed(runs):
    assert lines("-metrics", "e.time:calls:processes:e.max", "-functions", *runs) == [
        "0.8;3;3;0.4;same", "0.4;5;3;0.15;grows", "0.05;1;1;0.05;goes", "0.02;2;2;0.01;comes",
        "0;3;3;0;main"]


@pytest.mark.parametrize("mode, expected", [
    ("on", ["e.time:old;e.time:new;name;status:new", "0.4;0.4;same;", "0.1;0.3;grows;",
            "0.05;;goes;vanished", ";0.02;comes;new"]),
    ("delta", ["e.time:old;e.time:new:delta;name;status:new", "0.1;0.2;grows;",
               "0.05;-0.05;goes;vanished", ";0.02;comes;new", "0.4;0;same;"]),
    ("ratio", ["e.time:old;e.time:new:ratio;name;status:new", "0.1;3;grows;",
               "0.05;0;goes;vanished", ";;comes;new", "0.4;1;same;"]),
])
def test_comparisons(runs, mode, expected):
    assert display("-format", "csv", "-compare", mode, "-metrics", "e.time", "-ignore", "main",
                   "-functions", *runs).splitlines() == expected


def test_more_inputs_than_processes():
    trace = flat_run("t", {"f": [1]})
    assert lines("-metrics", "calls", "-calltree", *[trace] * 200) == ["200;main;0", "200;f;1"]


def test_other_views_compare_too(runs):
    assert "1;3;grows;;1" in lines("-compare", "delta", "-metrics", "calls", "-calltree", *runs)
    assert lines("-compare", "on", "-metrics", "calls", "-sort", "name", "-processes", *runs) == [
        "4;5;P1;", ";5;P2;new"]
    assert "vanished" in display("-compare", "on", "-functions", *runs)


def test_columns_carry_what_tells_inputs_apart():
    first, second = (flat_run(f"{name}/run/t", {"f": [1]}) for name in ("x", "y"))
    words = "-compare", "on", "-metrics", "calls", "-functions"
    assert list(rows(*words, first, second)[0])[:2] == ["calls:x", "calls:y"]
    assert list(rows(*words, first, first)[0])[:2] == ["calls:t#1", "calls:t#2"]


def test_equal_names_are_matched_by_their_source_file():
    def written(stem, files, durations):
        return write_trace(
            {1: call(1, 0, durations[0]) + call(2, 50, 50 + durations[1])}, stem=stem,
            definitions=[record for id, file in enumerate(files, 1) for record in (
                f'DSF{id}NM"{file}"', f"DS{id}F{id}LN1", f'DF{id}G1NM"init"X{id}')])

    assert ticks("e.time", "-compare", "on", "-functions", written("a", ["x.c", "y.c"], [1, 20]),
                 written("b", ["y.c", "x.c"], [21, 2])) == ["20;21;init;", "1;2;init;"]
    assert ticks("e.time", "-compare", "on", "-focus", "init", "-functions", "a.otf",
                 flat_run("bare", {"init": [22]})) == ["21;22;init;"]


@needs_otf2
def test_formats_may_differ():
    for kind in "otf", "otf2":
        mktrace("-p", 2, "-n", 3, "-F", kind, stem=f"{kind}/t")
    found = rows("-compare", "delta", "-metrics", "e.time:calls", "-functions", "otf", "otf2")
    assert len(found) == 23
    assert {(row["e.time:otf2:delta"], row["calls:otf2:delta"], row["status:otf2"])
            for row in found} == {("0", "0", "")}


def ring(name):
    return sample(f"recorded/vt-ring-{name}")


@pytest.mark.parametrize("mode", ["on", "delta", "ratio"])
def test_the_slower_function_is_in_plain_view(mode):
    text = display("-compare", mode, "-functions", "-limit", 2, ring("a"), ring("slower"))
    assert "apply_boundary" in text and "vt-ring-slower" in text


def test_each_input_gets_one_line_of_warnings():
    saved = [save(sample("recorded/vt-ring-killed"), name) for name in ("a", "b")]
    assert len(run("otfdisplay", "-functions", saved[0], status=2).stderr.splitlines()) > 3
    told = run("otfdisplay", "-compare", "on", "-functions", *saved, status=2).stderr.splitlines()
    assert [line.split(": ")[1] for line in told] == ["a.json", "b.json"]
    assert all("'overview' lists" in line for line in told)


def test_a_name_that_fits_two_traces_gets_a_note():
    whole = flat_run("run/t", {"f": [5]}, processes=2)
    flat_run("run", {"f": [5]})
    assert "'run' also fits the trace run/t.otf" in run("otfdisplay", "-functions", "run",
                                                        whole).stderr

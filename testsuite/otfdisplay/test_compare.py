"""Several inputs: sums, comparisons and the regression gate."""

import pytest

from support import call, mktrace, receive, run, sample, send, write_trace
from support.display import display, flat_run, lines, refusal, rows, save, ticks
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


def offenders(*arguments, status=3):
    return [row["name"] for row in rows(*arguments, status=status)]


def test_the_gate_passes_noise_and_finds_the_regression():
    gate = "-fail-if", "e.time>20%"
    assert offenders(*gate, ring("a"), ring("b"), status=0) == []
    assert offenders(*gate, ring("b"), ring("a"), status=0) == []
    assert offenders(*gate, save(ring("a")), ring("b"), ring("slower")) == ["apply_boundary"]
    assert offenders("-ignore", "apply_*", *gate, ring("a"), ring("slower"), status=0) == []
    assert offenders("-focus", "smooth", *gate, ring("a"), ring("slower"), status=0) == []


@pytest.mark.parametrize("later, expected", [
    ({"big": [1080], "small": [100]}, []),
    ({"big": [1081], "small": [100]}, ["big"]),
    ({"big": [900], "small": [150]}, []),
    ({"big": [900], "small": [151]}, ["small"]),
    ({"big": [900], "small": [100], "fresh": [50]}, []),
    ({"big": [900], "small": [100], "fresh": [51]}, ["fresh"]),
    ({"big": [900], "small": [100], "MPI_Init": [90000]}, []),
])
def test_both_thresholds_must_be_exceeded(later, expected):
    reference = flat_run("a", {"big": [900], "small": [100], "MPI_Init": [5000]})
    assert offenders("-fail-if", "e.time>20%", reference, flat_run("b", later),
                     status=3 if expected else 0) == expected


def test_start_up_is_taken_out_of_its_callers():
    assert offenders("-fail-if", "i.time>1%", flat_run("a", {"f": [100], "MPI_Init": [1]}),
                     flat_run("b", {"f": [100], "MPI_Init": [900]}), status=0) == []


def test_counts_noise_and_several_gates():
    runs = (flat_run("a", {"many": [1] * 198, "few": [1]}),
            flat_run("b", {"many": [1] * 198, "few": [1] * 4}))
    assert lines("-fail-if", "calls > 10 %", *runs, status=3) == ["1;4;300;few;b;grown;calls>10%"]
    display("-noise", "5%:1.5%", "-fail-if", "calls>10%", *runs)
    assert offenders("-noise", "0%", "-fail-if", "e.time>20%", *runs) == ["few"]
    text = display("-fail-if", "calls>10%", "-fail-if", "e.time>20%", *runs, status=3)
    assert "FAILED calls>10%" in text and "Passed e.time>20%" in text


def test_a_regression_outranks_damage():
    damaged = sample("cases/truncated")
    display("-fail-if", "calls>10%", damaged, damaged, status=2)
    display("-fail-if", "calls>10%", damaged, flat_run("b", {"fresh": [1] * 9}), status=3)


def test_a_part_of_a_run_does_not_pass_in_silence():
    run("otfshrink", "-i", ring("a"), "-o", "small", "-l", "1-3")
    gate = "otfdisplay", "-fail-if", "calls>10%", ring("a")
    assert run(*gate, ring("b")).stderr == ""
    assert "only 3 of the run's 8 processes" in run(*gate, "small").stderr
    two = save(ring("b"), "two", "--processes", "1-2")
    assert "only 2 of the run's 8 processes" in run(*gate, two).stderr


def test_bad_gates(runs):
    assert "needs quotes" in refusal("-fail-if", "e.time", *runs)
    assert "needs quotes" in refusal("-fail-if", "e.time>20", *runs)
    assert "did you mean 'calls'" in refusal("-fail-if", "cals>1%", *runs)
    assert "no function 'absent'" in refusal("-focus", "main", "-focus", "absent", "-fail-if",
                                             "calls>1%", *runs)
    assert "only statistics" in refusal("-fail-if", "i.time>20%", ring("a"), ring("stat-only"))
    assert "two inputs" in refusal("-fail-if", "calls>1%", runs[0])


def late_sender(stem, delay):
    return write_trace({
        1: call(1, 0, 999, call(2, 10 + delay, 20 + delay, send(10 + delay, 2, 8))),
        2: call(1, 0, 999, call(3, 10, 30 + delay, receive(30 + delay, 1, 8))),
    }, {1: "main", 2: "MPI_Send", 3: "MPI_Recv"}, stem=stem)


def test_waits():
    first, second = late_sender("a", 100), late_sender("b", 300)
    saved = save(first, "saved", "--waits")
    for source in first, saved:
        assert ticks("ei.wait", "-sort", "i.wait", "-functions", source) == [
            "100;100;MPI_Recv", "0;100;main", "0;0;MPI_Send"]
    assert ticks("wait", "-compare", "delta", "-fsingle", "MPI_Recv", saved, second) == [
        "100;200;MPI_Recv;"]
    assert offenders("-fail-if", "wait>50%", saved, second) == ["MPI_Recv"]
    assert ticks("calls", "-functions", "-metrics", "wait", "-sort", "wait", "-processes",
                 first)[-2:] == ["100;P2", "0;P1"]


def test_waits_must_grow_by_a_share_of_the_time():
    gate = "-fail-if", "wait>20%"
    assert offenders(*gate, ring("a"), ring("b"), status=0) == []
    assert offenders(*gate, ring("b"), ring("a"), status=0) == []
    # 5 % of twice 999 ticks is 99.9.
    assert offenders(*gate, late_sender("a", 0), late_sender("b", 99), status=0) == []
    assert offenders(*gate, late_sender("a", 0), late_sender("c", 100)) == ["MPI_Recv"]


def test_a_profile_saved_without_waits_says_so():
    saved = save(late_sender("a", 100))
    assert "saved without wait states" in refusal("-metrics", "wait", "-functions", saved)
    assert "saved without wait states" in refusal("-fail-if", "wait>1%", saved, saved)

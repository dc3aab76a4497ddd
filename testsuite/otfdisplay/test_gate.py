"""fail-if: the regression gate."""

import json

import pytest

from support import call, receive, run, sample, send, write_trace
from support.display import display, flat_run, lines, refusal, rows, save, stepped_run, ticks
from support.needs import needs_otf2

RERUN_GATES = [word for gate in ("e.time>20%", "wait>20%", "imbalance>20%", "runtime>10%",
                                 "calls>1%") for word in ("-fail-if", gate)]


def ring(name):
    return sample(f"recorded/vt-ring-{name}")


def many(stem, duration, calls=1):
    """No function of these has 5 % of the time."""
    return flat_run(stem, {f"f{index}": [duration] * calls for index in range(40)})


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
    names = [row["name"] for row in rows("-functions", damaged, status=2)]
    display("-fail-if", "calls>10%", damaged, flat_run("b", {name: [1] * 9 for name in names}),
            status=3)


def test_a_part_of_a_run_does_not_pass_in_silence():
    run("otfshrink", "-i", ring("a"), "-o", "small", "-l", "1-3")
    gate = "otfdisplay", "-fail-if", "calls>10%", ring("a")
    assert run(*gate, ring("b")).stderr == ""
    assert "use 'select 1-3'" in run(*gate, "small", status=1).stderr
    assert "only 3 of the run's 8 processes" in run(gate[0], "-select", "1-3", *gate[1:],
                                                    "small").stderr
    two = save(ring("b"), "two", "--processes", "1-2")
    assert "only a part of its run" in run(*gate, two, status=1).stderr
    assert "only a part of its run" in refusal("-changes", two, ring("a"))


def test_a_shrunk_run_is_weighed_by_its_clusters():
    """Four equal processes take 100 ms, and then 130 ms."""
    whole = flat_run("a", {"f": [100]}, processes=4)
    run("otfprofile", "--notex", "-s", "small", flat_run("b", {"f": [130]}, processes=4))
    assert len(rows("-processes", "small")) == 1
    assert lines("-fail-if", "e.time>20%", whole, "small", status=3) == [
        "0.4;0.52;30;f;small;grown;e.time>20%"]
    assert lines("-fail-if", "e.time>20%", whole, save("small"), status=3)[0].startswith("0.4;0.52")
    display("-fail-if", "calls>1%", "-fail-if", "e.time>1%", "small", "b")


def test_a_cut_run_is_refused_beside_a_whole_one():
    """Half of the slower run takes less time than the whole reference."""
    whole, slower = flat_run("a", {"f": [10] * 10}), flat_run("b", {"f": [13] * 10})
    for trace, name in (whole, "cut-a"), (slower, "cut-b"):
        run("otfshrink", "-i", trace, "-o", name, "--time", ":65ms")
    for cut in "cut-b", save("cut-b"):
        for inputs in (whole, cut), (cut, whole):
            assert "was cut by otfshrink" in refusal("-fail-if", "runtime>10%", *inputs)
    assert offenders("-fail-if", "percall>10%", "cut-a", "cut-b") == ["f"]
    assert "does less but takes no longer" in display("-fail-if", "runtime>10%", "cut-a", "cut-b")


VERDICTS = ["-fail-if", "runtime>10%"], ["-changes"], ["-scaling"], ["-predict", 8]


@pytest.mark.parametrize("options", [
    ["--time", ":40ms"], ["--time", "10ms:65ms"], ["--time", ":65ms", "--weight", 2],
    ["--time", ":65ms", "--min-duration", "5ms"], ["--time", ":65ms", "--ignore", "f"],
    ["--min-duration", "5ms"]])
def test_unlike_cuts_are_refused(options):
    run("otfshrink", "-i", flat_run("a", {"f": [10] * 10}), "-o", "cut-a", "--time", ":65ms")
    run("otfshrink", "-i", flat_run("b", {"f": [13] * 10}), "-o", "cut-b", *options)
    for view in VERDICTS:
        assert "does not keep the same time and calls" in refusal(*view, "cut-a", "cut-b")


def test_cuts_are_compared_in_seconds():
    for stem, rate, length in ("a", 10_007, 100), ("b", 20_011, 260):
        run("otfshrink", "-i", flat_run(stem, {"f": [length] * 10}, rate), "-o", f"cut-{stem}",
            "--time", "13ms:", "--min-duration", "1ms")
    assert offenders("-fail-if", "e.time>10%", "cut-a", "cut-b") == ["f"]
    run("otfshrink", "-i", "a", "-o", "all", "--max-size", "1MB")
    assert offenders("-fail-if", "e.time>10%", "all", "b") == ["f"]


def test_a_saved_part_is_compared_only_with_the_same_part():
    whole, slower = (stepped_run(stem, [{"f": length}] * 2, 20)
                     for stem, length in (("a", 10), ("b", 13)))
    first_ten = save(whole, "ten", "--iterations", ":10")
    for options in ["--iterations", "1:5"], ["--time", "0:0.6"], ["--phase", "loop"]:
        part = save(slower, "part", *options)
        for view in VERDICTS:
            for inputs in (whole, part), (part, save(whole)), (first_ten, part):
                assert "holds only a part of its run (--" in refusal(*view, *inputs)
    text = display("-fail-if", "runtime>10%", first_ten,
                   save(slower, "part", "--iterations", "1:10"), status=3)
    assert "+30.0 %" in text and "(--iterations 1:10)" in text and "no longer" not in text
    assert offenders("-fail-if", "percall>10%", save(whole, "early", "--time", ":630ms"),
                     save(slower, "part", "--time", "0:0.63")) == ["f"]
    display("-fail-if", "runtime>10%", whole, save(slower, "all", "--time", "0:"), status=3)


@pytest.mark.parametrize("option", ["--phases", "--explain"])
def test_an_interval_is_saved_as_such_beside_its_phases(option):
    trace = stepped_run("a", [{"f": 10}] * 2, 20)
    short, long = (save(trace, stem, option, "--time", interval)
                   for stem, interval in (("short", ":0.6"), ("long", ":0.7")))
    assert "(--time 0:0.7)" in refusal("-fail-if", "runtime>10%", long, short)


def test_a_part_that_the_first_release_saved():
    whole = flat_run("a", {"f": [10] * 10})
    part = save(whole, "part", "--time", ":50ms")
    saved = json.loads(part.read_text())
    del saved["writer"]
    place = saved["trace"]["columns"].index("part")
    del saved["trace"]["columns"][place], saved["trace"]["rows"][0][place]
    old = part.with_stem("old")
    old.write_text(json.dumps(saved))
    assert "holds only a part of its run" in refusal("-fail-if", "runtime>10%", whole, old)
    display("-fail-if", "runtime>10%", old, part)


def test_a_verdict_on_a_damaged_run_says_so():
    runs = flat_run("a", {"f": [10]}, processes=2), flat_run("b", {"f": [10]}, processes=2)
    gate = "-format", "markdown", "-fail-if", "runtime>10%"
    assert "damaged" not in display(*gate, *runs)
    events = runs[1].with_name("b.2.events")
    events.write_bytes(events.read_bytes()[:-1])
    assert "b is damaged" in display(*gate, *runs, status=2)


def test_bad_gates():
    runs = flat_run("a", {"f": [1]}), flat_run("b", {"f": [1]})
    assert "needs quotes" in refusal("-fail-if", "e.time", *runs)
    complaint = refusal("-fail-if", "e.time>20", *runs)
    assert "'e.time>20%'" in complaint and "shell" not in complaint
    assert "nothing to judge" in refusal("-ignore", "*", "-fail-if", "calls>1%", *runs)
    assert "after the 2 references" in refusal("-references", 2, "-fail-if", "calls>1%", *runs)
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


@pytest.mark.parametrize("pair", [
    ("vt-ring-a", "vt-ring-b"),
    pytest.param(("sp-coupled", "sp-coupled-again"), marks=needs_otf2)])
def test_reruns_pass_in_both_directions(pair):
    first, second = (sample(f"recorded/{name}") for name in pair)
    assert display(*RERUN_GATES, first, second).count("Passed") == 5
    assert display(*RERUN_GATES, second, first).count("Passed") == 5


@pytest.mark.parametrize("pair", [
    ("vt-ring-a", "vt-ring-slower"),
    pytest.param(("sp-coupled", "sp-coupled-balance-fluid"), marks=needs_otf2)])
def test_slower_runs_fail_by_their_run_time(pair):
    first, second = (sample(f"recorded/{name}") for name in pair)
    assert offenders("-fail-if", "runtime>10%", save(first), second) == ["<Total>"]
    assert offenders("-fail-if", "runtime>10%", second, first, status=0) == []


def test_the_run_time_leaves_start_up_out():
    def written(stem, start_up, work):
        return flat_run(stem, {"MPI_Init": [start_up], "f": [work], "MPI_Finalize": [start_up]})

    reference = written("a", 10, 100)
    display("-fail-if", "runtime>2%", reference, written("b", 900, 102))
    assert lines("-unit", "ticks", "-fail-if", "runtime>2%", reference, written("c", 1, 103),
                 status=3) == ["100;103;3;<Total>;c;grown;runtime>2%"]
    display("-noise", "3%", "-fail-if", "runtime>2%", reference, "c")
    assert ticks("runtime", "-processes", reference) == ["100;P1"]


@pytest.mark.parametrize("metric", ["e.time", "i.time", "percall", "perprocess", "max", "runtime"])
def test_a_run_that_is_slower_everywhere_fails(metric):
    gate = "-ignore", "main", "-fail-if", f"{metric}>20%", many("a", 100)
    [row] = rows(*gate, many("b", 135), status=3)
    assert (row["name"], float(row["growth"])) == ("<Total>", pytest.approx(35))
    assert rows(*gate, many("c", 120)) == []


def test_the_total_of_a_count_is_tested():
    gate = "-noise", "5%", "-fail-if", "calls>20%"
    assert offenders(*gate, many("a", 1, calls=4), many("b", 1, calls=6)) == ["<Total>"]


def test_fewer_cheap_calls_are_no_regression_per_call():
    display("-fail-if", "percall>20%", flat_run("a", {"big": [100], "cheap": [1] * 50}),
            flat_run("b", {"big": [100], "cheap": [1]}))


def test_a_pass_says_what_it_excused():
    runs = (flat_run("a", {"big": [900], "small": [60], "tiny": [40]}),
            flat_run("b", {"big": [900], "small": [90], "tiny": [60]}))
    text = display("-fail-if", "e.time>20%", *runs)
    assert "the total went from 1.00 s to 1.05 s (+5.0 %)" in text
    assert "excused as noise is that of small, from 60.0 ms to 90.0 ms (+50.0 %)" in text
    notes = json.loads(display("-format", "json", "-fail-if", "e.time>20%", *runs))["notes"]
    assert notes == text.splitlines()[1:]


def test_other_programs_are_refused():
    reference = flat_run("a", {"shared": [50], "own": [50]})
    display("-fail-if", "runtime>10%", reference, flat_run("b", {"shared": [50], "other": [50]}))
    unlike = flat_run("c", {"shared": [49], "other": [51]})
    for pair in (reference, unlike), (unlike, reference):
        assert "c.otf: only 49.0 % of its time" in refusal("-fail-if", "runtime>10%", *pair)
    assert offenders("-fail-if", "e.time>20%", reference,
                     flat_run("d", {"shared": [50], "own": [50], "fresh": [900]})) == ["fresh"]


def test_imbalance_must_cost_a_share_of_the_run_time():
    """The run takes 1000 ms. A process of two that takes 2x more lies x above the mean."""
    def written(stem, extra):
        return stepped_run(stem, [{"f": 1000 + extra}, {"f": 1000 - extra}], start_up=False)

    gate = "-focus", "f", "-fail-if", "imbalance>20%", written("a", 0)
    assert offenders(*gate, written("b", 50), status=0) == []
    assert offenders(*gate, written("c", 51)) == ["f"]


def test_waits_of_a_trace_of_mpi_alone_are_held_against_the_run_time():
    def written(stem, delay):
        return write_trace({
            1: call(1, 0, 1) + call(2, 10 + delay, 11 + delay, send(10 + delay, 2, 8))
            + call(4, 1001, 1002),
            2: call(1, 0, 1) + call(3, 10, 12 + delay, receive(12 + delay, 1, 8))
            + call(4, 1001, 1002),
        }, {1: "MPI_Init", 2: "MPI_Send", 3: "MPI_Recv", 4: "MPI_Finalize"}, stem=stem)

    assert offenders("-fail-if", "wait>20%", written("a", 5), written("b", 105), status=0) == []
    assert offenders("-fail-if", "wait>20%", "a", written("c", 106)) == ["MPI_Recv"]


@pytest.mark.parametrize("later, expected", [(160, []), (161, ["f"])])
def test_growth_must_exceed_the_spread_of_the_references(later, expected):
    """The mean is 120, and the spread 40."""
    runs = [flat_run(f"r{time}", {"f": [time]}) for time in (100, 140, 120, later)]
    assert offenders("-references", 3, "-fail-if", "e.time>10%", *runs,
                     status=3 if expected else 0) == expected


def test_references_that_agree_lower_the_noise_floor():
    first, second, later = (flat_run(stem, {"big": [900], "small": [time]})
                            for stem, time in (("a", 50), ("b", 51), ("c", 80)))
    display("-fail-if", "e.time>20%", first, later)
    assert offenders("-references", 2, "-fail-if", "e.time>20%", first, second, later) == ["small"]

"""Which calls -d finds irregular, and what it says of them. A tick is a millisecond by default."""

import json
import random
from pathlib import Path

import pytest

from support import mpi
from support.generator import mktrace
from support.needs import needs_latex, needs_mpi, tool
from support.paths import sample
from support.programs import run
from support.timed_calls import Call, calls, disp, read_markers, spiky, write_calls

QUIET = "No call stands out from the usual on its process."


def told(trace, *options):
    """The summary from the irregular calls on, as one line without rules and bars."""
    text = disp("info", trace, "--summary", *options).stdout
    words = text[text.index("Irregular calls"):text.index("Trace health")].split()[2:]
    return " ".join(word for word in words if not set(word) <= set("─█▉▊▋▌▍▎▏"))


def marked(trace, *options):
    disp("marker", trace, *options)
    return [(marker.process, marker.time) for marker in read_markers(trace)]


def table(key):
    """The rows of a table in result.json."""
    sections = json.loads(Path("result.json").read_text())["report"]["sections"]
    [found] = [item for section in sections for item in section["tables"] if item["key"] == key]
    return found["rows"]


def test_one_slow_call_is_named_with_process_time_and_path():
    text = told(write_calls(spiky("f", 1000, []), [Call("g", 1, spiky("f", 1000, [700]))]))
    assert "1 call works far longer than is usual on its process, and loses 390 ms." in text
    assert "f < g < main P2 (id 2) 7.00100 s 400 ms 10.0 ms" in text
    whole = " ".join(disp("info", Path("t.otf"), "--summary").stdout.split())
    assert "of f loses 390 ms: it takes 400 ms instead of 10.0 ms, on P2 (id 2) at 7.00 s." in whole
    assert "recur" not in text and "at once" not in text


@pytest.mark.parametrize("name", ["cases/disp-constant", "cases/disp-quartiles",
                                  "recorded/vt-ring-a", "recorded/vt-masterworker",
                                  "recorded/vt-recursion", "recorded/vt-pthreads"])
def test_nothing_stands_out_in_one_line(name):
    assert told(sample(name)).split(" Findings")[0] == QUIET


def test_a_process_that_is_always_slower_is_not_irregular():
    assert told(write_calls(*[calls("f", [10] * 50)] * 7, calls("f", [400] * 50))).startswith(QUIET)


def test_usual_is_judged_on_each_process():
    assert marked(write_calls(spiky("f", 50, [3]), calls("f", [400] * 50))) == [(1, 30)]


def test_wide_scatter_is_jitter():
    dice = random.Random(1)
    assert told(write_calls([
        *calls("uniform", (dice.randrange(1000) for _ in range(2000))),
        *calls("exponential", (int(dice.expovariate(0.01)) for _ in range(2000))),
        *calls("lognormal", (int(dice.lognormvariate(5, 0.5)) for _ in range(2000))),
        *calls("levels", (10 * 8 ** (index % 4) for index in range(2000)))])).startswith(QUIET)


@pytest.mark.parametrize("usual, long, resolution", [(1, 90, 10**6), (0, 3, 1000)])
def test_a_call_must_be_long_enough_to_matter(usual, long, resolution):
    work = spiky("f", 100, range(0, 100, 10), usual, long)
    assert marked(write_calls(work, work, resolution=resolution)) == []


def test_a_stray_interruption_is_jitter():
    trace = write_calls(spiky("f", 1000, [5], 1, 300), spiky("f", 1000, []), resolution=10**6)
    assert marked(trace) == []


def test_only_exclusive_time_counts():
    steps = [Call("step", 10, [call]) for call in spiky("f", 20, [4])]
    assert marked(write_calls(steps)) == [(1, 4 * 20 + 10)]


def test_recursion():
    nested = [Call("f", 10, [Call("f", 10, [call])]) for call in spiky("f", 20, [2])]
    assert marked(write_calls(nested)) == [(1, 2 * 30 + 20)]


def test_start_up_is_left_out():
    assert marked(write_calls([Call("MPI_Init", 1, spiky("f", 20, [4]))])) == []


def test_paths_are_judged_apart_only_on_request():
    trace = write_calls([Call("small", 0, calls("f", [10] * 90)),
                         Call("large", 0, calls("f", [400] * 10))])
    assert len(marked(trace)) == 10
    assert marked(trace, "--disp-mode", "per-call-path") == []


def test_ranked_by_time_lost_with_waiting_apart():
    trace = write_calls([*spiky("once", 50, [1], long=1000), *spiky("often", 50, [1, 9, 12, 40]),
                         *spiky("MPI_Recv", 50, [1], long=9000)])
    disp("info", trace, "--json")
    assert table("irregular_work") == [["often", 50, 4, 1, 1.56, 1.56],
                                       ["once", 50, 1, 1, 0.99, 0.99]]
    assert table("irregular_waiting") == [["MPI_Recv", 50, 1, 1, 8.99, 8.99]]
    assert table("worst_calls")[0] == ["once < main", "P1 (id 1)", 0.01, 1, 0.01]
    assert table("work_statistics")[0] == ["often", 0.01, 0.01, 0.01, 0.01, 0.4, 0.4, 0.4]
    assert [row for row in table("work_histogram_1") if row[1]] == [
        [pytest.approx(0.01), 46], [pytest.approx(0.3), 4]]


def test_counts_stay_exact_beyond_the_calls_that_are_kept():
    dice = random.Random(2)
    times = [dice.randrange(4000, 8000) if index % 7 == 0 else 100 for index in range(21000)]
    trace = write_calls(calls("f", times))
    assert "recur every 7 calls" in told(trace, "--json")
    [[_, count, irregular, _, lost, _]] = table("irregular_work")
    assert (count, irregular) == (21000, 3000)
    assert lost == pytest.approx((sum(times) - 100 * 21000) / 1000, rel=0.01)


def test_a_period_in_calls_and_time_and_all_processes_at_once():
    text = told(mktrace("-p", 4, "-n", 100, "-x", 10).master)
    assert "The slow calls of exchange_pack recur every 10 calls, or every 16.0 ms." in text
    assert "The slow calls of exchange_pack strike all its 4 processes at once." in text


def test_a_period_in_time_alone():
    work = []
    for count in 20, 45, 31, 50, 24, 38:
        work += [*spiky("f", count, [0]), Call("idle", 1000 - 390 - 10 * count)]
    assert "The slow calls of f recur every 1.00 s." in told(write_calls(work))


@pytest.mark.parametrize("slow", [[3, 20, 28, 61, 99, 150], range(50, 60)])
def test_scattered_calls_and_spells_have_no_period(slow):
    text = told(write_calls(spiky("f", 200, slow)))
    assert f"{len(slow)} calls work far longer" in text and "recur" not in text


def test_at_once_needs_every_process():
    early, late = spiky("f", 200, [10]), spiky("f", 200, [150])
    assert "at once" not in told(write_calls(early, early, late))
    assert "At 100 ms, slow calls of f strike all its 3 processes at once." in told(
        write_calls(early, early, early))
    assert "At 100 ms, slow calls of different functions strike all 2 processes" in told(
        write_calls(early, spiky("g", 200, [10])))


def test_slow_first_calls():
    assert "Only a process's first call of f is slow." in told(write_calls(spiky("f", 20, [0])))


def test_selection_of_time_and_processes():
    trace = write_calls(*[spiky("f", 100, [10, 80])] * 2)
    assert marked(trace, "--processes", 2, "--time", "0.2:") == [(2, 1190)]


@pytest.mark.parametrize("words, files", [
    (["-d"], ["result.tex"]), (["--notex", "--disp"], ["result.tex"]), (["-d", "--notex"], []),
    (["-d", "Filter,INFO"], ["result.filter", "result.tex"]),
    (["--disp=filter"], ["result.filter", "result.tex"]),
    (["--disp-reduction", 20, "--notex"], [])])
def test_the_word_after_the_option_is_its_list_or_the_trace(words, files):
    run("otfprofile", "--nopdf", *words, sample("cases/disp-outlier"))
    assert sorted(path.name for path in Path().iterdir()) == files


@pytest.mark.parametrize("words, message", [
    (["-d", ""], "'' is not a list of info, marker and filter"),
    (["--disp=info,markers"], "'info,markers' is not a list"),
    (["-d", "--disp-mode", "path"], "neither per-function nor per-call-path"),
    (["-d", "filter", "--disp-mode", "per-function"], "a filter is made from call paths"),
    (["-d", "--disp-reduction", 0], "1 to 99"), (["-d", "--disp-reduction", 100], "1 to 99"),
    (["-d", "--stat"], "cannot be used with --stat")])
def test_misuse(words, message):
    assert message in run("otfprofile", *words, sample("cases/disp-outlier"), status=1).stderr
    assert not list(Path().iterdir())


def test_statistics_alone_are_refused():
    error = disp("info", sample("recorded/vt-ring-stat-only"), status=1).stderr
    assert ".otf: has statistics but no events, which --disp needs" in error


def test_only_info_adds_pages():
    for name, words in ("plain", []), ("filter", ["-d", "filter"]):
        run("otfprofile", "--nopdf", "--csv", "-o", name, *words, sample("cases/disp-outlier"),
            env={"SOURCE_DATE_EPOCH": "0"})
    for suffix in "tex", "csv":
        assert Path(f"plain.{suffix}").read_text() == Path(f"filter.{suffix}").read_text()


@needs_latex
def test_the_pdf_has_charts_with_round_axes():
    run("otfprofile", "-d", "--pdf", sample("cases/disp-outlier"))
    text = " ".join(run(tool("pdftotext"), "-layout", "result.pdf", "-").stdout.split())
    for words in "spiky < main", "1 ms 10 ms 100 ms", "Calls of spiky by their time":
        assert words in text[text.index("Time lost in irregular work"):]


def outputs_of(launch, trace):
    launch("-d", "info,marker,filter", "--nopdf", trace, env={"SOURCE_DATE_EPOCH": "0"})
    paths = Path("result.tex"), Path("result.filter"), trace.with_suffix(".0.marker")
    contents = [path.read_bytes() for path in paths]
    paths[-1].unlink()
    return contents


@pytest.mark.threaded
def test_threads_change_nothing():
    trace = mktrace("-p", 6, "-n", 150, "-x", 20).master
    one, three = (outputs_of(lambda *words, **more: run("otfprofile", "-j", jobs, *words, **more),
                             trace) for jobs in (1, 3))
    assert one == three


@needs_mpi
def test_ranks_change_nothing():
    trace = mktrace("-p", 6, "-n", 150, "-x", 20).master
    assert outputs_of(lambda *words, **more: mpi.mpirun(3, *words, **more), trace) == outputs_of(
        lambda *words, **more: run("otfprofile", *words, **more), trace)


def test_work_in_the_same_iterations_on_all_ranks_is_periodic():
    def steps(*slow):
        return [Call("step", 1, [Call("solve", 20), Call("physics", 300 if index in slow else 10),
                                 Call("MPI_Allreduce", 1)]) for index in range(20)]

    text = told(write_calls(*[steps(3, 10)] * 3))
    assert "it is periodic and not irregular: physics." in text and "lose" not in text
    # An interval that holds one of them is judged by the whole run.
    for options in ["--iterations", "2:10"], ["--time", "0.05:0.6"]:
        text = told(write_calls(*[steps(3, 10, 17)] * 3), *options)
        assert "it is periodic and not irregular: physics." in text and "lose" not in text
    # Once is no recurrence, and one rank is not all.
    for processes in [steps(3)] * 3, [steps(3, 10), steps(), steps()]:
        text = told(write_calls(*processes))
        assert "far longer" in text and "periodic" not in text


def test_an_interval_that_begins_within_an_old_collective():
    """Such a record has a duration, and reaches into the interval from before it."""
    before = [Call("prepare", 10), Call("MPI_Bcast", 0, ["COP1C3b9aca00RT1S0R0D64"]),
              Call("rest", 100)]
    trace = write_calls([*before, *spiky("f", 100, [70]), *calls("g", [10] * 100)],
                        definitions=['DCO1NM"MPI_Bcast"Y2'])
    text = told(trace, "--time", "0.05:")
    assert "1 call works far longer than is usual on its process, and loses 390 ms." in text

"""The file that --html writes, and the data in it. These need no browser."""

import gettext
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import LegacyCsv, call, enter, leave, mktrace, mpi, run, sample, send, write_trace
from support.needs import needs_mpi, needs_otf2
from support.page import page_data, write_page
from support.paths import SOURCE

FUNCTIONS = {1: "main", 2: "solve", 3: "MPI_Send", 4: "MPI_Init"}


def fives(numbers):
    return {numbers[at]: numbers[at + 1:at + 5] for at in range(0, len(numbers), 5)}


def test_only_on_request():
    trace = sample("cases/recursion")
    run("otfprofile", trace, "--notex")
    run("otfprofile", trace, "--notex", "--html", "--nohtml")
    assert not list(Path().iterdir())
    run("otfprofile", trace, "--notex", "--html", "-o", "run")
    assert [path.name for path in Path().iterdir()] == ["run.html"]


def random_calls(chance, time):
    """Events with gaps of all sizes, and the stretches (begin, end, series) that they make."""
    events, stretches, stack = [], [], []
    for step in range(300):
        if stack and (step > 280 or len(stack) > 5 or chance.random() < 0.5):
            events.append(leave(time))
            stack.pop()
        elif step <= 280:
            stack.append(chance.choices(list(FUNCTIONS), [5, 5, 5, 1])[0])
            events.append(enter(time, stack[-1]))
        length = chance.randrange(2 ** chance.randrange(1, 20))
        if stack:
            series = "start-up" if 4 in stack else "MPI" if stack[-1] == 3 else "Application"
        else:
            series = "outside"
        stretches.append((time, time + length, series))
        time += length
    return [*events, *call(1, time, time)], stretches


@pytest.mark.parametrize("start, options", [
    (0, []), (123_456_789, []), (2**64 - 2**27, []), (77, ["--time", "1000.5:3000"])])
def test_bins_hold_the_time_of_each_group(start, options):
    chance = random.Random(start)
    processes = {process: random_calls(chance, start + (process - 1) * 999_999)
                 for process in (1, 2, 3)}
    trace = write_trace({process: events for process, (events, _) in processes.items()},
                        FUNCTIONS | {4: "MPI_Initialized"})  # start-up that may recur
    data = page_data(write_page(trace, *options))

    bins = data["bins"]
    edges = [start + edge for edge in bins["edges"]]
    width = edges[2] - edges[1]
    assert width.bit_count() == 1 and all(edge % width == 0 for edge in edges[1:-1])
    assert 512 <= len(edges) <= 1025
    last = max(events[-1][0] for events, _ in processes.values())
    assert (edges[0], edges[-1]) == ((start + 1_000_500, start + 3_000_000) if options
                                     else (start, last))

    names = [*(data["calls"]["groups"][group] for group in bins["groups"]),
             "", "outside", "start-up"]
    for index, (begin, end) in enumerate(zip(edges, edges[1:])):
        total = Counter()
        for _, stretches in processes.values():
            for first, after, series in stretches:
                if first < end and after > begin:
                    total[series] += min(end, after) - max(begin, first)
        assert [ticks[index] for ticks in bins["ticks"]] == [total[name] for name in names]


@pytest.mark.parametrize("name, options", [
    ("cases/big-time", []), ("cases/leave-mismatch", []), ("cases/shared-stream", []),
    ("cases/time-backwards", []), ("cases/unfinished", []), ("recorded/vt-recursion", []),
    ("recorded/vt-ring-killed", []), ("recorded/vt-pthreads", ["--time", "0.01:0.05"]),
])
def test_bins_add_up_to_the_csv(name, options):
    data = page_data(write_page(sample(name), *options, status=(0, 2)))
    seconds = sum(float(row[3]) for row in LegacyCsv("result.csv").rows("FUNCTION"))
    ticks = sum(map(sum, data["bins"]["ticks"])) - sum(data["bins"]["ticks"][-2])
    assert ticks / data["ticksPerSecond"] == pytest.approx(seconds)


@pytest.mark.threaded
def test_same_bytes_for_any_number_of_threads():
    trace = mktrace("-p", 13, "-n", 20).master
    pages = [write_page(trace, *options).read_bytes()
             for options in (["-j", 1], ["-j", 2], ["-j", 7, "-b", 4096])]
    assert pages[0] == pages[1] == pages[2]


@needs_mpi
def test_same_bytes_for_any_number_of_ranks(masterworker):
    mpi.mpirun(3, sample("recorded/vt-masterworker"), "--html", "--notex")
    assert Path("result.html").read_bytes() == masterworker.read_bytes()


@needs_otf2
def test_otf2_gives_the_generators_figures():
    trace = mktrace("-p", 3, "-n", 5, "-F", "otf2")
    calls = page_data(write_page(trace.stem))["calls"]
    assert {(process, calls["functions"][function]["name"]): figures[:3]
            for process, row in enumerate(calls["byFunction"], 1)
            for function, figures in fives(row).items()} == {
        (row.process, row.function): [row.calls, row.exclusive, row.inclusive]
        for row in trace.truth}


def test_threads_follow_their_process():
    trace = write_trace({process: call(1, 0, 10) for process in (1, 2, 3)}, FUNCTIONS,
                        definitions=['DP10001NM"T"PT1'])
    trace.write_text(trace.read_text() + "4:10001\n")
    Path("t.4.events").write_text("0\n*10001\nE1\n5\n*10001\nL\n5\n*10001\n")
    assert [part["id"] for part in page_data(write_page(trace))["parts"]] == [1, 0x10001, 2, 3]


def test_matrix_has_the_senders_that_were_not_read():
    data = page_data(write_page(sample("recorded/vt-ring-a"), "--processes", "2"))
    assert [part["id"] for part in data["parts"]] == [2]
    # A ring of eight, with 50 messages of 4096 bytes to each neighbour.
    assert data["matrix"]["squares"] == [
        number for sender, receiver in [(0, 1), (1, 0), (1, 2), (2, 1)]
        for number in (sender * 8 + receiver, 50, 50 * 4096)]


def test_all_to_all_matrix_is_grouped_without_loss():
    everyone = range(1, 261)
    trace = write_trace({process: call(3, 0, 9, [send(1, peer, 8) for peer in everyone])
                         for process in everyone}, FUNCTIONS)
    data = page_data(write_page(trace))
    assert len(data["parts"]) == 260 and not data["grouping"]
    assert "260 processes are shown in groups of up to 2" in data["matrix"]["grouping"][0]
    assert data["matrix"]["squares"] == [n for square in range(130**2) for n in (square, 4, 32)]


def test_light_functions_give_way_to_the_size_limit():
    count = 6000
    names = {function: f"f{function}_{'x' * 2000}" for function in range(1, count + 1)}
    events = [event for function in names
              for event in call(function, function**2, function**2 + function)]
    page = write_page(write_trace({1: events}, names))
    assert page.stat().st_size <= 10_000_000
    calls = page_data(page)["calls"]
    kept = len(calls["functions"])
    assert [function["full"] for function in calls["functions"]] == list(names.values())[-kept:]
    assert f"the {count - kept:,} functions with the least time" in calls["functionsNote"]
    assert f"the {count - kept:,} call paths with the least time" in calls["pathsNote"]
    ticks = count * (count + 1) // 2
    assert list(fives(calls["byGroup"][0]).values()) == [[count, ticks, ticks, 1]]


def test_translators_get_exactly_the_texts_that_the_page_looks_up(masterworker):
    scripts = sorted((SOURCE / "otfprofile/html/page").glob("*.js"))
    subprocess.run(["xgettext", "--from-code=UTF-8", "--keyword=_", "--omit-header", "-o", "t.pot",
                    *scripts], check=True)
    subprocess.run("msgen t.pot | msgfmt -o t.mo -", shell=True, check=True)
    with open("t.mo", "rb") as catalogue:
        messages = gettext.GNUTranslations(catalogue)._catalog
    assert len(messages) > 50 and page_data(masterworker)["texts"] == messages

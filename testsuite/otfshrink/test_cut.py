"""--time, --min-duration and --ignore, in both formats."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from support.cut_oracle import calls, exclusive_ticks, others, records
from support.generator import mktrace
from support.legacy_csv import profile
from support.mpi_program import random_program
from support.needs import needs_otf2, tool
from support.paths import copy_trace, sample
from support.programs import run
from support.shrinking import contents, shrink
from support.tiny_trace import call, enter, leave, receive, send, write_trace

FORMS = ["otf", pytest.param("otf2", marks=needs_otf2)]
RECORDED = ["vt-collectives-rma", "vt-openmp", "vt-user-markers",
            *(pytest.param(name, marks=needs_otf2)
              for name in ("sp-hybrid", "sp-io", "sp-nbcoll", "sp-rma", "sp-tasks", "sp-mutex"))]


def cut(trace, *options, name="cut", **how):
    shrink(trace, "-o", name, *options, **how)
    return Path(name + trace.suffix)


def times(trace, *options):
    return {key: value[1:] for key, value in profile(trace, *options).functions.items() if value[2]}


def test_open_calls_are_entered_and_left_at_the_ends():
    trace = write_trace({1: call(1, 1000, 2000, call(2, 1100, 1400), call(2, 1450, 1500),
                                 call(2, 1600, 1900))}, {1: "main", 2: "f"})
    result = cut(trace, "--time", "200ms:0.7")
    assert [(each.function, each.begin, each.end) for each in calls(records(result))] == [
        ("2", 1200, 1400), ("2", 1450, 1500), ("2", 1600, 1700), ("1", 1200, 1700)]
    # Second 0 is still the original's.
    assert times(result, "--time", "0.3:0.5") == {("P1", "main"): (0.05, 0.2),
                                                  ("P1", "f"): (0.15, 0.15)}
    assert "cut by otfshrink to the time from 0.2 s to 0.7 s" in profile(result, "--strict").stderr
    again = cut(result, "--time", "0.6:", "--min-duration", "1ms", name="again")
    assert "from 0.6 s to 0.7 s" in profile(again).stderr


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_traces_keep_their_times_and_stay_whole(name):
    trace = sample(f"recorded/{name}")
    before = records(trace)
    first, last = min(each.time for each in before), max(each.time for each in before)
    inner = sorted(each.time for each in before)[len(before) // 3::len(before) // 3]
    rate = int(re.findall(r"ticks-per-second=(\d+)", run("otfdump", trace).stdout)[0])
    assert first < inner[0] < inner[1] < last
    interval = f"{(inner[0] - first) / rate!r}:{(inner[1] - first) / rate!r}"
    result = cut(trace, "--time", interval)
    assert exclusive_ticks(records(result)) == exclusive_ticks(before, *inner[:2])
    assert times(result, "--strict", "--waits") == times(trace, "--time", interval)
    run("otfdump", "--check", result)


@pytest.mark.parametrize("name", [*RECORDED, "vt-io-rusage", "../made/all-records-short"])
def test_every_record_is_carried_over(name):
    trace = sample(f"recorded/{name}")
    assert records(cut(trace, "--min-duration", "0")) == records(trace)


def test_libotf_reads_the_result():
    trace = sample("made/all-records-long")

    def printed(master):
        text = run(tool("otfprint"), master).stdout
        return Counter(re.sub(r"^\(#\d+\)", "", line) for line in text.splitlines()
                       if line.startswith("(#") and not re.search("OTFUTILS|UniqueId", line))

    assert printed(cut(trace, "--time", "0:")) == printed(trace)


def unpaired(events):
    """The messages and requests that lack a part. Lengths tell partners apart, but only in OTF2,
    which has the order in which receives were posted."""
    balance = Counter()
    for record in events:
        if record.kind in ("S", "R"):
            peer, rest = re.fullmatch(r"([0-9a-f]+)L[0-9a-f]+(T.*)", record.text).groups()
        elif found := re.match(r"(?:Receiver|Sender): .*?(\d+)>?\), (.*Length: \d+)", record.text):
            peer, rest = f"{int(found[1]):x}", found[2]
        else:
            peer = None
        if peer:
            sends = record.kind in ("S", "MPI_SEND", "MPI_ISEND")
            ends = record.process, int(peer, 16)
            balance[ends if sends else ends[::-1], rest] += 1 if sends else -1
        if request := re.search(r"Request: (\d+)", record.text):
            begins = record.kind in ("MPI_ISEND", "MPI_IRECV_REQUEST")
            balance[record.process, request[1]] += 1 if begins else -1
    return {key: count for key, count in balance.items() if count}


def collective_counts(events):
    """By communicator: how many collectives each of its processes has."""
    counts = {}
    for record in events:
        if record.kind in ("COPB", "MPI_COLLECTIVE_END"):
            key = re.findall(r"C([0-9a-f]+)RT|Communicator: (.*?),", record.text)[0]
            counts.setdefault(key, Counter())[record.process] += 1
    return counts


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(4))
def test_operations_stay_whole_or_go_whole(form, seed):
    trace = random_program(seed, 300).write(form)
    before = records(trace)
    first = min(each.time for each in before)
    span = max(each.time for each in before) - first
    marks = sorted(random.Random(seed).sample(range(span // 10, span), 4))
    result = cut(trace, *(f"--time={begin}ms:{end}ms" for begin, end in (marks[:2], marks[2:])),
                 name="part")
    after = records(result)
    assert not unpaired(after).keys() - unpaired(before).keys()
    for key, counts in collective_counts(after).items():
        assert counts.keys() == collective_counts(before)[key].keys()
        assert len(set(counts.values())) == 1
    kept = Counter({record: count for record, count in others(after).items()
                    if record.kind not in ("N", "MEASUREMENT_ON_OFF")})
    assert kept and kept <= others(before)


def test_only_the_messages_that_cross_an_end_go():
    sends = [send(time, 2, time) for time in (10, 20, 30, 40)]
    receives = [receive(time + 5, 1, time) for time in (10, 20, 30, 40)]
    trace = write_trace({1: call(1, 0, 50, *sends), 2: call(1, 0, 50, *receives)}, {1: "main"})
    assert [each.time for each in others(records(cut(trace, "--time", "12ms:42ms")))] == [
        20, 30, 25, 35]
    # Without its partner, a record goes by its own time.
    alone = cut(trace, "--time", "12ms:42ms", "-l", 2)
    assert [each.time for each in others(records(alone))] == [15, 25, 35]


@needs_otf2
@pytest.mark.parametrize("interval, kept", [
    ("0:", [1, 2]), ("15ms:", [2]), ("25ms:", [2]), (":145ms", [1]), (":155ms", [1]),
    ("35ms:135ms", [])])
def test_a_request_that_another_thread_completes_stays_whole(interval, kept):
    """Each message takes 50 ms from the posting of its receive to the end of its send."""
    from support import tiny_archive as otf2
    events = {location: [] for location in range(4)}
    for number, at in (1, 10), (2, 110):
        events[0].append((at, "MpiIrecvRequest", number))
        events[1].append((at + 10, "MpiIsend", 0, otf2.WORLD, 0, 8, number))
        events[2].append((at + 40, "MpiIrecv", 1, otf2.WORLD, 0, 8, number))
        events[3].append((at + 50, "MpiIsendComplete", number))
    trace = otf2.write_archive(
        [*otf2.ranks([0, 1]), otf2.location(2, 0, "thread"), otf2.location(3, 1, "thread"),
         otf2.region(0, "main")],
        {location: otf2.call(0, 0, 200, *inside) for location, inside in events.items()})
    after = records(cut(trace, "--time", interval, name="part"))
    assert sorted(each.time for each in after if each.kind.startswith("MPI_")) == [
        100 * number - 90 + offset for number in kept for offset in (0, 10, 40, 50)]


@needs_otf2
def test_no_partners_are_inferred_from_what_a_cut_leaves():
    """The interval holds the end of rank 0's first broadcast, and the start of rank 1's second."""
    from support import tiny_archive as otf2
    trace = otf2.write_archive(
        [*otf2.ranks([0, 1]), otf2.region(0, "main"), otf2.region(1, "MPI_Bcast")],
        {rank: otf2.call(0, 0, 1000, *otf2.call(1, 100, end), *otf2.call(1, begin, 900))
         for rank, (end, begin) in enumerate([(700, 850), (110, 600)])})
    assert "inferred" in profile(trace, "--waits").stderr
    csv = profile(cut(trace, "--time", "0.2:0.8", name="part"), "--waits", "--strict")
    assert csv.waits == {} and "inferred" not in csv.stderr


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.threaded
def test_short_calls_go_unless_they_hold_a_record(form):
    generated = mktrace("-p", 3, "-n", 12, "-F", form)
    trace = generated.master if form == "otf" else generated.anchor
    before = records(trace)
    result = cut(trace, "--min-duration", "20us", "-j", 3)
    wanted = [each for each in calls(before) if each.holds or each.end - each.begin >= 50_000]
    assert any(each.end - each.begin < 50_000 for each in wanted)
    assert calls(records(result)) == wanted != calls(before)
    assert others(records(result)) == others(before)
    files = contents()
    cut(trace, "--min-duration", "20us", "-j", 1)
    assert contents() == files


def test_the_sizes_and_the_error_are_printed():
    trace = write_trace({1: call(1, 0, 1000, call(2, 100, 109), call(2, 200, 210),
                                 call(3, 300, 316, call(2, 301, 307)))},
                        {1: "main", 2: "f", 3: "g"}, stem="in/t")
    size = sum(path.stat().st_size for path in Path("in").iterdir())
    text = shrink(trace, "-o", "cut", "--min-duration", "10ms").stdout
    # 15 ms leave f, and as many come to its callers.
    assert f"had {size} B" in text and "times is 3.0 %" in text
    assert times("cut") == {("P1", "main"): (0.974, 1), ("P1", "f"): (0.01, 0.01),
                            ("P1", "g"): (0.016, 0.016)}
    assert shrink(trace, "-o", "cut", "--min-duration", "10ms", "-q").stdout == ""
    assert "100.00 %" in shrink(trace, "-o", "cut", "--time", "0:", "--progress").stdout


def test_ignored_calls_go_but_not_what_is_in_them():
    trace = write_trace({1: call(1, 0, 100, call(2, 10, 60, call(3, 20, 30), send(40, 1, 8)),
                                 receive(70, 1, 8))}, {1: "main", 2: "_ZN1A3getEi", 3: "g"})
    told = shrink(trace, "-o", "cut", "--ignore", "A::get", "--ignore", "x*").stderr
    assert "no function matches --ignore 'x*'" in told
    assert times("cut") == {("P1", "main"): (0.09, 0.1), ("P1", "g"): (0.01, 0.01)}
    assert others(records(Path("cut.otf"))) == others(records(trace))
    assert "the calls of 'A::get' are gone" in profile("cut").stderr


@pytest.mark.parametrize("options, error", [
    (["--ignore", "MPI_*"], 20), (["--min-duration", "10s"], 80)])
def test_start_up_stays(options, error):
    """Of the 100 ms after start-up, MPI_Barrier has 10 and f has 30."""
    trace = write_trace(
        {1: call(1, 0, 1000, call(2, 0, 800, call(4, 100, 700)), call(4, 810, 820),
                 call(5, 820, 850), call(6, 850, 850), call(3, 900, 1000))},
        {1: "main", 2: "MPI_Init", 3: "MPI_Finalize", 4: "MPI_Barrier", 5: "f",
         6: "MPI_Initialized"})
    done = shrink(trace, "-o", "cut", *options)
    assert f"times is {error}.0 %" in done.stdout
    assert ("kept the start-up" in done.stderr) == ("--ignore" in options)
    kept = profile("cut", "--strict").functions
    assert kept["P1", "MPI_Init"] == (1, 0.8, 0.8) and kept["P1", "MPI_Finalize"] == (1, 0.1, 0.1)
    assert ("P1", "MPI_Initialized") not in kept


def test_a_stream_with_several_processes_stays_in_order():
    trace = sample("cases/shared-stream")
    result = cut(trace, "--time", "0.15:0.5", "--min-duration", "1ms")
    assert times(result, "--strict") == times(trace, "--time", "0.15:0.5") != {}


def test_calls_that_do_not_nest_are_mended():
    trace = write_trace({1: [leave(0), enter(0, 1), enter(10, 2), enter(20, 3), leave(50, 2),
                             enter(60, 3), send(90, 1, 1), receive(90, 1, 1)]},
                        {1: "main", 2: "f", 3: "g"})
    assert "do not match; mended" in shrink(trace, "-o", "cut", "--min-duration", "0").stderr
    assert times("cut", "--strict") == times(trace)


def test_a_call_that_is_left_under_another_name():
    renamed = [event for at in range(0, 400, 10) for event in (enter(at, 2), leave(at + 3, 3))]
    trace = write_trace({1: call(1, 0, 400, *renamed)}, {1: "main", 2: "task", 3: "renamed"})
    assert times(cut(trace, "--time", "0.1:0.2")) == {("P1", "main"): (0.07, 0.1),
                                                      ("P1", "task"): (0.03, 0.03)}


@needs_otf2
def test_kernels_that_overlap():
    from support import tiny_archive as otf2
    cuda = {"role": otf2.OTF2.REGION_ROLE_FUNCTION, "paradigm": otf2.OTF2.PARADIGM_CUDA}
    trace = otf2.write_archive(
        [*otf2.ranks([0]), otf2.location_group(1, creator=0),
         otf2.location(1, 1, "queue", otf2.OTF2.LOCATION_TYPE_ACCELERATOR_STREAM),
         otf2.region(0, "main"), otf2.region(1, "first", **cuda), otf2.region(2, "second", **cuda)],
        {0: otf2.call(0, 0, 1000),
         1: [(100, "Enter", 1), (190, "Enter", 2), (200, "Leave", 1), (900, "Leave", 2)]})
    kept = records(cut(trace, "--time", "0.15:0.5", name="part"))
    assert [(each.time, each.kind) for each in kept if each.process == 1] == [
        (150, "ENTER"), (190, "ENTER"), (200, "LEAVE"), (500, "LEAVE")]


def interleaved_tasks(seed, switch):
    """One thread, which goes from any task to any other. Task 0 is the implicit one."""
    chance = random.Random(seed)
    events, stacks, task = [(0, "Enter", 0)], {task: [] for task in range(4)}, 0
    for time in range(10, 990, 10):
        if chance.random() < 0.4:
            task = chance.choice([other for other in stacks if other != task])
            events.append((time, *switch(task)))
        elif stacks[task] and chance.random() < 0.5:
            events.append((time, "Leave", stacks[task].pop()))
        elif task:
            stacks[task].append(chance.randrange(1, 5))
            events.append((time, "Enter", stacks[task][-1]))
    for task in 1, 2, 3, 0:
        events += [(990, *switch(task)), *((990, "Leave", each) for each in stacks[task][::-1])]
    return [*events, (1000, "Leave", 0)]


@needs_otf2
@pytest.mark.parametrize("seed", range(3))
def test_suspended_tasks_keep_their_times(seed):
    from support import tiny_archive as otf2
    events = interleaved_tasks(seed, lambda task: ("ThreadTaskSwitch", otf2.WORLD, 0, task)
                               if seed else ("OmpTaskSwitch", task))
    trace = otf2.write_archive(
        [*otf2.ranks([0]), *(otf2.region(number, f"f{number}") for number in range(5))],
        {0: events})
    assert records(cut(trace, "--time", "0:", name="part")) == records(trace)
    parts = "0.205:0.405", "0.555:0.805"
    wanted = Counter()
    for part in parts:
        assert "times is 0.0 %" in shrink(trace, "-o", "part", "--time", part).stdout
        assert times("part", "--strict") == times(trace, "--time", part)
        kinds = Counter(each.kind for each in records(Path("part.otf2")))
        assert kinds["ENTER"] == kinds["LEAVE"]
        wanted.update({key: own for key, (own, _) in times(trace, "--time", part).items()})
    both = times(cut(trace, *(f"--time={part}" for part in parts), name="part"), "--strict")
    assert {key: both[key][0] for key in wanted} == pytest.approx(dict(wanted))


@needs_otf2
@pytest.mark.parametrize("options, error", [
    (["--ignore", "A"], 60), (["--ignore", "main"], 60), (["--ignore", "B"], 20),
    (["--min-duration", "150ms"], 20), (["--time", "0.3:0.8", "--ignore", "A"], 80)])
def test_the_error_where_a_task_runs_outside_any_call(options, error):
    """Task 2 interrupts A from 200 to 600. So main has 600 ms, A has 300 and B has 100."""
    from support import tiny_archive as otf2

    def switch(time, task):
        return time, "ThreadTaskSwitch", otf2.WORLD, 0, task

    trace = otf2.write_archive(
        [*otf2.ranks([0]), *(otf2.region(*each) for each in enumerate(["main", "A", "B"]))],
        {0: otf2.call(0, 0, 1000, switch(100, 1),
                      *otf2.call(1, 100, 800, switch(200, 2), *otf2.call(2, 400, 500),
                                 switch(600, 1)), switch(800, 0))})
    assert f"times is {error}.0 %" in shrink(trace, "-o", "part", *options).stdout


def test_markers_and_statistics():
    trace = copy_trace("recorded/vt-user-markers")
    marks = re.findall(r"^MS.*T([0-9a-f]+)P", Path(
        cut(trace, "--time", "0:").with_suffix(".0.marker")).read_text(), re.M)
    assert len(marks) == 10
    cut(trace, "--time", ":1ms")
    assert "MS" not in Path("cut.0.marker").read_text()
    statistics = sample("recorded/vt-ring-stat-trace")
    assert profile(cut(statistics, "--time", "0:"), "--stat").functions == profile(
        statistics, "--stat").functions
    for options in ("--min-duration", "1ms"), ("--time", "1ms:"), ("--time", ":0.1"):
        assert "left them out" in shrink(statistics, "-o", "cut", *options).stderr
        assert not list(Path().glob("cut.*.stats*"))


@needs_otf2
def test_corrected_clocks_flushes_and_attributes():
    from support import tiny_archive as otf2
    events = [(100, "Enter", 0), (200, "BufferFlush", 400), (200, "Enter", 1), (500, "Leave", 1),
              (600, "BufferFlush", 900), (1000, "Leave", 0)]
    trace = otf2.write_archive(
        [*otf2.ranks([0]), otf2.region(1, "main"), otf2.region(0, "f")], {0: events},
        local={0: [otf2.mapping(otf2.OTF2.MAPPING_REGION, [1, 0]), ("ClockOffset", 0, 0, 0.0),
                   ("ClockOffset", 1000, 500, 0.0)]}, span=[otf2.clock(150, 1350)])
    result = cut(trace, "--time", "0.3:1", name="part")
    assert [(each.time, each.kind) for each in records(result)] == [
        (450, "ENTER"), (450, "ENTER"), (450, "BUFFER_FLUSH"), (750, "LEAVE"),
        (900, "BUFFER_FLUSH"), (1150, "LEAVE")]
    assert times(result, "--strict") == times(trace, "--time", "0.3:1")


@needs_otf2
def test_many_chunks():
    trace = mktrace("-p", 1, "-n", 600, "-F", "otf2").anchor
    result = cut(trace, "--time", "0:")
    assert Path("cut/0.evt").stat().st_size > 1 << 20
    run(tool("otf2-print"), "-Werror", "--silent", result)
    assert profile(result, "--strict").functions == profile(trace).functions


@pytest.mark.parametrize("options, status, message", [
    (["--time", "5:6"], 2, "has no events in the chosen time"),
    (["--time", "0:0.5", "--time", "0.4:1"], 100, "overlap"),
    (["--time", "0.1", "0.2"], 100, "is not an interval"),
    (["--weight", "2"], 100, "must follow the --time"),
    (["--min-duration", "soon"], 100, "soon"),
    (["--max-size", "0"], 100, "--max-size"),
    (["--min-duraton", "1"], 100, "--min-duration"),
])
def test_misuse(options, status, message):
    trace = write_trace({1: call(1, 0, 1000)}, {1: "main"})
    files = contents()
    assert message in shrink(trace, *options, status=status).stderr
    assert contents() == files


def test_damage_is_not_hidden():
    trace = copy_trace("cases/truncated")
    files = contents()
    assert "damaged" in shrink(trace, "-o", "cut", "--min-duration", "1ms", status=2).stderr
    assert contents() == files
    only = sample("recorded/vt-ring-stat-only")
    assert "no events" in shrink(only, "-o", "cut", "--time", "0:", status=2).stderr

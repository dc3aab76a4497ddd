"""The snapshots of a cut trace repeat the events that it still has, and no others."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from support.cut_oracle import calls, records, size_of
from support.mpi_program import random_program
from support.needs import needs_otf2, tool
from support.otf2_print import otf2_print
from support.programs import run
from support.reference import read_text
from support.shrinking import shrink

FORMS = ["otf", pytest.param("otf2", marks=needs_otf2)]


def with_snapshots(form, *options):
    # otf2-snapshots needs local definitions, which this adds.
    shrink(random_program(1, 100).write(form), "-o", "whole", "--time", "0:")
    trace = Path(f"whole.{form}")
    run(tool("otfaux" if form == "otf" else "otf2-snapshots"), "-p", 25, *options, trace)
    for thumbnail in Path().glob("*.thumb"):
        thumbnail.unlink()
    return trace


def snapshots(main):
    """By process and time: each record's kind, the time of its event, and its text."""
    result = defaultdict(list)
    if main.suffix == ".otf2":
        text = otf2_print(main).split("=== Snapshots")[1]
        begun = {}
        for kind, process, time, rest in re.findall(r"^([A-Z_]+) +(\d+) +(\d+) *(.*)$", text, re.M):
            if kind == "SNAPSHOT_START":
                begun[process] = int(time)
            result[int(process), begun[process]].append((kind, int(time), rest))
        return result
    for path in main.parent.glob(f"{main.stem}.*.snaps*"):
        for line in read_text(path).splitlines():
            if re.fullmatch("[0-9a-f]+", line):
                time = int(line, 16)
            elif line.startswith("*"):
                process = int(line[1:], 16)
            elif found := re.match("TE[0-9a-f]+O([0-9a-f]+)", line):
                result[process, time].append(("ENTER", int(found[1], 16), line))
            elif found := re.match("TS(.*)O(.*)G(.*)T(.*)L([0-9a-f]+)", line):
                text = f"{found[1]}L{found[5]}T{found[4]}C{found[3]}"
                result[process, time].append(("S", int(found[2], 16), text))
    return result


def check(main, original=None):
    """Returns the snapshots. They lack nothing of the ORIGINAL ones that the events have."""
    events, found = records(main), snapshots(main)
    all_calls = calls(events)
    repeatable = {(each.process, each.kind, each.time, each.text) for each in events}
    for (process, time), listed in found.items():
        assert [since for kind, since, _ in listed if kind == "ENTER"] == sorted(
            each.begin for each in all_calls
            if each.process == process and each.begin < time <= each.end)
        own = [each.time for each in events if each.process == process]
        position = min(sum(stamp < time for stamp in own) + 1, len(own))
        for kind, _, text in listed:
            if kind == "SNAPSHOT_START":
                assert text == f"# Events: {len(listed) - 2}"
            elif kind == "SNAPSHOT_END":
                assert text == f"Cont. Read Position: {position}"
        if original:
            assert [each for each in listed if re.match("MPI|S$", each[0])] == [
                each for each in original[process, time]
                if each[0] != "ENTER" and (process, *each) in repeatable]
    return found


@pytest.mark.parametrize("form", FORMS)
def test_snapshots_follow_the_cut(form):
    trace, result = with_snapshots(form), Path(f"part.{form}")
    whole = check(trace)
    shrink(trace, "-o", "part", "--time", "0:")
    assert snapshots(result) == whole

    shrink(trace, "-o", "part", "--min-duration", "20ms", "--ignore", "MPI_Recv")
    thinned = check(result, whole)
    assert {time for _, time in thinned} == {time for _, time in whole} and thinned != whole

    first = min(each.time for each in records(trace))
    times = sorted({time for _, time in whole})
    begin, end = times[5] - 1, times[12] + 1
    shrink(trace, "-o", "part", "--time", f"{begin - first}ms:{end - first}ms")
    assert {time for _, time in check(result, whole)} == set(times[5:13])
    run("otfdump", "--check", result)
    if form == "otf2":
        assert re.search(r"Number of snapshots:? +8\n", otf2_print(result, "-I"))
    else:
        assert len(re.findall("AuxSamplePoint", run(tool("otfprint"), result).stdout)) == 8


@pytest.mark.parametrize("form", FORMS)
def test_snapshots_give_way_to_events_in_a_small_budget(form):
    trace = with_snapshots(form)
    budget = size_of(trace) // 3
    assert "snapshots would take too much" in shrink(trace, "-o", "part", "--max-size",
                                                     budget).stderr
    assert not [*Path().glob("part.*.snaps*"), *Path().glob("part/*.snap")]
    assert "left" not in shrink(trace, "-o", "part", "--max-size", 2 * size_of(trace)).stderr
    assert snapshots(Path(f"part.{form}")) == snapshots(trace)


def test_snapshots_among_the_events_begin_with_the_interval():
    with_snapshots("otf", "--inline-snapshots", "-o", "inline")
    before = records(Path("inline.otf"))
    first = min(each.time for each in before)
    begin = [each.time for each in before if each.kind == "TE"][5] - 1
    shrink("inline.otf", "-o", "part", "--time", f"{begin - first}ms:")

    def open_calls(events, start):
        return [(each.time, max(int(each.text.split("O")[1], 16), start))
                for each in events if each.kind == "TE" and each.time >= begin]

    assert open_calls(records(Path("part.otf")), 0) == open_calls(before, begin)
    assert open_calls(before, begin) != open_calls(before, 0)

"""The timeline's tiles, in a file and from the server. These need no browser."""

import base64
import random
import re
from collections import Counter
from functools import cache

import pytest

from support import call, enter, leave, mktrace, receive, send, write_trace
from support.needs import needs_otf2, needs_server
from support.page import page_data, write_page
from support.reference import read_text
from support.server import Server
from support.tiles import lane_of, unpack_lane, unpack_links

STEP = 4_000_000  # the generator's ticks for an iteration
cached_text = cache(read_text)


def true_calls(master, process, begin, end):
    """Those that overlap the ticks from BEGIN to END, from the text of a generated trace."""
    names = {int(number, 16): name for number, name in re.findall(
        r'^DF([0-9a-f]+)G\w+NM"(.*?)"', read_text(master.with_suffix(".0.def.z")), re.M)}
    text = cached_text(master.with_suffix(f".{process:x}.events.z"))
    origin = int(text[:text.index("\n")], 16)
    # Each step begins at a known time, with only main open.
    start, stop = (text.index(f"{origin + step * STEP:x}\n*")
                   for step in (begin // STEP - 1, end // STEP + 2))
    calls, stack, time = [], [], 0
    for line in text[start:stop].splitlines():
        if line[0] in "0123456789abcdef":
            time = int(line, 16) - origin
        elif line[0] == "E":
            stack.append((time, names[int(line[1:], 16)]))
        elif line[0] == "L" and stack:
            entered, name = stack.pop()
            calls.append((entered, time, len(stack) + 1, name))
    return overlapping(sorted(calls), begin, end)


def overlapping(calls, begin, end):
    return [one for one in calls if one[0] < end and one[1] > begin and one[2] > 0]


def test_a_page_holds_every_call_if_they_fit():
    chance, time, stack, events, calls = random.Random(5), 0, [], [], []
    names = {1: "a", 2: "b", 3: "MPI_Send"}
    while len(events) < 5000 or stack:
        if stack and (len(events) > 5000 or chance.random() < 0.5):
            begin, function = stack.pop()
            events.append(leave(time))
            calls.append((begin, time, len(stack), names[function]))
        else:
            stack.append((time, chance.choice([1, 2, 3])))
            events.append(enter(*stack[-1]))
        time += chance.randrange(2 ** chance.randrange(30))
    tile = page_data(write_page(write_trace({1: events}, names)))["timeline"]["tile"]
    assert unpack_lane(tile, 1) == (sorted(calls), [])


@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_half_a_million_calls_fit(form):
    trace = mktrace("-p", 2, "-n", 2600, "-F", form, "-z", 0)
    tile = page_data(write_page(trace.stem))["timeline"]["tile"]
    assert Counter(name for *_, name in unpack_lane(tile, 2)[0]) == {
        row.function: row.calls for row in trace.truth if row.process == 2}


def test_else_the_longest_and_all_around_the_findings(large):
    assert large.page.stat().st_size < 10_000_000
    data = page_data(large.page)
    tile = data["timeline"]["tile"]
    moments = [moment for moment in data["moments"] if moment]
    assert moments
    for process in 1, 3:
        calls, _ = unpack_lane(tile, process)
        shortest = lane_of(tile, process)["shortest"]
        begin, end = 1234 * STEP + 77, 1240 * STEP
        truth = true_calls(large.master, process, begin, end)
        longest = [one for one in truth if one[1] - one[0] >= shortest]
        assert overlapping(calls, begin, end) == longest and 0 < len(longest) < len(truth)
        for moment in moments:
            begin, end = max(moment["begin"], STEP), moment["end"]
            assert overlapping(calls, begin, end) == true_calls(large.master, process, begin, end)


def test_messages_and_waits():
    trace = write_trace({1: call(1, 5, 100, call(2, 40, 50, send(40, 2, 64, 9))),
                         2: call(1, 5, 100, call(3, 10, 60, receive(60, 1, 64, 9)))},
                        {1: "main", 2: "MPI_Send", 3: "MPI_Recv"})
    timeline = page_data(write_page(trace, "--waits"))["timeline"]
    assert unpack_links(timeline["tile"]["messages"]) == [(35, 55, 1, 2, 9, 64)]
    [(*wait, pattern, _)] = unpack_links(timeline["tile"]["waits"])
    assert wait == [5, 35, 1, 2] and timeline["links"]["patterns"][pattern] == "late sender"


def test_no_arrow_runs_backwards_when_clocks_disagree():
    def rounds(offset, first, second):
        return [event for t in range(offset, offset + 1000, 100)
                for event in (*first(t), *second(t))]

    def sending(peer, at):
        return lambda t: call(2, t + at, t + at + 5, send(t + at, peer, 8))

    def receiving(peer, at):
        return lambda t: call(3, t + at - 5, t + at, receive(t + at, peer, 8))

    trace = write_trace({1: rounds(5000, sending(2, 10), receiving(2, 70)),
                         2: rounds(0, receiving(1, 30), sending(1, 50))},
                        {2: "MPI_Send", 3: "MPI_Recv"})
    timeline = page_data(write_page(trace, "--waits"))["timeline"]
    messages = unpack_links(timeline["tile"]["messages"])
    assert timeline["corrected"] and len(messages) == 20
    for begin, end, sender, receiver, *_ in messages:
        assert begin <= end
        assert begin in [one[0] for one in unpack_lane(timeline["tile"], sender)[0]]
        assert end in [one[1] for one in unpack_lane(timeline["tile"], receiver)[0]]


@needs_server
@pytest.mark.threaded
def test_the_server_gives_every_call_of_any_window(large):
    chance = random.Random(2)
    with Server(large.master) as server:
        for _ in range(12):
            begin = chance.randrange(STEP, 9990 * STEP)
            end = begin + chance.randrange(1, 2 ** chance.randrange(4, 23))
            process, pixels = chance.choice([1, 3]), 4000
            tile = server.ask("/tile", rows="1-3", pixels=pixels, **{"from": begin, "to": end})
            calls = overlapping(unpack_lane(tile, process)[0], begin, end)
            truth = true_calls(large.master, process, begin, end)
            visible = {one for one in truth if one[1] - one[0] > 3 * (end - begin) / pixels}
            assert visible <= set(calls) <= set(truth)


@needs_server
@pytest.mark.parametrize("steps, pixels", [(60, 20), (60, 200), (12, 30)])
def test_calls_and_bins_together_tell_each_pixel(large, steps, pixels):
    begin, end = 777 * STEP + 12345, (777 + steps) * STEP
    with Server(large.master) as server:
        tile = server.ask("/tile", rows=1, pixels=pixels, **{"from": begin, "to": end})
    calls, gaps = unpack_lane(tile, 1)
    bins = lane_of(tile, 1)["bins"]
    width = (bins["to"] - bins["from"]) // bins["count"]
    assert width <= (end - begin) / pixels and gaps
    mpi = page_data(large.page)["calls"]["groups"].index("MPI")
    shares = base64.b64decode(bins["shares"])[bins["series"].index(mpi) * bins["count"]:]
    truth = true_calls(large.master, 1, bins["from"], bins["to"])

    def covered(stretches, start):
        return sum(max(min(one[1], start + width) - max(one[0], start), 0) for one in stretches)

    def in_mpi(some):
        return [one for one in some if one[3].startswith("MPI_")]

    truth, calls = in_mpi(truth), in_mpi(calls)
    for index, start in enumerate(range(bins["from"], bins["to"], width)):
        assert covered(calls, start) + covered(gaps, start) * shares[index] / 255 == pytest.approx(
            covered(truth, start), abs=width / 255)


@needs_server
def test_the_server_finds_calls_that_it_did_not_keep(large):
    begin = 4321 * STEP + 100_000
    truth = sorted((one[0], process, one[2], one[1]) for process in (1, 3)
                   for one in true_calls(large.master, process, begin, begin + STEP)
                   if one[3] == "flux_limiter" and one[0] > begin)[:6]
    with Server(large.master) as server:
        def step(goal, start):
            found = server.ask("/search", text="flux", processes="1,3", goal=goal,
                               time=start[0], id=start[1], depth=start[2])
            return found["begin"], found["id"], found["depth"], found["end"]

        assert [step("next", start) for start in [(begin, 3, 9), *truth[:-1]]] == truth
        assert [step("previous", start) for start in truth[1:]] == truth[:-1]


def test_very_many_processes_still_fit():
    count = 40_000
    members = "".join(f"{process:x}," for process in range(1, count + 1))
    trace = write_trace({1: []}, {1: "main"}, processes={
        process: f"A process with a long name, as some tracers write them: {process}"
        for process in range(1, count + 1)})
    trace.write_text(f"1:{members[:-1]}\n")
    trace.with_suffix(".1.events").write_text("".join(
        f"{time:x}\n*{process:x}\n{record}\n" for time, record in call(1, 0, 9)
        for process in range(1, count + 1)) + "9\n*1\n")
    page = write_page(trace)
    assert page.stat().st_size < 10_000_000
    timeline = page_data(page)["timeline"]
    assert timeline["rowCount"] == count
    assert len(timeline["rows"]) == len(timeline["tile"]["lanes"]) > 4096

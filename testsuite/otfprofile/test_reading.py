"""How much of a trace is read, and by how many threads."""

import zlib
from pathlib import Path
from random import Random

import pytest

from support import call, profile, run, write_trace
from support.generator import mktrace
from support.paths import has_otf2
from support.tiny_trace import WORLD

FORMATS = ["otf", pytest.param("otf2", marks=pytest.mark.skipif(not has_otf2(), reason="no OTF2"))]


def calls(first: int, count: int) -> list:
    """Calls of f, of one tick, at every other tick."""
    return [event for at in range(first, first + 2 * count, 2) for event in call(1, at, at + 1)]


def summary(trace, *options, status=0) -> str:
    return " ".join(run("otfprofile", "-i", trace, "--notex", "--summary", *options,
                        status=status).stdout.split())


def test_damage_after_the_window_is_seen_only_with_strict():
    trace = write_trace({1: [*calls(0, 3000), (6000, "garbage"), *calls(6000, 10)]}, {1: "f"})
    assert profile(trace, "--time", ":0.1").functions == {("P1", "f"): (50, 0.05, 0.05)}
    text = summary(trace, "--time", ":0.1")
    assert "The trace was read only up to 100 ms" in text and "No problems" not in text
    assert "cannot parse" in run("otfprofile", "-i", trace, "--notex", "--csv", "--time", ":0.1",
                                 "--strict", status=1).stderr
    assert "read only up to" not in summary(trace, "--time", "0.1:", status=2)


def test_strict_reads_all_of_a_sound_trace():
    trace = write_trace({1: calls(0, 3000)}, {1: "f"})
    assert "read only up to" not in summary(trace, "--time", ":0.1", "--strict")


def test_collective_that_ends_long_after_the_window_counts():
    trace = write_trace({1: [(0, f"COPB1H1C{WORLD:x}RT0S8R8"), *calls(0, 3000), (6000, "COPE1")]},
                        {1: "f"}, definitions=['DCO1NM"MPI_Iallreduce"Y4'])
    assert profile(trace, "--time", ":0.1").collectives["P1", "ALL2ALL"] == (1, 1, 8, 8, 0.1)


def test_process_that_is_quiet_for_long_lives_to_the_end_of_the_window():
    trace = write_trace({1: [], 2: []}, {1: "f"})
    trace.write_text("1:1,2\n")
    Path("t.2.events").unlink()
    events = [(2, (0, "E1")), *((1, event) for event in calls(0, 3000)), (2, (6000, "L"))]
    Path("t.1.events").write_text(
        "".join(f"{time:x}\n*{process}\n{record}\n" for process, (time, record) in events)
        + "1770\n*2\n")
    assert profile(trace, "--time", ":0.1").functions["P2", "f"] == (1, 0.1, 0.1)


@pytest.mark.parametrize("form", FORMATS)
def test_stopping_changes_no_number(form):
    trace = mktrace("-F", form, "-p", 2, "-n", 60).stem
    whole = max(row[2] for row in profile(trace).functions.values())
    for share in 0.01, 0.3:
        window = "--time", f"{whole * share / 2}:{whole * share}"
        assert profile(trace, *window).text == profile(trace, *window, "--strict").text
        assert "read only up to" in summary(trace, *window)


@pytest.mark.threaded
@pytest.mark.parametrize("form, level", [("otf", 0), ("otf", 4), ("otf2", 0)])
def test_one_stream_on_two_threads(form, level):
    if form == "otf2" and not has_otf2():
        pytest.skip("no OTF2")
    trace = mktrace("-F", form, "-z", level, "-p", 1, "-n", 600)
    assert profile(trace.stem, "-j", 2).rows("FUNCTION") == trace.function_rows


@pytest.mark.threaded
@pytest.mark.optimised
@pytest.mark.parametrize("block, standing_alone", [(1 << 12, 999), (1 << 18, 999), (1 << 18, 6)])
def test_blocks_of_any_compressor_on_two_threads(block, standing_alone):
    """After the first blocks, which stand alone, each refers to the text before it."""
    trace = mktrace("-z", 0, "-p", 1, "-n", 800)
    stream, compressor = Path(f"{trace.stem}.1.events"), zlib.compressobj(1)
    text = stream.read_bytes()
    stream.unlink()
    Path(f"{stream}.z").write_bytes(b"".join(
        compressor.compress(text[at:at + block])
        + compressor.flush(zlib.Z_FULL_FLUSH if number < standing_alone else zlib.Z_SYNC_FLUSH)
        for number, at in enumerate(range(0, len(text), block))))
    assert profile(trace.stem, "-j", 2).rows("FUNCTION") == trace.function_rows


@pytest.mark.threaded
@pytest.mark.optimised
@pytest.mark.parametrize("seed", range(3))
def test_damage_in_one_stream_does_not_depend_on_the_threads(seed):
    trace = mktrace("-z", 4, "-p", 1, "-n", 1600).stem
    stream, random = Path(f"{trace}.1.events.z"), Random(seed)
    data = bytearray(stream.read_bytes())
    at = random.randrange(len(data) // 2, len(data) - 100)
    data[at:at + 40] = random.randbytes(40)
    stream.write_bytes(data)
    one, two = (profile(trace, "-j", jobs, status=2) for jobs in (1, 2))
    assert (one.text, one.stderr) == (two.text, two.stderr)

"""Cut, missing and garbled files, and impossible times."""

import random
import shutil
import struct
from pathlib import Path

import pytest

from support import mktrace, profile, run
from support.tiny_archive import (SMALLEST_CHUNK, call, clock, ranks, region, tables,
                                  write_archive)

PROGRAM = [*ranks([0, 1]), region(0, "main"), region(1, "f")]
HEADER = 18
ENTER_SIZE = 12  # a time stamp, and the record with a region of one byte


def patch(path, old, new):
    data = Path(path).read_bytes()
    assert data.count(old) == 1
    Path(path).write_bytes(data.replace(old, new))


def stamp(time):
    return b"\5" + struct.pack("=Q", time)


def only_our_messages(stderr):
    return all(line.startswith("otfprofile: ") for line in stderr.splitlines())


@pytest.fixture(scope="module")
def long_archive(tmp_path_factory):
    """Location 1 calls f for one tick, often enough to fill three chunks and some."""
    with pytest.MonkeyPatch.context() as patcher:
        patcher.chdir(tmp_path_factory.mktemp("long"))
        events = [record for time in range(2, 70002, 2) for record in call(1, time, time + 1)]
        return write_archive(PROGRAM, {0: call(0, 0, 9), 1: events}).resolve().parent


@pytest.fixture
def long_file(long_archive):
    return Path(shutil.copytree(long_archive, "archive"), "run/1.evt")


def records_before(data, size):
    """How many of the long file's records are whole in its first SIZE bytes."""
    total = 0
    for start in range(0, size, SMALLEST_CHUNK):
        first, last = struct.unpack_from("=QQ", data, start + 2)
        total += min(max(size - start - HEADER, 0) // ENTER_SIZE, last - first + 1)
    return total


@pytest.mark.parametrize("size", [
    0, 5, HEADER, HEADER + 23, HEADER + 24, 1000, SMALLEST_CHUNK - 1, SMALLEST_CHUNK,
    SMALLEST_CHUNK + 7, 2 * SMALLEST_CHUNK + 5000, 3 * SMALLEST_CHUNK + 31, -3, -2])
def test_a_cut_file_is_used_to_its_last_whole_record(long_file, size):
    data = long_file.read_bytes()
    long_file.write_bytes(data[:size])
    records = records_before(data, size % len(data))
    result = profile("archive", status=2, timeout=20)

    expected = {("Process 0", "main"): (1, 0.009, 0.009)}
    if records:
        expected["Process 1", "f"] = ((records + 1) // 2, records // 2 / 1000, records // 2 / 1000)
    assert result.functions == expected
    assert (f"1.evt:{records}: the file is cut short" if records else "1.evt: ") in result.stderr
    assert only_our_messages(result.stderr)


def test_a_tail_of_zeros(long_file):
    data = long_file.read_bytes()
    size = SMALLEST_CHUNK + HEADER + 100 * ENTER_SIZE
    long_file.write_bytes(data[:size].ljust(len(data), b"\0"))
    result = profile("archive", status=2, timeout=20)
    assert result.functions["Process 1", "f"][0] == (records_before(data, size) + 1) // 2


def test_records_lost_in_the_middle(long_file):
    data = bytearray(long_file.read_bytes())
    data[HEADER + 100 * ENTER_SIZE] = 0
    long_file.write_bytes(data)
    assert "the file is garbled" in profile("archive", status=2, timeout=20).stderr


def test_a_newline_after_the_end_is_no_damage(long_file):
    long_file.write_bytes(long_file.read_bytes() + b"\n")
    assert profile("archive", "--strict").functions["Process 1", "f"] == (35000, 35, 35)


def test_a_cut_that_looks_like_the_end():
    anchor = write_archive([*PROGRAM, region(0x301, "g")],
                           {0: (), 1: [*call(1, 1, 2), *call(0x301, 3, 4)]})
    path = Path("archive/run/1.evt")
    data = path.read_bytes()
    path.write_bytes(data[:data.index(b"\x0c\2\1\3") + 3])
    assert profile(anchor, status=2).functions == {("Process 1", "f"): (1, 0.001, 0.001)}


def test_a_missing_file():
    anchor = write_archive(PROGRAM, {0: call(0, 0, 9)})
    result = profile(anchor, status=2)
    assert result.functions == {("Process 0", "main"): (1, 0.009, 0.009)}
    assert result.stderr == ("otfprofile: archive/run/1.evt: cannot be read (No such file or "
                             "directory); going on without it\n")
    run("otfprofile", anchor, "--strict", status=1)


@pytest.mark.parametrize("size", [None, 0, 40])
def test_events_are_used_without_their_definitions(size):
    anchor = write_archive(PROGRAM, {0: call(0, 0, 9), 1: call(1, 0, 4)})
    path = Path("archive/run.def")
    path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    saved = tables(anchor, status=2)
    assert [row["inclusive"] for row in saved["calls"]] == [9, 4]
    assert saved["diagnostics"][0]["file"] == str(path)


@pytest.mark.parametrize("time, f, main", [(100, 20, 80), (110, 30, 90), (130, 0, 90),
                                           (190, 20, 30)])
@pytest.mark.parametrize("wrong", [2**64 - 1, 2**64 - 12345])
def test_one_time_stamp_near_the_end_of_time(time, f, main, wrong):
    """It takes the time before it, or if it is the first, the time after it."""
    anchor = write_archive(PROGRAM, {0: call(0, 100, 190, *call(1, 110, 130)), 1: ()})
    patch("archive/run/0.evt", stamp(time), stamp(wrong))
    result = profile(anchor, status=2)
    assert result.functions == {("Process 0", "f"): (1, f / 1000, f / 1000),
                                ("Process 0", "main"): (1, (main - f) / 1000, main / 1000)}
    assert "not a valid time stamp" in result.stderr and "backwards" not in result.stderr


def test_time_that_runs_backwards():
    anchor = write_archive(PROGRAM, {0: call(0, 100, 190, *call(1, 110, 130)), 1: ()},
                           span=[clock(100, 90)])
    patch("archive/run/0.evt", stamp(130), stamp(105))
    result = profile(anchor, status=2)
    assert result.functions["Process 0", "f"] == (1, 0, 0)
    assert "0.evt:3: time runs backwards by 5 ticks" in result.stderr


def set_versions(anchor, trace_format, *version):
    data = bytearray(anchor.read_bytes())
    data[8:12] = [trace_format, *version]
    anchor.write_bytes(data)


def test_records_of_a_newer_version_are_skipped():
    anchor = write_archive(PROGRAM, {0: call(0, 0, 9, (5, "ProgramEnd", 77)), 1: ()})
    set_versions(anchor, 2, 9, 1, 0)
    patch("archive/run/0.evt", stamp(5) + b"\x54", stamp(5) + b"\xf0")
    result = profile(anchor, "--strict")
    assert result.functions == {("Process 0", "main"): (1, 0.009, 0.009)}
    assert "does not know; skipped it" in result.stderr


def test_a_newer_format_is_refused_by_name():
    anchor = write_archive(PROGRAM, {0: (), 1: ()})
    set_versions(anchor, 9, 9, 1, 0)
    message = run("otfprofile", anchor, status=1).stderr
    assert "was written by OTF2 9.1.0" in message and only_our_messages(message)


@pytest.mark.parametrize("size", [0, 5, 12, 30, 50])
def test_a_cut_anchor(size):
    anchor = write_archive(PROGRAM, {0: (), 1: ()})
    anchor.write_bytes(anchor.read_bytes()[:size])
    message = run("otfprofile", anchor, status=1).stderr
    assert f" {anchor}: " in message and message.count("\n") == 1


def test_an_anchor_with_too_many_properties():
    anchor = write_archive(PROGRAM, {0: (), 1: ()})
    data = bytearray(anchor.read_bytes())
    data[49:53] = b"\x7f" * 4
    anchor.write_bytes(data)
    assert "is cut short or garbled" in run("otfprofile", anchor, status=1).stderr


@pytest.mark.parametrize("name", ["generated", "generated/t"])
def test_a_run_that_was_killed_before_it_wrote_its_anchor(name):
    trace = mktrace("-p", 2, "-n", 2, "-F", "otf2")
    trace.anchor.unlink()
    assert "t.otf2: is missing" in run("otfprofile", name, status=1).stderr


@pytest.mark.parametrize("name", ["t.otf2", "t.def", "t/1.evt"])
def test_garbled_bytes_never_crash_or_hang(name):
    trace = mktrace("-p", 2, "-n", 2, "-F", "otf2")
    path = trace.anchor.parent / name
    sound = path.read_bytes()
    chance = random.Random(1)
    for _ in range(15):
        data = bytearray(sound)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        # libotf2 does not free an anchor that it refuses.
        result = run("otfprofile", trace.anchor, "--csv", "--notex", status=(0, 1, 2), timeout=20,
                     env={"ASAN_OPTIONS": "detect_leaks=0"} if name == "t.otf2" else {})
        assert only_our_messages(result.stderr)

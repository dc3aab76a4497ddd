"""Cut, missing and garbled files, and impossible times."""

import json
import random
import shutil
import struct
from pathlib import Path

import pytest

from support import mktrace, profile, run
from support.tiny_archive import (OTF2, SMALLEST_CHUNK, call, clock, communicator, group,
                                  location, mapping, ranks, region, tables, write_archive)

pytestmark = pytest.mark.optimised
PROGRAM = [*ranks([0, 1]), region(0, "main"), region(1, "f")]
HEADER = 18
ENTER_SIZE = 12  # a time stamp, and the record with a region of one byte


def patch(path, old, new):
    data = Path(path).read_bytes()
    assert data.count(old) == 1
    Path(path).write_bytes(data.replace(old, new))


def stamp(time):
    return b"\5" + struct.pack("=Q", time)


def health(anchor):
    run("otfprofile", anchor, "--json", "--notex")
    return " ".join(json.loads(Path("result.json").read_text())["report"]["health"])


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


def numbers_of(data, chunk):
    return struct.unpack_from("=QQ", data, chunk * SMALLEST_CHUNK + 2)


def zeroed(chunk):
    return bytes(len(chunk))


def dropped(chunk):
    return b""


def scrambled(chunk):
    return random.Random(2).randbytes(len(chunk))


def replace_chunk(path, number, change):
    """Returns the numbers of its first and last record."""
    data = path.read_bytes()
    start, end = number * SMALLEST_CHUNK, (number + 1) * SMALLEST_CHUNK
    path.write_bytes(data[:start] + change(data[start:end]) + data[end:])
    return numbers_of(data, number)


@pytest.mark.parametrize("change", [zeroed, dropped, scrambled])
@pytest.mark.parametrize("chunk", [0, 1, 2])
def test_reading_goes_on_after_a_lost_chunk(long_file, chunk, change):
    first, last = replace_chunk(long_file, chunk, change)
    result = profile("archive", status=2, timeout=20)
    kept = [number for number in range(1, 70001) if not first <= number <= last]
    whole_calls = sum(number % 2 and number + 1 != first for number in kept)
    assert result.functions["Process 1", "f"] == (
        sum(number % 2 for number in kept), whole_calls / 1000, whole_calls / 1000)
    assert f"events {first} to {last} are missing; went on" in result.stderr
    assert "open" not in result.stderr


def test_no_message_gets_a_wrong_partner_after_a_lost_chunk():
    mktrace("-F", "otf2", "-p", 2, "-n", 1500, stem="whole/t")
    shutil.copytree("whole", "lost")
    path = Path("lost/t/0.evt")
    data = path.read_bytes()
    size, = struct.unpack_from("=Q", Path("lost/t.otf2").read_bytes(), 12)
    path.write_bytes(data[:size] + bytes(size) + data[2 * size:])
    whole, lost = (set(run("otfdump", "--table", "messages", name, status=status).stdout.split())
                   for name, status in (("whole", 0), ("lost", 2)))
    assert 100 < len(lost) and lost < whole
    stderr = profile("lost", "--waits", status=2).stderr
    assert "left them without partners" in stderr and "clocks" not in stderr


def test_the_index_of_a_lost_record(long_file):
    first, last = replace_chunk(long_file, 1, zeroed)
    assert (f"bead {first + 5} is among those that are lost; the next is {last}"
            in run("otfdump", "-i", first + 5, long_file, status=1).stderr)


def test_a_garbled_record_costs_the_rest_of_its_chunk(long_file):
    data = bytearray(long_file.read_bytes())
    data[HEADER + 100 * ENTER_SIZE] = 0
    long_file.write_bytes(data)
    last = numbers_of(data, 0)[1]
    result = profile("archive", status=2, timeout=20)
    assert f"events 101 to {last} are missing" in result.stderr
    assert result.functions["Process 1", "f"][0] == 50 + (70000 - last) // 2


def test_a_call_whose_leave_is_lost_does_not_last_to_the_end():
    """'first' ends and 'second' begins in the lost chunk, both within main."""
    ticks = [record for time in range(2, 70002, 2) for record in call(1, time, time + 1)]
    events = call(0, 0, 70003, *call(2, 1, 30001, *ticks[:30000]),
                  *call(3, 30002, 70002, *ticks[30000:]))
    write_archive([*PROGRAM, region(2, "first"), region(3, "second")], {0: events, 1: ()})
    first, last = replace_chunk(Path("archive/run/0.evt"), 1, zeroed)
    assert first < 30000 < last
    before, after = events[first - 2][0], events[last][0]
    result = profile("archive", status=2)
    inclusive = {name: round(1000 * row[2]) for (_, name), row in result.functions.items()}
    assert inclusive["first"] == before - 1
    assert inclusive["second"] == 70002 - after
    assert inclusive["main"] == 70003 - (after - before)
    assert result.functions["Process 0", "main"][0] == 1
    assert "open" not in result.stderr


@pytest.mark.parametrize("size", [SMALLEST_CHUNK // 2, 2 * SMALLEST_CHUNK, 5, 2**40])
def test_a_wrong_chunk_size_is_named_and_loses_nothing(long_file, size):
    anchor = Path("archive/run.otf2")
    data = bytearray(anchor.read_bytes())
    struct.pack_into("=Q", data, 12, size)
    anchor.write_bytes(data)
    result = profile(anchor, status=2)
    assert result.functions["Process 1", "f"] == (35000, 35, 35)
    assert f"wrong chunk size, {size} bytes, for a chunk of {SMALLEST_CHUNK};" in result.stderr


@pytest.mark.parametrize("offset, value, cause", [
    (28, 2, "SION containers"), (29, 2, "compressed with zlib"), (28, 9, "unknown way to store")])
def test_other_ways_to_store_events_are_named(offset, value, cause):
    anchor = write_archive(PROGRAM, {0: (), 1: ()})
    data = bytearray(anchor.read_bytes())
    data[offset] = value
    anchor.write_bytes(data)
    assert cause in run("otfprofile", anchor, status=1).stderr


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
    assert "skipped: Unknown240 (1)." in health(anchor)


def test_skipped_kinds_are_counted_by_name_and_are_no_fault():
    events = call(0, 0, 9, (1, "MpiRequestTest", 1), (2, "MpiRequestTest", 1), (3, "CommCreate", 0))
    anchor = write_archive(PROGRAM, {0: events, 1: events[:2] + events[-1:]})
    assert "skipped: CommCreate (1), MpiRequestTest (3)." in health(anchor)
    assert profile(anchor, "--strict").stderr == "" and not tables(anchor)["diagnostics"]


def test_a_newer_format_is_refused_by_name():
    anchor = write_archive(PROGRAM, {0: (), 1: ()})
    set_versions(anchor, 9, 9, 1, 0)
    message = run("otfprofile", anchor, status=1).stderr
    assert "was written by OTF2 9.1.0" in message and only_our_messages(message)


@pytest.mark.parametrize("size", [5, 12, 30, 50])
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


@pytest.mark.parametrize("name", ["archive", "archive/run", "archive/run.otf2"])
def test_a_run_that_was_killed_before_it_wrote_its_anchor(name):
    write_archive(PROGRAM, {0: call(0, 0, 9), 1: call(1, 0, 4)}).unlink()
    result = profile(name, status=2)
    assert result.functions == {("Process 0", "main"): (1, 0.009, 0.009),
                                ("Process 1", "f"): (1, 0.004, 0.004)}
    assert " archive/run.otf2: is missing" in result.stderr


def test_an_empty_anchor_is_like_a_missing_one():
    anchor = write_archive(PROGRAM, {0: call(0, 0, 9), 1: call(1, 0, 4)})
    anchor.write_bytes(b"")
    result = profile(anchor, status=2)
    assert result.functions == {("Process 0", "main"): (1, 0.009, 0.009),
                                ("Process 1", "f"): (1, 0.004, 0.004)}
    assert "run.otf2: is empty" in result.stderr
    dump = run("otfdump", anchor, status=2).stdout
    anchor.unlink()
    assert dump == run("otfdump", anchor, status=2).stdout


def test_an_empty_anchor_alone_is_refused():
    Path("run.otf2").touch()
    assert "run.otf2: is not the anchor" in run("otfprofile", "run.otf2", status=1).stderr


def test_a_big_endian_anchor():
    anchor = write_archive(PROGRAM, {0: call(0, 0, 9), 1: ()}, creator="me",
                           event_chunk=2 * SMALLEST_CHUNK)
    dump = run("otfdump", "-D", anchor).stdout
    assert f"event-chunk-size={2 * SMALLEST_CHUNK} " in dump and "locations=2 " in dump
    # Chunk sizes, storage and counts; three texts; no property, the id, snapshots and thumbnails.
    fields = "2Q2B2Q5sIQ2I"
    data = bytearray(anchor.read_bytes())
    data[1] = 0x23
    struct.pack_into(f">{fields}", data, 12, *struct.unpack_from(f"={fields}", data, 12))
    anchor.write_bytes(data)
    reader = OTF2.Reader_Open(str(anchor))
    assert OTF2.Reader_GetChunkSize(reader) == (2 * SMALLEST_CHUNK, SMALLEST_CHUNK)
    assert f"trace-id={OTF2.Reader_GetTraceId(reader)} " in dump
    OTF2.Reader_Close(reader)
    assert run("otfdump", "-D", anchor).stdout == dump


def test_only_the_files_of_events():
    write_archive(PROGRAM, {0: call(0, 0, 9), 1: call(1, 0, 4)}).unlink()
    Path("archive/run.def").unlink()
    saved = tables("archive", status=2)
    assert [row["inclusive"] for row in saved["calls"]] == [9, 4]
    assert saved["trace"][0]["resolution_assumed"]
    assert any("need not share a clock" in row["text"] for row in saved["diagnostics"])


@pytest.mark.parametrize("name", ["1.evt", "copy.evt"])
def test_a_lone_file_of_events_is_dumped(name):
    write_archive(PROGRAM, {0: (), 1: call(1, 3, 4, (4, "MpiSend", 0, 0, 7, 64))})
    shutil.move("archive/run/1.evt", name)
    result = run("otfdump", name, "--format", "jsonl")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(record["time"], record["kind"]) for record in records] == [
        (3, "enter"), (4, "mpi-send"), (4, "leave")]
    assert "showing ids instead of names" in result.stderr and result.stderr.count("\n") == 1


def score_p_archive():
    """Each rank sends to the other. Its local communicator 0 is the global 1, which is reversed."""
    return write_archive(
        [*PROGRAM, group(2, [1, 0]), communicator(1, 2)],
        {rank: call(0, 0, 9, (1, "MpiSend", rank, 0, 0, 64)) for rank in (0, 1)},
        local={rank: [mapping(OTF2.MAPPING_COMM, [1, 0])] for rank in (0, 1)},
        creator="Score-P 8.0")


@pytest.mark.parametrize("lost, peers", [([], [1, 0]), ([1], [1, None]), ([0, 1], [None, None])])
def test_no_peer_is_guessed_without_the_local_definitions_of_score_p(lost, peers):
    anchor = score_p_archive()
    for rank in lost:
        Path(f"archive/run/{rank}.def").unlink()
    saved = tables(anchor, status=2 if lost else 0)
    assert [row["peer"] for row in saved["messages"]] == peers
    assert [row["file"] for row in saved["diagnostics"] if "Score-P always" in row["text"]] == [
        f"archive/run/{rank}.def" for rank in lost]


@pytest.mark.parametrize("ahead, begin", [(10**9, 1010), (-990, 1000), (500, 1010), (3, 1008)])
def test_lost_clock_offsets_do_not_stretch_the_run(ahead, begin):
    """The run is from 1000 to 71010. Rank 1 starts at 1005, its thread 2 later, and both have a
    clock that is AHEAD. The rank fills several chunks."""
    start = 1005 + ahead
    ticks = [record for time in range(start, start + 70000, 2)
             for record in call(1, time, time + 2)]
    anchor = write_archive(
        [*PROGRAM, location(2, 1, "thread")],
        {0: call(0, 1000, 71010), 1: ticks, 2: call(0, start + 2, start + 9)},
        local={0: []}, span=[clock(1000, 70010)], creator="Score-P 8.0")
    saved = tables(anchor, status=2)
    assert [(row["first"], row["last"]) for row in saved["lifetimes"]] == [
        (1000, 71010), (begin, begin + 70000), (begin + 2, begin + 9)]
    assert any("lost its clock offsets" in row["text"]
               for row in saved["diagnostics"]) == (begin != start)


def test_no_peer_is_guessed_from_cut_local_definitions():
    anchor = score_p_archive()
    path = Path("archive/run/1.def")
    path.write_bytes(path.read_bytes()[:HEADER + 3])
    assert [row["peer"] for row in tables(anchor, status=2)["messages"]] == [1, None]
    sends = [line for line in run("otfdump", anchor, status=2).stdout.splitlines()
             if "mpi-send" in line]
    assert ["receiver=1 " in line for line in sends] == [False, True]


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
        result = run("otfprofile", trace.anchor, "--csv", "--notex", status=(0, 1, 2), timeout=20)
        assert only_our_messages(result.stderr)

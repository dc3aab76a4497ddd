"""What a dump shows, in each form."""

import os
import pty
import re
import resource
import shutil
import subprocess
import zlib
from collections import Counter
from pathlib import Path

import pytest

from support import call, copy_trace, mktrace, program_path, receive, run, sample, send, write_trace
from support.dumping import beads, events, headings, lines
from support.tiny_trace import deflate, inflate

FUNCTIONS = {1: "main", 2: "MPI_Send", 3: "MPI_Recv"}


def pair(**options):
    return write_trace(
        {1: call(1, 16, 4000, call(2, 100, 300, (200, "K5Y3Vfffe"), send(200, 2, 4096, 7))),
         2: call(1, 20, 5000, call(3, 100, 400, receive(350, 1, 4096, 7)))},
        FUNCTIONS, definitions=['DK5Y3NM"level"T""'], **options)


def test_a_line_for_each_bead():
    pair()
    assert lines("t.1.events") == [
        '0 16 "P1" enter "main"',
        '1 100 "P1"   enter "MPI_Send"',
        '2 200 "P1"     send receiver="P2" bytes=4096 tag=7',
        '3 300 "P1"   leave',
        '4 4000 "P1" leave']


def test_every_field_with_its_offset():
    pair()
    offset = Path("t.1.events").read_bytes().index(b"S2L")
    assert lines("-D", "t.1.events")[2] == (
        f'2 @{offset} 200 "P1"<1>     send receiver="P2"<2> bytes=4096 tag=7 '
        'communicator="MPI_COMM_WORLD"<1000000000> source=none keys={"level"<5>=-2}')
    assert lines("-d", "t.otf") == lines("-dD", "t.otf") == lines("-D", "t.otf")
    assert "keys" not in "".join(lines("-D", "--nokeyvalue", "t.otf"))


def test_order_of_files_and_numbering():
    master = sample("made/all-records-short")
    assert headings(master) == ["all." + name for name in (
        "otf 0.def 0.marker 1.events 1.stats 1.snaps 1a.def 1a.marker 1a.events".split())]
    found = beads(master)
    for path in master.parent.glob("all.*.*"):
        text = path.read_bytes()
        context = b"" if path.suffix in (".def", ".marker") else b"0-9a-f*"
        starts = [line.start() for line in re.finditer(b"^[^K\n" + context + b"]", text, re.M)]
        assert [(bead["index"], bead["offset"]) for bead in found
                if bead["file"] == str(path)] == list(enumerate(starts))


def test_both_spellings_of_every_record():
    def content(name):
        return [{**bead, "file": 0, "offset": 0} for bead in beads(sample(name))
                if bead["kind"] != "unique-id"]
    short = content("made/all-records-short")
    assert short == content("made/all-records-long")
    assert len({bead["kind"] for bead in short}) == 59  # with the master's, without the unique id
    assert [bead["fields"]["value"] for bead in short if bead["kind"] == "counter"] == [
        0x20000000B, 95.5, 0.75, -42]


def test_byte_arrays_and_codes():
    data = bytes(range(130)).hex()
    write_trace({1: [(1, f"K1YbV{data[:200]}L82\nK1YbV{data[200:]}L1e\nK2Y9V3dcccccd\nN"),
                     (2, "F1H0OP8a3B0D0"), (3, f"CNT1V{2**64 - 1:x}")]},
                definitions=['DK1YbNM"blob"T""', 'DK2Y9NM"real"T""', 'DFL1NM"f"G0',
                             'DCNT1G0NM"c"P0U""'])
    assert lines("-D", "t.1.events")[0].endswith('keys={"blob"<1>=bytes[130],"real"<2>=0.1}')
    shown = lines("--fullkeyvalue", "t.1.events")
    assert f'"blob"=bytes[130]:{data},' in shown[0]
    assert "operation=write|failed|collective|0x800 " in shown[1]
    assert shown[2].endswith(f"value={2**64 - 1}")


def test_times_of_every_length():
    times = sorted({time for digits in range(20) for time in (10**digits - 1, 10**digits)}
                   | {16**digits + 10 for digits in range(16)} | {2**64 - 2})
    write_trace({1: [(time, "L" if i % 2 else "E1") for i, time in enumerate(times)]}, FUNCTIONS)
    assert [int(line.split()[1]) for line in lines("t.1.events")] == times
    assert [bead["time"] for bead in beads("t.1.events")] == times


def test_seconds_count_from_the_first_event_of_any_stream():
    assert [line.split()[1] for line in lines("--seconds", pair().with_name("t.2.events"))] == [
        "0.004000000", "0.084000000", "0.334000000", "0.384000000", "4.984000000"]


def test_stored_form():
    write_trace({1: [event for i in range(3000) for event in call(1, 10 * i, 10 * i + 5)]},
                FUNCTIONS, compressed=True)
    packed = Path("t.1.events.z").read_bytes()
    text = inflate(packed)
    found = beads("-d", "t.1.events.z")
    assert len({bead["stored"]["block-offset"] for bead in found}) == -(-len(text) // 10240)
    for bead in found[::97]:
        stored = bead["stored"]
        start, size = stored["block-offset"], stored["block-size"]
        block = zlib.decompressobj(-15).decompress(packed[start:start + size])
        assert packed[start:start + size].endswith(b"\0\0\xff\xff")
        assert block == text[stored["text-offset"]:][:stored["text-size"]]
        assert 0 <= bead["offset"] - stored["text-offset"] < len(block)
        assert text[bead["offset"]:].startswith(stored["lines"][0].encode() + b"\n")
    [decoded], [raw] = lines("-D", "-i", 0, "t.1.events.z"), lines("-d", "-i", 0, "t.1.events.z")
    assert re.search(r'stored block-offset=2 block-size=\d+ .*text-size=10240 record="E1"$', raw)
    assert lines("-dD", "-i", 0, "t.1.events.z") == [decoded, raw]


def test_the_end_of_a_block_by_chance():
    text = b'1\n*1\n#"a"\n\0\0\xff\xff\n#"b"\n1\n*1\n'
    packer = zlib.compressobj(0)
    packed = packer.compress(text) + packer.flush(zlib.Z_FULL_FLUSH)
    Path("t.1.events.z").write_bytes(packed)
    assert {(bead["stored"]["block-size"], bead["stored"]["text-size"])
            for bead in beads("-d", "t.1.events.z", status=2)} == {(len(packed) - 2, len(text))}


def test_hex_has_the_bytes_at_their_offsets():
    pair(compressed=True)
    text = inflate(Path("t.1.events.z").read_bytes())
    rows = [re.fullmatch(r"    (\w{8})  ([\w ]+?) +\|.*\|", line)
            for line in lines("-h", "-i", 2, "t.1.events.z")[1:]]
    assert b"".join(bytes.fromhex(row[2]) for row in rows) == b"K5Y3Vfffe\nS2L1000T7C3b9aca00\n"
    assert all(text[int(row[1], 16):].startswith(bytes.fromhex(row[2])) for row in rows)


def test_picking_one_bead():
    path = sample("made/all-records-short").with_name("all.1a.events")
    for index, line in enumerate(lines("-D", path)):
        offset = int(line.split()[1][1:])
        assert lines("-D", "-i", index, path) == lines("-D", "-s", hex(offset), path) == [line]
    pair()
    assert lines("-i", 1, "t.1.events", "t.2.events") == [
        '1 100 "P1"   enter "MPI_Send"', '1 100 "P2"   enter "MPI_Recv"']


@pytest.mark.parametrize("words, message", [
    ("-i 0 t.otf", "need a stream file, such as t.1.events"),
    ("-i 5 t.1.events", "the beads are 0 to 4"),
    ("-s 7 t.1.events", "bead 0 is at offset 6, and bead 1 at offset 15"),
    ("-s 0 t.1.events", "the first is at offset 6"),
    ("-s 999 t.1.events", "the last, bead 4, is at offset"),
    ("-s 0xg t.1.events", "'0xg' is not a number"),
    ("-s 1 -i 1 t.1.events", "only one bead"),
    ("-q -h t.otf", "-q cannot be used with -h"),
    ("-q --merge t.otf", "-q cannot be used with --merge"),
    ("--digest t.otf", "need -q"),
    ("--mask ( t.otf", "--mask"),
    ("--num 3 t.otf", "second number"),
    ("--format xml t.otf", "text, jsonl"),
    ("--processes 9 t.otf", "none of the chosen processes"),
    ("-o t.1.events t.otf", "is a file of the trace"),
    ("", "no trace is named"),
])
def test_refusals(words, message):
    pair()
    before = Path("t.1.events").read_bytes()
    result = run("otfdump", *words.split(), status=1)
    assert message in result.stderr and not result.stdout
    assert Path("t.1.events").read_bytes() == before


def test_a_stream_is_followed_by_its_descendants():
    write_trace({id: call(1, 0, 9) for id in (1, 2, 3, 16)}, FUNCTIONS)
    definitions = Path("t.0.def")
    definitions.write_text(definitions.read_text().replace('"P16"', '"P16"PT1')
                           .replace('"P3"', '"P3"PT10'))
    assert headings("t.1.events") == ["t.1.events", "t.3.events", "t.10.events"]
    assert headings("t.2.events") == ["t.2.events"]


def test_a_stream_without_definitions():
    pair()
    os.mkdir("alone")
    result = run("otfdump", shutil.copy("t.1.events", "alone"))
    assert "0 16 <1> enter <1>\n" in result.stdout
    assert result.stderr.count("\n") == 1 and "alone/t.0.def; showing ids" in result.stderr


def test_a_bad_file_or_line_does_not_end_the_dump():
    write_trace({1: call(1, 0, 9, (5, "what \x1b[1m\udcff\""))}, {1: "a\tb\\é"})
    result = run("otfdump", "missing.otf", "t.1.events", status=1)
    assert result.stdout.split("\n")[1:] == [
        r'0 0 "P1" enter "a\x09b\\é"', r'1 5 "P1"   bad text="what \x1b[1m\xff\""',
        '2 9 "P1" leave', ""]
    assert "missing.otf" in result.stderr and "t.1.events:6: cannot parse" in result.stderr
    assert beads("t.1.events", status=2)[1]["fields"] == {"text": 'what \x1b[1m\ufffd"'}


def test_crlf_takes_the_general_way_to_the_same_dump():
    master = mktrace("-p", 2, "-n", 3, "-z", 0).master
    expected = lines(master)
    for path in master.parent.glob("t.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert lines(master) == expected
    assert [line for line in expected if " enter " in line] == [
        f'{bead["index"]} {bead["time"]} "{bead["process"]}" {"  " * bead["depth"]}'
        f'enter "{bead["fields"]["function"]}"'
        for bead in beads(master) if bead["kind"] == "enter"]


def test_filters():
    master = pair()

    def kept(*options):
        return [(bead["process-id"], bead["time"]) for bead in events(*options, master)]
    assert kept("--time", 100, 300) == [(1, 100), (1, 200), (2, 100)]
    assert kept("--time", "0.084:0.284") == kept("--time", 100, 300)
    assert kept("--records", 10, 11) == [(1, 200), (2, 350)]
    assert kept("--procs", 2, "--records", 12) == kept("--processes", "2", "--time", "0.38:") == [
        (2, 400), (2, 5000)]
    assert kept("--records", 2, "--num", 2, 3) == [(1, 100), (2, 20)]
    assert [bead["kind"] for bead in beads("--num", 1, 2, master)] == [
        "version", "timer-resolution"]
    assert sum(bead["kind"] == "process" for bead in beads("--procs", 1, master)) == 2
    assert run("otfdump", "--silent", master).stdout == ""


@pytest.mark.parametrize("option, suffixes", [
    ("--nodef", {".otf", ".def"}), ("--noevent", {".events"}), ("--nostat", {".stats"}),
    ("--nosnap", {".snaps"}), ("--nomarker", {".marker"})])
def test_omitted_sections(option, suffixes):
    master = sample("made/all-records-short")
    assert beads(option, master) == [
        bead for bead in beads(master) if Path(bead["file"]).suffix not in suffixes
        and not (option == "--nosnap" and bead["kind"] == "open-call")]


@pytest.mark.threaded
def test_merge_is_a_stable_sort_in_few_descriptors():
    master = mktrace("-p", 40, "-n", 1).master
    merged = run("otfdump", "--merge", "--nodef", "--format=jsonl", "-j", 2, master,
                 limits={resource.RLIMIT_NOFILE: 16}).stdout.splitlines()
    assert merged == sorted(lines("--nodef", "--format=jsonl", master),
                            key=lambda line: int(re.search(r'"time":(\d+)', line)[1]))
    assert [bead["process-id"] for bead in events("--merge", "--time", 100, 101, pair())] == [1, 2]


@pytest.mark.threaded
@pytest.mark.parametrize("options", ["", "-dDh", "--merge", "-q", "-q --unordered", "-q --digest"])
def test_threads_give_the_same_bytes(options):
    trace = mktrace("-p", 2, "-n", 100)
    one = lines(*options.split(), "-j", 1, trace.master)
    assert one == lines(*options.split(), "-j", 3, trace.master)
    if not options:
        entered = Counter(re.findall(r'"Process (\d+)" +enter "(.*)"', "\n".join(one)))
        assert entered == {(str(row.process - 1), row.function): row.calls for row in trace.truth}


def test_deep_calls_do_not_make_long_lines():
    shown = lines("--nodef", sample("recorded/vt-recursion"))
    assert max(map(len, shown)) < 200
    assert any(re.search(r'\[5000\] enter "descend"', line) for line in shown)


def test_too_deep_calls_are_refused():
    write_trace({1: [(0, "E1\n" * 1_000_000 + "E1")]}, FUNCTIONS)
    assert "limit of 1000000" in run("otfdump", "--silent", "t.otf", status=1).stderr


@pytest.mark.parametrize("environment, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(environment, coloured):
    pair()
    ours, theirs = pty.openpty()
    run("otfdump", "t.1.events", stdout=theirs,
        env={"TERM": "xterm", "NO_COLOR": "", **environment})
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert (b"\x1b[" in shown) == coloured
    assert re.sub(r"\x1b\[[\d;]+m|\r", "", shown.decode()) == run("otfdump", "t.1.events").stdout


def test_head_ends_it_quietly():
    with subprocess.Popen([program_path("otfdump"), mktrace("-p", 2, "-n", 100).master],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          restore_signals=False) as dump:
        assert dump.stdout.readline().startswith(b"# ")
        dump.stdout.close()
        assert dump.stderr.read() == b""
        assert dump.wait(10) == -13


def test_output_files():
    master = copy_trace("recorded/vt-ring-a")
    run("otfdump", "-o", "out", master)
    whole = run("otfdump", "-o", "-", master).stdout
    assert Path("out").read_text() == whole
    run("otfdump", "-o", "out", master, status=1, limits={resource.RLIMIT_FSIZE: 1000})
    assert Path("out").read_text() == whole and sorted(os.listdir()) == ["out", "trace"]
    assert run("otfdump", "-o", "/dev/null", master).stdout == ""
    assert "/dev/full: No space left" in run("otfdump", "-o", "/dev/full", master, status=1).stderr
    with open("/dev/full", "w") as full:
        assert run("otfdump", master, stdout=full, status=1).stderr.count("No space left") == 1


def test_a_cut_compressed_file_gives_what_comes_before():
    write_trace({1: [event for i in range(3000) for event in call(1, 10 * i, 10 * i + 5)]},
                FUNCTIONS)
    whole = lines("t.1.events")
    packed = deflate(Path("t.1.events").read_bytes())
    Path("t.1.events.z").write_bytes(packed[:len(packed) // 2])
    part = lines("t.1.events.z", status=2)
    assert len(part) > 2000 and part == whole[:len(part)]

"""-q: equal for equal runs, and one line for one change."""

import difflib
import hashlib
import re
from pathlib import Path

import pytest

from support import call, copy_trace, run, sample, send, write_trace
from support.dumping import beads, lines
from support.tiny_trace import deflate, inflate


def changes(old, new):
    return [line for line in difflib.unified_diff(old, new, n=0) if re.match(r"[-+][^-+]", line)]


def edit(path, old, new):
    path = Path(path)
    text = inflate(path.read_bytes()) if path.suffix == ".z" else path.read_bytes()
    assert old in text
    text = text.replace(old, new, 1)
    path.write_bytes(deflate(text) if path.suffix == ".z" else text)


@pytest.mark.parametrize("options", ["", "-D", "-d", "--unordered", "--digest", "--format=jsonl"])
def test_two_runs_are_equal(options):
    other = copy_trace("recorded/vt-ring-b", "elsewhere")
    edit("elsewhere/ring.0.def.z", b'"vm"', b'"node17"')
    edit("elsewhere/ring.0.def.z", b"/src/own/", b"/other/place/")
    shown = lines("-q", *options.split(), sample("recorded/vt-ring-a"))
    assert len(shown) >= 10 and shown == lines("-q", *options.split(), other)


def test_one_changed_record_is_one_changed_line():
    master = copy_trace("recorded/vt-ring-a")
    before, digests = lines("-q", master), lines("-q", "--digest", master)
    assert sum(" send " in line for line in before) == 800
    edit("trace/ring.3.events.z", b"S4L1000", b"S4L1001")
    assert changes(before, lines("-q", master)) == [
        f'{sign}"Process 2" send receiver="Process 3" bytes={size} tag=1 '
        'communicator="MPI_COMM_WORLD" keys={"TUD::p2p-received-time"=*}'
        for sign, size in (("-", 4096), ("+", 4097))]
    assert {line[67:] for line in changes(digests, lines("-q", "--digest", master))} == {
        '"Process 2"'}


@pytest.mark.parametrize("options", [[], ["--unordered"]])
def test_digests_are_of_the_lines(options):
    master = sample("recorded/vt-user-markers")

    def digest(chosen):
        assert chosen
        return hashlib.sha256("".join(line + "\n" for line in chosen).encode()).hexdigest()
    everything = lines("-q", *options, master)
    markers = [line for line in everything if re.match(r'marker|"Process \d" marker ', line)]
    rest = [line for line in everything if line not in markers]
    assert lines("-q", "--digest", *options, master) == [
        digest([line for line in rest if line[0] != '"']) + "  definitions",
        digest(markers) + "  markers",
        *(digest([line for line in rest if line.startswith(name)]) + "  " + name
          for name in (f'"Process {rank}"' for rank in range(4)))]


def a_run(stem, main, io, host, start_up_reads, snapshots, address):
    reading = [event for i in range(start_up_reads)
               for event in call(io, 2, 2, (2, f"FA{i:x}"), (2, f"FF1MI{i:x}H9OP2B40"))]
    return write_trace(
        {1: call(main, 0, 50 + snapshots, call(7, 1, 3, reading),
                 *[(4, f"K3Y8V{i:x}\nTE{main:x}O0") for i in range(snapshots)],
                 (5, f"CNT1V{address:x}"), (5, "CNT2V7"),
                 (6, f"K1Y8V{address:x}\nK2Y6V{snapshots:x}\nK4Y6V2a\nN"),
                 call(io, 7, 9, (7, f"F2H{main:x}OP3B10D{io:x}")))},
        dict(sorted({main: "main", io + 99: f"unused{io}", 7: "MPI_Init"}.items())), stem=stem,
        resolution=1000 + io,
        definitions=[
            f"DUI{address:x}", f'DCMT" Start: {host}"', 'DCMT"kept"', f'DPG9M1,NM"{host}"',
            'DFG3NM"LIBC-I/O"', f'DF{io:x}G3NM"read"', f'DFL1NM"/dev/shm/{host}"G0',
            f'DFL2NM"/{host}/out.dat"G0', 'DCNT1G0NM"cycles"P0U""', 'DCNT2G0NM"cells"P0U""',
            'DK1Y8NM"where"T""', 'DK2Y6NM"PID"T""', 'DK3Y8NM"snap"T""', 'DK4Y6NM"size"T""',
            *[f"DAUX{i:x}Y2" for i in range(snapshots)]])


def test_what_is_left_out():
    one = lines("-q", a_run("a/one", 1, 2, "left", 1, 0, 0x7F0012345678))
    assert one == lines("-q", a_run("b/two", 20, 9, "right", 3, 2, 0x55AA00001000))
    assert one == [
        'definition-comment text="kept"',
        'file name="out.dat"',
        'function group="Application" name="main"',
        'function group="LIBC-I/O" name="read"',
        'function group="MPI" name="MPI_Init"',
        'function-group name="Application"',
        'function-group name="LIBC-I/O"',
        'function-group name="MPI"',
        'key type=u32 name="PID" description=""',
        'key type=u32 name="size" description=""',
        'key type=u64 name="where" description=""',
        'process name="P1"',
        'version major=1 minor=12 sub=5 name="salmon"',
        '"P1" enter function="main"',
        '"P1" enter function="MPI_Init"',
        '"P1" leave',
        '"P1" no-op keys={"where"=*,"PID"=*,"size"=42}',
        '"P1" enter function="read"',
        '"P1" file-operation file="out.dat" operation=write bytes=16',
        '"P1" leave',
        '"P1" leave']


def test_keep_ignore_and_mask():
    master = a_run("t", 1, 2, "left", 1, 0, 0x7F0012345678)
    plain = lines("-q", "--nodef", master)

    def effect(*options):
        return changes(plain, lines("-q", "--nodef", *options, master))
    assert effect("--keep-counter", "cel*") == ['+"P1" counter counter="cells" value=7']
    assert effect("--ignore", "re?d") == ['-"P1" enter function="read"', '-"P1" leave']
    assert effect("--ignore", "out.dat", "--ignore", "size") == [
        '-"P1" no-op keys={"where"=*,"PID"=*,"size"=42}', '+"P1" no-op keys={"where"=*,"PID"=*}',
        '-"P1" file-operation file="out.dat" operation=write bytes=16']
    assert effect("--mask", r"bytes=\d+", "--mask", r"out\.")[1:] == [
        '+"P1" file-operation file="*dat" operation=write *']
    assert "read" not in "".join(lines("-q", "--ignore", "read", master))
    assert beads("-q", "--nodef", "--mask", '.a"?i', master)[0]["fields"]["function"] == "*n"
    assert lines("-q", "--nodef", "--num", 2, 3, master) == plain[1:3]


def test_a_counter_that_is_not_there():
    master = a_run("t", 1, 2, "left", 1, 0, 0x7F0012345678)
    assert not run("otfdump", "-q", "--keep-counter", "cel*", master).stderr
    assert "t.otf: has no counter that matches 'main'" in run(
        "otfdump", "-q", "--keep-counter", "main", "--strict", master, status=1).stderr


def test_a_low_address_from_an_allocator():
    write_trace({1: [(1, "E1"), (2, "K1Y8V8585af8\nL"), (3, "E2"), (4, "K1Y8V10\nL")]},
                {1: "malloc", 2: "read"}, definitions=['DK1Y8NM"return_value"T""'])
    assert lines("-q", "--nodef", "--records", 12, "t.otf") == [
        '"P1" leave keys={"return_value"=*}', '"P1" leave keys={"return_value"=16}']


def test_statistics_do_not_count_polls():
    write_trace({1: call(1, 0, 1)}, {1: "main", 2: "MPI_Test"})
    Path("t.1.stats").write_text("9\n*1\nSF1N1E1I1\nSF2N2aE1I1\n")
    assert lines("-q", "--nodef", "--noevent", "t.otf")[1].endswith('"MPI_Test" calls=42')
    assert lines("-q", "--unordered", "--nodef", "--noevent", "t.otf") == [
        '"P1" / function-summary function="MPI_Test" calls=* x1',
        '"P1" / function-summary function="main" calls=1 x1']


def test_functions_of_one_name_stay_apart():
    write_trace({1: call(1, 0, 1) + call(2, 2, 3)}, definitions=[
        'DSF1NM"/x/a.c"', "DS1F1LN5", "DS2F1LN9", 'DF1G1NM"init"X1', 'DF2G1NM"init"X2'])
    assert lines("-q", "--nodef", "--records", 2, "t.otf") == [
        '"P1" enter function="init (a.c:5)"', '"P1" enter function="init (a.c:9)"']


def test_processes_that_share_a_stream_come_one_by_one():
    write_trace({1: [], 2: [], 3: []}, {1: "f"})
    Path("t.otf").write_text("1:1,2,3\n")
    for stream in "23":
        Path(f"t.{stream}.events").unlink()
    Path("t.1.events").write_text("".join(
        f'{i:x}\n*{process}\n#"{i}"\n'
        for i in range(5000) for process in (3, 1, 2)) + "1387\n*2\n")
    assert lines("-q", "--nodef", "t.otf") == [
        f'"P{process}" comment text="{i}"' for process in (1, 2, 3) for i in range(5000)]


def test_unordered():
    def racy(stem, polls, peers, shares):
        testing = [event for _ in range(polls - 1) for event in call(2, 1, 1)]
        sending = [send(2, peer, 8) for peer in peers]
        write_trace({1: call(1, 0, 9, testing, call(2, 2, 3, sending)),
                     **{2 + i: call(3, 0, 9, *(call(3, 1, 1) for _ in range(share + 1)))
                        for i, share in enumerate(shares)}},
                    {1: "main", 2: "MPI_Test", 3: "task"}, stem=stem)
        for thread in b'"P2"', b'"P3"':
            edit(f"{stem}.0.def", thread, thread + b"PT1")
        return f"{stem}.otf"
    one, two = racy("a", 1, [2, 3, 2], [0, 3]), racy("b", 5, [3, 2, 2], [2, 1])
    assert lines("-q", one) != lines("-q", two)
    assert lines("-q", "--unordered", one) == lines("-q", "--unordered", two)
    message = ('"P1" /"main"/"MPI_Test" send receiver="P{}" bytes=8 tag=0 '
               'communicator="MPI_COMM_WORLD"')
    assert lines("-q", "--unordered", "--nodef", one) == [
        '"P1" /"main" enter function="main" x1',
        '"P1" /"main" leave x1',
        '"P1" /"main"/"MPI_Test" enter function="MPI_Test"',
        '"P1" /"main"/"MPI_Test" leave',
        message.format(2) + " x2",
        message.format(3) + " x1",
        '"P1" /"task" enter function="task" x2',
        '"P1" /"task" leave x2',
        '"P1" /"task"^2 enter function="task" x5',
        '"P1" /"task"^2 leave x5']


def test_damage_is_reported_once():
    result = run("otfdump", "-q", sample("cases/garbage-line"), status=2)
    assert result.stderr.endswith("t.1.events:12: cannot parse this line\n")
    assert result.stderr.count("\n") == 1 and " bad text=" in result.stdout

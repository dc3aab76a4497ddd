"""-d marker, on OTF traces."""

import itertools
import resource
from pathlib import Path

import pytest

from support.generator import mktrace
from support.needs import needs_programs, tool
from support.paths import copy_trace
from support.programs import run
from support.timed_calls import calls, disp, read_markers, spiky, write_calls
from support.tiny_trace import deflate

MINE = 'MD1NM"note"Y2\nMS1T3P1V"mine"\n'
OURS = ('MD2NM"OTF_IRREGULARITY_HINT"Y3\n'
        'MS2T1f4P1V"Irregularity weight: 0.39 Function Name: spiky Dispersion values:  '
        '[ 0.01 , 0.01 , 0.01 , 0.01 , 0.0139 , 0.4 ]  "\n')
FILE = Path("trace/t.0.marker")


def test_the_old_text_beside_the_users_markers():
    trace = copy_trace("cases/disp-outlier")
    FILE.chmod(0o640)
    for _ in range(2):
        assert disp("marker", trace).stdout == "Marked 1 irregular call in trace/t.0.marker.\n"
        assert FILE.read_text() == MINE + OURS
    assert FILE.stat().st_mode & 0o777 == 0o640
    assert not list(Path("trace").glob(".*"))


@needs_programs("otfprint")
def test_libotf_reads_them():
    trace = copy_trace("cases/disp-outlier")
    disp("marker", trace)
    text = run(tool("otfprint"), "--noevent", "--nodef", trace).stdout
    assert "mine" in text and "OTF_IRREGULARITY_HINT" in text and "Function Name: spiky" in text


def test_a_later_run_replaces_only_ours():
    trace = copy_trace("cases/disp-outlier")
    later = 'MD3NM"later"Y1\nno marker at all\nMARKERSPOT 3 TIME 9 PROCESS 1 VALUE "theirs"'
    FILE.write_text(MINE + 'MD2NM"OTF_IRREGULARITY_HINT"Y3\nMS2T7P1V"stale"\n' + later)
    disp("marker", trace)
    assert FILE.read_text() == MINE + later + "\n" + OURS
    disp("marker", trace, "--time", "1:")
    assert FILE.read_text() == MINE + later + "\n" + OURS.splitlines(True)[0]


def test_the_type_is_not_one_of_a_stream():
    trace = copy_trace("cases/disp-outlier")
    Path("trace/t.1.marker").write_text('MD1fNM"local"Y1\n')
    disp("marker", trace)
    assert [marker.type for marker in read_markers(trace)] == [1, 0x20]


def test_compressed_markers_survive():
    trace = copy_trace("cases/disp-outlier")
    FILE.unlink()
    Path("trace/t.0.marker.z").write_bytes(deflate(MINE.encode()))
    disp("marker", trace)
    assert FILE.read_text() == MINE + OURS
    assert not Path("trace/t.0.marker.z").exists()


def test_a_damaged_file_is_left_alone():
    trace = copy_trace("cases/disp-outlier")
    FILE.unlink()
    Path("trace/t.0.marker.z").write_bytes(deflate(MINE.encode())[:-12])
    assert "t.0.marker.z: is damaged" in disp("marker", trace, status=1).stderr
    assert [path.name for path in Path("trace").glob("*marker*")] == ["t.0.marker.z"]


@pytest.mark.parametrize("room", [100, len(OURS) + 10])
def test_a_full_disk_leaves_the_old_file(room):
    trace = copy_trace("cases/disp-outlier")
    assert "t.0.marker" in disp("marker", trace, status=1,
                                limits={resource.RLIMIT_FSIZE: room}).stderr
    assert FILE.read_text() == MINE
    assert not list(Path("trace").glob(".*"))


def test_never_through_a_link():
    original = copy_trace("cases/disp-outlier")
    Path("small").mkdir()
    run("otfshrink", "-i", original, "-o", "small/s", "-l", 1)
    link = Path("small/s.0.marker")
    link.unlink(missing_ok=True)
    link.symlink_to(FILE.resolve())
    disp("marker", Path("small/s.otf"))
    assert FILE.read_text() == MINE
    assert not link.is_symlink() and link.read_text() == MINE + OURS


@pytest.mark.parametrize("case", ["disp-constant", "disp-long-name"])
def test_nothing_to_mark_writes_nothing(case):
    assert "none is marked" in disp("marker", copy_trace(f"cases/{case}")).stdout
    assert not FILE.exists()


def test_calls_of_no_time_count():
    trace = copy_trace("cases/disp-zero")
    disp("marker", trace)
    assert read_markers(trace)[0].text.endswith("[ 0 , 0 , 0 , 0 , 0.0075 , 0.05 ]  ")


@pytest.mark.parametrize("name, shown", [
    ("n" * 60, "n" * 60), ("_ZN2ns5solveEi", "ns::solve(int)"), ("n" * 2**21, "n" * 2**21),
], ids=["long", "mangled", "huge"])
def test_the_whole_name(name, shown):
    trace = write_calls(spiky(name, 20, [3]))
    disp("marker", trace)
    assert f" Function Name: {shown} Dispersion" in read_markers(trace)[0].text


@pytest.mark.parametrize("processes, steps, period", [(8, 100, 10), (1, 40, 40), (3, 40, 4),
                                                      (2, 1000, 1000)])
@pytest.mark.parametrize("mode", ["per-function", "per-call-path"])
def test_every_planted_call_is_marked_and_no_other(processes, steps, period, mode):
    trace = mktrace("-p", processes, "-n", steps, "-x", period, "-z", 0).master
    disp("marker", trace, "--disp-mode", mode)
    start = int(trace.with_suffix(".1.events").read_text().split()[0], 16)
    markers = read_markers(trace)
    assert sorted((marker.process, marker.time) for marker in markers) == [
        (process, start + step * 4_000_000) for process in range(1, processes + 1)
        for step in range(period - 1, steps, period)]
    assert all("Name: exchange_pack " in marker.text for marker in markers)


def test_the_worst_thousand():
    times = [1000 + index * 37 % 1201 if index % 5 == 0 else 10 for index in range(6000)]
    starts = dict(zip(times, itertools.accumulate([0, *times])))
    trace = write_calls(calls("f", times), spiky("MPI_Recv", 20, [3], long=10**6))
    assert "Marked the worst 1,000 of 1,201 irregular calls" in disp("marker", trace).stdout
    assert [marker.time for marker in read_markers(trace)] == [
        starts[time] for time in sorted(times, reverse=True)[:1000]]

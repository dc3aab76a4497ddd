"""What a shrunk OTF trace holds, and how it is read."""

import random
import re
from pathlib import Path

import pytest

from support import call, mktrace, profile, run, sample, write_trace
from support.needs import needs_programs
from support.reference import read_text
from support.shrinking import contents, process_rows, processes_fact, shrink

TWELVE = sample("recorded/vt-masterworker")
OTFPRINT = Path("/usr/bin/otfprint")


def records(keyword, path="out.0.def"):
    return re.findall(rf"^{keyword}(?![A-Z]).*", Path(path).read_text(), re.M)


def threaded_trace():
    """Ranks 1 to 3. The first two have the threads 11 and 12, and the second has 22 as well."""
    write_trace({process: call(1, 0, process) for process in (1, 2, 3, 11, 12, 22)}, {1: "main"})
    text = Path("t.0.def").read_text()
    for thread, rank in ((11, 1), (12, 2), (22, 2)):
        text = text.replace(f'"P{thread}"', f'"P{thread}"PT{rank}')
    Path("t.0.def").write_text(text)


@pytest.mark.parametrize("choice", [
    ["-l", "1,2,6,11"], ["-v", "-l", "3-5,7-10,12"], ["-m", "2-5,7-10", "-m", "11 12"]])
def test_kept_rows_are_unchanged(choice):
    assert shrink(TWELVE, "-o", "out", *choice).stderr == ""
    assert Path("out.otf").read_text() == "1:1\n2:2\n6:6\nb:b\n"
    whole, part = profile(TWELVE, "-M"), profile("out", "-M", "--strict")
    assert process_rows(part) == process_rows(whole, {f"Process {n}" for n in (0, 1, 5, 10)})
    assert part.matrix("P2PCMC")["Process 0", "Process 11"] == 20
    assert processes_fact("out") == "4 of 12"


@pytest.mark.parametrize("name, kept, names, options", [
    ("recorded/vt-ring-stat-only", "2,8", {"Process 1", "Process 7"}, ["--stat"]),
    ("recorded/vt-ring-stat-trace", "2,8", {"Process 1", "Process 7"}, ["--stat"]),
    ("recorded/vt-collectives-rma", "3", {"Process 2"}, []),
    ("recorded/vt-pthreads", "2097153", {"Thread 0:2"}, []),
    ("cases/shared-stream", "2", {"P2"}, []),
    ("cases/local-defs", "2", {"P2"}, []),
])
def test_other_shapes_of_trace(name, kept, names, options):
    shrink(sample(name), "-l", kept, "-o", "out")
    rows = process_rows(profile("out", "--strict", *options))
    assert rows == process_rows(profile(sample(name), *options), names)
    assert {row[1] for row in rows} == names


def without_fingerprints(path):
    return [line for line in Path(path).read_text().splitlines() if "::LINKS " not in line]


def test_map_keeps_every_definition():
    shrink(TWELVE, "-m", "3 1 2", "-m", "4", "-o", "out")
    old = read_text(TWELVE.with_name("mw.0.def.z")).splitlines()
    new = without_fingerprints("out.0.def")
    assert new[1].startswith("DUI") and new[1] != old[1]
    assert new[:1] + new[2:] == [*old[:1], *old[2:], "DPS3M1,2,3,",
                                 'DCMT"OTFUTILS::SHRUNK_FROM 12"', 'DCMT"OTFUTILS::STREAM_BYTES 0"']


def test_list_takes_processes_out_of_the_definitions():
    write_trace({1: call(1, 0, 9), 2: call(1, 0, 9)}, {1: "main"}, definitions=[
        "K1Y6V1", 'DPG20M1,NM"gone"', "K1Y6V2", 'DEFPROCESSGROUP 21 MEMBERS 2, NAME "stays"',
        'DPG22MNM"empty"', "DPGA20V1", "DPGA1V1", "DPGA21V1", "DCA5M1,20,2,", "DCA6M1,"])
    shrink("t", "-l", 2)
    assert without_fingerprints("out.0.def")[4:] == [
        'DP2NM"P2"', 'DPG3b9aca00M2,NM"MPI_COMM_WORLD"',
        'DCMT"OTFUTILS::MEMBERS 1000000000 1"', 'DF1G1NM"main"', "K1Y6V2",
        'DEFPROCESSGROUP 21 MEMBERS 2, NAME "stays"', 'DPG22MNM"empty"', "DPGA21V1", "DCA5M2,",
        'DCMT"OTFUTILS::SHRUNK_FROM 2"', 'DCMT"OTFUTILS::STREAM_BYTES 0"',
        'DCMT"OTFUTILS::PROCESS 1 0 P1"']


def test_definitions_of_a_dropped_stream_stay_where_others_need_them():
    write_trace({1: call(1, 0, 9), 2: call(1, 0, 900, call(2, 100, 400))})
    Path("t.1.def").write_text(Path("t.0.def").read_text() + 'DF1G1NM"main"\nDF2G1NM"first"\n')
    Path("t.2.def").write_text('DF2G1NM"second"\n')
    Path("t.0.def").write_text('DV1.c.5"salmon"\n')
    shrink("t", "-l", 2)
    assert profile("out", "--strict").functions == {
        ("P2", "main"): (1, 0.6, 0.9), ("P2", "second"): (1, 0.3, 0.3)}


def test_markers_of_kept_processes_stay():
    write_trace({process: call(1, 0, 9) for process in (1, 2, 3)}, {1: "main"})
    Path("t.0.marker").write_text(
        'MD1NM"a"Y2\nK1Y6V1\nMS1T3P1V"no"\nK1Y6V2\nMS1T3P2V"yes"\r\nMS1T4P0V"all"\n')
    Path("t.2.marker").write_text('MS7T5P2V"own"\n')
    Path("t.3.marker").write_text('MD1NM"a"Y2\nMD7NM"b"Y1\nMS7T5P3V"no"\nMS7T6P2V"other"\n')
    shrink("t", "-m", "2 1 3")
    assert Path("out.0.marker").read_bytes() == (
        b'MD1NM"a"Y2\nK1Y6V2\nMS1T3P2V"yes"\nMS1T4P0V"all"\nMD7NM"b"Y1\nMS7T6P2V"other"\n')
    assert contents()["out.2.marker"] == "t.2.marker"


@pytest.mark.parametrize("choice, kept, substitutes, fact", [
    (["-l", "2"], [2], [], "1 of 3"),
    (["-l", "2", "--threads"], [2, 12, 22], [], "1 of 3"),
    (["-l", "2", "--threads", "-v"], [1, 3, 11], [], "2 of 3"),
    (["-m", "1 2"], [1, 3, 11], ["DPS1M1,2,", "DPSbMb,c,"], "2 of 3"),
    (["-m", "1 2", "-m", "12 22"], [1, 3, 11, 12], ["DPS1M1,2,", "DPScMc,16,"], "2 of 3"),
])
def test_threads(choice, kept, substitutes, fact):
    threaded_trace()
    shrink("t", *choice)
    assert set(profile("out", "--strict").functions) == {(f"P{n}", "main") for n in kept}
    assert records("DPS") == substitutes
    assert processes_fact("out") == fact


def test_thread_without_its_rank_is_still_a_thread_to_us():
    threaded_trace()
    shrink("t", "-l", "1,12", "-o", "first")
    shrink("first", "-v")
    assert records("DP") == ['DP1NM"P1"', 'DPcNM"P12"']
    assert processes_fact("out") == "1 of 3"


@pytest.mark.parametrize("choice, substitutes, fact", [
    (["-v"], ["DPS2M2,3,4,", "DPSbMb,c,"], "9 of 12"),
    (["-m", "2 3 4", "-m", "11 12"], ["DPS2M2,3,4,", "DPSbMb,c,"], "9 of 12"),
    (["-m", "5 2"], ["DPS5M2,3,4,5,", "DPSbMb,c,"], "8 of 12"),
    (["-m", "5 3"], ["DPS2M2,4,", "DPS5M3,5,", "DPSbMb,c,"], "9 of 12"),
    (["-l", "1,2"], ["DPS2M2,3,4,"], "2 of 12"),
])
def test_shrinking_again(choice, substitutes, fact):
    shrink(TWELVE, "-m", "2-4", "-m", "11 12", "-o", "first")
    assert shrink("first", *choice).stderr == ""
    assert records("DPS") == substitutes
    assert processes_fact("out") == fact


def test_collectives_are_known_to_lack_dropped_members():
    """The ring has one reduction over all processes in each iteration."""
    trace = mktrace("-p", 4, "-n", 5)
    shrink(trace.master, "-l", "1-3", "-o", "first")
    shrink("first", "-l", "1,2")
    assert [line for line in records("DCMT") if "MEMBERS" in line][0].endswith(' 3"')
    for name, calls in (("first", 15), ("out", 10)):
        complaints = profile(name, "--waits", "--strict").stderr
        assert f"{calls} collective calls lack the records of some members" in complaints


def test_dropped_process_cannot_come_back():
    shrink(TWELVE, "-l", "1,2", "-o", "first")
    assert "id 3 cannot stand for others" in shrink("first", "-m", "3 2", status=100).stderr
    assert "Process 2 (id 3) was dropped before" in shrink("first", "-l", "2,3").stderr
    assert Path("out.otf").read_text() == "2:2\n"


def test_chains_of_random_maps_compose():
    generator = random.Random(5)
    trace = mktrace("-p", 24, "-n", 1)
    name, stands_for = trace.master, {process: process for process in range(1, 25)}
    for step in range(4):
        kept = sorted(set(stands_for.values()))
        generator.shuffle(kept)
        clusters = [kept[:3], kept[3:6]]
        Path("map").write_text("".join(" ".join(map(str, line)) + "\n" for line in clusters))
        shrink(name, "-f", "map", "-o", name := f"step{step}")
        moved = {member: line[0] for line in clusters for member in line}
        stands_for = {process: moved.get(head, head) for process, head in stands_for.items()}
    written = {int(member, 16): int(line[3:line.index("M")], 16)
               for line in records("DPS", "step3.0.def")
               for member in line.split("M")[1].split(",")[:-1]}
    assert {process: written.get(process, process) for process in stands_for} == stands_for
    names = {f"Process {process - 1}" for process in stands_for.values()}
    assert profile(name).rows("FUNCTION") == [row for row in trace.function_rows if row[0] in names]


@needs_programs(str(OTFPRINT))
@pytest.mark.parametrize("spelling", ["short", "long"])
@pytest.mark.parametrize("choice", [["-l", "2"], ["-m", "2 1 171"]])
def test_libotf_reads_the_result(spelling, choice):
    def timed_records(text):
        return re.findall(r"^\(#\d+\) \t(\d+ .*)", text, re.M)

    source = sample(f"made/all-records-{spelling}")
    shrink(source, *choice, "-o", "out")
    printed = run(OTFPRINT, "out.otf")
    assert printed.stderr == "" and "Unknown" not in printed.stdout
    assert "local marker" in printed.stdout and "marker text" not in printed.stdout
    assert ("DefProcessSubstitutes" in printed.stdout) == (choice[0] == "-m")
    expected = timed_records(run(OTFPRINT, "--procs", 2, "--nomarker", source).stdout)
    assert expected and timed_records(run(OTFPRINT, "--nomarker", "out.otf").stdout) == expected

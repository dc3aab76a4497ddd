"""Options, lists, maps, listings and statuses. The texts are those of OTF 1.12.5's otfshrink."""

from pathlib import Path

import pytest

from support import call, copy_trace, run, sample, write_trace
from support.shrinking import contents, shrink

ENABLE = "You choose to enable following processes: \n"
DISABLE = "You choose to disable following processes: \n"
TWELVE = sample("recorded/vt-masterworker")


@pytest.mark.parametrize("options, expected", [
    (["-l", "1-3,5,7-9,11", "-s"], ENABLE + "1 - 3\n5\n7 - 9\n11 - 11\n"),
    (["-s", "-l", "{9;7:8}\t1\n-2", "-l", "3"], ENABLE + "1 - 3\n7 - 9\n"),
    (["-l", "1-10", "-s", "t"], ENABLE + "1\t2\t3\t4\t5\t6\t7\t8\t\n9\t10\t\n"),
    (["--list=1-8", "--simulate", "table"], ENABLE + "1\t2\t3\t4\t5\t6\t7\t8\t\n"),
    (["-l", "3,1", "-v", "-s", "l"], DISABLE + "1\n3\n"),
    (["--map", "3 1 2", "--simulate=range"], DISABLE + "1 - 2\n"),
    (["-l", "11-4294967295", "-s", "list"], ENABLE + "11\n12\n"),
    (["-s"], "You exclude all processes!\n"),
    (["--invert", "-s"], "You exclude no process.\n"),
])
def test_simulation(options, expected):
    result = shrink(TWELVE, "-o", "out", *options)
    assert (result.stdout, result.stderr, contents()) == (expected, "", {})


@pytest.mark.parametrize("option", ["-l", "-m"])
def test_unknown_ids_get_a_warning(option):
    result = shrink(TWELVE, option, "1 2 99 20-30", "-s", "l")
    assert result.stdout.split("\n")[1:] == (["1", "2", ""] if option == "-l" else ["2", ""])
    assert "has no process with the id 99,20-30" in result.stderr


@pytest.mark.parametrize("ids, rows", [
    ([1], ['1         "P1"                              1']),
    ([1, 2, 3, 7, 9, 10], ['1         "P1","P2",...                     1 - 3',
                           '2         "P7"                              7',
                           '3         "P9","P10"                        9 - 10']),
])
def test_processes(ids, rows):
    write_trace({process: call(1, 0, 9) for process in ids}, {1: "main"})
    for name in ("t", "t.otf", "."):
        assert run("otfshrink", "-l", "1", "-p", name).stdout.split("\n") == [
            "", "group     process_name                      process_id               ",
            "-----     -------------                     -----------              ", *rows, ""]


def test_names_cannot_steer_the_terminal():
    write_trace({1: call(1, 0, 9)}, {1: "main"}, processes={1: "a\x1b[2J"})
    assert '"a\\x1b[2J"' in run("otfshrink", "-p", "t").stdout


def test_an_empty_map_drops_nothing():
    assert "lists no process" in shrink(TWELVE, "-f", "/dev/null", "-o", "out").stderr
    assert len(list(Path().glob("out.*.events.z"))) == 12
    assert shrink(TWELVE, "-m", "", "-m", "2 3", "-s", "l").stdout.split("\n")[1:] == ["3", ""]


def test_help_and_version():
    assert run("otfshrink").stdout == run("otfshrink", "-h").stdout
    assert "--copy" in run("otfshrink", "--help").stdout
    assert run("otfshrink", "-V").stdout.startswith("otfshrink (otfutils) ")


@pytest.mark.parametrize("words, status, cause", [
    ("-i trace", 2, "no process would be kept"),
    ("-i trace -l 99", 2, "no process would be kept"),
    ("-i trace -l 1-12 -v", 2, "no process would be kept"),
    ("-i trace -m", 100, "needs an argument"),
    ("-i trace -l 3-", 100, "'3-'"),
    ("-i trace -l 0", 100, "rank 0 has the id 1"),
    ("-i trace -l 5-2", 100, "'5-2'"),
    ("-i trace -l a", 100, "'a'"),
    ("-i trace -l 1 2", 100, "'2' belongs to no option"),
    ("-i trace -l 1 -s x", 100, "'x' is none of"),
    ("-i trace -l 1 -m 2,3", 100, "cannot be used with"),
    ("-i trace -v -m 2,3", 100, "cannot be used with"),
    ("-i trace -f nowhere", 100, "nowhere: No such file"),
    ("-i trace -f trace", 100, "trace: Is a directory"),
    ("-i trace -f /dev/zero", 100, "limit of 64 MiB"),
    ("-i trace -m 99,1,2", 100, "id 99 cannot stand for others"),
    ("-i trace -m 1,2 -m 2,3", 100, "Process 1 (id 2) is in two lists"),
    ("-i trace -m 2,3 -m 1,2", 100, "Process 1 (id 2) is in two lists"),
    ("-i trace -m 1,3 -m 2,3", 100, "Process 2 (id 3) is in two lists"),
    ("-l 1", 101, "no trace is named"),
    ("-i trace -l 1 -o nowhere/out", 103, "nowhere"),
    ("-i trace -l 1 -o trace/mw.otf/out", 103, "Not a directory"),
    ("-i trace -l 1 -o trace/mw", 104, "is the input's file"),
    ("-i nowhere -l 1", 110, "nowhere"),
    ("-p nowhere", 110, "nowhere"),
])
def test_refusals(words, status, cause):
    copy_trace("recorded/vt-masterworker")
    before = contents()
    assert cause in run("otfshrink", *words.split(), status=status).stderr
    assert contents() == before


@pytest.mark.parametrize("file, text, status", [
    ("t.otf", None, 110), ("t.otf", "", 110), ("t.otf", "1:1\nnonsense\n2:2\n", 110),
    ("t.0.def", None, 111), ("t.0.def", 'DP1NM"P1"\nDP2NM"P', 111),
    ("t.0.marker", 'MD1NM"note"Y2\nMS1T', 111), ("t.1.events", None, 2),
])
def test_damaged_input(file, text, status):
    write_trace({1: call(1, 0, 9), 2: call(1, 0, 9)}, {1: "main"})
    if text is None:
        Path(file).unlink()
    else:
        Path(file).write_text(text)
    before = contents()
    assert file in shrink("t", "-l", 1, status=status).stderr
    assert contents() == before


@pytest.mark.parametrize("text", [
    b"3 1 2 \n\n4 5 \n6 \n",
    b"3 1 2\r\n4 5\r\n",
    b"3 1 2\r4 5\r",
    b"\xef\xbb\xbf3,1,2\n4,5,",
    b"# 7 8\n3;1-2 # 9\r\n  \n;;\n4\t5#",
    b"3 1\n4 5\n3 2\n",
])
def test_map_as_people_save_it(text):
    Path("map").write_bytes(text)
    shrink(TWELVE, "-f", "map", "-o", "out")
    lines = Path("out.0.def").read_text().splitlines()
    assert [line for line in lines if line.startswith("DPS")] == ["DPS3M1,2,3,", "DPS4M4,5,"]


@pytest.mark.parametrize("text, cause", [
    (b"1 2\r\n\r\nClusters\r\n", "map:3: 'Clusters'"),
    (b"1 2\n3 2\n", "map:2: Process 1 (id 2)"),
    ("1 2\n".encode("utf-16"), "UTF-16"),
])
def test_bad_map_names_its_line(text, cause):
    Path("map").write_bytes(text)
    assert cause in shrink(TWELVE, "-f", "map", "-s", status=100).stderr


def test_maps_add_up_and_may_be_pipes():
    Path("map").write_text("1 2\n")
    result = shrink(TWELVE, "-f", "map", "--map-file", "/dev/stdin", "-m", "7 8", "-s", "l",
                    stdin="4 5\n")
    assert result.stdout == DISABLE + "2\n5\n8\n"


def test_ranks_count_from_0_and_bring_their_threads():
    trace = sample("recorded/vt-openmp")
    assert shrink(trace, "--ranks", 0, "-s", "list").stdout.split()[-4:] == [
        "1", "1048577", "2097153", "3145729"]
    twelve = sample("recorded/vt-masterworker")
    assert shrink(twelve, "--ranks", "0,2-3", "-l", 9, "-s").stdout == ENABLE + "1\n3 - 4\n9 - 9\n"
    assert "--ranks" in shrink(twelve, "--ranks", 0, "-m", "1 2", status=100).stderr
    assert "a range is written 2-5" in shrink(twelve, "-l", "2:5", "-s").stderr

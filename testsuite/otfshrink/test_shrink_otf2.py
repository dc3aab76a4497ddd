"""What a shrunk OTF2 archive holds, as libotf2's own tools see it."""

import re
from pathlib import Path

import pytest

from support import mktrace, profile, run
from support.needs import needs_otf2, tool
from support.shrinking import contents, process_rows, processes_fact, shrink

pytestmark = needs_otf2


def said(name, *arguments, quiet=True):
    result = run(tool(name), *arguments)
    assert result.stderr == "" or not quiet
    return result.stdout


def properties(anchor):
    printed = said("otf2-print", "-I", anchor)
    pairs = re.findall(r"name +OTFUTILS::(\w+)\nProperty value +(.*)", printed)
    return {name: value for name, value in pairs if name not in ("STREAM_BYTES", "LINKS")}


@pytest.fixture
def six():
    """The archive t, in which the process with id N is location N - 1."""
    return mktrace("-F", "otf2", "-p", 6, "-n", 3, stem="t")


@pytest.mark.parametrize("choice, clusters", [
    (["-l", "2,5"], {}), (["-m", "2 3 1", "-m", "5 4 6"], {"CLUSTERS": "2 1 3;5 4 6"})])
def test_kept_locations_are_unchanged(six, choice, clusters):
    assert shrink("t", *choice).stderr == ""
    assert properties("out.otf2") == {"SHRUNK_FROM": "6", "DROPPED": "1,3-4,6", **clusters}
    for location in (1, 4):
        events = said("otf2-print", "-Werror", "-L", location, "out.otf2")
        assert "MPI_" in events and events == said("otf2-print", "-L", location, "t.otf2")
    printed = said("otf2-print", "-Werror", "out.otf2")
    assert set(re.findall(r"^ENTER +(\d+)", printed, re.M)) == {"1", "4"}
    assert said("otf2-print", "-G", "out.otf2") == re.sub(
        r"(?m)^(LOCATION +[0235] .*# Events: )\d+", r"\g<1>0", said("otf2-print", "-G", "t.otf2"))

    part = profile("out", "-M", "--strict")
    assert process_rows(part) == process_rows(profile("t", "-M"), {"Process 1", "Process 4"})
    assert ("Process 1", "Process 2") in part.matrix("P2PCMC")
    assert processes_fact("out") == "2 of 6"


def test_the_same_choice_gives_the_same_anchor_and_another_a_new_id(six):
    def anchor(choice):
        shrink("t", "-l", choice)
        return Path("out.otf2").read_bytes(), identifier("out.otf2")

    def identifier(path):
        return re.findall(r"Trace identifier +(\w+)", said("otf2-print", "-I", path))[0]

    first, other = anchor("2,5"), anchor("2,4")
    assert anchor("2,5") == first
    assert len({first[1], other[1], identifier("t.otf2")}) == 3


@pytest.mark.parametrize("choice, expected", [
    (["-m", "4 2"], {"DROPPED": "1-3,6", "CLUSTERS": "4 1 2 3;5 6"}),
    (["-l", "4,5"], {"DROPPED": "1-3,6", "CLUSTERS": "5 6"}),
])
def test_shrinking_again(six, choice, expected):
    shrink("t", "-m", "2 1 3", "-m", "5 6", "-o", "first")
    shrink("first", *choice)
    assert properties("out.otf2") == {"SHRUNK_FROM": "6", **expected}
    listing = run("otfshrink", "-p", "out").stdout
    assert listing.endswith('"Process 3","Process 4"           4 - 5\n')


def test_markers_and_snapshots_of_kept_locations_stay(six):
    said("otf2-snapshots", "-n", 2, "t.otf2", quiet=False)
    time = re.search(r"Global Offset: (\d+)", said("otf2-print", "-G", "t.otf2"))[1]
    said("otf2-marker", "--add-def", "mine", "note", "LOW", "t.otf2")
    for scope in ("GLOBAL", "LOCATION:0", "LOCATION:1", "LOCATION_GROUP:0", "LOCATION_GROUP:1"):
        said("otf2-marker", "--add", "mine", "note", time, scope, f"<{scope}>", "t.otf2")
    shrink("t", "-l", 2)
    assert set(re.findall("<([A-Z].*?)>", said("otf2-marker", "out.otf2"))) == {
        "GLOBAL", "LOCATION:1", "LOCATION_GROUP:1"}
    printed = said("otf2-print", "-Werror", "out.otf2")
    assert "SNAPSHOT_START" in printed and printed == said("otf2-print", "-L", 1, "t.otf2")


def test_lists_without_room_in_the_anchor_file_get_files(six):
    """A long creator fills the anchor, as tens of thousands of ids would."""
    anchor = Path("t.otf2")
    anchor.write_bytes(anchor.read_bytes().replace(b"mktrace", b"x" * (255 << 10)))
    for _ in range(2):
        shrink("t", "-m", "2 1 3", "-o", "first")
    assert properties("first.otf2") == {
        "SHRUNK_FROM": "6", "CLUSTERS": "@CLUSTERS.txt", "DROPPED": "@DROPPED.txt"}
    shrink("first", "-m", "4 2")
    assert Path("out/CLUSTERS.txt").read_text() == "4 1 2 3"
    assert Path("out/DROPPED.txt").read_text() == "1-3"
    Path("out/CLUSTERS.txt").write_text("4 one")
    assert "cannot tell how this trace was shrunk" in profile("out", status=2).stderr


@pytest.mark.parametrize("file", ["t.def", "t.marker"])
def test_cut_input_is_refused(six, file):
    said("otf2-marker", "--add-def", "mine", "note", "LOW", "t.otf2")
    Path(file).write_bytes(Path(file).read_bytes()[:-8])
    before = contents()
    assert file in shrink("t", "-l", 1, status=111).stderr
    assert contents() == before


@pytest.mark.parametrize("output, status", [
    ("out.otf", 100), ("documents", 2), ("file", 2), ("elsewhere", 2), ("run.0", 2),
    ("alias", 104)])
def test_names_that_are_taken(six, output, status):
    for directory in ("documents", "empty"):
        Path(directory).mkdir()
    for file in ("documents/thesis", "file", "run.0.def"):
        Path(file).write_text("mine")
    Path("elsewhere").symlink_to("empty")
    Path("alias").symlink_to("t")
    before = contents()
    assert output in shrink("t", "-l", 1, "-o", output, status=status).stderr
    assert contents() == before

"""OTF2, beside otf2-print."""

import hashlib
import re
import resource
import shutil
from pathlib import Path

import pytest

from support import copy_trace, mktrace, run, sample
from support.dumping import beads, events, headings, lines
from support.needs import needs_otf2, needs_programs, tool
from support.otf2_print import otf2_print

pytestmark = needs_otf2


def squeezed(name):
    return re.sub("[-_]", "", name).lower()


def printed_events(anchor):
    """(location, time, kind, the rest), location by location."""
    found = re.findall(r"^([A-Z_0-9]+) +(\d+) +(\d+) *(.*)$", otf2_print(anchor), re.M)
    return sorted(((int(location), int(time), squeezed(kind), rest)
                   for kind, location, time, rest in found), key=lambda event: event[0])


@pytest.mark.parametrize("name", ["ez-racy-a", "ez-waits", "ez-posixio"])
def test_the_records_of_otf2_print(name):
    anchor = sample(f"recorded/{name}")
    ours, theirs = events(anchor), printed_events(anchor)
    assert [(int(Path(bead["file"]).stem), bead["time"], squeezed(bead["kind"]))
            for bead in ours] == [event[:3] for event in theirs]
    for bead, (*_, rest) in zip(ours, theirs):
        fields = bead["fields"]
        if "region" in fields:
            assert rest.startswith(f'Region: "{fields["region"]}"')
        if "tag" in fields:
            peer = fields.get("receiver") or fields["sender"]
            assert f'("P#{peer.split()[1]}T#0"' in rest
            assert f'Tag: {fields["tag"]}, Length: {fields["bytes"]}' in rest
    defined = [squeezed(bead["kind"]) for bead in beads(anchor.with_suffix(".def"))]
    assert defined == [squeezed(kind) for kind in re.findall(
        r"^([A-Z_]{4,}) ", otf2_print(anchor, "-G"), re.M)]


def test_values_of_every_shape():
    otf2 = pytest.importorskip("otf2")
    with otf2.writer.open("made", timer_resolution=1000) as trace:
        define = trace.definitions
        node = define.system_tree_node("host17")
        places = [define.location("t", group=define.location_group(name, system_tree_parent=node))
                  for name in ("r0", "r1")]
        define.group("world", otf2.GroupType.COMM_LOCATIONS, otf2.Paradigm.MPI, members=places)
        turned = define.comm("turned", define.group(
            "", otf2.GroupType.COMM_GROUP, otf2.Paradigm.MPI, members=[1, 0]))
        members = [define.metric_member("joules", value_type=otf2.Type.DOUBLE),
                   define.metric_member("cells", value_type=otf2.Type.INT64)]
        keys = {define.attribute("small", type=otf2.Type.INT8): -3,
                define.attribute("word", type=otf2.Type.STRING): "hello",
                define.attribute("ProcessId", type=otf2.Type.UINT64): 4711}
        writer = trace.event_writer_from_location(places[0])
        writer.program_begin(1, "/home/me/app", ["-n", "/data/in.txt"], attributes=keys)
        writer.metric(2, define.metric_class(members), [2.5, -7])
        writer.mpi_isend(3, 0, turned, 5, 64, 99)
        writer.rma_put(4, define.rma_win("window", turned), 1, 32, 98)
        trace.event_writer_from_location(places[1]).mpi_irecv(5, 1, turned, 5, 64, 97)
    assert lines("-q", "--nodef", "--keep-counter", "cells", "made") == [
        '"Process 0" program-begin program="app" arguments=["-n","in.txt"] '
        'keys={"small"=-3,"word"="hello","ProcessId"=*}',
        '"Process 0" metric metric="joules,cells" values={"cells"=-7}',
        '"Process 0" mpi-isend receiver="Process 1" communicator="turned" tag=5 bytes=64',
        '"Process 0" rma-put window="window" remote="Process 0" bytes=32',
        '"Process 1" mpi-irecv sender="Process 0" communicator="turned" tag=5 bytes=64']
    assert events("made")[1]["fields"]["values"] == {"joules": 2.5, "cells": -7}
    assert "host17" in "".join(lines("made")) and "host17" not in "".join(lines("-q", "made"))


def test_nameless_communicators_go_by_their_ranks():
    otf2 = pytest.importorskip("otf2")
    with otf2.writer.open("made", timer_resolution=1000) as trace:
        define = trace.definitions
        node = define.system_tree_node("host")
        places = [define.location("t", group=define.location_group(name, system_tree_parent=node))
                  for name in "abcdefghi"]
        define.group("world", otf2.GroupType.COMM_LOCATIONS, otf2.Paradigm.MPI, members=places)
        writers = [trace.event_writer_from_location(place) for place in places]
        for ranks in [0, 2], [0, 1, 2], range(8), range(9):
            group = define.group("", otf2.GroupType.COMM_GROUP, otf2.Paradigm.MPI,
                                 members=list(ranks))
            writers[0].mpi_send(1, 1, define.comm("", group), 5, 64)
        alone = define.group("", otf2.GroupType.COMM_SELF, otf2.Paradigm.MPI, members=[])
        writers[0].mpi_send(1, 0, define.comm("", alone), 5, 64)
    rest = hashlib.sha256(b"0,1,2,3,4,5,6,7,8").hexdigest()[:8]
    assert [bead["fields"]["communicator"] for bead in events("-q", "made")] == [
        "{0,2}", "{0,1,2}", "{0,1,2,3,4,5,6,7}", f"{{0,1,2,3,4,5,6,7,...#{rest}}}", "{self}"]


def test_no_id_of_an_undefined_file():
    shown = lines("-q", sample("recorded/ez-posixio"))
    assert not [line for line in shown if re.search(r"<\d+>", line)]
    assert any(line.startswith('io-handle name="scratch 0.dat" file=* ') for line in shown)


@pytest.mark.parametrize("options", ["", "-D", "--digest"])
def test_reruns_are_equal(options):
    one, two = (lines("-q", *options.split(), sample(f"recorded/ez-fixed-{name}")) for name in "ab")
    assert len(one) >= 5 and one == two


def test_racy_reruns_are_equal_unordered():
    one, two = (sample(f"recorded/ez-racy-{name}") for name in "ab")
    assert lines("-q", one) != lines("-q", two)
    shown = lines("-q", "--unordered", one)
    assert shown == lines("-q", "--unordered", two)
    assert '"Process 1" /"Working"/"MPI_Test" enter region="MPI_Test"' in shown
    assert '"Process 0" /"Working"/"MPI_Waitany" enter region="MPI_Waitany" x6' in shown


def test_a_location_alone():
    stream = sample("recorded/ez-pthreads").with_suffix("") / "0.evt"
    assert headings(stream) == [f"{location}.evt" for location in range(5)]
    assert lines("-D", "-i", "0x3", stream) == lines("-D", stream)[3:4]
    assert "showing ids instead of names" in run("otfdump", shutil.copy(stream, ".")).stderr


def test_offsets_and_bytes_are_those_of_the_file():
    stream = sample("recorded/ez-fixed-a").with_suffix("") / "0.evt"
    data = stream.read_bytes()
    shown = [bead for bead in beads("-h", stream) if bead["file"] == str(stream)]
    assert len(shown) > 10 and shown[-1]["offset"] > len(data) - 40
    for bead in shown:
        stored = bytes.fromhex(bead["hex"])
        # Attributes are stored before their record.
        start = data.index(stored, max(bead["offset"] - len(stored), 0))
        assert start <= bead["offset"] < start + len(stored)
        assert (start < bead["offset"]) == ("keys" in bead)
    bead = shown[5]
    [decoded], [as_stored] = lines("-D", "-i", 5, stream), lines("-d", "-s", bead["offset"], stream)
    assert "@" not in decoded and "offset" not in beads(stream)[5]
    assert as_stored == decoded.replace(" ", f" @{bead['offset']} ", 1) + f" stored={bead['hex']}"
    rows = lines("-h", "-i", 5, stream)[1:]
    assert "".join("".join(row.split("|")[0].split()[1:]) for row in rows) == bead["hex"]
    assert "no bead starts at offset 1;" in run("otfdump", "-s", 1, stream, status=1).stderr
    whole = sample("recorded/ez-fixed-a")
    assert len(lines("-d", whole)) == len(lines(whole)) < len(lines("-h", whole))


@needs_programs("otf2-snapshots")
def test_snapshots_are_shown_on_request():
    anchor = mktrace("-F", "otf2", "-p", 2, "-n", 3).anchor
    plain = lines("--nodef", anchor)
    run(tool("otf2-snapshots"), "-n", 2, anchor)
    assert lines("--nodef", anchor) == plain
    kinds = [bead["kind"] for bead in beads("--nodef", "--noevent", "--snapshots", anchor)]
    printed = run(tool("otf2-print"), anchor).stdout
    assert kinds.count("snapshot-start") == printed.count("SNAPSHOT_START") > 0
    assert lines(anchor.with_suffix("") / "0.snap")


@pytest.mark.threaded
def test_merge_in_few_descriptors():
    anchor = mktrace("-F", "otf2", "-p", 14, "-n", 12).stem.with_suffix(".otf2")
    merged = run("otfdump", "--merge", "--nodef", "--format=jsonl", "-j", 2, anchor,
                 limits={resource.RLIMIT_NOFILE: 12}).stdout.splitlines()
    assert len(merged) > 14 * 2048
    assert merged == sorted(lines("--nodef", "--format=jsonl", anchor),
                            key=lambda line: int(re.search(r'"time":(\d+)', line)[1]))


def test_a_cut_file():
    anchor = copy_trace("recorded/ez-fixed-a")
    stream = anchor.with_suffix("") / "0.evt"
    whole = lines(stream)
    stream.write_bytes(stream.read_bytes()[:500])
    part = lines(stream, status=2)
    assert 10 < len(part) < len(whole) and part == whole[:len(part)]
    assert f"0.evt:{len(part)}: damage: the file is cut short" in run(
        "otfdump", "--check", anchor, status=2).stdout

"""Locations, regions and clocks, as tracers really define them."""

from pathlib import Path

import pytest

from support import profile, run
from support.tiny_archive import (OTF2, UNDEFINED, call, clock, group, location, location_group,
                                  mapping, ranks, region, tables, write_archive)

MAIN = [region(0, "main")]


def test_ranks_come_first_and_names_are_unique():
    gpu, metric = OTF2.LOCATION_TYPE_ACCELERATOR_STREAM, OTF2.LOCATION_TYPE_METRIC
    definitions = [
        *MAIN, location(1, 1, "", metric), location(2, 1, "", metric), location(3, 9, "CUDA", gpu),
        location(2**40, 0, "worker"), location(4, 1, "worker"), location(5, 1, "worker"),
        location(6, 7), location_group(7), location_group(9, "context", creator=1),
        *ranks([2**33 + 5, 70])]
    order = [2**33 + 5, 70, 6, 2**40, 4, 5, 3, 1, 2]
    anchor = write_archive(definitions, {number: call(0, 0, index + 1)
                                         for index, number in enumerate(order)})
    saved = tables(anchor, "--strict")
    assert [(row["id"], row["name"], row["kind"], row["parent"]) for row in saved["processes"]] == [
        (1, "Process 0", "rank", None), (2, "Process 1", "rank", None),
        (3, "Process 2", "rank", None), (4, "Process 0: worker", "thread", 0),
        (5, "Process 1: worker", "thread", 1), (6, "Process 1: worker #2", "thread", 1),
        (7, "Process 1: CUDA", "device", 1), (8, "Process 1: metrics", "metric", 1),
        (9, "Process 1: metrics #2", "metric", 1)]
    assert [row["inclusive"] for row in saved["calls"]] == list(range(1, 10))


def test_metric_locations_do_not_crowd_the_table_of_processes():
    metrics = [location(number, 0, "", OTF2.LOCATION_TYPE_METRIC) for number in range(2, 42)]
    anchor = write_archive([*MAIN, *ranks([0, 1]), *metrics],
                           {number: call(0, 0, 5) if number < 2 else () for number in range(42)})
    run("otfprofile", anchor, "--nopdf", "--strict")
    report = Path("result.tex").read_text()
    assert "Time of each process" in report and "metrics" not in report


def test_without_mpi_the_first_thread_of_a_group_is_the_process():
    definitions = [*MAIN, location_group(5, "ls"), location_group(2, "bash"),
                   location(1, 5), location(9, 2, "helper"), location(8, 2)]
    anchor = write_archive(definitions, {number: call(0, 0, number) for number in (1, 8, 9)})
    assert profile(anchor, "--strict").functions == {
        ("Process 0: bash", "main"): (1, 0.008, 0.008),
        ("Process 1: ls", "main"): (1, 0.001, 0.001),
        ("Process 0: helper", "main"): (1, 0.009, 0.009)}


def test_names_groups_sources_and_roles():
    anchor = write_archive([
        *ranks([0]),
        region(0, "solve(int)", canonical="_Z5solvei", file="solve.cc", line=12),
        region(1, "MPI_Test", paradigm=OTF2.PARADIGM_MPI, file="MPI"),
        region(2, "!$omp barrier", paradigm=OTF2.PARADIGM_OPENMP, role=OTF2.REGION_ROLE_BARRIER),
        region(3, "launch", paradigm=OTF2.Paradigm(77), role=OTF2.RegionRole(99)),
        region(4, "other", paradigm=OTF2.Paradigm(78)),
        region(5, "mpi_send_", paradigm=OTF2.PARADIGM_USER),
        region(6, "mpi_helper", paradigm=OTF2.PARADIGM_USER),
        region(7, ""),
        region(8, "OpenMP implicit barrier", paradigm=OTF2.PARADIGM_USER),
        ("Paradigm", OTF2.Paradigm(77), "Future", OTF2.PARADIGM_CLASS_ACCELERATOR),
    ], {0: call(0, 0, 1)})
    saved = tables(anchor, "--strict")
    assert [(row["name"], row["mangled"], saved["groups"][row["group"]]["name"], row["role"],
             row["source_line"]) for row in saved["functions"][:9]] == [
        ("solve(int)", "_Z5solvei", "Application", "work", 0),
        ("MPI_Test", None, "MPI", "polling", None),
        ("!$omp barrier", None, "OpenMP", "thread_wait", None),
        ("launch", None, "Future", "work", None),
        ("other", None, "paradigm 78", "work", None),
        ("mpi_send_", None, "MPI", "mpi", None),
        ("mpi_helper", None, "User", "work", None),
        ("function 7", None, "Application", "work", None),
        ("OpenMP implicit barrier", None, "OpenMP", "thread_wait", None)]
    assert saved["source_lines"] == [{"file": "solve.cc", "line": 12}]


def test_regions_are_one_function_if_name_and_source_are_equal():
    anchor = write_archive(
        [*ranks([0]), region(900, "f", file="a.c", line=1), region(7, "f", file="a.c", line=1),
         region(8, "f", file="b.c", line=1)],
        {0: [*call(7, 0, 1), *call(900, 1, 3), *call(8, 3, 10)]})
    assert profile(anchor, "--strict").rows("FUNCTION") == [
        ["Process 0", "f", "2", "0.003", "0.003"], ["Process 0", "f", "1", "0.007", "0.007"]]


def test_repeated_definitions():
    anchor = write_archive([*MAIN, *ranks([0, 1]), *MAIN, *ranks([0, 1])],
                           {0: call(0, 0, 5), 1: call(0, 0, 5)})
    assert list(profile(anchor, "--strict").functions.values()) == [(1, 0.005, 0.005)] * 2


def test_the_first_of_two_definitions_holds():
    result = profile(write_archive([*ranks([0]), *MAIN, region(0, "other")], {0: call(0, 0, 5)}))
    assert list(result.functions) == [("Process 0", "main")]
    assert "run.def: REGION 0 is defined again, differently" in result.stderr


def test_an_undefined_region_gets_a_placeholder():
    events = [*call(17, 0, 5), (5, "Enter", 0), (7, "Leave", UNDEFINED)]
    result = profile(write_archive([*ranks([0]), *MAIN], {0: events}))
    assert result.functions == {("Process 0", "function 17"): (1, 0.005, 0.005),
                                ("Process 0", "main"): (1, 0.002, 0.002)}
    assert "run/0.evt:1: region 17 is not defined in archive/run.def" in result.stderr


def test_an_undefined_rank_keeps_its_place():
    definitions = [*MAIN, location(5, 0), location(7, 2),
                   group(0, [5, 6, 7], OTF2.GROUP_TYPE_COMM_LOCATIONS)]
    result = profile(write_archive(definitions, {n: call(0, 0, n) for n in (5, 6, 7)}))
    assert result.functions["Process 2", "main"] == (1, 0.007, 0.007)
    assert "location 6 is not defined" in result.stderr


def mapped_archive():
    """Both call their local region 0 for 100 ticks. The second's clock is slow by half."""
    return write_archive(
        [*ranks([0, 1]), *MAIN, region(1, "other")], {0: call(0, 0, 100), 1: call(0, 0, 100)},
        local={0: [mapping(OTF2.MAPPING_REGION, [0, 1])],
               1: [mapping(OTF2.MAPPING_REGION, [1, 0]),
                   ("ClockOffset", 0, 0, 0.0), ("ClockOffset", 100, 100, 0.0)]},
        span=[clock(0, 200)])


def test_mappings_and_clock_offsets_apply():
    assert profile(mapped_archive(), "--strict").functions == {
        ("Process 0", "main"): (1, 0.1, 0.1), ("Process 1", "other"): (1, 0.2, 0.2)}


def test_lost_local_definitions_are_named():
    anchor = mapped_archive()
    (anchor.parent / "run/1.def").unlink()
    assert "run/1.def: is missing, though other locations" in profile(anchor).stderr


@pytest.mark.parametrize("offset, length, warned", [
    (1000, 500, False), (990, 520, False), (1001, 500, False), (1002, 500, True),
    (1000, 499, False), (1000, 498, True),
    (0, 1500, True),
    (1000, 5000, True), (0, 0, True), (2**64 - 5, 2**64 - 1, True)])
def test_the_events_are_trusted_over_the_clock_record(offset, length, warned):
    anchor = write_archive([*ranks([0]), *MAIN], {0: call(0, 1000, 1500)},
                           span=[clock(offset, length)])
    result = profile(anchor)
    assert result.functions == {("Process 0", "main"): (1, 0.5, 0.5)}
    assert result.stderr == warned * (
        f"otfprofile: archive/run.def: the clock record has offset {offset} and length {length}, "
        "but the events have 1000 and 500; trusted the events\n")
    assert profile(anchor, "--time", "0.1:0.2").functions == {("Process 0", "main"): (0, 0.1, 0.1)}


def test_without_a_clock_record_ticks_are_nanoseconds():
    result = profile(write_archive([*ranks([0]), *MAIN], {0: call(0, 0, 5)}, span=[]))
    assert result.functions == {("Process 0", "main"): (1, 5e-9, 5e-9)}
    assert "no timer resolution" in result.stderr

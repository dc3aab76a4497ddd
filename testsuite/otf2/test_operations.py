"""Messages, collectives, one-sided transfers, I/O and metrics."""

import pytest

from support import profile
from support.tiny_archive import (OTF2, UNDEFINED, WORLD, call, communicator, group, location,
                                  ranks, region, tables, write_archive)

LOCATIONS = [40, 30, 2**35, 10]
REVERSED, ODD, SELF, GLOBAL, INTER = range(1, 6)
RUN = [*ranks(LOCATIONS), region(0, "main"),
       group(2, [3, 2, 1, 0]), communicator(REVERSED, 2),
       group(3, [3, 1]), communicator(ODD, 3),
       group(4, [], OTF2.GROUP_TYPE_COMM_SELF), communicator(SELF, 4),
       group(5, [1, 2], flags=OTF2.GROUP_FLAG_GLOBAL_MEMBERS), communicator(GLOBAL, 5),
       group(6, [2, 0]), ("InterComm", INTER, "", 3, 6, WORLD, OTF2.COMM_FLAG_NONE),
       ("RmaWin", 0, "", REVERSED, OTF2.RMA_WIN_FLAG_NONE)]


def archive_of(events, definitions=(), rank=1):
    """Only RANK does anything."""
    return write_archive([*RUN, *definitions],
                         {**dict.fromkeys(LOCATIONS, ()), LOCATIONS[rank]: events})


@pytest.mark.parametrize("rank, comm, named, peer", [
    (1, WORLD, 2, 2), (1, REVERSED, 0, 3), (1, ODD, 0, 3), (3, ODD, 1, 1), (2, SELF, 0, 2),
    (1, GLOBAL, 2, 2), (1, INTER, 0, 2), (0, INTER, 0, 3)])
def test_a_peer_is_a_rank_of_its_communicator(rank, comm, named, peer):
    anchor = archive_of([(0, "MpiSend", named, comm, 0, 5), (1, "MpiRecv", named, comm, 0, 7)],
                        rank=rank)
    [row] = tables(anchor, "--strict")["messages"]
    assert (row["process"], row["peer"], row["sent"], row["received"]) == (rank, peer, 5, 7)


def test_a_thread_is_the_self_of_its_rank():
    anchor = write_archive([*RUN, location(99, 2, "helper")],
                           {**dict.fromkeys(LOCATIONS, ()), 99: [(0, "MpiSend", 0, SELF, 0, 5)]})
    assert profile(anchor, "--strict", "-M").matrix("P2PCMS") == {
        ("Process 2: helper", "Process 2"): 5}


@pytest.mark.parametrize("comm, named, warning", [
    (ODD, 2, "the communicator 'communicator 2' has no rank 2"),
    (77, 0, "communicator 77 is not defined in archive/run.def")])
def test_a_message_to_nobody_still_counts(comm, named, warning):
    result = profile(archive_of([(0, "MpiSend", named, comm, 0, 5)]), "-M")
    assert result.messages == {"Process 1": (1, 0, 5, 0, 0)}
    assert result.matrix("P2PCMS") == {}
    assert f"30.evt:1: {warning}" in result.stderr


@pytest.mark.parametrize("proc_null", [2**32 - 2, 2**32 - 1])
def test_nothing_is_sent_to_proc_null(proc_null):
    anchor = archive_of([(0, "MpiSend", proc_null, WORLD, 0, 8), (1, "MpiSend", 0, WORLD, 0, 5),
                         (2, "MpiRecv", proc_null, WORLD, UNDEFINED, 0)])
    assert profile(anchor, "--strict").messages == {"Process 1": (1, 0, 5, 0, 0)}


def test_requests_count_once_whether_or_not_they_complete():
    anchor = archive_of([
        (0, "MpiIsend", 0, WORLD, 0, 2**33, 1), (1, "MpiIsend", 0, WORLD, 0, 1, 2),
        (2, "MpiIrecvRequest", 3), (3, "MpiIrecvRequest", 4), (4, "MpiIsendComplete", 1),
        (5, "MpiIrecv", 0, WORLD, 0, 16, 3), (6, "MpiRequestCancelled", 4)])
    assert profile(anchor, "--strict").messages == {"Process 1": (2, 1, 2**33 + 1, 16, 0)}


def collective_totals(anchor, *options):
    saved = tables(anchor, *options)
    return {tuple(saved["collectives"][row["collective"]].values()):
            (row["count"], row["sent"], row["received"], row["ticks"])
            for row in saved["collective_totals"]}


def test_collectives():
    anchor = archive_of([
        (0, "NonBlockingCollectiveRequest", 8),
        (1, "MpiCollectiveBegin"),
        (3, "MpiCollectiveEnd", OTF2.COLLECTIVE_OP_BCAST, ODD, 1, 64, 0),
        (10, "NonBlockingCollectiveComplete", OTF2.COLLECTIVE_OP_REDUCE, WORLD, 0, 8, 0, 8),
        (20, "RmaCollectiveBegin"),
        (25, "RmaCollectiveEnd", OTF2.COLLECTIVE_OP_BARRIER, OTF2.RMA_SYNC_LEVEL_PROCESS, 0,
         UNDEFINED, 0, 0),
        (30, "MpiCollectiveBegin"),
        (37, "MpiCollectiveEnd", OTF2.CollectiveOp(200), WORLD, UNDEFINED, 1, 2)])
    assert collective_totals(anchor, "--strict") == {
        ("MPI_Bcast", "one_to_all"): (1, 64, 0, 2), ("MPI_Ireduce", "all_to_one"): (1, 8, 0, 10),
        ("RMA barrier", "barrier"): (1, 0, 0, 5),
        ("MPI unknown collective", "unknown"): (1, 1, 2, 7)}


def test_halves_of_collectives():
    result = profile(archive_of([
        (3, "MpiCollectiveEnd", OTF2.COLLECTIVE_OP_ALLTOALL, WORLD, UNDEFINED, 4, 4),
        (9, "MpiCollectiveBegin")]))
    assert result.collectives == {("Process 1", "ALL2ALL"): (1, 1, 4, 4, 0)}
    assert "never began" in result.stderr and "never ends" in result.stderr


def test_one_sided_transfers():
    anchor = archive_of([(0, "RmaPut", 0, 0, 256, 1), (1, "RmaGet", 0, 0, 128, 2),
                         (2, "RmaAtomic", 0, 3, OTF2.RMA_ATOMIC_TYPE_SWAP, 8, 4, 3)])
    assert [tuple(row.values()) for row in tables(anchor, "--strict")["transfers"]] == [
        (1, 0, 0, 0, 1, 8, 4), (1, 3, 1, 1, 0, 256, 128)]


def test_files():
    def handle(number, name, file, paradigm):
        return ("IoHandle", number, name, file, paradigm, OTF2.IO_HANDLE_FLAG_NONE, UNDEFINED,
                UNDEFINED)

    def begin(time, number, mode, match):
        return (time, "IoOperationBegin", number, getattr(OTF2, f"IO_OPERATION_MODE_{mode}"),
                OTF2.IO_OPERATION_FLAG_NONE, 1000, match)

    paradigms = [("IoParadigm", number, name, name, OTF2.IO_PARADIGM_CLASS_SERIAL,
                  OTF2.IO_PARADIGM_FLAG_NONE, [], [], [])
                 for number, name in enumerate(["POSIX", "MPI-IO"])]
    saved = tables(archive_of([
        (0, "IoCreateHandle", 0, OTF2.IO_ACCESS_MODE_READ_WRITE, OTF2.IO_CREATION_FLAG_NONE,
         OTF2.IO_STATUS_FLAG_NONE),
        begin(1, 2, "WRITE", 1), begin(2, 0, "WRITE", 1), (5, "IoOperationComplete", 0, 900, 1),
        (6, "IoOperationComplete", 2, 900, 1),
        begin(10, 1, "READ", 1), (14, "IoOperationComplete", 1, 30, 1),
        begin(20, 1, "READ", 2), (21, "IoOperationComplete", 1, 2**64 - 1, 2),
        (22, "IoSeek", 1, 0, OTF2.IO_SEEK_FROM_START, 0), (23, "IoDestroyHandle", 0),
        (24, "IoDeleteFile", 0, 0), begin(30, 3, "WRITE", 1), (40, "IoDestroyHandle", 9),
    ], [*paradigms, ("IoRegularFile", 0, "out.dat", UNDEFINED), handle(0, "", 0, 0),
        handle(1, "", 0, 0), handle(2, "", 0, 1), handle(3, "stdout", UNDEFINED, 0)]))
    assert {tuple(saved["files"][row["file"]].values()):
            {key: value for key, value in row.items() if value and key not in ("process", "file")}
            for row in saved["file_totals"]} == {
        ("out.dat", "POSIX"): dict(open_count=1, close_count=1, seek_count=1, other_count=1,
                                   write_count=1, write_ticks=3, written=900,
                                   read_count=2, read_ticks=5, read=30, failures=1),
        ("out.dat", "MPI-IO"): dict(write_count=1, write_ticks=5, written=900),
        ("stdout", "POSIX"): dict(write_count=1, write_ticks=10),
        ("I/O handle 9", ""): dict(close_count=1)}


def member(number, name, mode="ACCUMULATED_START", kind="UINT64", base="DECIMAL", exponent=0):
    return ("MetricMember", number, name, "", OTF2.METRIC_TYPE_OTHER,
            getattr(OTF2, f"METRIC_{mode}"), getattr(OTF2, f"TYPE_{kind}"),
            getattr(OTF2, f"BASE_{base}"), exponent, "#")


def metric_class(number, members):
    return ("MetricClass", number, list(members), OTF2.METRIC_ASYNCHRONOUS, OTF2.RECORDER_KIND_CPU)


def metric(time, number, *values):
    fields = [("DOUBLE", "floating_point") if isinstance(value, float) else
              ("INT64", "signed_int") if value < 0 else ("UINT64", "unsigned_int")
              for value in values]
    return (time, "Metric", number, [getattr(OTF2, f"TYPE_{kind}") for kind, _ in fields],
            [OTF2.MetricValue(**{name: value}) for (_, name), value in zip(fields, values)])


def counter_totals(anchor, *columns):
    saved = tables(anchor, "--strict")
    return {saved["counters"][row["counter"]]["name"]: tuple(row[column] for column in columns)
            for row in saved["counter_totals"]}


def test_every_mode_in_one_record():
    # The values are 10, 20 and 60, at the times 0, 1 and 4.
    growth = {"ACCUMULATED_START": 50, "ACCUMULATED_POINT": 50, "ACCUMULATED_LAST": 90,
              "ACCUMULATED_NEXT": 30, "RELATIVE_POINT": 90, "RELATIVE_LAST": 90,
              "RELATIVE_NEXT": 30}
    means = {"ABSOLUTE_POINT": 30, "ABSOLUTE_LAST": (20 + 3 * 60) / 4,
             "ABSOLUTE_NEXT": (10 + 3 * 20) / 4}
    modes = [*growth, *means]
    totals = counter_totals(archive_of(
        [metric(time, 0, *[value] * len(modes)) for time, value in ((0, 10), (1, 20), (4, 60))],
        [*(member(number, mode, mode) for number, mode in enumerate(modes)),
         metric_class(0, range(len(modes)))]), "growth", "mean")
    assert {mode: totals[mode][0] for mode in growth} == growth
    assert {mode: totals[mode] for mode in means} == {mode: (0, means[mode]) for mode in means}


def test_types_and_scales():
    members = [member(0, "large"), member(1, "signed", kind="INT64"),
               member(2, "real", kind="DOUBLE"), member(3, "KiB", base="BINARY", exponent=10),
               member(4, "milli", kind="INT64", exponent=-3), member(5, "mistyped", kind="DOUBLE")]
    anchor = archive_of([metric(0, 0, 2**63, -5, 0.25, 1, -500, 3),
                         metric(1, 0, 2**63 + 1, -2, 1.0, 3, 1500, 7)],
                        [*members, metric_class(0, range(6))])
    assert counter_totals(anchor, "growth") == {
        "large": (1,), "signed": (3,), "real": (0.75,), "KiB": (2048,), "milli": (2,),
        "mistyped": (4,)}


def test_instances_on_one_location_stay_apart():
    nodes = [("SystemTreeNode", number, f"socket {number}", "", UNDEFINED) for number in (1, 2)]
    instances = [("MetricInstance", number, 0, LOCATIONS[1], OTF2.SCOPE_SYSTEM_TREE_NODE, number)
                 for number in (1, 2)]
    anchor = archive_of([metric(0, 1, 0), metric(0, 2, 100), metric(5, 1, 7), metric(5, 2, 101)],
                        [member(0, "energy"), metric_class(0, [0]), *nodes, *instances])
    assert counter_totals(anchor, "growth") == {"energy (socket 1 #1)": (7,),
                                                "energy (socket 2 #2)": (1,)}


def test_wide_records_cross_batches():
    width = 255
    events = [record for step in range(10) for record in (
        metric(10 * step, 0, *(step * number for number in range(width))),
        *call(0, 10 * step, 10 * step + 5,
              metric(10 * step + 5, 0, *((step + 1) * number for number in range(width)))))]
    anchor = archive_of(events, [*(member(number, f"c{number}") for number in range(width)),
                                 metric_class(0, range(width))])
    assert profile(anchor, "--strict").counters == {
        ("Process 1", "main", f"c{number}"): (200 * number,) * 2 for number in range(width)}


def test_an_undefined_metric_is_ignored():
    assert "30.evt:1: metric 4 has values" in profile(archive_of([metric(0, 4, 1)])).stderr


@pytest.mark.parametrize("mode, asked, failures", [
    ("READ", 1000, 1), ("READ", 2**64 - 1, 0), ("FLUSH", 0, 0)])
def test_a_result_of_all_ones_is_a_failure_only_if_the_size_was_known(mode, asked, failures):
    anchor = archive_of([
        (1, "IoOperationBegin", 0, getattr(OTF2, f"IO_OPERATION_MODE_{mode}"),
         OTF2.IO_OPERATION_FLAG_NONE, asked, 7), (2, "IoOperationComplete", 0, 2**64 - 1, 7)])
    [row] = tables(anchor)["file_totals"]
    assert (row["failures"], row["read"]) == (failures, 0)

"""Calling contexts, and time that is the tracer's."""

from support import profile
from support.tiny_archive import OTF2, UNDEFINED, call, clock, ranks, region, tables, write_archive

MAIN, F, G = range(3)
PROGRAM = [*ranks([0]), region(MAIN, "main"), region(F, "f"), region(G, "g")]
ON, OFF = (("MeasurementOnOff", mode) for mode in (OTF2.MEASUREMENT_ON, OTF2.MEASUREMENT_OFF))

# main at line 10 calls f, which calls g; main at line 20 calls f too.
MAIN_10, F_10, G_10, MAIN_20, F_20 = range(5)
CONTEXTS = [("SourceCodeLocation", 0, "main.c", 10), ("SourceCodeLocation", 1, "main.c", 20),
            ("CallingContext", G_10, G, UNDEFINED, F_10),
            ("CallingContext", MAIN_10, MAIN, 0, UNDEFINED),
            ("CallingContext", F_10, F, UNDEFINED, MAIN_10),
            ("CallingContext", MAIN_20, MAIN, 1, UNDEFINED),
            ("CallingContext", F_20, F, UNDEFINED, MAIN_20)]


def ticks(anchor, *options):
    """function: (calls, exclusive, inclusive)"""
    return {name: (calls, round(exclusive * 1000), round(inclusive * 1000))
            for (_, name), (calls, exclusive, inclusive)
            in profile(anchor, "--strict", *options).functions.items()}


def sampled(time, context, distance):
    return (time, "CallingContextSample", context, distance, 0)


def test_context_enters_and_leaves():
    anchor = write_archive([*PROGRAM, *CONTEXTS], {0: [
        (0, "CallingContextEnter", MAIN_10, 2),
        (1, "CallingContextEnter", F_10, 2), (4, "CallingContextLeave", F_10),
        (10, "CallingContextEnter", F_20, 2), (30, "CallingContextLeave", F_20),
        (100, "CallingContextLeave", MAIN_20)]})
    assert ticks(anchor) == {"main": (1, 77, 100), "f": (2, 23, 23)}
    saved = tables(anchor)
    assert {saved["source_lines"][site["source_line"]]["line"]: site["inclusive"]
            for site in saved["call_sites"]} == {10: 3, 20: 20}


def test_a_sample_holds_until_the_next_and_is_no_call():
    anchor = write_archive([*PROGRAM, *CONTEXTS], {0: [
        sampled(0, G_10, 4), sampled(10, G_10, 0), sampled(20, F_10, 1), sampled(50, F_20, 2),
        sampled(90, MAIN_20, 1), sampled(100, G_10, 3)]})
    assert ticks(anchor) == {"main": (0, 10, 100), "f": (0, 70, 90), "g": (0, 20, 20)}


def test_samples_among_calls():
    anchor = write_archive([*PROGRAM, *CONTEXTS], {0: [
        (0, "CallingContextEnter", F_10, 3), sampled(5, G_10, 2), (12, "CallingContextLeave", F_10),
        sampled(20, MAIN_20, 1)]})
    assert ticks(anchor) == {"main": (0, 8, 20), "f": (1, 5, 12), "g": (0, 7, 7)}


def test_a_context_deeper_than_a_batch():
    depth = 3000
    chain = [("CallingContext", node, F if node else MAIN, UNDEFINED, (node - 1) % 2**32)
             for node in range(depth)]
    anchor = write_archive([*PROGRAM, *chain], {0: [
        sampled(0, depth - 1, depth + 1), sampled(7, 0, 1), sampled(10, depth - 1, depth),
        sampled(11, depth - 1, 1)]})
    assert ticks(anchor) == {"main": (0, 3, 11), "f": (0, 8, 8)}


def test_contexts_in_a_circle_or_undefined():
    circle = [("CallingContext", 0, F, UNDEFINED, 1), ("CallingContext", 1, MAIN, UNDEFINED, 0)]
    result = profile(write_archive([*PROGRAM, *circle], {0: [sampled(0, 0, 9), sampled(5, 8, 1)]}))
    assert result.functions["Process 0", "f"] == (0, 0.005, 0.005)
    assert "0.evt:2: calling context 8 is not defined" in result.stderr


def test_a_flush_is_in_the_call_whose_enter_set_it_off():
    anchor = write_archive(PROGRAM, {0: call(
        MAIN, 0, 100, (10, "BufferFlush", 40), *call(F, 10, 45), (90, "BufferFlush", 100))})
    assert ticks(anchor) == {"main": (1, 55, 100), "f": (1, 5, 35),
                             "TRACE BUFFER FLUSH": (2, 40, 40)}


def test_a_flush_after_the_last_record():
    anchor = write_archive(PROGRAM, {0: [*call(MAIN, 0, 10), (10, "BufferFlush", 40)]},
                           span=[clock(0, 40)])
    assert ticks(anchor) == {"main": (1, 10, 10), "TRACE BUFFER FLUSH": (1, 30, 30)}
    [life] = tables(anchor)["lifetimes"]
    assert (life["work"], life["tracer"]) == (10, 30)


def test_time_with_measurement_off_is_not_the_programs():
    events = [*call(MAIN, 0, 100, (10, *OFF), (60, *ON), (70, *OFF), (70, *ON)), (100, *OFF)]
    anchor = write_archive(PROGRAM, {0: events})
    assert ticks(anchor) == {"main": (1, 50, 100), "MEASUREMENT OFF": (1, 50, 50)}
    [life] = tables(anchor)["lifetimes"]
    assert (life["events"], life["work"], life["tracer"]) == (len(events), 50, 50)


def test_measurement_stays_off_until_a_call_is_recorded():
    anchor = write_archive(PROGRAM, {0: call(
        MAIN, 0, 100, (10, *OFF), (20, "OmpJoin"), *call(F, 30, 35))})
    assert ticks(anchor) == {"main": (1, 75, 100), "f": (1, 5, 5), "MEASUREMENT OFF": (1, 20, 20)}


def test_other_records_are_counted():
    events = [(0, "ProgramBegin", 0, [0, 0]), (1, "OmpFork", UNDEFINED), (2, "OmpTaskSwitch", 7),
              (3, "ParameterInt", 0, -1), (4, "ThreadTaskSwitch", 0, 0, 0), (5, "CommCreate", 0),
              (6, "MpiRequestTest", 2**64 - 1), (7, "ProgramBegin", 0, [2**31] * 100),
              (9, "ProgramEnd", 0)]
    [life] = tables(write_archive(PROGRAM, {0: events}), "--strict")["lifetimes"]
    assert (life["events"], life["first"], life["last"]) == (len(events), 0, 9)

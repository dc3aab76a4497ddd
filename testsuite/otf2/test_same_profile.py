"""OTF2 traces give the numbers of the generator, of the same run in OTF, and of otf2-print."""

import resource
from pathlib import Path

import pytest

from support import mktrace, profile, run, sample
from support.otf2_print import count, otf2_print
from support.tiny_archive import tables

RECORDED = ["ez-masterworker", "ez-posixio", "ez-pthreads", "ez-ring-nonblocking", "ez-waits"]


def both_formats(*options):
    return mktrace(*options, stem="one/t"), mktrace(*options, "-F", "otf2", stem="two/t")


@pytest.mark.threaded
@pytest.mark.parametrize("shape", ["-p 1 -n 1", "-p 19 -n 24 -k 5 -x 7 -r 3", "-p 2 -n 1600"])
def test_functions_equal_the_truth(shape):
    trace = mktrace(*shape.split(), "-F", "otf2")
    assert profile(trace.anchor, "--strict", "-j", 3).rows("FUNCTION") == trace.function_rows


def test_the_generator_writes_what_libotf2_accepts():
    trace = mktrace("-p", 3, "-n", 4, "-F", "otf2")
    otf2_print(trace.anchor, "-Werror", "--silent")
    names = [f"Process {rank}" for rank in range(3)]
    assert count(trace.anchor).function_rows(names) == sorted(trace.function_rows)


@pytest.mark.parametrize("options", ["", "--time 0.003:0.0211", "--processes 2-3,6"])
def test_both_formats_give_one_csv(options):
    otf, otf2 = both_formats("-p", 6, "-n", 20, "-x", 7)
    options = ["--strict", "-M", "-S", *options.split()]
    assert profile(otf2.anchor, *options).text == profile(otf.master, *options).text


def test_both_formats_give_one_report():
    def report(trace):
        run("otfprofile", trace, "--notex", "--cluster")
        summary = run("otfprofile", trace, "--summary", "--notex").stdout
        return summary.splitlines()[1:], Path("result.map").read_text().splitlines()[-4:]

    otf, otf2 = both_formats("-p", 8, "-n", 20)
    assert report(otf2.anchor) == report(otf.master)
    one, two = tables(otf.master), tables(otf2.anchor)
    for table in "calls", "paths", "lifetimes", "messages", "counter_totals", "counted_calls":
        assert one[table] and two[table] == one[table], table


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_traces_equal_a_count_over_otf2_print(name):
    anchor = sample(f"recorded/{name}")
    expected = count(anchor)
    saved = tables(anchor)
    names = [process["name"] for process in saved["processes"]]
    name_of = dict(zip(expected.locations, names))
    result = profile(anchor, "-M")

    assert sorted(result.rows("FUNCTION")) == expected.function_rows(names)
    assert result.matrix("P2PCMS") == {(name_of[sender], name_of[receiver]): size
                                       for (sender, receiver), size in expected.sent.items()}
    assert [life["events"] for life in saved["lifetimes"]] == [
        expected.events[location] for location in expected.locations]


def test_eztrace_regions_are_one_function_in_the_right_group():
    saved = tables(sample("recorded/ez-ring-nonblocking"))
    [send] = [function for function in saved["functions"] if function["name"] == "MPI_Isend"]
    assert (saved["groups"][send["group"]]["name"], send["role"]) == ("MPI", "mpi")
    assert sum(row["sends"] for row in saved["messages"]) == 800
    assert sum(row["receives"] for row in saved["messages"]) == 0


@pytest.mark.threaded
def test_more_locations_than_descriptors():
    trace = mktrace("-p", 150, "-n", 2, "-F", "otf2")
    result = profile(trace.anchor, "-j", 64, limits={resource.RLIMIT_NOFILE: 16})
    assert result.rows("FUNCTION") == trace.function_rows


@pytest.mark.parametrize("name", ["generated", "generated/t", "generated/t.otf2", "generated/t/"])
def test_ways_to_name_an_archive(name):
    trace = mktrace("-p", 2, "-n", 1, "-F", "otf2")
    assert profile(name).rows("FUNCTION") == trace.function_rows


def test_there_are_no_statistics():
    trace = mktrace("-p", 1, "-n", 1, "-F", "otf2")
    message = run("otfprofile", "--stat", trace.anchor, status=1).stderr
    assert "OTF2" in message and "has no statistics" in message

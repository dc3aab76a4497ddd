"""-d filter, in VampirTrace's syntax."""

import shutil
from pathlib import Path

import pytest

from support import timed_calls
from support.generator import mktrace
from support.paths import copy_trace, sample
from support.timed_calls import Call, calls, disp, spiky
from support.tiny_trace import send

FILTER = Path("result.filter")


def outlier():
    """The case, with a timer so fast that its calls are cheap."""
    shutil.rmtree("trace", ignore_errors=True)
    trace = copy_trace("cases/disp-outlier")
    definitions = trace.with_suffix(".0.def")
    definitions.write_text(definitions.read_text().replace("DTR3e8", "DTRf4240"))
    return trace


def write_calls(*processes, main=100_000):
    """A tick is 5 microseconds. The costliest function, which a finding names, is main."""
    return timed_calls.write_calls(*processes, main=main, resolution=200_000)


def hidden(trace, percent=99, *options):
    disp("filter", trace, "--disp-reduction", percent, *options)
    return [line.removesuffix(" -- 0 C") for line in FILTER.read_text().splitlines()
            if line.endswith(" -- 0 C")]


def steady(name, count=20, inner=()):
    return [Call(name, 10, inner)] * count


@pytest.mark.parametrize("percent, paths", [
    (15, ["main;constant"]), (20, ["main;constant"]), (50, ["main;steady", "main;constant"]),
    (99, ["main;steady", "main;constant"])])
def test_constant_goes_first(percent, paths):
    assert hidden(outlier(), percent) == paths


def test_the_saving_is_told():
    trace = outlier()
    size = trace.with_suffix(".1.events").stat().st_size / 1024
    assert disp("filter", trace).stdout.splitlines() == [
        "The filter hides 1 of 4 call paths: the next trace will save 80 of 322 events (24.8 %).",
        f"Its events will take about {size * 242 / 322:.2f} KiB, against {size:.2f} KiB now. The "
        "tracer needs about VT_BUFFER_SIZE=1M to hold them in memory."]
    assert "will save 80 of 322" in disp("filter", trace, "--summary").stdout


def test_the_memory_is_that_of_the_busiest_process():
    trace = write_calls([Call("a", 1, [Call("MPI_Test", 1)])] * 25_000, steady("b"))
    # 100,002 enters and leaves of 24 bytes.
    assert "VT_BUFFER_SIZE=3M" in disp("filter", trace).stdout


def test_long_calls_and_culprits_stay():
    assert hidden(sample("cases/disp-outlier")) == []
    for name, culprit in ("vt-masterworker", "compute"), ("vt-ring-slower", "apply_boundary"):
        rules = hidden(sample(f"recorded/{name}"))
        assert rules and not any(rule.endswith(culprit) for rule in rules)
    # Its calls are short, but the finding on the imbalance names it.
    uneven = write_calls(*([*steady("f", count), *steady("dull"),
                            Call("MPI_Barrier", 9000 - 10 * count)]
                           for count in (100, 100, 100, 800)), main=4000)
    assert hidden(uneven) == ["main;dull"]


def test_the_most_regular_then_the_most_called():
    trace = write_calls([*calls("d", [100, 190] * 200), *calls("c", [100, 110] * 100),
                         *steady("b", 20), *steady("a", 30)])
    for count in range(1, 5):
        assert sorted(hidden(trace, 20 * count)) == [f"main;{name}" for name in "abcd"[:count]]


def test_one_call_on_each_process_is_not_regular_in_itself():
    trace = write_calls(*([Call("once", 1 + rank % 3), *calls("often", [100, 110] * 5)]
                          for rank in range(12)))
    assert hidden(trace, 34) == ["main;often"]


def test_a_rule_costs_all_the_paths_that_it_hides():
    trace = write_calls([*steady("outer", 90, [Call("a", 1), Call("b", 1)]), *steady("c", 20)])
    assert hidden(trace, 40) == ["main;outer;a", "main;outer;b"]
    assert hidden(trace, 60) == ["main;outer"]
    assert "save 540 of 582" in disp("filter", trace, "--disp-reduction", 60).stdout


def test_no_rule_hides_an_irregular_callee():
    assert hidden(sample("cases/disp-filter-parent")) == []


@pytest.mark.parametrize("needed", [
    steady("a", 20, [Call("b", 1, [Call("MPI_Barrier", 1)])]),
    steady("a", 20, [Call("b", 1, [send(0, 1, 8)[1]])]),
    steady("a", 20, [Call("pthread_join", 1)]),
    [*steady("a"), Call("a", 10, [Call("checkpoint", 5000)])],
    [*steady("a"), *spiky("a|2", 20, [3])],
    steady("a", 10),
], ids=["mpi", "message", "threads", "rare and long", "namesake", "few"])
def test_what_is_never_hidden(needed):
    assert hidden(write_calls([*needed, *steady("dull")])) == ["main;dull"]


def test_the_root_is_never_hidden():
    assert hidden(write_calls(*[[]] * 12)) == []


def test_planted_calls_and_communication_stay():
    trace = mktrace("-p", 4, "-n", 50, "-x", 10)
    assert hidden(trace.master) == [f"main;time_step;kernel_{number:02}" for number in range(16)]
    saved = 2 * sum(row.calls for row in trace.truth if row.function.startswith(("kern", "flux")))
    assert f"save {saved:,} of" in disp("filter", trace.master, "--disp-reduction", 99).stdout


def test_names_in_a_path_are_literal_and_those_that_cannot_be_written_get_no_rule():
    literal = ["operator*", "operator[]", "a?b", "f(int, char*)"]
    names = [*literal, "a;b", "operator--", "lambda#1", " blank", ""]
    work = [call for name in names for call in steady(name)]
    trace = write_calls([*work, Call("x;y", 0, steady("below")), *spiky("operator+", 20, [3])])
    assert hidden(trace) == [f"main;{name}" for name in literal]


def test_no_rule_is_deeper_than_the_tracer_takes():
    def nest(depth):
        inner = steady("leaf")
        for _ in range(depth - 2):
            inner = [Call("f", 0, inner)]
        return write_calls(inner)
    assert [rule.count(";") + 1 for rule in hidden(nest(127))] == [127]
    assert hidden(nest(128)) == []


GLOBAL = "# mine\nsolo -- 0 C\n\nb*;a-z -- 100 S:2-5 R  # why\n@ 9 -- OFF\n* -- 3000000\n"
RANKS = "# on rank 0\n@ 0\nmain;constant -- 0 C\n@ 1 - 3, 5\nio -- 0 G\n"
NEW = "# Regular calls, chosen by otfprofile\nmain;constant -- 0 C\n"


def merged(earlier, *options):
    Path("earlier").write_bytes(earlier)
    disp("filter", outlier(), "--disp-filter", "earlier", *options)
    return FILTER.read_bytes().decode()


@pytest.mark.parametrize("saved", [
    lambda text: text, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text[:-1],
], ids=["clean", "crlf", "bom and no last newline"])
def test_merging_keeps_the_earlier_file_and_new_rules_are_for_all_ranks(saved):
    assert merged(saved(GLOBAL + RANKS).encode()) == GLOBAL + NEW + RANKS
    disp("filter", outlier(), "--disp-filter", FILTER)
    assert FILTER.read_text() == GLOBAL + NEW + RANKS


def test_a_rule_that_is_there_is_not_repeated():
    assert merged(b"main ; constant--0 c\n") == "main ; constant--0 c\n"


@pytest.mark.parametrize("wish", ["main;constant -- 5 C\n", "x;const* -- -1\n"])
def test_what_the_earlier_file_asks_for_stays(wish):
    assert merged(wish.encode()) == wish + NEW.replace("constant", "steady")


@pytest.mark.parametrize("contents, message", [
    (None, "earlier: No such file"), (b"f -- 0\nMy filter\n", "earlier:2: an OTF trace needs"),
    (b"f -- none\n", "earlier:1:"), (b"SCOREP_REGION_NAMES_BEGIN\n", "earlier:1:"),
    (b"@ all\n", "earlier:1:"), ("f -- 0\n".encode("utf-16"), "UTF-16"),
    (b"#" * (2**24 + 1), "limit of 16 MiB"),
], ids=["missing", "title", "limit", "score-p", "ranks", "utf-16", "large"])
def test_a_bad_earlier_file(contents, message):
    if contents:
        Path("earlier").write_bytes(contents)
    assert message in disp("filter", outlier(), "--disp-filter", "earlier", status=1).stderr
    assert not FILTER.exists()

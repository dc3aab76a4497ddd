"""Which processes are clustered together, and the map that says so."""

import itertools
from pathlib import Path

import pytest

from support.clusters import clusters, planted_classes, read_map, timed_trace
from support.generator import mktrace
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run
from support.tiny_trace import call, receive, send, write_trace

both = pytest.mark.parametrize("algorithm", ["KMEANS", "CLINKAGE"])


def members(lines):
    return sorted(map(sorted, lines))


@pytest.mark.parametrize("processes, classes, seed", [
    (2, 1, 1), (2, 2, 2), (7, 3, 3), (16, 16, 4), (17, 16, 5), (40, 1, 6), (40, 4, 7), (64, 11, 8)])
def test_planted_classes_are_found(processes, classes, seed):
    trace = mktrace("-p", processes, "-k", classes, "-r", seed, "-n", 40, "-z", 0)
    for options in (["-c"], ["--cluster-alg", "CLINKAGE"], ["--clusters", classes],
                    ["--cluster-alg", "CLINKAGE", "--clusters", classes]):
        assert members(clusters(trace.master, *options)) == planted_classes(trace), options


def test_an_unlucky_pair_is_not_split():
    # Of these twelve pairs, one differs by more than 5 % and by four times the others' radius.
    trace = mktrace("-p", 24, "-k", 12, "-r", 2537486868, "-x", 10, "-n", 40, "-z", 0)
    assert members(clusters(trace.master, "-c")) == planted_classes(trace)


@both
def test_recorded_runs(algorithm):
    def found(name, *options):
        return members(clusters(sample(f"recorded/{name}"), "--cluster-alg", algorithm, *options))

    assert found("vt-ring-a") == found("vt-ring-stat-trace", "--stat") == [[*range(1, 9)]]
    assert found("vt-masterworker") == [[1], [2, 3, 4, 5, 7, 8, 9, 10], [6], [11, 12]]


@pytest.mark.threaded
@both
def test_nothing_depends_on_the_threads(algorithm):
    trace = mktrace("-p", 48, "-n", 1)

    def outcome(jobs):
        done = run("otfprofile", "--cluster-alg", algorithm, "--notex", "--summary", "-j", jobs,
                   trace.master)
        return done.stdout, Path("result.map").read_text()

    assert outcome(1) == outcome(5)


@both
@pytest.mark.parametrize("times, text", [
    ([(600, 400)] * 9, "1 2 3 4 5 6 7 8 9 \n"),
    ([(900, 100)] * 3 + [(100, 900)] * 3, "1 2 3 \n4 5 6 \n"),
    ([(100, 50)] * 6 + [(1000, 50)] + [(100, 50)] * 5, "1 2 3 4 5 6 8 9 10 11 12 \n7 \n"),
    ([(1000,), (1020,), (1009,), (1011,)], "1 2 3 4 \n"),  # within the noise, the lowest id
    ([(500, 0, 0, 10), (500, 0, 0, 9000)], "1 2 \n"),  # start-up is left out
    ([(), (), (70,)], "1 2 \n3 \n"),
    ([(5,)], "1 \n"),
])
def test_map(algorithm, times, text):
    done = run("otfprofile", "--cluster-alg", algorithm, "--notex",
               timed_trace(dict(enumerate(times, 1))))
    assert Path("result.map").read_text() == text
    assert (done.stdout, done.stderr) == ("", "")


@pytest.mark.parametrize("threshold, lines", [
    # The distances are 0.25 (1, 2), 0.2 (2, 3) and 0.4 (1, 3).
    (0, [[1], [2], [3]]), (0.2, [[1], [2], [3]]), (0.21, [[1], [2, 3]]), (0.4, [[1], [2, 3]]),
    (0.41, [[2, 1, 3]]), (1, [[2, 1, 3]])])
def test_farthest_members_must_be_below_the_threshold(threshold, lines):
    assert clusters(timed_trace({1: [1000], 2: [750], 3: [600]}), "-q", threshold) == lines


def test_default_threshold_is_a_tenth():
    assert clusters(timed_trace({1: [1000], 2: [901]}), "-H") == [[1, 2]]
    assert clusters(timed_trace({1: [1000], 2: [900]}), "-H") == [[1], [2]]


def test_hard_groups():
    times = {1: [600], 2: [600], 3: [600], 4: [600], 5: [100], 6: [600]}
    trace = timed_trace(times, calls={3: 1, 4: 1, 6: 2})
    clusters(trace, "-H")
    assert Path("result.map").read_text() == "1 2 \n5 \n\n3 4 \n\n6 \n\n"
    assert clusters(trace, "-H", "--clusters", 1) == [[1, 2, 5], [3, 4], [6]]
    assert clusters(trace, "-H", "--clusters", 4) == [[1, 2], [5], [3, 4], [6]]
    by_time = [[1, 2, 3, 4, 6], [5]]
    assert clusters(trace, "-q", 0.1) == by_time
    assert clusters(trace, "-H", "--cluster-alg", "KMEANS") == by_time


def test_the_last_option_chooses_the_algorithm():
    trace = timed_trace({1: [1000], 2: [1010], 3: [1020]})
    assert clusters(trace, "-q", 0, "--cluster-alg", "KMEANS") == [[1, 2, 3]]
    assert clusters(trace, "--cluster-alg", "KMEANS", "-q", 0, "--cluster") == [[1], [2], [3]]


@both
@pytest.mark.parametrize("count", [1, 2, 5, 6, 4000000000])
def test_the_count_holds_even_for_equal_processes(algorithm, count):
    lines = clusters(timed_trace({i: [100] for i in range(1, 7)}), "--clusters", count,
                     "--cluster-alg", algorithm)
    assert len(lines) == min(count, 6)
    assert sorted(sum(lines, [])) == [1, 2, 3, 4, 5, 6]


def test_threads_follow_their_ranks():
    # Rank 3 differs only in its threads; rank 4 has one thread for the work of two.
    times = {1: [10], 2: [10], 3: [10], 4: [10], 11: [0, 100], 12: [0, 100], 21: [0, 100],
             22: [0, 100], 31: [0, 900], 32: [0, 900], 41: [0, 200]}
    trace = timed_trace(times)
    definitions = Path("t.0.def").read_text()
    for thread in (11, 12, 21, 22, 31, 32, 41):
        definitions = definitions.replace(f'"P{thread}"', f'"P{thread}"PT{thread // 10}')
    Path("t.0.def").write_text(definitions)
    assert clusters(trace, "-c") == [[1, 2, 4], [11, 21, 41], [12, 22], [3], [31], [32]]


def test_processes_that_were_not_read_stay():
    trace = timed_trace({i: [100] for i in range(1, 6)})
    assert clusters(trace, "-c", "--processes", "2-4") == [[2, 3, 4], [1], [5]]


def test_damaged_and_empty_traces_get_a_map():
    run("otfprofile", "-c", "--nopdf", sample("recorded/vt-ring-killed"), status=2)
    assert sorted(sum(read_map(), [])) == [1, 2, 3, 4]
    assert clusters(timed_trace({1: [], 2: []}), "-c", "--summary") == [[1, 2]]


def test_no_map_without_an_option():
    run("otfprofile", "--notex", timed_trace({1: [5]}))
    assert not Path("result.map").exists()


@pytest.mark.parametrize("options, cause", [
    (["-q", "abc"], "abc"), (["-q", "1.5"], "1.5"), (["-q", "-0.1"], "-0.1"),
    (["--cluster-alg", "DBSCAN"], "neither KMEANS nor CLINKAGE"),
    (["--clusters", "0"], "--clusters"),
    (["-c", "--copy"], "--copy needs -s"), (["-s", ""], "the name is empty")])
def test_misuse(options, cause):
    assert cause in run("otfprofile", *options, timed_trace({1: [5]}), status=1).stderr
    assert not list(Path().glob("result*"))


def test_waiting_sets_no_rank_apart():
    assert clusters(timed_trace({1: (500, 0, 10), 2: (500, 0, 400), 3: (500, 0, 900)}), "-c") == [
        [2, 1, 3]]


def test_the_corners_edges_faces_and_inside_of_a_grid():
    places = list(itertools.product(range(4), repeat=3))
    peers = [[id for id, other in enumerate(places, 1)
              if max(abs(a - b) for a, b in zip(place, other)) == 1] for place in places]
    trace = write_trace({id: call(1, 0, 100, *(send(50, peer, 8) for peer in own),
                                  *(receive(60, peer, 8) for peer in own))
                         for id, own in enumerate(peers, 1)}, {1: "main"})
    kinds = sorted([id for id, own in enumerate(peers, 1) if len(own) == count]
                   for count in (7, 11, 17, 26))
    assert members(clusters(trace, "-c")) == members(clusters(trace, "--clusters", 4)) == kinds
    text = " ".join(run("otfprofile", "-c", "--notex", "--summary", trace).stdout.split())
    assert "4 kinds: 8 with 7, 24 with 11, 24 with 17, 8 with 26." in text


@pytest.mark.parametrize("own, stays", [(20, True), (5, False)])
def test_a_rank_stays_for_functions_of_its_own(own, stays):
    trace = timed_trace({id: (1000, own if id == 3 else 0) for id in range(1, 9)})
    told = run("otfprofile", "--notex", "-s", "small", trace).stderr
    assert (3 in [line[0] for line in read_map()]) == stays
    assert ("lacks 1 function, which takes 5.00 ms: g." in told) != stays


@pytest.mark.parametrize("program", ["vt-ring", pytest.param("ez-fixed", marks=needs_otf2)])
def test_reruns_give_the_same_shrunk_trace(program):
    def dumped(name):
        run("otfprofile", "--notex", "-s", "small", sample(f"recorded/{program}-{name}"))
        return run("otfdump", "-q", "small").stdout

    assert dumped("a") == dumped("b")


def test_a_large_error_and_an_empty_interval_are_told():
    trace = timed_trace({1: (100, 0), 2: (0, 100)})
    assert "off by 100" in run("otfprofile", "--notex", "--clusters", 1, trace).stderr
    assert "no events in the chosen time" in run("otfprofile", "--notex", "-c", "--time", "5:6",
                                                 trace, status=1).stderr

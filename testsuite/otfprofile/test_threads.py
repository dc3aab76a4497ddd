"""Waits, idling, efficiencies and call paths of threads and tasks."""

from collections import Counter

import pytest
from pytest import approx

from support import display
from support.generator import TICKS_PER_SECOND, mktrace
from support.legacy_csv import profile
from support.paths import sample
from support.programs import run
from support.threaded_run import BARRIER, CLOSING, PARALLEL, Run, parallel
from support.tiny_archive import OTF2, UNDEFINED, tables

FIRST, SECOND = "Process 0", "Process 0: T1"


def two_threads(rank_count=1):
    program = Run(rank_count)
    return program, [[rank, program.thread(rank.number)] for rank in program.ranks]


def findings(trace, *options):
    run("otfprofile", trace, "--json", "--notex", *options)
    return [row["sentence"] for row in display.rows("-findings", "result.json")]


def idle(csv):
    return {(process, function): float(time) for process, function, time in csv.rows("IDLE")}


def by_pattern(csv):
    sums = Counter()
    for (_, _, pattern), (_, time) in csv.waits.items():
        sums[pattern] += time
    return sums


def test_the_loss_at_a_barrier_is_the_threads_and_not_mpi():
    program, teams = two_threads(2)
    for first, second in teams:
        with parallel([first, second], records=False):
            first.call("work", 100)
            second.call("work", 1000)
        first.mpi_barrier(1001)
    got = profile(program.write(), "--waits").efficiencies
    assert got == approx(got | {
        "COMMUNICATION_EFFICIENCY": 1000 / 1001, "PARALLEL_EFFICIENCY": 550 / 1001,
        "THREAD_BALANCE_EFFICIENCY": 0.55, "THREAD_SERIAL_EFFICIENCY": 1,
        "THREAD_OVERHEAD_EFFICIENCY": 1})


def test_a_cause_and_the_critical_path_are_found_in_a_thread():
    program = Run(2)
    early, late = program.ranks
    worker = program.thread(1)
    early.call("setup", 10).mpi_barrier(1011)
    late.call("setup", 10).until(CLOSING, 1010).mpi_barrier(1011)
    worker.at(10).call("slow_part", 1000).call(CLOSING, 0)
    csv = profile(program.write(), "--waits")
    assert csv.waits[FIRST, "MPI_Barrier", "WAIT_BARRIER"] == (1, 1)
    assert csv.rows("DELAY") == [[worker.name, "slow_part", "1", "1"]]
    assert csv.critical[worker.name, "slow_part"][0] == 1


def test_threads_that_are_equally_busy_have_no_imbalance():
    program, [[first, second]] = two_threads()
    first.call("task_a", 100).call("task_b", 900)
    second.call("task_a", 900).call("task_b", 100)
    trace = program.write()
    for options in ([], ["--waits"]):
        assert not [text for text in findings(trace, *options) if "Load imbalance" in text]
    assert profile(trace, "--waits").efficiencies["PARALLEL_EFFICIENCY"] == 1


def test_idle_workers_are_a_cost_of_the_serial_code():
    program = Run()
    team = [program.ranks[0], program.thread(), program.thread()]
    team[0].call("MPI_Init", 500).call("read", 300)
    with parallel(team):
        for thread in team:
            thread.call("work", 100)
    team[0].call("write", 50).call("MPI_Finalize", 700)
    csv = profile(program.write(), "--waits")
    assert idle(csv) == {(FIRST, "read"): 0.6, (FIRST, "write"): 0.1}
    assert csv.waits == {}
    assert csv.efficiencies["THREAD_SERIAL_EFFICIENCY"] == approx(650 / 1350)


def test_workers_that_idle_during_a_wait_in_mpi_are_a_cost_of_its_cause():
    program, teams = two_threads(2)
    for ticks, team in zip([100, 400], teams):
        with parallel(team):
            for thread in team:
                thread.call("solve", ticks)
        team[0].mpi_barrier(400)
    assert idle(profile(program.write(), "--waits")) == {("Process 1", "solve"): 0.3}


def test_forking_and_joining_is_overhead_and_no_work():
    program, [team] = two_threads()
    with team[0].within("main"):
        for _ in range(5):
            with parallel(team, latency=45):
                for thread in team:
                    thread.call("work", 10)
    trace = program.write()
    csv = profile(trace, "--waits")
    assert csv.functions[FIRST, "main"] == (1, 0.45, 0.5)
    assert csv.efficiencies["THREAD_OVERHEAD_EFFICIENCY"] == approx(0.1)
    assert csv.efficiencies["THREAD_SERIAL_EFFICIENCY"] == 1
    assert findings(trace)[0].startswith("Forking, joining")


def test_without_a_closing_barrier_the_join_waits():
    program, [team] = two_threads()
    with team[0].within("main"), parallel(team, closing=False):
        team[0].call("work", 100)
        team[1].call("work", 700)
    csv = profile(program.write(), "--waits")
    assert csv.waits == {(FIRST, "main", "WAIT_JOIN"): (1, 0.6)}
    assert csv.causes == {(SECOND, "work", "WAIT_JOIN", "main"): 0.6}
    assert csv.efficiencies["THREAD_BALANCE_EFFICIENCY"] == approx(4 / 7)


def test_a_smaller_team_leaves_the_other_workers_idle():
    program = Run()
    team = [program.ranks[0], program.thread(), program.thread()]
    for members in (team, team[:2], team):
        with parallel(members):
            for thread in members:
                thread.call("work", 100)
    csv = profile(program.write(), "--waits")
    assert csv.efficiencies["THREAD_SERIAL_EFFICIENCY"] == approx(8 / 9)
    assert idle(csv) == {(FIRST, "work"): 0.1}


def test_nested_teams_have_barriers_of_their_own():
    program = Run()
    first, second, third, fourth = program.ranks[0], *(program.thread() for _ in range(3))
    with parallel([first, second]):
        for team, ticks in (([first, third], 200), ([second, fourth], 500)):
            with parallel(team):
                team[0].call("work", 100)
                team[1].call("work", ticks)
    csv = profile(program.write(), "--waits")
    assert csv.waits == {(FIRST, CLOSING, "WAIT_THREAD_BARRIER"): (2, 0.4),
                         (SECOND, CLOSING, "WAIT_THREAD_BARRIER"): (1, 0.4)}
    assert csv.critical[fourth.name, "work"][0] == 0.5


@pytest.mark.parametrize("records", [True, False])
def test_a_thread_that_only_creates_and_joins_is_no_core(records):
    program = Run()
    main, workers = program.ranks[0], [program.thread(), program.thread()]

    def record(thread, kind, *fields):
        if records:
            thread.record(kind, *fields)

    main.call("setup", 100)
    for number, worker in enumerate(workers, 1):
        with main.within("pthread_create"):
            record(main, "ThreadCreate", UNDEFINED, number)
        worker.at(100).record("ThreadBegin", UNDEFINED, number).at(110 + number)
        worker.enter("pthread_mutex_lock").at(max(worker.now, 200 * number - 89))
        record(worker, "ThreadAcquireLock", OTF2.PARADIGM_PTHREAD, 7, number)
        worker.leave().at(worker.now + 200).enter("pthread_mutex_unlock")
        record(worker, "ThreadReleaseLock", OTF2.PARADIGM_PTHREAD, 7, number)
        worker.leave().record("ThreadEnd", UNDEFINED, number)
    for number, worker in enumerate(workers, 1):
        with main.within("pthread_join"):
            record(main.at(worker.now), "ThreadWait", UNDEFINED, number)
    csv = profile(program.write(), "--waits")
    assert csv.waits == {(FIRST, "pthread_join", "WAIT_JOIN"): (2, 0.411),
                         (workers[1].name, "pthread_mutex_lock", "WAIT_LOCK"): (1, 0.199)}
    assert csv.causes[SECOND, "(outside any call)", "WAIT_LOCK", "pthread_mutex_lock"] == 0.199
    # Only the calls of the library are traced, so the time between them is work.
    assert csv.efficiencies["PARALLEL_EFFICIENCY"] == approx((100 + 211 + 212) / (2 * 511))
    assert csv.critical[FIRST, "setup"][0] == 0.1
    assert idle(csv) == {}


def test_a_wait_that_names_nobody_is_not_taken_for_none():
    program, [[first, second]] = two_threads()
    first.call("produce", 500)
    second.call("sem_wait", 500)
    summary = run("otfprofile", program.write(), "--waits", "--summary", "--notex").stdout
    assert "sem_wait" in summary and "not searched" in " ".join(summary.split())


def task(thread, kind, creator, generation):
    return thread.record(f"ThreadTask{kind}", 1, creator, generation)


def test_suspended_tasks_keep_their_stacks():
    program = Run()
    [thread] = program.ranks
    thread.record("ThreadTeamBegin", program.team([thread])).enter(CLOSING)
    task(thread, "Switch", 0, 1).enter("task_a").at(100)
    task(thread, "Switch", 0, 2).enter("task_b").at(200)
    task(task(thread, "Switch", 0, 1).at(600).leave("task_a"), "Complete", 0, 1)
    task(task(thread, "Switch", 0, 2).at(1000).leave("task_b"), "Complete", 0, 2)
    task(thread, "Switch", 0, 0).leave(CLOSING).record("ThreadTeamEnd", 1)
    trace = program.write()
    assert profile(trace, "--strict").functions == {
        (FIRST, CLOSING): (1, 0, 1), (FIRST, "task_a"): (1, 0.5, 0.5),
        (FIRST, "task_b"): (1, 0.5, 0.5)}
    assert profile(trace, "--strict", "--time", "0.15:").functions == {
        (FIRST, CLOSING): (0, 0, 0.85), (FIRST, "task_a"): (0, 0.4, 0.4),
        (FIRST, "task_b"): (0, 0.45, 0.45)}


def test_an_untied_task_may_go_on_in_another_thread():
    program, [team] = two_threads()
    with parallel(team, closing=False):
        first, second = team
        task(first, "Create", 0, 1)
        task(first, "Switch", 0, 1).record("Enter", program.region("moved")).at(100)
        task(first, "Switch", 0, 0)
        task(task(second.at(100), "Switch", 0, 1).at(400).leave("moved"), "Complete", 0, 1)
    csv = profile(program.write(), "--strict")
    assert csv.functions[FIRST, "moved"] == (1, 0.1, 0.1)
    assert csv.functions[SECOND, "moved"] == (0, 0.3, 0.3)


def test_tasks_at_a_barrier_are_work_and_a_taskwait_waits_for_the_last_child():
    program, [team] = two_threads()
    first, second = team
    with parallel(team, closing=False):
        second.enter(BARRIER).at(50)
        task(task(first.call("prepare", 50), "Create", 0, 1), "Create", 0, 2)
        task(task(second, "Switch", 0, 1).call("long_child", 400), "Complete", 0, 1)
        task(second, "Switch", 1, 0)
        with first.within("!$omp taskwait"):
            task(task(first, "Switch", 0, 2).call("short_child", 100), "Complete", 0, 2)
            task(first, "Switch", 0, 0).at(450)
        first.call("gather", 30).call(BARRIER, 0)
        second.at(480).leave()
    csv = profile(program.write(), "--waits", "--strict")
    assert csv.waits == {(FIRST, "!$omp taskwait", "WAIT_TASK"): (1, 0.3),
                         (SECOND, BARRIER, "WAIT_THREAD_BARRIER"): (2, 0.08)}
    assert csv.causes[SECOND, "long_child", "WAIT_TASK", "!$omp taskwait"] == 0.3
    assert {key: time for key, (time, _) in csv.critical.items()} == {
        (FIRST, "prepare"): 0.05, (SECOND, "long_child"): 0.4, (FIRST, "gather"): 0.03}


def paths_of(trace, *options):
    """(process, call path): exclusive ticks"""
    saved = tables(trace, *options)

    def spelt(index):
        path = saved["paths"][index]
        name = saved["functions"][path["function"]]["name"]
        return name if path["parent"] is None else f"{spelt(path['parent'])}/{name}"

    return ({(row["process"], spelt(row["path"])): row["exclusive"] for row in saved["calls"]},
            {(row["process"], spelt(row["path"])): row["ticks"] for row in saved["waits"]})


@pytest.mark.parametrize("records", [True, False])
def test_workers_stand_under_the_call_path_that_forked_them(records):
    program, [team] = two_threads()
    with team[0].within("main"):
        for caller, ticks in (("solve", 100), ("smooth", 20), ("solve", 300)):
            with team[0].within(caller), parallel(team, records=records):
                team[0].call("dot", 2 * ticks)
                team[1].call("dot", ticks)
    trace = program.write()
    solve, smooth = f"main/solve/{PARALLEL}", f"main/smooth/{PARALLEL}"
    calls, _ = paths_of(trace)
    assert (calls[1, f"{solve}/dot"], calls[1, f"{smooth}/dot"]) == (400, 20)
    assert display.display("-calltree", "result.json").splitlines()[2:] == display.display(
        "-calltree", trace).splitlines()[2:]
    assert profile(trace).functions[SECOND, PARALLEL] == (3, 0, 0.84)
    assert (SECOND, "main") not in profile(trace).functions
    _, waits = paths_of(trace, "--waits", "--time", "0.21:")
    assert waits == {(1, f"{smooth}/{CLOSING}"): 20, (1, f"{solve}/{CLOSING}"): 300}


def test_created_threads_stand_under_their_creator():
    program, [[first, second]] = two_threads()
    with first.within("main"), first.within("start"):
        first.call("pthread_create", 1).call("pthread_join", 100)
    second.at(1).call("worker", 100)
    assert paths_of(program.write())[0][1, "main/start/worker"] == 100


def test_the_generators_planted_waits_are_found_to_the_tick():
    """See workload_hybrid.c. Its 400 steps fill several batches."""
    trace = mktrace("-w", "hybrid", "-p", 3, "-n", 400, "-F", "otf2")
    csv = profile(trace.anchor, "--waits", "--strict")
    assert [row[1:] for row in csv.rows("FUNCTION")] == [row[1:] for row in trace.function_rows]
    a_step = {"WAIT_THREAD_BARRIER": 3 * 6000 + 3 * 6000, "WAIT_LOCK": 3 * 6000,
              "WAIT_DEVICE": 2 * 2900, "WAIT_NXN": 2 * 3100}
    assert by_pattern(csv) == approx(
        {pattern: 400 * ticks / TICKS_PER_SECOND for pattern, ticks in a_step.items()})
    assert idle(csv)["Process 2", "prepare"] == approx(400 * 3 * 4000 / TICKS_PER_SECOND)


def test_the_waits_of_a_recorded_hybrid_run_are_scalascas():
    csv = profile(sample("recorded/sp-hybrid"), "--waits")
    assert {pattern: time for pattern, time in by_pattern(csv).items() if time > 0.002} == approx(
        {"WAIT_NXN": 0.3023, "WAIT_THREAD_BARRIER": 0.9229 + 0.6241, "WAIT_LOCK": 0.6227}, rel=0.01)
    path = Counter()
    for (_, function), (time, _) in csv.critical.items():
        path[function] += time
    assert path.most_common(2) == [("stencil", approx(0.410, rel=0.02)),
                                   ("update_shared", approx(0.206, rel=0.03))]


@pytest.mark.parametrize("trace, efficiency", [
    ("sp-hybrid", 0.297), ("sp-amdahl", 0.431), ("sp-mutex", 0.309), ("sp-mutex-bare", 0.309)])
def test_recorded_runs_have_their_planted_efficiency(trace, efficiency):
    got = profile(sample(f"recorded/{trace}"), "--waits").efficiencies
    assert got["PARALLEL_EFFICIENCY"] == approx(efficiency, abs=0.003)


@pytest.mark.parametrize("options", [[], ["--waits"], ["--explain"]])
@pytest.mark.parametrize("trace, count, words", [
    ("sp-hybrid", 3, ["stencil", "critical section", "serial_setup"]),
    ("sp-amdahl", 1, ["serial_part"]), ("sp-mutex", 1, ["pthread_mutex_lock", "update_table"])])
def test_the_first_findings_name_what_was_planted(trace, count, words, options):
    first = " ".join(findings(sample(f"recorded/{trace}"), *options)[:count])
    assert [word for word in words if word not in first] == []


def test_recorded_tasks_have_their_planted_times():
    csv = profile(sample("recorded/sp-tasks"), "--waits", "--strict")
    times = Counter()
    for (_, function), (_, _, inclusive) in csv.functions.items():
        times[function] += inclusive
    assert (times["leaf_a"], times["leaf_b"]) == approx((0.16, 0.64), rel=0.02)
    assert sum(by_pattern(csv).values()) < 0.02


def test_the_time_of_forks_and_joins_is_no_work_of_an_iteration():
    program, [team] = two_threads()
    latencies = [0, 0, 0, 0, 50, 50, 50, 50]
    with team[0].within("main"):
        for latency in latencies:
            with team[0].within("step"), parallel(team, latency=latency):
                for thread in team:
                    thread.call("work", 100)
    rows = profile(program.write(), "--step", "step", "--phases").rows("ITERATION")
    assert [float(row[-1]) for row in rows] == approx([100 / (100 + 2 * t) for t in latencies])

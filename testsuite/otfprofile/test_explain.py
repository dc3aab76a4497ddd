"""The findings, with and without --explain, and the summary and first page that show them."""

import re
import subprocess
from pathlib import Path

import pytest
from pytest import approx

from support.explaining import findings, paragraphs, predict, report
from support.generator import TICKS_PER_SECOND, mktrace
from support.needs import needs_latex, needs_otf2
from support.paths import sample
from support.programs import run
from support.step_program import Simulation
from support.tiny_trace import call, write_trace


@needs_otf2
@pytest.mark.parametrize("name, words", [
    ("sp-amdahl", ["Serial code in serial_part"]),
    ("sp-coupled", ["imbalance in solve (coupled.c:", "(id 3)", "in the loop"]),
    ("sp-hybrid", ["imbalance in", "stencil"]),
    ("sp-io", ["imbalance in compute", "(id 4)"]),
    ("sp-mutex", ["pthread_mutex_lock", "update_table"]),
    ("sp-mutex-bare", ["pthread_mutex_lock"]),
    ("sp-nbcoll", ["imbalance in solve", "(id 3)"]),
    ("sp-phases", ["imbalance in push", "main > timestep", "keeps changing", "in the loop"]),
    ("sp-rma", ["imbalance in assemble", "(id 2)"]),
    ("sp-steps", ["checkpoint", "(id 1)", "in the loop"]),
    ("sp-steps-bare", ["Serial work in the untraced code before MPI_Barrier", "(id 1)"]),
    ("vt-masterworker", ["imbalance in compute", "(id 6)"]),
    ("vt-openmp", ["imbalance in work"]),
    ("vt-pthreads", ["imbalance in work"]),
    ("vt-waits", ["imbalance in the untraced code before MPI_Allreduce", "(id 3)"])])
def test_the_first_finding_names_the_planted_fault(name, words):
    first = findings(sample(f"recorded/{name}"), "--explain")[0]
    assert [word for word in words if word not in first] == [], first


@needs_otf2
@pytest.mark.parametrize("options", [["--explain"], ["--waits"], []])
def test_three_faults_of_a_hybrid_run(options):
    text = " ".join(findings(sample("recorded/sp-hybrid"), *options)[:3])
    assert "stencil" in text and "critical section" in text and "serial_setup" in text


def test_one_finding_for_each_cause_ranked_by_its_saving():
    trace = mktrace("-w", "steps", "-p", 4, "-n", 20).master
    solve, read = [each for each in report(trace, "--explain")["findings"] if each["seconds"]]
    assert [solve["seconds"], read["seconds"]] == approx(
        [20 * 45_000 / TICKS_PER_SECOND, 675_000 / TICKS_PER_SECOND])
    assert solve["sentence"].startswith("Load imbalance in solve (in main > step): Process 2 ")
    assert "Saving: 360 µs (17.0 %), in the loop (20.4 % of its time)." in solve["sentence"]
    assert read["sentence"].startswith("Serial work in read_input (in main): Process 0 ")
    assert "but only once, in set-up" in read["sentence"]


def test_work_that_the_others_have_no_time_for():
    """P1 takes 100 ms in f alone. P2 takes 10 ms in f and 60 in g, and P3 10 and 0."""
    lengths = {"f": [100, 10, 10], "g": [0, 60, 1]}
    simulation = Simulation(3).run([("work", "f"), ("work", "g"), ("MPI_Allreduce", 0)], 5,
                                   lambda name, _, process: lengths[name][process - 1])
    first = findings(simulation.program.write("otf"), "--explain")[0]
    assert "imbalance in f" in first and "Saving: 150 ms" in first
    assert "Merely moving the work to the others gains nothing" in first


@pytest.mark.parametrize("options", [["--explain"], ["--waits"], []])
def test_a_healthy_run(options):
    simulation = Simulation(4, latency=1).run(
        [("work", "f"), ("work", "g"), ("MPI_Allreduce", 0)], 5,
        lambda name, *_: 300 if name == "f" else 100)
    trace = simulation.program.write("otf")
    clear, costliest = findings(trace, *options)
    assert "nothing worth more than 1 %" in clear
    assert "costliest function is f, with 74.8 %" in costliest
    assert "--explain" not in run("otfprofile", "--notex", "--summary", *options, trace).stdout


@pytest.mark.parametrize("even, words", [(10, "gain is from"), (400, "without faster code is")])
def test_the_verdict_agrees_with_the_costliest_function(even, words):
    """Balancing f saves 45 ms a step, and g twice as fast 5 or 200 ms."""
    lengths = {"f": [100, 10], "g": [even, even]}
    simulation = Simulation(2).run([("work", "f"), ("work", "g"), ("MPI_Allreduce", 0)], 5,
                                   lambda name, _, process: lengths[name][process - 1])
    verdict = report(simulation.program.write("otf"), "--explain")["verdict"]
    assert words in verdict and "imbalance in f" in verdict


@needs_otf2
def test_a_saving_in_one_of_two_loops():
    assert "in a loop." in findings(sample("recorded/sp-rma"), "--explain")[0]


@needs_otf2
def test_a_share_that_counts_idle_threads_says_so():
    """All threads run kernel for 50 of each 200 ms."""
    share = re.search(r"with ([\d.]+) % of the cores' busy and idle time",
                      findings(sample("recorded/sp-amdahl"), "--explain")[-1])
    assert float(share[1]) == approx(25, abs=1)


def test_a_sound_loop_after_a_serial_set_up():
    simulation = Simulation(4, latency=1)
    simulation.work(1, "read_mesh", 1000)
    simulation.collective("MPI_Bcast", 1)
    simulation.run([("work", "f"), ("MPI_Allreduce", 0)], 5, lambda *_: 199)
    read, loop = findings(simulation.program.write("otf"), "--explain")
    assert "Saving: 750 ms (37.5 %), but only once, in set-up. Use parallel I/O" in read
    assert "loop has a parallel efficiency of 99.5 %" in loop and "function is f" in loop


@pytest.mark.parametrize("options", [["--explain"], []])
def test_uneven_functions_that_nobody_waits_for(options):
    assert "imbalance in" not in " ".join(findings(sample("cases/balanced-threads"), *options))


@pytest.mark.parametrize("large, words", [
    (0, "step and its callees"), (200, "step and some of its callees")])
def test_small_functions_that_add_up(large, words):
    """Twenty take 14 ms on P1 and 10 on P2. A large one beside them is a cause of its own."""
    def events(small, large):
        calls = [call(10 + i, i * small, (i + 1) * small) for i in range(20)]
        end = 20 * small + large
        return call(1, 0, end, *calls, call(2, 20 * small, end)) + call(3, end, 500)
    names = {1: "step", 2: "large", 3: "MPI_Barrier", **{10 + i: f"f{i}" for i in range(20)}}
    trace = write_trace({1: events(14, large), 2: events(10, 0)}, names)
    assert f"{words}: P1 (id 1) takes 280 ms, against a mean of 240 ms" in " ".join(findings(trace))


def test_a_chain_of_messages_is_no_imbalance():
    simulation = Simulation(4, latency=1)
    for _ in range(5):
        for process in range(1, 5):
            simulation.work(process, "f", 100)
            if process < 4:
                simulation.receive(process + 1, process, simulation.send(process, process + 1))
        simulation.collective("MPI_Barrier")
    first = findings(simulation.program.write("otf"), "--explain")[0]
    assert "No single cause explains all waiting" in first and "chains of messages" in first


def test_no_gain_is_promised_from_waiting_that_looks_like_transfer():
    simulation = Simulation(2)
    for _ in range(5):
        for process in 1, 2:
            simulation.work(process, "f", 10)
            simulation.work(process, "MPI_Waitall", 90)
    found = report(simulation.program.write("otf"), "--explain")
    assert "does not say whom" in found["findings"][0]["sentence"]
    assert "ideal network" not in found["verdict"]


def test_no_all_clear_on_waiting_that_cannot_be_replayed():
    simulation = Simulation(2)
    for _ in range(5):
        simulation.work(1, "f", 100)
        simulation.work(2, "f", 10)
        simulation.work(2, "MPI_Test", 90)
    found = findings(simulation.program.write("otf"), "--explain")
    assert "MPI_Test" in found[0] and "does not say whom" in found[0]
    assert "nothing worth" not in " ".join(found)


@pytest.mark.parametrize("options", [["--explain"], ["--waits"], []])
def test_no_all_clear_on_sparse_polling(options):
    """P2 waits 90 ms of each 100, but is in MPI_Iprobe for only 9 of them."""
    simulation = Simulation(2)
    for _ in range(5):
        simulation.work(1, "f", 100)
        simulation.work(2, "f", 10)
        for _ in range(9):
            simulation.now[2] += 9
            simulation.work(2, "MPI_Iprobe", 1)
    text = " ".join(findings(simulation.program.write("otf"), *options))
    assert "nothing worth" not in text
    assert not options or "9.0 % of the run polling in calls such as MPI_Iprobe" in text


@pytest.mark.parametrize("options", [["--explain"], ["--what-if", "ideal-network"], ["--waits"]])
def test_waiting_for_a_rank_that_was_left_out_is_no_transfer(options):
    """P1 and P2 wait 90 ms of each 102 for P3. The transfer after that cannot be told from it."""
    simulation = Simulation(3).run([("work", "f"), ("MPI_Allreduce", 0)], 5,
                                   lambda _, __, process: 100 if process == 3 else 10)
    trace = simulation.program.write("otf")
    options = [*options, "--processes", "1-2"]
    found = findings(trace, *options)
    assert "90.2 % of the run" in found[0] and "were left out" in found[0]
    assert "Transfers" not in " ".join(found)
    assert "need processes that were left out" in paragraphs(trace, "waits", *options)
    assert predict(trace, "ideal-network", options=("--processes", "1-2")) == approx([0.51, 0.51])


def test_an_ideal_network_ends_only_the_searched_part_of_a_function():
    """Of MPI_Recv, 10 ms a step are transfer, and 50 ms have no record."""
    simulation = Simulation(2, latency=10)
    for _ in range(5):
        simulation.receive(2, 1, simulation.send(1, 2))
        for process in 1, 2:
            simulation.work(process, "MPI_Recv", 50)
            simulation.work(process, "f", 40)
    trace = simulation.program.write("otf")
    assert predict(trace, "ideal-network") == approx([0.5, 0.45])
    assert "overhead take a process 50.0 ms" in findings(trace, "--explain")[1]


@pytest.mark.parametrize("options", [["--explain"], ["--waits"]])
def test_the_estimate_stands_where_the_waiting_was_not_searched(options):
    """P2 is 300 ms above the mean in setup, and the others wait in MPI_Comm_split."""
    simulation = Simulation(4)
    for process in range(1, 5):
        simulation.work(process, "setup", 500 if process == 2 else 100)
        simulation.work(process, "MPI_Comm_split", 1 if process == 2 else 401)
        simulation.work(process, "f", 499)
    doubt, cause, *rest = findings(simulation.program.write("otf"), *options)
    assert "MPI_Comm_split" in doubt and "Transfers" not in " ".join(rest)
    assert "in setup" in cause and "Estimated saving: 300 ms (30.0 %)" in cause


def test_no_verdict_on_functions_without_names():
    trace = write_trace({1: call(7, 0, 900), 2: call(7, 0, 100)}, {})
    found = report(trace, "--explain")
    assert not found.get("verdict")
    assert [each["sentence"].split(",")[0] for each in found["findings"]] == [
        "The trace lacks the names of functions"]


def test_a_small_imbalance_does_not_take_in_other_functions():
    """The excess of f is 1.5 % of the run, too little for a candidate of its own."""
    def calls(ticks):
        steps = [call(3, begin, begin + 201, call(4, begin, begin + ticks),
                      call(5, begin + ticks, begin + 201)) for begin in range(48_000, 50_010, 201)]
        return call(1, 0, 50_010, call(2, 0, 48_000), *steps)

    trace = write_trace({1: calls(200), 2: calls(50)},
                        {1: "main", 2: "setup", 3: "step", 4: "f", 5: "MPI_Allreduce"})
    first = findings(trace, "--explain", "--step", "step")[0]
    assert "in f (in main > step): P1 (id 1) takes 2.00 s, against a mean of 1.25 s" in first


def test_an_imbalance_that_only_ends_late():
    trace = write_trace({1: call(1, 0, 900), 2: call(1, 0, 100)}, {1: "f"})
    found = report(trace, "--explain")
    assert found["verdict"].startswith("This takes 900 ms")
    assert "do not wait for it, but end earlier. Saving: 400 ms" in found["findings"][0]["sentence"]


@pytest.mark.parametrize("options", [["--explain"], []])
def test_untraced_time_is_no_imbalance_if_mpi_was_not_traced(options):
    trace = write_trace({process: call(1, 0, 10) + call(1, begin, begin + 10)
                         for process, begin in {1: 20, 2: 900}.items()}, {1: "open"})
    assert "imbalance in" not in " ".join(findings(trace, *options))


@needs_otf2
def test_waiting_in_collective_io_does_not_outrank_its_cause():
    assert "imbalance in compute" in findings(sample("recorded/sp-io"))[0]


@needs_otf2
@pytest.mark.parametrize("name", ["sp-hybrid", "sp-steps", "vt-masterworker", "ez-waits"])
@pytest.mark.parametrize("columns", [80, 100])
def test_the_summary_is_printed_and_short(name, columns):
    text = run("otfprofile", "--notex", "--explain", "--what-if", "ideal-network", "-c", "-d",
               sample(f"recorded/{name}"), env={"COLUMNS": str(columns)}).stdout
    assert len(text.splitlines()) <= 50 and "ideal-network" in text
    items = re.findall(r"^\d\. .*\n(?:   (?!The report).*\n)*", text, re.M)
    assert items and (columns < 100 or max(item.count("\n") for item in items) <= 3)


def test_a_summary_without_room_for_tables_says_so():
    text = run("otfprofile", "--notex", "--explain", "-c", "-d", sample("recorded/vt-waits"),
               env={"COLUMNS": "40"}).stdout
    assert "Top functions" not in text and "The tables do not fit here" in text


def test_explain_is_suggested_when_much_is_lost():
    trace = mktrace("-w", "steps", "-p", 4, "-n", 20).master
    assert "--explain" in run("otfprofile", "--notex", "--summary", trace).stdout.splitlines()[-1]
    assert "--explain" not in run("otfprofile", "--notex", "--explain", trace).stdout


@pytest.mark.threaded
def test_any_number_of_threads_and_any_memory():
    trace = mktrace("-w", "halo", "-p", 6, "-n", 1500).master
    reports = [report(trace, "--explain", "--what-if", "2x=main", *options)
               for options in (["-j", 1], ["-j", 4], ["-j", 3, "--memory", "1M"])]
    assert reports[0] == reports[1] == reports[2]


@needs_latex
@needs_otf2
def test_the_first_page_and_the_foot_of_each():
    run("otfprofile", "--explain", "--pdf", sample("recorded/sp-steps"))
    pages = subprocess.run(["pdftotext", "-layout", "result.pdf", "-"], check=True,
                           capture_output=True, encoding="utf-8").stdout.split("\f")[:-1]
    for words in "The largest gain", "checkpoint", "The run over time", "20 iterations":
        assert words in " ".join(pages[0].split())
    titles = {each["title"] for section in report(sample("recorded/sp-steps"), "--explain")[
        "sections"] for each in [section, *section["tables"]]}
    for page in pages:
        last = [line.strip() for line in page.splitlines() if line.strip()][-2]
        assert re.sub(r"^[\d.]+ +", "", last) not in titles


@needs_latex
def test_a_plain_pdf_shows_the_run_over_time_and_adds_nothing_to_the_csv():
    run("otfprofile", "--csv", mktrace("-w", "steps", "-p", 4, "-n", 20).master)
    page = subprocess.run(["pdftotext", "-l", "1", "result.pdf", "-"], check=True,
                          capture_output=True, encoding="utf-8").stdout
    assert "The run over time" in page and "20 iterations" in page
    assert "PHASE;" not in Path("result.csv").read_text()


@needs_otf2
def test_a_thread_that_only_joins_is_not_in_the_mean():
    """The four workers take at least 25, 50, 75 and 100 ms."""
    first = findings(sample("recorded/ez-pthreads"), "--explain")[0]
    assert float(re.search(r"a mean of ([\d.]+) ms", first)[1]) >= 62.5

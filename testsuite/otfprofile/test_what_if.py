"""--what-if, against runs in which the change was really made."""

import random

import pytest
from pytest import approx

from support.explaining import paragraphs, predict
from support.generator import TICKS_PER_SECOND, mktrace
from support.legacy_csv import profile
from support.mpi_program import random_program
from support.mpi_program import Message, Program, blocking
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run
from support.step_program import Simulation, random_step

CHANGES = {"balance=solve": "balance-solve", "balance=fluid": "balance-fluid",
           "2x=fluid": "faster-fluid"}


@needs_otf2
def test_recorded_changes():
    run_time, *predicted = predict(sample("recorded/sp-coupled"), *CHANGES)
    assert run_time == approx(1.534, abs=0.002)
    assert predicted == approx([1.170, 1.767, 1.445], rel=0.02)


@pytest.mark.parametrize("processes", [4, 6])
def test_generated_changes(processes):
    def generated(workload):
        return mktrace("-w", workload, "-p", processes, "-n", 12, stem=f"{workload}/t")

    def seconds(trace):
        ticks = max(row.inclusive for row in trace.truth if row.function == "main")
        return ticks / TICKS_PER_SECOND

    trace = generated("steps")
    really = [seconds(generated(f"steps-{name}")) for name in CHANGES.values()]
    assert predict(trace.master, *CHANGES) == approx([seconds(trace), *really], rel=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_with_the_change_made(seed):
    dice = random.Random(seed)
    processes, steps = dice.randint(2, 5), dice.randint(3, 6)
    statements = random_step(seed, processes)
    # Multiples of 120 can be halved, and shared among up to five, in whole ticks.
    ticks = {(name, step, process): 120 * dice.randint(1, 9) for name in "fgh"
             for step in range(steps) for process in range(1, processes + 1)}

    def recorded(*key):
        return ticks[key]

    def balanced(name, step, process):
        mean = sum(ticks[name, step, each] for each in range(1, processes + 1)) // processes
        return mean if name == "g" else ticks[name, step, process]

    def scaled(function, factor):
        return lambda *key: int(ticks[key] / factor) if key[0] == function else ticks[key]

    def simulate(work, latency=2):
        return Simulation(processes, latency).run(statements, steps, work)

    trace = simulate(recorded).program.write("otf")
    really = [simulate(recorded), simulate(balanced), simulate(scaled("f", 2)),
              simulate(scaled("h", 0.25)), simulate(recorded, latency=0)]
    assert predict(trace, "balance=g", "2x=f", "0.25x=h", "ideal-network") == approx(
        [each.seconds for each in really], rel=1e-6)


def test_serial_work_is_spread_over_all():
    def simulate(work):
        return Simulation(4).run([("work", "read"), ("MPI_Bcast", 1), ("work", "f"),
                                  ("MPI_Barrier", 0)], 5, work)

    recorded = simulate(lambda name, _, process: 30 if name == "f" else 400 * (process == 1))
    spread = simulate(lambda name, *_: 30 if name == "f" else 100)
    assert predict(recorded.program.write("otf"), "balance=read")[1] == approx(spread.seconds)


def test_without_a_loop_work_is_balanced_between_synchronisations():
    simulation = Simulation(2)
    for lengths in (10, 50), (70, 10):
        simulation.run([("work", "f"), ("MPI_Barrier", 0)], 1,
                       lambda _, __, process: lengths[process - 1])
    assert predict(simulation.program.write("otf"), "balance=f") == approx([0.124, 0.074])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [(), ("--time", "0.3:0.9"), ("--processes", "1-2")])
def test_no_change_gives_the_recorded_time(seed, options):
    trace = random_program(seed, 600, lost=0.02).write("otf")
    run_time, predicted = predict(trace, "1x=f", options=options)
    assert predicted == run_time > 0


@needs_otf2
@pytest.mark.parametrize("name, change, saving", [
    ("sp-phases", "balance=push", 12 * 0.030),
    ("sp-phases", "balance=read_input", 0.225),
    ("sp-amdahl", "balance=serial_part", 5 * 0.150 * 3 / 4),
    ("sp-amdahl", "2x=kernel", 5 * 0.025),
    ("sp-hybrid", "2x=serial_setup", 5 * 0.020),
    ("sp-hybrid", "balance=stencil", 5 * (0.080 - 0.0275)),
    ("sp-mutex", "2x=update_table", 40 * 0.010)])
def test_planted_savings(name, change, saving):
    run_time, predicted = predict(sample(f"recorded/{name}"), change)
    assert predicted == approx(run_time - saving, rel=0.05)


def test_the_ideal_network_gives_the_transfer_efficiency():
    statements = [("work", "f"), ("chain", 0), ("MPI_Allreduce", 0)]
    slow, ideal = (Simulation(4, latency).run(statements, 5, lambda *_: 50) for latency in (10, 0))
    csv = profile(slow.program.write("otf"), "--what-if", "ideal-network")
    assert csv.sections[-1] == "WHATIF" and "PHASE" not in csv.sections
    assert "\nWHATIF;Change;Function;Run time (s);Predicted (s)\n" in csv.text
    assert csv.efficiencies["TRANSFER_EFFICIENCY"] == approx(ideal.seconds / slow.seconds)


def test_a_master_is_warned_of():
    def doubts(name):
        return paragraphs(sample(f"recorded/{name}"), "what_if", "--what-if", "ideal-network")

    assert "(id 1) seems to be a master" in doubts("vt-masterworker")
    assert "master" not in doubts("vt-ring-a")


def test_receives_that_complete_together_make_no_master():
    """In each round P1 waits for P2, P3 and P4 at once. They come in any order."""
    dice = random.Random(1)
    calls = {process: [] for process in range(1, 5)}
    for begin in range(0, 4000, 100):
        senders = dice.sample([2, 3, 4], 3)
        calls[1].append(blocking("MPI_Waitall", begin, begin + 50,
                                 *(Message(False, sender) for sender in senders)))
        for place, sender in enumerate(senders, 1):
            sent = begin + 10 * place
            calls[sender].append(blocking("MPI_Send", sent, sent + 1, Message(True, 1)))
    assert "master" not in paragraphs(Program(calls).write("otf"), "what_if", "--explain")


@pytest.mark.parametrize("options, message", [
    *((["--what-if", change], "is not a change") for change in
      ("solve", "balance", "balance=", "0x=solve", "-1x=solve", "x=solve", "ideal-network=solve")),
    (["--what-if", "2x=solver"], "did you mean 'solve'?"),
    (["--what-if", "2x=solve", "--phase", "setup"], "is not called"),
    (["--what-if", "2x=solve"] * 33, "at most 32"),
    (["--what-if", "2x=solve", "--stat"], "--what-if needs the events")])
def test_refusals(options, message):
    trace = mktrace("-w", "steps", "-p", 2, "-n", 4).master
    assert message in run("otfprofile", "--notex", *options, trace, status=1).stderr

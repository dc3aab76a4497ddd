"""--phases, --step, --phase and --iterations."""

import pytest
from pytest import approx

from support.explaining import paragraphs
from support.generator import TICKS_PER_SECOND, mktrace
from support.legacy_csv import profile
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run
from support.step_program import Simulation
from support.tiny_trace import call, write_trace

# Of the generator's workload "steps", in ticks.
SETUP, STEP, CHECKPOINT = 900_100, 190_200, 150_000


def phases_of(trace, *options):
    return [(kind, float(begin), float(end), int(count), function)
            for kind, begin, end, count, function
            in profile(trace, "--phases", *options).rows("PHASE")]


def loops_of(trace, *options):
    return [phase[3:] for phase in phases_of(trace, *options) if phase[0] == "LOOP"]


@pytest.fixture
def steps():
    return mktrace("-w", "steps", "-p", 4, "-n", 20).master


def test_generated_steps_to_the_tick(steps):
    csv = profile(steps, "--phases")
    assert csv.sections[-2:] == ["PHASE", "ITERATION"]
    assert "\nPHASE;Kind;Begin (s);End (s);Iterations;Function\n" in csv.text
    assert "\nITERATION;Loop;Index;Begin (s);End (s);Parallel efficiency\n" in csv.text
    assert [row[0] for row in csv.rows("PHASE")] == ["SETUP", "LOOP", "END"]
    assert csv.rows("PHASE")[1][3:] == ["20", "step"]
    begin = SETUP
    assert len(csv.rows("ITERATION")) == 20
    for index, row in enumerate(csv.rows("ITERATION"), 1):
        extra = 0 if index % 5 else CHECKPOINT
        useful = 100_000 + 45_000 + extra
        assert list(map(float, row)) == approx([
            1, index, begin / TICKS_PER_SECOND, (begin + STEP + extra) / TICKS_PER_SECOND,
            useful / (STEP + extra)])
        begin += STEP + extra


def test_periodic_work_is_named(steps):
    assert "One iteration in 5 (5, 10, 15, 20) takes 60.0 µs longer, because of checkpoint." \
        in paragraphs(steps, "phases", "--phases")


@needs_otf2
@pytest.mark.parametrize("name, function", [("sp-steps", "step"), ("sp-steps-bare", "")])
def test_outer_loop_with_varying_rounds(name, function):
    setup, loop, end = phases_of(sample(f"recorded/{name}"))
    assert loop[3:] == (20, function)
    assert [setup[2] - setup[1], end[2] - end[1]] == approx([0.3, 0.1], abs=0.02)
    text = paragraphs(sample(f"recorded/{name}"), "phases", "--phases")
    assert "One iteration in 5 (5, 10, 15, 20)" in text
    assert "The iterations get longer" in text and "(id 4) takes" in text
    if function:
        assert "because of checkpoint" in text and "longer: push on" in text


def test_steps_written_out_and_two_loops_in_turn():
    simulation = Simulation(3)
    simulation.run([("work", "f"), ("work", "g"), ("MPI_Allreduce", 0)], 7, lambda *_: 10)
    simulation.run([("work", "h"), ("work", "i"), ("MPI_Barrier", 0)], 9, lambda *_: 20)
    trace = simulation.program.write("otf")
    assert [phase for phase in phases_of(trace) if phase[0] == "LOOP"] == [
        ("LOOP", 0, 0.154, 7, ""), ("LOOP", 0.154, 0.532, 9, "")]
    assert profile(trace, "--iterations", "8:").functions[("P1", "h")][0] == 2


def test_a_barrier_before_the_loop_is_no_iteration():
    simulation = Simulation(2)
    simulation.collective("MPI_Barrier")
    simulation.run([("work", "f"), ("MPI_Barrier", 0)], 5,
                   lambda _, __, process: 10 if process == 1 else 100)
    assert [loop[0] for loop in loops_of(simulation.program.write("otf"))] == [5]


@pytest.mark.parametrize("function, loops", [("solve", [8]), ("write_field", [])])
def test_few_steps_after_a_long_set_up(function, loops):
    """The eight rounds take 6 % of the run. Those that write are its end, not its main loop."""
    simulation = Simulation(2).run([("work", "prepare")], 1, lambda *_: 1500)
    simulation.run([("work", function), ("MPI_Allreduce", 0)], 8, lambda *_: 10)
    assert [loop[0] for loop in loops_of(simulation.program.write("otf"))] == loops


def test_a_short_first_iteration_makes_no_trend():
    """From the second on, P2 keeps all at 200 ms, and what P1 does is hidden behind it."""
    def work(_, step, process):
        return 20 + 8 * step if process == 1 else 200 if step else 20
    simulation = Simulation(2).run([("work", "f"), ("MPI_Allreduce", 0)], 12, work)
    text = paragraphs(simulation.program.write("otf"), "phases", "--phases")
    assert "12 iterations" in text and "get longer" not in text


def test_a_step_is_what_its_wrapper_calls():
    events = [event for i in range(5) for event in call(
        1, 100 * i, 100 * i + 100, call(2, 100 * i + 1, 100 * i + 100,
                                        call(3, 100 * i + 10, 100 * i + 50)))]
    assert loops_of(write_trace({1: events}, {1: "interface", 2: "solve", 3: "part"})) == [
        (5, "solve")]


def test_input_before_the_first_step_is_set_up():
    events = call(1, 0, 82)
    for i in range(5):
        begin = 80 + 100 * i
        events += call(1, begin, begin + 2) if i else []
        events += call(2, begin + 2, begin + 100)
    setup, loop, _ = phases_of(write_trace({1: events}, {1: "read_if_due", 2: "solve"}))
    assert (setup[2], loop[3]) == (0.08, 5)


def test_without_a_loop():
    trace = write_trace({1: [*call(1, 0, 10), *call(2, 10, 30)]}, {1: "f", 2: "g"})
    assert loops_of(trace) == []
    assert "No loop was found" in paragraphs(trace, "phases", "--phases")
    assert "no loop was found" in run("otfprofile", "--phase", "loop", trace, status=1).stderr


def test_step_by_hand(steps):
    assert loops_of(steps, "--step", "checkpoint") == [(4, "checkpoint")]
    assert "did you mean 'solve'?" in run("otfprofile", "--step", "solv", steps, status=1).stderr


@pytest.mark.parametrize("options, begin, end", [
    (["--phase", "setup"], 0, SETUP),
    (["--phase", "LOOP"], SETUP, SETUP + 20 * STEP + 4 * CHECKPOINT),
    (["--iterations", "2:4"], SETUP + STEP, SETUP + 4 * STEP),
    (["--iterations", "5"], SETUP + 4 * STEP, SETUP + 5 * STEP + CHECKPOINT),
    (["--iterations", ":1"], SETUP, SETUP + STEP)])
def test_a_part_is_an_interval(steps, options, begin, end):
    interval = f"{begin / TICKS_PER_SECOND:.12f}:{end / TICKS_PER_SECOND:.12f}"
    assert profile(steps, *options).text == profile(steps, "--time", interval).text


@pytest.mark.parametrize("options, message", [
    (["--phase", "middle"], "use setup, loop or end"),
    (["--phase", "end"], "nothing comes after the loop"),
    (["--iterations", "0:2"], "from 1"),
    (["--iterations", "4:2"], "end before they begin"),
    (["--iterations", "3:21"], "the last is 20"),
    (["--iterations", "3", "--time", "0:1"], "use one of them"),
    (["--phases", "--stat"], "--phases needs the events")])
def test_refusals(steps, options, message):
    assert message in run("otfprofile", "--notex", *options, steps, status=1).stderr

"""--phases, --step, --phase and --iterations."""

import pytest
from pytest import approx

from support.explaining import findings, paragraphs, report
from support.generator import TICKS_PER_SECOND, mktrace
from support.legacy_csv import profile
from support.needs import needs_otf2
from support.paths import sample
from support.programs import run
from support.step_program import Simulation
from support.tiny_trace import call, receive, send, write_trace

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


@pytest.mark.parametrize("function, loops", [("solve", [(8, "step")]), ("write_field", [])])
def test_few_calls_of_a_step_after_a_long_set_up(function, loops):
    events = call(1, 0, 1500)
    for begin in range(1500, 1596, 12):
        events += call(2, begin, begin + 12, call(3, begin, begin + 10),
                       call(4, begin + 10, begin + 12))
    names = {1: "prepare", 2: "step", 3: function, 4: "MPI_Allreduce"}
    assert loops_of(write_trace({1: events, 2: events}, names)) == loops


def test_untraced_work_before_the_threads_start_is_in_the_first_iteration():
    events = call(1, 150, 151)
    for begin in range(151, 1000, 200):
        events += call(2, begin, begin + 50)
    trace = write_trace({1: call(3, 0, 1001, events)}, {1: "pthread_create", 2: "f", 3: "main"})
    assert phases_of(trace)[1][:4] == ("LOOP", 0, 1.001, 5)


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


def staggered():
    """P1 reads for 500 ms, and saves in every fifth of 20 steps. P2 leaves each step first."""
    simulation = Simulation(3)
    simulation.work(1, "read", 500)
    simulation.collective("MPI_Bcast", 1)
    for step in range(1, 21):
        simulation.run([("work", "f"), ("MPI_Allreduce", 0)], 1, lambda _, __, id: 10 * id + 30)
        simulation.work(1, "save", 0 if step % 5 else 100)
        simulation.run([("MPI_Barrier", 0), ("work", "g")], 1, lambda _, __, id: 1 + id % 2 * 4)
    return simulation.program.write("otf")


@pytest.mark.parametrize("first, last", [(6, 15), (2, 4), (5, 5), (1, 20)])
def test_chosen_iterations_are_those_of_the_whole_run(first, last):
    trace = staggered()
    part = profile(trace, "--phases", "--iterations", f"{first}:{last}")
    assert [(row[0], int(row[3])) for row in part.rows("PHASE")] == [("LOOP", last - first + 1)]
    assert part.rows("ITERATION") == profile(trace, "--phases").rows("ITERATION")[first - 1:last]


def test_a_part_keeps_the_numbers_of_its_iterations():
    text = paragraphs(staggered(), "phases", "--phases", "--iterations", "6:15")
    assert "Those are iterations 6 to 15 of 20." in text and "(10, 15)" in text


def test_an_interval_clips_the_phases(steps):
    times = [SETUP / 2, SETUP, SETUP + 2.5 * STEP]
    begin, middle, end = (time / TICKS_PER_SECOND for time in times)
    options = "--time", f"{begin:.12f}:{end:.12f}"
    assert phases_of(steps, *options) == [("SETUP", approx(begin), approx(middle), 0, ""),
                                          ("LOOP", approx(middle), approx(end), 3, "step")]
    assert "ends within an iteration" in paragraphs(steps, "phases", "--phases", *options)


@pytest.mark.parametrize("options, function, place", [
    (["--phase", "setup"], "read", "only once, in set-up"),
    (["--time", ":0.3"], "read", "only once, in set-up"),
    (["--iterations", "5"], "save", "in the loop")])
def test_findings_in_a_part_name_the_phase_of_the_whole_run(options, function, place):
    first = findings(staggered(), "--explain", *options)[0]
    assert f"in {function}" in first and place in first


@pytest.mark.parametrize("begin", [0.52, 0.55, 0.563])
def test_an_interval_that_begins_within_a_collective_has_no_contradictions(begin):
    """The first MPI_Allreduce is entered at 542, 552 and 562 ms, and left at 564."""
    assert "contradict" not in str(report(staggered(), "--explain", "--time", f"{begin}:"))


def test_a_saving_is_placed_by_the_corrected_clocks():
    """P2's clock is 300 ms ahead, so its MPI_Type_commit seems to lie in the loop of P1."""
    def events(id, shift):
        own = call(1, shift, shift + 200)
        for begin in range(shift + 200, shift + 1200, 100):
            sent, got = send(begin + 99, 3 - id, 8), receive(begin + 100, 3 - id, 8)
            own += call(2, begin, begin + 99) + call(3, begin + 99, begin + 100, sent, got)
        return own
    trace = write_trace({1: events(1, 0), 2: events(2, 300)},
                        {1: "MPI_Type_commit", 2: "f", 3: "MPI_Sendrecv"})
    [found] = [text for text in findings(trace, "--explain") if "ideal network" in text]
    assert "only once, in set-up" in found


def test_a_saving_longer_than_the_loop_is_not_all_in_it():
    """An ideal network saves 50 ms before the loop, and 990 of its 1000."""
    simulation = Simulation(2, latency=50)
    simulation.collective("MPI_Bcast", 1)
    simulation.latency = 99
    simulation.run([("work", "f"), ("MPI_Allreduce", 0)], 10, lambda *_: 1)
    first = findings(simulation.program.write("otf"), "--explain")[0]
    assert "1.04 s" in first and "about 990 ms of it in the loop" in first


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

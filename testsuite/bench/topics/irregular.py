"""What otfprofile -d costs beyond a plain profile."""

from pathlib import Path

from support.timed_calls import read_markers

from ..harness import Bench, BenchError
from ..profiling import our_profile, verify

# Processes, steps, the period of the planted calls, and the level of compression.
SHAPES = [(16, 2500, 100, 0), (16, 2500, 100, 4), (512, 80, 80, 0)]


def run(bench: Bench) -> None:
    bench.heading("8 M events, 16 processes, compressed, without irregular calls")
    compare(bench, bench.generated("-p 16 -n 2500 -z 4").master, ("info", 1.5))
    for processes, steps, period, level in SHAPES:
        bench.heading(f"8 M events, {processes} processes, "
                      + ("compressed" if level else "uncompressed"))
        trace = bench.generated(f"-p {processes} -n {steps} -x {period} -z {level}")
        # Calls that recur on all ranks may be periodic, and it takes a second pass to tell.
        compare(bench, trace.master, ("info", 3 if steps > period else 1.5), ("marker", 3))
        verify(bench, trace)
        if len(read_markers(trace.master)) != processes * (steps // period):
            raise BenchError(f"the markers of {trace.master} are not the planted calls")
    for master in bench.traces:
        bench.heading(str(master))
        # Markers would change the user's trace.
        compare(bench, master, ("info", 1.5))


def compare(bench: Bench, master: Path, *limits: tuple[str, float]) -> None:
    # All write the report's LaTeX, as -d implies that.
    common = "-j", 1, "--tex"
    plain, *costs = bench.measure(
        our_profile(master, *common), *(our_profile(master, *common, "-d", task)
                                        for task, _ in limits))
    for (task, limit), cost in zip(limits, costs):
        bench.target(f"-d {task} against a plain profile", cost.seconds / plain.seconds,
                     at_most=limit)

"""The speed of otfprofile --csv --notex, beside the old tool's."""

from pathlib import Path

from ..harness import Bench, BenchError
from ..profiling import is_compressed, old_profile, our_profile, verify

# Below this, the time to start a program decides the ratio.
SHORTEST_JUDGED_SECONDS = 0.3


def run(bench: Bench) -> None:
    for level, kind in (0, "uncompressed"), (4, "compressed"):
        bench.heading(f"8 M events, 16 processes, {kind}")
        trace = bench.generated(f"-p 16 -n 2500 -z {level}")
        old, one, two = bench.measure(
            old_profile(bench, trace.master),
            our_profile(trace.master, "-j", 1), our_profile(trace.master, "-j", 2))
        verify(bench, trace)
        bench.target("-j 1 against the old tool", old.seconds / one.seconds,
                     at_least=wanted_ratio(trace.master))
        bench.target("-j 2 against -j 1", one.seconds / two.seconds, at_least=1.7)
    for master in bench.traces:
        named_trace(bench, master)


def wanted_ratio(master: Path) -> float:
    return 5 if is_compressed(master) else 12


def named_trace(bench: Bench, master: Path) -> None:
    bench.heading(str(master))
    one, _ = bench.measure(our_profile(master, "-j", 1), our_profile(master, "-j", 2))
    try:
        [old] = bench.measure(old_profile(bench, master))
    except BenchError:
        bench.note("The old tool cannot read this trace.")
        return
    if old.seconds < SHORTEST_JUDGED_SECONDS:
        bench.note("This trace is too short for a ratio.")
    else:
        bench.target("-j 1 against the old tool", old.seconds / one.seconds,
                     at_least=wanted_ratio(master))

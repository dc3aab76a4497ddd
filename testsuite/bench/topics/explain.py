"""What --phases costs beyond a profile, and --explain beyond --waits."""

from pathlib import Path

from support.legacy_csv import LegacyCsv
from support.paths import has_otf2

from ..harness import Bench, BenchError
from ..profiling import our_profile

STEPS = 50000
MEMORY = 256


def run(bench: Bench) -> None:
    compare(bench, "16 M events, few of them communication",
            bench.generated("-p 16 -n 5000").master)
    compare(bench, "4 M communication records and little else",
            bench.generated(f"-w halo -p 16 -n {STEPS}").master)
    if has_otf2():
        compare(bench, "Short steps with several faults, OTF2",
                bench.generated(f"-w steps -p 16 -n {STEPS} -F otf2").anchor)
        if len(LegacyCsv(bench.scratch / "ours.csv").rows("ITERATION")) != STEPS:
            raise BenchError("the iterations differ from the generator's")
    memory_of_phases(bench)
    within_memory(bench)
    for trace in bench.traces:
        compare(bench, str(trace), trace)


def compare(bench: Bench, title: str, trace: Path) -> None:
    bench.heading(title)
    plain, phases, waits, explain = bench.measure(*(
        our_profile(trace, "-j", 1, option)
        for option in ("--csv", "--phases", "--waits", "--explain")))
    bench.target("--phases against a profile", phases.seconds / plain.seconds, at_most=2)
    bench.target("--explain against --waits", explain.seconds / waits.seconds, at_most=2)


def memory_of_phases(bench: Bench) -> None:
    bench.heading("The memory of --phases")
    trace = bench.generated(f"-w steps -p 16 -n {STEPS}").master
    plain, phases = bench.measure(our_profile(trace, "-j", 1),
                                  our_profile(trace, "-j", 1, "--phases"), runs=1)
    bench.target("for each iteration and process",
                 (phases.megabytes - plain.megabytes) * 1e6 / STEPS / 16, "B", at_most=64)


def within_memory(bench: Bench) -> None:
    bench.heading(f"16 M communication records with --memory {MEMORY}M")
    trace = bench.generated(f"-w halo -p 16 -n {4 * STEPS}").master
    cost, = bench.measure(our_profile(trace, "--explain", "--memory", f"{MEMORY}M"), runs=1)
    bench.target("memory in all", cost.megabytes, "MB", at_most=1.25 * MEMORY)

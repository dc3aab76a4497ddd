"""Links take time in the number of streams, and a cut takes a few profiles."""

from pathlib import Path

from support.generator import Generated

from ..harness import Bench, BenchError, Command, ours
from ..profiling import our_profile

BUDGET = 10_000_000


def run(bench: Bench) -> None:
    more_events(bench)
    more_streams(bench)
    for form, options in ("OTF", ""), ("OTF2", " -F otf2"):
        to_a_budget(bench, form, options)


def shrink(bench: Bench, trace: Generated, processes: int, label: str) -> Command:
    """Keeps four processes, each for a quarter of all."""
    name = f"p{processes}"
    lines = (" ".join(map(str, range(first, processes + 1, 4))) + "\n" for first in range(1, 5))
    (bench.scratch / f"{name}.map").write_text("".join(lines))
    return ours("otfshrink", "-i", trace.master, "-f", f"{name}.map", "-o", name, label=label)


def verify(bench: Bench, trace: Generated, name: str, kept: int) -> None:
    links = list(bench.scratch.glob(f"{name}.*.events*"))
    originals = (Path(f"{trace.stem}{link.name[len(name):]}") for link in links)
    if len(links) != kept or not all(map(Path.samefile, links, originals)):
        raise BenchError(f"{name} does not have the {kept} links that it should")


def more_events(bench: Bench) -> None:
    bench.heading("Shrinking 16 processes to 4, with ten times the events")
    short, long = (bench.generated(f"-p 16 -n {iterations}") for iterations in (1000, 10000))
    small, large = bench.measure(shrink(bench, short, 16, "otfshrink, 3.2 M events"),
                                 shrink(bench, long, 16, "otfshrink, 32 M events"),
                                 runs=4 * bench.runs)
    verify(bench, long, "p16", 4)
    bench.target("growth of time", large.seconds / small.seconds, at_most=1.5)


def more_streams(bench: Bench) -> None:
    bench.heading("Shrinking to 4 processes, with four times the streams (the old tool runs once)")
    few, many = (bench.generated(f"-p {processes} -n 2 -z 0") for processes in (4096, 16384))
    small, large = bench.measure(shrink(bench, few, 4096, "otfshrink, 4,096 streams"),
                                 shrink(bench, many, 16384, "otfshrink, 16,384 streams"))
    verify(bench, many, "p16384", 4)
    bench.target("growth of time", large.seconds / small.seconds, at_most=5)
    # It cannot replace its own output.
    [old] = bench.measure(
        bench.peer("otfshrink", "-i", many.master, "-f", "p16384.map", "-o", "old"), runs=1)
    bench.target("speed, against the old tool", old.seconds / large.seconds, at_least=1)

    bench.heading("Keeping all 16,384 streams")
    bench.measure(ours("otfshrink", "-i", many.master, "-v", "-o", "all"), runs=1)
    verify(bench, many, "all", 16384)


def to_a_budget(bench: Bench, form: str, options: str) -> None:
    bench.heading(f"Cutting 100 M events of {form} to 10 MB")
    short, long = (bench.generated(f"-p 16 -n {iterations}{options}")
                   for iterations in (10000, 31250))

    def cut(trace: Generated, label: str) -> Command:
        return ours("otfshrink", "-i", trace.stem, "--max-size", BUDGET, "-o", form, label=label)

    profile, small, large = bench.measure(our_profile(long.stem),
                                          cut(short, "otfshrink, 32 M events"),
                                          cut(long, "otfshrink, 100 M events"))
    files = [*bench.scratch.glob(f"{form}.*"), *bench.scratch.glob(f"{form}/*")]
    size = sum(path.stat().st_size for path in files)
    if not BUDGET / 2 < size <= BUDGET:
        raise BenchError(f"the cut trace has {size} bytes")
    bench.target("time, against a profile", large.seconds / profile.seconds, at_most=4)
    bench.target("growth of memory", large.megabytes / small.megabytes, at_most=1.25)

"""The speed of otfprofile on OTF2, beside that of the release, which reads through libotf2."""

from pathlib import Path

from support.legacy_csv import LegacyCsv
from support.paths import TRACES, has_otf2

from ..harness import Bench, BenchError, Command
from ..long_archive import long_archive
from ..profiling import our_profile, verify

EVENTS = 10_000_000


def run(bench: Bench) -> None:
    if not has_otf2():
        bench.heading("This build does not read OTF2.")
        return
    many_events(bench)
    other_records(bench)
    many_locations(bench)


def against_release(bench: Bench, anchor: Path, at_least: float) -> None:
    release, ours = bench.measure(
        Command("release -j 1", [bench.release("otfprofile"), "-i", anchor, "--csv", "--notex",
                                 "-o", "release", "-j", 1]),
        our_profile(anchor, "-j", 1))
    old, new = (LegacyCsv(bench.scratch / name).rows("FUNCTION")
                for name in ("release.csv", "ours.csv"))
    if old != new:
        raise BenchError(f"the profile of {anchor} differs from the release's")
    bench.target("-j 1 against the release", release.seconds / ours.seconds, at_least=at_least)


def many_events(bench: Bench) -> None:
    bench.heading("OTF2, 10 M events, 64 locations")
    trace = bench.generated("-F otf2 -p 64 -n 790")
    against_release(bench, trace.anchor, 4)
    one, two = bench.measure(our_profile(trace.anchor, "-j", 1), our_profile(trace.anchor, "-j", 2))
    verify(bench, trace)
    bench.target("-j 2 against -j 1", one.seconds / two.seconds, at_least=1.7)


def other_records(bench: Bench) -> None:
    bench.heading("OTF2, 10 M events, with a metric record at every enter and leave")
    short = bench.generated("-F otf2 -p 64 -n 8").anchor
    against_release(bench, long_archive(short, "metric-at-every-call", EVENTS, metric=True), 3)
    recorded = [TRACES / "recorded" / "sp-steps" / "traces.otf2",
                *(trace for trace in bench.traces if trace.suffix == ".otf2")]
    for anchor in recorded:
        bench.heading(f"OTF2, {anchor.parent.name} repeated to 10 M events")
        against_release(bench, long_archive(anchor, f"long-{anchor.parent.name}", EVENTS), 3)


def many_locations(bench: Bench) -> None:
    bench.heading("OTF2, 2,048 locations of 5,000 events, under ulimit -n 64")
    trace = bench.generated("-F otf2 -p 2048 -n 25")
    [cost] = bench.measure(our_profile(trace.anchor, open_files=64))
    verify(bench, trace)
    bench.target("memory", cost.megabytes, "MB", at_most=150)

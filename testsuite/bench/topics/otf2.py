"""The speed of otfprofile on OTF2, beside that of libotf2 alone."""

from support.paths import has_otf2

from ..harness import HOME, Bench, Command
from ..profiling import our_profile, verify


def run(bench: Bench) -> None:
    if not has_otf2():
        bench.heading("This build does not read OTF2.")
        return
    many_events(bench)
    many_locations(bench)


def many_events(bench: Bench) -> None:
    bench.heading("OTF2, 10 M events, 64 locations")
    trace = bench.generated("-F otf2 -p 64 -n 790")
    loop, one, two = bench.measure(
        Command("libotf2, callbacks that do nothing", [HOME / "otf2-loop", trace.anchor, 64]),
        our_profile(trace.anchor, "-j", 1), our_profile(trace.anchor, "-j", 2))
    verify(bench, trace)
    bench.target("-j 1 against libotf2 alone", loop.seconds / one.seconds, at_least=0.7)
    bench.target("-j 2 against -j 1", one.seconds / two.seconds, at_least=1.7)


def many_locations(bench: Bench) -> None:
    bench.heading("OTF2, 2,048 locations of 5,000 events, under ulimit -n 64")
    trace = bench.generated("-F otf2 -p 2048 -n 25")
    [cost] = bench.measure(our_profile(trace.anchor, open_files=64))
    verify(bench, trace)
    bench.target("memory", cost.megabytes, "MB", at_most=150)

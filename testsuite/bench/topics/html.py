"""What --html adds to a plain profile, and the size and speed of the page."""

from contextlib import closing
from pathlib import Path

from support.browser import Browser
from support.generator import Generated
from support.page import page_data

from ..harness import Bench, BenchError
from ..profiling import our_profile

VIEWS = ["overview", "profile", "profile&mode=process", "profile&mode=balance",
         "profile&mode=tree", "profile&mode=pies", "flame", "timeline", "messages"]
# Below this, making and writing a page of up to 10 MB decides the ratio.
SHORTEST_JUDGED_SECONDS = 1


def run(bench: Bench) -> None:
    for heading, options in [("8 M events, 16 processes, uncompressed", "-p 16 -n 2500 -z 0"),
                             ("100 M events, 16 processes, compressed", "-p 16 -n 31250"),
                             ("100 M events, 4,096 processes, compressed", "-p 4096 -n 122")]:
        bench.heading(heading)
        trace = bench.generated(options)
        compare(bench, trace.master)
        verify(bench, trace)
    measure_page(bench)
    for master in bench.traces:
        bench.heading(str(master))
        compare(bench, master)
        measure_page(bench)


def compare(bench: Bench, master: Path) -> None:
    for jobs in 1, 2:
        plain, page = bench.measure(our_profile(master, "-j", jobs),
                                    our_profile(master, "-j", jobs, "--html"))
        if plain.seconds < SHORTEST_JUDGED_SECONDS:
            bench.note("This run is too short for a ratio.")
        else:
            bench.target(f"--html against plain, -j {jobs}", page.seconds / plain.seconds,
                         at_most=1.5)


def verify(bench: Bench, trace: Generated) -> None:
    bins = page_data(bench.scratch / "ours.html")["bins"]["ticks"]
    # The last series but one is the time outside any call.
    if sum(map(sum, bins)) - sum(bins[-2]) != sum(row.exclusive for row in trace.truth):
        raise BenchError(f"the time bins of {trace.master} differ from the generator's truth")


def measure_page(bench: Bench) -> None:
    page = bench.scratch / "ours.html"
    bench.target("size of the page", page.stat().st_size / 1e6, "MB", at_most=10)
    with closing(Browser()) as browser:
        seconds = {view: browser.open(page, f"view={view}") for view in VIEWS}
    slowest = max(seconds, key=seconds.__getitem__)
    bench.note(f"The overview is drawn in {seconds['overview']:.2f} s. Slowest: view={slowest}")
    bench.target("loading and drawing the slowest view", seconds[slowest], "s", at_most=2)

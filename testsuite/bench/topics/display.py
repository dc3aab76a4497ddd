"""otfdisplay reads as fast as otfprofile, and then answers at once."""

import subprocess

from ..harness import Bench, ours
from ..profiling import our_profile

REPEATS = 4
VIEWS = [
    "-overview", "-functions", "-fsingle module_50_part_50", "-callers-callees", "-calltree",
    "-lines", "-processes", "-groups", "-messages", "-format csv -functions",
    "-format json -calltree", "-format folded -calltree",
]
# Two programs that do the same work differ by this much from run to run.
NOISE = 1.05
STUDY = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64]


def run(bench: Bench) -> None:
    bench.heading("Reading 8 M events of 16 processes")
    master = bench.generated("-p 16 -n 2500 -z 4").master
    profile, display = bench.measure(
        our_profile(master, "-j", 1), ours("otfdisplay", "-j", 1, "-functions", master))
    bench.target("against otfprofile", display.seconds / profile.seconds, at_most=NOISE)

    bench.heading("Reading 10,000 functions on 64 processes")
    master = bench.generated("-w wide -p 64 -n 1").master
    profile, display, _, _ = bench.measure(
        our_profile(master), ours("otfdisplay", "-overview", master),
        our_profile(master, "--json"),
        ours("otfdisplay", "-overview", "ours.json", label="otfdisplay, from the JSON"))
    bench.target("against otfprofile", display.seconds / profile.seconds, at_most=NOISE)

    bench.heading(f"Reading them, and then all rows of a view {REPEATS} times")
    costs = bench.measure(*(ours("otfdisplay", *view.split() * REPEATS, master, label=view)
                            for view in VIEWS))
    bench.heading("One view")
    for view, cost in zip(VIEWS, costs):
        bench.target(view, max(cost.seconds - display.seconds, 0) * 1000 / REPEATS, "ms",
                     at_most=100)

    bench.heading(f"Ten saved profiles of 10,000 functions, on {STUDY[0]} to {STUDY[-1]} processes")
    for ranks in STUDY:
        master = bench.generated(f"-w wide -p {ranks} -n 1").master
        saving = our_profile(master, "--json", "--waits")
        subprocess.run([str(word) for word in saving.words], cwd=bench.scratch, check=True,
                       capture_output=True)
        (bench.scratch / "ours.json").rename(bench.scratch / f"p{ranks}.json")
    saved = [f"p{ranks}.json" for ranks in STUDY]
    views = ["-scaling", "-predict 1024"]
    costs = bench.measure(*(ours("otfdisplay", *view.split(), *saved, label=view)
                            for view in views))
    for view, cost in zip(views, costs):
        bench.target(view, cost.seconds, "s", at_most=2)

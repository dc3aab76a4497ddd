"""What threads and devices cost: a plain profile against the release, and --waits against MPI."""

import json
from pathlib import Path

from support.legacy_csv import LegacyCsv
from support.paths import has_otf2

from ..harness import Bench, BenchError, Command
from ..profiling import our_profile

HYBRID = "-w hybrid -p 4 -n 25000 -F otf2"
MPI = "-w halo -p 16 -n 25000 -F otf2"


def run(bench: Bench) -> None:
    if not has_otf2():
        return
    hybrid = bench.generated(HYBRID).anchor
    against_release(bench, hybrid)
    ours = nanoseconds_a_record(bench, "--waits with threads, locks and a device", hybrid)
    if not any(key[2] == "WAIT_LOCK" for key in LegacyCsv(bench.scratch / "ours.csv").waits):
        raise BenchError(f"no waits for locks were found in {hybrid}")
    peer = nanoseconds_a_record(bench, "--waits with MPI alone", bench.generated(MPI).anchor)
    bench.target("a hybrid record against one of MPI", ours / peer, at_most=1)


def against_release(bench: Bench, trace: Path) -> None:
    for jobs in (1, 2):
        bench.heading(f"A plain profile of a hybrid run, -j {jobs}")
        ours, release = bench.measure(
            our_profile(trace, "-j", jobs),
            Command("otfprofile 0.1.0", [bench.release("otfprofile"), trace, "-j", jobs, "--csv",
                                         "--notex", "-o", "release"]))
        bench.target("time against the release", ours.seconds / release.seconds, at_most=1)


def nanoseconds_a_record(bench: Bench, title: str, trace: Path) -> float:
    """What --waits takes for each record of the trace."""
    bench.heading(title)
    [cost] = bench.measure(our_profile(trace, "-j", 1, "--waits", "--json"))
    lifetimes = json.loads((bench.scratch / "ours.json").read_text())["lifetimes"]
    records: int = sum(row[lifetimes["columns"].index("events")] for row in lifetimes["rows"])
    bench.note(f"{records:,} records, {cost.seconds * 1e9 / records:.1f} ns for each")
    return cost.seconds * 1e9 / records

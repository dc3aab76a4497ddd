"""Reading OTF beside the release; one stream on two threads; and stopping at a window's end."""

from support.generator import TICKS_PER_SECOND, Generated
from support.paths import has_otf2

from ..harness import Bench, BenchError, Command, ours
from ..profiling import is_compressed, our_profile, verify

KINDS = {"-z 0": "OTF, uncompressed", "-z 4": "OTF, compressed", "-F otf2": "OTF2"}


def run(bench: Bench) -> None:
    beside_release(bench)
    for options, kind in KINDS.items():
        if kind != "OTF2" or has_otf2():
            one_stream(bench, bench.generated(f"-p 1 -n 40000 {options}"), kind)
            window(bench, bench.generated(f"-p 16 -n 2500 {options}"), kind)


def speed_up(bench: Bench, master: object) -> float:
    old, new = bench.measure(
        Command("release -j 1", [bench.release("otfprofile"), "-i", master, "--csv", "--notex",
                                 "-o", "release", "-j", 1]),
        ours("otfprofile", "-i", master, "--csv", "--notex", "-o", "ours", "-j", 1),
        runs=3 * bench.runs)
    return old.seconds / new.seconds


def beside_release(bench: Bench) -> None:
    bench.heading("OTF, uncompressed, 8 M events, 16 processes")
    trace = bench.generated("-p 16 -n 2500 -z 0")
    bench.target("against the release", speed_up(bench, trace.master), at_least=1.3)
    verify(bench, trace)
    for master in bench.traces:
        if master.suffix == ".otf":
            bench.heading(str(master))
            bench.target("against the release", speed_up(bench, master),
                         at_least=1.15 if is_compressed(master) else 1.3)


def one_stream(bench: Bench, trace: Generated, kind: str) -> None:
    bench.heading(f"{kind}, one stream of 8 M events")
    one, two = bench.measure(our_profile(trace.stem, "-j", 1), our_profile(trace.stem, "-j", 2),
                             runs=3 * bench.runs)
    verify(bench, trace)
    bench.target("-j 2 against -j 1", one.seconds / two.seconds, at_least=1.4)


def window(bench: Bench, trace: Generated, kind: str) -> None:
    bench.heading(f"{kind}, the first 1 % of 8 M events")
    end = max(row.inclusive for row in trace.truth) / TICKS_PER_SECOND / 100
    first = "--time", f":{end:.6f}"
    whole, part = bench.measure(our_profile(trace.stem, "-j", 1),
                                our_profile(trace.stem, "-j", 1, *first))
    stopped = (bench.scratch / "ours.csv").read_bytes()
    bench.measure(our_profile(trace.stem, *first, "--strict", label="--time --strict"), runs=1)
    if stopped != (bench.scratch / "ours.csv").read_bytes():
        raise BenchError("stopping at the window's end changes the profile")
    bench.target("otfprofile, share of the whole", part.seconds / whole.seconds, at_most=0.2)
    whole, part = bench.measure(ours("otfdump", "-j", 1, trace.stem),
                                ours("otfdump", "-j", 1, *first, trace.stem, label="--time"))
    bench.target("otfdump, share of the whole", part.seconds / whole.seconds, at_most=0.2)

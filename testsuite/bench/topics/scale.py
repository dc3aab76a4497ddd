"""How otfprofile grows with events and with processes."""

from ..harness import Bench, BenchError, ours
from ..profiling import old_profile, our_profile, verify


def run(bench: Bench) -> None:
    more_events(bench)
    many_processes(bench)


def more_events(bench: Bench) -> None:
    bench.heading("Ten times the events, 16 processes, compressed")
    short, long = (bench.generated(f"-p 16 -n {iterations}") for iterations in (1000, 10000))
    small, large = bench.measure(
        our_profile(short.master, "-j", 1, label="otfprofile -j 1, 3.2 M events"),
        our_profile(long.master, "-j", 1, label="otfprofile -j 1, 32 M events"))
    verify(bench, long)
    bench.target("growth of time", large.seconds / small.seconds, at_most=11)
    bench.target("growth of memory", large.megabytes / small.megabytes, at_most=1.1)
    bench.target("memory", large.megabytes, "MB", at_most=30)


def many_processes(bench: Bench) -> None:
    bench.heading("16,384 processes of 400 events, under ulimit -n 64 (the old tool runs once)")
    trace = bench.generated("-p 16384 -n 2 -z 0")
    [cost] = bench.measure(our_profile(trace.master, open_files=64))
    verify(bench, trace)
    bench.target("time", cost.seconds, "s", at_most=3)
    bench.target("memory", cost.megabytes, "MB", at_most=150)
    [report] = bench.measure(ours("otfprofile", trace.master, "--pdf", label="otfprofile --pdf"))
    bench.target("time with the PDF", report.seconds, "s", at_most=10)
    # With a stream for each process, the old tool needs a buffer of 1 MiB for each at once.
    try:
        [old] = bench.measure(old_profile(bench, trace.master, open_files=64), runs=1)
        bench.note(f"That is {old.seconds / cost.seconds:.1f} times our time.")
    except BenchError:
        bench.note("The old tool fails on this trace.")

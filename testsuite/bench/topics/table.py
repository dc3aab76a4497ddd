"""otfdump --table calls, beside a loop over python3-otf2 that only counts the events."""

import sys

from support.paths import has_otf2

from ..harness import Bench, BenchError, Command, ours

COUNTING = """
import sys, otf2
with otf2.reader.open(sys.argv[1]) as trace:
    print(sum(1 for _ in trace.events))
"""


def run(bench: Bench) -> None:
    if not has_otf2():
        bench.heading("This build does not read OTF2.")
        return
    bench.heading("A table of the calls in 2 M events of OTF2, to a file")
    trace = bench.generated("-F otf2 -p 16 -n 625")
    [loop] = bench.measure(
        Command("python3-otf2, counting", [sys.executable, "-c", COUNTING, trace.anchor]), runs=1)
    [calls] = bench.measure(ours("otfdump", "-j", 1, "--table", "calls", "-o", "calls.csv",
                                 trace.anchor, label="otfdump --table calls -j 1"))
    with open(bench.scratch / "calls.csv", "rb") as table:
        if sum(1 for _ in table) != 1 + sum(row.calls for row in trace.truth):
            raise BenchError("the table does not have a row for each call")
    bench.target("against python3-otf2", loop.seconds / calls.seconds, at_least=20)

"""The speed and memory of otfdump, beside the old otfprint and the release."""

import contextlib
import hashlib
import subprocess
from pathlib import Path

from support import enter, leave, write_trace
from support.paths import has_otf2, program_path

from ..harness import Bench, BenchError, Command, ours
from ..profiling import is_compressed


def run(bench: Bench) -> None:
    for level, kind in (0, "uncompressed"), (4, "compressed"):
        bench.heading(f"8 M events, 16 processes, {kind}, to /dev/null")
        compare(bench, bench.generated(f"-p 16 -n 2500 -z {level}").master)
    bench.heading("Memory, for ten times the events")
    small, large = (bench.generated(f"-p 16 -n {n} -z 4").master for n in (250, 2500))
    for options in "-D", "--merge", "-q", "-q --unordered":
        few, many = bench.measure(
            ours("otfdump", *options.split(), small, label=f"{options}, 0.8 M events"),
            ours("otfdump", *options.split(), large, label=f"{options}, 8 M events"), runs=1)
        bench.target("growth", many.megabytes / few.megabytes, at_most=1.2)
    deep_recursion(bench)
    if has_otf2():
        otf2_beside_release(bench)
        large_chunks(bench)
    for master in bench.traces:
        if master.suffix == ".otf":
            bench.heading(str(master))
            compare(bench, master)


def deep_recursion(bench: Bench) -> None:
    bench.heading("Two functions that recurse 10,000 deep")
    depth = 10000
    master = write_trace({1: [*(enter(level, 1 + level % 2) for level in range(depth)),
                              *(leave(depth) for _ in range(depth))]},
                         {1: "is_even", 2: "is_odd"}, stem=bench.scratch / "deep")
    [cost] = bench.measure(ours("otfdump", "-q", "--unordered", "--digest", master,
                                label="-q --unordered --digest"), runs=1)
    bench.target("memory", cost.megabytes, "MB", at_most=100)


def otf2_beside_release(bench: Bench) -> None:
    bench.heading("OTF2, 8 M events, 16 locations, to /dev/null")
    anchor = bench.generated("-p 16 -n 2500 -F otf2").anchor
    old, new = bench.measure(Command("release -j 1", [bench.release("otfdump"), "-j", 1, anchor]),
                             ours("otfdump", "-j", 1, anchor, label="otfdump -j 1"))
    if digest(anchor, 2) != digest(anchor, 2, bench.release("otfdump")):
        raise BenchError("the dump differs from the release's")
    bench.target("-j 1 against the release", old.seconds / new.seconds, at_least=1.5)


def large_chunks(bench: Bench) -> None:
    bench.heading("OTF2, 300 small locations with chunks of 16 MiB, as EZTrace writes them")
    # This module can be imported only in a build with OTF2.
    from support.tiny_archive import call, ranks, region, write_archive
    calls = [record for time in range(0, 2400, 2) for record in call(0, time, time + 1)]
    with contextlib.chdir(bench.scratch):
        anchor = write_archive([region(0, "f"), *ranks(range(300))],
                               dict.fromkeys(range(300), calls), event_chunk=16 << 20)
    [cost] = bench.measure(ours("otfdump", "--merge", anchor, label="--merge"), runs=1)
    bench.target("memory", cost.megabytes, "MB", at_most=150)


def compare(bench: Bench, master: Path) -> None:
    old, one, two = bench.measure(
        bench.peer("otfprint", master, compressed=is_compressed(master)),
        *(ours("otfdump", "-j", jobs, master, label=f"otfdump -j {jobs}") for jobs in (1, 2)))
    if digest(master, 1) != digest(master, 2):
        raise BenchError("-j 1 and -j 2 give different dumps")
    bench.target("-j 1 against otfprint", old.seconds / one.seconds, at_least=5)
    bench.target("-j 2 against -j 1", one.seconds / two.seconds, at_least=1.1)


def digest(master: Path, jobs: int, program: Path | None = None) -> bytes:
    total = hashlib.sha1()
    with subprocess.Popen([str(program or program_path("otfdump")), f"-j{jobs}", str(master)],
                          stdout=subprocess.PIPE) as dump:
        while dump.stdout and (piece := dump.stdout.read(1 << 20)):
            total.update(piece)
    return total.digest()

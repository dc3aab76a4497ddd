"""The speed and memory of otfdump, beside the old otfprint."""

import hashlib
import subprocess
from pathlib import Path

from support.paths import program_path

from ..harness import Bench, BenchError, ours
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
    for master in bench.traces:
        if master.suffix == ".otf":
            bench.heading(str(master))
            compare(bench, master)


def compare(bench: Bench, master: Path) -> None:
    old, one, two = bench.measure(
        bench.peer("otfprint", master, compressed=is_compressed(master)),
        *(ours("otfdump", "-j", jobs, master, label=f"otfdump -j {jobs}") for jobs in (1, 2)))
    if digest(master, 1) != digest(master, 2):
        raise BenchError("-j 1 and -j 2 give different dumps")
    bench.target("-j 1 against otfprint", old.seconds / one.seconds, at_least=5)
    bench.target("-j 2 against -j 1", one.seconds / two.seconds, at_least=1.1)


def digest(master: Path, jobs: int) -> bytes:
    total = hashlib.sha1()
    with subprocess.Popen([str(program_path("otfdump")), f"-j{jobs}", str(master)],
                          stdout=subprocess.PIPE) as dump:
        while dump.stdout and (piece := dump.stdout.read(1 << 20)):
            total.update(piece)
    return total.digest()

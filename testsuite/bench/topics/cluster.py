"""Clustering many processes, with the reading and the report's LaTeX source."""

from support.clusters import planted_classes, read_map
from support.generator import Generated

from ..harness import Bench, BenchError, Cost, ours

ALGORITHMS = ("KMEANS", "CLINKAGE")


def run(bench: Bench) -> None:
    bench.heading("16,384 processes of 400 events, in 4 classes")
    trace = bench.generated("-p 16384 -n 2 -z 0")
    for algorithm in ALGORITHMS:
        cost = measure(bench, trace, algorithm)
        bench.target(f"time, {algorithm}", cost.seconds, "s", at_most=10)
        bench.target(f"memory, {algorithm}", cost.megabytes, "MB", at_most=400)

    bench.heading("65,536 processes of 400 events, in 4 classes")
    trace = bench.generated("-p 65536 -n 2 -z 0")
    for algorithm in ALGORITHMS:
        measure(bench, trace, algorithm)


def measure(bench: Bench, trace: Generated, algorithm: str) -> Cost:
    [cost] = bench.measure(ours("otfprofile", trace.master, "--cluster-alg", algorithm, "--nopdf",
                                "-o", "ours", label=f"otfprofile, {algorithm}"))
    verify(bench, trace, algorithm)
    return cost


def count_kinds(trace: Generated) -> int:
    """A few ranks never call one of the kernels, and KMEANS sets those apart too."""
    called: dict[int, set[tuple[int, str]]] = {}
    for row in trace.truth:
        called.setdefault(row.process, set()).add((row.behaviour, row.function))
    return len({frozenset(functions) for functions in called.values()})


def verify(bench: Bench, trace: Generated, algorithm: str) -> None:
    """After two iterations, a class is wider than CLINKAGE allows: that may split, but not mix."""
    lines = read_map(bench.scratch / "ours.map")
    classes = planted_classes(trace)
    class_of = {process: number for number, members in enumerate(classes) for process in members}
    if (sorted(process for line in lines for process in line) != sorted(class_of)
            or any(len({class_of[process] for process in line}) > 1 for line in lines)
            or (algorithm == "KMEANS" and len(lines) > count_kinds(trace))):
        raise BenchError(f"{algorithm} did not find the classes of {trace.master}")
    bench.note(f"{len(lines)} clusters, none of which mixes classes")

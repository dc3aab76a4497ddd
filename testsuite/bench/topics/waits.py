"""What --waits costs: against the release, on eight ranks, and at the limits of size."""

from contextlib import chdir
from itertools import combinations, islice
from pathlib import Path

from support import mpi
from support.legacy_csv import LegacyCsv
from support.mpi_program import Call, Program
from support.paths import has_otf2, program_path
from support.tiny_trace import call, receive, send, write_trace

from ..harness import Bench, BenchError, Command, ours
from ..profiling import our_profile

PROCESSES = 16
STEPS = 50000
RECORDS = 5 * PROCESSES * STEPS  # of the halo workload: sends, receives and parts in collectives
RANKS = 8


def halo(bench: Bench, steps: int = STEPS) -> Path:
    return bench.generated(f"-w halo -p {PROCESSES} -n {steps}").master


def run(bench: Bench) -> None:
    against_release(bench, "16 M events, few of them communication",
                    bench.generated("-p 16 -n 5000").master, 1, 3 * 16 * 5000)
    if has_otf2():
        against_release(bench, "4 M communication records and little else, OTF2",
                        bench.generated(f"-w halo -p {PROCESSES} -n {STEPS} -F otf2").anchor, 2,
                        RECORDS)
    megabytes = against_release(bench, "4 M communication records and little else, OTF",
                                halo(bench), 1, RECORDS)
    more_messages(bench)
    if mpi.available():
        on_ranks(bench, megabytes)
    master_and_workers(bench)
    many_communicators(bench)
    beyond_memory(bench)
    for trace in bench.traces:
        against_release(bench, str(trace), trace, 1)


def against_release(bench: Bench, title: str, trace: Path, speed: float, records: int = 0) -> float:
    """Returns the megabytes that --waits adds to a plain profile."""
    bench.heading(title)
    release, plain, waits = bench.measure(
        Command("release --waits", [bench.release("otfprofile"), trace, "-j", 1, "--waits", "--csv",
                                    "--notex", "-o", "release"]),
        our_profile(trace, "-j", 1), our_profile(trace, "-j", 1, "--waits"))
    if records and not LegacyCsv(bench.scratch / "ours.csv").waits:
        raise BenchError(f"no waits were found in {trace}")
    bench.target("speed against the release", release.seconds / waits.seconds, at_least=speed)
    bench.note(f"--waits takes {waits.seconds / plain.seconds:.2f} times a plain profile.")
    added = waits.megabytes - plain.megabytes
    if records:
        bench.target("memory a communication record", added * 1e6 / records, "B", at_most=64)
    return added


def beyond_memory(bench: Bench) -> None:
    bench.heading("40 M communication records")
    trace = halo(bench, 10 * STEPS)
    held, spilled = bench.measure(*(
        our_profile(trace, "--waits", "--memory", size, "-o", size, label=f"--memory {size}")
        for size in ("16G", "256M")), runs=1)
    if (bench.scratch / "16G.csv").read_bytes() != (bench.scratch / "256M.csv").read_bytes():
        raise BenchError("the CSV depends on --memory")
    bench.target("memory in all", spilled.megabytes, "MB", at_most=320)
    bench.target("time against that in memory", spilled.seconds / held.seconds, at_most=2)


def master_and_workers(bench: Bench, workers: int = 10000, functions: int = 5000) -> None:
    """The master calls every function, and then waits for one message from each worker."""
    bench.heading(f"A master, {workers:,} workers and {functions:,} functions")
    sends, receives, work = functions + 1, functions + 2, functions + 3
    events = {1: [event for at in range(functions) for event in call(at + 1, at, at + 1)]}
    for worker in range(2, workers + 2):
        sent = functions + 10 * worker
        events[worker] = [*call(work, 0, sent), *call(sends, sent, sent + 1, send(sent, 1, 8))]
        events[1] += call(receives, sent - 8, sent + 2, receive(sent + 2, worker, 8))
    trace = write_trace(events, {**{at + 1: f"f{at}" for at in range(functions)}, work: "work",
                                 sends: "MPI_Send", receives: "MPI_Recv"},
                        stem=bench.scratch / "master" / "t")
    # The CSV has matrices of all pairs of processes, which are not what is measured here.
    cost, = bench.measure(ours("otfprofile", trace, "--waits", "--summary", "--notex"), runs=1)
    bench.target("memory", cost.megabytes, "MB", at_most=150)


def pairs(bench: Bench, count: int, processes: int = 250) -> Path:
    """COUNT communicators of two, with an allreduce on each, in which one member waits."""
    groups = [list(pair) for pair in islice(combinations(range(1, processes + 1), 2), count)]
    calls: dict[int, list[Call]] = {process: [] for process in range(1, processes + 1)}
    for number, members in enumerate(groups, 1):
        for member, late in zip(members, (number % 2, 1 - number % 2)):
            calls[member].append(Call("MPI_Allreduce", 10 * number + 5 * late, 10 * number + 6,
                                      communicator=number))
    directory = bench.scratch / f"pairs-{count}"
    directory.mkdir()
    with chdir(directory):
        return directory / Program(calls, groups).write("otf")


def many_communicators(bench: Bench) -> None:
    bench.heading("Ten times the communicators")
    few, many = bench.measure(*(
        our_profile(pairs(bench, count), "-j", 1, "--waits", label=f"{count:,} communicators")
        for count in (3000, 30000)))
    bench.target("growth of time", many.seconds / few.seconds, at_most=12)


def more_messages(bench: Bench) -> None:
    bench.heading("Ten times the messages")
    few, many = bench.measure(*(
        our_profile(halo(bench, steps), "-j", 1, "--waits",
                    label=f"--waits, {2 * PROCESSES * steps:,} messages")
        for steps in (STEPS // 10, STEPS)))
    bench.target("growth of time", many.seconds / few.seconds, at_most=12)


def largest_rank(bench: Bench, *options: str) -> float:
    """The peak of the rank with the highest, in megabytes."""
    peaks = bench.scratch / "peaks"
    peaks.unlink(missing_ok=True)
    bench.measure(Command(" ".join(["otfprofile-mpi -j 1", *options]), [
        *mpi.launcher(RANKS), "time", "--format=%M", "--append", f"--output={peaks}",
        program_path("otfprofile-mpi"), halo(bench), "-j", 1, "--csv", "--notex", "-o", "ranks",
        *options]), runs=1)
    return max(map(int, peaks.read_text().split())) * 1024 / 1e6


def on_ranks(bench: Bench, single_megabytes: float) -> None:
    """Follows a run of otfprofile --waits on the same trace."""
    bench.heading(f"4 M communication records on {RANKS} ranks")
    plain = largest_rank(bench)
    added = largest_rank(bench, "--waits") - plain
    if (bench.scratch / "ranks.csv").read_bytes() != (bench.scratch / "ours.csv").read_bytes():
        raise BenchError("the ranks' CSV differs from that of a single process")
    bench.note(f"--waits adds {added:.1f} MB to the largest rank, and {single_megabytes:.1f} MB "
               "to a single process.")
    bench.target("largest rank against one process", added / single_megabytes, at_most=1 / 3)

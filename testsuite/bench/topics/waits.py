"""What --waits costs beyond a plain profile, in one process and on eight ranks."""

from pathlib import Path

from support import mpi
from support.legacy_csv import LegacyCsv
from support.paths import has_otf2, program_path

from ..harness import Bench, BenchError, Command
from ..profiling import our_profile

PROCESSES = 16
STEPS = 50000
RECORDS = 5 * PROCESSES * STEPS  # of the halo workload: sends, receives and parts in collectives
RANKS = 8


def halo(bench: Bench, steps: int = STEPS) -> Path:
    return bench.generated(f"-w halo -p {PROCESSES} -n {steps}").master


def run(bench: Bench) -> None:
    against_plain(bench, "16 M events, few of them communication",
                  bench.generated("-p 16 -n 5000").master, 3 * 16 * 5000)
    if has_otf2():
        against_plain(bench, "4 M communication records and little else, OTF2",
                      bench.generated(f"-w halo -p {PROCESSES} -n {STEPS} -F otf2").anchor, RECORDS)
    megabytes = against_plain(bench, "4 M communication records and little else, OTF",
                              halo(bench), RECORDS)
    more_messages(bench)
    if mpi.available():
        on_ranks(bench, megabytes)
    for trace in bench.traces:
        against_plain(bench, str(trace), trace)


def against_plain(bench: Bench, title: str, trace: Path, records: int = 0) -> float:
    """Returns the megabytes that --waits adds."""
    bench.heading(title)
    plain, waits = bench.measure(our_profile(trace, "-j", 1),
                                 our_profile(trace, "-j", 1, "--waits"))
    if records and not LegacyCsv(bench.scratch / "ours.csv").waits:
        raise BenchError(f"no waits were found in {trace}")
    bench.target("time against a plain profile", waits.seconds / plain.seconds, at_most=2.5)
    added = waits.megabytes - plain.megabytes
    if records:
        bench.target("memory a communication record", added * 1e6 / records, "B", at_most=64)
    return added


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

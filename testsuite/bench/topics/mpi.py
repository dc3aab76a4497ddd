"""otfprofile-mpi on one rank and on two."""

from pathlib import Path

from support import mpi
from support.paths import program_path

from ..harness import Bench, Command
from ..profiling import verify

# Below this, the time to start MPI decides the ratio.
SHORTEST_SECONDS = 5


def on_ranks(ranks: int, master: Path) -> Command:
    return Command(f"otfprofile-mpi -j 1, {ranks} rank(s)",
                   [*mpi.launcher(ranks), program_path("otfprofile-mpi"), master, "-j", 1,
                    "--csv", "--notex", "-o", "ours"])


def run(bench: Bench) -> None:
    bench.heading("320 M events, 16 processes, compressed")
    if not mpi.available():
        bench.note("This build has no MPI.")
        return
    trace = bench.generated("-p 16 -n 100000")
    one, two = bench.measure(on_ranks(1, trace.master), on_ranks(2, trace.master))
    verify(bench, trace)
    if one.seconds < SHORTEST_SECONDS:
        bench.note(f"One rank takes under {SHORTEST_SECONDS} s here, so starting MPI weighs more.")
    bench.target("two ranks against one", one.seconds / two.seconds, at_least=1.7)

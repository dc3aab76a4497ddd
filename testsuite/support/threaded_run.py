"""Write a run of ranks, threads and GPU streams as OTF2, call by call. A tick is a millisecond."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .tiny_archive import (OTF2, UNDEFINED, WORLD, Record, communicator, location, ranks, region,
                           write_archive)

OUTSIDE = "(outside any call)"
PARALLEL, BARRIER, CLOSING = "!$omp parallel", "!$omp barrier", "!$omp implicit barrier"
CRITICAL, BODY = "!$omp critical", "!$omp critical sblock"


class Thread:
    """Any location, with a clock of its own."""

    def __init__(self, run: "Run", number: int, name: str) -> None:
        self.run, self.number, self.name = run, number, name
        self.now = 0
        self.records: list[Record] = []
        self.innermost: list[tuple[int, str]] = []  # from when on
        self._stack: list[str] = []

    def at(self, time: int) -> "Thread":
        assert time >= self.now
        self.now = time
        return self

    def record(self, kind: str, *fields: Any) -> "Thread":
        self.records.append((self.now, kind, *fields))
        return self

    def enter(self, name: str) -> "Thread":
        self._stack.append(name)
        self.innermost.append((self.now, name))
        return self.record("Enter", self.run.region(name))

    def leave(self, name: str | None = None) -> "Thread":
        """A NAME is written whatever is open."""
        if name is None:
            name = self._stack.pop()
            self.innermost.append((self.now, self._stack[-1] if self._stack else OUTSIDE))
        return self.record("Leave", self.run.region(name))

    def call(self, name: str, ticks: int) -> "Thread":
        return self.enter(name).at(self.now + ticks).leave()

    def until(self, name: str, time: int) -> "Thread":
        return self.call(name, time - self.now)

    @contextmanager
    def within(self, name: str) -> Iterator[None]:
        self.enter(name)
        yield
        self.leave()

    def mpi_barrier(self, until: int) -> "Thread":
        self.enter("MPI_Barrier").record("MpiCollectiveBegin").at(until)
        return self.record("MpiCollectiveEnd", OTF2.COLLECTIVE_OP_BARRIER, WORLD, UNDEFINED, 0,
                           0).leave()


class Run:
    def __init__(self, rank_count: int = 1) -> None:
        self.ranks = [Thread(self, rank, f"Process {rank}") for rank in range(rank_count)]
        self.all = list(self.ranks)
        self._definitions = ranks(range(rank_count))
        self._regions: dict[str, int] = {}
        self._teams: list[list[Thread]] = []

    def thread(self, rank: int = 0, kind: Any = None, noun: str = "T") -> Thread:
        """Those of a rank are named "Process 0: T1" and so on."""
        start = f"Process {rank}: {noun}"
        number = 1 + sum(thread.name.startswith(start) for thread in self.all)
        self._definitions.append(location(len(self.all), rank, f"{noun}{number}", kind))
        self.all.append(Thread(self, len(self.all), f"{start}{number}"))
        return self.all[-1]

    def device(self, rank: int = 0) -> Thread:
        return self.thread(rank, OTF2.LOCATION_TYPE_ACCELERATOR_STREAM, "GPU")

    def team(self, members: Sequence[Thread]) -> int:
        """The communicator of a team, whose first member forks it."""
        if list(members) not in self._teams:
            self._teams.append(list(members))
        return 1 + self._teams.index(list(members))

    def region(self, name: str, paradigm: Any = None) -> int:
        """Names that start with "cu" or end in "kernel" are CUDA's."""
        if name not in self._regions:
            self._regions[name] = len(self._regions)
            if name.startswith("MPI_"):
                paradigm = OTF2.PARADIGM_MPI
            elif name.startswith("cu") or name.endswith("kernel"):
                paradigm = OTF2.PARADIGM_CUDA
            self._definitions.append(region(self._regions[name], name, paradigm=paradigm))
        return self._regions[name]

    def write(self, *definitions: Record, **how: Any) -> Path:
        """HOW goes to write_archive()."""
        def threads_group(number: int, kind: Any, members: list[Thread]) -> Record:
            return ("Group", number, "", kind, OTF2.PARADIGM_OPENMP, OTF2.GROUP_FLAG_NONE,
                    [member.number for member in members])

        teams = [threads_group(2, OTF2.GROUP_TYPE_COMM_LOCATIONS, self.all)]
        for number, members in enumerate(self._teams, 1):
            teams += [threads_group(2 + number, OTF2.GROUP_TYPE_COMM_GROUP, members),
                      communicator(number, 2 + number)]
        return write_archive([*self._definitions, *teams, *definitions],
                             {thread.number: thread.records for thread in self.all}, **how)


@contextmanager
def parallel(team: Sequence[Thread], *, records: bool = True, latency: int = 0,
             closing: bool = True, name: str = PARALLEL) -> Iterator[None]:
    """A region that the first of TEAM forks. Fork and join each take LATENCY."""
    first, number = team[0], team[0].run.team(team)
    if records:
        first.record("ThreadFork", OTF2.PARADIGM_OPENMP, len(team))
    begin = first.now + latency
    for thread in team:
        thread.at(begin)
        if records:
            thread.record("ThreadTeamBegin", number)
        thread.enter(name)
    yield
    end = max(thread.now for thread in team)
    for thread in team:
        if closing:
            thread.until(CLOSING, end)
        thread.leave()
        if records:
            thread.record("ThreadTeamEnd", number)
    first.at(end + latency)
    if records:
        first.record("ThreadJoin", OTF2.PARADIGM_OPENMP)

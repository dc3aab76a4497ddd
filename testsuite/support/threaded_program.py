"""Simulate a random program with ranks, threads, locks and a device. The simulation knows who waits
for whom, so the right answers need no matching."""

import random
from collections import Counter
from dataclasses import dataclass
from typing import Any

from .threaded_run import BARRIER, BODY, CLOSING, CRITICAL, OUTSIDE, Run, Thread, parallel
from .tiny_archive import OTF2

IDLE = "IDLE"
MUTEX = "omp_set_lock"


@dataclass(frozen=True)
class Wait:
    thread: Thread
    function: str
    pattern: str
    begin: int
    end: int
    cause: Thread


class ThreadedProgram:
    """Without RECORDS, the trace has only the calls of threads, as an OTF trace has."""

    def __init__(self, seed: int, steps: int, records: bool) -> None:
        self._random = random.Random(seed)
        self._records = records
        self._orders: Counter[Any] = Counter()
        self.waits: list[Wait] = []
        self.useful = self.serial = 0
        self.run = Run(self._random.randint(1, 3))
        self.teams = [[rank, *(self.run.thread(rank.number)
                               for _ in range(self._random.randint(1, 3)))]
                      for rank in self.run.ranks]
        self.devices = [self.run.device(rank.number) for rank in self.run.ranks]
        self.busy: Counter[str] = Counter()
        self.in_mpi: Counter[int] = Counter()
        for team in self.teams:
            team[0].enter("main")
        for _ in range(steps):
            for team, device in zip(self.teams, self.devices):
                self._step(team, device)
            self._meet_in_mpi()
        for team in self.teams:
            self._alone(team, "finish", 1 + team[0].number)
            team[0].leave()
            self._idle(team)

    def _ticks(self) -> int:
        return self._random.randint(1, 3000)

    def _wait(self, thread: Thread, function: str, pattern: str, end: int, cause: Thread) -> None:
        if end > thread.now:
            self.waits.append(Wait(thread, function, pattern, thread.now, end, cause))

    def _work(self, thread: Thread, function: str, ticks: int) -> None:
        self.useful += ticks
        thread.call(function, ticks)

    def _alone(self, team: list[Thread], function: str, ticks: int) -> None:
        self.serial += ticks * (len(team) - 1)
        self._work(team[0], function, ticks)

    def _idle(self, team: list[Thread]) -> None:
        for worker in team[1:]:
            self._wait(worker, "", IDLE, team[0].now, team[0])

    def _step(self, team: list[Thread], device: Thread) -> None:
        host = team[0]
        self._alone(team, self._random.choice(["read", "prepare"]), self._ticks())
        for _ in range(self._random.randint(0, 2)):
            self._alone(team, "cudaLaunchKernel", self._random.randint(1, 9))
            self._wait(device, "", IDLE, host.now, host)
            ticks = 4 * self._ticks()
            device.at(max(device.now, host.now)).call("a_kernel", ticks)
            self.busy[device.name] += ticks
        with host.within(self._random.choice(["solve", "smooth"])):
            self._idle(team)
            with parallel(team, records=self._records):
                for _ in range(self._random.randint(1, 4)):
                    self._work_apart(team)
                    self._random.choice([self._barrier, self._critical, self._lock])(team)
                self._work_apart(team)
                self._arrive(team, CLOSING)
        self._wait(host, "cudaDeviceSynchronize", "WAIT_DEVICE", device.now, device)
        self._alone(team, "cudaDeviceSynchronize", max(device.now - host.now, 0) + 1)

    def _work_apart(self, team: list[Thread]) -> None:
        """No two are done at once, so that one is the last."""
        ends = set()
        for thread in team:
            ticks = self._ticks()
            while thread.now + ticks in ends:
                ticks += 1
            self._work(thread, self._random.choice(["stencil", "flux"]), ticks)
            ends.add(thread.now)

    def _arrive(self, team: list[Thread], function: str) -> int:
        last = max(team, key=lambda thread: thread.now)
        for thread in team:
            self._wait(thread, function, "WAIT_THREAD_BARRIER", last.now, last)
        return last.now

    def _barrier(self, team: list[Thread]) -> None:
        last = self._arrive(team, BARRIER)
        for thread in team:
            thread.until(BARRIER, last + self._random.randint(0, 3))

    def _take_turns(self, team: list[Thread], function: str, lock: int) -> None:
        def record(kind: str) -> None:
            if self._records:
                thread.record(kind, OTF2.PARADIGM_OPENMP, lock, self._orders[team[0], lock])

        holder, free = team[0], 0
        for thread in sorted(team, key=lambda thread: thread.now):
            self._orders[team[0], lock] += 1
            self._wait(thread, function, "WAIT_LOCK", free, holder)
            thread.enter(function).at(max(thread.now, free) + 1)
            record("ThreadAcquireLock")
            thread.enter(BODY) if function == CRITICAL else thread.leave()
            self._work(thread, "update", self._ticks())
            thread.leave() if function == CRITICAL else thread.enter("omp_unset_lock")
            record("ThreadReleaseLock")
            holder, free = thread, thread.now
            thread.leave()
        # So that the next turns at the lock come after all of these.
        self._work_apart(team)
        self._barrier(team)

    def _critical(self, team: list[Thread]) -> None:
        self._take_turns(team, CRITICAL, 0)

    def _lock(self, team: list[Thread]) -> None:
        self._take_turns(team, MUTEX, 1)

    def _meet_in_mpi(self) -> None:
        for team in self.teams:
            while sum(other.now == team[0].now for other in self.run.ranks) > 1:
                self._alone(team, "read", 1)
        last = max(self.run.ranks, key=lambda rank: rank.now)
        end = last.now + 2
        for rank in self.run.ranks:
            self._wait(rank, "MPI_Barrier", "WAIT_BARRIER", end - 2, last)
        for rank in self.run.ranks:
            self.in_mpi[rank.number] += end - rank.now
            rank.mpi_barrier(end)

    def totals(self) -> dict[Any, tuple[int, int]]:
        """(process, function, pattern): (count, ticks)"""
        totals: dict[Any, tuple[int, int]] = {}
        for wait in self.waits:
            if wait.pattern != IDLE:
                key = (wait.thread.name, wait.function, wait.pattern)
                count, ticks = totals.get(key, (0, 0))
                totals[key] = (count + 1, ticks + wait.end - wait.begin)
        return totals

    def awaited(self) -> Counter[Any]:
        """(late process, pattern): ticks"""
        ticks: Counter[Any] = Counter()
        for wait in self.waits:
            if wait.pattern != IDLE:
                ticks[wait.cause.name, wait.pattern] += wait.end - wait.begin
        return ticks

    def idle_workers(self) -> int:
        return sum(wait.end - wait.begin for wait in self.waits
                   if wait.pattern == IDLE and wait.thread not in self.devices)

    def critical_path(self) -> dict[Any, int]:
        """(process, function): ticks"""
        thread = max(self.run.ranks, key=lambda rank: rank.now)
        time, unused = thread.now, set(self.waits)
        path: Counter[Any] = Counter()
        while True:
            wait = max((wait for wait in unused if wait.thread is thread and wait.end <= time),
                       key=lambda wait: wait.end, default=None)
            changes = [(0, OUTSIDE), *thread.innermost, (time, OUTSIDE)]
            for (begin, function), (end, _) in zip(changes, changes[1:]):
                ticks = min(end, time) - max(begin, wait.end if wait else 0)
                path[thread.name, function] += max(ticks, 0)
            if not wait:
                return dict(+path)
            unused.remove(wait)
            thread, time = wait.cause, wait.end

    def efficiencies(self) -> dict[str, float]:
        run_time = max(rank.now for rank in self.run.ranks)
        cores = sum(map(len, self.teams))
        outside = [team[0].now - self.in_mpi[team[0].number] for team in self.teams]
        available = sum(len(team) * own for team, own in zip(self.teams, outside))
        barriers = sum(wait.end - wait.begin for wait in self.waits
                       if wait.pattern == "WAIT_THREAD_BARRIER")
        return {"PARALLEL_EFFICIENCY": self.useful / (run_time * cores),
                "MPI_PARALLEL_EFFICIENCY": available / (run_time * cores),
                "LOAD_BALANCE": available / cores / max(outside),
                "COMMUNICATION_EFFICIENCY": max(outside) / run_time,
                "THREAD_EFFICIENCY": self.useful / available,
                "THREAD_SERIAL_EFFICIENCY": 1 - self.serial / available,
                "THREAD_BALANCE_EFFICIENCY": 1 - barriers / (available - self.serial),
                "THREAD_OVERHEAD_EFFICIENCY": self.useful / (available - self.serial - barriers)}

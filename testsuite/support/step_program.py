"""Programs that are simulated from the lengths of their work, so that a change can really be made.

Processes are numbered from 1, and a tick is a millisecond.
"""

import random
from collections.abc import Callable
from typing import Any

from .mpi_program import Call, Message, Program, blocking

# The ticks of a function, given its name, the step and the process.
Work = Callable[[str, int, int], int]


def random_step(seed: int, processes: int) -> list[Any]:
    """The statements of a step, which all processes run. It ends with a synchronisation."""
    dice = random.Random(seed)
    statements: list[Any] = []
    for function in "fgh":
        statements += [("work", function), dice.choice([
            ("shift", dice.randrange(1, processes)), ("chain", 0), ("MPI_Barrier", 0),
            ("MPI_Bcast", dice.randint(1, processes)), ("MPI_Reduce", dice.randint(1, processes))])]
    return [*statements, ("MPI_Allreduce", 0)]


class Simulation:
    """Sends never block, and every call of MPI takes LATENCY once its partners are there."""

    def __init__(self, processes: int, latency: int = 2) -> None:
        self.latency = latency
        self.now = dict.fromkeys(range(1, processes + 1), 0)
        self.program = Program({process: [] for process in self.now})

    @property
    def seconds(self) -> float:
        return max(self.now.values()) / 1000

    def run(self, statements: list[Any], steps: int, work: Work) -> "Simulation":
        for step in range(steps):
            for kind, detail in statements:
                if kind == "work":
                    for process in self.now:
                        self.work(process, detail, work(detail, step, process))
                elif kind == "shift":
                    self._shift(detail)
                elif kind == "chain":
                    for process in range(1, len(self.now)):
                        self.receive(process + 1, process, self.send(process, process + 1))
                else:
                    self.collective(kind, detail)
        return self

    def work(self, process: int, name: str, ticks: int) -> None:
        if ticks:
            self._add(process, Call(name, self.now[process], self.now[process] + ticks))

    def send(self, sender: int, receiver: int) -> int:
        begin = self.now[sender]
        self._add(sender,
                  blocking("MPI_Send", begin, begin + self.latency, Message(True, receiver)))
        return begin

    def receive(self, receiver: int, sender: int, sent: int) -> None:
        begin = self.now[receiver]
        self._add(receiver, blocking("MPI_Recv", begin, max(begin, sent) + self.latency,
                                     Message(False, sender)))

    def collective(self, name: str, root: int = 0) -> None:
        arrivals = dict(self.now)
        for process, begin in arrivals.items():
            needed = max(arrivals.values())
            if name == "MPI_Bcast":
                needed = arrivals[root]
            elif name == "MPI_Reduce" and process != root:
                needed = 0
            self._add(process, Call(name, begin, max(begin, needed) + self.latency, root=root,
                                    length=0 if name == "MPI_Barrier" else 8))

    def _shift(self, distance: int) -> None:
        partner = {process: (process - 1 + distance) % len(self.now) + 1 for process in self.now}
        sent = {process: self.send(process, partner[process]) for process in self.now}
        for process in self.now:
            self.receive(partner[process], process, sent[process])

    def _add(self, process: int, call: Call) -> None:
        self.program.calls[process].append(call)
        self.now[process] = call.end

"""MPI programs as lists of calls, written by hand or at random, and saved in either format.

Processes are numbered from 1, and a tick is a millisecond.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import tiny_trace
from .legacy_csv import LegacyCsv, profile

# The class of each collective, as OTF numbers them.
COLLECTIVES = {"MPI_Barrier": 1, "MPI_Bcast": 2, "MPI_Reduce": 3, "MPI_Allreduce": 4,
               "MPI_Alltoallv": 4, "MPI_Scan": 4}


@dataclass(eq=False)
class Message:
    """One side of a message. A call that both posts and completes it is blocking."""

    sends: bool
    peer: int
    tag: int = 0
    communicator: int = 0
    length: int = 8
    cancelled: bool = False


@dataclass(eq=False)
class Call:
    """Sends are recorded at its begin, and receives at its end."""

    name: str
    begin: int
    end: int
    posts: list[Message] = field(default_factory=list)
    completes: list[Message] = field(default_factory=list)
    communicator: int = 0  # this and the rest are of a collective
    root: int = 0
    length: int = 8


def blocking(name: str, begin: int, end: int, *messages: Message) -> Call:
    return Call(name, begin, end, list(messages), list(messages))


@dataclass
class Program:
    """The calls of each process are in order, and do not nest. Communicator 0 is the world."""

    calls: dict[int, list[Call]]
    subgroups: list[list[int]] = field(default_factory=list)

    @property
    def communicators(self) -> list[list[int]]:
        return [sorted(self.calls), *self.subgroups]

    @property
    def functions(self) -> dict[str, int]:
        names = sorted({call.name for calls in self.calls.values() for call in calls})
        return {name: number for number, name in enumerate(names, 1)}

    def write(self, form: str) -> Path:
        return self._write_otf2() if form == "otf2" else self._write_otf()

    def analyse(self, form: str, *options: object) -> LegacyCsv:
        """The CSV of --waits, in which the processes are P1, P2... in either format."""
        csv = profile(self.write(form), "--waits", *options)
        path = Path("result.csv")
        path.write_text(re.sub(r"Process (\d+)", lambda rank: f"P{int(rank[1]) + 1}", csv.text))
        return LegacyCsv(path, csv.stderr)

    def _write_otf(self) -> Path:
        """OTF has no records for requests."""
        functions = self.functions

        def message(side: Message) -> str:
            return (f"{'S' if side.sends else 'R'}{side.peer:x}L{side.length:x}T{side.tag:x}"
                    f"C{tiny_trace.WORLD + side.communicator:x}")

        def events(call: Call) -> list[tiny_trace.Event]:
            inside = [(call.begin, message(side)) for side in call.posts if side.sends]
            inside += [(call.end, message(side)) for side in call.completes if not side.sends]
            if call.name in COLLECTIVES:
                group = tiny_trace.WORLD + call.communicator
                inside = [(call.begin, f"COPB{functions[call.name]:x}H1C{group:x}RT{call.root:x}"
                                       f"S{call.length:x}R{call.length:x}"), (call.end, "COPE1")]
            return tiny_trace.call(functions[call.name], call.begin, call.end, *inside)

        return tiny_trace.write_trace(
            {process: [event for call in calls for event in events(call)]
             for process, calls in self.calls.items()},
            {number: name for name, number in functions.items()},
            definitions=[
                *(f'DCO{functions[name]:x}NM"{name}"Y{kind}'
                  for name, kind in COLLECTIVES.items() if name in functions),
                *(f'DPG{tiny_trace.WORLD + number:x}M{"".join(f"{m:x}," for m in members)}NM"sub"'
                  for number, members in enumerate(self.subgroups, 1))])

    def _write_otf2(self) -> Path:
        from . import tiny_archive as archive  # which skips the test without OTF2

        functions, communicators = self.functions, self.communicators
        requests: dict[Message, int] = defaultdict(lambda: len(requests))

        def envelope(side: Message) -> tuple[int, ...]:
            return (communicators[side.communicator].index(side.peer), side.communicator, side.tag,
                    side.length)

        def post(call: Call, side: Message) -> list[Any]:
            if side in call.completes:
                return [(call.begin, "MpiSend", *envelope(side))] if side.sends else []
            return [(call.begin, "MpiIsend", *envelope(side), requests[side]) if side.sends
                    else (call.begin, "MpiIrecvRequest", requests[side])]

        def complete(call: Call, side: Message) -> list[Any]:
            if side in call.posts:
                return [] if side.sends else [(call.end, "MpiRecv", *envelope(side))]
            if side.cancelled:
                return [(call.end, "MpiRequestCancelled", requests[side])]
            return [(call.end, "MpiIsendComplete", requests[side]) if side.sends
                    else (call.end, "MpiIrecv", *envelope(side), requests[side])]

        def records(call: Call) -> list[Any]:
            inside = [record for side in call.posts for record in post(call, side)]
            inside += [record for side in call.completes for record in complete(call, side)]
            if call.name in COLLECTIVES:
                members = communicators[call.communicator]
                inside = [(call.begin, "MpiCollectiveBegin"),
                          (call.end, "MpiCollectiveEnd",
                           getattr(archive.OTF2, f"COLLECTIVE_OP_{call.name[4:].upper()}"),
                           call.communicator,
                           members.index(call.root) if call.root else archive.UNDEFINED,
                           call.length, call.length)]
            return archive.call(functions[call.name], call.begin, call.end, *inside)

        definitions = archive.ranks(range(len(self.calls)))
        definitions += [archive.region(number, name) for name, number in functions.items()]
        for number, members in enumerate(self.subgroups, 1):
            definitions += [archive.group(number + 1, [member - 1 for member in members]),
                            archive.communicator(number, number + 1)]
        return archive.write_archive(definitions, {
            process - 1: [record for call in calls for record in records(call)]
            for process, calls in self.calls.items()})


class _Simulation:
    """Makes up a run in which nothing is received before it is sent."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        processes = list(range(1, self.dice.randint(2, 6) + 1))
        subgroups = [self.dice.sample(processes, self.dice.randint(2, len(processes)))
                     for _ in range(2)]
        self.program = Program({process: [] for process in processes}, subgroups)
        self.now = {process: self.dice.randrange(20) for process in processes}
        self.in_flight: list[tuple[int, Message, int]] = []  # the receiver, its side, the arrival
        self.open: dict[int, list[tuple[Message, int]]] = {process: [] for process in processes}

    def call(self, process: int, name: str, not_before: int = 0, longest: int = 4,
             **more: Any) -> None:
        begin = self.now[process] + self.dice.choice([0, 0, 0, 2])
        self.now[process] = max(begin, not_before) + self.dice.randint(1, longest)
        self.program.calls[process].append(Call(name, begin, self.now[process], **more))

    def work(self) -> None:
        self.call(self.dice.choice(list(self.now)), self.dice.choice("fgh"), longest=30)

    def send(self) -> None:
        communicator = self.dice.choice([0, 0, 1])
        sender, receiver = self.dice.sample(self.program.communicators[communicator], 2)
        envelope = self.dice.randrange(2), communicator, self.dice.choice([8, 64])
        side = Message(True, receiver, *envelope)
        if self.dice.random() < 0.5:
            self.call(sender, "MPI_Send", longest=40, posts=[side], completes=[side])
        else:
            self.call(sender, "MPI_Isend", posts=[side])
            self.open[sender].append((side, 0))
        sent = self.program.calls[sender][-1].begin
        self.in_flight.append((receiver, Message(False, sender, *envelope), sent))

    def receive(self) -> None:
        if not self.in_flight:
            return
        receiver, side, _ = self.dice.choice(self.in_flight)
        first = next(entry for entry in self.in_flight if entry[0] == receiver and (
            entry[1].peer, entry[1].tag, entry[1].communicator) == (
                side.peer, side.tag, side.communicator))
        self.in_flight.remove(first)
        _, side, arrival = first
        if self.dice.random() < 0.5:
            self.call(receiver, "MPI_Recv", arrival, posts=[side], completes=[side])
        else:
            self.call(receiver, "MPI_Irecv", posts=[side])
            self.open[receiver].append((side, arrival))

    def complete(self) -> None:
        process = self.dice.choice(list(self.now))
        done = self.dice.sample(self.open[process], min(len(self.open[process]), 3))
        self.open[process] = [entry for entry in self.open[process] if entry not in done]
        self.call(process, self.dice.choice(["MPI_Waitall", "MPI_Waitall", "MPI_Testall"]),
                  max((arrival for _, arrival in done), default=0), 20,
                  completes=[side for side, _ in done])

    def collective(self) -> None:
        name = self.dice.choice(list(COLLECTIVES))
        communicator = self.dice.randrange(3)
        members = self.program.communicators[communicator]
        root = self.dice.choice(members) if name in ("MPI_Bcast", "MPI_Reduce") else 0
        length = 0 if name == "MPI_Barrier" else self.dice.choice([0, 8, 8, 8])
        ready = {member: self.now[member] + 2 for member in members}
        for member in members:
            needed = max(ready.values())
            if name == "MPI_Bcast":
                needed = ready[root]
            elif name == "MPI_Reduce" and member != root:
                needed = 0
            self.call(member, name, needed, communicator=communicator, root=root, length=length)


def random_program(seed: int, steps: int, lost: float = 0) -> Program:
    """Some messages are never received. The share LOST of the blocking calls has no records."""
    run = _Simulation(seed)
    for process in run.now:
        run.call(process, "f")
    for _ in range(steps):
        run.dice.choice([run.work, run.work, run.send, run.send, run.receive, run.receive,
                         run.receive, run.complete, run.collective])()
    for calls in run.program.calls.values():
        for call in calls:
            if call.posts == call.completes and run.dice.random() < lost:
                call.posts = call.completes = []
    return run.program

"""Wait states, causes and the critical path of a Program, slowly and straight from the manual."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .mpi_program import Call, Message, Program

PATTERNS = {"MPI_Barrier": "WAIT_BARRIER", "MPI_Allreduce": "WAIT_NXN",
            "MPI_Bcast": "LATE_BROADCAST", "MPI_Reduce": "EARLY_REDUCE",
            "MPI_Alltoallv": "WAIT_NXN", "MPI_Scan": "EARLY_SCAN"}
FEW_WAITS = 16
OUTSIDE = "(outside any call)"


@dataclass(frozen=True)
class Side:
    process: int
    message: Message
    post: Call | None  # None if the trace does not tell
    completion: Call | None


@dataclass(frozen=True)
class Wait:
    process: int
    call: Call
    pattern: str
    cause: int
    end: int


class Reference:
    """Times are in ticks. Without REQUESTS, it knows no more than OTF records."""

    def __init__(self, program: Program, requests: bool) -> None:
        self.program = program
        self.lone_sends = self.lone_receives = self.reversed = 0
        self.durations: Counter[int] = Counter()  # by sender
        self._gatherings: list[tuple[int, list[int]]] = []
        offers = [*self._in_messages(requests), *self._in_collectives()]
        by_call: dict[Call, list[Wait]] = defaultdict(list)
        for wait in offers:
            if wait.end > wait.call.begin and wait.cause != wait.process:
                by_call[wait.call].append(wait)
        self.waits = [max(waits, key=lambda w: (w.pattern == "LATE_SENDER", w.end, -w.cause))
                      for waits in by_call.values()]

    def _sides(self, process: int, requests: bool) -> list[Side]:
        calls = self.program.calls[process]
        ends = {side: call for call in calls for side in call.completes}
        if requests:
            return [Side(process, side, call, ends.get(side)) for call in calls
                    for side in call.posts if side.sends or side in ends]
        return [*(Side(process, side, call, call if side in call.completes else None)
                  for call in calls for side in call.posts if side.sends),
                *(Side(process, side, call if side in call.posts else None, call)
                  for call in calls for side in call.completes if not side.sends)]

    def _follows_lost(self, receive: Side) -> bool:
        """Whether an earlier receive of its process is never completed."""
        calls = self.program.calls[receive.process]
        completed = {side for call in calls for side in call.completes}
        assert receive.post
        return any(not side.sends and side not in completed
                   for call in calls[:calls.index(receive.post)] for side in call.posts)

    def _in_messages(self, requests: bool) -> list[Wait]:
        channels: dict[Any, tuple[list[Side], list[Side]]] = defaultdict(lambda: ([], []))
        for process in self.program.calls:
            for side in self._sides(process, requests):
                message = side.message
                ends = (process, message.peer) if message.sends else (message.peer, process)
                channels[ends, message.communicator, message.tag][not message.sends].append(side)
        waits = []
        for sends, receives in channels.values():
            self.lone_sends += max(len(sends) - len(receives), 0)
            self.lone_receives += max(len(receives) - len(sends), 0)
            for at, receive in enumerate(receives[:len(sends)]):
                spare = len(sends) - len(receives)
                lengths = [side.message.length for side in sends[at:at + spare + 1]]
                if (requests and spare > 0 and self._follows_lost(receive)
                        and receive.message.length in lengths):
                    del sends[at:at + lengths.index(receive.message.length)]
                send = sends[at]
                assert send.post and receive.completion
                duration = receive.completion.end - send.post.begin
                self.reversed += duration < 0
                self.durations[send.process] += max(duration, 0)
                if receive.completion.name != "MPI_Testall":
                    waits.append(Wait(receive.process, receive.completion, "LATE_SENDER",
                                      send.process, min(send.post.begin, receive.completion.end)))
                if (send.completion and send.completion.name != "MPI_Testall" and receive.post
                        and receive.post.begin < send.completion.end):
                    waits.append(Wait(send.process, send.completion, "LATE_RECEIVER",
                                      receive.process, receive.post.begin))
        return waits

    def _in_collectives(self) -> list[Wait]:
        waits = []
        for number, members in enumerate(self.program.communicators):
            own = [[call for call in self.program.calls[member]
                    if call.name in PATTERNS and call.communicator == number]
                   for member in members]
            for instance in zip(*own, strict=True):
                calls = dict(zip(members, instance))
                name, root = instance[0].name, instance[0].root
                if name != "MPI_Barrier" and not instance[0].length:
                    continue
                latest = max(call.begin for call in instance)
                if latest <= min(call.end for call in instance):
                    self._gatherings.append((latest, members))
                for member, call in calls.items():
                    needed, pattern = sorted(members), PATTERNS[name]
                    if name == "MPI_Bcast":
                        needed = [root]
                    elif name == "MPI_Reduce" and member != root:
                        needed, pattern = [root] * (calls[root].begin < call.end), "LATE_ROOT"
                    elif name == "MPI_Alltoallv":
                        needed = [other for other in needed if calls[other].begin < call.end]
                    elif name == "MPI_Scan":
                        needed = members[:members.index(member)]
                    if needed:
                        begins: dict[int, int] = {other: calls[other].begin for other in needed}
                        cause = max(begins, key=begins.__getitem__)
                        waits.append(Wait(member, call, pattern, cause,
                                          min(calls[cause].begin, call.end)))
        return waits

    def _profile(self, process: int, begin: int, end: int) -> Counter[str]:
        calls = self.program.calls[process]
        begin, end = max(begin, calls[0].begin), min(end, calls[-1].end)
        ticks: Counter[str] = Counter()
        for call in calls:
            ticks[call.name] += max(min(call.end, end) - max(call.begin, begin), 0)
        ticks[OUTSIDE] = max(end - begin, 0) - sum(ticks.values())
        return ticks

    def _last_meeting(self, wait: Wait) -> int:
        times = [time for time, members in self._gatherings
                 if wait.process in members and wait.cause in members]
        times += [other.end for other in self.waits
                  if (other.process, other.cause) == (wait.process, wait.cause)
                  or (other.cause, other.process) == (wait.process, wait.cause)
                  and other.pattern in ("LATE_SENDER", "LATE_RECEIVER", "EARLY_REDUCE")]
        return max((time for time in times if time <= wait.call.begin), default=0)

    def totals(self) -> dict[Any, tuple[int, int]]:
        """(process, function, pattern): (count, ticks)"""
        lengths = defaultdict(list)
        for wait in self.waits:
            lengths[wait.process, wait.call.name, wait.pattern].append(wait.end - wait.call.begin)
        return {key: (len(own), sum(own)) for key, own in lengths.items()}

    def causes(self) -> dict[Any, Fraction]:
        """(late process, function, pattern, waiting function): ticks"""
        delays = defaultdict(list)
        for wait in self.waits:
            delays[wait.cause, wait.pattern, wait.call.name].append(wait)
        causes = {}
        for (late, *site), waits in delays.items():
            excess: Counter[str] = Counter()
            for wait in waits:
                met = self._last_meeting(wait)
                excess.update(self._profile(late, met, wait.end))
                excess.subtract(self._profile(wait.process, met, wait.call.begin))
            excess = +excess
            cost = sum(wait.end - wait.call.begin for wait in waits)
            excess["(unexplained)"] = max(cost - excess.total(), 0)
            for function, ticks in (+excess).items():
                causes[(late, function, *site)] = Fraction(cost * ticks, excess.total())
        return causes

    def _waits_between(self, process: int, begin: int, end: int) -> dict[Wait, int]:
        return {wait: wait.end - max(wait.call.begin, begin) for wait in self.waits
                if wait.process == process and begin < wait.end <= end}

    def delay_costs(self) -> dict[int, tuple[int, float]]:
        """late process: (direct, indirect)"""
        def at_site(waits: dict[Wait, int], like: Wait) -> int:
            return sum(ticks for wait, ticks in waits.items()
                       if (wait.call.name, wait.pattern) == (like.call.name, like.pattern))

        def depth(wait: Wait) -> int:
            """Of the chain of waits that end with it, and are for its process."""
            return max((1 + depth(other) for other in self.waits
                        if (other.end, other.cause) == (wait.end, wait.process)), default=0)

        handed_to: dict[Wait, float] = defaultdict(float)
        costs = {process: (0, 0.0) for process in self.program.calls}
        for wait in sorted(self.waits, key=lambda wait: (-wait.end, depth(wait))):
            met, length = self._last_meeting(wait), wait.end - wait.call.begin
            late = self._waits_between(wait.cause, met, wait.end)
            early = self._waits_between(wait.process, met, wait.call.begin)
            handed = min(max(sum(late.values()) - sum(early.values()), 0), length)
            by_site = max(len(late), len(early)) <= FEW_WAITS
            excess = {other: ticks * max(
                1 - by_site * at_site(early, other) / at_site(late, other), 0)
                      for other, ticks in late.items() if handed}
            for other, ticks in excess.items():
                handed_to[other] += (
                    (length + handed_to[wait]) * handed / length * ticks / sum(excess.values()))
            direct, indirect = costs[wait.cause]
            costs[wait.cause] = (direct + length - handed,
                                 indirect + handed_to[wait] * (length - handed) / length)
        return costs

    def critical_path(self) -> dict[Any, int]:
        """(process, function): ticks"""
        calls = self.program.calls
        process = max(calls, key=lambda candidate: calls[candidate][-1].end)
        time, unused = calls[process][-1].end, set(self.waits)
        path: Counter[Any] = Counter()
        while True:
            wait = max((w for w in unused if w.process == process and w.end <= time),
                       key=lambda w: w.end, default=None)
            for function, ticks in self._profile(process, wait.end if wait else 0, time).items():
                path[process, function] += ticks
            if not wait:
                return dict(+path)
            unused.remove(wait)
            process, time = wait.cause, wait.end

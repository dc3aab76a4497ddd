"""What a topic needs: traces, measurements, and a record of targets."""

import hashlib
import os
import resource
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from support.generator import Generated
from support.paths import BUILD, GENERATOR, SOURCE, program_path

HOME = BUILD / "testsuite" / "bench"
RELEASE_COMMIT = "af2189f"  # 0.1.0


class BenchError(Exception):
    pass


@dataclass(frozen=True)
class Command:
    label: str
    words: Sequence[object]
    env: Mapping[str, str] = field(default_factory=dict)
    open_files: int | None = None  # as "ulimit -n" sets it


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def ours(program: str, *arguments: object, label: str = "",
         open_files: int | None = None) -> Command:
    return Command(label or program, [program_path(program), *arguments], open_files=open_files)


class Bench:
    def __init__(self, traces: Sequence[Path], runs: int, peers: Path) -> None:
        self.traces = [_master(trace) for trace in traces]  # those that the user named
        self.runs = runs
        self.scratch = HOME / "scratch"  # where commands run
        self.met = self.missed = 0
        self._peers = peers.resolve()
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)

    def generated(self, options: str) -> Generated:
        """The trace of "mktrace OPTIONS", which is kept until the generator's sources change."""
        directory = HOME / "traces" / "".join(options.split()).lstrip("-")
        sources = sorted((SOURCE / "testsuite" / "generator").glob("*.[ch]"))
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        stamp = directory / digest
        if not stamp.exists():
            print(f"  (running mktrace {options})", flush=True)
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir(parents=True)
            subprocess.run([str(GENERATOR), *options.split(), str(directory / "t")], check=True)
            stamp.touch()
        return Generated(directory / "t")

    def peer(self, program: str, *arguments: object, compressed: bool = False,
             open_files: int | None = None) -> Command:
        """A tool of OTF 1.12.5. It reads COMPRESSED traces only with zfix.so preloaded."""
        path = self._peers / program
        if not path.exists() or b"otfutils" in path.read_bytes():
            raise BenchError(f"{path} is not the tool of OTF 1.12.5 (Debian: otf-trace)")
        if compressed:
            return Command(f"old {program} with zfix", [path, *arguments],
                           {"LD_PRELOAD": str(HOME / "zfix.so")}, open_files)
        return Command(f"old {program}", [path, *arguments], open_files=open_files)

    def release(self, program: str) -> Path:
        """PROGRAM of the last release: in $OTFUTILS_RELEASE, or built from the git history."""
        if "OTFUTILS_RELEASE" in os.environ:
            return Path(os.environ["OTFUTILS_RELEASE"]).resolve() / program
        tree = HOME / "release"
        if not (tree / "built").exists():
            self.note("(building the release)")
            tree.mkdir(exist_ok=True)
            script = ('git -C "$0" archive "$1" | tar -x && autoreconf -fi && '
                      './configure --without-mpi && make -j"$(nproc)" && touch built')
            done = subprocess.run(["sh", "-c", script, str(SOURCE), RELEASE_COMMIT], cwd=tree,
                                  env={**os.environ, "MAKEFLAGS": ""}, check=False,
                                  capture_output=True, text=True)
            if done.returncode:
                raise BenchError(f"cannot build the release in {tree}\n{done.stderr[-500:]}")
        return tree / "bin" / program

    def heading(self, text: str) -> None:
        print(f"\n{text}", flush=True)

    def note(self, text: str) -> None:
        print(f"  {text}", flush=True)

    def measure(self, *commands: Command, runs: int | None = None) -> list[Cost]:
        """Run the commands in turns, so that a busy spell slows all; print and return the costs."""
        rounds = [[self._run(command) for command in commands] for _ in range(runs or self.runs)]
        costs = [Cost(min(cost.seconds for cost in own), max(cost.megabytes for cost in own))
                 for own in zip(*rounds)]
        for command, cost in zip(commands, costs):
            self.note(f"{command.label:<36}{cost.seconds:9.3f} s{cost.megabytes:9.1f} MB")
        return costs

    def target(self, what: str, value: float, unit: str = "x", *,
               at_least: float = -inf, at_most: float = inf) -> None:
        met = at_least <= value <= at_most
        self.met += met
        self.missed += not met
        bound = f"at least {at_least:g}" if at_most == inf else f"at most {at_most:g}"
        self.note(f"{what:<36}{value:9.2f} {unit:<3} {'met' if met else 'MISSED'} ({bound})")

    def _run(self, command: Command) -> Cost:
        def limit_open_files() -> None:
            if command.open_files:
                resource.setrlimit(resource.RLIMIT_NOFILE, (command.open_files,) * 2)

        # A child of this interpreter would count the interpreter's memory as its own peak.
        peak = self.scratch / ".peak"
        words = [str(word) for word in command.words]
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "--format=%M", f"--output={peak}", *words], cwd=self.scratch,
            env={**os.environ, **command.env}, check=False,
            # It makes Python fork, which adds milliseconds.
            preexec_fn=limit_open_files if command.open_files else None,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise BenchError(f"{' '.join(words)} ended with status {done.returncode}\n"
                             + done.stderr.decode(errors="replace")[-500:])
        return Cost(seconds, int(peak.read_text()) * 1024 / 1e6)


def _master(trace: Path) -> Path:
    """The master or anchor file of a trace named by that file, its stem or its directory."""
    if trace.is_dir():
        found = [*trace.glob("*.otf"), *trace.glob("*.otf2")]
    else:
        found = [path for suffix in ("", ".otf", ".otf2")
                 if (path := Path(f"{trace}{suffix}")).is_file()]
    if len(found) != 1:
        raise BenchError(f"{trace} does not name exactly one trace")
    return found[0].resolve()

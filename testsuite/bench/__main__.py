"""make bench [ONLY='TOPIC...'] [TRACES='TRACE...'] [RUNS=N] [PEERS=DIRECTORY]

Measures our programs beside their peers, and fails if a target is missed.
"""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from . import topics
from .harness import Bench, BenchError


def main() -> int:
    known = sorted(module.name for module in pkgutil.iter_modules(topics.__path__))
    parser = argparse.ArgumentParser(prog="bench", usage=__doc__)
    parser.add_argument("--only", nargs="*", choices=known, default=[])
    parser.add_argument("--traces", nargs="*", type=Path, default=[])
    parser.add_argument("--runs", type=int, choices=range(1, 100), metavar="N", required=True)
    parser.add_argument("--peers", type=Path, required=True)
    arguments = parser.parse_args()

    try:
        bench = Bench(arguments.traces, arguments.runs, arguments.peers)
        print(f"Wall time is the best of {bench.runs}; memory is the highest peak.")
        for name in arguments.only or known:
            importlib.import_module(f"{topics.__name__}.{name}").run(bench)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    print(f"\n{bench.met} targets met, {bench.missed} missed")
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())

"""The seeds and dictionaries of the fuzz targets, made from today's samples and sources.

`python3 -m support.fuzzing TARGET DIRECTORY` writes DIRECTORY/seeds/ and DIRECTORY/dictionary.
"""

import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from string import ascii_lowercase

from .paths import SOURCE, TRACES
from .programs import run
from .tiny_trace import call, deflate, receive, send, write_trace

LARGEST_SEED = 12000


def _bundle(directory: Path, compress: bool = False) -> bytes:
    """The files of an OTF trace as fuzz/bundle.h describes them."""
    parts = []
    for path in sorted(directory.glob("*.*")):
        suffix, text = path.name.split(".", 1)[1], path.read_bytes()
        if compress and suffix != "otf" and not suffix.endswith(".z"):
            suffix, text = suffix + ".z", deflate(text)
        parts.append(f"\n={suffix}\n".encode() + text)
    return b"".join(parts)


def _write_exchange(directory: Path) -> Path:
    """No sample is small and yet has waits, an irregular call, a counter and two kinds of rank."""
    def step(process: int, start: int) -> list[tuple[int, str]]:
        peer, end = process + 1 if process % 2 else process - 1, start + 9
        message = (call(3, start + 4, start + 5, send(start + 4, peer, 64)) if process % 2 else
                   call(4, start + 1, start + 6, receive(start + 6, peer, 64)))
        return [(start, f"CNT1V{start:x}"), *call(2, start, start + 1),
                (start + 1, f"CNT1V{end:x}"), *message,
                *call(5, start + 7, end, (start + 7, "COPB1H1C3b9aca00RT0S8R8"), (end, "COPE1"))]

    events = {process: call(1, 0, 900, *(step(process, 10 * i) for i in range(3)))
              for process in range(1, 5)}
    events[5] = [event for i in range(40) for event in call(2, 9 * i, 9 * i + (8 if i == 7 else 1))]
    return write_trace(
        events, {1: "main", 2: "work", 3: "MPI_Send", 4: "MPI_Recv", 5: "MPI_Allreduce"},
        definitions=['DCO1NM"MPI_Allreduce"Y4', 'DCG1NM"PAPI"', 'DCNT1G1NM"cycles"P0U"#"'],
        stem=directory / "t").parent


def _small_traces(scratch: Path) -> list[Path]:
    samples = [master.parent for master in sorted(TRACES.glob("*/*/*.otf"))]
    return [_write_exchange(scratch / "exchange"),
            *(sample for sample in samples if len(_bundle(sample)) < LARGEST_SEED)]


def _traces(scratch: Path) -> Iterator[bytes]:
    letters = ascii_lowercase[:14]
    exchange, *samples = _small_traces(scratch)
    for letter in letters:
        yield letter.encode() + _bundle(exchange)
        yield letter.encode() + _bundle(TRACES / "made" / "all-records-short")
    for letter, sample in zip(cycle(letters), samples):
        yield letter.encode() + _bundle(sample)
    for letter, sample in zip(letters, [exchange, *samples[::4]]):
        yield letter.encode() + _bundle(sample, compress=True)


def _saved_profiles(scratch: Path) -> Iterator[bytes]:
    exchange, *samples = _small_traces(scratch)
    kinds = ("all-records-short", "collectives", "counter-double", "names-utf8", "recursion",
             "threads")
    for trace in [exchange, *(sample for sample in samples if sample.name in kinds)]:
        run("otfprofile", "--notex", "--json", "--waits", "-o", scratch / "saved", trace.name,
            cwd=trace.parent, status=(0, 2))
        profile = json.loads((scratch / "saved.json").read_bytes())
        del profile["report"]
        text = json.dumps(profile, separators=(",", ":")).replace("],[", "],\n[").encode()
        # The size chooses the views.
        for padding in range(7 if trace is exchange else 1):
            yield text + b"\n" * padding


def _texts(*texts: str) -> Callable[[Path], Iterator[bytes]]:
    return lambda scratch: (text.encode() for text in texts)


@dataclass(frozen=True)
class Target:
    seeds: Callable[[Path], Iterator[bytes]]  # it is given a scratch directory
    sources: list[str]  # their short string literals are the dictionary


OTF_SOURCES = ["libcommon/trace/otf1/records.c", "libcommon/trace/otf1/notes.c",
               "libcommon/trace/roles.c", "libcommon/match/kinds.c"]
TARGETS = {
    "commands": Target(_texts(
        "overview\nmetric_list\nfunctions\nlimit 2\nprocesses\ngroups\nmessages\nlines\n",
        "metrics calls:ie.%time:e!wait:i.cycles\nsort -calls\nbars e.time:siblings\ncalltree\n",
        "name long:soname\nfsingle init 2\ncsingle 'main'\ncallers-callees # all\nsource main\n",
        "add b\ncompare delta\nunit percent\nfunctions\nnoise 5%:1%\nfail-if time>10%\n",
        "select 1-2,7\ninvert\ninterval 0.002:0.03\nfocus *work*\nignore MPI_?end\ncalltree\n",
        "format json\nfunctions\nformat csv\nmessages\nformat folded\ncalltree\nexit\n",
        "\ufeffopen b\r\npathmap old new\r\njobs 2\r\nsource ring.c\r\nstrict\r\n",
        "-metrics\nmin:max:imbalance\n-func\n-limit\n3\n--\nb"),
        ["otfdisplay/commands/*.c", "otfdisplay/data/metric.c", "otfdisplay/data/spec.c"]),
    "dump": Target(_traces, OTF_SOURCES),
    "filter": Target(_texts(
        "# a;b\nmain;work -- 0 C\nMPI_*;f? -- -1\nOMP -- 10 G\nf -- 5 S:1-3 R\n"
        "# ranks\n@ 1-3, 5\ng -- 0\n@ 7 -- OFF\n",
        "\ufeff#f(int [2]) *\r\nSCOREP_REGION_NAMES_BEGIN\r\n EXCLUDE * a\\ b # c\r\n"
        " INCLUDE MANGLED _Z[0-3]* main\r\nSCOREP_REGION_NAMES_END\r\n"
        "SCOREP_FILE_NAMES_BEGIN EXCLUDE *.h SCOREP_FILE_NAMES_END"),
        ["libcommon/trace/otf?/filter.c"]),
    "map": Target(_texts("1-4,7 9", "-3;{5:6}", "\ufeff# kinds\r\n1 2\r\n\r\n7 # alone\r\n"),
                  ["libcommon/util/idlist.c", "otfshrink/map.c"]),
    "profile": Target(_traces, OTF_SOURCES),
    "saved": Target(_saved_profiles, ["libcommon/saved/schema.c", "libcommon/saved/read*.c"]),
}


def write_seeds(target: str, directory: Path) -> list[Path]:
    directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        seeds = {directory / f"seed-{number}": seed
                 for number, seed in enumerate(TARGETS[target].seeds(Path(scratch)))}
    for path, seed in seeds.items():
        path.write_bytes(seed)
    return list(seeds)


def dictionary(target: str) -> str:
    """In libFuzzer's format."""
    literals = {literal for pattern in TARGETS[target].sources for path in SOURCE.glob(pattern)
                for literal in re.findall(r'"(?:[^"\\\n]|\\.)*"', path.read_text())}
    return "".join(f"{literal}\n" for literal in sorted(literals)
                   if re.fullmatch(r'"[^\s\\/]{1,32}"', literal))


if __name__ == "__main__":
    write_seeds(sys.argv[1], Path(sys.argv[2], "seeds"))
    Path(sys.argv[2], "dictionary").write_text(dictionary(sys.argv[1]))

"""The seeds and dictionaries of the fuzz targets, made from today's samples and sources.

`python3 -m support.fuzzing TARGET DIRECTORY` writes DIRECTORY/seeds/ and DIRECTORY/dictionary.
"""

import contextlib
import importlib
import json
import re
import struct
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from string import ascii_lowercase

from .paths import SOURCE, TRACES, has_otf2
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


def _archive(anchor: Path) -> bytes:
    stem = anchor.with_suffix("")
    files = {"otf2": anchor, "def": anchor.with_suffix(".def"),
             "0.evt": stem / "0.evt", "0.def": stem / "0.def"}
    return b"".join(f"\n={suffix}\n".encode() + path.read_bytes()
                    for suffix, path in files.items() if path.exists())


def _archives(scratch: Path) -> Iterator[bytes]:
    """One location with mappings and clock offsets, and a few records of each type in turn."""
    tiny = importlib.import_module(".tiny_archive", __package__)
    otf2 = tiny.OTF2
    definitions = [
        *tiny.ranks([0]), tiny.region(0, "main"), tiny.region(1, "f"),
        ("RmaWin", 0, "", 0, otf2.RMA_WIN_FLAG_NONE), ("CallingContext", 0, 0, 0, tiny.UNDEFINED),
        ("CallingContext", 1, 1, 0, 0),
        ("MetricMember", 0, "cycles", "", otf2.METRIC_TYPE_PAPI, otf2.METRIC_ACCUMULATED_START,
         otf2.TYPE_UINT64, otf2.BASE_DECIMAL, 0, ""),
        ("MetricClass", 0, [0], otf2.METRIC_SYNCHRONOUS, otf2.RECORDER_KIND_CPU)]
    local = [tiny.mapping(otf2.MAPPING_REGION, [1, 0]),
             *(("ClockOffset", 10 * i, i * i, 0.0) for i in range(3))]
    with contextlib.chdir(scratch):
        anchor = scratch / tiny.write_archive(definitions, {0: ()}, local={0: local})

    def chunk(first: int, *records: bytes) -> bytes:
        return struct.pack("<BBQQ", 3, 0x42, first, first + len(records) - 1) + b"".join(
            struct.pack("<BQ", 5, first + i) + record for i, record in enumerate(records))

    enter, metric, leave = b"\x0c\0", b"\x1f\5\0\1\4\1\7", b"\x0d\0"
    # With a chunk size of 0, chunks may be short.
    sizes = anchor.read_bytes()
    anchor.write_bytes(sizes[:12] + bytes(8) + sizes[20:])
    for kind in range(10, 90):
        record = bytes([kind, 0] if kind in (12, 13, 16, 17, 20, 21, 24, 28, 29, 30) else
                       [kind, 9, *bytes(9)])
        Path(scratch, "archive/run/0.evt").write_bytes(
            chunk(1, enter, metric, record, b"\6\5\1\1\0\1\7" + enter) + b"\0"
            + chunk(5, leave, record, metric, leave) + b"\2\1")
        yield _archive(anchor)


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
    "quantity": Target(_texts("50us", "1.5 ms", "2min", "200M", "1e3kB", "0x1p10", "8 GiB", "0"),
                       ["libcommon/util/quantity.c"]),
    "saved": Target(_saved_profiles, ["libcommon/saved/schema.c", "libcommon/saved/read*.c"]),
}
if has_otf2():
    TARGETS["otf2"] = Target(_archives, ["libcommon/trace/otf2/anchor.c", "testsuite/fuzz/otf2.c"])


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
                   if literal.isascii() and re.fullmatch(r'"[^\s\\/]{1,32}"', literal))


if __name__ == "__main__":
    write_seeds(sys.argv[1], Path(sys.argv[2], "seeds"))
    Path(sys.argv[2], "dictionary").write_text(dictionary(sys.argv[1]))

"""Write a small OTF2 archive record by record, through libotf2, however untidy.

Records are named and take their fields as in libotf2's writers, such as OTF2_EvtWriter_Enter.
Where a definition refers to a string, give the text. A tick is a millisecond.
"""

import importlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest

from .paths import has_otf2
from .programs import run

if not has_otf2():
    pytest.skip("built without OTF2", allow_module_level=True)
OTF2: Any = importlib.import_module("_otf2")

UNDEFINED = 2**32 - 1
WORLD = 0
SMALLEST_CHUNK = 256 * 1024

Record = tuple[Any, ...]


def call(region: int, begin: int, end: int, *inside: Record) -> list[Record]:
    return [(begin, "Enter", region), *inside, (end, "Leave", region)]


def region(number: int, name: str, *, canonical: str | None = None, role: Any = None,
           paradigm: Any = None, file: str = "", line: int = 0) -> Record:
    return ("Region", number, name, canonical or name, "", role or OTF2.REGION_ROLE_FUNCTION,
            paradigm or OTF2.PARADIGM_COMPILER, OTF2.REGION_FLAG_NONE, file, line, 0)


def location(number: int, group: int, name: str = "Master thread", kind: Any = None) -> Record:
    """Its count of events is false, as it often is."""
    return ("Location", number, name, kind or OTF2.LOCATION_TYPE_CPU_THREAD, 2, group)


def location_group(number: int, name: str = "", creator: int = UNDEFINED) -> Record:
    kind = "PROCESS" if creator == UNDEFINED else "ACCELERATOR"
    return ("LocationGroup", number, name, getattr(OTF2, f"LOCATION_GROUP_TYPE_{kind}"), UNDEFINED,
            creator)


def group(number: int, members: Sequence[int], kind: Any = None, flags: Any = None) -> Record:
    return ("Group", number, "", kind or OTF2.GROUP_TYPE_COMM_GROUP, OTF2.PARADIGM_MPI,
            flags or OTF2.GROUP_FLAG_NONE, members)


def communicator(number: int, members: int, name: str = "") -> Record:
    return ("Comm", number, name, members, UNDEFINED, OTF2.COMM_FLAG_NONE)


def ranks(locations: Sequence[int]) -> list[Record]:
    """An MPI run on LOCATIONS. It takes the groups 0 and 1, and the communicator WORLD."""
    numbers = range(len(locations))
    return [*(location_group(rank) for rank in numbers),
            *(location(number, rank) for rank, number in enumerate(locations)),
            group(0, locations, OTF2.GROUP_TYPE_COMM_LOCATIONS), group(1, numbers),
            communicator(WORLD, 1, "MPI_COMM_WORLD")]


def clock(offset: int, length: int) -> Record:
    return ("ClockProperties", 1000, offset, length, 2**64 - 1)


def mapping(kind: Any, global_ids: Sequence[int]) -> Record:
    """A local definition: the global id for each local one, from 0."""
    return ("MappingTable", kind, OTF2.IdMap_CreateFromUint64Array(global_ids, False))


def write_archive(definitions: Iterable[Record], events: Mapping[int, Sequence[Record]], *,
                  local: Mapping[int, Iterable[Record]] | None = None,
                  span: Sequence[Record] | None = None, name: str = "run",
                  creator: str = "", event_chunk: int = SMALLEST_CHUNK) -> Path:
    """EVENTS are (time, record, field...) by location. SPAN replaces the true clock record."""
    archive = OTF2.Archive_Open("archive", name, OTF2.FILEMODE_WRITE, event_chunk,
                                SMALLEST_CHUNK, OTF2.SUBSTRATE_POSIX, OTF2.COMPRESSION_NONE)
    flushing = OTF2.FlushCallbacks(pre_flush=lambda *_: OTF2.FLUSH, post_flush=None)
    OTF2.Archive_SetFlushCallbacks(archive, flushing, None)
    OTF2.Archive_SetSerialCollectiveCallbacks(archive)
    OTF2.Archive_SetCreator(archive, creator)
    OTF2.Archive_OpenEvtFiles(archive)
    OTF2.Archive_OpenDefFiles(archive)
    for number, records in events.items():
        writer = OTF2.Archive_GetEvtWriter(archive, number)
        for time, kind, *fields in records:
            getattr(OTF2, f"EvtWriter_{kind}")(writer, None, time, *fields)
        OTF2.Archive_CloseEvtWriter(archive, writer)
    for number, local_records in (local or {}).items():
        writer = OTF2.Archive_GetDefWriter(archive, number)
        for kind, *fields in local_records:
            getattr(OTF2, f"DefWriter_Write{kind}")(writer, *fields)
        OTF2.Archive_CloseDefWriter(archive, writer)
    OTF2.Archive_CloseEvtFiles(archive)
    OTF2.Archive_CloseDefFiles(archive)
    if span is None:
        times = [record[0] for records in events.values() for record in records] or [0]
        span = [clock(min(times), max(times) - min(times))]
    _define(OTF2.Archive_GetGlobalDefWriter(archive), [*span, *definitions])
    OTF2.Archive_Close(archive)
    return Path("archive", f"{name}.otf2")


def _define(writer: Any, definitions: Iterable[Record]) -> None:
    """The strings come last, so every archive has definitions out of order."""
    strings: dict[str, int] = {}
    for kind, *fields in definitions:
        getattr(OTF2, f"GlobalDefWriter_Write{kind}")(writer, *(
            strings.setdefault(field, len(strings)) if isinstance(field, str) else field
            for field in fields))
    for text, number in strings.items():
        OTF2.GlobalDefWriter_WriteString(writer, number, text)


def tables(trace: Path, *options: object, **how: Any) -> dict[str, list[dict[str, Any]]]:
    """The tables of the profile that otfprofile saves, each as a list of rows by column name."""
    __tracebackhide__ = True
    run("otfprofile", trace, "--json", "--notex", *options, **how)
    saved = json.loads(Path("result.json").read_text())
    return {name: [dict(zip(table["columns"], row)) for row in table["rows"]]
            for name, table in saved.items() if isinstance(table, dict) and "columns" in table}

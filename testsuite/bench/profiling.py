"""Plain profiles, which several topics measure or compare with."""

from pathlib import Path

from support.generator import Generated
from support.legacy_csv import LegacyCsv

from .harness import Bench, BenchError, Command, ours


def our_profile(master: Path, *options: object, label: str = "",
                open_files: int | None = None) -> Command:
    return ours("otfprofile", "-i", master, "--csv", "--notex", "-o", "ours", *options,
                label=label or " ".join(map(str, ("otfprofile", *options))), open_files=open_files)


def old_profile(bench: Bench, master: Path, open_files: int | None = None) -> Command:
    return bench.peer("otfprofile", "-i", master, "--csv", "--notex", "-o", "old",
                      compressed=is_compressed(master), open_files=open_files)


def is_compressed(master: Path) -> bool:
    return any(master.parent.glob(f"{master.stem}.*.events.z"))


def verify(bench: Bench, trace: Generated) -> None:
    """The speed of a wrong answer is worth nothing: check the latest our_profile()."""
    if LegacyCsv(bench.scratch / "ours.csv").rows("FUNCTION") != trace.function_rows:
        raise BenchError(f"the profile of {trace.master} differs from the generator's truth")

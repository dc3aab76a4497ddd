"""What otfprofile predicts and finds."""

import json
from pathlib import Path
from typing import Any

from .legacy_csv import profile
from .programs import run


def predict(trace: Path, *changes: str, options: tuple[object, ...] = ()) -> list[float]:
    """The run time, and then the predicted one after each of CHANGES, in seconds."""
    words = [word for change in changes for word in ("--what-if", change)]
    rows = profile(trace, *words, *options).rows("WHATIF")
    assert ["=".join(filter(None, row[:2])) for row in rows] == list(changes)
    return [float(rows[0][2]), *(float(row[3]) for row in rows)]


def report(trace: Path, *options: object) -> Any:
    """The report of the saved profile."""
    run("otfprofile", "--notex", "--json", *options, trace)
    return json.loads(Path("result.json").read_text())["report"]


def findings(trace: Path, *options: object) -> list[str]:
    return [finding["sentence"] for finding in report(trace, *options)["findings"]]


def paragraphs(trace: Path, section: str, *options: object) -> str:
    sections = {each["key"]: each for each in report(trace, *options)["sections"]}
    return "\n".join(sections[section]["paragraphs"])

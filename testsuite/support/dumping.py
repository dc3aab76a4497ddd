"""Run otfdump, and read what it writes."""

import json
from typing import Any

from .programs import run


def lines(*arguments: object, status: int = 0) -> list[str]:
    """Without the headings."""
    return [line for line in run("otfdump", *arguments, status=status).stdout.split("\n")[:-1]
            if not line.startswith("# ")]


def headings(*arguments: object, status: int = 0) -> list[str]:
    """The base names of the files that are dumped."""
    return [line.rpartition("/")[2].removeprefix("# ")
            for line in run("otfdump", *arguments, status=status).stdout.split("\n")
            if line.startswith("# ")]


def beads(*arguments: object, status: int = 0) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines("--format", "jsonl", *arguments, status=status)]


def events(*arguments: object, status: int = 0) -> list[dict[str, Any]]:
    return beads("--nodef", "--nomarker", "--nostat", *arguments, status=status)

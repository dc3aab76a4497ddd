"""Read the CSV file of otfprofile."""

import csv
import io
from pathlib import Path
from typing import Any

from .programs import run

Numbers = tuple[float, ...]


class LegacyCsv:
    """The sections of a CSV file. Times are in seconds."""

    def __init__(self, path: str | Path, stderr: str = "") -> None:
        self.stderr = stderr
        self.text = Path(path).read_bytes().decode(errors="surrogateescape")
        self._sections: dict[str, list[list[str]]] = {}
        for row in csv.reader(io.StringIO(self.text, newline=""), delimiter=";", strict=True):
            if row:
                self._sections.setdefault(row[0], []).append(row[1:])

    @property
    def sections(self) -> list[str]:
        return list(self._sections)

    def rows(self, section: str) -> list[list[str]]:
        """The rows of SECTION, without their tag and without the headers."""
        return self._sections[section][2 if section == "MSGSIZE" else 1:]

    @property
    def functions(self) -> dict[Any, Numbers]:
        """(process, function): (calls, exclusive, inclusive)"""
        return self._table("FUNCTION", 2)

    @property
    def counters(self) -> dict[Any, Numbers]:
        """(process, function, counter): (exclusive rate, inclusive rate)"""
        return self._table("COUNTER", 3)

    @property
    def messages(self) -> dict[Any, Numbers]:
        """process: (sends, receives, bytes sent, bytes received, duration)"""
        return self._table("P2P", 1)

    @property
    def collectives(self) -> dict[Any, Numbers]:
        """(process, class): (sends, receives, bytes sent, bytes received, duration)"""
        return self._table("COLLOP", 2)

    @property
    def sizes(self) -> dict[int, Numbers]:
        """length: (count, bytes; sum, min, max and mean of time; min, max and mean of rate)"""
        return {int(length): row for length, row in self._table("MSGSIZE", 1).items()}

    @property
    def waits(self) -> dict[Any, Numbers]:
        """(process, function, pattern): (count, time)"""
        return self._table("WAIT", 3)

    @property
    def causes(self) -> dict[Any, float]:
        """(late process, function, pattern, waiting function): time"""
        return {key: time for key, (time,) in self._table("CAUSE", 4).items()}

    @property
    def delays(self) -> dict[Any, Numbers]:
        """(late process, function): (direct, indirect)"""
        return self._table("DELAY", 2)

    @property
    def critical(self) -> dict[Any, Numbers]:
        """(process, function): (time, imbalance)"""
        return self._table("CRITICAL", 2)

    @property
    def efficiencies(self) -> dict[str, float]:
        """metric: value, for the whole run"""
        return {row[0]: float(row[1]) for row in self.rows("POP") if not row[2]}

    def matrix(self, section: str) -> dict[tuple[str, str], int]:
        """(sender, receiver): value, for the cells of P2PCMC or P2PCMS that are not 0."""
        header, *rows = self._sections[section]
        assert all(len(row) == len(header) for row in rows), "the matrix is ragged"
        return {(row[0], receiver): int(cell) for row in rows
                for receiver, cell in zip(header[1:-1], row[1:-1]) if int(cell)}

    def _table(self, section: str, keys: int) -> dict[Any, Numbers]:
        rows = self.rows(section)
        table = {tuple(row[:keys]) if keys > 1 else row[0]: tuple(map(float, row[keys:]))
                 for row in rows}
        assert len(table) == len(rows), f"{section} repeats a name: use rows()"
        return table


def profile(trace: str | Path, *options: object, **how: Any) -> LegacyCsv:
    """Run otfprofile for result.csv alone, and read that. HOW goes to run()."""
    __tracebackhide__ = True
    result = run("otfprofile", "-i", trace, "--csv", "--notex", *options, **how)
    return LegacyCsv("result.csv", result.stderr)

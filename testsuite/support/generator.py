"""Run the project's generator of traces, and read the right answers that it writes."""

from dataclasses import dataclass
from pathlib import Path

from .paths import GENERATOR
from .programs import run

TICKS_PER_SECOND = 2_500_000_000


@dataclass(frozen=True)
class Truth:
    """One function on one process. Times are in ticks."""

    process: int
    behaviour: int
    function: str
    calls: int
    inclusive: int
    exclusive: int


@dataclass(frozen=True)
class Generated:
    stem: Path

    @property
    def master(self) -> Path:
        return Path(f"{self.stem}.otf")

    @property
    def anchor(self) -> Path:
        """What -F otf2 writes in place of the master file."""
        return Path(f"{self.stem}.otf2")

    @property
    def truth(self) -> list[Truth]:
        rows = (line.split("\t") for line in Path(f"{self.stem}.truth").read_text().splitlines())
        return [Truth(int(row[0]), int(row[1]), row[2], *map(int, row[3:6])) for row in rows]

    @property
    def function_rows(self) -> list[list[str]]:
        """The truth, as the FUNCTION section of otfprofile's CSV must spell it."""
        return [[f"Process {row.process - 1}", row.function, str(row.calls),
                 *(f"{ticks / TICKS_PER_SECOND:.9g}" for ticks in (row.exclusive, row.inclusive))]
                for row in self.truth]


def mktrace(*options: object, stem: str | Path = "generated/t") -> Generated:
    """For the options, see mktrace -h. The process with id N is named "Process N-1"."""
    Path(stem).parent.mkdir(parents=True, exist_ok=True)
    run(GENERATOR, *options, stem)
    return Generated(Path(stem))

"""Each fuzz target, on its seeds and on the inputs that fuzzing has found."""

from pathlib import Path

import pytest

from support import fuzzing
from support.paths import BUILD
from support.programs import run

CORPUS = Path(__file__).parent / "data"


def replay(target, inputs):
    """The inputs that were refused. A target aborts on a fault."""
    lines = run(BUILD / "testsuite" / "fuzz" / target, *inputs,
                env={"TMPDIR": str(Path.cwd())}).stdout.splitlines()
    assert len(lines) == len(inputs)
    return [line for line in lines if line.endswith("refused")]


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_most_seeds_are_accepted(target):
    """Else fuzzing would never get past the parser. A few have options that their trace defies."""
    seeds = fuzzing.write_seeds(target, Path("seeds"))
    assert len(replay(target, seeds)) < len(seeds) / 4
    assert fuzzing.dictionary(target)


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_corpus(target):
    inputs = sorted((CORPUS / target).iterdir())
    assert replay(target, inputs), "some of it is damaged, and must be refused"

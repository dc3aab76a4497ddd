"""--explain gives the same bytes on any number of ranks."""

from pathlib import Path

import pytest

from support import mpi
from support.needs import needs_mpi, needs_otf2
from support.paths import sample
from support.programs import run

pytestmark = [needs_mpi, needs_otf2]


@pytest.mark.parametrize("name, ranks, options", [
    ("sp-steps", 3, ["--what-if", "balance=push", "--iterations", "3:18"]),
    ("sp-hybrid", 2, ["--what-if", "2x=stencil"]),
    ("ez-waits", 5, [])])
def test_same_bytes(name, ranks, options):
    def outcome(result):
        return result.stdout, {path.name: path.read_bytes() for path in Path().glob("result.*")}

    words = sample(f"recorded/{name}"), "--explain", "--csv", "--json", "--nopdf", *options
    alone = outcome(run("otfprofile", *words))
    assert "Saving" in alone[0]
    assert outcome(mpi.mpirun(ranks, *words)) == alone


def test_an_error_on_the_root_ends_all_ranks():
    result = mpi.mpirun(3, sample("recorded/sp-steps"), "--notex", "--phase", "setup", "--what-if",
                        "2x=push", status=1)
    assert result.stderr.count("is not called") == 1

"""--waits gives the same bytes on any number of ranks."""

from pathlib import Path

import pytest

from support import mpi
from support.generator import mktrace
from support.mpi_program import random_program
from support.needs import needs_mpi, needs_otf2
from support.paths import sample
from support.programs import run

pytestmark = needs_mpi


def assert_same(trace, ranks, *options):
    def outcome(result):
        files = {}
        for path in sorted(Path().glob("result.*")):
            files[path.name] = path.read_bytes()
            path.unlink()
        return result.stdout, result.stderr.replace("otfprofile-mpi:", "otfprofile:"), files

    words = trace, "--waits", "-S", "--json", "--nopdf", "--summary", *options
    alone = outcome(run("otfprofile", *words))
    assert b"\nCAUSE;P" in alone[2]["result.csv"].split(b"Waiting Function")[1]
    assert outcome(mpi.mpirun(ranks, *words)) == alone


@pytest.mark.parametrize("ranks, form, options", [
    (2, "otf", []), (3, "otf2", ["--time", "0.5:3"]), (7, "otf2", [])])
def test_random_programs(ranks, form, options):
    assert_same(random_program(5, 2000, lost=0.01).write(form), ranks, *options)


def test_dense_communication_with_a_process_left_out():
    assert_same(mktrace("-w", "halo", "-p", 9, "-n", 1500).master, 4, "--processes", "2-9")


@needs_otf2
def test_clocks_that_need_aligning():
    assert_same(sample("recorded/ez-waits"), 3)


@needs_otf2
@pytest.mark.parametrize("name", ["recorded/sp-rma", "recorded/sp-nbcoll", "cases/clock-drift",
                                  "cases/request-across-threads"])
def test_other_sources(name):
    assert_same(sample(name), 3)


def test_each_rank_spills():
    assert_same(mktrace("-w", "halo", "-p", 5, "-n", 9000).master, 2, "--memory", "1M")

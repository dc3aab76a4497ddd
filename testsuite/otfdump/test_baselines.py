"""Users commit what -q prints, so it must never change.  If one of these tests fails, mend the
program, not the baseline: a new rule needs a new option."""

from pathlib import Path

import pytest

from support import call, run, sample, write_trace
from support.dumping import lines
from support.needs import needs_otf2

pytestmark = pytest.mark.optimised
DATA = Path(__file__).parent / "data"
DIGESTS = [section.split("\n", 1)
           for section in (DATA / "baseline.digests").read_text().split("# ")[1:]]


def test_every_kind_of_otf_record():
    for form in "short", "long":
        assert run("otfdump", "-q", "--keep-counter", "*", sample(f"made/all-records-{form}"),
                   ).stdout == (DATA / "baseline.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("command, digests", [
    pytest.param(command, digests, id=command, marks=[needs_otf2] * command.startswith("ez-"))
    for command, digests in DIGESTS])
def test_recorded_traces(command, digests):
    name, *options = command.split()
    assert run("otfdump", "-q", "--digest", *options, sample(f"recorded/{name}")).stdout == digests


def test_which_functions_poll():
    """Their roles come from the profile's table, which changes for reasons of its own."""
    polls = """MPI_Test MPI_Testall MPI_Testany MPI_Testsome MPI_Iprobe MPI_Improbe MPI_Win_test
        MPI_Request_get_status MPI_Waitsome pthread_mutex_trylock pthread_rwlock_tryrdlock
        sem_trywait omp_test_lock omp_test_nest_lock""".split()
    others = """MPI_Wait MPI_Waitall MPI_Waitany MPI_Probe MPI_Mprobe MPI_Test_cancelled
        MPI_Parrived MPI_Wtime pthread_cond_wait sched_yield usleep""".split()
    functions = dict(enumerate(polls + others, 1))
    write_trace({1: [event for i in functions for event in call(i, i, i)]}, functions)
    assert {line.split('"')[3] for line in lines("-q", "--unordered", "--nodef", "t.otf")
            if not line.endswith(" x1")} == set(polls)

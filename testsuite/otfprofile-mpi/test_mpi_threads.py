"""otfprofile-mpi heeds the level of thread support that MPI gives it."""

from pathlib import Path

import pytest

from support import LegacyCsv, profile, run, sample
from support.mpi import mpirun
from support.needs import needs_mpi, tool
from support.paths import program_path

SINGLE = """#include <mpi.h>
int MPI_Init_thread(int *argc, char ***argv, int wanted, int *provided)
{
    return PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, provided);
}
"""


@needs_mpi
@pytest.mark.unsanitized
def test_mpi_without_threads():
    Path("single.c").write_text(SINGLE)
    run(tool("mpicc"), "-shared", "-fPIC", "-o", "single.so", "single.c")
    trace = sample("recorded/vt-ring-a")
    result = mpirun(2, f"LD_PRELOAD={Path('single.so').resolve()}", program_path("otfprofile-mpi"),
                    "-j4", "--csv", "--notex", "-o", "mpi", trace, program=tool("env"))
    assert result.stderr.count("MPI_THREAD_FUNNELED") == 1
    assert LegacyCsv("mpi.csv").text == profile(trace).text

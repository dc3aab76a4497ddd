"""Start MPI programs with Open MPI, on this machine alone."""

import shutil
from pathlib import Path
from typing import Any

from .paths import program_path
from .programs import Result, run

PARAMETERS = {"pml": "ob1", "btl": "self,vader", "btl_vader_single_copy_mechanism": "none",
              "oob_tcp_if_include": "lo", "plm": "isolated", "odls_base_sigkill_timeout": "0"}
OPTIONS = ["--quiet", "--allow-run-as-root", "--oversubscribe", "--host", "localhost"]
# The same, for a command line that is given.
ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               **{f"OMPI_MCA_{name}": value for name, value in PARAMETERS.items()}}


def available() -> bool:
    return program_path("otfprofile-mpi").exists() and bool(shutil.which("mpirun"))


def launcher(ranks: int, **changed: str) -> list[Any]:
    parameters = [word for pair in (PARAMETERS | changed).items() for word in ("--mca", *pair)]
    return [Path(shutil.which("mpirun") or "mpirun"), *OPTIONS, *parameters, "-np", ranks]


def mpirun(ranks: int, *arguments: object, program: Path | None = None, **options: Any) -> Result:
    """Like run(), for otfprofile-mpi or PROGRAM."""
    __tracebackhide__ = True
    # Open MPI does not free what it allocates.
    options["env"] = {"ASAN_OPTIONS": "detect_leaks=0", **options.get("env", {})}
    return run(*launcher(ranks), program or program_path("otfprofile-mpi"), *arguments, **options)

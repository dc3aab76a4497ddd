"""Start MPI programs with Open MPI, on this machine alone."""

import shutil
from pathlib import Path
from typing import Any

from .paths import program_path
from .programs import Result, run

OPTIONS = ["--quiet", "--allow-run-as-root", "--oversubscribe", "--host", "localhost",
           "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
           "--mca", "btl_vader_single_copy_mechanism", "none",
           "--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated",
           "--mca", "odls_base_sigkill_timeout", "0"]


def available() -> bool:
    return program_path("otfprofile-mpi").exists() and bool(shutil.which("mpirun"))


def launcher(ranks: int) -> list[Any]:
    return [Path(shutil.which("mpirun") or "mpirun"), *OPTIONS, "-np", ranks]


def mpirun(ranks: int, *arguments: object, program: Path | None = None, **options: Any) -> Result:
    """Like run(), for otfprofile-mpi or PROGRAM."""
    __tracebackhide__ = True
    # Open MPI does not free what it allocates.
    options["env"] = {"ASAN_OPTIONS": "detect_leaks=0", **options.get("env", {})}
    return run(*launcher(ranks), program or program_path("otfprofile-mpi"), *arguments, **options)

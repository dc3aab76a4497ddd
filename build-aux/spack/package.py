"""A Spack recipe for package API 2, which has not been tried.

Put it in a repository as packages/otfutils/package.py, and run "spack install otfutils" in the
directory that holds the tarball of "make dist".
"""

import os

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Otfutils(AutotoolsPackage):
    """Tools for the OTF and OTF2 event traces of parallel programs."""

    url = f"file://{os.getcwd()}/otfutils-0.2.0.tar.xz"
    manual_download = True

    license("BSD-3-Clause")
    version("0.2.0")

    variant("otf2", default=True, description="Read OTF2 traces")
    variant("isal", default=True, description="Inflate with ISA-L, at twice zlib's speed")
    variant("microhttpd", default=True, description="Build otfprofile --serve")
    variant("mpi", default=True, description="Build otfprofile-mpi")

    depends_on("c", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("elfutils")
    depends_on("gettext")
    depends_on("glib@2.68:")
    depends_on("libedit")
    depends_on("otf@1.12.5:")
    depends_on("yajl@2:")
    depends_on("zlib-api")
    depends_on("otf2@3:", when="+otf2")
    depends_on("isa-l", when="+isal")
    depends_on("libmicrohttpd@0.9.71:", when="+microhttpd")
    depends_on("mpi", when="+mpi")

    def configure_args(self) -> list[str]:
        arguments = [word for name in ("otf2", "isal", "microhttpd", "mpi")
                     for word in self.with_or_without(name)]
        if self.spec.satisfies("+mpi"):
            mpi = self.spec["mpi"]
            arguments += [f"MPI_CFLAGS={mpi.headers.cpp_flags}", f"MPI_LIBS={mpi.libs.ld_flags}"]
        return arguments

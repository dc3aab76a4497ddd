"""If the kernel lacks the memory for a read, the run fails: the trace is not damaged."""

from pathlib import Path

import pytest

from support import run
from support.mishaps import tree
from support.needs import needs_otf2, tool
from support.paths import copy_trace

pytestmark = pytest.mark.unsanitized

FAILING_READ = r"""#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset)
{
    struct stat file, failing;
    if (!fstat(descriptor, &file) && !stat(getenv("FAILING"), &failing) &&
        file.st_ino == failing.st_ino) {
        errno = ENOMEM;
        return -1;
    }
    return ((__typeof__(pread) *)dlsym(RTLD_NEXT, "pread"))(descriptor, buffer, size, offset);
}
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    source = tmp_path_factory.mktemp("shortage") / "failing.c"
    source.write_text(FAILING_READ)
    run(tool("cc"), "-shared", "-fPIC", "-o", source.with_suffix(".so"), source, "-ldl")
    return source.with_suffix(".so")


@pytest.mark.parametrize("line", ["otfprofile t --csv --notex", "otfdump t -o out"])
@pytest.mark.parametrize("name, pattern", [
    ("vt-ring-a", "*.2.events*"), ("vt-ring-a", "*.0.def*"),
    *(pytest.param("sp-steps", pattern, marks=needs_otf2)
      for pattern in ["*/1.evt", "*/1.def", "*.def"])])
def test_lack_of_memory_in_a_read(library, line, name, pattern):
    copy_trace(f"recorded/{name}", "t")
    [failing] = Path("t").glob(pattern)
    before = tree()
    said = run(*line.split(), status=1,
               env={"LD_PRELOAD": str(library), "FAILING": str(failing)}).stderr
    # A location's definitions are read as part of its events.
    assert f"{failing.with_suffix('')}." in said and "Cannot allocate memory" in said
    assert tree() == before


@needs_otf2
@pytest.mark.parametrize("file", ["t/traces/1.evt", "t/traces/1.def"])
def test_a_cut_does_not_lose_the_events(library, file):
    copy_trace("recorded/sp-steps", "t")
    before = tree()
    result = run("otfshrink", "-i", "t/traces.otf2", "-o", "out", "--time", "0.5:1", status=None,
                 env={"LD_PRELOAD": str(library), "FAILING": file})
    assert result.status and "Cannot allocate memory" in result.stderr
    assert tree() == before

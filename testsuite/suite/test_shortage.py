"""If the kernel lacks the memory for a read, the run fails: the trace is not damaged."""

import itertools
import struct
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
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset)
{
    static int reads;
    struct stat file, failing;
    if (!fstat(descriptor, &file) && !stat(getenv("FAILING"), &failing) &&
        file.st_ino == failing.st_ino &&
        (!getenv("ONLY_READ") || atoi(getenv("ONLY_READ")) == ++reads)) {
        fputs("the read fails\n", stderr);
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
    assert f"{failing}: Cannot allocate memory" in said
    assert tree() == before


def damaged_archive():
    """Its first time stamp is invalid, and its second chunk is lost. Both take a second decoder."""
    from support.tiny_archive import SMALLEST_CHUNK, call, ranks, region, write_archive
    events = [record for time in range(2, 50002, 2) for record in call(0, time, time + 1)]
    write_archive([*ranks([0]), region(0, "f")], {0: events}, local={0: []})
    path = Path("archive/run/0.evt")
    data = bytearray(path.read_bytes())
    struct.pack_into("=Q", data, 19, 2**64 - 1)
    path.write_bytes(data[:SMALLEST_CHUNK] + data[2 * SMALLEST_CHUNK:])


@needs_otf2
@pytest.mark.parametrize("line, file", [
    ("otfprofile archive --csv --notex", "archive/run/0.evt"),
    ("otfprofile archive --csv --notex", "archive/run/0.def"),
    ("otfdump archive --noevent -o out", "archive/run.def")])
def test_each_read_of_a_file_that_is_read_twice(library, line, file):
    damaged_archive()
    before = tree()
    for number in itertools.count(1):
        result = run(*line.split(), "-j1", status=None,
                     env={"LD_PRELOAD": str(library), "FAILING": file, "ONLY_READ": str(number)})
        if "the read fails" not in result.stderr:
            break
        assert result.status == 1 and f"{file}: Cannot allocate memory" in result.stderr
        assert tree() == before
    assert number > 3 and result.status != 1


@needs_otf2
@pytest.mark.parametrize("file", ["t/traces/1.evt", "t/traces/1.def"])
def test_a_cut_does_not_lose_the_events(library, file):
    copy_trace("recorded/sp-steps", "t")
    before = tree()
    result = run("otfshrink", "-i", "t/traces.otf2", "-o", "out", "--time", "0.5:1", status=None,
                 env={"LD_PRELOAD": str(library), "FAILING": file})
    assert result.status and "Cannot allocate memory" in result.stderr
    assert tree() == before

"""Links, copies and reruns, in both formats. Above all, no trace is ever harmed."""

import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import mktrace, profile, program_path, sample
from support.needs import needs_otf2
from support.shrinking import contents, shrink


class Source:
    """A generated trace of four processes, data/t."""

    def __init__(self, format):
        self.format = format
        self.suffix = f".{format}"
        self.rows = mktrace("-F", format, "-p", 4, "-n", 20, stem="data/t").function_rows
        self.files = contents("data")
        # libotf2 leaks when it cannot read or write a file.
        self.failing = {"ASAN_OPTIONS": "detect_leaks=0"} if format == "otf2" else {}

    def events(self, stem, process):
        return Path(f"{stem}.{process:x}.events.z" if self.format == "otf"
                    else f"{stem}/{process - 1}.evt")

    def check(self, trace, *processes):
        """TRACE has these processes, with the generator's numbers."""
        names = {f"Process {process - 1}" for process in processes}
        rows = profile(trace, "--strict").rows("FUNCTION")
        Path("result.csv").unlink()
        assert rows == [row for row in self.rows if row[0] in names]


@pytest.fixture(params=["otf", pytest.param("otf2", marks=needs_otf2)])
def source(request):
    return Source(request.param)


@pytest.mark.parametrize("directory, words, result", [
    (".", "-i data/t", "data/out"),
    (".", "-i data -o small", "small"),
    (".", "-i data/t{suffix} -o a/b/small{suffix}", "a/b/small"),
    (".", "-i {here}/data/t -o {here}/a/", "a/out"),
    (".", "-i data/t -o shortcut/small", "a/b/small"),
    (".", "-i shortcut/../../data/t -o shortcut/../small", "a/small"),
    ("a/b", "-i ../../data/t -o .", "a/b/out"),
])
def test_links_are_relative_and_right(source, directory, words, result):
    Path("a/b").mkdir(parents=True)
    Path("shortcut").symlink_to("a/b")
    words = [word.format(here=Path.cwd(), suffix=source.suffix) for word in words.split()]
    shrink(words[1], *words[2:], "-l", "2,4", cwd=directory)
    assert not os.readlink(source.events(result, 2)).startswith("/")
    Path("moved").mkdir()
    for entry in set(os.listdir()) - {"moved"}:
        os.rename(entry, f"moved/{entry}")
    source.check(f"moved/{result}", 2, 4)


def test_input_through_a_linked_directory(source):
    Path("data/inner").mkdir()
    Path("shortcut").symlink_to("data/inner")
    shrink("shortcut/../t", "-l", 3)
    source.check("shortcut/../out", 3)


def test_odd_names(source):
    os.rename("data", "my data; $x")
    shrink("my data; $x/t", "-l", 1, "-o", "my run;b *%s")
    source.check("my run;b *%s", 1)


def test_copy_stands_alone_also_from_links(source):
    shrink("data/t", "-m", "2 3", "-o", "linked")
    shrink("data/t", "-m", "2 3", "-o", "direct", "--copy")
    shrink("linked", "-o", "sent", "--copy")
    shutil.rmtree("data")
    source.check("direct", 1, 2, 4)
    source.check("sent", 1, 2, 4)


def test_dangling_link_names_its_target_and_the_remedy(source):
    shrink("data/t", "-l", 2, "-o", "out")
    target = os.readlink(source.events("out", 2))
    shutil.rmtree("data")
    before = contents()
    complaints = [shrink("out", "-o", "again", "--copy", status=2).stderr]
    assert contents() == before
    complaints.append(profile("out", status=2).stderr)
    assert all(target in text and "--copy" in text for text in complaints)


@pytest.mark.parametrize("first", [[], ["--copy"]])
@pytest.mark.parametrize("second", [[], ["--copy"]])
def test_rerun_leaves_nothing_stale(source, first, second):
    for directory in ("used", "fresh"):
        Path(directory).mkdir()
    shrink("data/t", "-l", "1-3", "-o", "used/", *first)
    shrink("data/t", "-l", "3,4", "-o", "used/", *second)
    shrink("data/t", "-l", "3,4", "-o", "fresh/", *second)
    used, fresh = contents("used"), contents("fresh")
    if source.format == "otf2":
        # libotf2 gives each anchor file a random id.
        used["out.otf2"] = fresh["out.otf2"]
    assert used == fresh
    assert contents("data") == source.files
    source.check("used", 3, 4)


def test_second_shrinking_outlives_the_first(source):
    shrink("data/t", "-l", "1-3", "-o", "first")
    shrink("first", "-l", 2, "-o", "second")
    shrink("data/t", "-l", 4, "-o", "first")
    source.check("second", 2)


@pytest.mark.parametrize("copy", [[], ["--copy"]])
@pytest.mark.parametrize("output", [
    "data/t", "./data//t{suffix}", "data/../data/t", "alias/t", "twin/t", "farm/t"])
def test_input_under_another_name_is_refused(source, output, copy):
    Path("alias").symlink_to("data")
    shutil.copytree("data", "twin", copy_function=os.link)
    shutil.copytree(Path("data").resolve(), "farm", copy_function=os.symlink)
    before = contents()
    shrink("data/t", "-l", 1, "-o", output.format(suffix=source.suffix), *copy, status=104)
    assert contents() == before


@needs_otf2
@pytest.mark.parametrize("output", ["data/t/", "data/t/3", "alias/small"])
def test_nothing_is_put_among_the_inputs_locations(output):
    Source("otf2")
    Path("data/t/3.def").unlink(missing_ok=True)
    Path("alias").symlink_to("data/t")
    before = contents()
    assert "among the input's" in shrink("data/t", "-l", 1, "-o", output, status=104).stderr
    assert contents() == before


def test_files_behind_the_inputs_links_are_refused(source):
    shrink("data/t", "-l", "1,2", "-o", "copied", "--copy")
    shrink("copied", "-l", 1, "-o", "linked")
    before = contents()
    shrink("linked", "-l", 1, "-o", "copied", status=104)
    assert contents() == before


def test_link_that_the_input_passes_through_is_refused(source):
    shrink("data/t", "-l", "1,2", "-o", "middle")
    shrink("data/t", "-l", "1,2", "-o", "last")
    source.events("last", 2).unlink()
    source.events("last", 2).symlink_to(source.events("middle", 2).absolute())
    before = contents()
    shrink("last", "-l", 1, "-o", "middle", status=104)
    assert contents() == before


def test_real_trace_is_never_replaced(source):
    mktrace("-F", source.format, "-p", 2, "-n", 1, stem="other/t")
    before = contents()
    assert "give the output another name" in shrink(
        "data/t", "-l", 4, "-o", "other/t", status=2).stderr
    assert contents() == before


def test_real_stream_among_an_earlier_output_is_never_replaced(source):
    shrink("data/t", "-l", "1,2", "-o", "out", "--copy")
    source.events("out", 3).write_text("a tracer wrote this")
    before = contents()
    assert "real trace" in shrink("data/t", "-l", 1, "-o", "out", status=2).stderr
    assert contents() == before


def test_foreign_file_is_never_replaced(source):
    Path(f"font{source.suffix}").write_bytes(b"OTTO\0\1")
    result = shrink("data/t", "-l", 1, "-o", "font", status=2, env=source.failing)
    assert "is not from otfshrink" in result.stderr
    assert Path(f"font{source.suffix}").read_bytes() == b"OTTO\0\1"


@pytest.mark.parametrize("limit", [10, 200])
@pytest.mark.parametrize("copy", [[], ["--copy"]])
def test_full_disk_leaves_the_earlier_output(source, limit, copy):
    shrink("data/t", "-l", 1, "-o", "out")
    before = contents()
    for name in ("out", "new"):
        result = shrink("data/t", "-l", "2,3", "-o", name, *copy, status=2, env=source.failing,
                        limits={resource.RLIMIT_FSIZE: limit})
        assert f"ERROR: {name}" in result.stderr and "File too large" in result.stderr
        assert contents() == before


def test_events_are_not_read_and_descriptors_are_few(source):
    trace = mktrace("-F", source.format, "-p", 100, "-n", 1, stem="wide/t")
    source.events(trace.stem, 7).write_text("nonsense")
    for copy in ([], ["--copy"]):
        shrink(trace.stem, "-v", "-o", "out", *copy, limits={resource.RLIMIT_NOFILE: 16})
        assert source.events("out", 7).read_text() == "nonsense"


def test_interrupt_leaves_nothing():
    """All streams are one big file, which takes far longer to copy so often than a signal does."""
    with open("t.events", "wb") as file:
        file.truncate(1 << 20)
    ids = range(1, 2001)
    for process in ids:
        os.link("t.events", f"t.{process:x}.events")
    Path("t.otf").write_text("".join(f"{process:x}:{process:x}\n" for process in ids))
    Path("t.0.def").write_text("DTR3e8\n" + "".join(f"DP{process:x}\n" for process in ids))
    Path("new").mkdir()
    with subprocess.Popen([program_path("otfshrink"), "-i", "t", "--copy", "-o", "new/"]) as child:
        while child.poll() is None and not list(Path("new").glob(".*/*.8.events")):
            pass
        child.terminate()
    assert (child.returncode, contents("new")) == (-signal.SIGTERM, {})


def test_output_of_the_old_tool_is_replaced():
    Path("out.otf").write_text("9:9\n")
    Path("out.0.def").write_text('DP9NM"P9"\n')
    for stale in ("out.9.events.z", "out.1.events", "out.0.marker"):
        Path(stale).symlink_to("nowhere")
    Path("out.txt").write_text("mine")
    Path("out.b.1.events").write_text("another trace's")
    shrink(sample("recorded/vt-ring-a"), "-l", 1, "-o", "out")
    assert set(contents()) == {
        "out.otf", "out.0.def", "out.1.events.z", "out.txt", "out.b.1.events"}

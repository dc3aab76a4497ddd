"""Whatever stops a program, it says so by its status, and leaves no partial or temporary file."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support.generator import mktrace
from support.mishaps import command, environment, row, started, tree, wait_until, write_bomb
from support.needs import needs_otf2, needs_programs, tool
from support.programs import run
from support.tiny_trace import call, write_trace

EVERY_FILE = "--csv --json --html --waits -c -d info,filter"


@pytest.fixture(autouse=True)
def _trace(_in_empty_directory):
    """in/t has a call that is left open, so reading it gives a warning."""
    write_trace({1: call(1, 0, 900, call(2, 100, 400)), 2: call(1, 0, 900)[:1]},
                {1: "main", 2: "work"}, stem="in/t")
    Path("out").mkdir()
    for old in ("r", "r.csv", "r.json", "r.html", "r.map", "r.filter", "r.tex", "r.pdf"):
        Path("out", old).write_text("from an earlier run\n")


def attempt(line, status, launcher=(), env=None, **options):
    """Runs LINE, which must change no file, and returns its messages."""
    before = tree()
    result = run(*command(line, launcher), status=status,
                 env={**environment(line), **(env or {})}, **options)
    assert tree() == before
    return result.stderr


@needs_programs("prlimit")
@pytest.mark.parametrize("line, culprit", [
    row("otfprofile in/t -o out/r --notex --json", "out/r.json"),
    row("otfprofile in/t -o out/r --notex --html", "out/r.html"),
    row("otfprofile in/t -o out/r --notex -c", "out/r.map"),
    row("otfprofile in/t -o out/r --notex -d filter", "out/r.filter"),
    row("otfprofile in/t -o out/r --notex -s out/small", "out/r.map"),
    row("otfdump in/t -q -o out/r", "out/r"),
    row("otfdump in/t --check -o out/r", "out/r"),
])
def test_full_disk(line, culprit):
    assert f"{culprit}: File too large" in attempt(line, 1, [tool("prlimit"), "--fsize=1"])


@needs_programs("prlimit")
@pytest.mark.parametrize("line, room", [
    # The page is the largest file, and the others are written before it.
    row(f"otfprofile in/t -o out/r --nopdf {EVERY_FILE}", 50_000),
    # Open MPI needs room for files of its own.
    row("otfprofile-mpi in/wide -o out/r --notex --csv --json", 5 << 20),
])
def test_disk_that_fills_after_the_first_files(line, room):
    if "wide" in line:
        write_trace({1: call(1, 0, 9), 2: []}, {1: "f" * (3 << 20)}, stem="in/wide")
    assert "File too large" in attempt(line, 1, [tool("prlimit"), f"--fsize={room}"])


@needs_programs("prlimit")
def test_full_temporary_directory():
    """otfdump -q puts aside the lines of processes that share a stream."""
    Path("in/t.otf").write_text("1:1,2\n")
    Path("in/t.1.events").write_text("0\n*1\nE1\nL\n*2\nE1\nL\n" * 20_000 + "0\n*1\n")
    Path("in/t.2.events").unlink()
    Path("spool").mkdir()
    assert "spool: " in attempt("otfdump -q in/t", 1, [tool("prlimit"), "--fsize=1000"],
                                env={"TMPDIR": "spool"})


PRINTING = [
    "otfprofile in/t --notex --summary",
    "otfprofile in/t --notex -p -j2",
    "otfshrink --help",
    "otfshrink -p in/t",
    "otfshrink -i in/t -l 1 -s table",
    "otfdump --help",
    "otfdump in/t --check",
    "otfdump in/t -q --digest",
    "otfdump in/t --merge --format jsonl",
    "otfdisplay -help",
    "otfdisplay -format json -calltree in/t",
]


@pytest.mark.parametrize("line", PRINTING)
def test_full_standard_output(line):
    with open("/dev/full", "w") as full:
        message = attempt(line, 1, stdout=full)
    assert message.count("cannot write to standard output: No space left") == 1


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("line", PRINTING)
def test_closed_pipe_ends_it_quietly(line, closed_pipe):
    with started(line, stdout=closed_pipe, stderr=subprocess.PIPE) as child:
        assert b"ERROR" not in child.communicate(timeout=60)[1]
    assert child.returncode == -signal.SIGPIPE


@pytest.mark.parametrize("line, pipe", [
    row("otfdump in/t in/absent -o out/r", "stderr"),
    row("otfdump in/t --processes 1,9 -o out/r", "stderr"),
    row(f"otfprofile in/t -o out/r --nopdf {EVERY_FILE}", "stderr"),
    row(f"otfprofile in/t -o out/r --nopdf -vv {EVERY_FILE}", "stdout"),
])
def test_closed_pipe_leaves_the_old_files_or_whole_new_ones(line, pipe, closed_pipe):
    dated = {"SOURCE_DATE_EPOCH": "0"}
    old = tree()
    with started(line, env=dated, **{pipe: closed_pipe}) as child:
        assert child.wait(60) == -signal.SIGPIPE
    left = tree()
    run(*command(line), env=dated, status=None)
    assert left in (old, tree())


def as_mortal():
    """Root may read any file, unless it gives that up."""
    if os.geteuid():
        return []
    launcher = [shutil.which("setpriv"), "--bounding-set=-dac_override,-dac_read_search"]
    if not launcher[0] or subprocess.run([*launcher, "true"], check=False).returncode:
        pytest.skip("root needs setpriv to be refused a file")
    return [Path(launcher[0]), *launcher[1:]]


@pytest.mark.parametrize("line, file, status", [
    row("otfprofile in/t.otf -o out/r --csv", "in/t.otf", 1),
    row("otfprofile in/t -o out/r --csv", "out", 1),
    row("otfprofile in/t -o out/r --strict", "in/t.0.def", 1),
    row("otfprofile in/t --notex", "in/t.1.events", 2),
    row("otfprofile in/t -o out/r -d filter --disp-filter in/typed", "in/typed", 1),
    row("otfprofile in/two.otf2 --notex", "in/two.otf2", 1, marks=[needs_otf2]),
    row("otfprofile in/two --notex", "in/two.def", 2, marks=[needs_otf2]),
    row("otfprofile in/two --notex -j1", "in/two/0.evt", 2, marks=[needs_otf2]),
    row("otfprofile-mpi in/t --notex", "in/t.2.events", 2),
    row("otfshrink -i in/t.otf -l 1 -o out/r", "in/t.otf", 110),
    row("otfshrink -i in/t -l 1 -o out/r", "in/t.0.def", 111),
    row("otfshrink -i in/t -l 1 -o out/r --copy", "in/t.1.events", 2),
    row("otfshrink -i in/t -f in/typed -o out/r", "in/typed", 100),
    row("otfshrink -i in/t -l 2 -o out/r", "out", 2),
    row("otfdump in/t.otf -o out/r", "in/t.otf", 1),
    row("otfdump in/t -o out/r", "out", 1),
    row("otfdump in/t", "in/t.1.events", 2),
    row("otfdump in/two", "in/two/0.evt", 2, marks=[needs_otf2]),
    row("otfdisplay -functions in/t.otf", "in/t.otf", 1),
    row("otfdisplay -functions in/t", "in/t.1.events", 2),
    row("otfdisplay -functions out/r.json", "out/r.json", 1),
    row("otfdisplay -script in/typed in/t", "in/typed", 1),
])
def test_forbidden_file(line, file, status):
    if "in/two" in line:
        mktrace("-F", "otf2", "-p", 2, "-n", 1, stem="in/two")
    Path("in/typed").touch()
    before, mode = tree(), Path(file).stat().st_mode
    Path(file).chmod(0)
    try:
        result = run(*command(line, as_mortal()), status=status, env=environment(line))
    finally:
        Path(file).chmod(mode)
    assert any(file in told and "Permission denied" in told for told in result.stderr.splitlines())
    assert tree() == before


def has_open(pid, name):
    with suppress(OSError):
        return any(os.readlink(link).endswith(name) for link in Path(f"/proc/{pid}/fd").iterdir())


SIGNALS = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["INT", "TERM"])


@SIGNALS
@pytest.mark.parametrize("line, endless", [
    row(f"otfprofile in/t -o out/r -j2 {EVERY_FILE}", "t.1.events.z"),
    row("otfdump in/t -o out/r --silent -j2", "t.1.events.z"),
    row("otfdump in/t -o out/r -q --digest", "t.1.events.z"),
    row("otfdisplay -functions in/t", "t.1.events.z"),
    row("otfshrink -i in/t -l 1 -o out/r", "t.0.marker.z"),
])
def test_signal_while_reading(line, endless, number):
    unit = b"E1\nL\n" if "events" in endless else b'MS1T1P2V""\n'
    write_bomb(f"in/{endless}", b"0\n*1\n" * ("events" in endless), unit, 2 << 30)
    before = tree()
    with started(line, stdout=subprocess.DEVNULL) as child:
        wait_until(lambda: has_open(child.pid, endless), child)
        child.send_signal(number)
        assert child.wait(60) == -number
    assert tree() == before


@pytest.mark.parametrize("line, number", [
    *(row(f"otfprofile in/t -o out/r {EVERY_FILE}", number) for number in (
        signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU)),
    *(row(f"otfprofile-mpi in/t -o out/r {EVERY_FILE}", number)
      for number in (signal.SIGTERM, signal.SIGUSR1)),
])
def test_signal_while_writing(line, number):
    """All other files wait under temporary names for a pdflatex that never ends."""
    tools = Path("tools").resolve()
    tools.mkdir()
    (tools / "pdflatex").write_text(f"#!/bin/sh\necho $PPID $$ >'{tools}/ids'\nexec sleep 100\n")
    (tools / "pdflatex").chmod(0o755)
    (tools / "ids").touch()
    before = tree("out")
    with started(line, ["env", f"PATH={tools}:{os.environ['PATH']}"]) as child:
        wait_until((tools / "ids").read_text, child)
        writer, pdflatex = map(int, (tools / "ids").read_text().split())
        assert len(tree("out")) > len(before)
        os.kill(writer, number)
        assert child.wait(60) == (-number if writer == child.pid else 128 + number)
    assert tree("out") == before
    assert not Path(f"/proc/{pdflatex}").exists()

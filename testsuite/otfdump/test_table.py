"""--table, read as a script reads it."""

import csv
import io
import re
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from support import call, enter, mktrace, receive, run, sample, send, write_trace
from support.generator import TICKS_PER_SECOND
from support.needs import needs_otf2
from support.paths import SOURCE

FUNCTIONS = {1: "main", 2: "f", 3: "MPI_Send", 4: "MPI_Recv"}


def table(kind, *arguments, status=0):
    """The lines after the header."""
    return run("otfdump", "--table", kind, *arguments, status=status).stdout.splitlines()[1:]


def rows(kind, *arguments):
    text = run("otfdump", "--table", kind, *arguments).stdout
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


@pytest.fixture
def trace():
    """The first event is at 100 ms. The id 7 is a thread of the rank with the id 2."""
    master = write_trace({
        1: call(1, 100, 2200, call(2, 110, 150, call(3, 120, 125, send(120, 2, 8, 5))),
                call(3, 160, 161, send(160, 2, 16))),
        2: call(1, 105, 200, call(4, 110, 145, receive(145, 1, 8, 5)),
                (150, "CNT1Vffffffffffffffff"), call(4, 170, 180, receive(180, 1, 16))),
        7: call(2, 130, 140, (135, "CNT2V3ff8000000000000"))},
        FUNCTIONS, definitions=['DCNT1G0NM"level"P21U""', 'DCNT2G0NM"heat"P121U""'])
    definitions = Path("t.0.def")
    definitions.write_text(definitions.read_text().replace('"P7"', '"P7"PT2'))
    return master


def test_calls(trace):
    result = run("otfdump", "--table", "calls", trace)
    assert not result.stderr and result.stdout == (
        "process,thread,function,group,depth,begin,end,exclusive\n"
        "1,0,MPI_Send,MPI,2,0.020000000,0.025000000,0.005000000\n"
        "1,0,f,Application,1,0.010000000,0.050000000,0.035000000\n"
        "1,0,MPI_Send,MPI,1,0.060000000,0.061000000,0.001000000\n"
        "1,0,main,Application,0,0.000000000,2.100000000,2.059000000\n"
        "2,0,MPI_Recv,MPI,1,0.010000000,0.045000000,0.035000000\n"
        "2,0,MPI_Recv,MPI,1,0.070000000,0.080000000,0.010000000\n"
        "2,0,main,Application,0,0.005000000,0.100000000,0.050000000\n"
        "2,1,f,Application,0,0.030000000,0.040000000,0.010000000\n")


def test_filters_on_calls(trace):
    assert table("calls", "--ranks", 1, "--time", "35ms:50ms", trace) == [
        "2,0,MPI_Recv,MPI,1,0.035000000,0.045000000,0.010000000",
        "2,0,main,Application,0,0.035000000,0.050000000,0.005000000",
        "2,1,f,Application,0,0.035000000,0.040000000,0.005000000"]
    assert table("calls", "--processes", 1, "--ignore", "f", "--min-duration", "5ms", trace) == [
        "1,0,MPI_Send,MPI,1,0.020000000,0.025000000,0.005000000",
        "1,0,main,Application,0,0.000000000,2.100000000,2.094000000"]
    assert table("calls", "--num", 2, 3, trace) == table("calls", trace)[1:3]
    assert "nothing in it matches 'g'" in run(
        "otfdump", "--table", "calls", "--ignore", "g", trace).stderr


def test_events(trace):
    assert run("otfdump", "--table", "events", "--ranks", 1, "--time", ":50ms", trace).stdout == (
        "Timestamp (ns),Event Type,Name,Process,Thread\n"
        "5000000,Enter,main,2,0\n10000000,Enter,MPI_Recv,2,0\n45000000,Leave,MPI_Recv,2,0\n"
        "50000000,Leave,main,2,0\n30000000,Enter,f,2,1\n40000000,Leave,f,2,1\n")


def test_counters(trace):
    assert run("otfdump", "--table", "counters", trace).stdout == (
        "process,thread,counter,time,value\n2,0,level,0.050000000,-1\n2,1,heat,0.035000000,1.5\n")


def test_messages(trace):
    first = "1,2,0.020000000,0.045000000,8,5,MPI_COMM_WORLD"
    second = "1,2,0.060000000,0.080000000,16,0,MPI_COMM_WORLD"
    assert run("otfdump", "--table", "messages", trace).stdout.splitlines() == [
        "sender,receiver,send_time,receive_time,bytes,tag,communicator", first, second]
    assert table("messages", "--time", ":30ms", trace) == [first]
    assert table("messages", "--time", "30ms:", trace) == [second]
    for rank in 0, 1:
        assert table("messages", "--ranks", rank, trace) == [first, second]
    assert table("messages", "--processes", 7, trace) == []


def test_messages_without_a_partner_are_counted():
    write_trace({1: [send(1, 2, 8), send(2, 2, 8)], 2: [receive(3, 1, 8), receive(4, 1, 8, 9)]})
    result = run("otfdump", "--table", "messages", "t")
    assert len(result.stdout.splitlines()) == 2
    assert "2 sends and receives have no partner" in result.stderr


def test_an_empty_table_has_its_header_and_a_note(trace):
    result = run("otfdump", "--table", "calls", "--time", "9:", trace)
    assert len(result.stdout.splitlines()) == 1 and "has no rows" in result.stderr


def test_names_stay_text():
    names = {1: "a,b;c", 2: "=1+1", 3: "_Z1fii", 4: "caf\udce9"}
    write_trace({1: [event for function in names for event in call(function, 0, 0)]}, names)
    expected = ["a,b;c", "'=1+1", "f(int, int)", "caf\ufffd"]
    assert [row["function"] for row in rows("calls", "t")] == expected
    assert [row["Name"] for row in rows("events", "t")][::2] == expected


def test_an_undefined_function_repeats_no_row():
    defined = [event for at in range(0, 4000, 2) for event in call(1, at, at + 1)]
    write_trace({1: [*defined, *call(9, 5000, 5001)]}, {1: "f"})
    assert len(table("calls", "t")) == 2001


def test_times_are_rounded_to_nanoseconds():
    write_trace({1: [enter(2**62, 1), *call(2, 2**62 + 2, 2**62 + 3 * 10**13 + 21)]}, FUNCTIONS,
                resolution=3 * 10**9)
    assert table("calls", "t")[0].endswith(",f,Application,1,0.000000001,10000.000000007,"
                                           "10000.000000006")


@pytest.mark.threaded
@pytest.mark.parametrize("form", ["otf", pytest.param("otf2", marks=needs_otf2)])
def test_generated_runs(form):
    generated = mktrace("-F", form, "-p", 3, "-n", 100)
    calls, seconds = Counter(), Counter()
    for row in rows("calls", "-j", 3, generated.stem):
        calls[int(row["process"]), row["function"]] += 1
        seconds[int(row["process"]), row["function"]] += Decimal(row["exclusive"])
    assert calls == {(row.process, row.function): row.calls for row in generated.truth}
    for row in generated.truth:
        assert float(seconds[row.process, row.function]) == pytest.approx(
            row.exclusive / TICKS_PER_SECOND, abs=1e-6)
    assert table("events", "-j", 3, generated.stem) == table("events", "-j", 1, generated.stem)


def test_the_messages_of_a_recorded_run():
    """As the program in that directory sends them."""
    sizes = Counter(row["bytes"] for row in rows("messages", sample("recorded/vt-masterworker")))
    assert (sizes["1024"], sizes["64"], sizes["8192"]) == (180, 180, 40)


def test_a_killed_run_gives_whole_rows():
    assert table("calls", sample("recorded/vt-ring-killed"), status=2)


def test_the_example_in_the_manual(trace):
    pytest.importorskip("pandas")
    manual = (SOURCE / "doc" / "otfdump.md").read_text().partition("## Tables")[2]
    command, script = re.search(r"otfdump (.*) run.otf2\n\n```python\n([^`]*)```", manual).groups()
    assert len(script.splitlines()) == 5
    run("otfdump", *command.split(), trace)
    printed = run(Path(sys.executable), "-c", script).stdout.splitlines()
    assert [line.split() for line in printed[2:]] == [
        ["main", "2.059", "0.050"], ["MPI_Recv", "0.000", "0.045"], ["f", "0.035", "0.010"],
        ["MPI_Send", "0.006", "0.000"]]


@pytest.mark.parametrize("arguments, message", [
    ("calls -q t", "takes no other form"), ("calls --format jsonl t", "takes no other form"),
    ("calls --format chrome t", "takes no other form"), ("calls t t", "only one trace"),
    ("calls t.1.events", "only a part"), ("counters --ignore f t", "only from the tables"),
    ("events --min-duration 1 t", "--table calls")])
def test_refusals(trace, arguments, message):
    assert message in run("otfdump", "-o", "out", "--table", *arguments.split(), status=1).stderr
    assert not Path("out").exists()


def test_a_failed_write():
    result = run("otfdump", "--table", "events", "-o", "/dev/full", sample("recorded/vt-ring-a"),
                 status=1)
    assert result.stderr.count("No space") == 1

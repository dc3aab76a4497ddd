"""The layout of the CSV file, which scripts depend on."""

import subprocess
from pathlib import Path

import pytest

from support import call, profile, receive, sample, send, write_trace
from support.locales import without_glibc_leak

FUNCTION = "FUNCTION;Process;Function;Invocations;Excl. Time (s);Incl. Time (s)\n"
COUNTER = "\nCOUNTER;Process;Function;Counter;Excl. Rate;Incl. Rate\n"
TRAFFIC = "Send Invocations;Recv. Invocations;Send Bytes;Recv. Bytes;Duration (s)\n"
P2P = "\nP2P;Process;" + TRAFFIC
COLLOP = "\nCOLLOP;Process;Coll. Op;" + TRAFFIC
MSGSIZE = (
    "MSGSIZE;name;Counts;sumLen;sumTime;minTime;maxTime;avgTime;minRate;maxRate;avgRate;\n"
    "MSGSIZE;;;[B];[s];[s];[s];[s];[B/s];[B/s];[B/s]\n")


def trace_with_everything():
    return write_trace({
        1: call(1, 0, 1000, (0, "CNT1V0"),
                (100, "K1Y8V6e"), send(100, 2, 100), (200, "K1Y8Vf0"), send(200, 2, 100),
                (300, "COPB1H1C0RT0S0R0"), (400, "COPE1"), (1000, "CNT1V17c")),
        2: [receive(110, 1, 100), receive(240, 1, 100)],
    }, {1: "main"}, definitions=[
        'DCNT1G0NM"ops"P0U"#"', 'DCO1NM"MPI_Barrier"Y1', 'DK1Y8NM"TUD::p2p-received-time"T""'])


@pytest.mark.parametrize("options", ["", "-M", "-S", "-M -S", "--csv-msg-size --csv-msg-matrix"])
def test_layout(options):
    matrices = ("\nP2PCMC;Process;P1;P2;\nP2PCMC;P1;0;2;\nP2PCMC;P2;0;0;\n"
                "\nP2PCMS;Process;P1;P2;\nP2PCMS;P1;0;200;\nP2PCMS;P2;0;0;\n")
    sizes = MSGSIZE + "MSGSIZE;100;2;200;0.05;0.01;0.04;0.025;2500;10000;4000\n"
    assert profile(trace_with_everything(), *options.split()).text == (
        FUNCTION + "FUNCTION;P1;main;1;1;1\n"
        + COUNTER + "COUNTER;P1;main;ops;380;380\n"
        + P2P + "P2P;P1;2;0;200;0;0.05\nP2P;P2;0;2;0;200;0\n"
        + (matrices if "-M" in options or "matrix" in options else "")
        + (sizes if "-S" in options or "size" in options else "")
        + COLLOP + "COLLOP;P1;BARRIER;1;1;0;0;0.1\n")


def test_empty_sections_keep_their_headers():
    trace = write_trace({1: call(1, 0, 0), 2: call(1, 5, 5)}, {1: "f"})
    assert profile(trace, "-M", "-S").text == (
        FUNCTION + "FUNCTION;P1;f;1;0;0\nFUNCTION;P2;f;1;0;0\n" + COUNTER + P2P
        + "\nP2PCMC;Process;P1;P2;\nP2PCMC;;0;0;\n\nP2PCMS;Process;P1;P2;\nP2PCMS;;0;0;\n"
        + MSGSIZE + COLLOP)


def test_rows_are_in_order_of_id():
    calls = call(0x300, 0, 9) + call(2, 9, 10) + call(0x10, 10, 15)
    trace = write_trace({0x10: calls, 9: calls}, {0x300: "a", 0x10: "b", 2: "c"})
    assert list(profile(trace).functions) == [
        (process, function) for process in ("P9", "P16") for function in "cba"]


@pytest.mark.parametrize("name, cell", [
    ("a;b", '"a;b"'), ("a\rb", '"a\rb"'), ("x, y", "x, y"), ("_Z3fooi", "_Z3fooi"),
    ("=1+1", "'=1+1"), ("+a", "'+a"), ("-a", "'-a"), ("@a", "'@a"), ("=a;b", '"\'=a;b"'),
    ("not\udcffUTF-8", "not\udcffUTF-8"),
])
def test_names_stay_text(name, cell):
    trace = write_trace({1: call(1, 0, 1000, send(1, 1, 8))}, {1: name}, processes={1: name})
    text = profile(trace, "-M").text
    assert f"\nFUNCTION;{cell};{cell};1;1;1\n" in text
    assert f"\nP2PCMC;Process;{cell};\nP2PCMC;{cell};1;\n" in text


def test_the_locale_changes_nothing():
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE"], check=True)
    german = {"LOCPATH": str(Path.cwd()), "LC_ALL": "de_DE", **without_glibc_leak(Path.cwd())}
    assert subprocess.check_output(["/usr/bin/locale", "decimal_point"], env=german) == b",\n"

    arguments = sample("recorded/vt-ring-a"), "-M", "-S", "--time", "0.1:0.5"
    assert profile(*arguments, env=german).text == profile(*arguments, env={"LC_ALL": "C"}).text

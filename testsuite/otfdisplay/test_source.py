"""Source lines, addresses and instructions."""

import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import call, leave, write_trace
from support.display import display, flat_run, lines, refusal, rows, save, ticks
from support.needs import needs_programs

needs_tools = needs_programs("cc", "readelf", "objdump")

PROGRAM = """\
int square(int x)
{
\treturn x * x;
}
int main(int argc, char **argv)
{
    int sum = square(argc);
    return sum + square(!argv);
}
"""
SOURCE_LINES = ['DSF1NM"/old/src/p.c"', *(f"DS{line}F1LN{line}" for line in range(1, 10))]


def called_at(line, function, start, end):
    return [(start, f"E{function:x}X{line:x}"), leave(end)]


@pytest.fixture
def trace():
    return write_trace(
        {1: call(1, 0, 100, called_at(7, 2, 10, 20), called_at(8, 2, 20, 50), call(2, 50, 55),
                 called_at(8, 3, 60, 62), call(3, 70, 71))},
        definitions=[*SOURCE_LINES, 'DF1G1NM"main"X5', 'DF2G1NM"square"X1', 'DF3G2NM"MPI_Send"'])


def test_lines_are_call_sites_or_else_the_functions_own(trace):
    for source in trace, save(trace):
        assert [list(row.values()) for row in rows(
            "-unit", "ticks", "-metrics", "ei.time:calls", "-lines", source)] == [
            ["52", "100", "1", 'main, line 5 in "/old/src/p.c"'],
            ["30", "30", "1", 'square, called at line 8 in "/old/src/p.c"'],
            ["10", "10", "1", 'square, called at line 7 in "/old/src/p.c"'],
            ["5", "5", "1", 'square, line 1 in "/old/src/p.c"'],
            ["2", "2", "1", 'MPI_Send, called at line 8 in "/old/src/p.c"'],
            ["1", "1", "1", "MPI_Send"]]


def test_call_sites_of_random_recursive_programs():
    chance = random.Random(7)
    events, stack = [], []
    calls, exclusive, inclusive = Counter(), Counter(), Counter()
    for time in range(6000):
        if len(stack) < 6000 - time - 1 and (not stack or chance.random() < 0.47):
            function, line = chance.randint(1, 3), chance.randint(0, 3)
            events.append((time, f"E{function}X{line}" if line else f"E{function}"))
            stack.append(f'f{function}, called at line {line} in "/old/src/p.c"' if line
                         else f"f{function}")
            calls[stack[-1]] += 1
        elif stack:
            events.append(leave(time))
            stack.pop()
        exclusive.update(stack[-1:])
        inclusive.update(set(stack))
    found = rows("-unit", "ticks", "-lines",
                 write_trace({1: events}, {1: "f1", 2: "f2", 3: "f3"}, definitions=SOURCE_LINES))
    assert {row["name"]: int(row["calls"]) for row in found} == calls
    assert {row["name"]: int(row["e.time"]) for row in found} == exclusive
    assert {row["name"]: int(row["i.time"]) for row in found if "," in row["name"]} == {
        name: time for name, time in inclusive.items() if "," in name}


def test_source_through_a_pathmap(trace):
    Path("moved/src").mkdir(parents=True)
    Path("moved/src/p.c").write_text(PROGRAM, newline="\r\n")
    assert "pathmap OLD NEW" in refusal("-source", "square", trace)
    assert "pathmap OLD NEW" in refusal("-pathmap", "/old/s", "moved/s", "-source", "main", trace)
    for name in "square", "MPI_Send", "p.c":
        found = rows("-unit", "ticks", "-metrics", "e.time", "-pathmap", "/old", "moved",
                     "-source", name, trace)
        assert [(row["line"], row["name"], row["e.time"]) for row in found if row["name"]] == [
            ("1", "square", "5"), ("5", "main", "52"), ("7", "square", "10"),
            ("8", "square", "30"), ("8", "MPI_Send", "2")]
        assert list({row["line"]: row["source"] for row in found}.values()) == (
            PROGRAM.expandtabs().splitlines())
    text = display("-metrics", "calls", "-pathmap", "/old", "moved", "-source", "main", trace)
    assert "    1     7      int sum = square(argc);\n" in text
    assert "    1     8  <MPI_Send>\n" in text


def test_a_source_that_has_changed(trace):
    Path("p.c").write_text("int square(int x);\n")
    text = display("-source", "main", trace)
    assert "has changed" in text and "<main>" in text


def test_what_is_needed_is_said(trace):
    assert "executable FILE" in refusal("-pcs", trace)
    assert "executable FILE" in refusal("-disasm", "main", trace)
    assert "no source location" in refusal("-source", "f", flat_run("bare", {"f": [1]}))


@pytest.fixture
def addresses():
    """Builds ./p, and asks another tool than otfdisplay does where its functions are."""
    Path("p.c").write_text(PROGRAM)
    subprocess.run(["cc", "-g", "-o", "p", "p.c"], check=True)
    symbols = subprocess.run(["readelf", "-sW", "p"], check=True, text=True, capture_output=True)
    return {words[-1]: int(words[1], 16) for words in map(str.split, symbols.stdout.splitlines())
            if words[-1:] in (["main"], ["square"])}


@needs_tools
def test_pcs_disasm_and_soname(trace, addresses):
    assert ticks("e.time", "-executable", "p", "-name", "long:soname", "-pcs", trace) == [
        f"52;main <p>;{addresses['main']:#x}", f"45;square <p>;{addresses['square']:#x}",
        "3;MPI_Send;"]
    text = display("-executable", "p", "-disasm", "square", trace)
    assert text.index("45.0 ms") < text.index(f" {addresses['square']:x}:") < text.index(
        "p.c:3  return x * x;") < text.index("mul")
    assert f" {addresses['main']:x}:" not in text
    assert "has no function" in refusal("-executable", "p", "-disasm", "MPI_Send", trace)
    assert "cannot be read as a program" in refusal("-executable", "p.c", "-pcs", trace)


@needs_tools
@pytest.mark.parametrize("base", [0, 0x55d0c0de0000])
def test_addresses_get_names(addresses, base):
    trace = write_trace({1: call(1, 0, 9, call(2, 0, 2), call(3, 2, 3))},
                        {1: hex(base + addresses["main"]), 2: hex(base + addresses["square"]),
                         3: "0x7f0000000001"})
    assert lines("-executable", "p", "-metrics", "name", "-functions", trace) == [
        "main", "square", "0x7f0000000001"]

"""The PDF, read back as text."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support.needs import needs_latex
from support.paths import sample
from support.programs import run
from support.tiny_trace import call, receive, send, write_trace


def pdf_text(trace, *options, env=None):
    run("otfprofile", "--pdf", "-o", "report", *options, trace, env=env)
    return subprocess.run(["pdftotext", "-layout", "report.pdf", "-"], check=True,
                          capture_output=True, encoding="utf-8").stdout


def has_row(text, *cells):
    return re.search(r"\s+".join(map(re.escape, cells)) + r"(\s|$)", text)


@needs_latex
def test_awkward_names_come_back_and_nothing_litters():
    names = ["a_b%c", r"\input{x}", "^^41$#", "n&1", "operator~", "_ZN2ns5solveEi"]
    events = [event for i in range(1, 7) for event in call(i, 10 * i, 11 * i)]
    trace = write_trace({1: [*events, send(70, 2, 8)], 2: [*events, receive(71, 1, 8)]},
                        dict(enumerate(names, 1)), processes={1: "node_0 #1", 2: "50% R&D"},
                        stem="in/t")
    text = pdf_text(trace, "--nocsv", env={"SOURCE_DATE_EPOCH": "86400"})
    for name in [*names[:-1], "ns::solve", "node_0 #1 (id 1)", "50% R&D (id 2)", "1970-01-02"]:
        assert name in text
    assert sorted(os.listdir()) == ["in", "report.pdf", "report.tex"]


@needs_latex
def test_recursion_is_folded():
    tree = pdf_text(sample("recorded/vt-recursion")).split("The heaviest call paths")[1]
    assert has_row(tree, "fib", "1,973")
    assert has_row(tree, "is_even", "51")
    assert has_row(tree, "is_odd", "50")


@needs_latex
def test_message_sizes():
    text = pdf_text(sample("recorded/vt-masterworker"))
    assert "400 messages were sent" in text
    assert has_row(text, "1,024", "180", "45.0")
    assert has_row(text, "8,192", "40", "10.0")


def test_groups_are_runs_of_processes():
    trace = write_trace({process: call(1, 0, 10) for process in range(1, 11)}, {1: "main"})
    run("otfprofile", "--nopdf", "-g", "4", "-o", "report", trace)
    labels = set(re.findall(r"P(\d+) to P(\d+)", Path("report.tex").read_text()))
    assert labels == {("1", "3"), ("4", "6"), ("7", "8"), ("9", "10")}


@pytest.mark.parametrize("options, status", [((), 0), (("--pdf",), 1)])
def test_without_pdflatex(options, status, tmp_path):
    result = run("otfprofile", "-o", "report", *options, sample("cases/recursion"), status=status,
                 env={"PATH": str(tmp_path)})
    assert "pdflatex" in result.stderr
    assert not Path("report.pdf").exists()
    assert status or Path("report.tex").exists()


def test_a_deep_tree_reaches_its_leaf():
    events = []
    for function in range(20, 0, -1):
        events = call(function, 0, 10, events)
    run("otfprofile", "--nopdf", write_trace({1: events}, {i: f"level{i}" for i in range(1, 21)}))
    tree = Path("result.tex").read_text().split(r"\section{Call tree}")[1]
    chart, table = tree.split(" 16 levels.")
    assert "level16" in chart and "level17" not in chart and "level20" in table


def test_neighbouring_times_share_a_unit():
    trace = write_trace({1: call(1, 0, 600), 2: call(1, 0, 1800)}, {1: "main"})
    run("otfprofile", "--nopdf", trace)
    assert "main & 600 & 1,200 & 1,800 & 50.0" in Path("result.tex").read_text()

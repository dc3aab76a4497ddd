"""What the report says about clusters, and about the error of shrinking to them."""

import re
import subprocess
from pathlib import Path

import pytest

from support.clusters import timed_trace
from support.needs import needs_latex
from support.paths import sample
from support.programs import run

# Process 2 is the most typical of 1 to 4, whose means are 100 in f, 55 in g and 245 in MPI.
TIMES = {1: (85, 50, 265), 2: (100, 50, 250), 3: (109, 60, 231), 4: (106, 60, 234),
         5: (300, 55, 45)}


def summary(trace, *options):
    return " ".join(run("otfprofile", "--summary", "--notex", *options, trace).stdout.split())


def test_members_traits_and_error():
    trace = timed_trace(TIMES)
    text = summary(trace, "-c")
    assert "1 4 1-4 P2 (id 2) 0.33 times as long in f 2 " in text
    assert "2 1 5 P5 (id 5) 3.0 times as long in f 1 " in text
    sizes = [Path(f"t.{process}.events").stat().st_size for process in TIMES]
    saved = sizes[0] + sizes[2] + sizes[3]
    # g is estimated as 255 ms of 275, and MPI as 1045 of 1025: 40 ms in 2000, which cancel.
    assert f" 2 {saved} B {100 * saved / sum(sizes):.1f} % 2.0 % g 7.3 % 0.0 % " in text
    assert "other numbers" not in text and "--clusters" not in text


def test_the_tables_fit_80_columns():
    text = run("otfprofile", "--summary", "--notex", "-c", timed_trace(TIMES),
               env={"COLUMNS": "80"}).stdout
    assert "0.33 times as long in f" in text and "Worst function" in text
    assert max(map(len, text.splitlines())) <= 80


def test_functions_that_one_side_lacks():
    text = summary(timed_trace({1: [100], 2: [100], 3: [100], 4: [100, 70], 5: [0, 0, 1]}), "-c")
    assert "P4 (id 4) 70.0 ms in g, against none 1" in text
    assert "P5 (id 5) no time in f 1" in text


def alternatives(text):
    table = re.search(r"other numbers of clusters.*? sum (.*?) Trace health", text).group(1)
    return [(int(count), float(error)) for count, error in
            re.findall(r"(\d+) [\d,.]+ \w*B [\d.]+ % ([\d.]+) %", table)]


def test_other_counts_when_most_would_stay():
    # Sixteen pairs, each 100 ms from the next, and 2 ms wide.
    trace = timed_trace({i + 1: [100 * (i // 2 + 1) + i % 2 * 2] for i in range(32)})
    text = summary(trace, "-q", 0)
    assert "More than half of the processes would stay in a shrunk trace: 32 of 32." in text
    assert [count for count, _ in alternatives(text)] == [2, 4, 8, 16]
    assert alternatives(text)[-1][1] == round(100 * 32 / 27232, 1)
    assert "More than half" not in summary(trace, "-q", 0, "--clusters", 16)
    assert "17 of 32" in summary(trace, "-q", 0, "--clusters", 17)


def test_an_even_spread_is_one_loose_cluster():
    text = summary(timed_trace({i: [100 + 10 * i] for i in range(1, 41)}), "-c")
    # P20 and P21 are the nearest to the mean, and the noise is 9 ms.
    assert " 1 40 1-40 P20 (id 20) " in text
    assert "The clusters are loose" in text
    assert [count for count, _ in alternatives(text)] == [2, 4, 8, 16]


def test_long_lists_are_cut():
    text = summary(timed_trace({i: [100, 900 * (i % 2)] for i in range(1, 61)}), "-c")
    assert " 1 30 1,3,5,7,9,11,13,15,17,... P1 " in text


@pytest.mark.parametrize("groups, labels", [
    (16, ["Cluster 1 (id 1)", "Cluster 2 (ids 2-5,7-10)", "Cluster 3 (id 6)",
          "Cluster 4 (ids 11-12)"]),
    (3, ["Cluster 2 (ids 2-5,7-10)", "Cluster 4 (ids 11-12)", "2 other clusters"]),
    (1, ["4 clusters"])])
def test_the_charts_groups_are_the_clusters(groups, labels):
    run("otfprofile", "-c", "-g", groups, "--nopdf", sample("recorded/vt-masterworker"))
    text = re.sub(r"\\[A-Za-z]+|[{}]", "", Path("result.tex").read_text())
    found = re.findall(r"Cluster \d \(ids? [-\d,]+\)|\d (?:other )?clusters", text)
    assert list(dict.fromkeys(found)) == labels


@needs_latex
def test_pdf():
    run("otfprofile", "-c", "--pdf", timed_trace(TIMES, processes={5: "50% #_{5}"}))
    text = " ".join(subprocess.run(["pdftotext", "-layout", "result.pdf", "-"], check=True,
                                   capture_output=True, encoding="utf-8").stdout.split())
    assert "2 1 5 50% #_{5} (id 5) 3.0 times as long in f 1" in text
    assert "The functions that differ most" in text and "300 ms" in text
    assert "g 0.275 0.255 7.3" in text

"""The views of the report, and selection by phase."""

import json
from pathlib import Path

import pytest

from support import run, sample
from support.display import display, lines, refusal, rows, save, stepped_run, tables
from support.needs import needs_otf2
from support.paths import TRACES

VIEWS = ["-efficiency", "-waits", "-causes", "-critical-path", "-phases", "-findings"]


def uneven(stem="t", slow=100):
    """Five steps. Three processes take 60 ms, and wait for the fourth."""
    return stepped_run(stem, [{"solve": 60}] * 3 + [{"solve": slow}], steps=5)


def test_the_views_have_the_planted_figures():
    found = tables(*VIEWS, uneven())
    assert {row["metric"]: row["value"] for row in found["efficiencies"]}[
        "Load balance"] == pytest.approx(70)
    assert [(row["time"], row["count"]) for row in found["wait_patterns"]] == [(0.6, 15)]
    cause = found["wait_causes"][0]
    assert (cause["process"], cause["function"], cause["time"]) == ("P4 (id 4)", "solve", 0.6)
    assert (found["critical_functions"][0]["function"], found["critical_functions"][0]["time"]) == (
        "solve", 0.5)
    assert [row["iterations"] for row in found["phases"] if row["iterations"]] == [5]
    assert [row["time"] for row in found["iterations"]] == pytest.approx([0.1] * 5)
    assert "solve" in found["findings"][0]["sentence"]
    assert "wait_causes" not in tables("-waits", "t")
    assert "wait_places" not in tables("-causes", "t")


@pytest.mark.parametrize("name", [
    "vt-waits", "vt-openmp", pytest.param("sp-hybrid", marks=needs_otf2)])
def test_a_saved_profile_shows_what_its_trace_does(name):
    trace = sample(f"recorded/{name}")
    views = [word for format in ("text", "csv", "json") for word in ("-format", format, *VIEWS)]
    views += ["-ranks", 0, *VIEWS]
    label = trace.stem if trace.is_file() else trace.name
    assert display(*views, save(trace, label, "--explain")) == display(*views, trace)


def test_results_that_were_not_saved_are_not_recorded():
    plain = save(uneven())
    for view, option in ("-waits", "--waits"), ("-causes", "--waits"), ("-phases", "--phases"), (
            "-critical-path", "--waits"), ("-findings", "--explain"):
        text = display(view, plain)
        assert "not recorded" in text and option in text
    result = run("otfdisplay", "-format", "csv", "-waits", plain)
    assert result.stdout == "" and "not recorded" in result.stderr
    assert "70.0 %" in display("-efficiency", plain)
    assert "statistics but no events" in display("-waits", sample("recorded/vt-ring-stat-only"))


def test_profiles_of_the_first_release():
    stored = TRACES / "stored" / "0.1.0"
    text = display(*VIEWS, stored / "waits.json")
    assert "late sender" in text and "Delay costs" in text and text.count("not recorded") == 5
    assert "not recorded" in display("-efficiency", stored / "threads.json")


def test_a_spoilt_report_leaves_the_profile_readable():
    saved = json.loads(save(uneven(), "saved", "--waits").read_text())
    table = saved["report"]["sections"][0]["tables"][0]
    table["rows"].append([1] * (len(table["columns"]) + 1))
    for report in saved["report"], None:
        Path("bad.json").write_text(json.dumps({**saved, "report": report}))
        text = display("-functions", "-efficiency", "-causes", "bad.json")
        assert "solve" in text and "70.0 %" in text and "not recorded" in text


def test_side_by_side():
    runs = uneven("a"), save(uneven("b", slow=140), "b", "--explain")
    assert [(row["time:a"], row["time:b"]) for row in tables("-waits", *runs)["wait_patterns"]] == [
        (0.6, 1.2)]
    for mode, expected in ("delta", 0.2), ("ratio", 1.4):
        first = tables("-compare", mode, "-critical-path", *runs)["critical_functions"][0]
        assert (first["function"], first[f"time:b:{mode}"]) == ("solve", pytest.approx(expected))
    assert {row["input"] for row in rows("-findings", *runs)} == {"a", "b"}
    text = display("-compare", "on", "-waits", runs[0], save(runs[0], "plain"))
    assert "600 ms" in text and "plain: This is not recorded" in text


def test_rows_are_matched_by_name():
    first = stepped_run("a", [{"old": 30, "kept": 70}], steps=3)
    second = stepped_run("b", [{"kept": 10, "fresh": 50}], steps=3)
    found = tables("-compare", "delta", "-critical-path", first, second)["critical_functions"]
    assert [(row["function"], row["time:a"], round(row["time:b:delta"], 9)) for row in found] == [
        ("kept", 0.21, -0.18), ("fresh", None, 0.15), ("old", 0.09, -0.09)]


def test_settings_narrow_the_tables():
    trace = uneven()
    for source in trace, save(trace, "saved", "--waits"):
        assert tables("-ranks", 0, "-waits", source)["wait_patterns"][0]["time"] == 0.2
        assert [row["value"] for row in tables("-select", "1-3", "-efficiency", source)[
            "efficiencies"] if row["metric"] == "Load balance"] == [100]
        assert tables("-select", "1-3", "-causes", source)["wait_causes"] == []
        assert "whole run" in display("-select", "1-3", "-causes", source)
    assert tables("-ignore", "solve", "-critical-path", trace)["critical_functions"] == []
    assert len(tables("-limit", 2, "-phases", trace)["iterations"]) == 2


def test_phases_and_iterations_select_time_in_each_run():
    runs = uneven("a"), uneven("b", slow=140)
    solve = "-compare", "on", "-metrics", "calls:e.max", "-fsingle", "solve"
    assert lines("--iterations", "2:3", *solve, *runs) == ["8;8;0.2;0.28;solve;"]
    assert lines("--step", "solve", "--iterations", "5:", *solve, *runs) == ["4;4;0.1;0.14;solve;"]
    assert lines("--phase", "loop", "-metrics", "runtime", "-select", 1, "-processes", runs[0]) == [
        "0.5;P1"]
    assert lines("-iterations", 1, "-interval", "all", *solve, *runs) == lines(*solve, *runs)
    assert "did you mean 'solve'" in refusal("-step", "sovle", "-phases", runs[0])
    assert "need the trace" in refusal("-phase", "loop", "-functions", save(runs[0]))


@needs_otf2
def test_the_waits_of_threads_count_in_the_metric():
    """In each of five steps, three threads wait 60 ms for the fourth; and the four threads of each
    rank wait 10 + 20 + 30 ms for a critical section."""
    waits = {row["name"]: float(row["e.wait"])
             for row in rows("-metrics", "wait", "-functions", sample("recorded/sp-hybrid"))}
    assert sum(wait for name, wait in waits.items() if "critical" in name) == pytest.approx(
        0.6, rel=0.15)
    assert sum(wait for name, wait in waits.items() if "barrier" in name) > 0.9

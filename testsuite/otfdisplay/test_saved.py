"""Saved profiles: otfprofile writes them, and otfdisplay reads them."""

import json
import random
import re
from pathlib import Path

import pytest

from support import mktrace, mpi, run, sample
from support.display import display, flat_run, refusal, rows, save, small_run
from support.generator import TICKS_PER_SECOND
from support.needs import needs_mpi
from support.paths import SOURCE

VIEWS = ["-overview", "-functions", "-lines", "-groups", "-processes", "-messages"]
EVERYTHING = [*VIEWS, "-format", "csv", "-metrics", "ei.time:calls:ei.min:processes", *VIEWS,
              "-unit", "percent", "-format", "json", *VIEWS]


def table(saved, name):
    return [dict(zip(saved[name]["columns"], row, strict=True)) for row in saved[name]["rows"]]


def test_the_file_has_the_truth_in_ticks():
    generated = mktrace("-p", 3, "-n", 4)
    saved = json.loads(save(generated.master).read_text())
    assert (saved["format"], saved["version"]) == ("otfutils-profile", 1)
    assert table(saved, "trace")[0]["ticks_per_second"] == TICKS_PER_SECOND
    processes, functions, paths = (table(saved, key) for key in ("processes", "functions", "paths"))
    assert all(path["parent"] is None or path["parent"] < index for index, path in enumerate(paths))
    totals = {}
    for row in table(saved, "calls"):
        key = processes[row["process"]]["id"], functions[paths[row["path"]]["function"]]["name"]
        totals[key] = [total + row[column] for total, column in zip(
            totals.get(key, [0, 0, 0]), ("calls", "inclusive", "exclusive"))]
    assert totals == {(row.process, row.function): [row.calls, row.inclusive, row.exclusive]
                      for row in generated.truth}
    assert sum(row["sends"] for row in table(saved, "messages")) == 3 * 4
    tables = [own for section in saved["report"]["sections"] for own in section["tables"]]
    assert all(len(row) == len(own["columns"]) for own in tables for row in own["rows"])
    assert any(row[0] == "flux_limiter" for own in tables for row in own["rows"])


def test_the_manual_has_every_table_and_column():
    manual = (SOURCE / "doc" / "saved-profiles.md").read_text()
    saved = json.loads(save(small_run()).read_text())
    words = {*saved, *(column for part in saved.values() if isinstance(part, dict)
                       for column in part.get("columns", []))}
    assert {word for word in words if f"`{word}`" not in manual
            and f"`{re.sub('_(count|ticks)$', '', word)}`" not in manual} == set()


@pytest.mark.threaded
def test_bytes_do_not_depend_on_threads():
    trace = mktrace("-p", 6, "-n", 3, "-w", "waits").master
    assert len({save(trace, "saved", "--waits", "-j", jobs).read_bytes()
                for jobs in (1, 2, 5)}) == 1


@needs_mpi
def test_bytes_do_not_depend_on_ranks():
    trace = sample("recorded/vt-io-rusage")
    mpi.mpirun(3, "--json", "--waits", "--notex", "-o", "together", trace)
    assert Path("together.json").read_bytes() == save(trace, "alone", "--waits").read_bytes()


@pytest.mark.parametrize("name, more", [
    ("recorded/vt-io-rusage", ["-metrics", "ei.ru_utime", "-calltree"]),
    ("recorded/vt-pthreads", ["-select", "1", "-invert", "-callers-callees"]),
    ("recorded/vt-ring-killed", ["-format", "folded", "-calltree"]),
    ("recorded/vt-ring-stat-only", []), ("recorded/vt-user-markers", []),
    ("recorded/vt-collectives-rma", []), ("cases/big-time", []), ("cases/empty", []),
    ("cases/names-utf8", []), ("cases/same-name", []), ("cases/no-resolution", [])])
def test_output_is_the_same_as_from_the_trace(name, more):
    first, second = (run("otfdisplay", *EVERYTHING, *more, source, status=(0, 2))
                     for source in (sample(name), save(sample(name))))
    assert first == second


def test_any_bytes_of_a_name_come_back():
    trace = flat_run("t", {"a\udcff": [2], "a\udcfe": [1], "</script>\\": [3]})
    saved = save(trace)
    assert "</" not in saved.read_text(encoding="utf-8")
    assert display(*EVERYTHING, saved) == display(*EVERYTHING, trace)


def test_other_spellings_are_read():
    saved = save(small_run())
    expected = display("-functions", saved)
    data = json.loads(saved.read_text())
    data["later"] = 1
    data["calls"] = {"columns": ["later", *data["calls"]["columns"][::-1]],
                     "rows": [[0, *row[::-1]] for row in data["calls"]["rows"]]}
    Path("baseline").write_text(json.dumps(data, indent=1, sort_keys=True), newline="\r\n")
    Path("marked.json").write_text("\ufeff" + saved.read_text())
    assert display("-functions", "baseline") == display("-functions", "marked.json") == expected
    assert display("-functions", "/dev/stdin", stdin=saved.read_text()) == expected


def test_an_interval_is_refused():
    assert "'interval' needs the trace" in refusal("-interval", ":1", save(small_run()))


def test_cut_foreign_and_newer_files():
    text = save(small_run()).read_text()
    for content, complaint in [
        ("", "cut short"), (text[:20], "cut short"), (text[:-3], "cut short"),
        ('{"traceEvents": []}', "not a profile"), ("[1]", "not a profile"),
        ("text", "not a profile"), (text + text, "not valid JSON"),
        (text.replace('"rows":[', '"rows":[,', 1), "not valid JSON"),
        (text.replace("\n[0,1,", "\n[0,\0\0", 1), "not valid JSON"),
        (text.replace("\n[0,0,1,", "\n[0,0,", 1), "does not fit its columns"),
        (text.replace("\n[0,0,1,", "\n[0,77,1,", 1), "impossible 'path'"),
        (text.replace('"version":1', '"version":2'), "version 2"),
        (text.replace('"paths"', '"ways"'), "lacks the table 'paths'"),
        (text.replace('"exclusive"', '"own"'), "lacks the column 'exclusive'"),
    ]:
        Path("bad.json").write_text(content)
        assert re.search(f"bad.json: .*{complaint}", refusal("-functions", "bad.json"))


@pytest.mark.parametrize("name, row, column, value", [
    ("calls", 0, "path", 99), ("calls", 0, "path", 1), ("calls", 0, "process", 1),
    ("calls", 1, "calls", -1), ("calls", 1, "inclusive", 1.5),
    ("calls", 1, "calls", 2**64), ("calls", 1, "exclusive", 10**40),
    ("processes", 0, "parent", 0),
    ("functions", 0, "group", None), ("functions", 0, "role", "?"), ("functions", 0, "name", 1),
    ("trace", 0, "ticks_per_second", 0)])
def test_impossible_values(name, row, column, value):
    saved = json.loads(save(small_run()).read_text())
    saved[name]["rows"][row][saved[name]["columns"].index(column)] = value
    Path("bad.json").write_text(json.dumps(saved))
    assert "damaged" in refusal("-functions", "bad.json")


@pytest.mark.parametrize("name, column, bound", [
    ("calls", "exclusive", "inclusive"), ("lifetimes", "work_begin", "work_end")])
def test_a_profile_that_contradicts_itself(name, column, bound):
    saved = json.loads(save(small_run()).read_text())
    row, columns = saved[name]["rows"][1], saved[name]["columns"]
    row[columns.index(column)] = row[columns.index(bound)] + 1
    Path("bad.json").write_text(json.dumps(saved))
    assert f"row 1 of '{name}', '{column}' is above '{bound}'" in refusal("-functions", "bad.json")


def test_long_numbers_where_they_may_stand():
    name = f'\\"{2**64},'
    saved = json.loads(save(flat_run("t", {"f": [2]})).read_text())
    saved["later"] = [2**70, -2**70, 1e300, "LONG"]
    for row in saved["functions"]["rows"]:
        row[saved["functions"]["columns"].index("name")] = name
    saved["calls"]["rows"][1][saved["calls"]["columns"].index("calls")] = 2**64 - 1
    Path("long.json").write_text(json.dumps(saved).replace('"LONG"', f"{2**70}.{2**70}e-1"))
    assert {"calls": str(2**64 - 1), "name": name} in rows("-metrics", "calls", "-functions",
                                                           "long.json")


def test_a_call_path_twice():
    saved = json.loads(save(small_run()).read_text())
    paths = saved["paths"]["rows"]
    paths.append(paths[-1])
    Path("bad.json").write_text(json.dumps(saved))
    assert f"row {len(paths) - 1} of 'paths'" in refusal("-functions", "bad.json")


def test_no_changed_number_crashes():
    text = save(small_run(), "saved", "--waits").read_text()
    numbers = list(re.finditer(r"\b\d+\b|null", text[:text.index('"report"')]))
    chance = random.Random(1)
    for number in chance.sample(numbers, 60):
        value = chance.choice(["0", "1", "3", "null", str(2**32 - 1), str(2**64 - 2)])
        Path("bad.json").write_text(text[:number.start()] + value + text[number.end():])
        display(*VIEWS, "-metrics", "i.wait", "-calltree", "-callers-callees", "bad.json",
                status=(0, 1))

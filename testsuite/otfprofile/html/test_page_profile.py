"""Every setting of the function profile, against the CSV of vt-masterworker."""

from math import isnan, nan

import pytest

from support import LegacyCsv, call, sample, write_trace
from support.page import write_page

MEASURES = ["self", "total", "calls", "self-call", "total-call", "processes", "self-process",
            "total-process"]
ALL_COLUMNS = f"text={','.join(MEASURES)}&expand=all"
ROW = """{
    id: e.id, level: +e.ariaLevel, name: e.querySelector(".name span:last-child").textContent,
    ...Object.fromEntries([...e.querySelectorAll("[data-measure]")].map(cell => [
        cell.dataset.measure, cell.textContent])),
    bars: Object.fromEntries([...e.querySelectorAll(".meter > span")].map(bar => [
        bar.closest("td").dataset.measure, parseFloat(bar.style.width) / 100])),
}"""


def rows(page, level=None):
    return [row for row in page.each("#profile tbody tr:not(.more)", ROW)
            if level in (None, row["level"])]


def names(page, level=None):
    return [row["name"] for row in rows(page, level)]


def row_of(page, name):
    [row] = [row for row in rows(page) if row["name"] == name]
    return row


def number(text):
    return float(text.replace(",", ""))


def shows(text, value):
    """Whether TEXT is VALUE to its last digit. The CSV has nine digits."""
    if isnan(value) or not text:
        return isnan(value) and not text
    last_place = 10.0 ** -len(text.partition(".")[2])
    if text.startswith("<"):
        return 0 < value < last_place
    return abs(number(text) - value) <= last_place / 2 + value * 1e-8


def expected(csv, function, processes=None):
    own = [figures for (process, name), figures in csv.functions.items()
           if name == function and (processes is None or process in processes)]
    calls, exclusive, inclusive = map(sum, zip(*own))
    return dict(zip(MEASURES, [
        exclusive, inclusive, calls, exclusive / calls if calls else nan,
        inclusive / calls if calls else nan, len(own), exclusive / len(own), inclusive / len(own)]))


def check(row, figures):
    assert {key: (row[key], value) for key, value in figures.items()
            if not shows(row[key], value)} == {}, row["name"]


def test_flat_with_every_column(page, csv):
    page.go("view=profile&panel=columns")
    assert page.each("#profile th") == [
        "Name", "Time Self (s)", "Time Total (s)", "#Calls", "Time Self per Call (s)"]
    assert list(rows(page)[0]["bars"]) == MEASURES[:4]
    page.click(*(f"#text-{measure}" for measure in MEASURES[4:]))
    assert sorted(names(page, 2)) == sorted({function for _, function in csv.functions})
    for row in rows(page, 2):
        check(row, expected(csv, row["name"]))
    mpi = [figures for (_, name), figures in csv.functions.items() if name.startswith("MPI_")]
    check(row_of(page, "MPI"), {"calls": sum(own[0] for own in mpi), "processes": 12,
                                "self": sum(own[1] for own in mpi)})
    # All of the group's other functions are called by main, and must not count again.
    check(row_of(page, "Application"), {"total": expected(csv, "main")["total"]})


def test_text_and_bar_switch_apart(page):
    page.go("view=profile&panel=columns&text=&bars=")
    for measure in MEASURES:
        page.click(f"#bars-{measure}")
        row = rows(page)[0]
        assert list(row["bars"]) == [measure] and row[measure] == ""
        page.click(f"#text-{measure}", f"#bars-{measure}")
        row = rows(page)[0]
        assert not row["bars"] and [key for key in MEASURES if row.get(key)] == [measure]
        page.click(f"#text-{measure}")


def test_per_process_and_load_balance(page, csv):
    page.go(f"view=profile&{ALL_COLUMNS}&bars=")
    for mode, outer, inner in ("process", 1, 3), ("balance", 1, 2):
        page.click(f"#mode-{mode}")
        seen = set()
        for row in rows(page):
            if row["level"] == outer:
                above = row["name"]
            elif row["level"] == inner:
                process, function = (above, row["name"])[::1 if mode == "process" else -1]
                process = process.partition(" (id")[0]
                check(row, expected(csv, function, [process]))
                seen.add((process, function))
        assert seen == set(csv.functions)


def test_call_tree_and_units(browser):
    """A tick is a millisecond, and the interval is 1,000 of them."""
    trace = write_trace({
        1: call(1, 0, 1000, call(2, 100, 400, call(2, 200, 300)), call(3, 500, 700)),
        2: call(1, 0, 800, call(3, 100, 200, call(2, 120, 160)), call(3, 300, 600)),
        3: call(1, 0, 100),
    }, {1: "main", 2: "f", 3: "g"})
    browser.open(write_page(trace), f"view=profile&{ALL_COLUMNS}")
    browser.click("#mode-tree", "#unit-ticks")
    assert [(row["level"], row["name"], *(number(row[key]) for key in MEASURES[:3]))
            for row in rows(browser)] == [
        (1, "main", 1000, 1900, 3), (2, "g", 560, 600, 3), (3, "f", 40, 40, 1),
        (2, "f", 200, 300, 1), (3, "f", 100, 100, 1)]

    browser.click("#mode-flat")
    check(row_of(browser, "f"), dict(zip(MEASURES, [340, 340, 3, 340 / 3, 340 / 3, 2, 170, 170])))
    browser.click("#unit-seconds")
    check(row_of(browser, "g"), dict(zip(MEASURES, [.56, .6, 3, .56 / 3, .2, 2, .28, .3])))
    browser.click("#unit-percent")
    check(row_of(browser, "g"), dict(zip(MEASURES, [56 / 3, 20, 3, 56 / 3, 20, 2, 28, 30])))
    browser.click("#mode-process")
    assert [number(row["total"]) for row in rows(browser, 1)] == [100, 80, 10]


def test_time_without_calls_has_no_time_per_call(browser):
    browser.open(write_page(sample("recorded/vt-masterworker"), "--time", "0.7:0.9"),
                 f"view=profile&{ALL_COLUMNS}")
    csv = LegacyCsv("result.csv")
    assert row_of(browser, "main")["self-call"] == ""
    for row in rows(browser, 2):
        check(row, expected(csv, row["name"]))


def test_bar_scales(page, csv):
    def bar(name):
        return row_of(page, name)["bars"]["self-call"]

    def per_call(name):
        return expected(csv, name)["self-call"]

    page.go("view=profile&panel=columns")
    assert page.one("#scale-visible", "e.checked")
    assert bar("MPI_Init") == 1
    page.click("#" + row_of(page, "MPI")["id"])
    assert "MPI_Init" not in names(page)
    most = max(number(row["self-call"]) for row in rows(page))
    assert bar("compute") == pytest.approx(per_call("compute") / most, abs=1e-4)
    page.click("#scale-all")
    assert bar("compute") == pytest.approx(per_call("compute") / per_call("MPI_Init"), abs=1e-4)
    page.click("#scale-siblings")
    assert bar("compute") == bar("MPI") == 1
    assert bar("unpack") == pytest.approx(per_call("unpack") / per_call("compute"), abs=1e-4)


def test_sorting_and_searching(page):
    def column(key):
        return [number(row[key]) for row in rows(page, 2)]

    page.go("view=profile")
    page.type("#search", "mpi_")
    assert len(names(page, 2)) > 5 and all(name.startswith("MPI_") for name in names(page, 2))
    assert column("self") == sorted(column("self"), reverse=True)
    page.click("#sort-calls")
    assert column("calls") == sorted(column("calls"), reverse=True)
    page.click("#sort-calls")
    assert column("calls") == sorted(column("calls"))
    page.click("#sort-name")
    assert names(page, 2) == sorted(names(page, 2), key=str.lower)

    page.click("#mode-tree", "#collapse-all")
    page.type("#search", "WRITE_bl")
    assert names(page) == ["main", "writer_step", "write_block"]
    page.type("#search", "nowhere")
    assert page.one(".nothing") == "No name matches the search."


def test_choice_of_processes(page, csv):
    def check_compute(*ranks):
        check(row_of(page, "compute"), expected(csv, "compute", [f"Process {r}" for r in ranks]))

    page.go(f"view=profile&{ALL_COLUMNS}")
    page.click("#panel-processes", "#select-none")
    assert page.one(".nothing") == "No process is chosen."
    page.click("#process-6", "#process-2")
    check_compute(1, 5)
    page.click("#invert-all")
    check_compute(2, 3, 4, 6, 7, 8, 9)
    assert page.one("#process-ids", "e.value") == "1,3-5,7-12"
    page.click("#choice")
    check_compute(*range(12))
    page.click("#choice")
    check_compute(2, 3, 4, 6, 7, 8, 9)
    page.type("#process-ids", "6, 9-10")
    page.press("Enter")
    check_compute(5, 8, 9)

    narrowed = page.evaluate("location.hash.slice(1)")
    for view in "overview", "flame", "map", "messages":
        page.go(f"view={view}")
        page.settle()
        whole = page.one("#content")
        page.go(narrowed.replace("view=profile", f"view={view}"))
        page.settle()
        assert page.one("#content") == whole
    page.go(narrowed)
    page.click("#select-all")
    check_compute(*range(12))


def test_pies(page, csv):
    page.go("view=profile&processes=5-6")
    page.click("#mode-pies")
    assert page.each(".pie strong") == ["Process 4 (id 5)", "Process 5 (id 6)"]
    assert not page.each(".legend")
    own = {name: figures[1] for (process, name), figures in csv.functions.items()
           if process == "Process 5"}
    mpi = sum(seconds for name, seconds in own.items() if name.startswith("MPI_"))
    assert page.each("#pie-6 figcaption div")[0:2] == [
        f"MPI{1000 * mpi:.0f} ms",
        f"Application{1000 * (own['main'] + own['compute'] + own['unpack']):.0f} ms"]
    covered = page.each("#pie-6 path", """[...Array(1000).keys()].filter(step => e.isPointInFill(
        new DOMPoint(Math.sin(step * Math.PI / 500) / 2, Math.cos(step * Math.PI / 500) / 2)))
        .length / 1000""")
    run_time = float(page.one("#pie-6", "WHOLE.interval / WHOLE.ticksPerSecond"))
    assert covered[0] == pytest.approx(mpi / run_time, abs=0.003)

    page.click("#pies-legend")
    assert page.each(".legend li") == ["MPI", "Application", "VT_API", "Outside calls"]
    assert page.each(".pie") == ["5", "6"]


def test_keyboard(page):
    def focused():
        return page.one("#profile tr:focus .name span:last-child")

    page.go("view=profile")
    page.one("#mode-flat", "e.focus()")
    page.press("ArrowRight", "ArrowRight", "ArrowRight")
    assert page.one("#mode-tree", "e.checked && e === document.activeElement")
    page.one("#sort-self-call", "e.focus()")
    page.press("Tab")
    assert focused() == "main"
    page.press("ArrowLeft")
    assert names(page) == ["main"]
    page.press("ArrowRight", "ArrowRight", "ArrowDown")
    assert focused() == names(page)[2]
    page.press("End")
    assert focused() == names(page)[-1]
    page.press("Home", "Enter")
    assert names(page) == ["main"] and focused() == "main"


def test_long_lists_and_deep_trees_unfold(browser):
    events = [event for f in range(1, 41) for event in call(f, 100 * f, 100 * f + f)]
    browser.open(write_page(write_trace({1: events}, {f: f"f{f}" for f in range(1, 41)})),
                 "view=profile")
    assert len(names(browser, 2)) == 24 and browser.one(".more") == "Show the rest (16)"
    browser.click(".more")
    assert names(browser, 2) == [f"f{f}" for f in range(40, 0, -1)]

    browser.open(write_page(sample("recorded/vt-recursion")),
                 "view=profile&mode=tree&text=calls&bars=&search=descend")
    assert len(names(browser)) == 300
    browser.click("#more-rows")
    assert rows(browser)[-1]["level"] == 600


def test_a_link_shows_the_same_view(page, masterworker):
    page.go("view=profile")
    page.click("#mode-process", "#unit-percent", "#panel-processes", "#process-1", "#sort-calls",
               "#panel-columns", "#bars-total", "#text-processes", "#scale-siblings", "#row-p4",
               "#theme-dark")
    shown = rows(page), page.each("input:checked", "e.id")
    page.open(masterworker, page.evaluate("location.hash.slice(1)"))
    assert (rows(page), page.each("input:checked", "e.id")) == shown
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"

"""The page on all kinds of trace, window and language."""

import re
from pathlib import Path

import pytest

from support import call, mktrace, sample, send, write_trace
from support.page import page_data, replace_page_data, write_page
from support.timeline import APPLICATION_BLUE, lane_pixels

MODES = ["process", "balance", "tree", "pies", "pies&pies=legend", "flat&panel=columns",
         "flat&panel=processes"]
# Returns what EXPRESSION gives for each view. One call for all is much the quickest.
TOUR = """(async () => {
    const views = [...document.querySelectorAll("nav a")].map(link => link.dataset.view);
    const results = {};
    for (const view of [...views, ...%r.map(mode => "profile&mode=" + mode)]) {
        await new Promise(done => {
            addEventListener("hashchange", done, {once: true});
            location.hash = "view=" + view;
        });
        results[view] = %s;
    }
    return results;
})()"""


def tour(browser, expression='document.getElementById("content").textContent'):
    return browser.evaluate(TOUR % (MODES, expression))


@pytest.mark.parametrize("name, options", [
    ("cases/empty", []), ("cases/big-time", []), ("cases/matrix-threads", []),
    ("recorded/vt-ring-stat-only", []), ("recorded/vt-ring-a", ["--time", "99:"]),
    ("recorded/vt-io-rusage", []),
])
def test_every_view_draws(browser, name, options):
    browser.open(write_page(sample(name), *options, status=(0, 2)))
    for view, drawing in tour(browser, 'document.getElementById("content").innerHTML').items():
        assert drawing and not re.search(r"NaN|undefined|Infinity|\bnull\b|\[object", drawing), view


def test_damage_is_the_first_finding(browser):
    browser.open(write_page(sample("cases/garbage-line"), status=2))
    assert "damaged" in browser.each(".findings p")[0]
    browser.click(".findings li:first-child a")
    assert re.search(r"\.events:\d+: ", browser.one("#health:focus"))


def test_nonsense_in_the_address_is_harmless(page):
    for view in "overview", "profile", "flame", "map", "messages", "constructor":
        page.go(f"view={view}&mode=x&unit=__proto__&sort=%&time=9:x:1&zoom=1e9&rows=-1&text=x"
                "&window=1e400:x&call=1:x:__&stacks=x,1&counter=-1&find=(&pairs=x&hide=,"
                "&processes=1-,x,2&colour0=red;x&colour1=url(x)&flip=,,&theme=1")
        drawing = page.one("#content", "e.innerHTML")
        assert drawing and not re.search(r"NaN|undefined|url\(|red;", drawing)


def test_names_stay_text(browser):
    name, unclosed = "</script><img src=x>", "<!--<script>&amp;$& %s \u2028"
    trace = write_trace(
        {1: call(1, 0, 90, call(2, 5, 50), call(3, 50, 60), send(70, 2, 8)), 2: call(1, 0, 70)},
        {2: unclosed, 3: "bad\udcff\x1b"}, processes={1: name}, stem="<img src=y>",
        definitions=[f'DFG3NM"{name}"', f'DF1G3NM"{name}"'])
    browser.open(write_page(trace))
    assert browser.evaluate("document.title").startswith("<img src=y>.otf")
    assert browser.each("#top .name") == [name, unclosed, "bad\ufffd\\x1b"]
    views = tour(browser, """[document.images.length, document.scripts.length,
        document.getElementById("content").textContent]""")
    assert all(view[:2] == [0, 2] for view in views.values())
    assert all(name in views[view][2] for view in ("profile", "flame", "timeline", "messages"))
    assert [address.partition("#")[0] for address in browser.requests] == [
        Path("result.html").resolve().as_uri()]


def test_top_functions_have_their_full_names(browser):
    name = f"void solver::apply<{', '.join(['std::vector<double>'] * 30)}>(int)"
    browser.emulate(width=360)
    browser.open(write_page(write_trace({1: call(1, 0, 10)}, {1: name})))
    assert browser.one("#top .name") == name
    assert browser.evaluate("document.documentElement.scrollWidth") == 360


def test_top_functions_of_one_name_can_be_told_apart(browser):
    names = {1: "init", 2: "init", 3: "void f(int)", 4: "void f(int)"}
    events = [event for f in names for event in call(f, 10 * f, 10 * f + 9 - f)]
    browser.open(write_page(write_trace({1: events}, names)))
    shown = browser.each("#top .name")
    assert len(set(shown)) == 4 and all(name in text for name, text in zip(names.values(), shown))


def test_top_functions_have_the_shares_of_the_report(browser):
    """Only MPI was traced, and MPI_Barrier takes a tenth of the run."""
    browser.open(write_page(sample("cases/page-shares")))
    assert browser.one("#top tbody tr:first-child .name") == "MPI_Barrier"
    assert browser.one("#top tbody tr:first-child .with-meter") == "10.0"


def test_every_table_and_chart_of_the_report_fits_a_phone(browser):
    trace = mktrace("-p", 8, "-n", 60, "-x", 20).master
    page = write_page(trace, "--cluster", "--disp", "--waits")
    browser.emulate(width=360)
    browser.open(page)
    views = tour(browser, """({
        width: document.documentElement.scrollWidth,
        titles: [...document.querySelectorAll(".card h2")].map(title => title.textContent),
        charts: [...document.querySelectorAll(".chart:has(.bar, .box, canvas)")]
            .map(chart => chart.dataset.kind),
    })""")
    assert {"clusters", "irregular", "waits", "efficiency"} <= set(views)
    assert {view["width"] for view in views.values()} == {360}
    assert {kind for view in views.values() for kind in view["charts"]} == {
        "bars", "range_bars", "box_plot", "heat_map", "histogram", "tree"}
    for section in page_data(page)["report"]["sections"]:
        titles = [table["title"] for table in section["tables"] if not table.get("summary_only")]
        assert [title for title in views[section["key"]]["titles"] if title in titles] == titles


def test_report_charts_and_tables_show_the_csv(page, csv):
    page.go("view=messages")
    card = '[id="messages.message_counts"]'
    sent = [row[0] for row in csv.messages.values()]
    widths = page.each(f"{card} .lane:nth-last-child(2) .bar", "parseFloat(e.style.width)")
    assert [width / widths[0] for width in widths] == pytest.approx(
        [count / sent[0] for count in sent if count], abs=1e-3)
    page.click(f"{card} input", '[id="messages.message_counts-sent"]')
    assert [int(text or 0) for text in page.each(f"{card} td:nth-child(3)")] == sorted(
        sent, reverse=True)


def test_many_processes_are_grouped_around_the_outliers(browser):
    count, slow, idle = 4096, 2345, 77
    work = {process: 100 + process % 7 for process in range(1, count + 1)} | {slow: 300, idle: 5}
    trace = write_trace({process: call(1, 0, 400, call(2, 0, own), call(3, own, 400))
                         for process, own in work.items()},
                        {1: "main", 2: "solve", 3: "MPI_Barrier"})
    page = write_page(trace)
    assert page.stat().st_size <= 10_000_000
    browser.open(page, "view=profile")
    assert browser.one(".notice") == (
        "To fit the page, 4,096 processes are shown in groups of up to 4. "
        "The groups leave out 2 outliers, which are shown on their own.")
    browser.click("#panel-processes")
    assert {"P77 (id 77)", "P2345 (id 2345)"} <= set(browser.each("#process-list span"))

    browser.go("view=timeline&window=0:0.4")
    assert len(browser.each(".row-label")) < 50 and not browser.each("#timeline-missing")
    for process in slow, idle, count:
        browser.one("#timeline-rows", f"e.scrollTop = e.scrollHeight * {(process - 3) / count}")
        browser.wait_for(f'document.getElementById("timeline-row-{process}")')
        colours = lane_pixels(browser, process)
        assert colours.count(APPLICATION_BLUE) / len(colours) == pytest.approx(
            work[process] / 400, abs=0.005)

    for processes, chosen in ("", work), ("&processes=2-6,2345", [*range(1, 9), slow]):
        browser.go(f"view=profile&unit=ticks&text=self,processes&bars=&search=solve{processes}")
        assert "groups of up to 4" in browser.one(".notice")
        assert browser.each("#profile tr:last-child .figure") == [
            f"{sum(work[process] for process in chosen):,}", f"{len(chosen):,}"]


def test_every_text_can_be_translated(browser):
    """With all of the data's words in capitals, any small letter is an untranslated text."""
    def capitals(value, key=""):
        if isinstance(value, dict):
            return {name: capitals(member, name) for name, member in value.items()}
        if isinstance(value, list):
            return [capitals(member) for member in value]
        if isinstance(value, str) and key not in ("key", "chart", "section", "edges", "links"):
            return value.upper().replace("%S", "%s")
        return value

    page = write_page(sample("recorded/vt-ring-a"))
    data = capitals(page_data(page)) | {"point": ",", "separator": "."}
    data["texts"]["%s of %s"] = "%2$s, OF WHICH %1$s"
    replace_page_data(page, data)
    browser.open(page, "view=profile&processes=1-3")
    assert browser.one("#panel-processes small") == "8, OF WHICH 3"
    figures = browser.each(".figure")
    assert all(re.fullmatch(r"<?\d{1,3}(\.\d{3})*(,\d+)?", text) for text in figures) and figures
    views = tour(browser, """[...document.querySelectorAll("aside, main, [aria-label], [title]")]
        .map(e => [e.textContent, e.ariaLabel, e.title]).join()""")
    for view, text in views.items():
        assert not re.findall(r"[a-z]{3,}", text.replace("otfutils", "")), view

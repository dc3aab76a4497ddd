"""The page as a newcomer uses it: searching, going back, printing, by keyboard and on a phone."""

import re
from pathlib import Path

import pytest

from support import call, mktrace, run, sample, send, write_trace
from support.needs import tool
from support.page import page_data, write_page

LONG_NAME = "std::set<int, std::less<int>, std::allocator<int> >::find(int const&) const"


@pytest.fixture
def cxx(browser):
    """Of 1 s after start-up, std::set::find takes 78 ms, all within "assemble"."""
    names = {1: "main", 2: "assemble", 3: LONG_NAME, 4: "solve", 5: "MPI_Init", 6: "tiny"}
    events = call(1, 0, 150_000, call(5, 0, 50_000),
                  call(2, 50_000, 90_000, call(3, 60_000, 67_800)),
                  call(4, 90_000, 150_000, call(6, 90_000, 90_001)))
    browser.open(write_page(write_trace({1: events}, names, resolution=100_000)))
    return browser


def lit_boxes(browser):
    return browser.each("#flame .box:not(.faint)", 'e.ariaLabel.split(", ")[0]')


def test_the_flame_graph_finds_the_names_that_it_shows(cxx):
    def search(text):
        cxx.type("#highlight", text)
        return cxx.each("#flame .note")[0]

    cxx.go("view=flame")
    assert "std::set::find" in lit_boxes(cxx)
    for text in "std::set::find", "std::less":
        assert search(text) == "The calls that match take 7.8 % of the time in calls."
        assert lit_boxes(cxx) == ["std::set::find"]
    assert search("nowhere") == "No name matches the search." and not lit_boxes(cxx)
    assert search("MPI_Init").startswith("The calls that match are in start-up.")
    assert "too narrow" in search("tiny")
    cxx.click('.box[aria-label^="solve"]')
    assert search("find").endswith("They are outside the part that you have zoomed into.")


def test_what_does_not_follow_an_interval_says_so(page):
    assert not page.each(".whole")
    page.drag(page.point("#time-chart", 0.3), page.point("#time-chart", 0.6))
    marked = dict(page.each(".card", '[e.querySelector("h2").firstChild.data, '
                            'e.querySelectorAll(".whole").length]'))
    assert marked.pop("Function groups over time") == 0 and set(marked.values()) == {1}
    assert page.one("#top .whole") == "whole run"
    option = page.one("#time-option")
    for view in "profile", "flame", "messages", "efficiency":
        page.click(f"#view-{view}")
        page.wait_for(f'document.querySelector("#view-{view}[aria-current=page]")')
        assert page.one("#scope").startswith("This view shows the whole run.")
        assert page.one("#scope-option") == option and page.each(".card .whole")
    page.click("#scope-clear")
    assert not page.each(".whole, #scope")


def printed_colours(browser):
    """The colours on the first page, each with its share of the paper."""
    browser.print("page.pdf")
    run(tool("pdftoppm"), "-r", 50, "-singlefile", "page.pdf", "page")
    pixels = Path("page.ppm").read_bytes().split(b"\n", 3)[3]
    colours = list(zip(pixels[0::3], pixels[1::3], pixels[2::3]))
    return lambda test: sum(map(test, colours)) / len(colours)


def test_printing(page):
    page.go("view=map&theme=dark")
    share = printed_colours(page)
    assert share(lambda rgb: rgb[0] > 190 and 70 < rgb[1] < 130 and rgb[2] < 50) > 0.03
    page.go("view=messages&theme=dark")
    share = printed_colours(page)
    assert share(lambda rgb: rgb[2] - rgb[0] > 60) > 0.005
    assert share(lambda rgb: min(rgb) > 220) > 0.7
    text = run(tool("pdftotext"), "page.pdf", "-").stdout
    assert "Busiest pairs" in text and not re.search("Logarithmic|Colours|Show the numbers", text)
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"

    page.emulate(width=700, medium="print")
    columns = "self,total,calls,self-call,total-call,processes,self-process,total-process"
    for view in [*page.each("nav a", "e.dataset.view"), f"profile&text={columns}&panel=columns"]:
        page.go(f"view={view}&theme=dark")
        assert page.one("h1", "getComputedStyle(e).color") == "rgb(23, 28, 38)"
        assert max(page.each("main, table", "e.getBoundingClientRect().right")) <= 700, view
        assert not any(page.each("input, select, .button", "e.offsetWidth")), view


def test_back_zooms_the_flame_graph_out(cxx):
    cxx.go("view=flame")
    cxx.click('.box[aria-label^="assemble"]', '.box[aria-label^="std::set"]')
    assert lit_boxes(cxx) == ["std::set::find"]
    cxx.back()
    assert lit_boxes(cxx) == ["assemble", "std::set::find"]
    cxx.back()
    assert "solve" in lit_boxes(cxx) and cxx.one("h1") == "Flame graph"


def test_back_from_a_section_keeps_the_place_and_the_theme(page, masterworker):
    page.open(masterworker)
    place = page.evaluate("""(() => {
        const link = [...document.querySelectorAll(".card header a")].pop();
        link.scrollIntoView({block: "center"});
        link.click();
        return scrollY;
    })()""")
    page.wait_for('document.querySelector("h1").textContent !== "Overview"')
    assert place > 300 and page.evaluate("scrollY") == 0
    page.click("#theme-dark")
    page.back()
    assert page.one("h1") == "Overview" and page.evaluate("scrollY") == place
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    assert page.one("#theme-dark", "e.checked")


@pytest.mark.parametrize("typed, chosen, message", [
    ("4-1", 12, "'4-1' is neither a decimal id from 1 nor an ascending range such as 2-5. "
     "All processes are shown."),
    ("99", 12, "None of the chosen processes is in this trace, whose ids are 1-12. "
     "All processes are shown."),
    ("0", 12, "There is no id 0: rank 0 has the id 1. All processes are shown."),
    ("1-4,77", 4, "There is no process with the id 77. The others are shown."),
    ("-3 7;9", 5, None),
])
def test_a_list_of_processes_applies_as_typed_or_gets_a_message(page, typed, chosen, message):
    page.go("view=profile&panel=processes")
    page.one("#process-ids", "e.focus()")
    for letter in typed:
        page.send("Input.insertText", text=letter)
    assert page.one("#process-ids", "e.value") == typed
    assert page.one("#panel-processes small") == f"{chosen} of 12"
    assert page.each(".problem") == ([message] if message else [])


@pytest.mark.parametrize("view, selector", [
    ("profile", "#row-f2"), ("flame", '.box[aria-label^="std::set"]'),
    ("functions", '[id="functions.by_time"] [data-shortened]')])
def test_a_full_name_by_keyboard(cxx, view, selector):
    cxx.go(f"view={view}")
    cxx.press("Tab")
    cxx.one(selector, "e.focus()")
    assert cxx.one("#tooltip:not([hidden]) strong") == LONG_NAME
    cxx.copy()
    assert cxx.paste().splitlines()[0] == LONG_NAME


def test_a_full_name_by_touch(cxx):
    cxx.go("view=profile")
    cxx.touch([cxx.point("#row-f2 .name")])
    cxx.settle()
    assert cxx.one("#tooltip:not([hidden]) strong") == LONG_NAME
    cxx.touch([cxx.point("#tooltip-copy")])
    cxx.wait_for("String(getSelection())")
    assert cxx.paste() == LONG_NAME
    cxx.go("view=flame")
    cxx.touch([cxx.point('.box[aria-label^="std::set"]')])
    cxx.wait_for('document.querySelector(".zoomed")')
    assert cxx.one(".zoomed").startswith(f"{LONG_NAME}Time Total: 78.0 ms")


def test_a_value_of_a_chart_by_keyboard_and_touch(page):
    page.go("view=messages")
    lanes = '[id="messages.message_counts"] .lane'
    page.press("Tab")
    page.one(f'{lanes}[tabindex="0"]', "e.focus()")
    page.press("ArrowDown")
    assert page.each("#tooltip:not([hidden]) b")[1] == page.each(f"{lanes} .value")[1]
    page.touch([page.point("#matrix", 2.5 / 12, 0.5 / 12)])
    page.settle()
    assert "Process 0 (id 1) → Process 2 (id 3)Messages20" in page.one("#tooltip:not([hidden])")
    page.go("view=profile&text=&bars=calls&search=compute")
    page.press("Tab")
    page.one("#profile tbody tr:last-child", "e.focus()")
    assert page.one("#tooltip:not([hidden])") == "compute#Calls180"


def test_damage_is_noted_in_every_view(browser):
    browser.open(write_page(sample("recorded/vt-ring-killed"), status=2))
    for view in browser.each("nav a", "e.dataset.view")[1:]:
        browser.go(f"view={view}")
        assert re.fullmatch(r"The trace is damaged.*assume [\d,]+ ticks a second\.",
                            browser.one("#doubts")), view


def test_a_cut_is_noted_in_every_view(browser):
    trace = write_trace({1: call(1, 0, 1000, call(2, 100, 900))}, {1: "main", 2: "f"})
    run("otfshrink", "-i", trace, "-o", "cut", "--time", ":0.3", "--time", "0.7:")
    browser.open(write_page("cut.otf"))
    for view in browser.each("nav a", "e.dataset.view")[1:]:
        browser.go(f"view={view}")
        assert "The trace was cut to a part of the run." in browser.one("#doubts"), view
    browser.go("view=timeline")
    assert browser.evaluate("TIMELINE.gaps") == [{"from": 300, "to": 700}]
    assert "Cut out by otfshrink" in browser.one("#timeline-legend")


def test_all_groups_shares_are_in_sight(browser):
    groups = range(16, 25)
    trace = write_trace({1: [event for f in groups for event in call(f, 100 * f, 100 * f + 50)]},
                        definitions=[line for f in groups
                                     for line in (f'DFG{f:x}NM"G{f}"', f'DF{f:x}G{f:x}NM"f{f}"')])
    browser.open(write_page(trace))
    assert len(browser.each("#shares tr")) == 9
    assert browser.one(".time-summary", "e.scrollHeight <= e.clientHeight")


def test_a_pie_shows_idleness(browser):
    browser.open(write_page(write_trace({1: call(1, 0, 100), 2: call(1, 30, 55)}, {1: "work"})),
                 "view=profile&mode=pies&unit=percent")
    assert browser.each("#pie-1 figcaption div") == ["Application100.0 %"]
    assert browser.each("#pie-2 figcaption div") == ["Application25.0 %", "Outside calls75.0 %"]
    assert browser.each("#pie-2 path", """[[.5, -.5], [.5, .5], [-.5, .5], [-.5, -.5]]
        .filter(([x, y]) => e.isPointInFill(new DOMPoint(x, y))).length""") == [1, 3]


def test_a_tie_among_the_busiest_pairs_is_stated(browser):
    browser.open(write_page(sample("recorded/vt-ring-a")), "view=messages")
    # A ring of eight, with 50 messages of 4096 bytes to each neighbour.
    assert browser.one(".pairs .note") == "16 pairs are tied at 200 KiB. The list shows 8 of them."
    browser.click("#more-pairs")
    assert len(browser.each("#pairs tbody tr")) == 16 and not browser.each(".pairs .note")


def test_rows_that_are_left_out_can_be_seen(browser):
    names = {function: f"f{function}" for function in range(1, 101)}
    events = [event for f in names for event in call(f, f * f, f * f + f, send(f * f, 2, f))]
    page = write_page(write_trace({1: events, 2: call(1, 0, 1)}, names))
    browser.open(page, "view=functions")
    assert re.match(r"\d+ more rows are not shown", browser.each(".omission")[0])
    browser.click('[id="functions.by_time"] .omission a')
    browser.wait_for('document.getElementById("profile")')
    assert set(names.values()) <= set(browser.each("#profile .name"))
    for section in page_data(page)["report"]["sections"]:
        browser.go(f"view={section['key']}")
        assert all(browser.each(".omission", 'e.querySelector("a, button")'
                                ' !== null')), section["key"]


IN_SIGHT = """(() => {
    const {x, y, width, height} = e.getBoundingClientRect();
    return e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})()"""


def test_the_sorted_column_stays_in_sight_on_a_phone(page):
    page.emulate(width=390, height=700)
    for order in "-self", "-self-call":
        page.go(f"view=profile&sort={order}")
        page.one("#collapse-all", "e.focus()")
        for _ in range(6):
            page.press("Tab")
            page.settle()
            assert page.one("th[aria-sort]", IN_SIGHT)
            assert page.one("th :focus, tr:focus [data-sorted]", IN_SIGHT)


@pytest.mark.parametrize("width", [390, 1280])
def test_the_headings_of_a_long_table_stay_in_sight(browser, width):
    browser.emulate(width=width, height=700)
    browser.open(write_page(mktrace("-p", 4, "-n", 2).master),
                 "view=profile&mode=process&expand=all")
    browser.one("#profile tbody tr:first-child", "e.focus()")
    browser.press("End")
    browser.settle()
    assert browser.one("#profile tbody tr:last-child .name", IN_SIGHT)
    assert browser.one("th:first-child", IN_SIGHT)

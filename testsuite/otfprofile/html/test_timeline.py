"""The timeline in the browser, from a file and from the server."""

import random
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import call, enter, leave, mktrace, receive, send, write_trace
from support.needs import needs_server
from support.page import page_data, write_page
from support.server import Server
from support.timeline import (APPLICATION_BLUE, CANVAS, IDLE_GREY, MPI_RED, lane_pixels, point_at,
                              selection, shown_window)

FUNCTIONS = {1: "main", 3: "MPI_Send", 4: "MPI_Recv", 5: "halo"}
SOURCES = ['DSF1NM"solver.c"', "DS1F1LNc", "DS2F1LN28", 'DF2G1NM"solve"X1']
both_kinds = pytest.mark.parametrize("kind", ["file", pytest.param("served", marks=needs_server)])


@contextmanager
def page_of(kind, trace, *options):
    if kind == "file":
        yield write_page(trace, *options)
    else:
        with Server(trace, *options) as server:
            yield server.address


def late_sender(others=0):
    """In each of four steps of 1 s, id 1 solves for 600 ms, and id 2 waits 400 ms for it."""
    def steps(inside):
        return call(1, 0, 4000, *(event for step in range(0, 4000, 1000) for event in inside(step)))

    return write_trace({
        1: steps(lambda t: [(t, "E2X2"), *call(5, t + 100, t + 150), leave(t + 600),
                            *call(3, t + 600, t + 700, send(t + 600, 2, 2048, 7))]),
        2: steps(lambda t: [*call(2, t, t + 200),
                            *call(4, t + 200, t + 800, receive(t + 800, 1, 2048, 7))]),
        **{process: call(1, 0, 4000) for process in range(3, 3 + others)},
    }, FUNCTIONS, definitions=SOURCES)


@pytest.mark.parametrize("fixture, kind, others", [
    ("browser", "file", 1100), pytest.param("browser", "served", 1100, marks=needs_server),
    ("firefox", "file", 0)])
@pytest.mark.unsanitized
def test_from_the_whole_run_to_one_call(request, fixture, kind, others):
    """The main test."""
    tab = request.getfixturevalue(fixture)
    with page_of(kind, late_sender(others), "--waits") as page:
        tab.open(page)
        assert tab.one("#fact-processes dd") == f"{2 + others:,}"
        for link in tab.each("nav a", "e.getAttribute('href')"):
            tab.go(link[1:])
            assert tab.each(".card"), link
        tab.go("view=map&hide=messages,waits,critical")
        assert tab.one("h1") == "Timeline" and shown_window(tab) == [0, 4000]
        colours = lane_pixels(tab, 2)
        assert colours.count(MPI_RED) / len(colours) == pytest.approx(0.6, abs=0.01)

        tab.wheel(point_at(tab, 2, 1500), -240)
        tab.wait_for('document.getElementById("timeline-canvas").dataset.from > 0')
        begin, end = shown_window(tab)
        assert end - begin < 3000 and (1500 - begin) / (end - begin) == pytest.approx(3 / 8, 0.01)
        tab.drag(point_at(tab, 2, 1600), point_at(tab, 2, 1500), point_at(tab, 2, 1400))
        assert shown_window(tab) == pytest.approx([begin + 200, end + 200], abs=8)

        tab.drag(point_at(tab, 2, 1500))
        assert selection(tab) == {
            "name": "MPI_Recv", "path": ["main", "MPI_Recv"], "Process": "P2 (id 2)",
            "Begin": "1.200 s", "End": "1.800 s", "Duration": "600 ms", "Time Self": "600 ms",
            "partners": ["Waited 400 ms for P1 (id 1) (late sender)",
                         "Received 2 KiB from P1 (id 1), tag 7, sent 200 ms earlier"]}
        tab.click("#partner-0-0")
        partner = selection(tab)
        assert (partner["name"], partner["Process"], partner["Begin"]) == (
            "MPI_Send", "P1 (id 1)", "1.600 s")
        assert "Kept P2 (id 2) waiting for 400 ms (late sender)" in partner["partners"]

        tab.one(CANVAS, "e.focus()")
        tab.press("ArrowLeft", shift=True)
        solve = selection(tab)
        assert [solve[key] for key in ("name", "Time Self", "Defined at", "Called at")] == [
            "solve", "550 ms", "solver.c:12", "solver.c:40"]
        tab.press("f")
        assert shown_window(tab) == [700, 1900]
        tab.press("Enter")
        tab.drag(point_at(tab, 1, 1125, tab.one("#timeline-row-1", "e.offsetHeight") / 2 + 47))
        assert selection(tab)["path"] == ["main", "solve", "halo"]

        tab.wait_for('location.hash.includes("window=0.7:1.9")')
        tab.open(page, tab.evaluate("location.hash.slice(1)"))
        assert shown_window(tab) == [700, 1900] and selection(tab)["name"] == "halo"

        tab.one("#timeline-rows", "e.scrollTop = e.scrollHeight")
        tab.wait_for(f'document.getElementById("timeline-row-{2 + others}")')
        assert APPLICATION_BLUE in lane_pixels(tab, 2 + others)


def test_keys_fingers_and_the_strip_move_the_window(browser):
    browser.open(write_page(late_sender()), "view=timeline")
    browser.one(CANVAS, "e.focus()")
    for key, expected in [("+", [1000, 3000]), ("ArrowRight", [1400, 3400]), ("a", [1000, 3000]),
                          ("w", [1500, 2500]), ("-", [1000, 3000]), ("Home", [0, 4000])]:
        browser.press(key)
        assert shown_window(browser) == pytest.approx(expected), key

    fixed = point_at(browser, 1, 1000)
    browser.touch(*([fixed, point_at(browser, 1, ticks)] for ticks in (2000, 2500, 3000)))
    assert shown_window(browser) == pytest.approx([500, 2500], abs=10)

    strip = "#timeline-strip"
    assert browser.one("#timeline-window", "[e.style.left, e.style.width].map(parseFloat)") == (
        pytest.approx([12.5, 50], abs=0.5))
    browser.drag(browser.point(strip, 0.25, 0.5), browser.point(strip, 0.5, 0.5))
    assert shown_window(browser) == pytest.approx([1500, 3500], abs=15)
    browser.drag(browser.point(strip, 0.1, 0.5), browser.point(strip, 0.2, 0.5))
    assert shown_window(browser) == pytest.approx([400, 800], abs=10)


@both_kinds
def test_a_pixel_shows_what_took_most_of_it(browser, kind):
    """Id 1 is like a GPU that is 5 % busy. Id 2 changes its mix in each tenth of the run."""
    chance, length = random.Random(1), 400_000
    mixes = [chance.sample([15, 25, 60], 3) for _ in range(10)]
    busy = [event for t in range(0, length, 100) for event in call(5, t, t + 5)]
    mixed = [event for t in range(0, length, 100) for own, mpi, _ in [mixes[t * 10 // length]]
             for event in (*call(5, t, t + own), *call(3, t + own, t + own + mpi))]
    with page_of(kind, write_trace({1: busy, 2: mixed}, FUNCTIONS)) as page:
        browser.open(page, "view=timeline")
        assert set(lane_pixels(browser, 1)) == {IDLE_GREY}
        colours = lane_pixels(browser, 2)
        for tenth, mix in enumerate(mixes):
            inside = colours[tenth * len(colours) // 10 + 2:(tenth + 1) * len(colours) // 10 - 2]
            assert set(inside) == {[APPLICATION_BLUE, MPI_RED, IDLE_GREY][mix.index(60)]}
        browser.go("view=timeline&window=200:200.4")
        shares = Counter(lane_pixels(browser, 1))
        assert shares[IDLE_GREY] / shares.total() == pytest.approx(0.95, abs=0.005)


@both_kinds
def test_search_steps_through_the_calls(browser, kind):
    def place():
        found = selection(browser)
        return found["name"], found["Process"], float(found["Begin"].split()[0])

    with page_of(kind, late_sender()) as page:
        browser.open(page, "view=timeline")
        browser.type("#find", "SOLV")
        assert browser.one("#find-status") == "Calls in the run: 8."
        for second in range(4):
            for process in 1, 2:
                browser.press("Enter")
                assert place() == ("solve", f"P{process} (id {process})", second)
        browser.click("#find-next")
        browser.settle()
        assert browser.one("#find-status").endswith("There is no later call.")
        browser.click("#find-previous")
        assert place() == ("solve", "P1 (id 1)", 3)
        browser.type("#find", "MPI_")
        browser.click("#find-longest")
        assert place() == ("MPI_Recv", "P2 (id 2)", 0.2)
        browser.type("#find", "nowhere")
        assert browser.one("#find-status") == "No name matches the search."


def test_layers_are_drawn_where_they_belong(browser):
    def changed(layer, process, below_top=2):
        """The times at which LAYER alters a line through a row."""
        others = {"messages", "waits", "critical"} - {layer}
        lines = []
        for hidden in others, {*others, layer}:
            browser.go(f"view=timeline&window=0:1&hide={','.join(hidden)}")
            lines.append(lane_pixels(browser, process, below_top))
        times = [1000 * x / len(lines[0]) for x, (a, b) in enumerate(zip(*lines)) if a != b]
        return [min(times), max(times)] if times else []

    browser.open(write_page(late_sender(), "--waits"))
    # Rows are 32 pixels apart, so halfway between their middles is the top of the second.
    assert changed("messages", 2, 0) == pytest.approx([700, 700], abs=15)
    assert changed("waits", 2, 28) == pytest.approx([200, 600], abs=8)
    assert changed("waits", 1, 18) == pytest.approx([600, 600], abs=12)
    assert changed("critical", 1, 29)[0] < 2 and changed("critical", 1, 29)[1] > 595
    assert not changed("critical", 2, 29) or changed("critical", 2, 29)[0] > 595


def test_dense_messages_are_thinned(browser):
    browser.open(write_page(mktrace("-p", 4, "-n", 100).master, "--waits"), "view=timeline")
    assert "a sample of the messages" in browser.one("#timeline-legend")
    browser.go("view=timeline&window=0:0.01")
    browser.settle()
    assert "sample" not in browser.one("#timeline-legend")


def test_options_are_named_for_what_was_not_computed(browser):
    browser.open(write_page(late_sender()), "view=timeline&call=2:500")
    text = browser.one("#timeline")
    assert "critical path, run otfprofile with --waits" in text and "--explain" in text
    assert "To see its partners, run otfprofile with --waits." in text
    browser.open(write_page(late_sender(), "--waits", "--phases"), "view=timeline")
    assert "--" not in browser.one("#timeline")


def test_phases_and_iterations_are_above_the_rows(browser):
    page = write_page(mktrace("-p", 2, "-n", 12).master, "--phases")
    [loop] = [phase for phase in page_data(page)["timeline"]["phases"] if phase["kind"] == "LOOP"]
    assert loop["iterations"] == pytest.approx([4_000_000 * step for step in range(12)], abs=1000)
    browser.open(page)
    browser.evaluate("""(window.written = [], CanvasRenderingContext2D.prototype.fillText =
        function(text) { written.push([this.canvas.id, text]); }, 0)""")
    browser.go("view=timeline&window=0.0033:0.0063")
    written = browser.evaluate("written")
    assert ["timeline-strip-canvas", "Loop, iterations 1 to 12"] in written
    iterations = {text for _, text in written if text.startswith("Iter")}
    assert iterations == {"Iteration 3", "Iteration 4"}
    assert ["timeline-canvas", "MPI_Allreduce"] in written


@both_kinds
def test_markers_and_counters(browser, kind):
    events = [enter(0, 1), (0, "CNT1V0"), (400, "CNT1V320"), (1000, "CNT1V578"), leave(1000)]
    trace = write_trace({1: events, 2: call(1, 0, 1000)}, FUNCTIONS,
                        definitions=['DCNT1G0NM"flops"P0U"#"'])
    Path("t.0.marker").write_text('MD1NM"Hint"Y1\nMS1T1f4P2V"<b>look</b>"\n')
    with page_of(kind, trace) as page:
        browser.open(page, "view=timeline")
        browser.drag(point_at(browser, 2, 500))
        assert browser.one("#tooltip strong") == "Hint: <b>look</b>"
        browser.one("#counter", 'e.value = "0", e.dispatchEvent(new Event("change"))')
        assert browser.one("#timeline-labels small") == "flops"
        # It grows by 800 in 0.4 s, and then by 600 in 0.6 s.
        for ticks, rate in (200, "2,000 /s"), (700, "1,000 /s"):
            browser.drag(point_at(browser, 1, ticks, 36))
            assert browser.each("#tooltip b")[-1] == rate
        half = lane_pixels(browser, 1, 32 + 10)
        assert half[len(half) * 3 // 10] != (0, 0, 0) and half[len(half) * 7 // 10] == (0, 0, 0)


def test_a_finding_leads_to_its_worst_moment(page):
    findings = page.each(".findings li", "[e.firstChild.textContent, e.children[1].textContent]")
    rank = next(rank for rank, (sentence, link) in enumerate(findings, 1)
                if "compute" in sentence and link == "Worst moment")
    page.click(f".findings li:nth-child({rank}) a:first-of-type")
    page.wait_for('document.querySelector(".selection")')
    found = selection(page)
    assert (found["name"], found["Process"]) == ("compute", "Process 5 (id 6)")
    # The slow worker computes for 30 ms at a time, and the window is twice as long.
    assert float(found["Duration"].removesuffix(" ms")) == pytest.approx(30, abs=3)
    assert float(page.one("#timeline-length").removesuffix(" ms")) == pytest.approx(60, abs=6)


def test_a_large_page_says_what_it_lacks(browser, large):
    browser.open(large.page, "view=timeline")
    assert "It lacks calls shorter than" in browser.one("#timeline-missing")
    assert browser.one("#serve-command") == "otfprofile --serve t.otf"


@needs_server
def test_the_server_has_what_the_large_page_lacks(browser, large):
    with Server(large.master) as server:
        browser.open(server.address, "view=timeline&window=5.00001:5.01&find=flux_limiter")
        browser.click("#find-next")
        found = selection(browser)
        assert found["path"][::3] == ["main", "flux_limiter"] and found["Begin"].startswith("5.000")
        assert not browser.each("#timeline-missing")
        server.stop()
        browser.click("#timeline-all")
        browser.settle()
        assert "is otfprofile still running?" in browser.one("#timeline .problem")

"""The overview, the flame graph, the matrix and the colours, on vt-masterworker."""

import re
from collections import Counter

import pytest

from support import call, profile, sample, write_trace
from support.page import write_page
from support.timeline import MPI_RED, lane_pixels

STARTUP = {"MPI_Init", "MPI_Finalize", "sync time"}
CELLS = "[...e.cells].map(cell => cell.textContent)"
UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6}


def working(csv):
    """Each function's exclusive time, without start-up."""
    times = Counter()
    for (_, function), (_, exclusive, _) in csv.functions.items():
        if function not in STARTUP:
            times[function] += exclusive
    return times


def check_shares(page, csv):
    groups = Counter()
    for function, seconds in working(csv).items():
        groups["MPI" if function.startswith("MPI_") else "Application"] += seconds
    shown = page.each("#shares tr", CELLS)
    assert [(name, share) for name, _, share in shown] == [
        (name, f"{100 * seconds / groups.total():.1f} %") for name, seconds in groups.most_common()]
    for name, time, _ in shown:
        number, unit = time.split()
        assert float(number) * UNITS[unit] == pytest.approx(groups[name], rel=0.005)


def pixels(page, selector):
    """The rows of a map, each pixel as [red, green, blue], or None where it is empty."""
    width, flat = page.one(f"{selector} canvas", """[e.width,
        [...e.getContext("2d").getImageData(0, 0, e.width, e.height).data]]""")
    colours = [flat[at:at + 3] if flat[at + 3] else None for at in range(0, len(flat), 4)]
    return [colours[at:at + width] for at in range(0, len(colours), width)]


def test_overview(page, csv):
    assert page.one("#fact-processes dd") == "12"
    assert page.one("#health li") == "No problems were found in the trace."
    check_shares(page, csv)
    times = working(csv)
    top = page.each("#top tbody tr", CELLS)
    assert [row[0] for row in top] == [name for name, _ in times.most_common(max(len(top), 8))]
    for name, calls, exclusive, share, _ in top:
        percent = 100 * times[name] / times.total()
        assert float(share.lstrip("<")) == pytest.approx(percent, abs=0.1)
        assert float(exclusive) == pytest.approx(times[name], abs=5e-5)
        assert int(calls) == sum(row[0] for key, row in csv.functions.items() if key[1] == name)


def test_findings_lead_to_their_evidence(page):
    findings = page.each(".findings li", "[e.firstChild.textContent, e.lastChild.textContent]")
    assert len(findings) >= 3
    for rank, (sentence, section) in enumerate(findings, 1):
        page.go("")
        page.click(f".findings li:nth-child({rank}) a:last-child")
        page.settle()
        assert page.one("h1") == section
        if "Process 5 (id 6)" in sentence:
            assert "Process 5 (id 6)" in page.one("#content")
    assert any("Process 5 (id 6)" in sentence for sentence, _ in findings)


def test_dragging_narrows_the_shares(page, csv, masterworker):
    def check_option():
        option = page.one("#time-option").split()
        check_shares(page, profile(sample("recorded/vt-masterworker"), *option))
        return option

    page.mouse("Pressed", "#time-chart", 0.45, 0.1)
    page.mouse("Moved", "#time-chart", 0.42, 0.1)
    page.mouse("Released", "#time-chart", 0.42, 0.1)
    option = check_option()
    # The chart runs from about 0.5 s to 1.2 s.
    assert [float(end) for end in option[1].split(":")] == pytest.approx([0.795, 0.816], abs=0.01)
    page.open(masterworker, page.evaluate("location.hash.slice(1)"))
    assert check_option() == option

    page.one("#time-to", "e.focus()")
    page.press("ArrowRight", shift=True)
    assert check_option() != option
    page.press("End")
    check_option()
    page.click("#time-clear")
    assert not page.each("#time-option")
    check_shares(page, csv)


def test_a_run_with_only_mpi_traced_and_a_long_start_up(browser):
    events = [*call(1, 7, 60001), *call(2, 60301, 60401), *call(2, 60901, 61001),
              *call(3, 61001, 61100), *call(4, 61200, 61200)]
    trace = write_trace({1: events},
                        {1: "MPI_Init", 2: "MPI_Barrier", 3: "MPI_Finalize", 4: "MPI_Finalized"})
    browser.open(write_page(trace))
    assert browser.each("#shares tr", CELLS) == [["Outside traced calls", "800 ms", "80.0 %"],
                                                 ["MPI", "200 ms", "20.0 %"]]
    # The bins are 64 ticks wide, and the first event is at 7.
    assert "with: --time 59.961:61.049" in browser.one("#content")


def test_numbers_keep_their_units(page):
    unbroken = page.each(".findings .unbroken")
    assert "(id 6" in unbroken and any(re.fullmatch(r"\d %", text) for text in unbroken)


def test_flame_graph(page, csv):
    def boxes():
        return dict(page.each("#flame .box:not(.faint)", """[
            e.ariaLabel.split(",")[0], parseFloat(e.style.width) / 100]"""))

    page.go("view=flame")
    times = working(csv)
    assert "MPI_Init" not in boxes()
    for function in "compute", "MPI_Barrier", "unpack":
        assert boxes()[function] == pytest.approx(times[function] / times.total(), abs=1e-4)
    page.type("#highlight", "compu")
    assert list(boxes()) == ["compute"]
    assert f"{100 * times['compute'] / times.total():.1f} %" in page.one("#flame .note")

    page.go("view=flame")
    page.click("#startup")
    everything = sum(row[1] for row in csv.functions.values())
    init = sum(row[2] for (_, name), row in csv.functions.items() if name == "MPI_Init")
    assert boxes()["MPI_Init"] == pytest.approx(init / everything, abs=1e-4)
    page.one("#flame--1", "e.focus()")
    page.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter")
    assert boxes() == {"MPI_Barrier": 1}
    page.click("#zoom-out")
    assert "compute" in boxes()


def test_matrix_and_sizes(page, csv):
    page.go("view=messages")
    counts, volumes = csv.matrix("P2PCMC"), csv.matrix("P2PCMS")
    for control, matrix in ("bytes", volumes), ("count", counts):
        page.click(f"#matrix-{control}")
        lightness = {(f"Process {sender}", f"Process {receiver}"): sum(colour)
                     for sender, row in enumerate(pixels(page, "#matrix"))
                     for receiver, colour in enumerate(row) if colour}
        assert set(lightness) == set(matrix)
        assert all((matrix[a] < matrix[b]) == (lightness[a] > lightness[b])
                   for a in matrix for b in matrix)
    for sender, receiver, count, _ in page.each("#pairs tbody tr", CELLS):
        assert counts[sender.partition(" (")[0], receiver.partition(" (")[0]] == int(count)

    page.click("#matrix-bytes")
    linear = pixels(page, "#matrix")
    page.click("#shades-log")
    assert sum(pixels(page, "#matrix")[0][1]) < sum(linear[0][1])

    page.one("#matrix", "e.focus()")
    page.press("ArrowRight", "ArrowRight")
    assert (counts["Process 0", "Process 2"], volumes["Process 0", "Process 2"]) == (20, 20480)
    assert page.one("#tooltip") == (
        "Process 0 (id 1) → Process 2 (id 3)Messages20Volume20 KiBMean length1 KiB")

    sizes = page.each('table:has([id$="-length"]) tbody tr', CELLS)
    assert {int(row[0].replace(",", "")): int(row[1]) for row in sizes} == {
        length: row[0] for length, row in csv.sizes.items()}


def test_a_groups_colour_reaches_every_chart(page):
    views = ["overview", "profile", "profile&mode=pies", "flame", "groups", "call_tree"]
    page.go("view=map")
    page.settle()
    before = lane_pixels(page, 1)
    assert MPI_RED in before
    page.click("#colours")
    page.each("dialog label", """e.textContent === "MPI" && (e.firstChild.value = "#123456",
        e.firstChild.dispatchEvent(new Event("change")))""")
    page.click("#colours-close")
    assert [colour == (0x12, 0x34, 0x56) for colour in lane_pixels(page, 1)] == [
        colour == MPI_RED for colour in before]
    changed = page.evaluate("location.hash.slice(1)")
    for view in views:
        page.go(changed.replace("view=map", f"view={view}"))
        drawing = page.one("#content", "e.innerHTML")
        assert "#123456" in drawing and "#d55e00" not in drawing, view
    page.click("#colours", "#colours-reset")
    page.press("Escape")
    assert "#d55e00" in page.one("#content", "e.innerHTML") and not page.each("dialog[open]")


def test_themes(page):
    def is_dark():
        page.settle()
        return int(re.findall(r"\d+", page.one("body", "getComputedStyle(e).color"))[0]) > 128

    assert not is_dark()
    page.emulate(dark=True)
    assert is_dark()
    page.click("#theme-light")
    assert not is_dark()

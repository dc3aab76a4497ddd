"""Read the page's timeline as a user sees it."""

from typing import Any

from .tab import Point, Tab

CANVAS = "#timeline-canvas"
Colour = tuple[int, ...]
MPI_RED, APPLICATION_BLUE, IDLE_GREY = (213, 94, 0), (0, 114, 178), (233, 236, 240)


def shown_window(tab: Tab) -> Any:
    """Its ends, in ticks."""
    tab.settle()
    return tab.one(CANVAS, "[Number(e.dataset.from), Number(e.dataset.to)]")


def point_at(tab: Tab, process: int, ticks: float, lower: float = 0) -> Point:
    """In the middle of a row's lane, or so many pixels LOWER."""
    begin, end = shown_window(tab)
    x, _ = tab.point(CANVAS, (ticks - begin) / (end - begin))
    return x, tab.point(f"#timeline-row-{process}")[1] + lower


def lane_pixels(tab: Tab, process: int, below_top: int = 2) -> list[Colour]:
    """A line of pixels through a row, by default above the names."""
    tab.settle()
    flat = tab.one(CANVAS, f"""[...e.getContext("2d").getImageData(0, {below_top} +
        document.getElementById("timeline-row-{process}").offsetTop, e.width, 1).data]""")
    return [tuple(flat[at:at + 3]) for at in range(0, len(flat), 4)]


def selection(tab: Tab) -> dict[str, Any]:
    """What the panel says: its facts by label, and "name", "path" and "partners"."""
    tab.settle()
    return {"name": tab.one(".selection h3"), "path": tab.each(".call-path li"),
            "partners": tab.each(".partners li > span"),
            **dict(tab.each(".call-facts div", "[...e.children].map(part => part.textContent)"))}

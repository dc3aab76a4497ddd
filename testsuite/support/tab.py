"""What a test does with a page, in any browser. Nothing here waits for a time."""

import json
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

TIMEOUT = 120
Point = tuple[float, float]


class Tab(ABC):
    @abstractmethod
    def evaluate(self, expression: str) -> Any:
        """The value of a script, or of the promise that it gives."""

    @abstractmethod
    def navigate(self, address: str) -> None:
        """Returns once the page is loaded."""

    @abstractmethod
    def press(self, *keys: str, shift: bool = False) -> None:
        """KEYS are named as in a KeyboardEvent."""

    @abstractmethod
    def type(self, selector: str, text: str) -> None:
        """Replace the text of a field."""

    @abstractmethod
    def drag(self, *points: Point) -> None:
        """Press the mouse at the first of POINTS, and release it at the last."""

    @abstractmethod
    def wheel(self, point: Point, down: int) -> None:
        """Turn the wheel by DOWN pixels."""

    def open(self, page: str | Path, settings: str = "") -> float:
        """Load a file or a server's address afresh. Returns the seconds until it was drawn."""
        self.navigate("about:blank")
        start = time.perf_counter()
        address = page if str(page).startswith("http:") else Path(page).resolve().as_uri()
        self.navigate(f"{address}#{settings}")
        self.settle()
        return time.perf_counter() - start

    def wait_for(self, condition: str) -> None:
        """Wait for a frame after which the script CONDITION holds."""
        self.evaluate(f"""new Promise(done => {{
            const check = () => requestAnimationFrame(() => setTimeout(() =>
                ({condition}) ? done() : check()));
            check();
        }})""")

    def settle(self) -> None:
        """Wait until the page has all its answers and is drawn."""
        self.wait_for("!document.querySelector('[aria-busy=true]')")

    def go(self, settings: str) -> None:
        """Edit the address, which is quicker than loading the file again."""
        self.evaluate(f"""new Promise(done => {{
            addEventListener("hashchange", () => done(), {{once: true}});
            history.replaceState(null, "", "#elsewhere");
            location.hash = {json.dumps(settings)};
        }})""")

    def back(self) -> None:
        self.evaluate("""new Promise(done => {
            addEventListener("hashchange", () => done(), {once: true});
            history.back();
        })""")
        self.settle()

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        """The values of EXPRESSION, with e as each element that SELECTOR finds."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => ({expression}))")

    def one(self, selector: str, expression: str = "e.textContent") -> Any:
        values = self.each(selector, expression)
        assert len(values) == 1, f"{len(values)} elements match {selector}"
        return values[0]

    def point(self, selector: str, across: float = 0.5, down: float = 0.5) -> Point:
        """The place in the window at those fractions of the element, which is scrolled to."""
        box = self.one(selector, 'e.scrollIntoView({block: "nearest"}), '
                       "e.getBoundingClientRect().toJSON()")
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, *selectors: str) -> None:
        """Quicker than the mouse, which waits for a frame. Fails on what is hidden or covered."""
        for selector in selectors:
            assert self.one(selector, """(() => {
                e.scrollIntoView({block: "nearest"});
                const {x, y, width, height} = e.getBoundingClientRect();
                const hit = e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
                e.focus();
                e.click();
                return hit;
            })()"""), f"{selector} cannot be clicked"

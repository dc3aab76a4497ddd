"""otfprofile --serve on 100 M events: its start, its zooms, its intervals and its memory."""

import json
import random
import time
from contextlib import closing
from pathlib import Path

from support.browser import Browser
from support.page import DATA
from support.server import Server

from ..harness import Bench, BenchError
from ..profiling import our_profile

# Each step is drawn before the next begins. Returns the longest, in milliseconds.
SLOWEST_KEY = """(async () => {
    const canvas = document.getElementById("timeline-canvas");
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    let slowest = 0;
    for (const key of %r) {
        const start = performance.now();
        canvas.dispatchEvent(new KeyboardEvent("keydown", {key}));
        do
            await frame();
        while (document.querySelector("[aria-busy=true]"));
        slowest = Math.max(slowest, performance.now() - start);
    }
    return slowest;
})()"""
# Scrolls by three rows in each frame. Returns the milliseconds between the frames.
SCROLL = """(async () => {
    const times = [];
    for (let frame = 0; frame < 200; frame++) {
        document.getElementById("timeline-rows").scrollTop += 54;
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
})()"""
# Below this, what does not grow with the trace decides a ratio.
SHORTEST_JUDGED_SECONDS = 0.5
# From the whole run down to single calls and back, with a pan at each zoom.
KEYS = [*["+", "ArrowRight"] * 22, *["-", "ArrowLeft"] * 22]


def run(bench: Bench) -> None:
    for heading, options in [("100 M events, 16 processes, compressed", "-p 16 -n 31250"),
                             ("100 M events, 4,096 processes, compressed", "-p 4096 -n 122")]:
        bench.heading(heading)
        measure(bench, bench.generated(options).master)
    for master in bench.traces:
        bench.heading(str(master))
        measure(bench, master)


def seconds_to_start(master: Path) -> float:
    start = time.perf_counter()
    with Server(master):
        return time.perf_counter() - start


def measure(bench: Bench, master: Path) -> None:
    [plain] = bench.measure(our_profile(master))
    start = min(seconds_to_start(master) for _ in range(bench.runs))
    with Server(master) as server, closing(Browser()) as browser:
        ratios = [("until the address is printed", start, 1.5),
                  ("the profile of an interval of 1 %", interval_seconds(server), 1 / 20)]
        for what, seconds, limit in ratios:
            if plain.seconds < SHORTEST_JUDGED_SECONDS:
                bench.note(f"{what:<36}{seconds:9.3f} s")
            else:
                bench.target(what, seconds / plain.seconds, at_most=limit)
        browser.open(server.address, "view=timeline")
        bench.target("the slowest zoom or pan", browser.evaluate(SLOWEST_KEY % KEYS), "ms",
                     at_most=200)
        if browser.one("#timeline-rows", "e.scrollHeight > 10 * e.clientHeight"):
            frames = sorted(browser.evaluate(SCROLL))
            bench.target("19 of 20 frames while scrolling", frames[len(frames) * 19 // 20], "ms",
                         at_most=34)
        if browser.each(".problem"):
            raise BenchError(browser.each(".problem")[0])
        bench.target("memory", server.megabytes(), "MB", at_most=300)


def interval_seconds(server: Server) -> float:
    """The median of five."""
    whole = json.loads(DATA.findall(server.request(server.target("/"))[1])[0])
    length = whole["interval"] / whole["ticksPerSecond"]
    chance, times = random.Random(1), []
    for _ in range(5):
        begin = chance.uniform(0, 0.99 * length)
        target = server.target("/data", time=f"{begin:.9f}:{begin + length / 100:.9f}")
        start = time.perf_counter()
        status, text = server.request(target)
        times.append(time.perf_counter() - start)
        if status != 200 or abs(100 * json.loads(text)["interval"] / whole["interval"] - 1) > 0.01:
            raise BenchError(f"the server did not give the interval: {text[:200]}")
    return sorted(times)[2]

"""Drive headless Chromium on local files, through the DevTools protocol on a pipe."""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
FLAGS = [
    "--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--hide-scrollbars",
    "--disable-ipc-flooding-protection",  # or it ignores quick changes of the address
    # It has no business on the network.
    "--disable-background-networking", "--disable-component-update", "--disable-quic",
    "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
]
TIMEOUT = 120
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
SHIFT = 8


class Browser:
    """One tab. Any call fails once the page has thrown an exception or logged an error."""

    def __init__(self) -> None:
        assert CHROMIUM, "chromium is not installed"
        self.requests: list[str] = []  # the addresses asked for since open()
        self._home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._pending = b""
        self._serial = 0
        self._session: dict[str, str] = {}
        self._faults: list[Any] = []
        self._loaded = False
        commands, self._commands = os.pipe()
        self._answers, answers = os.pipe()

        def place_pipes() -> None:
            for target, copy in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 5)
                                           for end in (commands, answers)], 3):
                os.dup2(copy, target)

        self._process = subprocess.Popen(
            [CHROMIUM, *FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else []),
             f"--user-data-dir={self._home.name}", "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(answers)
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.emulate()

    def close(self) -> None:
        """Chromium ends when its pipe does."""
        os.close(self._commands)
        try:
            self._process.wait(TIMEOUT)
        finally:
            self._process.kill()
            os.close(self._answers)
            self._home.cleanup()

    def send(self, method: str, **parameters: Any) -> Any:
        self._serial += 1
        message = {"id": self._serial, "method": method, "params": parameters, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._serial:
            pass
        faults, self._faults = self._faults, []
        assert "error" not in answer and not faults, (method, answer.get("error"), faults)
        return answer["result"]

    def emulate(self, width: int = 1280, height: int = 900, dark: bool = False) -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.send("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])

    def open(self, path: str | Path, settings: str = "") -> float:
        """Load a file afresh. Returns the seconds until it was drawn."""
        self._navigate("about:blank")
        self.requests.clear()
        start = time.perf_counter()
        self._navigate(f"{Path(path).resolve().as_uri()}#{settings}")
        self.settle()
        return time.perf_counter() - start

    def settle(self) -> None:
        """Wait until the next frame is drawn."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def go(self, settings: str) -> None:
        """Edit the address, which is quicker than loading the file again."""
        self.evaluate(f"""new Promise(done => {{
            addEventListener("hashchange", () => done(), {{once: true}});
            history.replaceState(null, "", "#elsewhere");
            location.hash = {json.dumps(settings)};
        }})""")

    def evaluate(self, expression: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer["exceptionDetails"]
        return answer["result"].get("value")

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        """The values of EXPRESSION, with e as each element that SELECTOR finds."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => ({expression}))")

    def one(self, selector: str, expression: str = "e.textContent") -> Any:
        values = self.each(selector, expression)
        assert len(values) == 1, f"{len(values)} elements match {selector}"
        return values[0]

    def mouse(self, action: str, selector: str, across: float = 0.5, down: float = 0.5) -> None:
        """ACTION is Pressed, Moved or Released, at those fractions of the element."""
        box = self.one(selector, 'e.scrollIntoView({block: "nearest"}), '
                       "e.getBoundingClientRect().toJSON()")
        self.send("Input.dispatchMouseEvent", type=f"mouse{action}", button="left", clickCount=1,
                  x=box["x"] + across * box["width"], y=box["y"] + down * box["height"])

    def click(self, *selectors: str) -> None:
        """Quicker than mouse(), which waits for a frame. Fails on what is hidden or covered."""
        for selector in selectors:
            assert self.one(selector, """(() => {
                e.scrollIntoView({block: "nearest"});
                const {x, y, width, height} = e.getBoundingClientRect();
                const hit = e.contains(document.elementFromPoint(x + width / 2, y + height / 2));
                e.focus();
                e.click();
                return hit;
            })()"""), f"{selector} cannot be clicked"

    def press(self, *keys: str, shift: bool = False) -> None:
        for key in keys:
            for action, text in ("keyDown", {"Enter": "\r", " ": " "}.get(key, "")), ("keyUp", ""):
                self.send("Input.dispatchKeyEvent", type=action, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES[key], modifiers=SHIFT * shift)

    def type(self, selector: str, text: str) -> None:
        """Replace the text of a field."""
        self.one(selector, "e.focus(), e.select()")
        self.send("Input.insertText", text=text)

    def screenshot(self, path: str | Path) -> None:
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))

    def _navigate(self, address: str) -> None:
        self._loaded = False
        self.send("Page.navigate", url=address)
        while not self._loaded:
            self._receive()

    def _receive(self) -> Any:
        while b"\0" not in self._pending:
            assert select.select([self._answers], [], [], TIMEOUT)[0], "chromium does not answer"
            more = os.read(self._answers, 1 << 20)
            assert more, "chromium has ended"
            self._pending += more
        text, self._pending = self._pending.split(b"\0", 1)
        message = json.loads(text)
        event, details = message.get("method"), message.get("params")
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif (event == "Runtime.exceptionThrown"
              or event == "Log.entryAdded" and details["entry"]["level"] == "error"):
            self._faults.append(details)
        return message

"""Drive headless Chromium on local files and servers, through the DevTools protocol on a pipe."""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from .tab import TIMEOUT, Point, Tab

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
FLAGS = [
    "--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--hide-scrollbars",
    "--disable-ipc-flooding-protection",  # or it ignores quick changes of the address
    # It has no business on the network.
    "--disable-background-networking", "--disable-component-update", "--disable-quic",
    "--disable-sync", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
CONTROL, SHIFT = 2, 8


class Browser(Tab):
    """One tab. Any call fails once the page has thrown an exception or logged an error."""

    def __init__(self) -> None:
        assert CHROMIUM, "chromium is not installed"
        self.requests: list[str] = []  # the addresses that the page has asked for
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

    def emulate(self, width: int = 1280, height: int = 900, dark: bool = False,
                medium: str = "") -> None:
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.send("Emulation.setEmulatedMedia", media=medium, features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])

    def evaluate(self, expression: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer["exceptionDetails"]
        return answer["result"].get("value")

    def mouse(self, action: str, selector: str, across: float = 0.5, down: float = 0.5) -> None:
        """ACTION is Pressed, Moved or Released, at those fractions of the element."""
        self._mouse(action, self.point(selector, across, down))

    def drag(self, *points: Point) -> None:
        self._mouse("Pressed", points[0])
        for point in points[1:]:
            self._mouse("Moved", point)
        self._mouse("Released", points[-1])

    def wheel(self, point: Point, down: int) -> None:
        self.send("Input.dispatchMouseEvent", type="mouseWheel", x=point[0], y=point[1], deltaX=0,
                  deltaY=down)

    def touch(self, *steps: list[Point]) -> None:
        """Put fingers down at the points of the first step, move them, and lift them."""
        lifted: list[Point] = []
        for index, points in enumerate([*steps, lifted]):
            action = "touchEnd" if not points else "touchMove" if index else "touchStart"
            self.send("Input.dispatchTouchEvent", type=action, touchPoints=[
                {"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)])

    def copy(self) -> None:
        """Press Ctrl+C."""
        self.send("Input.dispatchKeyEvent", type="keyDown", key="c", modifiers=CONTROL,
                  commands=["copy"])

    def paste(self) -> Any:
        """The text on the browser's clipboard."""
        self.evaluate('document.body.appendChild(document.createElement("textarea")).focus()')
        self.send("Input.dispatchKeyEvent", type="keyDown", key="v", modifiers=CONTROL,
                  commands=["paste"])
        return self.one("textarea", "(e.remove(), e.value)")

    def press(self, *keys: str, shift: bool = False) -> None:
        for key in keys:
            for action, text in ("keyDown", {"Enter": "\r", " ": " "}.get(key, "")), ("keyUp", ""):
                self.send("Input.dispatchKeyEvent", type=action, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0), modifiers=SHIFT * shift)

    def type(self, selector: str, text: str) -> None:
        self.one(selector, "e.focus(), e.select()")
        self.send("Input.insertText", text=text)

    def screenshot(self, path: str | Path) -> None:
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))

    def print(self, path: str | Path) -> None:
        """Write a PDF, with the default settings of the dialog."""
        Path(path).write_bytes(base64.b64decode(self.send("Page.printToPDF")["data"]))

    def navigate(self, address: str) -> None:
        self._loaded = False
        self.requests.clear()
        self.send("Page.navigate", url=address)
        while not self._loaded:
            self._receive()
        # A full history would drop the steps that no user's gesture has made.
        self.send("Page.resetNavigationHistory")

    def _mouse(self, action: str, point: Point) -> None:
        self.send("Input.dispatchMouseEvent", type=f"mouse{action}", button="left", clickCount=1,
                  x=point[0], y=point[1])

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
        elif event == "Log.entryAdded" and details["entry"]["source"] == "network":
            pass  # the page itself tells of an answer that fails
        elif (event == "Runtime.exceptionThrown"
              or event == "Log.entryAdded" and details["entry"]["level"] == "error"):
            self._faults.append(details)
        return message

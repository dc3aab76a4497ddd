"""Drive headless Firefox on local files and servers, through its Marionette protocol."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from .tab import TIMEOUT, Point, Tab

FIREFOX = shutil.which(os.environ.get("FIREFOX", "firefox-esr")) or shutil.which("firefox")
PREFERENCES = {
    "marionette.port": 0,  # any that is free
    "general.smoothScroll": False,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    # It has no business on the network.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Escape": "\ue00c", "Home": "\ue011",
        "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
WATCH_FAULTS = """(window.faults = [],
    addEventListener("error", event => faults.push(event.message)),
    addEventListener("unhandledrejection", event => faults.push(String(event.reason))))"""


class Firefox(Tab):
    """One tab. A script fails once the loaded page has thrown an exception."""

    def __init__(self) -> None:
        assert FIREFOX, "firefox is not installed"
        self._home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._serial = 0
        home = Path(self._home.name)
        (home / "user.js").write_text("".join(f'user_pref("{name}", {json.dumps(value)});\n'
                                              for name, value in PREFERENCES.items()))
        self._process = subprocess.Popen(
            [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", home],
            env={**os.environ, "HOME": str(home), "MOZ_HEADLESS_WIDTH": "1400",
                 "MOZ_HEADLESS_HEIGHT": "1100"},
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            self._socket = socket.create_connection(("127.0.0.1", self._port(home)), TIMEOUT)
            self._answers = self._socket.makefile("rb")
            self._receive()
            self.send("NewSession", timeouts={"script": 1000 * TIMEOUT})
            self.send("SetWindowRect", width=1280, height=1000)
        except BaseException:
            self._process.kill()
            raise

    def close(self) -> None:
        self._process.terminate()
        self._process.wait(TIMEOUT)
        self._answers.close()
        self._socket.close()
        self._home.cleanup()

    def send(self, command: str, **parameters: Any) -> Any:
        self._serial += 1
        message = json.dumps([0, self._serial, f"WebDriver:{command}", parameters]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        assert not error, (command, error)
        return result

    def evaluate(self, expression: str) -> Any:
        script = f"return Promise.resolve({expression}).then(value => [value, window.faults])"
        value, faults = self.send("ExecuteScript", script=script, args=[])["value"]
        assert not faults, faults
        return value

    def navigate(self, address: str) -> None:
        self.send("Navigate", url=address)
        self.evaluate(WATCH_FAULTS)

    def press(self, *keys: str, shift: bool = False) -> None:
        strokes = [(action, key) for key in keys for action in ("keyDown", "keyUp")]
        if shift:
            strokes = [("keyDown", "Shift"), *strokes, ("keyUp", "Shift")]
        self._perform("key", [{"type": action, "value": KEYS.get(key, key)}
                              for action, key in strokes])

    def type(self, selector: str, text: str) -> None:
        self.one(selector, "e.focus(), e.select()")
        self.press(*text)

    def drag(self, *points: Point) -> None:
        first, *rest = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points]
        self._perform("pointer", [first, {"type": "pointerDown", "button": 0}, *rest,
                                  {"type": "pointerUp", "button": 0}])

    def wheel(self, point: Point, down: int) -> None:
        self._perform("wheel", [{"type": "scroll", "x": round(point[0]), "y": round(point[1]),
                                 "deltaX": 0, "deltaY": down}])

    def _perform(self, device: str, actions: list[Any]) -> None:
        self.send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def _port(self, home: Path) -> int:
        """Firefox writes it down once it listens."""
        note, deadline = home / "MarionetteActivePort", time.monotonic() + TIMEOUT
        while not (note.exists() and note.read_text()):
            assert self._process.poll() is None, "firefox has ended"
            assert time.monotonic() < deadline, "firefox does not start"
            time.sleep(0.05)
        return int(note.read_text())

    def _receive(self) -> Any:
        digits = b""
        while (byte := self._answers.read(1)) != b":":
            assert byte, "firefox has ended"
            digits += byte
        return json.loads(self._answers.read(int(digits)))

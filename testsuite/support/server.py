"""Run otfprofile --serve, and talk to it."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from .paths import program_path
from .programs import ENVIRONMENT, GLIB_COMPLAINT, SANITIZER_REPORT

TIMEOUT = 120


class Server:
    """In a "with" block, it is ended with Ctrl-C, which must give STATUS."""

    def __init__(self, trace: str | Path, *options: object, status: int = 0,
                 cwd: str | Path | None = None) -> None:
        self._status = status
        self._errors = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [str(word) for word in (program_path("otfprofile"), "--serve", trace, *options)],
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self._errors, text=True,
            cwd=cwd, env={**os.environ, **ENVIRONMENT},
            # A shell makes its background jobs ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        found = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=(\w+)", self.address)
        assert found, (self.address, self.stop())
        self.port, self.token = int(found[1]), found[2]

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            self.stop()

    def stop(self, number: int = signal.SIGINT) -> tuple[str, str]:
        """Returns the rest of stdout, and stderr."""
        self.process.send_signal(number)
        assert self.process.stdout
        try:
            self.process.wait(TIMEOUT)
        finally:
            self.process.kill()
        with self.process.stdout, self._errors:
            self._errors.seek(0)
            output, errors = self.process.stdout.read(), self._errors.read()
        assert self.process.returncode == self._status, errors
        assert not SANITIZER_REPORT.search(errors) and not GLIB_COMPLAINT.search(errors), errors
        return output, errors

    def target(self, path: str, **query: object) -> str:
        return f"{path}?{urlencode({'token': self.token, **query})}"

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), TIMEOUT)

    def request(self, target: str, method: str = "GET", body: bytes | None = None,
                **headers: str) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, TIMEOUT)
        try:
            connection.request(method, target, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def ask(self, path: str, **query: object) -> Any:
        status, text = self.request(self.target(path, **query))
        assert status == 200, text
        return json.loads(text)

    def megabytes(self) -> float:
        """The most memory that it has held so far."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6

"""The traces that tests write by hand are spelled as the format demands."""

from pathlib import Path

from support import call, send, write_trace
from support.tiny_trace import inflate


def test_events_are_hexadecimal_and_end_with_the_closing_pair():
    write_trace({26: call(17, 0, 255, send(16, 2, 1024))}, {17: "f"}, compressed=True)
    assert Path("t.otf").read_text() == "1a:1a\n"
    assert inflate(Path("t.1a.events.z").read_bytes()).split() == [
        b"0", b"*1a", b"E11", b"10", b"*1a", b"S2L400T0C3b9aca00", b"ff", b"*1a", b"L",
        b"ff", b"*1a"]

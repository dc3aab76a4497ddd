"""What the program tests share. Each test starts in an empty directory of its own."""

from .generator import Generated, mktrace
from .legacy_csv import LegacyCsv, profile
from .paths import copy_trace, program_path, sample
from .programs import Result, run
from .tiny_trace import call, enter, leave, receive, send, write_trace

__all__ = [
    "Generated", "LegacyCsv", "Result", "call", "copy_trace", "enter", "leave", "mktrace",
    "profile", "program_path", "receive", "run", "sample", "send", "write_trace",
]

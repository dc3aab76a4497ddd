"""The examples of the manual run, and print what it shows."""

import re
import shlex

import pytest

from support import sample
from support.display import display, save
from support.needs import needs_otf2
from support.paths import SOURCE


def words(text):
    """Figures, bars and line breaks are left to the other tests."""
    return " ".join(re.findall(r"[^\W\d]{3,}", text))


@needs_otf2
@pytest.mark.parametrize("page", ["otfdisplay", "comparing-runs"])
def test_examples(page):
    text = (SOURCE / "doc" / f"{page}.md").read_text()
    examples = re.findall(r"```console\n\$ otfdisplay (.*?)\n(.*?)```", text, re.S)
    assert examples
    study = [save(sample(f"recorded/sp-scaling-{ranks}"), f"run-{ranks}", "--explain")
             for ranks in (1, 2, 4, 8, 16) if page == "comparing-runs"]
    for command, shown in examples:
        arguments = []
        for word in shlex.split(command):
            own = sample(f"recorded/{word}") if re.match("(vt|sp)-", word) else word
            arguments += study if "*" in word else [own]
        printed = words(display(*arguments, status=3 if "FAILED" in shown else 0))
        for part in shown.split("...\n"):
            assert words(part) in printed

"""Write otfprofile's web page, and read the data in it."""

import json
import re
from pathlib import Path
from typing import Any

from .programs import run

DATA = re.compile(r'(?<=<script id="data" type="application/json">).*?(?=</script>)', re.S)


def write_page(trace: str | Path, *options: object, prefix: str | Path = "result",
               **how: Any) -> Path:
    """Write PREFIX.html and PREFIX.csv, and return the former. HOW goes to run()."""
    __tracebackhide__ = True
    run("otfprofile", trace, "--html", "--notex", "-M", "-S", "-o", prefix, *options, **how)
    return Path(f"{prefix}.html")


def page_data(page: Path) -> Any:
    [text] = DATA.findall(page.read_text(encoding="utf-8"))
    return json.loads(text)


def replace_page_data(page: Path, data: Any) -> None:
    text = json.dumps(data).replace("<", "\\u003c")
    page.write_text(DATA.sub(lambda _: text, page.read_text(encoding="utf-8")), encoding="utf-8")

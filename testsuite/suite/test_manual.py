"""The pages of the manual hang together, and the README shows what the program prints."""

import re
import shlex

import pytest

from support.needs import needs_otf2
from support.paths import SOURCE
from support.programs import run

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "doc").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_broken(name, anchor):
        target = page.parent / name if name else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    assert [link for link in links(page) if is_broken(*link)] == []


def test_the_readme_lists_every_page():
    assert {page for page in PAGES[1:]} <= {SOURCE / name for name, _ in links(PAGES[0])}


@needs_otf2
def test_the_readme_shows_what_is_printed():
    command, shown = re.search(r"```console\n\$ (.*?)\n(.*?)```", PAGES[0].read_text(),
                               re.S).groups()
    *words, trace = shlex.split(command)
    printed = run(*words, "--notex", SOURCE / trace).stdout
    assert " ".join(shown.replace("...\n", "").split()) in " ".join(printed.split())

"""With po/de.po, all that people read is German, and data is as in the C locale."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import run, sample
from support.browser import Browser
from support.locales import german_environment
from support.needs import needs_browser, needs_latex, needs_otf2, needs_programs
from support.page import write_page
from support.paths import SOURCE, copy_trace

pytestmark = needs_programs("msgfmt", "localedef")

ENGLISH = re.compile(r"\b(the|of|and|is|are|with|for|from|not|each)\b", re.I)
ANALYSES = ["--waits", "--cluster", "-d", "info"]


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    return german_environment(tmp_path_factory.mktemp("catalogs"),
                              (SOURCE / "po" / "de.po").read_text(encoding="utf-8"))


@pytest.mark.parametrize("program", ["otfprofile", "otfshrink", "otfdump", "otfdisplay"])
def test_help(program, german):
    english, text = (run(program, "--help", env=env).stdout for env in (None, german))
    assert text.startswith(f"Aufruf: {program} ")
    assert not ENGLISH.findall(re.sub(r"(?<!\w)-[\w-]+", "", text))
    assert max(map(len, text.splitlines())) <= 79
    options = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
    assert set(options.findall(english)) <= set(options.findall(text))


def test_errors(german):
    assert run("otfdump", "--bogus", env=german, status=1).stderr == (
        "otfdump: FEHLER: unbekannte oder mehrdeutige Option „--bogus“\n"
        "„otfdump --help“ gibt weitere Informationen.\n")


def test_damage(german):
    result = run("otfprofile", "--notex", "--summary", sample("recorded/vt-ring-killed"),
                 env=german, status=2)
    assert "die Masterdatei fehlt" in result.stderr
    assert "Der Trace ist beschädigt" in result.stdout
    assert not ENGLISH.findall(result.stderr.replace(str(SOURCE), ""))


def test_arguments_keep_their_decimal_point(german):
    command = ["otfdump", "--time", "0.25:0.5", sample("recorded/vt-waits")]
    assert run(*command, env=german) == run(*command) != run("otfdump", command[-1])


def assert_aligned(text, heading, rows):
    """The cells of the ROWS rows below HEADING end in the same column as it does."""
    lines = text.splitlines()
    top = next(i for i, line in enumerate(lines) if f"  {heading}" in line)
    end = lines[top].index(f"  {heading}") + len(heading) + 2
    for line in lines[top + 1:top + 1 + rows]:
        assert re.fullmatch(r"\S ?", line[end - 1:end + 1]), (heading, line)


@pytest.mark.parametrize("width", [80, 100])
def test_summary(width, german):
    def summary(*options):
        text = run("otfprofile", "--summary", *options, "--notex", sample("recorded/vt-waits"),
                   env={**german, "COLUMNS": str(width)}).stdout
        assert not ENGLISH.findall(text)
        assert re.search(r"Parallele Effizienz +\d+,\d %", text)
        assert max(map(len, text.splitlines())) <= width
        return text

    # A summary has no room for all tables at once.
    summary(*ANALYSES)
    assert_aligned(summary("--cluster"), "Größe", 4)
    text = summary()
    assert_aligned(text, "Aufrufe", 6)
    groups = [line for line in text.splitlines() if line.startswith(("MPI  ", "Außerhalb"))]
    assert len(groups) == 2 and groups[0].index("%") == groups[1].index("%")


def test_views(german):
    text = run("otfdisplay", "-messages", sample("recorded/vt-waits"), env=german).stdout
    assert "Empfänger" in text
    assert_aligned(text, "Mittlere Länge", 2)
    text = run("otfdisplay", "-functions", sample("recorded/vt-recursion"), env=german).stdout
    assert re.search(r" 1\.973 .* fib$", text, re.M)


@needs_latex
def test_pdf(german):
    run("otfprofile", "--pdf", *ANALYSES, sample("recorded/vt-waits"), env=german)
    text = subprocess.run(["pdftotext", "-layout", "result.pdf", "-"], check=True,
                          capture_output=True, encoding="utf-8").stdout
    for word in ("Inhalt", "Wartezustände", "Über den Trace", "Größe", "Schätzung"):
        assert word in text
    assert not ENGLISH.findall(text.replace(str(SOURCE), "").split("Kommentar\n")[0])
    assert "[U+" not in text


@needs_browser
@pytest.mark.unsanitized
def test_page(german):
    page = write_page(sample("recorded/vt-waits"), *ANALYSES, "--notex", env=german).resolve()
    browser = Browser()
    try:
        browser.emulate(width=390)
        browser.open(page)
        assert browser.evaluate("document.documentElement.lang") == "de"
        assert browser.one("h1") == "Überblick"
        for link in browser.each("nav a", "e.getAttribute('href')"):
            browser.go(link[1:])
            text = browser.evaluate("document.body.innerText").replace(str(SOURCE), "")
            assert not ENGLISH.findall(text.split("Kommentar\n")[0]), link
            assert browser.evaluate("document.documentElement.scrollWidth") <= 390, link
        browser.go("view=profile")
        assert re.search(r"\d,\d{6}", browser.each("#profile tbody tr")[0])
    finally:
        browser.close()


def all_data(name, env):
    """What the programs print or write for other programs, from a fresh copy of a trace."""
    trace = copy_trace(name, "work/trace").resolve()
    views = ["-overview", "-functions", "-calltree", "-groups", "-processes", "-messages"]
    run("otfprofile", "-M", "-S", "--json", "--waits", "-c", "-d", "marker,filter", "--notex",
        trace, env=env, cwd="work")
    run("otfshrink", "-i", trace, "-f", "result.map", "--copy", "-o", "small", env=env, cwd="work")
    commands = [
        ["otfdump", trace], ["otfdump", "-D", trace], ["otfdump", "--seconds", trace],
        ["otfdump", "--format", "jsonl", trace], ["otfdump", "--format", "chrome", trace],
        ["otfdisplay", "-format", "csv", *views, "-format", "json", *views, "result.json"]]
    data = {" ".join(map(str, command)): run(*command, env=env, cwd="work").stdout
            for command in commands}
    # libotf2 gives each archive that it writes a random id, which is in the anchor file.
    data |= {str(path): path.read_bytes() for path in Path("work").rglob("*")
             if path.is_file() and path.name != "small.otf2"}
    shutil.rmtree("work")
    return data


@pytest.mark.parametrize("name, marked", [
    ("cases/disp-outlier", True), ("recorded/vt-io-rusage", False), ("recorded/vt-waits", False),
    pytest.param("recorded/ez-waits", False, marks=needs_otf2)])
def test_data_is_as_in_the_c_locale(name, marked, german):
    data = all_data(name, german)
    assert all(data[f"work/result.{kind}"] for kind in ("csv", "json", "map", "filter"))
    if marked:
        assert "Irregularity weight" in next(iter(data.values()))
    assert data == all_data(name, {"LC_ALL": "C"})

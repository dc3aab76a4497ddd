"""The German locale, which need not be installed."""

import functools
import subprocess
import tempfile
from pathlib import Path


@functools.cache
def _locales() -> tempfile.TemporaryDirectory[str]:
    """Made once, as that is slow."""
    directory = tempfile.TemporaryDirectory()
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", f"{directory.name}/de_DE.UTF-8"],
                   check=True)
    return directory


def without_glibc_leak(directory: Path) -> dict[str, str]:
    """The environment in which LeakSanitizer overlooks that newlocale leaks its copy of LOCPATH."""
    (directory / "leaks").write_text("leak:argz_add_sep\n")
    return {"LSAN_OPTIONS": f"suppressions={directory / 'leaks'}:print_suppressions=0"}


def german_environment(directory: Path, messages: str) -> dict[str, str]:
    """de_DE.UTF-8, with a catalog in DIRECTORY that is made of MESSAGES, the text of a .po file."""
    catalog = directory / "de" / "LC_MESSAGES" / "otfutils.mo"
    catalog.parent.mkdir(parents=True)
    subprocess.run(["msgfmt", "-o", catalog, "-"], input=messages, encoding="utf-8", check=True)
    return {"LOCPATH": _locales().name, "TEXTDOMAINDIR": str(directory), "LC_ALL": "de_DE.UTF-8",
            "LANGUAGE": "de", **without_glibc_leak(directory)}

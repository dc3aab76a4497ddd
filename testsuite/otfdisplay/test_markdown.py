"""The markdown format."""

import re

from support.display import display, flat_run, stepped_run


def test_every_view_is_headings_paragraphs_and_whole_tables():
    runs = [stepped_run(f"p{ranks}", [{"solve": 100 + rank} for rank in range(ranks)], steps=4,
                        message=8) for ranks in (2, 3, 4)]
    views = """-overview -functions -fsingle solve -callers-callees -calltree -lines -processes
        -groups -messages -metric_list -findings -efficiency -waits -causes -critical-path -phases
        -changes -scaling -predict 9 -fail-if runtime>10%""".split()
    text = display("-format", "markdown", "-compare", "on", "-bars", "on", *views, *runs)
    assert len(re.findall("^### ", text, re.M)) >= sum(word[0] == "-" for word in views)
    for block in text.split("\n\n"):
        lines = block.splitlines()
        if lines[0].startswith("|"):
            assert re.fullmatch(r"(\|--[-:])+\|", lines[1]) and len(lines) > 2
            assert len({len(re.findall(r"(?<!\\)\|", line)) for line in lines}) == 1
        else:
            assert len(lines) == 1


def test_names_stay_text():
    names = {"a|b": r"a\|b", "<img src=x>": "&lt;img src=x>", "[x](y)": r"\[x\](y)",
             "__init__": r"\_\_init\_\_", "mesh_refine": "mesh_refine", "`*$&": r"\`\*\$&amp;",
             "omp @file.c": "omp `@`file.c", "f #12": "f `#`12", "http://h": r"http\://h",
             "esc\x1b": r"esc\\x1b"}
    trace = flat_run("t", {name: [99 - index] for index, name in enumerate(names)})
    text = display("-format", "markdown", "-name", "long", "-metrics", "name", "-functions", trace)
    assert text.splitlines()[6:-1] == [f"| {shown} |" for shown in names.values()]


def test_a_verdict():
    before, after = flat_run("a", {"- f": [100]}), flat_run("b", {"- f": [200]})
    text = display("-format", "markdown", "-fail-if", "e.time>20%", "-changes", before, after,
                   status=3)
    assert text.startswith("### FAILED e.time>20%: 1 function has grown too much since a.\n\n")
    assert "\n| 100 ms | 200 ms | +100.0 % | - f | b | grown |\n" in text
    assert "\n\\- f takes 200 ms per process" in text

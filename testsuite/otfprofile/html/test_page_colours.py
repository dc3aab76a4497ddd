"""Colour-blind people can tell the default colours apart."""

import re
from itertools import combinations
from math import dist

from support import call, write_trace
from support.page import write_page

# On linear RGB, after Machado, Oliveira and Fernandes, at full severity.
VISIONS = {
    "usual": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ_OVER_WHITE = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]
# In CIELAB, where about 2 is just noticeable.
CLEARLY_DIFFERENT = 14


def apply(matrix, vector):
    return [min(max(sum(a * b for a, b in zip(row, vector)), 0), 1) for row in matrix]


def cielab(colour, vision):
    linear = [((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour)]
    x, y, z = (part ** (1 / 3) for part in apply(TO_XYZ_OVER_WHITE, apply(vision, linear)))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def test_default_colours(browser):
    groups = range(16, 28)
    trace = write_trace(
        {1: [event for f in (1, 2, *groups) for event in call(f, 100 * f, 100 * f + 50)]},
        {1: "MPI_Init", 2: "MPI_Send"},
        definitions=[line for f in groups
                     for line in (f'DFG{f:x}NM"G{f}"', f'DF{f:x}G{f:x}NM"f{f}"')])
    browser.open(write_page(trace), "startup=on")
    colours = browser.each(".time-summary .swatch", "getComputedStyle(e).backgroundColor")
    assert len(colours) == 15
    assert [(name, a, b) for name, vision in VISIONS.items() for a, b in combinations(colours, 2)
            if dist(cielab(a, vision), cielab(b, vision)) < CLEARLY_DIFFERENT] == []

"""fail-if on the waits for a device, and on others that release 0.1.0 did not know."""

import json
from pathlib import Path

import pytest

from support import sample
from support.display import display, lines, refusal, save
from support.threaded_run import Run


def device_run(name, kernel):
    """The host waits for ten kernels of KERNEL milliseconds."""
    program = Run()
    host, device = program.ranks[0], program.device()
    for _ in range(10):
        device.at(host.now).call("solver_kernel", kernel)
        host.call("cuStreamSynchronize", kernel + 1)
    return save(program.write(name=name), name, "--waits")


def as_of_the_first_release(saved):
    """It named no writer."""
    document = json.loads(saved.read_text())
    del document["writer"]
    old = Path(f"old-{saved.name}")
    old.write_text(json.dumps(document))
    return old


def test_waits_for_a_device_count():
    short, long = device_run("a", 100), device_run("b", 150)
    gate = "-fail-if", "wait>20%"
    assert lines(*gate, short, long, status=3) == [
        "1;1.5;50;cuStreamSynchronize;b;grown;e.wait>20%"]
    assert lines(*gate, long, short) == []


@pytest.mark.parametrize("name, status", [("sp-nbcoll", 1), ("sp-rma", 1), ("sp-window", 0)])
def test_which_waits_of_mpi_the_first_release_lacks(name, status):
    saved = save(sample(f"recorded/{name}"), "saved", "--waits")
    display("-fail-if", "wait>20%", saved, as_of_the_first_release(saved), status=status)


def test_no_verdict_rests_on_waits_that_the_first_release_lacks():
    short, long = device_run("a", 100), device_run("b", 150)
    old_short, old_long = map(as_of_the_first_release, (short, long))
    gate = "-fail-if", "wait>20%"
    assert "save it again" in refusal(*gate, old_short, long)
    assert "save it again" in refusal(*gate, long, old_short)
    assert "Apart from waiting" not in display("-changes", old_short, long)
    display(*gate, old_long, short)
    display(*gate, short, old_long, status=3)
    display(*gate, old_short, old_long, status=3)

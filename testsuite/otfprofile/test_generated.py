"""Results equal the generator's truth, however the work is divided."""

import resource

import pytest

from support import mktrace, profile

pytestmark = [pytest.mark.threaded, pytest.mark.optimised]


@pytest.mark.parametrize("compression", [0, 4])
@pytest.mark.parametrize("shape", ["-p 1 -n 1", "-p 19 -n 24 -k 5 -x 7 -r 3", "-p 2 -n 800"])
def test_functions(shape, compression):
    trace = mktrace(*shape.split(), "-z", compression)
    assert profile(trace.master, "--strict", "-j", 3).rows("FUNCTION") == trace.function_rows


def test_communication():
    trace = mktrace("-p", 5, "-n", 16)
    result = profile(trace.master, "-M", "-S", "-j", 2)
    names = [f"Process {rank}" for rank in range(5)]
    sizes = [64 << step for step in range(8)]
    volume = 2 * sum(sizes)

    assert result.messages == dict.fromkeys(names, (16, 16, volume, volume, 0))
    assert result.matrix("P2PCMS") == dict.fromkeys(zip(names, names[1:] + names[:1]), volume)
    assert {size: row[:2] for size, row in result.sizes.items()} == {
        size: (10, 10 * size) for size in sizes}
    assert result.collectives == {
        (name, "ALL2ALL"): (16, 16, 128, 128, result.functions[name, "MPI_Allreduce"][2])
        for name in names}


@pytest.mark.parametrize("compression", [0, 4])
def test_workers_buffers_and_open_files_do_not_change_a_byte(compression):
    trace = mktrace("-p", 9, "-n", 20, "-z", compression)
    expected = profile(trace.master, "-M", "-S", "-j", 1)
    assert expected.rows("FUNCTION") == trace.function_rows
    for options in "-j 2", "-j 16", "-b 1", "-b 37", "-b 4096 -j 3", "-f 1", "-f 2 -j 8 -b 100":
        assert profile(trace.master, "-M", "-S", *options.split()).text == expected.text, options


def test_diagnostics_do_not_depend_on_the_workers():
    trace = mktrace("-p", 12, "-n", 10, "-z", 0)
    for number, path in enumerate(sorted(trace.master.parent.glob("*.events"))):
        path.write_bytes(path.read_bytes()[:3000 + 1001 * number])
    one, many = (profile(trace.master, "-j", jobs, status=2) for jobs in (1, 6))
    assert (many.stderr, many.text) == (one.stderr, one.text)


@pytest.mark.parametrize("options", ["-j 2", "-j 64 -f 4"])
def test_more_streams_than_descriptors(options):
    trace = mktrace("-p", 200, "-n", 8)
    result = profile(trace.master, *options.split(), limits={resource.RLIMIT_NOFILE: 16})
    assert result.rows("FUNCTION") == trace.function_rows

"""otfprofile --serve: its command line, its guards, and views that follow the choice."""

import os
import re
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from support import enter, leave, mktrace, mpi, profile, run, sample, write_trace
from support.needs import needs_mpi, needs_server
from support.page import page_data, write_page
from support.paths import has_server
from support.server import Server
from support.timeline import shown_window

RING = sample("recorded/vt-ring-a")
WINDOW = {"from": 0, "to": 1000, "pixels": 100}
SEARCH = {"text": "main", "goal": "next", "id": 1, "time": 0, "depth": 0}
QUESTIONS = {"/": {}, "/data": {}, "/tile": WINDOW, "/search": SEARCH}


@pytest.fixture(scope="module")
def server():
    if not has_server():
        pytest.skip("built without libmicrohttpd")
    with Server(RING) as running:
        yield running


def answer_on(connection):
    """All that comes until the server closes it."""
    try:
        return connection.makefile("rb").read().decode()
    except ConnectionResetError:
        return ""


def head(server, path, **query):
    return (f"GET {server.target(path, **query)} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            "Connection: close\r\n\r\n").encode()


@pytest.mark.skipif(has_server(), reason="built with libmicrohttpd")
def test_a_build_without_the_library_says_so():
    assert "libmicrohttpd" in run("otfprofile", "--serve", RING, status=1).stderr


@needs_server
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_prints_the_address_first_writes_nothing_and_ends_cleanly(number):
    before = sorted(RING.parent.iterdir())
    server = Server(RING, "-v", "-p", "--summary")
    with server.connect():
        assert server.request(server.target("/"))[0] == 200
        output, errors = server.stop(number)
    assert re.search(rf"^ssh -N -L {server.port}:127\.0\.0\.1:{server.port} \S+@\S+$", output, re.M)
    assert "Reading the events" in errors
    assert not list(Path().iterdir()) and sorted(RING.parent.iterdir()) == before
    with pytest.raises(ConnectionRefusedError):
        server.connect()


@needs_server
def test_it_writes_the_files_that_are_asked_for():
    with Server(RING, "--csv", "--tex", "--nopdf", "--html"):
        assert sorted(os.listdir()) == ["result.csv", "result.html", "result.tex"]
    assert not page_data(Path("result.html"))["served"]


@needs_server
def test_damage_gives_status_2_and_a_notice():
    with Server(sample("recorded/vt-ring-killed"), status=2) as server:
        assert "The trace is damaged" in server.request(server.target("/"))[1]


@needs_server
def test_the_port_can_be_chosen():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("otfprofile", f"--serve={port}", RING, status=1)
        assert f"cannot listen on port {port}: Address already in use" in result.stderr
    with Server(RING, f"--serve={port}") as server:
        assert server.port == port


@needs_server
@pytest.mark.parametrize("words, message", [
    (["--serve=65536", RING], "65535"), (["--serve=http", RING], "'http'"),
    (["--serve", "--stat", RING], "--stat"), (["--serve-timeout", 5, RING], "needs --serve"),
    (["--serve", "--serve-timeout", 0, RING], "more than 0"),
    (["--serve", sample("recorded/vt-ring-stat-only")], "no events"),
    (["--serve", "--strict", sample("cases/garbage-line")], "--strict"),
])
def test_misuse(words, message):
    result = run("otfprofile", *words, status=1)
    assert message in result.stderr and not result.stdout


@needs_server
@needs_mpi
def test_several_ranks_do_not_serve():
    assert "use otfprofile" in mpi.mpirun(2, "--serve", RING, status=1).stderr


def test_it_listens_on_the_loopback_address_alone(server):
    process = Path(f"/proc/{server.process.pid}")
    own = {os.readlink(link) for link in (process / "fd").iterdir() if link.exists()}
    rows = [line.split() for table in process.glob("net/tcp*")
            for line in table.read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]
    loopback = int.from_bytes(socket.inet_aton("127.0.0.1"), sys.byteorder)
    assert listening == [f"{loopback:08X}:{server.port:04X}"]


@pytest.mark.parametrize("path", [*QUESTIONS, "/other"])
def test_the_token_is_needed(server, path):
    query = QUESTIONS.get(path, {})
    assert server.request(server.target(path, **query))[0] == (200 if path in QUESTIONS else 404)
    flipped = server.token[:-1] + "01"[server.token.endswith("0")]
    for token in "", server.token[:-1], server.token + "0", flipped:
        status, text = server.request(server.target(path, **query, token=token))
        assert status == 403 and "ring" not in text and server.token not in text
    assert server.request(path)[0] == server.request(f"{path}?token")[0] == 403


def test_each_server_has_a_token_of_its_own(server):
    with Server(RING) as other:
        assert len(other.token) == 32 and other.token != server.token
        assert other.request(server.target("/"))[0] == 403


@pytest.mark.parametrize("headers, status", [
    ({"Host": "localhost:{port}"}, 200), ({"Host": "localhost:8080"}, 200),
    ({"Origin": "http://127.0.0.1:{port}"}, 200),
    ({"Host": "site.example:{port}"}, 403), ({"Host": "127.0.0.1.site.example"}, 403),
    ({"Host": "localhost:{port}@site.example"}, 403), ({"Host": ""}, 403),
    ({"Origin": "http://site.example"}, 403), ({"Origin": "null"}, 403),
    ({"Origin": "http://127.0.0.1:1"}, 403),
    ({"Host": "site.example", "Origin": "http://site.example"}, 403),
])
def test_foreign_hosts_and_origins_are_refused(server, headers, status):
    headers = {name: value.format(port=server.port) for name, value in headers.items()}
    assert server.request(server.target("/"), **headers)[0] == status


def test_a_request_without_a_host_is_refused(server):
    with server.connect() as connection:
        connection.sendall(f"GET {server.target('/')} HTTP/1.0\r\n\r\n".encode())
        assert answer_on(connection).split()[1] == "403"


def test_the_token_does_not_leak(server):
    with server.connect() as connection:
        connection.sendall(head(server, "/"))
        headers, _, page = answer_on(connection).partition("\r\n\r\n")
    assert {"Referrer-Policy: no-referrer", "Cache-Control: no-store",
            "X-Frame-Options: DENY"} <= set(headers.splitlines())
    assert "default-src 'none'" in page and server.token not in page


@needs_server
def test_no_file_is_served():
    Path("work").mkdir()
    for name in "work/note.txt", "work/index.html", "above.txt":
        Path(name).write_text("private")
    with Server(RING, cwd="work") as server:
        for path in ("/note.txt", "/index.html", "/../above.txt", "/%2e%2e/above.txt", str(RING),
                     "/tile/../note.txt"):
            assert server.request(server.target(path)) == (404, "There is no such page.\n")


def test_the_size_of_a_request_is_bounded(server):
    for request in (head(server, "/", padding="x" * 40_000),
                    head(server, "/").replace(b"\r\n", b"\r\nPad: " + b"x" * 40_000 + b"\r\n", 1)):
        with server.connect() as connection:
            connection.sendall(request)
            assert answer_on(connection)[9:12] in ("414", "431", "")
    # These are refused before the body, which never comes.
    for method, header, status in [("POST", "Content-Length: 9999999999", "501"),
                                   ("GET", "Content-Length: 9999999999", "400"),
                                   ("GET", "Transfer-Encoding: chunked", "400")]:
        with server.connect() as connection:
            connection.sendall(f"{method} {server.target('/')} HTTP/1.1\r\nHost: localhost\r\n"
                               f"{header}\r\n\r\n".encode())
            assert answer_on(connection).split()[1] == status
    assert server.request(server.target("/"))[0] == 200


@needs_server
def test_the_memory_of_a_request_is_bounded():
    with Server(mktrace("-p", 600, "-n", 1, "-z", 0).master) as server:
        def status(rows, pixels):
            return server.request(server.target("/tile", **WINDOW | {"rows": rows,
                                                                     "pixels": pixels}))[0]

        assert [status("1-512", 2048), status("1-128", 8192)] == [200, 200]
        assert [status("1-513", 1), status("1-512", 2049), status("1", 8193)] == [400] * 3


@needs_server
@pytest.mark.unsanitized
def test_many_requests_at_once_take_no_more_memory_than_one(large):
    question = {"from": 10**9, "to": 2 * 10**9, "pixels": 8192}
    with Server(large.master) as server, ExitStack() as stack:
        server.ask("/tile", **question)
        after_one = server.megabytes()
        connections = [stack.enter_context(server.connect()) for _ in range(24)]
        for connection in connections:
            connection.sendall(head(server, "/tile", **question))
        assert {answer_on(connection).split()[1] for connection in connections} == {"200"}
        assert server.megabytes() < after_one + 80


@pytest.mark.parametrize("path, query", [
    ("/tile", {"from": "x"}), ("/tile", {"to": 0}), ("/tile", {"pixels": 0}),
    ("/tile", {"rows": "99"}), ("/tile", {"rows": "4-1"}), ("/tile", {"counter": -1}),
    ("/data", {"time": "2:1"}), ("/data", {"time": "1e9:"}), ("/data", {"processes": ""}),
    ("/search", {"goal": "x"}), ("/search", {"depth": ""}),
])
def test_bad_questions_get_a_message(server, path, query):
    status, text = server.request(server.target(path, **QUESTIONS[path] | query))
    assert status == 400 and text.strip()


@pytest.mark.parametrize("path, query", [
    ("/tile", {"from": -2**64 + 1, "to": 2**64 - 1, "pixels": 1}), ("/tile", {"counter": 999}),
    ("/tile", {"from": 2**63, "to": 2**63 + 1}), ("/search", {"text": b"\xff", "id": 99}),
    ("/search", {"time": 2**64 - 1, "goal": "previous"}), ("/data", {"time": "0:1e-9"}),
])
def test_extreme_questions_get_an_answer(server, path, query):
    server.ask(path, **QUESTIONS[path] | query)


@needs_server
def test_the_time_of_a_request_is_bounded(large):
    with Server(large.master, "--serve-timeout", "1us") as server, server.connect() as slow:
        assert server.request(server.target("/data", time="1:")) == (
            503, "the answer takes too long; --serve-timeout allows more\n")
        # A client that never ends its request is cut off, although it keeps sending.
        slow.settimeout(0.1)
        slow.sendall(b"GET /")
        for _ in range(1200):
            try:
                slow.sendall(b"x")
                assert not slow.recv(1)
                break
            except TimeoutError:
                continue
            except ConnectionError:
                break
        else:
            pytest.fail("the connection is still open")


def test_strangers_cannot_take_all_connections(server):
    with ExitStack() as stack:
        for _ in range(20):
            for _ in range(10):
                stack.enter_context(server.connect())
            assert server.request(server.target("/search", **SEARCH))[0] == 200


@needs_server
@pytest.mark.threaded
def test_requests_at_once_get_the_answers_of_one_at_a_time():
    questions = [("/data", {"time": "0.2:"}), ("/tile", QUESTIONS["/tile"]), ("/search", SEARCH)]
    with Server(RING, "--waits") as server, ThreadPoolExecutor(6) as pool:
        def ask(question):
            return server.ask(question[0], **question[1])

        assert list(pool.map(ask, questions * 2)) == list(map(ask, questions)) * 2


@needs_server
@pytest.mark.parametrize("path, query", [
    ("/data", {"time": "1:"}), ("/tile", {"from": 10**9, "to": 10**9 + 10**6, "pixels": 1000}),
    ("/search", SEARCH | {"text": "flux"})])
def test_work_is_dropped_when_its_client_has_gone(large, path, query):
    with Server(large.master) as server, server.connect() as connection:
        # The request and the end of the stream arrive together, but the answer can still be read.
        connection.sendall(head(server, path, **query), socket.MSG_MORE)
        connection.shutdown(socket.SHUT_WR)
        assert answer_on(connection).endswith("the answer is no longer wanted\n")
        server.ask(path, **query)


@needs_server
def test_zooming_away_withdraws_the_request(browser):
    with Server(RING) as server:
        browser.open(server.address, "view=timeline")
        browser.evaluate("""(window.signals = [], window.fetch = (address, {signal}) =>
            new Promise(() => signals.push(signal)), 0)""")
        for count in 1, 2:
            browser.click("#timeline-in")
            browser.wait_for(f"signals.length === {count}")
        assert browser.evaluate("signals.map(signal => signal.aborted)") == [True, False]


@needs_server
@pytest.mark.parametrize("name, time, processes", [
    ("recorded/vt-masterworker", "0.7:0.9", "1,5-7"), ("recorded/vt-waits", "0.3:", "1-4"),
    ("recorded/vt-waits", ":", "1-2")])
def test_its_figures_are_those_of_the_command_line(name, time, processes):
    expected = page_data(write_page(sample(name), "--waits", "--time", time, "--processes",
                                    processes))
    with Server(sample(name), "--waits") as server:
        served = server.ask("/data", time=time, processes=processes)
    for member in "interval", "parts", "calls", "matrix", "bins":
        assert served[member] == expected[member], member
    assert served["report"]["sections"] == expected["report"]["sections"]


@needs_server
def test_an_interval_changes_no_later_answer():
    """The counter grows over the run. From 0.1 s to 0.105 s alone, it looks like a level."""
    values = [*range(0, 1000, 10), 1000, 999, 998, 997, 996, 995, *range(1060, 2001, 10)]
    samples = [(time, f"CNT1V{value:x}") for time, value in enumerate(values)]
    trace = write_trace({1: [enter(0, 1), *samples, leave(200)]}, {1: "main"},
                        definitions=['DCNT1G0NM"flops"P0U"#"'])
    assert "as a level" in run("otfprofile", trace, "--notex", "--time", "0.1:0.106").stderr
    with Server(trace) as server:
        def answers():
            return server.ask("/data", time="0:"), server.ask("/tile", **WINDOW, counter=0)

        before = answers()
        assert "as a level" not in str(server.ask("/data", time="0.1:0.106"))
        assert answers() == before


@needs_server
def test_the_command_for_omitted_rows_follows_the_choice(browser):
    """Call N starts 10 (N - 1) ms after the first and takes 5 ms. The counter grows by N."""
    names = {function: f"f{function}" for function in range(1, 81)}
    events = [event for f in names for event in (
        enter(10 * f, f), (10 * f, f"CNT1V{f * (f - 1) // 2:x}"),
        (10 * f + 5, f"CNT1V{f * (f + 1) // 2:x}"), leave(10 * f + 5))]
    trace = write_trace({1: events}, names, definitions=['DCNT1G0NM"flops"P0U"#"'])
    with Server(trace) as server:
        browser.open(server.address, "view=counters&time=:0.598")
        assert browser.one(".omission > span:first-child") == "10 more rows are not shown."
        program, *words = browser.one(".omission code").split()
    rows = re.findall(r"^ *(\d+) .* f(\d+)$", run(program, *words).stdout, re.M)
    assert rows == [(str(f), str(f)) for f in range(60, 0, -1)]


@needs_server
def test_every_view_follows_the_interval_and_the_processes(browser):
    trace = sample("recorded/vt-masterworker")
    options = "--time", "0.7:0.9", "--processes", "1,5-7"
    views = ["profile&mode=balance&expand=all", "profile&mode=tree", "profile&mode=pies", "flame",
             "messages", "waits", "efficiency"]

    def contents(settings):
        for view in views:
            browser.go(f"view={view}&{settings}")
            browser.settle()
            yield browser.each(".results, #flame, .lead, .card:has(h2)")

    browser.open(write_page(trace, "--waits", *options))
    expected = list(contents(""))
    with Server(trace, "--waits") as server:
        browser.open(server.address)
        assert all(whole != part for whole, part in zip(contents(""), expected))
        browser.go("")
        browser.type("#scope-time", "700ms:0.9")
        browser.type("#scope-processes", "1,5-7")
        browser.settle()
        calls = profile(trace, *options).functions
        assert browser.each("#top tr", "[e.cells[0].textContent, e.cells[1].textContent]").count(
            ["compute", f'{sum(row[0] for key, row in calls.items() if key[1] == "compute"):.0f}']
        ) == 1
        for view, shown, wanted in zip(views, contents("time=700ms:0.9&processes=1,5-7"), expected):
            assert shown == wanted, view

        browser.go("view=timeline&time=0.7:0.9&processes=1,5-7")
        begin, end = shown_window(browser)
        assert end / begin == pytest.approx(9 / 7) and len(browser.each(".row-label")) == 4
        browser.click("#timeline-in", "#timeline-choose")
        assert [float(end) for end in browser.one("#scope-time", "e.value").split(":")] == (
            pytest.approx([0.75, 0.85]))
        browser.go("view=flame&time=99:")
        browser.settle()
        assert "no event was read" in browser.one("#scope .problem") and browser.each(".whole")
        browser.click("#scope-clear")
        assert not browser.each(".problem, .whole")


@needs_server
@pytest.mark.parametrize("choice, problem", [
    ("time=50:60", "This cannot be shown: no event was read in this interval"),
    ("processes=6", "None of the chosen processes was read: otfprofile was run for the ids 1-4"),
    ("processes=2,6", "No process with the id 6 was read.")])
def test_a_choice_of_what_was_not_read(browser, choice, problem):
    with Server(RING, "--processes", "1-4") as narrowed:
        browser.open(narrowed.address, f"view=profile&{choice}")
        assert browser.one("#scope .problem").startswith(problem)

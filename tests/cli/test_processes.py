"""memlint as a process: its workers, its signals, its pipes, its locale and its terminal."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from kit import MEMLINT, memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses fork, signals and a pty")
CHECK = ("check", "--no-cache", "--format", "json", "--today", "2026-06-01")
WITH_WORKERS = """
import os, signal, sys, time
from memlint.cli import main
from memlint.system import pool
from memlint.workspace import check_files

if __name__ == "__main__":
    pool.FILES_A_WORKER.update(fork=1, spawn=1)
    pool._processors = lambda: 3
    pool._SMALLEST_CHUNK = 4
    pool.start_method = lambda: {method!r}
    parent, real, receive, drawn = os.getpid(), check_files.check_sources, pool._receive, pool._drawn

    def check_after_mishap(*job):
        in_worker = os.getpid() != parent
        {mishap}
        return real(*job)

    def counted(*source, wait):
        chunks = receive(*source, wait=wait)
        received.extend(document for chunk in chunks.values() for document in chunk)
        if wait:
            print(len(received), file=sys.stderr)
        return chunks

    # The main process draws no ticket, so that the workers surely do.
    received = []
    pool._drawn = lambda tickets: iter([0]) if os.getpid() == parent else drawn(tickets)
    check_files.check_sources, pool._receive = check_after_mishap, counted
    main()
"""


@pytest.fixture
def store(repo):
    """Each worker's answer is larger than a pipe holds."""
    body = "é [[gone]] " * 1500
    return repo.write(*(memory(f"m{n}", f"version: {n % 3}", body=f"{n} {body}") for n in range(12)))


def with_workers(repo, method="fork", mishap="pass"):
    """The pipes close only once every worker has ended, so one that lingers fails the test."""
    repo.write({"../run.py": WITH_WORKERS.format(method=method, mishap=mishap)})
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "../run.py", *CHECK, "--ignore", "unresolved-wikilink"]
    with subprocess.Popen(command, encoding="utf-8", start_new_session=True, **pipes) as run:
        try:
            out, err = run.communicate(timeout=20)
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            raise
    return run.returncode, out, err


@pytest.mark.parametrize(
    ("method", "mishap", "received"),
    [
        ("fork", "pass", "12"),
        ("spawn", "pass", "12"),
        ("fork", "if in_worker: os.kill(os.getpid(), signal.SIGKILL)", "0"),
        ("fork", "if in_worker: raise MemoryError", "0"),
    ],
    ids=["fork", "spawn", "killed workers", "failing workers"],
)
def test_many_workers_give_what_one_does(store, method, mishap, received):
    alone = store.run(*CHECK, "--ignore", "unresolved-wikilink")
    status, out, counts = with_workers(store, method, mishap)
    assert (status, out, counts.split()) == (1, alone.stdout, [received])


def test_ctrl_c_ends_every_process_without_a_traceback(store):
    status, out, err = with_workers(
        store, mishap="time.sleep(60) if in_worker else os.killpg(0, signal.SIGINT)"
    )
    assert (status, out, err.strip()) == (130, "", "")


def test_no_worker_is_left_waiting_for_a_run_that_was_killed(store):
    mishap = "if not in_worker: os.kill(parent, signal.SIGKILL)"
    assert with_workers(store, mishap=mishap) == (-signal.SIGKILL, "", "")


@pytest.mark.parametrize(("command", "status"), [("check", 1), ("graph", 0), ("rule", 0)])
def test_a_closed_pipe_changes_no_exit_status(repo, command, status):
    repo.write(memory("a", "version: 0"))
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*MEMLINT, command], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize(("command", "stream"), [("hook claude-code", 0), ("check", 1), ("check", 2)])
def test_a_stream_that_was_never_open_is_no_error(repo, command, stream):
    done = repo.write(memory("a")).spawn(*command.split(), preexec_fn=lambda: os.close(stream))
    assert done.returncode == 0


def test_a_full_disk_is_an_error(repo):
    repo.write(memory("a"))
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*MEMLINT, "check"], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert (done.returncode, done.stderr) == (2, "error: No space left on device\n")


@pytest.mark.parametrize("command", ["check", "stale --all", "graph --format json", "show * --format json"])
def test_an_ascii_locale_gives_the_same_output(repo, command):
    repo.write(memory("café"), memory("a", body="[é](reference_café.md) [[reference_café]] [[日本]]"))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = repo.spawn(*command.split(), env=ascii_only)
    assert (done.returncode, done.stdout, done.stderr) == repo.run(*command.split())


@pytest.mark.parametrize("command", ["check", "stale --all", "graph", "show *"])
@pytest.mark.parametrize("format", [(), ("--format", "json")])
def test_a_file_name_that_is_not_utf8_is_shown_and_stops_nothing(repo, command, format):
    repo.write(memory("a"), {"memory/caf\udce9.md": "[[a]]", "memory/MEMORY.md": ""})
    done = repo.run(*command.split(), *format)
    assert done.returncode < 2
    assert "caf\ufffd" in done.stdout


@pytest.mark.parametrize(("patience", "drawn"), [(0, True), (60, False)])
def test_a_terminal_gets_a_progress_bar_once_a_run_is_slow(repo, patience, drawn):
    repo.write(memory("a"))
    script = f"from memlint.cli import main, progress; progress._PATIENCE = {patience}; main()"
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    done = subprocess.run(
        [sys.executable, "-c", script, *CHECK],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=environment,
        check=True,
    )
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as file, suppress(OSError):
        while chunk := file.read(4096):
            shown += chunk
    assert (b"1/1" in shown, bool(shown)) == (drawn, drawn)
    assert done.stdout.decode() == repo.run(*CHECK).stdout


def test_an_ascii_locale_finds_files_with_other_letters(repo):
    repo.write({"CLAUDE.md": "Read @café.md and @thé.md\n", "café.md": "Text.\n"}).commit()
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = repo.spawn("check", "--format", "concise", env=env)
    assert "`thé.md` does not exist" in done.stdout and "café" not in done.stdout

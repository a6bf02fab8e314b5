"""The standby process changes no result, and is not left behind."""

import os
import subprocess
import sys

import pytest

from kit import memory

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs fork and two processors"
)
PROGRAM = """
import os, sys
from memlint import __main__
from memlint.system import standby

ask, leave = standby.ask, os._exit
parent = os.getpid()

def asking(request):
    {mishap}
    answer = ask(request)
    print("answered" if answer else "failed", file=sys.stderr)
    return answer

def leaving(status):
    if os.getpid() == parent:
        children = open(f"/proc/self/task/{{parent}}/children").read().split()
        print("yaml" in sys.modules, len(children), file=sys.stderr, flush=True)
    leave(status)

standby.ask, os._exit = asking, leaving
__main__.main()
"""
HOUSE = {"memlint.toml": '[[rule]]\nid = "ours"\nmessage = "m"\nmust-not-match = "wiki"\n'}


def run(mishap="pass"):
    command = [sys.executable, "-c", PROGRAM.format(mishap=mishap), "check", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout, done.stderr.split()


def test_it_parses_in_place_of_the_main_process(repo):
    expected = (
        repo.write(memory("a", "depends-on: gone"), HOUSE)
        .run("check", "--format", "json", "--no-cache")
        .stdout
    )
    assert run() == (expected, ["answered", "False", "0"])
    assert run() == (expected, ["False", "0"])


def test_the_main_process_takes_over_if_it_fails(repo):
    expected = (
        repo.write(memory("a", "depends-on: gone")).run("check", "--format", "json", "--no-cache").stdout
    )
    assert run("os.kill(standby._process[0], 9)") == (expected, ["failed", "True", "0"])

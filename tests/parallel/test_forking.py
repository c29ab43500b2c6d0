"""Each test has a process of its own, since pytest's may have threads."""

import os
import subprocess
import sys

import pytest

from helpers import json_lines, run, save_people

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)
START = """
import os, signal, threading, time
import numpy as np
from topogait import TopogaitError, Workers
from topogait.parallel import forking

def pids(work=lambda item: time.sleep(0.005)):
    return set(Workers().map(lambda item: work(item) or os.getpid(), range(60), ""))
"""


def python(script):
    """Its output ends only when every copy has ended too."""
    command = [sys.executable, "-c", START + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def test_only_a_process_that_allows_it_and_has_no_threads_is_copied():
    script = """
print(pids() == {os.getpid()})
forking.allow()
np.ones((500, 500)) @ np.ones((500, 500))
print(os.getpid() not in pids())
threading.Thread(target=time.sleep, args=(9,), daemon=True).start()
print(pids() == {os.getpid()})
"""
    assert python(script).stdout.split() == ["True"] * 3


def test_a_killed_copy_is_an_error_and_no_hang():
    done = python("forking.allow(); pids(lambda item: os.kill(os.getpid(), signal.SIGKILL))")
    assert "a worker was killed" in done.stderr


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_busy_copies_end_with_their_parent(name):
    work = f"lambda item: item == 1 and os.kill(parent, signal.{name}) or time.sleep(600)"
    assert python(f"forking.allow(); parent = os.getpid(); pids({work})").returncode < 0


def test_a_command_answers_as_it_does_alone(enrolled, tmp_path):
    people = save_people(tmp_path / "people", people=14)
    shared, alone = (
        json_lines(run("identify", enrolled.path, people, "--json", *jobs))
        for jobs in ((), ("--jobs", 1))
    )
    assert len(shared) == 42
    assert [(a["source"], a["identity"]) for a in shared] == [
        (a["source"], a["identity"]) for a in alone
    ]

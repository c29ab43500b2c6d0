"""Worker processes, here and on a real Dask cluster, give what one process gives."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import attrs
import distributed
import numpy as np
import pytest

from helpers import errors, run, save_people
from topogait import (
    ClusterError,
    Pipeline,
    Recipe,
    Registry,
    Workers,
    run_experiment,
    save_signatures,
)

SPLITS = {"data": "people", "protocol": {"use": "all-splits", "enrolled": 3}}


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    return save_people(tmp_path_factory.mktemp("people"), people=10, takes=4)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    shared = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        folder / "s.json",
    ]

    @contextmanager
    def started(*arguments):
        with subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *shared],
            cwd=folder,
            stderr=subprocess.DEVNULL,
        ) as process:
            yield process
            process.kill()

    with ExitStack() as stack:
        stack.enter_context(started("scheduler", "--port", "0"))
        workers = [
            stack.enter_context(started("worker", "--no-nanny", "--nthreads", "1"))
            for _ in range(2)
        ]
        with distributed.Client(scheduler_file=folder / "s.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "s.json").read_text())["address"], workers


def signatures(people, out, *options):
    done = run("signature", people.name, "--out", out, *options, cwd=people.parent)
    assert done.returncode == 0, done.stderr
    with np.load(out) as saved:
        return saved["signatures"]


def test_processes_and_a_cluster_give_the_local_signatures(people, cluster, tmp_path):
    local = signatures(people, tmp_path / "a.npz")
    np.testing.assert_allclose(
        signatures(people, tmp_path / "b.npz", "--jobs", 2), local, atol=1e-6
    )
    np.testing.assert_allclose(
        signatures(people, tmp_path / "c.npz", "--scheduler", cluster[0]), local, atol=1e-6
    )
    assert (
        "40 walks of 10 people"
        in run("enroll", tmp_path / "g.db", people, "--scheduler", cluster[0]).stdout
    )


def test_jobs_under_the_spawn_start_method(people, tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, sys, topogait\n"
        "from joblib.externals.loky.backend.context import set_start_method\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    set_start_method('spawn')\n"
        "    topogait.Gallery(sys.argv[1]).enroll_folder(sys.argv[2], topogait.Workers(2))\n"
        "    print(sum(topogait.Gallery(sys.argv[1]).people().values()))\n"
    )
    assert subprocess.check_output(
        [sys.executable, tmp_path / "script.py", tmp_path / "g.db", people]
    ).split() == [b"40"]


def test_a_worker_that_lacks_a_plugin_is_named(people, cluster, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text(
        "import attrs\nfrom topogait_plugins.filtrations.planes import Planes\n"
        "@attrs.frozen\nclass Mine(Planes): pass"
    )
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry.installed().with_stage("filtration", "mine", __import__("only_here").Mine)
    pipeline = Pipeline(overrides={"filtration": "mine"}, registry=registry)
    with pytest.raises(ClusterError, match=r"worker at tcp://127\.0\.0\.1.*only_here"):
        save_signatures(tmp_path / "a.npz", [people], pipeline, Workers(scheduler=cluster[0]))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_worker_that_lacks_the_data_is_named(people, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(people)  # so that this path exists for this process only
    with pytest.raises(ClusterError, match="cannot see /proc/self/cwd/p0"):
        save_signatures(
            tmp_path / "a.npz", ["/proc/self/cwd/p0"], workers=Workers(scheduler=cluster[0])
        )


def test_trials_run_on_the_cluster(people, cluster, tmp_path):
    @attrs.frozen
    class NamesElsewhere:
        caller: int
        false_match_rate: float = 0.5

        def evidence(self, claim):
            return float(os.getpid() == self.caller)

    registry = Registry.installed().with_stage("decider", "elsewhere", NamesElsewhere)
    decider = {"use": "elsewhere", "caller": os.getpid()}
    data = {"layout": "people", "only": {"subject": "p0..p1"}}
    recipe = Recipe.load(SPLITS | {"decider": decider, "data": data}, registry=registry)
    named = [
        run_experiment(recipe, people, tmp_path, workers).rows[0].scores.figures["members named"]
        for workers in (Workers(scheduler=cluster[0]), Workers(1))
    ]
    assert [figure.value for figure in named] == [100, 0]


def test_a_killed_worker_loses_nothing(people, cluster, tmp_path):
    address, workers = cluster
    cached_at_kill = []

    def kill_one_midway():
        while not (cached := list(tmp_path.glob("far/cache/" + "?" * 40))):
            time.sleep(0.005)
        workers[0].kill()
        cached_at_kill.append(len(cached))

    threading.Thread(target=kill_one_midway, daemon=True).start()
    far = run_experiment(SPLITS, people, tmp_path / "far", Workers(scheduler=address))
    assert cached_at_kill[0] < 40
    assert (far.rows, far.skipped) == (run_experiment(SPLITS, people, tmp_path / "near").rows, [])


def test_a_scheduler_that_is_not_there(people, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = run("enroll", tmp_path / "g.db", people, "--scheduler", address)
    assert (done.returncode, errors(done)) == (
        1,
        [f"error: no Dask scheduler answers at {address}"],
    )

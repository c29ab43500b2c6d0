"""The package as users get it, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from helpers import ROOT


def test_the_demo_runs_from_a_git_url_and_compiles_once(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "tests"),
    )
    for call in (
        "init -q",
        "add .",
        "-c user.name=test -c user.email=test@example.org commit -qm test",
    ):
        subprocess.run(["git", *call.split()], cwd=source, check=True)
    # pip builds a wheel from the URL, so this covers the wheel's contents too.
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-compile",
        "--target",
        site,
        f"git+{source.as_uri()}",
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    assert (site / "topogait/py.typed").exists()
    assert (site / "topogait_plugins/py.typed").exists()
    # Even root cannot write a cache where a file stands in the folder's place.
    for folder in [path.parent for path in site.glob("topogait*/**/__init__.py")]:
        (folder / "__pycache__").touch()

    def topogait(*arguments):
        environment = os.environ | {
            "PYTHONPATH": str(site),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "HOME": str(tmp_path),
            # pip's settings say where the weights come from.
            "XDG_CONFIG_HOME": os.environ.get("XDG_CONFIG_HOME", str(Path.home() / ".config")),
        }
        return subprocess.run(
            [sys.executable, "-m", "topogait", *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            check=True,
        )

    demo = topogait("demo")
    assert "Compiling" in demo.stderr
    assert demo.stderr.count("Fetching") == ("TOPOGAIT_WEIGHTS" not in os.environ)
    assert "synthetic" in demo.stdout
    assert (demo.stdout.count("right"), demo.stdout.count("wrong")) == (5, 0)
    suggested = [
        line.partition("-m topogait ")[2].split() for line in demo.stdout.splitlines()[-3:-1]
    ]
    assert topogait(*suggested[0]).stderr == ""
    topogait(*suggested[1])
    assert (tmp_path / "walk.html").exists()

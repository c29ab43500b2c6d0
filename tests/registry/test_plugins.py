import os
import subprocess
import sys

import numpy as np
import pytest
from attrs import frozen

import topogait
from helpers import ROOT, errors, json_lines, run, save_people, walk_array
from topogait import Pipeline, PluginError, Registry, Sweep
from topogait.recipes.reference import plugin_entries


@frozen
class Slant:
    """One tilted sweep."""

    tilt: float = 2.0

    def sweeps(self, complex_):
        return [Sweep("slant", (1, self.tilt, 0))]


def installed(folder, name, source):
    """An environment in which a package with this module is installed."""
    (info := folder / f"{name}-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[topogait]\nbuilt-ins = {name}\n")
    (folder / f"{name}.py").write_text(source)
    return os.environ | {"PYTHONPATH": str(folder)}


def test_the_example_installs_passes_the_kit_and_runs_on_workers(tmp_path):
    example = ROOT / "docs/example-plugin"
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--target",
            tmp_path / "site",
            example,
        ],
        check=True,
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", example],
        env=environment,
        check=True,
    )
    (radial,) = [
        p for p in json_lines(run("plugins", "--json", env=environment)) if p["name"] == "radial"
    ]
    assert (radial["package"], radial["options"][0]["default"]) == (
        "topogait-radial 1.0.0",
        [0.2, 0.55],
    )

    (tmp_path / "r.yaml").write_text("filtration: {use: radial, levels: [0.3]}")
    people = save_people(tmp_path / "people", 3, 2)
    assert (
        run(
            "enroll",
            tmp_path / "g.db",
            people,
            "--recipe",
            tmp_path / "r.yaml",
            "--jobs",
            2,
            env=environment,
        ).returncode
        == 0
    )
    assert (
        json_lines(
            run("identify", tmp_path / "g.db", people / "p1/w0.npz", "--json", env=environment)
        )[0]["identity"]
        == "p1"
    )
    without = run("identify", tmp_path / "g.db", people / "p1/w0.npz")
    assert "radial" in without.stderr
    assert "gallery rebuild" in without.stderr
    assert run("gallery", "rebuild", tmp_path / "g.db", "--recipe", "default").returncode == 0


@pytest.mark.parametrize(
    "source",
    ["import no_such_module", "import topogait\n@topogait.hookimpl\ndef topogait_stagez(): pass"],
)
def test_a_broken_plugin_is_reported_and_the_rest_work(source, tmp_path):
    done = run("plugins", env=installed(tmp_path, "broken", source))
    assert "incremental" in done.stdout
    assert ["broken 1.0" in line for line in errors(done)] == [True]


def test_two_plugins_of_one_name_are_an_error_that_names_both(tmp_path):
    source = (
        "import topogait\nfrom topogait_plugins.backends.gudhi import Gudhi\n"
        "@topogait.hookimpl\ndef topogait_stages(): return {'backend': {'incremental': Gudhi}}"
    )
    environment = installed(tmp_path, "rival", source)
    for call in (["plugins"], ["recipes", "default"]):
        done = run(*call, env=environment)
        assert done.returncode == 2
        assert "rival 1.0" in done.stderr
        assert f"topogait {topogait.__version__}" in done.stderr


def test_a_plugin_object_from_a_notebook():
    class Mine:
        @topogait.hookimpl
        def topogait_stages(self):
            return {"filtration": {"slant": Slant}}

    registry = Registry.installed().with_plugin(Mine())
    (signature,) = Pipeline(
        overrides={"filtration": {"use": "slant", "tilt": 3}}, registry=registry
    ).signatures(walk_array(0))
    assert np.isfinite(signature.vector).all()
    assert "slant" not in [offer.name for offer in Registry.installed().implementations]


@pytest.mark.parametrize(
    ("stage", "cls", "cause"),
    [("filter", Slant, "stages are"), ("backend", Slant, "compute"), ("backend", int, "attrs")],
)
def test_a_class_that_cannot_be_a_stage_is_refused(stage, cls, cause):
    with pytest.raises(PluginError, match=cause):
        Registry().with_stage(stage, "x", cls)


def test_every_built_in_and_option_is_documented():
    for entry in plugin_entries(Registry.installed()):
        assert entry["summary"], entry["name"]
        assert all(option["summary"] for option in entry["options"]), entry["name"]

"""The manual's examples run, and its generated page and links are right."""

import doctest
import importlib.util
import inspect
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from docstring_parser import numpydoc

import topogait
from helpers import ROOT, run
from topogait import Recipe

PAGES = sorted((ROOT / "docs").glob("*.md"))
EXAMPLES = re.compile(r"(?:`(\w+\.yaml)`[^`]*?)?```(sh|python|yaml)\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert run("demo", "--out", folder).returncode == 0
    return folder


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLES.search(p.read_text())], ids=lambda p: p.name
)
def test_examples_run(page, demo, tmp_path):
    folder, script = shutil.copytree(demo, tmp_path / "demo"), ""
    for name, language, text in EXAMPLES.findall(page.read_text()):
        if language == "yaml":
            (folder / (name or "example.yaml")).write_text(text)
            Recipe.load(folder / (name or "example.yaml"))
        elif language == "python":
            script += text
        else:
            for line in text.splitlines():
                done = run(*shlex.split(line)[1:], cwd=folder)
                assert done.returncode == 0, (line, done.stderr)
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)


def public_calls():
    """The exported functions, and the methods of the classes that users drive."""
    driven = (topogait.Gallery, topogait.Model, topogait.Pipeline)
    named = [getattr(topogait, name) for name in topogait.__all__]
    methods = [
        method
        for cls in driven
        for name, method in inspect.getmembers(cls, inspect.isfunction)
        if not name.startswith("_") and name not in ("portable", "with_recipe")
    ]
    return [*filter(inspect.isfunction, named), *driven, *methods]


@pytest.mark.parametrize("call", public_calls(), ids=lambda call: call.__qualname__)
def test_a_public_call_is_documented_and_returns_exported_types(call):
    text, signature = inspect.getdoc(call), inspect.signature(call)
    listed = {n.strip("* ") for p in numpydoc.parse(text).params for n in p.arg_name.split(",")}
    assert listed == signature.parameters.keys() - {"self"}
    assert ">>>" in text
    assert "Returns" in text or signature.return_annotation is None
    returned = re.findall(r"topogait\.[\w.]*\.(\w+)", str(signature.return_annotation))
    assert set(returned) <= set(topogait.__all__)


def test_the_docstrings_examples_run(demo, tmp_path, monkeypatch):
    assert (
        run(
            "train", "bag.db", "labels.csv", cwd=shutil.copytree(demo, tmp_path / "demo")
        ).returncode
        == 0
    )
    runner = doctest.DocTestRunner(verbose=False)
    for found in pkgutil.walk_packages(topogait.__path__, "topogait."):
        module = importlib.import_module(found.name)
        for example in doctest.DocTestFinder().find(
            module, extraglobs={"topogait": topogait, "np": np}
        ):
            if example.examples:
                monkeypatch.chdir(shutil.copytree(tmp_path / "demo", tmp_path / example.name))
                runner.run(example)
    assert runner.tries > 50
    assert runner.failures == 0


def test_the_reference_is_current():
    spec = importlib.util.spec_from_file_location("generate", ROOT / "docs/generate.py")
    spec.loader.exec_module(generate := importlib.util.module_from_spec(spec))
    assert (ROOT / "docs/reference.md").read_text() == generate.reference(), "run docs/generate.py"


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("*.md"), ROOT / "benchmarks/README.md"], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text().splitlines()

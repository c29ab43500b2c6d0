"""Where GUDHI has no wheel, the rest works and its plugins say what is missing."""

import sys

import pytest

from helpers import walk_array
from topogait import Pipeline, PluginError


@pytest.fixture(autouse=True)
def without_gudhi(monkeypatch):
    for module in ("gudhi", "gudhi.representations"):
        monkeypatch.setitem(sys.modules, module, None)


def test_the_default_recipe_works():
    assert len(Pipeline().signatures(walk_array(0))) == 1


@pytest.mark.parametrize(
    "change",
    [{"backend": "gudhi"}, {"vectoriser": "landscape"}, {"vectoriser": "persistence-image"}],
)
def test_its_plugins_name_what_is_missing(change):
    with pytest.raises(PluginError, match="needs the package gudhi"):
        Pipeline("paper-barcode", change).signatures(walk_array(0))

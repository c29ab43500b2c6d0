import os
import subprocess
import sys
from importlib import import_module

import pytest
from numba.core.sigutils import normalize_signature

from helpers import walk_array
from topogait import Gallery, precompiling

START = """
import time
from pathlib import Path
import numpy as np
from topogait_plugins.shared import cosines, runs

runs.label(np.ones((8, 8), bool))
deadline = time.monotonic() + 120
while not any(Path(cosines._fill.stats.cache_path).glob("cosines.*.nbc")):
    assert time.monotonic() < deadline
    time.sleep(0.05)
cosines.cosines_within(np.ones((1, 4)), np.ones((1, 4)), np.array([[0, 4]]))
print(len(cosines._fill.stats.cache_hits), len(cosines._fill.stats.cache_misses))
"""


def test_the_listed_kernels_are_those_that_enrolment_calls(tmp_path):
    Gallery(tmp_path / "gallery.db").enroll("al", walk_array(0))
    kernels = precompiling.listed("topogait_plugins")
    assert kernels
    for module, name, types in kernels:
        called = getattr(import_module(module), name).signatures
        assert normalize_signature(types)[0] in called, "run benchmarks/list_kernels.py"


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_a_first_run_finds_a_later_kernel_compiled_for_it(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", START], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["1", "0"]


def test_a_plugin_that_is_one_file_compiles_its_kernels(tmp_path, monkeypatch):
    source = "from topogait.jit import kernel\n@kernel\ndef twice(x):\n    return 2 * x\n"
    (tmp_path / "topogait_one_file.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    assert import_module("topogait_one_file").twice(4) == 8

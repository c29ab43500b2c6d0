"""Rewrites the list of kernels that a first `enroll` compiles. Run it when their types change."""

import json
import os
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory() as scratch:
    os.environ["NUMBA_CACHE_DIR"] = scratch  # numba reads it on being imported

    from numba.core import event

    import topogait
    import topogait_plugins
    from topogait import precompiling
    from topogait.synthetic.walker import Walker

    file = Path(topogait_plugins.__file__).with_name(precompiling.LIST_NAME)
    file.unlink(missing_ok=True)  # or another process would compile some of them
    masks = Walker.from_seed(0).silhouettes()
    with event.install_recorder("numba:compile") as recorder:
        topogait.Gallery(Path(scratch, "gallery.db")).enroll("a", masks)
    compiled = [(e.data["dispatcher"], e.data["args"]) for _, e in recorder.buffer if e.is_end]
    lines = [
        json.dumps([kernel.__module__, kernel.__name__, repr(types)])
        for kernel, types in compiled
        if kernel.stats.cache_path and kernel.__module__.startswith("topogait_plugins")
    ]
    file.write_text("[\n" + ",\n".join(lines) + "\n]\n")

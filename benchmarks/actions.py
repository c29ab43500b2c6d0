"""Walking against running: trained on Weizmann's masks, tried on KTH's videos."""

import tempfile
from pathlib import Path

import topogait
from common import arguments, share, table


def rows(data, scratch):
    model = topogait.Model(scratch / "model.db")
    masks = [*data.glob("weizmann/walk/*"), *data.glob("weizmann/run/*")]
    model.train((path, path.parent.name, path.name.split("_")[0]) for path in masks)
    for label, action in (("walk", "walking"), ("run", "running")):
        answers = list(model.classify_all(sorted(data.glob(f"video/kth/*_{action}_d[14]_*"))))
        yield (
            f"KTH {action}, of the walks found",
            share(sum(getattr(a, "label", "") == label for a in answers), len(answers)),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        table(["Check", "Result"], rows(arguments(__doc__).data, Path(folder)))

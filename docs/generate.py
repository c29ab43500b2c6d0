"""Writes the plugin reference and the README's picture from the code."""

import json
from pathlib import Path

import topogait
from topogait.pictures import pages, plots
from topogait.protocols import STAGES
from topogait.recipes.data import DataSection, layouts
from topogait.recipes.reference import plugin_entries, recipe_entries
from topogait.registry.implementations import options_of
from topogait.synthetic.walker import Walker
from topogait_plugins import hooks


def reference() -> str:
    """The text of reference.md."""
    registry = topogait.Registry().with_plugin(hooks)
    lines = ["# Reference", "", "`python docs/generate.py` writes this page from the code."]
    lines += ["", "## Bundled recipes", "", "| Recipe | What it is |", "|---|---|"]
    lines += [f"| `{e['name']}` | {e['description']} |" for e in recipe_entries(registry)]
    for stage, protocol in STAGES.items():
        lines += ["", f"## {stage}", "", f"`{protocol.__name__}`. {protocol.__doc__}"]
        for entry in (e for e in plugin_entries(registry) if e["stage"] == stage):
            lines += ["", f"### {entry['name']}", "", entry["summary"]]
            if entry["options"]:
                lines += ["", "| Option | Default | Takes | Meaning |", "|---|---|---|---|"]
            for o in entry["options"]:
                default = "required" if o["required"] else f"`{json.dumps(o['default'])}`"
                lines.append(f"| `{o['name']}` | {default} | {o['takes']} | {o['summary']} |")
    lines += ["", "## data", "", "| Option | Meaning |", "|---|---|"]
    lines += [f"| `{o.name}` | {o.summary} |" for o in options_of(DataSection).values()]
    lines += ["", "| Layout | Sets |", "|---|---|"]
    for name, layout in layouts(registry).items():
        sets = ", ".join(f"{key} `{value}`" for key, value in layout.items())
        lines.append("| `{}` | {} |".format(name, sets.replace("|", r"\|")))
    return "\n".join(lines) + "\n"


def draw(path: Path) -> None:
    """From silhouettes to birth places, for a synthetic walker."""
    pipeline = topogait.Pipeline()
    volume = pipeline.volume(next(pipeline.walks(Walker.from_seed(3).silhouettes(frames=75))))
    barcodes, _, _ = pipeline.topology(volume)
    figure, _ = pages.figure(1, 1, (10, 2.2))
    figure.clear()
    left, middle, right = figure.subplots(1, 3, width_ratios=[2.6, 1.3, 1])
    plots.plot_silhouettes(topogait.Volume(volume.voxels[:15]), left, 6).set_title(
        "a synthetic walker"
    )
    plots.plot_barcode(barcodes.bars[0], middle).set_title("one sweep's barcode")
    plots.plot_birth_places(barcodes, volume, right, 1).set_title("where bars are born")
    figure.savefig(path)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), "utf-8")
    draw(Path(__file__).with_name("walker.png"))

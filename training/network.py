"""The network of ``topogait_plugins.shared.band_network``, in PyTorch so that it can be trained."""

import numpy as np
import torch
from scipy.linalg import eigh
from torch import nn

from topogait import Arrays, Pipeline
from topogait_plugins.shared.band_network import GIST, components

BANDS, SURVEY, CONTEXT = 8, 128, 12


def principal_axes(signatures, count):
    """Each band's mean and axes, scaled half way to equal variance, and to 1 on average."""
    sample = signatures[:: 1 + len(signatures) // 16_000]
    means, axes = [], []
    for band in np.split(sample, BANDS, axis=1):
        band = band.astype(np.float32)
        means.append(band.mean(axis=0, keepdims=True))
        size, band = band.shape[1], band - means[-1]
        variances, vectors = eigh(
            band.T @ band / len(band), subset_by_index=(size - count, size - 1)
        )
        deviations = np.sqrt(variances.clip(min=1e-9))
        axes.append((vectors / np.sqrt(deviations * deviations.mean()))[:, ::-1])
    return {"mean": np.array(means, np.float16), "axes": np.array(axes, np.float16)}


def reduced(axes, signatures):
    """The (n, bands, components) tensor that the network reads."""
    arrays, chunks = Arrays.of(axes), np.array_split(signatures, 1 + len(signatures) // 2000)
    return torch.tensor(
        np.concatenate([components(arrays, rows).swapaxes(0, 1) for rows in chunks])
    )


class BandNetwork(nn.Module):
    """Maps (n, bands, components) to (bands, n, outputs) and (n, outputs of the whole body)."""

    def __init__(self, component_count, hidden, output_count, whole_count):
        super().__init__()
        shapes = {
            "survey": (BANDS * GIST, SURVEY),
            "whole": (SURVEY, whole_count),
            "context": (SURVEY, CONTEXT),
            "hidden": (BANDS, component_count + 2 * GIST + CONTEXT, hidden),
            "gate": (BANDS, CONTEXT, hidden),
            "output": (BANDS, hidden, output_count),
        }
        torch.manual_seed(0)
        self.weights = nn.ParameterDict()
        for name, (*bands, ins, outs) in shapes.items():
            self.weights[name] = torch.randn(*bands, ins, outs) / np.sqrt(2 * ins)
            self.weights[f"{name}_bias"] = torch.zeros(*bands, 1, outs)

    def layer(self, name, values):
        return values @ self.weights[name] + self.weights[f"{name}_bias"]

    def forward(self, rows):
        survey = self.layer("survey", rows[..., :GIST].flatten(1)).relu()
        contexts = self.layer("context", survey).tanh().expand(BANDS, -1, -1)
        bands = rows.transpose(0, 1)
        gists = nn.functional.pad(bands[..., :GIST], (0, 0, 0, 0, 1, 1))
        hidden = self.layer("hidden", torch.cat([bands, gists[:-2], gists[2:], contexts], 2))
        gated = hidden.relu() * (1 + self.layer("gate", contexts).tanh())
        return self.layer("output", gated), self.layer("whole", survey)

    def fit(self, next_batch, loss, steps, noise):
        """Descend ``loss(*outputs, targets)`` on the (rows, targets) that `next_batch` gives.

        Heavy `noise` on the rows keeps it from leaning on details that real people lack.
        """
        torch.set_num_threads(1)  # so that the result does not depend on the machine's cores
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
        noises = noise * torch.randn(16_384, *next_batch()[0].shape[1:])
        for _ in range(steps):
            rows, targets = next_batch()
            shaken = rows + noises[torch.randint(len(noises), (len(rows),))]
            optimiser.zero_grad()
            loss(*self(shaken), targets).backward()
            optimiser.step()
            schedule.step()
        return {name: array.detach().half().numpy() for name, array in self.weights.items()}


def save(arrays, recipe, path):
    """Write the arrays, stamped with the stages whose signatures they suit."""
    path.write_bytes(Arrays.of(arrays).stamped(Pipeline(recipe).recipe.signature_stages).content)
    print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")

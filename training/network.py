"""The network of ``topogait_plugins.shared.band_network``, in PyTorch so that it can be trained."""

import numpy as np
import torch
from packing import BANDS
from torch import nn

from topogait import Arrays
from topogait_plugins.shared.band_network import GIST, components

SURVEY, CONTEXT = 128, 12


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

"""Trains the embedder ``any-angle`` on synthetic people, and on nobody real.

python training/any_angle.py
"""

from pathlib import Path

import numpy as np
import torch
from drawing import arguments, signed
from packing import BANDS, principal_axes, save
from torch.nn.functional import cross_entropy, normalize

from network import BandNetwork, reduced
from topogait.synthetic.population import any_camera, observed, on_any_day
from topogait_plugins.shared.band_network import WEIGHTS_FILE
from topogait_plugins.shared.blocks import ANY_ANGLE_SIZES

TRAITS, HEADINGS = ANY_ANGLE_SIZES
WALKS, PEOPLE_PER_STEP = 8, 64
COMPONENTS, HIDDEN = 176, 384
PASSES, NOISE = 12, 0.7


def all_round(walker, random):
    """One walk in each eighth of the half circle from front to back, seen from either side."""
    for heading_deg in (np.arange(WALKS) + random.random(WALKS)) * 180 / WALKS:
        camera = any_camera(random, heading_deg * random.choice([-1, 1]))
        walk = observed(on_any_day(walker, random), camera, random, random.uniform(1.1, 2.5))
        yield walk, heading_deg


def naming_loss(outputs, temperature):
    """How badly each walk picks its person, who is the mean of their other walks.

    This is the generalised end-to-end loss of Wan, Wang, Papir and Lopez Moreno (2018).
    """
    walks = normalize(outputs, dim=-1)
    by_person = walks.unflatten(1, (-1, WALKS))
    totals = by_person.sum(dim=2)
    cosines = walks @ normalize(totals, dim=-1).mT
    own = (by_person * normalize(totals[:, :, None] - by_person, dim=-1)).sum(dim=-1).flatten(1)
    owners = torch.arange(PEOPLE_PER_STEP).repeat_interleave(WALKS).expand(len(walks), -1)
    cosines = cosines.scatter(2, owners[..., None], own[..., None])
    return cross_entropy(cosines.flatten(0, 1) / temperature, owners.flatten())


def loss(outputs, heading_logits, headings_deg):
    """Each band must name people by itself too, since a coat or bag spoils the others."""
    whole = outputs.transpose(0, 1).flatten(1)[None]
    gaps_deg = headings_deg[:, None] - (torch.arange(HEADINGS) + 0.5) * 180 / HEADINGS
    heading_loss = cross_entropy(heading_logits, (-0.5 * (gaps_deg / 8) ** 2).softmax(dim=1))
    return naming_loss(outputs, 0.07) + 2 * naming_loss(whole, 0.03) + heading_loss


def train(signatures, people, headings_deg):
    _, firsts, counts = np.unique(people, return_index=True, return_counts=True)
    walks_of = torch.tensor(firsts[counts == WALKS, None] + np.arange(WALKS))
    axes = principal_axes(signatures, COMPONENTS)
    rows, headings_deg = reduced(axes, signatures), torch.tensor(headings_deg).float()

    def next_batch():
        chosen = walks_of[torch.randperm(len(walks_of))[:PEOPLE_PER_STEP]].flatten()
        return rows[chosen], headings_deg[chosen]

    steps = PASSES * len(walks_of) // PEOPLE_PER_STEP
    network = BandNetwork(COMPONENTS, HIDDEN, TRAITS // BANDS, HEADINGS)
    return axes | network.fit(next_batch, loss, steps, NOISE)


if __name__ == "__main__":
    parser = arguments(__doc__, people=6000)
    parser.add_argument("--recipe", default="default", help="whose signature it reads")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    signatures, people, headings_deg = signed(all_round, options, options.recipe)
    save(train(signatures, people, headings_deg), options.recipe, options.out)

"""Makes signatures smaller, and writes what is shipped."""

import numpy as np
from scipy.linalg import eigh

from topogait import Arrays, Pipeline

BANDS = 8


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


def save(arrays, recipe, path):
    """Write the arrays, stamped with the stages whose signatures they suit."""
    path.write_bytes(Arrays.of(arrays).stamped(Pipeline(recipe).recipe.signature_stages).content)
    print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")

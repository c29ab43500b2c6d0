"""Recognise people and their activity from the topology of their gait."""

import lazy_loader

__version__ = "0.2.0"

# The public names are those of __init__.pyi. Each loads on first use, so that `topogait --help`
# need not import numpy, nor `identify` scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

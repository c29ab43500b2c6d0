"""Models: classifiers that are stored with the walks that trained them."""

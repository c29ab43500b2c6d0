"""The default segmenter: it finds, follows and masks each person with a pose network."""

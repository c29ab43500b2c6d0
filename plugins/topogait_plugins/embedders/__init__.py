"""Embedders: from signatures to better ones, by what other people's walks have shown."""

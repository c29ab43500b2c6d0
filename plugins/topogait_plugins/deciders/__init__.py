"""Deciders: whether to name the best candidate."""

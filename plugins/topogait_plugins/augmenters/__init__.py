"""Augmenters: variants of an enrolled volume."""

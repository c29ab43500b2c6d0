"""Cycle detectors: which frames of a walk to use."""

"""Filtrations: the values that order a complex."""

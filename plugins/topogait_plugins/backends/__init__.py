"""Persistence backends. All give the same bars, in the same order."""

"""Aligners: from a walk to a volume."""

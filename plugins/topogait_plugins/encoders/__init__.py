"""Encoders: from a volume to a signature."""

"""Complex builders: from a volume to its border."""

"""Ready-made models: labels for walks, with no training by the user."""

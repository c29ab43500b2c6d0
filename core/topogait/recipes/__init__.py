"""Recipes: YAML that says which plugin does each stage, checked whole before any work."""

"""Matchers: how signatures are compared."""

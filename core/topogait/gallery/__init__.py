"""Galleries and models: labelled walks in one SQLite file, and what is fitted to them."""
